//! The cells of all tiles in one of their two places.

use super::SIDE;
use super::bands::Marks;

/// The words in a cache line.
const LINE: usize = 8;

pub(super) type TilePlane = [u64; SIDE];

/// The planes start on a cache line. A vector of an aligned type would be copied whenever it grew.
pub(super) struct Cells {
    words: Vec<u64>,
    start: usize,
    planes: usize,
    /// The occupied rows of each tile, and perhaps others.
    occupied: Vec<Marks<u64>>,
}

impl Cells {
    /// With one empty tile.
    pub fn new(planes: usize) -> Self {
        let mut cells = Self { words: vec![0; LINE], start: 0, planes, occupied: Vec::new() };
        cells.resize(1);
        cells
    }

    /// New tiles are empty.
    pub fn resize(&mut self, tiles: usize) {
        let (kept, len) = (self.occupied.len().min(tiles) * self.planes * SIDE, tiles * self.planes * SIDE);
        self.words.truncate(self.start + kept);
        self.words.resize(len + LINE, 0);
        self.occupied.resize(tiles, Marks::default());
        let start = self.words.as_ptr().align_offset(LINE * size_of::<u64>()) % LINE;
        if start != self.start {
            self.words.copy_within(self.start..self.start + kept, start);
            self.words[start + kept..].fill(0);
            self.start = start;
        }
    }

    /// The planes of all tiles, and their occupied rows.
    pub fn all(&self) -> (&[TilePlane], &[Marks<u64>]) {
        (self.words[self.start..].as_chunks().0, &self.occupied)
    }

    pub fn all_mut(&mut self) -> (&mut [TilePlane], &mut [Marks<u64>]) {
        (self.words[self.start..].as_chunks_mut().0, &mut self.occupied)
    }

    pub fn tile(&self, tile: usize) -> &[TilePlane] {
        &self.all().0[tile * self.planes..][..self.planes]
    }

    pub fn tile_mut(&mut self, tile: usize) -> &mut [TilePlane] {
        let (planes, (cells, occupied)) = (self.planes, self.all_mut());
        occupied[tile] = Marks { anywhere: (1 << SIDE) - 1, at_side: (1 << SIDE) - 1 };
        &mut cells[tile * planes..][..planes]
    }

    pub fn is_blank(&self, tile: usize) -> bool {
        self.occupied[tile].anywhere == 0 || self.tile(tile).as_flattened().iter().all(|&row| row == 0)
    }

    pub fn copy(&mut self, from: usize, to: usize) {
        let (planes, (cells, occupied)) = (self.planes, self.all_mut());
        cells.copy_within(from * planes..(from + 1) * planes, to * planes);
        occupied[to] = occupied[from];
    }
}
