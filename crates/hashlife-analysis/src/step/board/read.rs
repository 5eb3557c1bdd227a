//! What is on a board.

use hashlife_core::{Pattern, RowBuilder, Tile, Universe};

use super::{AWAY, Board, HOME, STEP, WIDTH, corner_of, spot_of};
use crate::cells::{Area, Point, Run, ones};

#[inline(always)]
fn union_of(rows: &[u64]) -> u64 {
    let mut union = 0;
    for row in rows {
        union |= row;
    }
    union
}

/// A bit for each row that has a cell in some columns.
#[inline(always)]
fn used_rows(tile: &Tile, columns: u64) -> u64 {
    let mut used = 0;
    for (y, &row) in tile.0.iter().enumerate() {
        used |= u64::from(row & columns != 0) << y;
    }
    used
}

/// The box round some columns and rows, given as bits.
#[inline(always)]
fn area_of_bits(corner: Point, columns: u64, rows: u64) -> Area {
    if columns == 0 || rows == 0 {
        return Area::default();
    }
    let least = Point::new(columns.trailing_zeros().into(), rows.trailing_zeros().into());
    Area { least, greatest: Point::new(columns.ilog2().into(), rows.ilog2().into()) }.shifted(corner)
}

/// The columns and the rows of the tile at `corner` that are in an area, as bits.
#[inline(always)]
fn bits_of(corner: Point, area: Area) -> (u64, u64) {
    let bits = |least: i64, greatest: i64| (1 << (greatest + 1).clamp(0, WIDTH)) - (1 << least.clamp(0, WIDTH));
    let Area { least, greatest } = area.shifted(-corner);
    (bits(least.x, greatest.x), bits(least.y, greatest.y))
}

/// Cuts a row of `trail` where two cells in turn are empty.
#[inline]
pub(super) fn add_runs(runs: &mut Vec<Run>, start: Point, trail: u64, cells: u64) {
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
    ones(used_rows(trail, u64::MAX))
        .for_each(|y| add_runs(runs, corner + Point::new(0, y as i64), trail.0[y], cells.0[y]));
}

#[inline(always)]
pub(super) fn is_empty(tile: &Tile) -> bool {
    union_of(&tile.0) == 0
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
}

impl Board {
    /// How far an area is from all the tiles of a field.
    pub fn distance(&self, field: usize, area: Area) -> i64 {
        let overlap = area.within(self.fields[field].area).size();
        -overlap.x.min(overlap.y)
    }

    /// Calls `visit` with each tile that meets an area, with its top-left cell, with its columns that are in the area,
    /// and with its rows that have a cell there.
    #[inline(always)]
    fn visit(&self, field: usize, grid: usize, area: Area, mut visit: impl FnMut(&Tile, Point, u64, u64)) {
        let (least, greatest) = (spot_of(area.least, grid), spot_of(area.greatest, grid));
        for y in least.1..greatest.1 + 1 {
            for x in least.0..greatest.0 + 1 {
                let tile = self.fields[field].tiles.get((x, y));
                let (tile, corner) = (&self.grids[grid].tiles[tile as usize], corner_of((x, y), grid));
                let (columns, rows) = bits_of(corner, area);
                visit(tile, corner, columns, rows & used_rows(tile, columns));
            }
        }
    }

    /// Whether there is no cell in an area.
    pub fn is_clear(&self, field: usize, area: Area) -> bool {
        let mut found = 0;
        self.stepper.accelerate(
            #[inline(always)]
            || {
                self.visit(
                    field,
                    HOME,
                    area,
                    #[inline(always)]
                    |_, _, _, rows| found |= rows,
                );
            },
        );
        found == 0
    }

    /// Whether all the cells of an area are in an inner one.
    pub fn is_confined(&self, field: usize, area: Area, inner: Area) -> bool {
        let mut strays = 0;
        self.stepper.accelerate(
            #[inline(always)]
            || {
                self.visit(
                    field,
                    HOME,
                    area,
                    #[inline(always)]
                    |tile, corner, columns, rows| {
                        let (inner_columns, inner_rows) = bits_of(corner, inner);
                        strays |= rows & (!inner_rows | used_rows(tile, columns & !inner_columns));
                    },
                );
            },
        );
        strays == 0
    }

    /// The cells in an area of at most 64×64, now or else [`STEP`] generations ago.
    pub fn patch(&self, field: usize, area: Area, earlier: bool) -> Patch {
        let (mut patch, mut all_columns, mut all_rows) = (Patch { corner: area.least, rows: [0; 64], area }, 0, 0);
        self.stepper.accelerate(
            #[inline(always)]
            || {
                self.visit(
                    field,
                    if earlier { AWAY } else { HOME },
                    area,
                    #[inline(always)]
                    |tile, corner, columns, rows| {
                        let Point { x, y: top } = corner - area.least;
                        for y in ones(rows) {
                            let (row, cells) =
                                ((top + y as i64) as usize, (tile.0[y] & columns) >> (-x).max(0) << x.max(0));
                            patch.rows[row] |= cells;
                            (all_columns, all_rows) = (all_columns | cells, all_rows | 1 << row);
                        }
                    },
                );
            },
        );
        patch.area = area_of_bits(area.least, all_columns, all_rows);
        patch
    }

    /// What has happened on each tile that the last round changed.
    pub fn activity(&self) -> Vec<Activity> {
        let mut all = Vec::with_capacity(self.computed.len());
        self.stepper.accelerate(
            #[inline(always)]
            || {
                for (&(tile, _), _) in self.computed.iter().zip(&self.changes).filter(|entry| !entry.1.is_none()) {
                    let (field, spot) = self.places[tile as usize];
                    let cells = self.last_changes(tile as usize);
                    let changed = area_of_bits(corner_of(spot, HOME), union_of(&cells.0), used_rows(&cells, u64::MAX));
                    all.push(Activity { field: field as usize, changed });
                }
            },
        );
        all
    }

    /// The cells of a home tile that are not as they were [`STEP`] generations ago.
    #[inline(always)]
    fn last_changes(&self, tile: usize) -> Tile {
        const ROWS: usize = STEP as usize;
        let [nw, ne, sw, se] = self.grids[HOME].sources[tile].map(|source| &self.grids[AWAY].tiles[source as usize].0);
        let joined = |west: u64, east: u64| (west >> (WIDTH - STEP) | east << STEP) & ((1 << WIDTH) - 1);
        let mut rows = self.grids[HOME].tiles[tile].0;
        for y in 0..ROWS {
            rows[y] ^= joined(nw[Tile::HEIGHT - ROWS + y], ne[Tile::HEIGHT - ROWS + y]);
        }
        for y in ROWS..Tile::HEIGHT {
            rows[y] ^= joined(sw[y - ROWS], se[y - ROWS]);
        }
        Tile(rows)
    }

    pub fn population(&self, field: usize) -> u64 {
        let mut population = 0;
        self.stepper.accelerate(
            #[inline(always)]
            || {
                for &(_, tile) in self.fields[field].tiles.all() {
                    for row in self.grids[HOME].tiles[tile as usize].0 {
                        population += u64::from(row.count_ones());
                    }
                }
            },
        );
        population
    }

    /// Adds the runs of a field's cells.
    pub fn cells(&self, field: usize, runs: &mut Vec<Run>) {
        for &(spot, tile) in self.fields[field].tiles.all() {
            let cells = &self.grids[HOME].tiles[tile as usize];
            add_tile(runs, corner_of(spot, HOME), cells, cells);
        }
    }

    /// The trails that a field has left on one of the two grids.
    pub fn trail_pattern(&self, field: usize, grid: usize, universe: &Universe) -> hashlife_core::Result<Pattern> {
        let trail =
            |&(spot, tile): &(_, u32)| Some((corner_of(spot, grid), self.grids[grid].trails.get(tile as usize)?));
        let mut tiles: Vec<_> =
            self.fields[field].tiles.all().iter().filter_map(trail).filter(|tile| !is_empty(tile.1)).collect();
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

    /// Adds the runs of a field's trails, without any cells, and erases those.
    pub fn take_trails(&mut self, field: usize, runs: &mut Vec<Run>) {
        (0..2).for_each(|grid| self.take_trails_on(field, grid, false, runs));
    }

    /// Adds the runs of a field's cells with their trails, after [`Self::trace_back`] alone, and erases those.
    pub fn take_trailed_cells(&mut self, field: usize, runs: &mut Vec<Run>) {
        self.take_trails_on(field, HOME, true, runs);
    }

    fn take_trails_on(&mut self, field: usize, grid: usize, with_cells: bool, runs: &mut Vec<Run>) {
        let super::Layer { tiles, trails, .. } = &mut self.grids[grid];
        for &(spot, tile) in self.fields[field].tiles.all() {
            if let Some(trail) = trails.get_mut(tile as usize).filter(|trail| !is_empty(trail)) {
                add_tile(runs, corner_of(spot, grid), trail, &tiles[if with_cells { tile as usize } else { 0 }]);
                *trail = Tile::default();
            }
        }
    }
}
