//! A run that can be kept in any structure and sent to another thread.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;

use super::lookout::Lookout;
use super::{Cycle, Runner};
use crate::base::{Engine, Progress};
use crate::engine::{Device, Gauge, Measurement, Stepper};
use crate::tree::Pattern;

/// A [`Runner`] without its limits and hooks, which may borrow. Unlike a runner it is `Send`.
pub struct Paused {
    pattern: Pattern,
    generations: BigUint,
    engine: Engine,
    device: Option<Arc<dyn Device>>,
    stepper: Option<Box<dyn Stepper>>,
    progress: Progress,
    lookout: Option<Lookout>,
    cycle: Option<Cycle>,
    gauge: Gauge,
    series: VecDeque<Measurement>,
    measured: u64,
}

impl Runner<'_> {
    /// Keeps the engine's state, and all that it has learnt.
    pub fn pause(self) -> Paused {
        let Self {
            pattern, generations, engine, device, stepper, watch, lookout, cycle, gauge, series, measured, ..
        } = self;
        Paused {
            pattern,
            generations,
            engine,
            device,
            stepper,
            progress: watch.progress,
            lookout,
            cycle,
            gauge,
            series,
            measured,
        }
    }
}

impl Paused {
    /// As [`Runner::pattern`].
    pub fn pattern(&self) -> &Pattern {
        &self.pattern
    }

    /// As [`Runner::generations`].
    pub fn generations(&self) -> &BigUint {
        &self.generations
    }

    /// The run as it was, with no limit.
    pub fn resume<'a>(self) -> Runner<'a> {
        let Self { pattern, generations, engine, device, stepper, progress, lookout, cycle, gauge, series, measured } =
            self;
        let mut runner = Runner {
            generations,
            engine,
            device,
            stepper,
            lookout,
            cycle,
            gauge,
            series,
            measured,
            ..Runner::new(&pattern)
        };
        runner.watch.progress = Progress { elapsed: Default::default(), ..progress };
        runner
    }
}

impl fmt::Debug for Paused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Paused").field("generations", &self.generations).finish_non_exhaustive()
    }
}
