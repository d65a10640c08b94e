//! The choice of how sequences become numbers.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::esm::{Esm, POOLED_LAYERS};
use super::{Sequence, wavelet};
use crate::error::Result;
use crate::job::Job;

/// Something that describes proteins.
pub enum Encoder {
    /// The 216-number descriptor, which needs no weights.
    Wavelet,
    /// A protein language model.
    Esm(Box<Esm>),
}

/// What a model records of its encoder, so that it is never fed another's numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
pub struct EncoderIdentity {
    /// `wavelet`, or a language model's name.
    pub name: String,
    /// The numbers that `features` gives for a protein.
    pub width: usize,
    /// The digest of a language model's weights.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weights_digest: Option<String>,
}

impl EncoderIdentity {
    /// Whether this is a language model, and not the wavelet descriptor.
    pub fn is_language_model(&self) -> bool {
        self.weights_digest.is_some()
    }

    /// The numbers that classifiers are given: those of `features`, then any from other layers.
    pub fn descriptor_width(&self) -> usize {
        self.width.saturating_mul(if self.is_language_model() { POOLED_LAYERS } else { 1 })
    }
}

impl Encoder {
    /// The name of [`Self::Wavelet`].
    pub const WAVELET: &str = "wavelet";

    /// What tells this encoder from any other.
    pub fn identity(&self) -> EncoderIdentity {
        let (name, width, digest) = match self {
            Self::Wavelet => (Self::WAVELET, wavelet::WIDTH, None),
            Self::Esm(esm) => (esm.name(), esm.width(), Some(esm.weights_digest())),
        };
        EncoderIdentity { name: name.to_owned(), width, weights_digest: digest.map(str::to_owned) }
    }

    /// A name for each number that `features` gives.
    pub fn feature_names(&self) -> Vec<String> {
        match self {
            Self::Wavelet => wavelet::feature_names(),
            Self::Esm(esm) => (1..=esm.width()).map(|axis| format!("embedding_{axis}")).collect(),
        }
    }

    /// Describes each sequence, on every core.
    pub fn describe_all(&self, sequences: &[&Sequence], job: &Job) -> Result<Vec<Vec<f32>>> {
        match self {
            Self::Wavelet => job.map_chunks(
                "describing proteins",
                sequences,
                1,
                || (),
                |(), chunk| Ok(chunk.iter().map(|sequence| wavelet::describe(sequence)).collect()),
            ),
            Self::Esm(esm) => esm.embed_all(sequences, job),
        }
    }
}
