//! Runs ahead of the survey after a large spaceship, for which the survey's own rounds are dear.

use std::time::{Duration, Instant};

use hashlife_core::{BigInt, BigUint, Cycle, Pattern, Rect, Runner};

use crate::Result;
use crate::object::MOST_ORBIT_CELLS;
use crate::step::Control;

/// A smaller pattern is surveyed quickly enough.
const LEAST_CELLS: u32 = 10_000;
/// Before the survey's first round, the chase gets this long for each cell. The round takes several times that.
const HEAD_START: Duration = Duration::from_nanos(700);

pub(super) struct Chase {
    start: Pattern,
    runner: Runner<'static>,
    last: BigUint,
    /// When the analysis began, and the time in the chase since.
    began: Instant,
    spent: Duration,
}

impl Chase {
    /// One that goes no further than generation `last`.
    pub fn new(pattern: &Pattern, last: &BigUint, control: &Control) -> Option<Self> {
        let is_worth_it = pattern.population() >= LEAST_CELLS.into() && !pattern.universe().rule().grid().is_bounded();
        let runner = || control.runner(pattern, &BigUint::ZERO).expect(last * 4u8);
        is_worth_it.then(|| Self {
            start: pattern.clone(),
            runner: runner(),
            last: last.clone(),
            began: Instant::now(),
            spent: Duration::ZERO,
        })
    }

    /// Goes on for as long as the survey has taken, or for longer after a pattern that moves. Gives the least cycle of a
    /// spaceship that is too large for the survey to say more of.
    pub fn go_on(&mut self, control: &Control) -> Result<Option<Cycle>> {
        let (population, bounds) = (self.start.population(), self.start.bounds());
        while *self.runner.generations() < self.last {
            let (started, done) = (Instant::now(), self.runner.generations().clone());
            let head_start = HEAD_START * u32::try_from(&population).unwrap_or(u32::MAX).min(1 << 22);
            let has_moved =
                self.runner.pattern().bounds().zip(bounds.as_ref()).is_some_and(|(now, then)| has_moved(then, &now));
            if self.spent * 2 > self.began.elapsed() + head_start && !has_moved {
                break;
            }
            let is_steady = self
                .runner
                .step(done.clone().max(64u8.into()).min(&self.last - done))?
                .is_about_as_large_as(&self.start);
            self.spent += started.elapsed();
            let cycle = self.runner.cycle();
            if cycle.is_some() || !is_steady {
                self.last = BigUint::ZERO;
            }
            if let Some(cycle) = cycle.filter(|cycle| cycle.moves()) {
                // The start need not be in the cycle, unless it has been seen to come back sooner.
                let least = control.cycles().least(&self.start, cycle.clone())?;
                let least =
                    if least == *cycle { control.cycles().confirm(&self.start, &cycle.period)? } else { Some(least) };
                return Ok(least.filter(|cycle| &cycle.period * &population > MOST_ORBIT_CELLS.into()));
            }
        }
        Ok(None)
    }
}

/// Whether two opposite sides have gone the same way, by more than sparks explain.
fn has_moved(then: &Rect, now: &Rect) -> bool {
    let axes = [(now.x() - then.x(), now.width(), then.width()), (now.y() - then.y(), now.height(), then.height())];
    axes.into_iter().any(|(near, length, earlier)| {
        let far = &near + BigInt::from(length.clone()) - BigInt::from(earlier.clone());
        near.sign() == far.sign() && near.magnitude().min(far.magnitude()).bits() > 4
    })
}
