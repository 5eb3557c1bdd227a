//! What can go wrong with a file, and how it is told.
//!
//! A cause is found deep in a parser, which knows neither the file's name nor always the line. Each layer on the way
//! out adds what it knows, and never overwrites what an inner one said.

use std::fmt::Write as _;
use std::io;

use super::text::{Location, spelled_out};

/// The result of reading or writing.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a pattern could not be read or written.
///
/// Its `Display` is a whole message, safe for a terminal. A `name` is empty where the input or output has none.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system could not read or write a file.
    #[error("{}{source}", prefix(name, None, None))]
    #[non_exhaustive]
    Io {
        /// The file's name.
        name: String,
        /// What the system said.
        source: io::Error,
    },
    /// The input is not what it should be, or is beyond a stated limit.
    #[error("{}{}", prefix(name, *line, *column), spelled_out(cause))]
    #[non_exhaustive]
    Invalid {
        /// The file's name.
        name: String,
        /// The line of the fault, from 1.
        line: Option<u64>,
        /// The column of the fault, from 1.
        column: Option<u64>,
        /// What is wrong.
        cause: String,
    },
    /// The format cannot hold this pattern.
    #[error("{}", spelled_out(cause))]
    #[non_exhaustive]
    Unwritable {
        /// Why not, and what to use instead.
        cause: String,
    },
    /// The engine could not hold the pattern: it ran out of memory, for one.
    #[error("{}{}", prefix(name, None, None), spelled_out(&source.to_string()))]
    #[non_exhaustive]
    Engine {
        /// The file's name.
        name: String,
        /// What the engine said.
        source: hashlife_core::Error,
    },
}

/// How the cause begins if a rule cannot be found.
pub(crate) const NO_RULE: &str = "no rule named";

impl Error {
    /// Whether the input names a rule that is not built in, and whose file was not found.
    pub fn is_missing_rule(&self) -> bool {
        matches!(self, Error::Invalid { cause, .. } if cause.contains(NO_RULE))
    }

    pub(crate) fn invalid(cause: impl Into<String>) -> Error {
        let mut cause = cause.into();
        if cause.contains(char::REPLACEMENT_CHARACTER) {
            cause += "; save the file as UTF-8";
        }
        Error::Invalid { name: String::new(), line: None, column: None, cause }
    }

    pub(crate) fn unwritable(cause: impl Into<String>) -> Error {
        Error::Unwritable { cause: cause.into() }
    }

    pub(crate) fn at(mut self, place: Location) -> Error {
        // An error that has a name already is about another file.
        if let Error::Invalid { name, line: line @ None, column, .. } = &mut self
            && name.is_empty()
        {
            (*line, *column) = (Some(place.line), Some(place.column));
        }
        self
    }

    /// Adds what was assumed on the way to the fault.
    pub(crate) fn within(mut self, assumption: &str) -> Error {
        if let Error::Invalid { cause, .. } = &mut self {
            *cause += &format!(" ({assumption})");
        }
        self
    }

    pub(crate) fn in_file(mut self, file: &str) -> Error {
        if let Error::Io { name, .. } | Error::Invalid { name, .. } | Error::Engine { name, .. } = &mut self
            && name.is_empty()
        {
            *name = file.to_owned();
        }
        self
    }
}

impl From<io::Error> for Error {
    fn from(source: io::Error) -> Error {
        source
            .downcast::<hashlife_core::Error>()
            .map_or_else(|source| Error::Io { name: String::new(), source }, Error::from)
    }
}

impl From<hashlife_core::Error> for Error {
    fn from(source: hashlife_core::Error) -> Error {
        Error::Engine { name: String::new(), source }
    }
}

fn prefix(name: &str, line: Option<u64>, column: Option<u64>) -> String {
    let mut text = if name.is_empty() { String::new() } else { format!("{}: ", spelled_out(name)) };
    let _ = match (line, column) {
        (Some(line), Some(column)) => write!(text, "line {line}, column {column}: "),
        (Some(line), None) => write!(text, "line {line}: "),
        _ => Ok(()),
    };
    text
}
