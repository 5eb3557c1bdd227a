//! A batch in flight.
//!
//! Batches lie in explicit frames, not on the call stack. So a tree of any depth can be stepped, and between two turns
//! the collector sees all that a worker needs.

use super::Context;
use crate::base::Level;
use crate::store::{Id, List, Quad, View, grown};

/// How far a batch has got. An [`Extension`](super::Extension) numbers its own stages from [`Self::FIRST_FREE`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Stage(pub u8);

impl Stage {
    /// Between batches.
    pub const START: Self = Self(0);
    pub const HAS_NINE: Self = Self(1);
    pub const HAS_FOUR: Self = Self(2);
    /// The frame only asks for the root's result.
    pub const ROOT: Self = Self(3);
    pub const FIRST_FREE: u8 = 4;
}

/// What the result of an entry is, numbered below 4. Within a level, it depends only on entries of a lower number.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Op(pub u8);

impl Op {
    /// A node's centre after the step.
    pub const PLAIN: Self = Self(0);
    /// The centre of a node of four leaves one generation after an odd one. See [`Task::splits_phases`](super::Task).
    pub const ODD: Self = Self(3);

    /// An entry depends only on entries of a lower rank, which is never 0.
    #[inline(always)]
    pub fn rank(self, level: Level) -> u32 {
        4 * level + u32::from(self.0)
    }
}

/// Claimed entries of one level, and the batch of them that is being computed.
#[derive(Default)]
pub(crate) struct Frame<X> {
    pub op: Op,
    pub level: Level,
    pub stage: Stage,
    /// `claimed[..started]` are done or in the batch, which is `claimed[done..started]`. They end at `len`.
    claimed: Vec<Id>,
    done: usize,
    started: usize,
    len: usize,
    /// Entries that the batch needs, each replaced by its result when that is known.
    pub slots: List<Id>,
    /// The slots that have not been replaced yet. They end at `pending_count`.
    pending: Vec<u32>,
    pending_count: usize,
    /// What the pending entries are.
    pub(super) asked: (Op, Level),
    pub extension: X,
}

impl<X> Frame<X> {
    #[inline(always)]
    pub fn batch(&self) -> &[Id] {
        &self.claimed[self.done..self.started]
    }

    #[inline(always)]
    pub fn batch_mut(&mut self) -> &mut [Id] {
        &mut self.claimed[self.done..self.started]
    }

    #[inline(always)]
    pub fn unstarted(&self) -> usize {
        self.len - self.started
    }

    #[inline(always)]
    pub fn start(&mut self, count: usize) {
        self.started += count;
    }

    /// Takes the first `count` out of the batch, and says whether the frame is done.
    #[inline(always)]
    pub fn finish(&mut self, count: usize) -> bool {
        self.done += count;
        self.slots.clear();
        if self.done == self.started {
            self.stage = Stage::START;
        }
        self.done == self.len
    }

    /// Fills the slots with `nodes` and then the nodes for `keys`, and replaces those whose results are known.
    /// The rest become pending.
    #[inline(always)]
    pub fn ask<const SHARED: bool>(
        &mut self,
        task: &mut Context<'_, SHARED>,
        asked: (Op, Level),
        nodes: &[Quad],
        keys: &List<Quad>,
    ) {
        let stamp = task.store.stamp(asked.1, true);
        self.asked = asked;
        self.pending_count = task.interner.results((nodes, keys), &mut self.slots, &mut self.pending, stamp);
    }

    /// Becomes the frame of those of `parent`'s pending entries that it can claim, and says whether there are any.
    #[inline(always)]
    pub fn claim_for<const SHARED: bool>(&mut self, parent: &Self, view: View<'_>) -> bool {
        let (claimed, mut count) = (grown(&mut self.claimed, parent.pending_count), 0);
        for &at in &parent.pending[..parent.pending_count] {
            let id = parent.slots[at as usize];
            claimed[count] = id;
            count += usize::from(view.claim::<SHARED>(id));
        }
        self.reset(parent.asked, count);
        count > 0
    }

    #[inline(always)]
    fn reset(&mut self, (op, level): (Op, Level), len: usize) {
        self.op = op;
        (self.level, self.stage, self.pending_count) = (level, Stage::START, 0);
        self.slots.clear();
        (self.done, self.started, self.len) = (0, 0, len);
    }

    /// Picks up the pending results that have arrived, and says whether that was all of them.
    #[inline(always)]
    pub fn gather(&mut self, view: View<'_>) -> bool {
        let (slots, mut count) = (&mut self.slots[..], self.pending_count);
        for &at in self.pending[..count].iter().rev() {
            let result = view.result(slots[at as usize]);
            if !result.is_square() {
                break;
            }
            slots[at as usize] = result;
            count -= 1;
        }
        self.pending_count = count;
        count == 0
    }

    /// Gives up the last `count` entries, which must not have been started.
    pub fn split_off(&mut self, count: usize) -> &[Id] {
        self.len -= count;
        &self.claimed[self.len..][..count]
    }

    /// Becomes a frame of entries that need no further claim.
    pub fn fill(&mut self, kind: (Op, Level), entries: &[Id]) {
        grown(&mut self.claimed, entries.len()).copy_from_slice(entries);
        self.reset(kind, entries.len());
    }

    /// The entries that it has yet to give a result.
    pub fn unfinished(&self) -> &[Id] {
        &self.claimed[self.done..self.len]
    }

    /// The entries whose results it has yet to pick up.
    pub fn awaited(&self) -> impl Iterator<Item = Id> {
        self.pending[..self.pending_count].iter().map(|&at| self.slots[at as usize])
    }
}
