//! Chooses the engine by what it measures, in both directions, during a run.
//!
//! A run starts in Hashlife. `chaos` decides when tiles take over. Every other change is won in a trial: the challenger
//! runs from the present pattern for a small share of the time, and stays if it is faster. Trials grow rarer as they fail.

mod chaos;

use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::ramp::Ramp;
use super::{Engine, Halt, Stepper, Stop, Watch};
use crate::hashlife::{Weave, World, has_two_way_traffic};
use crate::tiles::Tiles;
use crate::{Pattern, Result};
use chaos::{Observed, Regret};

/// A trial may take this share of the time spent so far, or of the whole run where that can be foreseen.
const TRIAL_SHARE: f64 = 0.03;
/// Where tiles would need longer than this, only Hashlife can finish the run, and its trials get a larger share.
const HOPELESS_SECONDS: f64 = 1e5;
const HOPELESS_SHARE: f64 = 0.2;
/// How much faster a challenger must be.
const LEAST_LEAD: f64 = 1.2;
/// About what it takes to turn a tile into leaves and have Hashlife look at them once.
const TRIAL_TIME_PER_TILE: Duration = Duration::from_micros(4);
/// StreamLife is not tried in a run that is shorter.
const FIRST_STREAM_TRIAL: Duration = Duration::from_millis(40);

enum Current {
    Hashlife(Ramp),
    Streams(Ramp<Weave>),
    Tiles(Box<Tiles>),
}

pub(super) struct Auto {
    current: Current,
    /// The time in all steps, and the time before which no other engine is tried.
    spent: Duration,
    next_trial: Duration,
    next_stream_trial: Duration,
    /// Generations a second in the last step, and in the one before.
    rates: [f64; 2],
    regret: Regret,
}

impl Auto {
    pub fn new(pattern: Pattern) -> Self {
        let is_dense =
            Tiles::supports(pattern.universe()) && chaos::is_dense(&pattern.tree().spread(pattern.view(), 256));
        let mut ramp = Ramp::new(pattern);
        if is_dense {
            ramp.exponent = 5;
        }
        Self {
            current: Current::Hashlife(ramp),
            spent: Duration::ZERO,
            next_trial: Duration::ZERO,
            next_stream_trial: FIRST_STREAM_TRIAL,
            rates: [0.0; 2],
            regret: Regret::default(),
        }
    }

    fn stepper(&mut self) -> &mut dyn Stepper {
        match &mut self.current {
            Current::Hashlife(ramp) => ramp,
            Current::Streams(ramp) => ramp,
            Current::Tiles(tiles) => &mut **tiles,
        }
    }

    fn change_to(&mut self, current: Current) {
        (self.current, self.regret, self.next_trial) = (current, Regret::default(), 2 * self.spent);
        self.next_stream_trial = self.next_stream_trial.max(2 * self.spent);
    }

    /// Holds the trial that is due, if any. Returns the generations gained by a challenger that has taken over.
    fn challenge(&mut self, wanted: &BigUint, watch: &mut Watch<'_>) -> Result<Option<BigUint>, Halt> {
        let is_hashlife = self.engine() == Engine::Hashlife;
        if self.spent < if is_hashlife { self.next_stream_trial } else { self.next_trial } {
            return Ok(None);
        }
        let (spent, rest) = (self.spent.as_secs_f64(), float(wanted) / self.rates[0]);
        let share = if rest > HOPELESS_SECONDS { HOPELESS_SHARE } else { TRIAL_SHARE };
        let (allowance, exponent) = match &self.current {
            _ if rest < spent / 2.0 => return Ok(None),
            // While Hashlife is still gathering speed, the rest of the run may be over in no time.
            Current::Hashlife(_) if self.rates[0] > 1.3 * self.rates[1] => return Ok(None),
            Current::Hashlife(ramp) => {
                ((spent + rest).min(16.0 * spent) * TRIAL_SHARE, ramp.exponent.saturating_sub(5))
            }
            Current::Streams(ramp) => (spent * TRIAL_SHARE, ramp.exponent.saturating_sub(7)),
            Current::Tiles(tiles) if spent * share < TRIAL_TIME_PER_TILE.as_secs_f64() * tiles.len() as f64 => {
                return Ok(None);
            }
            Current::Tiles(_) => (spent * share, 0),
        };
        let trial =
            Trial { rate: self.rates[0], allowance: Duration::from_secs_f64(allowance), exponent: exponent.max(6) };
        (self.next_trial, self.next_stream_trial) = (2 * self.spent, 2 * self.spent);
        let pattern = self.stepper().pattern()?;
        let verdict = if !is_hashlife {
            trial.hold(Ramp::new(pattern), Current::Hashlife, wanted, watch)?
        } else if Weave::supports(pattern.universe()) && has_two_way_traffic(&pattern) {
            trial.hold(Ramp::new(Weave::new(&pattern)?), Current::Streams, wanted, watch)?
        } else {
            Verdict::Close
        };
        match verdict {
            Verdict::Won(current, done) => {
                self.change_to(current);
                return Ok(Some(done));
            }
            Verdict::Close => {}
            Verdict::FarBehind if is_hashlife => self.next_stream_trial = 16 * self.spent,
            Verdict::FarBehind => self.next_trial = 4 * self.spent,
        }
        Ok(None)
    }

    fn step(&mut self, wanted: &BigUint, watch: &mut Watch<'_>) -> Result<BigUint, Halt> {
        match self.challenge(wanted, watch) {
            Ok(Some(done)) => return Ok(done),
            Ok(None) | Err(Halt::Stop(Stop::MemoryLimit)) => {}
            Err(halt) => return Err(halt),
        }
        let from = if self.engine() == Engine::Hashlife { Some(self.stepper().pattern()?) } else { None };
        let started = Instant::now();
        let done = match self.stepper().advance(wanted, watch) {
            // Plain Hashlife needs the least memory.
            Err(Halt::Stop(Stop::MemoryLimit)) if from.is_none() => {
                let pattern = self.stepper().pattern()?;
                self.change_to(Current::Hashlife(Ramp::new(pattern)));
                return self.stepper().advance(wanted, watch);
            }
            outcome => outcome?,
        };
        let time = started.elapsed();
        self.rates = [rate(&done, time), self.rates[0]];
        if let (Current::Hashlife(ramp), Some(from)) = (&mut self.current, &from) {
            let (tally, to) = (std::mem::take(&mut ramp.tally), &ramp.pattern()?);
            let step =
                Observed { from, to, tally, time, generations: float(&done), remaining: float(&(wanted - &done)) };
            if self.spent >= self.next_trial
                && Tiles::supports(to.universe())
                && let Some(tiles) = self.regret.after(&step)
            {
                self.change_to(Current::Tiles(Box::new(tiles)));
                self.next_trial += 2 * time;
                return Ok(done + chaos::MEASURED);
            }
        }
        Ok(done)
    }
}

struct Trial {
    /// The generations a second to beat.
    rate: f64,
    allowance: Duration,
    /// The challenger's first step.
    exponent: u32,
}

enum Verdict {
    /// With the generations that the trial gained.
    Won(Current, BigUint),
    Close,
    FarBehind,
}

impl Trial {
    fn hold<W: World>(
        &self,
        mut ramp: Ramp<W>,
        wrap: fn(Ramp<W>) -> Current,
        wanted: &BigUint,
        watch: &mut Watch<'_>,
    ) -> Result<Verdict, Halt> {
        let (started, mut done, mut best) = (Instant::now(), BigUint::ZERO, 0.0);
        // The challenger starts cold, so it gets longer while it is still gaining fast.
        (ramp.exponent, ramp.deadline) = (self.exponent, Some(started + self.allowance));
        loop {
            let step_started = Instant::now();
            let step = match ramp.advance(&(wanted - &done), watch) {
                Err(Halt::Overran) => break,
                outcome => outcome?,
            };
            let rate = rate(&step, step_started.elapsed());
            done += step;
            if done == *wanted || rate > LEAST_LEAD * self.rate {
                ramp.deadline = None;
                return Ok(Verdict::Won(wrap(ramp), done));
            }
            let deadline = started + if rate > 1.5 * best { 2 * self.allowance } else { self.allowance };
            (ramp.deadline, best) = (Some(deadline), rate.max(best));
            if Instant::now() + step_started.elapsed() > deadline {
                break;
            }
        }
        Ok(if best < 0.4 * self.rate { Verdict::FarBehind } else { Verdict::Close })
    }
}

fn float(count: &BigUint) -> f64 {
    count.to_f64().unwrap_or(f64::MAX).min(f64::MAX)
}

fn rate(generations: &BigUint, time: Duration) -> f64 {
    (float(generations) / time.as_secs_f64().max(1e-9)).min(f64::MAX)
}

impl Stepper for Auto {
    fn advance(&mut self, wanted: &BigUint, watch: &mut Watch<'_>) -> Result<BigUint, Halt> {
        let started = Instant::now();
        let done = self.step(wanted, watch);
        self.spent += started.elapsed();
        done
    }

    fn pattern(&mut self) -> Result<Pattern> {
        self.stepper().pattern()
    }

    fn engine(&self) -> Engine {
        match self.current {
            Current::Hashlife(_) => Engine::Hashlife,
            Current::Streams(_) => Engine::StreamLife,
            Current::Tiles(_) => Engine::Tiles,
        }
    }
}
