//! What a search asks of a device: to settle the easy soups, and to give the shapes in their ash.

use std::ops::Range;
use std::time::Duration;

use hashlife_core::{Device, Rule};

use crate::search::source::Bitmaps;

/// A [`Device`] that runs soups too. [`Search::device`](super::Search::device) takes one.
pub trait SoupDevice: Device {
    /// The most bytes of the computer's own memory that it takes for a search, on all threads together.
    fn host_memory(&self) -> u64;

    /// One thread's line to it. `None` if it is missing, or cannot run the rule.
    fn sieve(&self, rule: &Rule, limits: SieveLimits) -> Option<Box<dyn Sieve>>;
}

/// A soup that may have gone beyond these must be left undecided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SieveLimits {
    /// The generation by which it has settled.
    pub generations: u64,
    /// Its population in any generation that is a multiple of four.
    pub population: u64,
}

/// Takes batches of soups, and gives back what became of them in the same order.
pub trait Sieve: Send {
    /// The name of the hardware.
    fn name(&self) -> &str;

    /// How many soups it should be kept supplied with.
    fn appetite(&self) -> usize;

    /// Takes a batch of at most 65,536 soups, and returns at once.
    fn submit(&mut self, soups: Bitmaps);

    /// The oldest batch, if it is finished within `wait`. The only error is that the device is lost.
    fn receive(&mut self, wait: Duration) -> hashlife_core::Result<Option<Sifted>>;

    /// Forgets the batches that have not been received.
    fn clear(&mut self);
}

/// What became of a batch.
#[derive(Clone, Debug, Default)]
pub struct Sifted {
    /// The ash of each soup, or `None` if it is left to the processor.
    pub soups: Vec<Option<SoupAsh>>,
    /// The clusters of all soups, as places in `shapes`.
    pub clusters: Vec<u32>,
    /// Each different cluster.
    pub shapes: Vec<AshShape>,
}

/// A soup that has become clusters which never meet.
#[derive(Clone, Debug)]
pub struct SoupAsh {
    /// Its lifespan is at most this.
    pub bound: u32,
    /// Its part of [`Sifted::clusters`].
    pub clusters: Range<u32>,
}

/// Cells of an even generation that no others ever come within two cells of. They are at rest with a period of at most
/// [`Self::LONGEST_PERIOD`], or they come back moved after four generations.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AshShape {
    /// Its rows from the top, with bit `x` for column `x`.
    pub rows: Vec<u32>,
    /// How far it moves along x and y in four generations.
    pub shift: [i8; 2],
}

impl AshShape {
    /// In generations.
    pub const LONGEST_PERIOD: u32 = 256;
}
