//! Descriptors of proteins, without any model.

use std::io::{self, Write};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};

use super::answer::Faults;
use super::roster::Roster;
use super::{Answer, Service, json};
use crate::error::{Fault, Result, quoted};
use crate::formats::{Input, TsvWriter, read_fasta};
use crate::job::Job;
use crate::protein::EncoderIdentity;

/// Proteins to describe.
pub enum FeatureInput<'a> {
    /// A [`FeatureRequest`].
    Json(&'a [u8]),
    /// A FASTA file.
    Fasta(Input<'a>),
}

/// Options for describing proteins.
#[derive(Clone, Debug, Default, Deserialize, IntoParams, ToSchema)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct FeatureOptions {
    /// `wavelet` (the default), `esm2-8m` or `esm2-35m`.
    pub encoder: Option<String>,
    /// Answer for the usable proteins, and list the others in `skipped`.
    pub skip_invalid: Option<bool>,
}

/// Proteins to describe, as JSON.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct FeatureRequest<'a> {
    /// Sequences by identifier.
    #[serde(borrow)]
    #[schema(value_type = BTreeMap<String, String>)]
    proteins: &'a RawValue,
    /// `wavelet` (the default), `esm2-8m` or `esm2-35m`.
    encoder: Option<String>,
    /// Answer for the usable proteins, and list the others in `skipped`.
    skip_invalid: Option<bool>,
}

/// Each protein's descriptor.
#[derive(Debug, Serialize, ToSchema)]
pub struct FeatureAnswer {
    /// What made them.
    pub encoder: EncoderIdentity,
    /// What each value is.
    pub names: Vec<String>,
    /// In the order given.
    pub features: Vec<Features>,
    /// The faulty records, with `skip_invalid`.
    pub skipped: Vec<Fault>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

/// One protein's descriptor.
#[derive(Debug, Serialize, ToSchema)]
pub struct Features {
    /// The protein's identifier.
    pub id: String,
    /// Its numbers.
    pub values: Vec<f32>,
}

impl Service {
    /// Describes proteins.
    pub fn features(
        &self,
        input: FeatureInput,
        mut options: FeatureOptions,
        job: &Job,
    ) -> Result<FeatureAnswer> {
        let proteins = match input {
            FeatureInput::Fasta(fasta) => read_fasta(fasta, &self.limits)?,
            FeatureInput::Json(body) => {
                let FeatureRequest { proteins, encoder, skip_invalid } = json::parse(body)?;
                options = FeatureOptions {
                    encoder: encoder.or(options.encoder),
                    skip_invalid: skip_invalid.or(options.skip_invalid),
                };
                json::protein_set(Some(proteins), &self.limits)?
            }
        };
        let (mut roster, mut faults, mut usable) =
            (Roster::new(self, None), Faults::default(), Vec::new());
        for record in proteins.records() {
            let number = faults
                .check(roster.add_record(record), || format!("protein {}", quoted(&record.id)))?;
            usable.extend(number.map(|number| (record.id.clone(), number)));
        }
        let mut warnings = Vec::new();
        let skipped = faults.settle(options.skip_invalid == Some(true), &mut warnings)?;
        let encoder = self.encoders.named(options.encoder.as_deref())?;
        let described = roster.describe(|| Ok(Arc::clone(&encoder)), &mut warnings, job)?;
        let names = encoder.feature_names();
        let features = usable
            .into_iter()
            .map(|(id, number)| Features {
                id,
                values: described[number].descriptor[..names.len()].to_vec(),
            })
            .collect();
        Ok(FeatureAnswer { encoder: encoder.identity(), names, features, skipped, warnings })
    }
}

impl Answer for FeatureAnswer {
    fn write_table<W: Write>(&self, table: &mut TsvWriter<W>) -> io::Result<()> {
        table.text("id").texts(&self.names).end_row()?;
        self.features.iter().try_for_each(|Features { id, values }| {
            values.iter().fold(table.text(id), |row, &value| row.number(value)).end_row()
        })
    }

    fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn skipped(&self) -> &[Fault] {
        &self.skipped
    }
}
