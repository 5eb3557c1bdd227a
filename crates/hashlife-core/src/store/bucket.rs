//! The lock-free part of the index: one cache line of ids, and how an id gets into it.
//!
//! Slots fill in order and are never emptied while workers run. An id is published by compare-and-swap and its tag
//! follows. A tag is only a hint that saves comparing keys: a thread that has not seen one yet loses the swap for
//! that slot and compares the key then.

use super::atomics::{AtomicU8, AtomicU32, Encoding, Ordering, Tags};

pub(super) const SLOTS: usize = 12;
/// No entry has this tag, or 0, which marks a free slot.
pub(super) const UNUSED_TAG: u8 = u8::MAX;

#[derive(Default)]
#[repr(C, align(64))]
pub(super) struct Bucket {
    /// A byte of each entry's hash.
    tags: [AtomicU8; SLOTS],
    /// The last one stays 0, so that "no tag matches" needs no branch.
    ids: [AtomicU32; SLOTS + 1],
}

impl Bucket {
    /// The first id with this tag, or 0.
    #[inline(always)]
    pub fn candidate(&self, encoding: Encoding, tag: u8) -> u32 {
        let slot = (Tags::load(&self.tags, encoding).matching(tag) | 1 << SLOTS).trailing_zeros();
        self.ids[slot as usize].load(Ordering::Acquire)
    }

    /// The usual cases of [`Self::find_or_insert`] for a lone thread, without a branch between finding and inserting:
    /// the first slot that has this tag or none decides. `None` says that it does not.
    #[inline(always)]
    pub fn settle(&self, encoding: Encoding, tag: u8, fresh: u32, is_equal: impl Fn(u32) -> bool) -> Option<u32> {
        let tags = Tags::load(&self.tags, encoding);
        let slot = (tags.matching(tag) | tags.matching(0) | 1 << SLOTS).trailing_zeros() as usize;
        let found = self.ids[slot].load(Ordering::Relaxed);
        let id = std::hint::select_unpredictable(found == 0, fresh, found);
        // The fresh entry has been written already, so it is equal too.
        if slot == SLOTS || !is_equal(id) {
            return None;
        }
        self.ids[slot].store(id, Ordering::Relaxed);
        self.tags[slot].store(tag, Ordering::Relaxed);
        Some(id)
    }

    /// For a lone thread: adds an entry that is known to be absent, unless the bucket is full.
    #[inline(always)]
    pub fn push(&self, encoding: Encoding, tag: u8, id: u32) -> bool {
        let slot = (Tags::load(&self.tags, encoding).matching(0) | 1 << SLOTS).trailing_zeros() as usize;
        if slot < SLOTS {
            self.ids[slot].store(id, Ordering::Relaxed);
            self.tags[slot].store(tag, Ordering::Relaxed);
        }
        slot < SLOTS
    }

    /// Returns the entry for which `is_equal` holds, or else adds and returns `fresh`. `None` says that the bucket is
    /// full of other entries. `SHARED` says that other threads may insert at the same time.
    #[inline(always)]
    pub fn find_or_insert<const SHARED: bool>(
        &self,
        encoding: Encoding,
        tag: u8,
        fresh: u32,
        is_equal: impl Fn(u32) -> bool,
    ) -> Option<u32> {
        let tags = Tags::load(&self.tags, encoding);
        let first_free = (tags.matching(0) | 1 << SLOTS).trailing_zeros() as usize;
        let mut matches = tags.matching(tag) & ((1 << first_free) - 1);
        while matches != 0 {
            let id = self.ids[matches.trailing_zeros() as usize].load(Ordering::Acquire);
            if is_equal(id) {
                return Some(id);
            }
            matches &= matches - 1;
        }
        for slot in first_free..SLOTS {
            if !SHARED {
                self.ids[slot].store(fresh, Ordering::Relaxed);
            } else if let Err(id) = self.ids[slot].compare_exchange(0, fresh, Ordering::Release, Ordering::Acquire) {
                if is_equal(id) {
                    return Some(id);
                }
                continue;
            }
            self.tags[slot].store(tag, Ordering::Release);
            return Some(fresh);
        }
        None
    }
}
