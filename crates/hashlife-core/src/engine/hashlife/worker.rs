//! The state of one thread within a superstep: a stack of frames, and buffers.

use std::time::Duration;

use super::frame::Frame;
use super::sharing::Sharing;
use super::{Context, Counts, Op, Task};
use crate::base::Level;
use crate::kernel::{Board, Sheets};
use crate::store::{Id, List, Quad, Roots, Shortage, View};

/// Results computed between two looks at the clock.
pub(super) const POLL_WORK: u64 = 2048;
/// A worker that needs more pauses for one turn has all memos dropped.
const MOST_MILD_PAUSES: usize = 9;
/// With more than these, it will never get its room.
const MOST_PAUSES: usize = 12;

/// A recursion on further kinds of entries, which runs in the same frames as the plain one and may ask it for results.
/// The type is what it keeps in each frame.
pub(crate) trait Extension: Default + Send + 'static {
    /// [`Worker::turn`] for a top frame that is not plain.
    fn turn<const SHARED: bool>(worker: &mut Worker<Self>, task: &mut Context<'_, SHARED>) -> Result<(), Blocked>;

    /// All in it that a collection must keep.
    fn add_roots(&self, _roots: &mut Roots) {}

    fn clear(&mut self) {}
}

impl Extension for () {
    #[inline(always)]
    fn turn<const SHARED: bool>(_: &mut Worker<Self>, _: &mut Context<'_, SHARED>) -> Result<(), Blocked> {
        unreachable!("every frame is plain")
    }
}

/// Why a worker cannot take a turn.
pub(crate) enum Blocked {
    /// The store cannot give it the free places that it needs.
    Room(Shortage),
    /// It needs results that other workers have claimed.
    Waiting,
    /// The root has its result.
    Finished,
}

/// Why workers stopped, the most pressing last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Break {
    /// They have done as much as they were to.
    Time,
    Room(Shortage),
    /// No collection will give a worker its room.
    Full,
    Finished,
}

#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Worker<X> {
    /// Ranks fall from one frame to the next. Those from `depth` on are kept for their buffers.
    pub frames: Vec<Frame<X>>,
    pub depth: usize,
    pub counts: Counts,
    pub(super) sharing: Sharing,
    /// The pauses that its present turn has needed.
    pub(super) pauses: usize,
    /// The time that it has worked in the present stretch on all threads.
    pub(super) busy: Duration,
    pub quads: Vec<Quad>,
    pub keys: List<Quad>,
    pub results: List<Id>,
    pub places: Vec<u16>,
    pub cells: Vec<u32>,
    pub sheets: Sheets,
    pub boards: Vec<Board>,
}

impl<X: Extension> Worker<X> {
    /// How many of the top frame's entries to start on together.
    #[inline(always)]
    pub fn next_batch(&self, task: &Task<'_>) -> usize {
        let frame = &self.frames[self.depth - 1];
        frame.unstarted().min(task.batch(frame.level))
    }

    /// Counts a pause for the present turn, and says what it must remove.
    pub(super) fn count_shortage(&mut self, shortage: Shortage) -> Break {
        self.pauses += 1;
        match self.pauses {
            ..=MOST_MILD_PAUSES => Break::Room(shortage),
            pauses if pauses <= MOST_PAUSES => Break::Room(Shortage::Lasting(shortage.kind())),
            _ => Break::Full,
        }
    }

    /// Pushes a frame of entries that are already claimed.
    pub(super) fn adopt(&mut self, op: Op, level: Level, claimed: &[Id]) {
        if self.frames.len() == self.depth {
            self.frames.push(Frame::default());
        }
        self.frames[self.depth].fill((op, level), claimed);
        self.depth += 1;
    }

    /// Starts on the entries that the top frame waits for and that their worker has given up, and says whether there
    /// are any. With `is_forced`, it starts on them all: a result that two workers compute is right either way.
    pub(super) fn take_over<const SHARED: bool>(&mut self, view: View<'_>, is_forced: bool) -> bool {
        let [frame, below] = &mut self.frames[self.depth - 1..=self.depth] else { unreachable!() };
        if below.claim_for::<SHARED>(frame, view) {
            self.depth += 1;
            return true;
        }
        if !is_forced {
            return false;
        }
        let mut entries: Vec<Id> = frame.awaited().filter(|&entry| view.result(entry) == Id::CLAIMED).collect();
        entries.sort_unstable();
        entries.dedup();
        below.fill(frame.asked, &entries);
        self.depth += usize::from(!entries.is_empty());
        true
    }

    pub(super) fn add_roots(&self, roots: &mut Roots) {
        for frame in &self.frames[..self.depth] {
            roots.keep(frame.slots.iter().chain(frame.unfinished()).copied());
            roots.keep_with_results(frame.awaited());
            frame.extension.add_roots(roots);
        }
    }

    /// Drops all frames and their claims. Finished memos stay. No other worker may be running.
    pub(super) fn abandon(&mut self, view: View<'_>) {
        for frame in &mut self.frames[..self.depth] {
            frame.extension.clear();
            for &entry in frame.unfinished().iter().filter(|&&entry| view.result(entry) == Id::CLAIMED) {
                view.set_result(entry, Id::UNKNOWN);
            }
        }
        (self.depth, self.pauses) = (0, 0);
    }
}
