//! Vectors over genes, such as profiles and atoms, and the products that are taken of them.

use std::ops::Range;

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, MatMut, MatRef, Par};
use ndarray::Array2;
use pulp::Simd;
use pulp_macro::with_simd;
use rayon::prelude::*;

use crate::error::Result;
use crate::job::Job;
use crate::simd::{Aligned, arch};

/// Rows are padded with zeros to a multiple of this: four of the widest registers.
const BLOCK: usize = 64;

/// Single-precision rows of one width, each starting on a cache line.
#[derive(Debug)]
pub struct Rows {
    width: usize,
    stride: usize,
    values: Aligned<f32>,
}

impl Rows {
    /// `count` rows of `width` zeros.
    pub fn zeroed(count: usize, width: usize) -> Self {
        let stride = width.max(1).next_multiple_of(BLOCK);
        Self { width, stride, values: Aligned::zeroed(count * stride) }
    }

    /// The number of rows.
    pub fn count(&self) -> usize {
        self.values.len() / self.stride
    }

    /// The length of a row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// One row.
    pub fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.stride..][..self.width]
    }

    /// One row, to write.
    pub fn row_mut(&mut self, index: usize) -> &mut [f32] {
        &mut self.values[index * self.stride..][..self.width]
    }

    /// Every row in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        self.values.chunks_exact(self.stride).map(|row| &row[..self.width])
    }

    pub(super) fn par_iter_mut(&mut self) -> impl IndexedParallelIterator<Item = &mut [f32]> {
        let width = self.width;
        self.values.par_chunks_exact_mut(self.stride).map(move |row| &mut row[..width])
    }

    /// Some rows, as the columns of a matrix.
    pub(super) fn as_columns(&self, rows: Range<usize>) -> MatRef<'_, f32> {
        MatRef::from_column_major_slice(&self.values, self.stride, self.count())
            .subcols(rows.start, rows.len())
    }

    pub(super) fn as_columns_mut(&mut self, rows: Range<usize>) -> MatMut<'_, f32> {
        let count = self.count();
        MatMut::from_column_major_slice_mut(&mut self.values, self.stride, count)
            .subcols_mut(rows.start, rows.len())
    }

    /// Makes `sum` the sum of the given rows times their weights.
    pub(super) fn combine(&self, terms: &[(usize, f32)], sum: &mut Aligned<f32>) {
        sum.set_len(self.stride);
        combine(self, terms, sum);
        sum.set_len(self.width);
    }

    /// The rows' inner products over `genes`, in double precision and the same on any number of
    /// threads.
    pub(super) fn gram(&self, genes: &[usize], job: &Job) -> Result<Array2<f64>> {
        const TILE: usize = 256;
        let count = self.count();
        let spans = || (0..count).step_by(TILE).map(|start| start..count.min(start + TILE));
        let tiles: Vec<_> = spans()
            .enumerate()
            .flat_map(|(index, left)| {
                spans().take(index + 1).map(move |right| (left.clone(), right))
            })
            .collect();
        let products = tiles.par_iter().map(|(left, right)| {
            let mut product = Mat::zeros(left.len(), right.len());
            for genes in genes.chunks(TILE) {
                job.checkpoint()?;
                let first = self.widened(left, genes);
                let second = (left != right).then(|| self.widened(right, genes));
                let second = second.as_ref().unwrap_or(&first);
                matmul(&mut product, Accum::Add, first.transpose(), second, 1.0, Par::Seq);
            }
            Ok(product)
        });
        let mut gram = Array2::zeros((count, count));
        for ((left, right), product) in tiles.iter().zip(products.collect::<Result<Vec<_>>>()?) {
            for row in left.clone() {
                for column in right.start..right.end.min(row + 1) {
                    let value = product[(row - left.start, column - right.start)];
                    (gram[(row, column)], gram[(column, row)]) = (value, value);
                }
            }
        }
        Ok(gram)
    }

    /// The inner products over every gene.
    pub(super) fn full_gram(&self, job: &Job) -> Result<Array2<f64>> {
        self.gram(&(0..self.width).collect::<Vec<_>>(), job)
    }

    fn widened(&self, rows: &Range<usize>, genes: &[usize]) -> Mat<f64> {
        let mut block = Mat::zeros(genes.len(), rows.len());
        for (column, row) in rows.clone().map(|row| self.row(row)).enumerate() {
            for (value, &gene) in block.col_as_slice_mut(column).iter_mut().zip(genes) {
                *value = f64::from(row[gene]);
            }
        }
        block
    }
}

#[with_simd(combine = arch())]
#[inline(always)]
fn combine_with<'a, S: Simd>(
    simd: S,
    rows: &'a Rows,
    terms: &'a [(usize, f32)],
    sum: &'a mut [f32],
) {
    let values = S::as_simd_f32s(&rows.values).0.as_chunks::<4>().0;
    let blocks = S::as_mut_simd_f32s(sum).0.as_chunks_mut::<4>().0;
    let blocks_per_row = blocks.len();
    for (index, block) in blocks.iter_mut().enumerate() {
        let mut totals = [simd.splat_f32s(0.0); 4];
        for &(row, weight) in terms {
            for (total, &value) in totals.iter_mut().zip(&values[row * blocks_per_row + index]) {
                *total = simd.mul_add_e_f32s(value, simd.splat_f32s(weight), *total);
            }
        }
        *block = totals;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_are_right_across_tiles() {
        let mut rows = Rows::zeroed(300, 530);
        rows.par_iter_mut().enumerate().for_each(|(index, row)| {
            row.iter_mut().zip(0..).for_each(|(value, gene)| *value = (index * gene % 7) as f32);
        });
        let gram = rows.full_gram(&Job::default()).unwrap();
        for (left, right) in [(1, 1), (3, 255), (299, 2), (256, 298)] {
            let expected = crate::simd::dot(rows.row(left), rows.row(right));
            assert_eq!(gram[(left, right)], f64::from(expected));
        }
        let mut sum = Aligned::default();
        rows.combine(&[(1, 2.0), (299, -1.0)], &mut sum);
        let expected = rows.row(1).iter().zip(rows.row(299)).map(|(x, y)| 2.0 * x - y);
        assert_eq!(sum.to_vec(), expected.collect::<Vec<_>>());
    }
}
