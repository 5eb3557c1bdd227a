//! How the cells of a leaf lie in memory.
//!
//! A leaf is a stack of bit planes: bit `p` of a cell's state is in plane `p`. Within a row, bit `x` is column `x`.
//! The kernel chooses the side, because the best size depends on what a cell costs to compute.

use super::Level;

/// The most planes that a leaf has, for 256 states.
pub(crate) const MAX_PLANES: usize = 8;

/// Room for any leaf. Only the first [`Layout::words`] words count.
pub(crate) type LeafBuf = [u32; 32 * MAX_PLANES];

/// The shape of every leaf in one universe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    level: Level,
    planes: usize,
}

impl Layout {
    /// 32×32 cells. Row `y` of plane `p` is word `32 * p + y`.
    pub const fn large(planes: usize) -> Self {
        assert!(planes >= 1 && planes <= MAX_PLANES);
        Self { level: 5, planes }
    }

    /// 8×8 cells. Plane `p` is words `2 * p` (rows 0 to 3, a byte each, lowest first) and `2 * p + 1`.
    pub const fn small(planes: usize) -> Self {
        assert!(planes >= 1 && planes <= MAX_PLANES);
        Self { level: 3, planes }
    }

    /// The level of a leaf in the tree.
    pub fn level(self) -> Level {
        self.level
    }

    pub fn side(self) -> usize {
        1 << self.level
    }

    pub fn planes(self) -> usize {
        self.planes
    }

    /// The length of a leaf: a multiple of 32 bytes, padded with zeros.
    pub fn words(self) -> usize {
        (self.plane_words() * self.planes).next_multiple_of(8)
    }

    fn plane_words(self) -> usize {
        1 << (2 * self.level - 5)
    }

    /// A row in which every cell is set.
    pub fn full_row(self) -> u32 {
        u32::MAX >> (32 - self.side())
    }

    #[inline]
    pub fn row(self, leaf: &[u32], plane: usize, y: usize) -> u32 {
        if self.level == 5 { leaf[32 * plane + y] } else { leaf[2 * plane + y / 4] >> (y % 4 * 8) & 0xFF }
    }

    /// Sets `bits`, which must lie within [`Self::full_row`], in one row.
    #[inline]
    pub fn or_row(self, leaf: &mut [u32], plane: usize, y: usize, bits: u32) {
        if self.level == 5 {
            leaf[32 * plane + y] |= bits;
        } else {
            leaf[2 * plane + y / 4] |= bits << (y % 4 * 8);
        }
    }

    /// The cells of a row that are in any state but 0.
    #[inline]
    pub fn occupied(self, leaf: &[u32], y: usize) -> u32 {
        (0..self.planes).fold(0, |bits, plane| bits | self.row(leaf, plane, y))
    }

    pub fn get(self, leaf: &[u32], x: usize, y: usize) -> u8 {
        (0..self.planes).fold(0, |state, plane| state | ((self.row(leaf, plane, y) >> x & 1) as u8) << plane)
    }

    /// Puts the cells `columns` of row `y` in `state`, whatever they held.
    #[inline]
    pub fn fill(self, leaf: &mut [u32], y: usize, columns: u32, state: u8) {
        let (word, shift) = if self.level == 5 { (y, 0) } else { (y / 4, y % 4 * 8) };
        for plane in 0..self.planes {
            let word = &mut leaf[self.plane_words() * plane + word];
            *word = if state >> plane & 1 == 1 { *word | columns << shift } else { *word & !(columns << shift) };
        }
    }

    pub fn population(self, leaf: &[u32]) -> u32 {
        if self.planes == 1 {
            return leaf.iter().map(|word| word.count_ones()).sum();
        }
        let stride = self.plane_words();
        (0..stride).map(|at| (0..self.planes).fold(0, |bits, p| bits | leaf[p * stride + at]).count_ones()).sum()
    }

    /// Writes to `out` the leaf whose top-left cell is at (`x`, `y`) in a square of four leaves.
    pub fn window(self, [nw, ne, sw, se]: [&[u32]; 4], x: usize, y: usize, out: &mut [u32]) {
        let side = self.side();
        let join = |west: u32, east: u32| ((u64::from(west) | u64::from(east) << side) >> x) as u32;
        if self.level == 5 {
            for (plane, out) in out[..self.words()].chunks_exact_mut(32).enumerate() {
                let (north, south) = out.split_at_mut(32 - y);
                for (out, west, east, first) in [(north, nw, ne, 32 * plane + y), (south, sw, se, 32 * plane)] {
                    for ((out, &west), &east) in out.iter_mut().zip(&west[first..]).zip(&east[first..]) {
                        *out = join(west, east);
                    }
                }
            }
            return;
        }
        out[..self.words()].fill(0);
        let western = u64::from_ne_bytes([(0xFF_u32 >> x) as u8; 8]);
        for (plane, out) in out.as_chunks_mut().0[..self.planes].iter_mut().enumerate() {
            let rows = |leaf: &[u32]| u64::from(leaf[2 * plane]) | u64::from(leaf[2 * plane + 1]) << 32;
            let join = |west, east| u128::from(rows(west) >> x & western | rows(east) << (8 - x) & !western);
            let rows = (join(nw, ne) | join(sw, se) << 64) >> (8 * y);
            *out = [rows as u32, (rows >> 32) as u32];
        }
    }
}
