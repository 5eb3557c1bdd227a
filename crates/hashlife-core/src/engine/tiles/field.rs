//! The tiles that exist, their neighbours, and which of them must be computed next.

use std::collections::VecDeque;

use ahash::{AHashMap, RandomState};

use super::dials::{Clip, Dials, read_strip};
use super::edge::Edge;
use super::meter::{Meter, Readings};
use super::pass::{ALL_STRIPS, Changes, Pass, Scratch, StaleTile};
use super::{MARGIN, Place, SIDE, STRIP};
use crate::engine::Measurement;
use crate::kernel::{InstructionSet, Kernel, Vector, VectorJob};
use crate::rule::Grid;

/// Tile 0 is always empty, and stands for every neighbour that does not exist.
#[derive(Clone, Copy, Default)]
struct Links {
    place: Place,
    /// East, south and south-east, then west, north and north-west.
    neighbours: [[u32; 3]; 2],
    /// The strips whose sources have changed since they were last computed for the coming pass.
    stale: u8,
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
    cells: [Vec<[u64; SIDE]>; 2],
    /// A bit for each tile that has stale strips.
    stale: Vec<u64>,
    /// The generations and the phase of each of the two passes in the last round.
    last: [Option<(usize, bool)>; 2],
    jobs: Vec<StaleTile>,
    scratch: Scratch,
    /// While every generation is measured: the meter, and the clip and the readings of each job.
    metering: Option<(Meter, Vec<Clip>, Readings)>,
}

impl TileMap {
    /// A pass looks `reach` cells across the edges of the `grid`.
    pub fn new(planes: usize, grid: Grid, reach: usize) -> Self {
        let boundary =
            || Boundary { grid, reach, tiles: vec![Default::default()], hasher: RandomState::new(), hash: 0 };
        let boundary = grid.is_bounded().then(boundary);
        let cells = [0, 1].map(|_| vec![[0; SIDE]; planes]);
        let (links, stale) = (vec![Links::default()], vec![0]);
        Self {
            planes,
            boundary,
            numbers: AHashMap::new(),
            links,
            cells,
            stale,
            last: [None; 2],
            jobs: Vec::new(),
            scratch: Scratch::default(),
            metering: None,
        }
    }

    /// The memory that a tile takes, with its share of the tables.
    pub fn tile_bytes(&self) -> usize {
        2 * self.planes * size_of::<[u64; SIDE]>()
            + 176
            + self.boundary.as_ref().map_or(0, |_| 256)
            + self.metering.as_ref().map_or(0, |(meter, ..)| meter.tile_bytes())
    }

    /// On a bounded grid, a hash of the cells at rest after any round.
    pub fn hash(&self) -> u64 {
        self.boundary.as_ref().map_or(0, |boundary| boundary.hash)
    }

    /// Brings the hash up to date with a tile. An empty one counts as 0, so it makes no difference whether it exists.
    fn rehash(&mut self, tile: usize) {
        let is_blank = self.is_blank(0, tile);
        let Some(Boundary { tiles, hasher, hash, .. }) = &mut self.boundary else { return };
        let cells = self.cells[0][tile * self.planes..][..self.planes].as_flattened();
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
        self.last == passes.map(Some) && self.stale.iter().all(|&word| word == 0)
    }

    /// The planes of a tile at rest.
    pub fn get(&self, place: Place) -> &[[u64; SIDE]] {
        &self.cells[0][self.numbers.get(&place).map_or(0, |&tile| tile as usize) * self.planes..][..self.planes]
    }

    /// For filling the field before its first round.
    pub fn get_mut(&mut self, place: Place) -> &mut [[u64; SIDE]] {
        let tile = self.find_or_add(place) as usize;
        &mut self.cells[0][tile * self.planes..][..self.planes]
    }

    /// The places of the tiles that hold cells at rest.
    pub fn occupied(&self) -> impl Iterator<Item = Place> {
        (1..self.links.len()).filter(|&tile| !self.is_blank(0, tile)).map(|tile| self.links[tile].place)
    }

    fn is_blank(&self, phase: usize, tile: usize) -> bool {
        self.cells[phase][tile * self.planes..][..self.planes].as_flattened().iter().all(|&row| row == 0)
    }

    fn find_or_add(&mut self, place: Place) -> u32 {
        let fresh = self.links.len() as u32;
        let tile = *self.numbers.entry(place).or_insert(fresh);
        if tile == fresh {
            self.links.push(Links { place, neighbours: [[0; 3]; 2], stale: 0 });
            self.cells.iter_mut().for_each(|cells| cells.resize(cells.len() + self.planes, [0; SIDE]));
            self.stale.resize(self.links.len().div_ceil(64), 0);
            self.link(tile);
            if let Some(Boundary { grid, reach, tiles, .. }) = &mut self.boundary {
                tiles.push(([0, 1].map(|phase| Edge::new(*grid, place, phase, *reach).map(Box::new)), 0));
            }
        }
        tile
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

    #[inline(always)]
    fn mark(&mut self, tile: u32, strips: u8) {
        self.links[tile as usize].stale |= strips;
        self.stale[tile as usize / 64] |= u64::from(strips != 0) << (tile % 64);
    }

    /// Marks the strips that pass `phase` computes from the changed parts of `tile`.
    #[inline]
    fn spoil(&mut self, tile: u32, changes: Changes, phase: usize) {
        // A strip is read for itself and for the next one, upward in pass 0 and downward in pass 1.
        let within = |strips: u8| strips | if phase == 0 { strips >> 1 } else { strips << 1 & ALL_STRIPS };
        let beyond = |strips: u8| if phase == 0 { strips << 2 & ALL_STRIPS } else { strips >> 2 };
        self.mark(tile, within(changes.anywhere));
        let Links { place: (x, y), neighbours, .. } = self.links[tile as usize];
        for (at, strips) in
            [within(changes.at_side), beyond(changes.anywhere), beyond(changes.at_side)].into_iter().enumerate()
        {
            let mut other = neighbours[1 - phase][at];
            if other == 0 && strips != 0 {
                let sign = if phase == 0 { -1 } else { 1 };
                other = self.find_or_add((x + sign * STEPS[at].0, y + sign * STEPS[at].1));
            }
            self.mark(other, strips);
        }
        if self.boundary.is_some() && changes.anywhere != 0 {
            self.spoil_across_edge(tile, phase);
        }
    }

    #[inline(never)]
    fn spoil_across_edge(&mut self, tile: u32, phase: usize) {
        for piece in 0..self.edge(tile, phase).map_or(0, |edge| edge.pieces.len()) {
            let place = self.edge(tile, phase).expect("it has pieces").pieces[piece].source;
            let other = self.find_or_add(place);
            self.mark(other, ALL_STRIPS);
        }
        if phase == 0 {
            self.rehash(tile as usize);
        }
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
            for tile in 1..self.links.len() {
                self.mark(tile as u32, ALL_STRIPS);
                if !self.is_blank(phase, tile) {
                    self.spoil(tile as u32, Changes { anywhere: ALL_STRIPS, at_side: ALL_STRIPS }, phase);
                }
            }
        }
        let mut jobs = std::mem::take(&mut self.jobs);
        jobs.clear();
        for at in 0..self.stale.len() {
            let mut word = std::mem::take(&mut self.stale[at]);
            while word != 0 {
                let tile = 64 * at as u32 + word.trailing_zeros();
                let [beside, over, across] = self.links[tile as usize].neighbours[phase];
                let sources = if phase == 0 { [tile, beside, over, across] } else { [across, over, beside, tile] };
                let strips = std::mem::take(&mut self.links[tile as usize].stale);
                let edge = self.edge(tile, 1 - phase);
                if !edge.is_some_and(Edge::is_off_grid) {
                    let strips = if edge.is_some() { ALL_STRIPS } else { strips };
                    jobs.push(StaleTile {
                        tile,
                        sources,
                        strips,
                        is_at_edge: edge.is_some(),
                        changes: Changes::default(),
                    });
                }
                word &= word - 1;
            }
        }
        let [rest, halfway] = &mut self.cells;
        let (from, to) = if phase == 0 { (rest, halfway) } else { (halfway, rest) };
        let (numbers, edges) = (&self.numbers, self.boundary.as_ref().map_or(&[][..], |boundary| &boundary.tiles));
        let dials = self.metering.as_mut().map(|(meter, clips, readings)| {
            clips.clear();
            clips.extend(jobs.iter().map(|job| meter.clip(self.links[job.tile as usize].place, MARGIN * (1 - phase))));
            readings.resize(jobs.len(), meter.kinds);
            Dials { clips, outlines: &mut readings.outlines, counts: &mut readings.counts }
        });
        Pass { kernel, planes: self.planes, from, numbers, edges, outward: phase == 0, generations, odd }.run(
            &mut jobs,
            to,
            0,
            (dials.unwrap_or_default(), &mut self.scratch),
            threads,
        );
        for job in &jobs {
            self.spoil(job.tile, job.changes, 1 - phase);
        }
        self.jobs = jobs;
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
        let stale = std::mem::take(&mut self.stale);
        self.stale.resize(stale.len(), 0);
        self.numbers.clear();
        for tile in 1..self.links.len() {
            let is_stale = stale[tile / 64] >> (tile % 64) & 1;
            if is_stale == 0 && self.is_blank(0, tile) && self.is_blank(1, tile) {
                continue;
            }
            for cells in &mut self.cells {
                cells.copy_within(tile * self.planes..(tile + 1) * self.planes, kept * self.planes);
            }
            self.stale[kept / 64] |= is_stale << (kept % 64);
            self.links[kept] = self.links[tile];
            self.boundary.iter_mut().for_each(|boundary| boundary.tiles.swap(kept, tile));
            self.numbers.insert(self.links[kept].place, kept as u32);
            self.link(kept as u32);
            kept += 1;
        }
        self.links.truncate(kept);
        self.boundary.iter_mut().for_each(|boundary| boundary.tiles.truncate(kept));
        self.cells.iter_mut().for_each(|cells| cells.truncate(kept * self.planes));
        self.stale.truncate(kept.div_ceil(64));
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
                meter.update(phase, links.len(), jobs.iter().map(|job| (job.tile, job.strips)), readings);
                meter.report((phase, MARGIN * (1 - phase)), generations, |tile| links[tile].place, self.series);
            }
            (Ok(_), None) => {}
            (Err(mut meter), _) => {
                let mut readings = Readings::default();
                readings.resize(1, meter.kinds);
                for (tile, cells) in cells[0].chunks_exact(*planes).enumerate() {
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
                    meter.update(0, links.len(), [(tile as u32, ALL_STRIPS)].into_iter(), &readings);
                }
                meter.report((0, 0), 1, |tile| links[tile].place, self.series);
            }
        }
    }
}
