//! What every other folder stands on: errors, numbers and labels in words, and the way from cells to pixels.

pub(crate) mod braille;
pub(crate) mod error;
pub(crate) mod labels;
pub mod numbers;
pub(crate) mod pixels;
pub(crate) mod region;

/// The colour-blind-safe palette of Okabe and Ito, but for its black. The last is its yellow.
pub(crate) const OKABE_ITO: [[u8; 3]; 7] =
    [[0, 114, 178], [213, 94, 0], [0, 158, 115], [204, 121, 167], [230, 159, 0], [86, 180, 233], [240, 228, 66]];
