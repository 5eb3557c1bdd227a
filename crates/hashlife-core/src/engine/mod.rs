//! The algorithms that advance a pattern. Each is a [`Stepper`], and none knows who drives it.

pub(crate) mod hashlife;
mod lookahead;
pub(crate) mod naive;
pub(crate) mod ranged;
pub(crate) mod streamlife;
mod throttle;
pub(crate) mod tiles;
mod watch;

use num_bigint::BigUint;

pub use lookahead::Lookahead;
pub(crate) use throttle::Throttle;
pub use watch::Watch;

use crate::base::{Engine, Result};
use crate::tree::Pattern;

/// An engine at work on one pattern, in whatever form suits it. [`Runner::stepper`](crate::Runner::stepper) takes one
/// from another crate.
pub trait Stepper {
    /// Advances by at least one generation and at most `wanted`, and says by how many. It should return within about
    /// a second, and poll `watch` if it takes more than a millisecond or so. An error leaves it where it was.
    fn advance(&mut self, wanted: &BigUint, watch: &mut Watch<'_>) -> Result<BigUint>;

    /// The cells as they are now.
    fn pattern(&mut self) -> Result<Pattern>;

    /// Its name in reports. One from another crate is an [`Engine::Other`].
    fn engine(&self) -> Engine;
}
