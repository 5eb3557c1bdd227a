//! When a run moves to a device, and when the processor gets another turn. All times are in seconds.

/// A device is started only for a run that has at least this much left to do.
const START: f64 = 2.0;
/// A run that has taken this long is no short command, whatever it does next.
const PATIENCE: f64 = 1.0;
/// Before that, its speed is trusted for this many generations, since it may soon settle.
const FORESIGHT: f64 = 1000.0;
/// The processor's speed is the best of so many windows of this length, since its engine spends some on trials.
const WINDOWS: usize = 4;
const WINDOW: f64 = 0.025;
/// The cells in a second that a device is taken to step until it has been timed, and its least time for a generation.
const ASSUMED_SPEED: f64 = 1e12;
const LATENCY: f64 = 2e-6;
/// How much faster than the processor a device must promise to be.
const ADVANTAGE: f64 = 1.5;
/// The device's shortest turn.
const FIRST_TURN: f64 = 0.25;
/// Its turn is this many times as long as the processor's, as a move, and as a copy of its cells.
const SHARE: f64 = 16.0;
/// Its cells are copied at most this often, in case it is lost.
const COPY_INTERVAL: f64 = 2.0;

#[derive(Default)]
pub(super) struct Policy {
    /// The time of the whole run, and of the present turn.
    total: f64,
    turn: f64,
    /// The least length of the present turn.
    least_turn: f64,
    /// The generations and the time of the processor's last steps.
    window: (f64, f64),
    /// Its generations in a second in the last windows, from the oldest.
    rates: Vec<f64>,
    /// The best of them, each time that a window is full.
    rate: Option<f64>,
    /// The device's best speed in its latest turn, in cells a second.
    speed: Option<f64>,
    /// The time that it takes to copy the cells to or from the device, and the time since that was done.
    copy: f64,
    since_copy: f64,
}

impl Policy {
    pub fn stepped_on_cpu(&mut self, generations: f64, time: f64) {
        (self.total, self.turn) = (self.total + time, self.turn + time);
        self.window = (self.window.0 + generations, self.window.1 + time);
        self.rate = None;
        if self.window.1 >= WINDOW {
            let (done, time) = std::mem::take(&mut self.window);
            self.rates.push(done / time);
            self.rates.drain(..self.rates.len().saturating_sub(WINDOWS));
            self.rate = self.rates.iter().copied().reduce(f64::max).filter(|_| self.rates.len() == WINDOWS);
        }
    }

    pub fn stepped_on_device(&mut self, cells: f64, time: f64) {
        // The first step pays for compiling the device's programs.
        if self.speed.is_some() {
            (self.total, self.turn, self.since_copy) = (self.total + time, self.turn + time, self.since_copy + time);
        }
        self.speed = Some(self.speed.unwrap_or(0.0).max(cells / time));
    }

    /// Whether the processor has just been timed, and has had its turn.
    pub fn may_move(&self) -> bool {
        self.rate.is_some() && self.turn >= self.least_turn
    }

    /// Whether a busy run on the processor is long enough to look at the device. `remaining` is `None` if it is unknown,
    /// and the run is then taken to be half done.
    pub fn is_long(&self, remaining: Option<f64>) -> bool {
        let Some(rate) = self.rate else { return false };
        let trusted = if self.total >= PATIENCE { f64::INFINITY } else { FORESIGHT };
        let left = remaining.map_or(self.total, |remaining| remaining.min(trusted) / rate);
        left >= if self.speed.is_some() { 4.0 * self.copy } else { START }
    }

    /// Whether the device should be faster, on a frame of this area.
    pub fn device_wins(&self, area: f64) -> bool {
        let time = (area / self.speed.unwrap_or(ASSUMED_SPEED)).max(LATENCY);
        self.rate.is_some_and(|rate| ADVANTAGE * time * rate < 1.0)
    }

    /// The run stays on the processor, for as long again.
    pub fn stayed(&mut self) {
        self.least_turn = 2.0 * self.turn;
    }

    pub fn moved_to_device(&mut self) {
        (self.turn, self.least_turn, self.speed) = (0.0, self.total.max(FIRST_TURN), None);
    }

    /// Whether the processor should have a turn. Only it can tell that the pattern has gone quiet, or can be skipped.
    pub fn is_cpus_turn(&self, remaining: f64, area: f64) -> bool {
        let Some(rate) = self.speed.map(|speed| speed / area) else { return false };
        let is_slower = self.turn >= FIRST_TURN && self.rate.is_some_and(|own| rate < own);
        remaining / rate > self.turn && (is_slower || self.turn >= self.least_turn.max(SHARE * self.copy))
    }

    pub fn moved_to_cpu(&mut self) {
        (self.least_turn, self.turn, self.window, self.rate) = (self.turn / SHARE, 0.0, (0.0, 0.0), None);
        self.rates.clear();
    }

    pub fn is_copy_due(&self) -> bool {
        self.since_copy >= COPY_INTERVAL.max(SHARE * self.copy)
    }

    pub fn copied(&mut self, time: f64) {
        (self.copy, self.since_copy) = (time, 0.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(generations: f64, time: f64) -> Policy {
        let mut policy = Policy::default();
        (0..WINDOWS).for_each(|_| policy.stepped_on_cpu(generations / WINDOWS as f64, time / WINDOWS as f64));
        policy
    }

    #[test]
    fn a_run_that_may_end_within_a_second_is_not_long() {
        assert!(!after(100.0, 0.1).is_long(Some(800.0)));
        // A small soup may settle, however far it is to be run.
        assert!(!after(5000.0, 0.5).is_long(Some(1e12)));
        assert!(!after(5000.0, 1.5).is_long(None));
    }

    #[test]
    fn a_slow_run_is_long_at_once_and_another_after_a_second() {
        assert!(after(16.0, 0.1).is_long(Some(10_000.0)));
        assert!(after(10_000.0, 1.0).is_long(Some(1e12)));
        assert!(after(10_000.0, 2.5).is_long(None));
    }

    #[test]
    fn a_device_that_proves_slower_does_not_get_the_run_back() {
        let mut policy = after(100.0, 1.0);
        assert!(policy.device_wins(1e8) && !policy.device_wins(1e11));
        policy.moved_to_device();
        (0..2).for_each(|_| policy.stepped_on_device(1e9, 0.3));
        assert!(policy.is_cpus_turn(1e4, 1e8) && !policy.is_cpus_turn(5.0, 1e8));
        policy.moved_to_cpu();
        // A trial of another engine does not make the processor seem slow.
        [20.0, 20.0, 20.0, 1.0].into_iter().for_each(|generations| policy.stepped_on_cpu(generations, 0.2));
        assert!(policy.is_long(Some(1e4)) && !policy.device_wins(1e8));
    }
}
