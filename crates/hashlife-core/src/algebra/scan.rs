//! Finds a small needle in one walk of the haystack.
//!
//! The needle's first cell is its *anchor*. Where that can lie in a square depends only on the square and the eight
//! around it, and squares without cells are never entered.

use num_bigint::BigInt;

use super::tile::{SIDE, TILE_LEVEL, Tile};
use crate::base::{Level, deep};
use crate::store::Id;
use crate::tree::{Cache, Editor, Tree};
use crate::{Cell, Pattern, Result};

/// How far from the anchor a needle and its surroundings may reach.
const REACH: i64 = SIDE as i64;

struct Scan<'a> {
    /// The state that each cell must have, by its place from the anchor.
    wanted: &'a [(i64, i64, u8)],
    known: Cache<[Id; 9]>,
}

impl Pattern {
    /// The loose result of [`Self::find`], unless the needle is empty or too large for this way.
    pub(super) fn scan(&self, needle: &Self, clear: &Self) -> Result<Option<Self>> {
        let Some(anchor) = needle.cells().next() else { return Ok(None) };
        let place = |cell: Cell, state: u8| {
            let near = |at: BigInt| i64::try_from(at).ok().filter(|at| (-REACH..=REACH).contains(at));
            Some((near(cell.x - &anchor.x)?, near(cell.y - &anchor.y)?, state))
        };
        let own = needle.cells().map(|cell| {
            let state = cell.state;
            place(cell, state)
        });
        let around = clear.cells().filter(|cell| needle.get(cell.x.clone(), cell.y.clone()) == 0);
        let wanted: Option<Vec<_>> = own.chain(around.map(|cell| place(cell, 0))).collect();
        let Some(wanted) = wanted else { return Ok(None) };
        if wanted.iter().any(|cell| u16::from(cell.2) >= self.universe().rule().states()) {
            return Ok(Some(self.cleared()));
        }
        let anchors = self.derive(|editor| {
            let (Tree { id, level }, mut squares) = (self.tree(), [Id::EMPTY; 9]);
            squares[4] = id;
            let id = Scan { wanted: &wanted, known: Cache::new(editor) }.square(editor, squares, level)?;
            Ok(Tree { id, level })
        })?;
        anchors.moved(&-anchor.x, &-anchor.y).map(Some)
    }
}

impl Scan<'_> {
    /// The anchors in the middle one of nine squares.
    fn square(&mut self, editor: &mut Editor<'_>, squares: [Id; 9], level: Level) -> Result<Id> {
        if squares[4].is_empty() {
            return Ok(Id::EMPTY);
        }
        if let Some(anchors) = self.known.get(&squares) {
            return Ok(anchors);
        }
        if level == TILE_LEVEL {
            let anchors = self.tile(editor, squares)?;
            return self.known.keep(squares, level, anchors);
        }
        let quads = squares.map(|id| editor.view().quad(id));
        let child = |x: usize, y: usize| quads[y / 2 * 3 + x / 2][y % 2 * 2 + x % 2];
        let mut parts = [Id::EMPTY; 4];
        for (at, part) in parts.iter_mut().enumerate() {
            let squares = std::array::from_fn(|place| child(1 + at % 2 + place % 3, 1 + at / 2 + place / 3));
            *part = deep(|| self.square(editor, squares, level - 1))?;
        }
        self.known.keep(squares, level, editor.node(parts)?)
    }

    #[inline(never)]
    fn tile(&self, editor: &mut Editor<'_>, squares: [Id; 9]) -> Result<Id> {
        let view = editor.view();
        let mut planes = vec![[0u128; 3 * SIDE]; view.layout().planes()];
        for (place, id) in squares.into_iter().enumerate().filter(|(_, id)| !id.is_empty()) {
            for (rows, part) in planes.iter_mut().zip(Tile::read(view, id).planes()) {
                let rows = rows[place / 3 * SIDE..].iter_mut().zip(part);
                rows.for_each(|(row, &part)| *row |= u128::from(part) << (place % 3 * SIDE));
            }
        }
        let mut anchors = Tile::empty(view);
        for y in 0..SIDE {
            let agree = |columns: u32, &(dx, dy, state): &(i64, i64, u8)| {
                let agreeing = planes.iter().enumerate().fold(columns, |columns, (bit, rows)| {
                    let row = (rows[y + (REACH + dy) as usize] >> (REACH + dx)) as u32;
                    columns & if state >> bit & 1 == 1 { row } else { !row }
                });
                (agreeing != 0).then_some(agreeing)
            };
            anchors.planes_mut()[0][y] = self.wanted.iter().try_fold(u32::MAX, agree).unwrap_or(0);
        }
        anchors.write(editor)
    }
}
