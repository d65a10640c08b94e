//! Bounds on the size of one request, checked by whichever reader would spend the memory.

use crate::error::{Error, Result};

/// The most of each thing that a request may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Bytes of a body, and of its files together once they are decompressed.
    pub body_bytes: usize,
    /// Residues in one sequence.
    pub sequence_residues: usize,
    /// Proteins.
    pub proteins: usize,
    /// Pairs to predict, or hits of a screen.
    pub pairs: usize,
    /// Samples to predict.
    pub samples: usize,
    /// Residues for a language model to encode.
    pub encoded_residues: usize,
}

impl Limits {
    /// No bounds: the command line's.
    pub const NONE: Self = Self {
        body_bytes: usize::MAX,
        sequence_residues: usize::MAX,
        proteins: usize::MAX,
        pairs: usize::MAX,
        samples: usize::MAX,
        encoded_residues: usize::MAX,
    };

    /// The server's defaults.
    pub const SERVER: Self = Self {
        body_bytes: 128 << 20,
        sequence_residues: 100_000,
        proteins: 50_000,
        pairs: 100_000,
        samples: 5_000,
        encoded_residues: 200_000,
    };

    /// Refuses too many bytes.
    pub fn check_body_bytes(&self, count: usize) -> Result<()> {
        check(count, self.body_bytes, "bytes in a request, once decompressed", "max-body-bytes")
    }

    /// Refuses too long a sequence.
    pub fn check_sequence_residues(&self, count: usize) -> Result<()> {
        check(count, self.sequence_residues, "residues in one sequence", "max-sequence-residues")
    }

    /// Refuses too many proteins.
    pub fn check_proteins(&self, count: usize) -> Result<()> {
        check(count, self.proteins, "proteins in a request", "max-proteins")
    }

    /// Refuses too many pairs or hits.
    pub fn check_pairs(&self, count: usize) -> Result<()> {
        check(count, self.pairs, "pairs in an answer", "max-pairs")
    }

    /// Refuses too many samples.
    pub fn check_samples(&self, count: usize) -> Result<()> {
        check(count, self.samples, "samples in a request", "max-samples")
    }

    /// Refuses too much work for a language model.
    pub fn check_encoded_residues(&self, count: usize) -> Result<()> {
        let what = "residues for a language model to encode in a request";
        check(count, self.encoded_residues, what, "max-encoded-residues")
    }
}

fn check(count: usize, limit: usize, what: &str, option: &str) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    Err(Error::too_large(format!(
        "past the limit of {limit} {what}: send less at a time, use the command line, \
         or start the server with a larger --{option}"
    )))
}
