//! Figures about a universe's work.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::Universe;
use crate::InstructionSet;

/// Workers count by themselves and add their figures here after each step.
#[derive(Default)]
pub(crate) struct Counters {
    pub lookups: AtomicU64,
    pub computed: AtomicU64,
    shared_nanos: AtomicU64,
    idle_nanos: AtomicU64,
}

impl Counters {
    /// Notes that all threads shared some work for `time`, of which the mean thread spent `idle` waiting.
    pub fn add_shared(&self, time: Duration, idle: Duration) {
        self.shared_nanos.fetch_add(time.as_nanos() as u64, Ordering::Relaxed);
        self.idle_nanos.fetch_add(idle.as_nanos() as u64, Ordering::Relaxed);
    }
}

/// What a universe holds, and what it has done since it was made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stats {
    /// Squares in the store, garbage included. It counts in blocks of about a thousand.
    pub nodes: u64,
    /// Bytes in use.
    pub memory: u64,
    /// How often the future of a square was needed.
    pub memo_lookups: u64,
    /// How often it did not have to be computed.
    pub memo_hits: u64,
    /// Garbage collections.
    pub collections: u64,
    /// The instructions that the rule's kernel runs on.
    pub instruction_set: InstructionSet,
    /// The most threads that a step uses.
    pub threads: usize,
    /// The time for which all threads shared the work. The rest was done by one alone.
    pub shared_time: Duration,
    /// The part of that time for which the mean thread waited for others.
    pub idle_time: Duration,
}

impl Universe {
    /// What the universe holds and has done. A step that is under way is not yet in the memo figures.
    pub fn stats(&self) -> Stats {
        let (store, counters) = (self.store(), self.counters());
        let memo_lookups = counters.lookups.load(Ordering::Relaxed);
        Stats {
            nodes: store.entries().iter().sum::<usize>() as u64,
            memory: store.memory() as u64,
            memo_lookups,
            memo_hits: memo_lookups.saturating_sub(counters.computed.load(Ordering::Relaxed)),
            collections: store.collections(),
            instruction_set: self.kernel().instruction_set(),
            threads: self.threads(),
            shared_time: Duration::from_nanos(counters.shared_nanos.load(Ordering::Relaxed)),
            idle_time: Duration::from_nanos(counters.idle_nanos.load(Ordering::Relaxed)),
        }
    }
}
