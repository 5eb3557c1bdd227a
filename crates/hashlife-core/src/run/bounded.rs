//! Runs on bounded grids, and on the plane where a rule has no supersteps.
//!
//! A run is a series of *legs*. While the pattern is far from every edge, a leg is an ordinary run on the plane, for
//! as long as nothing can reach one. Otherwise it is a run on tiles, which join the edges. A grid has finitely many
//! patterns, so the run looks out for one that has come before, and then skips whole cycles.

use std::collections::VecDeque;

use num_bigint::{BigInt, BigUint};

use super::{Cycle, CycleWatch};
use crate::base::{Engine, Result};
use crate::engine::ranged::Patches;
use crate::engine::tiles::Tiles;
use crate::engine::{Gauge, Measurement, Stepper, Watch, advance_and_measure};
use crate::tree::Pattern;

/// With fewer generations than this before an edge is in reach, a run on the plane is not worth starting.
const LEAST_CLEARANCE: u64 = 256;
/// The generations in a first leg on tiles.
const FIRST_LEG: u64 = 1024;
/// The generations in each leg on patches, which is enough to pay for a tree at its end.
const PATCH_LEG: u64 = 32;

pub(super) struct Bounded {
    engine: Engine,
    leg: Leg,
    /// The generations that the leg has still to go.
    remaining: BigUint,
    /// The generations stepped, which leaves out those skipped.
    generation: BigUint,
    /// It sees the start of each leg, until there is a cycle.
    finder: CycleWatch,
    cycle: Option<Cycle>,
}

enum Leg {
    /// Between two legs.
    Rest(Pattern),
    Plane(Box<dyn Stepper>),
    /// With its length. It ends early where the tiles have the hash of the finder's mark.
    Tiles(Box<Tiles>, u64),
    /// For a rule that tiles do not run.
    Patches(Box<Patches>),
}

impl Bounded {
    /// `engine` is the one for legs on the plane. [`Engine::Tiles`] has none of those.
    pub fn new(pattern: &Pattern, engine: Engine) -> Self {
        let (remaining, generation, finder, cycle) = Default::default();
        Self { engine, leg: Leg::Rest(pattern.clone()), remaining, generation, finder, cycle }
    }

    fn start_leg(&mut self) -> Result<()> {
        let pattern = self.pattern()?;
        // Most runs have only one leg, and should not pay for a mark.
        if self.cycle.is_none() && self.generation != BigUint::ZERO {
            self.cycle = self.finder.visit(&pattern, &self.generation)?;
        }
        let (clearance, earlier) = (clearance(&pattern), std::mem::replace(&mut self.leg, Leg::Rest(pattern.clone())));
        if clearance >= LEAST_CLEARANCE && self.engine != Engine::Tiles {
            drop(earlier);
            self.leg = Leg::Plane(self.engine.start_unbounded(&pattern)?);
            self.remaining = (1u64 << clearance.ilog2()).into();
            return Ok(());
        }
        if !Tiles::supports(pattern.universe()) {
            let patches = if let Leg::Patches(patches) = earlier { patches } else { Box::new(Patches::new(&pattern)?) };
            (self.leg, self.remaining) = (Leg::Patches(patches), PATCH_LEG.into());
            return Ok(());
        }
        // Between two moves of the mark the legs are of one length, so that a drifting pattern is seen in the same phase.
        let is_mark = self.cycle.is_none() && self.finder.is_marked_at(&self.generation);
        let (mut tiles, length) = match earlier {
            Leg::Tiles(tiles, length) => (tiles, length.saturating_mul(if is_mark { 2 } else { 1 })),
            _ => (Box::new(Tiles::new(&pattern)?), FIRST_LEG),
        };
        if is_mark || self.cycle.is_some() {
            tiles.stop_at = is_mark.then(|| tiles.hash());
        }
        (self.leg, self.remaining) = (Leg::Tiles(tiles, length), length.into());
        Ok(())
    }

    /// Skips as many whole cycles as are wanted, if that is any, and says how many generations they are.
    fn skip_cycles(&mut self, wanted: &BigUint) -> Result<Option<BigUint>> {
        let Some(cycle) = self.cycle.as_ref().filter(|cycle| cycle.period <= *wanted) else { return Ok(None) };
        let (count, skipped) = (BigInt::from(wanted / &cycle.period), wanted - wanted % &cycle.period);
        if cycle.moves() {
            let (dx, dy) = (&cycle.shift.0 * &count, &cycle.shift.1 * &count);
            (self.leg, self.remaining) = (Leg::Rest(self.pattern()?.translate(dx, dy)?), BigUint::ZERO);
        }
        Ok(Some(skipped))
    }
}

impl Stepper for Bounded {
    fn advance(&mut self, wanted: &BigUint, watch: &mut Watch<'_>) -> Result<BigUint> {
        if self.remaining == BigUint::ZERO {
            self.start_leg()?;
        }
        if let Some(skipped) = self.skip_cycles(wanted)? {
            return Ok(skipped);
        }
        let done = match &mut self.leg {
            Leg::Rest(_) => unreachable!("a leg has been started"),
            Leg::Plane(stepper) => stepper.advance(wanted.min(&self.remaining), watch)?,
            Leg::Patches(patches) => patches.advance(wanted, watch)?,
            Leg::Tiles(tiles, _) => tiles.advance(wanted.min(&self.remaining), watch)?,
        };
        self.generation += &done;
        self.remaining -= &done;
        // Equal hashes prove nothing, so the patterns are compared as the next leg starts.
        if matches!(&self.leg, Leg::Tiles(tiles, _) if tiles.stop_at == Some(tiles.hash())) {
            self.remaining = BigUint::ZERO;
        }
        Ok(done)
    }

    fn pattern(&mut self) -> Result<Pattern> {
        match &mut self.leg {
            Leg::Rest(pattern) => Ok(pattern.clone()),
            Leg::Plane(stepper) => stepper.pattern(),
            Leg::Patches(patches) => patches.pattern(),
            Leg::Tiles(tiles, _) => tiles.pattern(),
        }
    }

    fn measure(&mut self, gauge: &Gauge) -> Result<Measurement> {
        match &mut self.leg {
            Leg::Plane(stepper) => stepper.measure(gauge),
            Leg::Tiles(tiles, _) => tiles.measure(gauge),
            _ => gauge.read(&self.pattern()?),
        }
    }

    /// No cycle can be skipped while every generation is wanted, so it is all one leg on tiles.
    fn measure_ahead(
        &mut self,
        wanted: u64,
        gauge: &Gauge,
        series: &mut VecDeque<Measurement>,
        watch: &mut Watch<'_>,
    ) -> Result<u64> {
        if !matches!(self.leg, Leg::Tiles(..)) {
            let pattern = self.pattern()?;
            let Ok(tiles) = Tiles::new(&pattern) else {
                return advance_and_measure(self, wanted, gauge, series, watch);
            };
            self.leg = Leg::Tiles(Box::new(tiles), FIRST_LEG);
        }
        let Leg::Tiles(tiles, _) = &mut self.leg else { unreachable!("it has just been made") };
        let done = tiles.measure_ahead(wanted, gauge, series, watch)?;
        (self.generation, self.remaining) = (&self.generation + done, BigUint::ZERO);
        Ok(done)
    }

    fn engine(&self) -> Engine {
        match &self.leg {
            Leg::Plane(stepper) => stepper.engine(),
            _ => Engine::Tiles,
        }
    }
}

/// How many generations the edges cannot touch.
fn clearance(pattern: &Pattern) -> u64 {
    let Some(bounds) = pattern.bounds() else { return u64::MAX };
    let rule = pattern.universe().rule();
    let sides =
        [(rule.grid().columns(), bounds.x(), bounds.width()), (rule.grid().rows(), bounds.y(), bounds.height())];
    let gaps = sides.into_iter().filter_map(|(span, first, size)| {
        span.map(|span| (first - span.start).min(span.end - first - BigInt::from(size.clone())))
    });
    gaps.min().and_then(|gap| u64::try_from(gap).ok()).unwrap_or(0) / u64::from(rule.reach())
}
