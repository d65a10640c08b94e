//! Named dots at given places, with lines between them.

use std::ops::Range;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use serde::Deserialize;

use super::{LETTER, LINE, label, require, require_count, require_modest, room_for, tint};
use crate::error::Result;
use crate::evaluation::plot::{FONT, GREY, svg};

const MOST_NODES: usize = 200;
const MOST_LINKS: usize = 1000;
const RADIUS: i32 = 6;

#[derive(Deserialize)]
pub struct Network {
    nodes: Vec<Node>,
    /// Indexes into `nodes`.
    links: Vec<[usize; 2]>,
}

#[derive(Deserialize)]
struct Node {
    name: String,
    x: f64,
    y: f64,
    colour: Option<usize>,
}

impl Network {
    pub fn draw(&self, width: u32) -> Result<String> {
        let Self { nodes, links } = self;
        require_count(nodes.len(), MOST_NODES, "nodes")?;
        require_count(links.len(), MOST_LINKS, "links")?;
        require_modest(nodes.iter().flat_map(|node| [node.x, node.y]))?;
        let are_nodes = links.iter().flatten().all(|&end| end < nodes.len());
        require(are_nodes, || "links between its own nodes".into())?;

        let room = room_for(nodes.iter().map(|node| &*node.name), 12 * LETTER);
        let font = TextStyle::from((FONT.0, 14)).pos(Pos::new(HPos::Center, VPos::Top));
        svg((width, (160 + 16 * nodes.len() as u32).min(560)), |area| {
            let mut chart = ChartBuilder::on(area)
                .margin(room / 2 + 8)
                .margin_top(LINE)
                .margin_bottom(2 * LINE)
                .build_cartesian_2d(self.span(|node| node.x), self.span(|node| node.y))?;
            let place = |node: &Node| (node.x, node.y);
            chart.draw_series(links.iter().map(|ends| {
                PathElement::new(ends.map(|end| place(&nodes[end])), GREY.mix(0.5).stroke_width(1))
            }))?;
            chart.draw_series(nodes.iter().map(|node| {
                EmptyElement::at(place(node))
                    + Circle::new((0, 0), RADIUS, tint(node.colour).filled())
                    + Text::new(label(&node.name, room), (0, RADIUS + 3), font.clone())
            }))?;
            Ok(())
        })
    }

    /// A range around the nodes' coordinates, which is never empty.
    fn span(&self, coordinate: fn(&Node) -> f64) -> Range<f64> {
        let all = || self.nodes.iter().map(coordinate);
        all().fold(0.0, f64::min) - 0.1..all().fold(0.0, f64::max) + 0.1
    }
}
