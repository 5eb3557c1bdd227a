//! Turns the crates' errors into the exceptions of `hashlife._errors`.

use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError, PyValueError};
use pyo3::{PyErr, import_exception};

import_exception!(hashlife._errors, Error);
import_exception!(hashlife._errors, MemoryLimitError);
import_exception!(hashlife._errors, PatternError);
import_exception!(hashlife._errors, PatternWarning);
import_exception!(hashlife._errors, RuleError);
import_exception!(hashlife._errors, TimeLimitError);
import_exception!(hashlife._errors, TooLargeError);

pub type Result<T> = std::result::Result<T, Raise>;

/// An exception that `?` can make from any of the crates' errors, without the GIL.
pub struct Raise(PyErr);

/// For an argument that makes no sense whatever the pattern is.
pub fn invalid(message: impl Into<String>) -> Raise {
    Raise(PyValueError::new_err(message.into()))
}

impl From<Raise> for PyErr {
    fn from(raise: Raise) -> Self {
        raise.0
    }
}

impl From<PyErr> for Raise {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

fn from_engine(error: &hashlife_core::Error, message: String) -> Raise {
    use hashlife_core::Error::{Interrupted, OutOfMemory, TimeLimit, TooLarge, Unsupported, WrongResult};
    Raise(match error {
        OutOfMemory { .. } => MemoryLimitError::new_err(message),
        TimeLimit => TimeLimitError::new_err(message),
        TooLarge => TooLargeError::new_err(message),
        Interrupted => PyKeyboardInterrupt::new_err(()),
        Unsupported(_) | WrongResult { .. } => Error::new_err(message),
        _ => PatternError::new_err(message),
    })
}

impl From<hashlife_core::Error> for Raise {
    fn from(error: hashlife_core::Error) -> Self {
        from_engine(&error, error.to_string())
    }
}

impl From<hashlife_io::Error> for Raise {
    fn from(error: hashlife_io::Error) -> Self {
        let message = error.to_string();
        match error {
            hashlife_io::Error::Engine { source, .. } => from_engine(&source, message),
            // From a number, OSError picks its subclass and words its own message.
            hashlife_io::Error::Io { name, source, .. } => Self(match source.raw_os_error().filter(|_| cfg!(unix)) {
                Some(number) => {
                    let cause = source.to_string().replace(&format!(" (os error {number})"), "");
                    PyOSError::new_err((number, cause, name))
                }
                None => std::io::Error::new(source.kind(), message).into(),
            }),
            _ => Self(PatternError::new_err(message)),
        }
    }
}

impl From<hashlife_view::Error> for Raise {
    fn from(error: hashlife_view::Error) -> Self {
        match error {
            hashlife_view::Error::Engine(error) => error.into(),
            _ => invalid(error.to_string()),
        }
    }
}

impl From<hashlife_analysis::Error> for Raise {
    fn from(error: hashlife_analysis::Error) -> Self {
        match error {
            hashlife_analysis::Error::Engine(error) => error.into(),
            hashlife_analysis::Error::Invalid(cause) => invalid(cause),
            hashlife_analysis::Error::Stopped(hashlife_core::Stop::TimeLimit) => hashlife_core::Error::TimeLimit.into(),
            hashlife_analysis::Error::Stopped(hashlife_core::Stop::MemoryLimit)
            | hashlife_analysis::Error::SoupTooLarge { .. } => Self(MemoryLimitError::new_err(error.to_string())),
            _ => Self(Error::new_err(error.to_string())),
        }
    }
}

impl From<serde_json::Error> for Raise {
    fn from(error: serde_json::Error) -> Self {
        invalid(error.to_string())
    }
}
