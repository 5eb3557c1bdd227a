//! Reads the strips of tiles in every generation of a pass.

use super::{GROUP, MARGIN, ROW, SIDE, STRIP, STRIPS};
use crate::kernel::{Board, Kernel, Reading, Vector};

/// For each generation of a pass: a bit for each occupied column of a strip, and above them one for each row.
pub(super) type Outline = [u64; MARGIN];

/// The columns and the rows of a tile that count.
pub(super) type Clip = [u64; 2];

/// Where a pass puts what it reads of each of its tiles. It is empty if the pass is not measured.
#[derive(Default)]
pub(super) struct Dials<'a> {
    pub clips: &'a [Clip],
    pub outlines: &'a mut [[Outline; STRIPS]],
    pub counts: &'a mut [[u16; MARGIN]],
}

impl Dials<'_> {
    pub fn split_at(self, tiles: usize) -> (Self, Self) {
        let (tiles, each) = (tiles.min(self.clips.len()), self.counts.len() / self.clips.len().max(1));
        let (clips, outlines, counts) =
            (self.clips.split_at(tiles), self.outlines.split_at_mut(tiles), self.counts.split_at_mut(tiles * each));
        (
            Self { clips: clips.0, outlines: outlines.0, counts: counts.0 },
            Self { clips: clips.1, outlines: outlines.1, counts: counts.1 },
        )
    }

    /// Steps the boards of a group of tiles, and reads `height` strips of each, from its first.
    #[inline(always)]
    pub fn evolve<V: Vector>(
        &mut self,
        (kernel, generations, odd): (&dyn Kernel, usize, bool),
        boards: &mut [Board],
        (group, firsts, height): (&[usize], [usize; GROUP], usize),
        reading: &mut Reading,
    ) {
        let (planes, top) = (boards.len() / group.len(), MARGIN * (STRIPS - height));
        // The kernel can read two states and whole rows as it steps.
        if planes == 1
            && kernel.is_circuit()
            && group.iter().all(|&tile| matches!(self.clips[tile], [0, _] | [_, 0 | ROW]))
        {
            for (columns, &tile) in reading.columns.iter_mut().zip(group) {
                *columns = if self.clips[tile][1] == 0 { 0 } else { self.clips[tile][0] };
            }
            kernel.evolve(boards, top + MARGIN, generations, odd, Some(reading));
            for (board, &tile) in group.iter().enumerate() {
                for (own, strip) in (firsts[board]..).take(height).enumerate() {
                    self.outlines[tile][strip] =
                        std::array::from_fn(|generation| reading.outlines[own][generation][board]);
                    self.counts[tile * STRIPS + strip] = reading.counts(board, own);
                }
            }
            return;
        }
        let kinds = self.counts.len() / self.clips.len() / STRIPS;
        for done in 0..generations {
            let margin = MARGIN - (generations - 1 - done) * kernel.reach() as usize;
            kernel.evolve(boards, top + margin, 1, odd ^ (done % 2 == 1), None);
            for ((&tile, first), boards) in group.iter().zip(firsts).zip(boards.chunks_exact(planes)) {
                let [columns, rows] = self.clips[tile];
                for (own, strip) in (first..).take(height).enumerate() {
                    let cells = boards.iter().map(|board| &board.0[top + MARGIN..].as_chunks().0[own]);
                    let (outline, counts) =
                        (&mut self.outlines[tile][strip], &mut self.counts[(tile * STRIPS + strip) * kinds..][..kinds]);
                    read_strip::<V>(cells, (MARGIN, columns, (rows >> (strip * STRIP)) as u16), done, outline, counts);
                }
            }
        }
    }
}

/// Reads one generation of a strip, whose cells start at bit `shift` of each plane's rows.
#[inline(always)]
pub(super) fn read_strip<'a, V: Vector>(
    planes: impl Iterator<Item = &'a [u64; STRIP]> + Clone,
    (shift, columns, rows): (usize, u64, u16),
    generation: usize,
    outline: &mut Outline,
    counts: &mut [[u16; MARGIN]],
) {
    let mut cells = [0; STRIP];
    for plane in planes.clone() {
        (0..STRIP).for_each(|y| cells[y] |= plane[y] & columns << shift);
    }
    if rows != u16::MAX {
        (0..STRIP).for_each(|y| cells[y] &= u64::from(rows >> y & 1).wrapping_neg());
    }
    let (all, mut empty) = (cells.iter().fold(0, |all, row| all | row), 0);
    for y in (0..STRIP / V::LANES).map(|block| block * V::LANES) {
        empty |= V::load(&cells[y..]).empty_lanes() << y;
    }
    outline[generation] = all >> shift | u64::from(!empty) << SIDE;
    let population = |rows: &[u64; STRIP]| rows.iter().map(|row| row.count_ones()).sum::<u32>() as u16;
    if let [count] = counts {
        count[generation] = population(&cells);
        return;
    }
    for (state, count) in (1u64..).zip(counts) {
        let mut own = cells;
        for (bit, plane) in planes.clone().enumerate().take(if all == 0 { 0 } else { 8 }) {
            (0..STRIP).for_each(|y| own[y] &= plane[y] ^ (state >> bit & 1).wrapping_sub(1));
        }
        count[generation] = population(&own);
    }
}
