//! What is on a board.

use hashlife_core::{Pattern, RowBuilder, Tile, Universe};

use super::{AWAY, Board, HOME, STEP, WIDTH, area_of, corner_of, spot_of};
use crate::cells::{Area, Point, Run, ones};

/// The box round rows of bits, of which there are at most 64.
#[inline]
fn area_of_rows(corner: Point, rows: &[u64]) -> Area {
    let columns = rows.iter().fold(0, |columns, row| columns | row);
    if columns == 0 {
        return Area::default();
    }
    let used = used_rows(rows);
    let least = Point::new(columns.trailing_zeros().into(), used.trailing_zeros().into());
    Area { least, greatest: Point::new(columns.ilog2().into(), used.ilog2().into()) }.shifted(corner)
}

/// A bit for each row that has any cell.
#[inline]
fn used_rows(rows: &[u64]) -> u64 {
    rows.iter().rev().fold(0, |used, &row| used << 1 | u64::from(row != 0))
}

/// Cuts a row of `trail` where two cells in turn are empty.
#[inline]
fn add_runs(runs: &mut Vec<Run>, start: Point, trail: u64, cells: u64) {
    let mut filled = trail | (trail << 1 & trail >> 1);
    while filled != 0 {
        let (first, rest) = (filled.trailing_zeros(), filled & filled.wrapping_add(filled & filled.wrapping_neg()));
        let (x, span) = (start.x as i32, filled ^ rest);
        let (y, last) = (start.y as i32, x + span.ilog2() as i32);
        runs.push(Run { y, first: x + first as i32, last, cells: (cells & span) >> first });
        filled = rest;
    }
}

fn add_tile(runs: &mut Vec<Run>, corner: Point, trail: &Tile, cells: &Tile) {
    if is_empty(trail) {
        return;
    }
    ones(used_rows(&trail.0)).for_each(|y| add_runs(runs, corner + Point::new(0, y as i64), trail.0[y], cells.0[y]));
}

fn is_empty(tile: &Tile) -> bool {
    tile.0.iter().fold(0, |all, row| all | row) == 0
}

/// A copy of at most 64×64 cells.
pub(crate) struct Patch {
    corner: Point,
    rows: [u64; 64],
    /// The box round the cells.
    pub area: Area,
}

impl Patch {
    /// Its rows from the first cell to the last, moved to the left edge.
    pub fn shape(&self) -> impl Iterator<Item = u64> {
        let (least, greatest) = (self.area.least - self.corner, self.area.greatest - self.corner);
        (least.y..=greatest.y).map(move |y| self.rows[y as usize] >> least.x)
    }

    pub fn runs(&self) -> impl Iterator<Item = Run> {
        let (first, last) = (self.area.least.x as i32, self.area.greatest.x as i32);
        (self.area.least.y as i32..).zip(self.shape()).map(move |(y, cells)| Run { y, first, last, cells })
    }
}

/// A tile that is changing.
#[derive(Clone, Copy)]
pub(crate) struct Activity {
    pub field: usize,
    /// The box round what its last step changed.
    pub changed: Area,
    tile: u32,
}

impl Board {
    /// The box round the cells of an active tile that are in the columns of an area.
    pub fn cells_in_columns(&self, activity: Activity, area: Area) -> Area {
        let whole = area_of(self.places[activity.tile as usize].1, HOME);
        let Area { least, greatest } = area.within(whole).shifted(whole.least * -1);
        let columns = (2 << greatest.x) - (1 << least.x);
        let mut rows = self.grids[HOME].tiles[activity.tile as usize].0;
        rows.iter_mut().for_each(|row| *row &= columns);
        area_of_rows(whole.least, &rows)
    }

    /// How far an area is from all the tiles of a field.
    pub fn distance(&self, field: usize, area: Area) -> i64 {
        let overlap = area.within(self.fields[field].area).size();
        -overlap.x.min(overlap.y)
    }

    /// Calls `visit` with the top-left cell of each tile that meets an area, and with the part of it that does.
    fn visit(&self, field: usize, grid: usize, area: Area, mut visit: impl FnMut(Point, &[u64], u64)) {
        let (least, greatest) = (spot_of(area.least, grid), spot_of(area.greatest, grid));
        for y in least.1..=greatest.1 {
            for x in least.0..=greatest.0 {
                let Some(&tile) = self.fields[field].tiles.get(&(x, y)) else { continue };
                let whole = area_of((x, y), grid);
                let Area { least, greatest } = area.within(whole).shifted(whole.least * -1);
                let rows = &self.grids[grid].tiles[tile as usize].0[least.y as usize..=greatest.y as usize];
                visit(whole.least + Point::new(0, least.y), rows, (2 << greatest.x) - (1 << least.x));
            }
        }
    }

    /// Whether there is no cell in an area.
    #[inline]
    pub fn is_clear(&self, field: usize, area: Area) -> bool {
        let mut found = 0;
        self.visit(field, HOME, area, |_, rows, columns| found |= columns & rows.iter().fold(0, |a, b| a | b));
        found == 0
    }

    /// The cells in an area of at most 64×64, now or else [`STEP`] generations ago.
    pub fn patch(&self, field: usize, area: Area, earlier: bool) -> Patch {
        let mut copy = [0; 64];
        self.visit(field, if earlier { AWAY } else { HOME }, area, |start, rows, columns| {
            let Point { x, y } = start - area.least;
            let (left, right) = ((-x).max(0), x.max(0));
            copy[y as usize..].iter_mut().zip(rows).for_each(|(copy, row)| *copy |= (row & columns) >> left << right);
        });
        Patch { corner: area.least, area: area_of_rows(area.least, &copy[..area.size().y as usize]), rows: copy }
    }

    /// What has happened on each tile that the last round changed.
    pub fn activity(&self) -> impl Iterator<Item = Activity> {
        self.computed.iter().zip(&self.changes).filter(|entry| *entry.1 != 0).map(|(&tile, _)| {
            let (field, spot) = self.places[tile as usize];
            let [nw, ne, sw, se] =
                self.grids[HOME].sources[tile as usize].map(|source| &self.grids[AWAY].tiles[source as usize].0);
            let mut rows = self.grids[HOME].tiles[tile as usize].0;
            let undo = |rows: &mut [u64], west: &[u64], east: &[u64]| {
                for ((row, west), east) in rows.iter_mut().zip(west).zip(east) {
                    *row ^= (west >> (WIDTH - STEP) | east << STEP) & ((1 << WIDTH) - 1);
                }
            };
            const ABOVE: usize = Tile::HEIGHT - STEP as usize;
            undo(&mut rows, &nw[ABOVE..], &ne[ABOVE..]);
            undo(&mut rows[STEP as usize..], sw, se);
            Activity { field: field as usize, changed: area_of_rows(corner_of(spot, HOME), &rows), tile }
        })
    }

    pub fn population(&self, field: usize) -> u64 {
        let tiles = self.fields[field].tiles.values().map(|&tile| &self.grids[HOME].tiles[tile as usize]);
        tiles.filter(|tile| !is_empty(tile)).flat_map(|tile| tile.0).map(|row| u64::from(row.count_ones())).sum()
    }

    /// Adds the runs of a field's cells.
    pub fn cells(&self, field: usize, runs: &mut Vec<Run>) {
        for (&spot, &tile) in &self.fields[field].tiles {
            let cells = &self.grids[HOME].tiles[tile as usize];
            add_tile(runs, corner_of(spot, HOME), cells, cells);
        }
    }

    /// The trails that a field has left on one of the two grids.
    pub fn trail_pattern(&self, field: usize, grid: usize, universe: &Universe) -> hashlife_core::Result<Pattern> {
        let trail =
            |(&spot, &tile): (_, &u32)| Some((corner_of(spot, grid), self.grids[grid].trails.get(tile as usize)?));
        let mut tiles: Vec<_> =
            self.fields[field].tiles.iter().filter_map(trail).filter(|tile| !is_empty(tile.1)).collect();
        tiles.sort_unstable_by_key(|tile| tile.0);
        let origin = Area::of(tiles.iter().map(|tile| tile.0)).least;
        let mut rows = RowBuilder::new(universe, origin.x, origin.y);
        for band in tiles.chunk_by(|a, b| a.0.y == b.0.y) {
            for (y, (corner, tile)) in (0..Tile::HEIGHT).flat_map(|y| band.iter().map(move |tile| (y, tile))) {
                let at = *corner - origin;
                rows.bits(at.x as u64, at.y as u64 + y as u64, tile.0[y])?;
            }
        }
        rows.finish()
    }

    /// Adds the runs of a field's trails, and erases those. After [`Self::trace_back`] alone they can have its cells.
    pub fn take_trails(&mut self, field: usize, with_cells: bool, runs: &mut Vec<Run>) {
        for (grid, super::Layer { tiles, trails, .. }) in self.grids.iter_mut().enumerate() {
            for (&spot, &tile) in self.fields[field].tiles.iter().filter(|_| grid == HOME || !with_cells) {
                if let Some(trail) = trails.get_mut(tile as usize).filter(|trail| !is_empty(trail)) {
                    add_tile(runs, corner_of(spot, grid), trail, &tiles[if with_cells { tile as usize } else { 0 }]);
                    *trail = Tile::default();
                }
            }
        }
    }
}
