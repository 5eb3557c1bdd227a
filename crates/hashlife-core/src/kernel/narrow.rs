//! Whole grids of up to 64 columns, one in each lane of a vector. A row is one word, so no margin is computed.

use super::totalistic::{Counting, Row, step_pairs};
use super::vector::{MAX_LANES, Vector, VectorJob};

/// Grids of one size, with a word for each row.
pub(crate) struct NarrowGrids<'a> {
    pub rows: &'a mut [u64],
    pub width: u32,
    pub height: usize,
    /// Whether they are tori, or else have dead edges.
    pub wraps: bool,
    pub generations: u64,
}

pub(super) struct Narrow<'a, L>(pub &'a L, pub NarrowGrids<'a>);

impl<L: Counting + Copy> VectorJob for Narrow<'_, L> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let (logic, NarrowGrids { rows, width, height, wraps, generations }) = (*self.0, self.1);
        let (inside, across) = (V::splat(u64::MAX >> (64 - width)), V::splat(u64::from(wraps).wrapping_neg()));
        // The grid lies between copies of its last and first rows. One more row makes their number even.
        let (mut plane, mut lanes) = (vec![V::splat(0); height.next_multiple_of(2) + 2], [0; MAX_LANES]);
        for grids in rows.chunks_mut(V::LANES * height) {
            for y in 0..height {
                lanes.iter_mut().zip(grids.chunks(height)).for_each(|(lane, grid)| *lane = grid[y]);
                plane[y + 1] = V::load(&lanes);
            }
            for _ in 0..generations {
                (plane[0], plane[height + 1]) = (plane[height] & across, plane[1] & across);
                step_pairs(
                    &logic,
                    &mut plane,
                    #[inline(always)]
                    |cells: V| {
                        let cells = cells & inside;
                        Row::between(
                            cells.west() | cells.east_by(width - 1) & across,
                            cells,
                            cells.east() | cells.west_by(width - 1) & across,
                        )
                    },
                );
            }
            for y in 0..height {
                (plane[y + 1] & inside).store(&mut lanes);
                grids.chunks_mut(height).zip(lanes).for_each(|(grid, lane)| grid[y] = lane);
            }
        }
    }
}
