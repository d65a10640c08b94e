//! A named stream of bytes, decompressed and counted as it is read.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use flate2::read::MultiGzDecoder;

use crate::error::{Error, ErrorKind, Result};
use crate::limits::Limits;

pub(super) type Stream<'a> = Box<dyn Read + Send + 'a>;

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

/// A file, an upload or standard input, with the name that errors call it by.
pub struct Input<'a> {
    name: String,
    stream: Stream<'a>,
    count: ByteCount,
}

/// The decompressed bytes read so far, shared by the inputs that one limit covers together.
#[derive(Clone, Debug, Default)]
pub struct ByteCount(Arc<AtomicUsize>);

/// An input's bytes, once decompressed.
pub(super) struct Content<'a> {
    pub stream: Stream<'a>,
    /// Whether the bytes are a ZIP archive, as a workbook is.
    pub is_zip: bool,
    pub budget: Budget,
}

/// What is left of the limit on bytes.
#[derive(Clone)]
pub(super) struct Budget {
    count: ByteCount,
    pub limits: Limits,
}

impl<'a> Input<'a> {
    /// Names a stream, which may be compressed with gzip.
    pub fn new(name: impl Into<String>, stream: impl Read + Send + 'a) -> Self {
        Self { name: name.into(), stream: Box::new(stream), count: ByteCount::default() }
    }

    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            static IS_TAKEN: AtomicBool = AtomicBool::new(false);
            if IS_TAKEN.swap(true, Ordering::Relaxed) {
                let detail = "only one input can be -, standard input: name a file for the other";
                return Err(Error::unusable("invalid_option", detail));
            }
            return Ok(Self::new("standard input", io::stdin()));
        }
        let name = path.display().to_string();
        match File::open(path) {
            Ok(file) => Ok(Self::new(name, file)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Err(Error::new(ErrorKind::NotFound, "file_not_found", "no such file").within(name))
            }
            Err(error) => Err(unreadable(error).within(name)),
        }
    }

    /// Makes this input share the limit on bytes with the others that are given `count`.
    #[must_use]
    pub fn counted_with(self, count: &ByteCount) -> Self {
        Self { count: count.clone(), ..self }
    }

    /// What errors call this input.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Hands the content to `read`, and puts this input's name on any error.
    pub(super) fn read_with<T>(
        self,
        limits: &Limits,
        read: impl FnOnce(Content<'a>, &str) -> Result<T>,
    ) -> Result<T> {
        let budget = Budget { count: self.count, limits: *limits };
        decompress(self.stream, budget)
            .and_then(|content| read(content, &self.name))
            .map_err(|error| error.within(&self.name))
    }
}

fn decompress(stream: Stream<'_>, budget: Budget) -> Result<Content<'_>> {
    let (mut magic, mut stream) = peek(stream)?;
    if magic.starts_with(GZIP_MAGIC) {
        (magic, stream) = peek(Box::new(MultiGzDecoder::new(stream)))?;
    }
    Ok(Content { stream: Box::new(budget.meter(stream)), is_zip: magic == ZIP_MAGIC, budget })
}

/// The first bytes of a stream, and the whole stream again.
fn peek(mut stream: Stream<'_>) -> Result<(Vec<u8>, Stream<'_>)> {
    let mut magic = Vec::new();
    stream.by_ref().take(ZIP_MAGIC.len() as u64).read_to_end(&mut magic).map_err(unreadable)?;
    Ok((magic.clone(), Box::new(Cursor::new(magic).chain(stream))))
}

impl Budget {
    /// A reader that fails once it has overdrawn this budget.
    pub fn meter<R: Read>(&self, reader: R) -> Metered<R> {
        Metered { reader, budget: self.clone() }
    }
}

pub(super) struct Metered<R> {
    reader: R,
    budget: Budget,
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        let total = self.budget.count.0.fetch_add(length, Ordering::Relaxed) + length;
        self.budget.limits.check_body_bytes(total).map_err(io::Error::other)?;
        Ok(length)
    }
}

/// A failure to read. One of our own errors, raised inside a reader, comes out as it went in.
pub(super) fn unreadable(error: io::Error) -> Error {
    error.downcast::<Error>().unwrap_or_else(|error| {
        let remedy = match error.kind() {
            io::ErrorKind::UnexpectedEof | io::ErrorKind::InvalidInput => {
                ": it is cut short or damaged, so fetch it again"
            }
            _ => "",
        };
        Error::malformed("unreadable_file", format!("it cannot be read ({error}){remedy}"))
    })
}
