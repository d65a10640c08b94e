//! Embeddings kept on disk, so that a protein is embedded once and an interrupted run resumes.
//!
//! Each entry is a file named by its sequence's digest, in a folder named by the weights' digest.
//! It is written under another name and then renamed, so concurrent runs need no lock. It ends
//! in a checksum, so whatever a power cut leaves behind is a miss and not a wrong embedding.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::OnceLock;

use rayon::prelude::*;
use sha2::{Digest, Sha256};

use super::esm::Esm;
use super::{Sequence, SequenceDigest};
use crate::error::Result;
use crate::job::Job;
use crate::whole_file::write_whole;

/// Takes a new number whenever the same weights would give a sequence another embedding.
const SUBFOLDER: &str = "embeddings-2";

/// A folder of embeddings, which any number of encoders and processes may share.
#[derive(Debug)]
pub struct DiskCache {
    folder: PathBuf,
    warning: OnceLock<String>,
}

impl DiskCache {
    /// A cache in `folder`, which is made when the first entry is written.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), warning: OnceLock::new() }
    }

    /// The cache in `RESIDUA_CACHE_DIR` or else in the XDG cache folder, if the user has one.
    pub fn from_environment() -> Option<Self> {
        let named = variable("RESIDUA_CACHE_DIR").map(PathBuf::from);
        named.or_else(|| Some(user_cache_folder()?.join("residua"))).map(Self::new)
    }

    /// What [`Esm::embed_all`] returns. Each new embedding is stored as soon as it is complete.
    ///
    /// A cache that cannot be written to loses no result: see [`Self::warning`].
    pub fn embed_all(
        &self,
        esm: &Esm,
        sequences: &[&Sequence],
        job: &Job,
    ) -> Result<Vec<Vec<f32>>> {
        let entry = |sequence: &Sequence| self.entry(esm.weights_digest(), sequence.digest());
        let stored: Vec<_> = sequences.par_iter().map(|sequence| entry(sequence).read()).collect();
        let missing = sequences.iter().zip(&stored).filter(|(_, stored)| stored.is_none());
        let missing: Vec<&Sequence> = missing.map(|(&sequence, _)| sequence).collect();
        let fresh = esm.embed_each(&missing, job, |sequence, embedding| {
            if let Err(cause) = entry(sequence).write(embedding) {
                self.warning.get_or_init(|| {
                    let folder = self.folder.display();
                    format!("cannot keep embeddings in {folder}: {cause}; set RESIDUA_CACHE_DIR")
                });
            }
        })?;
        let mut fresh = fresh.into_iter();
        Ok(stored.into_iter().filter_map(|stored| stored.or_else(|| fresh.next())).collect())
    }

    /// What to tell the user if an embedding could not be stored.
    pub fn warning(&self) -> Option<&str> {
        self.warning.get().map(String::as_str)
    }

    fn entry(&self, weights_digest: &str, sequence: &SequenceDigest) -> Entry {
        let weights = self.folder.join(SUBFOLDER).join(weights_digest.replace(':', "-"));
        Entry {
            path: weights.join(hex::encode(&sequence[..1])).join(hex::encode(sequence)),
            key: Sha256::new_with_prefix(weights_digest).chain_update(sequence),
        }
    }
}

/// A file of little-endian `f32`s, and then the SHA-256 of both digests and those numbers.
struct Entry {
    path: PathBuf,
    key: Sha256,
}

impl Entry {
    fn read(self) -> Option<Vec<f32>> {
        let bytes = fs::read(&self.path).ok()?;
        let (numbers, checksum) = bytes.split_last_chunk::<32>()?;
        let is_intact = self.key.chain_update(numbers).finalize() == *checksum;
        is_intact.then(|| numbers.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
    }

    fn write(self, embedding: &[f32]) -> io::Result<()> {
        let mut bytes: Vec<u8> = embedding.iter().flat_map(|number| number.to_le_bytes()).collect();
        bytes.extend(self.key.chain_update(&bytes).finalize());
        write_whole(&self.path, |file| file.write_all(&bytes))
    }
}

/// `XDG_CACHE_HOME`, or `.cache` in the home folder.
pub(super) fn user_cache_folder() -> Option<PathBuf> {
    let named = variable("XDG_CACHE_HOME").map(PathBuf::from);
    named.or_else(|| Some(std::env::home_dir()?.join(".cache")))
}

/// An environment variable that is set and not empty.
pub(super) fn variable(name: &str) -> Option<OsString> {
    std::env::var_os(name).filter(|value| !value.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    const EMBEDDING: [f32; 3] = [0.1, -2.5, 3e-9];

    #[test]
    fn an_entry_answers_only_to_its_own_sequence_and_weights() {
        let folder = tempfile::tempdir().unwrap();
        let cache = DiskCache::new(folder.path());
        let entry = || cache.entry("sha256:aa", &[1; 32]);
        entry().write(&EMBEDDING).unwrap();
        assert_eq!(entry().read().unwrap(), EMBEDDING);
        for other in [cache.entry("sha256:bb", &[1; 32]), cache.entry("sha256:aa", &[2; 32])] {
            assert_ne!(other.path, entry().path);
            assert_eq!(Entry { path: entry().path, ..other }.read(), None);
        }
    }

    #[test]
    fn a_cut_or_changed_entry_is_a_miss() {
        let folder = tempfile::tempdir().unwrap();
        let entry = || DiskCache::new(folder.path()).entry("sha256:aa", &[1; 32]);
        entry().write(&EMBEDDING).unwrap();
        let whole = fs::read(entry().path).unwrap();
        for position in 0..whole.len() {
            let mut changed = whole.clone();
            changed[position] ^= 1;
            for damaged in [&whole[..position], &changed] {
                fs::write(entry().path, damaged).unwrap();
                assert_eq!(entry().read(), None);
            }
        }
    }

    #[test]
    fn concurrent_writers_never_hide_an_entry() {
        let folder = tempfile::tempdir().unwrap();
        let entry = || DiskCache::new(folder.path()).entry("sha256:aa", &[1; 32]);
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    for _ in 0..50 {
                        entry().write(&EMBEDDING).unwrap();
                        assert_eq!(entry().read().unwrap(), EMBEDDING);
                    }
                });
            }
        });
    }
}
