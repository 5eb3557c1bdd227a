//! The bands whose sources have changed since they were last computed for the coming pass.

use super::bands::{Marks, spoilt};

/// Those of the tiles from number `first` on, which is a multiple of 64.
pub(super) struct Stale<'a> {
    pub first: usize,
    pub bands: &'a mut [u8],
    /// A bit for each tile that has any.
    pub tiles: &'a mut [u64],
}

/// Stale bands that could not be marked, because their tile is another thread's or does not exist yet.
#[derive(Clone, Copy)]
pub(super) struct Wake {
    /// The tile that has changed, and which of its neighbours is meant.
    pub by: u32,
    pub neighbour: u8,
    pub bands: u8,
}

impl Stale<'_> {
    pub fn count(&self) -> usize {
        self.tiles.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Cuts it after about `count` stale tiles, and says after how many.
    pub fn split(self, count: usize) -> (Self, Self, usize) {
        let (mut words, mut before) = (0, 0);
        while before + 32 < count && words + 1 < self.tiles.len() {
            (words, before) = (words + 1, before + self.tiles[words].count_ones() as usize);
        }
        let (bands, tiles) = (self.bands.split_at_mut(64 * words), self.tiles.split_at_mut(words));
        let late = Self { first: self.first + 64 * words, bands: bands.1, tiles: tiles.1 };
        (Self { first: self.first, bands: bands.0, tiles: tiles.0 }, late, before)
    }

    /// Says whether the tile is among these. Tile 0 never is.
    #[inline(always)]
    pub fn mark(&mut self, tile: u32, bands: u8) -> bool {
        let at = (tile as usize).wrapping_sub(self.first);
        let Some(own) = self.bands.get_mut(at).filter(|_| tile != 0) else { return false };
        *own |= bands;
        self.tiles[at / 64] |= u64::from(bands != 0) << (at % 64);
        true
    }

    /// Marks what pass `phase` computes from the `changes` of a tile, in it and in the `readers` next to it.
    #[inline(always)]
    pub fn spoil(&mut self, tile: u32, readers: [u32; 3], changes: Marks<u8>, phase: usize, wakes: &mut Vec<Wake>) {
        let [own, others @ ..] = spoilt(changes, phase);
        self.mark(tile, own);
        for (neighbour, (reader, bands)) in (0..).zip(readers.into_iter().zip(others)) {
            // Whether there are bands cannot be predicted, but the tile nearly always can be marked.
            if !self.mark(if bands == 0 { tile } else { reader }, bands) {
                wakes.push(Wake { by: tile, neighbour, bands });
            }
        }
    }
}
