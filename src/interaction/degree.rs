//! The baseline that reads no sequence: how often each protein interacted in training.

use super::Pair;

/// Scores a pair by its proteins' log-odds of being in a positive training pair.
#[derive(Clone, Debug)]
pub struct DegreeBaseline {
    /// For each protein, its negative and positive pairs.
    degrees: Vec<[u32; 2]>,
}

impl DegreeBaseline {
    /// Counts the `pairs` of `proteins` proteins.
    pub fn new<'a>(proteins: usize, pairs: impl IntoIterator<Item = &'a Pair>) -> Self {
        let mut degrees = vec![[0; 2]; proteins];
        for pair in pairs {
            for protein in pair.indexes() {
                degrees[protein][usize::from(pair.label.interacts())] += 1;
            }
        }
        Self { degrees }
    }

    /// Above zero where the baseline says that the two interact.
    pub fn score(&self, proteins: [usize; 2]) -> f64 {
        let odds = |[negative, positive]: [u32; 2]| {
            (f64::from(positive) + 0.5) / (f64::from(negative) + 0.5)
        };
        proteins.iter().map(|&protein| odds(self.degrees[protein]).ln()).sum()
    }

    /// How many of the two were in a training pair.
    pub fn known_proteins(&self, proteins: [usize; 2]) -> usize {
        proteins.iter().filter(|&&protein| self.degrees[protein] != [0, 0]).count()
    }
}
