//! Population and size over time, and the law that they follow.

mod estimate;
mod finding;
mod law;
mod sampler;
mod sawtooth;
mod schedule;
mod summary;

use std::fmt;

use std::sync::Arc;

use hashlife_core::{BigUint, Device, Gauge, Measurement, Pattern, Rect, Stop};

pub use finding::Finding;
pub use schedule::Schedule;
pub use summary::Summary;

use crate::law::Sample;
use crate::step::{Control, Probe};
use crate::{Error, Result};

/// Measures how a pattern grows.
///
/// ```
/// use hashlife_analysis::{Growth, Schedule};
///
/// let gun = hashlife_io::Reader::new().open("gun")?.pattern;
/// let growth = Growth::new(&gun);
/// let samples: Vec<_> = growth.samples(Schedule::logarithmic(0u8, 1u64 << 40)?).collect::<Result<_, _>>()?;
/// assert_eq!(samples.last().unwrap().population, 183_251_938_004u64.into());
/// assert_eq!(growth.law(&samples)?.law.unwrap().to_string(), "t/6 + c[t mod 30]");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Growth {
    pattern: Pattern,
    generation: BigUint,
    region: Option<Rect>,
    effort: u64,
    control: Control,
    device: Option<Arc<dyn Device>>,
}

impl Growth {
    /// Measures all of `pattern`, taken to be at generation 0.
    pub fn new(pattern: &Pattern) -> Self {
        Self {
            pattern: pattern.clone(),
            generation: BigUint::ZERO,
            region: None,
            effort: 1,
            control: Control::new(),
            device: None,
        }
    }

    /// Says which generation the pattern is at. Schedules, samples and laws count from the same zero.
    pub fn generation(mut self, generation: impl Into<BigUint>) -> Self {
        self.generation = generation.into();
        self
    }

    /// Counts only the cells inside a rectangle.
    pub fn region(mut self, region: Rect) -> Self {
        self.region = Some(region);
        self
    }

    /// Multiplies the longest period that [`Self::law`] looks for, and the work and time that it may take. The default is 1.
    pub fn effort(mut self, effort: u32) -> Self {
        self.effort = effort.max(1).into();
        self
    }

    /// Sets the engine and the limits.
    pub fn control(mut self, control: Control) -> Self {
        self.control = control;
        self
    }

    /// Lets a [device](hashlife_core::Runner::device) step and count for [`Self::samples`].
    pub fn device(mut self, device: Option<Arc<dyn Device>>) -> Self {
        self.device = device;
        self
    }

    /// Whether the grid has finitely many cells. The population is then bounded, and Hashlife skips nothing.
    fn is_finite(&self) -> bool {
        self.pattern.universe().rule().grid().rect().is_some()
    }

    /// The samples, each computed when it is asked for.
    pub fn samples(&self, schedule: Schedule) -> Samples {
        let gauge = Gauge::new().region(self.region.clone()).with_bounds().with_states();
        let end = schedule.dense_end().max(&self.generation) - &self.generation;
        let probe = Probe::with(&self.control.cursor(&self.pattern, 0u8), gauge, end).device(self.device.clone());
        Samples { probe, first: self.generation.clone(), schedule: Some(schedule), stop: Stop::Done }
    }
}

/// The samples of a [`Schedule`]. They end early at an error or a limit.
pub struct Samples {
    probe: Probe,
    first: BigUint,
    schedule: Option<Schedule>,
    stop: Stop,
}

impl Samples {
    /// The limit that ended the samples, or else [`Stop::Done`].
    pub fn stop(&self) -> Stop {
        self.stop
    }

    fn sample(&mut self, generation: BigUint) -> Result<Sample> {
        if generation < self.first {
            let cause = format!("generation {generation} is past: the pattern is at generation {}", self.first);
            return Err(Error::Invalid(cause));
        }
        let Measurement { population, bounds, states } = self.probe.measure(&(&generation - &self.first))?.clone();
        Ok(Sample { generation, population, bounds, states })
    }
}

impl Iterator for Samples {
    type Item = Result<Sample>;

    fn next(&mut self) -> Option<Self::Item> {
        let generation = self.schedule.as_mut()?.next()?;
        let halt = match self.sample(generation) {
            Ok(sample) => return Some(Ok(sample)),
            Err(halt) => halt,
        };
        self.schedule = None;
        halt.into_stop().map(|stop| self.stop = stop).err().map(Err)
    }
}

impl fmt::Debug for Samples {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Samples").field("schedule", &self.schedule).field("stop", &self.stop).finish_non_exhaustive()
    }
}
