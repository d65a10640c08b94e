//! From a validated sequence to the numbers that describe it.

pub mod disk_cache;
mod encoder;
pub mod esm;
mod sequence;
pub mod wavelet;

pub use encoder::{Encoder, EncoderIdentity};
pub use sequence::{AMINO_ACIDS, Sequence, SequenceDigest};
