//! Rule tables and trees, with a byte for each cell, on leaves of 8×8.
//!
//! Small leaves leave more to the memos, which suits a costly cell. Most cells are never looked at. The others go
//! through the rule's diagram 64 at a time, or one at a time where they are few or the diagram is large.

mod strips;

mod layers;
mod walk;

mod evolve;

use std::borrow::{Borrow, BorrowMut};

use super::vector::{Bytes, BytesJob};
use super::{Board, InstructionSet, Kernel, Leaves, Sheets, inside};
use crate::base::leaf::{Layout, MAX_PLANES};
use crate::rule::{Function, Neighborhood};
use evolve::Space;
use layers::{Layers, Paging};
use strips::PADDING;
use walk::Walk;

/// Looking for more quiet states than this would cost more than it saves.
const MOST_QUIET_STATES: usize = 16;

/// The squares that are stepped together, one below the other, so that each waits less for its own last generation.
const GROUP: usize = 4;

pub(super) struct TableKernel {
    layout: Layout,
    set: InstructionSet,
    walk: Walk,
    layers: Option<Layers>,
    has_diagonals: bool,
    /// A cell does not change while it and all its neighbours are in these states.
    quiet: Vec<[u64; MAX_PLANES]>,
}

impl TableKernel {
    pub fn new(function: &Function, states: u16, neighborhood: Neighborhood, set: InstructionSet) -> Self {
        let (mut quiet, mut layers) = (vec![0], None);
        if let Function::Diagram(diagram) = function {
            for state in (1..states).map(|state| state as u8) {
                quiet.push(state);
                if quiet.len() > MOST_QUIET_STATES || !diagram.is_still_among(&quiet) {
                    quiet.pop();
                }
            }
            layers = set.run_on_bytes(Paging { diagram, states: states.into() });
        }
        let quiet =
            quiet.iter().map(|state| std::array::from_fn(|bit| u64::from(state >> bit & 1).wrapping_neg())).collect();
        let layout = Layout::small((states - 1).ilog2() as usize + 1);
        Self {
            layout,
            set,
            walk: Walk::new(function),
            layers,
            has_diagonals: neighborhood != Neighborhood::VonNeumann,
            quiet,
        }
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
        self.walk.bytes() + self.layers.as_ref().map_or(0, Layers::bytes)
    }

    fn advance(&self, squares: &[Leaves<'_>], generations: usize, _odd: bool, _: &mut Sheets, out: &mut [u32]) {
        self.set.run_on_bytes(Advance { table: self, squares, generations, out });
    }

    fn evolve_bytes(&self, boards: &mut [Board], margins: [usize; 2], generations: usize) -> bool {
        self.set.run_on_bytes(Evolve { table: self, boards, margins, generations });
        true
    }
}

struct Advance<'a> {
    table: &'a TableKernel,
    squares: &'a [Leaves<'a>],
    generations: usize,
    out: &'a mut [u32],
}

/// For each distance, the cells of a square's four strips that are within it of the middle 8×8.
const NEAR_CENTER: [[u64; 4]; 4] = {
    let (mut near, mut distance) = ([[0; 4]; 4], 0);
    while distance < 4 {
        let columns = (0xFFFF >> (4 - distance) & 0xFFFF << (4 - distance)) * 0x0001_0001_0001_0001;
        near[distance] =
            [columns & !(u64::MAX >> (16 * distance)), columns, columns, columns & !(u64::MAX << (16 * distance))];
        distance += 1;
    }
    near
};

impl BytesJob for Advance<'_> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bytes>(self) {
        let (layout, mut space) = (self.table.layout, Space::<16, { 4 * GROUP }, { 4 * GROUP + 2 * PADDING }>::new());
        let planes = &mut [[0; 4 * GROUP]; MAX_PLANES][..layout.planes()];
        for (squares, out) in self.squares.chunks(GROUP).zip(self.out.chunks_mut(GROUP * layout.words())) {
            for (bit, plane) in planes.iter_mut().enumerate() {
                *plane = [0; _];
                for (strips, [nw, ne, sw, se]) in plane.as_chunks_mut::<4>().0.iter_mut().zip(squares) {
                    let ([a, b], [c, d]) = (side_by_side(nw, ne, bit), side_by_side(sw, se, bit));
                    *strips = [a, b, c, d];
                }
            }
            space.evolve::<B>(self.table, planes, self.generations, |remaining, strip| {
                NEAR_CENTER[remaining % 4][strip % 4]
            });
            for (square, leaf) in out.chunks_exact_mut(layout.words()).take(squares.len()).enumerate() {
                let (words, padding) = leaf.split_at_mut(2 * planes.len());
                for (words, plane) in words.as_chunks_mut().0.iter_mut().zip(&*planes) {
                    *words = [middle(plane[4 * square + 1]), middle(plane[4 * square + 2])];
                }
                padding.fill(0);
            }
        }
    }
}

/// A plane of two leaves as two strips.
#[inline(always)]
fn side_by_side(west: &[u32], east: &[u32], plane: usize) -> [u64; 2] {
    let widen = |rows: u32| {
        let pairs = (u64::from(rows) | u64::from(rows) << 16) & 0x0000_FFFF_0000_FFFF;
        (pairs | pairs << 8) & 0x00FF_00FF_00FF_00FF
    };
    let (west, east) = (west.as_chunks::<2>().0[plane], east.as_chunks::<2>().0[plane]);
    [widen(west[0]) | widen(east[0]) << 8, widen(west[1]) | widen(east[1]) << 8]
}

/// The middle eight columns of a strip's four rows.
#[inline(always)]
fn middle(strip: u64) -> u32 {
    let rows = strip >> 4 & 0x00FF_00FF_00FF_00FF;
    let pairs = (rows | rows >> 8) & 0x0000_FFFF_0000_FFFF;
    (pairs | pairs >> 16) as u32
}

struct Evolve<'a> {
    table: &'a TableKernel,
    boards: &'a mut [Board],
    margins: [usize; 2],
    generations: usize,
}

impl BytesJob for Evolve<'_> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bytes>(self) {
        let (mut space, [left, top]) = (Space::<64, 64, { 64 + 2 * PADDING }>::new(), self.margins);
        let wanted = |remaining: usize, row: usize| {
            inside(left - remaining) & (inside(top - remaining) >> row & 1).wrapping_neg()
        };
        for planes in self.boards.chunks_exact_mut(self.table.layout.planes()) {
            space.evolve::<B>(self.table, planes, self.generations, wanted);
        }
    }
}

impl Borrow<[u64; 64]> for Board {
    fn borrow(&self) -> &[u64; 64] {
        &self.0
    }
}

impl BorrowMut<[u64; 64]> for Board {
    fn borrow_mut(&mut self) -> &mut [u64; 64] {
        &mut self.0
    }
}
