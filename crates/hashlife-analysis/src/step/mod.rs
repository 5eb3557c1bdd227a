//! The ways to step a pattern: one cursor on the tree, many small patterns on a board, or a tiny one as words.

mod board;
mod control;
mod cost;
mod words;

mod envelope;
mod live;
mod probe;

pub use control::Control;

pub(crate) use board::{Activity, Board, Clusters, ROUND, STEP, TILE_CELLS};
pub(crate) use control::Cursor;
pub(crate) use cost::{Allowance, is_regular, novelty};
pub(crate) use envelope::{LARGEST_ENVELOPE, envelope};
pub(crate) use live::Live;
pub(crate) use probe::Probe;
pub(crate) use words::{BlockTable, Words};
