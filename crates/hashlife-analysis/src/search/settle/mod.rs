//! Runs many patterns side by side on a board until each is ash, or seems to grow.
//!
//! All of them are looked at every [`INTERVAL`] generations, and start only then. So what happens to one does not
//! depend on which others run beside it. Guesses only decide when a pattern is watched: ash is proved as in
//! [`crate::decompose`], by the trails that its clusters leave and by what each does alone.

mod replay;
mod shapes;
mod ships;

mod tools;
mod trial;

mod heads;

mod growth;

use std::sync::Arc;

use hashlife_core::{Reservation, TileStepper};

use crate::Result;
use crate::cells::{Area, Cells, Point, cells_of};
use crate::decompose::Ash;
use crate::object::Placed;
use crate::search::tally::Spread;
use crate::step::{Board, Clusters, Control, ROUND};
pub(crate) use growth::{GrowthCodes, GrowthNamer, census_codes, finished};
pub(crate) use replay::Replay;
pub(crate) use shapes::ShapeCache;
use ships::Ships;
pub(crate) use tools::Tools;
use trial::{LookContext, RunningSoup};

/// The generations between looks.
pub(crate) const INTERVAL: i64 = 64;
/// More patterns are taken on while a pass has fewer tiles than this. It fills the lanes, and keeps in the caches.
const FULL_LOAD: usize = 192;
const MOST_TRIALS: usize = 256;
const KEPT_BYTES: usize = 2 << 20;

/// How far patterns are followed.
#[derive(Clone, Copy)]
pub(crate) struct SoupLimits {
    pub generations: u64,
    pub population: u64,
    pub unsettled: Unsettled,
}

/// What is done about a pattern that does not settle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unsettled {
    /// It is dropped at the limit.
    Ignore,
    /// It is taken apart whenever there is a sign that it grows.
    Examine,
    /// At the limit, objects are picked from round its edge.
    PickObjects,
}

/// Why a pattern that is not ash was taken apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sign {
    /// It has been gaining the same number of cells in each period.
    Steady { period: u64, gain: u64 },
    /// Something other than a spaceship is active far from where it began, or over a wide area.
    Far,
    /// It has more cells than it may.
    Crowded,
    /// It has run for as long as it may.
    Late,
}

/// A pattern that is not ash, in parts.
pub(crate) struct Remains {
    pub sign: Sign,
    pub generation: i64,
    /// The clusters that are periodic when left alone.
    pub debris: Vec<Placed>,
    /// The others, of which the one that is furthest out comes first.
    pub active: Vec<Cells>,
    pub spread: Spread,
    /// The population that it began with, and that at each recent look.
    pub first_population: u64,
    pub populations: Vec<u64>,
}

pub(crate) enum Event {
    /// It is ash, with an upper bound on its lifespan. It has left the board.
    Settled(Ash, u64),
    /// It goes on unless it is removed.
    Unsettled(Box<Remains>),
    /// It has reached a limit, and has left the board.
    Dropped,
}

pub(crate) struct Settler {
    board: Board,
    limits: SoupLimits,
    /// The pattern on each field of the board.
    trials: Vec<Option<RunningSoup>>,
    vacant: Vec<usize>,
    ships: Ships,
    clusters: Clusters,
    memory: Reservation,
}

impl Settler {
    pub fn new(stepper: Arc<TileStepper>, limits: SoupLimits, memory: Reservation) -> Self {
        Self {
            board: Board::new(stepper),
            limits,
            trials: Vec::new(),
            vacant: Vec::new(),
            ships: Ships::default(),
            clusters: Clusters::default(),
            memory,
        }
    }

    pub fn has_room(&self) -> bool {
        self.board.load() < FULL_LOAD && self.trials.len() - self.vacant.len() < MOST_TRIALS
    }

    pub fn is_empty(&self) -> bool {
        self.vacant.len() == self.trials.len()
    }

    /// Takes on a pattern, to which `draw` gives its cells in any number of parts.
    pub fn add(
        &mut self,
        number: u64,
        draw: impl FnOnce(&mut dyn FnMut(&[Point]) -> Result<()>) -> Result<()>,
    ) -> Result<()> {
        let field = self.vacant.pop().unwrap_or(self.trials.len());
        self.trials.resize_with(self.trials.len().max(field + 1), || None);
        self.board.clear(field);
        let (mut area, mut population) = (Area::default(), 0);
        let drawn = draw(&mut |points| {
            (area, population) = (area.with(Area::of(points.iter().copied())), population + points.len() as u64);
            points.chunks(1024).try_for_each(|points| {
                self.board.draw(field, points.iter().copied(), true);
                Ok(self.memory.cover(self.board.bytes())?)
            })
        });
        self.trials[field] = Some(RunningSoup::new(number, area, population));
        drawn
    }

    /// Takes on one pattern in place of all others. Its number is 0.
    pub fn start(&mut self, cells: &Cells) -> Result<()> {
        self.clear();
        self.add(0, |draw| draw(&cells.points().collect::<Vec<_>>()))
    }

    /// Removes the patterns with some numbers.
    pub fn remove(&mut self, is_wanted: impl Fn(u64) -> bool) {
        for field in 0..self.trials.len() {
            if self.trials[field].as_ref().is_some_and(|trial| is_wanted(trial.number)) {
                self.vacate(field);
            }
        }
    }

    /// Removes all patterns, and gives back the memory that large ones took.
    pub fn clear(&mut self) {
        self.remove(|_| true);
        if self.board.bytes() > KEPT_BYTES {
            self.board.shrink();
            self.clusters = Clusters::default();
            self.memory.resize(0).expect("giving memory back cannot fail");
        }
    }

    fn vacate(&mut self, field: usize) {
        if self.trials[field].take().is_some_and(|trial| trial.is_watched()) {
            self.board.take_trails(field, &mut Vec::new());
        }
        self.board.clear(field);
        self.ships.remove(field);
        self.vacant.push(field);
    }

    fn only_trial(&self) -> (usize, &RunningSoup) {
        self.trials
            .iter()
            .enumerate()
            .find_map(|(field, trial)| Some((field, trial.as_ref()?)))
            .expect("one was started")
    }

    /// The cells of the pattern that was started.
    pub fn cells(&self) -> Cells {
        let ((field, trial), mut runs) = (self.only_trial(), Vec::new());
        self.board.cells(field, &mut runs);
        let lifted = self.ships.of(field).flat_map(|ship| ship.cells_at(trial.generation));
        cells_of(&runs).iter().chain(lifted).collect()
    }

    /// Its population, and how far from its start anything but a spaceship is active.
    pub fn size(&self) -> (u64, i64) {
        let (field, trial) = self.only_trial();
        (self.board.population(field) + self.ships.population(field, trial.generation), trial.reach())
    }

    /// Takes every pattern on by [`INTERVAL`] generations, and says what became of any, by number.
    pub fn advance(&mut self, shapes: &mut ShapeCache, control: &Control) -> Result<Vec<(u64, Event)>> {
        let is_watched = |field: &usize| self.trials[*field].as_ref().is_some_and(RunningSoup::is_watched);
        let watched: Vec<_> = (0..self.trials.len()).filter(is_watched).collect();
        for round in 0..INTERVAL / ROUND {
            if round == 0 || self.board.load() > 8 * FULL_LOAD {
                control.poll(None)?;
            }
            for (field, ship, generation) in self.ships.advance(&self.board) {
                self.board.draw(field, ship.cells_at(generation).map(|cell| cell.0), true);
                self.trials[field].iter_mut().for_each(RunningSoup::disturb);
            }
            watched.iter().for_each(|&field| self.board.trace_ahead(field));
            self.board.round();
            watched.iter().for_each(|&field| _ = self.board.trace_back(field));
            self.memory.cover(self.board.bytes() + self.ships.bytes())?;
        }
        self.trials.iter_mut().flatten().for_each(RunningSoup::age);
        for activity in self.board.activity() {
            let Some(trial) = &mut self.trials[activity.field] else { continue };
            if !trial.lift(activity, &mut self.board, &mut self.ships, shapes, control)? {
                trial.note_activity(activity.changed);
            }
        }
        let mut events = Vec::new();
        for field in 0..self.trials.len() {
            let Self { board, ships, limits, trials, clusters, .. } = self;
            let Some(trial) = &mut trials[field] else { continue };
            let context = LookContext { field, board, ships, limits: *limits, shapes, clusters, control };
            let Some(event) = trial.look(context)? else { continue };
            let number = trial.number;
            if !matches!(event, Event::Unsettled(_)) {
                self.vacate(field);
            }
            events.push((number, event));
        }
        Ok(events)
    }
}

/// The least lag, in looks, at which the later part of a series has been rising by one amount, with that amount.
pub(crate) fn steady_gain(populations: &[u64]) -> Option<(usize, u64)> {
    const LEAST_REPEATS: usize = 16;
    const LONGEST_LAG: usize = 256;
    (1..=(populations.len() / 3).min(LONGEST_LAG)).find_map(|lag| {
        let tail = &populations[populations.len().checked_sub(lag + (2 * lag).max(LEAST_REPEATS))?..];
        let gain = tail[lag].checked_sub(tail[0])?;
        tail.iter().zip(&tail[lag..]).all(|(early, late)| early + gain == *late).then_some((lag, gain))
    })
}
