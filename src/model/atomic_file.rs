//! A file that appears whole or not at all.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile};

use crate::error::{Error, Result};

/// A destination for bytes that are yet to be computed.
#[derive(Debug)]
pub struct AtomicFile(PathBuf);

impl AtomicFile {
    /// Checks that `path` can be written, so that no long computation ends in that surprise.
    pub fn new(path: &Path) -> Result<Self> {
        let file = Self(path.to_owned());
        file.draft().map_err(|cause| file.failure(&cause))?;
        Ok(file)
    }

    /// Writes `bytes` beside the destination, then moves them into place.
    pub fn write(self, bytes: &[u8]) -> Result<()> {
        let write = || {
            let mut draft = self.draft()?;
            draft.write_all(bytes)?;
            draft.as_file().sync_all()?;
            draft.persist(&self.0)?;
            Ok(())
        };
        write().map_err(|cause| self.failure(&cause))
    }

    fn draft(&self) -> io::Result<NamedTempFile> {
        if self.0.metadata().is_ok_and(|existing| !existing.is_file()) {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        let folder = self.0.parent().filter(|folder| !folder.as_os_str().is_empty());
        // Made like any other file, so that a server under another account can read it.
        Builder::new()
            .make_in(folder.unwrap_or(Path::new(".")), |path| std::fs::File::create_new(path))
    }

    fn failure(&self, cause: &io::Error) -> Error {
        Error::unusable("unwritable_file", format!("cannot write {}: {cause}", self.0.display()))
    }
}
