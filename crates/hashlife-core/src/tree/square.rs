//! The public, read-only view of a quadtree.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::{Level, Tree};
use crate::store::{Id, View};

/// A square of a pattern's quadtree, from the root down to single cells.
///
/// Comparing and hashing take constant time, so squares serve as keys for the memo of a fold. Equal squares have
/// equal cells. From level 5 up, the converse holds too within one universe.
///
/// Reading takes no lock, so it can go on while another thread steps the universe. A tree can be
/// [`MAX_LEVEL`](crate::MAX_LEVEL) levels deep, which is more than a plain recursion has stack for.
///
/// ```
/// use hashlife_core::{Rule, Square, Universe};
///
/// fn count(square: Square<'_>) -> u32 {
///     match square.level() {
///         _ if square.is_empty() => 0,
///         3 => square.bits().count_ones(),
///         _ => square.children().into_iter().map(count).sum(),
///     }
/// }
///
/// let blinker = Universe::new(Rule::default())?.pattern([(0, 0), (1, 0), (2, 0)])?;
/// assert_eq!(count(blinker.quadtree()), 3);
/// # Ok::<(), hashlife_core::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Square<'a> {
    view: View<'a>,
    id: Id,
    level: Level,
    /// The position within the leaf, for a square that is smaller than one.
    x: u8,
    y: u8,
}

impl<'a> Square<'a> {
    pub(crate) fn new(view: View<'a>, tree: Tree) -> Self {
        Self { view, id: tree.id, level: tree.level, x: 0, y: 0 }
    }

    /// The square is 2^level cells wide.
    pub fn level(self) -> u32 {
        self.level
    }

    /// Whether every cell is in state 0.
    pub fn is_empty(self) -> bool {
        self.id.is_empty()
    }

    /// The quarters: north-west, north-east, south-west, south-east.
    ///
    /// # Panics
    /// At level 0.
    #[inline]
    pub fn children(self) -> [Self; 4] {
        let level = self.level.checked_sub(1).expect("a single cell has no children");
        if level >= self.view.layout().level() {
            return self.view.quad(self.id).map(|id| Self { id, level, ..self });
        }
        std::array::from_fn(|at| {
            let (x, y) = (self.x + ((at as u8 % 2) << level), self.y + ((at as u8 / 2) << level));
            let child = Self { level, x, y, ..self };
            if child.rows().any(|row| row != 0) { child } else { Self { id: Id::EMPTY, x: 0, y: 0, ..child } }
        })
    }

    /// The cells that are not in state 0, with bit `8 * y + x` for the cell at (x, y) from the top left.
    ///
    /// # Panics
    /// Above level 3.
    #[inline]
    pub fn bits(self) -> u64 {
        assert!(self.level <= 3, "a square of level {} has more than 64 cells", self.level);
        self.rows().enumerate().fold(0, |bits, (y, row)| bits | u64::from(row) << (8 * y))
    }

    /// The cells that are not in state 0, a row at a time from the top, with bit `x` for column `x`.
    ///
    /// # Panics
    /// Above level 5.
    #[inline]
    pub fn bit_rows(self) -> [u32; 32] {
        assert!(self.level <= 5, "a square of level {} is more than 32 cells wide", self.level);
        let mut rows = [0; 32];
        if self.level <= self.view.layout().level() {
            rows.iter_mut().zip(self.rows()).for_each(|(to, row)| *to = row);
            return rows;
        }
        let half = 1 << (self.level - 1);
        for (at, child) in self.children().into_iter().enumerate().filter(|(_, child)| !child.is_empty()) {
            let part = rows[at / 2 * half..].iter_mut().zip(child.bit_rows()).take(half);
            part.for_each(|(to, row)| *to |= row << (at % 2 * half));
        }
        rows
    }

    /// Whether any cell is in an odd state. Above level 5, it takes time in proportion to the area.
    pub fn has_odd_state(self) -> bool {
        let (layout, side) = (self.view.layout(), 1usize << self.level.min(5));
        if self.is_empty() || self.level > layout.level() {
            return !self.is_empty() && self.children().into_iter().any(Self::has_odd_state);
        }
        let row = |y| layout.row(self.view.leaf(self.id), 0, usize::from(self.y) + y);
        (0..side).any(|y| row(y) >> self.x & u32::MAX >> (32 - side) != 0)
    }

    /// The state of a single cell.
    ///
    /// # Panics
    /// Above level 0.
    pub fn state(self) -> u8 {
        assert!(self.level == 0, "a square of level {} is not a single cell", self.level);
        self.view.layout().get(self.view.leaf(self.id), self.x.into(), self.y.into())
    }

    /// The occupied cells of each row, in a square no larger than a leaf.
    #[inline]
    fn rows(self) -> impl Iterator<Item = u32> + 'a {
        let (layout, leaf, side) = (self.view.layout(), self.view.leaf(self.id), 1usize << self.level);
        (0..side).map(move |y| layout.occupied(leaf, usize::from(self.y) + y) >> self.x & u32::MAX >> (32 - side))
    }

    fn key(self) -> (u64, u16) {
        (u64::from(self.level) << 32 | u64::from(self.id.number()), u16::from_le_bytes([self.x, self.y]))
    }
}

impl PartialEq for Square<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key() && self.view.address() == other.view.address()
    }
}

impl Eq for Square<'_> {}

impl Hash for Square<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key().hash(hasher);
    }
}

impl fmt::Debug for Square<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Square").field("level", &self.level).field("is_empty", &self.is_empty()).finish()
    }
}
