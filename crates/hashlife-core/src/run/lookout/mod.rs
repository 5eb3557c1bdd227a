//! Looks out for a cycle during a long run, so that the rest of the run is arithmetic.
//!
//! It keeps some of the generations that the run passes through, and compares each new one with them. That finds a
//! period which divides the distance between two. For other periods, `edges` and `streams` guess from a small part of a
//! pattern that keeps its size. A guess counts only once the whole pattern has been seen to come back.

mod edges;
mod guess;
mod streams;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::{Cycle, Runner};
use crate::base::{Budget, Engine, Error, Rect, Result};
use crate::engine::hashlife::Ramp;
use crate::tree::Pattern;

/// The most time that looking takes, as a share of the time in steps.
const SHARE: f64 = 0.1;
/// It starts after this much time in steps: of Hashlife, and of tiles.
const FIRST_LOOKS: [Duration; 2] = [Duration::from_millis(1), Duration::from_millis(30)];
/// A pattern that keeps its size is looked at two to this power times while its generation doubles.
const DETAIL: u64 = 3;
/// The generations that are kept. They keep their squares alive, so once this share of the memory is in use, only
/// one stays. A guess may take as much again.
const MOST_KEPT: usize = 64;
const MEMORY_SHARE: usize = 4;
/// A generation is much later than another if it is so many times as great.
const MUCH_LATER: u8 = 8;

struct Sighting {
    pattern: Pattern,
    generation: BigUint,
    bounds: Rect,
}

impl Sighting {
    fn new(pattern: &Pattern, generation: &BigUint) -> Option<Self> {
        Some(Self { bounds: pattern.bounds()?, pattern: pattern.clone(), generation: generation.clone() })
    }
}

#[derive(Default)]
pub(super) struct Lookout {
    /// The first generation, until the first look.
    start: Option<Pattern>,
    sightings: Vec<Sighting>,
    stepping: Duration,
    /// The time in guesses from streams, and in all other looking. The first are dear, and do not hold up the second.
    in_streams: Duration,
    looking: Duration,
    /// The time that the last guess from the ends took, and the last from streams. The next waits until that is allowed.
    last_guesses: [Duration; 2],
    /// Whether the last guess from streams went back to only half of the generations.
    tries_halfway: bool,
    /// The periods that were guessed wrongly.
    refuted: Vec<BigUint>,
    /// Twice the last of them. The parts that a guess comes from may repeat twice as often as the whole.
    doubled: Option<BigUint>,
}

/// A cycle, and a generation that is in it.
pub(super) struct Found {
    pub cycle: Cycle,
    since: BigUint,
}

impl Lookout {
    fn allowance(&self) -> Duration {
        self.stepping.mul_f64(SHARE).saturating_sub(self.looking)
    }

    /// Takes note of generation 0.
    pub fn start(&mut self, pattern: &Pattern) {
        self.start = Some(pattern.clone());
    }

    /// Takes note of a step that took `time` and has reached `generation`, and says whether to look at the pattern.
    pub fn is_due(
        &mut self,
        time: Duration,
        generation: &BigUint,
        remaining: impl FnOnce() -> BigUint,
        engine: Engine,
    ) -> bool {
        self.stepping += time;
        // Tiles take many short steps, and each look turns all of them into a tree.
        let (parts, wait) = if engine == Engine::Tiles { (2u8, FIRST_LOOKS[1]) } else { (16, FIRST_LOOKS[0]) };
        let is_new = || self.sightings.last().is_none_or(|last| (generation - &last.generation) * parts >= *generation);
        let is_due =
            self.stepping >= wait && !self.allowance().is_zero() && is_new() && remaining() >= generation * 2u8;
        self.start.take_if(|_| !is_due && self.stepping >= wait);
        is_due
    }

    /// Lets go of the generations that it keeps, and says whether there were any.
    pub fn forget(&mut self) -> bool {
        self.start.take().is_some() | !std::mem::take(&mut self.sightings).is_empty()
    }

    /// The power of two that the step after a look should not exceed.
    ///
    /// Hashlife cuts a step that is longer than a pattern is wide into shorter ones anyway. Seeing those costs nothing,
    /// and finds the periods that are a small multiple of a power of two.
    pub fn longest_step(&self) -> Option<u32> {
        let [.., earlier, now] = &self.sightings[..] else { return None };
        let side = now.bounds.width().max(now.bounds.height());
        let exponent = now.generation.bits().saturating_sub(DETAIL).max(side.bits()) - 1;
        is_near([earlier, now].map(|then| extent(&then.bounds)), 8).then_some(exponent as u32)
    }

    /// The cycle that `pattern` is in, if one can be found in the time allowed. Looking for it began at `started`.
    pub fn look(
        &mut self,
        (pattern, generation): (&Pattern, &BigUint),
        started: Instant,
        engine: Engine,
        budget: &Budget,
    ) -> Option<Found> {
        let (store, in_streams) = (pattern.universe().store(), self.in_streams);
        let is_roomy = store.memory() < store.limit() / MEMORY_SHARE;
        let start = self.start.take().filter(|_| is_roomy);
        self.sightings.extend(start.and_then(|start| Sighting::new(&start, &BigUint::ZERO)));
        if !is_roomy {
            self.keep_one();
        }
        if self.sightings.len() == MOST_KEPT {
            self.sightings.remove(MOST_KEPT / 2);
        }
        self.sightings.push(Sighting::new(pattern, generation)?);
        // A limit only ends the look. The run meets it again by itself.
        let found = self.compare().ok().flatten().or_else(|| self.guess(engine, budget).ok().flatten());
        if !is_roomy {
            self.keep_one();
        }
        self.looking += started.elapsed().saturating_sub(self.in_streams - in_streams);
        found
    }

    /// Keeps the first sighting. That may be from before a cycle, so a much later one replaces it unless it is larger.
    fn keep_one(&mut self) {
        if let [first, .., last] = &self.sightings[..]
            && &first.generation * MUCH_LATER <= last.generation
            && extent(&last.bounds) * 7u8 <= extent(&first.bounds) * 8u8
        {
            self.sightings.reverse();
        }
        self.sightings.truncate(1);
    }

    /// Generation `goal`, if that comes sooner from the lap that the run has been through than from its generation `now`.
    /// Hashlife still has that lap's memos, which are of no use where a spaceship has gone.
    pub fn skip(&self, found: &Found, [now, goal]: [&BigUint; 2], engine: Engine, budget: &Budget) -> Option<Pattern> {
        let Found { cycle: Cycle { period, shift: (dx, dy) }, since } = found;
        let (laps, rest) = (goal - since).div_rem(period);
        let (alike, laps) = (since + rest, BigInt::from(laps));
        let is_sooner = goal - now >= *period && self.distance(&alike) <= (goal - now) % period + period / 2u8;
        let pattern = (is_sooner && engine == Engine::Hashlife).then(|| self.reach(&alike, engine, budget))?.ok()?;
        pattern.translate(dx * &laps, dy * &laps).ok()
    }

    fn latest_by(&self, generation: &BigUint) -> Option<&Sighting> {
        self.sightings.iter().rfind(|then| then.generation <= *generation)
    }

    /// The generations that [`Self::reach`] has to run.
    fn distance(&self, generation: &BigUint) -> BigUint {
        self.latest_by(generation).map_or(generation.clone(), |then| generation - &then.generation)
    }

    /// A generation that is no earlier than the first sighting. It may take as long as the run has.
    fn reach(&self, generation: &BigUint, engine: Engine, budget: &Budget) -> Result<Pattern> {
        let from = self.latest_by(generation).ok_or(Error::Backwards)?;
        let (mut left, brief) = (generation - &from.generation, budget.without_progress().time_limit(self.stepping));
        let runner = Runner::new(&from.pattern).engine(engine).budget(&brief).without_lookout();
        let mut runner = runner.on_progress(|_| drop(budget.check()));
        if engine == Engine::Hashlife {
            // With the longest steps first, it keeps to the generations that the run has memos for.
            let mut ramp = Ramp::new(from.pattern.clone());
            ramp.exponent = left.bits().max(ramp.exponent.into()) as u32;
            runner.stepper = Some(Box::new(ramp));
            while left.bits() > 4 {
                let step = BigUint::from(1u8) << (left.bits() - 1);
                left -= &step;
                runner.step(step)?;
            }
        }
        runner.step(left).cloned()
    }

    /// Compares the last sighting with the others.
    fn compare(&self) -> Result<Option<Found>> {
        let (now, earlier) = self.sightings.split_last().expect("there has been a look");
        let size = |bounds: &Rect| (bounds.width().clone(), bounds.height().clone());
        // What keeps its bounds while it changes is equal or not at a glance.
        let may_match = |then: &&Sighting| {
            size(&then.bounds) == size(&now.bounds) && (then.bounds != now.bounds || then.pattern == now.pattern)
        };
        for then in earlier.iter().rev().filter(may_match) {
            if let Some(cycle) = Cycle::between(&then.pattern, &now.pattern, &now.generation - &then.generation)? {
                return Ok(Some(Found { cycle, since: then.generation.clone() }));
            }
        }
        Ok(None)
    }
}

fn extent(bounds: &Rect) -> BigUint {
    bounds.width() + bounds.height()
}

/// Whether two numbers differ by at most one of so many parts of the greater.
fn is_near([a, b]: [BigUint; 2], parts: u8) -> bool {
    (&a).max(&b) - (&a).min(&b) <= (&a).max(&b) / parts
}

impl Pattern {
    /// Whether the two could be phases of one large spaceship or oscillator: their bounds differ in size by an eighth at
    /// most, and their populations by half.
    pub fn is_about_as_large_as(&self, other: &Self) -> bool {
        let size = |pattern: &Self| pattern.bounds().as_ref().map(extent).unwrap_or_default();
        is_near([self, other].map(size), 8) && is_near([self, other].map(Self::population), 2)
    }
}
