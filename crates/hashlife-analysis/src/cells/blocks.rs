//! The 3×3 block round a cell, numbered as [`Rule::transition`](hashlife_core::Rule::transition) takes it.

use hashlife_core::Orientation;
use rustc_hash::FxHashMap;

use super::list::Cells;
use super::point::{Point, ones};

/// Each cell that is alive or has a live neighbour, with its 3×3 block.
pub(crate) fn blocks_of(cells: &Cells) -> FxHashMap<Point, u16> {
    let mut blocks = FxHashMap::default();
    for (at, bit) in cells.points().flat_map(|at| (0..9).map(move |bit| (at, bit))) {
        *blocks.entry(at + Point::new(bit % 3 - 1, bit / 3 - 1)).or_default() |= 1 << bit;
    }
    blocks
}

/// A block after a turn about its centre, unless one of its cells leaves it.
pub(crate) fn turned_block(block: u16, orientation: Orientation) -> Option<u16> {
    ones(block.into()).try_fold(0, |all, bit| {
        let (x, y) = orientation.apply((1 - bit as i64 % 3, 1 - bit as i64 / 3));
        (x.abs().max(y.abs()) <= 1).then(|| all | 1 << (3 * (1 - y) + 1 - x))
    })
}
