//! Turns and mirrors a tree.

use super::rewrite::rewrite;
use super::tile::{Mask, SIDE, Tile};
use crate::tree::{Editor, Tree};
use crate::{Pattern, Result, Symmetry};

impl Symmetry {
    /// Turns a pattern about the centre of its root, which is the corner between four cells at (-1/2, 1/2).
    pub(super) fn turn(self, editor: &mut Editor<'_>, pattern: &Pattern) -> Result<Tree> {
        let order = [(-1, -1), (1, -1), (-1, 1), (1, 1)].map(|quarter| {
            let (x, y) = self.inverse().apply(quarter);
            usize::from(x > 0) + 2 * usize::from(y > 0)
        });
        rewrite(editor, pattern, order, |mut tile: Tile| {
            tile.planes_mut().iter_mut().for_each(|plane| self.turn_plane(plane));
            Ok(tile)
        })
    }

    fn turn_plane(self, plane: &mut Mask) {
        let (x, y) = self.apply((1, 1));
        if self.swaps_axes() {
            transpose(plane);
        }
        if x < 0 {
            *plane = plane.map(u32::reverse_bits);
        }
        if y < 0 {
            plane.reverse();
        }
    }
}

/// Exchanges the two quarters off the diagonal in every block of 32, 16, 8, 4 and 2 rows.
fn transpose(plane: &mut Mask) {
    for (half, west) in [(16, 0x0000_FFFF), (8, 0x00FF_00FF), (4, 0x0F0F_0F0F), (2, 0x3333_3333), (1, 0x5555_5555)] {
        for y in (0..SIDE).filter(|y| y & half == 0) {
            let differ = (plane[y] >> half ^ plane[y + half]) & west;
            plane[y] ^= differ << half;
            plane[y + half] ^= differ;
        }
    }
}

impl Pattern {
    /// The pattern rotated or reflected about the cell (0, 0).
    ///
    /// On a bounded grid it turns about the middle of the grid instead, so that it stays on it. That leaves out the
    /// symmetries that exchange the axes of a grid with one odd and one even side, whose cells would not meet.
    pub fn transform(&self, symmetry: Symmetry) -> Result<Self> {
        self.turned(symmetry, self.doubled_pivot(symmetry))?.on_grid()
    }

    /// Twice the point about which [`Self::transform`] turns.
    pub(super) fn doubled_pivot(&self, symmetry: Symmetry) -> (i64, i64) {
        let grid = self.universe().rule().grid();
        let [x, y] = [grid.columns(), grid.rows()].map(|span| span.map_or(0, |span| span.start + span.end - 1));
        if symmetry.swaps_axes() && x != y { (0, 0) } else { (x, y) }
    }

    /// A loose pattern, turned about half of the given point.
    pub(super) fn turned(&self, symmetry: Symmetry, (x, y): (i64, i64)) -> Result<Self> {
        if symmetry == Symmetry::Identity {
            return Ok(self.clone());
        }
        let from_centre = (x + 1, y - 1);
        let image = symmetry.apply(from_centre);
        let (dx, dy) = ((from_centre.0 - image.0) / 2, (from_centre.1 - image.1) / 2);
        self.derive(|editor| {
            let tree = symmetry.turn(editor, self)?;
            editor.translate(tree, &dx.into(), &dy.into())
        })
    }
}
