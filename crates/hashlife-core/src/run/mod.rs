//! The driver of long runs: limits, progress, checkpoints and the choice of engine.

mod arrays;
mod auto;
mod bounded;
mod cycle;
mod device_arrays;
mod engine;
mod lookout;
mod measure;
mod offload;
mod pause;
mod period;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

pub use cycle::{Cycle, CycleWatch};
pub use pause::Paused;
pub use period::{CycleFinder, prime_factors};

use lookout::Lookout;

use crate::base::scope;
use crate::engine::{Device, Gauge, Measurement, Stepper, Watch};
use crate::{Budget, CancelToken, Engine, Error, MAX_LEVEL, Pattern, Progress, Result, Stop};

/// A series of this many measurements is taken to go on after a pattern has been asked for.
const LONG_SERIES: u64 = 64;

type CheckpointHook<'a> = Box<dyn FnMut(&Pattern, &BigUint) -> ControlFlow<()> + 'a>;

type Start<'a> = Box<dyn FnMut(&Pattern) -> Result<Box<dyn Stepper>> + 'a>;

struct Checkpoints<'a> {
    interval: Duration,
    last: Instant,
    hook: CheckpointHook<'a>,
}

/// Advances a pattern under limits, and keeps the last generation that it completed.
///
/// ```
/// use std::time::Duration;
/// use hashlife_core::{Rule, Runner, Stop, Universe};
///
/// let acorn = Universe::new(Rule::default())?.pattern([(1, 0), (3, 1), (0, 2), (1, 2), (4, 2), (5, 2), (6, 2)])?;
/// let mut runner = Runner::new(&acorn).time_limit(Duration::from_secs(600));
/// assert_eq!(runner.advance(5206)?, Stop::Done);
/// assert_eq!(runner.pattern().population(), 633u32.into());
/// # Ok::<(), hashlife_core::Error>(())
/// ```
#[must_use]
pub struct Runner<'a> {
    pattern: Pattern,
    generations: BigUint,
    engine: Engine,
    device: Option<Arc<dyn Device>>,
    /// What starts a stepper from another crate, in place of the engine.
    start: Option<Start<'a>>,
    /// It is at `watch.progress.generations`, which is ahead of `generations` inside a run and after measuring.
    stepper: Option<Box<dyn Stepper>>,
    watch: Watch<'a>,
    checkpoints: Option<Checkpoints<'a>>,
    /// It is absent where nothing may be skipped, or the engine sees to that itself.
    lookout: Option<Lookout>,
    /// A period that is still to be tried.
    hint: Option<BigUint>,
    cycle: Option<Cycle>,
    gauge: Gauge,
    /// The measurements from the generation that was last asked for to the stepper's, or none.
    series: VecDeque<Measurement>,
    /// How often it has been asked for a measurement since it was last asked for a pattern.
    measured: u64,
}

impl<'a> Runner<'a> {
    /// A run from `pattern`, with [`Engine::Auto`] and no limit but the universe's memory.
    pub fn new(pattern: &Pattern) -> Self {
        Self {
            pattern: pattern.clone(),
            generations: BigUint::ZERO,
            engine: Engine::Auto,
            device: None,
            start: None,
            stepper: None,
            watch: Watch::new(Budget::new().within(pattern.universe())),
            checkpoints: None,
            lookout: (!pattern.universe().rule().grid().is_bounded()).then(Lookout::default),
            hint: None,
            cycle: None,
            gauge: Gauge::new(),
            series: VecDeque::new(),
            measured: 0,
        }
    }

    /// Chooses the engine.
    pub fn engine(mut self, engine: Engine) -> Self {
        (self.engine, self.start) = (engine, None);
        // The naive engine is there to check the others.
        self.lookout.take_if(|_| engine == Engine::Naive);
        self.restart();
        self
    }

    /// Lets [`Engine::Auto`] and [`Engine::Tiles`] move a large busy pattern to a device, and back when it has gone quiet
    /// or the device is lost. The cells are the same. If a check shows that they are not, it is [`Error::WrongResult`].
    pub fn device(mut self, device: Option<Arc<dyn Device>>) -> Self {
        self.device = device;
        self.restart();
        self
    }

    /// Has it look for no cycle.
    fn without_lookout(mut self) -> Self {
        self.lookout = None;
        self
    }

    /// Runs a stepper of your own in place of the engine. `start` makes it from the first pattern, and again from the last
    /// good one if it has failed to give its cells.
    pub fn stepper(mut self, start: impl FnMut(&Pattern) -> Result<Box<dyn Stepper>> + 'a) -> Self {
        self.start = Some(Box::new(start));
        self.restart();
        self
    }

    /// Takes its deadline, token and progress hook from a budget, in place of any deadline and token given so far.
    pub fn budget(mut self, budget: &Budget) -> Self {
        self.watch.budget = budget.clone().within(self.pattern.universe());
        if let Some(left) = budget.time_left() {
            self.watch.fit_steps_to(left);
        }
        self
    }

    /// Stops the run this long after this call.
    pub fn time_limit(self, limit: Duration) -> Self {
        let budget = self.watch.budget.clone().time_limit(limit);
        self.budget(&budget)
    }

    /// Stops the run when the token is cancelled.
    pub fn cancel_token(mut self, token: CancelToken) -> Self {
        self.watch.budget = self.watch.budget.cancel_token(token);
        self
    }

    /// Says that the pattern probably comes back after `period` generations, in place or moved. If the run sees it do so,
    /// it skips all further periods. Without a hint, it spends up to a tenth of its time on looking for one.
    pub fn period(mut self, period: impl Into<BigUint>) -> Self {
        self.hint = Some(period.into()).filter(|period| period.bits() > 0);
        self
    }

    /// The cycle that the pattern has been seen to be in. Its period may be a multiple of the least.
    pub fn cycle(&self) -> Option<&Cycle> {
        self.cycle.as_ref()
    }

    /// Says that the run will go on for about `generations` in all, in calls that may each be short. An engine is then
    /// chosen as for one long run.
    pub fn expect(mut self, generations: impl Into<BigUint>) -> Self {
        self.watch.horizon = generations.into();
        self
    }

    /// Calls `hook` about ten times a second on the thread that calls [`Self::advance`], in the middle of a step too.
    /// If the hook makes a pattern in the same universe during a step, it gets [`Error::Reentered`].
    pub fn on_progress(mut self, hook: impl FnMut(&Progress) + 'a) -> Self {
        self.watch.hook = Some(Box::new(hook));
        self
    }

    /// Calls `hook` about once an `interval`, between steps, with the pattern and the generations completed.
    /// Steps are kept short enough for that. If the hook breaks, the run ends with [`Stop::Cancelled`].
    pub fn every(mut self, interval: Duration, hook: impl FnMut(&Pattern, &BigUint) -> ControlFlow<()> + 'a) -> Self {
        self.watch.fit_steps_to(interval);
        self.checkpoints = Some(Checkpoints { interval, last: Instant::now(), hook: Box::new(hook) });
        self
    }

    /// Goes on by `generations`, or until a limit stops it. It can be called again, and keeps what it has learnt.
    pub fn advance(&mut self, generations: impl Into<BigInt>) -> Result<Stop> {
        self.try_advance(generations.into()).map(|()| Stop::Done).or_else(|error| error.stop().ok_or(error))
    }

    /// [`Self::advance`] for a caller that needs the whole way: a limit is an error.
    pub fn step(&mut self, generations: impl Into<BigInt>) -> Result<&Pattern> {
        self.try_advance(generations.into()).map(|()| &self.pattern)
    }

    fn try_advance(&mut self, generations: BigInt) -> Result<()> {
        let wanted = BigUint::try_from(generations).map_err(|_| Error::Backwards)?;
        if wanted.bits() > u64::from(MAX_LEVEL) {
            return Err(Error::TooLarge);
        }
        let goal = self.position() + wanted;
        if goal < self.watch.progress.generations {
            self.restart();
            self.measured = 0;
        } else if self.measured < LONG_SERIES {
            self.measured = 0;
        }
        self.series.clear();
        scope::unlimited(|| match self.drive(&goal) {
            // Another engine's lead did not fit as a tree. Plain Hashlife needs the least memory.
            Err(Error::OutOfMemory { .. })
                if self.engine == Engine::Auto
                    && self.start.is_none()
                    && self.stepper.is_none()
                    && self.engine_in_use() != Engine::Hashlife =>
            {
                self.stepper = Some(Engine::Hashlife.start(&self.pattern)?);
                self.drive(&goal)
            }
            outcome => outcome,
        })
    }

    /// Whatever stops the run, what it has completed is still turned into a pattern.
    fn drive(&mut self, goal: &BigUint) -> Result<()> {
        let outcome = self.step_by(goal - &self.watch.progress.generations);
        self.settle().and(outcome)
    }

    fn step_by(&mut self, mut wanted: BigUint) -> Result<()> {
        if let Some(period) = self.hint.take_if(|period| *period < wanted) {
            self.settle()?;
            let earlier = self.pattern.clone();
            self.step_by(period.clone())?;
            self.settle()?;
            wanted -= &period;
            self.cycle = Cycle::between(&earlier, &self.pattern, period)?.or(self.cycle.take());
        }
        if self.watch.progress.generations == BigUint::ZERO {
            self.lookout.iter_mut().for_each(|lookout| lookout.start(&self.pattern));
        }
        while self.skip_cycles(&mut wanted).map(|()| wanted != BigUint::ZERO)? {
            self.watch.poll()?;
            let (started, (stepper, watch)) = (Instant::now(), self.started()?);
            let (done, engine) = (stepper.advance(&wanted, watch), stepper.engine());
            if matches!(done, Err(Error::OutOfMemory { .. })) && self.lookout.as_mut().is_some_and(Lookout::forget) {
                continue;
            }
            let done = done?;
            wanted -= &done;
            self.watch.progress.generations += done;
            self.look_for_cycle(started.elapsed(), &mut wanted, engine);
            // The next step may take a while, so a checkpoint comes early rather than late.
            let is_due = |due: &Checkpoints<'_>| due.last.elapsed() + self.watch.step_time >= due.interval;
            let is_due = wanted != BigUint::ZERO && self.checkpoints.as_ref().is_some_and(is_due);
            // Settling also lets go of the older pattern, which may be all that stands in a step's way.
            if is_due || engine == Engine::Hashlife {
                self.settle()?;
            }
            if let Some(checkpoints) = self.checkpoints.as_mut().filter(|_| is_due) {
                if (checkpoints.hook)(&self.pattern, &self.generations).is_break() {
                    return Err(Error::Interrupted);
                }
                checkpoints.last = Instant::now();
            }
        }
        Ok(())
    }

    /// If it finds one, it may go all the way that is `wanted`.
    fn look_for_cycle(&mut self, step_time: Duration, wanted: &mut BigUint, engine: Engine) {
        let (Some(lookout), watch) = (&mut self.lookout, &mut self.watch) else { return };
        watch.longest_step = None;
        if self.cycle.is_some()
            || !lookout.is_due(step_time, &watch.progress.generations, || watch.remaining(wanted), engine)
        {
            return;
        }
        let started = Instant::now();
        let Some(Ok(pattern)) = self.stepper.as_mut().map(|stepper| stepper.pattern()) else { return };
        let engine = if matches!(engine, Engine::Other(_)) { Engine::Auto } else { engine };
        let now = &watch.progress.generations;
        let Some(found) = lookout.look((&pattern, now), started, engine, &watch.budget) else {
            watch.longest_step = lookout.longest_step();
            return;
        };
        let goal = now + &*wanted;
        if let Some(pattern) = lookout.skip(&found, [now, &goal], engine, &watch.budget) {
            (self.pattern, self.stepper, *wanted) = (pattern, None, BigUint::ZERO);
            (self.generations, watch.progress.generations) = (goal.clone(), goal);
        }
        lookout.forget();
        self.cycle = Some(found.cycle);
    }

    /// Takes as many whole cycles from `wanted` as it has.
    fn skip_cycles(&mut self, wanted: &mut BigUint) -> Result<()> {
        let Some(Cycle { period, shift: (dx, dy) }) = self.cycle.clone().filter(|cycle| cycle.period <= *wanted) else {
            return Ok(());
        };
        let (laps, rest) = wanted.div_rem(&period);
        self.settle()?;
        let laps = BigInt::from(laps);
        self.pattern = self.pattern.translate(&dx * &laps, &dy * &laps)?;
        self.generations += std::mem::replace(wanted, rest) - &*wanted;
        self.watch.progress.generations.clone_from(&self.generations);
        self.stepper.take_if(|_| (dx, dy) != Default::default());
        Ok(())
    }

    /// The stepper, which is started if need be.
    fn started(&mut self) -> Result<(&mut dyn Stepper, &mut Watch<'a>)> {
        let stepper = match (&mut self.stepper, &mut self.start) {
            (Some(stepper), _) => stepper,
            (none, Some(start)) => none.insert(start(&self.pattern)?),
            (none, None) => none.insert(self.engine.start_with(&self.pattern, self.device.as_ref())?),
        };
        self.watch.progress.engine = stepper.engine();
        Ok((&mut **stepper, &mut self.watch))
    }

    /// Gives up the stepper, and goes back to the last pattern.
    fn restart(&mut self) {
        self.stepper = None;
        // The cycle may have set in later.
        self.cycle = None;
        self.lookout.as_mut().map(Lookout::forget);
        self.series.clear();
        self.watch.progress.generations.clone_from(&self.generations);
    }

    /// Brings `pattern` up to where the engine is. If that fails, the engine's lead is given up.
    fn settle(&mut self) -> Result<()> {
        let Some(stepper) = self.stepper.as_mut().filter(|_| self.watch.progress.generations != self.generations)
        else {
            return Ok(());
        };
        match stepper.pattern() {
            Ok(pattern) => {
                self.pattern = pattern;
                self.generations.clone_from(&self.watch.progress.generations);
                Ok(())
            }
            Err(error) => {
                self.restart();
                Err(error)
            }
        }
    }

    /// The last generation that was completed. After [`Self::measure`], it is up to date only once `step(0)` is called.
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// How many generations [`Self::pattern`] is after the first one.
    pub fn generations(&self) -> &BigUint {
        &self.generations
    }

    /// The engine that took the last step. It is never [`Engine::Auto`].
    pub fn engine_in_use(&self) -> Engine {
        self.watch.progress.engine
    }
}

impl Pattern {
    /// The pattern after `generations`. [`Runner`] does the same with limits and progress.
    ///
    /// ```
    /// use hashlife_core::{Rule, Universe};
    ///
    /// let r_pentomino = Universe::new(Rule::default())?.pattern([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)])?;
    /// assert_eq!(r_pentomino.advance(1u128 << 100)?.population(), 116u32.into());
    /// # Ok::<(), hashlife_core::Error>(())
    /// ```
    pub fn advance(&self, generations: impl Into<BigInt>) -> Result<Self> {
        scope::hand_over(|budget, should_stop| {
            let mut runner = Runner::new(self).budget(budget);
            runner.watch.should_stop = should_stop.map(|test| test as _);
            runner.try_advance(generations.into())?;
            Ok(runner.pattern)
        })
    }
}

impl fmt::Debug for Runner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runner")
            .field("generations", &self.generations)
            .field("engine", &self.engine)
            .finish_non_exhaustive()
    }
}
