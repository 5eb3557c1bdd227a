//! Stepping only the rows in which something happens.
//!
//! Most squares of an engineered pattern hold a ship or two among still lifes. A row repeats its state of two
//! generations ago unless it or a row beside it has just failed to, so the other rows are skipped. The lanes of a
//! vector are then adjacent rows of one square. That costs more for each row than [slicing](super::sliced), which takes
//! over the squares that turn out to be busy.

use std::ops::RangeInclusive;

use super::narrow::{Narrow, NarrowGrids};
use super::sliced::{Logic, Sliced, evolve, gather, scatter};
use super::totalistic::{Counting, next_rows};
use super::vector::{Vector, VectorJob};
use super::{Board, InstructionSet, Kernel, Leaves, Reading};
use crate::base::leaf::Layout;

/// A square is busy if more rows than this are near a change after two generations.
const MOST_QUIET_ROWS: u32 = 20;
/// Fewer generations are all sliced, since little of the square bears on its centre.
const LEAST_GENERATIONS: usize = 8;
/// Rows before and after a square, for vectors that reach over its ends.
const PADDING: usize = 8;

/// The columns of a square, or its rows, that are at least `margin` from its edges.
pub(crate) const fn inside(margin: usize) -> u64 {
    u64::MAX << (2 * margin) >> margin
}

/// A set of rows, or of columns, with those beside them.
#[inline(always)]
pub(crate) const fn widened(rows: u64) -> u64 {
    rows | rows << 1 | rows >> 1
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Rows([u64; 64 + 2 * PADDING]);

/// A square of 64×64 cells in its last even and its last odd generation. Generation `n` is right [`inside`]`(n)`.
#[derive(Clone, Copy)]
pub(crate) struct Sheet {
    phases: [Rows; 2],
    /// The rows that differ from two generations ago. In the first generation, those that differ from the start.
    changed: u64,
}

impl Sheet {
    #[inline(always)]
    pub fn rows(&self, generation: usize) -> &[u64; 64] {
        self.phases[generation % 2].0[PADDING..].first_chunk().expect("the padding is extra")
    }

    #[inline(always)]
    fn rows_mut(&mut self, generation: usize) -> &mut [u64; 64] {
        self.phases[generation % 2].0[PADDING..].first_chunk_mut().expect("the padding is extra")
    }

    /// Starts as the union of some squares.
    #[inline(always)]
    pub fn fill<V: Vector, const SQUARES: usize>(&mut self, squares: [Leaves<'_>; SQUARES]) {
        for (half, rows) in self.rows_mut(0).as_chunks_mut::<32>().0.iter_mut().enumerate() {
            let mut sides = [[&[0; 32]; 2]; SQUARES];
            for (sides, square) in sides.iter_mut().zip(&squares) {
                *sides = [&square[2 * half].as_chunks().0[0], &square[2 * half + 1].as_chunks().0[0]];
            }
            for y in (0..32 / V::LANES).map(|block| block * V::LANES) {
                let mut union = V::splat(0);
                for [west, east] in sides {
                    union = union | V::from_halves(&west[y..], &east[y..]);
                }
                union.store(&mut rows[y..]);
            }
        }
    }

    /// Computes `count` rows of a generation from row `first`. Returns those that have not [changed](Self::changed).
    #[inline(always)]
    fn step<V: Vector>(&mut self, logic: &impl Counting, generation: usize, first: usize, count: usize) -> u64 {
        let [even, odd] = &mut self.phases;
        let (from, to) = if generation % 2 == 1 { (&even.0, &mut odd.0) } else { (&odd.0, &mut even.0) };
        let (mut same, columns) = (0, V::splat(inside(generation)));
        for offset in (0..count / V::LANES).map(|block| block * V::LANES) {
            let y = PADDING + first % 64 + offset;
            let cells = V::load(&from[y..]);
            let next = next_rows(logic, V::load(&from[y - 1..]), cells, V::load(&from[y + 1..]));
            let earlier = if generation == 1 { cells } else { V::load(&to[y..]) };
            same |= u64::from(((next ^ earlier) & columns).empty_lanes()) << offset;
            next.store(&mut to[y..]);
        }
        same
    }
}

/// A set of [`Sheets`], as a list.
#[derive(Clone, Copy, Default)]
struct Members {
    places: [u8; Sheets::COUNT + 1],
    len: usize,
}

impl Members {
    /// Which are wanted cannot be predicted, so it does without a branch.
    #[inline(always)]
    fn push_if(&mut self, place: u8, is_wanted: bool) {
        self.places[self.len] = place;
        self.len += usize::from(is_wanted);
    }

    #[inline(always)]
    fn as_slice(&self) -> &[u8] {
        &self.places[..self.len]
    }
}

/// Squares that take each generation in turn, so that one's loads do not wait for its own stores.
#[derive(Default)]
pub(crate) struct Sheets {
    sheets: Vec<Sheet>,
    /// Those that are still changing, in few rows and in many.
    quiet: Members,
    busy: Members,
}

impl Sheets {
    pub const COUNT: usize = 16;

    /// The first `count`, which is at most [`Self::COUNT`].
    #[inline(always)]
    pub fn first(&mut self, count: usize) -> &mut [Sheet] {
        if self.sheets.len() < count {
            self.sheets.resize(count, Sheet { phases: [Rows([0; _]); 2], changed: 0 });
        }
        &mut self.sheets[..count]
    }

    /// Takes the first `count` to generation 1, and goes on only with those that `is_wanted`.
    /// It gets each with its place and the rows that have changed.
    #[inline(always)]
    pub fn start<V: Vector>(
        &mut self,
        logic: &impl Counting,
        count: usize,
        mut is_wanted: impl FnMut(usize, &Sheet, u64) -> bool,
    ) {
        (self.quiet.len, self.busy.len) = (0, 0);
        for (at, sheet) in self.sheets[..count].iter_mut().enumerate() {
            let mut same = 0;
            for y in (0..8).map(|block| 8 * block) {
                same |= sheet.step::<V>(logic, 1, y, 8) << y;
            }
            sheet.changed = !same & inside(1);
            self.quiet.push_if(at as u8, is_wanted(at, sheet, sheet.changed));
        }
    }

    /// Computes the next `generations`. After generation 2, that leaves only the last of them in a busy square.
    #[inline(always)]
    pub fn advance<V: Vector>(&mut self, logic: &impl Counting, generations: RangeInclusive<usize>) {
        let (first, last) = generations.into_inner();
        for generation in first..last + 1 {
            if generation % 2 == 1 {
                // Looking for changes costs as much as the rows that it would save in the next generation.
                self.step_quiet::<V, false>(logic, generation | 1);
            } else {
                self.step_quiet::<V, true>(logic, generation & !1);
            }
            if generation == 2 && last > 2 {
                self.set_busy_aside::<V>();
            }
        }
        let done = (first - 1).max(2);
        for group in self.busy.as_slice().chunks_exact(V::LANES) {
            let mut plane = [[V::splat(0); 64]];
            for y in (0..64 / V::LANES).map(|block| block * V::LANES) {
                gather(
                    &mut plane[0],
                    y,
                    #[inline(always)]
                    |lane| V::load(&self.sheets[usize::from(group[lane])].rows(done)[y..]),
                );
            }
            evolve(logic, &mut plane, last, last - done, false);
            for y in (last / V::LANES..64 / V::LANES - last / V::LANES).map(|block| block * V::LANES) {
                for (rows, &at) in scatter(&plane[0], y).into_iter().take(V::LANES).zip(group) {
                    rows.store(&mut self.sheets[usize::from(at)].rows_mut(last)[y..]);
                }
            }
        }
    }

    #[inline(always)]
    fn step_quiet<V: Vector, const COMPARES: bool>(&mut self, logic: &impl Counting, generation: usize) {
        assert!(generation > 1);
        let (count, len) = ((2 * V::LANES).min(PADDING), std::mem::take(&mut self.quiet.len));
        for member in 0..len {
            let at = self.quiet.places[member];
            let sheet = &mut self.sheets[usize::from(at)];
            let mut rows = widened(sheet.changed) & inside(generation);
            let mut changed = if COMPARES { 0 } else { rows };
            while rows != 0 {
                let y = rows.trailing_zeros() as usize;
                let same = sheet.step::<V>(logic, generation, y, count);
                if COMPARES {
                    changed |= (same ^ ((1 << count) - 1)) << y;
                }
                rows &= u64::MAX << count << y;
            }
            sheet.changed = changed & inside(generation);
            self.quiet.push_if(at, sheet.changed != 0);
        }
    }

    /// Only full vectors of squares are worth slicing.
    #[inline(always)]
    fn set_busy_aside<V: Vector>(&mut self) {
        for &at in std::mem::take(&mut self.quiet).as_slice() {
            let near = widened(widened(self.sheets[usize::from(at)].changed)) & inside(6);
            self.busy.push_if(at, near.count_ones() > MOST_QUIET_ROWS);
            self.quiet.push_if(at, near.count_ones() <= MOST_QUIET_ROWS);
        }
        while !self.busy.len.is_multiple_of(V::LANES) {
            self.busy.len -= 1;
            self.quiet.push_if(self.busy.places[self.busy.len], true);
        }
    }
}

/// The kernel of a rule that counts neighbours and has a constant background.
pub(super) struct Sparse<L, W> {
    pub logic: L,
    /// The same rule, for squares that are stepped whole.
    pub whole: Sliced<W>,
}

impl<L: Counting + Copy, W: Logic> Kernel for Sparse<L, W> {
    fn layout(&self) -> Layout {
        self.whole.layout()
    }

    fn instruction_set(&self) -> InstructionSet {
        self.whole.instruction_set()
    }

    fn advance(&self, squares: &[Leaves<'_>], generations: usize, odd: bool, sheets: &mut Sheets, out: &mut [u32]) {
        if generations < LEAST_GENERATIONS {
            return self.whole.advance(squares, generations, odd, sheets, out);
        }
        self.instruction_set().run(Advance { logic: &self.logic, squares, generations, sheets, out });
    }

    fn evolve_narrow(&self, grids: NarrowGrids<'_>) -> bool {
        self.instruction_set().run(Narrow(&self.logic, grids));
        true
    }

    fn is_circuit(&self) -> bool {
        true
    }

    fn evolve(
        &self,
        boards: &mut [Board],
        margin: usize,
        generations: usize,
        odd: bool,
        reading: Option<&mut Reading>,
    ) {
        self.whole.evolve(boards, margin, generations, odd, reading);
    }
}

struct Advance<'a, L> {
    logic: &'a L,
    squares: &'a [Leaves<'a>],
    generations: usize,
    sheets: &'a mut Sheets,
    out: &'a mut [u32],
}

impl<L: Counting> VectorJob for Advance<'_, L> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { logic, squares, generations, sheets, out } = self;
        for (squares, out) in squares.chunks(Sheets::COUNT).zip(out.as_chunks_mut::<32>().0.chunks_mut(Sheets::COUNT)) {
            for (sheet, &square) in sheets.first(squares.len()).iter_mut().zip(squares) {
                sheet.fill::<V, 1>([square]);
            }
            sheets.start::<V>(logic, squares.len(), |_, _, _| true);
            sheets.advance::<V>(logic, 2..=generations);
            for (sheet, leaf) in sheets.first(squares.len()).iter().zip(out) {
                for y in (0..32 / V::LANES).map(|block| block * V::LANES) {
                    V::load(&sheet.rows(generations)[16 + y..]).store_middles(&mut leaf[y..]);
                }
            }
        }
    }
}
