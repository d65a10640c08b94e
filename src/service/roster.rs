//! The distinct proteins of one request, so that each is described at most once.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::Service;
use crate::error::{Error, Result, listed, quoted};
use crate::formats::{ProteinRecord, ProteinSet};
use crate::interaction::Protein;
use crate::job::Job;
use crate::model::interaction::InteractionModel;
use crate::protein::{Encoder, Sequence, SequenceDigest};

enum Entry {
    /// The model has its descriptor.
    Known(Protein),
    New(Arc<Sequence>),
}

/// Numbers proteins as they are met, by sequence.
pub struct Roster<'a> {
    service: &'a Service,
    model: Option<&'a InteractionModel>,
    entries: IndexMap<SequenceDigest, Entry, foldhash::fast::RandomState>,
    new_count: usize,
    /// Identifiers that the model has with another sequence.
    redefined: IndexSet<String>,
}

/// The error for a name that no protein has.
pub fn unknown_protein(name: &str, searched: &str) -> Error {
    let detail = format!(
        "no protein {} is {searched}: check the spelling, or give its sequence",
        quoted(name)
    );
    Error::unusable("unknown_protein", detail)
}

/// Where a protein's name leads.
pub enum Found<'a> {
    Given(&'a ProteinRecord),
    /// To the model's protein at this index.
    Known(usize),
}

/// Looks a name up among the `given` proteins, and then in the model.
pub fn look_up<'a>(
    name: &str,
    given: &'a ProteinSet,
    model: &InteractionModel,
) -> Result<Found<'a>> {
    if let Some(position) = given.find(name)? {
        return Ok(Found::Given(&given.records()[position]));
    }
    let known = model.find(name)?.map(Found::Known);
    known.ok_or_else(|| unknown_protein(name, "among those given or in the model"))
}

/// Whether any protein, or several, has this name.
pub fn is_protein(name: &str, given: &ProteinSet, model: &InteractionModel) -> bool {
    given.find(name) != Ok(None) || model.find(name) != Ok(None)
}

impl<'a> Roster<'a> {
    pub fn new(service: &'a Service, model: Option<&'a InteractionModel>) -> Self {
        Self {
            service,
            model,
            entries: IndexMap::default(),
            new_count: 0,
            redefined: IndexSet::new(),
        }
    }

    /// Adds a protein that came with its sequence, perhaps under some `names`.
    pub fn add_sequence<'n>(
        &mut self,
        sequence: &Arc<Sequence>,
        names: impl IntoIterator<Item = &'n str>,
    ) -> Result<usize> {
        let known =
            self.model.and_then(|model| model.training_set().find_protein(sequence.digest()));
        if let Some(model) = self.model {
            let is_redefined =
                |name: &&str| matches!(model.find(name), Ok(Some(other)) if Some(other) != known);
            self.redefined.extend(names.into_iter().find(is_redefined).map(str::to_owned));
        }
        if let Some(protein) = known {
            return Ok(self.add_known(protein));
        }
        let entry = self.entries.entry(*sequence.digest());
        let index = entry.index();
        entry.or_insert_with(|| {
            self.new_count += 1;
            Entry::New(Arc::clone(sequence))
        });
        self.service.limits.check_proteins(self.new_count)?;
        Ok(index)
    }

    /// Adds a FASTA record, or fails with its fault.
    pub fn add_record(&mut self, record: &ProteinRecord) -> Result<usize> {
        self.add_sequence(record.sequence.as_ref().map_err(Error::clone)?, record.names())
    }

    /// Adds one of the model's proteins, by its index there.
    pub fn add_known(&mut self, protein: usize) -> usize {
        let protein =
            &self.model.expect("only a model has known proteins").training_set().proteins[protein];
        let entry = self.entries.entry(protein.digest);
        let index = entry.index();
        entry.or_insert_with(|| Entry::Known(protein.clone()));
        index
    }

    /// Describes the proteins, in the order of their numbers. `encoder` is asked only if needed.
    pub fn describe(
        self,
        encoder: impl FnOnce() -> Result<Arc<Encoder>>,
        warnings: &mut Vec<String>,
        job: &Job,
    ) -> Result<Vec<Protein>> {
        let new = self.entries.values().filter_map(|entry| match entry {
            Entry::New(sequence) => Some(&**sequence),
            Entry::Known(_) => None,
        });
        let Service { encoders, limits } = self.service;
        let descriptors = match self.new_count {
            0 => Vec::new(),
            _ => encoders.describe(&encoder()?, &new.collect::<Vec<_>>(), limits, job)?,
        };
        warnings.extend(encoders.warning());
        if !self.redefined.is_empty() {
            warnings.push(format!(
                "the model has another sequence for {}; yours was used",
                listed(&self.redefined)
            ));
        }
        let mut descriptors = descriptors.into_iter();
        let proteins = self.entries.into_iter().filter_map(|(digest, entry)| match entry {
            Entry::Known(protein) => Some(protein),
            Entry::New(_) => descriptors.next().map(|descriptor| Protein { digest, descriptor }),
        });
        Ok(proteins.collect())
    }
}
