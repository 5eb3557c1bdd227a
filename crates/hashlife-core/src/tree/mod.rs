//! Quadtrees in the store: building them, and measuring them.

mod bounds;
mod cells;
mod digest;
mod editor;
mod layers;
mod leaves;
mod memo;
mod population;
mod shift;
mod square;

pub use digest::Digest;
pub(crate) use editor::Editor;
pub(crate) use leaves::Spread;
pub(crate) use population::Populations;
pub use square::Square;

use num_bigint::BigInt;

use crate::store::{Id, Quad};

/// A square of level `n` is 2^n cells wide.
pub(crate) type Level = u32;

/// The depth of the deepest tree: a pattern can be 2^`MAX_LEVEL` cells across.
pub const MAX_LEVEL: u32 = 1 << 16;

/// The level of the smallest root. It is above the leaves in every layout.
pub(crate) const MIN_LEVEL: Level = 6;

/// A square centred on the origin as a macrocell file's root is: its south-east child starts at (0, 1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tree {
    pub id: Id,
    /// At least [`MIN_LEVEL`].
    pub level: Level,
}

impl Tree {
    pub const EMPTY: Self = Self { id: Id::EMPTY, level: MIN_LEVEL };

    /// The four of a root's grandchildren that touch its centre, if all the others are empty.
    pub fn inner_corners(quads: &[Quad; 4]) -> Option<Quad> {
        let is_ringed = (0..16).all(|at| at / 4 + at % 4 == 3 || quads[at / 4][at % 4].is_empty());
        is_ringed.then(|| std::array::from_fn(|at| quads[at][3 - at]))
    }

    /// The position of the top-left cell.
    pub fn corner(self) -> (BigInt, BigInt) {
        let x = -(BigInt::from(1) << (self.level - 1));
        let y = &x + 1;
        (x, y)
    }
}

/// Runs one level of a recursion over a tree, on a new piece of stack if the thread's is nearly used up.
#[inline]
pub(crate) fn deep<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(96 << 10, 1 << 20, level)
}
