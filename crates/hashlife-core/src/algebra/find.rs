//! Finds and replaces the occurrences of a small pattern.
//!
//! The needle occurs at offset v when, for each of its cells q, the haystack moved by -q has that cell's state at v.
//! So all occurrences at once are the intersection of those moved copies.
//! Most needles are small, and `scan` finds those in one walk.

use super::combine::Op;
use crate::Symmetry;
use crate::{Error, Pattern, Result};

impl Pattern {
    /// A cell at every offset (dx, dy) by which `needle` can be moved to match.
    ///
    /// It matches where this pattern has all of `needle`'s cells in their states, and none at the other cells of
    /// `clear`, which moves along. Pass `needle.grow(1)` for occurrences that touch nothing, or `needle` itself
    /// to allow anything around them. An occurrence that crosses the seam of a bounded grid is not found.
    ///
    /// ```
    /// use hashlife_core::{Rule, Universe};
    ///
    /// let universe = Universe::new(Rule::default())?;
    /// let block = universe.pattern([(0, 0), (1, 0), (0, 1), (1, 1)])?;
    /// let ash = universe.pattern([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)])?.advance(1103)?;
    /// assert_eq!(ash.find(&block, &block.grow(1)?)?.population(), 8u32.into());
    /// # Ok::<(), hashlife_core::Error>(())
    /// ```
    pub fn find(&self, needle: &Self, clear: &Self) -> Result<Self> {
        match self.scan(needle, clear)? {
            Some(offsets) => offsets,
            None => self.touching_nothing(&self.containing(needle)?, needle, clear)?,
        }
        .on_grid()
    }

    /// The pattern with `replacement` in place of every occurrence that [`Self::find`] gives.
    ///
    /// All three patterns are tried in each of `orientations`, such as `&[Symmetry::Identity]` or `&Symmetry::ALL`,
    /// turned about (0, 0). Cells that one orientation has replaced are not matched again by a later one.
    pub fn replace(&self, needle: &Self, clear: &Self, replacement: &Self, orientations: &[Symmetry]) -> Result<Self> {
        let (mut kept, mut added) = (self.clone(), self.cleared());
        for &symmetry in orientations {
            let [needle, clear, replacement] = [needle, clear, replacement].map(|part| part.turned(symmetry, (0, 0)));
            let needle = needle?;
            let found = self.touching_nothing(&kept.containing(&needle)?, &needle, &clear?)?;
            kept = kept.merged(Op::Difference, &found.convolved(&needle)?)?;
            added = added.merged(Op::Highest, &found.convolved(&replacement?)?)?;
        }
        kept.merged(Op::Union, &added)?.on_grid()
    }

    /// The offsets at which this pattern has the cells of `needle`.
    fn containing(&self, needle: &Self) -> Result<Self> {
        if needle.is_empty() {
            return Err(Error::Argument("an empty pattern cannot be searched for: it occurs everywhere".into()));
        }
        let in_state = |wanted| self.map_states(|state| u8::from(state == wanted));
        self.stamp(needle, in_state, &[(-1).into(), (-1).into()], Op::Intersection)
    }

    /// Those of `offsets` at which this pattern has no cell in `clear` but the needle's.
    fn touching_nothing(&self, offsets: &Self, needle: &Self, clear: &Self) -> Result<Self> {
        if offsets.is_empty() {
            return Ok(offsets.clone());
        }
        let surround = self.adopt_as(clear, |_| 1)?.merged(Op::Difference, &self.adopt_as(needle, |_| 1)?)?;
        offsets.merged(Op::Difference, &self.stamp_alike(&surround, self, -1, Op::Union)?)
    }
}
