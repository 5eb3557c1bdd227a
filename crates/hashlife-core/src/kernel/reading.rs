//! Counts and outlines the strips of boards while they are in the lanes of a vector.

use super::vector::{MAX_LANES, Vector};

/// The rows in a strip, and the most strips and generations that are read in one call.
pub(crate) const STRIP: usize = 16;
const STRIPS: usize = 3;
const GENERATIONS: usize = 8;
/// The columns at each side of a board that are not read.
const MARGIN: u32 = 8;

/// What is read of some two-state boards in each generation that they are stepped. The last index is the board.
#[derive(Default)]
pub(crate) struct Reading {
    /// Which of the middle 48 columns count, from bit 0.
    pub columns: [u64; MAX_LANES],
    /// For each strip and generation: a bit for each of those columns that is occupied, and above them one for each row.
    pub outlines: [[[u64; MAX_LANES]; GENERATIONS]; STRIPS],
    /// For each strip: its populations, 16 bits each, four generations to a word.
    counts: [[[u64; MAX_LANES]; GENERATIONS / 4]; STRIPS],
}

impl Reading {
    /// Reads the strips that make up `rows`, for the boards from number `first` on.
    #[inline(always)]
    pub(super) fn read<V: Vector>(&mut self, rows: &[V], first: usize, generation: usize) {
        let columns = V::load(&self.columns[first..]).west_by(MARGIN);
        for (strip, rows) in rows.as_chunks::<STRIP>().0.iter().enumerate() {
            let (mut cells, mut occupied) = (*rows, V::splat(0));
            for (place, row) in (64 - STRIP as u32..).zip(&mut cells) {
                *row = *row & columns;
                occupied = occupied.mark_occupied(place, *row);
            }
            let (mut any, count) = (V::splat(0), V::count_quickly(&cells));
            let count = match count {
                Some(count) => {
                    cells.iter().for_each(|&row| any = any | row);
                    count
                }
                None => {
                    let sums = column_sums(cells);
                    any = sums[0] | sums[1] | sums[2] | sums[3] | sums[4];
                    total(sums)
                }
            };
            (any.east_by(MARGIN) | occupied).store(&mut self.outlines[strip][generation][first..]);
            let word = &mut self.counts[strip][generation / 4][first..];
            let earlier = if generation.is_multiple_of(4) { V::splat(0) } else { V::load(word) };
            (earlier | count.west_by(16 * (generation % 4) as u32)).store(word);
        }
    }

    /// The population of a board's strip in each generation.
    #[inline(always)]
    pub fn counts(&self, board: usize, strip: usize) -> [u16; GENERATIONS] {
        std::array::from_fn(|generation| (self.counts[strip][generation / 4][board] >> (16 * (generation % 4))) as u16)
    }
}

/// The cells in each column, as bits of weight 1, 2, 4, 8 and 16.
#[inline(always)]
fn column_sums<V: Vector>(mut rows: [V; STRIP]) -> [V; 5] {
    let mut sums = [V::splat(0); 5];
    for (bit, sum) in sums[..4].iter_mut().enumerate() {
        // The carries of each pair of rows are the rows of the next weight.
        for pair in 0..STRIP >> (bit + 1) {
            let (a, b) = (rows[2 * pair], rows[2 * pair + 1]);
            (*sum, rows[pair]) = (V::xor3(a, b, *sum), V::majority(a, b, *sum));
        }
    }
    sums[4] = rows[0];
    sums
}

/// Adds each field of `width` bits to its neighbour, in fields twice as wide.
#[inline(always)]
fn widened<V: Vector>(fields: V, width: u32) -> V {
    let low = V::splat(u64::MAX / ((1 << width) + 1));
    (fields & low) + (fields.east_by(width) & low)
}

/// The sum over all columns.
#[inline(always)]
fn total<V: Vector>(mut sums: [V; 5]) -> V {
    for sum in &mut sums {
        *sum = widened(widened(*sum, 1), 2);
    }
    let [ones, twos, fours, eights, sixteens] = sums;
    let bytes =
        widened(ones + twos.west(), 4) + widened(fours + eights.west(), 4).west_by(2) + widened(sixteens, 4).west_by(4);
    let words = widened(bytes, 8);
    let pairs = words + words.east_by(16);
    (pairs + pairs.east_by(32)) & V::splat(0xFFFF)
}
