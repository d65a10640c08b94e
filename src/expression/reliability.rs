//! How far an explanation can be trusted, judged by those of held-out training samples.
//!
//! Two tests tell a sample that is unlike the training data. Another tissue has a high misfit.
//! Values centred per gene have a low baseline, though the atoms may rebuild them well: centring
//! leaves only the differences between samples, which is what later metagenes describe.

use serde::{Deserialize, Serialize};

use super::Explanation;
use super::calibration::Calibration;
use crate::preset::Preset;

/// The misfit limit, as a multiple of the held-out 95th percentile.
const MISFIT_MARGIN: f64 = 1.2;
/// With more atoms than genes every misfit is tiny, and their differences mean nothing.
const LOWEST_MISFIT_LIMIT: f64 = 0.1;
/// The baseline limit, as a multiple of the held-out 5th percentile.
const BASELINE_MARGIN: f64 = 0.8;

/// What cross-validation found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reliability {
    calibration: Calibration,
    /// The highest misfit of a sample that is like the training data.
    pub misfit_limit: f64,
    /// Its lowest baseline, unless the training samples share too little to have one.
    pub baseline_limit: Option<f64>,
}

/// The answer for one profile.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    /// The class with the smallest residual.
    pub closest: usize,
    /// Whether the misfit or the baseline is past its limit.
    pub is_unlike_training: bool,
    /// Whether the label is withheld for that reason, which `paper` never does.
    pub is_unclassified: bool,
    /// Each class's probability. They are almost even for a sample unlike the training data.
    pub probabilities: Vec<f64>,
    /// The chance that the closest class is the right one.
    pub expected_accuracy: f64,
    /// The residuals and coefficients behind it.
    pub explanation: Explanation,
}

impl Reliability {
    /// Fits the explanations of held-out samples, each with its true class.
    pub(super) fn fit(classes: usize, held_out: &[(Explanation, usize)]) -> Self {
        let quantile_of = |measure: fn(&Explanation) -> f64, share| {
            quantile(held_out.iter().map(|(explanation, _)| measure(explanation)).collect(), share)
        };
        let misfit = quantile_of(|explanation| explanation.misfit, 0.95);
        let baseline = quantile_of(|explanation| explanation.baseline, 0.05);
        let residuals = held_out.iter().map(|(held, class)| (held.residuals.as_slice(), *class));
        Self {
            calibration: Calibration::fit(classes, residuals),
            misfit_limit: (MISFIT_MARGIN * misfit).max(LOWEST_MISFIT_LIMIT),
            baseline_limit: (baseline > 0.0).then_some(BASELINE_MARGIN * baseline),
        }
    }

    /// Whether the sample lacks the pattern that the training samples share.
    pub fn lacks_baseline(&self, explanation: &Explanation) -> bool {
        self.baseline_limit.is_some_and(|limit| explanation.baseline < limit)
    }

    pub(super) fn is_unlike_training(&self, explanation: &Explanation) -> bool {
        explanation.misfit > self.misfit_limit || self.lacks_baseline(explanation)
    }

    pub(super) fn judge(&self, explanation: Explanation, preset: Preset) -> Prediction {
        let is_unlike_training = self.is_unlike_training(&explanation);
        let calibration =
            if is_unlike_training { self.calibration.disowned() } else { self.calibration };
        let probabilities = calibration.probabilities(&explanation.residuals);
        let closest = explanation.closest();
        Prediction {
            closest,
            is_unlike_training,
            is_unclassified: is_unlike_training && preset == Preset::Default,
            expected_accuracy: probabilities[closest],
            probabilities,
            explanation,
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        let is_limit = |limit: f64| limit.is_finite() && limit > 0.0;
        self.calibration.is_valid()
            && is_limit(self.misfit_limit)
            && self.baseline_limit.is_none_or(is_limit)
    }
}

/// Interpolates between the two nearest values, as NumPy and R do by default.
fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_unstable_by(f64::total_cmp);
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    let position = share * last as f64;
    let (below, above) = (values[position.floor() as usize], values[position.ceil() as usize]);
    below + position.fract() * (above - below)
}
