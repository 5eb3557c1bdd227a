//! The native part of the Python package, `hashlife._native`.
//!
//! Doc comments on classes and methods are Python's docstrings. Their types are in `python/hashlife/_native.pyi`.
#![cfg(feature = "python")]
// pyo3's macros name a system that not every compiler knows.
#![allow(unexpected_cfgs)]

mod error;

mod keeper;
mod values;

mod blocking;
mod device;
mod universe;

mod pattern;

mod analysis;
mod arrays;
mod pictures;
mod search;
mod simulation;
mod solve;
mod viewer;

mod find;
mod growth;

#[pyo3::pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use crate::analysis::{analyze, rewind, rules_for};
    #[pymodule_export]
    use crate::arrays::{evolve, grid_rule};
    #[pymodule_export]
    use crate::find::{draw_periods, find, period_map};
    #[pymodule_export]
    use crate::growth::{chart, growth, short_name};
    #[pymodule_export]
    use crate::keeper::serve_database;
    #[pymodule_export]
    use crate::pattern::Pattern;
    #[pymodule_export]
    use crate::pattern::files::{builtin_names, load, read, unpickle_pattern};
    #[pymodule_export]
    use crate::pictures::{gallery, to_gif};
    #[pymodule_export]
    use crate::search::{Search, Searcher, finds, soup};
    #[pymodule_export]
    use crate::simulation::Run;
    #[pymodule_export]
    use crate::solve::Problem;
    #[pymodule_export]
    use crate::universe::{Universe, cores, unpickle_universe};
    #[pymodule_export]
    use crate::viewer::Session;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
