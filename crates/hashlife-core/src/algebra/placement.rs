//! Compares patterns apart from their position and orientation.

use num_bigint::BigInt;
use num_integer::Integer;

use crate::Symmetry;
use crate::{Error, Pattern, Rect, Result};

/// How one pattern is laid on another: [`Pattern::transform`], and then [`Pattern::translate`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Placement {
    /// The rotation or reflection.
    pub symmetry: Symmetry,
    /// The move to the right.
    pub dx: BigInt,
    /// The move downward.
    pub dy: BigInt,
}

impl Pattern {
    /// [`Self::translate`], except that on a torus the cells that leave at one edge come back at the other.
    pub fn shift(&self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Result<Self> {
        let (grid, mut shifted) = (self.universe().rule().grid(), self.clone());
        if !grid.is_plain_torus() {
            return self.translate(dx, dy);
        }
        for (axis, by) in [dx.into(), dy.into()].into_iter().enumerate() {
            let along = |pattern: &Self, by: &BigInt| {
                if axis == 0 { pattern.moved(by, &BigInt::ZERO) } else { pattern.moved(&BigInt::ZERO, by) }
            };
            let (Some(span), Some(bounds)) = ([grid.columns(), grid.rows()][axis].clone(), shifted.bounds()) else {
                shifted = along(&shifted, &by)?;
                continue;
            };
            let side = BigInt::from(span.end - span.start);
            let by = by.mod_floor(&side);
            let staying = match axis {
                0 => Rect::new(span.start, bounds.y().clone(), &side - &by, bounds.height().clone()),
                _ => Rect::new(bounds.x().clone(), span.start, bounds.width().clone(), &side - &by),
            };
            shifted = along(&shifted.crop(&staying)?, &by)?.union(&along(&shifted.erase(&staying)?, &(&by - side))?)?;
        }
        Ok(shifted)
    }

    /// The form that ignores position: the pattern with the top-left corner of its bounds at (0, 0), or in the
    /// top-left corner of a bounded grid. On triangles it is one column to the right of that where the move is odd.
    pub fn normalized(&self) -> Result<Self> {
        self.normalized_after(Symmetry::Identity)?.expect("every tiling has its shifts").on_grid()
    }

    /// The loose [`Self::normalized`] form of an image of the pattern, if the tiling has that symmetry.
    fn normalized_after(&self, symmetry: Symmetry) -> Result<Option<Self>> {
        let (rule, turned) = (self.universe().rule(), self.turned(symmetry, (0, 0))?);
        let Some(bounds) = turned.bounds() else { return Ok(Some(turned)) };
        let [left, top] = [rule.grid().columns(), rule.grid().rows()].map(|span| span.map_or(0, |span| span.start));
        let (dx, dy) = (left - bounds.x(), top - bounds.y());
        let dx = [dx.clone(), dx + 1].into_iter().find(|dx| rule.tiling().allows(symmetry, dx, &dy));
        dx.map(|dx| turned.moved(&dx, &dy)).transpose()
    }

    /// The form that ignores position and orientation: of the [`normalized`](Self::normalized) rotations and
    /// reflections that the tiling [allows](crate::Tiling::allows) and that fit on the grid, the one with the least [`digest`](Self::digest).
    ///
    /// ```
    /// use hashlife_core::{Rule, Universe};
    ///
    /// let glider = Universe::new(Rule::default())?.pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])?;
    /// assert_ne!(glider.advance(2)?.normalized()?, glider.normalized()?);
    /// assert_eq!(glider.advance(2)?.canonical()?, glider.canonical()?);
    /// # Ok::<(), hashlife_core::Error>(())
    /// ```
    pub fn canonical(&self) -> Result<Self> {
        let mut least = self.normalized()?;
        let mut least_digest = least.digest();
        for &symmetry in &Symmetry::ALL[1..] {
            let form = match self.normalized_after(symmetry)?.map(Self::on_grid) {
                None | Some(Err(Error::OutsideGrid)) => continue,
                Some(form) => form?,
            };
            let digest = form.digest();
            if digest < least_digest {
                (least, least_digest) = (form, digest);
            }
        }
        Ok(least)
    }

    /// How far `later` is from this pattern, if it is the same but for a move that changes nothing in its future: one
    /// that the tiling allows, along no side that is bounded. In a rule that alternates, both are in the same phase.
    pub fn shift_onto(&self, later: &Self) -> Result<Option<(BigInt, BigInt)>> {
        if self == later {
            return Ok(Some(Default::default()));
        }
        let (rule, grid) = (self.universe().rule(), self.universe().rule().grid());
        if self.is_odd() != later.is_odd() || grid.columns().and(grid.rows()).is_some() {
            return Ok(None);
        }
        let (Some(from), Some(to)) = (self.bounds(), later.bounds()) else { return Ok(None) };
        let (dx, dy) = (to.x() - from.x(), to.y() - from.y());
        let is_possible = from != to
            && (from.width(), from.height()) == (to.width(), to.height())
            && (dx == BigInt::ZERO || grid.columns().is_none())
            && (dy == BigInt::ZERO || grid.rows().is_none())
            && rule.tiling().allows_shift(&dx, &dy)
            && self.population() == later.population();
        Ok((is_possible && self.moved(&dx, &dy)? == *later).then_some((dx, dy)))
    }

    /// How to turn and move this pattern so that it has just the cells of `other`, if there is a way. It gives the
    /// first of [`Symmetry::ALL`] that serves and that the tiling [allows](crate::Tiling::allows). Rules and backgrounds are not
    /// compared.
    pub fn placement_onto(&self, other: &Self) -> Result<Option<Placement>> {
        let (Some(from), Some(to)) = (self.bounds(), other.bounds()) else {
            let stay = Placement { symmetry: Symmetry::Identity, dx: BigInt::ZERO, dy: BigInt::ZERO };
            return Ok((self.is_empty() && other.is_empty()).then_some(stay));
        };
        let other = match self.adopt(other) {
            Err(Error::State { .. }) => return Ok(None),
            other => other?,
        };
        for symmetry in Symmetry::ALL {
            let size =
                if symmetry.swaps_axes() { (from.height(), from.width()) } else { (from.width(), from.height()) };
            if size != (to.width(), to.height()) {
                continue;
            }
            let (x, y) = self.doubled_pivot(symmetry);
            let turned = self.turned(symmetry, (x, y))?;
            let bounds = turned.bounds().expect("turning keeps the cells");
            let (dx, dy) = (to.x() - bounds.x(), to.y() - bounds.y());
            // A turn about the middle of a grid is one about (0, 0), and a move.
            let image = symmetry.apply((x, y));
            let (whole_dx, whole_dy) = (&dx + (x - image.0) / 2, &dy + (y - image.1) / 2);
            if self.universe().rule().tiling().allows(symmetry, &whole_dx, &whole_dy)
                && turned.moved(&dx, &dy)? == other
            {
                return Ok(Some(Placement { symmetry, dx, dy }));
            }
        }
        Ok(None)
    }
}
