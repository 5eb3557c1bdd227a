//! Computes a list of tiles from those around them.

use ahash::AHashMap;

use super::by_leaves::evolve;
use super::dials::Dials;
use super::field::Bordering;
use super::{GROUP, MARGIN, Place, ROW, SIDE, STRIP, STRIPS};
use crate::kernel::{Board, Kernel, Reading, Vector, VectorJob};

/// Fewer jobs than this are not worth another thread.
const LEAST_SHARE: usize = 32;

pub(super) const ALL_STRIPS: u8 = (1 << STRIPS) - 1;

/// The strips in which a tile has changed.
#[derive(Clone, Copy, Default)]
pub(super) struct Changes {
    pub anywhere: u8,
    /// In the columns that the next pass also reads for the tile beside it.
    pub at_side: u8,
}

#[derive(Clone, Copy)]
pub(super) struct StaleTile {
    pub tile: u32,
    /// The tiles that its board is cut from: north-west, north-east, south-west, south-east.
    pub sources: [u32; 4],
    /// The strips that must be computed.
    pub strips: u8,
    /// Then all strips are computed.
    pub is_at_edge: bool,
    pub changes: Changes,
}

#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub kernel: &'a dyn Kernel,
    pub planes: usize,
    pub from: &'a [[u64; SIDE]],
    pub numbers: &'a AHashMap<Place, u32>,
    pub edges: &'a [Bordering],
    /// The tiles move south-east in this pass, and back in the next.
    pub outward: bool,
    pub generations: usize,
    pub odd: bool,
}

/// The buffers of one thread in a pass. A small pattern takes too many passes to make them for each.
#[derive(Default)]
pub(super) struct Scratch {
    boards: Vec<Board>,
    /// The jobs that are left over from full groups, with their heights.
    rest: Vec<(usize, usize)>,
    reading: Option<Box<Reading>>,
}

impl Pass<'_> {
    /// `jobs` are in order of their tiles, and `to` starts at tile `first`.
    pub fn run(
        self,
        jobs: &mut [StaleTile],
        to: &mut [[u64; SIDE]],
        first: usize,
        (dials, scratch): (Dials<'_>, &mut Scratch),
        threads: usize,
    ) {
        if threads > 1 && jobs.len() >= 2 * LEAST_SHARE {
            let (early, late) = jobs.split_at_mut((jobs.len() / 2).next_multiple_of(GROUP));
            let middle = late[0].tile as usize;
            let (low, high) = to.split_at_mut((middle - first) * self.planes);
            let (threads, (before, after)) = (threads.div_ceil(2), dials.split_at(early.len()));
            rayon::join(
                || self.run(early, low, first, (before, scratch), threads),
                || self.run(late, high, middle, (after, &mut Scratch::default()), threads),
            );
        } else {
            self.kernel.instruction_set().run(Share { pass: self, jobs, to, first, dials, scratch });
        }
    }
}

/// One thread's part of a pass. It is a vector job only so that its plain loops get the wide instructions.
struct Share<'a, 'b> {
    pass: Pass<'a>,
    jobs: &'a mut [StaleTile],
    to: &'a mut [[u64; SIDE]],
    first: usize,
    dials: Dials<'b>,
    scratch: &'a mut Scratch,
}

impl VectorJob for Share<'_, '_> {
    #[inline(always)]
    fn run<V: Vector>(mut self) {
        let (mut boards, mut rest) = (std::mem::take(&mut self.scratch.boards), std::mem::take(&mut self.scratch.rest));
        boards.resize(GROUP * self.pass.planes, Board::default());
        // Jobs go to the kernel with others of their height. In the end, those left over fill up the taller groups.
        let mut queues = [([0; GROUP], 0); STRIPS];
        let mut next = 0;
        loop {
            let (group, len, height) = if let Some(job) = self.jobs.get(next) {
                let height = (job.strips >> job.strips.trailing_zeros()).ilog2() as usize + 1;
                let (queue, len) = &mut queues[height - 1];
                (queue[*len], *len, next) = (next, *len + 1, next + 1);
                if *len < GROUP {
                    continue;
                }
                (*queue, std::mem::take(len), height)
            } else {
                for (height, (queue, len)) in (1..).zip(&mut queues) {
                    rest.extend(queue[..std::mem::take(len)].iter().map(|&job| (job, height)));
                }
                let Some(&(_, height)) = rest.last() else { break };
                let (mut group, len) = ([0; GROUP], rest.len().min(V::LANES));
                group.iter_mut().zip(rest.drain(rest.len() - len..)).for_each(|(place, (job, _))| *place = job);
                (group, len, height)
            };
            self.compute::<V>(&group[..len], height, &mut boards[..len * self.pass.planes]);
        }
        (self.scratch.boards, self.scratch.rest) = (boards, rest);
    }
}

impl Share<'_, '_> {
    /// Computes `height` strips of each job, in the middle of its boards.
    #[inline(always)]
    fn compute<V: Vector>(&mut self, group: &[usize], height: usize, boards: &mut [Board]) {
        let Pass { kernel, planes, from, numbers, edges, outward, generations, odd } = self.pass;
        let edge = |job: &StaleTile| {
            job.is_at_edge.then(|| edges[job.tile as usize].0[usize::from(outward)].as_deref()).flatten()
        };
        let first_strip = |job: &StaleTile| (job.strips.trailing_zeros() as usize).min(STRIPS - height);
        let top = MARGIN * (STRIPS - height);
        for (&job, boards) in group.iter().zip(boards.chunks_exact_mut(planes)) {
            let job = &self.jobs[job];
            let first = first_strip(job) + if outward { 0 } else { STRIPS - 1 };
            for (plane, board) in boards.iter_mut().enumerate() {
                for (strip, rows) in (first..=first + height).zip(board.0[top..].as_chunks_mut().0) {
                    let source = |side: usize| {
                        let tile = job.sources[strip / STRIPS * 2 + side] as usize;
                        &from[tile * planes + plane].as_chunks().0[strip % STRIPS]
                    };
                    cut(source(0), source(1), if outward { 0 } else { SIDE - STRIP }, rows);
                }
            }
            for piece in edge(job).map_or(&[][..], |edge| &edge.pieces) {
                let source = numbers.get(&piece.source).map_or(0, |&tile| tile as usize);
                boards.iter_mut().zip(&from[source * planes..]).for_each(|(board, source)| piece.copy(source, board));
            }
        }
        if self.dials.clips.is_empty() {
            evolve(kernel, boards, [MARGIN, top + MARGIN], generations, odd);
        } else {
            let firsts = std::array::from_fn(|board| group.get(board).map_or(0, |&job| first_strip(&self.jobs[job])));
            self.dials.evolve::<V>(
                (kernel, generations, odd),
                boards,
                (group, firsts, height),
                self.scratch.reading.get_or_insert_default(),
            );
        }

        let side = if outward { ROW & !(ROW >> STRIP) } else { (1 << STRIP) - 1 };
        for (&job, boards) in group.iter().zip(boards.chunks_exact_mut(planes)) {
            let job = &mut self.jobs[job];
            if let Some(edge) = edge(job) {
                boards.iter_mut().for_each(|board| edge.clip(board));
            }
            let first = first_strip(job);
            for (board, tile) in boards.iter().zip(&mut self.to[(job.tile as usize - self.first) * planes..]) {
                for (strip, rows) in (first..first + height).zip(board.0[top + MARGIN..].as_chunks().0) {
                    let changed = keep(rows, &mut tile.as_chunks_mut().0[strip]);
                    job.changes.anywhere |= u8::from(changed != 0) << strip;
                    job.changes.at_side |= u8::from(changed & side != 0) << strip;
                }
            }
        }
    }
}

type Strip = [u64; STRIP];

/// Cuts 64 columns from two strips that lie side by side, `left` cells from their start.
#[inline(always)]
fn cut(west: &Strip, east: &Strip, left: usize, rows: &mut Strip) {
    let (west, east) = (*west, *east);
    for y in 0..STRIP {
        rows[y] = west[y] >> left | east[y] << (SIDE - left);
    }
}

/// Stores the middle columns of a board's rows, and returns the columns in which they differ from what was there.
#[inline(always)]
fn keep(rows: &Strip, strip: &mut Strip) -> u64 {
    let (mut new, mut changed) = (*rows, 0);
    for y in 0..STRIP {
        new[y] = new[y] >> MARGIN & ROW;
        changed |= new[y] ^ strip[y];
    }
    *strip = new;
    changed
}
