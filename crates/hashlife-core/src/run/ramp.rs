//! Cuts a number of generations into supersteps.
//!
//! One superstep could go all the way, but a run that is stopped inside it would have nothing to show. So steps
//! start small and double for as long as they are quick. A count's bits are taken lowest first: the generation then
//! keeps its low bits, and with them most memos.

use std::time::Instant;

use num_bigint::BigUint;

use super::{Engine, Halt, Stepper, Stop, Watch};
use crate::hashlife::{Step, Tally, World};
use crate::{Pattern, Result};

const FIRST_EXPONENT: u32 = 8;

/// Hashlife or StreamLife as a [`Stepper`].
pub(crate) struct Ramp<W = Pattern> {
    world: W,
    /// The next step is at most two to this power.
    pub(super) exponent: u32,
    pub(super) tally: Tally,
    /// In a trial, the time at which a step is given up for good.
    pub(super) deadline: Option<Instant>,
}

impl<W: World> Ramp<W> {
    pub fn new(world: W) -> Self {
        Self { world, exponent: FIRST_EXPONENT, tally: Tally::default(), deadline: None }
    }

    fn next_step(&self, wanted: &BigUint) -> Step {
        let universe = self.world.universe();
        let (rule, kernel_exponent) = (universe.rule(), universe.store().layout().level() - 1);
        // Only the shortest steps can start from the odd phase of a background, so a single generation comes last.
        let alternates = rule.background(false) != rule.background(true);
        if self.world.is_odd() || self.exponent == 0 || wanted.bits() == 1 {
            return Step::Few { generations: 1, odd: self.world.is_odd() };
        }
        let low = (wanted.iter_u32_digits().next().unwrap_or(0) % (1 << kernel_exponent)) & !u32::from(alternates);
        if low != 0 || self.exponent < kernel_exponent {
            let most = 1 << self.exponent.min(kernel_exponent);
            return Step::Few { generations: if low == 0 { most } else { low.min(most) } as u8, odd: false };
        }
        let lowest = if wanted.bit(0) { (wanted - 1u8).trailing_zeros() } else { wanted.trailing_zeros() };
        Step::Power(lowest.unwrap_or(0).min(self.exponent.into()) as u32)
    }
}

impl<W: World> Stepper for Ramp<W> {
    fn advance(&mut self, wanted: &BigUint, watch: &mut Watch<'_>) -> Result<BigUint, Halt> {
        if self.world.skip(wanted.bit(0)) {
            return Ok(wanted.clone());
        }
        let mut allowance = 2 * watch.step_time;
        loop {
            let (step, started, mut tally) = (self.next_step(wanted), Instant::now(), Tally::default());
            let can_shrink = step.exponent() > 0;
            watch.step_deadline = self.deadline.or(can_shrink.then(|| started + allowance));
            let outcome = self.world.step(step, watch, &mut tally);
            watch.step_deadline = None;
            self.tally += tally;
            if std::env::var("V").is_ok() {
                eprintln!(
                    "{} {step:?} ok {} {:?} comp {} short {} batches {} rate {:.0}",
                    W::ENGINE,
                    outcome.is_ok(),
                    started.elapsed(),
                    tally.computed,
                    tally.short,
                    tally.batches,
                    2f64.powi(step.exponent() as i32) / started.elapsed().as_secs_f64()
                );
            } //TMP
            // A step that mostly walks the top of a huge tree would be no quicker if it were shorter.
            let is_overhead = 4 * tally.short >= tally.computed;
            match outcome {
                Ok(world) => {
                    self.world = world;
                    if is_overhead || started.elapsed() < watch.step_time / 2 {
                        self.exponent = self.exponent.max(step.exponent() + 1);
                    }
                    return Ok(step.generations());
                }
                Err(Halt::Overran) if self.deadline.is_some() => return Err(Halt::Overran),
                // The memos of an abandoned step are those that the next try needs, so little is lost.
                Err(Halt::Overran) if is_overhead => allowance *= 2,
                Err(Halt::Overran) => self.exponent = step.exponent() - 1,
                Err(Halt::Stop(Stop::MemoryLimit)) if can_shrink => self.exponent = step.exponent() / 2,
                Err(halt) => return Err(halt),
            }
        }
    }

    fn pattern(&mut self) -> Result<Pattern> {
        self.world.pattern()
    }

    fn engine(&self) -> Engine {
        W::ENGINE
    }
}
