//! Shares the parts of a pass among the threads of a pool.
//!
//! A pass may take only some tens of microseconds, which is about what it takes to wake a thread or to move its tiles to
//! another core's cache. So each thread begins with the same parts in every pass, and stays awake until the pass ends.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::base::lock;
use crate::engine::throttle::spin_until;

/// What one thread keeps from pass to pass.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Member<S> {
    pub scratch: S,
    pub busy: Duration,
}

/// Does `work` on each of the `parts`. It is called on a thread of a pool, for each of which `crew` has a member.
pub(super) fn share_out<P: Send, S: Send>(parts: Vec<P>, crew: &mut [Member<S>], work: impl Fn(P, &mut S) + Sync) {
    let (count, threads, done) = (parts.len(), crew.len(), AtomicUsize::new(0));
    let is_taken = Vec::from_iter(parts.iter().map(|_| AtomicBool::new(false)));
    let parts = Vec::from_iter(parts.into_iter().map(|part| Mutex::new(Some(part))));
    let crew = Vec::from_iter(crew.iter_mut().map(Mutex::new));
    let take = |at: usize| {
        let is_free = !is_taken[at].load(Ordering::Relaxed) && !is_taken[at].swap(true, Ordering::Relaxed);
        is_free.then(|| lock(&parts[at]).take())?
    };
    let take_part = || {
        let (me, started) = (rayon::current_thread_index().expect("it is in a pool"), Instant::now());
        let (first, end, mut member) = (count * me / threads, count * (me + 1) / threads, lock(&crew[me]));
        // The parts of others are taken from the end that their owners come to last.
        for part in (first..end).chain((0..first).rev()).chain((end..count).rev()).filter_map(take) {
            work(part, &mut member.scratch);
            done.fetch_add(1, Ordering::Relaxed);
        }
        member.busy += started.elapsed();
        spin_until(|| done.load(Ordering::Relaxed) == count);
    };
    rayon::in_place_scope(|scope| {
        (1..threads.min(count)).for_each(|_| scope.spawn(|_| take_part()));
        take_part();
    });
}
