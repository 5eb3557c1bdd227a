//! Where a path leads: through links, to a file that another path names too, or to a stream.

use std::path::{Path, PathBuf};
use std::{fs, iter};

/// Whether two paths lead to one regular file, or to the place of one that does not exist yet.
pub fn is_same_file(a: impl AsRef<Path>, b: impl AsRef<Path>) -> bool {
    let (a, b) = (a.as_ref(), b.as_ref());
    if a.exists() || b.exists() {
        // Opening a pipe to look at it would wait for its other end.
        return a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false);
    }
    let (a, b) = (behind_links(a), behind_links(b));
    a.file_name() == b.file_name() && same_file::is_same_file(folder_of(&a), folder_of(&b)).unwrap_or(false)
}

/// Whether `path` is written in place and never replaced: a device, a pipe, or an open descriptor such as `/dev/stdout`.
pub fn is_stream(path: impl AsRef<Path>) -> bool {
    path.as_ref().metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
        || descriptor(path.as_ref()).is_some()
}

/// The number of the process's open descriptor that `path` stands for.
pub(crate) fn descriptor(path: &Path) -> Option<u32> {
    let ours = ["/dev/fd", "/proc/self/fd"].map(|folder| fs::canonicalize(folder).ok());
    let is_ours = |step: &PathBuf| folder_of(step).canonicalize().is_ok_and(|folder| ours.contains(&Some(folder)));
    links(path).find(is_ours)?.file_name()?.to_str()?.parse().ok()
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that `path` leads to, which need not exist yet. Renaming onto a link would replace the link.
pub(crate) fn behind_links(path: &Path) -> PathBuf {
    links(path).last().unwrap_or_default()
}

fn links(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let follow = |path: &PathBuf| Some(path.parent()?.join(fs::read_link(path).ok()?));
    iter::successors(Some(path.to_owned()), follow).take(40)
}
