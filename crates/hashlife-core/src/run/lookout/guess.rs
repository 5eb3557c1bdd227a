//! When to guess a period, and the proof of a guess.

use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::{Found, Lookout, MUCH_LATER, Sighting, edges, extent, is_near, streams};
use crate::algebra::Placement;
use crate::base::{Budget, Engine, Result};
use crate::run::Cycle;
use crate::tree::{Pattern, Tree};

/// About the least that a guess takes: from the ends of a pattern, and from its streams.
const FIRST_GUESSES: [Duration; 2] = [Duration::from_millis(2), Duration::from_millis(10)];
/// A pattern that has moved as a whole is probably a spaceship. So a guess from its ends may take this share of the time
/// so far, which later looks make up for.
const SHIP_SHARE: f64 = 0.5;
/// About what a guess from streams takes for a cell. Most of that cannot be cut short.
const CELL_TIME: Duration = Duration::from_nanos(100);
/// After this long, a guess is tested only if that takes at most one part in `NEAR` of the generations so far. A wrong
/// one would otherwise use up the time for all the looks of several periods.
const LONG_RUN: Duration = Duration::from_secs(10);
const NEAR: u8 = 8;

impl Lookout {
    /// Tests the guess that is due, if any.
    pub(super) fn guess(&mut self, engine: Engine, budget: &Budget) -> Result<Option<Found>> {
        let (quiet, now) = (&budget.without_progress(), &self.sightings[self.sightings.len() - 1].generation);
        let doubled = self.doubled.take_if(|period| &*period * 3u8 <= now * 2u8).map(|period| self.last_lap(period));
        let is_doubled = doubled.is_some();
        let guess = doubled
            .or_else(|| self.guess_from_ends(quiet).ok().flatten())
            .or_else(|| self.guess_from_streams(quiet).ok().flatten());
        let Some([since, later]) = guess else { return Ok(None) };
        let (now, period) = (&self.sightings[self.sightings.len() - 1].generation, &later - &since);
        let is_dear = self.stepping > LONG_RUN && (self.distance(&since) + self.distance(&later)) * NEAR > *now;
        if is_dear || self.refuted.contains(&period) {
            return Ok(None);
        }
        // A guess is seldom wrong, so its proof may take as long as the run has. If it fails, the next look waits longer.
        let (first, second) = (self.reach(&since, engine, budget)?, self.reach(&later, engine, budget)?);
        // A cycle may not have set in by an early generation.
        self.refuted.extend((since != BigUint::ZERO).then(|| period.clone()));
        self.doubled = (!is_doubled).then(|| &period * 2u8);
        let cycle = match Cycle::between(&first, &second, period.clone())? {
            None => glide(&first, &second, period)?,
            cycle => cycle,
        };
        Ok(cycle.map(|cycle| Found { cycle, since }))
    }

    /// The ends of the last lap that the run has been through, or else of its first.
    fn last_lap(&self, period: BigUint) -> [BigUint; 2] {
        let now = &self.sightings[self.sightings.len() - 1].generation;
        let lap = (period <= *now).then(|| self.latest_by(&(now - &period))).flatten();
        let since = &lap.unwrap_or(&self.sightings[0]).generation;
        [since.clone(), since + period]
    }

    /// A sighting from one of so many `parts` of the way, and the last, unless that is too large for a guess.
    fn pair(&self, parts: u8) -> Option<[&Sighting; 2]> {
        let now = self.sightings.last().filter(|now| now.pattern.tree().level < Tree::MACHINE_LEVEL)?;
        Some([self.latest_by(&(&now.generation / parts))?, now])
    }

    /// Two generations that are probably the same but for a move.
    fn guess_from_ends(&mut self, budget: &Budget) -> Result<Option<[BigUint; 2]>> {
        let is_due = self.allowance() >= self.last_guesses[0].max(FIRST_GUESSES[0]);
        let Some([earlier, now]) = self.pair(MUCH_LATER).filter(|_| is_due) else { return Ok(None) };
        let is_steady = is_near([earlier, now].map(|then| extent(&then.bounds)), 8);
        let Some(front) = edges::front(earlier, now).filter(|_| is_steady) else { return Ok(None) };
        let (started, brief) = (Instant::now(), budget.clone().time_limit(self.stepping.mul_f64(SHIP_SHARE)));
        let period = brief.apply(|| edges::period(now, front));
        self.last_guesses[0] = started.elapsed();
        Ok(period?
            .map(BigUint::from)
            .filter(|period| !self.refuted.contains(period))
            .map(|period| self.last_lap(period)))
    }

    /// The same.
    fn guess_from_streams(&mut self, budget: &Budget) -> Result<Option<[BigUint; 2]>> {
        let (started, allowance) = (Instant::now(), self.allowance().saturating_sub(self.in_streams));
        let is_due = allowance >= self.last_guesses[1].max(FIRST_GUESSES[1]);
        // A much earlier generation is a period away sooner, but the pattern may not have been complete then.
        self.tries_halfway ^= is_due;
        let pair = self.pair(if self.tries_halfway { 2 } else { MUCH_LATER });
        let Some([earlier, now]) = pair.filter(|pair| is_due && pair[0].generation != BigUint::ZERO) else {
            return Ok(None);
        };
        let lead = budget.clone().time_limit(2 * allowance).apply(|| {
            let is_cheap = || now.pattern.population() * CELL_TIME.as_nanos() <= (2 * allowance).as_nanos().into();
            if earlier.pattern.is_about_as_large_as(&now.pattern) && is_cheap() {
                streams::lead(earlier, now)
            } else {
                Ok(None)
            }
        });
        let alike = |lead: i64| {
            [&earlier.generation + lead.max(0).unsigned_abs(), &now.generation + lead.min(0).unsigned_abs()]
        };
        let guess = lead.map(|lead| lead.map(alike));
        self.last_guesses[1] = started.elapsed();
        self.in_streams += self.last_guesses[1];
        guess
    }
}

/// The cycle of a pattern that has become its own mirror image in `half` generations, and so will again.
pub(super) fn glide(first: &Pattern, second: &Pattern, half: BigUint) -> Result<Option<Cycle>> {
    let is_possible = first.universe().rule().is_isotropic()
        && first.is_odd() == second.is_odd()
        && first.population() == second.population();
    let Some(Placement { symmetry, dx, dy }) = is_possible.then(|| first.placement_onto(second)).transpose()?.flatten()
    else {
        return Ok(None);
    };
    Cycle::between(first, &second.transform(symmetry)?.translate(dx, dy)?, half * 2u8)
}
