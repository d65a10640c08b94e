//! The few atoms of a large dictionary that are being solved over, in double precision.

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatRef, Par};
use ndarray::aview1;

use super::{Dictionary, Gram, distance_weight};
use crate::simd::{Aligned, arch};

/// Atoms in slots. An atom keeps its slot for as long as it stays, so a solution stays valid.
#[derive(Debug, Default)]
pub struct WorkingSet {
    /// Each slot's atom, its correlation with the query, and its weight.
    pub atoms: Vec<usize>,
    pub correlations: Vec<f64>,
    pub weights: Vec<f64>,
    coordinates: Aligned<f64>,
    gram: Vec<Vec<f64>>,
    entering: Aligned<f64>,
}

impl WorkingSet {
    pub fn clear(&mut self) {
        self.atoms.clear();
    }

    /// Brings in `entrants`, in the place of atoms that are neither those nor in the `kept` slots.
    pub fn admit(
        &mut self,
        mut entrants: Vec<usize>,
        kept: impl Iterator<Item = usize>,
        dictionary: &dyn Dictionary,
        query: &[f64],
    ) {
        let mut stays = vec![false; self.atoms.len()];
        kept.for_each(|slot| stays[slot] = true);
        entrants.retain(|atom| {
            self.atoms
                .iter()
                .position(|other| other == atom)
                .inspect(|&slot| stays[slot] = true)
                .is_none()
        });
        let free = (0..).filter(|&slot| stays.get(slot) != Some(&true));
        let slots: Vec<usize> = free.take(entrants.len()).collect();
        let (width, len) = (query.len(), slots.last().map_or(0, |slot| slot + 1).max(stays.len()));
        self.atoms.resize(len, 0);
        self.correlations.resize(len, 0.0);
        self.weights.resize(len, 0.0);
        self.coordinates.set_len(len * width);
        self.gram.resize(self.gram.len().max(len), Vec::new());
        self.gram[..len].iter_mut().for_each(|column| column.resize(len, 0.0));
        self.entering.set_len(slots.len() * width);
        for ((&slot, atom), coordinates) in
            slots.iter().zip(entrants).zip(self.entering.chunks_exact_mut(width))
        {
            dictionary.write_atom(atom, coordinates);
            self.coordinates[slot * width..][..width].copy_from_slice(coordinates);
            self.atoms[slot] = atom;
            self.correlations[slot] = aview1(coordinates).dot(&aview1(query));
            self.weights[slot] = distance_weight(self.correlations[slot]);
        }
        let mut products = Mat::zeros(slots.len(), len);
        let entering = MatRef::from_row_major_slice(&self.entering, slots.len(), width);
        let all = MatRef::from_column_major_slice(&self.coordinates, width, len);
        matmul(&mut products, Accum::Replace, entering, all, 1.0, Par::Seq);
        for other in 0..len {
            for (&slot, &product) in slots.iter().zip(products.col_as_slice(other)) {
                (self.gram[slot][other], self.gram[other][slot]) = (product, product);
            }
        }
    }

    /// What is left of `query` once these slots' atoms, times their coefficients, are taken away.
    pub fn residual(&self, query: &[f64], support: impl Iterator<Item = (usize, f64)>) -> Vec<f64> {
        let mut residual = query.to_vec();
        arch().dispatch(
            #[inline(always)]
            || {
                for (slot, coefficient) in support {
                    let coordinates = &self.coordinates[slot * query.len()..];
                    residual
                        .iter_mut()
                        .zip(coordinates)
                        .for_each(|(rest, x)| *rest -= coefficient * x);
                }
            },
        );
        residual
    }
}

impl Gram for WorkingSet {
    fn column(&self, slot: usize, column: &mut [f64]) {
        column.copy_from_slice(&self.gram[slot]);
    }
}
