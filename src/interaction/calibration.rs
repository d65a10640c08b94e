//! From raw scores to probabilities, separately for no, one and two known proteins.
//!
//! One logistic fit joins the ridge score and the proteins' cosine into the `score` that screens
//! rank by. A second adds the margin between WSRC's residuals. Both give log likelihood ratios,
//! so a prior can be applied afterwards.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::{Error, Result};
use crate::preset::Preset;
use crate::statistics::logistic::{Logistic, probability};
use crate::statistics::metrics::auroc;

/// Held-out results are kept as this many quantiles for each class.
const QUANTILES: usize = 200;

/// Under `default`, the residuals always count for something. That decides where the data are too
/// few to fit, and for a training pair, which cross-validation never shows.
const LEAST_MARGIN_SLOPE: f64 = 1.0;

/// The share of true pairs that an answer assumes, strictly between 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "f64")]
pub struct Prior(f64);

impl Prior {
    /// As many true pairs as false ones.
    pub const EVEN: Self = Self(0.5);
    /// One true pair in a hundred, as in a screen.
    pub const RARE: Self = Self(0.01);

    /// The share.
    pub fn get(self) -> f64 {
        self.0
    }

    fn log_odds(self) -> f64 {
        (self.0 / (1.0 - self.0)).ln()
    }
}

impl TryFrom<f64> for Prior {
    type Error = Error;

    fn try_from(share: f64) -> Result<Self> {
        if 0.0 < share && share < 1.0 {
            return Ok(Self(share));
        }
        let detail = format!("prior is {share}, but must be a share between 0 and 1, such as 0.01");
        Err(Error::unusable("invalid_option", detail))
    }
}

/// One pair's results from a fit that did not see it.
pub(super) struct HeldOutPair {
    pub interacts: bool,
    pub scores: [f64; 2],
    pub margin: f64,
    pub degree_score: f64,
}

/// How a model did on held-out pairs with a given number of known proteins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct HeldOutAccuracy {
    /// How many of each pair's proteins were in training.
    pub known_proteins: usize,
    /// How many pairs were tested.
    pub pairs: usize,
    /// The accuracy with as many true pairs as false ones; null unless both were tested.
    pub accuracy: Option<f64>,
    /// The area under the ROC curve.
    pub auroc: Option<f64>,
    /// The same for a baseline that reads no sequence, and only counts each protein's partners.
    pub degree_baseline_auroc: Option<f64>,
}

/// The fits for no, one and two known proteins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    groups: [Group; 3],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Group {
    score: Logistic,
    log_odds: Logistic,
    /// Quantiles of what decides the label, over held-out negatives and then positives.
    quantiles: [Vec<f32>; 2],
}

/// What calibration makes of one pair.
pub(super) struct Verdict {
    pub interacts: bool,
    pub score: f64,
    pub probability: f64,
    pub expected_accuracy: f64,
}

impl Calibration {
    pub(super) fn fit(
        held_out: &[Vec<HeldOutPair>; 3],
        preset: Preset,
    ) -> (Self, Vec<HeldOutAccuracy>) {
        let groups = held_out.each_ref().map(|pairs| Group::fit(pairs, preset));
        let accuracy =
            groups.iter().zip(held_out).enumerate().map(|(known_proteins, (group, pairs))| {
                let classes: Vec<bool> = pairs.iter().map(|pair| pair.interacts).collect();
                let area = |score: &dyn Fn(&HeldOutPair) -> f64| {
                    auroc(&pairs.iter().map(score).collect::<Vec<_>>(), &classes)
                };
                let auroc = area(&|pair| group.decider(preset, pair.scores, pair.margin));
                HeldOutAccuracy {
                    known_proteins,
                    pairs: pairs.len(),
                    accuracy: auroc.map(|_| group.accuracy(0.0, Prior::EVEN)),
                    auroc,
                    degree_baseline_auroc: area(&|pair| pair.degree_score),
                }
            });
        let accuracy = accuracy.collect();
        (Self { groups }, accuracy)
    }

    /// The map from the ridge score and the cosine to `score`.
    pub(super) fn score(&self, known_proteins: usize) -> Logistic {
        self.groups[known_proteins].score
    }

    pub(super) fn judge(
        &self,
        preset: Preset,
        known_proteins: usize,
        scores: [f64; 2],
        margin: f64,
        prior: Prior,
    ) -> Verdict {
        let group = &self.groups[known_proteins];
        let (score, threshold) = match preset {
            Preset::Default => (group.score.log_odds(scores), -prior.log_odds()),
            Preset::Paper => (margin, 0.0),
        };
        Verdict {
            interacts: group.decider(preset, scores, margin) > threshold,
            score,
            probability: probability(group.log_likelihood_ratio(scores, margin) + prior.log_odds()),
            expected_accuracy: group.accuracy(threshold, prior),
        }
    }
}

impl Group {
    fn fit(pairs: &[HeldOutPair], preset: Preset) -> Self {
        let fit = |inputs: &dyn Fn(&HeldOutPair) -> [f64; 2], least_slopes| {
            Logistic::fit(
                &pairs.iter().map(|pair| (inputs(pair), pair.interacts)).collect::<Vec<_>>(),
                least_slopes,
            )
        };
        // The ridge score keeps some slope, so that a screen has an order even where it means little.
        let score = fit(&|pair| pair.scores, [0.01, 0.0]);
        let least_margin_slope = if preset == Preset::Default { LEAST_MARGIN_SLOPE } else { 0.0 };
        let log_odds =
            fit(&|pair| [score.log_odds(pair.scores), pair.margin], [0.0, least_margin_slope]);
        let mut group = Self { score, log_odds, quantiles: Default::default() };
        group.quantiles = [false, true].map(|class| {
            let members = pairs.iter().filter(|pair| pair.interacts == class);
            let mut values: Vec<f64> =
                members.map(|pair| group.decider(preset, pair.scores, pair.margin)).collect();
            values.sort_by(f64::total_cmp);
            let kept = values.len().min(QUANTILES);
            (0..kept)
                .map(|rank| values[(2 * rank + 1) * values.len() / (2 * kept)] as f32)
                .collect()
        });
        group
    }

    fn log_likelihood_ratio(&self, scores: [f64; 2], margin: f64) -> f64 {
        self.log_odds.log_odds([self.score.log_odds(scores), margin])
    }

    /// The number whose side of a threshold gives the label.
    fn decider(&self, preset: Preset, scores: [f64; 2], margin: f64) -> f64 {
        match preset {
            Preset::Default => self.log_likelihood_ratio(scores, margin),
            Preset::Paper => margin,
        }
    }

    /// The share of right labels among held-out pairs, were their classes mixed as `prior` says.
    fn accuracy(&self, threshold: f64, prior: Prior) -> f64 {
        // Half a pair on each side keeps a few lucky ones from promising perfection.
        let [negatives_below, positives_below] = self.quantiles.each_ref().map(|values| {
            (values.partition_point(|&value| f64::from(value) <= threshold) as f64 + 0.5)
                / (values.len() + 1) as f64
        });
        prior.0 * (1.0 - positives_below) + (1.0 - prior.0) * negatives_below
    }
}
