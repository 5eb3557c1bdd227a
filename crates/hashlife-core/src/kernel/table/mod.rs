//! Rule tables and trees, with a byte for each cell, on leaves of 8×8.
//!
//! Small leaves leave more to the memos, which suits a costly cell. Most cells are never looked at. The others go
//! through the rule's diagram 64 at a time, or one at a time where they are few or the diagram is large.

mod strips;

mod layers;
mod quiet;
mod walk;

mod evolve;

mod boards;
mod squares;

#[cfg(test)]
mod tests;

use super::{Board, InstructionSet, Kernel, Leaves, Reading, Sheets};
use crate::base::leaf::Layout;
use crate::rule::{Function, Neighborhood};
use boards::Evolve;
use evolve::Tables;
use squares::Advance;

pub(super) struct TableKernel {
    layout: Layout,
    set: InstructionSet,
    tables: Tables,
}

impl TableKernel {
    pub fn new(function: &Function, states: u16, neighborhood: Neighborhood, set: InstructionSet) -> Self {
        let layout = Layout::small((states - 1).ilog2() as usize + 1);
        Self { layout, set, tables: Tables::new(function, states, neighborhood, set) }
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
        self.tables.bytes()
    }

    fn advance(&self, squares: &[Leaves<'_>], generations: usize, _odd: bool, _: &mut Sheets, out: &mut [u32]) {
        self.set.run_on_bytes(Advance { tables: &self.tables, layout: self.layout, squares, generations, out });
    }

    fn evolve(&self, boards: &mut [Board], margin: usize, generations: usize, _odd: bool, _: Option<&mut Reading>) {
        let (tables, planes) = (&self.tables, self.layout.planes());
        self.set.run_on_bytes(Evolve { tables, planes, boards, margin, generations });
    }
}
