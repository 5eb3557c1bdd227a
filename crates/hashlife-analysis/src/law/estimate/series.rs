//! Populations at ascending generations, and the stretches of them that an estimate looks at.

use std::f64::consts::LN_2;

use hashlife_core::BigUint;
use num_traits::{FromPrimitive, ToPrimitive};

use super::classes::FEWEST_POINTS;
use super::curve::LogPoint;

/// A stretch is thinned to about this many points, evenly spaced in log t.
const MOST_POINTS: f64 = 400.0;

/// A generation and its population.
pub(crate) type Count<'a> = (&'a BigUint, &'a BigUint);

pub(crate) fn ln(n: &BigUint) -> f64 {
    let dropped = n.bits().saturating_sub(64);
    (n >> dropped).to_f64().unwrap_or(f64::MAX).ln() + dropped as f64 * LN_2
}

pub(super) fn exp(ln: f64) -> Option<BigUint> {
    let dropped = (ln / LN_2 - 64.0).max(0.0).floor();
    Some(BigUint::from_f64((ln - dropped * LN_2).exp().round())? << dropped as u64)
}

/// The counts from generation T^`share` on, where T is the last, or as many more as a fit needs.
pub(super) fn since<'a, 'b>(counts: &'a [Count<'b>], share: f64) -> &'a [Count<'b>] {
    let start = counts.last().map_or(0.0, |last| share * ln(last.0));
    let first = counts.partition_point(|count| ln(count.0) < start - 1e-9);
    &counts[first.min(counts.len().saturating_sub(FEWEST_POINTS))..]
}

/// The later half of the counts on a logarithmic scale.
pub(super) fn later_half(counts: &[Count<'_>]) -> Vec<LogPoint> {
    let (history, wanted) = (since(counts, 0.25), since(counts, 0.5).len());
    let Some(least) = history.iter().map(|count| count.1).min() else { return Vec::new() };
    let mut most = least;
    let point = |&(t, y): &Count<'_>| LogPoint { t: ln(t), y: ln(y), scale: 0.0 };
    let mut points = Vec::new();
    for count in history {
        most = most.max(count.1);
        points.push(LogPoint { scale: ln(&(most - least + 1u8)), ..point(count) });
    }
    // Without earlier counts, the population has hardly moved at the first few.
    let least_scale = points[points.len() / 8 + usize::from(points.len() > 1)].scale;
    points.drain(..history.len() - wanted);
    points.iter_mut().for_each(|point| point.scale = point.scale.max(least_scale));
    let gap = (points[points.len() - 1].t - points[0].t) / MOST_POINTS;
    if points.len() as f64 > MOST_POINTS {
        points.dedup_by(|point, kept| point.t - kept.t < gap);
    }
    points
}

/// Where the population falls by more than half of its height and then climbs again: the index of each lowest count.
///
/// Heights are measured from the least population of the last three quarters.
pub(crate) fn dips(counts: &[Count<'_>]) -> Vec<usize> {
    let Some(floor) = since(counts, 0.25).iter().map(|count| count.1).min() else { return Vec::new() };
    let height = |index: usize| counts[index].1.max(floor) - floor + 1u8;
    let (mut dips, mut peak, mut lowest) = (Vec::new(), 0, None);
    for index in 0..counts.len() {
        match lowest {
            None if height(index) * 2u8 < height(peak) => lowest = Some(index),
            None if height(index) > height(peak) => peak = index,
            Some(dip) if height(index) < height(dip) => lowest = Some(index),
            Some(dip) if height(index) > height(dip) * 2u8 && height(index) * 2u8 > height(peak) => {
                dips.push(dip);
                (peak, lowest) = (index, None);
            }
            _ => {}
        }
    }
    dips
}

/// The greatest population by the middle of the series and by its end, less the least, as logarithms.
pub(crate) fn heights(counts: &[Count<'_>]) -> [f64; 2] {
    let history = since(counts, 0.25);
    let floor = history.iter().map(|count| count.1).min().unwrap_or(&BigUint::ZERO);
    let early = &history[..(history.len() - since(counts, 0.5).len()).max(history.len() / 3)];
    [early, history].map(|counts| ln(&(counts.iter().map(|count| count.1).max().unwrap_or(floor) - floor + 1u8)))
}

/// Whether the population keeps falling back from ever greater heights.
pub(crate) fn is_toothed(counts: &[Count<'_>]) -> bool {
    let (middle, [before, after]) = (counts.len() - since(counts, 0.5).len(), heights(counts));
    after - before > 1.25f64.ln() && dips(counts).last().is_some_and(|&dip| dip >= middle)
}
