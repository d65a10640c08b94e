//! Vector arithmetic on the widest instruction set that the processor has.
//!
//! Kernels are generic over [`pulp::Simd`], and [`arch`] picks the instance at run time.
//! `RESIDUA_SIMD=avx2` or `scalar` holds it back, which is how tests reach every level.

mod aligned;
mod largest;
mod panels;

use std::sync::LazyLock;

use pulp::{Arch, Simd};
use pulp_macro::with_simd;

pub use aligned::Aligned;
pub use largest::largest;
pub use panels::Panels;

/// The instruction set in use.
pub fn arch() -> Arch {
    static ARCH: LazyLock<Arch> =
        LazyLock::new(|| match std::env::var("RESIDUA_SIMD").as_deref() {
            Ok("scalar") => Arch::Scalar,
            #[cfg(target_arch = "x86_64")]
            Ok("avx2") => pulp::x86::V3::try_new().map_or(Arch::Scalar, Arch::V3),
            _ => Arch::new(),
        });
    *ARCH
}

/// `e^x` in every lane, to about two units in the last place, with `x` clamped to `[-87, 88]`.
#[inline(always)]
pub fn exp<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    // Adding this leaves round(x / ln 2) plus the exponent's bias in the low mantissa bits.
    const ROUNDER: f32 = 12_582_912.0 + 127.0;
    // ln 2 in two parts, the first so short that its multiples are exact.
    const LN_2_HIGH: f32 = 355.0 / 512.0;
    const LN_2_LOW: f32 = (std::f64::consts::LN_2 - 355.0 / 512.0) as f32;
    let x = simd.min_f32s(simd.max_f32s(x, simd.splat_f32s(-87.0)), simd.splat_f32s(88.0));
    let log2_e = simd.splat_f32s(std::f32::consts::LOG2_E);
    let biased = simd.mul_add_e_f32s(x, log2_e, simd.splat_f32s(ROUNDER));
    let octaves = simd.sub_f32s(biased, simd.splat_f32s(ROUNDER));
    let rest = simd.mul_add_e_f32s(octaves, simd.splat_f32s(-LN_2_HIGH), x);
    let rest = simd.mul_add_e_f32s(octaves, simd.splat_f32s(-LN_2_LOW), rest);
    let mut series = simd.splat_f32s(1.0 / 720.0);
    for coefficient in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = simd.mul_add_e_f32s(series, rest, simd.splat_f32s(coefficient));
    }
    let power = simd.wrapping_dyn_shl_u32s(simd.transmute_u32s_f32s(biased), simd.splat_u32s(23));
    simd.mul_f32s(series, simd.transmute_f32s_u32s(power))
}

/// The inner product of two slices of one length.
#[with_simd(dot = arch())]
#[inline(always)]
pub fn dot_with<'a, S: Simd>(simd: S, left: &'a [f32], right: &'a [f32]) -> f32 {
    let (left, left_tail) = S::as_simd_f32s(left);
    let (right, right_tail) = S::as_simd_f32s(right);
    let (left_groups, left_rest) = left.as_chunks::<4>();
    let (right_groups, right_rest) = right.as_chunks::<4>();
    // Four sums, so that no multiply-add waits for the one before it.
    let mut sums = [simd.splat_f32s(0.0); 4];
    for (left, right) in left_groups.iter().zip(right_groups) {
        for (sum, (&x, &y)) in sums.iter_mut().zip(left.iter().zip(right)) {
            *sum = simd.mul_add_e_f32s(x, y, *sum);
        }
    }
    let mut sum = simd.add_f32s(simd.add_f32s(sums[0], sums[1]), simd.add_f32s(sums[2], sums[3]));
    for (&x, &y) in left_rest.iter().zip(right_rest) {
        sum = simd.mul_add_e_f32s(x, y, sum);
    }
    let (x, y) = (simd.partial_load_f32s(left_tail), simd.partial_load_f32s(right_tail));
    simd.reduce_sum_f32s(simd.mul_add_e_f32s(x, y, sum))
}

/// The curve `offset + scale * e^(rate * (v - 1))`, which falls away as `v` drops below one.
#[derive(Clone, Copy, Debug)]
pub struct Decay {
    /// How fast it falls.
    pub rate: f32,
    /// How far it can fall.
    pub scale: f32,
    /// What it falls to.
    pub offset: f32,
}

impl Decay {
    /// Replaces each value by the curve's height there.
    pub fn apply(&self, values: &mut [f32]) {
        apply_decay(self, values);
    }

    #[inline(always)]
    fn at<S: Simd>(self, simd: S, value: S::f32s) -> S::f32s {
        let exponent =
            simd.mul_add_e_f32s(value, simd.splat_f32s(self.rate), simd.splat_f32s(-self.rate));
        simd.mul_add_e_f32s(
            exp(simd, exponent),
            simd.splat_f32s(self.scale),
            simd.splat_f32s(self.offset),
        )
    }
}

#[with_simd(apply_decay = arch())]
#[inline(always)]
fn apply_decay_with<'a, S: Simd>(simd: S, decay: &'a Decay, values: &'a mut [f32]) {
    let (vectors, tail) = S::as_mut_simd_f32s(values);
    for vector in vectors {
        *vector = decay.at(simd, *vector);
    }
    let last = decay.at(simd, simd.partial_load_f32s(tail));
    simd.partial_store_f32s(tail, last);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exponential_matches_the_standard_library() {
        let inputs: Vec<f32> = (0..2001).map(|step| step as f32 * 0.0625 - 80.0).collect();
        let mut outputs = inputs.clone();
        Decay { rate: 1.0, scale: 1.0, offset: 0.0 }.apply(&mut outputs);
        for (x, y) in inputs.iter().zip(outputs) {
            assert!((y / (x - 1.0).exp() - 1.0).abs() < 4e-7, "at {x}");
        }
    }

    #[test]
    fn inner_products_cover_every_length() {
        for length in 0..150 {
            let counting: Vec<f32> = (1..=length).map(|n| n as f32).collect();
            assert_eq!(dot(&counting, &vec![2.0; length]), (length * (length + 1)) as f32);
        }
    }
}
