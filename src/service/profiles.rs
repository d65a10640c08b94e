//! Predictions for expression profiles, and training on them.

mod answer;
mod batch;
mod request;
mod training;

use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

pub use answer::{GeneList, ProfileAnswer, ProfileEvidence, ProfilePrediction, ProfileReliability};
pub use request::{ProfileRequest, SampleQuery, example_request};
pub use training::{CohortOptions, LabelledProfiles};

use super::Service;
use crate::error::{Error, Result};
use crate::formats::{Decimal, GeneLookup, GenesIn, Input, MatrixOptions, read_profiles};
use crate::job::Job;
use crate::model::Model;
use batch::{Batch, Sample};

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
#[into_params(parameter_in = Query)]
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
        let ProfileOptions { genes_in, id_column, decimal, mut skip_invalid } = options;
        let (mut batch, mut warnings) = (Batch::new(model, &self.limits, job), Vec::new());
        match input {
            ProfileInput::Json(body) => {
                let mut lookup = GeneLookup::new(model.matcher());
                skip_invalid =
                    request::read(body, &mut lookup, &mut batch, &self.limits)?.or(skip_invalid);
            }
            ProfileInput::Files { expression, aliases } => {
                let mut lookup = GeneLookup::new(model.matcher());
                if let Some(aliases) = aliases {
                    warnings = lookup.read_aliases(aliases, &self.limits)?;
                }
                let units = model.card.assay.units.clone();
                let options = MatrixOptions { genes_in, id_column, decimal, units };
                let mut matrix = read_profiles(expression, &lookup, &options, &self.limits)?;
                warnings.append(&mut matrix.warnings);
                batch.fill(matrix.samples.len(), |index| Sample {
                    id: Some(matrix.samples[index].clone()),
                    values: matrix.values(index),
                    unmatched: matrix.unmatched.clone(),
                })?;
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
                batch.fill(values.len() / genes, |index| {
                    let values = values[index * genes..][..genes].to_vec();
                    Sample { id: None, values, unmatched: Vec::new() }
                })?;
            }
        }
        batch.finish(named.into(), skip_invalid == Some(true), warnings)
    }

    /// The identifiers that a model reads.
    pub fn genes(&self, model: &Model) -> Result<GeneList> {
        let genes = model.as_expression()?.classifier.genes().to_vec();
        Ok(GeneList { genes, warnings: Vec::new() })
    }
}
