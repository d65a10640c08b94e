//! The kernel between proteins, and the symmetric kernel between pairs that is built on it.
//!
//! `K((a,b), (c,d)) = (k(a,c) k(b,d) + k(a,d) k(b,c)) / sqrt((1 + k(a,b)^2) (1 + k(c,d)^2))`

use std::sync::OnceLock;

use super::Pair;
use crate::simd::{Aligned, Decay, Panels, dot};

/// Rows of the kernel matrix are computed this many at a time, on first use.
const BLOCK_ROWS: usize = 12;

/// `k` against a fixed list of proteins.
#[derive(Debug)]
pub struct ProteinKernel {
    decay: Decay,
    width: usize,
    vectors: Vec<f32>,
    panels: Panels,
    blocks: Vec<OnceLock<Aligned<f32>>>,
}

impl ProteinKernel {
    /// `vectors` holds one protein's unit vector of `width` numbers after another's.
    pub fn new(vectors: Vec<f32>, width: usize, decay: Decay) -> Self {
        let blocks =
            (0..(vectors.len() / width).div_ceil(BLOCK_ROWS)).map(|_| OnceLock::new()).collect();
        Self { decay, width, panels: Panels::new(&vectors, width), vectors, blocks }
    }

    /// The same kernel, to the last bit, against only some of the proteins.
    pub fn subset(&self, proteins: &[u32]) -> Self {
        let vectors: Vec<&[f32]> =
            proteins.iter().map(|&protein| self.vector(protein as usize)).collect();
        Self::new(vectors.concat(), self.width, self.decay)
    }

    pub fn protein_count(&self) -> usize {
        self.vectors.len() / self.width
    }

    /// The distance between rows; each ends in padding.
    pub fn stride(&self) -> usize {
        self.panels.stride()
    }

    pub fn vector(&self, protein: usize) -> &[f32] {
        &self.vectors[protein * self.width..][..self.width]
    }

    /// Writes a row for each unit vector: its kernel against every protein.
    pub fn write_rows(&self, vectors: &[&[f32]], rows: &mut Aligned<f32>) {
        rows.set_len(vectors.len() * self.stride());
        self.panels.multiply(vectors, rows);
        self.decay.apply(rows);
    }

    /// The row of one of the listed proteins, which is kept once computed.
    pub fn row(&self, protein: usize) -> &[f32] {
        let first = protein / BLOCK_ROWS * BLOCK_ROWS;
        let block = self.blocks[protein / BLOCK_ROWS].get_or_init(|| {
            let vectors = self.vectors[first * self.width..].chunks_exact(self.width);
            let mut rows = Aligned::default();
            self.write_rows(&vectors.take(BLOCK_ROWS).collect::<Vec<_>>(), &mut rows);
            rows
        });
        &block[(protein - first) * self.stride()..][..self.protein_count()]
    }

    /// Replaces each `u(a).u(b)` by `1 / sqrt(1 + k(a,b)^2)`, which gives that pair unit length.
    pub fn cosines_to_normalisers(&self, values: &mut [f32]) {
        self.decay.apply(values);
        values.iter_mut().for_each(|value| *value = 1.0 / (1.0 + *value * *value).sqrt());
    }

    /// The normaliser of each pair of listed proteins.
    pub fn normalisers(&self, pairs: &[Pair]) -> Vec<f32> {
        let cosine = |[a, b]: [usize; 2]| dot(self.vector(a), self.vector(b));
        let mut values: Vec<f32> = pairs.iter().map(Pair::indexes).map(cosine).collect();
        self.cosines_to_normalisers(&mut values);
        values
    }
}
