//! The settings of a new universe.

use std::sync::{Arc, Mutex, OnceLock};

use super::{FIRST_TIDY_BYTES, Shared, Universe, Writer};
use crate::store::{Store, physical_memory};
use crate::{Error, InstructionSet, Result, Rule, kernel};

/// A thread's batches, stack and free places take a few hundred kilobytes, which must come out of the store's headroom.
const BYTES_PER_THREAD: u64 = 4 << 20;
const MAX_THREADS: usize = 1024;

/// The settings of a new [`Universe`].
#[derive(Clone, Debug)]
#[must_use]
pub struct UniverseBuilder {
    rule: Rule,
    memory_limit: u64,
    threads: usize,
    instruction_set: InstructionSet,
}

impl UniverseBuilder {
    pub(super) fn new(rule: Rule) -> Self {
        let memory_limit = physical_memory().map_or(4 << 30, |bytes| bytes / 4 * 3);
        Self { rule, memory_limit, threads: 1, instruction_set: InstructionSet::best() }
    }

    /// Bounds the memory of the universe's patterns, memos and engines. Garbage is collected as it fills, in the
    /// middle of a step too. The least useful limit is about a megabyte, and no more than 80 GiB is ever used.
    ///
    /// The default is three quarters of the machine's memory. Nearly twice the limit is reserved as address space, so a
    /// program that keeps thousands of universes alive should give each a small one.
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.memory_limit = bytes;
        self
    }

    /// How many threads a large step may use, with 0 for as many as there are cores. Results do not depend on it.
    /// At most one is started for every 4 MiB of the memory limit. A call from inside a rayon pool of your own
    /// runs on its calling thread alone.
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
        let threads = match self.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        };
        let affordable = (self.memory_limit / BYTES_PER_THREAD).clamp(1, MAX_THREADS as u64) as usize;
        Ok(Universe(Arc::new(Shared {
            store: Store::new(kernel.layout(), self.memory_limit, self.instruction_set)?,
            rule: self.rule,
            kernel,
            handles: Default::default(),
            populations: Default::default(),
            counters: Default::default(),
            threads: threads.min(affordable),
            pool: OnceLock::new(),
            writer: Mutex::new(Writer { worker: Default::default(), last_size: 0, tidy_size: FIRST_TIDY_BYTES }),
        })))
    }
}
