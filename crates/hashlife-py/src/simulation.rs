//! A run that keeps its engine's state between calls. `hashlife.Simulation` wraps it.

use std::sync::{Arc, Mutex, PoisonError};

use hashlife_core::{BigUint, Gauge, Measurement, Paused, Runner};
use pyo3::prelude::*;

use crate::blocking::blocking;
use crate::device::gpu;
use crate::error::{Result, invalid};
use crate::pattern::Pattern;
use crate::universe::Home;
use crate::values::{self, Int, Region};

#[pyclass(frozen, module = "hashlife._native")]
pub struct Run {
    home: Arc<Home>,
    run: Mutex<Option<Paused>>,
}

impl Run {
    /// `work` is given the generations from where the run is to `goal`.
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        goal: Int,
        work: impl FnOnce(&mut Runner<'_>, BigUint) -> hashlife_core::Result<T> + Send,
    ) -> Result<T> {
        blocking(py, |_| {
            let (goal, mut run) =
                (goal.count("a generation")?, self.run.lock().unwrap_or_else(PoisonError::into_inner));
            let mut runner = run
                .take()
                .ok_or_else(|| invalid("the simulation has failed"))?
                .resume()
                .budget(&hashlife_core::Budget::current());
            let gap = (&goal).max(&runner.position()) - runner.position();
            let outcome = work(&mut runner, gap);
            *run = Some(runner.pause());
            Ok(outcome?)
        })
    }
}

#[pymethods]
impl Run {
    #[new]
    fn new(py: Python<'_>, pattern: &Pattern, rect: Option<Region>, engine: &str, device: &str) -> Result<Self> {
        let gauge = Gauge::new().region(rect.map(|rect| rect.0)).with_bounds().with_states();
        let run = Runner::new(&pattern.value)
            .engine(values::engine(engine)?)
            .device(gpu(py, device)?.device())
            .gauge(gauge)
            .pause();
        Ok(Self { home: pattern.home.clone(), run: Mutex::new(Some(run)) })
    }

    fn population(&self, py: Python<'_>, generation: Int) -> Result<Int> {
        self.with(py, generation, |runner, gap| Ok(runner.measure(gap)?.population.clone().into()))
    }

    /// The bounds, and the populations of the states from 1 on if there are several.
    fn measure(&self, py: Python<'_>, generation: Int) -> Result<(Option<Region>, Vec<BigUint>)> {
        let Measurement { bounds, states, .. } =
            self.with(py, generation, |runner, gap| runner.measure(gap).cloned())?;
        Ok((bounds.map(Region), states))
    }

    fn pattern(&self, py: Python<'_>, generation: Int) -> Result<Pattern> {
        Ok(Pattern::in_home(&self.home, self.with(py, generation, |runner, gap| runner.step(gap).cloned())?))
    }
}
