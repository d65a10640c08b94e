//! Agreement with an independent double-precision implementation, on every SIMD level.

use super::{predict, predictions, read_fixture, train};
use crate::support::{Scratch, fixture, number, output, residua, rows};

/// A level that the processor lacks falls back to the next one down.
const SIMD_LEVELS: [&str; 3] = ["scalar", "avx2", "widest"];

#[test]
fn descriptors_match() {
    let expected = read_fixture("descriptor/expected.tsv");
    for level in SIMD_LEVELS {
        let actual = output(
            residua(&["features", &fixture("descriptor/proteins.fasta")])
                .env("RESIDUA_SIMD", level),
        );
        assert_eq!(actual.lines().count(), expected.lines().count());
        for (actual, expected) in actual.lines().zip(expected.lines()).skip(1) {
            let [actual, expected] =
                [actual, expected].map(|line| line.split('\t').collect::<Vec<_>>());
            assert_eq!((actual[0], actual.len()), (expected[0], 217));
            for feature in 1..=216 {
                let error = actual[feature].parse::<f64>().unwrap()
                    - expected[feature].parse::<f64>().unwrap();
                let tolerance = if feature <= 176 { 2e-3 } else { 1e-5 };
                assert!(
                    error.abs() <= tolerance,
                    "{level}, {}, value {feature}: {error}",
                    actual[0]
                );
            }
        }
    }
}

fn check_residuals(preset: &str, expected: &str) {
    let (scratch, expected) = (Scratch::new(), read_fixture(expected));
    let model = scratch.path("model.safetensors");
    for level in SIMD_LEVELS {
        output(
            train(&fixture("wsrc/train.tsv"), &model, &["--preset", preset])
                .env("RESIDUA_SIMD", level),
        );
        let actual = predictions(predict(&model, &expected).env("RESIDUA_SIMD", level));
        assert_eq!(actual.len(), rows(&expected).len());
        for (actual, expected) in actual.iter().zip(rows(&expected)) {
            assert_eq!(actual["solver"]["status"], "optimal");
            for class in ["interacting", "non_interacting"] {
                let wanted: f64 = expected[&*format!("residual_{class}")].parse().unwrap();
                assert!(
                    (number(&actual["residuals"][class]) - wanted).abs() <= 0.02,
                    "{level}: {actual}, not {expected:?}"
                );
            }
            if let Some(objective) = expected.get("objective") {
                let ratio =
                    number(&actual["solver"]["objective"]) / objective.parse::<f64>().unwrap();
                assert!((ratio - 1.0).abs() <= 0.003, "{level}: {actual}, not {expected:?}");
                let nearer = number(&actual["residuals"]["interacting"])
                    < number(&actual["residuals"]["non_interacting"]);
                assert_eq!(actual["label"] == "interacting", nearer);
            }
            if let Some(observed) = actual["in_training"].as_str() {
                assert_eq!(actual["label"], observed);
            }
        }
    }
}

#[test]
fn paper_residuals_and_objectives_match() {
    check_residuals("paper", "wsrc/expected.tsv");
}

#[test]
fn default_residuals_match() {
    check_residuals("default", "wsrc/expected_default.tsv");
}
