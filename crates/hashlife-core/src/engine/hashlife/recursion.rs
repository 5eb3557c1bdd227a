//! The Hashlife recursion, for a batch of nodes of one level at a time.
//!
//! A node's result is its centre, some generations on. For the node's full step of a quarter of its side:
//!
//! ```text
//! nine   = the results of its four children and of the five squares that overlap them
//! four   = the results of the four squares that the nine form
//! result = the square that the four form
//! ```
//!
//! For a shorter step, the nine are the same squares' centres as they are now. Such a result is kept in a memo, an
//! entry whose key is the node and the step, so that a change of step invalidates nothing.
//!
//! A stage puts the squares that it needs on the worker's *list*: the nodes in `quads`, then those for `keys`. Where
//! the algorithm would call itself on them, [`Worker::request`] pushes a frame, and the next stage finds the results in
//! its own frame's slots.

use super::frame::Frame;
use super::{Blocked, Context, Extension, Op, Stage, Step, Task, Worker};
use crate::base::Level;
use crate::kernel::Sheets;
use crate::store::{Id, Quad, across, down, grown};

impl<X: Extension> Worker<X> {
    /// Takes the top frame one stage further. It changes nothing when it is blocked, except to pick up results.
    #[inline]
    pub fn turn<const SHARED: bool>(&mut self, task: &mut Context<'_, SHARED>) -> Result<(), Blocked> {
        let frame = &mut self.frames[self.depth - 1];
        if !frame.gather(task.view) {
            return Err(Blocked::Waiting);
        }
        match frame.op {
            Op::PLAIN => self.plain_turn(task),
            Op::ODD => self.odd_turn(task),
            _ => X::turn(self, task),
        }?;
        self.pauses = 0;
        Ok(())
    }

    #[inline(always)]
    fn plain_turn<const SHARED: bool>(&mut self, task: &mut Context<'_, SHARED>) -> Result<(), Blocked> {
        let frame = &self.frames[self.depth - 1];
        let (level, batch, next) = (frame.level, frame.batch().len(), self.next_batch(task));
        match frame.stage {
            Stage::START if level == task.base => {
                task.room(0, next)?;
                self.begin(task, next);
                self.run_kernel(task, task.odd);
                self.finish_batch(task);
            }
            Stage::START if task.is_full(level) => {
                task.room(5 * next, 0)?;
                self.begin(task, next);
                self.list_five(task);
                self.request(task, Op::PLAIN, level - 1, Stage::HAS_NINE);
            }
            Stage::START => {
                task.room(9 * next, if level == task.base + 1 { 9 * next } else { 0 })?;
                self.begin(task, next);
                self.make_nine_centres(task);
                self.frames[self.depth - 1].stage = Stage::HAS_NINE;
            }
            Stage::HAS_NINE => {
                task.room(8 * batch, 0)?;
                self.request_four(task, Op::PLAIN);
            }
            Stage::HAS_FOUR => {
                task.room(batch, 0)?;
                self.join_four(task);
                self.finish_batch(task);
            }
            _ => return Err(Blocked::Finished),
        }
        Ok(())
    }

    #[cold]
    fn odd_turn<const SHARED: bool>(&mut self, task: &mut Context<'_, SHARED>) -> Result<(), Blocked> {
        let next = self.next_batch(task);
        task.room(0, next)?;
        self.begin_on(task, next, true);
        self.run_kernel(task, true);
        self.finish_batch(task);
        Ok(())
    }

    /// Starts on the top frame's next `count` entries, and lists the children of their nodes in `quads`.
    #[inline(always)]
    pub fn begin(&mut self, task: &Task<'_>, count: usize) {
        self.begin_on(task, count, !task.is_full(self.frames[self.depth - 1].level));
    }

    /// [`Self::begin`], for entries that are memos about nodes or else the nodes themselves.
    #[inline(always)]
    pub fn begin_on(&mut self, task: &Task<'_>, count: usize, are_memos: bool) {
        let (frame, view) = (&mut self.frames[self.depth - 1], task.view);
        frame.start(count);
        self.quads.clear();
        let keys = frame.batch().iter().map(|&entry| view.quad(entry));
        if are_memos {
            self.quads.extend(keys.map(|memo| view.quad(memo[0])));
        } else {
            self.quads.extend(keys);
        }
    }

    fn run_kernel<const SHARED: bool>(&mut self, task: &mut Context<'_, SHARED>, odd: bool) {
        const GROUP: usize = Sheets::COUNT;
        let (view, batch) = (task.view, self.quads.len());
        self.quads.as_flattened().iter().for_each(|&leaf| view.prefetch_leaf(leaf));
        let cells = grown(&mut self.cells, batch * view.layout().words());
        for (quads, cells) in self.quads.chunks(GROUP).zip(cells.chunks_mut(GROUP * view.layout().words())) {
            let mut squares = [[&[][..]; 4]; GROUP];
            squares.iter_mut().zip(quads).for_each(|(square, quad)| *square = quad.map(|leaf| view.leaf(leaf)));
            task.kernel.advance(&squares[..quads.len()], task.base_generations, odd, &mut self.sheets, cells);
        }
        task.interner.leaves(cells, self.results.resize(batch));
        self.counts.kernels += batch as u64;
    }

    /// Lists each node's five other squares after the children of all.
    #[inline(always)]
    pub fn list_five(&mut self, task: &Task<'_>) {
        let view = task.view;
        if self.quads.len() > 4 {
            self.quads.as_flattened().iter().for_each(|&child| view.prefetch_node(child));
        }
        for (keys, &[nw, ne, sw, se]) in
            self.keys.resize(5 * self.quads.len()).as_chunks_mut().0.iter_mut().zip(&self.quads)
        {
            *keys = overlapping(&[view.quad(nw), view.quad(ne), view.quad(sw), view.quad(se)]);
        }
    }

    /// Fills the slots with the present centres of the squares that [`Self::list_five`] would list.
    pub fn make_nine_centres<const SHARED: bool>(&mut self, task: &mut Context<'_, SHARED>) {
        let (frame, view, batch) = (&mut self.frames[self.depth - 1], task.view, self.quads.len());
        self.quads.as_flattened().iter().for_each(|&child| view.prefetch_node(child));
        let keys = self.keys.resize(9 * batch);
        let (corners, others) = keys.split_at_mut(4 * batch);
        for ((quad, corners), others) in self.quads.iter().zip(corners.as_chunks_mut().0).zip(others.as_chunks_mut().0)
        {
            *corners = quad.map(|child| view.quad(child));
            *others = overlapping(corners);
        }
        let layout = view.layout();
        if frame.level == task.base + 1 {
            keys.as_flattened().iter().for_each(|&leaf| view.prefetch_leaf(leaf));
            let (cells, middle) = (grown(&mut self.cells, keys.len() * layout.words()), layout.side() / 2);
            for (key, centre) in keys.iter().zip(cells.chunks_exact_mut(layout.words())) {
                layout.window(key.map(|leaf| view.leaf(leaf)), middle, middle, centre);
            }
            task.interner.leaves(cells, frame.slots.resize(9 * batch));
        } else {
            keys[..4 * batch].as_flattened().iter().for_each(|&node| view.prefetch_node(node));
            for key in keys.iter_mut() {
                *key = std::array::from_fn(|at| view.quad(key[at])[3 - at]);
            }
            task.interner.nodes(keys.fours(), frame.slots.resize(9 * batch).fours_mut());
        }
    }

    /// Asks for the results of the four squares that each node's nine slots form.
    #[inline(always)]
    pub fn request_four<const SHARED: bool>(&mut self, task: &mut Context<'_, SHARED>, op: Op) {
        let level = self.frames[self.depth - 1].level - 1;
        self.list_four();
        let is_odd = task.splits_phases && level == task.base;
        if is_odd || !task.is_full(level) {
            self.list_to_slots(task);
            let label = if is_odd { Step::Few { generations: 1, odd: true }.label() } else { task.label };
            Task::memo_keys(&self.frames[self.depth - 1].slots, label, &mut self.keys);
        }
        self.request(task, if is_odd { Op::ODD } else { op }, level, Stage::HAS_FOUR);
    }

    /// Lists the four squares that each node's nine slots form.
    #[inline(always)]
    fn list_four(&mut self) {
        let frame = &mut self.frames[self.depth - 1];
        let batch = frame.slots.len() / 9;
        let (corners, others) = frame.slots.split_at(4 * batch);
        let keys = self.keys.resize(4 * batch);
        for ((keys, &[nw, ne, sw, se]), &[north, west, centre, east, south]) in
            keys.as_chunks_mut().0.iter_mut().zip(corners.as_chunks().0).zip(others.as_chunks().0)
        {
            *keys = [
                [nw, north, west, centre],
                [north, ne, centre, east],
                [west, centre, sw, south],
                [centre, east, south, se],
            ];
        }
        self.quads.clear();
    }

    /// Fills the slots with the listed squares themselves.
    pub fn list_to_slots<const SHARED: bool>(&mut self, task: &mut Context<'_, SHARED>) {
        let slots = self.frames[self.depth - 1].slots.resize(4 * self.quads.len() + self.keys.len());
        let (first, rest) = slots.fours_mut().split_at_mut(self.quads.len());
        first.copy_from_slice(&self.quads);
        task.interner.nodes(self.keys.fours(), rest);
    }

    /// Starts a step with the frame that asks for the result of `entry`.
    pub fn request_root(&mut self, task: &mut Context<'_, false>, op: Op, entry: Id, level: Level) {
        self.adopt(Op::PLAIN, level + 1, &[]);
        self.quads.clear();
        self.quads.push([entry, Id::EMPTY, Id::EMPTY, Id::EMPTY]);
        self.keys.clear();
        self.request(task, op, level, Stage::ROOT);
    }

    /// Puts in `results` the square that each node's four slots form.
    #[inline(always)]
    pub fn join_four<const SHARED: bool>(&mut self, task: &mut Context<'_, SHARED>) {
        let four = &self.frames[self.depth - 1].slots;
        task.interner.nodes(four.as_keys(), self.results.resize(four.len() / 4).fours_mut());
    }

    /// Has the top frame's slots filled with the results of the listed squares of `level` before it goes on at `stage`.
    /// Those that nobody has started on go into a new frame.
    pub fn request<const SHARED: bool>(&mut self, task: &mut Context<'_, SHARED>, op: Op, level: Level, stage: Stage) {
        if self.frames.len() == self.depth {
            self.frames.push(Frame::default());
        }
        let [frame, below] = &mut self.frames[self.depth - 1..=self.depth] else { unreachable!() };
        frame.stage = stage;
        frame.ask(task, (op, level), &self.quads, &self.keys);
        self.counts.lookups += frame.slots.len() as u64;
        self.depth += usize::from(below.claim_for::<SHARED>(frame, task.view));
    }

    /// Gives `results` to as many of the batch. It ends when all have theirs.
    #[inline(always)]
    pub fn finish_batch(&mut self, task: &Task<'_>) {
        let frame = &mut self.frames[self.depth - 1];
        let finished = &frame.batch()[..self.results.len()];
        for (&id, &result) in finished.iter().zip(&*self.results) {
            task.view.set_result(id, result);
        }
        if let Some(stamp) = task.store.stamp(frame.level, false) {
            finished.iter().for_each(|&id| stamp.put(id));
        }
        self.counts.batches += 1;
        self.counts.computed += finished.len() as u64;
        self.counts.short += if task.is_full(frame.level) { 0 } else { finished.len() as u64 };
        self.depth -= usize::from(frame.finish(finished.len()));
    }
}

/// The five squares that straddle a node's children: north, west, centre, east, south.
#[inline(always)]
pub fn overlapping([nw, ne, sw, se]: &[Quad; 4]) -> [Quad; 5] {
    let (west, east) = (down(nw, sw), down(ne, se));
    [across(nw, ne), west, across(&west, &east), east, across(sw, se)]
}
