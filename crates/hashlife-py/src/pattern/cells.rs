//! Cells in and out: one by one, and as NumPy arrays. `hashlife._arrays` checks and shapes the arrays.

use hashlife_core::{BigInt, Rect};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes};

use super::Pattern;
use crate::blocking::blocking;
use crate::error::{PatternError, Result, TooLargeError};
use crate::universe::RuleArg;
use crate::values::{Int, Region};

/// As many as make an array of 4 GiB.
const MAX_COORDS: usize = 1 << 28;

#[pymethods]
impl Pattern {
    /// The pattern with these cells: each an (x, y) or an (x, y, state), or the rows of an array of those.
    #[staticmethod]
    #[pyo3(signature = (cells, rule=None))]
    fn from_cells(py: Python<'_>, cells: &Bound<'_, PyAny>, rule: Option<RuleArg>) -> Result<Self> {
        let home = RuleArg::home(py, rule)?;
        // The rows of an array are slow to take apart.
        let is_array = cells.hasattr("tolist")?;
        let pack = || {
            py.import("hashlife._arrays")?
                .call_method1("pack_cells", (cells,))?
                .extract::<Option<(Bound<'_, PyBytes>, usize)>>()
        };
        if is_array && let Some((bytes, columns)) = pack()? {
            let number = |row: &[[u8; 8]], column: usize| row.get(column).map_or(1, |&bytes| i64::from_ne_bytes(bytes));
            let cells = bytes
                .as_bytes()
                .as_chunks()
                .0
                .chunks(columns)
                .map(|row| (number(row, 0), number(row, 1), number(row, 2) as u8));
            return Ok(Self::in_home(&home, blocking(py, |_| Ok(home.engine.pattern_with_states(cells)?))?));
        }
        let cells = if is_array { cells.call_method0("tolist")? } else { cells.clone() };
        let cells = cells.try_iter()?.map(|item| cell(&item?)).collect::<Result<Vec<_>>>()?;
        Ok(Self::in_home(&home, blocking(py, |_| Ok(home.engine.pattern_with_states(cells)?))?))
    }

    /// The pattern whose states are a two-dimensional array, indexed [row, column], with its first cell at (x, y).
    ///
    /// That is (0, 0) by default. An array that would then stick out of a bounded grid is put in its middle.
    #[staticmethod]
    #[pyo3(signature = (array, rule=None, *, x=None, y=None))]
    fn from_array(
        py: Python<'_>,
        array: &Bound<'_, PyAny>,
        rule: Option<RuleArg>,
        x: Option<Int>,
        y: Option<Int>,
    ) -> Result<Self> {
        let home = RuleArg::home(py, rule)?;
        let (states, height, width): (Bound<'_, PyBytes>, usize, usize) =
            py.import("hashlife._arrays")?.call_method1("pack_states", (array,))?.extract()?;
        let grid = home.engine.rule().grid();
        let sides = [(grid.columns(), width as i64), (grid.rows(), height as i64)];
        let fits = sides.iter().all(|(span, side)| span.as_ref().is_none_or(|span| *side <= span.end));
        let [left, top] = sides.map(|(span, side)| if fits || span.is_none() { 0 } else { -(side / 2) });
        let (x, y) = (x.map_or(left.into(), |x| x.0), y.map_or(top.into(), |y| y.0));
        let (rect, states) = (Rect::new(x, y, width, height), states.as_bytes());
        Ok(Self::in_home(&home, blocking(py, |_| Ok(home.engine.pattern_from_dense(&rect, states)?))?))
    }

    /// The states in `rect`, as an array of uint8 that is indexed [row, column]. The default is the whole of a bounded
    /// grid, or else the bounds.
    #[pyo3(signature = (rect=None))]
    fn to_array<'py>(&self, py: Python<'py>, rect: Option<Region>) -> Result<Bound<'py, PyAny>> {
        let rect = rect
            .or_else(|| self.value.universe().rule().grid().rect().map(Region))
            .or_else(|| self.bounds(py))
            .map_or_else(|| Rect::new(0, 0, 0, 0), |region| region.0);
        let states = PyByteArray::new(py, &blocking(py, |_| Ok(self.value.to_dense(&rect)?))?);
        Ok(py.import("hashlife._arrays")?.call_method1("unpack", (states, "uint8", rect.height(), rect.width()))?)
    }

    /// The cells in `rect`, by default all, as an array of int64 with a row (x, y) or (x, y, state) for each.
    #[pyo3(signature = (rect=None, *, states=false))]
    fn coords<'py>(&self, py: Python<'py>, rect: Option<Region>, states: bool) -> Result<Bound<'py, PyAny>> {
        let columns = 2 + usize::from(states);
        let bytes = blocking(py, |signals| {
            let too_large = |cause| TooLargeError::new_err(format!("{cause} for an array; use a rectangle or cells()"));
            let inside = rect.map_or_else(|| Ok(self.value.clone()), |rect| self.value.crop(&rect.0))?;
            let count = usize::try_from(inside.population()).ok().filter(|&count| count <= MAX_COORDS);
            let mut bytes = Vec::with_capacity(8 * columns * count.ok_or_else(|| too_large("too many cells"))?);
            for (at, cell) in (1u32..).zip(inside.cells()).take_while(|_| !signals.token.is_cancelled()) {
                let (Ok(x), Ok(y)) = (i64::try_from(cell.x), i64::try_from(cell.y)) else {
                    return Err(too_large("the cells are too far out").into());
                };
                bytes.extend([x, y, cell.state.into()].map(i64::to_ne_bytes)[..columns].as_flattened());
                if at.is_multiple_of(1 << 19) {
                    signals.check();
                }
            }
            Ok(bytes)
        })?;
        let shape = (PyByteArray::new(py, &bytes), "int64", bytes.len() / 8 / columns, columns);
        Ok(py.import("hashlife._arrays")?.call_method1("unpack", shape)?)
    }

    /// The cells in `rect`, by default all, as (x, y) or (x, y, state). They come lazily, in quadtree order.
    #[pyo3(signature = (rect=None, *, states=false))]
    fn cells(&self, rect: Option<Region>, states: bool) -> CellIterator {
        CellIterator { cells: rect.map_or_else(|| self.value.cells(), |rect| self.value.cells_in(&rect.0)), states }
    }

    fn __iter__(&self) -> CellIterator {
        self.cells(None, false)
    }

    fn __contains__(&self, cell: &Bound<'_, PyAny>) -> Result<bool> {
        let (x, y, _) = self::cell(cell)?;
        Ok(self.value.get(x, y) != 0)
    }

    /// The number of cells in `rect`.
    fn population_in(&self, py: Python<'_>, rect: Region) -> Int {
        py.detach(|| self.value.population_in(&rect.0)).into()
    }

    /// The number of cells in each state of the rule, with 0 for state 0.
    fn population_by_state(&self, py: Python<'_>) -> Vec<Int> {
        py.detach(|| self.value.population_by_state()).into_iter().map(Int::from).collect()
    }

    /// The pattern with one cell in `state`.
    #[pyo3(signature = (x, y, state=1))]
    fn set(&self, py: Python<'_>, x: Int, y: Int, state: i64) -> Result<Self> {
        self.fill(py, Region(Rect::new(x.0, y.0, 1, 1)), state)
    }

    /// The pattern with every cell of `rect` in `state`. State 0 clears them.
    #[pyo3(signature = (rect, state=1))]
    fn fill(&self, py: Python<'_>, rect: Region, state: i64) -> Result<Self> {
        let state = to_state(state)?;
        self.derive(py, |value| value.fill(&rect.0, state))
    }

    /// The cells inside `rect`, where they are.
    fn crop(&self, py: Python<'_>, rect: Region) -> Result<Self> {
        self.derive(py, |value| value.crop(&rect.0))
    }

    /// The pattern with each state but 0 replaced by what `new_state`, a function, gives for it.
    fn map_states(&self, py: Python<'_>, new_state: &Bound<'_, PyAny>) -> Result<Self> {
        let states = (1..self.home.engine.rule().states()).map(|state| to_state(new_state.call1((state,))?.extract()?));
        let states = states.collect::<Result<Vec<u8>>>()?;
        self.derive(py, |value| value.map_states(|state| states[usize::from(state) - 1]))
    }
}

fn to_state(state: i64) -> Result<u8> {
    Ok(state.try_into().map_err(|_| PatternError::new_err(format!("there is no state {state}")))?)
}

fn cell(item: &Bound<'_, PyAny>) -> Result<(BigInt, BigInt, u8)> {
    item.py().check_signals()?;
    let state = match item.len() {
        Ok(2) => 1,
        Ok(3) => to_state(item.get_item(2)?.extract()?)?,
        _ => return Err(PyTypeError::new_err("a cell is (x, y) or (x, y, state)").into()),
    };
    Ok((item.get_item(0)?.extract::<Int>()?.0, item.get_item(1)?.extract::<Int>()?.0, state))
}

#[pyclass(module = "hashlife._native")]
struct CellIterator {
    cells: hashlife_core::Cells,
    states: bool,
}

#[pymethods]
impl CellIterator {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Py<PyAny>>> {
        // `list(p)` runs no Python code that would notice Ctrl-C.
        py.check_signals()?;
        let Some(cell) = self.cells.next() else { return Ok(None) };
        let (x, y) = (Int(cell.x), Int(cell.y));
        if self.states { (x, y, cell.state).into_py_any(py) } else { (x, y).into_py_any(py) }.map(Some)
    }
}
