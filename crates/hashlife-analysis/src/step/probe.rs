//! Measures a pattern at ascending generations.

use std::sync::Arc;

use hashlife_core::{BigUint, Device, Gauge, Measurement, Pattern, Rect, Runner};

use super::control::{Control, Cursor};
use crate::Result;

/// Generations here count from the start of the pattern, not from its file's own generation.
pub(crate) struct Probe {
    runner: Runner<'static>,
    control: Control,
    /// The generation at which the runner started, and the last that was asked for.
    first: BigUint,
    generation: BigUint,
}

impl Probe {
    /// One for the population, from where a cursor is.
    pub fn new(cursor: &Cursor, region: Option<&Rect>) -> Self {
        Self::with(cursor, Gauge::new().region(region.cloned()), BigUint::ZERO)
    }

    /// One that will go on for about `generations`.
    pub fn with(cursor: &Cursor, gauge: Gauge, generations: BigUint) -> Self {
        let (control, first) = (cursor.control().clone(), cursor.generation().clone());
        let runner = control.runner(cursor.pattern(), &first).gauge(gauge).expect(generations);
        Self { runner, control, generation: first.clone(), first }
    }

    pub fn device(self, device: Option<Arc<dyn Device>>) -> Self {
        Self { runner: self.runner.device(device), ..self }
    }

    #[inline]
    pub fn measure(&mut self, generation: &BigUint) -> Result<&Measurement> {
        let gap = generation - std::mem::replace(&mut self.generation, generation.clone());
        Ok(self.runner.measure(gap)?)
    }

    pub fn population(&mut self, generation: &BigUint) -> Result<BigUint> {
        Ok(self.measure(generation)?.population.clone())
    }

    /// The populations of `count` consecutive generations.
    pub fn populations(&mut self, first: &BigUint, count: usize) -> Result<Vec<BigUint>> {
        (0..count).map(|i| self.population(&(first + i))).collect()
    }

    /// Whether [`Self::pattern`] would cost no steps.
    pub fn is_at_rest(&self) -> bool {
        self.runner.lead() == 0
    }

    /// The pattern that was measured last.
    pub fn pattern(&mut self) -> Result<&Pattern> {
        Ok(self.runner.step(0)?)
    }

    /// A cursor at the last generation that was measured, or after a limit at the last that can be had.
    pub fn cursor(&mut self) -> Cursor {
        let _ = self.pattern();
        self.control.cursor(self.runner.pattern(), &self.first + self.runner.generations())
    }
}
