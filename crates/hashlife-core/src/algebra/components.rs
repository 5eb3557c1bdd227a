//! Splits a pattern into connected parts.
//!
//! A flood fills each quarter of a square as far as it can, spills over into the other quarters, and goes on until none
//! gains a cell. Both steps are memoized, so a line of 2^60 cells floods in a few hundred.

use std::fmt;
use std::iter::FusedIterator;

use num_traits::ToPrimitive;

use super::combine::{Merger, Op};
use super::tile::{Mask, SIDE, TILE_LEVEL, Tile};
use crate::base::{Level, deep};
use crate::store::Id;
use crate::tree::Cache;
use crate::tree::{CellList, Editor, Tree};
use crate::{Error, Pattern, Result};

const MAX_REACH: i32 = 255;

impl Pattern {
    /// The connected parts, each where it is, in the order of their first [`cells`](Self::cells).
    ///
    /// Two cells are joined when they are at most `reach` columns and `reach` rows apart: 1 joins cells that touch,
    /// and 2 those that have a neighbour in common. The most is 255. Nothing is joined across the seam of a bounded
    /// grid. Parts are found as they are asked for, so a pattern may have any number.
    ///
    /// ```
    /// use hashlife_core::{Rule, Universe};
    ///
    /// let cells = Universe::new(Rule::default())?.pattern([(0, 0), (1, 1), (3, 1), (100, 100)])?;
    /// assert_eq!(cells.components(1)?.count(), 3);
    /// assert_eq!(cells.components(2)?.next().unwrap()?.population(), 3u32.into());
    /// # Ok::<(), hashlife_core::Error>(())
    /// ```
    pub fn components(&self, reach: u32) -> Result<Components> {
        Ok(Components { rest: self.clone(), halo: Halo::square(reach)? })
    }

    /// [`Self::components`] in which two cells are joined when the step from one to the other is a cell of `halo`.
    pub fn components_by(&self, halo: &Self) -> Result<Components> {
        Ok(Components { rest: self.clone(), halo: Halo::of(halo)? })
    }

    /// All of the [`components`](Self::components) that share a cell with `seed`.
    pub fn connected_to(&self, seed: &Self, reach: u32) -> Result<Self> {
        self.flooded(&self.adopt_as(seed, |_| 1)?, &Halo::square(reach)?)
    }

    /// All of the [`components_by`](Self::components_by) `halo` that share a cell with `seed`.
    pub fn connected_to_by(&self, seed: &Self, halo: &Self) -> Result<Self> {
        self.flooded(&self.adopt_as(seed, |_| 1)?, &Halo::of(halo)?)
    }

    fn flooded(&self, seed: &Self, halo: &Halo) -> Result<Self> {
        let (Tree { id, level }, seed) = (self.tree(), self.merged(Op::Intersection, seed)?);
        self.derive(|editor| {
            let seed = editor.pad(seed.tree(), level)?.id;
            let (filled, spilt) = (Cache::new(editor), Cache::new(editor));
            let mut flood = Flood { halo, union: Merger::new(editor, Op::Union), filled, spilt };
            Ok(Tree { id: flood.fill(editor, id, seed, level)?, level })
        })
    }
}

/// The iterator of [`Pattern::components`]. After an error, asking again tries the same part again.
#[must_use]
pub struct Components {
    rest: Pattern,
    halo: Halo,
}

impl Iterator for Components {
    type Item = Result<Pattern>;

    fn next(&mut self) -> Option<Result<Pattern>> {
        let (cell, mut first) = (self.rest.cells().next()?, CellList::default());
        first.push(cell.x, cell.y, 1);
        Some(self.rest.derive(|editor| editor.tree_of_cells(&first)).and_then(|seed| {
            let part = self.rest.flooded(&seed, &self.halo)?;
            self.rest = self.rest.merged(Op::Difference, &part)?;
            Ok(part)
        }))
    }
}

impl FusedIterator for Components {}

impl fmt::Debug for Components {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Components").finish_non_exhaustive()
    }
}

fn within_reach(distance: &impl ToPrimitive) -> Result<i32> {
    let distance = distance.to_i32().filter(|distance| (-MAX_REACH..=MAX_REACH).contains(distance));
    distance.ok_or_else(|| Error::Argument(format!("cells can be joined at most {MAX_REACH} apart")))
}

/// The steps that join two cells, in both directions.
struct Halo {
    steps: Vec<(i32, i32)>,
    reach: i32,
}

impl Halo {
    fn new(steps: impl IntoIterator<Item = (i32, i32)>) -> Self {
        let mut steps: Vec<_> = steps.into_iter().flat_map(|(dx, dy)| [(dx, dy), (-dx, -dy)]).collect();
        steps.sort_unstable();
        steps.dedup();
        Self { reach: steps.iter().map(|&(dx, dy)| dx.max(dy)).max().unwrap_or(0), steps }
    }

    fn square(reach: u32) -> Result<Self> {
        let reach = within_reach(&reach)?;
        Ok(Self::new((-reach..=reach).flat_map(|dy| (-reach..=reach).map(move |dx| (dx, dy)))))
    }

    fn of(pattern: &Pattern) -> Result<Self> {
        let steps = pattern.cells().map(|cell| Ok((within_reach(&cell.x)?, within_reach(&cell.y)?)));
        Ok(Self::new(steps.collect::<Result<Vec<_>>>()?))
    }

    /// Whether a step can lead to the square of `level` that is `columns` and `rows` away.
    fn spans(&self, (columns, rows): (i32, i32), level: Level) -> bool {
        i64::from(columns.abs().max(rows.abs()) - 1) << level.min(16) < i64::from(self.reach)
    }

    /// The cells that one step from `from` reaches, in the tile that is `columns` and `rows` away.
    fn step(&self, from: &Mask, (columns, rows): (i32, i32)) -> Mask {
        let (side, mut reached) = (SIDE as i32, [0; SIDE]);
        for (y, &row) in (0..).zip(from).filter(|(_, row)| **row != 0) {
            for (dx, dy) in &self.steps {
                let (dx, y) = (dx - columns * side, y + dy - rows * side);
                if dx.abs() < side && (0..side).contains(&y) {
                    reached[y as usize] |= if dx < 0 { row >> -dx } else { row << dx };
                }
            }
        }
        reached
    }
}

struct Flood<'a> {
    halo: &'a Halo,
    union: Merger,
    filled: Cache<(Id, Id)>,
    spilt: Cache<(Id, Id, (i32, i32))>,
}

/// From quarter `from` of one square to quarter `to` of the square that is `apart` sides away, in quarters' sides.
fn between(apart: (i32, i32), from: usize, to: usize) -> (i32, i32) {
    let (from, to) = (from as i32, to as i32);
    (2 * apart.0 + to % 2 - from % 2, 2 * apart.1 + to / 2 - from / 2)
}

impl Flood<'_> {
    /// Those of `cells` that are connected to `seed`, a part of them, without leaving the square.
    fn fill(&mut self, editor: &mut Editor<'_>, cells: Id, seed: Id, level: Level) -> Result<Id> {
        if seed.is_empty() || seed == cells {
            return Ok(seed);
        }
        if let Some(filled) = self.filled.get(&(cells, seed)) {
            return Ok(filled);
        }
        if level == TILE_LEVEL {
            let filled = self.fill_tile(editor, cells, seed)?;
            return self.filled.keep((cells, seed), level, filled);
        }
        let (quarters, mut parts) = (editor.view().quad(cells), editor.view().quad(seed));
        let mut gained = parts.map(|part| !part.is_empty());
        while let Some(from) = gained.iter().position(|&gained| gained) {
            gained[from] = false;
            parts[from] = deep(|| self.fill(editor, quarters[from], parts[from], level - 1))?;
            for to in (0..4).filter(|&to| to != from) {
                let spilt = self.spill(editor, parts[from], quarters[to], between((0, 0), from, to), level - 1)?;
                let part = self.union.square(editor, parts[to], spilt, level - 1)?;
                gained[to] |= part != std::mem::replace(&mut parts[to], part);
            }
        }
        self.filled.keep((cells, seed), level, editor.node(parts)?)
    }

    /// Those of `cells` that are one step from `wet`, a square `apart` sides away.
    fn spill(&mut self, editor: &mut Editor<'_>, wet: Id, cells: Id, apart: (i32, i32), level: Level) -> Result<Id> {
        if wet.is_empty() || cells.is_empty() || !self.halo.spans(apart, level) {
            return Ok(Id::EMPTY);
        }
        if let Some(spilt) = self.spilt.get(&(wet, cells, apart)) {
            return Ok(spilt);
        }
        let spilt = if level == TILE_LEVEL {
            self.spill_tile(editor, wet, cells, apart)?
        } else {
            let mut parts = [Id::EMPTY; 4];
            for (from, wet) in editor.view().quad(wet).into_iter().enumerate().filter(|(_, wet)| !wet.is_empty()) {
                for (to, cells) in editor.view().quad(cells).into_iter().enumerate() {
                    let spilt = deep(|| self.spill(editor, wet, cells, between(apart, from, to), level - 1))?;
                    parts[to] = self.union.square(editor, parts[to], spilt, level - 1)?;
                }
            }
            editor.node(parts)?
        };
        self.spilt.keep((wet, cells, apart), level, spilt)
    }

    #[inline(never)]
    fn fill_tile(&self, editor: &mut Editor<'_>, cells: Id, seed: Id) -> Result<Id> {
        let mut tile = Tile::read(editor.view(), cells);
        let (occupied, mut wet) = (tile.occupied(), Tile::read(editor.view(), seed).occupied());
        let mut front = wet;
        while front != [0; SIDE] {
            let reached = self.halo.step(&front, (0, 0));
            front = std::array::from_fn(|y| reached[y] & occupied[y] & !wet[y]);
            wet = std::array::from_fn(|y| wet[y] | front[y]);
        }
        tile.keep(&wet);
        tile.write(editor)
    }

    #[inline(never)]
    fn spill_tile(&self, editor: &mut Editor<'_>, wet: Id, cells: Id, apart: (i32, i32)) -> Result<Id> {
        let mut tile = Tile::read(editor.view(), cells);
        tile.keep(&self.halo.step(&Tile::read(editor.view(), wet).occupied(), apart));
        tile.write(editor)
    }
}
