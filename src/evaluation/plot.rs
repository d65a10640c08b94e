//! Plots as SVG, drawn by plotters. The web page's figures share the canvas and the colours.
//!
//! A report's legends are HTML, where long class names can wrap. No text of a user's enters its SVG.

use std::ops::Range;

use maud::{Markup, PreEscaped, html};
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use crate::error::{Error, Result};

/// Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
const PALETTE: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(213, 94, 0),
    RGBColor(86, 180, 233),
    RGBColor(204, 121, 167),
    RGBColor(0, 0, 0),
];
/// For axes, references and whatever has no colour of its own.
pub const GREY: RGBColor = RGBColor(130, 130, 130);
/// For grid lines.
pub const GRID: RGBColor = RGBColor(232, 232, 232);
/// For labels.
pub const FONT: (&str, u32) = ("sans-serif", 15);
const SIZE: (u32, u32) = (460, 340);
/// More points than this on a line only make the page heavier.
const MOST_POINTS: usize = 500;

/// How many series can be told apart by colour.
pub const COLOUR_COUNT: usize = PALETTE.len();

/// The colour of the series at `index`; grey for those past the palette.
pub fn colour(index: usize) -> RGBColor {
    PALETTE.get(index).copied().unwrap_or(GREY)
}

/// How a series is drawn.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Mark {
    Line,
    /// A dashed line, for what chance or perfection would give.
    Reference,
    /// Joined dots, with an error bar of the given half-length where there is one.
    Dots(Vec<f64>),
    /// Bars of the given width, from zero.
    Bars(f64),
}

pub(super) struct Series {
    pub name: String,
    pub colour: RGBColor,
    pub mark: Mark,
    pub points: Vec<(f64, f64)>,
}

impl Series {
    pub fn diagonal(name: &str) -> Self {
        let points = vec![(0.0, 0.0), (1.0, 1.0)];
        Self { name: name.into(), colour: GREY, mark: Mark::Reference, points }
    }
}

pub(super) struct Axis {
    pub title: &'static str,
    pub range: Range<f64>,
    pub label: fn(&f64) -> String,
}

impl Axis {
    pub fn new(title: &'static str, range: Range<f64>) -> Self {
        Self { title, range, label: |value| ((value * 1e6).round() / 1e6 + 0.0).to_string() }
    }

    /// An axis for shares, with room for a line that runs along either end.
    pub fn unit(title: &'static str) -> Self {
        Self::new(title, -0.01..1.01)
    }

    /// An axis that holds all `values`, with a margin.
    pub fn around(title: &'static str, values: impl Iterator<Item = f64> + Clone) -> Self {
        let low = values.clone().reduce(f64::min).unwrap_or(0.0);
        let high = values.reduce(f64::max).unwrap_or(1.0);
        let margin = if high > low { 0.06 * (high - low) } else { 0.05 };
        Self::new(title, low - margin..high + margin)
    }

    /// Labels whole numbers only.
    pub fn whole(self) -> Self {
        let label = |value: &f64| match (value - value.round()).abs() < 1e-6 {
            true => (value.round() + 0.0).to_string(),
            false => String::new(),
        };
        Self { label, ..self }
    }
}

pub(super) struct Plot {
    pub title: String,
    pub note: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
}

type Chart<'a, 'svg> =
    ChartContext<'a, SVGBackend<'svg>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// What is drawn on.
pub type Area<'svg> = DrawingArea<SVGBackend<'svg>, Shift>;
/// How drawing ended.
pub type Drawn = std::result::Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// The SVG of whatever `draw` puts on an area of `size` pixels.
pub fn svg(size: (u32, u32), draw: impl FnOnce(&Area) -> Drawn) -> Result<String> {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    let drawn = area.fill(&WHITE).and_then(|()| draw(&area)).and_then(|()| area.present());
    drop(area);
    drawn.map(|()| svg).map_err(|error| Error::internal(format!("cannot draw a plot: {error}")))
}

impl Plot {
    /// The plot with its title, its legend and its note.
    pub fn figure(&self) -> Result<Markup> {
        let svg = svg(SIZE, |area| self.draw(area))?;
        Ok(html! {
            figure {
                h3 { (self.title) }
                div role="img" aria-label=(self.title) { (PreEscaped(svg)) }
                ul.legend {
                    @for series in &self.series {
                        @let RGBColor(red, green, blue) = series.colour;
                        li {
                            span.key.dashed[series.mark == Mark::Reference]
                                style={ "border-color:rgb(" (red) "," (green) "," (blue) ")" } {}
                            (series.name)
                        }
                    }
                }
                figcaption { (self.note) }
            }
        })
    }

    fn draw(&self, area: &Area) -> Drawn {
        let mut chart = ChartBuilder::on(area)
            .margin(10)
            .x_label_area_size(42)
            .y_label_area_size(56)
            .build_cartesian_2d(self.x.range.clone(), self.y.range.clone())?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .axis_style(GREY)
            .label_style(FONT)
            .x_labels(8)
            .y_labels(8)
            .x_desc(self.x.title)
            .y_desc(self.y.title)
            .x_label_formatter(&self.x.label)
            .y_label_formatter(&self.y.label)
            .draw()?;
        // The first series matters most, so it is drawn last, on top.
        self.series.iter().rev().try_for_each(|series| draw_series(&mut chart, series))
    }
}

fn draw_series(chart: &mut Chart, series: &Series) -> Drawn {
    let (line, fill) = (series.colour.stroke_width(2), series.colour.filled());
    let points = series.points.iter().copied();
    match &series.mark {
        Mark::Line => {
            let stride = series.points.len().div_ceil(MOST_POINTS).max(1);
            let thinned = points.step_by(stride).chain(series.points.last().copied());
            chart.draw_series(LineSeries::new(thinned, line))?;
        }
        Mark::Reference => {
            chart.draw_series(DashedLineSeries::new(points, 5, 5, series.colour.into()))?;
        }
        Mark::Dots(errors) => {
            let bars = points.clone().zip(errors).map(|((x, y), error)| {
                PathElement::new([(x, y - error), (x, y + error)], series.colour.mix(0.5))
            });
            chart.draw_series(bars)?;
            chart.draw_series(LineSeries::new(points.clone(), line))?;
            chart.draw_series(points.map(|point| Circle::new(point, 3, fill)))?;
        }
        Mark::Bars(width) => {
            let bar = |(x, y)| Rectangle::new([(x - width / 2.0, 0.0), (x + width / 2.0, y)], fill);
            chart.draw_series(points.map(bar))?;
        }
    }
    Ok(())
}
