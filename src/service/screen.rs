//! Screens: which of many pairs are the likeliest to interact.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexSet;
use serde::Deserialize;
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};

use super::Service;
use super::answer::{Faults, solver_warnings};
use super::json::{self, Text};
use super::pair_answer::{PairPrediction, ScreenAnswer, statuses};
use super::roster::{Roster, unknown_protein};
use crate::error::{Error, Result, quoted};
use crate::formats::{
    Input, ProteinList, ProteinRecord, ProteinSet, read_fasta, read_protein_list,
};
use crate::interaction::{Prior, Screen};
use crate::job::Job;
use crate::model::Model;
use crate::model::interaction::InteractionModel;

const DEFAULT_TOP: usize = 1000;
/// An identifier is repeated in every hit, so a long one could swell an answer without bound.
const MAX_IDENTIFIER_BYTES: usize = 256;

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

/// What a request says to screen.
struct Lists {
    given: ProteinSet,
    baits: Option<ProteinList>,
    against: Option<ProteinList>,
}

/// Those taking part, each a name and its number on the roster. Two names for one sequence are
/// two members, and one protein named twice is one.
struct Members<'a> {
    model: &'a InteractionModel,
    given: &'a ProteinSet,
    roster: Roster<'a>,
    faults: Faults,
    members: IndexSet<(Arc<str>, usize)>,
    /// The given records that a list has named, usable or not.
    listed: IndexSet<&'a str>,
}

impl<'a> Members<'a> {
    fn add_record(&mut self, record: &'a ProteinRecord) -> Result<usize> {
        self.listed.insert(&record.id);
        if record.id.len() > MAX_IDENTIFIER_BYTES {
            return Err(Error::unusable(
                "invalid_identifier",
                format!("shorten its identifier to {MAX_IDENTIFIER_BYTES} bytes"),
            ));
        }
        let number = self.roster.add_record(record)?;
        Ok(self.members.insert_full((record.id.as_str().into(), number)).0)
    }

    fn add_known(&mut self, protein: usize) -> usize {
        self.members
            .insert_full((
                Arc::clone(self.model.identifier(protein)),
                self.roster.add_known(protein),
            ))
            .0
    }

    fn add_name(&mut self, name: &str) -> Result<usize> {
        if let Some(position) = self.given.find(name)? {
            return self.add_record(&self.given.records()[position]);
        }
        let known = self
            .model
            .find(name)?
            .ok_or_else(|| unknown_protein(name, "among those given or in the model"))?;
        Ok(self.add_known(known))
    }

    /// Adds each item, noting the faulty ones, and gives the distinct members that they are.
    fn add_all<T>(
        &mut self,
        items: impl Iterator<Item = (&'a str, T)>,
        add: impl Fn(&mut Self, T) -> Result<usize>,
    ) -> Result<Vec<usize>> {
        let mut added = IndexSet::new();
        for (name, item) in items {
            let member = add(self, item);
            added.extend(self.faults.check(member, || format!("protein {}", quoted(name)))?);
        }
        Ok(added.into_iter().collect())
    }

    fn add_records(
        &mut self,
        records: impl IntoIterator<Item = &'a ProteinRecord>,
    ) -> Result<Vec<usize>> {
        self.add_all(records.into_iter().map(|record| (&*record.id, record)), Self::add_record)
    }

    fn add_list(&mut self, list: &'a ProteinList) -> Result<Vec<usize>> {
        match list {
            ProteinList::Fasta(proteins) => self.add_records(proteins.records()),
            ProteinList::Identifiers(names) => {
                self.add_all(names.iter().map(|name| (&**name, name.trim())), Self::add_name)
            }
        }
    }

    /// The given proteins that no list has named or, if there are none, the model's.
    fn add_others(&mut self) -> Result<Vec<usize>> {
        let others: Vec<_> = self
            .given
            .records()
            .iter()
            .filter(|record| !self.listed.contains(&*record.id))
            .collect();
        if !others.is_empty() {
            return self.add_records(others);
        }
        // A bait that the model has under another name is still that protein, and not its own target.
        let present: BTreeMap<usize, usize> =
            self.members.iter().zip(0..).map(|((_, number), member)| (*number, member)).collect();
        let proteins = 0..self.model.training_set().proteins.len();
        let add = |protein| {
            present
                .get(&self.roster.add_known(protein))
                .copied()
                .unwrap_or_else(|| self.add_known(protein))
        };
        Ok(proteins.map(add).collect())
    }

    /// The baits, and their targets.
    fn add_sides(&mut self, lists: &'a Lists) -> Result<[Vec<usize>; 2]> {
        Ok(match (&lists.baits, &lists.against) {
            (Some(baits), Some(against)) => [self.add_list(baits)?, self.add_list(against)?],
            (Some(baits), None) => [self.add_list(baits)?, self.add_others()?],
            (None, Some(against)) => {
                let targets = self.add_list(against)?;
                [self.add_others()?, targets]
            }
            (None, None) if self.given.records().len() < 2 => {
                let detail =
                    "a screen needs two or more proteins, or baits to meet the model's proteins";
                return Err(Error::unusable("nothing_to_screen", detail));
            }
            (None, None) => {
                let all = self.add_records(self.given.records())?;
                [all.clone(), all]
            }
        })
    }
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
        let mut members = Members {
            model,
            given: &lists.given,
            roster: Roster::new(self, Some(model)),
            faults: Faults::default(),
            members: IndexSet::new(),
            listed: IndexSet::new(),
        };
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
                let is_protein =
                    |name: &str| given.find(name) != Ok(None) || model.find(name) != Ok(None);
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
