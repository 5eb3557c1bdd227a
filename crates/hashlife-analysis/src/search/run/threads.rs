//! A whole search on one machine: threads take ranges of soups, and the calling thread commits what they find.

use std::fmt;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use hashlife_core::{CancelToken, InstructionSet, Stop, Universe, default_memory_limit};

use super::backend::{Backend, Share};
use super::ledger::{Commit, DigestCheck, Ledger};
use super::plan::{Plan, Soups};
use super::queue::{FIRST_RANGE, Feed, POLL_INTERVAL, Queue};
use super::searcher::{DEFAULT_MEMORY, Searcher};
use super::sieve::SoupDevice;
use crate::search::source::{Settings, Supplied};
use crate::search::tally::Tally;
use crate::step::Control;
use crate::{Error, Result};

/// A range takes about this long, which is the most that a kill can lose on each thread.
const RANGE_TIME: Duration = Duration::from_secs(1);

/// A thread with less memory than this would fail on soups that fewer threads could do.
const LEAST_THREAD_MEMORY: u64 = 64 << 20;
/// The memory that is left for the ledger, such as SQLite's code and cache, and for the tallies on their way to it.
const LEDGER_MEMORY: u64 = 8 << 20;

type Hook<'a> = Box<dyn FnMut(&Tally, &Commit) + 'a>;
type MakeBackend<'a> = Box<dyn Fn(&Settings, u64) -> Result<Box<dyn Backend>> + Sync + 'a>;

/// Fills a [`Ledger`] on several threads.
///
/// ```
/// use hashlife_analysis::search::{MemoryLedger, Search, Settings};
///
/// let mut ledger = MemoryLedger::new(&Settings::default(), "example");
/// Search::new().threads(2).run(&mut ledger, "example", 0..200)?;
/// assert_eq!(ledger.census().iter().next().unwrap().0, "xs4_33");
/// # Ok::<(), hashlife_analysis::Error>(())
/// ```
#[must_use]
pub struct Search<'a> {
    threads: usize,
    memory: Option<u64>,
    instruction_set: Option<InstructionSet>,
    device: Option<Arc<dyn SoupDevice>>,
    backend: Option<MakeBackend<'a>>,
    pub(crate) control: Control,
    on_commit: Hook<'a>,
}

impl<'a> Search<'a> {
    /// One thread, and no limit.
    pub fn new() -> Self {
        Self {
            threads: 1,
            memory: None,
            instruction_set: None,
            device: None,
            backend: None,
            control: Control::new(),
            on_commit: Box::new(|_, _| {}),
        }
    }

    /// Sets the most threads. There are fewer if the memory does not give each 64 MiB.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads.max(1);
        self
    }

    /// Sets the bytes that all threads share. By default each takes up to 256 MiB of the free memory.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// Chooses the vector instructions. The default is the best that the processor has.
    pub fn instruction_set(mut self, set: InstructionSet) -> Self {
        self.instruction_set = Some(set);
        self
    }

    /// Gives the threads a [device](Searcher::device), if the memory has room for it beside them.
    pub fn device(mut self, device: Option<Arc<dyn SoupDevice>>) -> Self {
        self.device = device;
        self
    }

    /// Has each thread get its back end from `make`, which is given the settings and the bytes that it may use.
    pub fn backends(mut self, make: impl Fn(&Settings, u64) -> Result<Box<dyn Backend>> + Sync + 'a) -> Self {
        self.backend = Some(Box::new(make));
        self
    }

    /// Sets the limits. Its progress hook is called on the thread that runs the search, always with 0.
    pub fn control(mut self, control: Control) -> Self {
        self.control = control;
        self
    }

    /// Calls `hook` after each commit, on the thread that runs the search.
    pub fn on_commit(mut self, hook: impl FnMut(&Tally, &Commit) + 'a) -> Self {
        self.on_commit = Box::new(hook);
        self
    }

    /// Searches those of `soups` that the ledger lacks. After a stop, it has every soup that was finished.
    pub fn run(&mut self, ledger: &mut dyn Ledger, seed: &str, soups: Range<u64>) -> Result<Stop> {
        // If another process commits part of one of our ranges, the rest of that range is missing again.
        let mut run = || loop {
            let missing = ledger.gaps(seed, soups.clone(), &self.control)?;
            let count: u64 = missing.iter().map(|range| range.end - range.start).sum();
            if count == 0 {
                return Ok(Stop::Done);
            }
            self.control.poll(None)?;
            let crew = self.fit_threads(ledger.settings(), count);
            self.search(ledger, seed, Queue::Numbers { ranges: missing.into(), threads: crew.threads }, crew)?;
        };
        run().or_else(Error::into_stop)
    }

    /// Searches supplied patterns, numbered from 0, except those that the ledger has under this seed already. It is
    /// an error if those were other patterns.
    ///
    /// They are taken on a thread of their own. If that is waiting for one when the search stops, it is left behind.
    pub fn run_supplied<I>(&mut self, ledger: &mut dyn Ledger, seed: &str, patterns: I) -> Result<Stop>
    where
        I: Iterator<Item = Result<Supplied>> + Send + 'static,
    {
        let run = || {
            let queue =
                Queue::Supplied(Feed::start(Box::new(patterns), DigestCheck::new(ledger, seed, &self.control)?)?);
            let threads = self.fit_threads(ledger.settings(), u64::MAX);
            match self.search(ledger, seed, queue, threads)? {
                Ending::Whole => Ok(Stop::Done),
                Ending::Overtaken => Err(Error::Database {
                    name: ledger.name().to_owned(),
                    cause: format!("another search is adding the patterns of {seed:?}"),
                }),
                Ending::Stopped => self.control.poll(None).map(|()| Stop::Cancelled),
            }
        };
        run().or_else(Error::into_stop)
    }

    /// Searches the soups of a plan.
    pub fn run_plan(&mut self, ledger: &mut dyn Ledger, plan: Plan) -> Result<Stop> {
        match plan.soups {
            Soups::Numbered(soups) if soups.is_empty() => Ok(Stop::Done),
            Soups::Numbered(soups) => self.run(ledger, &plan.seed, soups),
            Soups::Supplied(patterns) => self.run_supplied(ledger, &plan.seed, patterns),
        }
    }

    fn fit_threads(&self, settings: &Settings, soups: u64) -> Crew {
        // A stream of patterns has the last quarter.
        let memory =
            self.memory.unwrap_or_else(default_memory_limit) / 4 * if settings.source.is_supplied() { 3 } else { 4 };
        let memory = memory - LEDGER_MEMORY.min(memory / 2);
        let threads = (memory / LEAST_THREAD_MEMORY).clamp(1, soups.min(self.threads as u64));
        let fits = |device: &Arc<dyn SoupDevice>| device.host_memory() + threads * LEAST_THREAD_MEMORY <= memory;
        let device = self.device.clone().filter(|device| device.may_work() && fits(device));
        let memory = memory - device.as_ref().map_or(0, |device| device.host_memory());
        Crew { threads, memory: (memory / threads).min(self.memory.unwrap_or(DEFAULT_MEMORY)), device }
    }

    fn search(
        &mut self,
        ledger: &mut dyn Ledger,
        seed: &str,
        queue: Queue,
        Crew { threads, memory, device }: Crew,
    ) -> Result<Ending> {
        let (queue, floor) = (Mutex::new(queue), AtomicU64::new(ledger.shortest_kept(&self.control)?));
        let (settings, stop, threads) = (ledger.settings().clone(), CancelToken::new(), threads as usize);
        settings.check_current()?;
        let control = self.control.clone().budget(self.control.limits().without_progress().cancel_token(stop.clone()));
        let (sender, tallies) = mpsc::sync_channel(threads);
        let is_cut = AtomicBool::new(false);
        let work = |sender: &mpsc::SyncSender<Result<Tally>>| {
            let mut backend = match &self.backend {
                Some(make) => make(&settings, memory)?,
                None => {
                    let universe = Universe::builder(settings.rule.clone()).memory_limit(memory);
                    let universe =
                        self.instruction_set.into_iter().fold(universe, |universe, set| universe.instruction_set(set));
                    Box::new(Searcher::in_universe(&settings, universe.build()?)?.device(device.clone()))
                }
            };
            let mut length = if settings.size > 64 { 1 } else { FIRST_RANGE };
            loop {
                let taken = queue.lock().unwrap_or_else(PoisonError::into_inner).take(length, &control)?;
                let Some((soups, patterns)) = taken else { return Ok(()) };
                let (started, floor) = (Instant::now(), floor.load(Ordering::Relaxed));
                let (tally, outcome) =
                    backend.tally(Share { seed, soups: &soups, patterns: &patterns, floor }, &control);
                let speedup = RANGE_TIME.div_duration_f64(started.elapsed()).min(256.0);
                length = (((soups.end - soups.start) as f64 * speedup) as u64).max(1);
                is_cut.fetch_or(tally.soups() != soups, Ordering::Relaxed);
                if !tally.soups().is_empty() {
                    let _ = sender.send(Ok(tally));
                }
                outcome?;
            }
        };
        let ending = std::thread::scope(|scope| {
            let (work, _stop) = (&work, CancelOnDrop(&stop));
            for (earlier, sender) in std::iter::repeat_n(sender, threads).enumerate() {
                let thread = std::thread::Builder::new().spawn_scoped(scope, move || {
                    if let Err(error) = work(&sender) {
                        let _ = sender.send(Err(error));
                    }
                });
                // A thread cannot start if its stack does not fit, and then fewer will do.
                match thread {
                    Err(_) if earlier == 0 => return Err(Error::Stopped(Stop::MemoryLimit)),
                    Err(_) => break,
                    Ok(_) => {}
                }
            }
            let (tallies, mut failure, mut ending) = (tallies, None, Ending::Whole);
            loop {
                if failure.is_some() || self.control.poll(None).is_err() {
                    stop.cancel();
                }
                match tallies.recv_timeout(POLL_INTERVAL) {
                    Ok(Ok(tally)) => {
                        let commit = ledger.record(&tally, &self.control)?;
                        ending = if commit.is_new { ending } else { Ending::Overtaken };
                        (self.on_commit)(&tally, &commit);
                        floor.store(ledger.shortest_kept(&self.control)?, Ordering::Relaxed);
                    }
                    Ok(Err(error)) if matches!(error.stop(), Some(Stop::Cancelled | Stop::TimeLimit)) => {
                        is_cut.store(true, Ordering::Relaxed);
                    }
                    Ok(Err(error)) => failure = failure.or(Some(error)),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return failure.map_or(Ok(ending), Err),
                }
            }
        })?;
        Ok(if is_cut.into_inner() { Ending::Stopped } else { ending })
    }
}

/// What works on a search.
struct Crew {
    threads: u64,
    /// The bytes for each thread.
    memory: u64,
    device: Option<Arc<dyn SoupDevice>>,
}

/// What became of the soups in a queue.
enum Ending {
    Whole,
    /// Another process had committed some.
    Overtaken,
    Stopped,
}

/// Stops the threads however the committing ends.
struct CancelOnDrop<'a>(&'a CancelToken);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Default for Search<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Search<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").field("threads", &self.threads).field("control", &self.control).finish_non_exhaustive()
    }
}
