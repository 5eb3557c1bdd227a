//! How a command ends: its exit status and, for a failure, what to tell the user.

use std::error::Error;
use std::fmt::Display;
use std::{io, iter};

use hashlife_core::Stop;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// The exit statuses, on which scripts depend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    /// Bad input, or a file that could not be read or written.
    BadInput = 1,
    Usage = 2,
    /// Stopped early by a time or memory limit.
    Stopped = 3,
    /// The answer to the user's question is no.
    No = 4,
    Interrupted = 130,
}

impl Status {
    /// The status of a command made of two parts: the graver of theirs.
    pub fn and(self, other: Self) -> Self {
        let gravest_first = [Self::Interrupted, Self::Usage, Self::BadInput, Self::Stopped, Self::No];
        gravest_first.into_iter().find(|status| [self, other].contains(status)).unwrap_or(Self::Done)
    }
}

impl From<Stop> for Status {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Done => Self::Done,
            Stop::Cancelled => Self::Interrupted,
            _ => Self::Stopped,
        }
    }
}

/// Why a command could not go on. Any error converts into one.
#[derive(Debug)]
pub struct Failure {
    pub status: Status,
    pub message: String,
}

impl Failure {
    /// Bad input, or trouble with a file.
    pub fn new(message: impl Display) -> Self {
        Self { status: Status::BadInput, message: message.to_string() }
    }

    /// Arguments that make no sense together.
    pub fn usage(message: impl Display) -> Self {
        Self { status: Status::Usage, message: message.to_string() }
    }

    /// Says what was being done, or to which file.
    pub fn context(self, context: impl Display) -> Self {
        Self { message: format!("{context}: {}", self.message), ..self }
    }
}

impl<E: Error + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        let mut failure = Self::new(&error);
        for cause in iter::successors(Some(&error as &dyn Error), |&error| error.source()) {
            let text = cause.to_string();
            if !failure.message.contains(&text) {
                failure.message = format!("{}: {text}", failure.message);
            }
            if cause.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
                // The reader has all that it wanted, as in `hashlife ... | head`.
                failure.status = Status::Done;
            }
            let stop = cause.downcast_ref().and_then(hashlife_analysis::Error::stop);
            let stop = stop.or(cause.downcast_ref().and_then(hashlife_core::Error::stop));
            failure.status = stop.map_or(failure.status, Status::from);
            if stop == Some(Stop::MemoryLimit) {
                failure.message += &format!("; it needs a larger {}", super::memory::binding_limit());
            }
        }
        failure
    }
}
