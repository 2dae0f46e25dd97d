//! Small jobs on files that several modules share.

use std::{
    fs,
    path::{Path, PathBuf},
};

use tempfile::TempDir;

use crate::error::{AtPath, Result};

/// A folder's entries in order; none if it cannot be read.
pub(crate) fn children(dir: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub(crate) fn remove_if_present(dir: &Path) -> Result<()> {
    if dir.exists() { fs::remove_dir_all(dir).at(dir) } else { Ok(()) }
}

/// A private folder that is removed when dropped.
pub(crate) fn scratch() -> Result<TempDir> {
    TempDir::with_prefix("ios-mcp-").at(&std::env::temp_dir())
}

/// Where a path really leads, though it need not exist; `None` for a dangling link, or `..` after a folder that is not there.
pub fn real_path(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok())?;
    let mut real = existing.canonicalize().ok()?;
    let rest = path.strip_prefix(existing).ok()?;
    real.extend(rest);
    rest.iter().all(|part| part != "..").then_some(real)
}

/// Whether a path stays inside a folder, through every `..` and link.
pub fn is_inside(path: &Path, folder: &Path) -> bool {
    real_path(path).zip(real_path(folder)).is_some_and(|(path, folder)| path.starts_with(folder))
}
