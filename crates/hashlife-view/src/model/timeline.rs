//! The pattern being played, with enough of its past to go back and to notice a repeat.
//!
//! Any generation can be reached again from the start or the last edit before it. Recent generations are kept
//! only as a shortcut, and at most `MOST_RECENT` of them, so memory does not grow with time.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use hashlife_core::{BigUint, Budget, Device, Pattern, Paused, Rect, Result, Runner, Stop};
use hashlife_io::{Metadata, PatternFile};
use num_traits::ToPrimitive;

use super::camera::Coordinates;
use super::periodicity::{self, Periodicity};
use super::record::{self, Count, Record};

const MOST_RECENT: usize = 1024;
/// The live cells that the recent generations may have in all, unless there are very few of them.
const MOST_RECENT_CELLS: u64 = 1 << 22;
const FEWEST_RECENT: usize = 3;
/// How often a long run shows where it is. Any less would shorten its steps.
const WAYPOINTS: Duration = Duration::from_secs(8);
/// Work that takes longer than this is said to be in progress.
pub(crate) const NOTICEABLE: Duration = Duration::from_millis(300);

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

    pub fn count(&self) -> Count {
        (self.generation.clone(), self.population.clone())
    }

    pub fn file(&self, metadata: &Metadata) -> PatternFile {
        let mut file = PatternFile::new(self.pattern.clone());
        (file.generation, file.metadata) = (self.generation.clone(), metadata.clone());
        file
    }
}

/// A move along a timeline.
pub(crate) enum Seek {
    /// On by all of these generations or by none, so that a step that is given up leaves the count round. But what a
    /// [`Watcher`] has been told of is kept.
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
    const IS_ANYBODY: bool = true;

    /// The present has become this generation on the way.
    fn see(&self, _waypoint: &Snapshot) {}

    /// Whether a run that was stopped keeps the generations since the last one that was seen.
    fn takes_the_rest(&self) -> bool {
        true
    }
}

impl Watcher for () {
    const IS_ANYBODY: bool = false;
}

/// A timeline as it once was, without its shortcuts.
#[derive(Clone)]
pub(crate) struct Bookmark {
    start: Snapshot,
    edits: Vec<Snapshot>,
    record: Record,
    pub now: Snapshot,
}

impl From<Bookmark> for Timeline {
    fn from(Bookmark { start, edits, record, now }: Bookmark) -> Self {
        Self { runner: None, device: None, start, edits, record, recent: [now.clone()].into(), landmark: now, steps: 0 }
    }
}

pub(crate) struct Timeline {
    /// The last step's runner. Carrying on with it keeps its engine warm.
    runner: Option<Paused>,
    /// What may help with new runs.
    pub device: Option<Arc<dyn Device>>,
    pub start: Snapshot,
    /// The pattern after the edits of each generation that had any, in order.
    edits: Vec<Snapshot>,
    /// The populations from the start to the present.
    pub record: Record,
    /// Generations since the last edit, in order, ending with the present one.
    recent: VecDeque<Snapshot>,
    /// A generation kept for ever longer, as in Brent's algorithm, which catches periods beyond `recent`.
    landmark: Snapshot,
    steps: u64,
}

impl Timeline {
    pub fn new(start: Snapshot) -> Self {
        Bookmark { start: start.clone(), edits: Vec::new(), record: Record::new(start.count()), now: start }.into()
    }

    pub fn now(&self) -> &Snapshot {
        self.recent.back().unwrap_or(&self.start)
    }

    pub fn seek(&mut self, seek: &Seek, budget: &Budget, watcher: &impl Watcher) -> Result<()> {
        let (goal, is_step) =
            (seek.goal(&self.now().generation).max(self.start.generation.clone()), matches!(seek, Seek::Step(_)));
        if goal < self.now().generation {
            self.edits.retain(|edit| edit.generation <= goal);
            self.recent.retain(|past| past.generation <= goal);
            if self.recent.is_empty() {
                self.recent.push_back(self.edits.last().unwrap_or(&self.start).clone());
            }
            (self.landmark, self.steps) = (self.now().clone(), 0);
            if goal > self.now().generation {
                watcher.see(self.now());
            }
        }
        match self.run(&goal, is_step, budget, watcher) {
            Err(error) if error.stop() == Some(Stop::MemoryLimit) && is_step && self.recent.len() > 1 => {
                self.restart(self.now().clone());
                self.run(&goal, is_step, budget, watcher)
            }
            result => result,
        }
    }

    /// Goes on to `goal`. For a watcher, a jump is sampled on the way.
    fn run<W: Watcher>(&mut self, goal: &BigUint, is_step: bool, budget: &Budget, watcher: &W) -> Result<()> {
        let (Snapshot { pattern, generation: from, .. }, began) = (self.now().clone(), Instant::now());
        let warm = self.runner.take().filter(|runner| is_step && *runner.pattern() == pattern);
        let before = warm.as_ref().map_or(BigUint::ZERO, |runner| runner.generations().clone());
        let (length, device) = (goal - &from, self.device.clone());
        let generation = |done: &BigUint| &from + done - &before;
        let (timeline, seen) = (RefCell::new(self), Cell::new(began));
        let show = |pattern: &Pattern, done: &BigUint| {
            timeline.borrow_mut().arrive(pattern.clone(), generation(done), budget);
            watcher.see(timeline.borrow().now());
            seen.set(Instant::now());
            ControlFlow::Continue(())
        };
        let runner = warm.map_or_else(|| Runner::new(&pattern).device(device), Paused::resume);
        let mut runner = runner.budget(&budget.starting_at(&from - (&from).min(&before)));
        if W::IS_ANYBODY {
            runner = runner.every(WAYPOINTS, show);
        }
        let mut outcome = if is_step || !W::IS_ANYBODY {
            runner.step(length).map(drop)
        } else {
            runner = runner.expect(length.clone());
            let latest = RefCell::new(BigUint::ZERO);
            record::strides(length, || latest.borrow().clone()).try_for_each(|stride| {
                // Once whole periods are being skipped, each further sample could cost as much as the jump.
                let left = goal - generation(&runner.position());
                let stride = if runner.cycle().is_some() { left } else { stride.min(left) };
                let population = runner.measure(stride)?.population.clone();
                latest.replace(population.clone());
                timeline.borrow_mut().record.end_with((generation(&runner.position()), population));
                if seen.get().elapsed() >= WAYPOINTS {
                    let _ = show(&runner.step(0)?.clone(), runner.generations());
                }
                Ok(())
            })
        };
        outcome = outcome.and(runner.step(0).map(drop));
        let (pattern, reached) = (runner.pattern().clone(), generation(runner.generations()));
        let runner = runner.pause();

        let (timeline, was_reported) = (timeline.into_inner(), W::IS_ANYBODY && began.elapsed() > NOTICEABLE);
        let keeps_a_part = watcher.takes_the_rest() && (!is_step || was_reported);
        if outcome.as_ref().err().is_none_or(|error| error.stop().is_some() && keeps_a_part)
            && reached > timeline.now().generation
        {
            timeline.arrive(pattern, reached, budget);
        }
        timeline.record.end_with(timeline.now().count());
        timeline.runner = Some(runner).filter(|_| is_step && outcome.is_ok());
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
        Bookmark {
            start: self.start.clone(),
            edits: self.edits.clone(),
            record: self.record.clone(),
            now: self.now().clone(),
        }
    }

    fn restart(&mut self, now: Snapshot) {
        self.record.end_with(now.count());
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
        self.record.end_with(next.count());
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
