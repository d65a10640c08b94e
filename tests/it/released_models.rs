//! Model files of every released format open, and answer as they did when they were written.
//!
//! Never regenerate these fixtures. A new format gets a folder of its own.

use crate::support::{Scratch, fixture, output, residua, rows};

fn assert_answers_as_recorded(name: &str, input: &[&str]) {
    let (scratch, model) = (Scratch::new(), fixture(&format!("{name}.safetensors")));
    let mut command = residua(&["predict", "--model", &model]);
    let actual = output(command.args(input).env("RESIDUA_CACHE_DIR", scratch.path("cache")));
    let recorded = std::fs::read_to_string(fixture(&format!("{name}.tsv"))).unwrap();
    assert_eq!(actual.lines().count(), recorded.lines().count());
    for (actual, recorded) in rows(&actual).iter().zip(rows(&recorded)) {
        for (column, cell) in recorded {
            // Processors differ in their last bits, and one pixel of a descriptor may flip.
            let is_close = match [cell, actual[column]].map(str::parse::<f64>) {
                [Ok(old), Ok(new)] => old == new || (old - new).abs() <= 0.02 * old.max(1.0),
                _ => cell == actual[column],
            };
            assert!(is_close, "{name}, {column}: {} was {cell}", actual[column]);
        }
    }
}

#[test]
fn format_1_interaction_models() {
    let [pairs, proteins, encoder] =
        ["wsrc/query.tsv", "wsrc/proteins.fasta", "esm/tiny"].map(fixture);
    for name in ["format-1/default", "format-1/paper", "format-1/embedding"] {
        assert_answers_as_recorded(
            name,
            &["--pairs", &pairs, "--sequences", &proteins, "--encoder", &encoder],
        );
    }
}

#[test]
fn format_1_expression_models() {
    assert_answers_as_recorded(
        "format-1/expression",
        &["--expression", &fixture("mrsrc/query.tsv")],
    );
}
