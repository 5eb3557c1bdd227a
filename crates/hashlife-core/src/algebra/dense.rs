//! Copies between patterns and arrays with a byte for each cell.

use num_traits::ToPrimitive;

use super::cells::{PlacedTile, Tiles};
use super::check_state;
use super::tile::{SIDE, TILE_LEVEL, Tile};
use crate::base::Level;
use crate::base::{bits, scope};
use crate::store::Id;
use crate::tree::{Editor, MIN_LEVEL, Tree};
use crate::{Error, Pattern, Rect, Result, Universe};

const MAX_CELLS: u64 = 1 << 32;

impl Pattern {
    /// The states of all cells of `rect`, row after row. It refuses more than 2^32 cells.
    ///
    /// ```
    /// use hashlife_core::{Rect, Rule, Universe};
    ///
    /// let rect = Rect::new(0, 0, 3, 3);
    /// let blinker = Universe::new(Rule::default())?.pattern_from_dense(&rect, &[0, 0, 0, 1, 1, 1, 0, 0, 0])?;
    /// assert_eq!(blinker.advance(1)?.to_dense(&rect)?, [0, 1, 0, 0, 1, 0, 0, 1, 0]);
    /// # Ok::<(), hashlife_core::Error>(())
    /// ```
    pub fn to_dense(&self, rect: &Rect) -> Result<Vec<u8>> {
        let too_large = || Error::Argument("the rectangle has too many cells for an array; take a part of it".into());
        let area = (rect.width() * rect.height()).to_usize().filter(|&area| area as u64 <= MAX_CELLS);
        let (area, mut states) = (area.ok_or_else(too_large)?, Vec::new());
        states.try_reserve_exact(area).map_err(|_| too_large())?;
        states.resize(area, 0);
        let width = rect.width().to_i64().unwrap_or(0);
        for PlacedTile { x, y, tile } in Tiles::new(self, Some(rect)) {
            scope::check()?;
            let [left, top] = [x - rect.x(), y - rect.y()].map(|at| at.to_i64().expect("the tile meets the rectangle"));
            for row in 0..SIDE {
                let start = (top + row as i64) * width + left;
                for (state, mut columns) in tile.states_in_row(row) {
                    while columns != 0 {
                        states[(start + i64::from(columns.trailing_zeros())) as usize] = state;
                        columns &= columns - 1;
                    }
                }
            }
        }
        Ok(states)
    }
}

impl Universe {
    /// The pattern whose cells in `rect` have these states, row after row: the inverse of [`Pattern::to_dense`].
    pub fn pattern_from_dense(&self, rect: &Rect, states: &[u8]) -> Result<Pattern> {
        if rect.width() * rect.height() != states.len().into() {
            let (count, width, height) = (states.len(), rect.width(), rect.height());
            return Err(Error::Argument(format!("{count} states do not fill {width} by {height} cells")));
        }
        let (Some(highest), Some(width)) = (states.iter().copied().max(), rect.width().to_usize()) else {
            return Ok(self.empty());
        };
        check_state(self, highest)?;
        let array = Array { states, width, height: states.len() / width };
        let level = MIN_LEVEL.max(array.width.max(array.height).next_power_of_two().ilog2());
        let placed = self.empty().derive(|editor| {
            let tree = Tree { id: array.square(editor, level, 0, 0)?, level };
            let (left, top) = tree.corner();
            editor.translate(tree, &(rect.x() - left), &(rect.y() - top))
        });
        placed?.on_grid()
    }
}

struct Array<'a> {
    states: &'a [u8],
    width: usize,
    height: usize,
}

impl Array<'_> {
    fn square(&self, editor: &mut Editor<'_>, level: Level, x: usize, y: usize) -> Result<Id> {
        if x >= self.width || y >= self.height {
            return Ok(Id::EMPTY);
        }
        if level == TILE_LEVEL {
            return self.tile(editor, x, y);
        }
        let (half, mut quad) = (1 << (level - 1), [Id::EMPTY; 4]);
        for (at, child) in quad.iter_mut().enumerate() {
            *child = self.square(editor, level - 1, x + at % 2 * half, y + at / 2 * half)?;
        }
        editor.node(quad)
    }

    #[inline(never)]
    fn tile(&self, editor: &mut Editor<'_>, x: usize, y: usize) -> Result<Id> {
        scope::check()?;
        let mut tile = Tile::empty(editor.view());
        for (bit, plane) in tile.planes_mut().iter_mut().enumerate() {
            for (packed, row) in plane.iter_mut().zip(self.states[y * self.width..].chunks_exact(self.width)) {
                let states = &row[x..self.width.min(x + SIDE)];
                *packed = bits::pack(states, bit) as u32;
            }
        }
        tile.write(editor)
    }
}
