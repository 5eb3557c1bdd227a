//! The one check, before any command starts, that it will not write over a file that it reads or has just written.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use hashlife_io::{FileLock, is_same_file, is_stream};
use same_file::Handle;

use super::{Failure, Result};

/// The files that the running command replaces.
static OUTPUTS: OnceLock<Vec<PathBuf>> = OnceLock::new();

/// What a command does with a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Input,
    /// An input that the output is made from, and may take the place of.
    Original,
    Output,
    /// It is read and written, and its own checks keep a file of another kind safe.
    Checkpoint,
    Database,
    /// A database that is only read.
    Merged,
}

struct NamedFile {
    role: Role,
    path: PathBuf,
    /// The argument that brought it in.
    name: String,
}

/// All the files that a command names, with those that are kept beside them.
#[derive(Default)]
pub struct Files(Vec<NamedFile>);

impl Files {
    /// Adds files that are called `what` in messages. `-` stands for standard input or output.
    pub fn with<P: AsRef<Path>>(mut self, role: Role, what: impl Display, paths: impl IntoIterator<Item = P>) -> Self {
        for path in paths {
            let (path, mut beside) = (path.as_ref(), Vec::new());
            match role {
                Role::Checkpoint => beside.push(FileLock::path_for(path)),
                Role::Database | Role::Merged => beside.extend(hashlife_analysis::search::Database::side_files(path)),
                _ => {}
            }
            let name = format!("{what} {}", path.display());
            let beside =
                beside.into_iter().map(|path| NamedFile { role, path, name: format!("a file that belongs to {name}") });
            self.0.extend(beside);
            self.0.push(NamedFile { role, path: path.to_owned(), name });
        }
        self
    }

    /// Refuses files that clash. Those that are written are then known to [`outputs`].
    pub fn check(self) -> Result<()> {
        use Role::{Checkpoint, Database, Input, Merged, Original, Output};
        let written =
            |entry: &&NamedFile| matches!(entry.role, Output | Checkpoint | Database) && entry.path != Path::new("-");
        for writer in self.0.iter().filter(written).filter(|entry| !is_stream(&entry.path)) {
            let is_redirected = |stream: fn() -> std::io::Result<Handle>| {
                writer.path.is_file()
                    && stream().is_ok_and(|stream| Handle::from_path(&writer.path).is_ok_and(|file| file == stream))
            };
            if is_redirected(Handle::stdout) {
                return Err(Failure::usage(format_args!("{} is also where standard output goes", writer.name)));
            }
            let clashes = |other: &&NamedFile| match (writer.role, other.role) {
                (Output | Checkpoint, Original) | (Database, Merged) => false,
                (_, Input | Original) if other.path == Path::new("-") => is_redirected(Handle::stdin),
                _ => !std::ptr::eq(writer, *other) && is_same_file(&writer.path, &other.path),
            };
            if let Some(other) = self.0.iter().find(clashes) {
                let (first, second) = if other.role == Output { (other, writer) } else { (writer, other) };
                return Err(Failure::usage(format_args!("{} would overwrite {}", first.name, second.name)));
            }
        }
        // Even to look at a database again would drop SQLite's locks on it.
        let replaced = self.0.iter().filter(written).filter(|entry| entry.role != Database);
        OUTPUTS.get_or_init(|| replaced.map(|entry| entry.path.clone()).collect());
        Ok(())
    }
}

/// The files that the running command replaces. Which rule file it reads is known only once a pattern has been opened.
pub fn outputs() -> &'static [PathBuf] {
    OUTPUTS.get().map_or(&[], Vec::as_slice)
}
