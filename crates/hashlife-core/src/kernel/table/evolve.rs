//! Steps bit planes, by way of bytes for the strips in which something happens.
//!
//! A cell is *doubtful* if it may change: in the first generation if it is near a restless state, and after that if it
//! is near a change. Only strips with doubtful cells are computed.

use std::borrow::BorrowMut;

use super::layers::{Layers, Paging};
use super::quiet::Quiet;
use super::strips::{PADDING, Strip, Vicinity};
use super::walk::Walk;
use crate::base::bits::ones;
use crate::kernel::vector::{Bytes, MAX_LANES, Vector};
use crate::kernel::{InstructionSet, widened};
use crate::rule::{Function, Neighborhood};

/// A rule in the forms that stepping needs.
pub(super) struct Tables {
    quiet: Quiet,
    has_diagonals: bool,
    walk: Walk,
    pub layers: Option<Layers>,
}

impl Tables {
    pub fn new(function: &Function, states: u16, neighborhood: Neighborhood, set: InstructionSet) -> Self {
        let layers = match function {
            Function::Diagram(diagram) => set.run_on_bytes(Paging { diagram, states: states.into() }),
            Function::Matcher(_) => None,
        };
        let has_diagonals = neighborhood != Neighborhood::VonNeumann;
        Self { quiet: Quiet::new(function, states), has_diagonals, walk: Walk::new(function), layers }
    }

    pub fn bytes(&self) -> usize {
        self.walk.bytes() + self.layers.as_ref().map_or(0, Layers::bytes)
    }
}

/// The cells that must come out right in one generation. None may be at an edge.
pub(super) struct Wanted {
    pub strips: u64,
    /// Those of the first strips. Later strips repeat them.
    pub cells: [u64; MAX_LANES],
}

/// Working space for `STRIPS` strips, in rows of `WIDTH` cells. `PADDED` counts the padding too.
#[repr(C, align(64))]
pub(super) struct Space<const WIDTH: usize, const STRIPS: usize, const PADDED: usize> {
    /// The last two generations. Among the wanted cells, they differ only in those that have just changed.
    cells: [[Strip; PADDED]; 2],
    doubtful: [u64; STRIPS],
    /// The cells that make themselves and their neighbours doubtful. It does no harm that some did so only earlier.
    stirred: [u64; PADDED],
}

impl<const WIDTH: usize, const STRIPS: usize, const PADDED: usize> Space<WIDTH, STRIPS, PADDED> {
    #[inline(always)]
    pub fn new() -> Self {
        const { assert!(STRIPS <= 64 && STRIPS.is_multiple_of(MAX_LANES) && PADDED == STRIPS + 2 * PADDING) };
        Self { cells: [[[0; 64]; PADDED]; 2], doubtful: [0; STRIPS], stirred: [0; PADDED] }
    }

    /// Steps the planes in place. `wanted` is told how many generations will be left, and must include the neighbours
    /// of the cells that it gives next.
    #[inline(always)]
    pub fn evolve<B: Bytes>(
        &mut self,
        tables: &Tables,
        planes: &mut [impl BorrowMut<[u64; STRIPS]>],
        generations: usize,
        wanted: impl Fn(usize) -> Wanted,
    ) {
        tables.quiet.find_restless::<B::Rows, STRIPS>(planes, &mut self.stirred[PADDING..]);
        let (mut strips, mut loaded, mut computed, mut now) = (u64::MAX, 0, 0, 0);
        for remaining in (0..generations).rev() {
            let Wanted { strips: wanted, cells } = wanted(remaining);
            strips = self.find_doubtful::<B::Rows>(wanted & widened(strips), &cells, tables.has_diagonals);
            if strips == 0 {
                break;
            }
            for strip in ones(widened(strips) & u64::MAX >> (64 - STRIPS) & !loaded) {
                let mut states = B::splat(0);
                for (bit, plane) in planes.iter().enumerate() {
                    states = states.with_plane(bit, plane.borrow()[strip]);
                }
                states.store(&mut self.cells[0][PADDING + strip]);
                states.store(&mut self.cells[1][PADDING + strip]);
            }
            // As many strips go through the layers together as the registers hold.
            match B::REGISTERS {
                1 => self.step::<B, 4>(tables, strips, now),
                _ => self.step::<B, 2>(tables, strips, now),
            }
            (loaded, computed, now) = (loaded | widened(strips), computed | strips, now ^ 1);
        }
        for strip in ones(computed) {
            let states = B::load(&self.cells[now][PADDING + strip]);
            for (bit, plane) in planes.iter_mut().enumerate() {
                plane.borrow_mut()[strip] = states.plane(bit);
            }
        }
    }

    /// Finds the doubtful cells among the `wanted` ones of some strips, and returns the strips that have any.
    #[inline(always)]
    fn find_doubtful<V: Vector>(&mut self, strips: u64, wanted: &[u64; MAX_LANES], has_diagonals: bool) -> u64 {
        let mut settled = 0;
        for first in (0..STRIPS).step_by(V::LANES) {
            // In a few vectors, a branch would cost more than it saves.
            if STRIPS > 4 * V::LANES && strips >> first & ((1 << V::LANES) - 1) == 0 {
                continue;
            }
            let stirred = &self.stirred[PADDING + first - 1..];
            let (before, own, after) = (V::load(stirred), V::load(&stirred[1..]), V::load(&stirred[2..]));
            let (width, rest) = (WIDTH as u32, 64 - WIDTH as u32);
            let tall = match rest {
                0 => before | after,
                _ => before.east_by(rest) | own.west_by(width) | own.east_by(width) | after.west_by(rest),
            };
            // What goes from the end of one row to the start of the next is at an edge.
            let wide = if has_diagonals { own | tall } else { own };
            let cells = (tall | own | wide.west() | wide.east()) & V::load(&wanted[first % MAX_LANES..]);
            cells.store(&mut self.doubtful[first..]);
            settled |= u64::from(cells.empty_lanes()) << first;
        }
        strips & !settled
    }

    /// Takes some strips from the generation that is at `now` to the other, `N` at a time where they are dense.
    #[inline(always)]
    fn step<B: Bytes, const N: usize>(&mut self, tables: &Tables, strips: u64, now: usize) {
        let [first, second] = &mut self.cells;
        let (old, new) = if now == 0 { (first, second) } else { (second, first) };
        let (mut dense, break_even) = (0, tables.layers.as_ref().map_or(64, |layers| layers.break_even));
        for strip in ones(strips) {
            dense |= u64::from(self.doubtful[strip].count_ones() > break_even) << strip;
        }
        for strip in ones(strips & !dense) {
            let old = Vicinity::<WIDTH>::of(old, strip);
            self.stirred[PADDING + strip] = tables.walk.update(old, self.doubtful[strip], &mut new[PADDING + strip]);
        }
        let Some(layers) = &tables.layers else { return };
        while dense != 0 {
            // Where fewer are left, the first is computed again.
            let mut strips = [dense.trailing_zeros() as usize; N];
            let mut vicinities = [Vicinity::<WIDTH>::of(old, strips[0]); N];
            for at in 0..N {
                strips[at] = if dense == 0 { strips[0] } else { dense.trailing_zeros() as usize };
                vicinities[at] = Vicinity::of(old, strips[at]);
                dense &= dense.wrapping_sub(1);
            }
            let next = layers.next::<B, WIDTH, N>(vicinities);
            for at in 0..N {
                let changed = next[at].differences(B::load(vicinities[at].around(4)));
                self.stirred[PADDING + strips[at]] = changed & self.doubtful[strips[at]];
                next[at].store(&mut new[PADDING + strips[at]]);
            }
        }
    }
}
