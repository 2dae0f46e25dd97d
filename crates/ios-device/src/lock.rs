//! Locks between processes, which the system frees however their holder ends.

use std::{
    fs::{self, File, TryLockError},
    io::Write,
    path::{Path, PathBuf},
};

use crate::error::{AtPath, Result};

/// Exclusive use of a name, until dropped.
#[derive(Debug)]
pub(crate) struct Lock(File);

impl Lock {
    /// Takes the lock, or returns `None` if it is held.
    pub fn take(dir: &Path, name: &str) -> Result<Option<Self>> {
        fs::create_dir_all(dir).at(dir)?;
        let path = lock_file(dir, name);
        let mut file = File::options().create(true).append(true).open(&path).at(&path)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(error)) => return Err(error).at(&path),
        }
        file.set_len(0).and_then(|()| write!(file, "{}", std::process::id())).at(&path)?;
        Ok(Some(Self(file)))
    }

    /// Says what the lock is held for.
    pub fn note(&mut self, purpose: &str) {
        // Only a reader of the note loses by a failure.
        let _ = write!(self.0, " {purpose}");
    }

    /// The process that last took the lock.
    pub fn holder(dir: &Path, name: &str) -> Option<u32> {
        fs::read_to_string(lock_file(dir, name)).ok()?.split(' ').next()?.parse().ok()
    }

    /// The note of a lock that is held now.
    pub fn purpose(dir: &Path, name: &str) -> Option<String> {
        let path = lock_file(dir, name);
        let Err(TryLockError::WouldBlock) = File::open(&path).ok()?.try_lock_shared() else { return None };
        Some(fs::read_to_string(path).ok()?.split_once(' ')?.1.to_owned())
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while a child that another thread is spawning shares the descriptor.
        let _ = self.0.unlock();
    }
}

fn lock_file(dir: &Path, name: &str) -> PathBuf {
    let safe = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '-' });
    dir.join(safe.take(200).collect::<String>() + ".lock")
}
