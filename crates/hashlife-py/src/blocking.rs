//! Runs the engine without the GIL, and stops it when a signal handler raises.
//!
//! Whatever makes a pattern must go through [`blocking`], however quick it is: it may wait for the universe's lock,
//! whose holder needs the GIL to look for signals.

use std::cell::Cell;
use std::sync::{Arc, OnceLock};

use hashlife_core::{BigUint, Budget, CancelToken};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::error::Result;

thread_local! {
    /// Whether this thread is running Python code from inside the engine, which then holds a universe's lock.
    static IN_HOOK: Cell<bool> = const { Cell::new(false) };
}

/// The way back to Python from one call. The first exception cancels the token, and is what the call raises.
#[derive(Clone, Default)]
pub struct Signals {
    pub token: CancelToken,
    raised: Arc<OnceLock<PyErr>>,
}

impl Signals {
    /// Runs the handlers of pending signals and then `also`.
    fn attend(&self, also: impl FnOnce(Python<'_>) -> PyResult<()>) {
        if self.token.is_cancelled() {
            return;
        }
        IN_HOOK.set(true);
        // An interpreter that is shutting down has no use for the result.
        let outcome = Python::try_attach(|py| py.check_signals().and_then(|()| also(py)));
        IN_HOOK.set(false);
        if let Err(error) = outcome.unwrap_or_else(|| Err(PyRuntimeError::new_err("Python is shutting down"))) {
            self.raised.get_or_init(|| error);
            self.token.cancel();
        }
    }

    pub fn check(&self) {
        self.attend(|_| Ok(()));
    }

    /// A budget that a signal ends, and so does a time limit in seconds.
    pub fn budget(&self, seconds: Option<f64>) -> Result<Budget> {
        self.reporting(seconds, None)
    }

    /// The same, with the user's callback for the generations completed.
    pub fn reporting(&self, seconds: Option<f64>, callback: Option<Py<PyAny>>) -> Result<Budget> {
        let signals = self.clone();
        let budget = Budget::new()
            .cancel_token(self.token.clone())
            .on_progress(move |now| signals.report(callback.as_ref(), &now.generations));
        Ok(crate::values::time_limit(seconds)?.into_iter().fold(budget, Budget::time_limit))
    }

    /// [`Self::check`], and then the user's callback if there is one.
    pub fn report(&self, callback: Option<&Py<PyAny>>, generations: &BigUint) {
        self.attend(|py| callback.map_or(Ok(()), |callback| callback.call1(py, (generations,)).map(drop)));
    }
}

pub fn blocking<T: Send>(py: Python<'_>, work: impl FnOnce(&Signals) -> Result<T> + Send) -> Result<T> {
    if IN_HOOK.get() {
        let message = "a progress callback or signal handler cannot work on patterns while the engine waits for it";
        return Err(PyRuntimeError::new_err(message).into());
    }
    let signals = Signals::default();
    let budget = signals.budget(None)?;
    let result = py.detach(|| budget.apply(|| work(&signals)));
    signals.raised.get().map_or(result, |error| Err(error.clone_ref(py).into()))
}
