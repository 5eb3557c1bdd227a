//! Looks out for a cycle during a long run, so that the rest of the run is arithmetic.
//!
//! It keeps some of the generations that the run passes through, and compares each new one with them. That finds a
//! period which divides the distance between two. For other periods, `edges` and `streams` guess from a small part of a
//! pattern that keeps its size. A guess counts only once the whole pattern has been seen to come back.

mod edges;
mod streams;

use std::time::{Duration, Instant};

use num_bigint::{BigInt, BigUint};

use super::{Cycle, Runner};
use crate::algebra::Placement;
use crate::base::{Budget, Engine, Rect, Result};
use crate::tree::{Pattern, Tree};

/// The most time that looking takes, as a share of the time in steps.
const SHARE: f64 = 0.1;
/// It starts after this much time in steps: of Hashlife, and of tiles.
const FIRST_LOOKS: [Duration; 2] = [Duration::from_millis(1), Duration::from_millis(30)];
/// About the least that a guess takes.
const FIRST_GUESS: Duration = Duration::from_millis(10);
/// About what a guess from streams takes for a cell. Most of that cannot be cut short.
const CELL_TIME: Duration = Duration::from_nanos(100);
/// After this long, a guess is tested only if that takes at most one part in `NEAR` of the generations so far. A wrong
/// one would otherwise use up the time for all the looks of several periods.
const LONG_RUN: Duration = Duration::from_secs(10);
const NEAR: u8 = 8;
/// The generations that are kept. They keep their squares alive, so once this share of the memory is in use, only the
/// first stays.
const MOST_KEPT: usize = 64;
const MEMORY_SHARE: usize = 4;

struct Sighting {
    pattern: Pattern,
    generation: BigUint,
    bounds: Rect,
}

#[derive(Default)]
pub(super) struct Lookout {
    sightings: Vec<Sighting>,
    stepping: Duration,
    looking: Duration,
    /// The time that the last guess took. The next waits until that much is allowed.
    last_guess: Duration,
    /// The periods that were guessed wrongly.
    refuted: Vec<BigUint>,
}

/// That a pattern is, `lead` generations after one sighting, what it is in a later one. `lead` may be negative.
struct Guess<'a> {
    earlier: &'a Sighting,
    lead: i64,
}

impl Lookout {
    fn allowance(&self) -> Duration {
        self.stepping.mul_f64(SHARE).saturating_sub(self.looking)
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
        self.stepping >= wait && !self.allowance().is_zero() && is_new() && remaining() >= generation * 2u8
    }

    /// Lets go of the generations that it keeps, and says whether there were any.
    pub fn forget(&mut self) -> bool {
        !std::mem::take(&mut self.sightings).is_empty()
    }

    /// The cycle that `pattern` is in, if one can be found in the time allowed. Looking for it began at `started`.
    pub fn look(
        &mut self,
        (pattern, generation): (&Pattern, &BigUint),
        started: Instant,
        engine: Engine,
        budget: &Budget,
    ) -> Option<Cycle> {
        let (store, bounds) = (pattern.universe().store(), pattern.bounds()?);
        let is_roomy = store.memory() < store.limit() / MEMORY_SHARE;
        self.sightings.truncate(if is_roomy { MOST_KEPT } else { 1 });
        let now = Sighting { pattern: pattern.clone(), generation: generation.clone(), bounds };
        // A limit only ends the look. The run meets it again by itself.
        let cycle = self.compare(&now).ok().flatten().or_else(|| self.guess(&now, engine, budget).ok().flatten());
        if self.sightings.len() == MOST_KEPT {
            self.sightings.remove(MOST_KEPT / 2);
        }
        self.sightings.extend(is_roomy.then_some(now));
        self.looking += started.elapsed();
        cycle
    }

    fn compare(&self, now: &Sighting) -> Result<Option<Cycle>> {
        let size = |bounds: &Rect| (bounds.width().clone(), bounds.height().clone());
        // What keeps its bounds while it changes is equal or not at a glance.
        let may_match = |then: &&Sighting| {
            size(&then.bounds) == size(&now.bounds) && (then.bounds != now.bounds || then.pattern == now.pattern)
        };
        let cycle = |then: &Sighting| {
            Cycle::between(&then.pattern, &now.pattern, &now.generation - &then.generation).transpose()
        };
        self.sightings.iter().rev().filter(may_match).find_map(cycle).transpose()
    }

    fn guess(&mut self, now: &Sighting, engine: Engine, budget: &Budget) -> Result<Option<Cycle>> {
        let (started, allowance) = (Instant::now(), self.allowance());
        let is_due = allowance >= self.last_guess.max(FIRST_GUESS);
        let earlier = self.sightings.iter().rfind(|then| &then.generation * 8u8 <= now.generation);
        let Some(earlier) = earlier.filter(|then| {
            is_due && now.pattern.tree().level < Tree::MACHINE_LEVEL && then.pattern.is_about_as_large_as(&now.pattern)
        }) else {
            return Ok(None);
        };
        let brief = budget.without_progress().time_limit(2 * allowance);
        let guess = brief.apply(|| match edges::period(earlier, now)? {
            Some(period) if !self.refuted.contains(&period.into()) => {
                Ok(Some(Guess { earlier: now, lead: -i64::from(period) }))
            }
            _ if now.pattern.population() * CELL_TIME.as_nanos() > (2 * allowance).as_nanos().into() => Ok(None),
            _ => Result::<_>::Ok(streams::lead(earlier, now)?.map(|lead| Guess { earlier, lead })),
        });
        self.last_guess = started.elapsed();
        let Some(Guess { earlier, lead }) = guess? else { return Ok(None) };
        let period = (BigInt::from(&now.generation - &earlier.generation) - lead).into_parts().1;
        let is_dear = self.stepping > LONG_RUN && BigUint::from(lead.unsigned_abs()) * NEAR > now.generation;
        if is_dear || self.refuted.contains(&period) {
            return Ok(None);
        }
        // A guess is seldom wrong, so its proof may take as long as the run has. If it fails, the next look waits longer.
        let (from, brief) = (if lead < 0 { now } else { earlier }, budget.without_progress().time_limit(self.stepping));
        let mut runner = Runner::new(&from.pattern).engine(engine).budget(&brief).on_progress(|_| drop(budget.check()));
        runner.lookout = None;
        let moved = runner.step(lead.unsigned_abs())?;
        let (first, second) = if lead < 0 { (&earlier.pattern, moved) } else { (moved, &now.pattern) };
        self.refuted.push(period.clone());
        Cycle::between(first, second, period.clone())?
            .map_or_else(|| glide(first, second, period), |cycle| Ok(Some(cycle)))
    }
}

/// The cycle of a pattern that has become its own mirror image in `half` generations, and so will again.
fn glide(first: &Pattern, second: &Pattern, half: BigUint) -> Result<Option<Cycle>> {
    let is_possible = first.universe().rule().is_isotropic()
        && first.is_odd() == second.is_odd()
        && first.population() == second.population();
    let Some(Placement { symmetry, dx, dy }) = is_possible.then(|| first.placement_onto(second)).transpose()?.flatten()
    else {
        return Ok(None);
    };
    Cycle::between(first, &second.transform(symmetry)?.translate(dx, dy)?, half * 2u8)
}

impl Pattern {
    /// Whether the two could be phases of one large spaceship or oscillator: their bounds differ in size by an eighth at
    /// most, and their populations by half.
    pub fn is_about_as_large_as(&self, other: &Self) -> bool {
        let is_near = |[a, b]: [BigUint; 2], parts: u8| (&a).max(&b) - (&a).min(&b) <= (&a).max(&b) / parts;
        let size = |pattern: &Self| pattern.bounds().map(|bounds| bounds.width() + bounds.height()).unwrap_or_default();
        is_near([self, other].map(size), 8) && is_near([self, other].map(Self::population), 2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::Universe;

    const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

    fn sighting(pattern: Pattern, generation: u64) -> Sighting {
        Sighting { bounds: pattern.bounds().unwrap(), pattern, generation: generation.into() }
    }

    #[test]
    fn two_opposite_streams_give_the_lead() {
        let (life, mut random) = (Universe::new(Default::default()).unwrap(), fastrand::Rng::with_seed(1));
        let places = Vec::from_iter((0..400).map(|n| (n, 40 * n + random.i64(0..20))));
        let cells = places.iter().flat_map(|&(n, at)| {
            GLIDER.map(|(x, y)| if n % 2 == 0 { (at + x, at + y) } else { (at + 30 - x, at - y) })
        });
        let start = life.pattern(cells).unwrap();
        let later = start.advance(1001).unwrap().translate(7, 3).unwrap();
        assert_eq!(streams::lead(&sighting(start, 0), &sighting(later, 50_000)), Ok(Some(1001)));
    }

    #[test]
    fn the_ends_of_a_convoy_give_its_period() {
        let life = Universe::new(Default::default()).unwrap();
        let start = life.pattern((0..300).flat_map(|n| GLIDER.map(|(x, y)| (x + 20 * n, y + 20 * n)))).unwrap();
        assert_eq!(edges::period(&sighting(start.clone(), 0), &sighting(start.advance(99).unwrap(), 99)), Ok(Some(4)));
    }

    #[test]
    fn a_glider_is_its_mirror_image_after_half_its_period() {
        let glider = Universe::new(Default::default()).unwrap().pattern(GLIDER).unwrap();
        let cycle = glide(&glider, &glider.advance(2).unwrap(), 2u8.into());
        assert_eq!(cycle, Ok(Some(Cycle { period: 4u8.into(), shift: (1.into(), 1.into()) })));
    }
}
