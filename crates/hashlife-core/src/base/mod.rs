//! What every other folder stands on: sizes of squares, errors, and the limits on work.

pub(crate) mod bits;
mod budget;
mod engine;
mod error;
pub(crate) mod leaf;
mod machine;
mod rect;
mod reservation;
pub(crate) mod scope;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use budget::{Budget, CancelToken, Progress, Stop};
pub use engine::Engine;
pub use error::{Error, Result};
pub use machine::{address_space_limit, default_memory_limit};
pub use rect::Rect;
pub(crate) use reservation::Lender;
pub use reservation::Reservation;
pub use scope::interruptible;

/// A square of level `n` is 2^n cells wide.
pub(crate) type Level = u32;

/// The depth of the deepest tree: a pattern can be 2^`MAX_LEVEL` cells across.
pub const MAX_LEVEL: u32 = 1 << 16;

/// Runs one level of a recursion over a tree, on a new piece of stack if the thread's is nearly used up.
#[inline]
pub(crate) fn deep<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(96 << 10, 1 << 20, level)
}

/// Takes a lock whose contents a panic cannot have left half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
