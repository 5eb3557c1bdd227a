//! A reusable buffer whose end is padded, so that vector code needs no separate loop for the last few items.

use std::ops::{Deref, DerefMut};

use super::arena::{Id, Quad};

/// Items followed by a cache line of default ones: the empty square, or its key.
#[derive(Default)]
pub(crate) struct List<T> {
    items: Vec<T>,
    len: usize,
}

impl<T: Copy + Default> List<T> {
    const PADDING: usize = 64 / size_of::<T>();

    /// Makes it `len` long, with any further items left for the caller to overwrite.
    #[inline(always)]
    pub fn resize(&mut self, len: usize) -> &mut Self {
        grown(&mut self.items, len + Self::PADDING)[len..].fill(T::default());
        self.len = len;
        self
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// The items in groups of four. Padding completes the last.
    #[inline(always)]
    pub fn fours(&self) -> &[[T; 4]] {
        self.items[..self.len.next_multiple_of(4)].as_chunks().0
    }

    #[inline(always)]
    pub fn fours_mut(&mut self) -> &mut [[T; 4]] {
        self.items[..self.len.next_multiple_of(4)].as_chunks_mut().0
    }
}

impl List<Id> {
    /// Each four ids as a key, and the keys in groups of four.
    #[inline(always)]
    pub fn as_keys(&self) -> &[[Quad; 4]] {
        self.items[..self.len.next_multiple_of(16)].as_chunks().0.as_chunks().0
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T> DerefMut for List<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }
}

/// The first `len` items of a buffer that never shrinks, so that it is not cleared for every batch.
#[inline(always)]
pub(crate) fn grown<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    #[cold]
    fn grow<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) {
        buffer.resize(len, T::default());
    }
    if buffer.len() < len {
        grow(buffer, len);
    }
    &mut buffer[..len]
}
