//! What is measured of a generation.

use num_bigint::BigUint;

use crate::base::{Rect, Result};
use crate::tree::Pattern;

/// What [`Runner::measure`](crate::Runner::measure) gives besides the population, and which cells count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Gauge {
    pub(crate) region: Option<Rect>,
    pub(crate) has_bounds: bool,
    pub(crate) has_states: bool,
}

/// The size of a pattern in one generation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Measurement {
    /// The cells that differ from the background.
    pub population: BigUint,
    /// The smallest rectangle around them, if that was asked for and there are any.
    pub bounds: Option<Rect>,
    /// The cells in state 1, state 2 and so on, if they were asked for and the rule has more than two states.
    pub states: Vec<BigUint>,
}

impl Gauge {
    /// The population of the whole pattern, and nothing else.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts only the cells inside a rectangle, if one is given.
    pub fn region(self, region: impl Into<Option<Rect>>) -> Self {
        Self { region: region.into(), ..self }
    }

    /// Adds the bounds.
    pub fn with_bounds(self) -> Self {
        Self { has_bounds: true, ..self }
    }

    /// Adds the population of each state.
    pub fn with_states(self) -> Self {
        Self { has_states: true, ..self }
    }

    /// Measures a pattern as it is.
    pub fn read(&self, pattern: &Pattern) -> Result<Measurement> {
        let has_states = self.has_states && pattern.universe().rule().states() > 2;
        let cells = match &self.region {
            Some(region) if self.has_bounds || has_states => &pattern.crop(region)?,
            Some(region) => return Ok(Measurement { population: pattern.population_in(region), ..Default::default() }),
            None => pattern,
        };
        let states = if has_states { cells.population_by_state().split_off(1) } else { Vec::new() };
        let population = if has_states { states.iter().sum() } else { cells.population() };
        Ok(Measurement { population, bounds: self.has_bounds.then(|| cells.bounds()).flatten(), states })
    }
}
