//! The `Pattern` class: what it is made of, what it knows about itself, and how it compares.

mod algebra;
mod cells;
pub mod files;
mod step;

use std::sync::{Arc, OnceLock};

use hashlife_core::Digest;
use pyo3::prelude::*;

use crate::blocking::blocking;
use crate::error::Result;
use crate::universe::{Home, RuleArg, Universe};
use crate::values::{Int, Region};

/// Cells on a rule's grid. A pattern never changes: every operation returns a new one.
///
/// `Pattern("bo$2bo$3o!")` reads the text of a pattern file of any format, and `Pattern()` is empty. `rule`, a name
/// or a Universe, takes the place of the text's own. x grows to the right and y downward.
///
///     p[n]               n generations later       p | q   union
///     p[x, y]            the state of a cell       p & q   intersection
///     p[x0:x1, y0:y1]    the cells in a box        p - q   difference
///     (x, y) in p        whether there is a cell   p ^ q   the cells of just one
///     for x, y in p      the cells, lazily         p * q   a copy of q at each cell
///
/// Patterns are equal when they have the same rule and the same cells in the same places. `p <= q` says that q has
/// all of p's cells.
#[pyclass(frozen, module = "hashlife")]
pub struct Pattern {
    pub value: hashlife_core::Pattern,
    /// The universe of `value`.
    pub home: Arc<Home>,
    /// That of the file that it was loaded from. It is no part of the value.
    pub name: Option<String>,
    digest: OnceLock<Digest>,
}

impl Pattern {
    pub fn in_home(home: &Arc<Home>, value: hashlife_core::Pattern) -> Self {
        Self { value, home: home.clone(), name: None, digest: OnceLock::new() }
    }

    /// The pattern that `operation` makes from this one in the same universe.
    fn derive(
        &self,
        py: Python<'_>,
        operation: impl FnOnce(&hashlife_core::Pattern) -> hashlife_core::Result<hashlife_core::Pattern> + Send,
    ) -> Result<Self> {
        Ok(Self::in_home(&self.home, blocking(py, |_| Ok(operation(&self.value)?))?))
    }

    fn known_digest(&self, py: Python<'_>) -> Digest {
        self.digest.get().copied().unwrap_or_else(|| py.detach(|| *self.digest.get_or_init(|| self.value.digest())))
    }
}

#[pymethods]
impl Pattern {
    #[new]
    #[pyo3(signature = (text="", rule=None))]
    fn new(py: Python<'_>, text: &str, rule: Option<RuleArg>) -> Result<Self> {
        if text.is_empty() {
            let home = RuleArg::home(py, rule)?;
            return Ok(Self::in_home(&home, home.engine.empty()));
        }
        Ok(files::open_text(py, rule, &[], None, |reader| reader.read_text(text))?.0)
    }

    /// The number of cells that differ from the background, in any state.
    #[getter]
    fn population(&self, py: Python<'_>) -> Int {
        py.detach(|| self.value.population()).into()
    }

    /// The smallest Rect that holds all cells, or None if there are none.
    #[getter]
    fn bounds(&self, py: Python<'_>) -> Option<Region> {
        py.detach(|| self.value.bounds()).map(Region)
    }

    /// The rule, as Golly spells it.
    #[getter]
    fn rule(&self) -> String {
        self.value.universe().rule().to_string()
    }

    /// The universe that it lives in.
    #[getter]
    fn universe(&self) -> Universe {
        Universe(self.home.clone())
    }

    /// The true state of the cells that read as 0. It is 0 except in rules with B0.
    #[getter]
    fn background(&self) -> u8 {
        self.value.background()
    }

    /// 32 hexadecimal digits that name the cells and their position, on every machine and in every release.
    #[getter]
    fn digest(&self, py: Python<'_>) -> String {
        self.known_digest(py).to_string()
    }

    /// Catagolue's code for a still life, oscillator or spaceship with a period of up to 4096. See also `analyze`.
    #[getter]
    fn apgcode(&self, py: Python<'_>) -> Result<String> {
        blocking(py, |_| Ok(hashlife_io::apgcode::encode(&self.value)?))
    }

    /// The same cells in another rule, or in a Universe of your own.
    fn with_rule(&self, py: Python<'_>, rule: RuleArg) -> Result<Self> {
        let home = RuleArg::home(py, Some(rule))?;
        Ok(Self::in_home(&home, blocking(py, |_| Ok(self.value.to_universe(&home.engine)?))?))
    }

    /// The same cells, taken to be at `generation`. That matters only under B0 without S8, and in a rule A|B.
    fn at_generation(&self, generation: Int) -> Result<Self> {
        Ok(Self::in_home(&self.home, self.value.at_generation(&generation.count("a generation")?)))
    }

    fn __bool__(&self) -> bool {
        !self.value.is_empty()
    }

    fn __eq__(&self, py: Python<'_>, other: &Self) -> bool {
        if self.home.engine == other.home.engine {
            return self.value == other.value;
        }
        self.home.engine.rule() == other.home.engine.rule()
            && self.value.is_odd() == other.value.is_odd()
            && self.known_digest(py) == other.known_digest(py)
    }

    fn __le__(&self, py: Python<'_>, other: &Self) -> Result<bool> {
        blocking(py, |_| match other.value.intersection(&self.value)?.mismatches(&self.value) {
            Err(hashlife_core::Error::State { .. } | hashlife_core::Error::OutsideGrid) => Ok(false),
            mismatches => Ok(mismatches?.is_empty()),
        })
    }

    fn __lt__(&self, py: Python<'_>, other: &Self) -> Result<bool> {
        Ok(self.__le__(py, other)? && !other.__le__(py, self)?)
    }

    /// Equal patterns may be in different universes, so only the digest will do.
    fn __hash__(&self, py: Python<'_>) -> u64 {
        u128::from(self.known_digest(py)) as u64
    }

    fn __copy__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        this
    }
}
