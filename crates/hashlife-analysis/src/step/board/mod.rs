//! Many small patterns on tiles, stepped together so that the lanes of a vector are always full.
//!
//! Each pattern has a *field* of its own, and all fields draw on one pool of tiles. A place in the pool holds two
//! tiles: one of the home grid, and one of the grid that lies four cells to the south-east, four generations earlier.
//! A round computes the second grid from the first and the first from the second. A tile is computed only if its
//! sources have changed since the round before, so whatever has a period that divides eight costs nothing.

mod read;

use std::sync::Arc;

use hashlife_core::{Tile, TilePass, TileStepper};
use rustc_hash::FxHashMap;

use crate::cells::{Area, Point, ones};
pub(crate) use read::Activity;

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
/// The place in the pool that stands for every tile that does not exist.
const NOWHERE: u32 = 0;

/// A tile's column and row.
type Spot = (i32, i32);

#[derive(Default)]
struct Field {
    tiles: FxHashMap<Spot, u32>,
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
    free: Vec<u32>,
    grids: [Layer; 2],
    /// The tiles that the last pass computed, and how each changed.
    computed: Vec<u32>,
    changes: Vec<u8>,
}

struct Layer {
    tiles: Vec<Tile>,
    /// The cells that have been alive while their field was traced.
    trails: Vec<Tile>,
    sources: Vec<[u32; 4]>,
    /// A bit for each source that is `NOWHERE`.
    missing: Vec<u8>,
    /// The tiles that its next pass must compute. `NOWHERE` always counts as among them.
    due: Vec<u32>,
    is_due: Vec<bool>,
}

/// Where the sources of a tile of each grid are, which are also the tiles that depend on it.
const SOURCES: [[Spot; 4]; 2] = [[(-1, -1), (0, -1), (-1, 0), (0, 0)], [(0, 0), (1, 0), (0, 1), (1, 1)]];

/// For each set of sides, a mask for each side.
const SIDES: [[u32; 4]; 16] = {
    let (mut masks, mut at) = ([[0; 4]; 16], 0);
    while at < 64 {
        masks[at / 4][at % 4] = u32::MAX * ((at / 4) as u32 >> (at % 4) & 1);
        at += 1;
    }
    masks
};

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
            missing: vec![0],
            due: Vec::new(),
            is_due: vec![true],
        };
        let (places, grids) = (vec![(u32::MAX, (0, 0))], [grid(), grid()]);
        let (fields, free, computed, changes) = Default::default();
        Self { stepper, fields, rounds: 0, places, free, grids, computed, changes }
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

    /// The tiles that the next pass computes.
    pub fn load(&self) -> usize {
        self.grids[AWAY].due.len()
    }

    pub fn tile_count(&self, field: usize) -> usize {
        self.fields[field].tiles.len()
    }

    /// The rounds since any home tile of a field was computed. After the first, its period divides [`ROUND`].
    pub fn idle_rounds(&self, field: usize) -> u64 {
        self.rounds.saturating_sub(self.fields[field].last_round)
    }

    /// Empties a field, or makes it.
    pub fn clear(&mut self, field: usize) {
        self.fields.resize_with(self.fields.len().max(field + 1), Field::default);
        if self.idle_rounds(field) == 0 {
            for Layer { due, is_due, .. } in &mut self.grids {
                due.retain(|&tile| {
                    is_due[tile as usize] = self.places[tile as usize].0 != field as u32;
                    is_due[tile as usize]
                });
            }
        }
        let field = &mut self.fields[field];
        self.free.extend(field.tiles.drain().map(|entry| entry.1));
        field.tiles.shrink_to(64);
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
                self.grids[HOME].wake(tile as u32);
                for (dx, dy) in SOURCES[HOME] {
                    let dependant = self.tile_at(field, (spot.0 + dx, spot.1 + dy));
                    self.grids[AWAY].wake(dependant);
                }
                self.fields[field].last_round = self.rounds + 1;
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
        self.rounds += 1;
        for &tile in &self.computed {
            self.fields[self.places[tile as usize].0 as usize].last_round = self.rounds;
        }
    }

    fn pass(&mut self, grid: usize) {
        let Ok([to, from]) = self.grids.get_disjoint_mut([grid, 1 - grid]) else { unreachable!("there are two") };
        let (mut computed, mut changes) = (std::mem::take(&mut self.computed), std::mem::take(&mut self.changes));
        std::mem::swap(&mut computed, &mut to.due);
        to.due.clear();
        changes.resize(computed.len(), 0);
        let (sources, southeast) = (&to.sources, grid == AWAY);
        let pass = TilePass { from: &from.tiles, to: &mut to.tiles, sources, southeast, targets: &computed };
        self.stepper.step(pass, &mut changes);

        // Which tiles wake is too erratic to branch on.
        let (mut due, mut is_due) = (std::mem::take(&mut from.due), std::mem::take(&mut from.is_due));
        let (mut count, mut frontier) = (due.len(), Vec::new());
        due.resize(count + 4 * computed.len(), NOWHERE);
        let missing = &to.missing[..];
        let (sources, was_due, waking, is_waking) =
            (&to.sources[..], &mut to.is_due[..], &mut due[..], &mut is_due[..]);
        for (index, &tile) in computed.iter().enumerate() {
            let (change, sources) = (changes[index], sources[tile as usize]);
            was_due[tile as usize] = false;
            let (next, mut added) = (&mut waking[count..count + 4], 0);
            let masks = SIDES[usize::from(change) % 16];
            for side in 0..4 {
                let dependant = sources[side] & masks[side];
                next[added % 4] = dependant;
                added += usize::from(!std::mem::replace(&mut is_waking[dependant as usize], true));
            }
            count += added;
            if change & missing[tile as usize] != 0 {
                frontier.push((tile, change & missing[tile as usize]));
            }
        }
        due.truncate(count);
        (from.due, from.is_due, self.computed, self.changes) = (due, is_due, computed, changes);
        for (tile, sides) in frontier {
            let (field, (x, y)) = self.places[tile as usize];
            for (dx, dy) in ones(sides.into()).map(|side| SOURCES[grid][side]) {
                let dependant = self.tile_at(field as usize, (x + dx, y + dy));
                self.grids[1 - grid].wake(dependant);
            }
        }
    }

    fn tile_at(&mut self, field: usize, spot: Spot) -> u32 {
        if let Some(&tile) = self.fields[field].tiles.get(&spot) {
            return tile;
        }
        let tile = self.free.pop().unwrap_or_else(|| {
            self.places.push(Default::default());
            for grid in &mut self.grids {
                grid.tiles.push(Tile::default());
                grid.sources.push([NOWHERE; 4]);
                grid.missing.push(0);
                grid.is_due.push(false);
            }
            self.places.len() as u32 - 1
        });
        self.places[tile as usize] = (field as u32, spot);
        let field = &mut self.fields[field];
        field.tiles.insert(spot, tile);
        field.area = field.area.with(area_of(spot, HOME));
        for grid in [HOME, AWAY] {
            (self.grids[grid].tiles[tile as usize], self.grids[grid].missing[tile as usize]) = (Tile::default(), 0);
            for (side, (dx, dy)) in SOURCES[grid].into_iter().enumerate() {
                let source = field.tiles.get(&(spot.0 + dx, spot.1 + dy)).copied().unwrap_or(NOWHERE);
                self.grids[grid].sources[tile as usize][side] = source;
                self.grids[grid].missing[tile as usize] |= u8::from(source == NOWHERE) << side;
                // What this writes for `NOWHERE` is never read.
                self.grids[1 - grid].missing[source as usize] &= !(8 >> side);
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
        self.trace(&Vec::from_iter(self.fields[field].tiles.values().copied()), grid)
    }

    fn trace(&mut self, targets: &[u32], grid: usize) -> bool {
        let Ok([to, from]) = self.grids.get_disjoint_mut([grid, 1 - grid]) else { unreachable!("there are two") };
        let (mut moved, sources) = (vec![0; targets.len()], &to.sources);
        to.trails.resize(self.places.len(), Tile::default());
        let pass = TilePass { from: &from.tiles, to: &mut to.trails, sources, southeast: grid == AWAY, targets };
        self.stepper.trace(pass, &mut moved);
        moved.iter().all(|&moved| moved == 0)
    }
}

impl Layer {
    fn wake(&mut self, tile: u32) {
        if !std::mem::replace(&mut self.is_due[tile as usize], true) {
            self.due.push(tile);
        }
    }
}
