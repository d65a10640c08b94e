//! From a validated sequence to the numbers that describe it.

pub mod disk_cache;
pub mod esm;
mod sequence;
pub mod wavelet;

pub use sequence::{AMINO_ACIDS, Sequence, SequenceDigest};
