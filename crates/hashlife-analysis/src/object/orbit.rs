//! A periodic object, as the list of its phases.

use hashlife_core::{Pattern, Rule};
use num_integer::Integer;

use crate::Result;
use crate::cells::{Cells, Point};
use crate::step::{BlockTable, Control, Words};

/// The most cells, summed over its phases, that an orbit holds.
pub(crate) const MOST_ORBIT_CELLS: usize = 1 << 22;

/// A shape is traced without a universe for this many generations, while it has at most this many cells.
const SMALL: (usize, usize) = (64, 256);

/// The generations after which the rule is the same again: 2 in a B0 rule without S8, and usually 1.
pub(crate) fn beat(rule: &Rule) -> usize {
    if rule.alternates() { 2 } else { 1 }
}

/// The phases of one period. After the last comes the first, moved by `shift`.
#[derive(Clone, Debug)]
pub(crate) struct Orbit {
    pub phases: Vec<Cells>,
    pub shift: Point,
}

impl Orbit {
    /// The orbit of a pattern that comes back within `generations`, unless it has more than [`MOST_ORBIT_CELLS`].
    pub fn trace(pattern: &Pattern, generations: usize, control: &Control) -> Result<Option<Self>> {
        let Some((period, shift)) = control.first_return(pattern, generations)? else { return Ok(None) };
        let (mut cursor, mut memory) = (control.memoized().cursor(pattern, 0u8), control.reserve(0)?);
        let (mut phases, mut total) = (Vec::new(), 0usize);
        for phase in 0..period {
            let now = cursor.seek(&phase.into())?;
            let population = usize::try_from(now.population()).unwrap_or(usize::MAX);
            total = total.saturating_add(population);
            if population == 0 || total > MOST_ORBIT_CELLS {
                return Ok(None);
            }
            memory.cover((total + population) * Cells::BYTES)?;
            let Some(cells) = Cells::of(now) else { return Ok(None) };
            phases.push(cells);
        }
        Ok(Some(Self { phases, shift }))
    }

    /// What [`Self::trace`] gives for a shape in an even generation, if that is plain while it is small.
    pub fn trace_small(shape: &Cells, generations: usize, blocks: &BlockTable, beat: usize) -> Option<Option<Self>> {
        let mut phases = vec![(1..=SMALL.1).contains(&shape.len()).then(|| Words::of(shape.points()))?];
        for generation in 1..=generations.min(SMALL.0) {
            let next = phases[generation - 1].next(blocks, generation % 2 == 0);
            let population = Some(next.population()).filter(|&population| population <= SMALL.1)?;
            let may_be_back = population == shape.len() && generation % beat == 0;
            if let Some(shift) = may_be_back.then(|| shape.shift_onto(&next.cells())).flatten() {
                return Some(Some(Self { phases: phases.iter().map(Words::cells).collect(), shift }));
            } else if generation >= 2 && next == phases[generation - 2] {
                return Some(None);
            }
            phases.push(next);
        }
        (generations <= SMALL.0).then_some(None)
    }

    /// The cells of all its phases together.
    pub fn weight(&self) -> usize {
        self.phases.iter().map(Cells::len).sum()
    }

    pub fn period(&self) -> usize {
        self.phases.len()
    }

    /// The phase at a generation, which may be negative, and how far it has moved by then.
    pub fn locate(&self, generation: i64) -> (&Cells, Point) {
        let (laps, phase) = generation.div_mod_floor(&(self.period() as i64));
        (&self.phases[phase as usize], self.shift * laps)
    }

    pub fn at(&self, generation: i64) -> Cells {
        let (cells, shift) = self.locate(generation);
        cells.shifted(shift)
    }

    /// The same motion at its least period, starting from its least shape at the origin. That makes what is derived
    /// from it independent of the generation at which it was met. With it come the place and phase of that shape here.
    pub fn canonical(&self, rule: &Rule) -> (Self, Point, i64) {
        let (beat, shape) = (beat(rule), |phase: usize| self.phases[phase].shifted(-self.phases[phase].anchor(rule)));
        let mut divisors = (beat..self.period()).step_by(beat).filter(|&d| self.period().is_multiple_of(d));
        let shorter = divisors.find(|&d| shape(d) == shape(0));
        let (period, shift) = shorter
            .map_or((self.period(), self.shift), |d| (d, self.phases[d].anchor(rule) - self.phases[0].anchor(rule)));
        let first = (0..period).step_by(beat).min_by_key(|&phase| shape(phase)).unwrap_or(0);
        let place = self.phases[first].anchor(rule);
        let phases = (first..first + period).map(|t| self.at(t as i64).shifted(-place)).collect();
        (Self { phases, shift }, place, first as i64)
    }

    /// Its least period and shift as an observer sees them. In a rule `A|B` those can be half of the orbit's.
    pub fn visible(&self, rule: &Rule) -> (usize, Point) {
        let (half, shift) = (self.period() / 2, Point::new(self.shift.x / 2, self.shift.y / 2));
        let repeats = |phase: usize| self.at((phase + half) as i64) == self.phases[phase].shifted(shift);
        let is_move = || rule.tiling().allows_shift(&shift.x.into(), &shift.y.into());
        let is_halved = rule.hides_its_phase() && half % 2 == 1 && is_move() && (0..self.period()).all(repeats);
        if is_halved { (half, shift) } else { (self.period(), self.shift) }
    }

    pub fn has_velocity_of(&self, other: &Self) -> bool {
        self.shift * other.period() as i64 == other.shift * self.period() as i64
    }
}

#[cfg(test)]
mod tests {
    use hashlife_core::Universe;

    use super::*;

    #[test]
    fn a_small_shape_has_the_orbit_that_the_engine_finds() {
        let mut random = fastrand::Rng::with_seed(2);
        for rule in ["B3/S23", "B368/S245", "B013468/S02", "B026/S1", "B2/S34H"] {
            let universe = Universe::new(rule.parse().unwrap()).unwrap();
            let (blocks, mut periodic) = (BlockTable::of(universe.rule()).unwrap(), 0);
            for _ in 0..300 {
                let start = universe.pattern((0..7).map(|_| (random.i64(0..4), random.i64(0..4)))).unwrap();
                let (pattern, period) = (start.advance(2 * random.u8(..8)).unwrap(), random.usize(1..20));
                let shape = Cells::of(&pattern).unwrap();
                let Some(small) = Orbit::trace_small(&shape, period, &blocks, beat(universe.rule())) else { continue };
                let [small, large] = [small, Orbit::trace(&pattern, period, &Control::new()).unwrap()];
                periodic += usize::from(small.is_some());
                assert_eq!(
                    small.map(|orbit| (orbit.phases, orbit.shift)),
                    large.map(|orbit| (orbit.phases, orbit.shift))
                );
            }
            assert!(periodic > 0, "{rule}");
        }
    }
}
