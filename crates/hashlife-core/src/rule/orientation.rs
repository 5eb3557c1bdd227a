//! The turns, reflections and shifts that map each tiling onto itself.

use std::fmt;
use std::ops::Neg;
use std::str::FromStr;

use num_bigint::BigInt;

use super::Tiling;
use crate::{Error, Result};

/// A rotation or reflection that keeps the grid of cells. y grows downward.
///
/// It prints and parses as `identity`, `rotate90`, `rotate180`, `rotate270`, `flip-x`, `flip-y`, `transpose` or
/// `anti-transpose`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Symmetry {
    /// (x, y) stays.
    #[default]
    Identity,
    /// A quarter turn clockwise: (x, y) goes to (-y, x).
    Rotate90,
    /// (x, y) goes to (-x, -y).
    Rotate180,
    /// A quarter turn anticlockwise: (x, y) goes to (y, -x).
    Rotate270,
    /// Left and right change places: (x, y) goes to (-x, y).
    FlipX,
    /// Top and bottom change places: (x, y) goes to (x, -y).
    FlipY,
    /// (x, y) goes to (y, x).
    Transpose,
    /// (x, y) goes to (-y, -x).
    AntiTranspose,
}

impl Symmetry {
    /// The four rotations, starting with the identity, and then the four reflections.
    pub const ALL: [Self; 8] = [
        Self::Identity,
        Self::Rotate90,
        Self::Rotate180,
        Self::Rotate270,
        Self::FlipX,
        Self::FlipY,
        Self::Transpose,
        Self::AntiTranspose,
    ];

    /// Where it takes a point.
    pub fn apply<T: Neg<Output = T>>(self, (x, y): (T, T)) -> (T, T) {
        match self {
            Self::Identity => (x, y),
            Self::Rotate90 => (-y, x),
            Self::Rotate180 => (-x, -y),
            Self::Rotate270 => (y, -x),
            Self::FlipX => (-x, y),
            Self::FlipY => (x, -y),
            Self::Transpose => (y, x),
            Self::AntiTranspose => (-y, -x),
        }
    }

    /// The symmetry that undoes this one.
    #[must_use]
    pub fn inverse(self) -> Self {
        match self {
            Self::Rotate90 => Self::Rotate270,
            Self::Rotate270 => Self::Rotate90,
            _ => self,
        }
    }

    /// This symmetry followed by `next`.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        let image = next.apply(self.apply((1, 2)));
        Self::ALL.into_iter().find(|both| both.apply((1, 2)) == image).expect("the symmetries form a group")
    }

    /// Whether it turns rows into columns.
    pub fn swaps_axes(self) -> bool {
        self.apply((1, 0)).0 == 0
    }

    fn name(self) -> &'static str {
        match self {
            Self::Identity => "identity",
            Self::Rotate90 => "rotate90",
            Self::Rotate180 => "rotate180",
            Self::Rotate270 => "rotate270",
            Self::FlipX => "flip-x",
            Self::FlipY => "flip-y",
            Self::Transpose => "transpose",
            Self::AntiTranspose => "anti-transpose",
        }
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Letter case does not matter, and `_` serves for `-`.
impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.to_ascii_lowercase().replace('_', "-");
        Self::ALL.into_iter().find(|symmetry| symmetry.name() == name).ok_or_else(|| {
            Error::Argument(format!("{text:?} is not one of the symmetries: {}", Self::ALL.map(Self::name).join(", ")))
        })
    }
}

/// A rotation or reflection of any tiling: a [`Symmetry`], and on hexagons some sixths of a turn after it.
///
/// It prints as the symmetry does, or as `rotate60`, `transpose-rotate60` and so on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Orientation {
    first: Symmetry,
    sixths: u8,
}

impl Orientation {
    /// Where it takes a cell.
    pub fn apply(self, at: (i64, i64)) -> (i64, i64) {
        (0..self.sixths).fold(self.first.apply(at), |(x, y), _| (x - y, x))
    }
}

impl From<Symmetry> for Orientation {
    fn from(first: Symmetry) -> Self {
        Self { first, sixths: 0 }
    }
}

impl fmt::Display for Orientation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.first, 60 * u32::from(self.sixths)) {
            (first, 0) => first.fmt(f),
            (Symmetry::Identity, degrees) => write!(f, "rotate{degrees}"),
            (first, degrees) => write!(f, "{first}-rotate{degrees}"),
        }
    }
}

impl Tiling {
    /// The twelve orientations of hexagons, or else the eight of squares, with the identity first. Triangles keep
    /// their neighbours only under those that [`Self::allows`].
    pub fn orientations(self) -> Vec<Orientation> {
        let turns = |first| (0..6).map(move |sixths| Orientation { first, sixths });
        match self {
            Self::Hexagonal => turns(Symmetry::Identity).chain(turns(Symmetry::Transpose)).collect(),
            Self::Square | Self::Triangular => Symmetry::ALL.map(Orientation::from).into(),
        }
    }

    /// Whether every cell keeps its neighbours when it is turned about (0, 0) by `symmetry` and then moved.
    pub fn allows(self, symmetry: Symmetry, dx: &BigInt, dy: &BigInt) -> bool {
        let (x, y) = symmetry.apply((1, 1));
        match self {
            Self::Square => true,
            Self::Hexagonal => x == y,
            // Upside down, a triangle has to land where the other kind was.
            Self::Triangular => !symmetry.swaps_axes() && (dx.bit(0) != dy.bit(0)) == (y < 0),
        }
    }

    /// Whether every cell keeps its neighbours when it is moved. On triangles, an odd move turns each upside down.
    pub fn allows_shift(self, dx: &BigInt, dy: &BigInt) -> bool {
        self.allows(Symmetry::Identity, dx, dy)
    }
}
