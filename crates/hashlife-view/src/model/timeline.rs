//! The pattern being played, with enough of its past to go back and to notice a repeat.
//!
//! Any generation can be reached again from the start or the last edit before it. Recent generations are kept
//! only as a shortcut, and at most `MOST_RECENT` of them, so memory does not grow with time.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::time::Duration;

use hashlife_core::{BigUint, Budget, Pattern, Rect, Result, Runner, Stop};
use hashlife_io::{Metadata, PatternFile};
use num_traits::ToPrimitive;

use super::camera::Coordinates;
use super::periodicity::{self, Periodicity};

const MOST_RECENT: usize = 1024;
/// The live cells that the recent generations may have in all, unless there are very few of them.
const MOST_RECENT_CELLS: u64 = 1 << 22;
const FEWEST_RECENT: usize = 3;
/// How often a long run shows where it is. Any less would shorten its steps.
const WAYPOINTS: Duration = Duration::from_secs(8);

/// What the user is told of a seek that the memory limit has stopped.
pub(crate) const OUT_OF_MEMORY: &str = "the next step does not fit in the memory limit";

/// One generation, with all that is too slow to work out while drawing it.
#[derive(Clone)]
pub(crate) struct Snapshot {
    pub pattern: Pattern,
    pub generation: BigUint,
    pub population: BigUint,
    pub bounds: Option<Rect>,
    pub periodicity: Option<Periodicity>,
}

impl Snapshot {
    pub fn new(pattern: Pattern, generation: BigUint) -> Self {
        let periodicity = pattern.is_empty().then_some(Periodicity::Extinct);
        Self { population: pattern.population(), bounds: pattern.bounds(), periodicity, pattern, generation }
    }

    pub fn file(&self, metadata: &Metadata) -> PatternFile {
        let mut file = PatternFile::new(self.pattern.clone());
        (file.generation, file.metadata) = (self.generation.clone(), metadata.clone());
        file
    }
}

/// A move along a timeline.
pub(crate) enum Seek {
    /// On by all of these generations or by none, so that a step that is given up leaves the count round.
    Step(BigUint),
    /// Back by these generations, or to the start.
    Back(BigUint),
    /// To this generation, or to the start if that is later. If it is stopped, it stays where it got to.
    To(BigUint),
}

impl Seek {
    /// The generation that it heads for from `now`.
    pub fn goal(&self, now: &BigUint) -> BigUint {
        match self {
            Self::Step(generations) => now + generations,
            Self::Back(generations) => now - now.min(generations),
            Self::To(generation) => generation.clone(),
        }
    }
}

/// Somebody who looks on during a long run. `()` is nobody.
pub(crate) trait Watcher {
    /// The present has become this generation on the way.
    fn see(&self, _waypoint: &Snapshot) {}

    /// Whether a run that was stopped keeps the generations since the last one that was seen.
    fn takes_the_rest(&self) -> bool {
        true
    }
}

impl Watcher for () {}

/// A timeline as it once was, without its shortcuts.
#[derive(Clone)]
pub(crate) struct Bookmark {
    start: Snapshot,
    edits: Vec<Snapshot>,
    pub now: Snapshot,
}

impl From<Bookmark> for Timeline {
    fn from(Bookmark { start, edits, now }: Bookmark) -> Self {
        Self { runner: None, start, edits, recent: [now.clone()].into(), landmark: now, steps: 0 }
    }
}

pub(crate) struct Timeline {
    /// The last step's runner. Carrying on with it keeps its engine warm.
    runner: Option<Runner<'static>>,
    pub start: Snapshot,
    /// The pattern after the edits of each generation that had any, in order.
    edits: Vec<Snapshot>,
    /// Generations since the last edit, in order, ending with the present one.
    recent: VecDeque<Snapshot>,
    /// A generation kept for ever longer, as in Brent's algorithm, which catches periods beyond `recent`.
    landmark: Snapshot,
    steps: u64,
}

impl Timeline {
    pub fn new(start: Snapshot) -> Self {
        Bookmark { start: start.clone(), edits: Vec::new(), now: start }.into()
    }

    pub fn now(&self) -> &Snapshot {
        self.recent.back().unwrap_or(&self.start)
    }

    pub fn seek(&mut self, seek: &Seek, budget: &Budget, watcher: &impl Watcher) -> Result<()> {
        match seek {
            Seek::Step(generations) => self.step(generations, budget),
            _ => self.go_to(&seek.goal(&self.now().generation), budget, watcher),
        }
    }

    fn step(&mut self, generations: &BigUint, budget: &Budget) -> Result<()> {
        let pattern = match self.next(generations, budget) {
            Err(error) if error.stop() == Some(Stop::MemoryLimit) && self.recent.len() > 1 => {
                self.restart(self.now().clone());
                self.next(generations, budget)
            }
            result => result,
        }?;
        self.arrive(pattern, &self.now().generation + generations, budget);
        Ok(())
    }

    fn next(&mut self, generations: &BigUint, budget: &Budget) -> Result<Pattern> {
        let warm = self.runner.take().filter(|runner| *runner.pattern() == self.now().pattern);
        let runner = warm.unwrap_or_else(|| Runner::new(&self.now().pattern));
        let now = &self.now().generation;
        let budget = budget.starting_at(now - now.min(runner.generations()));
        let mut runner = runner.budget(&budget);
        let pattern = runner.step(generations.clone())?.clone();
        self.runner = Some(runner);
        Ok(pattern)
    }

    fn go_to(&mut self, generation: &BigUint, budget: &Budget, watcher: &impl Watcher) -> Result<()> {
        let generation = generation.max(&self.start.generation).clone();
        if generation < self.now().generation {
            self.edits.retain(|edit| edit.generation <= generation);
            self.recent.retain(|past| past.generation <= generation);
            if self.recent.is_empty() {
                self.recent.push_back(self.edits.last().unwrap_or(&self.start).clone());
            }
            (self.landmark, self.steps) = (self.now().clone(), 0);
            if generation > self.now().generation {
                watcher.see(self.now());
            }
        }
        self.runner = None;
        let from = self.now().generation.clone();
        let runner = Runner::new(&self.now().pattern).budget(&budget.starting_at(from.clone()));
        let mut runner = runner.every(WAYPOINTS, |pattern, done| {
            self.arrive(pattern.clone(), &from + done, budget);
            watcher.see(self.now());
            ControlFlow::Continue(())
        });
        let outcome = runner.step(generation - &from).map(drop);
        let (pattern, reached) = (runner.pattern().clone(), &from + runner.generations());
        drop(runner);
        let is_kept = outcome.as_ref().err().is_none_or(|error| error.stop().is_some() && watcher.takes_the_rest());
        if is_kept && reached > self.now().generation {
            self.arrive(pattern, reached, budget);
        }
        outcome
    }

    /// Goes back to the start, without any edits.
    pub fn reset(&mut self) {
        self.edits.clear();
        self.restart(self.start.clone());
    }

    /// Puts other cells of the same universe in place of the present ones.
    pub fn edit(&mut self, pattern: Pattern) {
        let edited = Snapshot::new(pattern, self.now().generation.clone());
        self.edits.retain(|edit| edit.generation < edited.generation);
        self.edits.push(edited.clone());
        self.restart(edited);
    }

    /// Gives a cell the next state, and after the last state kills it.
    pub fn toggle(&mut self, [x, y]: Coordinates) -> Result<()> {
        let pattern = &self.now().pattern;
        let state = (u16::from(pattern.get(x.clone(), y.clone())) + 1) % pattern.universe().rule().states();
        self.edit(pattern.set(x, y, state as u8)?);
        Ok(())
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark { start: self.start.clone(), edits: self.edits.clone(), now: self.now().clone() }
    }

    fn restart(&mut self, now: Snapshot) {
        (self.recent, self.landmark, self.steps) = ([now.clone()].into(), now, 0);
    }

    /// Makes `pattern`, which is a later generation, the present.
    fn arrive(&mut self, pattern: Pattern, generation: BigUint, budget: &Budget) {
        let mut next = Snapshot::new(pattern, generation);
        let earlier = self.recent.iter().rev().chain([&self.landmark]);
        // The step stands even if the search for a period is cut short. The next step searches again.
        let detect = || periodicity::detect(&next, earlier, &budget.without_progress()).unwrap_or(None);
        next.periodicity = next.periodicity.clone().or_else(|| self.now().periodicity.clone()).or_else(detect);

        self.steps += 1;
        if self.steps.is_power_of_two() {
            self.landmark = next.clone();
        }
        self.recent.push_back(next);
        let mut cells = 0u64;
        let affordable = self.recent.iter().rev().take(MOST_RECENT).take_while(|past| {
            cells = cells.saturating_add(past.population.to_u64().unwrap_or(u64::MAX));
            cells <= MOST_RECENT_CELLS
        });
        let kept = affordable.count().max(FEWEST_RECENT);
        self.recent.drain(..self.recent.len().saturating_sub(kept));
    }
}
