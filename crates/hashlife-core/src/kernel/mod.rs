//! The base case: what a rule does to a small square of cells.
//!
//! A rule family is one kernel. Families that are boolean circuits implement [`sliced::Logic`] and get every
//! instruction set from it. Others implement [`Kernel`] themselves.

mod around;
mod circuit;
mod general;
mod generations;
mod history;
mod investigator;
mod narrow;
mod ranged;
mod reading;
mod select;
mod sliced;
mod sparse;
mod superset;
mod table;
mod tiles;
mod totalistic;
mod two_state;
mod vector;
mod wireworld;

pub use circuit::{Bits, Circuit};
pub(crate) use narrow::NarrowGrids;
pub(crate) use ranged::MOST_REACH;
pub(crate) use reading::{Reading, STRIP};
pub(crate) use select::select;
pub(crate) use sparse::{Sheet, Sheets, inside, widened};
pub use tiles::{Bands, Tile, TileChange, TilePass, TileStepper};
pub(crate) use totalistic::Life;
pub use vector::InstructionSet;
pub(crate) use vector::{Vector, VectorJob};

use crate::base::leaf::Layout;

/// Four leaves that form a square: north-west, north-east, south-west, south-east.
pub(crate) type Leaves<'a> = [&'a [u32]; 4];

/// One bit plane of 64×64 cells, top row first. Bit `x` is column `x`.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Board(pub [u64; 64]);

impl Default for Board {
    fn default() -> Self {
        Self([0; 64])
    }
}

/// Steps squares of cells. An empty square must stay empty: cells are stored as differences from the background.
pub(crate) trait Kernel: Send + Sync {
    fn layout(&self) -> Layout;

    /// The instructions that this kernel runs on.
    fn instruction_set(&self) -> InstructionSet {
        InstructionSet::Portable
    }

    /// How far a cell sees.
    fn reach(&self) -> u32 {
        1
    }

    /// The memory that it holds, besides that of its rule.
    fn bytes(&self) -> usize {
        0
    }

    /// Overwrites `out` with one leaf for each square: its centre after `generations`, which times the reach is from 1
    /// to half a leaf's side.
    ///
    /// `odd` says that the first of these generations starts from an odd one, for rules whose background alternates.
    /// `sheets` is working space.
    fn advance(&self, squares: &[Leaves<'_>], generations: usize, odd: bool, sheets: &mut Sheets, out: &mut [u32]);

    /// Steps whole grids of up to 64 columns, if it can, and says whether it can.
    fn evolve_narrow(&self, _grids: NarrowGrids<'_>) -> bool {
        false
    }

    /// Whether [`Self::evolve`] is a circuit, which costs little for each cell and can take a reading. Its leaves are then
    /// the large ones.
    fn is_circuit(&self) -> bool {
        false
    }

    /// Steps boards in place, unless the cells are triangles or see too far.
    ///
    /// Each square's planes follow one another. `generations` times the reach in columns at each side, and `margin` rows
    /// at each end, which is no fewer, may be left holding anything.
    ///
    /// A `reading` takes up to eight boards of one plane, and is of the rows within the margin.
    fn evolve(
        &self,
        _boards: &mut [Board],
        _margin: usize,
        _generations: usize,
        _odd: bool,
        _reading: Option<&mut Reading>,
    ) {
        unreachable!("this kernel has no boards")
    }
}
