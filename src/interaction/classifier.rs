//! A trained, calibrated classifier of protein pairs.

use std::sync::{Arc, OnceLock};

use super::coder::{Coder, Measurement};
use super::cross_validation::cross_validate;
use super::published::PublishedDictionary;
use super::ridge::RidgeProblem;
use super::space::Space;
use super::{
    Calibration, Coding, Geometry, HeldOutAccuracy, Label, Negatives, Prior, Projection, Protein,
    Ridge, TrainingSet,
};
use crate::error::Result;
use crate::job::Job;
use crate::preset::Preset;

const RIDGE_TOLERANCE: f32 = 2e-3;

/// The choices that training takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// Which form of WSRC.
    pub preset: Preset,
    /// Where negatives come from.
    pub negatives: Negatives,
    /// How the encoder's descriptors are compared.
    pub geometry: Geometry,
    /// For drawing negatives and folds.
    pub seed: u64,
}

/// Everything that training produces, and a model file holds.
#[derive(Debug)]
pub struct Fitted {
    /// What it was trained with.
    pub settings: Settings,
    /// What it was trained on. Under `default`, an embedding is kept as its unit vector.
    pub set: TrainingSet,
    /// The `default` preset's projection and ridge scorer.
    pub kernel_parts: Option<(Arc<Projection>, Ridge)>,
    /// From raw scores to probabilities.
    pub calibration: Calibration,
}

/// Classifies pairs. What it derives from its [`Fitted`] parts is built on first use.
#[derive(Debug)]
pub struct Classifier {
    fitted: Fitted,
    coder: OnceLock<Coder>,
}

/// The answer for one pair.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    /// The more probable class or, under `paper`, the one with the smaller residual.
    pub interacts: bool,
    /// Of interacting, at the prior.
    pub probability: f64,
    /// What screens rank by: a log likelihood ratio from the ridge scorer. Under `paper`, the
    /// margin between the residuals.
    pub score: f64,
    /// How many of the two proteins were in training.
    pub known_proteins: usize,
    /// The held-out accuracy for pairs with that many, at the prior.
    pub expected_accuracy: f64,
    /// The label of the training pair that this one equals.
    pub training_label: Option<Label>,
    /// The residuals and their evidence.
    pub coding: Coding,
}

impl Classifier {
    /// Trains, and reports the cross-validated accuracy for no, one and two known proteins.
    pub fn train(
        mut set: TrainingSet,
        settings: Settings,
        job: &Job,
    ) -> Result<(Self, Vec<HeldOutAccuracy>)> {
        let space = match settings.preset {
            Preset::Paper => None,
            Preset::Default => Some(Arc::new(Space::fit(&mut set, settings.geometry)?)),
        };
        let held_out = cross_validate(&set, space.as_ref(), settings.seed, job)?;
        let (calibration, accuracy) = Calibration::fit(&held_out.groups, settings.preset);
        let mut kernel_parts = None;
        if let Some(space) = space {
            job.begin("fitting the ridge scorer", 1);
            let problem = RidgeProblem {
                kernel: &space.kernel,
                pairs: &set.pairs,
                normalisers: &space.normalisers,
            };
            let coefficients = problem.solve(&vec![true; set.pairs.len()], RIDGE_TOLERANCE, job)?;
            let ridge = Ridge { coefficients, held_out_scores: held_out.ridge_scores };
            kernel_parts = Some((Arc::clone(&space.projection), ridge));
            job.advance(1);
        }
        Ok((Self::new(Fitted { settings, set, kernel_parts, calibration }), accuracy))
    }

    /// A classifier from parts whose sizes and indexes agree.
    pub fn new(fitted: Fitted) -> Self {
        Self { fitted, coder: OnceLock::new() }
    }

    /// Its parts.
    pub fn fitted(&self) -> &Fitted {
        &self.fitted
    }

    /// The prior when the user gives none: the training share, or one half for drawn negatives.
    pub fn default_prior(&self) -> Prior {
        let Fitted { set, settings, .. } = &self.fitted;
        match settings.negatives {
            Negatives::Random => Prior::EVEN,
            Negatives::Given => {
                Prior::try_from(set.count(Label::interacts) as f64 / set.pairs.len() as f64)
                    .unwrap_or(Prior::EVEN)
            }
        }
    }

    /// Classifies `pairs`, which index `proteins`. No answer depends on another pair.
    pub fn predict(
        &self,
        proteins: &[Protein],
        pairs: &[[usize; 2]],
        prior: Prior,
        job: &Job,
    ) -> Result<Vec<Prediction>> {
        let measurements = self.coder().measure(&self.fitted.set, proteins, pairs, job)?;
        Ok(measurements.into_iter().map(|measurement| self.judge(measurement, prior)).collect())
    }

    pub(super) fn coder(&self) -> &Coder {
        let Fitted { set, settings, kernel_parts, .. } = &self.fitted;
        self.coder.get_or_init(|| match kernel_parts {
            None => Coder::Published(PublishedDictionary::new(&set.proteins, &set.pairs)),
            Some((projection, ridge)) => {
                let space = Space::new(set, Arc::clone(projection), settings.geometry);
                Coder::symmetric(set, Arc::new(space), &ridge.coefficients, |_| true)
            }
        })
    }

    fn judge(&self, measurement: Measurement, prior: Prior) -> Prediction {
        let Measurement { coding, mut scores, known_proteins, training_pair } = measurement;
        let Fitted { settings, set, kernel_parts, calibration } = &self.fitted;
        if let (Some(index), Some((_, ridge))) = (training_pair, kernel_parts)
            && set.pairs[index].label.is_drawn()
        {
            scores[0] = ridge.held_out_scores[index].into();
        }
        let verdict =
            calibration.judge(settings.preset, known_proteins, scores, coding.margin(), prior);
        Prediction {
            interacts: verdict.interacts,
            probability: verdict.probability,
            score: verdict.score,
            known_proteins,
            expected_accuracy: verdict.expected_accuracy,
            training_label: training_pair.map(|index| set.pairs[index].label),
            coding,
        }
    }
}
