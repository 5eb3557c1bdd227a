//! Steps squares of four small leaves. A few are stacked into one column of strips, so that they share each loop.

use super::evolve::{Space, Tables, Wanted};
use super::strips::PADDING;
use crate::base::leaf::{Layout, MAX_PLANES};
use crate::kernel::Leaves;
use crate::kernel::vector::{Bytes, BytesJob, Vector};

/// The squares in a stack.
const STACK: usize = 4;
const STRIPS: usize = 4 * STACK;

pub(super) struct Advance<'a> {
    pub tables: &'a Tables,
    pub layout: Layout,
    pub squares: &'a [Leaves<'a>],
    pub generations: usize,
    pub out: &'a mut [u32],
}

impl BytesJob for Advance<'_> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bytes>(self) {
        let (words, mut space) = (self.layout.words(), Space::<16, STRIPS, { STRIPS + 2 * PADDING }>::new());
        let planes = &mut [[0; STRIPS]; MAX_PLANES][..self.layout.planes()];
        for (squares, out) in self.squares.chunks(STACK).zip(self.out.chunks_mut(STACK * words)) {
            stack::<B::Rows>(squares, planes);
            let strips = u64::MAX >> (64 - 4 * squares.len());
            space
                .evolve::<B>(self.tables, planes, self.generations, |left| Wanted { strips, cells: NEAR_CENTER[left] });
            for (square, leaf) in out.chunks_exact_mut(words).take(squares.len()).enumerate() {
                leaf[words - 8..].fill(0);
                for (words, plane) in leaf.as_chunks_mut().0.iter_mut().zip(&*planes) {
                    *words = [middle(plane[4 * square + 1]), middle(plane[4 * square + 2])];
                }
            }
        }
    }
}

/// For each distance, the cells of two squares' strips that are within it of the middle 8×8.
const NEAR_CENTER: [[u64; 8]; 4] = {
    let (mut near, mut distance) = ([[0; 8]; 4], 0);
    while distance < 4 {
        let columns = (0xFFFF >> (4 - distance) & 0xFFFF << (4 - distance)) * 0x0001_0001_0001_0001;
        let (top, bottom) = (columns & !(u64::MAX >> (16 * distance)), columns & !(u64::MAX << (16 * distance)));
        near[distance] = [top, columns, columns, bottom, top, columns, columns, bottom];
        distance += 1;
    }
    near
};

/// Fills the first strips of each plane with the squares.
#[inline(always)]
fn stack<V: Vector>(squares: &[Leaves<'_>], planes: &mut [[u64; STRIPS]]) {
    // The western and the eastern halves of the strips.
    let mut halves = [[[[0; 2]; STRIPS / 2]; 2]; MAX_PLANES];
    for (square, leaves) in squares.iter().enumerate() {
        let leaves = leaves.map(|leaf| &leaf.as_chunks().0[..planes.len()]);
        for (plane, halves) in halves[..planes.len()].iter_mut().enumerate() {
            for (quadrant, leaf) in leaves.iter().enumerate() {
                halves[quadrant % 2][2 * square + quadrant / 2] = leaf[plane];
            }
        }
    }
    for (plane, [west, east]) in planes.iter_mut().zip(&halves) {
        for first in (0..STRIPS).step_by(V::LANES) {
            let rows = V::from_halves(&west.as_flattened()[first..], &east.as_flattened()[first..]);
            exchange(exchange(rows, 0xFFFF_0000, 16), 0x0000_FF00_0000_FF00, 8).store(&mut plane[first..]);
        }
    }
}

/// Exchanges some bits with those that are `distance` higher.
#[inline(always)]
fn exchange<V: Vector>(rows: V, bits: u64, distance: u32) -> V {
    let differences = (rows ^ rows.east_by(distance)) & V::splat(bits);
    rows ^ differences ^ differences.west_by(distance)
}

/// The middle eight columns of a strip's four rows.
#[inline(always)]
fn middle(strip: u64) -> u32 {
    let rows = strip >> 4 & 0x00FF_00FF_00FF_00FF;
    let pairs = (rows | rows >> 8) & 0x0000_FFFF_0000_FFFF;
    (pairs | pairs >> 16) as u32
}
