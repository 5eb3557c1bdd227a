//! One memory limit for all the universes of a document.
//!
//! A pattern's rule is its universe's, so undoing a change of rule or the opening of a file needs the earlier universe.
//! Each may take three quarters of the limit, which leaves room to start the next. The one in use sets aside whatever
//! the others hold beyond the last quarter.

use hashlife_core::{Budget, Pattern, Reservation, Result, Rule, Universe};

use super::Document;
use crate::model::edit;

/// What one universe may take of the `memory` that they all share.
pub(crate) fn universe_share(memory: u64) -> u64 {
    memory / 4 * 3
}

impl Document {
    fn universe(&self) -> &Universe {
        self.now().pattern.universe()
    }

    /// The universes that only the history needs, from the oldest.
    fn others(&self) -> Vec<Universe> {
        let mut others = Vec::from_iter(
            self.undos.iter().chain(&self.redos).chain(&self.displaced).map(|past| past.0.now.pattern.universe()),
        );
        others.retain(|other| *other != self.universe());
        others.dedup();
        others.into_iter().cloned().collect()
    }

    fn held_by_others(&self) -> u64 {
        self.others().iter().map(|other| other.stats().memory).sum()
    }

    fn free(&self) -> u64 {
        let set_aside = self.held_by_others().saturating_sub(self.memory / 4);
        // What is set aside counts in the universe's own figure.
        let own = self.universe().stats().memory.saturating_sub(set_aside);
        self.memory.saturating_sub(own + self.held_by_others())
    }

    /// Makes a universe's limit leave room for `held` bytes in others.
    fn reserve(&self, universe: &Universe, held: u64) -> Result<Reservation> {
        let bytes = held.saturating_sub(self.memory / 4);
        Budget::new().within(universe).reserve(bytes.try_into().unwrap_or(usize::MAX))
    }

    pub(super) fn share_memory(&mut self) -> Result<()> {
        self.set_aside = None;
        loop {
            match self.reserve(self.universe(), self.held_by_others()) {
                Err(_) if self.forget_a_universe() => {}
                reservation => return reservation.map(|reservation| self.set_aside = Some(reservation)),
            }
        }
    }

    /// Gives up the history in the oldest other universe, if there is one and the others are in the way.
    pub(super) fn forget_a_universe(&mut self) -> bool {
        self.held_by_others() > self.memory / 4 && self.forget_the_oldest()
    }

    fn forget_the_oldest(&mut self) -> bool {
        let Some(oldest) = self.others().into_iter().next() else { return false };
        self.undos.retain(|past| *past.0.now.pattern.universe() != oldest);
        self.redos.retain(|past| *past.0.now.pattern.universe() != oldest);
        self.displaced.clear();
        self.notes.push("to free memory, an earlier file or rule can no longer be undone to".into());
        true
    }

    /// Frees a quarter of the memory or more, and returns what a file may take as it is read. Its copy takes as much.
    pub fn make_room(&mut self) -> u64 {
        while self.free() < self.memory / 4 && self.forget_the_oldest() {
            let _ = self.share_memory();
        }
        self.free() / 2
    }

    fn new_universe(&self, rule: Rule, limit: u64) -> Result<Universe> {
        let stats = self.universe().stats();
        Universe::builder(rule)
            .memory_limit(limit)
            .threads(stats.threads)
            .instruction_set(stats.instruction_set)
            .build()
    }

    /// A universe that is dropped before the next job.
    pub(super) fn scratch(&self, rule: Rule) -> Result<Universe> {
        self.new_universe(rule, self.free() / 2)
    }

    /// A copy of `pattern` in a new universe, which can grow to its full share once the others have gone.
    pub(super) fn lodge(&self, pattern: &Pattern, rule: Rule) -> Result<Pattern> {
        let universe = self.new_universe(rule, universe_share(self.memory))?;
        let foreign = Some(pattern.universe()).filter(|source| *source != self.universe());
        let held = self.memory - self.free() + foreign.map_or(0, |source| source.stats().memory);
        let _for_the_others = self.reserve(&universe, held)?;
        edit::convert(pattern, &universe)
    }
}
