//! Takes one superstep to its end, on one thread or on all, and makes room in the store on the way.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::worker::{Break, POLL_WORK, Worker};
use super::{Blocked, Context, Counts, Extension, Op, Step, Task, parallel};
use crate::base::{Level, Result};
use crate::engine::{Throttle, Watch};
use crate::store::{Id, Roots, Writer};
use crate::tree::{Editor, Tree, Universe};

/// Results computed before the other threads are woken: about a millisecond's worth.
const SOLO_WORK: u64 = 4096;
/// The same, after a step that was so large. The next is seldom smaller.
const BRIEF_SOLO_WORK: u64 = 256;

/// The frames that keep their buffers between steps. They fit in the store's headroom.
const KEPT_FRAMES: usize = 128;
/// What a deeper frame takes, with buffers for the batches of a few dozen nodes that are usual so far up.
const FRAME_BYTES: usize = 8 << 10;

/// Advances a square of level `least` that is kept alive. `surround` gives the square of a higher level that has it in its
/// middle, and `finish` makes something that is kept alive of that one's result.
pub(crate) fn superstep<X: Extension, T>(
    universe: &Universe,
    (op, least): (Op, Level),
    step: Step,
    watch: &mut Watch<'_>,
    counts: &mut Counts,
    surround: impl Fn(&mut Editor<'_>, Level) -> Result<Id>,
    finish: impl Fn(&mut Editor<'_>, Tree) -> Result<T>,
) -> Result<T> {
    // The result is the central half, and the pattern may grow on every side by its reach in each generation.
    let level = least.max(step.exponent() + universe.kernel().reach().next_power_of_two().ilog2() + 1) + 2;
    let _frames = universe.reserve((level as usize).saturating_sub(KEPT_FRAMES) * FRAME_BYTES)?;
    let (task, mut editor) = (Task::new(universe, step, level), Editor::new(universe)?);
    let memo = editor.retrying(Id::EMPTY, |editor| {
        let root = surround(editor, level)?;
        editor.node(Task::memo_key(root, task.label))
    })?;
    let mut team = editor.writer().take_buffers::<Team<X>>();
    let id = Evaluation { universe, task, team: &mut team, counts }.result_of(editor.writer(), op, memo, level, watch);
    editor.writer().keep_buffers(team);
    let result = Tree { id: id?, level: level - 1 };
    editor.retrying(result.id, |editor| finish(editor, result))
}

/// What lasts from one step to the next.
struct Team<X> {
    /// The first is the calling thread's.
    workers: Vec<Worker<X>>,
    throttle: Throttle,
    last_computed: u64,
}

impl<X: Extension> Default for Team<X> {
    fn default() -> Self {
        Self { workers: vec![Worker::default()], throttle: Throttle::default(), last_computed: 0 }
    }
}

/// A step under way. However it ends, a panic in a hook included, dropping it leaves no claim behind.
struct Evaluation<'a, X: Extension> {
    universe: &'a Universe,
    task: Task<'a>,
    team: &'a mut Team<X>,
    counts: &'a mut Counts,
}

impl<X: Extension> Evaluation<'_, X> {
    fn result_of(self, writer: &mut Writer<'_>, op: Op, entry: Id, level: Level, watch: &mut Watch<'_>) -> Result<Id> {
        let (universe, task, Team { workers, throttle, last_computed }) = (self.universe, self.task, &mut *self.team);
        let computed = |workers: &[Worker<X>]| workers.iter().map(|worker| worker.counts.computed).sum::<u64>();
        let solo_work = if *last_computed >= SOLO_WORK { BRIEF_SOLO_WORK } else { SOLO_WORK };
        workers[0].request_root(&mut Context { task, interner: writer.interner() }, op, entry, level);
        loop {
            let before = computed(workers);
            let pool = (before >= solo_work).then(|| universe.thread_pool()).flatten();
            let pool = pool.as_deref();
            let is_wide = !workers[0].sharing.is_narrow || workers[1..].iter().any(|helper| helper.depth > 0);
            let started = (pool.is_some() && is_wide).then(Instant::now);
            let pool = pool.filter(|_| throttle.is_parallel());
            let outcome = if let Some((pool, started)) = pool.zip(started) {
                workers.resize_with(pool.current_num_threads(), Worker::default);
                let outcome = parallel::work(task, pool, writer, workers, started + throttle.stretch(), watch);
                let busy: Duration = workers.iter_mut().map(|worker| std::mem::take(&mut worker.busy)).sum();
                let time = started.elapsed();
                let idle = time.saturating_sub(busy / workers.len() as u32);
                universe.counters().add_shared(time, idle);
                throttle.record(computed(workers) - before, time, idle);
                outcome?
            } else {
                workers[1..].iter_mut().for_each(|helper| helper.abandon(task.view));
                let work = if before < solo_work { POLL_WORK.min(solo_work) } else { POLL_WORK };
                let outcome = work_alone(&mut workers[0], &mut Context { task, interner: writer.interner() }, work);
                if let Some(started) = started {
                    throttle.record_alone(computed(workers) - before, started.elapsed());
                }
                outcome
            };
            match outcome {
                Break::Time => {}
                Break::Room(shortage) => {
                    let mut roots = Roots::default();
                    workers.iter().for_each(|worker| worker.add_roots(&mut roots));

                    let started = Instant::now();
                    writer.make_room(shortage, roots, &watch.budget, pool)?;
                    if pool.is_some() {
                        universe.counters().add_shared(started.elapsed(), Duration::ZERO);
                    }
                }
                Break::Full => return Err(task.store.out_of_memory()),
                Break::Finished => return Ok(workers[0].frames[0].slots[0]),
            }
            watch.poll()?;
        }
    }
}

/// Computes about `results`, while no other worker holds a claim.
fn work_alone<X: Extension>(worker: &mut Worker<X>, task: &mut Context<'_, false>, results: u64) -> Break {
    let end = worker.counts.computed + results;
    while worker.counts.computed < end {
        match worker.turn(task) {
            Ok(()) => {}
            Err(Blocked::Waiting) => assert!(worker.take_over::<false>(task.view, false), "a claim has no owner"),
            Err(Blocked::Room(shortage)) => return worker.count_shortage(shortage),
            Err(Blocked::Finished) => return Break::Finished,
        }
    }
    worker.sharing.follow(worker.depth, worker.counts);
    Break::Time
}

impl<X: Extension> Drop for Evaluation<'_, X> {
    fn drop(&mut self) {
        let (mut counts, counters) = (Counts::default(), self.universe.counters());
        for worker in &mut self.team.workers {
            worker.abandon(self.task.view);
            worker.frames.truncate(KEPT_FRAMES);
            worker.sharing.start_step();
            counts += std::mem::take(&mut worker.counts);
        }
        counters.lookups.fetch_add(counts.lookups, Ordering::Relaxed);
        counters.computed.fetch_add(counts.computed, Ordering::Relaxed);
        self.team.last_computed = counts.computed;
        *self.counts += counts;
    }
}
