//! Soup searches, whole and in the pieces that a cluster needs. Settings, tallies and reports cross as JSON.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use hashlife_analysis::Control;
use hashlife_analysis::search::{
    self, Database, Input, Ledger, Motion, Plan, Request, RuleSpace, Settings, Soups, Source, Supplied,
};
use hashlife_view::report::{self, Find, FindKind};
use pyo3::prelude::*;
use pyo3::types::PyIterator;

use crate::blocking::{Signals, blocking};
use crate::device::gpu;
use crate::error::{Result, invalid};
use crate::keeper::Keeper;
use crate::pattern::Pattern;
use crate::universe::{Home, RuleArg, cores};
use crate::values::{Int, named};

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn control(signals: &Signals) -> Result<Control> {
    Ok(Control::new().budget(signals.budget(None)?))
}

fn values_of(patterns: &[PyRef<'_, Pattern>]) -> Vec<hashlife_core::Pattern> {
    patterns.iter().map(|pattern| pattern.value.clone()).collect()
}

#[pyfunction]
pub fn soup(py: Python<'_>, id: &str, settings: &str, seeds: Vec<String>, rle: Option<&str>) -> Result<Pattern> {
    let settings: Settings = serde_json::from_str(settings)?;
    let home = Home::shared(py, &settings.rule)?;
    let soup = blocking(py, |_| Ok(settings.sample(id, &seeds, rle, &home.engine)?))?;
    let own = Home::shared(py, soup.universe().rule())?;
    let cells = || soup.cells().map(|cell| (cell.x, cell.y));
    let is_foreign = matches!(settings.source, Source::Rules(_));
    let soup = if is_foreign { blocking(py, |_| Ok(own.engine.pattern(cells())?))? } else { soup };
    Ok(Pattern::in_home(&own, soup))
}

/// The labels and patterns of the first objects in a report.
#[pyfunction]
pub fn finds(
    py: Python<'_>,
    settings: &str,
    motions: &str,
    census: Vec<(String, u64)>,
    only: Option<&str>,
    top: Option<usize>,
) -> Result<Vec<(String, Pattern)>> {
    let motions: Vec<Motion> = serde_json::from_str(motions)?;
    let census = Vec::from_iter(census.iter().map(|(code, count)| (code.as_str(), *count)));
    let only = only.map(|name| named(&FindKind::NAMED, name)).transpose()?;
    let finds = report::finds(&serde_json::from_str(settings)?, &motions, &census, only);
    let labelled = |find: Find| {
        let home = Home::shared(py, &find.rule)?;
        let pattern = blocking(py, |_| Ok(find.pattern(&home.engine)?))?;
        Ok((find.label, Pattern::in_home(&home, pattern)))
    };
    finds.into_iter().take(top.unwrap_or(Find::USUAL)).map(labelled).collect()
}

/// Takes censuses on one thread, and keeps what it learns about the rule's objects.
#[pyclass(frozen, module = "hashlife._native")]
pub struct Searcher(Mutex<search::Searcher>);

#[pymethods]
impl Searcher {
    #[new]
    fn new(py: Python<'_>, settings: &str, device: &str) -> Result<Self> {
        let device = gpu(py, device)?.soup_device();
        blocking(py, |_| Ok(Self(Mutex::new(search::Searcher::new(&serde_json::from_str(settings)?)?.device(device)))))
    }

    #[pyo3(signature = (seed, start, stop, patterns=None))]
    fn tally(&self, py: Python<'_>, seed: &str, start: u64, stop: u64, patterns: Option<&str>) -> Result<String> {
        blocking(py, |signals| {
            let (mut searcher, control) = (lock(&self.0), control(signals)?);
            let tally = match patterns.map(serde_json::from_str::<Vec<_>>).transpose()? {
                Some(patterns) => searcher.search_supplied(seed, start, &patterns, &control),
                None => searcher.search(seed, start..stop, &control),
            };
            Ok(serde_json::to_string(&tally?)?)
        })
    }
}

/// What takes the place of random soups.
#[derive(FromPyObject)]
enum InputArg<'py> {
    /// A range, whether all isotropic rules are meant, and the random soups or the patterns for each.
    Rules(String, bool, u64, Option<Vec<PyRef<'py, Pattern>>>),
    Collisions(Vec<PyRef<'py, Pattern>>, Option<Int>),
    Patterns(Bound<'py, PyIterator>),
}

impl InputArg<'_> {
    fn read(self, py: Python<'_>) -> Result<Input> {
        Ok(match self {
            Self::Rules(range, isotropic, per_rule, patterns) => {
                let (space, patterns) =
                    (RuleSpace::new(&range, isotropic)?.soups(per_rule), patterns.as_deref().map(values_of));
                Input::Rules(blocking(py, |_| {
                    Ok(patterns.iter().try_fold(space, |space, all| space.patterns(all))?)
                })?)
            }
            Self::Collisions(ingredients, delay) => {
                Input::Collisions(values_of(&ingredients), delay.map(|n| n.small("delay")).transpose()?)
            }
            Self::Patterns(patterns) => {
                let take = |pattern: PyResult<Bound<'_, PyAny>>| {
                    let pattern = pattern?.cast::<Pattern>().map_err(PyErr::from)?.get().value.clone();
                    blocking(py, |_| Ok(Supplied::new(&pattern)?))
                };
                Input::Patterns(Box::new(patterns.map(take).collect::<Result<Vec<_>>>()?.into_iter().map(Ok)), None)
            }
        })
    }
}

/// A planned search with its database, which is in memory if it has no path.
#[pyclass(frozen, module = "hashlife._native")]
pub struct Search(Mutex<Option<OpenSearch>>);

struct OpenSearch {
    keeper: Keeper,
    /// It is gone once it has been run.
    plan: Option<Plan>,
    /// The supplied patterns, once a cluster has asked for them.
    listed: Vec<Supplied>,
}

impl Search {
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut OpenSearch, &Signals) -> Result<T> + Send,
    ) -> Result<T> {
        blocking(py, |signals| work(lock(&self.0).as_mut().ok_or_else(|| invalid("the search is closed"))?, signals))
    }
}

#[pymethods]
impl Search {
    #[new]
    #[pyo3(signature = (path, helper, *, seed=None, soups=None, source=None, rule=None, symmetry=None, size=None, percentage=None, max_generations=None, max_population=None))]
    #[allow(clippy::too_many_arguments)]
    fn new(
        py: Python<'_>,
        path: Option<PathBuf>,
        helper: Vec<OsString>,
        seed: Option<String>,
        soups: Option<(u64, u64)>,
        source: Option<InputArg<'_>>,
        rule: Option<RuleArg>,
        symmetry: Option<&str>,
        size: Option<Int>,
        percentage: Option<f64>,
        max_generations: Option<Int>,
        max_population: Option<Int>,
    ) -> Result<Self> {
        let request = Request {
            seed,
            soups: soups.map(|(start, stop)| start..stop),
            input: source.map(|source| source.read(py)).transpose()?,
            rule: rule.map(|rule| rule.rule(&[])).transpose()?,
            symmetry: symmetry.map(str::parse).transpose()?,
            size: size.map(|n| n.small("size")).transpose()?,
            percentage,
            max_generations: max_generations.map(|n| n.small("max_generations")).transpose()?,
            max_population: max_population.map(|n| n.small("max_population")).transpose()?,
        };
        blocking(py, |signals| {
            let (mut keeper, control) =
                (Keeper::new(path.as_deref(), &helper).map_err(PyErr::from)?, control(signals)?);
            let is_known = path.is_some_and(|path| Database::exists(path) || !request.has_soups());
            let plan = request.plan(if is_known { Some(keeper.open(None, &control)?) } else { None })?;
            keeper.open(Some(&plan.settings), &control)?;
            Ok(Self(Mutex::new(Some(OpenSearch { keeper, plan: Some(plan), listed: Vec::new() }))))
        })
    }

    fn settings(&self, py: Python<'_>) -> Result<String> {
        self.with(py, |open, _| Ok(serde_json::to_string(open.keeper.settings())?))
    }

    fn seed(&self, py: Python<'_>) -> Result<String> {
        self.with(py, |open, _| Ok(open.plan.as_ref().map(|plan| plan.seed.clone()).unwrap_or_default()))
    }

    /// Searches the missing soups on this machine, and says why it ended.
    fn run(
        &self,
        py: Python<'_>,
        threads: usize,
        memory: Option<Int>,
        time_limit: Option<f64>,
        progress: Option<Py<PyAny>>,
        device: &str,
    ) -> Result<&'static str> {
        let device = gpu(py, device)?.soup_device();
        self.with(py, |open, signals| {
            let (mut done, control) = (0, Control::new().budget(signals.budget(time_limit)?));
            let search = search::Search::new().threads(if threads == 0 { cores() } else { threads }).control(control);
            let search =
                memory.map(|bytes| bytes.small("memory")).transpose()?.into_iter().fold(search, search::Search::memory);
            let mut search = search.device(device).on_commit(|tally, commit| {
                done += if commit.is_new { tally.soups().end - tally.soups().start } else { 0 };
                signals.report(progress.as_ref(), &done.into());
            });
            Ok(search
                .run_plan(&mut open.keeper, open.plan.take().ok_or_else(|| invalid("the search has been run"))?)?
                .name())
        })
    }

    /// The ranges of soups that the database lacks. Any supplied patterns are listed first.
    fn missing(&self, py: Python<'_>) -> Result<Vec<(u64, u64)>> {
        self.with(py, |OpenSearch { keeper, plan, listed }, signals| {
            let (Some(Plan { seed, soups, .. }), control) = (plan, control(signals)?) else { return Ok(Vec::new()) };
            let gaps = match soups {
                Soups::Numbered(soups) => keeper.gaps(seed, soups.clone(), &control)?,
                Soups::Supplied(patterns) => {
                    for pattern in patterns {
                        listed.push(pattern?);
                        control.limits().check()?;
                    }
                    keeper.gaps_among(seed, listed, &control)?
                }
            };
            Ok(gaps.into_iter().map(|gap| (gap.start, gap.end)).collect())
        })
    }

    /// Some of the listed patterns, for [`Searcher::tally`].
    fn patterns(&self, py: Python<'_>, start: usize, stop: usize) -> Result<Option<String>> {
        self.with(py, |open, _| Ok(open.listed.get(start..stop).map(serde_json::to_string).transpose()?))
    }

    /// False if any of the tally's soups were there already.
    fn commit(&self, py: Python<'_>, tally: &str) -> Result<bool> {
        self.with(py, |open, signals| Ok(open.keeper.record(&serde_json::from_str(tally)?, &control(signals)?)?.is_new))
    }

    fn report(&self, py: Python<'_>) -> Result<String> {
        self.with(py, |open, signals| Ok(open.keeper.report(&control(signals)?)?.to_string()))
    }

    fn close(&self, py: Python<'_>) {
        py.detach(|| *lock(&self.0) = None);
    }
}
