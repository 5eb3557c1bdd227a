//! Moving, combining, matching and splitting patterns.

use std::sync::Arc;

use hashlife_core::{Rect, Symmetry};
use pyo3::prelude::*;

use super::Pattern;
use crate::blocking::blocking;
use crate::error::{Result, invalid};
use crate::universe::Home;
use crate::values::{Int, Region};

/// The cells around something: all within a distance, or those of a pattern.
enum Around {
    Distance(u32),
    Shape(hashlife_core::Pattern),
}

impl FromPyObject<'_, '_> for Around {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match object.cast::<Pattern>() {
            Ok(shape) => Ok(Self::Shape(shape.get().value.clone())),
            Err(_) => Ok(Self::Distance(object.extract::<Int>()?.small("a distance")?)),
        }
    }
}

impl Around {
    fn of(self, centre: &hashlife_core::Pattern) -> hashlife_core::Result<hashlife_core::Pattern> {
        match self {
            Self::Distance(distance) => centre.grow(distance.into()),
            Self::Shape(shape) => Ok(shape),
        }
    }
}

fn symmetry(name: &str) -> Result<Symmetry> {
    name.parse().map_err(|error: hashlife_core::Error| invalid(error.to_string()))
}

#[pymethods]
impl Pattern {
    /// The pattern moved right by `x` and down by `y`. On a torus it wraps round.
    fn shift(&self, py: Python<'_>, x: Int, y: Int) -> Result<Self> {
        self.derive(py, |value| value.shift(x.0, y.0))
    }

    /// The pattern turned about the cell (0, 0), or about the middle of a bounded grid.
    ///
    /// `symmetry` is one of SYMMETRIES: identity, rotate90 (clockwise), rotate180, rotate270, flip-x (which negates
    /// x), flip-y, transpose or anti-transpose.
    fn transform(&self, py: Python<'_>, symmetry: &str) -> Result<Self> {
        let symmetry = self::symmetry(symmetry)?;
        self.derive(py, |value| value.transform(symmetry))
    }

    /// The form that ignores position: the pattern with its top-left corner at (0, 0), or in a bounded grid's corner.
    fn normalized(&self, py: Python<'_>) -> Result<Self> {
        self.derive(py, hashlife_core::Pattern::normalized)
    }

    /// The form that ignores position and orientation.
    fn canonical(&self, py: Python<'_>) -> Result<Self> {
        self.derive(py, hashlife_core::Pattern::canonical)
    }

    /// A (symmetry, x, y) for which `self.transform(symmetry).shift(x, y)` has just the cells of `other`, or None.
    fn placement_onto(&self, py: Python<'_>, other: &Self) -> Result<Option<(String, Int, Int)>> {
        let found = blocking(py, |_| Ok(self.value.placement_onto(&other.value)?))?;
        Ok(found.map(|way| (way.symmetry.to_string(), Int(way.dx), Int(way.dy))))
    }

    fn __or__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.derive(py, |value| value.union(&other.value))
    }

    fn __and__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.derive(py, |value| value.intersection(&other.value))
    }

    fn __sub__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.derive(py, |value| value.difference(&other.value))
    }

    fn __xor__(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.derive(py, |value| value.xor(&other.value))
    }

    fn __mul__(&self, py: Python<'_>, shape: &Self) -> Result<Self> {
        self.convolve(py, shape, false)
    }

    /// A cell in state 1 wherever the two patterns' states differ.
    fn mismatches(&self, py: Python<'_>, other: &Self) -> Result<Self> {
        self.derive(py, |value| value.mismatches(&other.value))
    }

    /// A copy of `shape` at every cell, which `p * shape` also gives. With `xor`, overlapping cells cancel in pairs.
    #[pyo3(signature = (shape, *, xor=false))]
    fn convolve(&self, py: Python<'_>, shape: &Self, xor: bool) -> Result<Self> {
        self.derive(py, |value| if xor { value.convolve_xor(&shape.value) } else { value.convolve(&shape.value) })
    }

    /// A cell wherever the pattern has one at most `distance` columns and rows away.
    fn grow(&self, py: Python<'_>, distance: Int) -> Result<Self> {
        let distance = distance.small("a distance")?;
        self.derive(py, |value| value.grow(distance))
    }

    /// A pattern with a cell at each (x, y) for which `needle.shift(x, y)` occurs.
    ///
    /// `clear` says which other cells must be empty: those within a distance of the needle, or those of a pattern
    /// that moves with it. With `clear=1`, only occurrences that touch nothing count.
    #[pyo3(signature = (needle, *, clear=Around::Distance(0)), text_signature = "($self, needle, *, clear=0)")]
    fn find(&self, py: Python<'_>, needle: &Self, clear: Around) -> Result<Self> {
        self.derive(py, |value| value.find(&needle.value, &clear.of(&needle.value)?))
    }

    /// The pattern with `replacement` in place of each occurrence that `find` gives, in each of `orientations`.
    #[pyo3(signature = (needle, replacement, *, clear=Around::Distance(0), orientations=vec!["identity".into()]))]
    #[pyo3(text_signature = "($self, needle, replacement, *, clear=0, orientations=['identity'])")]
    fn replace(
        &self,
        py: Python<'_>,
        needle: &Self,
        replacement: &Self,
        clear: Around,
        orientations: Vec<String>,
    ) -> Result<Self> {
        let orientations = orientations.iter().map(|name| symmetry(name)).collect::<Result<Vec<_>>>()?;
        let needle = &needle.value;
        self.derive(py, |value| value.replace(needle, &clear.of(needle)?, &replacement.value, &orientations))
    }

    /// The connected parts, lazily, each where it is.
    ///
    /// Cells are joined when they are at most `reach` columns and rows apart, or, if `reach` is a pattern, when the
    /// step from one to the other is a cell of it.
    #[pyo3(signature = (reach=Around::Distance(1)), text_signature = "($self, reach=1)")]
    fn components(&self, reach: Around) -> Result<Components> {
        let parts = match reach {
            Around::Distance(reach) => self.value.components(reach),
            Around::Shape(halo) => self.value.components_by(&halo),
        };
        Ok(Components { parts: parts?, home: self.home.clone() })
    }

    /// All of the `components` that share a cell with `seed`, as one pattern.
    #[pyo3(signature = (seed, reach=Around::Distance(1)), text_signature = "($self, seed, reach=1)")]
    fn connected_to(&self, py: Python<'_>, seed: &Self, reach: Around) -> Result<Self> {
        self.derive(py, |value| match reach {
            Around::Distance(reach) => value.connected_to(&seed.value, reach),
            Around::Shape(halo) => value.connected_to_by(&seed.value, &halo),
        })
    }

    /// Metacells: for each cell (x, y) of `rect`, by default the bounds, `tiles[state]` moved by x * width and
    /// y * height. The result has the rule of `tiles[0]`, which stands for state 0 and may be empty.
    #[pyo3(signature = (tiles, width, height, *, rect=None))]
    fn substitute(
        &self,
        py: Python<'_>,
        tiles: Vec<Py<Self>>,
        width: Int,
        height: Int,
        rect: Option<Region>,
    ) -> Result<Self> {
        let rect = rect.or_else(|| self.bounds(py)).map_or_else(|| Rect::new(0, 0, 0, 0), |region| region.0);
        let values: Vec<_> = tiles.iter().map(|tile| tile.get().value.clone()).collect();
        let value = blocking(py, |_| Ok(self.value.substitute(&rect, &values, width.0, height.0)?))?;
        Ok(Self::in_home(&tiles[0].get().home, value))
    }
}

#[pyclass(module = "hashlife._native")]
struct Components {
    parts: hashlife_core::Components,
    home: Arc<Home>,
}

#[pymethods]
impl Components {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> Result<Option<Pattern>> {
        py.check_signals()?;
        let part = blocking(py, |_| Ok(self.parts.next().transpose()?))?;
        Ok(part.map(|part| Pattern::in_home(&self.home, part)))
    }
}
