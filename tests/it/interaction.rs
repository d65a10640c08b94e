//! Tests of protein features, pair prediction and screens, through the command line.

mod input;
mod invariance;
mod model_file;
mod reference;
mod screen;

use std::sync::LazyLock;

use assert_cmd::Command;
use serde_json::Value;

use crate::support::{Scratch, answer, fixture, output, residua};

/// Trains on the synthetic reference proteins.
fn train(pairs: &str, out: &str, options: &[&str]) -> Command {
    let mut command =
        residua(&["train", "interaction", "--sequences", &fixture("wsrc/proteins.fasta")]);
    command.args(["--pairs", pairs, "--out", out]).args(options);
    command
}

/// Predicts the pairs in `table`, with the reference proteins at hand.
fn predict(model: &str, table: &str) -> Command {
    let mut command = residua(&["predict", "--model", model, "--pairs", "-"]);
    command.args(["--sequences", &fixture("wsrc/proteins.fasta")]).write_stdin(table.to_owned());
    command
}

fn predictions(command: &mut Command) -> Vec<Value> {
    answer(command)["predictions"].as_array().unwrap().clone()
}

fn read_fixture(name: &str) -> String {
    std::fs::read_to_string(fixture(name)).unwrap()
}

/// The file of a `default` model of the reference pairs, with drawn negatives.
fn drawn_model(scratch: &Scratch) -> String {
    static BYTES: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let scratch = Scratch::new();
        let path = scratch.path("model.safetensors");
        output(&mut train(&fixture("wsrc/train.tsv"), &path, &["--negatives", "random"]));
        std::fs::read(path).unwrap()
    });
    scratch.write("drawn.safetensors", &*BYTES)
}

/// Every pair of the first `count` reference proteins, as a table.
fn all_pairs(count: usize) -> String {
    let pairs = (0..count).flat_map(|a| (a + 1..count).map(move |b| format!("S{a:03}\tS{b:03}\n")));
    pairs.collect()
}
