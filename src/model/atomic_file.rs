//! An output file that is checked before the work, and written whole after it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::whole_file::{draft_beside, write_whole};

/// A destination for bytes that are yet to be computed.
#[derive(Debug)]
pub struct AtomicFile(PathBuf);

impl AtomicFile {
    /// Checks that `path` can be written, so that no long computation ends in that surprise.
    pub fn new(path: &Path) -> Result<Self> {
        let file = Self(path.to_owned());
        draft_beside(path).map_err(|cause| file.failure(&cause))?;
        Ok(file)
    }

    /// Writes `bytes` beside the destination, then moves them into place.
    pub fn write(self, bytes: &[u8]) -> Result<()> {
        write_whole(&self.0, |file| file.write_all(bytes).and_then(|()| file.sync_all()))
            .map_err(|cause| self.failure(&cause))
    }

    fn failure(&self, cause: &io::Error) -> Error {
        Error::unusable("unwritable_file", format!("cannot write {}: {cause}", self.0.display()))
    }
}
