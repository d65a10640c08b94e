//! Proteins, and labelled pairs of them.

use std::sync::Arc;

use crate::protein::SequenceDigest;

/// The two classes' names: interacting, then not.
pub const CLASSES: [&str; 2] = ["interacting", "non_interacting"];

/// A protein as classifiers see it.
#[derive(Clone, Debug, PartialEq)]
pub struct Protein {
    /// Its identity: proteins with one digest are one protein.
    pub digest: SequenceDigest,
    /// What its encoder made of it.
    pub descriptor: Arc<[f32]>,
}

/// What training knows about a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    /// Given as interacting.
    Interacting,
    /// Given as not interacting.
    NonInteracting,
    /// Drawn at random, and assumed not to interact.
    Drawn,
    /// Drawn too, but for the ridge scorer alone: WSRC needs its classes balanced.
    Spare,
}

impl Label {
    /// Every label, in the order of the numbers that stand for them in a model file.
    pub const ALL: [Self; 4] = [Self::Interacting, Self::NonInteracting, Self::Drawn, Self::Spare];

    /// The label of a pair that the user gave.
    pub fn given(interacts: bool) -> Self {
        if interacts { Self::Interacting } else { Self::NonInteracting }
    }

    /// Whether the pair counts as interacting.
    pub fn interacts(self) -> bool {
        self == Self::Interacting
    }

    /// Whether the label is an assumption and not an observation.
    pub fn is_drawn(self) -> bool {
        matches!(self, Self::Drawn | Self::Spare)
    }
}

/// Two indexes into a list of proteins, and their label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair {
    /// The two proteins.
    pub proteins: [u32; 2],
    /// What is known of them.
    pub label: Label,
}

impl Pair {
    /// The two proteins, as indexes.
    pub fn indexes(&self) -> [usize; 2] {
        self.proteins.map(|protein| protein as usize)
    }
}

/// The one spelling of an unordered pair.
pub(super) fn unordered([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}
