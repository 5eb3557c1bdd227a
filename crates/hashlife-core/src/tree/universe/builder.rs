//! The settings of a new universe.

use std::sync::Arc;

use super::{Shared, Universe, cores};
use crate::base::Budget;
use crate::base::default_memory_limit;
use crate::store::Store;
use crate::{Error, InstructionSet, Result, Rule, kernel};

/// A thread's batches, stack and free places take a few hundred kilobytes, which must come out of the store's headroom.
const BYTES_PER_THREAD: u64 = 4 << 20;
const MAX_THREADS: usize = 1024;

/// The settings of a new [`Universe`].
#[derive(Clone, Debug)]
#[must_use]
pub struct UniverseBuilder {
    rule: Rule,
    memory_limit: Option<u64>,
    threads: usize,
    instruction_set: InstructionSet,
}

impl UniverseBuilder {
    pub(super) fn new(rule: Rule) -> Self {
        Self { rule, memory_limit: None, threads: 1, instruction_set: InstructionSet::best() }
    }

    /// Bounds the memory of the universe's patterns, memos and engines. Garbage is collected as it fills, in the
    /// middle of a step too. The least useful limit is about a megabyte, and no more than 80 GiB is ever used.
    ///
    /// The default is [`default_memory_limit`]. Nearly twice the limit is reserved as address space, so a
    /// program that keeps thousands of universes alive should give each a small one.
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.memory_limit = Some(bytes);
        self
    }

    /// How many threads a large step may use, with 0 for as many as there are cores. Results do not depend on it.
    /// At most one is started for each core and for every 4 MiB of the memory limit, and they are left idle while one alone
    /// is faster. A call from inside a rayon pool of your own runs on its calling thread alone.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Forces an instruction set in place of the fastest that the processor has.
    pub fn instruction_set(mut self, set: InstructionSet) -> Self {
        self.instruction_set = set;
        self
    }

    /// Makes the universe. It reserves address space, but takes memory only as it is used.
    pub fn build(self) -> Result<Universe> {
        if !self.instruction_set.is_available() {
            return Err(Error::Unsupported(format!("this processor lacks {}", self.instruction_set)));
        }
        let kernel = kernel::select(&self.rule, self.instruction_set);
        let threads = if self.threads == 0 { cores() } else { self.threads };
        let limit = self.memory_limit.unwrap_or_else(default_memory_limit);
        let may_use_avx2 = matches!(self.instruction_set, InstructionSet::Avx2 | InstructionSet::Avx512);
        let store = Arc::new(Store::new(kernel.layout(), limit, may_use_avx2)?);
        let tables = Budget::new().lent_by(store.clone()).reserve(self.rule.bytes() + kernel.bytes())?;
        let affordable = (store.limit() as u64 / BYTES_PER_THREAD).clamp(1, MAX_THREADS as u64) as usize;
        Ok(Universe(Arc::new(Shared {
            store,
            _tables: tables,
            rule: self.rule,
            kernel,
            populations: Default::default(),
            counters: Default::default(),
            threads: threads.min(affordable),
            pool: Default::default(),
        })))
    }
}
