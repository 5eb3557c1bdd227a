//! A run's budget as an engine sees it: with the progress so far, and a deadline for the step under way.

use std::time::{Duration, Instant};

use num_bigint::BigUint;

use crate::base::{Budget, Error, Progress, Result};

type Hook<'a> = Box<dyn FnMut(&Progress) + 'a>;

/// The limits of a run, as a [`Stepper`](super::Stepper) sees them.
pub struct Watch<'a> {
    pub(crate) budget: Budget,
    /// Unlike a budget's hook, it may borrow from the caller.
    pub(crate) hook: Option<Hook<'a>>,
    /// The test of an enclosing [`interruptible`](crate::interruptible).
    pub(crate) should_stop: Option<&'a mut dyn FnMut() -> bool>,
    /// Its generations are those that the engine has completed, which may be more than it has turned into a pattern.
    pub(crate) progress: Progress,
    started: Instant,
    /// The generation that the run is expected to reach, in this call or in later ones.
    pub(crate) horizon: BigUint,
    /// How long a step should take at most, so that a stop or a checkpoint is never far behind.
    pub(crate) step_time: Duration,
    /// The power of two that the next step should not exceed, so that the run sees the pattern often enough.
    pub(crate) longest_step: Option<u32>,
    step_deadline: Option<Instant>,
}

impl Watch<'_> {
    pub(crate) fn new(budget: Budget) -> Self {
        let (progress, started, step_time) = (Progress::START, Instant::now(), Duration::from_secs(2));
        Self {
            budget,
            hook: None,
            should_stop: None,
            horizon: BigUint::ZERO,
            progress,
            started,
            step_time,
            longest_step: None,
            step_deadline: None,
        }
    }

    /// Keeps steps so short that several end within `time`.
    pub(crate) fn fit_steps_to(&mut self, time: Duration) {
        self.step_time = self.step_time.min((time / 4).max(Duration::from_millis(10)));
    }

    /// Reports progress when it is due, and says whether to go on. Engines call it every millisecond or so.
    pub fn poll(&mut self) -> Result<()> {
        if let Some(hook) = &mut self.hook
            && self.progress.is_due(self.started.elapsed(), &self.budget)
        {
            hook(&self.progress);
        }
        self.budget.reached_with(&self.progress.generations, Some(self.progress.engine));
        self.budget.check()?;
        if self.should_stop.as_mut().is_some_and(|should_stop| should_stop()) {
            Err(Error::Interrupted)
        } else if self.step_deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Error::TimeLimit)
        } else {
            Ok(())
        }
    }

    /// Runs `work`, which is given up with `None` at `deadline` or at that of an enclosing call.
    pub(crate) fn until<T>(
        &mut self,
        deadline: Option<Instant>,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let outer = self.step_deadline;
        self.step_deadline = outer.into_iter().chain(deadline).min();
        let outcome = work(self);
        self.step_deadline = outer;
        match outcome {
            Err(Error::TimeLimit) => self.poll().map(|()| None),
            outcome => outcome.map(Some),
        }
    }

    /// The generations to come, given those that are `wanted` now.
    pub(crate) fn remaining(&self, wanted: &BigUint) -> BigUint {
        (&self.horizon).max(&(&self.progress.generations + wanted)) - &self.progress.generations
    }

    /// Whether this is inside [`Self::until`].
    pub(crate) fn has_step_deadline(&self) -> bool {
        self.step_deadline.is_some()
    }
}
