//! What every other folder stands on: errors, numbers and labels in words, and the way from cells to pixels.

pub(crate) mod braille;
pub(crate) mod error;
pub(crate) mod labels;
pub mod numbers;
pub(crate) mod pixels;
pub(crate) mod region;
