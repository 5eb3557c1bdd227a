//! Cells as bytes, in strips of 64. A strip is one row of a board, or four rows of a square of leaves.

/// The strips before the first and after the last, so that every cell has neighbours.
pub(super) const PADDING: usize = 2;

/// A state for each cell of a strip.
pub(super) type Strip = [u8; 64];

/// A strip with those before and after it, in rows of `WIDTH` cells.
#[derive(Clone, Copy)]
pub(super) struct Vicinity<'a, const WIDTH: usize>(&'a [u8; 64 * (2 * PADDING + 1)]);

impl<'a, const WIDTH: usize> Vicinity<'a, WIDTH> {
    /// That of a strip, which is counted without the padding that `strips` has.
    #[inline(always)]
    pub fn of(strips: &'a [Strip], strip: usize) -> Self {
        Self(strips[strip..].as_flattened().first_chunk().expect("the strips are padded"))
    }

    /// Where one of the nine cells, in reading order, of the block around the strip's first cell lies.
    #[inline(always)]
    pub const fn offset(cell: usize) -> usize {
        64 * PADDING - WIDTH - 1 + cell / 3 * WIDTH + cell % 3
    }

    /// The cells at an [offset](Self::offset) from each of the strip's.
    #[inline(always)]
    pub fn at(self, offset: usize) -> &'a Strip {
        self.0[offset..].first_chunk().expect("the offset is that of a neighbour")
    }

    /// For each of the strip's cells, one of the nine of the block around it.
    #[inline(always)]
    pub fn around(self, cell: usize) -> &'a Strip {
        self.at(Self::offset(cell))
    }
}
