//! The algorithms that advance a pattern. Each is a [`Stepper`], and none knows who drives it.

mod boards;
mod gauge;

pub(crate) mod device;
pub(crate) mod hashlife;
mod lookahead;
pub(crate) mod naive;
pub(crate) mod ranged;
pub(crate) mod streamlife;
mod throttle;
pub(crate) mod tiles;
mod watch;

use std::collections::VecDeque;

use num_bigint::BigUint;

pub use boards::Boards;
pub use device::{CellCount, Device, DeviceBoards};
pub use gauge::{Gauge, Measurement};
pub(crate) use throttle::Throttle;
pub use watch::Watch;

use crate::base::{Engine, Result};
use crate::tree::Pattern;

/// An engine at work on one pattern, in whatever form suits it. [`Runner::stepper`](crate::Runner::stepper) takes one
/// from another crate.
pub trait Stepper: Send {
    /// Advances by at least one generation and at most `wanted`, and says by how many. It should return within about
    /// a second, and poll `watch` if it takes more than a millisecond or so. An error leaves it where it was.
    fn advance(&mut self, wanted: &BigUint, watch: &mut Watch<'_>) -> Result<BigUint>;

    /// The cells as they are now.
    fn pattern(&mut self) -> Result<Pattern>;

    /// Its name in reports. One from another crate is an [`Engine::Other`].
    fn engine(&self) -> Engine;

    /// Measures the cells as they are now. The gauge is the same in every call.
    fn measure(&mut self, gauge: &Gauge) -> Result<Measurement> {
        gauge.read(&self.pattern()?)
    }

    /// [`Self::advance`] towards one of many samples that are close together. It adds to `series` the measurements of
    /// the last generations that it takes, if any. It may go past `wanted` if it measures all from there on.
    fn measure_ahead(
        &mut self,
        wanted: u64,
        gauge: &Gauge,
        series: &mut VecDeque<Measurement>,
        watch: &mut Watch<'_>,
    ) -> Result<u64> {
        advance_and_measure(self, wanted, gauge, series, watch)
    }
}

/// [`Stepper::measure_ahead`] for an engine that cannot measure as it steps.
pub(crate) fn advance_and_measure(
    stepper: &mut (impl Stepper + ?Sized),
    wanted: u64,
    gauge: &Gauge,
    series: &mut VecDeque<Measurement>,
    watch: &mut Watch<'_>,
) -> Result<u64> {
    let done = u64::try_from(stepper.advance(&wanted.into(), watch)?).unwrap_or(wanted);
    // The step has been taken, so an error is left to come again when the caller measures.
    series.extend((done == wanted).then(|| stepper.measure(gauge).ok()).flatten());
    Ok(done)
}
