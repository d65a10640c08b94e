//! The samples of one request, checked and classified a few at a time as they are read.

use rayon::prelude::*;

use super::ProfileAnswer;
use crate::error::{Error, Result, listed, quoted};
use crate::expression::{CentringCheck, Prediction, Profile};
use crate::job::Job;
use crate::limits::Limits;
use crate::model::expression::ExpressionModel;
use crate::service::answer::{Faults, ModelStamp};

/// Only this many samples for each thread hold a value for every gene at once.
const SAMPLES_PER_THREAD: usize = 64;

/// One sample, as it was sent.
pub struct Sample {
    /// Its own name, if it has one.
    pub id: Option<String>,
    /// In the order of the model's genes.
    pub values: Vec<f64>,
    /// A few of its identifiers that are not the model's.
    pub unmatched: Vec<String>,
}

/// What errors call a sample.
pub fn record(id: Option<&str>, index: usize) -> String {
    format!("sample {}", id.map_or_else(|| (index + 1).to_string(), quoted))
}

impl Sample {
    fn into_profile(self, index: usize, model: &ExpressionModel) -> Result<Profile> {
        let genes = model.classifier.genes();
        let measured = self.values.iter().filter(|value| !value.is_nan()).count();
        if 2 * measured < genes.len() {
            let lacking = genes.iter().zip(&self.values).filter(|(_, value)| value.is_nan());
            let mut detail = format!(
                "it has values for {measured} of the model's {} genes, and needs half; it lacks {}",
                genes.len(),
                listed(lacking.map(|(gene, _)| gene))
            );
            if !self.unmatched.is_empty() {
                detail += &format!(
                    ", and has others such as {}. If those name the same genes, give --aliases: a \
                     table from your identifiers to the model's",
                    listed(&self.unmatched)
                );
            }
            return Err(Error::unusable("low_gene_coverage", detail));
        }
        let id = self.id.unwrap_or_else(|| (index + 1).to_string());
        let profile = Profile::new(id, self.values)?;
        model.classifier.check(&profile).map(|()| profile)
    }
}

pub struct Batch<'a> {
    model: &'a ExpressionModel,
    limits: &'a Limits,
    job: &'a Job,
    waiting: Vec<Sample>,
    faults: Faults,
    centring: CentringCheck,
    predictions: Vec<(String, Prediction)>,
}

impl<'a> Batch<'a> {
    pub fn new(model: &'a ExpressionModel, limits: &'a Limits, job: &'a Job) -> Self {
        let (waiting, faults, centring, predictions) = Default::default();
        Self { model, limits, job, waiting, faults, centring, predictions }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.model, self.limits, self.job);
    }

    /// How many samples it has been given.
    pub fn len(&self) -> usize {
        self.predictions.len() + self.faults.0.len() + self.waiting.len()
    }

    pub fn push(&mut self, sample: Sample) -> Result<()> {
        self.job.checkpoint()?;
        self.waiting.push(sample);
        self.limits.check_samples(self.len())?;
        if self.waiting.len() < samples_at_once() { Ok(()) } else { self.classify_waiting() }
    }

    /// Takes a known number of samples, which `load` gives by index, into an empty batch.
    pub fn fill(&mut self, count: usize, load: impl Fn(usize) -> Sample + Sync) -> Result<()> {
        self.limits.check_samples(count)?;
        self.job.begin("classifying", count);
        for start in (0..count).step_by(samples_at_once()) {
            let indexes = start..count.min(start + samples_at_once());
            self.waiting = indexes.into_par_iter().map(&load).collect();
            self.classify_waiting()?;
        }
        Ok(())
    }

    fn classify_waiting(&mut self) -> Result<()> {
        self.job.checkpoint()?;
        let (samples, model) = (std::mem::take(&mut self.waiting), self.model);
        let indexes = self.len()..self.len() + samples.len();
        let checked = samples.into_par_iter().zip(indexes.clone()).map(|(sample, index)| {
            (record(sample.id.as_deref(), index), sample.into_profile(index, model))
        });
        let mut profiles = Vec::new();
        for (record, profile) in checked.collect::<Vec<_>>() {
            profiles.extend(self.faults.check(profile, || record)?);
        }
        self.centring.add(&profiles);
        let predictions = model.classifier.classify(&profiles, &self.job.quiet())?;
        self.predictions
            .extend(profiles.iter().map(|profile| profile.id().into()).zip(predictions));
        self.job.advance(indexes.len());
        Ok(())
    }

    pub fn finish(
        mut self,
        stamp: ModelStamp,
        skip_invalid: bool,
        mut warnings: Vec<String>,
    ) -> Result<ProfileAnswer> {
        self.classify_waiting()?;
        let skipped = self.faults.settle(skip_invalid, &mut warnings)?;
        if self.centring.is_centred() && !self.model.card.training.centred_per_gene {
            let detail = "the values are centred or z-scored per gene, which removes the differences \
                          between genes that this model reads: send them as they were before";
            return Err(Error::unusable("centred_per_gene", detail));
        }
        Ok(ProfileAnswer::new(stamp, self.model, self.predictions, skipped, warnings))
    }
}

fn samples_at_once() -> usize {
    SAMPLES_PER_THREAD * rayon::current_num_threads()
}
