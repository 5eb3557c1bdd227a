//! Guesses the period of a large spaceship from when its front and its back look the same again.
//!
//! The cells beyond some depth cannot reach an edge in as many generations, so each end is cut off and run alone. Its tip
//! is remembered for a few generations in a row, and then looked at once in as many.

use num_bigint::{BigInt, Sign};
use num_integer::Integer;

use super::Sighting;
use crate::base::{Budget, Engine, Rect, Result};
use crate::run::Runner;
use crate::tree::Pattern;

/// The longest period that is looked for, in turn, with the generations that are remembered for it.
const WATCHES: [(u32, u32); 3] = [(256, 16), (4096, 32), (16_384, 128)];
/// The depth of an end that must come back.
const TIP: u32 = 256;

/// The side of a pattern that faces along an axis, towards greater coordinates or not.
#[derive(Clone, Copy)]
pub(super) struct End {
    axis: usize,
    is_far: bool,
}

impl End {
    /// The first column or row of a rectangle, or the one after its last.
    fn edge(self, bounds: &Rect) -> BigInt {
        let (first, length) = [(bounds.x(), bounds.width()), (bounds.y(), bounds.height())][self.axis];
        if self.is_far { first + BigInt::from(length.clone()) } else { first.clone() }
    }

    /// The cells of a pattern that are within `depth` of this end.
    fn cut(self, pattern: &Pattern, depth: u32) -> Result<Pattern> {
        let Some(bounds) = pattern.bounds() else { return Ok(pattern.clone()) };
        let start = self.edge(&bounds) - if self.is_far { depth } else { 0 };
        pattern.crop(&match self.axis {
            0 => Rect::new(start, bounds.y().clone(), depth, bounds.height().clone()),
            _ => Rect::new(bounds.x().clone(), start, bounds.width().clone(), depth),
        })
    }

    /// The least period, up to `longest`, after which the tip is the same but has moved.
    fn period(self, pattern: &Pattern, (longest, stride): (u32, u32)) -> Result<Option<u32>> {
        let runner = |generations| {
            let end = self.cut(pattern, TIP + generations)?;
            Result::<_>::Ok(Runner::new(&end).engine(Engine::Hashlife).budget(&Budget::current()).without_lookout())
        };
        let tip = |pattern: &Pattern| self.cut(pattern, TIP).map(|tip| (tip.population(), tip));
        let (mut near, mut far) = (runner(2 * stride)?, runner(longest)?);
        let tips = Result::<Vec<_>>::from_iter((0..stride).map(|done| tip(near.step(done.min(1))?)))?;
        for generation in (stride..=longest).step_by(stride as usize) {
            let (population, now) = tip(far.step(stride)?)?;
            for (then, (_, tip)) in (0..stride).zip(&tips).rev().filter(|entry| entry.1.0 == population) {
                if tip.shift_onto(&now)?.is_some_and(|(dx, dy)| [dx, dy][self.axis] != BigInt::ZERO) {
                    return Ok(Some(generation - then));
                }
            }
        }
        Ok(None)
    }
}

/// The front of a pattern whose two ends have gone the same way, quickly enough for its period to be found.
pub(super) fn front(earlier: &Sighting, now: &Sighting) -> Option<End> {
    let moved = |end: End| end.edge(&now.bounds) - end.edge(&earlier.bounds);
    let moves = [0, 1].map(|axis| [false, true].map(|is_far| moved(End { axis, is_far })));
    let distance = |[near, far]: &[BigInt; 2]| {
        if near.sign() == far.sign() { near.magnitude().min(far.magnitude()).clone() } else { 0u8.into() }
    };
    let axis = usize::from(distance(&moves[1]) > distance(&moves[0]));
    let is_quick =
        distance(&moves[axis]) * WATCHES[WATCHES.len() - 1].0 >= (&now.generation - &earlier.generation) * 4u8;
    is_quick.then_some(End { axis, is_far: moves[axis][0].sign() == Sign::Plus })
}

/// The common period of both ends.
pub(super) fn period(now: &Sighting, front: End) -> Result<Option<u32>> {
    let (back, length) =
        (End { is_far: !front.is_far, ..front }, [now.bounds.width(), now.bounds.height()][front.axis]);
    for watch in WATCHES.into_iter().filter(|&watch| watch == WATCHES[0] || *length > (4 * watch.0).into()) {
        if let Some(period) = front.period(&now.pattern, watch)? {
            return Ok(Some(back.period(&now.pattern, watch)?.map_or(period, |other| period.lcm(&other))));
        }
    }
    Ok(None)
}
