//! The recursion on pairs of nodes.
//!
//! It builds its squares as the plain recursion does, for a batch of twice as many nodes. Only asking for their
//! results differs, and takes three requests: the lanes of all, plain results for the pairs that are apart, and pair
//! results for the rest.

use super::lanes::Lanes;
use super::ships::{GROUP, StepMerged};
use crate::hashlife::worker::{Blocked, Op, Stage, Task, Worker};
use crate::store::{Id, grown};

/// What a frame of pairs keeps across its three requests.
#[derive(Default)]
pub(in crate::hashlife) struct Pairs {
    /// The squares whose results are wanted, each replaced by its result in time.
    pub squares: Vec<Id>,
    /// Where each pair's two squares are among them.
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
                    self.request_lanes::<SHARED>(task, Stage::HasNine);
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
                self.request_lanes::<SHARED>(task, Stage::HasFour);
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
                let mut squares = std::mem::take(&mut frame.pairs.squares);
                frame.slots.iter().for_each(|&pair| task.view.prefetch_node(pair));
                for (&[first, second], &pair) in frame.pairs.tangled.iter().zip(&*frame.slots) {
                    [squares[usize::from(first)], squares[usize::from(second)], _, _] = task.view.quad(pair);
                }
                frame.slots.resize(squares.len()).copy_from_slice(&squares);
                squares.clear();
                (frame.pairs.squares, frame.stage) = (squares, frame.pairs.then);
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

    fn request_lanes<const SHARED: bool>(&mut self, task: &Task<'_>, then: Stage) {
        self.list_to_slots::<SHARED>(task);
        let frame = &mut self.frames[self.depth - 1];
        let mut squares = std::mem::take(&mut frame.pairs.squares);
        squares.clear();
        squares.extend_from_slice(&frame.slots);
        (frame.pairs.squares, frame.pairs.then) = (squares, then);
        self.list_memos(Task::LANES);
        self.request::<SHARED>(task, Op::Lanes, Stage::HasLanes);
    }

    fn request_apart<const SHARED: bool>(&mut self, task: &Task<'_>) {
        let frame = &mut self.frames[self.depth - 1];
        let (mut pairs, lanes) = (std::mem::take(&mut frame.pairs), &*frame.slots);
        pairs.apart.clear();
        pairs.tangled.clear();
        // The slots hold four squares of each node, and then five of each if there are nine.
        let corners = 8 * frame.batch().len();
        for (first, end, count) in [(0, corners, 4), (corners, lanes.len(), 5)] {
            for at in (first..end).step_by(2 * count).flat_map(|node| node..node + count) {
                let (a, b) = (task.view.leaf(lanes[at]), task.view.leaf(lanes[at + count]));
                let place = [at as u16, (at + count) as u16];
                match (lanes[at].is_empty(), lanes[at + count].is_empty()) {
                    (true, true) => {}
                    _ if Lanes::is_impure(a) | Lanes::is_impure(b) => pairs.tangled.push(place),
                    (false, false) if !Lanes::read(a).are_apart(&Lanes::read(b)) => pairs.tangled.push(place),
                    (a_is_empty, b_is_empty) => {
                        if (b_is_empty && Lanes::is_forward(a)) || (a_is_empty && !Lanes::is_forward(b)) {
                            pairs.squares.swap(at, at + count);
                        }
                        pairs.apart.push(place);
                    }
                }
            }
        }
        let apart = pairs.apart.as_flattened().iter().map(|&at| pairs.squares[usize::from(at)]);
        if task.is_full(frame.level - 1) {
            let mut nodes = std::mem::take(&mut self.results);
            for (place, node) in nodes.resize(2 * pairs.apart.len()).iter_mut().zip(apart) {
                task.view.prefetch_node(node);
                *place = node;
            }
            self.list_nodes(&nodes);
            self.results = nodes;
        } else {
            frame.slots.resize(2 * pairs.apart.len()).iter_mut().zip(apart).for_each(|(slot, node)| *slot = node);
            self.list_memos(task.label);
        }
        self.frames[self.depth - 1].pairs = pairs;
        self.request::<SHARED>(task, Op::Plain, Stage::HasApart);
    }

    fn request_tangled<const SHARED: bool>(&mut self, task: &Task<'_>) {
        let frame = &mut self.frames[self.depth - 1];
        let mut pairs = std::mem::take(&mut frame.pairs);
        for (&at, &result) in pairs.apart.as_flattened().iter().zip(&*frame.slots) {
            pairs.squares[usize::from(at)] = result;
        }
        let keys = self.keys.resize(pairs.tangled.len());
        for (key, place) in keys.iter_mut().zip(&pairs.tangled) {
            *key = task.pair_key(place.map(|at| pairs.squares[usize::from(at)]), frame.level - 1);
        }
        self.quads.clear();
        frame.pairs = pairs;
        self.request::<SHARED>(task, Op::Pair, Stage::HasTangled);
    }

    fn step_merged<const SHARED: bool>(&mut self, task: &Task<'_>) {
        let (view, kernel, generations) = (task.view, task.kernel, task.base_generations);
        self.quads.as_flattened().iter().for_each(|&leaf| view.prefetch_leaf(leaf));
        let (cells, boards) = (grown(&mut self.cells, 32 * self.quads.len()), grown(&mut self.boards, 2 * GROUP));
        let (pairs, leaves) = (self.quads.as_chunks().0, cells.as_chunks_mut().0);
        kernel.instruction_set().run(StepMerged { view, kernel, pairs, generations, boards, leaves });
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
