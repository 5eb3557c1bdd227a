//! The names of the engines.

use std::fmt;

/// An algorithm that advances patterns. All give the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// Measures as it goes, and changes to whichever of the others is fastest.
    #[default]
    Auto,
    /// Memoized supersteps, for patterns that repeat themselves in space or time.
    Hashlife,
    /// Hashlife that keeps opposite streams of gliders apart, for self-constructors in B3/S23.
    StreamLife,
    /// Every generation of every tile that has not settled, for soups and exploding rules.
    Tiles,
    /// Cell by cell, with no code in common with the others. It is very slow, and serves to check them.
    Naive,
    /// A [`Stepper`](crate::Stepper) from another crate, by its name.
    Other(&'static str),
}

impl Engine {
    /// Every engine of this crate.
    pub const ALL: [Self; 5] = [Self::Auto, Self::Hashlife, Self::StreamLife, Self::Tiles, Self::Naive];

    /// Its word in options and reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Hashlife => "hashlife",
            Self::StreamLife => "streamlife",
            Self::Tiles => "tiles",
            Self::Naive => "naive",
            Self::Other(name) => name,
        }
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
