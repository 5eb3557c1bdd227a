//! A rule with the store and the threads that its patterns share.

mod builder;
mod pool;
mod stats;

use std::fmt;
use std::sync::Arc;

use num_bigint::BigInt;

pub use builder::UniverseBuilder;
use pool::{Pool, cores};
pub(crate) use stats::Counters;
pub use stats::Stats;

use super::cells::CellList;
use super::population::Populations;
use super::{Editor, Pattern, Tree};
use crate::base::{Budget, Error, Reservation, Result};
use crate::kernel::Kernel;
use crate::rule::Rule;
use crate::store::{Id, Roots, Store};

/// A rule, and the memory in which its patterns and all that is known of their futures are kept.
///
/// Patterns of one universe share their common parts and their memos, so related work should use one universe.
/// A clone is another handle on the same one. Threads may share it: operations that make patterns take turns,
/// and those that only read do not wait.
///
/// ```
/// use hashlife_core::Universe;
///
/// let universe = Universe::builder("B36/S23".parse()?).memory_limit(1 << 30).build()?;
/// let glider = universe.pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])?;
/// assert_eq!(glider.advance(4_000_000)?, glider.translate(1_000_000, 1_000_000)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Universe(Arc<Shared>);

struct Shared {
    rule: Rule,
    kernel: Box<dyn Kernel>,
    store: Arc<Store>,
    /// For the rule's and the kernel's.
    _tables: Reservation,
    populations: Populations,
    counters: Counters,
    threads: usize,
    pool: Pool,
}

impl Universe {
    /// A universe with one thread and the [default memory limit](UniverseBuilder::memory_limit).
    pub fn new(rule: Rule) -> Result<Self> {
        Self::builder(rule).build()
    }

    /// Starts a universe with other settings than those of [`Universe::new`].
    pub fn builder(rule: Rule) -> UniverseBuilder {
        UniverseBuilder::new(rule)
    }

    /// The rule by which its patterns evolve.
    pub fn rule(&self) -> &Rule {
        &self.0.rule
    }

    /// The bytes that it may use.
    pub fn memory_limit(&self) -> u64 {
        self.store().limit() as u64
    }

    /// The pattern without cells.
    pub fn empty(&self) -> Pattern {
        Pattern::new(self, Tree::EMPTY, false)
    }

    /// The pattern with a cell in state 1 at each (x, y).
    pub fn pattern<X: Into<BigInt>, Y: Into<BigInt>>(
        &self,
        cells: impl IntoIterator<Item = (X, Y)>,
    ) -> Result<Pattern> {
        self.pattern_with_states(cells.into_iter().map(|(x, y)| (x, y, 1)))
    }

    /// The pattern with each (x, y, state). Where a position is listed twice, the later state wins.
    pub fn pattern_with_states<X: Into<BigInt>, Y: Into<BigInt>>(
        &self,
        cells: impl IntoIterator<Item = (X, Y, u8)>,
    ) -> Result<Pattern> {
        let (mut list, states) = (CellList::default(), self.rule().states());
        for (x, y, state) in cells {
            if u16::from(state) >= states {
                return Err(Error::State { state, states });
            }
            list.push(x.into(), y.into(), state);
        }
        self.edit(|editor| {
            let tree = editor.tree_of_cells(&list)?;
            editor.finish(tree, false)
        })
    }

    /// Sets memory aside, so that the universe and the caller together stay within the limit. If need be, all memos
    /// are given up for it.
    pub fn reserve(&self, bytes: usize) -> Result<Reservation> {
        Budget::new().within(self).reserve(bytes)
    }

    /// Gives up all memos, and frees the squares that no pattern has. This happens by itself when memory is short, so call it
    /// only between jobs that have nothing in common.
    pub fn collect_garbage(&self) -> Result<()> {
        self.store().writer()?.forget_memos(Roots::default());
        Ok(())
    }

    /// Runs an operation that makes squares. If memory runs out, it collects garbage and runs it once more.
    /// Only patterns and what is [held](Store::hold) outlive the call.
    pub(crate) fn edit<T>(&self, operation: impl FnMut(&mut Editor<'_>) -> Result<T>) -> Result<T> {
        Editor::new(self)?.retrying(Id::EMPTY, operation)
    }

    pub(crate) fn store(&self) -> &Store {
        &self.0.store
    }

    pub(crate) fn kernel(&self) -> &dyn Kernel {
        &*self.0.kernel
    }

    pub(crate) fn populations(&self) -> &Populations {
        &self.0.populations
    }

    pub(crate) fn counters(&self) -> &Counters {
        &self.0.counters
    }

    pub(crate) fn threads(&self) -> usize {
        self.0.threads
    }

    /// The threads, or `None` if the work is to stay on the calling one.
    pub(crate) fn thread_pool(&self) -> Option<Arc<rayon::ThreadPool>> {
        // A thread of another pool would run that pool's jobs while it waits for ours, and one of them may wait for the
        // lock that it holds.
        (self.0.threads > 1 && rayon::current_thread_index().is_none()).then(|| self.0.pool.get(self.0.threads))?
    }

    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

impl Budget {
    /// Charges what is [reserved](Self::reserve) to the memory limit of `universe`.
    pub fn within(self, universe: &Universe) -> Self {
        self.lent_by(universe.0.store.clone())
    }
}

/// Two handles are equal when they are clones of one another.
impl PartialEq for Universe {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Universe {}

impl fmt::Debug for Universe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Universe").field("rule", &format_args!("{}", self.rule())).finish_non_exhaustive()
    }
}
