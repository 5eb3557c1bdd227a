//! When to step and how far: playing, the speed, and the generation that has been asked for.

use std::time::{Duration, Instant};

use hashlife_core::{BigUint, MAX_LEVEL};

use super::timeline::Seek;

pub(crate) struct Clock {
    pub is_playing: bool,
    pub step: BigUint,
    /// It outlasts a run that gives way to an edit.
    pub goal: Option<BigUint>,
    /// Steps a second.
    rate: f64,
    due: Instant,
}

impl Clock {
    /// If it starts by playing, the first generation is shown for as long as any other.
    pub fn new(is_playing: bool, rate: f64, step: BigUint) -> Self {
        Self { is_playing, step, goal: None, rate, due: Instant::now() + interval(rate) }
    }

    pub fn play(&mut self) {
        (self.is_playing, self.goal, self.due) = (true, None, Instant::now());
    }

    pub fn go_to(&mut self, goal: BigUint) {
        (self.is_playing, self.goal, self.due) = (false, Some(goal), Instant::now());
    }

    pub fn stop(&mut self) {
        (self.is_playing, self.goal) = (false, None);
    }

    /// Lets nothing fall due for `time`.
    pub fn hold(&mut self, time: Duration) {
        self.due = Instant::now() + time;
    }

    pub fn rate(&self) -> f64 {
        self.rate
    }

    pub fn set_rate(&mut self, rate: f64) {
        (self.rate, self.due) = (rate, self.due.min(Instant::now() + interval(rate)));
    }

    /// Takes the next larger power of two as the step.
    pub fn double_step(&mut self) {
        self.step = BigUint::from(1u32) << self.step.bits().min(u64::from(MAX_LEVEL) - 1);
    }

    /// Takes the next smaller power of two as the step, if there is one.
    pub fn halve_step(&mut self) {
        self.step = BigUint::from(1u32) << (&self.step - 1u32).bits().saturating_sub(1);
    }

    /// How long it is until there is something to run, if there will be.
    pub fn wait(&self) -> Option<Duration> {
        (self.is_playing || self.goal.is_some()).then(|| self.due.saturating_duration_since(Instant::now()))
    }

    /// What to run now.
    pub fn next(&mut self) -> Option<Seek> {
        self.wait().filter(Duration::is_zero)?;
        if let Some(goal) = &self.goal {
            return Some(Seek::To(goal.clone()));
        }
        // Counting from when it was due keeps the rate true, but time that was lost is not made up.
        self.due = (self.due + interval(self.rate)).max(Instant::now());
        Some(Seek::Step(self.step.clone()))
    }
}

fn interval(rate: f64) -> Duration {
    Duration::from_secs_f64(1.0 / rate)
}
