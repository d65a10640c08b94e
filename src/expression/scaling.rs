//! Values into scores: numbers of about unit size, which is all that the classifiers see.

use super::ranking::{Ranker, ScoreTable};
use crate::error::{Error, Result};
use crate::preset::Preset;

/// How to score a profile that has a certain number of values.
#[derive(Debug)]
pub enum Scaling {
    /// By normal scores.
    Ranks(ScoreTable),
    /// By dividing by the root mean square of this many values.
    Proportional(usize),
}

impl Scaling {
    pub fn new(preset: Preset, measured: usize) -> Self {
        match preset {
            Preset::Default => Self::Ranks(ScoreTable::new(measured)),
            Preset::Paper => Self::Proportional(measured),
        }
    }

    /// Writes the scores, with zero for a missing value. Returns what the values were divided by.
    pub fn apply(&self, values: &[f64], ranker: &mut Ranker, scores: &mut [f32]) -> f64 {
        match self {
            Self::Ranks(table) => {
                ranker.write_scores(values, table, scores);
                1.0
            }
            Self::Proportional(measured) => {
                let present =
                    || values.iter().map(|&value| if value.is_nan() { 0.0 } else { value });
                // Squares are taken relative to the largest value, so that they cannot overflow.
                let largest = present().map(f64::abs).fold(f64::MIN_POSITIVE, f64::max);
                let squares: f64 = present().map(|value| (value / largest).powi(2)).sum();
                let size = (largest * (squares / *measured as f64).sqrt()).max(f64::MIN_POSITIVE);
                for (score, value) in scores.iter_mut().zip(present()) {
                    *score = (value / size) as f32;
                }
                size
            }
        }
    }
}

/// How many of the values are not missing.
pub fn count_measured(values: &[f64]) -> usize {
    values.iter().filter(|value| !value.is_nan()).count()
}

/// Refuses values that a preset cannot score. An infinity, such as the logarithm of zero, has a
/// rank but no size.
pub fn check_scorable(preset: Preset, values: &[f64], genes: &[String]) -> Result<()> {
    if preset == Preset::Paper
        && let Some(gene) = values.iter().position(|value| value.is_infinite())
    {
        let gene = crate::error::quoted(&genes[gene]);
        let detail = format!("gene {gene} is infinite, which only the default preset can use");
        return Err(Error::unusable("infinite_value", detail));
    }
    Ok(())
}
