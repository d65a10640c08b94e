//! The model file: safetensors, with a format version, a digest and a card in its metadata.
//!
//! The digest is the SHA-256 of the whole file, taken with the digest's own digits set to `0`.

use std::collections::HashMap;
use std::ops::Range;

use bytemuck::Pod;
use half::f16;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensorError, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use super::Card;
use crate::error::{Error, Result};

/// The layout that this version writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 1;

/// Safetensors keeps metadata unordered, so the same bytes need all of it under one key.
const METADATA_KEY: &str = "residua";
const DIGEST_PREFIX: &str = "sha256:";
const BLANK_DIGEST: [u8; 64] = [b'0'; 64];

#[derive(Serialize, Deserialize)]
struct Envelope<C> {
    format_version: u32,
    // Ahead of the card, so that no text of the user's can be taken for it.
    digest: String,
    card: C,
}

/// A number that tensors hold.
pub trait Element: Pod {
    /// Its name in the file.
    const DTYPE: Dtype;
    /// Whether it is a finite number.
    fn is_sound(self) -> bool {
        true
    }
}

impl Element for u8 {
    const DTYPE: Dtype = Dtype::U8;
}

impl Element for u32 {
    const DTYPE: Dtype = Dtype::U32;
}

impl Element for f16 {
    const DTYPE: Dtype = Dtype::F16;
    fn is_sound(self) -> bool {
        self.is_finite()
    }
}

impl Element for f32 {
    const DTYPE: Dtype = Dtype::F32;
    fn is_sound(self) -> bool {
        self.is_finite()
    }
}

/// The error for a model file that cannot be trusted.
pub fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::unusable(
        "invalid_model",
        format!("not a usable model file: {cause}; copy or train it again"),
    )
}

fn unwritable(cause: impl std::fmt::Display) -> Error {
    Error::internal(format!("the model could not be written: {cause}"))
}

/// Where a file's digest is written, and what it should be.
fn locate_digest(bytes: &[u8]) -> Option<(Range<usize>, String)> {
    let start = memchr::memmem::find(bytes, DIGEST_PREFIX.as_bytes())? + DIGEST_PREFIX.len();
    let place = start..start + BLANK_DIGEST.len();
    let hash = Sha256::new().chain_update(&bytes[..start]).chain_update(BLANK_DIGEST);
    Some((place.clone(), hex::encode(hash.chain_update(bytes.get(place.end..)?).finalize())))
}

/// Writes a model file's digest into it.
pub fn seal(bytes: &mut [u8]) {
    if let Some((place, digest)) = locate_digest(bytes) {
        bytes[place].copy_from_slice(digest.as_bytes());
    }
}

/// Collects a model's tensors.
#[derive(Default)]
pub struct TensorWriter {
    tensors: Vec<(&'static str, Dtype, Vec<usize>, Vec<u8>)>,
}

impl TensorWriter {
    /// Adds a tensor, in row-major order.
    pub fn add<T: Element>(&mut self, name: &'static str, shape: &[usize], values: &[T]) {
        self.tensors.push((name, T::DTYPE, shape.to_vec(), bytemuck::cast_slice(values).to_vec()));
    }

    /// Adds names or small structures, as the bytes of their JSON.
    pub fn add_json(&mut self, name: &'static str, value: &impl Serialize) -> Result<()> {
        let bytes = serde_json::to_vec(value).map_err(unwritable)?;
        self.add(name, &[bytes.len()], &bytes);
        Ok(())
    }

    pub(super) fn finish(self, card: &Card) -> Result<Vec<u8>> {
        let digest = format!("{DIGEST_PREFIX}{}", String::from_utf8_lossy(&BLANK_DIGEST));
        let envelope =
            serde_json::to_string(&Envelope { format_version: FORMAT_VERSION, digest, card })
                .map_err(unwritable)?;
        let views = self.tensors.iter().map(|(name, dtype, shape, bytes)| {
            Ok((*name, TensorView::new(*dtype, shape.clone(), bytes)?))
        });
        let views: Vec<_> = views.collect::<Result<_, SafeTensorError>>().map_err(unwritable)?;
        let metadata = HashMap::from([(METADATA_KEY.to_owned(), envelope)]);
        let mut bytes = safetensors::serialize(views, Some(metadata)).map_err(unwritable)?;
        seal(&mut bytes);
        Ok(bytes)
    }
}

/// The tensors of a file whose digest has been checked.
pub struct TensorReader<'a>(SafeTensors<'a>);

impl<'a> TensorReader<'a> {
    /// Gives a file's digest, its card and its tensors.
    pub(super) fn open(bytes: &'a [u8]) -> Result<(String, Card, Self)> {
        let unparsed =
            |cause| damaged(format!("it is truncated, altered or of another kind ({cause})"));
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(unparsed)?;
        let envelope = header.metadata().as_ref().and_then(|metadata| metadata.get(METADATA_KEY));
        let envelope =
            envelope.ok_or_else(|| damaged("it holds tensors, but residua did not write it"))?;
        check_version(envelope)?;
        let Envelope::<&RawValue> { digest, card, .. } =
            serde_json::from_str(envelope).map_err(damaged)?;
        if locate_digest(bytes)
            .is_none_or(|(_, actual)| digest.strip_prefix(DIGEST_PREFIX) != Some(&actual))
        {
            return Err(damaged("its digest does not match, so it was altered after training"));
        }
        let card = serde_json::from_str(card.get()).map_err(damaged)?;
        Ok((digest, card, Self(SafeTensors::deserialize(bytes).map_err(unparsed)?)))
    }

    /// A tensor of finite numbers, which must have this shape.
    pub fn get<T: Element>(&self, name: &str, shape: &[usize]) -> Result<Vec<T>> {
        let tensor = self.0.tensor(name).map_err(damaged)?;
        if tensor.dtype() != T::DTYPE || tensor.shape() != shape {
            return Err(damaged(format!("{name} is not {} of shape {shape:?}", T::DTYPE)));
        }
        let values: Vec<T> = bytemuck::pod_collect_to_vec(tensor.data());
        if !values.iter().fold(true, |is_sound, value| is_sound & value.is_sound()) {
            return Err(damaged(format!("{name} holds a number that is not finite")));
        }
        Ok(values)
    }

    /// The length of a tensor's first axis.
    pub fn rows(&self, name: &str) -> Result<usize> {
        Ok(self.0.tensor(name).map_err(damaged)?.shape().first().copied().unwrap_or(0))
    }

    /// What [`TensorWriter::add_json`] wrote.
    pub fn get_json<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let tensor = self.0.tensor(name).map_err(damaged)?;
        serde_json::from_slice(tensor.data()).map_err(|cause| damaged(format!("{name}: {cause}")))
    }
}

/// Comes before any other check, since a later format may change all else.
fn check_version(envelope: &str) -> Result<()> {
    #[derive(Deserialize)]
    struct Versioned {
        format_version: u32,
    }
    let Versioned { format_version } = serde_json::from_str(envelope).map_err(damaged)?;
    if format_version <= FORMAT_VERSION {
        return Ok(());
    }
    let detail = format!(
        "this model file has format version {format_version}, which is newer than the \
         {FORMAT_VERSION} that this program reads: upgrade residua"
    );
    Err(Error::unusable("newer_model", detail))
}
