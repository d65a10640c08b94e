//! The continuous wavelet transform of a signal, streamed row by row.
//!
//! Each row is a convolution, done by FFT at the smallest size that avoids wrap-around. The
//! filters are symmetric, so their spectra are real, and one complex inverse transform gives two
//! rows. Spectra are cached by size. A long signal is cut into overlapping strips.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftDirection, FftPlanner, FftPlannerScalar};

use super::meyer::{self, SUPPORT};
use crate::simd::{Aligned, arch};

const SCALES: usize = 100;
/// Rows, and columns beyond a strip's own, that a pixel's neighbourhood can reach.
const REACH: usize = 2;
const HELD_ROWS: usize = 2 * REACH + 2;
/// Readers load whole vectors, so this many numbers follow the end of each row.
pub const ROW_SLACK: usize = 32;

/// Transform sizes: few, to keep the cache small, and of the forms that are fastest.
const SIZES: [usize; 16] =
    [32, 64, 128, 192, 256, 384, 512, 768, 1024, 1280, 1536, 2048, 2560, 3072, 4096, 6144];
const LARGEST_SIZE: usize = SIZES[SIZES.len() - 1];
const WIDEST_FILTER: usize = SUPPORT * SCALES;
const STRIP_WIDTH: usize = LARGEST_SIZE - 2 * (WIDEST_FILTER + REACH);

/// The latest rows of one strip of the image.
pub struct RecentRows<'a> {
    values: &'a [f32],
    stride: usize,
    /// The index of the newest row.
    pub newest: usize,
    /// The image columns that this strip answers for.
    pub columns: Range<usize>,
    /// The width of the whole image.
    pub image_width: usize,
}

impl RecentRows<'_> {
    /// One of the last five rows, from an image column on.
    #[inline(always)]
    pub fn row(&self, row: usize, first_column: usize) -> &[f32] {
        let held_from = self.columns.start.saturating_sub(REACH);
        &self.values[row % HELD_ROWS * self.stride..][first_column - held_from..self.stride]
    }
}

/// Buffers for one transform at a time.
#[derive(Default)]
pub struct Scalogram {
    spectrum: Aligned<Complex32>,
    product: Aligned<Complex32>,
    convolved: Aligned<Complex32>,
    scratch: Aligned<Complex32>,
    rows: Aligned<f32>,
}

impl Scalogram {
    /// Calls `visit` after each row of each strip.
    pub fn stream(&mut self, signal: &[f32], mut visit: impl FnMut(&RecentRows)) {
        let strips = if signal.len() + WIDEST_FILTER <= LARGEST_SIZE {
            1
        } else {
            signal.len().div_ceil(STRIP_WIDTH)
        };
        for strip in 0..strips {
            let columns = signal.len() * strip / strips..signal.len() * (strip + 1) / strips;
            self.stream_strip(signal, columns, &mut visit);
        }
    }

    fn stream_strip(
        &mut self,
        signal: &[f32],
        columns: Range<usize>,
        visit: &mut impl FnMut(&RecentRows),
    ) {
        let widen = |range: &Range<usize>, by| {
            range.start.saturating_sub(by)..signal.len().min(range.end + by)
        };
        let held = widen(&columns, REACH);
        let window = widen(&held, WIDEST_FILTER);
        let stride = (held.len() + ROW_SLACK).next_multiple_of(ROW_SLACK);
        self.rows.set_len(HELD_ROWS * stride);
        let mut transformed_at = 0;
        for pair in 0..SCALES / 2 {
            // Wrapped taps must miss the window, or lie further out than any distance within it.
            let needed = if window.len() == held.len() {
                (2 * window.len()).min(window.len() + SUPPORT * (2 * pair + 2))
            } else {
                held.len() + 2 * WIDEST_FILTER
            };
            let plan = Plan::of_size_at_least(needed);
            if plan.size != transformed_at {
                self.transform(&signal[window.clone()], plan);
                transformed_at = plan.size;
            }
            let rows = &mut self.rows[2 * pair % HELD_ROWS * stride..];
            let (upper, lower) = rows.split_at_mut(stride);
            let filters = plan.spectra(pair);
            arch().dispatch(
                #[inline(always)]
                || {
                    for ((product, x), h) in
                        self.product.iter_mut().zip(&*self.spectrum).zip(filters)
                    {
                        *product = x * h;
                    }
                    plan.inverse.process_outofplace_with_scratch(
                        &mut self.product,
                        &mut self.convolved,
                        &mut self.scratch,
                    );
                    let pixels = &self.convolved[held.start - window.start..][..held.len()];
                    for ((upper, lower), pixel) in upper.iter_mut().zip(lower).zip(pixels) {
                        (*upper, *lower) = (pixel.re, pixel.im);
                    }
                },
            );
            for newest in [2 * pair, 2 * pair + 1] {
                visit(&RecentRows {
                    values: &self.rows,
                    stride,
                    newest,
                    columns: columns.clone(),
                    image_width: signal.len(),
                });
            }
        }
    }

    fn transform(&mut self, window: &[f32], plan: &Plan) {
        self.spectrum.reset(plan.size);
        self.product.set_len(plan.size);
        self.convolved.set_len(plan.size);
        self.scratch.set_len(
            plan.inverse.get_inplace_scratch_len().max(plan.inverse.get_outofplace_scratch_len()),
        );
        self.spectrum.iter_mut().zip(window).for_each(|(bin, &value)| bin.re = value);
        // For real input, the forward transform is the conjugate of the inverse one.
        plan.inverse.process_with_scratch(&mut self.spectrum, &mut self.scratch);
        self.spectrum.iter_mut().for_each(|bin| *bin = bin.conj());
    }
}

/// What is cached for one transform size.
struct Plan {
    size: usize,
    inverse: Arc<dyn Fft<f32>>,
    spectra: [OnceLock<Aligned<Complex32>>; SCALES / 2],
}

impl Plan {
    fn of_size_at_least(needed: usize) -> &'static Self {
        static PLANS: [OnceLock<Plan>; SIZES.len()] = [const { OnceLock::new() }; SIZES.len()];
        let index = SIZES.partition_point(|&size| size < needed);
        PLANS[index].get_or_init(|| {
            let size = SIZES[index];
            let inverse = match arch() {
                pulp::Arch::Scalar => FftPlannerScalar::new().plan_fft(size, FftDirection::Inverse),
                _ => FftPlanner::new().plan_fft(size, FftDirection::Inverse),
            };
            Self { size, inverse, spectra: [const { OnceLock::new() }; SCALES / 2] }
        })
    }

    /// The spectra of two neighbouring scales' filters, as real and imaginary parts.
    fn spectra(&self, pair: usize) -> &[Complex32] {
        static TAPS: [OnceLock<[Vec<f64>; 2]>; SCALES / 2] =
            [const { OnceLock::new() }; SCALES / 2];
        self.spectra[pair].get_or_init(|| {
            let [first, second] =
                TAPS[pair].get_or_init(|| [1, 2].map(|step| meyer::filter(2 * pair + step)));
            let mut spectra = Aligned::zeroed(self.size);
            for (distance, second) in second.iter().enumerate().take(self.size / 2) {
                let first = first.get(distance).copied().unwrap_or_default();
                let tap = Complex32::new(first as f32, *second as f32) / self.size as f32;
                spectra[distance] = tap;
                spectra[(self.size - distance) % self.size] = tap;
            }
            self.inverse.process(&mut spectra);
            spectra
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_equal_direct_convolution_at_every_size_and_seam() {
        let filters: Vec<_> = (1..=SCALES).map(meyer::filter).collect();
        for length in [10, 16, 97, 128, 640, 801, 2272, 5344, 5345, 2 * STRIP_WIDTH, 14_000] {
            let signal: Vec<f32> = (0..length).map(|n| (n * n % 23) as f32 / 10.0).collect();
            let mut pixels = 0;
            Scalogram::default().stream(&signal, |recent| {
                pixels += recent.columns.len();
                let (first, end) = (recent.columns.start, recent.columns.end);
                for column in [
                    first.saturating_sub(REACH),
                    first,
                    (first + end) / 2,
                    (end + 1).min(length - 1),
                ] {
                    let tap =
                        |at: usize| filters[recent.newest].get(at.abs_diff(column)).unwrap_or(&0.0);
                    let direct: f64 =
                        signal.iter().enumerate().map(|(at, &x)| f64::from(x) * tap(at)).sum();
                    let error = f64::from(recent.row(recent.newest, column)[0]) - direct;
                    assert!(error.abs() < 1e-5, "length {length}, row {}: {error}", recent.newest);
                }
            });
            assert_eq!(pixels, SCALES * length);
        }
    }
}
