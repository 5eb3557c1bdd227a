//! Combines two patterns cell by cell.

use std::array::from_fn;

use super::tile::{Mask, SIDE, TILE_LEVEL, Tile};
use crate::base::{Level, deep};
use crate::store::Id;
use crate::tree::Cache;
use crate::tree::{Editor, Tree};
use crate::{Error, Pattern, Result};

impl Pattern {
    /// The cells of both patterns. Where both have one, it takes `other`'s state, so this pastes `other` on top.
    ///
    /// Here and in the other operations on two patterns, a cell is one that is not in state 0, and the result is in
    /// this pattern's universe. `other` is copied over if it is in another. Two patterns of a rule whose background
    /// alternates must be in the same phase.
    ///
    /// ```
    /// use hashlife_core::{Rule, Symmetry, Universe};
    ///
    /// let glider = Universe::new(Rule::default())?.pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])?;
    /// let far = glider.transform(Symmetry::FlipX)?.translate(-1_000_000, 0)?;
    /// assert_eq!(glider.union(&far)?.advance(1u64 << 40)?.population(), 10u32.into());
    /// # Ok::<(), hashlife_core::Error>(())
    /// ```
    pub fn union(&self, other: &Self) -> Result<Self> {
        self.combine(Op::Union, other)
    }

    /// This pattern's cells where `other` has one too.
    pub fn intersection(&self, other: &Self) -> Result<Self> {
        self.combine(Op::Intersection, other)
    }

    /// This pattern's cells where `other` has none.
    pub fn difference(&self, other: &Self) -> Result<Self> {
        self.combine(Op::Difference, other)
    }

    /// The cells of each pattern where the other has none.
    pub fn xor(&self, other: &Self) -> Result<Self> {
        self.combine(Op::Xor, other)
    }

    /// A cell in state 1 wherever the two patterns' states differ. With two states it is [`Self::xor`].
    pub fn mismatches(&self, other: &Self) -> Result<Self> {
        self.combine(Op::Mismatches, other)
    }

    fn combine(&self, op: Op, other: &Self) -> Result<Self> {
        if self.is_odd() != other.is_odd() && self.universe().rule() == other.universe().rule() {
            return Err(Error::Phase);
        }
        if self.universe() == other.universe() {
            return self.merged(op, other);
        }
        let other = match op {
            Op::Intersection | Op::Difference => self.adopt_as(other, |_| 1)?,
            _ => self.adopt(other)?,
        };
        self.merged(op, &other)?.on_grid()
    }

    /// `other` must be in the same universe.
    pub(crate) fn merged(&self, op: Op, other: &Self) -> Result<Self> {
        debug_assert!(self.universe() == other.universe());
        let level = self.tree().level.max(other.tree().level);
        self.derive(|editor| {
            editor.descend_from(level)?;
            let (first, second) = (editor.pad(self.tree(), level)?, editor.pad(other.tree(), level)?);
            Ok(Tree { id: Merger::new(editor, op).square(editor, first.id, second.id, level)?, level })
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Op {
    Union,
    /// A union in which the higher state wins, so that order does not matter.
    Highest,
    Intersection,
    Difference,
    Xor,
    Mismatches,
}

pub(super) struct Merger {
    op: Op,
    table: Cache<(Id, Id)>,
}

impl Merger {
    pub fn new(editor: &Editor<'_>, op: Op) -> Self {
        let op = if op == Op::Mismatches && editor.layout().planes() == 1 { Op::Xor } else { op };
        Self { op, table: Cache::new(editor) }
    }

    pub fn square(&mut self, editor: &mut Editor<'_>, first: Id, second: Id, level: Level) -> Result<Id> {
        match self.op {
            Op::Union | Op::Highest | Op::Intersection if first == second => return Ok(first),
            _ if first == second => return Ok(Id::EMPTY),
            Op::Union | Op::Highest | Op::Xor | Op::Difference if second.is_empty() => return Ok(first),
            Op::Union | Op::Highest | Op::Xor if first.is_empty() => return Ok(second),
            Op::Intersection | Op::Difference if first.is_empty() || second.is_empty() => return Ok(Id::EMPTY),
            _ => {}
        }
        if level == TILE_LEVEL {
            return self.tile(editor, first, second);
        }
        if let Some(merged) = self.table.get(&(first, second)) {
            return Ok(merged);
        }
        let mut quad = editor.view().quad(first);
        for (child, other) in quad.iter_mut().zip(editor.view().quad(second)) {
            *child = deep(|| self.square(editor, *child, other, level - 1))?;
        }
        self.table.keep((first, second), level, editor.node(quad)?)
    }

    #[inline(never)]
    fn tile(&self, editor: &mut Editor<'_>, first: Id, second: Id) -> Result<Id> {
        let (mut first, second) = (Tile::read(editor.view(), first), Tile::read(editor.view(), second));
        let (in_first, in_second) = (first.occupied(), second.occupied());
        let not = |mask: Mask| mask.map(|row| !row);
        let (from_first, from_second) = match self.op {
            Op::Union => (not(in_second), in_second),
            Op::Intersection => (in_second, [0; SIDE]),
            Op::Difference => (not(in_second), [0; SIDE]),
            Op::Xor => (not(in_second), not(in_first)),
            Op::Highest => {
                let higher = higher(&first, &second);
                (higher, not(higher))
            }
            Op::Mismatches => {
                let (higher, lower) = (higher(&first, &second), higher(&second, &first));
                let mut marks = Tile::empty(editor.view());
                marks.planes_mut()[0] = from_fn(|y| higher[y] | lower[y]);
                return marks.write(editor);
            }
        };
        for (plane, other) in first.planes_mut().iter_mut().zip(second.planes()) {
            *plane = from_fn(|y| plane[y] & from_first[y] | other[y] & from_second[y]);
        }
        first.write(editor)
    }
}

/// Where `first` has the higher state. The highest plane that differs has the last word.
fn higher(first: &Tile, second: &Tile) -> Mask {
    let planes = first.planes().iter().zip(second.planes());
    planes.fold([0; SIDE], |higher, (a, b)| from_fn(|y| a[y] & !b[y] | higher[y] & !(a[y] ^ b[y])))
}
