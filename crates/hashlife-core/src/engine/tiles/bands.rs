//! Which rows of a tile a pass computes, and where on a board it puts them.
//!
//! A *band* is as many rows as a margin. A tile has six, and the *window* that it is computed from has eight. Band `n` of
//! the tile depends on the bands from `n` to `n + 2` of the window. A set of bands or of rows has a bit for each, top first.

use std::ops::Range;

use super::islands::SMALL;
use super::{MARGIN, SIDE};

pub(super) const BAND: usize = MARGIN;
pub(super) const BANDS: usize = SIDE / BAND;
pub(super) const ALL_BANDS: u8 = (1 << BANDS) - 1;

/// The first shapes are those of islands: small ones, small ones that are not remembered, and two of greater heights.
const ISLAND_SHAPES: usize = 4;
pub(super) const SHAPES: usize = ISLAND_SHAPES + BANDS;

/// Some rows or bands of a tile.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks<T> {
    pub anywhere: T,
    /// Those that count in the columns which the next pass also reads for the tile beside it.
    pub at_side: T,
}

/// The bands of a tile that depend on some bands of its window.
#[inline(always)]
fn dependents(window: u8) -> u8 {
    (window | window >> 1 | window >> 2) & ALL_BANDS
}

/// The bands that pass `phase` computes from the `changes` of a tile: its own, and those of the tiles beside it, beyond
/// it and across its corner.
#[inline(always)]
pub(super) fn spoilt(changes: Marks<u8>, phase: usize) -> [u8; 4] {
    let within = |bands: u8| dependents(if phase == 0 { bands } else { bands << 2 });
    let beyond = |bands: u8| dependents(if phase == 0 { bands << BANDS } else { bands >> (BANDS - 2) });
    [within(changes.anywhere), within(changes.at_side), beyond(changes.anywhere), beyond(changes.at_side)]
}

/// The occupied rows of a window, from those of its sources: north-west, north-east, south-west, south-east.
#[inline(always)]
pub(super) fn window_rows([nw, ne, sw, se]: [Marks<u64>; 4], outward: bool) -> u64 {
    if outward {
        nw.anywhere | ne.at_side | (sw.anywhere | se.at_side) << SIDE
    } else {
        (nw.at_side | ne.anywhere) >> (SIDE - 2 * BAND) | (sw.at_side | se.anywhere) << (2 * BAND)
    }
}

/// The rows of some bands, which are at least one.
#[inline(always)]
pub(super) fn rows_of(bands: Range<usize>) -> u64 {
    u64::MAX >> (64 - BAND * bands.len()) << (BAND * bands.start)
}

/// The bands that have any of some rows.
#[inline(always)]
pub(super) fn bands_of(rows: u64) -> u8 {
    const LOW: u64 = 0x7F7F_7F7F_7F7F_7F7F;
    // The top bit of each byte says whether it has any, and the product brings those together.
    (((rows | ((rows & LOW) + LOW)) & !LOW).wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8
}

/// From the first member of a set, which is not empty, to its last.
#[inline(always)]
fn span(set: u64) -> Range<usize> {
    set.trailing_zeros() as usize..64 - set.leading_zeros() as usize
}

/// What must be computed of a tile.
#[derive(Clone, Copy, Default)]
pub(super) struct Need {
    /// The bands, from the first to just after the last. There may be none.
    bands: [u8; 2],
    /// The same for the occupied rows of the window that they depend on.
    rows: [u8; 2],
}

/// Where the rows of a window go on a board.
pub(super) struct Placing {
    /// The bands of the window that are copied, and the row of the board that the first goes to.
    pub read: Range<usize>,
    pub top: usize,
    /// The bands of the tile that are kept, and the row of the board that the first comes from.
    pub kept: Range<usize>,
    pub kept_top: usize,
}

impl Need {
    /// The `stale` bands and those between them, but only as far as the `occupied` rows of the window reach. Also gives
    /// the rows of the tile that are stale and out of that reach, and so become empty.
    #[inline(always)]
    pub fn new(stale: u8, occupied: u64) -> (Self, u64) {
        let stale = span(stale.into());
        let (all, occupied) = (rows_of(stale.clone()), occupied & rows_of(stale.start..stale.end + 2));
        if occupied == 0 {
            return (Self::default(), all);
        }
        let rows = span(occupied);
        let bands = (rows.start / BAND).saturating_sub(2).max(stale.start)..rows.end.div_ceil(BAND).min(stale.end);
        let need = Self { bands: [bands.start as u8, bands.end as u8], rows: [rows.start as u8, rows.end as u8] };
        (need, all & !rows_of(bands))
    }

    /// The whole strips, of two bands each, that have the `stale` bands.
    pub fn whole_strips(stale: u8) -> Self {
        let stale = span(stale.into());
        Self { bands: [stale.start as u8 & !1, stale.end.next_multiple_of(2) as u8], rows: [0, 64] }
    }

    #[inline(always)]
    pub fn bands(self) -> Range<usize> {
        self.bands[0].into()..self.bands[1].into()
    }

    /// A set of strips.
    pub fn strips(self) -> u8 {
        (1 << (self.bands[1] / 2)) - (1 << (self.bands[0] / 2))
    }

    /// Tiles of one shape cost the kernel about the same, and those of a later shape more.
    #[inline(always)]
    pub fn shape(self) -> usize {
        let (rows, bands) = (usize::from(self.rows[1] - self.rows[0]), self.bands().len());
        let island = if rows <= SMALL { 0 } else { 2 + usize::from(rows > SMALL + BAND) };
        if rows <= SMALL || rows < BAND * bands { island } else { ISLAND_SHAPES + bands - 1 }
    }

    /// Whether so few rows are occupied that they are best put alone on an empty board. The kernel skips the others.
    #[inline(always)]
    pub fn is_island(self) -> bool {
        self.shape() < ISLAND_SHAPES
    }

    /// With the occupied rows as near the middle of the board as the kept bands allow.
    #[inline(always)]
    pub fn as_island(self) -> Placing {
        let (kept, [first, end]) = (self.bands(), self.rows.map(usize::from));
        let kept_top = (32 + BAND * (kept.start + 1)).saturating_sub(first.midpoint(end));
        let kept_top = kept_top.min(64 - MARGIN - BAND * kept.len()).max(MARGIN);
        let read = first / BAND..end.div_ceil(BAND);
        Placing { top: kept_top + BAND * read.start - BAND * (kept.start + 1), read, kept, kept_top }
    }

    /// With `height` bands, which is no fewer than it needs, in the middle of the board.
    #[inline(always)]
    pub fn as_block(self, height: usize) -> Placing {
        let (first, kept_top) = (self.bands().start.min(BANDS - height), 32 - BAND * height / 2);
        Placing { read: first..first + height + 2, top: kept_top - BAND, kept: first..first + height, kept_top }
    }
}
