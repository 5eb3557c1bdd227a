//! Quadtrees in the store, and the values that users hold them by: universes and patterns.

mod bounds;
mod cache;
mod cells;
mod digest;
mod editor;
mod layers;
mod leaves;
mod memo;
mod pattern;
mod population;
mod shift;
mod square;
mod universe;

pub(crate) use cache::Cache;
pub(crate) use cells::CellList;
pub use digest::Digest;
pub(crate) use editor::Editor;
pub(crate) use leaves::Spread;
pub use pattern::Pattern;
pub use square::Square;
pub use universe::{Stats, Universe, UniverseBuilder};

use num_bigint::BigInt;

use crate::base::{Level, MAX_LEVEL, deep};
use crate::store::{Id, Quad};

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
