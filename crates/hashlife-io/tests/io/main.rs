//! Reading and writing, through the public API.

mod apgcodes;
mod bad_input;
mod batches;
mod builtins;
mod counts;
mod forms;
mod fuzz;
mod habits;
mod placement;
mod round_trips;
mod rule_files;
mod runs;
mod samples;
mod support;
mod tables;
mod writing;
