//! The pattern being played, with enough of its past to go back and to notice a repeat.
//!
//! Any generation can be reached again from the start or the last edit before it. Recent generations are kept
//! only as a shortcut, and at most `MOST_RECENT` of them, so memory does not grow with time.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::time::Duration;

use hashlife_core::{BigUint, Budget, Pattern, Rect, Runner, Stop};
use num_traits::ToPrimitive;

use super::camera::Coordinates;
use super::periodicity::{self, Periodicity};

const MOST_RECENT: usize = 1024;
/// The live cells that the recent generations may have in all, unless there are very few of them.
const MOST_RECENT_CELLS: u64 = 1 << 22;
const FEWEST_RECENT: usize = 3;
/// How often a long run shows where it is. Any less would shorten its steps.
const WAYPOINTS: Duration = Duration::from_secs(8);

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
}

/// Why a request was not carried out in full.
pub(crate) enum Trouble {
    Stopped(Stop),
    Failed(hashlife_core::Error),
}

impl From<hashlife_core::Error> for Trouble {
    fn from(error: hashlife_core::Error) -> Self {
        error.stop().map_or(Self::Failed(error), Self::Stopped)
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

/// What every generation can be worked out from.
#[derive(Clone)]
struct Past {
    start: Snapshot,
    /// The pattern after the edits of each generation that had any, in order.
    edits: Vec<Snapshot>,
}

/// A timeline as it once was, without its shortcuts.
#[derive(Clone)]
pub(crate) struct Bookmark {
    past: Past,
    pub now: Snapshot,
}

impl From<Bookmark> for Timeline {
    fn from(Bookmark { past, now }: Bookmark) -> Self {
        Self { runner: None, past, recent: [now.clone()].into(), landmark: now, steps: 0 }
    }
}

pub(crate) struct Timeline {
    /// The last step's runner. Carrying on with it keeps its engine warm.
    runner: Option<Runner<'static>>,
    past: Past,
    /// Generations since the last edit, in order, ending with the present one.
    recent: VecDeque<Snapshot>,
    /// A generation kept for ever longer, as in Brent's algorithm, which catches periods beyond `recent`.
    landmark: Snapshot,
    steps: u64,
}

impl Timeline {
    pub fn new(start: Snapshot) -> Self {
        Bookmark { past: Past { start: start.clone(), edits: Vec::new() }, now: start }.into()
    }

    pub fn now(&self) -> &Snapshot {
        self.recent.back().unwrap_or(&self.past.start)
    }

    pub fn start(&self) -> &Snapshot {
        &self.past.start
    }

    /// Advances by all of `generations` or by none, so that a step that is given up leaves the count round.
    pub fn step(&mut self, generations: &BigUint, budget: &Budget) -> Result<(), Trouble> {
        let pattern = match self.next(generations, budget) {
            Err(Trouble::Stopped(Stop::MemoryLimit)) if self.recent.len() > 1 => {
                self.restart(self.now().clone());
                self.next(generations, budget)
            }
            result => result,
        }?;
        self.arrive(pattern, &self.now().generation + generations, budget);
        Ok(())
    }

    fn next(&mut self, generations: &BigUint, budget: &Budget) -> Result<Pattern, Trouble> {
        let warm = self.runner.take().filter(|runner| *runner.pattern() == self.now().pattern);
        let runner = warm.unwrap_or_else(|| Runner::new(&self.now().pattern));
        let now = &self.now().generation;
        let budget = budget.starting_at(now - now.min(runner.generations()));
        let mut runner = runner.budget(&budget);
        let pattern = advance(&mut runner, generations)?;
        self.runner = Some(runner);
        Ok(pattern)
    }

    /// Goes to a generation, or to the start if that is later. If it is stopped, it stays where it got to.
    pub fn go_to(&mut self, generation: &BigUint, budget: &Budget, watcher: &impl Watcher) -> Result<(), Trouble> {
        let generation = generation.max(&self.past.start.generation).clone();
        if generation < self.now().generation {
            self.past.edits.retain(|edit| edit.generation <= generation);
            self.recent.retain(|past| past.generation <= generation);
            if self.recent.is_empty() {
                self.recent.push_back(self.past.edits.last().unwrap_or(&self.past.start).clone());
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
        let stop = runner.advance(generation - &from)?;
        let (pattern, reached) = (runner.pattern().clone(), &from + runner.generations());
        drop(runner);
        if reached > self.now().generation && (stop == Stop::Done || watcher.takes_the_rest()) {
            self.arrive(pattern, reached, budget);
        }
        if stop == Stop::Done { Ok(()) } else { Err(Trouble::Stopped(stop)) }
    }

    /// Goes back to the start, without any edits.
    pub fn reset(&mut self) {
        self.past.edits.clear();
        self.restart(self.past.start.clone());
    }

    /// Puts other cells of the same universe in place of the present ones.
    pub fn edit(&mut self, pattern: Pattern) {
        let edited = Snapshot::new(pattern, self.now().generation.clone());
        self.past.edits.retain(|edit| edit.generation < edited.generation);
        self.past.edits.push(edited.clone());
        self.restart(edited);
    }

    /// Gives a cell the next state, and after the last state kills it.
    pub fn toggle(&mut self, [x, y]: Coordinates) -> Result<(), Trouble> {
        let pattern = &self.now().pattern;
        let state = (u16::from(pattern.get(x.clone(), y.clone())) + 1) % pattern.universe().rule().states();
        self.edit(pattern.set(x, y, state as u8)?);
        Ok(())
    }

    pub fn bookmark(&self) -> Bookmark {
        Bookmark { past: self.past.clone(), now: self.now().clone() }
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

fn advance(runner: &mut Runner, generations: &BigUint) -> Result<Pattern, Trouble> {
    match runner.advance(generations.clone())? {
        Stop::Done => Ok(runner.pattern().clone()),
        stop => Err(Trouble::Stopped(stop)),
    }
}
