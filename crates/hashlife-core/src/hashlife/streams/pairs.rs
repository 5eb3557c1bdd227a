//! The recursion on pairs of nodes.
//!
//! It builds its squares as the plain recursion does, for a batch of twice as many nodes. Only asking for their
//! results differs, and takes three requests: the lanes of all, plain results for the pairs that are apart, and pair
//! results for the rest.

use super::lanes::Lanes;
use super::ships::StepMerged;
use super::survey::IMPURE;
use crate::hashlife::worker::{Blocked, Op, Stage, Task, Worker};
use crate::kernel::Sheets;
use crate::store::grown;

/// What a frame of pairs keeps across its three requests.
#[derive(Default)]
pub(in crate::hashlife) struct Pairs {
    /// Where each pair's two squares are in the frame's survey. There, each is replaced by its result in time.
    apart: Vec<[u16; 2]>,
    tangled: Vec<[u16; 2]>,
    /// The stage that follows when all results are in.
    then: Stage,
}

impl Worker {
    pub(in crate::hashlife) fn pair_turn<const SHARED: bool>(&mut self, task: &Task<'_>) -> Result<(), Blocked> {
        let frame = &mut self.frames[self.depth - 1];
        let (level, batch) = (frame.level, frame.batch().len());
        match frame.stage {
            Stage::Start => {
                let batch = frame.next_batch();
                if level == task.base {
                    self.room(batch, 2 * batch)?;
                    self.begin(task, batch);
                    self.step_merged::<SHARED>(task);
                    self.finish_pairs::<SHARED>(task);
                } else if task.is_full(level) {
                    self.room(28 * batch, 0)?;
                    self.begin(task, batch);
                    self.list_five(task);
                    self.survey_pairs::<SHARED>(task, Stage::HasNine);
                } else {
                    self.room(18 * batch, if level == task.base + 1 { 18 * batch } else { 0 })?;
                    self.begin(task, batch);
                    self.make_nine_centres::<SHARED>(task);
                    self.frames[self.depth - 1].stage = Stage::HasNine;
                }
            }
            Stage::HasNine => {
                self.room(16 * batch, 0)?;
                self.list_four();
                self.survey_pairs::<SHARED>(task, Stage::HasFour);
            }
            Stage::HasLanes => {
                self.room(if task.is_full(level - 1) { 0 } else { 18 * batch }, 0)?;
                self.request_apart::<SHARED>(task);
            }
            Stage::HasApart => {
                self.room(9 * batch, 0)?;
                self.request_tangled::<SHARED>(task);
            }
            Stage::HasTangled => {
                let squares = &mut frame.survey.squares;
                for (&[first, second], &pair) in frame.pairs.tangled.iter().zip(&*frame.slots) {
                    [squares[usize::from(first)], squares[usize::from(second)], _, _] = task.view.quad(pair);
                }
                frame.slots.resize(squares.len()).copy_from_slice(squares);
                frame.survey.clear();
                frame.stage = frame.pairs.then;
            }
            Stage::HasFour => {
                self.room(3 * batch, 0)?;
                self.join_four::<SHARED>(task);
                self.finish_pairs::<SHARED>(task);
            }
            Stage::Root => unreachable!("the root's frame is a plain one"),
        }
        Ok(())
    }

    fn survey_pairs<const SHARED: bool>(&mut self, task: &Task<'_>, then: Stage) {
        self.list_to_slots::<SHARED>(task);
        let frame = &mut self.frames[self.depth - 1];
        frame.pairs.then = then;
        frame.survey.start(task, &frame.slots);
        for_each_pair(frame.batch().len(), frame.slots.len(), |places| frame.survey.want(task, places));
        self.request_lanes::<SHARED>(task, Stage::HasLanes);
    }

    fn request_apart<const SHARED: bool>(&mut self, task: &Task<'_>) {
        let frame = &mut self.frames[self.depth - 1];
        let (batch, survey, pairs) = (frame.batch().len(), &mut frame.survey, &mut frame.pairs);
        survey.receive(task, &frame.slots);
        pairs.apart.clear();
        pairs.tangled.clear();
        for_each_pair(batch, survey.squares.len(), |[first, second]| {
            let (a, b, place) = (survey.lanes[first], survey.lanes[second], [first as u16, second as u16]);
            if (a == IMPURE) | (b == IMPURE) {
                return pairs.tangled.push(place);
            }
            let (a_lanes, b_lanes) = (task.view.leaf(a), task.view.leaf(b));
            match (a.is_empty(), b.is_empty()) {
                (true, true) => {}
                (false, false) if !Lanes::read(a_lanes).are_apart(&Lanes::read(b_lanes)) => pairs.tangled.push(place),
                (a_is_empty, b_is_empty) => {
                    if (b_is_empty && Lanes::is_forward(a_lanes)) || (a_is_empty && !Lanes::is_forward(b_lanes)) {
                        survey.squares.swap(first, second);
                    }
                    pairs.apart.push(place);
                }
            }
        });
        frame.stage = Stage::HasApart;
        if pairs.apart.is_empty() {
            return;
        }
        let apart = pairs.apart.as_flattened().iter().map(|&at| survey.squares[usize::from(at)]);
        self.results.resize(2 * pairs.apart.len()).iter_mut().zip(apart).for_each(|(place, node)| *place = node);
        self.quads.clear();
        if task.is_full(frame.level - 1) {
            self.quads.extend_from_slice(self.results.fours());
            self.keys.clear();
        } else {
            for (key, &node) in self.keys.resize(self.results.len()).iter_mut().zip(&*self.results) {
                *key = Task::memo_key(node, task.label);
            }
        }
        self.request::<SHARED>(task, Op::Plain, Stage::HasApart);
    }

    fn request_tangled<const SHARED: bool>(&mut self, task: &Task<'_>) {
        let frame = &mut self.frames[self.depth - 1];
        let (squares, pairs) = (&mut frame.survey.squares, &frame.pairs);
        for (&at, &result) in pairs.apart.as_flattened().iter().zip(&*frame.slots) {
            squares[usize::from(at)] = result;
        }
        for (key, place) in self.keys.resize(pairs.tangled.len()).iter_mut().zip(&pairs.tangled) {
            *key = task.pair_key(place.map(|at| squares[usize::from(at)]), frame.level - 1);
        }
        self.quads.clear();
        self.request::<SHARED>(task, Op::Pair, Stage::HasTangled);
    }

    fn step_merged<const SHARED: bool>(&mut self, task: &Task<'_>) {
        let (view, generations, sheets) = (task.view, task.base_generations, &mut self.sheets);
        self.quads.as_flattened().iter().for_each(|&leaf| view.prefetch_leaf(leaf));
        let (cells, starts) = (grown(&mut self.cells, 32 * self.quads.len()), grown(&mut self.boards, Sheets::COUNT));
        let (pairs, leaves) = (self.quads.as_chunks().0, cells.as_chunks_mut().0);
        task.kernel.instruction_set().run(StepMerged { view, pairs, generations, sheets, starts, leaves });
        self.interner.leaves::<SHARED>(task.store, cells, self.results.resize(self.quads.len()));
        self.tally.kernels += self.quads.len() as u64 / 2;
    }

    /// Turns the two results of each pair into one entry.
    fn finish_pairs<const SHARED: bool>(&mut self, task: &Task<'_>) {
        let frame = &self.frames[self.depth - 1];
        let keys = self.keys.resize(frame.batch().len());
        for (key, &pair) in keys.iter_mut().zip(self.results.as_chunks().0) {
            *key = task.pair_key(pair, frame.level - 1);
        }
        self.interner.nodes::<SHARED>(task.store, keys.fours(), self.results.resize(keys.len()).fours_mut());
        self.finish_batch(task);
    }
}

/// Calls `visit` with the two places of each pair among `len` slots. They hold four squares of each of the batch's
/// nodes, and then five of each if there are nine.
#[inline(always)]
fn for_each_pair(batch: usize, len: usize, mut visit: impl FnMut([usize; 2])) {
    for (start, count) in [(0, 4), (8 * batch, 5)] {
        for node in (0..if start < len { batch } else { 0 }).map(|pair| start + 2 * count * pair) {
            for at in node..node + count {
                visit([at, at + count]);
            }
        }
    }
}
