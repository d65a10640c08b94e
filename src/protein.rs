//! From a validated sequence to the numbers that describe it.

pub mod esm;
mod sequence;

pub use sequence::{AMINO_ACIDS, Sequence, SequenceDigest};
