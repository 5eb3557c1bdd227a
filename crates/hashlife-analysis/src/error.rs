//! What can go wrong in an analysis.

use hashlife_core::Stop;

/// The result of an operation of this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an analysis could not be done. Reaching a limit is not an error: results say where they stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The engine refused.
    #[error(transparent)]
    Engine(#[from] hashlife_core::Error),
    /// A request that makes no sense. The text says why.
    #[error("{0}")]
    Invalid(String),
    /// A request for random soups lacks a seed or their number.
    #[error("a search of random soups needs both a seed and a number of soups")]
    NoSeed,
    /// All of a search's first soups are undecided, so it would take for ever.
    #[error("{undecided} of {soups} soups did not settle within the budget, so {rule} probably explodes")]
    #[non_exhaustive]
    Explosive {
        /// The rule.
        rule: String,
        /// The soups that were undecided.
        undecided: u64,
        /// The soups that the searcher had run.
        soups: u64,
    },
    /// A soup needs more memory than a searcher has.
    #[error("the soup {id:?} does not fit in the memory limit")]
    #[non_exhaustive]
    SoupTooLarge {
        /// The soup's id.
        id: String,
    },
    /// A search's ledger or database could not be read or written, or is not the one for this search.
    #[error("{name}: {cause}")]
    Database {
        /// The path of its file.
        name: String,
        /// What is wrong.
        cause: String,
    },
    /// A limit ended work that has no partial result to give.
    #[error("stopped: {}", .0.name())]
    Stopped(Stop),
}

impl Error {
    /// The limit that was reached, if that is all that went wrong.
    pub fn stop(&self) -> Option<Stop> {
        match self {
            Self::Engine(error) => error.stop(),
            Self::Stopped(stop) => Some(*stop),
            _ => None,
        }
    }

    /// The limit that was reached, or else the error.
    pub(crate) fn into_stop(self) -> Result<Stop> {
        self.stop().ok_or(self)
    }
}
