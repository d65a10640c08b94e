//! Training a model for protein pairs from a user's files.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Service;
use super::answer::Faults;
use super::cards::{Provenance, Trained};
use super::roster::{Roster, unknown_protein};
use crate::error::{Fault, Result, listed};
use crate::formats::{Input, PairLabels, ProteinSet, read_fasta, read_pairs};
use crate::interaction::{
    CLASSES, Classifier, Cleaning, Label, Negatives, Pair, Protein, Settings, TrainingSet,
};
use crate::job::Job;
use crate::model::interaction::{
    InteractionCard, InteractionModel, InteractionTraining, RecordNames, geometry_of,
};
use crate::model::{Overview, Task};
use crate::preset::Preset;
use crate::protein::{Encoder, EncoderIdentity};

/// Labelled pairs, with their proteins described.
#[derive(Debug)]
pub struct LabelledPairs {
    /// What described them.
    pub encoder: EncoderIdentity,
    /// The distinct sequences that the rows name.
    pub proteins: Vec<Protein>,
    /// For each of those, the FASTA records that the rows name, by identifier.
    pub records: Vec<BTreeSet<RecordNames>>,
    /// The usable rows, in order.
    pub rows: Vec<Pair>,
    /// Each row's two identifiers, as the table wrote them.
    pub row_names: Vec<[String; 2]>,
    /// The faulty rows, with `skip_invalid`.
    pub skipped: Vec<Fault>,
    /// What the user should know.
    pub warnings: Vec<String>,
}

impl LabelledPairs {
    /// Training's settings for these pairs. Negatives are drawn by default if there are none.
    pub fn settings(&self, preset: Preset, negatives: Option<Negatives>, seed: u64) -> Settings {
        let has_negatives = self.rows.iter().any(|row| !row.label.interacts());
        let negatives =
            negatives.unwrap_or(if has_negatives { Negatives::Given } else { Negatives::Random });
        Settings { preset, negatives, geometry: geometry_of(&self.encoder), seed }
    }

    /// Trains on every row.
    pub fn train(
        mut self,
        settings: Settings,
        provenance: Provenance,
        job: &Job,
    ) -> Result<Trained> {
        let (set, cleaning) = TrainingSet::new(&self.proteins, &self.rows, &settings)?;
        self.warnings.extend(self.cleaning_warnings(&cleaning));
        let mut records = vec![Vec::new(); set.proteins.len()];
        for (protein, names) in self.proteins.iter().zip(self.records) {
            if let Some(index) = set.find_protein(&protein.digest) {
                records[index].extend(names);
            }
        }
        let interacting = set.count(Label::interacts);
        let training = InteractionTraining {
            proteins: set.proteins.len(),
            interacting,
            non_interacting: set.pairs.len() - interacting,
            negatives: settings.negatives,
            seed: settings.seed,
        };
        let (classifier, accuracy) = Classifier::train(set, settings, job)?;
        let overview = Overview {
            description: provenance.description,
            source: provenance.source,
            method: "wsrc".to_owned(),
            preset: settings.preset,
            classes: CLASSES.map(String::from).to_vec(),
            caveats: caveats(&settings),
        };
        let card = InteractionCard {
            overview,
            encoder: self.encoder,
            prior: classifier.default_prior(),
            training,
            accuracy,
        };
        let task = Task::Interaction(InteractionModel::new(card, classifier, records).into());
        Ok(Trained { task, skipped: self.skipped, warnings: self.warnings })
    }

    /// Says what [`TrainingSet::new`] set aside of these rows.
    pub fn cleaning_warnings(&self, cleaning: &Cleaning) -> Vec<String> {
        let Cleaning { repeats, contradictions, ignored_negatives } = cleaning;
        let contradicted = listed(contradictions.iter().map(|&row| self.row_names[row].join(" ")));
        let notes = [
            (*repeats, "rows that repeat a pair were merged with it", String::new()),
            (
                contradictions.len(),
                "pairs with both labels were dropped",
                format!(": {contradicted}"),
            ),
            (
                *ignored_negatives,
                "given negatives were ignored, in favour of random pairs",
                String::new(),
            ),
        ];
        notes
            .into_iter()
            .filter(|(count, ..)| *count > 0)
            .map(|(count, note, which)| format!("{note} ({count}){which}"))
            .collect()
    }
}

fn caveats(settings: &Settings) -> Vec<String> {
    let negatives = match settings.negatives {
        Negatives::Random => {
            "Its negatives are random pairs, which are assumed, not shown, not to interact."
        }
        Negatives::Given => {
            "Its figures hold against negatives like those it was given, which may be easier than random pairs."
        }
    };
    let general = [
        "Its figures and probabilities hold for the species that it was trained on, and for no other.",
        "Accuracy on known proteins can be mere memory of how many partners each has: compare the degree baseline.",
        negatives,
    ];
    let order = (settings.preset == Preset::Paper)
        .then_some("Its answer depends on which protein of a pair is written first.");
    general.into_iter().chain(order).map(String::from).collect()
}

impl Service {
    /// Reads a pair table with its sequences, and describes the proteins that it names.
    pub fn read_labelled_pairs(
        &self,
        sequences: Input,
        pairs: Input,
        encoder: &Arc<Encoder>,
        skip_invalid: bool,
        job: &Job,
    ) -> Result<LabelledPairs> {
        let fasta: ProteinSet = read_fasta(sequences, &self.limits)?;
        let table = read_pairs(
            pairs,
            &self.limits,
            &|name| fasta.find(name) != Ok(None),
            PairLabels::Read,
        )?;
        let (mut roster, mut faults, mut warnings) =
            (Roster::new(self, None), Faults(table.faults), table.warnings);
        let mut numbers: Vec<Option<usize>> = vec![None; fasta.records().len()];
        let (mut rows, mut row_names) = (Vec::new(), Vec::new());
        for row in table.rows {
            let mut resolve = |name: &str| {
                let position =
                    fasta.find(name)?.ok_or_else(|| unknown_protein(name, "in the FASTA file"))?;
                let number = numbers[position]
                    .map_or_else(|| roster.add_record(&fasta.records()[position]), Ok)?;
                Ok(*numbers[position].insert(number) as u32)
            };
            let proteins = resolve(&row.a).and_then(|a| Ok([a, resolve(&row.b)?]));
            if let Some(proteins) =
                faults.check(proteins, || format!("the pair on line {}", row.line))?
            {
                rows.push(Pair { proteins, label: Label::given(row.label.unwrap_or(true)) });
                row_names.push([row.a, row.b]);
            }
        }
        let skipped = faults.settle(skip_invalid, &mut warnings)?;
        let proteins = roster.describe(|| Ok(Arc::clone(encoder)), &mut warnings, job)?;
        let mut records = vec![BTreeSet::new(); proteins.len()];
        for (record, number) in fasta.records().iter().zip(numbers) {
            if let Some(number) = number {
                records[number].insert(record.names().map(Arc::from).collect());
            }
        }
        Ok(LabelledPairs {
            encoder: encoder.identity(),
            proteins,
            records,
            rows,
            row_names,
            skipped,
            warnings,
        })
    }
}
