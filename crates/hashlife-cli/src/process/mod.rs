//! What the whole process has one of: its memory limit, exit status, standard streams, output files and signals.

pub mod units;

pub mod drivers;
pub mod memory;

mod status;

pub mod stdio;

pub mod files;

pub mod interrupt;

pub use files::{Files, Role};
pub use status::{Failure, Result, Status};
