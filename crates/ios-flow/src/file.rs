//! Writes a user's file whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// Linux's own limit.
const MAX_LINKS: usize = 40;
/// The umask narrows this, as it does for any new file.
const NEW_FILE: u32 = 0o666;

/// Writes a file, and its folders if need be. If that fails, the file that was there is as it was.
///
/// The file keeps its permissions, and a link to it stays a link. A pipe or a device is written directly.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if is_stream(path) {
        return fs::write(path, bytes);
    }
    let path = behind_links(path)?;
    // Opening it refuses a read-only file, which a rename would not.
    let permissions = match File::options().write(true).open(&path) {
        Ok(old) => Some(old.metadata()?.permissions()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    draft(&path, bytes, permissions)?.persist(&path)?;
    Ok(())
}

/// Whether a path is written to as it is, and not replaced.
pub(crate) fn is_stream(path: &Path) -> bool {
    let is_special = path.metadata().is_ok_and(|found| !found.is_file());
    // These may lead to a plain file that a shell has open, which must stay the same file.
    is_special || ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|open| path.starts_with(open))
}

/// Puts a plain file with these permissions in place of whatever is there.
pub fn replace_with(path: &Path, bytes: &[u8], permissions: Permissions) -> io::Result<()> {
    draft(path, bytes, Some(permissions))?.persist(path)?;
    Ok(())
}

/// As [`replace`], but fails if anything is there already.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    draft(path, bytes, None)?.persist_noclobber(path)?;
    Ok(())
}

fn draft(path: &Path, bytes: &[u8], kept: Option<Permissions>) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let at_most = kept.clone().unwrap_or(Permissions::from_mode(NEW_FILE));
    let draft = tempfile::Builder::new().permissions(at_most).tempfile_in(folder)?;
    let mut file = draft.as_file();
    if let Some(kept) = kept {
        file.set_permissions(kept)?;
    }
    file.write_all(bytes)?;
    file.sync_all()?;
    Ok(draft)
}

/// Where a path leads, whether or not a file is there yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = path.read_link() else { return Ok(path) };
        path = path.with_file_name("").join(target);
    }
    Err(io::Error::other("its links lead in a circle"))
}

#[cfg(test)]
mod tests {
    use std::io::Read;
    use std::os::unix::fs::symlink;

    use super::*;

    fn mode(path: &Path) -> u32 {
        path.metadata().unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn the_old_file_is_never_written_to_and_its_permissions_and_links_last() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
        fs::write(&file, "old").unwrap();
        symlink("file", &link).unwrap();
        for permissions in [0o600, 0o777] {
            fs::set_permissions(&file, Permissions::from_mode(permissions)).unwrap();
            let (mut held, was, mut is) = (File::open(&file).unwrap(), fs::read(&file).unwrap(), Vec::new());
            replace(&link, permissions.to_string().as_bytes()).unwrap();
            held.read_to_end(&mut is).unwrap();
            assert_eq!((is, fs::read_to_string(&file).unwrap()), (was, permissions.to_string()));
            assert_eq!(mode(&file), permissions);
        }
        assert!(link.is_symlink());
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }

    #[test]
    fn a_new_file_is_like_any_other_and_create_replaces_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let [usual, link, file, circle] =
            ["usual", "link", "a/b", "circle"].map(|name| folder.path().join(name));
        fs::write(&usual, "usual").unwrap();
        symlink("a/b", &link).unwrap();
        symlink("circle", &circle).unwrap();
        replace(&link, b"new").unwrap();
        assert_eq!(mode(&file), mode(&usual));
        assert_eq!(create(&file, b"newer").unwrap_err().kind(), io::ErrorKind::AlreadyExists);
        assert_eq!(fs::read(&file).unwrap(), b"new");
        assert!(replace(&circle, b"new").is_err());
    }
}
