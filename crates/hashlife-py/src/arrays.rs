//! NumPy arrays of whole grids. `hashlife._evolve` checks and shapes them.

use std::cell::RefCell;
use std::sync::Arc;

use hashlife_core::Grid;
use numpy::{PyReadonlyArrayDyn, PyReadwriteArrayDyn};
use pyo3::prelude::*;

use crate::blocking::blocking;
use crate::device::gpu;
use crate::error::{Result, invalid};
use crate::universe::{Home, RuleArg, Universe, bad_rule, default_memory};

thread_local! {
    /// The universe of the last call, with the threads asked for. A loop of calls keeps its compiled rule and its threads.
    static LAST: RefCell<Option<(Arc<Home>, usize)>> = const { RefCell::new(None) };
}

/// A universe of `rule` on a grid of this size, whose edges are as `edge` or else as the rule's own grid says.
#[pyfunction]
pub fn grid_rule(
    py: Python<'_>,
    rule: Option<RuleArg>,
    edge: Option<&str>,
    shape: (u32, u32),
    threads: usize,
) -> Result<Universe> {
    let (height, width) = shape;
    let own = rule.as_ref().map(|rule| rule.rule(&[])).transpose()?.unwrap_or_default();
    let grid = match edge {
        None if own.grid().is_bounded() => Ok(own.grid()),
        None | Some("torus") => Grid::torus(width, height),
        Some("dead") => Grid::plane(width, height),
        Some(other) => return Err(invalid(format!("edge is \"torus\" or \"dead\", not {other:?}"))),
    };
    let grid = grid.map_err(bad_rule)?;
    let fits = grid.rect().is_some_and(|rect| (rect.width(), rect.height()) == (&width.into(), &height.into()));
    if !fits || own.grid().is_bounded() && own.grid() != grid {
        return Err(invalid(format!(
            "the grid of {own} is not that of an array of {height} rows and {width} columns with these edges"
        )));
    }
    let memory =
        if let Some(RuleArg::Universe(home)) = rule { home.engine.memory_limit() } else { default_memory(py)? };
    let rule = own.with_grid(grid);
    let is_same = |(home, wanted): &(Arc<Home>, usize)| {
        *home.engine.rule() == rule && *wanted == threads && home.engine.memory_limit() == memory
    };
    let home =
        LAST.take().filter(is_same).map_or_else(|| Home::new(rule.clone(), memory, threads), |last| Ok(last.0))?;
    LAST.set(Some((home.clone(), threads)));
    Ok(Universe(home))
}

#[derive(FromPyObject)]
pub enum Results<'py> {
    States(PyReadwriteArrayDyn<'py, u8>),
    Populations(PyReadwriteArrayDyn<'py, u64>),
}

/// Fills `results` from contiguous arrays, at ascending generations.
#[pyfunction]
pub fn evolve(
    py: Python<'_>,
    universe: &Universe,
    arrays: PyReadonlyArrayDyn<'_, u8>,
    generations: Vec<u64>,
    results: Results<'_>,
    device: &str,
) -> Result<()> {
    let device = gpu(py, device)?.device();
    let (universe, arrays) = (&universe.0.engine, arrays.as_slice().map_err(PyErr::from)?);
    match results {
        Results::States(mut results) => {
            let results = results.as_slice_mut().map_err(PyErr::from)?;
            blocking(py, |_| Ok(universe.evolve_on(device.as_ref(), arrays, &generations, results)?))
        }
        Results::Populations(mut results) => {
            let results = results.as_slice_mut().map_err(PyErr::from)?;
            blocking(py, |_| Ok(universe.populations_on(device.as_ref(), arrays, &generations, results)?))
        }
    }
}
