//! Bit-sliced stepping: a rule as a boolean circuit on rows of 64 cells.
//!
//! Each lane of a vector belongs to another square, so no cell ever crosses lanes, and each generation computes
//! only the rows that can still reach the centre.

use std::ops::Range;

use super::vector::{MAX_LANES, Vector, VectorJob};
use super::{Board, InstructionSet, Kernel, Leaves, Reading, Sheets};
use crate::base::leaf::Layout;

/// A logic steps at least eight rows.
const MOST_EMPTY: usize = 28;

/// One bit plane of a 64×64 square in each lane.
pub(crate) type Plane<V> = [V; 64];

/// One generation of a rule, written once for every instruction set.
pub(crate) trait Logic: Send + Sync {
    /// The bits in a cell's state.
    fn planes(&self) -> usize {
        1
    }

    /// Further planes that `step` gets after those of the state, to use as it likes.
    fn scratch(&self) -> usize {
        0
    }

    /// How far a cell sees.
    fn reach(&self) -> usize {
        1
    }

    /// The memory that it holds, if that may be much.
    fn bytes(&self) -> usize {
        0
    }

    /// Whether it is right only for squares that lie as the tree's do, which a board need not.
    fn is_placed(&self) -> bool {
        false
    }

    /// Replaces `rows` of `planes` by their next generation. The rows within reach of them exist, and the range has an
    /// even length of 8 or more. The columns within reach of the sides, and all other rows, may be left holding anything.
    ///
    /// Mark it, and all that it calls, `#[inline(always)]`: only inlined code gets the vector instructions.
    fn step<V: Vector>(&self, planes: &mut [Plane<V>], rows: Range<usize>, odd: bool);
}

/// The kernel of a [`Logic`].
pub(crate) struct Sliced<L> {
    logic: L,
    set: InstructionSet,
}

impl<L: Logic> Sliced<L> {
    pub fn new(logic: L, set: InstructionSet) -> Self {
        Self { logic, set }
    }
}

impl<L: Logic> Kernel for Sliced<L> {
    fn layout(&self) -> Layout {
        Layout::large(self.logic.planes())
    }

    fn instruction_set(&self) -> InstructionSet {
        self.set
    }

    fn reach(&self) -> u32 {
        self.logic.reach() as u32
    }

    fn bytes(&self) -> usize {
        self.logic.bytes()
    }

    fn advance(&self, squares: &[Leaves<'_>], generations: usize, odd: bool, _: &mut Sheets, out: &mut [u32]) {
        self.set.run(Advance { logic: &self.logic, squares, generations, odd, out });
    }

    fn is_circuit(&self) -> bool {
        !self.logic.is_placed()
    }

    fn evolve(
        &self,
        boards: &mut [Board],
        margin: usize,
        generations: usize,
        odd: bool,
        reading: Option<&mut Reading>,
    ) {
        if generations > 0 && !boards.is_empty() {
            self.set.run(Evolve { logic: &self.logic, boards, margin, generations, odd, reading });
        }
    }
}

/// Working space for a logic. The usual single plane needs no allocation.
#[inline(always)]
fn planes_for<'a, V: Vector>(
    logic: &impl Logic,
    one: &'a mut [Plane<V>; 1],
    many: &'a mut Vec<Plane<V>>,
) -> &'a mut [Plane<V>] {
    match logic.planes() + logic.scratch() {
        1 => one,
        count => {
            many.resize(count, one[0]);
            many
        }
    }
}

/// Steps `planes` so that all but `margin` rows at the top and the bottom are right.
#[inline(always)]
pub(super) fn evolve<V: Vector>(
    logic: &impl Logic,
    planes: &mut [Plane<V>],
    margin: usize,
    generations: usize,
    odd: bool,
) {
    for done in 0..generations {
        let skip = margin - (generations - 1 - done) * logic.reach();
        logic.step(planes, skip..64 - skip, odd ^ (done % 2 == 1));
    }
}

/// Turns the rows from `first` on, a vector's worth of each lane's board, into as many vectors across the lanes.
#[inline(always)]
pub(super) fn gather<V: Vector>(plane: &mut Plane<V>, first: usize, mut rows_of: impl FnMut(usize) -> V) {
    let mut block = [V::splat(0); MAX_LANES];
    for (lane, rows) in block.iter_mut().enumerate().take(V::LANES) {
        *rows = rows_of(lane);
    }
    plane[first..][..V::LANES].copy_from_slice(&V::transpose(block)[..V::LANES]);
}

/// Undoes [`gather`].
#[inline(always)]
pub(super) fn scatter<V: Vector>(plane: &Plane<V>, first: usize) -> [V; MAX_LANES] {
    let mut block = [V::splat(0); MAX_LANES];
    block[..V::LANES].copy_from_slice(&plane[first..][..V::LANES]);
    V::transpose(block)
}

struct Advance<'a, L> {
    logic: &'a L,
    squares: &'a [Leaves<'a>],
    generations: usize,
    odd: bool,
    out: &'a mut [u32],
}

impl<L: Logic> VectorJob for Advance<'_, L> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let (mut one, mut many, count) = ([[V::splat(0); 64]], Vec::new(), self.logic.planes());
        let planes = planes_for(self.logic, &mut one, &mut many);
        for (group, out) in self.squares.chunks(V::LANES).zip(self.out.chunks_mut(V::LANES * 32 * count)) {
            for (p, plane) in planes[..count].iter_mut().enumerate() {
                for half in 0..2 {
                    let mut sides = [[&[0; 32]; 2]; MAX_LANES];
                    for (sides, square) in sides.iter_mut().zip(group).take(V::LANES) {
                        *sides = [&square[2 * half].as_chunks().0[p], &square[2 * half + 1].as_chunks().0[p]];
                    }
                    for y in (0..32 / V::LANES).map(|block| block * V::LANES) {
                        gather(
                            plane,
                            32 * half + y,
                            #[inline(always)]
                            |lane| V::from_halves(&sides[lane][0][y..], &sides[lane][1][y..]),
                        );
                    }
                }
            }
            evolve(self.logic, planes, 16, self.generations, self.odd);
            for (p, plane) in planes[..count].iter().enumerate() {
                for y in (0..32 / V::LANES).map(|block| block * V::LANES) {
                    let (lanes, leaves) = (scatter(plane, 16 + y), out.as_chunks_mut::<32>().0);
                    for (lane, rows) in lanes.into_iter().enumerate().take(V::LANES) {
                        if let Some(leaf) = leaves.get_mut(lane * count + p) {
                            rows.store_middles(&mut leaf[y..]);
                        }
                    }
                }
            }
        }
    }
}

struct Evolve<'a, L> {
    logic: &'a L,
    boards: &'a mut [Board],
    margin: usize,
    generations: usize,
    odd: bool,
    reading: Option<&'a mut Reading>,
}

impl<L: Logic> VectorJob for Evolve<'_, L> {
    #[inline(always)]
    fn run<V: Vector>(mut self) {
        let (mut one, mut many, count) = ([[V::splat(0); 64]], Vec::new(), self.logic.planes());
        let planes = planes_for(self.logic, &mut one, &mut many);
        let reach = self.logic.reach();
        let unread = self.margin - self.generations * reach;
        for (number, group) in self.boards.chunks_mut(V::LANES * count).enumerate() {
            // The rows at each end that are empty in all boards, and so need no work until the cells grow into them.
            let mut empty = if self.reading.is_some() { 0 } else { empty_rows::<V>(group, unread) };
            for (p, plane) in planes[..count].iter_mut().enumerate() {
                let mut boards = [&group[0]; MAX_LANES];
                for (lane, board) in boards.iter_mut().enumerate().take(V::LANES) {
                    *board = group.get(lane * count + p).unwrap_or(board);
                }
                let unread = unread.max(empty) / V::LANES;
                for y in (unread..64 / V::LANES - unread).map(|block| block * V::LANES) {
                    gather(
                        plane,
                        y,
                        #[inline(always)]
                        |lane| V::load(&boards[lane].0[y..]),
                    );
                }
            }
            for done in 0..self.generations {
                let margin = (unread + (done + 1) * reach).max(empty.saturating_sub(reach));
                clear_ends(&mut planes[..count], margin - reach..empty);
                evolve(self.logic, planes, margin, 1, self.odd ^ (done % 2 == 1));
                if margin < empty && !are_ends_empty(&planes[..count], margin..empty) {
                    empty = margin;
                }
                if let Some(reading) = &mut self.reading {
                    reading.read(&planes[0][self.margin..64 - self.margin], number * V::LANES, done);
                }
            }
            let skipped = self.margin.max(empty) / V::LANES;
            clear_ends(&mut planes[..count], skipped * V::LANES..empty);
            for (p, plane) in planes[..count].iter().enumerate() {
                for y in (skipped..64 / V::LANES - skipped).map(|block| block * V::LANES) {
                    for (lane, rows) in scatter(plane, y).into_iter().enumerate().take(V::LANES) {
                        if let Some(board) = group.get_mut(lane * count + p) {
                            rows.store(&mut board.0[y..]);
                        }
                    }
                }
            }
        }
    }
}

/// How many rows at each end are empty in all boards, if the first `unread` count as such. Eight rows are always left.
#[inline(always)]
fn empty_rows<V: Vector>(boards: &[Board], unread: usize) -> usize {
    for y in (unread / V::LANES..32 / V::LANES).map(|block| block * V::LANES) {
        let (mut top, mut bottom) = (V::splat(0), V::splat(0));
        for board in boards {
            (top, bottom) = (top | V::load(&board.0[y..]), bottom | V::load(&board.0[64 - V::LANES - y..]));
        }
        let empty = top.empty_lanes().trailing_ones().min((bottom.empty_lanes() << (32 - V::LANES)).leading_ones());
        if (empty as usize) < V::LANES {
            return (y + empty as usize).min(MOST_EMPTY);
        }
    }
    MOST_EMPTY
}

/// Empties `rows`, counted from the top and from the bottom.
#[inline(always)]
fn clear_ends<V: Vector>(planes: &mut [Plane<V>], rows: Range<usize>) {
    for y in rows {
        for plane in planes.iter_mut() {
            // The remainder keeps the compiler from calling `memset` for so few rows.
            (plane[y % 32], plane[63 - y % 32]) = (V::splat(0), V::splat(0));
        }
    }
}

#[inline(always)]
fn are_ends_empty<V: Vector>(planes: &[Plane<V>], rows: Range<usize>) -> bool {
    let mut any = V::splat(0);
    for y in rows {
        for plane in planes {
            any = any | plane[y] | plane[63 - y];
        }
    }
    any.empty_lanes() == (1 << V::LANES) - 1
}
