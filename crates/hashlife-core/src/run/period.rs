//! Runs a pattern to find its period.
//!
//! A short period is stepped through. A long one takes about twice its square root of steps: baby steps remember the
//! first m generations, and giant steps of m generations then look for any of them again.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};
use rustc_hash::FxHashMap;

use super::{Cycle, CycleWatch, Runner};
use crate::{Budget, Engine, Pattern, Rect, Result};

/// A search for a much longer period steps through only this many generations first.
const STEPPED: u64 = 32;
/// A claimed period is divided by each of its prime factors up to this, and by what is left.
const LARGEST_TRIAL_FACTOR: u32 = 1 << 22;

/// Finds when a pattern comes back, in place or moved.
///
/// In a rule that [alternates](crate::Rule::alternates), a [`Cycle`] also brings the rule back to the same phase, so
/// its period is even. [`Self::visible`] gives the one that an observer sees.
///
/// ```
/// use hashlife_core::{CycleFinder, Rule, Universe};
///
/// let glider = Universe::new(Rule::default())?.pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])?;
/// let cycle = CycleFinder::new().first_return(&glider, 1000)?.unwrap();
/// assert_eq!((cycle.period, cycle.shift), (4u8.into(), (1.into(), 1.into())));
/// # Ok::<(), hashlife_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct CycleFinder {
    engine: Engine,
    budget: Budget,
}

impl Default for CycleFinder {
    fn default() -> Self {
        Self::new()
    }
}

impl CycleFinder {
    /// One with Hashlife, whose memos serve each of its runs, and the [current](Budget::current) budget.
    pub fn new() -> Self {
        Self { engine: Engine::Hashlife, budget: Budget::current() }
    }

    /// Chooses the engine.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Sets the limits. Reaching one is an error.
    pub fn budget(self, budget: &Budget) -> Self {
        Self { budget: budget.clone(), ..self }
    }

    fn runner(&self, pattern: &Pattern) -> Runner<'static> {
        Runner::new(pattern).engine(self.engine).budget(&self.budget)
    }

    fn after(&self, pattern: &Pattern, period: BigUint) -> Result<Option<Cycle>> {
        Cycle::between(pattern, self.runner(pattern).step(period.clone())?, period)
    }

    /// The least cycle that `pattern` itself is in, if its period is at most `generations`.
    pub fn first_return(&self, pattern: &Pattern, generations: u64) -> Result<Option<Cycle>> {
        let (mut runner, mut watch) = (self.runner(pattern), CycleWatch::default());
        for period in 1..=if generations > 4 * STEPPED { STEPPED } else { generations } {
            let now = runner.step(1u8)?;
            if let Some(cycle) = Cycle::between(pattern, now, period.into())? {
                return Ok(Some(cycle));
            }
            // It may have fallen into a cycle that leaves out its first generation.
            if period == generations || watch.visit(now, &period.into())?.is_some() {
                return Ok(None);
            }
        }
        let found = self.eventual(pattern, generations)?.filter(|cycle| cycle.period <= generations.into());
        found.map_or(Ok(None), |cycle| self.after(pattern, cycle.period))
    }

    /// The least cycle that `pattern` is in, if `period` is a multiple of its period. It costs about one run.
    pub fn confirm(&self, pattern: &Pattern, period: &BigUint) -> Result<Option<Cycle>> {
        self.after(pattern, period.clone())?.map(|cycle| self.least(pattern, cycle)).transpose()
    }

    /// The least cycle of a pattern that is known to be in `cycle`.
    pub fn least(&self, pattern: &Pattern, mut cycle: Cycle) -> Result<Cycle> {
        for factor in prime_factors(cycle.period.clone()) {
            // A shorter period must divide the shift as well, which spares most of the runs for a spaceship.
            let divides = |shift: &BigInt| shift.magnitude().is_multiple_of(&factor);
            while cycle.period.is_multiple_of(&factor) && divides(&cycle.shift.0) && divides(&cycle.shift.1) {
                let Some(shorter) = self.after(pattern, &cycle.period / &factor)? else { break };
                cycle = shorter;
            }
        }
        Ok(cycle)
    }

    /// The least cycle of the cells alone, given that of `pattern`. They differ only in a rule `A|B`, for a pattern that
    /// runs the same from either phase: there a block has period 1, though the rule has 2.
    pub fn visible(&self, pattern: &Pattern, cycle: Cycle) -> Result<Cycle> {
        let (half, rule) = (&cycle.period >> 1u8, pattern.universe().rule());
        if !rule.hides_its_phase() || half.is_even() {
            return Ok(cycle);
        }
        let swapped = |pattern: &Pattern| pattern.at_generation(&u8::from(!pattern.is_odd()).into());
        let later = swapped(self.runner(pattern).step(half.clone())?);
        let Some(shorter) = Cycle::between(pattern, &later, half)? else { return Ok(cycle) };
        let (mut own, mut other) = (self.runner(pattern), self.runner(&swapped(pattern)));
        while *own.generations() < shorter.period {
            if *own.step(1u8)? != swapped(other.step(1u8)?) {
                return Ok(cycle);
            }
        }
        Ok(shorter)
    }

    /// A least cycle with a period of up to about `longest`, if `pattern` has fallen into it within
    /// [`Self::baby_steps`] generations.
    pub fn eventual(&self, pattern: &Pattern, longest: u64) -> Result<Option<Cycle>> {
        let (grid, stride) = (pattern.universe().rule().grid(), Self::baby_steps(longest));
        let can_move = grid.columns().is_none() || grid.rows().is_none();
        let (mut in_place, mut elsewhere) =
            (FxHashMap::<Pattern, u64>::default(), ahash::AHashMap::<_, Vec<(Pattern, u64)>>::new());
        let (mut runner, mut reached) = (self.runner(pattern), 0);
        for step in 0..stride + longest.div_ceil(stride) {
            let generation = if step < stride { step } else { (step - stride + 1) * stride };
            let now = runner.step(generation - std::mem::replace(&mut reached, generation))?;
            let mut found = in_place
                .get(now)
                .map(|then| Cycle { period: BigUint::from(generation - then), shift: Default::default() });
            if let Some(print) = can_move.then(|| fingerprint(now)).flatten() {
                let alike = elsewhere.entry(print).or_default();
                // A fingerprint that many phases share belongs to something that turns in place, not to a spaceship.
                for (candidate, then) in alike.iter().take(if alike.len() < 16 { 16 } else { 2 }) {
                    found = found.map_or_else(
                        || Cycle::between(candidate, now, (generation - then).into()),
                        |cycle| Ok(Some(cycle)),
                    )?;
                }
                alike.extend((step < stride).then(|| (now.clone(), generation)));
            }
            if let Some(cycle) = found {
                return self.least(now, cycle).map(Some);
            }
            if step < stride {
                in_place.insert(now.clone(), generation);
            }
        }
        Ok(None)
    }

    /// How many generations a search for periods up to `longest` remembers.
    pub fn baby_steps(longest: u64) -> u64 {
        longest.isqrt().next_power_of_two()
    }
}

/// The distinct prime factors of a number up to 2^22, and what is left of it if that is not 1.
pub fn prime_factors(mut rest: BigUint) -> Vec<BigUint> {
    let mut factors = Vec::new();
    for trial in 2..=LARGEST_TRIAL_FACTOR {
        if BigUint::from(u64::from(trial).pow(2)) > rest {
            break;
        }
        if (&rest % trial).is_zero() {
            factors.push(trial.into());
            while (&rest % trial).is_zero() {
                rest /= trial;
            }
        }
    }
    factors.extend((!rest.is_one()).then_some(rest));
    factors
}

/// Figures that do not change with position, and tell most of a pattern's phases apart.
fn fingerprint(pattern: &Pattern) -> Option<[BigUint; 5]> {
    let bounds = pattern.bounds()?;
    let (x, y, width, height) = (bounds.x(), bounds.y(), bounds.width().clone(), bounds.height().clone());
    let corner = |thirds: u8| {
        pattern.population_in(&Rect::new(x.clone(), y.clone(), &width * thirds / 3u8, &height * thirds / 3u8))
    };
    Some([pattern.population(), corner(1), corner(2), width, height])
}
