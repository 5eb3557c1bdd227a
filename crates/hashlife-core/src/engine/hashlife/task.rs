//! What the workers of one superstep share.

use std::ops::Deref;

use super::Step;
use crate::base::Level;
use crate::kernel::Kernel;
use crate::store::{Id, Interner, List, Quad, Store, View};
use crate::tree::Universe;

/// The most entries that are worked on together.
const BATCH: usize = 256;
/// The regions in a batch near the level of the step itself, which go through it side by side. Each needs its own
/// memos at hand, so where memory is tight, there are only a few at a time.
const TOP_BATCH: usize = 32;
/// A batch keeps about fourteen nodes alive for each entry. With this much of the limit for each entry on each level,
/// all of them together take a quarter of it.
const BYTES_PER_ENTRY: usize = 4 * 14 * 28;
/// The lowest levels, where most of the work is. They get their share as if the tree were twice as high.
const LOW_LEVELS: Level = 8;

#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub store: &'a Store,
    pub view: View<'a>,
    pub kernel: &'a dyn Kernel,
    /// The level whose children are leaves.
    pub base: Level,
    pub base_generations: usize,
    pub odd: bool,
    /// Whether the rule alternates and the kernel takes only one generation. The level above the base then takes its
    /// nine results in the even phase and its four in the odd one, and those four are memos.
    pub splits_phases: bool,
    /// The highest level whose full step is no longer than this one.
    full: Level,
    /// The lowest level that takes [`TOP_BATCH`].
    top: Level,
    /// The largest batches that the memory limit allows on the [`LOW_LEVELS`] and above them.
    batches: [usize; 2],
    /// Marks the memos of this step, where it is not a node's full one.
    pub label: Id,
}

impl<'a> Task<'a> {
    /// That of a step from a root of `level`.
    pub(super) fn new(universe: &'a Universe, step: Step, level: Level) -> Self {
        let (store, kernel) = (universe.store(), universe.kernel());
        let (base, base_exponent) = (store.layout().level() + 1, Step::base_exponent(kernel));
        let (base_generations, odd, full) = match step {
            Step::Few { generations, odd } => (generations.into(), odd, 0),
            Step::Power(exponent) => (1 << base_exponent, false, base + exponent - base_exponent),
        };
        let top = if store.is_tight() { full.saturating_sub(4).max(base + 6) } else { Level::MAX };
        let entries = store.limit() / universe.threads() / BYTES_PER_ENTRY;
        let low = entries / (2 * LOW_LEVELS as usize) / store.layout().words().div_ceil(32);
        let batches = [low, low.min(entries / level as usize)].map(|batch| batch.clamp(1, BATCH));
        Self {
            store,
            view: store.view(),
            kernel,
            base,
            base_generations,
            odd,
            full,
            top,
            batches,
            label: step.label(),
            splits_phases: universe.rule().alternates() && base_exponent == 0 && full > base,
        }
    }

    /// The most entries of a level that are worked on together.
    #[inline(always)]
    pub(super) fn batch(&self, level: Level) -> usize {
        self.batches[usize::from(level >= self.base + LOW_LEVELS)].min(if level >= self.top {
            TOP_BATCH
        } else {
            BATCH
        })
    }

    /// Whether nodes of this level take their full step, and so hold their own results.
    #[inline(always)]
    pub fn is_full(&self, level: Level) -> bool {
        level <= self.full
    }

    /// The key of a memo about a node. Memos about the empty square are the empty entry, whose result is empty.
    #[inline(always)]
    pub fn memo_key(node: Id, label: Id) -> Quad {
        [node, Id::EMPTY, Id::EMPTY, if node.is_empty() { Id::EMPTY } else { label }]
    }

    /// Fills `keys` with those of the memos with a label about some nodes.
    pub fn memo_keys(nodes: &[Id], label: Id, keys: &mut List<Quad>) {
        keys.resize(nodes.len()).iter_mut().zip(nodes).for_each(|(key, &node)| *key = Self::memo_key(node, label));
    }
}

/// A task with one thread's means of adding to the store.
pub(crate) struct Context<'a, const SHARED: bool> {
    pub task: Task<'a>,
    pub interner: Interner<'a, SHARED>,
}

impl<const SHARED: bool> Context<'_, SHARED> {
    /// Makes sure of free places for `nodes` and `leaves`.
    #[inline(always)]
    pub fn room(&mut self, nodes: usize, leaves: usize) -> Result<(), super::Blocked> {
        if self.interner.has_room(nodes, leaves) {
            return Ok(());
        }
        self.interner.supply(nodes, leaves).map_err(super::Blocked::Room)
    }
}

impl<'a, const SHARED: bool> Deref for Context<'a, SHARED> {
    type Target = Task<'a>;

    #[inline(always)]
    fn deref(&self) -> &Task<'a> {
        &self.task
    }
}

/// Counts of a worker's work.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    pub lookups: u64,
    /// Results computed, at every level.
    pub computed: u64,
    /// Results computed by the kernel.
    pub kernels: u64,
    /// Results of less than a full step. Their cost is the same however long the step is.
    pub short: u64,
    pub batches: u64,
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.lookups += other.lookups;
        self.computed += other.computed;
        self.kernels += other.kernels;
        self.short += other.short;
        self.batches += other.batches;
    }
}
