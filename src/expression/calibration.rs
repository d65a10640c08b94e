//! Probabilities from residuals, by temperature scaling.
//!
//! A class's probability is proportional to `residual ^ -sharpness`, so the closest class is always
//! the most probable. The sharpness maximises the likelihood of cross-validated residuals. By the
//! rule of succession, `n` samples support no probability above `(n + 1) / (n + 2)`: that is the
//! target of the fit (Platt 1999), and the ceiling of every answer.

use serde::{Deserialize, Serialize};

/// A class that is further than this from the closest, in log residual, counts as this far.
const WIDEST_GAP: f64 = 5.0;

/// The range in which the sharpness is sought.
const SHARPNESS: std::ops::RangeInclusive<f64> = 0.01..=1000.0;

/// A fitted map from residuals to probabilities.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    sharpness: f64,
    /// The share of probability that is spread evenly over the classes.
    doubt: f64,
}

impl Calibration {
    /// Fits held-out samples' residuals for `classes` classes, each with its true class.
    pub fn fit<'a>(classes: usize, samples: impl Iterator<Item = (&'a [f64], usize)>) -> Self {
        let samples: Vec<_> = samples.map(|(residuals, truth)| (gaps(residuals), truth)).collect();
        let classes = classes as f64;
        let doubt = (classes / (classes - 1.0) / (samples.len() + 2) as f64).min(0.9);
        let target_gap: f64 = (samples.iter())
            .map(|(gaps, truth)| {
                (1.0 - doubt) * gaps[*truth] + doubt * gaps.iter().sum::<f64>() / classes
            })
            .sum();
        // The likelihood is greatest where the expected gap, which falls as the sharpness grows,
        // equals the targets'.
        let (mut low, mut high) = SHARPNESS.into_inner();
        for _ in 0..14 {
            let middle = (low * high).sqrt();
            let expected = samples.iter().map(|(gaps, _)| expected_gap(gaps, middle));
            *(if expected.sum::<f64>() > target_gap { &mut low } else { &mut high }) = middle;
        }
        Self { sharpness: low, doubt }
    }

    /// The same order of classes with next to no confidence, for samples that the fit says nothing
    /// about.
    pub fn disowned(self) -> Self {
        Self { doubt: 0.99, ..self }
    }

    pub fn probabilities(&self, residuals: &[f64]) -> Vec<f64> {
        let odds: Vec<f64> =
            gaps(residuals).iter().map(|gap| (-self.sharpness * gap).exp()).collect();
        let (total, floor) = (odds.iter().sum::<f64>(), self.doubt / odds.len() as f64);
        odds.iter().map(|odds| (1.0 - self.doubt) * odds / total + floor).collect()
    }

    pub fn is_valid(&self) -> bool {
        SHARPNESS.contains(&self.sharpness) && self.doubt > 0.0 && self.doubt < 1.0
    }
}

/// How much further each class is than the closest, in log residual.
fn gaps(residuals: &[f64]) -> Vec<f64> {
    let smallest = residuals.iter().copied().fold(f64::INFINITY, f64::min);
    let gap = |&residual: &f64| {
        if residual == smallest { 0.0 } else { (residual / smallest).ln().min(WIDEST_GAP) }
    };
    residuals.iter().map(gap).collect()
}

fn expected_gap(gaps: &[f64], sharpness: f64) -> f64 {
    let (weighted, total) = gaps.iter().fold((0.0, 0.0), |(weighted, total), gap| {
        let odds = (-sharpness * gap).exp();
        (weighted + odds * gap, total + odds)
    });
    weighted / total
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitted(right: usize, wrong: usize) -> Calibration {
        let truths = std::iter::repeat_n(0, right).chain(std::iter::repeat_n(1, wrong));
        Calibration::fit(2, truths.map(|truth| (&[0.5, 1.0][..], truth)))
    }

    #[test]
    fn confidence_follows_held_out_accuracy() {
        assert!((fitted(800, 200).probabilities(&[0.5, 1.0])[0] - 0.8).abs() < 0.005);
        let at_chance = fitted(40, 60).probabilities(&[0.5, 1.0]);
        assert!(at_chance[0] > at_chance[1] && at_chance[0] < 0.51);
    }

    #[test]
    fn a_few_perfect_samples_do_not_earn_certainty() {
        let probabilities = fitted(6, 0).probabilities(&[0.0, f64::INFINITY]);
        assert!(probabilities[0] > 0.8 && probabilities[0] <= 7.0 / 8.0);
        assert_eq!(fitted(6, 0).probabilities(&[f64::INFINITY; 2]), [0.5, 0.5]);
    }
}
