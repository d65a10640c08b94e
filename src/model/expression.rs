//! A model for expression profiles, and its part of a model file.
//!
//! The atoms are stored in single precision, a row each. `docs/model-files.md` lists the tensors.

use std::sync::OnceLock;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Overview, TensorReader, TensorWriter, damaged};
use crate::error::Result;
use crate::expression::{Classifier, Dictionary, Options, Rows};
use crate::formats::GeneMatcher;

/// What every card and answer about profiles says.
pub const INTENDED_USE: &str = "For research, not for diagnosis.";

/// The card of a model for expression profiles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ExpressionCard {
    /// What every card has.
    #[serde(flatten)]
    pub overview: Overview,
    /// How many genes it reads.
    pub genes: usize,
    /// What its profiles were measured with.
    #[serde(flatten)]
    pub assay: Assay,
    /// The settings that it was trained with.
    pub parameters: Options,
    /// What it was trained on.
    pub training: ExpressionTraining,
    /// Its results in cross-validation.
    pub accuracy: ExpressionAccuracy,
}

/// How a model's profiles were measured, as far as its trainer said.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Assay {
    /// The array or the sequencing method.
    pub platform: Option<String>,
    /// The kind of identifier that names its genes.
    pub identifiers: Option<String>,
    /// The units of the training values.
    pub units: Option<String>,
}

/// What training read, used and left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct ExpressionTraining {
    /// Samples in the matrix.
    pub samples_read: usize,
    /// Samples that were used: those with a label, in a class that was kept.
    pub samples: usize,
    /// How many of those each class has.
    pub class_sizes: IndexMap<String, usize>,
    /// Genes in the matrix, with any repeats.
    pub genes_read: usize,
    /// Genes that were left out for their missing values.
    pub incomplete_genes: usize,
    /// Missing values in the other genes, which took their gene's mean score.
    pub filled_values: usize,
    /// Whether the values were centred per gene, or nearly so.
    pub centred_per_gene: bool,
    /// The seed for the folds.
    pub seed: u64,
}

/// A model's results on training samples that were held out, fold by fold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ExpressionAccuracy {
    /// The number of folds.
    pub folds: usize,
    /// How many samples were held out.
    pub samples: usize,
    /// The share whose closest class was their own.
    pub accuracy: f64,
    /// The same share within each class.
    pub sensitivity: IndexMap<String, Option<f64>>,
    /// The accuracy of always naming the largest class.
    pub majority_baseline: f64,
    /// The share that were past the misfit limit or the baseline limit.
    pub unlike_training: f64,
}

/// A classifier of profiles, with its card.
#[derive(Debug)]
pub struct ExpressionModel {
    /// What it says about itself.
    pub card: ExpressionCard,
    /// What does the work.
    pub classifier: Classifier,
    matcher: OnceLock<GeneMatcher>,
}

impl ExpressionModel {
    /// Joins a classifier to its card.
    pub fn new(card: ExpressionCard, classifier: Classifier) -> Self {
        Self { card, classifier, matcher: OnceLock::new() }
    }

    /// Its genes, indexed for matching.
    pub fn matcher(&self) -> &GeneMatcher {
        self.matcher.get_or_init(|| GeneMatcher::new(self.classifier.genes()))
    }

    pub(super) fn write(&self, tensors: &mut TensorWriter) -> Result<()> {
        let dictionary = self.classifier.dictionary();
        let atoms = dictionary.atoms();
        let values = atoms.iter().collect::<Vec<_>>().concat();
        tensors.add("atoms", &[atoms.count(), atoms.width()], &values);
        tensors.add("baseline_weights", &[atoms.count()], dictionary.baseline_weights());
        tensors.add_json("atom_counts", &dictionary.atom_counts())?;
        tensors.add_json("genes", &self.classifier.genes())?;
        tensors.add_json("reliability", self.classifier.reliability())
    }

    pub(super) fn read(card: ExpressionCard, tensors: &TensorReader) -> Result<Self> {
        let (count, width) = (tensors.rows("atoms")?, card.genes);
        let values: Vec<f32> = tensors.get("atoms", &[count, width])?;
        // With no values, the file's size would not bound either side of the shape.
        if values.is_empty() {
            return Err(damaged("it has no atoms"));
        }
        let mut atoms = Rows::zeroed(count, width);
        for (atom, values) in values.chunks_exact(width).enumerate() {
            atoms.row_mut(atom).copy_from_slice(values);
        }
        let (counts, baseline) =
            (tensors.get_json("atom_counts")?, tensors.get("baseline_weights", &[count])?);
        let (genes, reliability) = (tensors.get_json("genes")?, tensors.get_json("reliability")?);
        let classes = card.overview.classes.clone();
        let classifier = Dictionary::new(card.parameters, atoms, counts, baseline)
            .and_then(|dictionary| Classifier::new(genes, classes, dictionary, reliability))
            .map_err(damaged)?;
        Ok(Self::new(card, classifier))
    }
}
