//! Cuts a number of generations into supersteps.
//!
//! One superstep could go all the way, but a run that is stopped inside it would have nothing to show. So steps
//! start small and double for as long as they are quick. A count's bits are taken lowest first: the generation then
//! keeps its low bits, and with them most memos.
//!
//! Where memory is tight, every step starts with few of the memos that it needs, and one long step costs far less than
//! the many short ones that lead up to it. So the run then goes back to where it started, and takes a much longer step.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::{Counts, Step, World};
use crate::base::{Engine, Error, Result};
use crate::engine::lookahead::Lookahead;
use crate::engine::{Gauge, Measurement, Stepper, Watch, advance_and_measure};
use crate::tree::Pattern;

const FIRST_EXPONENT: u32 = 8;
/// Samples this close together are worth measuring all the generations between.
const LOOKAHEAD_GAP: u64 = 4;

/// Hashlife or StreamLife as a [`Stepper`].
pub(crate) struct Ramp<W = Pattern> {
    world: W,
    /// The next step is at most two to this power.
    pub exponent: u32,
    pub counts: Counts,
    origin: Option<Origin<W>>,
    lookahead: Lookahead,
}

/// Where a run was before the short steps that lead up to a long one.
struct Origin<W> {
    world: W,
    /// The generations since.
    passed: BigUint,
    /// A long step from here may be two to this power.
    exponent: u32,
}

impl<W: World> Ramp<W> {
    pub fn new(world: W) -> Self {
        Self {
            world,
            exponent: FIRST_EXPONENT,
            counts: Counts::default(),
            origin: None,
            lookahead: Lookahead::default(),
        }
    }

    fn next_step(&self, wanted: &BigUint, longest: Option<u32>) -> Step {
        let universe = self.world.universe();
        let (rule, kernel_exponent) = (universe.rule(), Step::base_exponent(universe.kernel()));
        // Only the shortest steps can start from the odd phase of a background, so a single generation comes last.
        let alternates = rule.alternates();
        if self.world.is_odd() || self.exponent == 0 || wanted.bits() == 1 {
            return Step::Few { generations: 1, odd: self.world.is_odd() };
        }
        let low = (wanted.iter_u32_digits().next().unwrap_or(0) % (1 << kernel_exponent)) & !u32::from(alternates);
        if low != 0 || self.exponent < kernel_exponent {
            let most = 1 << self.exponent.min(kernel_exponent);
            return Step::Few { generations: if low == 0 { most } else { low.min(most) } as u8, odd: false };
        }
        let lowest = if wanted.bit(0) { (wanted - 1u8).trailing_zeros() } else { wanted.trailing_zeros() };
        let most = self.exponent.min(longest.map_or(u32::MAX, |longest| longest.max(FIRST_EXPONENT)));
        Step::Power(lowest.unwrap_or(0).min(most.into()) as u32)
    }

    /// Takes a long step from the origin, if that is worthwhile and succeeds, and returns the generations gained.
    fn long_step(&mut self, wanted: &BigUint, watch: &mut Watch<'_>) -> Result<Option<BigUint>> {
        let Some(origin) = &self.origin else { return Ok(None) };
        let exponent = (wanted + &origin.passed).trailing_zeros().unwrap_or(0).min(origin.exponent.into());
        if exponent <= origin.passed.bits() {
            return Ok(None);
        }
        let (step, deadline) = (Step::Power(exponent as u32), Instant::now() + 2 * watch.step_time);
        let outcome = watch.until(Some(deadline), |watch| origin.world.step(step, watch, &mut self.counts));
        let gained = step.generations() - &origin.passed;
        self.origin = None;
        match outcome {
            Ok(Some(world)) => self.world = world,
            Ok(None) | Err(Error::OutOfMemory { .. }) => return Ok(None),
            Err(error) => return Err(error),
        }
        self.exponent = self.exponent.max(step.exponent());
        Ok(Some(gained))
    }

    /// Moves on by a step that took `time`, and notes how long a step from the origin could be.
    fn finish_step(
        &mut self,
        world: W,
        step: Step,
        wanted: &BigUint,
        time: Duration,
        counts: Counts,
        watch: &Watch<'_>,
    ) {
        let (earlier, most) = (std::mem::replace(&mut self.world, world), wanted.trailing_zeros().unwrap_or(0));
        let origin = self.origin.take().or_else(|| {
            let is_short = matches!(step, Step::Power(exponent) if u64::from(exponent) + 2 <= most);
            is_short.then(|| Origin { world: earlier, passed: BigUint::ZERO, exponent: 0 })
        });
        // The time of a step grows about as the root of its length, unless the kernel takes it all, as in a soup.
        let spare = (watch.step_time.as_secs_f64() / time.as_secs_f64()).log2().clamp(0.0, 16.0);
        let is_tight = self.world.universe().store().is_tight();
        let may_lengthen = spare >= 1.0 && !watch.has_step_deadline() && 3 * counts.kernels < counts.computed;
        self.origin = origin.filter(|_| may_lengthen || !is_tight).and_then(|Origin { world, passed, .. }| {
            let exponent = if is_tight { step.exponent() + (2.0 * spare) as u32 } else { 0 };
            let (most, passed) = ((wanted + &passed).trailing_zeros()?, passed + step.generations());
            (most > passed.bits()).then_some(Origin { world, passed, exponent })
        });
    }
}

impl<W: World> Stepper for Ramp<W> {
    fn advance(&mut self, wanted: &BigUint, watch: &mut Watch<'_>) -> Result<BigUint> {
        if self.world.skip(wanted.bit(0)) {
            return Ok(wanted.clone());
        }
        if let Some(gained) = self.long_step(wanted, watch)? {
            return Ok(gained);
        }
        let mut allowance = 2 * watch.step_time;
        loop {
            let (step, started, mut counts) =
                (self.next_step(wanted, watch.longest_step), Instant::now(), Counts::default());
            let can_shrink = step.exponent() > 0;
            let deadline = can_shrink.then(|| started + allowance);
            let outcome = watch.until(deadline, |watch| self.world.step(step, watch, &mut counts));
            self.counts += counts;
            // A step that mostly walks the top of a huge tree would be no quicker if it were shorter.
            let is_overhead = 4 * counts.short >= counts.computed;
            match outcome {
                Ok(Some(world)) => {
                    self.finish_step(world, step, wanted, started.elapsed(), counts, watch);
                    if is_overhead || started.elapsed() < watch.step_time / 2 {
                        self.exponent = self.exponent.max(step.exponent() + 1);
                    }
                    return Ok(step.generations());
                }
                // The memos of an abandoned step are those that the next try needs, so little is lost.
                Ok(None) if is_overhead => allowance *= 2,
                Ok(None) => self.exponent = step.exponent() - 1,
                Err(Error::OutOfMemory { .. }) if self.origin.take().is_some() => {}
                Err(Error::OutOfMemory { .. }) if can_shrink => self.exponent = step.exponent() / 2,
                Err(error) => return Err(error),
            }
        }
    }

    fn pattern(&mut self) -> Result<Pattern> {
        self.world.pattern()
    }

    fn engine(&self) -> Engine {
        W::ENGINE
    }

    fn measure_ahead(
        &mut self,
        wanted: u64,
        gauge: &Gauge,
        series: &mut VecDeque<Measurement>,
        watch: &mut Watch<'_>,
    ) -> Result<u64> {
        let is_plain = gauge.region.is_none() && !(gauge.has_states && self.world.universe().rule().states() > 2);
        if is_plain
            && wanted <= LOOKAHEAD_GAP
            && W::ENGINE == Engine::Hashlife
            && let Some(ahead) = self.lookahead.measure(&self.world.pattern()?, watch)?
        {
            let done =
                usize::try_from(self.advance(&ahead.len().into(), watch)?).expect("it is at most what was wanted");
            let bounded = |next: Measurement| Measurement { bounds: next.bounds.filter(|_| gauge.has_bounds), ..next };
            series.extend(ahead.into_iter().take(done).map(bounded));
            return Ok(done as u64);
        }
        advance_and_measure(self, wanted, gauge, series, watch)
    }
}
