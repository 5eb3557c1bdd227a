//! Remembers what a pass makes of small islands. Most of those are ships, which are alike wherever they fly.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{GROUP, MARGIN};
use crate::kernel::{Board, Kernel, Vector};

/// The most rows and columns of an island that is remembered. Its rows are the middle ones of a board.
pub(super) const SMALL: usize = 16;
const TOP: usize = 32 - SMALL / 2;
/// A short run does not repay a table, so there is none for this many islands.
const UNREMEMBERED: usize = 256;
const MOST_ENTRIES: usize = 1 << 12;
const SLOTS_PER_ENTRY: usize = 8;

/// An island that touches column 0, with two rows in each word. The last word also has the pass.
type Key = [u64; SMALL / 2];

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Entry {
    key: Key,
    /// The same for what it becomes, from a margin further north and west.
    result: [u64; SMALL],
}

#[derive(Default)]
pub(super) struct Islands {
    /// How many entries it may have. It is 0 or a power of two.
    pub capacity: usize,
    seen: usize,
    /// For each hash, the entry that had it last.
    slots: Vec<u16>,
    /// When there is no room, the oldest is overwritten.
    entries: Vec<Entry>,
    added: usize,
    /// Islands that will be computed when there are enough for the kernel, and the pass that they are for.
    unknown: (Vec<Key>, (usize, bool)),
}

impl Islands {
    /// The capacity that fits in some `bytes`, and the bytes that it takes.
    pub fn fitting(bytes: usize) -> (usize, usize) {
        let each = size_of::<Entry>() + SLOTS_PER_ENTRY * size_of::<u16>();
        let capacity = (bytes / each).min(MOST_ENTRIES).checked_ilog2().map_or(0, |bits| 1 << bits);
        (capacity, capacity * each)
    }

    /// Takes a two-state board through a `pass` of so many generations from an even or an odd one, if it knows how.
    /// The board must be empty but for its middle [`SMALL`] rows.
    #[inline(always)]
    pub fn recall<V: Vector>(&mut self, kernel: &dyn Kernel, pass: (usize, bool), board: &mut Board) -> bool {
        let rows: &[u64; SMALL] = board.0[TOP..].first_chunk().expect("it is in the middle");
        let columns = rows.iter().fold(0, |columns, row| columns | row);
        let left = columns.trailing_zeros() % 64;
        if columns >> left >> SMALL != 0 || !self.is_ready() {
            return false;
        }
        let mut key = [0; SMALL / 2];
        for y in (0..SMALL / 2 / V::LANES).map(|block| block * V::LANES) {
            let (upper, lower) = (V::load(&rows[y..]), V::load(&rows[SMALL / 2 + y..]));
            (upper.east_by(left) | lower.east_by(left).west_by(32)).store(&mut key[y..]);
        }
        key[SMALL / 2 - 1] |= (2 * pass.0 as u64 + u64::from(pass.1)) << (32 + SMALL);
        let found = self.entries.get(usize::from(self.slots[self.slot(&key)]));
        let Some(entry) = found.filter(|entry| (0..key.len()).fold(0, |any, at| any | (entry.key[at] ^ key[at])) == 0)
        else {
            self.learn(kernel, pass, key);
            return false;
        };
        let (west, east) = (left.saturating_sub(MARGIN as u32), (MARGIN as u32).saturating_sub(left));
        for y in (0..SMALL / V::LANES).map(|block| block * V::LANES) {
            let rows = V::load(&entry.result[y..]);
            (rows & V::splat(u32::MAX.into())).west_by(west).east_by(east).store(&mut board.0[TOP - MARGIN + y..]);
            rows.east_by(32).west_by(west).east_by(east).store(&mut board.0[32 + y..]);
        }
        true
    }

    #[inline(always)]
    fn is_ready(&mut self) -> bool {
        self.seen += 1;
        if self.seen == UNREMEMBERED {
            self.slots = vec![0; SLOTS_PER_ENTRY * self.capacity];
            self.entries.reserve_exact(self.capacity);
        }
        !self.slots.is_empty()
    }

    #[inline(always)]
    fn slot(&self, key: &Key) -> usize {
        let folded = key.iter().zip(0..).fold(0, |all, (word, at)| all ^ word.rotate_left(11 * at));
        FxBuildHasher.hash_one(folded) as usize & (self.slots.len() - 1)
    }

    #[inline(never)]
    fn learn(&mut self, kernel: &dyn Kernel, pass: (usize, bool), key: Key) {
        let (keys, earlier) = &mut self.unknown;
        if std::mem::replace(earlier, pass) != pass {
            keys.clear();
        }
        keys.push(key);
        if keys.len() < GROUP {
            return;
        }
        let (mut keys, mut boards) = (std::mem::take(keys), [Board::default(); GROUP]);
        for (board, key) in boards.iter_mut().zip(&keys) {
            for (y, row) in board.0[TOP..][..SMALL].iter_mut().enumerate() {
                *row = (key[y % key.len()] >> (32 * (y / key.len())) & ((1 << SMALL) - 1)) << TOP;
            }
        }
        kernel.evolve(&mut boards, TOP - MARGIN, pass.0, pass.1, None);
        for (board, key) in boards.iter().zip(keys.drain(..)) {
            let row = |y: usize| u64::from((board.0[TOP - MARGIN + y] >> (TOP - MARGIN)) as u32);
            let entry = Entry { key, result: std::array::from_fn(|y| row(y) | row(SMALL + y) << 32) };
            let (slot, at) = (self.slot(&key), self.added % (self.slots.len() / SLOTS_PER_ENTRY));
            match self.entries.get_mut(at) {
                Some(oldest) => *oldest = entry,
                None => self.entries.push(entry),
            }
            (self.slots[slot], self.added) = (at as u16, self.added + 1);
        }
        self.unknown.0 = keys;
    }
}
