//! A small square of a device's grid, stepped cell by cell to check the device.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{CellCount, DeviceBoards};
use crate::base::Result;
use crate::rule::Rule;

const SIDE: i64 = 48;
/// The most generations that a sample is good for.
pub(super) const DEPTH: u64 = 8;
/// The rows that are fetched at a time.
const BAND: usize = 64;

pub(super) struct Sample {
    board: usize,
    size: [i64; 2],
    /// Its top-left cell, which may be beyond an edge of the grid.
    corner: [i64; 2],
    cells: Vec<bool>,
}

impl Sample {
    /// A square at random, which is often across an edge.
    pub fn pick(size: [i64; 2], boards: usize, random: &mut fastrand::Rng) -> Self {
        let start = |side: i64| match random.u8(..8) {
            0 => 0,
            1 => (side - SIDE + 2 * DEPTH as i64).max(0),
            _ => random.i64(0..=(side - SIDE / 2).max(0)),
        };
        let corner = size.map(start).map(|start| start - DEPTH as i64);
        Self { board: random.usize(..boards), size, corner, cells: Vec::new() }
    }

    pub fn board(&self) -> usize {
        self.board
    }

    /// The columns and rows that it predicts.
    pub fn region(&self) -> [Range<u32>; 2] {
        let span = |axis: usize| [DEPTH as i64, SIDE - DEPTH as i64].map(|at| self.corner[axis] + at);
        [0, 1].map(|axis| span(axis).map(|at| at.min(self.size[axis]) as u32)).map(|[first, end]| first..end)
    }

    fn places(&self) -> impl Iterator<Item = [i64; 2]> + use<> {
        let [left, top] = self.corner;
        (top..top + SIDE).flat_map(move |y| (left..left + SIDE).map(move |x| [x, y]))
    }

    /// The same square as the device has it now, with what is seen up to `margin` cells across an edge.
    pub fn read(&self, boards: &mut dyn DeviceBoards, rule: &Rule, margin: i64) -> Result<Self> {
        let (height, words) = (self.size[1] as usize, (self.size[0] as usize).div_ceil(64));
        let (mut bands, mut cells) = (FxHashMap::default(), Vec::new());
        for at in self.places() {
            let is_near = (0..2).all(|axis| (-margin..self.size[axis] + margin).contains(&at[axis]));
            let Some([x, y]) = is_near.then(|| rule.grid().cell_at(at)).flatten() else {
                cells.push(false);
                continue;
            };
            let (x, y) = (x as usize, y as usize);
            let rows: &Vec<u64> = match bands.entry(y / BAND) {
                std::collections::hash_map::Entry::Occupied(known) => known.into_mut(),
                std::collections::hash_map::Entry::Vacant(new) => {
                    let (top, first) = (y / BAND * BAND, self.board * height);
                    new.insert(boards.read(first + top..first + height.min(top + BAND))?)
                }
            };
            cells.push(rows[y % BAND * words + x / 64] >> (x % 64) & 1 == 1);
        }
        Ok(Self { cells, ..*self })
    }

    /// Takes one generation. The outermost cells that were right so far are then wrong.
    pub fn step(&mut self, rule: &Rule, odd: bool) {
        let table = rule.family().phase(odd).transitions().expect("a device supports the rule").relative(odd);
        let cell = |index: i64| usize::try_from(index).ok().and_then(|index| self.cells.get(index)) == Some(&true);
        let next = |(index, at): (i64, [i64; 2])| {
            let near = [-SIDE, 0, SIDE].into_iter().flat_map(|row| [-1, 0, 1].map(|column| index + row + column));
            let is_wall = !rule.grid().wraps() && (0..2).any(|axis| !(0..self.size[axis]).contains(&at[axis]));
            !is_wall && table.get(near.fold(0, |block, index| block << 1 | u16::from(cell(index))))
        };
        self.cells = (0..).zip(self.places()).map(next).collect();
    }

    /// The live cells in its region.
    pub fn live_cells(&self) -> Vec<[u32; 2]> {
        let region = self.region().map(|span| i64::from(span.start)..i64::from(span.end));
        let is_live = |(at, alive): &([i64; 2], &bool)| **alive && (0..2).all(|axis| region[axis].contains(&at[axis]));
        self.places().zip(&self.cells).filter(is_live).map(|(at, _)| at.map(|at| at as u32)).collect()
    }

    /// What a device should count in its region.
    pub fn count(&self) -> CellCount {
        let cells = self.live_cells();
        let span = |axis: usize| {
            let places = || cells.iter().map(|at| at[axis]);
            Some(places().min()?..places().max()? + 1)
        };
        CellCount { population: cells.len() as u64, bounds: span(0).zip(span(1)).map(Into::into) }
    }
}
