//! The layout of activations: tiles of 64 tokens, feature by feature.
//!
//! Neighbours in memory are one feature of consecutive tokens. Normalising, rotating and softmax
//! are then the same operation in each SIMD lane, with no sum across lanes, and a tile stays in
//! cache all the way through a layer. The last tile's spare lanes are never read by a token.

use std::ops::{Deref, DerefMut};

use crate::simd::Aligned;

/// The tokens in a tile.
pub const TILE: usize = 64;

/// One feature of each token in a tile.
pub type Column = [f32; TILE];

/// The columns of one tile, or of one tile after another.
pub struct Columns(Aligned<f32>);

impl Columns {
    pub fn zeroed(count: usize) -> Self {
        Self(Aligned::zeroed(count * TILE))
    }
}

impl Deref for Columns {
    type Target = [Column];

    fn deref(&self) -> &[Column] {
        self.0.as_chunks().0
    }
}

impl DerefMut for Columns {
    fn deref_mut(&mut self) -> &mut [Column] {
        self.0.as_chunks_mut().0
    }
}

/// How many of a window's `tokens` each of its tiles has.
pub fn tile_lengths(tokens: usize) -> impl Iterator<Item = usize> {
    (0..tokens).step_by(TILE).map(move |first| TILE.min(tokens - first))
}
