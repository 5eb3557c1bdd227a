//! A stretch of one superstep on all threads.
//!
//! The calling thread leads, so it never waits for the others to wake, and keeps what it has in its cache. A worker
//! hands claimed entries to an idle one, and later reads their results from the store like any others. So there are no
//! handles on handovers, and the results do not depend on who computed them.
//!
//! A worker that waits for results takes only handovers of a lower [rank](Op::rank) than its own. Entries depend only on
//! lower ranks, so the lowest entry that anybody waits for is always being worked on, and there is no deadlock. If a
//! worker loses its core, the others compute what they were waiting for themselves.
//!
//! The stretch ends for all as soon as one of them leaves it, as when the store has no room. Their frames stay, so the
//! next stretch goes on from there.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::frame::Frame;
use super::mailbox::Mailbox;
use super::worker::{Break, POLL_WORK, Worker};
use super::{Blocked, Context, Extension, Op, Task};
use crate::base::{Level, Result, lock};
use crate::engine::Watch;
use crate::engine::throttle::{STALL, spin_until};
use crate::store::{Id, Writer};

/// The spins before a waiting worker looks at the clock. Most waits are shorter.
const SPINS: u32 = 256;
/// A worker that has waited for as long as a stall sleeps for this long at a time.
const NAP: Duration = Duration::from_micros(50);

#[derive(Default)]
struct Handover {
    op: Op,
    level: Level,
    claimed: Vec<Id>,
}

impl Handover {
    fn take<X>(&mut self, frame: &mut Frame<X>, count: usize) {
        (self.op, self.level) = (frame.op, frame.level);
        self.claimed.clear();
        self.claimed.extend_from_slice(frame.split_off(count));
    }
}

/// Read or written at every turn, so it has a cache line to itself.
#[derive(Default)]
#[repr(align(128))]
struct Padded<T>(T);

struct Stretch {
    is_over: Padded<AtomicBool>,
    mailboxes: Vec<Mailbox<Handover>>,
    /// Each worker's count goes up for as long as it runs.
    heartbeats: Vec<Padded<AtomicU32>>,
    outcome: Mutex<Break>,
    left: AtomicUsize,
}

/// Goes on with the step that the first of the `workers` has begun, until `deadline` at most.
/// The pool has a thread for each, so that it is whole when it makes room for them.
pub(super) fn work<X: Extension>(
    task: Task<'_>,
    pool: &ThreadPool,
    writer: &mut Writer<'_>,
    workers: &mut [Worker<X>],
    deadline: Instant,
    watch: &mut Watch<'_>,
) -> Result<Break> {
    let (count, is_narrow, mut polled) = (workers.len(), workers[0].sharing.is_narrow, Ok(()));
    let stretch = &Stretch {
        is_over: Padded::default(),
        mailboxes: (0..count).map(|_| Mailbox::default()).collect(),
        heartbeats: (0..count).map(|_| Padded::default()).collect(),
        outcome: Mutex::new(Break::Time),
        left: AtomicUsize::new(0),
    };
    let mut members = writer.interners(count).zip(workers).enumerate().map(|(me, (interner, worker))| {
        worker.sharing.is_narrow = is_narrow;
        Member { stretch, me, task: Context { task, interner }, worker, stalled: None, since: Instant::now() }
    });
    let lead = members.next().expect("there is a first worker");
    pool.in_place_scope(|scope| {
        members.for_each(|helper| scope.spawn(move |_| helper.work(&mut || true)));
        lead.work(&mut || {
            polled = polled.clone().and_then(|()| watch.poll());
            polled.is_ok() && Instant::now() < deadline
        });
        spin_until(|| stretch.left.load(Ordering::Relaxed) == count);
    });
    polled.map(|()| *lock(&stretch.outcome))
}

/// One thread in a stretch.
struct Member<'a, X> {
    stretch: &'a Stretch,
    me: usize,
    task: Context<'a, true>,
    worker: &'a mut Worker<X>,
    /// A worker that has lost its core, with its last heartbeat.
    stalled: Option<(usize, u32)>,
    /// When it last began to work.
    since: Instant,
}

/// Ends the stretch, so that a panic on one thread does not leave the others waiting.
impl<X> Drop for Member<'_, X> {
    fn drop(&mut self) {
        self.worker.busy += self.since.elapsed();
        self.stretch.is_over.0.store(true, Ordering::Relaxed);
        self.stretch.left.fetch_add(1, Ordering::Relaxed);
    }
}

/// Says whether the stretch may go on.
type Poll<'a> = &'a mut dyn FnMut() -> bool;

impl<X: Extension> Member<'_, X> {
    /// Shows that this thread is running, and says whether the stretch goes on.
    #[inline(always)]
    fn beat(&self) -> bool {
        let heartbeat = self.heartbeat_of(self.me).wrapping_add(1);
        self.stretch.heartbeats[self.me].0.store(heartbeat, Ordering::Relaxed);
        !self.stretch.is_over.0.load(Ordering::Relaxed)
    }

    #[inline(always)]
    fn heartbeat_of(&self, worker: usize) -> u32 {
        self.stretch.heartbeats[worker].0.load(Ordering::Relaxed)
    }

    fn poll(&self, poll: Poll<'_>) {
        if !poll() {
            self.stretch.is_over.0.store(true, Ordering::Relaxed);
        }
    }

    fn work(mut self, poll: Poll<'_>) {
        let (mailboxes, mut neighbour, mut next_poll) = (&self.stretch.mailboxes, self.me, 0);
        self.since = Instant::now();
        let outcome = loop {
            self.worker.sharing.follow(self.worker.depth, self.worker.counts);
            if !self.beat() {
                return;
            }
            if self.worker.depth == 0 {
                self.idle(u32::MAX, poll);
                continue;
            }
            let Worker { sharing, frames, depth, .. } = &mut *self.worker;
            for _ in 0..if sharing.may_spare(&frames[*depth - 1]) { 2 } else { 0 } {
                neighbour = if neighbour + 1 == mailboxes.len() { 0 } else { neighbour + 1 };
                if let Some(rank) = mailboxes[neighbour].wanted()
                    && let Some((frame, count)) = sharing.spare(&mut frames[..*depth], &self.task, rank)
                {
                    mailboxes[neighbour].deliver(rank, |handover| handover.take(frame, count));
                }
            }
            match self.worker.turn(&mut self.task) {
                Ok(()) => {}
                Err(Blocked::Waiting) => {
                    let is_stalled = self.stalled.is_some_and(|(other, last)| self.heartbeat_of(other) == last);
                    if !self.worker.take_over::<true>(self.task.view, is_stalled) {
                        let frame = &self.worker.frames[self.worker.depth - 1];
                        self.idle(frame.op.rank(frame.level) - 1, poll);
                    }
                }
                Err(Blocked::Room(shortage)) => break self.worker.count_shortage(shortage),
                Err(Blocked::Finished) => break Break::Finished,
            }
            if self.worker.counts.computed >= next_poll {
                next_poll = self.worker.counts.computed + POLL_WORK;
                self.poll(poll);
            }
        };
        let mut gravest = lock(&self.stretch.outcome);
        *gravest = outcome.max(*gravest);
    }

    /// Waits for a handover of at most `rank`, for the top frame's results, or until another worker is seen to have stalled.
    fn idle(&mut self, rank: u32, poll: Poll<'_>) {
        let (mailbox, mut spins, mut long_wait) = (&self.stretch.mailboxes[self.me], 0, None);
        mailbox.open(rank);
        self.worker.busy += self.since.elapsed();
        while !mailbox.is_full() && self.beat() {
            let depth = self.worker.depth;
            if depth > 0 && self.worker.frames[depth - 1].gather(self.task.view) {
                break;
            }
            if spins < SPINS {
                spins += 1;
                std::hint::spin_loop();
                continue;
            }
            self.task.store.fetch_ahead();
            self.poll(poll);
            let others = 0..self.stretch.heartbeats.len();
            let look = || (Instant::now(), others.clone().map(|other| self.heartbeat_of(other)).collect::<Vec<_>>());
            let (since, heartbeats) = long_wait.get_or_insert_with(look);
            if since.elapsed() > STALL {
                let stalled = others
                    .map(|other| (other, heartbeats[other]))
                    .find(|&(other, last)| self.heartbeat_of(other) == last);
                if depth > 0 {
                    self.stalled = stalled;
                    break;
                }
                std::thread::sleep(NAP);
            }
        }
        mailbox.close(|handover| self.worker.adopt(handover.op, handover.level, &handover.claimed));
        self.since = Instant::now();
    }
}
