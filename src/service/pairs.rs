//! Predictions for pairs of proteins.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::value::RawValue;
use utoipa::{IntoParams, ToSchema};

use super::Service;
use super::answer::{Faults, solver_warnings};
use super::json::{self, Text};
use super::pair_answer::{PairAnswer, PairPrediction, statuses};
use super::roster::{Found, Roster, is_protein, look_up};
use crate::error::{Result, quoted};
use crate::formats::{Input, PairLabels, ProteinSet, read_fasta, read_pairs};
use crate::interaction::{Pair, Prior};
use crate::job::Job;
use crate::model::Model;
use crate::model::interaction::InteractionModel;
use crate::protein::Sequence;

/// Pairs to classify.
pub enum PairInput<'a> {
    /// A [`PairRequest`].
    Json(&'a [u8]),
    /// A table of identifiers, and the sequences that the model lacks.
    Files {
        /// The table.
        pairs: Input<'a>,
        /// FASTA.
        sequences: Option<Input<'a>>,
    },
    /// Two sequences for each pair.
    Sequences(&'a [[&'a str; 2]]),
}

/// Options for classifying pairs.
#[derive(Clone, Debug, Default, Deserialize, IntoParams, ToSchema)]
#[into_params(parameter_in = Query)]
#[serde(deny_unknown_fields)]
pub struct PairOptions {
    /// The share of true pairs to assume, between 0 and 1. The default is on the model's card.
    pub prior: Option<f64>,
    /// Answer for the usable records, and list the others in `skipped`.
    pub skip_invalid: Option<bool>,
}

/// Pairs to classify, as JSON.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PairRequest<'a> {
    /// The pairs.
    #[serde(borrow)]
    #[schema(value_type = Vec<PairQuery>)]
    pairs: &'a RawValue,
    /// Sequences by identifier, for the pairs to name.
    #[serde(borrow)]
    #[schema(value_type = Option<BTreeMap<String, String>>)]
    proteins: Option<&'a RawValue>,
    /// The share of true pairs to assume, between 0 and 1. The default is on the model's card.
    prior: Option<f64>,
    /// Answer for the usable pairs, and list the others in `skipped`.
    skip_invalid: Option<bool>,
}

/// One pair to classify.
#[derive(Deserialize, ToSchema)]
#[serde(expecting = "an object with the proteins \"a\" and \"b\"")]
pub struct PairQuery<'a> {
    /// Any name, to be given back.
    #[serde(borrow)]
    #[schema(value_type = Option<String>)]
    id: Option<Text<'a>>,
    #[serde(borrow)]
    #[schema(value_type = ProteinQuery)]
    a: &'a RawValue,
    #[serde(borrow)]
    #[schema(value_type = ProteinQuery)]
    b: &'a RawValue,
}

/// A sequence, or an object that names a protein.
#[derive(ToSchema)]
#[serde(untagged)]
pub enum ProteinQuery<'a> {
    /// Amino acid letters.
    #[schema(value_type = String)]
    Sequence(Text<'a>),
    /// A name.
    Named(NamedProtein<'a>),
}

/// A protein by name.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NamedProtein<'a> {
    /// Its identifier in `proteins` or, failing that, in the model.
    #[serde(borrow)]
    #[schema(value_type = String)]
    id: Text<'a>,
    /// Its sequence, if it is in neither.
    #[serde(borrow)]
    #[schema(value_type = Option<String>)]
    sequence: Option<Text<'a>>,
}

impl<'a> ProteinQuery<'a> {
    fn parse(part: &'a RawValue, place: impl FnOnce() -> String) -> Result<Self> {
        if part.get().starts_with('{') {
            json::parse_part(part, place).map(Self::Named)
        } else {
            json::parse_part(part, place).map(Self::Sequence)
        }
    }

    fn named(id: &'a str) -> Self {
        Self::Named(NamedProtein { id: Text(id.into()), sequence: None })
    }
}

/// The usable pairs of a request, as they are read.
struct Batch<'a> {
    service: &'a Service,
    model: &'a InteractionModel,
    given: ProteinSet,
    roster: Roster<'a>,
    faults: Faults,
    read: usize,
    pairs: Vec<[usize; 2]>,
    /// Each usable pair's identifier, and its proteins' names.
    names: Vec<(String, [Arc<str>; 2])>,
}

impl Batch<'_> {
    /// Adds a pair. `record` is what errors call it.
    fn add(
        &mut self,
        id: Option<&str>,
        proteins: [ProteinQuery; 2],
        record: impl Fn() -> String,
    ) -> Result<()> {
        self.read += 1;
        self.service.limits.check_pairs(self.read)?;
        let id = id.map_or_else(|| self.read.to_string(), str::to_owned);
        let (mut numbers, mut names) = ([0; 2], [(); 2].map(|()| Arc::default()));
        for (index, (protein, side)) in proteins.iter().zip(["a", "b"]).enumerate() {
            let number = self.resolve(protein);
            let Some(number) =
                self.faults.check(number, || format!("{}, protein {side}", record()))?
            else {
                return Ok(());
            };
            numbers[index] = number;
            names[index] = match protein {
                ProteinQuery::Named(named) => Arc::from(&*named.id.0),
                ProteinQuery::Sequence(_) => format!("{id}.{side}").into(),
            };
        }
        self.pairs.push(numbers);
        self.names.push((id, names));
        Ok(())
    }

    fn resolve(&mut self, protein: &ProteinQuery) -> Result<usize> {
        let (name, text) = match protein {
            ProteinQuery::Sequence(text) => (None, text),
            ProteinQuery::Named(NamedProtein { id, sequence: Some(text) }) => (Some(&*id.0), text),
            ProteinQuery::Named(NamedProtein { id, sequence: None }) => {
                return self.add_name(id.0.trim());
            }
        };
        let sequence = Sequence::parse(&text.0)?;
        self.service.limits.check_sequence_residues(sequence.residues().len())?;
        self.roster.add_sequence(&Arc::new(sequence), name)
    }

    fn add_name(&mut self, name: &str) -> Result<usize> {
        match look_up(name, &self.given, self.model)? {
            Found::Given(record) => self.roster.add_record(record),
            Found::Known(protein) => Ok(self.roster.add_known(protein)),
        }
    }

    fn read_json(&mut self, body: &[u8], options: &mut PairOptions) -> Result<()> {
        let request: PairRequest = json::parse(body)?;
        options.prior = request.prior.or(options.prior);
        options.skip_invalid = request.skip_invalid.or(options.skip_invalid);
        self.given = json::protein_set(request.proteins, &self.service.limits)?;
        json::each_element(request.pairs, "pairs", |PairQuery { id, a, b }| {
            let (id, position) = (id.as_ref().map(|id| &*id.0), self.read + 1);
            let record = || format!("pair {}", id.map_or_else(|| position.to_string(), quoted));
            let parse =
                |part, side| ProteinQuery::parse(part, || format!("{}, protein {side}", record()));
            self.add(id, [parse(a, "a")?, parse(b, "b")?], record)
        })
    }

    fn read_files(&mut self, pairs: Input, sequences: Option<Input>) -> Result<Vec<String>> {
        let limits = &self.service.limits;
        self.given =
            sequences.map(|fasta| read_fasta(fasta, limits)).transpose()?.unwrap_or_default();
        let is_protein = |name: &str| is_protein(name, &self.given, self.model);
        let table = read_pairs(pairs, limits, &is_protein, PairLabels::Ignore)?;
        self.faults.0.extend(table.faults);
        for row in &table.rows {
            self.add(None, [&row.a, &row.b].map(|id| ProteinQuery::named(id)), || {
                format!("the pair on line {}", row.line)
            })?;
        }
        Ok(table.warnings)
    }
}

impl Service {
    /// Says whether each pair interacts.
    pub fn predict_pairs(
        &self,
        named: &Model,
        input: PairInput,
        mut options: PairOptions,
        job: &Job,
    ) -> Result<PairAnswer> {
        let model = named.as_interaction()?;
        self.encoders.check_available(&model.card.encoder)?;
        let mut batch = Batch {
            service: self,
            model,
            given: ProteinSet::default(),
            roster: Roster::new(self, Some(model)),
            faults: Faults::default(),
            read: 0,
            pairs: Vec::new(),
            names: Vec::new(),
        };
        let mut warnings = Vec::new();
        match input {
            PairInput::Json(body) => batch.read_json(body, &mut options)?,
            PairInput::Files { pairs, sequences } => {
                warnings = batch.read_files(pairs, sequences)?
            }
            PairInput::Sequences(pairs) => {
                pairs.iter().zip(1..).try_for_each(|(pair, position)| {
                    batch.add(
                        None,
                        pair.map(|text| ProteinQuery::Sequence(Text(text.into()))),
                        || format!("pair {position}"),
                    )
                })?
            }
        }
        let prior = options.prior.map_or(Ok(model.card.prior), Prior::try_from)?;
        let skipped = batch.faults.settle(options.skip_invalid == Some(true), &mut warnings)?;
        let proteins = batch.roster.describe(
            || self.encoders.matching(&model.card.encoder),
            &mut warnings,
            job,
        )?;
        let predictions = model.classifier.predict(&proteins, &batch.pairs, prior, job)?;
        let predictions: Vec<_> = batch
            .names
            .into_iter()
            .zip(predictions)
            .map(|((id, names), found)| PairPrediction::new(id, names, found, model))
            .collect();
        warnings.extend(solver_warnings(&statuses(&predictions)));
        Ok(PairAnswer { model: named.into(), prior, predictions, skipped, warnings })
    }
}

/// A request that works with this model as it stands: pairs of its own proteins.
pub fn example_request(model: &InteractionModel) -> serde_json::Value {
    let pairs = &model.training_set().pairs;
    let distinct = || pairs.iter().filter(|pair| pair.proteins[0] != pair.proteins[1]);
    let of_class = |interacts| {
        distinct().filter(move |pair| pair.label.interacts() == interacts).step_by(97).take(2)
    };
    let query = |pair: &Pair| {
        let [a, b] = pair.indexes().map(|protein| model.identifier(protein));
        serde_json::json!({"a": {"id": a}, "b": {"id": b}})
    };
    serde_json::json!({"pairs": of_class(true).chain(of_class(false)).map(query).collect::<Vec<_>>()})
}
