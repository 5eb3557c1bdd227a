//! The memo of one walk that makes squares.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::memo::HIGHEST_FLOOR;
use super::{Editor, Level};
use crate::base::{Reservation, Result, scope};
use crate::store::{Id, Quad};

/// When it has used its share of memory it forgets the small squares, which are quick to make again. Forgetting large
/// ones could make a walk exponential in its depth, so those are charged to the memory limit instead. Failing
/// that they go too, until the walk has made several times as many squares as could be distinct, and is going in circles.
///
/// Every walk's progress passes through here, so this is also where one is interrupted.
pub(crate) struct Cache<K, V = Id> {
    /// Each with whether it is about a large square.
    results: FxHashMap<K, (V, bool)>,
    /// The entries that its share holds, and the large ones that it has beyond that.
    room: usize,
    charged: usize,
    memory: Reservation,
    /// How often it may still forget all, when there is no memory to charge.
    fresh_starts: usize,
}

impl<K: Eq + Hash, V: Copy> Cache<K, V> {
    /// A hash table may be half empty, and has an old copy while it grows.
    const BYTES: usize = 3 * size_of::<(K, (V, bool))>();

    pub fn new(editor: &Editor<'_>) -> Self {
        // A walk has up to three.
        let room = (editor.headroom() / 3 / Self::BYTES).max(1 << 13);
        let fresh_starts = 8 * editor.limit() / size_of::<Quad>() / room;
        Self { results: FxHashMap::default(), room, charged: 0, memory: editor.reservation(), fresh_starts }
    }

    pub fn get(&self, key: &K) -> Option<V> {
        self.results.get(key).map(|entry| entry.0)
    }

    /// Notes the result for a square of `level`, and gives it back.
    pub fn keep(&mut self, key: K, level: Level, result: V) -> Result<V> {
        if self.results.len() >= self.room + self.charged {
            self.results.retain(|_, entry| entry.1);
            let wanted = (2 * self.results.len()).saturating_sub(self.room);
            match self.memory.cover_at_once(wanted * Self::BYTES) {
                Ok(()) => self.charged = self.charged.max(wanted),
                Err(error) => {
                    self.fresh_starts = self.fresh_starts.checked_sub(1).ok_or(error)?;
                    self.results.clear();
                }
            }
        }
        self.results.insert(key, (result, level >= HIGHEST_FLOOR));
        if self.results.len().is_multiple_of(1024) {
            scope::check()?;
        }
        Ok(result)
    }
}
