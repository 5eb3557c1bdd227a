//! Builds a pattern from runs of cells in reading order.

use std::fmt;

use num_bigint::BigInt;

use super::band::Band;
use super::strips::{Strip, Strips};
use crate::base::Level;
use crate::tree::Tree;
use crate::{Budget, Error, Pattern, Rect, Reservation, Result, Universe};

/// The most cells that are painted one by one between two looks at the memory.
const PIECE: usize = 2048;

/// Builds a pattern from the top row down, in memory that follows the width of the pattern and not its population.
///
/// Positions count from an origin, which can be anywhere. Rows must come in order. Within a row, runs may come in any
/// order but should not overlap: which of them then wins is not specified.
///
/// ```
/// use hashlife_core::{RowBuilder, Rule, Universe};
///
/// let universe = Universe::new(Rule::default())?;
/// let mut rows = RowBuilder::new(&universe, -1, 10);
/// rows.bits(0, 0, 0b101)?;
/// rows.run(1, 1, 2, 1)?;
/// assert_eq!(rows.finish()?, universe.pattern([(-1, 10), (1, 10), (0, 11), (1, 11)])?);
/// # Ok::<(), hashlife_core::Error>(())
/// ```
pub struct RowBuilder {
    universe: Universe,
    states: u16,
    leaf_level: Level,
    /// The origin, from the top-left corner of a square of level 64.
    left: u64,
    top: u64,
    /// The part of the origin that is too far for that tree. It is added at the end.
    rest: (BigInt, BigInt),
    /// The row of the last run, from the origin.
    y: u64,
    band: Band,
    strips: Strips,
    memory: Reservation,
}

impl RowBuilder {
    /// How far right of the origin, and how far below it, cells can lie.
    pub const REACH: u64 = 1 << 62;

    /// Starts an empty pattern whose origin is at (`x`, `y`).
    pub fn new(universe: &Universe, x: impl Into<BigInt>, y: impl Into<BigInt>) -> Self {
        let split = |at: BigInt| match i64::try_from(&at) {
            Ok(near) if near.unsigned_abs() < Self::REACH / 2 => ((1u64 << 63).wrapping_add_signed(near), BigInt::ZERO),
            _ => (1 << 63, at),
        };
        let ((left, rest_x), (top, rest_y)) = (split(x.into()), split(y.into()));
        let layout = universe.store().layout();
        Self {
            universe: universe.clone(),
            states: universe.rule().states(),
            leaf_level: layout.level(),
            left,
            top: top - 1,
            rest: (rest_x, rest_y),
            y: 0,
            band: Band::new(layout),
            strips: Strips::new(universe),
            memory: Budget::new().within(universe).reservation(),
        }
    }

    /// Puts `length` cells from (`x`, `y`) rightwards in `state`. A long run costs no more than a short one.
    #[inline]
    pub fn run(&mut self, x: u64, y: u64, length: u64, state: u8) -> Result<()> {
        if u16::from(state) >= self.states {
            return Err(Error::State { state, states: self.states });
        }
        let row = self.go_to(x.saturating_add(length), y)?;
        if state != 0 {
            self.band.run(self.left + x, row, length, state);
        }
        Ok(())
    }

    /// Puts the cell at (`x` + n, `y`) in state 1 for each bit n of `bits` that is set.
    #[inline]
    pub fn bits(&mut self, x: u64, y: u64, bits: u64) -> Result<()> {
        let row = self.go_to(x.saturating_add((64 - bits.leading_zeros()).into()), y)?;
        self.band.bits(self.left + x, row, bits, 1);
        Ok(())
    }

    /// Puts the cell at (`x` + n, `y`) in the state at index n of `states`.
    pub fn cells(&mut self, x: u64, y: u64, states: &[u8]) -> Result<()> {
        let state = states.iter().fold(0, |highest, &state| state.max(highest));
        if u16::from(state) >= self.states {
            return Err(Error::State { state, states: self.states });
        }
        for (skipped, piece) in (0..).step_by(PIECE).zip(states.chunks(PIECE)) {
            let row = self.go_to(x.saturating_add(states.len() as u64), y)?;
            self.band.cells(self.left + x + skipped, row, piece);
        }
        Ok(())
    }

    /// The pattern. It must lie on the rule's grid.
    pub fn finish(self) -> Result<Pattern> {
        self.finish_tree(|_, _| (BigInt::ZERO, BigInt::ZERO))
    }

    /// The pattern, moved by what `offset` answers to its bounds. Only there must it lie on the rule's grid.
    pub fn finish_moved(self, offset: impl FnOnce(&Rect) -> (BigInt, BigInt)) -> Result<Pattern> {
        self.finish_tree(|builder, tree| {
            let moved = |rect: Rect| {
                let (x, y) = (rect.x() + &builder.rest.0, rect.y() + &builder.rest.1);
                offset(&Rect::new(x, y, rect.width().clone(), rect.height().clone()))
            };
            tree.bounds(builder.universe.store().view()).map(moved).unwrap_or_default()
        })
    }

    fn finish_tree(mut self, offset: impl FnOnce(&Self, Tree) -> (BigInt, BigInt)) -> Result<Pattern> {
        self.close_band(None)?;
        let loose = self
            .universe
            .edit(|editor| self.strips.tree(editor).and_then(|tree| editor.finish_anywhere(tree, false)))?;
        let (dx, dy) = offset(&self, loose.tree());
        let (dx, dy) = (dx + &self.rest.0, dy + &self.rest.1);
        self.universe.edit(|editor| {
            let tree = editor.translate(loose.tree(), &dx, &dy)?;
            editor.finish(tree, false)
        })
    }

    /// Readies the band for cells of row `y` that end before `right`, and gives that row's place in it.
    #[inline(always)]
    fn go_to(&mut self, right: u64, y: u64) -> Result<usize> {
        if y < self.y || y >= Self::REACH || right > Self::REACH {
            return Err(self.refusal(y));
        }
        let row = self.top + y;
        if (row ^ (self.top + self.y)) >> self.leaf_level != 0 {
            self.close_band(Some(row))?;
        }
        self.y = y;
        self.memory.cover(self.band.bytes() + self.strips.bytes())?;
        Ok((row % (1 << self.leaf_level)) as usize)
    }

    #[cold]
    fn refusal(&self, y: u64) -> Error {
        Error::Argument(match self.y {
            last if y < last => format!("row {y} comes after row {last}"),
            _ => "a cell is more than 2^62 from the origin of its rows".to_owned(),
        })
    }

    #[inline(never)]
    fn close_band(&mut self, next: Option<u64>) -> Result<()> {
        let (level, row) = (self.leaf_level, (self.top + self.y) >> self.leaf_level);
        if self.band.is_empty() && self.strips.is_empty() {
            return Ok(());
        }
        self.universe.edit(|editor| {
            let spans = self.band.intern(editor)?;
            self.strips.push(editor, Strip { level, row, spans }, next)
        })?;
        self.band.clear();
        Ok(())
    }
}

impl fmt::Debug for RowBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RowBuilder").field("universe", &self.universe).field("y", &self.y).finish_non_exhaustive()
    }
}
