//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::{Builder, NamedTempFile};

/// Makes a file, and its folder, so that no reader finds it half written.
pub fn write_whole(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let mut draft = draft_beside(path)?;
    fill(draft.as_file_mut())?;
    draft.persist(path)?;
    Ok(())
}

/// A temporary file that can be renamed to `path`.
pub fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    if path.metadata().is_ok_and(|existing| !existing.is_file()) {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // Unlike tempfile's own, a plainly created file is as readable as the user's others.
    Builder::new().make_in(folder, |path| File::create_new(path))
}
