//! The 216-number descriptor of Huang et al. 2016.
//!
//! A sequence becomes a hydrophobicity signal, and the signal a wavelet scalogram. The texture of
//! that image gives 176 numbers, and pseudo amino acid composition gives the other 40.
//!
//! Time is linear in the length. Beyond the signal itself, memory is constant.

mod composition;
mod meyer;
mod scalogram;
mod texture;

use std::cell::RefCell;

use super::Sequence;
use scalogram::Scalogram;
use texture::{Narrow, Patterns, Ring, Wide};

/// The numbers in a descriptor.
pub const WIDTH: usize = TEXTURE_WIDTH + composition::WIDTH;

/// The leading numbers that describe the scalogram's texture.
pub const TEXTURE_WIDTH: usize = Wide::FEATURES + Narrow::FEATURES;

#[derive(Default)]
struct Workspace {
    scalogram: Scalogram,
    wide: Patterns<Wide>,
    narrow: Patterns<Narrow>,
}

thread_local! {
    /// Kept for the thread's life: setting it up costs more than describing a short protein.
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

/// Describes one sequence.
pub fn describe(sequence: &Sequence) -> Vec<f32> {
    let signal = composition::hydrophobicity_signal(sequence);
    let mut descriptor = Vec::with_capacity(WIDTH);
    WORKSPACE.with_borrow_mut(|Workspace { scalogram, wide, narrow }| {
        wide.clear();
        narrow.clear();
        scalogram.stream(&signal, |recent| {
            wide.count(recent);
            narrow.count(recent);
        });
        wide.append_features(&mut descriptor);
        narrow.append_features(&mut descriptor);
    });
    composition::append_features(sequence, &signal, &mut descriptor);
    descriptor
}

/// A name for each number of a descriptor.
pub fn feature_names() -> Vec<String> {
    Patterns::<Wide>::feature_names()
        .chain(Patterns::<Narrow>::feature_names())
        .chain(composition::feature_names())
        .collect()
}
