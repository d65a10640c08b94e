//! Logistic regression on a few scores, for turning them into log-odds.
//!
//! Both classes weigh the same, so the result is a log likelihood ratio, to which any prior's
//! log-odds can be added. Slopes have a floor: more evidence never lowers a probability. A weak
//! penalty keeps a small or separable sample from giving certainty.

use serde::{Deserialize, Serialize};

/// The probability that has these log-odds.
pub fn probability(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// A linear function of two scores.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Logistic {
    /// One for each score.
    pub slopes: [f64; 2],
    /// The log-odds where both are zero.
    pub intercept: f64,
}

/// The precision of the prior on each slope, for scores of unit variance.
const SLOPE_PRECISION: f64 = 2.0;

impl Logistic {
    /// Fits scores to their classes. Without both classes, the slopes stay at `least_slopes`.
    pub fn fit(samples: &[([f64; 2], bool)], least_slopes: [f64; 2]) -> Self {
        let positives = samples.iter().filter(|(_, class)| *class).count();
        let counts = [samples.len() - positives, positives].map(|count| count as f64);
        let mut model = Self { slopes: least_slopes, intercept: 0.0 };
        if counts.contains(&0.0) {
            return model;
        }
        // The rarer class says how much there is to go on.
        let weights = counts.map(|count| counts[0].min(counts[1]) / count);
        let average = |term: &dyn Fn(&[f64; 2]) -> f64| {
            samples.iter().map(|(scores, _)| term(scores)).sum::<f64>() / samples.len() as f64
        };
        let means = [0, 1].map(|i| average(&|scores| scores[i]));
        let precisions = [0, 1]
            .map(|i| SLOPE_PRECISION * average(&|scores| (scores[i] - means[i]).powi(2)) + 1e-9);

        // Newton's method on centred scores; the third parameter is the intercept.
        let mut fitted = [least_slopes[0].max(0.0), least_slopes[1].max(0.0), 0.0];
        for _ in 0..30 {
            let mut gradient = [precisions[0] * fitted[0], precisions[1] * fitted[1], 0.0];
            let mut hessian =
                [[precisions[0], 0.0, 0.0], [0.0, precisions[1], 0.0], [0.0, 0.0, 1e-3]];
            for &(scores, class) in samples {
                let inputs = [scores[0] - means[0], scores[1] - means[1], 1.0];
                let (p, weight) = (probability(inner(inputs, fitted)), weights[usize::from(class)]);
                for i in 0..3 {
                    gradient[i] += weight * (p - f64::from(class)) * inputs[i];
                    (0..3).for_each(|j| {
                        hessian[i][j] += weight * p * (1.0 - p) * inputs[i] * inputs[j]
                    });
                }
            }
            let floors =
                [least_slopes[0] - fitted[0], least_slopes[1] - fitted[1], f64::NEG_INFINITY];
            let mut step = [0.0; 3];
            for i in (0..3).cycle().take(300) {
                step[i] = (step[i] - (gradient[i] + inner(hessian[i], step)) / hessian[i][i])
                    .max(floors[i]);
            }
            (0..3).for_each(|i| fitted[i] += step[i]);
            if inner(gradient, step).abs() < 1e-8 {
                break;
            }
        }
        model.slopes = [fitted[0], fitted[1]];
        model.intercept = fitted[2] - model.log_odds(means);
        model
    }

    /// The log likelihood ratio of the positive class.
    pub fn log_odds(&self, scores: [f64; 2]) -> f64 {
        self.intercept + self.slopes[0] * scores[0] + self.slopes[1] * scores[1]
    }
}

fn inner(left: [f64; 3], right: [f64; 3]) -> f64 {
    left.iter().zip(right).map(|(x, y)| x * y).sum()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::statistics::folds::seeded_rng;

    #[test]
    fn it_recovers_a_likelihood_ratio_whatever_the_class_sizes() {
        let mut rng = seeded_rng(3);
        let mut samples = Vec::new();
        for _ in 0..40_000 {
            let scores = [rng.random_range(-2.0..2.0), rng.random_range(-1.0..1.0)];
            let class = rng.random_bool(probability(2.0 * scores[0] - scores[1]));
            if !class || rng.random_bool(0.25) {
                samples.push((scores, class));
            }
        }
        let free = Logistic::fit(&samples, [-9.0, -9.0]);
        assert!(
            (free.slopes[0] - 2.0).abs() < 0.1 && (free.slopes[1] + 1.0).abs() < 0.1,
            "{free:?}"
        );
        assert!(free.intercept.abs() < 0.1);
        assert_eq!(Logistic::fit(&samples, [0.0, 0.0]).slopes[1], 0.0);
    }

    #[test]
    fn four_separable_samples_do_not_give_certainty() {
        let samples = [-2.0, -1.0, 1.0, 2.0].map(|score| ([score, 0.0], score > 0.0));
        let top = probability(Logistic::fit(&samples, [0.0, 0.0]).log_odds([2.0, 0.0]));
        assert!(0.6 < top && top < 0.9, "{top}");
    }
}
