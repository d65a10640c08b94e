//! The steps of a transformer that treat each token alone, applied to one tile at a time.

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};
use pulp::Simd;
use pulp_macro::with_simd;

use super::tile::{Column, TILE};
use super::weights::Weights;
use crate::error::Result;
use crate::simd::{arch, exp};

/// What a layer normalisation adds to the variance.
pub const NORM_EPSILON: f64 = 1e-5;

/// An affine map of each token's features.
pub struct Linear {
    /// One output's weights after another.
    weights: Vec<f32>,
    biases: Vec<f32>,
}

impl Linear {
    pub fn load(weights: &Weights, name: &str, inputs: usize, outputs: usize) -> Result<Self> {
        Ok(Self {
            weights: weights.tensor(&format!("{name}.weight"), &[outputs, inputs])?,
            biases: weights.tensor(&format!("{name}.bias"), &[outputs])?,
        })
    }

    /// Replaces the first `tokens` lanes of `output` by the image of `input`.
    pub fn apply(&self, input: &[Column], output: &mut [Column], tokens: usize) {
        self.multiply(input, output, tokens, Accum::Replace);
    }

    /// Adds the image of `input` to the first `tokens` lanes of `output`.
    pub fn add_to(&self, input: &[Column], output: &mut [Column], tokens: usize) {
        self.multiply(input, output, tokens, Accum::Add);
    }

    fn multiply(&self, input: &[Column], output: &mut [Column], tokens: usize, mode: Accum) {
        let (inputs, outputs) = (input.len(), output.len());
        let left = MatRef::from_column_major_slice(input.as_flattened(), TILE, inputs);
        let right = MatRef::from_column_major_slice(&self.weights, inputs, outputs);
        let product = MatMut::from_column_major_slice_mut(output.as_flattened_mut(), TILE, outputs);
        matmul(product.subrows_mut(0, tokens), mode, left.subrows(0, tokens), right, 1.0, Par::Seq);
        arch().dispatch(
            #[inline(always)]
            || {
                for (column, bias) in output.iter_mut().zip(&self.biases) {
                    column.iter_mut().for_each(|value| *value += bias);
                }
            },
        );
    }
}

/// Layer normalisation: each token's features are standardised, then scaled and shifted.
pub struct Norm {
    scales: Vec<f32>,
    shifts: Vec<f32>,
}

impl Norm {
    pub fn load(weights: &Weights, name: &str, width: usize) -> Result<Self> {
        Ok(Self {
            scales: weights.tensor(&format!("{name}.weight"), &[width])?,
            shifts: weights.tensor(&format!("{name}.bias"), &[width])?,
        })
    }

    pub fn apply(&self, input: &[Column], output: &mut [Column]) {
        normalise(self, input, output);
    }
}

#[with_simd(normalise = arch())]
#[inline(always)]
fn normalise_with<'a, S: Simd>(
    _simd: S,
    norm: &'a Norm,
    input: &'a [Column],
    output: &'a mut [Column],
) {
    let means = mean_over_features(input, |value, _| value);
    let mut factors = mean_over_features(input, |value, lane| (value - means[lane]).powi(2));
    for factor in &mut factors {
        *factor = 1.0 / (*factor + NORM_EPSILON as f32).sqrt();
    }
    let parameters = norm.scales.iter().zip(&norm.shifts);
    for ((output, input), (&scale, &shift)) in output.iter_mut().zip(input).zip(parameters) {
        for (lane, value) in output.iter_mut().enumerate() {
            *value = (input[lane] - means[lane]) * factors[lane] * scale + shift;
        }
    }
}

#[inline(always)]
fn mean_over_features(columns: &[Column], term: impl Fn(f32, usize) -> f32) -> Column {
    let mut sums = [0.0; TILE];
    for column in columns {
        for (lane, sum) in sums.iter_mut().enumerate() {
            *sum += term(column[lane], lane);
        }
    }
    for sum in &mut sums {
        *sum /= columns.len() as f32;
    }
    sums
}

/// Replaces each `x` by `x * P(Z <= x)`, for a standard normal `Z`.
///
/// The tail probability is formula 26.2.17 of Abramowitz and Stegun, which is within 1e-7.
#[with_simd(gelu = arch())]
#[inline(always)]
#[allow(clippy::needless_lifetimes, reason = "the macro needs it named")]
pub fn gelu_with<'a, S: Simd>(simd: S, columns: &'a mut [Column]) {
    const RATE: f32 = 0.231_641_9;
    const SERIES: [f32; 5] = [1.330_274_5, -1.821_255_9, 1.781_477_9, -0.356_563_78, 0.319_381_53];
    const LN_PEAK_DENSITY: f32 = -0.918_938_5;
    // Further out the tail is nothing, and its products would be slow subnormal numbers.
    const FAR: f32 = 10.0;
    let (zero, one) = (simd.splat_f32s(0.0), simd.splat_f32s(1.0));
    for x in S::as_mut_simd_f32s(columns.as_flattened_mut()).0 {
        let size = simd.min_f32s(simd.abs_f32s(*x), simd.splat_f32s(FAR));
        let half = simd.mul_f32s(size, simd.splat_f32s(-0.5));
        let density = exp(simd, simd.mul_add_e_f32s(half, size, simd.splat_f32s(LN_PEAK_DENSITY)));
        let t = simd.div_f32s(one, simd.mul_add_e_f32s(size, simd.splat_f32s(RATE), one));
        let mut series = simd.splat_f32s(SERIES[0]);
        for &coefficient in &SERIES[1..] {
            series = simd.mul_add_e_f32s(series, t, simd.splat_f32s(coefficient));
        }
        let tail = simd.mul_f32s(simd.mul_f32s(series, t), density);
        *x = simd.sub_f32s(simd.max_f32s(*x, zero), simd.mul_f32s(size, tail));
    }
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{ContinuousCDF, Normal};

    use super::*;

    #[test]
    fn gelu_uses_the_exact_normal_distribution() {
        let inputs: Column = std::array::from_fn(|lane| 0.37 * (lane as f32 - 32.0));
        let mut outputs = [inputs];
        gelu(&mut outputs);
        for (x, y) in inputs.map(f64::from).into_iter().zip(outputs[0]) {
            assert!((x * Normal::standard().cdf(x) - f64::from(y)).abs() < 1e-6, "at {x}");
        }
    }
}
