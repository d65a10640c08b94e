//! Rotation-invariant texture of a scalogram (LBP-HF, Ahonen et al. 2009).
//!
//! Points on a ring around each pixel are marked where they are at least as high as it. Turning
//! the image shifts the histogram of those patterns along the ring, which leaves the magnitudes of
//! the histogram's Fourier transform as they were.
//!
//! Time is `O(pixels * points)`, with a vector of pixels compared at once.

use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};
use std::marker::PhantomData;
use std::sync::Arc;

use pulp::Simd;
use pulp_macro::with_simd;
use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftPlannerScalar};

use super::scalogram::{ROW_SLACK, RecentRows};
use crate::simd::{Aligned, arch};

/// Keeps rounding from deciding the exact ties that repeats produce.
const TIE_MARGIN: f32 = 1e-4;

/// The points around a pixel.
pub trait Ring {
    /// In pixels.
    const RADIUS: usize;
    /// The (row, column) offsets of the first quarter turn.
    const QUARTER: &'static [(f32, f32)];
    /// How many there are.
    const POINTS: usize = 4 * Self::QUARTER.len();
    /// The length of the resulting description.
    const FEATURES: usize = (Self::POINTS - 1) * (Self::POINTS / 2 + 1) + 3;
}

/// 16 points at radius 2.
pub struct Wide;

impl Ring for Wide {
    const RADIUS: usize = 2;
    const QUARTER: &'static [(f32, f32)] =
        &[(0.0, 2.0), (-0.765_366_85, 1.847_759), (-SQRT_2, SQRT_2), (-1.847_759, 0.765_366_85)];
}

/// 8 points at radius 1.
pub struct Narrow;

impl Ring for Narrow {
    const RADIUS: usize = 1;
    const QUARTER: &'static [(f32, f32)] = &[(0.0, 1.0), (-FRAC_1_SQRT_2, FRAC_1_SQRT_2)];
}

/// The histogram of one ring's patterns.
pub struct Patterns<R> {
    /// Indexed by pattern. Only the uniform patterns' counts are ever read or cleared.
    counts: Box<[u32; 1 << 16]>,
    pixels: usize,
    row_patterns: Aligned<u32>,
    transform: Arc<dyn Fft<f32>>,
    /// The patterns that are one run of set bits, by length and then by start.
    runs: Vec<usize>,
    ring: PhantomData<R>,
}

impl<R: Ring> Default for Patterns<R> {
    fn default() -> Self {
        let run =
            |length, start| (start..start + length).map(|point| bit::<R>(point) as usize).sum();
        Self {
            counts: vec![0; 1 << 16].try_into().expect("the lengths agree"),
            pixels: 0,
            row_patterns: Aligned::default(),
            transform: FftPlannerScalar::new().plan_fft_forward(R::POINTS),
            runs: (1..R::POINTS)
                .flat_map(|length| (0..R::POINTS).map(move |start| run(length, start)))
                .collect(),
            ring: PhantomData,
        }
    }
}

impl<R: Ring> Patterns<R> {
    const ALL_ONES: usize = (1 << R::POINTS) - 1;

    pub fn clear(&mut self) {
        self.pixels = 0;
        for &pattern in self.runs.iter().chain(&[0, Self::ALL_ONES]) {
            self.counts[pattern] = 0;
        }
    }

    /// Counts the pixels of the row whose neighbourhood has just been completed.
    pub fn count(&mut self, recent: &RecentRows) {
        let Some(top) = recent.newest.checked_sub(2 * R::RADIUS) else { return };
        let first = recent.columns.start.max(R::RADIUS);
        let width = recent.columns.end.min(recent.image_width - R::RADIUS) - first;
        let rows =
            std::array::from_fn(|row| recent.row(top + row.min(2 * R::RADIUS), first - R::RADIUS));
        self.row_patterns.set_len(width.next_multiple_of(ROW_SLACK / 2));
        find_patterns(self.ring, rows, &mut self.row_patterns);
        self.pixels += width;

        // Neighbours mostly share a pattern, and a counter is slow to take two increments in a
        // row, so distant parts of the row take turns.
        const TURNS: usize = 8;
        let (parts, rest) = self.row_patterns[..width].split_at(width / TURNS * TURNS);
        let parts: [&[u32]; TURNS] =
            std::array::from_fn(|turn| &parts[turn * (width / TURNS)..][..width / TURNS]);
        let counts = &mut *self.counts;
        let mut tally = |pattern: u32| {
            let count = &mut counts[usize::from(pattern as u16)];
            *count = count.wrapping_add(1);
        };
        for index in 0..width / TURNS {
            parts.iter().for_each(|part| tally(part[index]));
        }
        rest.iter().copied().for_each(tally);
    }

    pub fn append_features(&self, features: &mut Vec<f32>) {
        let share = |count: usize| count as f32 / self.pixels as f32;
        let count = |&pattern: &usize| self.counts[pattern] as usize;
        let mut spectra: Vec<Complex32> =
            self.runs.iter().map(|run| share(count(run)).into()).collect();
        self.transform.process(&mut spectra);
        for spectrum in spectra.chunks(R::POINTS) {
            features.extend(spectrum[..=R::POINTS / 2].iter().map(|bin| bin.norm_sqr().sqrt()));
        }
        let [zeros, ones] = [&0, &Self::ALL_ONES].map(count);
        let others = self.pixels - zeros - ones - self.runs.iter().map(count).sum::<usize>();
        features.extend([zeros, ones, others].map(share));
    }

    pub fn feature_names() -> impl Iterator<Item = String> {
        let spectra = (1..R::POINTS).flat_map(|length| {
            (0..=R::POINTS / 2).map(move |frequency| format!("run{length}_frequency{frequency}"))
        });
        let names = spectra.chain(["all_zeros", "all_ones", "other"].map(String::from));
        names.map(|name| format!("lbp{}_{name}", R::POINTS))
    }
}

/// A point's bit in a pattern. Shuffled, so that the common patterns spread over the cache's sets.
const fn bit<R: Ring>(point: usize) -> u32 {
    1 << (point * 5 % R::POINTS)
}

/// The four pixels that a point lies among: row and column in the neighbourhood, and weight.
const fn bilinear_taps<R: Ring>(point: usize) -> [(usize, usize, f32); 4] {
    let (mut row, mut column) = R::QUARTER[point % R::QUARTER.len()];
    let mut quarter_turns = point / R::QUARTER.len();
    while quarter_turns > 0 {
        (row, column) = (-column, row);
        quarter_turns -= 1;
    }
    let (row, column) = (row + R::RADIUS as f32, column + R::RADIUS as f32);
    let (top, left) = (row as usize, column as usize);
    let (down, right) = (row - top as f32, column - left as f32);
    [
        (top, left, (1.0 - down) * (1.0 - right)),
        (top, left + 1, (1.0 - down) * right),
        (top + 1, left, down * (1.0 - right)),
        (top + 1, left + 1, down * right),
    ]
}

#[with_simd(find_patterns = arch())]
#[inline(always)]
fn find_patterns_with<'a, S: Simd, R: Ring>(
    simd: S,
    _ring: PhantomData<R>,
    rows: [&'a [f32]; 5],
    patterns: &'a mut [u32],
) {
    for (index, pattern) in S::as_mut_simd_u32s(patterns).0.iter_mut().enumerate() {
        let mut near = rows;
        for row in &mut near {
            *row = &row[index * S::F32_LANES..][..S::F32_LANES + 2 * R::RADIUS];
        }
        let centre = S::as_simd_f32s(&near[R::RADIUS][R::RADIUS..]).0[0];
        let level = simd.sub_f32s(centre, simd.splat_f32s(TIE_MARGIN));
        let mut bits = simd.splat_u32s(0);
        // Spelled out, so that each point's offsets and weights are constants.
        macro_rules! mark {
            ($($point:literal)*) => { $(bits = mark_point::<S, R, $point>(simd, &near, level, bits);)* };
        }
        mark!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
        *pattern = bits;
    }
}

#[inline(always)]
fn mark_point<S: Simd, R: Ring, const POINT: usize>(
    simd: S,
    near: &[&[f32]; 5],
    level: S::f32s,
    bits: S::u32s,
) -> S::u32s {
    if POINT >= R::POINTS {
        return bits;
    }
    let [(row, column, weight), others @ ..] = const { bilinear_taps::<R>(POINT) };
    let mut sample = S::as_simd_f32s(&near[row][column..]).0[0];
    if weight < 1.0 {
        sample = simd.mul_f32s(sample, simd.splat_f32s(weight));
        for (row, column, weight) in others {
            let pixels = S::as_simd_f32s(&near[row][column..]).0[0];
            sample = simd.mul_add_e_f32s(pixels, simd.splat_f32s(weight), sample);
        }
    }
    let marked = simd.or_u32s(bits, simd.splat_u32s(bit::<R>(POINT)));
    simd.select_u32s(simd.greater_than_or_equal_f32s(sample, level), marked, bits)
}
