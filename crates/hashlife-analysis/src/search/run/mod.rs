//! Whole searches: one plan, a back end on each thread, and a ledger that takes their tallies.

mod backend;
mod ledger;
mod plan;
mod sieve;

mod survey;

mod assistant;
mod counter;
mod names;
mod queue;

mod sifter;

mod searcher;

mod threads;

pub use backend::{Backend, Share};
pub use ledger::{Commit, Ledger, MemoryLedger};
pub use plan::{Input, Patterns, Plan, Request, Soups};
pub use searcher::Searcher;
pub use sieve::{AshShape, Sieve, SieveLimits, Sifted, SoupAsh, SoupDevice};
pub use threads::Search;

#[cfg(feature = "database")]
pub(crate) use ledger::gaps_between;
