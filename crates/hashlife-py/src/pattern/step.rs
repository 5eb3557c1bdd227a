//! Advancing, and the subscripts that share its brackets.

use hashlife_core::{BigInt, Rect, Runner, Stop};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PySlice, PyTuple};

use super::Pattern;
use crate::blocking::blocking;
use crate::device::gpu;
use crate::error::{MemoryLimitError, Result, TimeLimitError, invalid};
use crate::values::{self, Int};

#[pymethods]
impl Pattern {
    /// The pattern after `generations`, which `p[generations]` also gives.
    ///
    /// When `time_limit` seconds are over it raises TimeLimitError, and when the universe's memory does not suffice
    /// MemoryLimitError. Both hold the last completed `pattern` and its `generations`. `progress` is called about ten
    /// times a second with the generations completed. `engine` is auto, hashlife, streamlife, tiles or naive.
    /// `device` is auto, cpu or gpu.
    #[pyo3(signature = (generations, *, time_limit=None, engine="auto", progress=None, device="auto"))]
    fn advance(
        &self,
        py: Python<'_>,
        generations: Int,
        time_limit: Option<f64>,
        engine: &str,
        progress: Option<Py<PyAny>>,
        device: &str,
    ) -> Result<Self> {
        let (engine, device) = (values::engine(engine)?, gpu(py, device)?.device());
        let (stop, last, done) = blocking(py, |signals| {
            let mut runner = Runner::new(&self.value)
                .engine(engine)
                .device(device)
                .budget(&signals.reporting(time_limit, progress)?);
            Ok((runner.advance(generations.0)?, runner.pattern().clone(), runner.generations().clone()))
        })?;
        let last = Self::in_home(&self.home, last);
        let message = |limit| format!("the {limit} limit was reached after {done} generations");
        match stop {
            Stop::Done => Ok(last),
            Stop::TimeLimit => Err(TimeLimitError::new_err((message("time"), last, done.clone())).into()),
            _ => Err(MemoryLimitError::new_err((message("memory"), last, done.clone())).into()),
        }
    }

    fn __getitem__(&self, py: Python<'_>, key: &Bound<'_, PyAny>) -> Result<Py<PyAny>> {
        let usage = |_| PyTypeError::new_err("use p[generations], p[x, y] or p[x0:x1, y0:y1], with integers");
        if !key.is_instance_of::<PyTuple>() {
            return Ok(self.advance(py, key.extract().map_err(usage)?, None, "auto", None, "auto")?.into_py_any(py)?);
        }
        if let Ok((Int(x), Int(y))) = key.extract() {
            return Ok(self.value.get(x, y).into_py_any(py)?);
        }
        let (columns, rows): (Bound<'_, PyAny>, Bound<'_, PyAny>) = key.extract().map_err(usage)?;
        let far = BigInt::from(1) << self.value.quadtree().level();
        let ((x, width), (y, height)) = (span(&columns, &far)?, span(&rows, &far)?);
        Ok(self.derive(py, |value| value.crop(&Rect::new(x, y, width, height)))?.into_py_any(py)?)
    }
}

/// The start and length of a slice or of a single line. An open end is `far` from the origin.
fn span(key: &Bound<'_, PyAny>, far: &BigInt) -> Result<(BigInt, BigInt)> {
    if !key.is_instance_of::<PySlice>() {
        return Ok((key.extract::<Int>()?.0, 1.into()));
    }
    let part = |name| key.getattr(name)?.extract::<Option<Int>>().map(|number| number.map(|number| number.0));
    if part("step")?.is_some_and(|step| step != 1.into()) {
        return Err(invalid("a slice of a pattern cannot have a step"));
    }
    let start = part("start")?.unwrap_or_else(|| -far);
    let length = part("stop")?.unwrap_or_else(|| far.clone()) - &start;
    Ok((start, length))
}
