//! The page's figures, drawn as SVG. This route is the page's own, and no part of the API.

mod bars;
mod heat_map;
mod network;

use std::sync::Arc;

use axum::response::Response;
use axum::routing::post;
use plotters::coord::combinators::WithKeyPoints;
use plotters::coord::types::RangedCoordi32;
use plotters::prelude::*;
use serde::Deserialize;
use utoipa_axum::router::OpenApiRouter;

use crate::error::{Error, Result};
use crate::evaluation::plot::{GREY, colour};
use crate::server::App;
use crate::server::call::Call;
use crate::server::cost::Cost;
use crate::server::problem::Problem;
use crate::server::reply::Reply;
use crate::service::json;

const LARGEST_REQUEST: usize = 1 << 20;
const WIDTHS: std::ops::RangeInclusive<u32> = 200..=2000;
/// About how wide a letter of a label is, in pixels.
const LETTER: u32 = 8;
/// The height of a line of text, in pixels.
const LINE: u32 = 18;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Figure {
    width: u32,
    chart: Chart,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Chart {
    Bars(bars::Bars),
    HeatMap(heat_map::HeatMap),
    Network(network::Network),
}

pub fn routes() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new().route("/page/plot", post(plot))
}

async fn plot(call: Call) -> Result<Response, Problem> {
    call.answer(Cost::default(), |service, payload, _| {
        Reply::new(payload, "image/svg+xml", draw(&payload.content(&service.limits)?)?.into())
    })
    .await
}

fn draw(request: &[u8]) -> Result<String> {
    if request.len() > LARGEST_REQUEST {
        return Err(Error::too_large(format!("a figure takes at most {LARGEST_REQUEST} bytes")));
    }
    let Figure { width, chart } = json::parse(request)?;
    require(WIDTHS.contains(&width), || format!("a width in {WIDTHS:?}"))?;
    match chart {
        Chart::Bars(bars) => bars.draw(width),
        Chart::HeatMap(heat_map) => heat_map.draw(width),
        Chart::Network(network) => network.draw(width),
    }
}

fn require(holds: bool, need: impl FnOnce() -> String) -> Result<()> {
    let refusal = || Error::unusable("invalid_figure", format!("a figure needs {}", need()));
    holds.then_some(()).ok_or_else(refusal)
}

/// Refuses an empty list, and one that would take long to draw.
fn require_count(count: usize, most: usize, things: &str) -> Result<()> {
    require((1..=most).contains(&count), || format!("from 1 to {most} {things}"))
}

/// Refuses a number so large that an axis around it would overflow.
fn require_modest(mut numbers: impl Iterator<Item = f64>) -> Result<()> {
    require(numbers.all(|number| number.abs() < 1e100), || "numbers below 1e100".into())
}

fn tint(place: Option<usize>) -> RGBColor {
    place.map_or(GREY, colour)
}

/// A name that fits in `room` pixels and in XML. It keeps both ends, where names tend to differ.
fn label(name: &str, room: u32) -> String {
    let is_xml = |letter: char| !letter.is_control() && !matches!(letter, '\u{fffe}' | '\u{ffff}');
    let letters: Vec<char> = name.chars().map(|c| if is_xml(c) { c } else { ' ' }).collect();
    let most = (room / LETTER).max(3) as usize;
    if letters.len() <= most {
        return letters.into_iter().collect();
    }
    let (head, tail) = (&letters[..most / 2], &letters[letters.len() - (most - 1) / 2..]);
    head.iter().chain(&['…']).chain(tail).collect()
}

/// The pixels that the longest of some names needs, up to `most`.
fn room_for<'a>(names: impl Iterator<Item = &'a str>, most: u32) -> u32 {
    let letters = names.map(|name| name.chars().count()).max().unwrap_or(0);
    (letters as u32 * LETTER).min(most)
}

/// An axis of named bands. Band `i` runs from `2i` to `2i + 2`, and has its tick in the middle.
fn bands(count: usize) -> WithKeyPoints<RangedCoordi32> {
    let end = 2 * count as i32;
    (0..end).with_key_points((1..end).step_by(2).collect())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn drawn(chart: Value) -> Result<String> {
        draw(json!({"width": 900, "chart": chart}).to_string().as_bytes())
    }

    #[test]
    fn names_stay_text_in_every_chart() {
        let name = "<b>&\u{0}\u{ffff}";
        let node = json!({"name": name, "x": 0, "y": 0, "colour": 1});
        for chart in [
            json!({"bars": {"axis": name, "bars": [{"name": name, "value": 0, "colour": 0}]}}),
            json!({"heat_map": {"rows": [name], "columns": [name], "shares": [[0.5]]}}),
            json!({"network": {"nodes": [node], "links": [[0, 0]]}}),
        ] {
            let svg = drawn(chart).unwrap();
            assert!(svg.contains("&lt;b&gt;&amp;"), "{svg}");
            assert!(!svg.contains("<b>") && !svg.contains(['\u{0}', '\u{ffff}']));
        }
    }

    #[test]
    fn what_cannot_be_drawn_is_refused() {
        let node = |x: f64| json!({"name": "", "x": x, "y": 0});
        for chart in [
            json!({"bars": {"axis": "", "bars": []}}),
            json!({"bars": {"axis": "", "bars": [{"name": "", "value": 1.7e308}]}}),
            json!({"heat_map": {"rows": ["a"], "columns": ["b", "c"], "shares": [[0.5]]}}),
            json!({"heat_map": {"rows": ["a"], "columns": ["b"], "shares": [[1.5]]}}),
            json!({"network": {"nodes": [node(0.0)], "links": [[0, 1]]}}),
            json!({"network": {"nodes": vec![node(1.0); 201], "links": [[0, 1]]}}),
        ] {
            assert_eq!(drawn(chart.clone()).unwrap_err().code, "invalid_figure", "{chart}");
        }
        assert_eq!(draw(&vec![b' '; LARGEST_REQUEST + 1]).unwrap_err().code, "limit_exceeded");
    }

    #[test]
    fn crowded_headings_rise_from_the_grid() {
        let grid =
            json!({"rows": ["a"], "columns": vec!["Luminal A"; 20], "shares": [vec![0; 20]]});
        let svg = drawn(json!({"heat_map": grid})).unwrap();
        let turned: Vec<_> = svg.lines().filter(|line| line.contains("rotate(270")).collect();
        assert_eq!(turned.len(), 20);
        assert!(turned.iter().all(|line| line.contains(r#"text-anchor="start""#)), "{turned:?}");
    }

    #[test]
    fn a_long_name_keeps_both_ends() {
        assert_eq!(label("TCGA-A1-A0SB-01", 7 * LETTER), "TCG…-01");
        assert_eq!(label("émile", 5 * LETTER), "émile");
    }
}
