//! Kernel ridge regression in the pair kernel `K`: the l2 twin of WSRC.
//!
//! `(K + lambda I) beta = y` is solved by conjugate gradients, without forming `K`. With the
//! normalised coefficients at `(c,d)` and `(d,c)` of a sparse matrix `B`, and `k_a` a protein's
//! kernel row, a pair scores `k_a' B k_b` times its normaliser. So a product with `K` costs
//! `O(pairs * proteins)`.

use pulp::Simd;
use pulp_macro::with_simd;
use rayon::prelude::*;

use super::Pair;
use super::kernel::ProteinKernel;
use crate::error::Result;
use crate::job::Job;
use crate::simd::{Aligned, arch, dot};

/// Kernel rows are multiplied by `B` this many at a time, side by side.
pub(super) const STRIP: usize = 64;
const MAX_STEPS: usize = 300;

/// The fitted scorer: two numbers for each training pair.
#[derive(Clone, Debug, PartialEq)]
pub struct Ridge {
    /// `beta`.
    pub coefficients: Vec<f32>,
    /// A drawn negative's score from a fit without it, which a query that equals it is given.
    /// Zero for observed pairs.
    pub held_out_scores: Vec<f32>,
}

/// The sparse matrix `B`, by rows.
pub(super) struct Links {
    row_starts: Vec<usize>,
    entries: Vec<(u32, f32)>,
}

impl Links {
    pub fn new(proteins: usize, pairs: &[Pair], normalisers: &[f32], coefficients: &[f32]) -> Self {
        let weighted = || {
            let weights =
                normalisers.iter().zip(coefficients).map(|(normaliser, beta)| normaliser * beta);
            pairs.iter().map(Pair::indexes).zip(weights).filter(|&(_, weight)| weight != 0.0)
        };
        // Row p + 1's slot counts first, then serves as row p's cursor, and ends as its end.
        let mut row_starts = vec![0; proteins + 2];
        weighted().flat_map(|(pair, _)| pair).for_each(|protein| row_starts[protein + 2] += 1);
        (1..row_starts.len()).for_each(|row| row_starts[row] += row_starts[row - 1]);
        let mut entries = vec![(0, 0.0); row_starts[proteins + 1]];
        for ([a, b], weight) in weighted() {
            for (row, column) in [(a, b), (b, a)] {
                entries[row_starts[row + 1]] = (column as u32, weight);
                row_starts[row + 1] += 1;
            }
        }
        row_starts.pop();
        Self { row_starts, entries }
    }

    /// Multiplies [`STRIP`] kernel rows by `B`. They come side by side in `strip`, a protein's
    /// entries together, and leave one after another in `products`, `stride` apart.
    pub fn multiply(&self, strip: &[[f32; STRIP]], products: &mut [f32], stride: usize) {
        // Transposed a tile at a time, so that each write fills a cache line.
        const TILE: usize = 16;
        let mut tile = [[0.0; STRIP]; TILE];
        for first in (0..strip.len()).step_by(TILE) {
            let tile = &mut tile[..TILE.min(strip.len() - first)];
            sum_linked_rows(self, first, strip, tile);
            for (lane, product) in products.chunks_exact_mut(stride).enumerate().take(STRIP) {
                product[first..].iter_mut().zip(&*tile).for_each(|(out, sums)| *out = sums[lane]);
            }
        }
    }
}

#[with_simd(sum_linked_rows = arch())]
#[inline(always)]
fn sum_linked_rows_with<'a, S: Simd>(
    simd: S,
    links: &'a Links,
    first: usize,
    strip: &'a [[f32; STRIP]],
    tile: &'a mut [[f32; STRIP]],
) {
    for (bounds, output) in links.row_starts[first..].windows(2).zip(tile) {
        let mut sums = [0.0; STRIP];
        for &(protein, weight) in &links.entries[bounds[0]..bounds[1]] {
            let values = S::as_simd_f32s(&strip[protein as usize]).0;
            for (sum, &value) in S::as_mut_simd_f32s(&mut sums).0.iter_mut().zip(values) {
                *sum = simd.mul_add_e_f32s(value, simd.splat_f32s(weight), *sum);
            }
        }
        *output = sums;
    }
}

/// The linear system over one training set's pairs, or any part of them.
pub(super) struct RidgeProblem<'a> {
    pub kernel: &'a ProteinKernel,
    /// Sorted.
    pub pairs: &'a [Pair],
    pub normalisers: &'a [f32],
}

impl RidgeProblem<'_> {
    /// The regularisation. Denser networks overlap more in the kernel, and need more of it.
    fn lambda(&self) -> f32 {
        let positives = self.pairs.iter().filter(|pair| pair.label.interacts()).count();
        (positives as f32 / 10_000.0).sqrt().max(1.0)
    }

    /// Fits the pairs marked `is_used`, until the residual is `tolerance` times the labels' length.
    pub fn solve(&self, is_used: &[bool], tolerance: f32, job: &Job) -> Result<Vec<f32>> {
        let target = |(pair, &is_used): (&Pair, _)| {
            f32::from(is_used) * if pair.label.interacts() { 1.0 } else { -1.0 }
        };
        let mut residual: Vec<f32> = self.pairs.iter().zip(is_used).map(target).collect();
        let (mut direction, mut beta) = (residual.clone(), vec![0.0; residual.len()]);
        let mut squared = dot(&residual, &residual);
        let (goal, lambda) = (tolerance * tolerance * squared, self.lambda());
        for _ in 0..MAX_STEPS {
            if squared <= goal {
                break;
            }
            let mut image = self.scores(&direction, is_used, job)?;
            image.iter_mut().zip(&direction).for_each(|(image, step)| *image += lambda * step);
            let length = squared / dot(&direction, &image);
            beta.iter_mut().zip(&direction).for_each(|(beta, step)| *beta += length * step);
            residual
                .iter_mut()
                .zip(&image)
                .for_each(|(residual, image)| *residual -= length * image);
            let previous = std::mem::replace(&mut squared, dot(&residual, &residual));
            direction
                .iter_mut()
                .zip(&residual)
                .for_each(|(step, rest)| *step = rest + squared / previous * *step);
        }
        Ok(beta)
    }

    /// `K beta` for the pairs marked `is_wanted`, and zero for the rest.
    pub fn scores(&self, beta: &[f32], is_wanted: &[bool], job: &Job) -> Result<Vec<f32>> {
        let (proteins, stride) = (self.kernel.protein_count(), self.kernel.stride());
        let links = Links::new(proteins, self.pairs, self.normalisers, beta);
        let rows: Vec<&[f32]> =
            (0..proteins).into_par_iter().map(|protein| self.kernel.row(protein)).collect();
        let firsts: Vec<usize> = (0..proteins).step_by(STRIP).collect();
        let buffers = || (Aligned::zeroed(proteins * STRIP), Aligned::zeroed(STRIP * stride));
        job.quiet().map_chunks("", &firsts, 1, buffers, |(strip, products), first| {
            let columns = first[0]..proteins.min(first[0] + STRIP);
            let strip = strip.as_chunks_mut::<STRIP>().0;
            for (entries, row) in strip.iter_mut().zip(&rows) {
                entries[..columns.len()].copy_from_slice(&row[columns.clone()]);
            }
            links.multiply(strip, products, stride);
            let [start, end] = [columns.start, columns.end]
                .map(|protein| self.pairs.partition_point(|pair| pair.indexes()[0] < protein));
            let score = |index: usize| {
                let [a, b] = self.pairs[index].indexes();
                self.normalisers[index]
                    * dot(&products[(a - columns.start) * stride..][..proteins], rows[b])
            };
            Ok((start..end)
                .map(|index| if is_wanted[index] { score(index) } else { 0.0 })
                .collect())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::interaction::{Geometry, Label};

    #[test]
    fn the_solution_satisfies_the_system_written_out_in_full() {
        let vectors = (0..150).flat_map(|n| <[f32; 2]>::from((n as f32).sin_cos())).collect();
        let kernel = ProteinKernel::new(vectors, 2, Geometry::Wavelet.kernel());
        let pair = |n: u32| Pair {
            proteins: [n / 2, n / 2 + n * n % (150 - n / 2)],
            label: Label::given(n.is_multiple_of(3)),
        };
        let mut pairs: Vec<Pair> = (0..300).map(pair).collect();
        pairs.sort_unstable();
        let problem = RidgeProblem {
            kernel: &kernel,
            pairs: &pairs,
            normalisers: &kernel.normalisers(&pairs),
        };
        let is_used: Vec<bool> = (0..300).map(|n| n % 7 != 0).collect();
        let beta = problem.solve(&is_used, 1e-5, &Job::default()).unwrap();

        let k = |p: usize, q: usize| 0.25 + 0.75 * (2.0 * (p as f32 - q as f32).cos() - 2.0).exp();
        for ((pair, &own), is_used) in pairs.iter().zip(&beta).zip(is_used) {
            let [a, b] = pair.indexes();
            let term = |([c, d], beta): ([usize; 2], &f32)| {
                beta * (k(a, c) * k(b, d) + k(a, d) * k(b, c))
                    / ((1.0 + k(a, b).powi(2)) * (1.0 + k(c, d).powi(2))).sqrt()
            };
            let fitted = pairs.iter().map(Pair::indexes).zip(&beta).map(term).sum::<f32>() + own;
            let label = if pair.label.interacts() { 1.0 } else { -1.0 };
            assert!(if is_used { (fitted - label).abs() < 1e-3 } else { own == 0.0 }, "{fitted}");
        }
    }
}
