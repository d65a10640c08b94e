//! Who takes part in a screen, and on which side.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexSet;

use crate::error::{Error, Result, quoted};
use crate::formats::{ProteinList, ProteinRecord, ProteinSet};
use crate::model::interaction::InteractionModel;
use crate::service::Service;
use crate::service::answer::Faults;
use crate::service::roster::{Found, Roster, look_up};

/// An identifier is repeated in every hit, so a long one could swell an answer without bound.
const MAX_IDENTIFIER_BYTES: usize = 256;

/// What a request says to screen.
pub struct Lists {
    pub given: ProteinSet,
    pub baits: Option<ProteinList>,
    pub against: Option<ProteinList>,
}

/// Those taking part, each a name and its number on the roster. Two names for one sequence are
/// two members, and one protein named twice is one.
pub struct Members<'a> {
    model: &'a InteractionModel,
    given: &'a ProteinSet,
    pub roster: Roster<'a>,
    pub faults: Faults,
    pub members: IndexSet<(Arc<str>, usize)>,
    /// The given records that a list has named, usable or not.
    listed: IndexSet<&'a str>,
}

impl<'a> Members<'a> {
    pub fn new(service: &'a Service, model: &'a InteractionModel, given: &'a ProteinSet) -> Self {
        let roster = Roster::new(service, Some(model));
        Self {
            model,
            given,
            roster,
            faults: Faults::default(),
            members: IndexSet::new(),
            listed: IndexSet::new(),
        }
    }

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
        match look_up(name, self.given, self.model)? {
            Found::Given(record) => self.add_record(record),
            Found::Known(protein) => Ok(self.add_known(protein)),
        }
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
    pub fn add_sides(&mut self, lists: &'a Lists) -> Result<[Vec<usize>; 2]> {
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
