//! A grid of shares from 0 to 1, over its scale. Names are written where there is room for them.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use serde::Deserialize;

use super::{LINE, bands, label, require, require_count, room_for};
use crate::error::Result;
use crate::evaluation::plot::{Area, Drawn, FONT, GREY, svg};

const MOST_CELLS: usize = 20_000;
const MOST_NAMED_ROWS: usize = 40;
const UNNAMED_HEIGHT: u32 = 400;
const SCALE_HEIGHT: u32 = 76;

#[derive(Deserialize)]
pub struct HeatMap {
    rows: Vec<String>,
    columns: Vec<String>,
    /// Row by row.
    shares: Vec<Vec<f64>>,
}

/// One hue, ever darker, which reads the same with any colour vision.
fn shade(share: f64) -> ShapeStyle {
    let mix = |pale: f64, dark: f64| (pale + share * (dark - pale)) as u8;
    RGBColor(mix(240.0, 0.0), mix(245.0, 77.0), mix(250.0, 128.0)).filled()
}

impl HeatMap {
    pub fn draw(&self, width: u32) -> Result<String> {
        let Self { rows, columns, shares } = self;
        require_count(rows.len().saturating_mul(columns.len()), MOST_CELLS, "cells")?;
        let is_row = |row: &Vec<f64>| {
            row.len() == columns.len() && row.iter().all(|share| (0.0..=1.0).contains(share))
        };
        let is_grid = shares.len() == rows.len() && shares.iter().all(is_row);
        require(is_grid, || "a share from 0 to 1 for each cell".into())?;

        let names_rows = rows.len() <= MOST_NAMED_ROWS;
        let (row_room, grid_height) = if names_rows {
            let pitch = (UNNAMED_HEIGHT / rows.len() as u32).clamp(LINE, 2 * LINE);
            (room_for(rows.iter().map(|row| &**row), width * 2 / 5), pitch * rows.len() as u32)
        } else {
            (0, UNNAMED_HEIGHT)
        };
        let column_width = (width - row_room - 28) / columns.len() as u32;
        let column_room = room_for(columns.iter().map(|column| &**column), 120);
        let is_turned = column_room > column_width;
        let heading_height = if is_turned { column_room + 12 } else { LINE + 12 };
        // The axis would centre a turned heading on its tick, half of it under the cells.
        let turned = TextStyle::from(FONT.into_font().transform(FontTransform::Rotate270))
            .pos(Pos::new(HPos::Left, VPos::Center));
        let heading = |tick: i32| label(&columns[tick as usize / 2], column_room);

        let height = grid_height + heading_height + 16;
        svg((width, height + SCALE_HEIGHT), |area| {
            let (grid, scale) = area.split_vertically(height);
            let mut chart = ChartBuilder::on(&grid)
                .margin(8)
                .top_x_label_area_size(heading_height)
                .y_label_area_size(if names_rows { row_room + 12 } else { 0 })
                .build_cartesian_2d(bands(columns.len()), bands(rows.len()))?;
            chart
                .configure_mesh()
                .disable_mesh()
                .axis_style(GREY)
                .label_style(FONT)
                .x_label_formatter(&|&tick| if is_turned { String::new() } else { heading(tick) })
                .y_label_formatter(&|tick| {
                    label(&rows[rows.len() - 1 - *tick as usize / 2], row_room)
                })
                .draw()?;
            if is_turned && column_width >= LINE * 2 / 3 {
                for tick in (1..2 * columns.len() as i32).step_by(2) {
                    let (x, y) = chart.backend_coord(&(tick, 2 * rows.len() as i32));
                    area.draw_text(&heading(tick), &turned, (x, y - 8))?;
                }
            }
            for (row, y) in shares.iter().rev().zip((0..).step_by(2)) {
                chart.draw_series(row.iter().zip((0..).step_by(2)).map(|(&share, x)| {
                    let mut cell = Rectangle::new([(x, y), (x + 2, y + 2)], shade(share));
                    cell.set_margin(names_rows.into(), 0, 1, 0);
                    cell
                }))?;
            }
            draw_scale(&scale, width)
        })
    }
}

fn draw_scale(area: &Area, width: u32) -> Drawn {
    let mut chart = ChartBuilder::on(area)
        .margin(8)
        .margin_left(width.saturating_sub(240).max(28))
        .margin_right(28)
        .x_label_area_size(5 * LINE / 2)
        .build_cartesian_2d(0..100, 0..1)?;
    chart
        .configure_mesh()
        .disable_mesh()
        .axis_style(GREY)
        .label_style(FONT)
        .x_labels(3)
        .x_label_formatter(&|percent| format!("{percent}%"))
        .x_desc("Probability")
        .draw()?;
    let step =
        |from: i32| Rectangle::new([(from, 0), (from + 5, 1)], shade(f64::from(from) / 95.0));
    chart.draw_series((0..100).step_by(5).map(step)).map(drop)
}
