//! Growth laws, periods, lifespans and censuses of Life patterns.
//!
//! - [`Growth`] samples population and size over time, and finds their exact [`Law`].
//! - [`Analyzer`] says what a pattern is: its period and speed, its lifespan, the [`Census`] of what it leaves.
//! - [`Until`] runs to the first generation at which a [`Condition`] holds.
//! - [`rewind`] runs spaceships backwards.
//! - [`Finder`] finds an object in all orientations and phases, and [`period_map`] sorts cells by their periods.
//! - [`search`] takes the census of random soups.
//!
//! A [`Control`] gives each of them a time limit, a cancel token and a progress hook. Results serialize with serde to
//! the JSON that the `hashlife` command prints.

mod analyze;
mod ash;
mod board;
mod cells;
mod control;
mod error;
mod find;
mod groups;
mod growth;
mod json;
mod live;
mod period_map;
pub mod search;
mod until;

pub use num_rational::BigRational;

pub use analyze::{Analysis, Analyzer, Gun, Kind, Looked, Object, Output, Profile, Puffer, RuleRange, RulesFor};
pub use ash::{Census, common_name, rewind};
pub use control::Control;
pub use error::{Error, Result};
pub use find::{Finder, Match, Matches};
pub use growth::{Estimate, Finding, Growth, Law, Sample, Samples, Schedule};
pub use period_map::period_map;
pub use until::{Condition, Outcome, Reached, Until};
