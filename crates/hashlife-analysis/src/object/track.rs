//! Where a periodic thing can be at any time, and when two of them can meet.
//!
//! Places are bounded along four axes: x, y, x + y and x − y. Every answer errs on the side of a meeting.

use num_integer::Integer;

use super::orbit::Orbit;
use crate::cells::Point;

/// Room for rounding, in cells and as a share of a coordinate.
const SLACK: f64 = 1e-3;
const RELATIVE_SLACK: f64 = 4e-15;

/// The first and last generation of something. Either can be infinite.
pub(crate) type Interval = (f64, f64);

pub(crate) fn axes(point: Point) -> [i64; 4] {
    [point.x, point.y, point.x + point.y, point.x - point.y]
}

/// A `shift` in each `period`, in lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Velocity {
    pub shift: Point,
    pub period: i64,
}

impl Velocity {
    pub const REST: Self = Self { shift: Point::new(0, 0), period: 1 };

    pub fn new(shift: Point, period: usize) -> Self {
        let divisor = shift.x.gcd(&shift.y).gcd(&(period as i64));
        Self { shift: Point::new(shift.x / divisor, shift.y / divisor), period: period as i64 / divisor }
    }
}

/// An octagon that moves at a steady velocity, and always holds every cell that can see a thing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Track {
    /// Its edges in generation 0.
    pub least: [f64; 4],
    pub greatest: [f64; 4],
    pub velocity: Velocity,
    speeds: [f64; 4],
}

impl Track {
    /// One that holds nothing yet.
    pub fn new(velocity: Velocity) -> Self {
        let speeds = axes(velocity.shift).map(|shift| shift as f64 / velocity.period as f64);
        Self { least: [f64::MAX; 4], greatest: [f64::MIN; 4], velocity, speeds }
    }

    pub fn of(orbit: &Orbit, reach: i64) -> Self {
        let mut track = Self::new(Velocity::new(orbit.shift, orbit.period()));
        for (phase, cells) in (0..).zip(&orbit.phases) {
            cells.points().for_each(|at| track.hold(at, phase, reach));
        }
        track
    }

    /// Widens it to hold all within `reach` of a cell in one generation.
    pub fn hold(&mut self, at: Point, generation: i64, reach: i64) {
        for (axis, (at, margin)) in axes(at).into_iter().zip([reach, reach, 2 * reach, 2 * reach]).enumerate() {
            let moved = self.speeds[axis] * generation as f64;
            let slack = SLACK + RELATIVE_SLACK * (moved.abs() + at.abs() as f64);
            self.least[axis] = self.least[axis].min((at - margin) as f64 - moved - slack);
            self.greatest[axis] = self.greatest[axis].max((at + margin) as f64 - moved + slack);
        }
    }

    /// Widens it to hold another track in one generation, and so in all if they have the same velocity.
    pub fn include(&mut self, other: &Self, generation: i64) {
        for axis in 0..4 {
            let moved = (other.speeds[axis] - self.speeds[axis]) * generation as f64;
            self.least[axis] = self.least[axis].min(other.least[axis] + moved);
            self.greatest[axis] = self.greatest[axis].max(other.greatest[axis] + moved);
        }
    }

    /// The track of a copy that was at `place` instead of the origin in `generation` instead of 0.
    pub fn placed(mut self, place: Point, generation: i64) -> Self {
        for (axis, at) in axes(place).into_iter().enumerate() {
            let moved = self.speeds[axis] * generation as f64;
            let slack = RELATIVE_SLACK * (moved.abs() + at.abs() as f64);
            self.least[axis] += at as f64 - moved - slack;
            self.greatest[axis] += at as f64 - moved + slack;
        }
        self
    }

    pub fn is_moving(&self) -> bool {
        self.velocity != Velocity::REST
    }

    /// When the two things may be close enough to interact.
    pub fn encounter(&self, other: &Self) -> Option<Interval> {
        // Most pairs are apart along an axis on which they keep their distance, and that needs no division.
        let is_apart = |axis: usize| {
            let has_gap = (self.least[axis] > other.greatest[axis]) | (self.greatest[axis] < other.least[axis]);
            has_gap & (other.speeds[axis] == self.speeds[axis])
        };
        if (0..4).fold(false, |any, axis| any | is_apart(axis)) {
            return None;
        }
        let (mut first, mut last) = (f64::NEG_INFINITY, f64::INFINITY);
        for axis in 0..4 {
            // They are close on this axis while `other`'s motion relative to `self` lies between these.
            let (low, high) = (self.least[axis] - other.greatest[axis], self.greatest[axis] - other.least[axis]);
            let speed = other.speeds[axis] - self.speeds[axis];
            if speed != 0.0 {
                let error = RELATIVE_SLACK * (1.0 + self.speeds[axis].abs() / speed.abs());
                let (a, b) = (low / speed, high / speed);
                let slack = error * a.abs().max(b.abs());
                (first, last) = (first.max(a.min(b) - slack), last.min(a.max(b) + slack));
            }
        }
        (first <= last).then_some((first, last))
    }
}
