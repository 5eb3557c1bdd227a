//! Runs ahead of the survey after a large spaceship, for which the survey's own rounds are dear.

use std::time::{Duration, Instant};

use hashlife_core::{BigUint, Cycle, Pattern, Runner};

use crate::Result;
use crate::object::MOST_ORBIT_CELLS;
use crate::step::Control;

/// A smaller pattern is surveyed quickly enough.
const LEAST_CELLS: u32 = 10_000;
/// The chase ends once the population is off by this share.
const STEADINESS: u8 = 8;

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
            let has_moved = self
                .runner
                .pattern()
                .bounds()
                .zip(bounds.as_ref())
                .is_some_and(|(now, then)| now.x() != then.x() || now.y() != then.y());
            if self.spent * 2 > self.began.elapsed() && !has_moved {
                break;
            }
            let now = self.runner.step(done.clone().max(64u8.into()).min(&self.last - done))?.population();
            self.spent += started.elapsed();
            let cycle = self.runner.cycle();
            if cycle.is_some()
                || (now.clone().max(population.clone()) - now.min(population.clone())) * STEADINESS > population
            {
                self.last = BigUint::ZERO;
            }
            if let Some(cycle) = cycle.filter(|cycle| cycle.moves()) {
                let least = control.cycles().confirm(&self.start, &cycle.period)?;
                return Ok(least.filter(|cycle| &cycle.period * &population > MOST_ORBIT_CELLS.into()));
            }
        }
        Ok(None)
    }
}
