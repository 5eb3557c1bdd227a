//! Stepping on other hardware, such as a graphics card. A [`Device`] only steps and counts rectangles of bits. What
//! they stand for, how long a call may take and whether its results are right is all seen to here.

mod checked;
mod framed;
mod sample;

use std::fmt;
use std::ops::Range;

pub(crate) use checked::Checked;
pub(crate) use framed::{Frame, Framed};

use crate::base::{Budget, Engine, Result};
use crate::rule::Rule;

/// Hardware that steps two-state rules of range 1. The crate `hashlife-gpu` has one, and
/// [`Runner::device`](crate::Runner::device) takes it.
pub trait Device: fmt::Debug + Send + Sync {
    /// Whether it is to get all the work that it can do, and not only the work that repays its start.
    fn is_forced(&self) -> bool;

    /// False if it is known to be missing or lost. This must be quick, and load no driver.
    fn may_work(&self) -> bool;

    /// The bytes of the computer's memory that its driver takes. They are not given back, so a run sets them aside from
    /// its first use of the device to its end.
    fn driver_memory(&self) -> usize {
        0
    }

    /// `count` empty copies of the rule's grid, which ends in both directions. `None` if they do not fit in the device,
    /// or if what it needs of the computer's memory does not fit in the budget.
    fn boards(&self, rule: &Rule, count: usize, budget: &Budget) -> Option<Box<dyn DeviceBoards>>;
}

/// Grids of one size on a [`Device`]. Cells are differences from the background.
///
/// Rows are numbered through all the grids. Each starts a new word, and has its first cell in bit 0. A call returns when
/// its work is done. After [`Error::DeviceLost`](crate::Error::DeviceLost), the cells are gone.
pub trait DeviceBoards: Send {
    /// The name of the hardware.
    fn name(&self) -> &str;

    /// Sets whole rows, from number `first` on.
    fn write(&mut self, first: usize, rows: &[u64]) -> Result<()>;

    /// Copies out some rows.
    fn read(&mut self, rows: Range<usize>) -> Result<Vec<u64>>;

    /// Advances every grid from an even generation, or from an `odd` one.
    fn advance(&mut self, odd: bool, generations: u64) -> Result<()>;

    /// Advances by each gap in turn, and after each counts the cells of every grid that are in some columns and rows.
    fn count(&mut self, odd: bool, gaps: &[u64], region: &[Range<u32>; 2]) -> Result<Vec<CellCount>>;
}

/// The cells in a part of one grid.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CellCount {
    /// How many there are.
    pub population: u64,
    /// The columns and the rows that they span, from the grid's top-left cell, if there are any.
    pub bounds: Option<[Range<u32>; 2]>,
}

impl Engine {
    /// The name of a run that is on a [`Device`].
    pub(crate) const DEVICE: Self = Self::Other("gpu");
}

/// Whether a device can step a rule.
pub(crate) fn supports(rule: &Rule) -> bool {
    rule.states() == 2 && rule.family().phase(false).transitions().is_some() && rule.check_grid().is_ok()
}
