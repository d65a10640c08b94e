//! The ESM-2 protein language model (Lin et al. 2023, doi:10.1126/science.ade2574).
//!
//! A protein's embedding is the mean of the last layer's residue vectors. A long protein is split
//! evenly into windows of at most 512 residues, so time is linear in its length. One thread
//! computes a whole window and shares nothing with any other, which makes an embedding the same,
//! bit for bit, in any batch and on any number of threads.
//!
//! ```no_run
//! use residua::job::Job;
//! use residua::protein::Sequence;
//! use residua::protein::esm::{Esm, EsmVariant};
//!
//! let esm = Esm::from_hub(EsmVariant::Esm2_8m)?;
//! let protein = Sequence::parse("MNCWQWAVAFEWRYVSKLEWVALSFEVLAESLLSPSLKGALIFEAKGELEGMHKAGGSGMLL")?;
//! assert_eq!(esm.embed_all(&[&protein], &Job::default())?[0].len(), 2 * 320);
//! # Ok::<(), residua::error::Error>(())
//! ```

mod attention;
mod config;
mod hub;
mod layers;
mod network;
mod tile;
mod variant;
mod weights;

use std::path::Path;

use rayon::prelude::*;
use sha2::{Digest, Sha256};

use self::config::Config;
use self::network::Network;
pub use self::variant::EsmVariant;
use self::weights::Weights;
use super::Sequence;
use crate::error::{Error, ErrorKind, Result};
use crate::job::Job;

/// The most residues that the network reads at once.
const MAX_WINDOW: usize = 512;

/// The layers whose means describe a protein: the last, and the one a third of the way in, which
/// still holds the local patterns that later layers fold away.
pub const POOLED_LAYERS: usize = 2;

const CONFIG_FILE: &str = "config.json";
const WEIGHTS_FILE: &str = "model.safetensors";

/// An ESM-2 model, loaded and ready to embed proteins.
pub struct Esm {
    name: String,
    weights_digest: String,
    network: Network,
}

impl Esm {
    /// Loads published weights from the Hugging Face cache, after downloading them if need be.
    pub fn from_hub(variant: EsmVariant) -> Result<Self> {
        Self::from_folder(&hub::Hub::from_environment()?.fetch(variant)?)
    }

    /// Loads a folder with the `config.json` and `model.safetensors` of any size of ESM-2.
    pub fn from_folder(folder: &Path) -> Result<Self> {
        let config = parse_file(&folder.join(CONFIG_FILE), Config::parse)?;
        parse_file(&folder.join(WEIGHTS_FILE), |bytes| {
            Ok(Self {
                name: config.encoder_name(),
                network: Network::load(config, &Weights::parse(bytes)?)?,
                weights_digest: format!("sha256:{}", hex::encode(Sha256::digest(bytes))),
            })
        })
    }

    /// The name of the variant with this shape or, for any other, `esm2-<layers>x<width>`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many numbers an embedding has.
    pub fn width(&self) -> usize {
        self.network.width()
    }

    /// `sha256:` and the digest of `model.safetensors`.
    pub fn weights_digest(&self) -> &str {
        &self.weights_digest
    }

    /// For each sequence, its embedding and then the early layer's mean. Progress counts residues.
    pub fn embed_all(&self, sequences: &[&Sequence], job: &Job) -> Result<Vec<Vec<f32>>> {
        self.embed_each(sequences, job, |_, _| {})
    }

    /// Like [`Self::embed_all`], and shows each embedding to `on_ready` as soon as it is complete.
    pub(super) fn embed_each(
        &self,
        sequences: &[&Sequence],
        job: &Job,
        on_ready: impl Fn(&Sequence, &[f32]) + Sync,
    ) -> Result<Vec<Vec<f32>>> {
        let residues = sequences.iter().map(|sequence| sequence.residues().len()).sum();
        job.begin("embedding residues", residues);
        // Lengths vary a hundredfold, so idle threads must be able to take single proteins.
        let embeddings = sequences.par_iter().with_max_len(1).map(|sequence| {
            self.embed(sequence.residues(), job).inspect(|embedding| on_ready(sequence, embedding))
        });
        embeddings.collect()
    }

    fn embed(&self, residues: &[u8], job: &Job) -> Result<Vec<f32>> {
        let sums = windows(residues).into_par_iter().with_max_len(1).map(|window| {
            self.network.sum_residue_vectors(window, job).inspect(|_| job.advance(window.len()))
        });
        let sums = sums.collect::<Result<Vec<_>>>()?;
        let total = |feature: usize| sums.iter().map(|sum| sum[feature]).sum::<f32>();
        Ok((0..POOLED_LAYERS * self.width())
            .map(|feature| total(feature) / residues.len() as f32)
            .collect())
    }
}

impl std::fmt::Debug for Esm {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Esm({}, {})", self.name, self.weights_digest)
    }
}

/// The fewest windows that cover `residues`, with lengths that differ by at most one.
fn windows(residues: &[u8]) -> Vec<&[u8]> {
    let count = residues.len().div_ceil(MAX_WINDOW);
    let start = |window: usize| window * residues.len() / count;
    (0..count).map(|window| &residues[start(window)..start(window + 1)]).collect()
}

fn parse_file<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let bytes = std::fs::read(path).map_err(|cause| {
        let detail = format!("{cause}: an ESM-2 folder holds {CONFIG_FILE} and {WEIGHTS_FILE}");
        Error::new(ErrorKind::NotFound, "encoder_not_found", detail)
    });
    bytes.and_then(|bytes| parse(&bytes)).map_err(|error| error.within(path.display()))
}

fn invalid(detail: impl Into<String>) -> Error {
    Error::unusable("invalid_encoder", detail)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_are_even_and_cover_every_residue() {
        let lengths = |residues: usize| -> Vec<usize> {
            windows(&vec![b'M'; residues]).iter().map(|window| window.len()).collect()
        };
        assert_eq!(lengths(10), [10]);
        assert_eq!(lengths(512), [512]);
        assert_eq!(lengths(513), [256, 257]);
        assert_eq!(lengths(1025), [341, 342, 342]);
        assert_eq!(lengths(33_423).iter().sum::<usize>(), 33_423);
    }
}
