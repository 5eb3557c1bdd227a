//! A square of 16×16 cells in the two forms that the table kernel uses: a byte for each cell, and a bit.

use crate::base::leaf::MAX_PLANES;
use crate::kernel::Leaves;

/// Each plane of each of four leaves.
pub(super) type Planes = [[u64; 4]; MAX_PLANES];

#[inline(always)]
pub(super) fn planes(leaves: &Leaves<'_>, count: usize) -> Planes {
    let mut planes = [[0; 4]; MAX_PLANES];
    for (quadrant, leaf) in leaves.iter().enumerate() {
        for (plane, &[north, south]) in planes.iter_mut().zip(&leaf.as_chunks().0[..count]) {
            plane[quadrant] = u64::from(north) | u64::from(south) << 32;
        }
    }
    planes
}

/// Exchanges the index of a word with that of a bit in its bytes: planes become columns of states, and back.
#[inline(always)]
fn transpose<const N: usize>(words: &mut [[u64; N]; 8]) {
    for (distance, mask) in [(1, 0x55), (2, 0x33), (4, 0x0F)] {
        for low in (0..8).filter(|low| low & distance == 0) {
            let (mut first, mut second) = (words[low], words[low + distance]);
            for (first, second) in first.iter_mut().zip(&mut second) {
                let difference = (*first >> distance ^ *second) & u64::from_ne_bytes([mask; 8]);
                *second ^= difference;
                *first ^= difference << distance;
            }
            (words[low], words[low + distance]) = (first, second);
        }
    }
}

/// The state of each cell. The *index* of (x, y) is 16x + y.
#[repr(align(32))]
pub(super) struct StateGrid([u8; MARGIN + 256 + MARGIN]);

/// Bytes before and after the cells, so that a neighbour's place needs no check.
const MARGIN: usize = 32;

impl StateGrid {
    pub const EMPTY: Self = Self([0; _]);

    #[inline(always)]
    pub fn read(&mut self, mut planes: Planes) {
        transpose(&mut planes);
        let halves = self.0[MARGIN..].as_chunks_mut::<8>().0;
        for (x, [nw, ne, sw, se]) in planes.into_iter().enumerate() {
            for (half, states) in [(2 * x, nw), (2 * x + 1, sw), (2 * x + 16, ne), (2 * x + 17, se)] {
                halves[half] = states.to_le_bytes();
            }
        }
    }

    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self) {
        self.0[MARGIN..][..256].copy_from_slice(&other.0[MARGIN..][..256]);
    }

    /// One of the nine cells, in reading order, of the block around an index.
    #[inline(always)]
    pub fn around(&self, at: u8, cell: usize) -> u8 {
        self.0[usize::from(at) + (MARGIN - 17 + cell % 3 * 16 + cell / 3)]
    }

    /// Says whether that changed the cell.
    #[inline(always)]
    pub fn replace(&mut self, at: u8, state: u8) -> bool {
        std::mem::replace(&mut self.0[MARGIN + usize::from(at)], state) != state
    }

    /// Writes the middle 8×8 cells as a leaf.
    #[inline(always)]
    pub fn write_center(&self, leaf: &mut [u32]) {
        let column = |x: usize| self.0[MARGIN + 16 * (x + 4) + 4..].first_chunk().expect("the column is in the square");
        let mut planes = std::array::from_fn(|x| [u64::from_le_bytes(*column(x))]);
        transpose(&mut planes);
        for (words, [plane]) in leaf.as_chunks_mut().0.iter_mut().zip(planes) {
            *words = [plane as u32, (plane >> 32) as u32];
        }
    }
}

/// A set of cells: (x, y) is bit 16y + x.
#[derive(Clone, Copy)]
pub(super) struct Mask([u64; 4]);

impl Mask {
    /// The cells that are in none of these states.
    #[inline(always)]
    pub fn outside(planes: &[[u64; 4]], states: &[u8]) -> Self {
        let mut outside = [u64::MAX; 4];
        for &state in states {
            let mut differs = [0; 4];
            for (bit, plane) in planes.iter().enumerate() {
                let expected = u64::from(state >> bit & 1).wrapping_neg();
                differs = std::array::from_fn(|i| differs[i] | (plane[i] ^ expected));
            }
            outside = std::array::from_fn(|i| outside[i] & differs[i]);
        }
        let widen = |rows: u64| {
            let pairs = (rows & 0xFFFF) | (rows & 0xFFFF_0000) << 16;
            (pairs | pairs << 8) & 0x00FF_00FF_00FF_00FF
        };
        let join = |west, east| widen(west) | widen(east) << 8;
        let [nw, ne, sw, se] = outside;
        Self([join(nw, ne), join(nw >> 32, ne >> 32), join(sw, se), join(sw >> 32, se >> 32)])
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == [0; 4]
    }

    /// These cells and their neighbours. The outermost columns may be wrong.
    #[inline(always)]
    pub fn spread(self, diagonals: bool) -> Self {
        let wide = self.0.map(|rows| rows | rows << 1 | rows >> 1);
        let tall = if diagonals { wide } else { self.0 };
        Self(std::array::from_fn(|i| {
            let above = if i > 0 { tall[i - 1] >> 48 } else { 0 };
            let below = if i < 3 { tall[i + 1] << 48 } else { 0 };
            wide[i] | tall[i] << 16 | above | tall[i] >> 16 | below
        }))
    }

    /// Those within `distance`, at most 3, of the middle 8×8.
    #[inline(always)]
    pub fn near_center(self, distance: usize) -> Self {
        let margin = 4 - distance;
        let columns = (0xFFFF >> margin & 0xFFFF << margin) * 0x0001_0001_0001_0001;
        let rows = [!(u64::MAX >> (16 * distance)), u64::MAX, u64::MAX, !(u64::MAX << (16 * distance))];
        Self(std::array::from_fn(|i| self.0[i] & columns & rows[i]))
    }

    /// Those that `keep` accepts, given each one's index in [`StateGrid`].
    #[inline(always)]
    pub fn filter(self, mut keep: impl FnMut(u8) -> bool) -> Self {
        let mut kept = [0; 4];
        for (i, mut bits) in self.0.into_iter().enumerate() {
            while bits != 0 {
                let bit = bits.trailing_zeros();
                kept[i] |= u64::from(keep((64 * i as u8 + bit as u8).rotate_left(4))) << bit;
                bits &= bits - 1;
            }
        }
        Self(kept)
    }
}
