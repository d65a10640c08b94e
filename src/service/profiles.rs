//! Predictions for expression profiles, and training on them.

mod answer;
mod request;
mod training;

use rayon::prelude::*;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

pub use answer::{GeneList, ProfileAnswer, ProfileEvidence, ProfilePrediction, ProfileReliability};
pub use request::{ProfileRequest, SampleQuery, example_request};
pub use training::{CohortOptions, LabelledProfiles};

use super::Service;
use super::answer::{Faults, examples};
use crate::error::{Error, Result, quoted};
use crate::expression::{CentringCheck, Prediction, Profile};
use crate::formats::{Decimal, GeneLookup, GenesIn, Input, MatrixOptions, read_profiles};
use crate::job::Job;
use crate::model::Model;
use crate::model::expression::ExpressionModel;

/// Values are spread out over the model's genes for only this many samples a thread at a time.
const SAMPLES_PER_THREAD: usize = 64;

/// Profiles to classify.
pub enum ProfileInput<'a> {
    /// A [`ProfileRequest`].
    Json(&'a [u8]),
    /// A matrix.
    Files {
        /// The matrix, in any format.
        expression: Input<'a>,
        /// A table from the matrix's identifiers to the model's.
        aliases: Option<Input<'a>>,
    },
    /// Values in the order of the model's genes.
    Dense {
        /// One sample's after another's. NaN is missing.
        values: &'a [f64],
        /// How many each sample has.
        genes: usize,
    },
}

/// Options for classifying profiles.
#[derive(Clone, Debug, Default, Deserialize, IntoParams, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ProfileOptions {
    /// Which way round the matrix is, if the model's genes do not tell.
    pub genes_in: Option<GenesIn>,
    /// The heading, or the number from 1, of the column that names the matrix's rows.
    pub id_column: Option<String>,
    /// The matrix's decimal mark, if its numbers do not tell.
    pub decimal: Option<Decimal>,
    /// Answer for the usable samples, and list the others in `skipped`.
    pub skip_invalid: Option<bool>,
}

/// One sample, as it was sent.
struct Sample {
    /// Its own name, if it has one.
    id: Option<String>,
    /// In the order of the model's genes.
    values: Vec<f64>,
    /// A few of its identifiers that are not the model's.
    unmatched: Vec<String>,
}

/// What errors call a sample.
fn record(id: Option<&str>, index: usize) -> String {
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
                examples(lacking.map(|(gene, _)| gene))
            );
            if !self.unmatched.is_empty() {
                detail += &format!(
                    ", and has others such as {}. If those name the same genes, give --aliases: a \
                     table from your identifiers to the model's",
                    examples(&self.unmatched)
                );
            }
            return Err(Error::unusable("low_gene_coverage", detail));
        }
        let id = self.id.unwrap_or_else(|| (index + 1).to_string());
        let profile = Profile::new(id, self.values)?;
        model.classifier.check(&profile).map(|()| profile)
    }
}

/// A request, apart from its samples.
struct Batch<'a> {
    service: &'a Service,
    model: &'a Model,
    skip_invalid: bool,
    warnings: Vec<String>,
    job: &'a Job,
}

impl Batch<'_> {
    /// Answers for `count` samples, which `load` gives by index.
    fn classify(
        mut self,
        count: usize,
        load: impl Fn(usize) -> Result<Sample> + Sync,
    ) -> Result<ProfileAnswer> {
        let (model, job) = (self.model.as_expression()?, self.job);
        self.service.limits.check_samples(count)?;
        let (mut faults, mut centring) = (Faults::default(), CentringCheck::default());
        let mut predictions: Vec<(String, Prediction)> = Vec::new();
        let at_once = SAMPLES_PER_THREAD * rayon::current_num_threads();
        job.begin("classifying", count);
        for indexes in (0..count).step_by(at_once).map(|start| start..count.min(start + at_once)) {
            let loaded = indexes.clone().into_par_iter().map(|index| {
                let sample = job.checkpoint().and_then(|()| load(index))?;
                Ok((record(sample.id.as_deref(), index), sample.into_profile(index, model)))
            });
            let mut profiles = Vec::new();
            for loaded in loaded.collect::<Vec<Result<_>>>() {
                let (record, profile) = loaded?;
                profiles.extend(faults.check(profile, || record)?);
            }
            // A request that is bound to fail is read on only to list its other faults.
            if self.skip_invalid || faults.0.is_empty() {
                centring.add(&profiles);
                let ids = profiles.iter().map(|profile| profile.id().to_owned());
                predictions.extend(ids.zip(model.classifier.classify(&profiles, &job.quiet())?));
            }
            job.advance(indexes.len());
        }
        let skipped = faults.settle(self.skip_invalid, &mut self.warnings)?;
        if centring.is_centred() && !model.card.training.centred_per_gene {
            let detail = "the values are centred or z-scored per gene, which removes the differences \
                          between genes that this model reads: send them as they were before";
            return Err(Error::unusable("centred_per_gene", detail));
        }
        Ok(ProfileAnswer::new(self.model.into(), model, predictions, skipped, self.warnings))
    }
}

impl Service {
    /// Says which class each profile is closest to.
    pub fn predict_profiles(
        &self,
        named: &Model,
        input: ProfileInput,
        options: ProfileOptions,
        job: &Job,
    ) -> Result<ProfileAnswer> {
        let model = named.as_expression()?;
        let ProfileOptions { genes_in, id_column, decimal, skip_invalid } = options;
        let skip_invalid = skip_invalid == Some(true);
        let mut batch =
            Batch { service: self, model: named, skip_invalid, warnings: Vec::new(), job };
        let mut lookup = GeneLookup::new(model.matcher());
        match input {
            ProfileInput::Json(body) => {
                let request = ProfileRequest::parse(body, &self.limits)?;
                request.add_aliases(&mut lookup)?;
                batch.skip_invalid = request.skip_invalid.unwrap_or(skip_invalid);
                batch.classify(request.samples.len(), |index| {
                    request.samples[index].read(index, &lookup)
                })
            }
            ProfileInput::Files { expression, aliases } => {
                if let Some(aliases) = aliases {
                    batch.warnings = lookup.read_aliases(aliases, &self.limits)?;
                }
                let units = model.card.assay.units.clone();
                let options = MatrixOptions { genes_in, id_column, decimal, units };
                let mut matrix = read_profiles(expression, &lookup, &options, &self.limits)?;
                batch.warnings.append(&mut matrix.warnings);
                batch.classify(matrix.samples.len(), |index| {
                    let id = Some(matrix.samples[index].clone());
                    Ok(Sample {
                        id,
                        values: matrix.values(index),
                        unmatched: matrix.unmatched.clone(),
                    })
                })
            }
            ProfileInput::Dense { values, genes } => {
                let wanted = model.card.genes;
                if genes != wanted || !values.len().is_multiple_of(wanted) {
                    let detail = format!(
                        "each sample needs a value for each of the model's {wanted} genes, in its \
                         order, but there are {} values in rows of {genes}",
                        values.len()
                    );
                    return Err(Error::unusable("wrong_gene_count", detail));
                }
                batch.classify(values.len() / genes, |index| {
                    let values = values[index * genes..][..genes].to_vec();
                    Ok(Sample { id: None, values, unmatched: Vec::new() })
                })
            }
        }
    }

    /// The identifiers that a model reads.
    pub fn genes(&self, model: &Model) -> Result<GeneList> {
        let genes = model.as_expression()?.classifier.genes().to_vec();
        Ok(GeneList { genes, warnings: Vec::new() })
    }
}
