//! Values that arrive a gene at a time and leave a sample at a time, in one buffer.
//!
//! Genes are stored in bands. A band holds one run of values for each sample, so turning the
//! matrix round only moves whole runs, which is cheap to do in place.

use ndarray::Array2;

use crate::formats::genes::Merge;

/// Genes in a band. No power of two, or one gene's values would compete for one cache set.
const RUN: usize = 24;

pub struct Bands {
    /// By band, then by sample.
    runs: Vec<[f64; RUN]>,
    samples: usize,
    genes: usize,
}

impl Bands {
    pub fn new(samples: usize) -> Self {
        Self { runs: Vec::new(), samples, genes: 0 }
    }

    /// Merges a value for each sample into a gene, which is at most one past the last so far.
    pub fn merge(&mut self, gene: usize, merge: Merge, values: &[f64]) {
        let start = gene / RUN * self.samples;
        if start == self.runs.len() {
            self.runs.resize(start + self.samples, [0.0; RUN]);
        }
        self.genes = self.genes.max(gene + 1);
        for (run, &value) in self.runs[start..].iter_mut().zip(values) {
            merge.apply(&mut run[gene % RUN], value);
        }
    }

    /// Samples by genes, in standard layout.
    pub fn into_matrix(self) -> Array2<f64> {
        let Self { mut runs, samples, genes } = self;
        let bands = genes.div_ceil(RUN);
        let mut is_placed = vec![false; runs.len()];
        for start in 0..runs.len() {
            let (mut at, mut carried) = (start, runs[start]);
            while !std::mem::replace(&mut is_placed[at], true) {
                at = at % samples * bands + at / samples;
                std::mem::swap(&mut runs[at], &mut carried);
            }
        }
        // Close the gaps that the last band leaves.
        let mut values = runs.into_flattened();
        for sample in 1..samples {
            let start = sample * bands * RUN;
            values.copy_within(start..start + genes, sample * genes);
        }
        values.truncate(samples * genes);
        Array2::from_shape_vec((samples, genes), values).expect("each sample has each gene")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_is_turned_round() {
        for samples in [1, 2, 3, 7, 24] {
            for genes in [0, 1, 23, 24, 25, 48, 72, 170] {
                let value = |(sample, gene): (usize, usize)| (1000 * sample + gene) as f64;
                let mut bands = Bands::new(samples);
                for gene in 0..genes {
                    let values: Vec<_> = (0..samples).map(|sample| value((sample, gene))).collect();
                    bands.merge(gene, Merge::Replace, &values);
                }
                assert_eq!(bands.into_matrix(), Array2::from_shape_fn((samples, genes), value));
            }
        }
    }
}
