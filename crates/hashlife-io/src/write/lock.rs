//! Keeps two processes from saving over each other's work.
//!
//! A save replaces the file, so the lock is on another beside it, `FILE.in-use`. The system drops a lock with its
//! process, so one of these that a `kill -9` leaves behind means nothing.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::save::{explain, named, remove_partials, stem};
use crate::Result;
use crate::base::paths::behind_links;

/// The sole right to a file that is saved again and again, such as a checkpoint. It lasts until it is dropped.
#[derive(Debug)]
#[must_use]
pub struct FileLock {
    path: PathBuf,
    lock: File,
    is_enforced: bool,
}

impl FileLock {
    /// Locks the file that `path` leads to, which need not exist, or gives `None` if it is locked already.
    ///
    /// The partial files of an earlier holder that was killed while it saved are removed.
    pub fn take(path: impl AsRef<Path>) -> Result<Option<FileLock>> {
        named(path.as_ref(), |path| {
            let file = behind_links(path);
            let path = Self::path_for(&file);
            loop {
                let lock = open(&path)?;
                let is_enforced = match lock.try_lock() {
                    Err(TryLockError::WouldBlock) => return Ok(None),
                    locked => locked.is_ok(),
                };
                // The last holder may have removed it since we opened it.
                if is_at(&lock, &path)? {
                    if is_enforced {
                        remove_partials(&file, |_| true);
                    }
                    return Ok(Some(FileLock { path, lock, is_enforced }));
                }
            }
        })
    }

    /// The file beside `path` that holds the lock.
    pub fn path_for(path: impl AsRef<Path>) -> PathBuf {
        let file = behind_links(path.as_ref());
        file.with_file_name(format!("{}.in-use", stem(&file)))
    }

    /// Whether others are kept out. Some network file systems have no locks.
    pub fn is_enforced(&self) -> bool {
        self.is_enforced
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        if is_at(&self.lock, &self.path).unwrap_or(false) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn open(path: &Path) -> io::Result<File> {
    match OpenOptions::new().write(true).create(true).truncate(false).open(path) {
        // Another user's run made it.
        Err(error) if error.kind() == ErrorKind::PermissionDenied => File::open(path).map_err(|_| error),
        opened => opened.map_err(explain),
    }
}

fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    match Handle::from_path(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        found => Ok(found? == Handle::from_file(file.try_clone()?)?),
    }
}
