//! Decides whether the other threads pay, by timing a little work without them.
//!
//! Threads that share their cores with other programs hold each other up, and one alone may then be faster than all.
//! So every so often the two ways are timed one after the other, and the faster is kept. Each trial that changes nothing
//! makes the next come later.

use std::time::Duration;

/// The length of a measurement: a few of the system's time slices.
const WINDOW: Duration = Duration::from_millis(10);
/// The most windows between two trials.
const LONGEST_REST: u32 = 128;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Phase {
    /// Timing the way that is in use.
    #[default]
    Baseline,
    /// Timing the other way, against this much work a second.
    Trial(f64),
    Rest,
}

/// It reads no clock: the engine tells it what was done, and in what time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Throttle {
    prefers_one: bool,
    phase: Phase,
    /// The windows in a rest.
    rest: u32,
    work: u64,
    time: Duration,
}

impl Throttle {
    /// Whether the next work should be done on all threads.
    pub fn is_parallel(&self) -> bool {
        self.prefers_one == matches!(self.phase, Phase::Trial(_))
    }

    /// For how long that holds.
    pub fn time_left(&self) -> Duration {
        (WINDOW * if self.phase == Phase::Rest { self.rest } else { 1 }).saturating_sub(self.time)
    }

    /// Takes note of work that could have been done either way, and was done as [`Self::is_parallel`] said.
    pub fn record(&mut self, work: u64, time: Duration) {
        (self.work, self.time) = (self.work + work, self.time + time);
        if !self.time_left().is_zero() {
            return;
        }
        let rate = std::mem::take(&mut self.work) as f64 / std::mem::take(&mut self.time).as_secs_f64();
        self.phase = match self.phase {
            Phase::Rest => Phase::Baseline,
            Phase::Baseline => Phase::Trial(rate),
            Phase::Trial(baseline) => {
                // The work may have changed between the two windows, so a change is soon tried again.
                self.rest = if rate > baseline { 4 } else { (4 * self.rest).clamp(8, LONGEST_REST) };
                self.prefers_one ^= rate > baseline;
                Phase::Rest
            }
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The work done in `milliseconds`, of which one thread does 100 in each and all do `parallel`.
    fn work_in(throttle: &mut Throttle, milliseconds: u64, parallel: u64) -> u64 {
        let each = |_| {
            let work = if throttle.is_parallel() { parallel } else { 100 };
            throttle.record(work, Duration::from_millis(1));
            work
        };
        (0..milliseconds).map(each).sum()
    }

    #[test]
    fn a_second_comes_within_a_twentieth_of_the_faster_way() {
        for parallel in [0, 25, 90, 110, 180, 3000] {
            let work = work_in(&mut Throttle::default(), 1000, parallel);
            assert!(work >= 950 * parallel.max(100), "{work} where all threads do {parallel}");
        }
    }

    #[test]
    fn threads_are_given_up_and_taken_again_as_the_machine_changes() {
        let mut throttle = Throttle::default();
        for parallel in [180, 25, 180] {
            let work = work_in(&mut throttle, 60_000, parallel);
            assert!(work >= 57_000 * parallel.max(100), "{work} where all threads do {parallel}");
        }
    }
}
