//! Rule tables and trees, a cell at a time, on leaves of 8×8.
//!
//! Small leaves leave more to the memos, which suits a costly cell. Most cells are never looked at: in the first
//! generation only those near a restless state, and after that only those near a change.

mod lookup;
mod square;

use super::vector::{Vector, VectorJob};
use super::{InstructionSet, Kernel, Leaves, Sheets};
use crate::base::leaf::Layout;
use crate::rule::{Function, Neighborhood};
use lookup::Lookup;
use square::{Mask, StateGrid};

/// Looking for more quiet states than this would cost more than it saves.
const MOST_QUIET_STATES: usize = 16;

pub(super) struct TableKernel {
    layout: Layout,
    set: InstructionSet,
    lookup: Lookup,
    diagonals: bool,
    /// A cell does not change while it and all its neighbours are in these states.
    quiet: Vec<u8>,
}

impl TableKernel {
    pub fn new(function: &Function, states: u16, neighborhood: Neighborhood, set: InstructionSet) -> Self {
        let mut quiet = vec![0];
        if let Function::Diagram(diagram) = function {
            for state in (1..states).map(|state| state as u8) {
                quiet.push(state);
                if quiet.len() > MOST_QUIET_STATES || !diagram.is_still_among(&quiet) {
                    quiet.pop();
                }
            }
        }
        let layout = Layout::small((states - 1).ilog2() as usize + 1);
        Self { layout, set, lookup: Lookup::new(function), diagonals: neighborhood != Neighborhood::VonNeumann, quiet }
    }
}

impl Kernel for TableKernel {
    fn layout(&self) -> Layout {
        self.layout
    }

    fn instruction_set(&self) -> InstructionSet {
        self.set
    }

    fn bytes(&self) -> usize {
        self.lookup.bytes()
    }

    fn advance(&self, squares: &[Leaves<'_>], generations: usize, _odd: bool, _: &mut Sheets, out: &mut [u32]) {
        self.set.run(Advance { table: self, squares, generations, out });
    }
}

/// It is a vector job only so that its plain loops get the wide instructions.
struct Advance<'a> {
    table: &'a TableKernel,
    squares: &'a [Leaves<'a>],
    generations: usize,
    out: &'a mut [u32],
}

impl VectorJob for Advance<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let TableKernel { layout, lookup, diagonals, quiet, .. } = self.table;
        let (mut cells, mut old) = (StateGrid::EMPTY, StateGrid::EMPTY);
        for (leaves, out) in self.squares.iter().zip(self.out.chunks_exact_mut(layout.words())) {
            let planes = square::planes(leaves, layout.planes());
            let mut stirred = Mask::outside(&planes[..layout.planes()], quiet);
            cells.read(planes);
            for remaining in (0..self.generations).rev() {
                let doubtful = stirred.spread(*diagonals).near_center(remaining);
                if doubtful.is_empty() {
                    break;
                }
                old.copy_from(&cells);
                stirred = lookup.update(&old, doubtful, &mut cells);
            }
            cells.write_center(out);
        }
    }
}
