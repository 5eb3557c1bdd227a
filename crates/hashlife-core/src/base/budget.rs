//! The limits on a piece of work: time, cancellation and memory, with a hook for its progress.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::{Engine, Error, Lender, Reservation, Result, lock};

/// Stops work from another thread or from a signal handler. Its clones are the same token.
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<AtomicBool>);

impl CancelToken {
    /// A token that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops all work that has this token, now or later.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`Self::cancel`] has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Why work ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stop {
    /// It went as far as was asked.
    #[default]
    Done,
    /// Its time ran out.
    TimeLimit,
    /// What comes next does not fit in the universe's memory limit.
    MemoryLimit,
    /// Its token was cancelled, or one of its hooks said so.
    Cancelled,
}

impl Stop {
    /// Its word in reports: `done`, `time-limit`, `memory-limit` or `interrupted`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::TimeLimit => "time-limit",
            Self::MemoryLimit => "memory-limit",
            Self::Cancelled => "interrupted",
        }
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// How work is doing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The furthest generation that it has completed.
    pub generations: BigUint,
    /// Bytes that the universe uses.
    pub memory: u64,
    /// Time since it began.
    pub elapsed: Duration,
    /// The engine at work. It is never [`Engine::Auto`].
    pub engine: Engine,
}

impl Progress {
    pub(crate) const START: Self =
        Self { generations: BigUint::ZERO, memory: 0, elapsed: Duration::ZERO, engine: Engine::Hashlife };

    /// Brings the time and the memory up to date, if the last report is a tenth of a second old.
    pub(crate) fn is_due(&mut self, elapsed: Duration, budget: &Budget) -> bool {
        let is_due = elapsed >= self.elapsed + Duration::from_millis(100);
        if is_due {
            (self.elapsed, self.memory) = (elapsed, budget.lender.as_ref().map_or(0, |lender| lender.in_use()));
        }
        is_due
    }
}

struct Reporter {
    hook: Box<dyn Fn(&Progress) + Send + Sync>,
    started: Instant,
    /// Its `elapsed` is that of the last call of the hook.
    progress: Mutex<Progress>,
}

/// The limits on a piece of work. Runs, operations on patterns, readers, analyses and pictures all obey one.
///
/// Its clones share one deadline, token and hook, so the parts of a job and their threads can each have one.
///
/// ```
/// use std::time::Duration;
/// use hashlife_core::{Budget, Error, Rule, Universe};
///
/// let universe = Universe::builder(Rule::default()).memory_limit(8 << 20).build()?;
/// let cell = universe.pattern([(0, 0)])?;
/// let budget = Budget::new().time_limit(Duration::ZERO).within(&universe);
/// assert_eq!(budget.apply(|| cell.grow(1000)), Err(Error::TimeLimit));
/// assert!(budget.reserve(9 << 20).is_err());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Budget {
    deadline: Option<Instant>,
    token: Option<CancelToken>,
    reporter: Option<Arc<Reporter>>,
    /// What the reporter adds to the generations that it is told of.
    first_generation: BigUint,
    lender: Option<Arc<dyn Lender>>,
}

impl Budget {
    /// No limit.
    pub const fn new() -> Self {
        Self { deadline: None, token: None, reporter: None, first_generation: BigUint::ZERO, lender: None }
    }

    /// Stops the work this long after this call, unless it has an earlier deadline.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.deadline = self.deadline.into_iter().chain(Instant::now().checked_add(limit)).min();
        self
    }

    /// Stops the work when the token is cancelled.
    pub fn cancel_token(mut self, token: CancelToken) -> Self {
        self.token = Some(token);
        self
    }

    /// Calls `hook` about ten times a second from [`Self::check`], in the middle of an operation too. So if the hook
    /// makes a pattern in the universe that is at work, it may get an error.
    pub fn on_progress(mut self, hook: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.reporter = Some(Arc::new(Reporter {
            hook: Box::new(hook),
            started: Instant::now(),
            progress: Progress::START.into(),
        }));
        self
    }

    /// The same limits, for a thread that should not call the hook.
    pub fn without_progress(&self) -> Self {
        Self { reporter: None, ..self.clone() }
    }

    /// The same limits, for a run that starts at `generation` and counts from there.
    pub fn starting_at(&self, generation: BigUint) -> Self {
        Self { first_generation: generation, ..self.clone() }
    }

    pub(crate) fn lent_by(mut self, lender: Arc<dyn Lender>) -> Self {
        self.lender = Some(lender);
        self
    }

    /// The time until the deadline, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Notes that the work has completed `generations`, for the next report.
    pub fn reached(&self, generations: &BigUint) {
        self.reached_with(generations, None);
    }

    pub(crate) fn reached_with(&self, generations: &BigUint, engine: Option<Engine>) {
        let Some(reporter) = &self.reporter else { return };
        let (generations, mut progress) = (&self.first_generation + generations, lock(&reporter.progress));
        progress.engine = engine.unwrap_or(progress.engine);
        if generations > progress.generations {
            progress.generations = generations;
        }
    }

    /// Reports progress when it is due, and fails with [`Error::Interrupted`] or [`Error::TimeLimit`] if the work must
    /// stop. It costs a look at the clock.
    pub fn check(&self) -> Result<()> {
        if let Some(reporter) = &self.reporter {
            let mut progress = lock(&reporter.progress);
            if progress.is_due(reporter.started.elapsed(), self) {
                let report = progress.clone();
                drop(progress);
                (reporter.hook)(&report);
            }
        }
        self.check_quietly()
    }

    /// [`Self::check`] without a report.
    pub(crate) fn check_quietly(&self) -> Result<()> {
        if self.token.as_ref().is_some_and(CancelToken::is_cancelled) {
            Err(Error::Interrupted)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Error::TimeLimit)
        } else {
            Ok(())
        }
    }

    /// Sets memory aside for the caller's own tables, out of the limit of the universe given to [`Self::within`].
    /// If need be, all memos are given up for it. Without a universe, nothing is counted.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation> {
        let mut reservation = self.reservation();
        reservation.resize(bytes)?;
        Ok(reservation)
    }

    /// A reservation of nothing yet.
    pub(crate) fn reservation(&self) -> Reservation {
        Reservation::new(self.lender.clone())
    }
}

// A panic in a hook leaves the budget and its universe whole.
impl UnwindSafe for Budget {}
impl RefUnwindSafe for Budget {}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget").field("deadline", &self.deadline).field("token", &self.token).finish_non_exhaustive()
    }
}
