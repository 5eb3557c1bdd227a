//! The bands that a grid's next pass must compute.
//!
//! Which tiles wake is too erratic to branch on. So each has a byte, and all bytes are searched before each pass.

use hashlife_core::{Bands, TileChange};

use super::spots::NOWHERE;

/// The tiles that are searched at a time.
const BLOCK: usize = 64;

/// The bands of each tile in the pool.
#[derive(Default)]
pub(super) struct DueBands {
    bands: Vec<u8>,
    /// Room for the tiles of each span, the widest first.
    lists: [Vec<(u32, Bands)>; 3],
}

impl DueBands {
    /// Makes room for so many tiles.
    pub fn cover(&mut self, tiles: usize) {
        self.bands.resize(tiles.next_multiple_of(BLOCK), 0);
        self.lists.iter_mut().for_each(|list| list.resize(self.bands.len() + BLOCK, Default::default()));
    }

    pub fn add(&mut self, tile: u32, more: Bands) {
        self.bands[tile as usize] |= more.0;
    }

    pub fn remove(&mut self, tile: u32) {
        self.bands[tile as usize] = 0;
    }

    /// Adds the `dependants` of the tiles that a pass on the other grid has changed. `frontier` gets the places in
    /// `computed` of those that affect a tile which does not exist.
    #[inline(never)]
    pub fn add_dependants(
        &mut self,
        (computed, changes): (&[(u32, Bands)], &[TileChange]),
        dependants: &[[u32; 4]],
        southeast: bool,
        frontier: &mut Vec<usize>,
    ) {
        let bands = &mut self.bands[..];
        for (index, (&(tile, _), change)) in computed.iter().zip(changes).enumerate() {
            for (&dependant, more) in dependants[tile as usize].iter().zip(change.affected(southeast)) {
                bands[dependant as usize] |= more.0;
            }
            if bands[NOWHERE as usize] != 0 {
                bands[NOWHERE as usize] = 0;
                frontier.push(index);
            }
        }
    }

    /// Moves them all to `sorted`, in the order of their spans.
    #[inline(always)]
    pub fn take(&mut self, sorted: &mut Vec<(u32, Bands)>) {
        let mut counts = [0; 3];
        for (first, block) in (0..).step_by(BLOCK).zip(self.bands.as_chunks_mut::<BLOCK>().0) {
            let words: [u64; BLOCK / 8] = std::array::from_fn(|at| u64::from_le_bytes(block.as_chunks().0[at]));
            if words.iter().fold(0, |all, word| all | word) == 0 {
                continue;
            }
            let [top, middle, bottom] = [0, 1, 2].map(|band| bit_of_each_byte(&words, band));
            let (wide, pairs) = (top & bottom, middle & (top ^ bottom));
            let rest = (top | middle | bottom) ^ wide ^ pairs;
            counts[0] += list::<8>(wide, first, block, &mut self.lists[0][counts[0]..]);
            counts[1] += list::<4>(pairs, first, block, &mut self.lists[1][counts[1]..]);
            counts[2] += list::<4>(rest, first, block, &mut self.lists[2][counts[2]..]);
            *block = [0; BLOCK];
        }
        sorted.clear();
        self.lists.iter().zip(counts).for_each(|(list, count)| sorted.extend_from_slice(&list[..count]));
    }
}

/// Lists some `tiles` of a block, and says how many. It writes `STRIDE` entries at a time, so that it seldom loops.
#[inline(always)]
fn list<const STRIDE: usize>(mut tiles: u64, first: u32, block: &[u8; BLOCK], list: &mut [(u32, Bands)]) -> usize {
    let count = tiles.count_ones() as usize;
    for entries in list[..BLOCK].as_chunks_mut::<STRIDE>().0 {
        for entry in entries {
            let at = tiles.trailing_zeros() % BLOCK as u32;
            (*entry, tiles) = ((first + at, Bands(block[at as usize])), tiles & tiles.wrapping_sub(1));
        }
        if tiles == 0 {
            break;
        }
    }
    count
}

/// Gathers one bit from every byte.
#[inline(always)]
fn bit_of_each_byte(words: &[u64; 8], bit: u32) -> u64 {
    let gathered = |word: u64| (word >> bit & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    words.iter().rev().fold(0, |all, &word| all << 8 | gathered(word))
}
