//! Named horizontal bars, the first at the top.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use serde::Deserialize;

use super::{LINE, bands, label, require_count, require_modest, room_for, tint};
use crate::error::Result;
use crate::evaluation::plot::{FONT, GREY, GRID, svg};

const MOST_BARS: usize = 100;
const BAR_PITCH: u32 = 30;

#[derive(Deserialize)]
pub struct Bars {
    axis: String,
    bars: Vec<Bar>,
}

#[derive(Deserialize)]
struct Bar {
    name: String,
    /// None for infinity.
    value: Option<f64>,
    colour: Option<usize>,
}

impl Bars {
    pub fn draw(&self, width: u32) -> Result<String> {
        let values = || self.bars.iter().filter_map(|bar| bar.value);
        require_count(self.bars.len(), MOST_BARS, "bars")?;
        require_modest(values())?;
        let (low, high) = (values().fold(0.0, f64::min), values().fold(1e-3, f64::max));
        let room = room_for(self.bars.iter().map(|bar| &*bar.name), width * 2 / 5);
        let upwards: Vec<&Bar> = self.bars.iter().rev().collect();
        svg((width, BAR_PITCH * upwards.len() as u32 + 4 * LINE), |area| {
            let mut chart = ChartBuilder::on(area)
                .margin(8)
                .margin_right(24)
                .x_label_area_size(5 * LINE / 2)
                .y_label_area_size(room + 12)
                .build_cartesian_2d(1.05 * low..1.05 * high, bands(upwards.len()))?;
            chart
                .configure_mesh()
                .disable_y_mesh()
                .max_light_lines(0)
                .bold_line_style(GRID)
                .axis_style(GREY)
                .label_style(FONT)
                .x_labels(((width - room) / 60).max(3) as usize)
                .x_desc(label(&self.axis, width))
                .y_label_formatter(&|tick| label(&upwards[*tick as usize / 2].name, room))
                .draw()?;
            let beside = TextStyle::from(FONT).pos(Pos::new(HPos::Left, VPos::Center));
            for (bar, foot) in upwards.iter().zip((0..).step_by(2)) {
                let Some(value) = bar.value else {
                    chart.plotting_area().draw(
                        &(EmptyElement::at((0.0, foot + 1))
                            + Text::new("infinite", (6, 0), beside.clone())),
                    )?;
                    continue;
                };
                let mut shape =
                    Rectangle::new([(0.0, foot), (value, foot + 2)], tint(bar.colour).filled());
                shape.set_margin(5, 5, 0, 0);
                chart.plotting_area().draw(&shape)?;
            }
            Ok(())
        })
    }
}
