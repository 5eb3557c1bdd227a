//! Builds a tree from a list of cells.

use num_bigint::{BigInt, BigUint};

use super::{Editor, Level, MAX_LEVEL, MIN_LEVEL, Tree, deep};
use crate::base::leaf::LeafBuf;
use crate::store::Id;
use crate::{Error, Result};

/// A cell, by its distance from the tree's top-left corner.
struct Placed<N> {
    x: N,
    y: N,
    state: u8,
    order: usize,
}

trait Distance {
    fn bit(&self, bit: u64) -> bool;
    fn low_word(&self) -> u64;
}

impl Distance for u64 {
    fn bit(&self, bit: u64) -> bool {
        self >> bit & 1 == 1
    }

    fn low_word(&self) -> u64 {
        *self
    }
}

impl Distance for BigUint {
    fn bit(&self, bit: u64) -> bool {
        self.bit(bit)
    }

    fn low_word(&self) -> u64 {
        self.iter_u64_digits().next().unwrap_or(0)
    }
}

/// Cells on their way into a tree. They are in machine words for as long as they all fit.
#[derive(Default)]
pub(crate) struct CellList {
    near: Vec<(i64, i64, u8)>,
    /// The first that did not fit, and all after it.
    far: Vec<(BigInt, BigInt, u8)>,
    /// The most bits of any coordinate.
    bits: u64,
}

impl CellList {
    pub fn push(&mut self, x: BigInt, y: BigInt, state: u8) {
        self.bits = self.bits.max(x.bits()).max(y.bits());
        match (i64::try_from(&x), i64::try_from(&y)) {
            (Ok(x), Ok(y)) if self.is_near() => self.near.push((x, y, state)),
            _ => self.far.push((x, y, state)),
        }
    }

    fn is_near(&self) -> bool {
        self.bits + 2 <= Tree::MACHINE_LEVEL.into()
    }
}

impl Editor<'_> {
    /// Where a position is listed twice, the later state wins.
    pub fn tree_of_cells(&mut self, cells: &CellList) -> Result<Tree> {
        if cells.bits > u64::from(MAX_LEVEL) {
            return Err(Error::TooLarge);
        }
        let level = MIN_LEVEL.max(cells.bits as Level + 2);
        let id = if cells.is_near() {
            let half = 1i64 << (level - 1);
            let place = |(order, &(x, y, state)): (usize, &(i64, i64, u8))| Placed {
                x: (x + half) as u64,
                y: (y + half - 1) as u64,
                state,
                order,
            };
            self.square_of_cells(&mut Vec::from_iter(cells.near.iter().enumerate().map(place)), level)?
        } else {
            let (left, top) = Tree { id: Id::EMPTY, level }.corner();
            let near = cells.near.iter().map(|&(x, y, state)| (BigInt::from(x), BigInt::from(y), state));
            let place = |(order, (x, y, state)): (usize, (BigInt, BigInt, u8))| Placed {
                x: (x - &left).into_parts().1,
                y: (y - &top).into_parts().1,
                state,
                order,
            };
            self.square_of_cells(
                &mut Vec::from_iter(near.chain(cells.far.iter().cloned()).enumerate().map(place)),
                level,
            )?
        };
        Ok(Tree { id, level })
    }

    fn square_of_cells(&mut self, cells: &mut [Placed<impl Distance>], level: Level) -> Result<Id> {
        if cells.is_empty() {
            return Ok(Id::EMPTY);
        }
        if level == self.layout().level() {
            return self.leaf_of_cells(cells);
        }
        let bit = u64::from(level - 1);
        let (north, south) = split(cells, |cell| cell.y.bit(bit));
        let ((nw, ne), (sw, se)) = (split(north, |cell| cell.x.bit(bit)), split(south, |cell| cell.x.bit(bit)));
        let mut quad = [Id::EMPTY; 4];
        for (child, cells) in quad.iter_mut().zip([nw, ne, sw, se]) {
            *child = deep(|| self.square_of_cells(cells, level - 1))?;
        }
        self.node(quad)
    }

    #[inline(never)]
    fn leaf_of_cells<N: Distance>(&mut self, cells: &mut [Placed<N>]) -> Result<Id> {
        let layout = self.layout();
        let within = |at: &N| at.low_word() as usize % layout.side();
        let mut leaf: LeafBuf = [0; _];
        cells.sort_unstable_by_key(|cell| cell.order);
        for cell in cells {
            layout.fill(&mut leaf, within(&cell.y), 1 << within(&cell.x), cell.state);
        }
        self.leaf(&leaf)
    }
}

/// The cells for which `is_second` fails, and those for which it holds.
fn split<T>(cells: &mut [T], is_second: impl Fn(&T) -> bool) -> (&mut [T], &mut [T]) {
    let mut first = 0;
    for at in 0..cells.len() {
        if !is_second(&cells[at]) {
            cells.swap(first, at);
            first += 1;
        }
    }
    cells.split_at_mut(first)
}
