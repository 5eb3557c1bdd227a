//! The tiles that exist, their neighbours, and which of them must be computed next.

use std::collections::VecDeque;
use std::time::Duration;

use ahash::{AHashMap, RandomState};

use super::bands::{ALL_BANDS, Marks};
use super::cells::{Cells, TilePlane};
use super::crew::Member;
use super::dials::{Clip, Dials, read_strip};
use super::edge::Edge;
use super::islands::Islands;
use super::meter::{Meter, Readings};
use super::pass::{Pass, Scratch, Share, StaleTile};
use super::stale::{Stale, Wake};
use super::{MARGIN, Place, STRIP, STRIPS};
use crate::base::bits::ones;
use crate::engine::Measurement;
use crate::kernel::{InstructionSet, Kernel, Vector, VectorJob};
use crate::rule::Grid;

/// Tile 0 is always empty, and stands for every neighbour that does not exist.
#[derive(Clone, Copy, Default)]
pub(super) struct Links {
    place: Place,
    /// East, south and south-east, then west, north and north-west.
    pub neighbours: [[u32; 3]; 2],
}

const STEPS: [Place; 3] = [(1, 0), (0, 1), (1, 1)];

/// A tile's edge in each phase, and the hash of its cells at rest.
pub(super) type Bordering = ([Option<Box<Edge>>; 2], u64);

/// What a field on a bounded grid has besides.
struct Boundary {
    grid: Grid,
    /// How far a pass looks across an edge.
    reach: usize,
    tiles: Vec<Bordering>,
    hasher: RandomState,
    /// The sum of the hashes.
    hash: u64,
}

pub(super) struct TileMap {
    planes: usize,
    boundary: Option<Boundary>,
    numbers: AHashMap<Place, u32>,
    links: Vec<Links>,
    /// Each tile's planes at rest, and halfway through a round.
    cells: [Cells; 2],
    /// The parts of a [`Stale`].
    stale: (Vec<u8>, Vec<u64>),
    /// The generations and the phase of each of the two passes in the last round.
    last: [Option<(usize, bool)>; 2],
    jobs: Vec<StaleTile>,
    crew: Vec<Member<Scratch>>,
    /// While every generation is measured: the meter, and the clip and the readings of each job.
    metering: Option<(Meter, Vec<Clip>, Readings)>,
}

impl TileMap {
    /// A pass looks `reach` cells across the edges of the `grid`.
    pub fn new(planes: usize, grid: Grid, reach: usize) -> Self {
        let boundary =
            || Boundary { grid, reach, tiles: vec![Default::default()], hasher: RandomState::new(), hash: 0 };
        let boundary = grid.is_bounded().then(boundary);
        let (cells, links, stale) = ([planes; 2].map(Cells::new), vec![Links::default()], (vec![0], vec![0]));
        Self {
            planes,
            boundary,
            numbers: AHashMap::new(),
            links,
            cells,
            stale,
            last: [None; 2],
            jobs: Vec::new(),
            crew: Vec::new(),
            metering: None,
        }
    }

    /// The memory that a tile takes, with its share of the tables.
    pub fn tile_bytes(&self) -> usize {
        2 * self.planes * size_of::<TilePlane>()
            + 208
            + self.boundary.as_ref().map_or(0, |_| 256)
            + self.metering.as_ref().map_or(0, |(meter, ..)| meter.tile_bytes())
    }

    /// On a bounded grid, a hash of the cells at rest after any round.
    pub fn hash(&self) -> u64 {
        self.boundary.as_ref().map_or(0, |boundary| boundary.hash)
    }

    /// Brings the hash up to date with a tile. An empty one counts as 0, so it makes no difference whether it exists.
    fn rehash(&mut self, tile: usize) {
        let is_blank = self.cells[0].is_blank(tile);
        let Some(Boundary { tiles, hasher, hash, .. }) = &mut self.boundary else { return };
        let cells = self.cells[0].tile(tile).as_flattened();
        let new = if is_blank { 0 } else { hasher.hash_one((self.links[tile].place, cells)) };
        *hash = hash.wrapping_add(new).wrapping_sub(std::mem::replace(&mut tiles[tile].1, new));
    }

    fn edge(&self, tile: u32, phase: usize) -> Option<&Edge> {
        self.boundary.as_ref()?.tiles[tile as usize].0[phase].as_deref()
    }

    pub fn len(&self) -> usize {
        self.links.len() - 1
    }

    /// Whether the last round changed nothing, so that the same round never will.
    pub fn is_settled(&self, passes: [(usize, bool); 2]) -> bool {
        self.last == passes.map(Some) && self.stale.1.iter().all(|&word| word == 0)
    }

    /// The planes of a tile at rest.
    pub fn get(&self, place: Place) -> &[TilePlane] {
        self.cells[0].tile(self.numbers.get(&place).map_or(0, |&tile| tile as usize))
    }

    /// For filling the field before its first round.
    pub fn get_mut(&mut self, place: Place) -> &mut [TilePlane] {
        let tile = self.find_or_add(place) as usize;
        self.cells[0].tile_mut(tile)
    }

    /// The places of the tiles that hold cells at rest.
    pub fn occupied(&self) -> impl Iterator<Item = Place> {
        (1..self.links.len()).filter(|&tile| !self.cells[0].is_blank(tile)).map(|tile| self.links[tile].place)
    }

    /// Up to `most` tiles that the last pass has changed, from all over the field, each with whether it is an island.
    pub fn sample_of_changed(&self, most: usize) -> impl Iterator<Item = (Place, bool)> {
        let sample = self.jobs.iter().step_by(self.jobs.len().div_ceil(most).max(1));
        sample
            .filter(|job| job.changes.anywhere != 0)
            .map(|job| (self.links[job.tile as usize].place, job.need.is_island()))
    }

    fn find_or_add(&mut self, place: Place) -> u32 {
        let fresh = self.links.len() as u32;
        let tile = *self.numbers.entry(place).or_insert(fresh);
        if tile == fresh {
            self.links.push(Links { place, neighbours: [[0; 3]; 2] });
            self.resize();
            self.link(tile);
            if let Some(Boundary { grid, reach, tiles, .. }) = &mut self.boundary {
                tiles.push(([0, 1].map(|phase| Edge::new(*grid, place, phase, *reach).map(Box::new)), 0));
            }
        }
        tile
    }

    /// Fits the other lists to the links.
    fn resize(&mut self) {
        self.cells.iter_mut().for_each(|cells| cells.resize(self.links.len()));
        self.stale.0.resize(self.links.len(), 0);
        self.stale.1.resize(self.links.len().div_ceil(64), 0);
    }

    fn link(&mut self, tile: u32) {
        let (x, y) = self.links[tile as usize].place;
        for (way, sign) in [(0, 1), (1, -1)] {
            for (at, (dx, dy)) in STEPS.into_iter().enumerate() {
                let other = self.numbers.get(&(x + sign * dx, y + sign * dy)).copied().unwrap_or(0);
                self.links[tile as usize].neighbours[way][at] = other;
                if other != 0 {
                    self.links[other as usize].neighbours[1 - way][at] = tile;
                }
            }
        }
    }

    fn stale(&mut self) -> Stale<'_> {
        Stale { first: 0, bands: &mut self.stale.0, tiles: &mut self.stale.1 }
    }

    /// Marks bands for pass `phase`, in a tile that is added if need be.
    fn wake(&mut self, Wake { by, neighbour, bands }: Wake, phase: usize) {
        let (Links { place: (x, y), neighbours }, (dx, dy)) = (self.links[by as usize], STEPS[usize::from(neighbour)]);
        let tile = match neighbours[1 - phase][usize::from(neighbour)] {
            0 => self.find_or_add(if phase == 0 { (x - dx, y - dy) } else { (x + dx, y + dy) }),
            tile => tile,
        };
        self.stale().mark(tile, bands);
    }

    /// Has pass `phase` compute all that any cell can reach.
    fn wake_all(&mut self, phase: usize) {
        let (everywhere, mut wakes) = (Marks { anywhere: ALL_BANDS, at_side: ALL_BANDS }, Vec::new());
        for tile in 1..self.links.len() as u32 {
            self.stale().mark(tile, ALL_BANDS);
            if !self.cells[phase].is_blank(tile as usize) {
                let readers = self.links[tile as usize].neighbours[1 - phase];
                self.stale().spoil(tile, readers, everywhere, phase, &mut wakes);
                wakes.drain(..).for_each(|wake| self.wake(wake, phase));
                self.spoil_across_edge(tile, phase);
            }
        }
    }

    fn spoil_across_edge(&mut self, tile: u32, phase: usize) {
        for piece in 0..self.edge(tile, phase).map_or(0, |edge| edge.pieces.len()) {
            let place = self.edge(tile, phase).expect("it has pieces").pieces[piece].source;
            let other = self.find_or_add(place);
            self.stale().mark(other, ALL_BANDS);
        }
        if phase == 0 && self.boundary.is_some() {
            self.rehash(tile as usize);
        }
    }

    /// Makes ready for passes on up to so many `threads`, whose memos get about `bytes` in all. Says how much they take.
    pub fn prepare(&mut self, threads: usize, bytes: usize) -> usize {
        let threads = threads.max(self.crew.len());
        let (capacity, each) = Islands::fitting(if self.planes == 1 { bytes / threads } else { 0 });
        if self.crew.len() != threads {
            self.crew = (0..threads).map(|_| Member::default()).collect();
            self.crew.iter_mut().for_each(|member| member.scratch.islands.capacity = capacity);
        }
        threads * each
    }

    /// The time that all threads have spent on their jobs since it was last taken.
    pub fn take_busy_time(&mut self) -> Duration {
        self.crew.iter_mut().map(|member| std::mem::take(&mut member.busy)).sum()
    }

    /// Runs pass 0, which leaves the resting tiles, or pass 1, which returns to them. Returns the tiles computed.
    pub fn pass(
        &mut self,
        kernel: &dyn Kernel,
        phase: usize,
        (generations, odd): (usize, bool),
        threads: usize,
    ) -> usize {
        if self.last[phase].replace((generations, odd)) != Some((generations, odd)) {
            self.wake_all(phase);
        }
        let Self { planes, boundary, numbers, links, cells: [rest, halfway], stale, jobs, crew, metering, .. } = self;
        let (from, to) = if phase == 0 { (rest, halfway) } else { (halfway, rest) };
        let stale = Stale { first: 0, bands: &mut stale.0, tiles: &mut stale.1 };
        jobs.resize(stale.count(), StaleTile::default());

        let dials = metering.as_mut().map_or_else(Dials::default, |(meter, clips, readings)| {
            clips.clear();
            for (at, &word) in stale.tiles.iter().enumerate() {
                clips.extend(ones(word).map(|bit| meter.clip(links[64 * at + bit].place, MARGIN * (1 - phase))));
            }
            readings.resize(jobs.len(), meter.kinds);
            Dials { clips, outlines: &mut readings.outlines, counts: &mut readings.counts }
        });
        let (edges, outward) = (boundary.as_ref().map_or(&[][..], |boundary| &boundary.tiles), phase == 0);
        let pass = Pass { kernel, planes: *planes, from: from.all(), links, numbers, edges, outward, generations, odd };
        Share { pass, stale, to: to.all_mut(), jobs, dials }.run(&mut crew[..threads]);
        for member in 0..threads {
            let mut wakes = std::mem::take(&mut self.crew[member].scratch.wakes);
            wakes.drain(..).for_each(|wake| self.wake(wake, 1 - phase));
            self.crew[member].scratch.wakes = wakes;
        }
        for job in 0..self.boundary.as_ref().map_or(0, |_| self.jobs.len()) {
            if self.jobs[job].changes.anywhere != 0 {
                self.spoil_across_edge(self.jobs[job].tile, 1 - phase);
            }
        }
        self.jobs.len()
    }

    pub fn is_metered(&self) -> bool {
        self.metering.is_some()
    }

    /// Has every pass from now on measured, or none. A new meter needs readings of all tiles, so it wakes them.
    pub fn set_meter(&mut self, meter: Option<Meter>) {
        self.last = if meter.is_some() { [None; 2] } else { self.last };
        self.metering = meter.map(|meter| (meter, Vec::new(), Readings::default()));
    }

    /// Adds the measurements of the pass that has just been run, if it was metered.
    pub fn report(
        &mut self,
        set: InstructionSet,
        phase: usize,
        generations: usize,
        series: &mut VecDeque<Measurement>,
    ) {
        set.run(Report { map: self, pass: Ok((phase, generations)), series });
    }

    /// Measures the cells at rest.
    pub fn measure(&mut self, set: InstructionSet, meter: Meter) -> Measurement {
        let mut series = VecDeque::new();
        set.run(Report { map: self, pass: Err(meter), series: &mut series });
        series.pop_back().expect("one generation is reported")
    }

    /// Drops the tiles that are empty and will stay so, such as the trail of a glider. Only between rounds.
    pub fn prune(&mut self) {
        self.metering = None;
        let mut kept = 1;
        self.stale.1.fill(0);
        self.numbers.clear();
        for tile in 1..self.links.len() {
            let stale = std::mem::take(&mut self.stale.0[tile]);
            if stale == 0 && self.cells.iter().all(|cells| cells.is_blank(tile)) {
                continue;
            }
            self.cells.iter_mut().for_each(|cells| cells.copy(tile, kept));
            self.stale().mark(kept as u32, stale);
            self.links[kept] = self.links[tile];
            self.boundary.iter_mut().for_each(|boundary| boundary.tiles.swap(kept, tile));
            self.numbers.insert(self.links[kept].place, kept as u32);
            self.link(kept as u32);
            kept += 1;
        }
        self.links.truncate(kept);
        self.boundary.iter_mut().for_each(|boundary| boundary.tiles.truncate(kept));
        self.resize();
    }
}

/// It is a vector job only so that its plain loops get the wide instructions.
struct Report<'a> {
    map: &'a mut TileMap,
    /// The phase and the generations of the last pass, or else a meter for the cells at rest.
    pass: Result<(usize, usize), Meter>,
    series: &'a mut VecDeque<Measurement>,
}

impl VectorJob for Report<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let TileMap { links, jobs, metering, cells, planes, .. } = self.map;
        match (self.pass, metering) {
            (Ok((phase, generations)), Some((meter, _, readings))) => {
                meter.update(phase, links.len(), jobs.iter().map(|job| (job.tile, job.need.strips())), readings);
                meter.report((phase, MARGIN * (1 - phase)), generations, |tile| links[tile].place, self.series);
            }
            (Ok(_), None) => {}
            (Err(mut meter), _) => {
                let mut readings = Readings::default();
                readings.resize(1, meter.kinds);
                for (tile, cells) in cells[0].all().0.chunks_exact(*planes).enumerate() {
                    let [columns, rows] = meter.clip(links[tile].place, 0);
                    for (strip, counts) in readings.counts.chunks_exact_mut(meter.kinds).enumerate() {
                        let cells = cells.iter().map(|plane| &plane.as_chunks().0[strip]);
                        read_strip::<V>(
                            cells,
                            (0, columns, (rows >> (strip * STRIP)) as u16),
                            0,
                            &mut readings.outlines[0][strip],
                            counts,
                        );
                    }
                    meter.update(0, links.len(), [(tile as u32, (1 << STRIPS) - 1)].into_iter(), &readings);
                }
                meter.report((0, 0), 1, |tile| links[tile].place, self.series);
            }
        }
    }
}
