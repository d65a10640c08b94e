//! The Cholesky factor of a Gram matrix whose atoms come and go.
//!
//! `G = R'R` with `R` upper triangular. Adding or removing an atom costs `O(m^2)` for `m` atoms.
//! The diagonal is kept apart and all else outside the triangle is zero, so that every loop can
//! run over whole vectors.

use pulp::Simd;

use crate::simd::Aligned;

/// Vectors are padded with zeros to a multiple of the widest register.
pub const LANES: usize = 8;

/// `len`, rounded up to whole registers.
#[inline(always)]
pub fn padded(len: usize) -> usize {
    len.next_multiple_of(LANES)
}

#[derive(Debug, Default)]
pub struct Cholesky {
    len: usize,
    stride: usize,
    rows: Aligned<f64>,
    inverse_diagonal: Vec<f64>,
}

impl Cholesky {
    pub fn clear(&mut self) {
        for row in self.rows.chunks_exact_mut(self.stride.max(1)).take(self.len) {
            row[..self.len].fill(0.0);
        }
        self.len = 0;
        self.inverse_diagonal.clear();
    }

    /// Replaces `values` by the solution `x` of `R'x = values`.
    #[inline(always)]
    pub fn solve_forward<S: Simd>(&self, simd: S, values: &mut [f64]) {
        let (rows, end) = (&*self.rows, padded(self.len));
        for start in (0..self.len).step_by(LANES) {
            let (block, later) = values[start..end].split_at_mut(LANES);
            let count = LANES.min(self.len - start);
            let rows = &rows[start * self.stride + start..];
            for i in 0..count {
                block[i] *= self.inverse_diagonal[start + i];
                for j in i + 1..LANES {
                    block[j] -= block[i] * rows[i * self.stride + j];
                }
            }
            // The later entries take a whole block's rows in one pass.
            let later = S::as_mut_simd_f64s(later).0;
            if later.is_empty() {
                break;
            }
            let mut sources: [&[S::f64s]; LANES] = [&[]; LANES];
            for (i, source) in sources.iter_mut().enumerate() {
                *source = &S::as_simd_f64s(&rows[i * self.stride + LANES..]).0[..later.len()];
            }
            for (index, value) in later.iter_mut().enumerate() {
                for (source, &factor) in sources.iter().zip(&*block) {
                    *value = simd.mul_add_e_f64s(source[index], simd.splat_f64s(-factor), *value);
                }
            }
        }
    }

    /// Replaces `values` by the solution `x` of `R x = values`.
    #[inline(always)]
    pub fn solve_backward<S: Simd>(&self, simd: S, values: &mut [f64]) {
        let (rows, end) = (&*self.rows, padded(self.len));
        for start in (0..self.len).step_by(LANES).rev() {
            let (block, later) = values[start..end].split_at_mut(LANES);
            let count = LANES.min(self.len - start);
            let rows = &rows[start * self.stride + start..];
            let later = S::as_simd_f64s(later).0;
            if !later.is_empty() {
                let mut sums = [simd.splat_f64s(0.0); LANES];
                let mut sources = [&later[..0]; LANES];
                for (i, source) in sources.iter_mut().enumerate() {
                    *source = &S::as_simd_f64s(&rows[i * self.stride + LANES..]).0[..later.len()];
                }
                for (index, &value) in later.iter().enumerate() {
                    for (sum, source) in sums.iter_mut().zip(sources) {
                        *sum = simd.mul_add_e_f64s(source[index], value, *sum);
                    }
                }
                for (value, sum) in block.iter_mut().zip(sums) {
                    *value -= simd.reduce_sum_f64s(sum);
                }
            }
            for i in (0..count).rev() {
                block[i] *= self.inverse_diagonal[start + i];
                for j in 0..i {
                    block[j] -= block[i] * rows[j * self.stride + i];
                }
            }
        }
    }

    /// Adds an atom, given its forward-solved Gram column and its distance from the others' span.
    #[inline(always)]
    pub fn push(&mut self, column: &[f64], pivot: f64) {
        if self.len == self.stride {
            self.grow();
        }
        for (row, &value) in self.rows.chunks_exact_mut(self.stride).zip(&column[..self.len]) {
            row[self.len] = value;
        }
        self.inverse_diagonal.push(1.0 / pivot);
        self.len += 1;
    }

    /// Removes an atom. A forward-solved vector, `companion`, is rotated to stay one.
    #[inline(always)]
    pub fn remove<S: Simd>(&mut self, simd: S, position: usize, companion: &mut [f64]) {
        let (len, stride, rows) = (self.len, self.stride, &mut *self.rows);
        for (index, row) in rows.chunks_exact_mut(stride).take(len).enumerate() {
            if index > position {
                row[index] = 1.0 / self.inverse_diagonal[index];
            }
            let first = index.max(position + 1);
            row.copy_within(first..len, first - 1);
            row[len - 1] = 0.0;
        }
        // Each later row now starts one column early, and a Givens rotation clears that entry.
        for i in position..len - 1 {
            let (upper, lower) = rows[i * stride..].split_at_mut(stride);
            let (above, below) = (upper[i], lower[i]);
            let inverse_norm = 1.0 / (above * above + below * below).sqrt();
            let (cos, sin) = (above * inverse_norm, below * inverse_norm);
            let columns = i / LANES * LANES..padded(len - 1);
            let upper_vectors = S::as_mut_simd_f64s(&mut upper[columns.clone()]).0;
            for (x, y) in upper_vectors.iter_mut().zip(S::as_mut_simd_f64s(&mut lower[columns]).0) {
                let (cos_x, cos_y) = (
                    simd.mul_f64s(*x, simd.splat_f64s(cos)),
                    simd.mul_f64s(*y, simd.splat_f64s(cos)),
                );
                (*x, *y) = (
                    simd.mul_add_e_f64s(*y, simd.splat_f64s(sin), cos_x),
                    simd.mul_add_e_f64s(*x, simd.splat_f64s(-sin), cos_y),
                );
            }
            self.inverse_diagonal[i] = inverse_norm;
            let (x, y) = (companion[i], companion[i + 1]);
            (companion[i], companion[i + 1]) = (cos * x + sin * y, cos * y - sin * x);
        }
        // Cleared only now, because a scalar store would stall the next rotation's vector load.
        for i in position..len {
            rows[i * stride..][i.saturating_sub(LANES)..=i].fill(0.0);
        }
        companion[len - 1] = 0.0;
        self.inverse_diagonal.pop();
        self.len -= 1;
    }

    #[cold]
    fn grow(&mut self) {
        // An odd number of cache lines to a row spreads a column over the cache's sets.
        let stride = 2 * self.stride + 5 * LANES;
        let mut rows = Aligned::zeroed(stride * stride);
        for index in 0..self.len {
            rows[index * stride..][..self.len]
                .copy_from_slice(&self.rows[index * self.stride..][..self.len]);
        }
        (self.rows, self.stride) = (rows, stride);
    }
}
