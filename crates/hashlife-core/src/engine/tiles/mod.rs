//! The tile engine: every generation, wherever something is happening.
//!
//! A pass takes a board of 64×64 cells up to eight generations on and keeps the central 48×48. The board is cut from
//! four tiles, so the grid of tiles moves eight cells south-east in one pass and back in the next. Two passes are a
//! round. A band of a tile is computed only if its sources differ from those of the round before, so all that repeats
//! within sixteen generations costs nothing.
//!
//! On a bounded grid, a tile near an edge also gets the cells that it sees across it. Where a rule sees further than one
//! cell, or walls must be cleared after each generation, a pass takes fewer generations.

mod bands;
mod cells;
mod convert;
mod crew;
mod dials;
mod edge;
mod field;
mod islands;
mod meter;
mod pass;
mod probe;
mod stale;

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::time::Instant;

use num_bigint::{BigInt, BigUint};

use super::{Gauge, Measurement, Stepper, Throttle, Watch, advance_and_measure};
use crate::base::{Engine, Error, Reservation, Result};
use crate::kernel::STRIP;
use crate::rule::Tiling;
use crate::tree::{Pattern, Tree, Universe};

use field::TileMap;
use meter::Meter;
pub(crate) use probe::Activity;
use probe::Probe;

pub(super) const MARGIN: usize = 8;
pub(super) const SIDE: usize = 64 - 2 * MARGIN;
const ROW: u64 = (1 << SIDE) - 1;
/// Boards that go to the kernel together: enough for the widest vector, few enough for the first-level cache.
pub(super) const GROUP: usize = 8;
/// A tile is measured in strips, and a set of strips has a bit for each, top first.
const STRIPS: usize = SIDE / STRIP;

/// A tile's column and row.
type Place = (i64, i64);

/// Tiles computed in one call, which is a few milliseconds.
const STRETCH: usize = 1 << 13;
/// The least work in a round for which the other threads are woken.
const PARALLEL_TILES: usize = 256;

/// Memos of islands get one part in this many of the memory limit, at most.
const MEMO_PART: usize = 64;

pub(crate) struct Tiles {
    universe: Universe,
    field: TileMap,
    /// What takes the field's coordinates to the tree's: for a bounded grid, or a pattern too far out for machine words.
    offset: [BigInt; 2],
    odd: bool,
    /// The most generations in a pass.
    pass_length: usize,
    memory: Reservation,
    /// The field is pruned when it has this many tiles.
    prune_at: usize,
    /// Tiles computed in the last round.
    busy: usize,
    throttle: Throttle,
    probe: Probe,
    /// A call returns as soon as the tiles have this [hash](Self::hash).
    pub stop_at: Option<u64>,
}

impl Tiles {
    pub fn supports(universe: &Universe) -> bool {
        universe.rule().reach() as usize <= MARGIN && universe.rule().tiling() != Tiling::Triangular
    }

    pub fn new(pattern: &Pattern) -> Result<Self> {
        let (universe, rule) = (pattern.universe().clone(), pattern.universe().rule());
        if !Self::supports(&universe) {
            return Err(Error::Unsupported(format!("the tile engine cannot run the rule {rule}")));
        }
        let (grid, layout, reach) = (rule.grid(), universe.store().layout(), rule.reach() as usize);
        let far = (pattern.tree().level > Tree::MACHINE_LEVEL).then(|| pattern.bounds()).flatten();
        let [x, y] = far.map(|bounds| [bounds.x().clone(), bounds.y().clone()]).unwrap_or_default();
        let offset =
            [grid.columns().map_or(x, |span| span.start.into()), grid.rows().map_or(y, |span| (span.start - 1).into())];
        let near = pattern.moved(&-&offset[0], &-&offset[1])?;
        if near.tree().level > Tree::MACHINE_LEVEL {
            return Err(Error::Unsupported("the tile engine takes patterns less than 2^60 cells across".into()));
        }
        let pass_length = (grid.reach(rule.is_isotropic()).min(MARGIN as i64) as usize / reach).max(1);
        let (field, memory) = (TileMap::new(layout.planes(), grid, pass_length * reach), universe.reserve(0)?);
        let (odd, (prune_at, busy, throttle, probe, stop_at)) = (pattern.is_odd(), Default::default());
        let mut tiles =
            Self { universe, field, offset, odd, pass_length, memory, prune_at, busy, throttle, probe, stop_at };
        // This gives a quick answer for a pattern that only a tree can hold.
        let cells = tiles.universe.store().limit() / tiles.bytes_for(1) * SIDE * SIDE;
        if near.tree().level > 12 && near.population() > cells.into() {
            return Err(tiles.universe.store().out_of_memory());
        }
        let mut outcome = Ok(());
        let _ = near.tree().for_each_leaf(near.view(), &mut |place, id| {
            outcome = tiles.memory.cover(tiles.bytes_for(tiles.field.len() + 4));
            tiles.field.add_leaf(layout, place, near.view().leaf(id));
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        (tiles.prune_at, tiles.busy) = (4 * tiles.field.len() + 256, tiles.field.len());
        outcome.map(|()| tiles)
    }

    pub fn len(&self) -> usize {
        self.field.len()
    }

    pub fn activity(&self) -> Activity {
        self.probe.activity()
    }

    /// On a bounded grid, it is the same for equal cells after any two rounds.
    pub fn hash(&self) -> u64 {
        self.field.hash()
    }

    /// Takes one whole round, and says how many generations that is.
    pub fn round(&mut self) -> Result<u64> {
        self.field.set_meter(None);
        self.prune_if_due();
        self.stretch(2 * self.pass_length as u64, &mut VecDeque::new())
    }

    fn prune_if_due(&mut self) {
        if self.field.len() >= self.prune_at {
            self.field.prune();
            self.prune_at = 2 * self.field.len() + 256;
        }
    }

    fn meter(&self, gauge: &Gauge) -> Option<Meter> {
        let rule = self.universe.rule();
        Meter::new(gauge, rule.states(), rule.grid(), [self.offset[0].clone(), &self.offset[1] + 1])
    }

    /// Runs rounds for a few milliseconds, on all threads if there is enough to do. Returns the generations taken.
    fn stretch(&mut self, wanted: u64, series: &mut VecDeque<Measurement>) -> Result<u64> {
        let room = self.field.len() + self.field.len() / 8 + 16;
        let universe = self.universe.clone();
        let pool = (self.busy >= PARALLEL_TILES).then(|| universe.thread_pool()).flatten();
        let threads = pool.as_ref().map_or(1, |pool| pool.current_num_threads());
        let memos = self.field.prepare(threads, universe.store().limit() / MEMO_PART);
        self.memory.resize(self.bytes_for(room + room / 8) + memos)?;
        let Some(pool) = pool else {
            return Ok(self.rounds(wanted, room, 1, series).0);
        };
        let started = Instant::now();
        if !self.throttle.is_parallel() {
            let (done, work) = self.rounds(wanted, room, 1, series);
            self.throttle.record_alone(work as u64, started.elapsed());
            return Ok(done);
        }
        self.field.take_busy_time();
        let (done, work) = pool.install(|| self.rounds(wanted, room, threads, series));
        let time = started.elapsed();
        let idle = time.saturating_sub(self.field.take_busy_time() / threads as u32);
        universe.counters().add_shared(time, idle);
        self.throttle.record(work as u64, time, idle);
        Ok(done)
    }

    /// The memory for `tiles`, and for the tree that they must be able to become.
    fn bytes_for(&self, tiles: usize) -> usize {
        let layout = self.universe.store().layout();
        let trees = if self.offset == [BigInt::ZERO; 2] { 1 } else { 2 };
        tiles * (self.field.tile_bytes() + trees * SIDE.div_ceil(layout.side()).pow(2) * (4 * layout.words() + 32))
    }

    /// Runs rounds until a stretch is done on each of the `threads`, or the field may outgrow `room`.
    /// Returns the generations and the work.
    fn rounds(&mut self, wanted: u64, room: usize, threads: usize, series: &mut VecDeque<Measurement>) -> (u64, usize) {
        // A tile costs far more with a kernel that is no circuit.
        let (mut done, mut work, weight) = (0, 0, if self.universe.kernel().is_circuit() { 1 } else { 32 });
        // The first stretches are short, since the pattern may turn out to suit another engine.
        let most = threads * STRETCH.min((self.busy + 16) * (4 + self.probe.rounds() / 4).min(STRETCH as u64) as usize);
        while done < wanted
            && work < most
            && (done == 0 || (self.field.len() < room && self.stop_at != Some(self.hash())))
        {
            let generations = (wanted - done).min(2 * self.pass_length as u64) as usize;
            self.busy = 0;
            for (phase, pass) in self.passes(generations).into_iter().enumerate() {
                self.busy += weight * self.field.pass(self.universe.kernel(), phase, pass, threads);
                if self.field.is_metered() {
                    self.field.report(self.universe.kernel().instruction_set(), phase, pass.0, series);
                }
            }
            self.odd = self.is_odd_after(generations);
            self.probe.after_round(&self.field);
            (done, work) = (done + generations as u64, work + self.busy + 8 + self.field.len() / 1024);
        }
        (done, work)
    }

    /// The generations and the phase of each pass of a round.
    fn passes(&self, generations: usize) -> [(usize, bool); 2] {
        let first = generations.min(self.pass_length);
        [(first, self.odd), (generations - first, self.is_odd_after(first))]
    }

    fn is_odd_after(&self, generations: usize) -> bool {
        self.universe.rule().alternates() && self.odd != (generations % 2 == 1)
    }
}

impl Stepper for Tiles {
    fn advance(&mut self, wanted: &BigUint, _watch: &mut Watch<'_>) -> Result<BigUint> {
        let round = 2 * self.pass_length;
        if *wanted >= round.into() && self.field.is_settled(self.passes(round)) {
            return Ok(wanted / round * round);
        }
        self.field.set_meter(None);
        self.prune_if_due();
        Ok(self.stretch(u64::try_from(wanted).unwrap_or(u64::MAX), &mut VecDeque::new())?.into())
    }

    fn measure(&mut self, gauge: &Gauge) -> Result<Measurement> {
        let Some(meter) = self.meter(gauge) else { return gauge.read(&self.pattern()?) };
        // Its readings take less than the memory that is held for a tree.
        Ok(self.field.measure(self.universe.kernel().instruction_set(), meter))
    }

    fn measure_ahead(
        &mut self,
        wanted: u64,
        gauge: &Gauge,
        series: &mut VecDeque<Measurement>,
        watch: &mut Watch<'_>,
    ) -> Result<u64> {
        self.prune_if_due();
        if !self.field.is_metered() {
            let Some(meter) = self.meter(gauge) else { return advance_and_measure(self, wanted, gauge, series, watch) };
            self.field.set_meter(Some(meter));
            // Waking all tiles brings their empty neighbours back, which is no reason to prune again.
            let done = self.stretch(2 * self.pass_length as u64, series)?;
            self.prune_at = self.prune_at.max(2 * self.field.len());
            return Ok(done);
        }
        self.stretch(2 * self.pass_length as u64, series)
    }

    fn pattern(&mut self) -> Result<Pattern> {
        self.field.set_meter(None);
        self.memory.resize(self.field.len() * self.field.tile_bytes() / 8 * 9)?;
        self.universe.edit(|editor| {
            let tree = self.field.to_tree(editor)?;
            let tree = editor.translate(tree, &self.offset[0], &self.offset[1])?;
            editor.finish_anywhere(tree, self.odd)
        })
    }

    fn engine(&self) -> Engine {
        Engine::Tiles
    }
}
