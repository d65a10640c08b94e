//! Screens: which of many pairs are the likeliest to interact.

mod members;

use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};

use super::Service;
use super::answer::solver_warnings;
use super::json::{self, Text};
use super::pair_answer::{PairPrediction, ScreenAnswer, statuses};
use super::roster::is_protein;
use crate::error::{Error, Result};
use crate::formats::{Input, ProteinList, read_fasta, read_protein_list};
use crate::interaction::{Prior, Screen};
use crate::job::Job;
use crate::model::Model;
use crate::model::interaction::InteractionModel;
use members::{Lists, Members};

const DEFAULT_TOP: usize = 1000;

/// Proteins to screen.
pub enum ScreenInput<'a> {
    /// A [`ScreenRequest`].
    Json(&'a [u8]),
    /// Files, each optional.
    Files {
        /// FASTA.
        sequences: Option<Input<'a>>,
        /// FASTA, or a list of identifiers.
        baits: Option<Input<'a>>,
        /// The same.
        against: Option<Input<'a>>,
    },
}

/// Options for a screen.
#[derive(Clone, Debug, Default, Deserialize, IntoParams, ToSchema)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct ScreenOptions {
    /// How many hits to give; 1,000 by default.
    pub top: Option<usize>,
    /// Give that many for each bait.
    pub per_bait: Option<bool>,
    /// The share of true pairs to assume; 0.01 by default.
    pub prior: Option<f64>,
    /// Pass over the pairs that the model was trained on.
    pub skip_training: Option<bool>,
    /// Screen the usable proteins, and list the others in `skipped`.
    pub skip_invalid: Option<bool>,
}

/// A screen, as JSON. With neither `baits` nor `against`, all the `proteins` meet each other.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ScreenRequest<'a> {
    /// Sequences by identifier.
    #[serde(borrow)]
    #[schema(value_type = Option<BTreeMap<String, String>>)]
    proteins: Option<&'a RawValue>,
    /// Identifiers. Alone, they meet the other `proteins` or, if there are none, the model's.
    #[serde(borrow)]
    #[schema(value_type = Option<Vec<String>>)]
    baits: Option<&'a RawValue>,
    /// Identifiers for the baits to meet.
    #[serde(borrow)]
    #[schema(value_type = Option<Vec<String>>)]
    against: Option<&'a RawValue>,
    /// How many hits to give; 1,000 by default.
    top: Option<usize>,
    /// Give that many for each bait.
    per_bait: Option<bool>,
    /// The share of true pairs to assume; 0.01 by default.
    prior: Option<f64>,
    /// Pass over the pairs that the model was trained on.
    skip_training: Option<bool>,
    /// Screen the usable proteins, and list the others in `skipped`.
    skip_invalid: Option<bool>,
}

impl Service {
    /// Ranks pairs of proteins, and explains the best as [`Self::predict_pairs`] would.
    pub fn screen(
        &self,
        named: &Model,
        input: ScreenInput,
        mut options: ScreenOptions,
        job: &Job,
    ) -> Result<ScreenAnswer> {
        let model = named.as_interaction()?;
        self.encoders.check_available(&model.card.encoder)?;
        Screen::check_supported(&model.classifier)?;
        let mut warnings = Vec::new();
        let lists = self.read_lists(model, input, &mut options, &mut warnings)?;
        let prior = options.prior.map_or(Ok(Prior::RARE), Prior::try_from)?;
        let (top, per_bait) = (options.top.unwrap_or(DEFAULT_TOP), options.per_bait == Some(true));
        if top == 0 {
            return Err(Error::unusable("invalid_option", "top is 0, but must be at least 1"));
        }
        let mut members = Members::new(self, model, &lists.given);
        let [baits, targets] = members.add_sides(&lists)?;
        let Members { roster, faults, members, .. } = members;
        self.limits.check_pairs(if per_bait {
            baits.len() * top.min(targets.len())
        } else {
            top
        })?;
        let skipped = faults.settle(options.skip_invalid == Some(true), &mut warnings)?;
        let described =
            roster.describe(|| self.encoders.matching(&model.card.encoder), &mut warnings, job)?;
        let proteins: Vec<_> =
            members.iter().map(|(_, number)| described[*number].clone()).collect();

        let skip_training = options.skip_training == Some(true);
        let screen = Screen {
            proteins: &proteins,
            baits: &baits,
            targets: &targets,
            top,
            per_bait,
            skip_training,
        };
        let hits = screen.run(&model.classifier, prior, job)?.into_iter().zip(1..).map(
            |((pair, prediction), rank)| {
                PairPrediction::new(
                    format!("{rank}"),
                    pair.map(|member| Arc::clone(&members[member].0)),
                    prediction,
                    model,
                )
            },
        );
        let hits: Vec<_> = hits.collect();
        warnings.extend(solver_warnings(&statuses(&hits)));
        Ok(ScreenAnswer { model: named.into(), prior, hits, skipped, warnings })
    }

    fn read_lists(
        &self,
        model: &InteractionModel,
        input: ScreenInput,
        options: &mut ScreenOptions,
        warnings: &mut Vec<String>,
    ) -> Result<Lists> {
        match input {
            ScreenInput::Files { sequences, baits, against } => {
                let given = sequences
                    .map(|fasta| read_fasta(fasta, &self.limits))
                    .transpose()?
                    .unwrap_or_default();
                let is_protein = |name: &str| is_protein(name, &given, model);
                let mut read = |list: Option<Input>| {
                    list.map(|list| read_protein_list(list, &self.limits, &is_protein, warnings))
                        .transpose()
                };
                Ok(Lists { baits: read(baits)?, against: read(against)?, given })
            }
            ScreenInput::Json(body) => {
                let request: ScreenRequest = json::parse(body)?;
                *options = ScreenOptions {
                    top: request.top.or(options.top),
                    per_bait: request.per_bait.or(options.per_bait),
                    prior: request.prior.or(options.prior),
                    skip_training: request.skip_training.or(options.skip_training),
                    skip_invalid: request.skip_invalid.or(options.skip_invalid),
                };
                Ok(Lists {
                    given: json::protein_set(request.proteins, &self.limits)?,
                    baits: request
                        .baits
                        .map(|list| self.read_identifiers(list, "baits"))
                        .transpose()?,
                    against: request
                        .against
                        .map(|list| self.read_identifiers(list, "against"))
                        .transpose()?,
                })
            }
        }
    }

    fn read_identifiers(&self, list: &RawValue, field: &str) -> Result<ProteinList> {
        let mut names = Vec::new();
        json::each_element(list, field, |name: Text| {
            names.push(name.0.into_owned());
            self.limits.check_proteins(names.len())
        })?;
        if names.is_empty() {
            return Err(Error::unusable(
                "nothing_to_screen",
                format!("{field} is empty: name a protein, or leave it out"),
            ));
        }
        Ok(ProteinList::Identifiers(names))
    }
}
