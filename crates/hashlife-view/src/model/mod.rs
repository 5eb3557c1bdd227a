//! What the terminal player and the page have in common. It holds no Life logic: all stepping is the engine's.
//!
//! - `timeline` owns a pattern and its past, in which `periodicity` notices a repeat. `record` has its populations.
//! - `edit` changes cells, and `document` is a timeline with a selection whose every change can be undone.
//! - `playback` keeps either on a thread of its own, and moves it on when the `clock` says.
//! - `camera` says which cells are in sight.

// Each of the two uses a part of it, and Python's module has only the page.
#![cfg_attr(not(all(feature = "page", feature = "player")), allow(dead_code))]

pub(crate) mod camera;
pub(crate) mod clock;
#[cfg(feature = "page")]
pub(crate) mod document;
#[cfg(feature = "page")]
pub(crate) mod edit;
pub(crate) mod periodicity;
pub(crate) mod playback;
pub(crate) mod record;
pub(crate) mod timeline;

/// The longest that a signal goes unnoticed by a thread that waits.
pub(crate) const PATIENCE: std::time::Duration = std::time::Duration::from_millis(50);
