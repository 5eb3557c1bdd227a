//! Censuses of random soups, supplied patterns, collisions and ranges of rules.
//!
//! A [`Searcher`] turns a range of soups into a [`Tally`]. A [`Search`] runs one on each thread, and adds their tallies
//! to a [`Ledger`]. With the `database` feature, that can be a `Database` in SQLite.

mod source;

mod tally;

mod settle;

mod run;

#[cfg(feature = "database")]
mod database;

#[cfg(feature = "database")]
pub use database::{Database, Found, LongLived, Report};
pub use run::{AshShape, Sieve, SieveLimits, Sifted, SoupAsh, SoupDevice};
pub use run::{Backend, Commit, Input, Ledger, MemoryLedger, Patterns, Plan, Request, Search, Searcher, Share, Soups};
pub use source::{Bitmaps, Collisions, RuleSpace, Settings, SoupSymmetry, Source, Supplied};
pub use tally::{Motion, RuleFind, RuleSummary, Tally};
