//! Computes the stale tiles from those around them, and marks those that the next pass must compute.

use std::time::Instant;

use ahash::AHashMap;

use super::bands::{ALL_BANDS, BAND, BANDS, Marks, Need, SHAPES, bands_of, rows_of, window_rows};
use super::cells::TilePlane;
use super::crew::{Member, share_out};
use super::dials::Dials;
use super::edge::Edge;
use super::field::{Bordering, Links};
use super::islands::Islands;
use super::stale::{Stale, Wake};
use super::{GROUP, MARGIN, Place, ROW, SIDE};
use crate::base::bits::ones;
use crate::kernel::{Board, Kernel, Reading, Vector, VectorJob};

/// Fewer jobs than this are not worth another thread.
const LEAST_SHARE: usize = 48;
/// A thread's jobs are cut into parts of at least this many, and into so many parts at most, which others can take over.
const PARTS: (usize, usize) = (512, 8);

#[derive(Clone, Copy, Default)]
pub(super) struct StaleTile {
    pub tile: u32,
    /// The tiles that its window is cut from: north-west, north-east, south-west, south-east.
    sources: [u32; 4],
    pub need: Need,
    is_at_edge: bool,
    /// The bands in which it has changed.
    pub changes: Marks<u8>,
}

#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub kernel: &'a dyn Kernel,
    pub planes: usize,
    pub from: (&'a [TilePlane], &'a [Marks<u64>]),
    pub links: &'a [Links],
    pub numbers: &'a AHashMap<Place, u32>,
    pub edges: &'a [Bordering],
    /// The tiles move south-east in this pass, and back in the next.
    pub outward: bool,
    pub generations: usize,
    pub odd: bool,
}

/// The buffers of one thread. A small pattern takes too many passes to make them for each.
#[derive(Default)]
pub(super) struct Scratch {
    boards: Vec<Board>,
    /// The jobs that are left over from full groups.
    rest: Vec<usize>,
    reading: Option<Box<Reading>>,
    /// The jobs whose islands were not remembered.
    unknown: Vec<usize>,
    pub islands: Islands,
    /// What is left for the caller to mark.
    pub wakes: Vec<Wake>,
}

/// Some consecutive tiles, and all that a pass writes for them.
pub(super) struct Share<'a> {
    pub pass: Pass<'a>,
    pub stale: Stale<'a>,
    pub to: (&'a mut [TilePlane], &'a mut [Marks<u64>]),
    /// A place for each stale tile.
    pub jobs: &'a mut [StaleTile],
    pub dials: Dials<'a>,
}

impl Share<'_> {
    /// Runs on the threads of the present pool, if the `crew` has more than one member.
    pub fn run(self, crew: &mut [Member<Scratch>]) {
        let (set, jobs) = (self.pass.kernel.instruction_set(), self.jobs.len());
        let threads = crew.len().min(jobs / LEAST_SHARE);
        if threads < 2 {
            let (started, member) = (Instant::now(), &mut crew[0]);
            set.run((self, &mut member.scratch));
            return member.busy += started.elapsed();
        }
        let count = threads * (jobs / threads / PARTS.0).clamp(1, PARTS.1);
        let (mut parts, mut rest) = (Vec::with_capacity(count), self);
        for left in (2..=count).rev() {
            let jobs = rest.jobs.len() / left;
            let (early, late) = rest.split(jobs);
            parts.push(early);
            rest = late;
        }
        parts.push(rest);
        share_out(parts, crew, |part, scratch| set.run((part, scratch)));
    }

    /// Cuts it after about `count` jobs.
    fn split(self, count: usize) -> (Self, Self) {
        let Self { pass, stale, to, jobs, dials } = self;
        let (early, late, count) = stale.split(count);
        let tiles = early.bands.len();
        let (cells, rows) = (to.0.split_at_mut(tiles * pass.planes), to.1.split_at_mut(tiles));
        let (jobs, dials) = (jobs.split_at_mut(count), dials.split_at(count));
        (
            Self { pass, stale: early, to: (cells.0, rows.0), jobs: jobs.0, dials: dials.0 },
            Self { pass, stale: late, to: (cells.1, rows.1), jobs: jobs.1, dials: dials.1 },
        )
    }
}

/// It is a vector job also so that its plain loops get the wide instructions.
impl VectorJob for (Share<'_>, &mut Scratch) {
    #[inline(always)]
    fn run<V: Vector>(self) {
        self.0.run_here::<V>(self.1);
    }
}

impl Share<'_> {
    #[inline(always)]
    fn run_here<V: Vector>(mut self, scratch: &mut Scratch) {
        self.list_jobs();
        scratch.boards.resize(GROUP * self.pass.planes, Board::default());
        // Jobs go to the kernel with others of their shape. In the end, those left over fill up the dearer groups.
        let (mut queues, mut next) = ([([0; GROUP], 0); SHAPES], 0);
        loop {
            let (group, len, are_small) = if let Some((job, shape)) = self.next_job(&mut next, &mut scratch.unknown) {
                let (queue, len) = &mut queues[shape];
                (queue[*len], *len) = (job, *len + 1);
                if *len < GROUP {
                    continue;
                }
                (*queue, std::mem::take(len), shape == 0)
            } else if queues[0].1 > 0 {
                (queues[0].0, std::mem::take(&mut queues[0].1), true)
            } else {
                let rest = &mut scratch.rest;
                queues.iter_mut().for_each(|(queue, len)| rest.extend(queue[..std::mem::take(len)].iter().copied()));
                let (mut group, len) = ([0; GROUP], rest.len().min(V::LANES));
                if len == 0 {
                    break;
                }
                group.iter_mut().zip(rest.drain(rest.len() - len..)).for_each(|(place, job)| *place = job);
                (group, len, false)
            };
            self.compute::<V>(&group[..len], are_small && self.pass.planes == 1, scratch);
        }
        let phase = usize::from(self.pass.outward);
        for job in self.jobs.iter() {
            let readers = self.pass.links[job.tile as usize].neighbours[1 - phase];
            self.stale.spoil(job.tile, readers, job.changes, phase, &mut scratch.wakes);
        }
    }
}

impl<'a> Pass<'a> {
    #[inline(always)]
    fn edge(&self, tile: u32) -> Option<&'a Edge> {
        self.edges.get(tile as usize)?.0[usize::from(self.outward)].as_deref()
    }
}

impl Share<'_> {
    /// Makes a job of each stale tile, and empties the stale bands that no cell can reach.
    #[inline(always)]
    fn list_jobs(&mut self) {
        let Pass { planes, from, links, outward, .. } = self.pass;
        let (in_strips, mut jobs) = (!self.dials.clips.is_empty(), self.jobs.iter_mut());
        for (at, word) in self.stale.tiles.iter_mut().enumerate() {
            for own in ones(std::mem::take(word)).map(|bit| 64 * at + bit) {
                let (tile, stale) = ((self.stale.first + own) as u32, std::mem::take(&mut self.stale.bands[own]));
                let [beside, over, across] = links[tile as usize].neighbours[usize::from(!outward)];
                let sources = if outward { [tile, beside, over, across] } else { [across, over, beside, tile] };
                let edge = self.pass.edge(tile);
                let (need, emptied) = match edge {
                    Some(edge) if edge.is_off_grid() => Default::default(),
                    Some(_) => (Need::whole_strips(ALL_BANDS), 0),
                    None if in_strips => (Need::whole_strips(stale), 0),
                    None => {
                        let [nw, ne, sw, se] = sources;
                        let rows = |source: u32| from.1[source as usize];
                        Need::new(stale, window_rows([rows(nw), rows(ne), rows(sw), rows(se)], outward))
                    }
                };
                let (occupied, mut changes) = (&mut self.to.1[own], Marks::default());
                while occupied.anywhere & emptied != 0 {
                    let band = (occupied.anywhere & emptied).trailing_zeros() as usize / BAND;
                    let rows = rows_of(band..band + 1);
                    for plane in &mut self.to.0[own * planes..][..planes] {
                        plane.as_chunks_mut().0[band] = [0; BAND];
                    }
                    changes.anywhere |= 1 << band;
                    changes.at_side |= u8::from(occupied.at_side & rows != 0) << band;
                    *occupied = Marks { anywhere: occupied.anywhere & !rows, at_side: occupied.at_side & !rows };
                }
                let job = jobs.next().expect("there is a place for each");
                *job = StaleTile { tile, sources, need, is_at_edge: edge.is_some(), changes };
            }
        }
    }

    /// The next job that needs computing, and its shape.
    #[inline(always)]
    fn next_job(&self, next: &mut usize, unknown: &mut Vec<usize>) -> Option<(usize, usize)> {
        if let Some(job) = unknown.pop() {
            return Some((job, 1));
        }
        let job = *next + self.jobs.get(*next..)?.iter().position(|job| !job.need.bands().is_empty())?;
        *next = job + 1;
        Some((job, self.jobs[job].need.shape()))
    }

    /// If it is to `recall` them, it leaves those that it cannot.
    #[inline(always)]
    fn compute<V: Vector>(&mut self, group: &[usize], recall: bool, scratch: &mut Scratch) {
        let Pass { kernel, planes, from, numbers, outward, generations, odd, .. } = self.pass;
        let boards = &mut scratch.boards[..group.len() * planes];
        // The last has the latest shape.
        let are_islands = self.jobs[group[group.len() - 1]].need.is_island();
        let height = group.iter().fold(0, |height, &job| self.jobs[job].need.bands().len().max(height));
        let placing = |job: &StaleTile| if are_islands { job.need.as_island() } else { job.need.as_block(height) };
        let left = if outward { 0 } else { SIDE - 2 * MARGIN } as u32;
        let mut margin = 32;
        for (&job, boards) in group.iter().zip(boards.chunks_exact_mut(planes)) {
            let (job, placing) = (&self.jobs[job], placing(&self.jobs[job]));
            margin = margin.min(placing.kept_top).min(64 - placing.kept_top - BAND * placing.kept.len());
            for (plane, board) in boards.iter_mut().enumerate() {
                if are_islands {
                    (0..64 / V::LANES).for_each(|block| V::splat(0).store(&mut board.0[block * V::LANES..]));
                }
                let [nw, ne, sw, se] = job.sources;
                let source = |tile: u32| from.0[tile as usize * planes + plane].as_chunks::<BAND>().0;
                let (north, south) = ((source(nw), source(ne)), (source(sw), source(se)));
                for (band, rows) in placing.read.clone().zip(board.0[placing.top..].as_chunks_mut::<BAND>().0) {
                    let band = if outward { band } else { band + BANDS - 2 };
                    let ((west, east), band) = if band < BANDS { (north, band) } else { (south, band - BANDS) };
                    for y in (0..BAND / V::LANES).map(|block| block * V::LANES) {
                        let (west, east) = (V::load(&west[band][y..]), V::load(&east[band][y..]));
                        (west.east_by(left) | east.west_by(SIDE as u32 - left)).store(&mut rows[y..]);
                    }
                }
            }
            for piece in job.is_at_edge.then(|| self.pass.edge(job.tile)).flatten().map_or(&[][..], |edge| &edge.pieces)
            {
                let source = numbers.get(&piece.source).map_or(0, |&tile| tile as usize);
                boards.iter_mut().zip(&from.0[source * planes..]).for_each(|(board, source)| piece.copy(source, board));
            }
        }
        let mut unknown = 0;
        if recall {
            for (at, board) in boards.iter_mut().enumerate() {
                unknown |= u32::from(!scratch.islands.recall::<V>(kernel, (generations, odd), board)) << at;
            }
        } else if self.dials.clips.is_empty() {
            kernel.evolve(boards, margin, generations, odd, None);
        } else {
            let first = |board| group.get(board).map_or(0, |&job: &usize| placing(&self.jobs[job]).kept.start / 2);
            let strips = (group, std::array::from_fn(first), height / 2);
            self.dials.evolve::<V>((kernel, generations, odd), boards, strips, scratch.reading.get_or_insert_default());
        }

        let side = V::splat(if outward { ROW & !(ROW >> (2 * MARGIN)) } else { (1 << (2 * MARGIN)) - 1 });
        for (at, (&job, boards)) in group.iter().zip(boards.chunks_exact_mut(planes)).enumerate() {
            if unknown >> at & 1 == 1 {
                scratch.unknown.push(job);
                continue;
            }
            let job = &mut self.jobs[job];
            if let Some(edge) = job.is_at_edge.then(|| self.pass.edge(job.tile)).flatten() {
                boards.iter_mut().for_each(|board| edge.clip(board));
            }
            let (placing, own) = (placing(job), job.tile as usize - self.stale.first);
            let (mut occupied, mut changed) = (Marks::<u64>::default(), Marks::<u64>::default());
            for (board, tile) in boards.iter().zip(&mut self.to.0[own * planes..]) {
                for (band, rows) in placing.kept.clone().zip(board.0[placing.kept_top..].as_chunks::<BAND>().0) {
                    for y in (0..BAND / V::LANES).map(|block| block * V::LANES) {
                        let (new, row) = (V::load(&rows[y..]).east_by(MARGIN as u32) & V::splat(ROW), band * BAND + y);
                        changed.add(new ^ V::load(&tile[row..]), side, row);
                        occupied.add(new, side, row);
                        new.store(&mut tile[row..]);
                    }
                }
            }
            let (old, others) = (&mut self.to.1[own], !rows_of(placing.kept));
            old.anywhere = old.anywhere & others | occupied.anywhere;
            old.at_side = old.at_side & others | occupied.at_side;
            job.changes.anywhere |= bands_of(changed.anywhere);
            job.changes.at_side |= bands_of(changed.at_side);
        }
    }
}

impl Marks<u64> {
    /// Adds those of the rows from number `first` on that have cells.
    #[inline(always)]
    fn add<V: Vector>(&mut self, rows: V, side: V, first: usize) {
        let all = (1 << V::LANES) - 1;
        self.anywhere |= u64::from(rows.empty_lanes() ^ all) << first;
        self.at_side |= u64::from((rows & side).empty_lanes() ^ all) << first;
    }
}
