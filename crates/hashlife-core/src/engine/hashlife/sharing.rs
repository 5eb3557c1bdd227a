//! Which of its work a busy worker gives to an idle one.
//!
//! Where a pattern is busy in only a few places at a time, batches are small and the work is *narrow*. A small batch
//! mostly waits for memory, so each half takes nearly as long as the whole, and what the other thread makes is then in
//! the wrong cache. Such work stays on one thread.

use super::frame::Frame;
use super::{Counts, Task};

/// The fewest entries worth giving away, from the base level up.
const LEAST_SHARE: [usize; 4] = [8, 4, 3, 2];
/// The same where the work is narrow.
const LEAST_NARROW_SHARE: usize = 8;
/// The results after which work is judged.
const WINDOW: u64 = 8192;
/// It turns wide with a mean batch above the first, and narrow below the second. Sharing itself makes batches smaller.
const WIDE_ABOVE: u64 = 6;
const NARROW_BELOW: u64 = 4;

#[derive(Default)]
pub(super) struct Sharing {
    pub is_narrow: bool,
    /// The worker's counts when the window began.
    start: Counts,
    /// How many of its first frames have too little to spare.
    spent: usize,
}

impl Sharing {
    /// A step is taken to be as wide as the last one was.
    pub fn start_step(&mut self) {
        *self = Self { is_narrow: self.is_narrow, ..Self::default() };
    }

    /// Keeps up with a worker that has `depth` frames. One that shares must call it before each turn.
    #[inline(always)]
    pub fn follow(&mut self, depth: usize, counts: Counts) {
        self.spent = self.spent.min(depth.saturating_sub(1));
        let computed = counts.computed - self.start.computed;
        if computed >= WINDOW {
            let least = if self.is_narrow { WIDE_ABOVE } else { NARROW_BELOW };
            *self =
                Self { is_narrow: computed < least * (counts.batches - self.start.batches), start: counts, spent: 0 };
        }
    }

    /// Whether a worker with this top frame should look for an idle one.
    #[inline(always)]
    pub fn may_spare<X>(&self, top: &Frame<X>) -> bool {
        !self.is_narrow || top.unstarted() >= 2 * LEAST_NARROW_SHARE
    }

    /// The highest frame of at most `rank` that has enough to be worth the trip, and half of its unstarted entries.
    #[inline(always)]
    pub fn spare<'a, X>(
        &mut self,
        frames: &'a mut [Frame<X>],
        task: &Task<'_>,
        rank: u32,
    ) -> Option<(&'a mut Frame<X>, usize)> {
        let top = frames.len() - 1;
        for (at, frame) in frames.iter_mut().enumerate().skip(self.spent) {
            let height = (frame.level.saturating_sub(task.base) as usize).min(LEAST_SHARE.len() - 1);
            let count = if at == top { frame.unstarted() / 2 } else { frame.unstarted().div_ceil(2) };
            if count < if self.is_narrow { LEAST_NARROW_SHARE } else { LEAST_SHARE[height] } {
                self.spent += usize::from(at == self.spent && at < top);
            } else if frame.op.rank(frame.level) <= rank {
                return Some((frame, count));
            }
        }
        None
    }
}
