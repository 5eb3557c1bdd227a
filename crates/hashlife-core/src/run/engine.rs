//! Starts an engine on a pattern.

use super::auto::Auto;
use super::bounded::Bounded;
use crate::base::{Engine, Error, Result};
use crate::engine::Stepper;
use crate::engine::hashlife::{Ramp, torus};
use crate::engine::naive::Naive;
use crate::engine::streamlife::Weave;
use crate::engine::tiles::Tiles;
use crate::kernel::MOST_REACH;
use crate::tree::Pattern;

impl Engine {
    pub(super) fn start(self, pattern: &Pattern) -> Result<Box<dyn Stepper>> {
        let rule = pattern.universe().rule();
        rule.check_grid().map_err(|error| Error::Unsupported(error.to_string()))?;
        let is_patched = match self {
            Self::Auto | Self::Hashlife => rule.reach() > MOST_REACH,
            Self::Tiles => !Tiles::supports(pattern.universe()),
            Self::StreamLife => rule.reach() > MOST_REACH && rule.grid().is_bounded(),
            Self::Naive | Self::Other(_) => false,
        };
        if is_patched {
            return Ok(Box::new(Bounded::new(pattern, Self::Tiles)));
        }
        if matches!(self, Self::Naive | Self::Other(_)) || !rule.grid().is_bounded() {
            return self.start_unbounded(pattern);
        }
        let engine = if self == Self::StreamLife { Self::Hashlife } else { self };
        if engine != Self::Tiles && torus::sides(rule).is_some() {
            return engine.start_unbounded(pattern);
        }
        Ok(Box::new(Bounded::new(pattern, engine)))
    }

    /// Starts an engine by itself. Hashlife takes any grid but a [`torus`] for the infinite plane.
    pub(super) fn start_unbounded(self, pattern: &Pattern) -> Result<Box<dyn Stepper>> {
        Ok(match self {
            Self::Hashlife => Box::new(Ramp::new(pattern.clone())),
            Self::StreamLife if Weave::supports(pattern.universe()) => Box::new(Ramp::new(Weave::new(pattern)?)),
            Self::StreamLife => return Err(Error::Unsupported("the streamlife engine runs only B3/S23".into())),
            Self::Tiles => Box::new(Tiles::new(pattern)?),
            Self::Auto => Box::new(Auto::new(pattern.clone())),
            Self::Naive => Box::new(Naive::new(pattern)?),
            Self::Other(name) => return Err(Error::Unsupported(format!("the engine {name} needs its stepper"))),
        })
    }
}
