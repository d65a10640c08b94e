//! Self-attention with rotary positions (Su et al. 2021).
//!
//! Two SIMD vectors of queries meet every key of one head, and their scores, softmax and weighted
//! values are finished before the next two begin. Time is `O(tokens^2 * width)`, but the square
//! matrix of scores never exists. Heads are 16 to 64 features wide, too thin for a general product.

use pulp::Simd;
use pulp_macro::with_simd;

use super::MAX_WINDOW;
use super::tile::{Column, Columns, TILE, tile_lengths};
use super::weights::Weights;
use crate::error::Result;
use crate::simd::{arch, exp};

/// A head's width is a multiple of this, so that the kernels have no remainder.
pub const HEAD_WIDTH_STEP: usize = 8;

/// The cosine and sine of the angle by which each position turns each pair of a head's features.
pub struct Rotary {
    pairs: usize,
    /// Tile by tile, and pair by pair in each.
    turns: Vec<[Column; 2]>,
}

impl Rotary {
    pub fn load(weights: &Weights, head_width: usize) -> Result<Self> {
        let pairs = head_width / 2;
        // The published frequencies were rounded to half precision, and training used them so.
        let frequencies = match weights.name_containing("inv_freq") {
            Some(name) => weights.tensor(name, &[pairs])?,
            None => (0..pairs).map(|pair| 1e4_f32.powf(-(pair as f32) / pairs as f32)).collect(),
        };
        let turns = (0..MAX_WINDOW + 2).step_by(TILE).flat_map(|first| {
            frequencies.iter().map(move |frequency| {
                let angles: Column = std::array::from_fn(|lane| (first + lane) as f32 * frequency);
                [angles.map(f32::cos), angles.map(f32::sin)]
            })
        });
        Ok(Self { pairs, turns: turns.collect() })
    }

    /// Turns the queries or keys of a window's `tile`-th tile, and multiplies them by `scale`.
    pub fn apply(&self, columns: &mut [Column], tile: usize, scale: f32) {
        let turns = &self.turns[tile * self.pairs..][..self.pairs];
        arch().dispatch(
            #[inline(always)]
            || {
                for head in columns.chunks_exact_mut(2 * self.pairs) {
                    let (xs, ys) = head.split_at_mut(self.pairs);
                    for ((x, y), [cos, sin]) in xs.iter_mut().zip(ys).zip(turns) {
                        for lane in 0..TILE {
                            (x[lane], y[lane]) = (
                                scale * (x[lane] * cos[lane] - y[lane] * sin[lane]),
                                scale * (y[lane] * cos[lane] + x[lane] * sin[lane]),
                            );
                        }
                    }
                }
            },
        );
    }
}

/// What queries attend to: the keys and values of a whole window, tile by tile.
pub struct Context {
    pub keys: Columns,
    pub values: Columns,
    /// The scores of one strip of queries, key by key.
    scores: Columns,
    tokens: usize,
    head_width: usize,
}

impl Context {
    pub fn new(tokens: usize, width: usize, head_width: usize) -> Self {
        let tiles = tokens.div_ceil(TILE);
        let (keys, values) = (Columns::zeroed(tiles * width), Columns::zeroed(tiles * width));
        Self { keys, values, scores: Columns::zeroed(tiles * TILE), tokens, head_width }
    }

    /// Replaces the first `count` queries of a tile by their weighted means of the values.
    pub fn attend(&mut self, queries: &mut [Column], count: usize) {
        attend(self, queries, count);
    }
}

/// One number for each of the queries that are worked on together.
type Strip<S> = [<S as Simd>::f32s; 2];

#[with_simd(attend = arch())]
#[inline(always)]
fn attend_with<'a, S: Simd>(
    simd: S,
    context: &'a mut Context,
    queries: &'a mut [Column],
    count: usize,
) {
    // The sums take half of the registers.
    if S::REGISTER_COUNT >= 32 {
        attend_in_blocks::<S, HEAD_WIDTH_STEP>(simd, context, queries, count);
    } else {
        attend_in_blocks::<S, { HEAD_WIDTH_STEP / 2 }>(simd, context, queries, count);
    }
}

#[inline(always)]
fn attend_in_blocks<S: Simd, const BLOCK: usize>(
    simd: S,
    context: &mut Context,
    queries: &mut [Column],
    count: usize,
) {
    let (width, head_width, tokens) = (queries.len(), context.head_width, context.tokens);
    let scores = strips_mut::<S>(context.scores.as_flattened_mut());
    for (head, queries) in queries.chunks_exact_mut(head_width).enumerate() {
        let first = head * head_width;
        for strip in 0..count.div_ceil(2 * S::F32_LANES) {
            let key_tiles = context.keys.chunks_exact(width).zip(tile_lengths(tokens));
            for ((keys, length), scores) in key_tiles.zip(scores.chunks_exact_mut(TILE)) {
                let scores = &mut scores.as_chunks_mut::<BLOCK>().0[..length.div_ceil(BLOCK)];
                score(simd, queries, strip, &keys[first..], scores);
            }
            let weights = &mut scores[..tokens];
            let totals = exponentiate(simd, weights);
            for (block, outputs) in queries.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
                let mut sums = [[simd.splat_f32s(0.0); 2]; BLOCK];
                for (values, weights) in context.values.chunks(width).zip(weights.chunks(TILE)) {
                    let values = &values[first + block * BLOCK..][..BLOCK];
                    for (key, &weight) in (0..TILE).zip(weights) {
                        accumulate(simd, &mut sums, weight, |feature| values[feature][key]);
                    }
                }
                for (output, sum) in outputs.iter_mut().zip(sums) {
                    strips_mut::<S>(output)[strip] =
                        [simd.div_f32s(sum[0], totals[0]), simd.div_f32s(sum[1], totals[1])];
                }
            }
        }
    }
}

/// The inner products of one strip of a head's queries with each key of a tile.
#[inline(always)]
fn score<S: Simd, const BLOCK: usize>(
    simd: S,
    queries: &[Column],
    strip: usize,
    keys: &[Column],
    scores: &mut [[Strip<S>; BLOCK]],
) {
    for (block, scores) in (0..TILE / BLOCK).zip(scores) {
        let mut sums = [[simd.splat_f32s(0.0); 2]; BLOCK];
        for (query, key) in queries.iter().zip(keys) {
            let query = S::as_simd_f32s(query).0.as_chunks().0[strip];
            accumulate(simd, &mut sums, query, |offset| key[block * BLOCK + offset]);
        }
        *scores = sums;
    }
}

/// Turns scores into softmax weights, all but the division by the totals that it returns.
#[inline(always)]
fn exponentiate<S: Simd>(simd: S, scores: &mut [Strip<S>]) -> Strip<S> {
    // A weight this small adds nothing, and smaller ones would make slow subnormal products.
    const NEGLIGIBLE: f32 = -50.0;
    let mut peaks = scores[0];
    for score in &*scores {
        peaks = [simd.max_f32s(peaks[0], score[0]), simd.max_f32s(peaks[1], score[1])];
    }
    let mut totals = [simd.splat_f32s(0.0); 2];
    for score in scores {
        for half in 0..2 {
            let gap = simd.sub_f32s(score[half], peaks[half]);
            score[half] = exp(simd, simd.max_f32s(gap, simd.splat_f32s(NEGLIGIBLE)));
            totals[half] = simd.add_f32s(totals[half], score[half]);
        }
    }
    totals
}

/// Adds `factor(row) * strip` to each row of `sums`.
#[inline(always)]
fn accumulate<S: Simd, const BLOCK: usize>(
    simd: S,
    sums: &mut [Strip<S>; BLOCK],
    strip: Strip<S>,
    factor: impl Fn(usize) -> f32,
) {
    for (row, sum) in sums.iter_mut().enumerate() {
        let factor = simd.splat_f32s(factor(row));
        sum[0] = simd.mul_add_e_f32s(strip[0], factor, sum[0]);
        sum[1] = simd.mul_add_e_f32s(strip[1], factor, sum[1]);
    }
}

#[inline(always)]
fn strips_mut<S: Simd>(values: &mut [f32]) -> &mut [Strip<S>] {
    S::as_mut_simd_f32s(values).0.as_chunks_mut().0
}
