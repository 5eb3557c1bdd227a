//! The one way to save: whatever fails and whenever, a file is either as it was or wholly new.
//!
//! The new contents go to `FILE.NUMBER.partial` beside the file, which is synced and then renamed. Its writer
//! holds a lock on it, so one without a lock was left by a process that was killed.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process;

use tempfile::NamedTempFile;

use crate::base::paths::{behind_links, folder_of, is_stream};
use crate::{Error, Result};

const PARTIAL: &str = ".partial";

/// Calls `write` on a temporary file beside `path`, and once that is on the disk renames it to `path`.
///
/// A failure at any point leaves an existing file as it was. Links are followed, and the permissions and the owner are
/// kept. A device, a pipe or an open descriptor such as `/dev/stdout` is written directly.
pub fn write_atomically(path: impl AsRef<Path>, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    named(path.as_ref(), |path| {
        if is_stream(path) {
            return write(&mut open_stream(path)?);
        }
        let path = behind_links(path);
        finished(partial(&path)?, write)?.persist(&path)?;
        sync_folder(&path);
        Ok(())
    })
}

/// As [`write_atomically`], but fails with [`ErrorKind::AlreadyExists`] rather than replace anything.
pub(crate) fn write_new(path: impl AsRef<Path>, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    named(path.as_ref(), |path| {
        if path.symlink_metadata().is_ok() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        finished(partial(path)?, write)?.persist_noclobber(path)?;
        sync_folder(path);
        Ok(())
    })
}

/// Opens a file for rows that should be there as soon as they are known. It starts empty, unless it is a [stream](is_stream).
pub fn create_streamed(path: impl AsRef<Path>) -> Result<File> {
    named(path.as_ref(), |path| if is_stream(path) { open_stream(path) } else { File::create(path) })
}

/// Finds now, and not after a long run, that [`write_atomically`] could not create or replace `path`.
///
/// It also removes what processes that were killed while they saved it have left.
pub fn check_writable(path: impl AsRef<Path>) -> Result<()> {
    named(path.as_ref(), |path| match path.is_dir() {
        true => Err(ErrorKind::IsADirectory.into()),
        false if is_stream(path) => Ok(()),
        false => {
            partial(&behind_links(path)).map(drop).inspect(|()| remove_partials(&behind_links(path), is_abandoned))
        }
    })
}

/// Removes this process's unfinished copy of `path`, for one that must end in the middle of a save.
pub fn abandon_save(path: impl AsRef<Path>) {
    let path = behind_links(path.as_ref());
    let _ = fs::remove_file(path.with_file_name(format!("{}.{}{PARTIAL}", stem(&path), process::id())));
}

pub(crate) fn named<T>(path: &Path, work: impl FnOnce(&Path) -> io::Result<T>) -> Result<T> {
    work(path).map_err(|error| Error::from(error).in_file(&path.to_string_lossy()))
}

fn open_stream(path: &Path) -> io::Result<File> {
    // Opened anew, a redirected file would have a second position, and what is printed next would overwrite ours.
    #[cfg(unix)]
    match crate::base::paths::descriptor(path) {
        Some(1) => return Ok(std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?.into()),
        Some(2) => return Ok(std::os::fd::AsFd::as_fd(&io::stderr()).try_clone_to_owned()?.into()),
        _ => {}
    }
    OpenOptions::new().append(true).open(path)
}

/// A new, empty file beside `path`, with the owner and the permissions of any file that is there.
fn partial(path: &Path) -> io::Result<NamedTempFile> {
    let existing = path.metadata().ok();
    if existing.as_ref().is_some_and(|existing| existing.permissions().readonly()) {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    // Opened here, because tempfile's own are private to their owner and its errors name the temporary file.
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
    let mut number = u64::from(process::id());
    let partial = loop {
        let name = format!("{}.{number}{PARTIAL}", stem(path));
        match tempfile::Builder::new().prefix(&name).rand_bytes(0).make_in(folder_of(path), create) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            made => break made.map_err(explain)?,
        }
    };
    // Where there are no locks, nothing is taken for abandoned.
    let _ = partial.as_file().try_lock();
    existing.inspect(|existing| inherit(partial.as_file(), existing));
    Ok(partial)
}

/// Says what it means that a new file is not found.
pub(crate) fn explain(error: io::Error) -> io::Error {
    match error.kind() {
        ErrorKind::NotFound => io::Error::new(ErrorKind::NotFound, "its directory does not exist"),
        _ => error,
    }
}

/// Only root may give a file away, and some file systems keep neither owners nor permissions.
fn inherit(file: &File, existing: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(file, None, Some(existing.gid()));
        let _ = fchown(file, Some(existing.uid()), None);
    }
    let _ = file.set_permissions(existing.permissions());
}

fn finished(mut partial: NamedTempFile, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<NamedTempFile> {
    write(partial.as_file_mut())?;
    partial.as_file().sync_all()?;
    Ok(partial)
}

/// Makes a rename survive a power cut. The file is whole either way, and not every system can do it.
fn sync_folder(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

/// An empty file may be one whose writer is about to lock it.
fn is_abandoned(partial: &Path) -> bool {
    let has_contents = partial.metadata().is_ok_and(|found| found.is_file() && found.len() > 0);
    has_contents && File::open(partial).is_ok_and(|file| file.try_lock().is_ok())
}

/// Removes the partial files beside `path` that pass a test.
pub(crate) fn remove_partials(path: &Path, test: fn(&Path) -> bool) {
    let prefix = format!("{}.", stem(path));
    for entry in fs::read_dir(folder_of(path)).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let number = name.to_str().and_then(|name| name.strip_prefix(&prefix)?.strip_suffix(PARTIAL));
        if number.is_some_and(|number| number.parse::<u32>().is_ok()) && test(&entry.path()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// As much of a file's name as leaves room for an ending.
pub(crate) fn stem(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.char_indices().take_while(|&(at, _)| at < 220).map(|(_, c)| c).collect()
}
