//! The engines, and what the driver asks of each.

use std::fmt;

use num_bigint::BigUint;

use super::auto::Auto;
use super::naive::Naive;
use super::ramp::Ramp;
use super::{Halt, Watch};
use crate::bounded::Bounded;
use crate::hashlife::Weave;
use crate::tiles::Tiles;
use crate::{Error, Pattern, Result};

/// An algorithm that advances patterns. All give the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Measures as it goes, and changes to whichever of the others is fastest.
    #[default]
    Auto,
    /// Memoized supersteps, for patterns that repeat themselves in space or time.
    Hashlife,
    /// Hashlife that keeps opposite streams of gliders apart, for self-constructors in B3/S23.
    StreamLife,
    /// Every generation of every tile that has not settled, for soups and exploding rules.
    Tiles,
    /// Cell by cell, with no code in common with the others. It is very slow, and serves to check them.
    Naive,
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Hashlife => "hashlife",
            Self::StreamLife => "streamlife",
            Self::Tiles => "tiles",
            Self::Naive => "naive",
        })
    }
}

/// An engine at work on one pattern, in whatever form suits it.
pub(crate) trait Stepper {
    /// Advances by at least one generation and at most `wanted`, and says by how many. It should return within about
    /// a second, and poll `watch` if it takes more than a millisecond or so. An error leaves it where it was.
    fn advance(&mut self, wanted: &BigUint, watch: &mut Watch<'_>) -> Result<BigUint, Halt>;

    /// The cells as they are now.
    fn pattern(&mut self) -> Result<Pattern>;

    fn engine(&self) -> Engine;
}

impl Engine {
    pub(super) fn start(self, pattern: &Pattern) -> Result<Box<dyn Stepper>> {
        if self != Self::Naive && pattern.universe().rule().grid().is_bounded() {
            return Ok(Box::new(Bounded::new(pattern, self)));
        }
        self.start_on_plane(pattern)
    }

    /// Starts as if the pattern's grid were the infinite plane.
    pub(crate) fn start_on_plane(self, pattern: &Pattern) -> Result<Box<dyn Stepper>> {
        match self {
            Self::Hashlife => Ok(Box::new(Ramp::new(pattern.clone()))),
            Self::StreamLife if Weave::supports(pattern.universe()) => Ok(Box::new(Ramp::new(Weave::new(pattern)?))),
            Self::StreamLife => Err(Error::Unsupported("the streamlife engine runs only B3/S23".into())),
            Self::Tiles if Tiles::supports(pattern.universe()) => Ok(Box::new(Tiles::new(pattern)?)),
            Self::Tiles => Ok(Box::new(Bounded::new(pattern, self))),
            Self::Auto => Ok(Box::new(Auto::new(pattern.clone()))),
            Self::Naive => Ok(Box::new(Naive::new(pattern)?)),
        }
    }
}
