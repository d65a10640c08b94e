//! A trained model: named genes and classes, their dictionary, and its reliability.

use super::cohort::check_classes;
use super::scaling::check_scorable;
use super::{Dictionary, Method, Prediction, Profile, Reliability};
use crate::error::{Error, Result};
use crate::job::Job;

/// Classifies profiles. Each answer depends on its own profile alone.
#[derive(Debug)]
pub struct Classifier {
    genes: Vec<String>,
    classes: Vec<String>,
    dictionary: Dictionary,
    reliability: Reliability,
}

impl Classifier {
    /// Checks that the parts belong together. Genes and classes are sorted by name.
    pub fn new(
        genes: Vec<String>,
        classes: Vec<String>,
        dictionary: Dictionary,
        reliability: Reliability,
    ) -> Result<Self> {
        check_classes(&classes)?;
        let lists =
            |names: &[String], count| names.len() == count && names.is_sorted_by(|x, y| x < y);
        let flaw = if !lists(&genes, dictionary.atoms().width()) {
            "the genes do not match the atoms"
        } else if !lists(&classes, dictionary.atom_counts().len()) {
            "the classes do not match the atoms"
        } else if !reliability.is_valid() {
            "the calibration is out of range"
        } else {
            return Ok(Self { genes, classes, dictionary, reliability });
        };
        Err(Error::malformed("invalid_model", flaw))
    }

    /// The genes that a profile has values for, in order.
    pub fn genes(&self) -> &[String] {
        &self.genes
    }

    /// The classes that predictions index.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The atoms.
    pub fn dictionary(&self) -> &Dictionary {
        &self.dictionary
    }

    /// The calibration and the limits.
    pub fn reliability(&self) -> &Reliability {
        &self.reliability
    }

    /// Refuses a profile that this model cannot read.
    pub fn check(&self, profile: &Profile) -> Result<()> {
        let (given, genes) = (profile.values().len(), self.genes.len());
        if given != genes {
            let detail = format!("there are {given} values, but the model reads {genes} genes");
            return Err(Error::unusable("wrong_gene_count", detail));
        }
        check_scorable(self.dictionary.options().preset, profile.values(), &self.genes)
    }

    /// A prediction for each profile, in order.
    pub fn classify(&self, profiles: &[Profile], job: &Job) -> Result<Vec<Prediction>> {
        profiles.iter().try_for_each(|profile| self.check(profile))?;
        let values: Vec<&[f64]> = profiles.iter().map(Profile::values).collect();
        let preset = self.dictionary.options().preset;
        let explanations = self.dictionary.explain(&values, job)?.into_iter();
        Ok(explanations.map(|explanation| self.reliability.judge(explanation, preset)).collect())
    }

    /// The scores of an ideal member of a class: its first metagene, or its mean profile.
    pub fn typical_scores(&self, class: usize) -> Vec<f32> {
        let counts = self.dictionary.atom_counts();
        let used = match self.dictionary.options().method {
            Method::Src => counts[class],
            Method::Msrc | Method::Mrsrc => counts[class].min(1),
        };
        let first: usize = counts[..class].iter().sum();
        let weight = (self.genes.len() as f32).sqrt() / used as f32;
        let terms: Vec<_> = (first..first + used).map(|atom| (atom, weight)).collect();
        let mut scores = crate::simd::Aligned::default();
        self.dictionary.atoms().combine(&terms, &mut scores);
        scores.to_vec()
    }
}
