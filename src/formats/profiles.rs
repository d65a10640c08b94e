//! Samples to classify, on a model's genes.

use ndarray::Array2;

use super::genes::GeneLookup;
use super::input::Input;
use super::matrix::{self, GeneIndex, Guide, MatrixOptions};
use crate::error::Result;
use crate::limits::Limits;

/// The samples of an expression file. Only the model's genes that the file has take memory.
#[derive(Clone, Debug)]
pub struct Profiles {
    /// The samples' names, in the file's order.
    pub samples: Vec<String>,
    /// A few of the file's identifiers that are none of the model's genes.
    pub unmatched: Vec<String>,
    /// What was left out, converted or assumed.
    pub warnings: Vec<String>,
    found: Array2<f64>,
    /// The model's gene in each column of `found`.
    found_genes: Vec<usize>,
    model_genes: usize,
}

impl Profiles {
    /// A sample's value for each of the model's genes, with NaN for missing.
    pub fn values(&self, sample: usize) -> Vec<f64> {
        let mut values = vec![f64::NAN; self.model_genes];
        for (&gene, &value) in self.found_genes.iter().zip(self.found.row(sample)) {
            values[gene] = value;
        }
        values
    }
}

/// Reads an expression file in any format. The model's genes settle what the file leaves open.
pub fn read_profiles(
    input: Input<'_>,
    lookup: &GeneLookup<'_>,
    options: &MatrixOptions,
    limits: &Limits,
) -> Result<Profiles> {
    let mut genes = GeneIndex::of_model(lookup);
    let matrix = matrix::read(input, &Guide::Genes(lookup), &mut genes, options, limits)?;
    Ok(Profiles {
        samples: matrix.samples,
        unmatched: genes.unmatched,
        warnings: matrix.warnings,
        found: matrix.values,
        found_genes: genes.model_genes,
        model_genes: lookup.gene_count(),
    })
}
