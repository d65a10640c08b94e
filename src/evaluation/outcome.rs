//! What a model said about items that it was not trained on.

use rayon::prelude::*;

use crate::error::Result;
use crate::job::Job;

/// A classifier's answer for one item.
#[derive(Clone, Debug)]
pub struct Call {
    /// The class that it chose.
    pub class: usize,
    /// For each class, a score that ranks items from least to most like it.
    pub scores: Vec<f64>,
}

/// How sure a calibrated model said it was.
#[derive(Clone, Copy, Debug)]
pub struct Confidence {
    /// The probability of interacting for a pair, and of the closest class for a profile.
    pub probability: f64,
    /// Whether the event of that probability happened.
    pub happened: bool,
    /// The accuracy that the answer claimed.
    pub expected_accuracy: f64,
}

/// One held-out item, with its true class and the answers for it.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The identifier of a sample, or those of a pair's proteins.
    pub names: Vec<String>,
    /// Its true class.
    pub truth: usize,
    /// The model's answer.
    pub model: Call,
    /// The answer of a baseline that reads neither sequences nor profiles.
    pub baseline: Call,
    /// Absent when the model was not calibrated.
    pub confidence: Option<Confidence>,
    /// For a pair, how many of its proteins the model had seen.
    pub known_proteins: Option<usize>,
    /// For a profile, whether the model found it unlike its training data.
    pub is_unclassified: Option<bool>,
    /// The class and the coefficient of atoms that rebuilt the item.
    pub coefficients: Vec<(usize, f64)>,
}

impl Outcome {
    /// Whether the model chose the true class.
    pub fn is_correct(&self) -> bool {
        self.model.class == self.truth
    }
}

/// The outcomes of one trained model.
#[derive(Clone, Debug)]
pub struct Fold {
    /// Which repeat of the protocol, from 0.
    pub repeat: usize,
    /// Which fold of that repeat, from 0.
    pub fold: usize,
    /// How many items the model was trained on.
    pub trained_on: usize,
    /// The held-out items.
    pub outcomes: Vec<Outcome>,
}

/// Runs `rounds` in parallel as one stage of `job`, and keeps their order.
pub(super) fn run_rounds<Round: Sync, Output: Send>(
    stage: &str,
    rounds: &[Round],
    job: &Job,
    run: impl Fn(&Round, &Job) -> Result<Output> + Sync,
) -> Result<Vec<Output>> {
    let quiet = job.quiet();
    job.begin(stage, rounds.len());
    let outputs = rounds.par_iter().map(|round| {
        job.checkpoint()?;
        run(round, &quiet).inspect(|_| job.advance(1))
    });
    // Gathering first makes the error reported that of the first round, whichever thread won.
    outputs.collect::<Vec<_>>().into_iter().collect()
}
