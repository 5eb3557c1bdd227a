//! Many small patterns on tiles, stepped together so that the lanes of a vector are always full.
//!
//! Each pattern has a *field* of its own, and all fields draw on one pool of tiles. A place in the pool holds two
//! tiles: one of the home grid, and one of the grid that lies four cells to the south-east, four generations earlier.
//! A round computes the second grid from the first and the first from the second. A band of a tile is computed only
//! if its sources have changed since the round before, so whatever has a period that divides eight costs nothing.

mod spots;

mod due;
mod read;

mod clusters;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use hashlife_core::{Bands, Tile, TileChange, TilePass, TileStepper};

use crate::cells::{Area, Point};
pub(crate) use clusters::Clusters;
use due::DueBands;
pub(crate) use read::Activity;
use spots::{NOWHERE, Spot, Spots};

/// The generations in a round.
pub(crate) const ROUND: i64 = 2 * STEP;
pub(crate) const STEP: i64 = TileStepper::GENERATIONS as i64;
const WIDTH: i64 = Tile::WIDTH as i64;
const HEIGHT: i64 = Tile::HEIGHT as i64;
pub(crate) const TILE_CELLS: u64 = (WIDTH * HEIGHT) as u64;
/// The top-left cell of the tile (0, 0), which has a 16×16 soup in its middle.
const CORNER: Point = Point::new(-20, -4);
/// The grids.
const HOME: usize = 0;
const AWAY: usize = 1;

#[derive(Default)]
struct Field {
    tiles: Spots,
    /// The box round its tiles.
    area: Area,
    /// The last round in which any of its home tiles was computed.
    last_round: u64,
}

pub(crate) struct Board {
    stepper: Arc<TileStepper>,
    fields: Vec<Field>,
    rounds: u64,
    /// The field and spot of each place in the pool.
    places: Vec<(u32, Spot)>,
    /// A bit for each place that is free. The first are used first, which keeps those in use together.
    free: Vec<u64>,
    /// No word of that before this one has any.
    first_free: usize,
    /// The tiles that have been drawn on since the last round.
    drawn: usize,
    grids: [Layer; 2],
    /// The tiles that the last pass computed, and how each changed.
    computed: Vec<(u32, Bands)>,
    changes: Vec<TileChange>,
}

struct Layer {
    tiles: Vec<Tile>,
    /// The cells that have been alive while their field was traced.
    trails: Vec<Tile>,
    sources: Vec<[u32; 4]>,
    due: DueBands,
}

/// Where the sources of a tile of each grid are, which are also the tiles that depend on it.
const SOURCES: [[Spot; 4]; 2] = [[(-1, -1), (0, -1), (-1, 0), (0, 0)], [(0, 0), (1, 0), (0, 1), (1, 1)]];

fn spot_of(at: Point, grid: usize) -> Spot {
    let at = at - corner_of((0, 0), grid);
    (at.x.div_euclid(WIDTH) as i32, at.y.div_euclid(HEIGHT) as i32)
}

fn corner_of((x, y): Spot, grid: usize) -> Point {
    CORNER + Point::new(i64::from(x) * WIDTH, i64::from(y) * HEIGHT) + Point::new(STEP, STEP) * grid as i64
}

fn area_of(spot: Spot, grid: usize) -> Area {
    let least = corner_of(spot, grid);
    Area { least, greatest: least + Point::new(WIDTH - 1, HEIGHT - 1) }
}

impl Board {
    /// Cells must stay this near to the origin.
    pub const REACH: i64 = 1 << 30;

    pub fn new(stepper: Arc<TileStepper>) -> Self {
        let grid = || Layer {
            tiles: vec![Tile::default()],
            trails: Vec::new(),
            sources: vec![[NOWHERE; 4]],
            due: DueBands::default(),
        };
        let (places, grids) = (vec![(u32::MAX, (0, 0))], [grid(), grid()]);
        let (fields, free, computed, changes) = Default::default();
        Self { stepper, fields, rounds: 0, places, free, first_free: 0, drawn: 0, grids, computed, changes }
    }

    /// Empties every field and frees the pool.
    pub fn shrink(&mut self) {
        *self = Self::new(Arc::clone(&self.stepper));
    }

    /// The memory that it holds, allowing for the growth of its vectors.
    pub fn bytes(&self) -> usize {
        let tiles: usize = self.grids.iter().map(|grid| grid.tiles.len() + grid.trails.len()).sum();
        tiles * (size_of::<Tile>() + 48) * 3 / 2
    }

    /// About how many tiles the next pass computes. It computes none if this is 0.
    pub fn load(&self) -> usize {
        self.computed.len() + 4 * self.drawn
    }

    pub fn tile_count(&self, field: usize) -> usize {
        self.fields[field].tiles.all().len()
    }

    /// The rounds since any home tile of a field was computed. After the first, its period divides [`ROUND`].
    pub fn idle_rounds(&self, field: usize) -> u64 {
        self.rounds.saturating_sub(self.fields[field].last_round)
    }

    /// Empties a field, or makes it.
    pub fn clear(&mut self, field: usize) {
        self.fields.resize_with(self.fields.len().max(field + 1), Field::default);
        let field = &mut self.fields[field];
        for &(_, tile) in field.tiles.all() {
            self.grids.iter_mut().for_each(|grid| grid.due.remove(tile));
            self.free[tile as usize / 64] |= 1 << (tile % 64);
            self.first_free = self.first_free.min(tile as usize / 64);
        }
        field.tiles.clear();
        (field.area, field.last_round) = Default::default();
    }

    /// Sets cells, or clears them.
    pub fn draw(&mut self, field: usize, points: impl IntoIterator<Item = Point>, alive: bool) {
        let (mut tile, mut area) = (0, Area::default());
        for at in points {
            if !area.contains(at) {
                let spot = spot_of(at, HOME);
                (tile, area) = (self.tile_at(field, spot) as usize, area_of(spot, HOME));
                // Its sources need not change, so it must be due itself.
                self.grids[HOME].due.add(tile as u32, Bands::ALL);
                for (dx, dy) in SOURCES[HOME] {
                    let dependant = self.tile_at(field, (spot.0 + dx, spot.1 + dy));
                    self.grids[AWAY].due.add(dependant, Bands::ALL);
                }
                (self.fields[field].last_round, self.drawn) = (self.rounds + 1, self.drawn + 1);
            }
            let (row, bit) = (&mut self.grids[HOME].tiles[tile].0[(at.y - area.least.y) as usize], at.x - area.least.x);
            *row = *row & !(1 << bit) | u64::from(alive) << bit;
        }
    }

    /// Takes every field on by [`ROUND`] generations.
    pub fn round(&mut self) {
        self.pass(AWAY);
        self.pass(HOME);
        self.count_round();
    }

    /// The same, adding every generation to the trails. A tile that is not due has been through the same before.
    pub fn traced_round(&mut self) {
        for grid in [AWAY, HOME] {
            self.pass(grid);
            let targets = std::mem::take(&mut self.computed);
            self.trace(&targets, grid);
            self.computed = targets;
        }
        self.count_round();
    }

    fn count_round(&mut self) {
        (self.rounds, self.drawn) = (self.rounds + 1, 0);
        for &(tile, _) in &self.computed {
            self.fields[self.places[tile as usize].0 as usize].last_round = self.rounds;
        }
    }

    fn pass(&mut self, grid: usize) {
        let Ok([to, from]) = self.grids.get_disjoint_mut([grid, 1 - grid]) else { unreachable!("there are two") };
        self.stepper.accelerate(
            #[inline(always)]
            || to.due.take(&mut self.computed),
        );
        self.changes.resize(self.computed.len(), TileChange::default());
        let (sources, southeast) = (&to.sources, grid == AWAY);
        let pass = TilePass { from: &from.tiles, to: &mut to.tiles, sources, southeast, targets: &self.computed };
        self.stepper.step(pass, &mut self.changes);

        let mut frontier = Vec::new();
        from.due.add_dependants((&self.computed, &self.changes), sources, southeast, &mut frontier);
        for index in frontier {
            let (field, (x, y)) = self.places[self.computed[index].0 as usize];
            for ((dx, dy), bands) in SOURCES[grid].into_iter().zip(self.changes[index].affected(southeast)) {
                if bands != Bands::default() {
                    let dependant = self.tile_at(field as usize, (x + dx, y + dy));
                    self.grids[1 - grid].due.add(dependant, bands);
                }
            }
        }
    }

    fn free_place(&mut self) -> u32 {
        self.first_free += self.free[self.first_free..].iter().take_while(|&&word| word == 0).count();
        if let Some(word) = self.free.get_mut(self.first_free) {
            let place = 64 * self.first_free as u32 + word.trailing_zeros();
            *word &= *word - 1;
            return place;
        }
        self.places.push(Default::default());
        self.free.resize(self.places.len().div_ceil(64), 0);
        for grid in &mut self.grids {
            grid.tiles.push(Tile::default());
            grid.sources.push([NOWHERE; 4]);
            grid.due.cover(self.places.len());
        }
        self.places.len() as u32 - 1
    }

    #[inline]
    fn tile_at(&mut self, field: usize, spot: Spot) -> u32 {
        match self.fields[field].tiles.get(spot) {
            NOWHERE => self.new_tile(field, spot),
            tile => tile,
        }
    }

    fn new_tile(&mut self, field: usize, spot: Spot) -> u32 {
        let tile = self.free_place();
        self.places[tile as usize] = (field as u32, spot);
        let field = &mut self.fields[field];
        field.tiles.insert(spot, tile);
        field.area = field.area.with(area_of(spot, HOME));
        for grid in [HOME, AWAY] {
            self.grids[grid].tiles[tile as usize] = Tile::default();
            for (side, (dx, dy)) in SOURCES[grid].into_iter().enumerate() {
                let source = field.tiles.get((spot.0 + dx, spot.1 + dy));
                self.grids[grid].sources[tile as usize][side] = source;
                // What this writes for `NOWHERE` is never read.
                self.grids[1 - grid].sources[source as usize][3 - side] = tile;
            }
        }
        tile
    }

    /// Adds to a field's trails the last [`STEP`] generations, and says whether those changed nothing.
    pub fn trace_back(&mut self, field: usize) -> bool {
        self.trace_field(field, HOME)
    }

    /// Adds to a field's trails the next [`STEP`] generations.
    pub fn trace_ahead(&mut self, field: usize) {
        self.trace_field(field, AWAY);
    }

    fn trace_field(&mut self, field: usize, grid: usize) -> bool {
        self.trace(&Vec::from_iter(self.fields[field].tiles.all().iter().map(|&(_, tile)| (tile, Bands::ALL))), grid)
    }

    fn trace(&mut self, targets: &[(u32, Bands)], grid: usize) -> bool {
        let Ok([to, from]) = self.grids.get_disjoint_mut([grid, 1 - grid]) else { unreachable!("there are two") };
        let sources = &to.sources;
        to.trails.resize(self.places.len(), Tile::default());
        let pass = TilePass { from: &from.tiles, to: &mut to.trails, sources, southeast: grid == AWAY, targets };
        self.stepper.trace(pass)
    }
}
