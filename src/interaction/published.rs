//! WSRC as Huang et al. 2016 published it: the `paper` preset.
//!
//! An atom is descriptor A, then descriptor B, scaled to unit length, and the query's squared
//! error is bounded. Correlating a vector with every atom takes two products over the proteins
//! and a gather over the pairs, so the atoms are never written out.

use super::coding::strongest;
use super::{Coding, Evidence, Label, Pair, Protein};
use crate::simd::Panels;
use crate::sparse::{BoundedPursuit, Dictionary};

const SQUARED_ERROR_BOUND: f64 = 5e-5;

#[derive(Debug)]
pub struct PublishedDictionary {
    proteins: Vec<Protein>,
    panels: Panels,
    pairs: Vec<[u32; 2]>,
    inverse_lengths: Vec<f64>,
    /// For each atom, the share of its identical training rows that interact, and their label.
    labels: Vec<(f64, Label)>,
}

impl PublishedDictionary {
    /// Merges identical rows of sorted `pairs` into one atom.
    pub fn new(proteins: &[Protein], pairs: &[Pair]) -> Self {
        let descriptors: Vec<&[f32]> =
            proteins.iter().map(|protein| &*protein.descriptor).collect();
        let squared_lengths: Vec<f64> =
            descriptors.iter().map(|values| squared_length(values)).collect();
        let atoms = || pairs.chunk_by(|first, second| first.proteins == second.proteins);
        let inverse_length =
            |[a, b]: [usize; 2]| 1.0 / (squared_lengths[a] + squared_lengths[b]).sqrt();
        Self {
            proteins: proteins.to_vec(),
            panels: Panels::new(&descriptors.concat(), descriptors[0].len()),
            pairs: atoms().map(|rows| rows[0].proteins).collect(),
            inverse_lengths: atoms().map(|rows| inverse_length(rows[0].indexes())).collect(),
            labels: atoms()
                .map(|rows| {
                    let interacting = rows.iter().filter(|row| row.label.interacts()).count();
                    (interacting as f64 / rows.len() as f64, rows[rows.len() / 2].label)
                })
                .collect(),
        }
    }

    /// Codes a pair, without the atom `left_out`.
    pub fn code(
        &self,
        [a, b]: [&Protein; 2],
        left_out: Option<[u32; 2]>,
        solver: &mut BoundedPursuit,
    ) -> Coding {
        let mut query = vec![0.0; 2 * a.descriptor.len()];
        let squared = squared_length(&a.descriptor) + squared_length(&b.descriptor);
        concatenate([a, b], 1.0 / squared.sqrt(), &mut query);
        let left_out = left_out.and_then(|pair| self.pairs.binary_search(&pair).ok());
        let status =
            solver.solve(&Atoms { dictionary: self, left_out }, &query, SQUARED_ERROR_BOUND);
        Coding {
            residuals: [
                solver.partial_residual(|atom| self.labels[atom].0),
                solver.partial_residual(|atom| 1.0 - self.labels[atom].0),
            ],
            evidence: strongest(solver.support().map(|(atom, coefficient)| Evidence {
                proteins: self.pairs[atom],
                label: self.labels[atom].1,
                coefficient,
            })),
            atoms: solver.support().len(),
            objective: solver.objective(),
            status,
        }
    }
}

fn squared_length(values: &[f32]) -> f64 {
    values.iter().map(|&value| f64::from(value).powi(2)).sum()
}

fn concatenate(proteins: [&Protein; 2], factor: f64, coordinates: &mut [f64]) {
    for (half, protein) in coordinates.chunks_exact_mut(proteins[0].descriptor.len()).zip(proteins)
    {
        half.iter_mut()
            .zip(&*protein.descriptor)
            .for_each(|(out, &value)| *out = factor * f64::from(value));
    }
}

struct Atoms<'a> {
    dictionary: &'a PublishedDictionary,
    left_out: Option<usize>,
}

impl Dictionary for Atoms<'_> {
    fn atom_count(&self) -> usize {
        self.dictionary.pairs.len()
    }

    fn write_atom(&self, atom: usize, coordinates: &mut [f64]) {
        let PublishedDictionary { proteins, pairs, inverse_lengths, .. } = self.dictionary;
        concatenate(
            pairs[atom].map(|protein| &proteins[protein as usize]),
            inverse_lengths[atom],
            coordinates,
        );
    }

    fn correlate(&self, vector: &[f32], correlations: &mut [f32]) {
        let PublishedDictionary { panels, pairs, inverse_lengths, .. } = self.dictionary;
        let mut products = vec![0.0; 2 * panels.stride()];
        panels.multiply(&<[_; 2]>::from(vector.split_at(vector.len() / 2)), &mut products);
        let (first, second) = products.split_at(panels.stride());
        for ((correlation, &[a, b]), &factor) in
            correlations.iter_mut().zip(pairs).zip(inverse_lengths)
        {
            *correlation = (first[a as usize] + second[b as usize]) * factor as f32;
        }
        if let Some(atom) = self.left_out {
            correlations[atom] = 0.0;
        }
    }
}
