//! Steps bit planes, by way of bytes for the strips in which something happens.
//!
//! A cell is *doubtful* if it may change: in the first generation if it is near a restless state, and after that if it
//! is near a change. Only strips with doubtful cells are computed.

use std::borrow::BorrowMut;

use super::TableKernel;
use super::strips::{PADDING, Strip, Vicinity, ones};
use crate::base::leaf::MAX_PLANES;
use crate::kernel::vector::{Bytes, Vector};
use crate::kernel::widened;

/// Working space for `STRIPS` strips, of at most 64, in rows of `WIDTH` cells. `PADDED` counts the padding too.
#[repr(C, align(64))]
pub(super) struct Space<const WIDTH: usize, const STRIPS: usize, const PADDED: usize> {
    /// The last two generations. They differ only in cells that have just changed.
    cells: [[Strip; PADDED]; 2],
    /// The cells whose neighbours are doubtful, also after the padding.
    stirred: [u64; PADDED],
    doubtful: [u64; STRIPS],
}

impl<const WIDTH: usize, const STRIPS: usize, const PADDED: usize> Space<WIDTH, STRIPS, PADDED> {
    #[inline(always)]
    pub fn new() -> Self {
        const { assert!(STRIPS <= 64 && PADDED == STRIPS + 2 * PADDING) };
        Self { cells: [[[0; 64]; PADDED]; 2], stirred: [0; PADDED], doubtful: [0; STRIPS] }
    }

    /// Steps the planes in place. `wanted(remaining, strip)` gives the cells that must be right while so many
    /// generations remain. They must not be at an edge, and must include the neighbours of those that are wanted next.
    #[inline(always)]
    pub fn evolve<B: Bytes>(
        &mut self,
        table: &TableKernel,
        planes: &mut [impl BorrowMut<[u64; STRIPS]>],
        generations: usize,
        wanted: impl Fn(usize, usize) -> u64,
    ) {
        let all = u64::MAX >> (64 - STRIPS);
        let mut stirred = outside::<B::Rows, STRIPS>(planes, &table.quiet, &mut self.stirred[PADDING..]);
        let break_even = table.layers.as_ref().map_or(64, |layers| layers.break_even);
        let (mut loaded, mut changed, [old, new]) = (0, 0, &mut self.cells);
        let (mut old, mut new) = (old, new);
        for remaining in (0..generations).rev() {
            let (mut doubtful, mut dense) = (0, 0);
            for strip in ones(widened(stirred) & all) {
                let rows = self.stirred[strip + PADDING - 1..].first_chunk().expect("the strips are padded");
                let cells = spread::<WIDTH>(*rows, table.has_diagonals) & wanted(remaining, strip);
                self.doubtful[strip] = cells;
                doubtful |= u64::from(cells != 0) << strip;
                dense |= u64::from(cells.count_ones() > break_even) << strip;
            }
            if doubtful == 0 {
                break;
            }
            for strip in ones(widened(doubtful) & all & !loaded) {
                let mut states = B::splat(0);
                for (bit, plane) in planes.iter().enumerate() {
                    states = states.with_plane(bit, plane.borrow()[strip]);
                }
                states.store(&mut old[PADDING + strip]);
                states.store(&mut new[PADDING + strip]);
            }
            loaded |= widened(doubtful);
            (self.stirred, stirred) = ([0; PADDED], 0);
            for strip in ones(doubtful & !dense) {
                let old = Vicinity::<WIDTH>::of(old, strip);
                let cells = table.walk.update(old, self.doubtful[strip], &mut new[PADDING + strip]);
                self.stirred[PADDING + strip] = cells;
                stirred |= u64::from(cells != 0) << strip;
            }
            if let Some(layers) = &table.layers {
                while dense != 0 {
                    const N: usize = 4;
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
                        let strip = strips[at];
                        let cells = next[at].differences(B::load(vicinities[at].around(4))) & self.doubtful[strip];
                        next[at].store(&mut new[PADDING + strip]);
                        self.stirred[PADDING + strip] = cells;
                        stirred |= u64::from(cells != 0) << strip;
                    }
                }
            }
            changed |= stirred;
            std::mem::swap(&mut old, &mut new);
        }
        for strip in ones(changed) {
            let states = B::load(&old[PADDING + strip]);
            for (bit, plane) in planes.iter_mut().enumerate() {
                plane.borrow_mut()[strip] = states.plane(bit);
            }
        }
    }
}

/// Finds the `cells` of each strip that are in none of these states, and returns the strips that have any.
#[inline(always)]
fn outside<V: Vector, const STRIPS: usize>(
    planes: &[impl BorrowMut<[u64; STRIPS]>],
    states: &[[u64; MAX_PLANES]],
    cells: &mut [u64],
) -> u64 {
    match planes.len() {
        ..=2 => outside_in::<V, STRIPS, 2>(planes, states, cells),
        3 => outside_in::<V, STRIPS, 3>(planes, states, cells),
        4 => outside_in::<V, STRIPS, 4>(planes, states, cells),
        5 => outside_in::<V, STRIPS, 5>(planes, states, cells),
        _ => outside_in::<V, STRIPS, MAX_PLANES>(planes, states, cells),
    }
}

/// [`outside`] with up to `PLANES` planes, which stay in registers.
#[inline(always)]
fn outside_in<V: Vector, const STRIPS: usize, const PLANES: usize>(
    planes: &[impl BorrowMut<[u64; STRIPS]>],
    states: &[[u64; MAX_PLANES]],
    cells: &mut [u64],
) -> u64 {
    let mut without = 0;
    for first in (0..STRIPS).step_by(V::LANES) {
        let mut bits = [V::splat(0); PLANES];
        for (bit, bits) in bits.iter_mut().enumerate() {
            if let Some(plane) = planes.get(bit) {
                *bits = V::load(&plane.borrow()[first..]);
            }
        }
        let mut outside = V::splat(u64::MAX);
        for state in states {
            let mut differs = V::splat(0);
            for bit in 0..PLANES {
                differs = differs | (bits[bit] ^ V::splat(state[bit]));
            }
            outside = outside & differs;
        }
        outside.store(&mut cells[first..]);
        without |= u64::from(outside.empty_lanes()) << first;
    }
    !without & u64::MAX >> (64 - STRIPS)
}

/// The cells of the middle one of three strips that are among these or beside them. The outermost columns may be wrong.
#[inline(always)]
fn spread<const WIDTH: usize>([before, own, after]: [u64; 3], has_diagonals: bool) -> u64 {
    let tall = before >> (64 - WIDTH)
        | own.unbounded_shl(WIDTH as u32)
        | own.unbounded_shr(WIDTH as u32)
        | after << (64 - WIDTH);
    tall | widened(if has_diagonals { own | tall } else { own })
}
