//! Larger than Life a generation at a time, for what the tile engine cannot take: long ranges, and triangles.
//!
//! The pattern is a list of disjoint patches. In each generation a lattice, whose blocks are several times the range,
//! cuts up all that they can reach. The part in each block is swept by one thread, and trimmed to a new patch.

mod patch;
mod stencil;
mod sweep;

use std::ops::{ControlFlow, Range};
use std::sync::{Arc, Mutex};

use num_bigint::{BigInt, BigUint};
use rayon::prelude::*;

use super::{Stepper, Watch};
use crate::base::{Engine, Error, Reservation, Result, lock};
use crate::tree::{Pattern, Tree, Universe};
use patch::{Area, Patch, cut, length, overlap};
use stencil::Stencil;
use sweep::{Law, Source, Sweep};

/// A block's side in reaches, alone and among threads. Each block computes the sums within reach of it again.
const BLOCK_REACHES: [i64; 2] = [6, 3];
const LEAST_BLOCK: i64 = 256;
/// With fewer cells in a generation, the other threads are not woken.
const PARALLEL_CELLS: usize = 1 << 17;
/// Blocks for each thread between two looks at the clock.
const BATCH: usize = 8;
/// What a patch's share in a block takes, generously.
const PIECE_BYTES: usize = 256;

pub(crate) struct Patches {
    universe: Universe,
    /// For even generations and for odd ones.
    laws: [Law; 2],
    patches: Vec<Patch>,
    /// What takes their coordinates to the tree's, for a pattern too far out for machine words. It is even.
    offset: [BigInt; 2],
    odd: bool,
    /// Working space that no thread is using.
    spare: Mutex<Vec<Vec<i32>>>,
    memory: Reservation,
    _stencils: Vec<Reservation>,
}

/// The part of one block that may hold cells next, and all that it sees.
struct BlockPart<'a> {
    area: Area,
    sources: Vec<Source<'a>>,
}

impl Patches {
    pub fn new(pattern: &Pattern) -> Result<Self> {
        let universe = pattern.universe().clone();
        let [even, odd] = universe.rule().ranged().expect("every other rule runs on tiles");
        let mut stencils = Vec::new();
        let mut stencil = |rule| {
            let mut memory = universe.reserve(0)?;
            let stencil = Stencil::new(rule, &mut memory).map(Arc::new);
            stencils.push(memory);
            stencil
        };
        let first = stencil(even)?;
        let second = if even.shape == odd.shape { Arc::clone(&first) } else { stencil(odd)? };
        let laws = [Law::new(even, false, first), Law::new(odd, true, second)];

        let far = (pattern.tree().level > Tree::MACHINE_LEVEL).then(|| pattern.bounds()).flatten();
        let offset = far.map(|bounds| [bounds.x(), bounds.y()].map(|at| at >> 1u8 << 1u8)).unwrap_or_default();
        let near = pattern.moved(&-&offset[0], &-&offset[1])?;
        if near.tree().level > Tree::MACHINE_LEVEL {
            return Err(Error::Unsupported("the tile engine takes patterns less than 2^60 cells across".into()));
        }
        let (layout, mut memory, mut patches) = (universe.store().layout(), universe.reserve(0)?, Vec::new());
        let (mut outcome, mut bytes) = (Ok(()), 0);
        let _ = near.tree().for_each_leaf(near.view(), &mut |place, id| {
            let patch = Patch::from_leaf(layout, place, near.view().leaf(id));
            bytes += patch.iter().flat_map(|patch| Patch::bytes(layout, &patch.area)).sum::<usize>();
            patches.extend(patch);
            outcome = memory.cover(bytes);
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let (odd, spare) = (pattern.is_odd(), Mutex::default());
        outcome.map(|()| Self { universe, laws, patches, offset, odd, spare, memory, _stencils: stencils })
    }

    /// The memory of the patches, and that of their tree.
    fn bytes(&self) -> [usize; 2] {
        total_bytes(&self.universe, self.patches.iter().map(|patch| &patch.area))
    }

    fn spare_bytes(&self) -> usize {
        lock(&self.spare).iter().map(|rows| size_of_val(&rows[..])).sum()
    }

    fn step(&mut self, watch: &mut Watch<'_>) -> Result<()> {
        let (law, universe, [held, tree]) = (&self.laws[usize::from(self.odd)], &self.universe, self.bytes());
        let kept = held + self.spare_bytes();
        let jobs = plan(universe, law, &self.patches, |pieces| self.memory.cover(kept + tree + pieces * PIECE_BYTES))?;
        let cells: usize = jobs.iter().map(|job| length(&job.area[0]) * length(&job.area[1])).sum();
        let pool = (jobs.len() > 1 && cells >= PARALLEL_CELLS).then(|| universe.thread_pool()).flatten();
        let pool = pool.as_deref();
        let threads = pool.map_or(1, |pool| pool.current_num_threads().min(jobs.len()));

        let scratch = jobs.iter().map(|job| law.scratch(&job.area)).max().unwrap_or(0);
        lock(&self.spare).retain(|rows| (scratch..=2 * scratch).contains(&rows.len()));
        let scratch = scratch + scratch / 8;
        let fresh = threads.saturating_sub(lock(&self.spare).len()) * scratch * size_of::<i32>();
        let pieces: usize = jobs.iter().map(|job| job.sources.len()).sum();
        let [next, next_tree] = total_bytes(universe, jobs.iter().map(|job| &job.area));
        self.memory.cover(held + next + tree.max(next_tree) + self.spare_bytes() + fresh + pieces * PIECE_BYTES)?;

        let sweep = |BlockPart { area, sources }: &BlockPart<'_>, poll: &mut dyn FnMut() -> Result<()>| {
            let (rows, mut outcome) = (lock(&self.spare).pop(), Ok(None));
            let mut rows = rows.unwrap_or_else(|| vec![0; scratch]);
            let sweep = Sweep { law, area, sources, scratch: &mut rows, poll, outcome: &mut outcome };
            universe.kernel().instruction_set().run(sweep);
            lock(&self.spare).push(rows);
            outcome
        };
        let mut patches = Vec::with_capacity(jobs.len());
        for batch in jobs.chunks(pool.map_or(1, |_| BATCH * threads)) {
            watch.poll()?;
            let Some(pool) = pool else {
                patches.extend(sweep(&batch[0], &mut || watch.poll())?);
                continue;
            };
            let budget = &watch.budget;
            let swept = pool
                .install(|| batch.par_iter().map(|job| sweep(job, &mut || budget.check())).collect::<Result<Vec<_>>>());
            patches.extend(swept?.into_iter().flatten());
        }
        (self.patches, self.odd) = (patches, !self.odd);
        Ok(())
    }
}

fn total_bytes<'a>(universe: &Universe, areas: impl Iterator<Item = &'a Area>) -> [usize; 2] {
    let each = areas.map(|area| Patch::bytes(universe.store().layout(), area));
    each.fold([0; 2], |total, bytes| [total[0] + bytes[0], total[1] + bytes[1]])
}

/// `make_room` is told how many pieces there are so far.
fn plan<'a>(
    universe: &Universe,
    law: &Law,
    patches: &'a [Patch],
    mut make_room: impl FnMut(usize) -> Result<()>,
) -> Result<Vec<BlockPart<'a>>> {
    let grid = universe.rule().grid();
    let side = LEAST_BLOCK.max(BLOCK_REACHES[usize::from(universe.threads() > 1)] * law.extent(0));
    let spans = [grid.columns(), grid.rows()];
    // The lattice starts with the pattern, so that a compact one lies in a single block.
    let origin = [0, 1].map(|axis| {
        let first = patches.iter().map(|patch| patch.area[axis].start - law.extent(axis)).min().unwrap_or(0);
        spans[axis].as_ref().map_or(first, |span| first.max(span.start))
    });
    // Each block that a patch or its copy across a torus reaches, with the copy's shift and the cells reached.
    let reached = |patch: &Patch, axis: usize| -> Vec<(i64, i64, Range<i64>)> {
        let (own, span) = (&patch.area[axis], spans[axis].clone().unwrap_or(i64::MIN..i64::MAX));
        let copies = grid.side(axis).filter(|_| grid.wraps()).into_iter().flat_map(|side| [-side, side]);
        let pieces = copies.chain([0]).flat_map(|shift| {
            let near = own.start + shift - law.extent(axis)..own.end + shift + law.extent(axis);
            cut(overlap(&near, &span), origin[axis], side).map(move |(block, cells)| (block, shift, cells))
        });
        pieces.collect()
    };
    let mut pieces = Vec::new();
    for patch in patches {
        let across = reached(patch, 0);
        for (y, dy, rows) in reached(patch, 1) {
            let piece =
                |(x, dx, columns): (_, _, Range<i64>)| ((y, x), [columns, rows.clone()], Source(patch, [dx, dy]));
            pieces.extend(across.iter().cloned().map(piece));
        }
        make_room(pieces.len())?;
    }
    pieces.sort_unstable_by_key(|piece| piece.0);
    let job = |pieces: &[(_, Area, Source<'a>)]| {
        let span = |axis: usize| {
            let spans = pieces.iter().map(|piece| piece.1[axis].clone());
            spans.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default()
        };
        BlockPart { area: [span(0), span(1)], sources: pieces.iter().map(|piece| piece.2).collect() }
    };
    Ok(pieces.chunk_by(|a, b| a.0 == b.0).map(job).collect())
}

impl Stepper for Patches {
    fn advance(&mut self, _wanted: &BigUint, watch: &mut Watch<'_>) -> Result<BigUint> {
        self.step(watch).map(|()| 1u8.into())
    }

    fn pattern(&mut self) -> Result<Pattern> {
        let [held, tree] = self.bytes();
        self.memory.resize(held + self.spare_bytes() + tree / 4)?;
        self.universe.edit(|editor| {
            let tree = patch::to_tree(&self.patches, editor)?;
            let tree = editor.translate(tree, &self.offset[0], &self.offset[1])?;
            editor.finish_anywhere(tree, self.odd)
        })
    }

    fn engine(&self) -> Engine {
        Engine::Tiles
    }
}
