//! Tests of evaluation. Those on real data print their figures under `--nocapture`.

mod metrics;
mod pairs;
mod profiles;
mod studies;

use serde_json::Value;

use crate::support::number;

/// The mean of one of the model's metrics.
fn mean(evaluation: &Value, metric: &str) -> f64 {
    number(&evaluation["metrics"][metric]["mean"])
}

/// For balanced labels that mean nothing. Each test's data put `slack` at three standard errors.
#[track_caller]
fn assert_chance(evaluation: &Value, slack: f64) {
    for metric in ["accuracy", "auroc"] {
        let (found, settings) = (mean(evaluation, metric), &evaluation["settings"]);
        assert!(
            (found - 0.5).abs() < slack,
            "{metric} {found}: {} {settings}",
            evaluation["protocol"]
        );
    }
}
