//! The `residua` program: the library's command line, with the built-in models.

use std::process::ExitCode;

macro_rules! embed {
    ($($name:literal),*) => {
        &[$(($name, include_bytes!(concat!("../models/", $name, ".safetensors")))),*]
    };
}

const BUILT_IN: residua::model::BuiltIn = embed![
    "yeast",
    "human",
    "hpylori",
    "human-esm2",
    "leukemia",
    "leukemia3",
    "colon",
    "dlbcl",
    "srbct",
    "mll",
    "prostate"
];

fn main() -> ExitCode {
    residua::cli::run(BUILT_IN)
}
