//! Decides whether the other threads pay, by timing a little work without them.
//!
//! Threads that share their cores with other programs hold each other up, and one alone may then be faster than all.
//! So every so often the other way gets a trial, between two windows of the way in use. The work itself changes pace, so
//! one trial proves little unless the gap is wide, and the verdict is a running mean. The more a trial costs, the later
//! comes the next. Threads that hardly wait for each other need none.

use std::time::{Duration, Instant};

/// The length of a measurement: a few of the system's time slices.
const WINDOW: Duration = Duration::from_millis(10);
/// One thread is at its best before it has lost its core, so if it is far behind by then, its trial ends. It gets a
/// trial at once when the threads have waited for so long.
const BRIEF_TRIAL: Duration = Duration::from_millis(2);
/// A ratio of speeds that needs no second look.
const WIDE_GAP: f64 = 1.5;
/// The most that one window counts for, as the logarithm of a ratio of speeds.
const MOST_GAIN: f64 = 1.0;
/// Threads that wait for less than this share of the time are faster than one.
const LITTLE_WAITING: f64 = 0.2;
/// A rest is so many times as long as the time that a trial loses. It doubles while the verdict stands.
const PATIENCE: [u32; 2] = [24, 192];

/// A thread that shows no progress for this long has lost its core.
pub(super) const STALL: Duration = Duration::from_micros(500);

/// Waits for other threads without sleeping, since waking takes far longer than they need, unless one has stalled.
pub(super) fn spin_until(is_over: impl Fn() -> bool) {
    let since = Instant::now();
    while !is_over() && since.elapsed() < STALL {
        std::hint::spin_loop();
    }
}

/// The speeds are in work a second.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Phase {
    /// Timing the way that is in use.
    #[default]
    Before,
    /// Timing the other way.
    Trial {
        before: f64,
    },
    /// Timing the way in use again.
    After {
        before: f64,
        trial: f64,
    },
    Rest(Duration),
}

/// It reads no clock: the engine tells it what was done, and in what time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Throttle {
    /// The running mean of the logarithm of how many times as fast all threads are as one.
    gain: f64,
    phase: Phase,
    patience: u32,
    /// Of the present phase.
    work: u64,
    time: Duration,
    /// By how much the waiting has exceeded [`LITTLE_WAITING`] since the last rest began, in seconds.
    excess_waiting: f64,
}

impl Throttle {
    /// Whether the next work should be done on all threads.
    pub fn is_parallel(&self) -> bool {
        self.prefers_all() != matches!(self.phase, Phase::Trial { .. })
    }

    /// How long the next work may take before it is recorded.
    pub fn stretch(&self) -> Duration {
        self.time_left().min(if self.phase == Phase::Before { BRIEF_TRIAL } else { Duration::MAX })
    }

    fn time_left(&self) -> Duration {
        (if let Phase::Rest(length) = self.phase { length } else { WINDOW }).saturating_sub(self.time)
    }

    /// [`Self::record`] for work that was done on one thread.
    pub fn record_alone(&mut self, work: u64, time: Duration) {
        self.record(work, time, time);
    }

    /// Takes note of work that could have been done either way, and was done as [`Self::is_parallel`] said. The mean
    /// thread was `idle` for a part of the time.
    pub fn record(&mut self, work: u64, time: Duration, idle: Duration) {
        (self.work, self.time) = (self.work + work, self.time + time);
        self.excess_waiting += idle.as_secs_f64() - LITTLE_WAITING * time.as_secs_f64();
        let speed = self.work.max(1) as f64 / self.time.as_secs_f64();
        let is_hopeless = matches!(self.phase, Phase::Trial { before } if WIDE_GAP * speed < before);
        let is_held_up = self.phase == Phase::Before && self.excess_waiting > BRIEF_TRIAL.as_secs_f64();
        let ends_early = self.prefers_all() && (is_held_up || is_hopeless && self.time >= BRIEF_TRIAL);
        if !(self.time_left().is_zero() || ends_early) {
            return;
        }
        self.phase = match self.phase {
            Phase::Rest(_) => Phase::Before,
            Phase::Before if self.excess_waiting < 0.0 => {
                self.gain = self.gain.midpoint(MOST_GAIN);
                self.rest(4 * WINDOW)
            }
            Phase::Before => Phase::Trial { before: speed },
            Phase::Trial { before } if is_hopeless || speed > WIDE_GAP * before => self.judge(speed / before),
            Phase::Trial { before } => Phase::After { before, trial: speed },
            Phase::After { before, trial } => self.judge(trial / (before * speed).sqrt()),
        };
        (self.work, self.time) = (0, Duration::ZERO);
    }

    fn prefers_all(&self) -> bool {
        self.gain >= 0.0
    }

    /// Takes note that the other way was `ratio` times as fast.
    fn judge(&mut self, ratio: f64) -> Phase {
        let preferred_all = self.prefers_all();
        let gain = if preferred_all { -ratio.ln() } else { ratio.ln() };
        self.gain = self.gain.midpoint(gain.clamp(-MOST_GAIN, MOST_GAIN));
        self.patience = if ratio > 1.0 { PATIENCE[0] } else { (2 * self.patience).clamp(PATIENCE[0], PATIENCE[1]) };
        // Changing ways costs something too, because the other cores' caches have the wrong data.
        let lost = self.time.min(WINDOW).mul_f64(1.0 - ratio.min(ratio.recip())).max(BRIEF_TRIAL);
        self.rest(lost * self.patience)
    }

    fn rest(&mut self, length: Duration) -> Phase {
        self.excess_waiting = 0.0;
        Phase::Rest(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The work done in `milliseconds`, of which one thread does 100 in each and all do `parallel`.
    fn work_in(throttle: &mut Throttle, milliseconds: u64, parallel: u64) -> u64 {
        let each = |_| {
            let work = if throttle.is_parallel() { parallel } else { 100 };
            throttle.record_alone(work, Duration::from_millis(1));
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
    fn threads_that_hardly_wait_are_never_tried_against_one() {
        let mut throttle = Throttle::default();
        for _ in 0..1000 {
            throttle.record(100, Duration::from_millis(1), Duration::from_micros(100));
            assert!(throttle.is_parallel());
        }
    }

    #[test]
    fn work_that_speeds_up_is_not_taken_for_a_win_of_the_trial() {
        let (mut throttle, mut pace) = (Throttle::default(), 1000.0);
        let mut is_parallel = || {
            let is_parallel = throttle.is_parallel();
            pace *= 1.03;
            throttle.record_alone((pace * if is_parallel { 1.2 } else { 1.0 }) as u64, Duration::from_millis(1));
            is_parallel
        };
        assert!((0..300).filter(|_| is_parallel()).count() >= 270);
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
