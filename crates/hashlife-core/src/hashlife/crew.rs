//! One superstep on all threads.
//!
//! A worker hands claimed entries to an idle one, and later reads their results from the store like any others. So
//! there are no handles on jobs, and the results do not depend on who computed them.
//!
//! A worker that waits for results takes only jobs of a lower [rank](Op::rank) than its own. Entries depend only on lower
//! ranks, so the lowest entry that anybody waits for is always being worked on, and there is no deadlock.
//!
//! When the store has no room, all workers stop between two turns and put down their roots. The last to stop makes
//! room, while the others lend their threads to its parallel passes.

use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use super::mailbox::Mailbox;
use super::worker::{Blocked, Op, Task, Worker};
use crate::run::{Halt, Limits, Watch};
use crate::store::{Id, Pause, Roots, Shortage};
use crate::tree::Level;
use crate::universe::lock;

const PAUSE: u8 = 1;
const END: u8 = 2;
/// The fewest entries worth giving away, from the base level up.
const LEAST_SHARE: [usize; 4] = [8, 4, 3, 2];
const POLL_INTERVAL: Duration = Duration::from_millis(5);

#[derive(Default)]
struct Job {
    op: Op,
    level: Level,
    claimed: Vec<Id>,
}

/// A pause that workers are arriving at.
#[derive(Default)]
struct Gate {
    arrived: usize,
    roots: Roots,
    shortage: Option<Shortage>,
}

/// Read at every turn, so it has a cache line to itself.
#[derive(Default)]
#[repr(align(128))]
struct Signals(AtomicU8);

struct Crew<'a> {
    task: &'a Task<'a>,
    limits: Limits,
    signals: Signals,
    mailboxes: Vec<Mailbox<Job>>,
    gate: Mutex<Gate>,
    /// Pauses that have ended.
    pauses: AtomicUsize,
    halt: Mutex<Option<Halt>>,
}

/// Ends the step when dropped, so that a panic on one thread does not leave the others waiting.
struct Ender<'a>(&'a Signals);

impl Drop for Ender<'_> {
    fn drop(&mut self) {
        self.0.0.fetch_or(END, Ordering::Release);
    }
}

/// Finishes the step that `lead` has begun. `helpers` has a worker for each other thread of the pool.
/// The calling thread only keeps watch.
pub(super) fn work_together(
    task: &Task<'_>,
    pool: &rayon::ThreadPool,
    lead: &mut Worker,
    helpers: &mut [Worker],
    watch: &mut Watch<'_>,
) -> Result<(), Halt> {
    let workers: Vec<_> = [lead].into_iter().chain(helpers).map(Mutex::new).collect();
    let crew = Crew {
        task,
        limits: watch.limits(),
        signals: Signals::default(),
        mailboxes: workers.iter().map(|_| Mailbox::default()).collect(),
        gate: Mutex::default(),
        pauses: AtomicUsize::new(0),
        halt: Mutex::new(None),
    };
    let (leaving, left) = mpsc::channel();
    pool.in_place_scope(|scope| {
        let _ender = Ender(&crew.signals);
        scope.spawn_broadcast(|_, thread| {
            let ender = Ender(&crew.signals);
            crew.work(thread.index(), &mut lock(&workers[thread.index()]));
            drop(ender);
            let _ = leaving.send(());
        });
        while left.recv_timeout(POLL_INTERVAL).is_err() && crew.signals() & END == 0 {
            if let Err(halt) = watch.poll() {
                crew.stop(halt);
            }
        }
    });
    lock(&crew.halt).take().map_or(Ok(()), Err)
}

impl Crew<'_> {
    #[inline(always)]
    fn signals(&self) -> u8 {
        self.signals.0.load(Ordering::Acquire)
    }

    fn stop(&self, halt: Halt) {
        lock(&self.halt).get_or_insert(halt);
        self.signals.0.fetch_or(END, Ordering::Release);
    }

    fn work(&self, me: usize, worker: &mut Worker) {
        let (mut neighbour, mut pauses) = (me, 0);
        loop {
            match self.signals() {
                0 => {}
                PAUSE => {
                    self.pause(worker, None);
                    continue;
                }
                _ => return,
            }
            if worker.depth == 0 {
                self.idle(me, worker, u32::MAX);
                continue;
            }
            for _ in 0..2 {
                neighbour = if neighbour + 1 == self.mailboxes.len() { 0 } else { neighbour + 1 };
                if let Some(rank) = self.mailboxes[neighbour].wanted() {
                    self.offer(worker, &self.mailboxes[neighbour], rank);
                }
            }
            match worker.turn::<true>(self.task) {
                Ok(()) => pauses = 0,
                Err(Blocked::Finished) => return,
                Err(Blocked::Waiting) => {
                    let frame = &worker.frames[worker.depth - 1];
                    self.idle(me, worker, frame.op.rank(frame.level) - 1);
                }
                Err(Blocked::Room { nodes, leaves }) => {
                    let Err(shortage) = self.task.store.supply(&mut worker.interner, [nodes, leaves], true) else {
                        continue;
                    };
                    if !worker.may_pause(&mut pauses, shortage) {
                        return self.stop(self.task.store.out_of_memory().into());
                    }
                    self.pause(worker, Some(shortage));
                }
            }
        }
    }

    /// Gives half of the unstarted entries of the highest frame that has enough to be worth the trip.
    fn offer(&self, worker: &mut Worker, mailbox: &Mailbox<Job>, wanted: u32) {
        let top = worker.depth - 1;
        for (at, frame) in
            worker.frames[..=top].iter_mut().enumerate().filter(|(_, frame)| frame.op.rank(frame.level) <= wanted)
        {
            let least = LEAST_SHARE[(frame.level.saturating_sub(self.task.base) as usize).min(LEAST_SHARE.len() - 1)];
            let spare = if at == top { frame.unstarted() / 2 } else { frame.unstarted().div_ceil(2) };
            if spare >= least {
                return mailbox.deliver(wanted, |job| {
                    (job.op, job.level) = (frame.op, frame.level);
                    job.claimed.clear();
                    job.claimed.extend_from_slice(frame.split_off(spare));
                });
            }
        }
    }

    /// Waits for a job of at most `rank`, for the top frame's results, or for a signal.
    fn idle(&self, me: usize, worker: &mut Worker, rank: u32) {
        let (mailbox, mut patience) = (&self.mailboxes[me], Patience::default());
        mailbox.open(rank);
        while !mailbox.is_full() && self.signals() == 0 {
            if worker.depth > 0 && worker.frames[worker.depth - 1].gather(self.task.view) {
                break;
            }
            patience.wait();
        }
        mailbox.close(|job| {
            worker.adopt(job.op, job.level, &job.claimed);
        });
    }

    fn pause(&self, worker: &mut Worker, shortage: Option<Shortage>) {
        let store = self.task.store;
        store.take_back(&mut worker.interner);
        let mut gate = lock(&self.gate);
        let pauses = self.pauses.load(Ordering::Relaxed);
        self.signals.0.fetch_or(PAUSE, Ordering::Relaxed);
        worker.add_roots(&mut gate.roots);
        gate.shortage = gate.shortage.or(shortage);
        gate.arrived += 1;
        if gate.arrived < self.mailboxes.len() {
            drop(gate);
            let mut patience = Patience::default();
            while self.pauses.load(Ordering::Acquire) == pauses && self.signals() & END == 0 {
                match rayon::yield_now() {
                    Some(rayon::Yield::Executed) => patience = Patience::default(),
                    _ => patience.wait(),
                }
            }
            return;
        }
        let Gate { roots, shortage, .. } = std::mem::take(&mut *gate);
        let pause = Pause { parallel: true, abandon: &|| self.limits.are_hit() };
        let shortage = shortage.expect("a pause begins with a shortage");
        if let Err(error) = store.make_room(shortage, pause, || self.task.universe.handles().roots(roots)) {
            self.stop(error.into());
        } else if let Some(stop) = self.limits.stop() {
            self.stop(Halt::Stop(stop));
        }
        self.signals.0.fetch_and(!PAUSE, Ordering::Release);
        self.pauses.fetch_add(1, Ordering::Release);
    }
}

/// Spins at first, since most waits last microseconds, then makes way for threads that have no core, then sleeps.
#[derive(Default)]
struct Patience(u32);

impl Patience {
    fn wait(&mut self) {
        self.0 = self.0.saturating_add(1);
        match self.0 {
            ..256 => std::hint::spin_loop(),
            256..8192 => std::thread::yield_now(),
            _ => std::thread::sleep(Duration::from_micros(100)),
        }
    }
}
