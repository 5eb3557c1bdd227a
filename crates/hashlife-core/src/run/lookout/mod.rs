//! Looks out for a cycle during a long run, so that the rest of the run is arithmetic.
//!
//! It keeps some of the generations that the run passes through, and compares each new one with them. That finds a
//! period which divides the distance between two. For other periods, `edges` and `streams` guess from a small part of a
//! pattern that keeps its size. A guess counts only once the whole pattern has been seen to come back.

mod edges;
mod streams;

use std::time::{Duration, Instant};

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::{Cycle, Runner};
use crate::algebra::Placement;
use crate::base::{Budget, Engine, Error, Rect, Result};
use crate::engine::hashlife::Ramp;
use crate::tree::{Pattern, Tree};

/// The most time that looking takes, as a share of the time in steps.
const SHARE: f64 = 0.1;
/// It starts after this much time in steps: of Hashlife, and of tiles.
const FIRST_LOOKS: [Duration; 2] = [Duration::from_millis(1), Duration::from_millis(30)];
/// About the least that a guess takes: from the ends of a pattern, and from its streams.
const FIRST_GUESSES: [Duration; 2] = [Duration::from_millis(2), Duration::from_millis(10)];
/// A pattern that has moved as a whole is probably a spaceship. So a guess from its ends may take this share of the time
/// so far, which later looks make up for.
const SHIP_SHARE: f64 = 0.5;
/// A pattern that keeps its size is looked at two to this power times while its generation doubles.
const DETAIL: u64 = 3;
/// About what a guess from streams takes for a cell. Most of that cannot be cut short.
const CELL_TIME: Duration = Duration::from_nanos(100);
/// After this long, a guess is tested only if that takes at most one part in `NEAR` of the generations so far. A wrong
/// one would otherwise use up the time for all the looks of several periods.
const LONG_RUN: Duration = Duration::from_secs(10);
const NEAR: u8 = 8;
/// The generations that are kept. They keep their squares alive, so once this share of the memory is in use, only
/// one stays.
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

    fn guess(&mut self, engine: Engine, budget: &Budget) -> Result<Option<Found>> {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::Universe;

    const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

    fn sighting(pattern: Pattern, generation: u64) -> Sighting {
        Sighting::new(&pattern, &generation.into()).unwrap()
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
        let now = sighting(start.advance(99).unwrap(), 99);
        assert_eq!(edges::period(&now, edges::front(&sighting(start, 0), &now).unwrap()), Ok(Some(4)));
    }

    /// HighLife's bomber, which goes 8 cells diagonally in 48 generations.
    fn bomber() -> Pattern {
        let cells = [(1, 0), (2, 0), (3, 0), (0, 1), (0, 2), (0, 3), (9, 3), (9, 4), (9, 5)];
        Universe::new("B36/S23".parse().unwrap()).unwrap().pattern(cells).unwrap().advance(96).unwrap()
    }

    #[test]
    fn the_ends_give_a_period_that_is_longer_than_their_stride() {
        let now = sighting(bomber().advance(1000).unwrap(), 1000);
        assert_eq!(edges::period(&now, edges::front(&sighting(bomber(), 0), &now).unwrap()), Ok(Some(48)));
    }

    #[test]
    fn a_goal_comes_from_the_lap_that_has_been_seen() {
        let (start, budget) = (bomber(), Budget::new());
        let naive = |generations: u64| Runner::new(&start).engine(Engine::Naive).step(generations).unwrap().clone();
        let sightings = [0, 16, 32, 64].map(|generation| sighting(naive(generation), generation)).into();
        let lookout = Lookout { sightings, stepping: Duration::from_secs(1000), ..Lookout::default() };
        let cycle = Cycle::between(&naive(16), &naive(64), 48u8.into()).unwrap().unwrap();
        let found = Found { cycle, since: 16u8.into() };
        for goal in (112..300).step_by(7) {
            let skipped = lookout.skip(&found, [&64u8.into(), &goal.into()], Engine::Hashlife, &budget);
            assert_eq!(skipped, Some(naive(goal)), "generation {goal}");
        }
    }

    #[test]
    fn a_tight_store_keeps_a_later_generation_only_if_that_is_no_larger() {
        let life = Universe::new(Default::default()).unwrap();
        let kept = |width: i64, generation| {
            let seen = |(width, generation)| sighting(life.pattern([(0, 0), (width, 0)]).unwrap(), generation);
            let mut lookout =
                Lookout { sightings: [(100, 10), (width, generation)].map(seen).into(), ..Lookout::default() };
            lookout.keep_one();
            Vec::from_iter(lookout.sightings.iter().map(|then| u64::try_from(&then.generation).unwrap()))
        };
        assert_eq!([kept(100, 80), kept(100, 40), kept(200, 80)], [[80], [10], [10]]);
    }

    #[test]
    fn twice_a_wrong_guess_is_tested_once_the_run_has_passed_it() {
        let sightings = [0, 32, 64, 80].map(|generation| sighting(bomber().advance(generation).unwrap(), generation));
        let (stepping, doubled) = (Duration::from_secs(5), Some(48u8.into()));
        let mut lookout =
            Lookout { sightings: sightings.into(), stepping, looking: stepping, doubled, ..Lookout::default() };
        let found = lookout.guess(Engine::Hashlife, &Budget::new()).unwrap().unwrap();
        assert_eq!((found.cycle.period, found.since), (48u8.into(), 32u8.into()));
    }

    #[test]
    fn only_a_pattern_that_keeps_its_size_is_seen_more_often() {
        let life = Universe::new(Default::default()).unwrap();
        let longest = |widths: [i64; 2], generation| {
            let sightings =
                widths.map(|width| sighting(life.pattern([(0, 0), (width, 0)]).unwrap(), generation)).into();
            Lookout { sightings, ..Lookout::default() }.longest_step()
        };
        assert_eq!(longest([100, 101], 1 << 20), Some(17));
        assert_eq!(longest([100, 101], 1 << 7), Some(6));
        assert_eq!(longest([100, 200], 1 << 20), None);
    }

    #[test]
    fn a_glider_is_its_mirror_image_after_half_its_period() {
        let glider = Universe::new(Default::default()).unwrap().pattern(GLIDER).unwrap();
        let cycle = glide(&glider, &glider.advance(2).unwrap(), 2u8.into());
        assert_eq!(cycle, Ok(Some(Cycle { period: 4u8.into(), shift: (1.into(), 1.into()) })));
    }
}
