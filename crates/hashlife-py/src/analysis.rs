//! Analysis. Results cross as the JSON that the command prints, and `hashlife._records` gives them types.

use hashlife_analysis::{Analyzer, Control, RulesFor};
use pyo3::prelude::*;

use crate::blocking::{Signals, blocking};
use crate::error::Result;
use crate::pattern::Pattern;
use crate::values::{self, Int};

/// The keywords that all analyses have.
#[derive(FromPyObject)]
pub struct ControlArgs(Option<f64>, String, Option<Py<PyAny>>);

impl ControlArgs {
    pub fn control(self, signals: &Signals) -> Result<Control> {
        let Self(seconds, engine, progress) = self;
        Ok(Control::new().engine(values::engine(&engine)?).budget(signals.reporting(seconds, progress)?))
    }
}

#[pyfunction]
pub fn analyze(
    py: Python<'_>,
    pattern: &Pattern,
    period: Option<Int>,
    max_generations: Option<Int>,
    max_population: Option<Int>,
    limits: ControlArgs,
) -> Result<String> {
    blocking(py, |signals| {
        let mut analyzer = Analyzer::new().control(limits.control(signals)?);
        if let Some(generations) = max_generations {
            analyzer = analyzer.max_generations(generations.count("max_generations")?);
        }
        if let Some(population) = max_population {
            analyzer = analyzer.max_population(population.count("max_population")?);
        }
        let analysis = match period {
            Some(period) => analyzer.check_period(&pattern.value, period.count("a period")?),
            None => analyzer.analyze(&pattern.value),
        };
        Ok(serde_json::to_string(&analysis?)?)
    })
}

#[pyfunction]
pub fn rewind(py: Python<'_>, pattern: &Pattern, generations: Int, limits: ControlArgs) -> Result<Pattern> {
    let earlier = blocking(py, |signals| {
        Ok(hashlife_analysis::rewind(&pattern.value, generations.count("generations")?, &limits.control(signals)?)?)
    })?;
    Ok(Pattern::in_home(&pattern.home, earlier))
}

#[pyfunction]
pub fn rules_for(py: Python<'_>, pattern: &Pattern, generations: Int, limits: ControlArgs) -> Result<String> {
    blocking(py, |signals| {
        Ok(serde_json::to_string(&RulesFor::new(
            &pattern.value,
            generations.count("generations")?,
            &limits.control(signals)?,
        )?)?)
    })
}
