//! What the terminal player and the page have in common. It holds no Life logic: all stepping is the engine's.
//!
//! - `timeline` owns a pattern and its past, in which `periodicity` notices a repeat.
//! - `edit` changes cells, and `document` is a timeline with a selection whose every change can be undone.
//! - `worker` keeps either on a thread of its own, and `camera` says which cells are in sight.

// Each of the two uses a part of it, and Python's module has only the page.
#![cfg_attr(not(all(feature = "page", feature = "player")), allow(dead_code))]

pub(crate) mod camera;
#[cfg(feature = "page")]
pub(crate) mod document;
#[cfg(feature = "page")]
pub(crate) mod edit;
pub(crate) mod periodicity;
pub(crate) mod timeline;
pub(crate) mod worker;
