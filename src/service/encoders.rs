//! The encoders at hand, and the caches that spare them work.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lru::LruCache;

use crate::error::{Error, ErrorKind, Result, quoted};
use crate::job::Job;
use crate::limits::Limits;
use crate::protein::disk_cache::DiskCache;
use crate::protein::esm::{Esm, EsmVariant};
use crate::protein::{Encoder, EncoderIdentity, Sequence, SequenceDigest};

/// An encoder's address stands for it, since none is ever unloaded.
type MemoryCache = LruCache<(usize, SequenceDigest), Arc<[f32]>>;

/// Finds encoders, and describes proteins with them.
pub struct Encoders {
    loaded: Mutex<Vec<Arc<Encoder>>>,
    /// Whether a published encoder may be fetched when it is first needed.
    fetches_on_demand: bool,
    disk: Option<DiskCache>,
    memory: Option<Mutex<MemoryCache>>,
    hits: AtomicU64,
    misses: AtomicU64,
}

/// How the cache in memory has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CacheCounts {
    /// Descriptors that it had.
    pub hits: u64,
    /// Descriptors that had to be computed.
    pub misses: u64,
    /// Descriptors that it holds.
    pub entries: usize,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Encoders {
    /// For one run: weights are fetched when needed, and embeddings are kept on disk.
    pub fn for_command_line() -> Self {
        Self { fetches_on_demand: true, disk: DiskCache::from_environment(), ..Self::for_server(0) }
    }

    /// For a server: only what [`Self::load`] is given, and this many descriptors in memory.
    pub fn for_server(cached_descriptors: usize) -> Self {
        Self {
            loaded: Mutex::new(vec![Arc::new(Encoder::Wavelet)]),
            fetches_on_demand: false,
            disk: None,
            memory: NonZeroUsize::new(cached_descriptors)
                .map(|size| Mutex::new(LruCache::sparse(size))),
            hits: AtomicU64::new(0),
            misses: AtomicU64::new(0),
        }
    }

    /// Loads an encoder by its name, downloading its weights if need be, or from a folder.
    pub fn load(&self, name: &str) -> Result<Arc<Encoder>> {
        if let Some(encoder) = self.find(|identity| identity.name == name) {
            return Ok(encoder);
        }
        let esm = match EsmVariant::from_name(name) {
            Some(variant) => Esm::from_hub(variant)?,
            None if Path::new(name).is_dir() => Esm::from_folder(Path::new(name))?,
            None => {
                return Err(unknown(name, ", or a folder with config.json and model.safetensors"));
            }
        };
        let encoder = Arc::new(Encoder::Esm(esm.into()));
        lock(&self.loaded).push(Arc::clone(&encoder));
        Ok(encoder)
    }

    /// The encoder that a request names, or else the wavelet descriptor.
    pub fn named(&self, name: Option<&str>) -> Result<Arc<Encoder>> {
        let name = name.unwrap_or(Encoder::WAVELET);
        if self.fetches_on_demand {
            return self.load(name);
        }
        self.find(|identity| identity.name == name).ok_or_else(|| {
            match EsmVariant::from_name(name) {
                Some(_) => self.absent(name),
                None => unknown(name, ""),
            }
        })
    }

    /// The encoder that a model was trained with.
    pub fn matching(&self, wanted: &EncoderIdentity) -> Result<Arc<Encoder>> {
        if self.fetches_on_demand
            && self.find(EncoderIdentity::is_language_model).is_none()
            && EsmVariant::from_name(&wanted.name).is_some()
        {
            self.load(&wanted.name)?;
        }
        self.find(|identity| identity == wanted).ok_or_else(|| {
            let Some(other) = self.find(|identity| identity.name == wanted.name) else {
                return self.absent(&wanted.name);
            };
            let [theirs, ours] = [wanted.clone(), other.identity()].map(|identity| identity.weights_digest.unwrap_or_default());
            let detail = format!(
                "the model was trained with other {} weights ({theirs}, not {ours}): give --encoder the folder that has them",
                wanted.name
            );
            Error::new(ErrorKind::Unavailable, "encoder_mismatch", detail)
        })
    }

    /// Fails for a model whose encoder is neither loaded nor to be fetched.
    pub fn check_available(&self, wanted: &EncoderIdentity) -> Result<()> {
        if self.fetches_on_demand { Ok(()) } else { self.matching(wanted).map(drop) }
    }

    /// Describes distinct `sequences`, computing only those that no cache has.
    pub fn describe(
        &self,
        encoder: &Arc<Encoder>,
        sequences: &[&Sequence],
        limits: &Limits,
        job: &Job,
    ) -> Result<Vec<Arc<[f32]>>> {
        if let Encoder::Esm(_) = **encoder {
            limits.check_encoded_residues(
                sequences.iter().map(|sequence| sequence.residues().len()).sum(),
            )?;
        }
        let key = |sequence: &Sequence| (Arc::as_ptr(encoder).addr(), *sequence.digest());
        let recall =
            |sequence: &&Sequence| lock(self.memory.as_ref()?).get(&key(sequence)).cloned();
        let mut descriptors: Vec<Option<Arc<[f32]>>> = sequences.iter().map(recall).collect();
        let absent =
            sequences.iter().zip(&descriptors).filter(|(_, descriptor)| descriptor.is_none());
        let missing: Vec<&Sequence> = absent.map(|(&sequence, _)| sequence).collect();
        self.hits.fetch_add((sequences.len() - missing.len()) as u64, Ordering::Relaxed);
        self.misses.fetch_add(missing.len() as u64, Ordering::Relaxed);

        let computed = match (&**encoder, &self.disk) {
            (Encoder::Esm(esm), Some(disk)) => disk.embed_all(esm, &missing, job)?,
            _ => encoder.describe_all(&missing, job)?,
        };
        let gaps = descriptors.iter_mut().filter(|descriptor| descriptor.is_none());
        for ((gap, descriptor), sequence) in gaps.zip(computed).zip(missing) {
            let descriptor = gap.insert(descriptor.into());
            if let Some(memory) = &self.memory {
                lock(memory).put(key(sequence), Arc::clone(descriptor));
            }
        }
        Ok(descriptors.into_iter().flatten().collect())
    }

    /// What the user should know about the cache on disk.
    pub fn warning(&self) -> Option<String> {
        self.disk.as_ref()?.warning().map(str::to_owned)
    }

    /// How the cache in memory has done.
    pub fn cache_counts(&self) -> CacheCounts {
        CacheCounts {
            hits: self.hits.load(Ordering::Relaxed),
            misses: self.misses.load(Ordering::Relaxed),
            entries: self.memory.as_ref().map_or(0, |memory| lock(memory).len()),
        }
    }

    fn find(&self, test: impl Fn(&EncoderIdentity) -> bool) -> Option<Arc<Encoder>> {
        lock(&self.loaded).iter().find(|encoder| test(&encoder.identity())).cloned()
    }

    fn absent(&self, name: &str) -> Error {
        let action = if self.fetches_on_demand { "run" } else { "start the server" };
        let argument = if EsmVariant::from_name(name).is_some() {
            name
        } else {
            "FOLDER, naming the folder of its weights"
        };
        let detail =
            format!("the {name} encoder is not loaded: {action} with --encoder {argument}");
        Error::new(ErrorKind::Unavailable, "encoder_absent", detail)
    }
}

fn unknown(name: &str, or_else: &str) -> Error {
    let names = EsmVariant::ALL.map(EsmVariant::name).join(", ");
    Error::unusable(
        "unknown_encoder",
        format!("{} is no encoder: use {}, {names}{or_else}", quoted(name), Encoder::WAVELET),
    )
}
