//! Guesses the period of a large spaceship from how its front and its back advance.
//!
//! The cells beyond some depth cannot reach an edge in as many generations, so each end is cut off and run alone.

use num_bigint::{BigInt, Sign};
use num_integer::Integer;

use super::Sighting;
use crate::base::{Budget, Rect, Result};
use crate::engine::Gauge;
use crate::run::Runner;

/// The generations for which an end is watched, in turn. A period must show two and a half times.
const WATCHES: [u32; 3] = [640, 4608, 32_768];

/// The common period of both ends of a pattern that has moved.
pub(super) fn period(earlier: &Sighting, now: &Sighting) -> Result<Option<u32>> {
    let moves = [0, 1]
        .map(|axis| [false, true].map(|is_far| edge(&now.bounds, axis, is_far) - edge(&earlier.bounds, axis, is_far)));
    let distance = |[near, far]: &[BigInt; 2]| {
        if near.sign() == far.sign() { near.magnitude().min(far.magnitude()).clone() } else { 0u8.into() }
    };
    let axis = usize::from(distance(&moves[1]) > distance(&moves[0]));
    // What moves more slowly has too long a period to be watched.
    let is_quick = distance(&moves[axis]) * WATCHES[WATCHES.len() - 1] >= (&now.generation - &earlier.generation) * 8u8;
    let length = [now.bounds.width(), now.bounds.height()][axis];
    for watch in WATCHES.into_iter().filter(|&watch| is_quick && (watch == WATCHES[0] || *length > (4 * watch).into()))
    {
        let is_front_far = moves[axis][0].sign() == Sign::Plus;
        if let Some(front) = period_of_end(now, axis, is_front_far, watch)? {
            return Ok(Some(period_of_end(now, axis, !is_front_far, watch)?.map_or(front, |back| front.lcm(&back))));
        }
    }
    Ok(None)
}

/// The first column or row of a rectangle, or the one after its last.
fn edge(bounds: &Rect, axis: usize, is_far: bool) -> BigInt {
    let (first, length) = [(bounds.x(), bounds.width()), (bounds.y(), bounds.height())][axis];
    if is_far { first + BigInt::from(length.clone()) } else { first.clone() }
}

/// The least period after which the edge has always moved by the same amount, which is not 0.
fn period_of_end(now: &Sighting, axis: usize, is_far: bool, watch: u32) -> Result<Option<u32>> {
    let (bounds, start) = (&now.bounds, edge(&now.bounds, axis, is_far) - if is_far { watch } else { 0 });
    let end = match axis {
        0 => Rect::new(start, bounds.y().clone(), watch, bounds.height().clone()),
        _ => Rect::new(bounds.x().clone(), start, bounds.width().clone(), watch),
    };
    let mut runner = Runner::new(&now.pattern.crop(&end)?).budget(&Budget::current()).gauge(Gauge::new().with_bounds());
    let mut places = Vec::new();
    for _ in 0..watch {
        let Some(bounds) = &runner.measure(1u8)?.bounds else { return Ok(None) };
        places.push(i64::try_from(edge(bounds, axis, is_far)).unwrap_or(0));
    }
    let repeats = |&period: &usize| {
        let shift = places[period] - places[0];
        shift != 0 && places.iter().zip(&places[period..]).all(|(before, after)| after - before == shift)
    };
    Ok((1..=2 * places.len() / 5).find(repeats).map(|period| period as u32))
}
