//! Universes, and the one that a pattern gets when only its rule is named.
//!
//! Patterns of one rule that are made on one thread share a universe, so that combining them copies nothing and each
//! gains from the others' memos. It is freed with the last of them. No result depends on which universe is used.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

use hashlife_core::{Grid, Rule};
use hashlife_io::Reader;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyDict;

use crate::error::{Result, RuleError, invalid};

thread_local! {
    static SHARED: RefCell<HashMap<Rule, Weak<Home>>> = RefCell::default();
}

pub struct Home {
    pub engine: hashlife_core::Universe,
    memory: u64,
    threads: usize,
}

impl Home {
    pub fn new(rule: Rule, memory: u64, threads: usize) -> Result<Arc<Self>> {
        let engine = hashlife_core::Universe::builder(rule).memory_limit(memory).threads(threads).build()?;
        Ok(Arc::new(Self { engine, memory, threads }))
    }

    /// This thread's universe for `rule`.
    pub fn shared(py: Python<'_>, rule: &Rule) -> Result<Arc<Self>> {
        let memory = default_memory(py)?;
        Self::shared_or(rule, || Self::new(rule.clone(), memory, 1))
    }

    /// The same, but `engine`, which must have the default settings, becomes that universe if there is none.
    pub fn shared_like(py: Python<'_>, engine: &hashlife_core::Universe) -> Result<Arc<Self>> {
        let memory = default_memory(py)?;
        Self::shared_or(engine.rule(), || Ok(Arc::new(Self { engine: engine.clone(), memory, threads: 1 })))
    }

    /// This thread's universe for `rule`, if it has one already.
    pub fn existing(rule: &Rule) -> Option<Arc<Self>> {
        SHARED.with_borrow(|shared| shared.get(rule).and_then(Weak::upgrade))
    }

    fn shared_or(rule: &Rule, make: impl FnOnce() -> Result<Arc<Self>>) -> Result<Arc<Self>> {
        if let Some(home) = Self::existing(rule) {
            return Ok(home);
        }
        SHARED.with_borrow_mut(|shared| {
            if shared.len() == shared.capacity() {
                shared.retain(|_, home| home.strong_count() > 0);
            }
            let home = make()?;
            shared.insert(rule.clone(), Arc::downgrade(&home));
            Ok(home)
        })
    }
}

pub fn default_memory(py: Python<'_>) -> PyResult<u64> {
    static BYTES: PyOnceLock<u64> = PyOnceLock::new();
    let share = || {
        let processes: u64 = py.import("hashlife._machine")?.getattr("processes")?.extract()?;
        Ok(hashlife_core::default_memory_limit() / processes.max(1))
    };
    BYTES.get_or_try_init(py, share).copied()
}

/// How many cores this process may use, within its affinity and its container's quota.
#[pyfunction]
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// A `rule` argument: the rule's name, or a universe to use.
pub enum RuleArg {
    Name(String),
    Universe(Arc<Home>),
}

impl FromPyObject<'_, '_> for RuleArg {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match object.cast::<Universe>() {
            Ok(universe) => Ok(Self::Universe(universe.get().0.clone())),
            _ => object.extract().map(Self::Name).map_err(|_| PyTypeError::new_err("a rule is a str or a Universe")),
        }
    }
}

impl RuleArg {
    pub fn rule(&self, folders: &[PathBuf]) -> Result<Rule> {
        match self {
            Self::Universe(home) => Ok(home.engine.rule().clone()),
            Self::Name(name) => folders.iter().fold(Reader::new(), Reader::rule_dir).find_rule(name).map_err(bad_rule),
        }
    }

    /// Without an argument the rule is Life.
    pub fn home(py: Python<'_>, rule: Option<Self>) -> Result<Arc<Home>> {
        match rule {
            Some(Self::Universe(home)) => Ok(home),
            Some(name) => Home::shared(py, &name.rule(&[])?),
            None => Home::shared(py, &Rule::default()),
        }
    }
}

pub fn bad_rule(error: impl ToString) -> crate::error::Raise {
    RuleError::new_err(error.to_string()).into()
}

/// A rule as it is pickled: its name with its grid, and the text of its `.rule` file if it has one.
pub type StoredRule = (String, Option<String>);

pub fn store_rule(rule: &Rule) -> StoredRule {
    (rule.to_string(), rule.rule_file().map(str::to_owned))
}

pub fn restore_rule((name, table): &StoredRule) -> Result<Rule> {
    let Some(table) = table else { return name.parse().map_err(bad_rule) };
    let grid = match name.split_once(':') {
        Some((_, grid)) => format!("Life:{grid}").parse::<Rule>().map_err(bad_rule)?.grid(),
        None => Grid::default(),
    };
    Ok(Rule::from_rule_file(table).map_err(bad_rule)?.with_grid(grid))
}

/// A rule, with the memory and the threads that its patterns share. It can be given wherever a rule can.
///
/// `memory` is a limit in bytes, by default seven eighths of the free memory. `threads` is how many one long step may
/// use, with 0 for all cores. `rule_dirs` are searched for a `.rule` file.
#[pyclass(frozen, module = "hashlife")]
pub struct Universe(pub Arc<Home>);

#[pymethods]
impl Universe {
    #[new]
    #[pyo3(signature = (rule=None, *, memory=None, threads=1, rule_dirs=Vec::new()))]
    fn new(
        py: Python<'_>,
        rule: Option<RuleArg>,
        memory: Option<i128>,
        threads: i64,
        rule_dirs: Vec<PathBuf>,
    ) -> Result<Self> {
        let rule = rule.map_or_else(|| Ok(Rule::default()), |rule| rule.rule(&rule_dirs))?;
        let memory = match memory {
            Some(..1_048_576) => return Err(invalid("memory is in bytes, and must be at least 2**20")),
            Some(bytes) => bytes.try_into().unwrap_or(u64::MAX),
            None => default_memory(py)?,
        };
        let threads = threads.try_into().map_err(|_| invalid("threads cannot be negative"))?;
        Ok(Self(Home::new(rule, memory, threads)?))
    }

    /// The rule, as Golly spells it.
    #[getter]
    fn rule(&self) -> String {
        self.0.engine.rule().to_string()
    }

    /// How many states a cell can have, 0 included.
    #[getter]
    fn states(&self) -> u16 {
        self.0.engine.rule().states()
    }

    /// What it holds and has done: nodes, memory in bytes, memo_lookups, memo_hits and collections.
    fn stats<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let stats = py.detach(|| self.0.engine.stats());
        pyo3::types::IntoPyDict::into_py_dict(
            [
                ("nodes", stats.nodes),
                ("memory", stats.memory),
                ("memo_lookups", stats.memo_lookups),
                ("memo_hits", stats.memo_hits),
                ("collections", stats.collections),
            ],
            py,
        )
    }

    fn __eq__(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    fn __hash__(&self) -> usize {
        Arc::as_ptr(&self.0).addr() >> 4
    }

    fn __repr__(&self) -> String {
        format!("Universe('{}', memory={}, threads={})", self.0.engine.rule(), self.0.memory, self.0.threads)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (StoredRule, u64, usize))> {
        let settings = (store_rule(self.0.engine.rule()), self.0.memory, self.0.threads);
        Ok((py.import("hashlife._native")?.getattr("unpickle_universe")?, settings))
    }
}

/// Pickles name this function, so its name and arguments are fixed for ever.
#[pyfunction]
pub fn unpickle_universe(rule: StoredRule, memory: u64, threads: usize) -> Result<Universe> {
    Ok(Universe(Home::new(restore_rule(&rule)?, memory, threads)?))
}
