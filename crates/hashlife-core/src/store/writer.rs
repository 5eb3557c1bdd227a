//! The right to change a store, which one operation has at a time.
//!
//! Interners borrow the writer, and whatever frees entries or resizes an index takes it mutably. So the compiler sees to
//! it that no thread is adding to the store during a collection.

use std::any::Any;
use std::sync::{Mutex, MutexGuard, TryLockError};
use std::thread::{self, ThreadId};

use rayon::ThreadPool;

use super::collect::Memos;
use super::intern::Places;
use super::room::Pause;
use super::{Interner, Roots, Shortage, Store};
use crate::base::{Budget, Error, Lender, Result, lock};

/// Between operations, garbage is collected once the entries take this much, however high the memory limit is.
const FIRST_TIDY_BYTES: usize = 128 << 20;

/// The lock behind a [`Writer`].
#[derive(Default)]
pub(super) struct WriteLock {
    state: Mutex<State>,
    holder: Mutex<Option<ThreadId>>,
}

#[derive(Default)]
struct State {
    /// One for each thread that has worked here.
    places: Vec<Places>,
    /// The size of the entries when the last operation began, and the size at which the next collects.
    last_size: usize,
    tidy_size: usize,
    buffers: Option<Box<dyn Any + Send>>,
}

pub(crate) struct Writer<'a> {
    store: &'a Store,
    state: MutexGuard<'a, State>,
}

impl Store {
    /// Waits for this thread's turn to add to the store. It fails if this thread has it already, as in a hook.
    pub fn writer(&self) -> Result<Writer<'_>> {
        let me = Some(thread::current().id());
        let state = match self.write_lock.state.try_lock() {
            Ok(state) => state,
            Err(TryLockError::WouldBlock) if *lock(&self.write_lock.holder) == me => return Err(Error::Reentered),
            // A hook that panics unwinds through guards that leave the store whole.
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => lock(&self.write_lock.state),
        };
        *lock(&self.write_lock.holder) = me;
        let mut writer = Writer { store: self, state };
        writer.tidy();
        Ok(writer)
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        *lock(&self.store.write_lock.holder) = None;
    }
}

impl Writer<'_> {
    /// The interner of a thread that works alone.
    pub fn interner(&mut self) -> Interner<'_, false> {
        Interner::new(self.store, &mut self.places(1)[0])
    }

    /// One interner for each of `count` threads.
    pub fn interners(&mut self, count: usize) -> impl Iterator<Item = Interner<'_, true>> {
        let store = self.store;
        self.places(count).iter_mut().map(move |places| Interner::new(store, places))
    }

    fn places(&mut self, count: usize) -> &mut [Places] {
        if self.state.places.len() < count {
            self.state.places.resize_with(count, Places::default);
        }
        &mut self.state.places[..count]
    }

    /// The buffers that an engine has [kept](Self::keep_buffers) here, or new ones.
    pub fn take_buffers<T: Any + Default>(&mut self) -> Box<T> {
        self.state.buffers.take().and_then(|buffers| buffers.downcast().ok()).unwrap_or_default()
    }

    /// Spares the next small step from allocating them again.
    pub fn keep_buffers(&mut self, buffers: Box<dyn Any + Send>) {
        self.state.buffers = Some(buffers);
    }

    /// Removes a shortage by a larger index, if that is the cure and the limit allows one. No id changes its meaning.
    pub fn grow_index(&mut self, shortage: Shortage) -> bool {
        let store = self.store;
        matches!(shortage, Shortage::Index(kind) if store.grow_index(kind, self.pause(&Budget::new(), false)))
    }

    /// Removes a shortage, by collecting if need be, on the threads of `pool` if there is one. If `budget` ends
    /// meanwhile, the work is dropped, and done when the store is next added to.
    pub fn make_room(
        &mut self,
        shortage: Shortage,
        roots: Roots,
        budget: &Budget,
        pool: Option<&ThreadPool>,
    ) -> Result<()> {
        let (store, pause) = (self.store, self.pause(budget, pool.is_some()));
        let make_room = || store.make_room(shortage, roots, pause);
        pool.map_or_else(make_room.clone(), |pool| pool.install(make_room))
    }

    /// Frees all that no root reaches, results included, and shrinks to fit.
    pub fn forget_memos(&mut self, roots: Roots) {
        self.store.collect(roots, self.pause(&Budget::new(), false), Memos::None);
    }

    /// Many small operations must stay small, but a series of large ones needs its memos.
    fn tidy(&mut self) {
        let (store, mut size) = (self.store, self.store.occupied());
        self.state.tidy_size = self.state.tidy_size.max(16 * size.saturating_sub(self.state.last_size));
        if size > self.state.tidy_size.max(FIRST_TIDY_BYTES) {
            store.collect(Roots::default(), self.pause(&Budget::new(), false), Memos::OfLiving);
            size = store.occupied();
            self.state.tidy_size = self.state.tidy_size.max(4 * size);
        }
        self.state.last_size = size;
    }

    fn pause<'a>(&'a mut self, budget: &'a Budget, parallel: bool) -> Pause<'a> {
        Pause::new(self.store, &mut self.state.places, budget, parallel)
    }
}

impl Lender for Store {
    fn try_lend(&self, bytes: usize) -> bool {
        self.lend_if_free(bytes)
    }

    fn lend(&self, bytes: usize) -> Result<()> {
        if self.try_lend(bytes) {
            return Ok(());
        }
        // What could never fit must not cost the memos.
        if bytes < self.limit {
            self.writer()?.forget_memos(Roots::default());
        }
        if self.try_lend(bytes) { Ok(()) } else { Err(self.out_of_memory()) }
    }

    fn repay(&self, bytes: usize) {
        self.pool().lent -= bytes;
    }

    fn refusal(&self) -> Error {
        self.out_of_memory()
    }

    fn in_use(&self) -> u64 {
        self.memory() as u64
    }
}
