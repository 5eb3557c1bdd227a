//! What can go wrong in the core.

use super::Stop;

/// The result of an operation of this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation could not be done. The patterns that it was given are unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The live patterns do not fit in the universe's memory limit, even without any memos.
    #[error(
        "the pattern does not fit in the engine's memory limit of {}{}",
        size(*limit),
        if *is_ulimit { ", which is all that `ulimit` leaves of the address space" } else { "" }
    )]
    #[non_exhaustive]
    OutOfMemory {
        /// The limit, in bytes.
        limit: u64,
        /// Whether the process's limit on its address space is what set it.
        is_ulimit: bool,
    },
    /// A rule file's table is too large for the memory limit, once its variables and symmetries are spelled out.
    #[error("the rule's table does not fit in the engine's memory limit of {}", size(*limit))]
    #[non_exhaustive]
    RuleTooLarge {
        /// The limit, in bytes.
        limit: u64,
    },
    /// A coordinate or a number of generations is beyond 2^[`MAX_LEVEL`](crate::MAX_LEVEL).
    #[error("the pattern would be more than 2^{} cells across", crate::MAX_LEVEL)]
    TooLarge,
    /// A negative number of generations.
    #[error("a pattern cannot be run backwards")]
    Backwards,
    /// A cell in a state that the rule lacks.
    #[error("there is no state {state} in a rule with {states} states")]
    #[non_exhaustive]
    State {
        /// The cell's state.
        state: u8,
        /// How many states the rule has.
        states: u16,
    },
    /// A cell outside the rule's bounded grid.
    #[error("the pattern has cells outside the rule's bounded grid")]
    OutsideGrid,
    /// Two patterns of a rule with B0 are on different backgrounds, so their cells cannot be combined.
    #[error("one pattern is at an even generation and the other at an odd one, and this rule's background alternates")]
    Phase,
    /// An argument that the operation cannot work with. The text says why.
    #[error("{0}")]
    Argument(String),
    /// The token of the operation's [`Budget`](crate::Budget) was cancelled, or [`interruptible`](crate::interruptible)
    /// ended it.
    #[error("interrupted")]
    Interrupted,
    /// Something that this engine, rule or machine cannot do. The text says what.
    #[error("{0}")]
    Unsupported(String),
    /// The time of the operation's [`Budget`](crate::Budget) ran out.
    #[error("the time limit was reached")]
    TimeLimit,
    /// A hook tried to make a pattern in the universe whose operation had called it.
    #[error("a hook cannot make patterns in the universe that is waiting for it")]
    Reentered,
    /// A [`Device`](crate::Device) has stopped working. A run goes on without it, so only the device reports this.
    #[error("the device was lost: {0}")]
    DeviceLost(String),
    /// A check on the processor showed that a [`Device`](crate::Device) cannot be trusted.
    #[error("{device} {fault}, so its driver or hardware is faulty and its earlier results may be wrong; use the CPU")]
    #[non_exhaustive]
    WrongResult {
        /// The name of the hardware.
        device: String,
        /// What it did.
        fault: String,
    },
}

impl Error {
    /// [`Self::WrongResult`]. The fault follows the device's name in a sentence.
    pub fn wrong_result(device: &str, fault: &str) -> Self {
        Self::WrongResult { device: device.to_owned(), fault: fault.to_owned() }
    }

    /// The limit that was reached, if that is all that went wrong.
    pub fn stop(&self) -> Option<Stop> {
        match self {
            Self::OutOfMemory { .. } | Self::RuleTooLarge { .. } => Some(Stop::MemoryLimit),
            Self::Interrupted => Some(Stop::Cancelled),
            Self::TimeLimit => Some(Stop::TimeLimit),
            _ => None,
        }
    }
}

fn size(bytes: u64) -> String {
    if bytes < 1 << 20 { format!("{} KiB", bytes >> 10) } else { format!("{} MiB", bytes >> 20) }
}
