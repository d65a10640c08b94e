//! Measures of a classifier, defined as scikit-learn defines them.
//!
//! A measure that the data leave undefined, such as the sensitivity for a class with no items,
//! is `None`, so that it cannot pass for a result.

mod calibration;
mod confusion;
mod ranking;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use calibration::{CalibrationBin, calibration_curve, expected_calibration_error};
pub use confusion::Confusion;
pub use ranking::{auprc, auroc, precision_recall_curve, roc_curve};

/// The centre and the spread of repeated measurements.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct MeanSd {
    /// The mean.
    pub mean: f64,
    /// The sample standard deviation, or 0 for a single measurement.
    pub sd: f64,
}

/// The mean of `values`, if there are any.
pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0), |(sum, count), x| (sum + x, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

/// The mean and the standard deviation of `values`, if there are any.
pub fn mean_sd(values: impl IntoIterator<Item = f64>) -> Option<MeanSd> {
    let values: Vec<f64> = values.into_iter().collect();
    let mean = mean(values.iter().copied())?;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    Some(MeanSd { mean, sd: (squares / (values.len() - 1).max(1) as f64).sqrt() })
}

/// The share of `outcomes` that are true, if there are any.
pub fn share(outcomes: impl IntoIterator<Item = bool>) -> Option<f64> {
    mean(outcomes.into_iter().map(f64::from))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spread_is_that_of_a_sample() {
        assert_eq!(mean_sd([1.0, 3.0, 5.0]), Some(MeanSd { mean: 3.0, sd: 2.0 }));
        assert_eq!(mean_sd([4.0]), Some(MeanSd { mean: 4.0, sd: 0.0 }));
        assert_eq!(mean_sd([]), None);
    }
}
