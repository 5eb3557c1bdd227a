//! When an endless stream of objects can meet something.
//!
//! A stream is taken to be solid: its source lets go of a copy at every instant. Whether two streams overlap is then a
//! set of linear inequalities in the generation and the two copies' delays, and the delays are eliminated from it.

use num_integer::Integer;

use crate::object::{Interval, Track, Velocity, axes};

/// With a larger common period, the coefficients could overflow.
const LONGEST_PERIOD: i128 = 1 << 24;

/// The copies of a track that a moving source lets go of from generation `start` on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    /// The first copy.
    pub track: Track,
    pub source: Velocity,
    pub start: i64,
}

/// The two delays and the generation, times whole coefficients, add up to no more than a bound.
type Inequality = ([i128; 3], f64);

impl Sweep {
    /// A single thing, from `start` on.
    pub fn single(track: Track, start: i64) -> Self {
        Self { track, source: track.velocity, start }
    }

    /// When something of this may be close enough to something of `other` to interact.
    pub fn encounter(&self, other: &Self) -> Option<Interval> {
        let velocities = [self.track.velocity, self.source, other.track.velocity, other.source];
        let period = velocities.iter().fold(1, |period, velocity| i128::from(velocity.period).lcm(&period));
        let (mut first, mut last) = (self.start.max(other.start) as f64, f64::INFINITY);
        if period > LONGEST_PERIOD {
            return Some((first, last));
        }
        let [ours, our_source, theirs, their_source] = velocities
            .map(|velocity| axes(velocity.shift).map(|shift| i128::from(shift) * period / i128::from(velocity.period)));
        let mut system: Vec<Inequality> = vec![
            ([-1, 0, 0], 0.0),
            ([0, -1, 0], 0.0),
            ([1, 0, -1], -self.start as f64),
            ([0, 1, -1], -other.start as f64),
        ];
        for axis in 0..4 {
            let lead = [our_source[axis] - ours[axis], theirs[axis] - their_source[axis], ours[axis] - theirs[axis]];
            system.push((lead, (other.track.greatest[axis] - self.track.least[axis]) * period as f64));
            system.push((lead.map(|c| -c), (self.track.greatest[axis] - other.track.least[axis]) * period as f64));
        }
        for ([.., factor], bound) in eliminate(&eliminate(&system, 0), 1) {
            match factor {
                0 if bound < 0.0 => return None,
                0 => {}
                1.. => last = last.min(bound / factor as f64),
                _ => first = first.max(bound / factor as f64),
            }
        }
        (first <= last).then_some((first, last))
    }
}

/// What a system says of the other variables, by Fourier and Motzkin's method.
fn eliminate(system: &[Inequality], variable: usize) -> Vec<Inequality> {
    let with_sign = |sign: i128| system.iter().filter(move |row| row.0[variable].signum() == sign);
    let sum = |upper: &Inequality, lower: &Inequality| {
        let divisor = upper.0[variable].gcd(&lower.0[variable]);
        let (a, b) = (-lower.0[variable] / divisor, upper.0[variable] / divisor);
        let (p, q) = (a as f64 * upper.1, b as f64 * lower.1);
        (std::array::from_fn(|i| a * upper.0[i] + b * lower.0[i]), p + q + 4.0 * f64::EPSILON * (p.abs() + q.abs()))
    };
    let sums = with_sign(1).flat_map(|upper| with_sign(-1).map(move |lower| sum(upper, lower)));
    sums.chain(with_sign(0).copied()).collect()
}
