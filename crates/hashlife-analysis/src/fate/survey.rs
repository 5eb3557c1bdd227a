//! Follows a pattern through doubling generations until its fate is clear.
//!
//! Each round asks: is it gone, does it come apart into things that never meet, does it seem to grow by a law, does the
//! whole of it repeat? Where it comes apart into things that meet much later, the rounds start afresh from there.

use std::collections::BTreeSet;

use hashlife_core::{BigInt, BigUint, Cycle, CycleFinder, Pattern, Stop};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::rounds::{Rounds, SurveySettings, Windows, is_far};
use crate::Result;
use crate::decompose::{Ash, Decomposer, Decomposition, recurs};
use crate::law::{Law, LawFitter, Steady, Verdict};
use crate::object::Catalog;
use crate::step::{Control, Cursor, is_regular};

/// Things are placed in machine integers.
const LAST_DECOMPOSED: i64 = 1 << 48;

/// What becomes of a pattern.
pub(crate) enum Fate {
    Dies {
        lifespan: BigUint,
        last: Pattern,
    },
    Settles(Settled),
    /// The survey's parts have a gun or a puffer.
    Grows,
    /// The law has passed its tests, and is not dated yet.
    SeemsToGrow(Law),
}

pub(crate) struct Settled {
    pub lifespan: BigUint,
    /// The pattern at its lifespan.
    pub last: Pattern,
    /// Absent if the objects go different ways.
    pub motion: Option<Cycle>,
}

pub(crate) struct Survey<'a> {
    start: &'a Pattern,
    cursor: Cursor,
    rounds: Rounds<'a>,
    parts: Option<Decomposition>,
    steady: Vec<Steady>,
}

impl<'a> Survey<'a> {
    pub fn new(start: &'a Pattern, settings: SurveySettings<'a>, control: &Control) -> Self {
        let cursor = control.within(start.universe()).cursor(start, 0u8);
        Self { start, cursor, rounds: Rounds::new(settings), parts: None, steady: Vec::new() }
    }

    pub fn cursor(&self) -> &Cursor {
        &self.cursor
    }

    /// What the latest round took the pattern apart into.
    pub fn parts(&self) -> Option<&Decomposition> {
        self.parts.as_ref()
    }

    pub(super) fn steady(&self) -> &[Steady] {
        &self.steady
    }

    /// The generation and population of each round, and the longest period of the whole that was looked for.
    pub fn record(&self) -> (&[(BigUint, BigUint)], u64) {
        (&self.rounds.history, self.rounds.longest_period)
    }

    /// The generation of the next round. Objects are listed in even generations.
    pub fn target(&self) -> BigUint {
        let target = self.rounds.target();
        let is_odd = self.start.universe().rule().alternates() && target.is_odd() != self.start.is_odd();
        target + u8::from(is_odd)
    }

    /// Takes rounds until the fate is clear or the budget is used up. `undecided` sees the parts of each
    /// other round, and says whether to go on.
    pub fn follow(
        &mut self,
        catalog: &mut Catalog,
        mut undecided: impl FnMut(Option<&Decomposition>, &mut Catalog) -> Result<bool>,
    ) -> Result<Option<Fate>> {
        while !self.rounds.is_over() {
            match self.next_round(catalog)? {
                None if undecided(self.parts(), catalog)? => {}
                fate => return Ok(fate),
            }
        }
        Ok(None)
    }

    pub fn next_round(&mut self, catalog: &mut Catalog) -> Result<Option<Fate>> {
        let control = self.cursor.control().clone();
        let (target, earlier) = (self.target(), (self.cursor.generation().clone(), self.cursor.pattern().clone()));
        self.parts = None;
        let now = self.cursor.seek(&target)?.clone();
        self.rounds.begin(target.clone(), now.population());
        if now.is_empty() {
            let (lifespan, last) = control.bisect(earlier.0, earlier.1, target, |_, pattern| Ok(pattern.is_empty()))?;
            self.note_period(&lifespan, &1u8.into());
            return Ok(Some(Fate::Dies { lifespan, last }));
        }
        let is_explosive = self.rounds.has_risen(1, 5) && !is_regular(&earlier.1, &now);
        drop(earlier);
        if self.rounds.should_decompose(is_explosive) {
            self.decompose(&now, catalog, &control)?;
        }
        match &self.parts {
            Some(Decomposition { meeting: None, machines, .. }) if !machines.is_empty() => {
                return Ok(Some(Fate::Grows));
            }
            Some(Decomposition { meeting: None, ash, .. }) => {
                let ((lifespan, last), is_whole) =
                    (ash.lifespan(0, self.start, &control)?, self.rounds.settings.region.is_none());
                if let Some(span) = self.steady.last_mut().filter(|span| span.last.is_none() && is_whole) {
                    span.first = lifespan;
                }
                return Ok(Some(Fate::Settles(Settled {
                    lifespan: lifespan.into(),
                    last,
                    motion: common_motion(ash),
                })));
            }
            _ if self.rounds.is_skipping() => return Ok(None),
            _ => {}
        }
        let fitter = LawFitter::new(self.start, &control);
        let length = self.rounds.fit_length().filter(|_| !is_explosive).map(|length| fitter.affordable(&now, length));
        let fitted = match length.map(|length| fitter.attempt(&self.cursor, length, &[])).transpose()? {
            Some(Verdict::Holds(law)) => Some(law),
            _ => None,
        };
        if let Some(law) = self.rounds.unproved_law(fitted) {
            return Ok(Some(Fate::SeemsToGrow(law)));
        }
        self.rounds.cycle_length().map_or(Ok(None), |longest| self.as_cycle(&now, longest, &control))
    }

    fn decompose(&mut self, now: &Pattern, catalog: &mut Catalog, control: &Control) -> Result<()> {
        let generation = self.cursor.generation().to_i64().filter(|&generation| generation < LAST_DECOMPOSED);
        let Some(generation) = generation.filter(|_| !now.universe().rule().grid().is_bounded()) else { return Ok(()) };
        let diameter = self.start.bounds().map_or(BigUint::ZERO, |rect| rect.width().max(rect.height()).clone());
        let windows = self.rounds.windows(now.distinct_squares(), diameter);
        let (narrow, seeks_machines) = (windows.narrow as usize, windows.seeks_machines);
        let mut decomposer =
            Decomposer { catalog, control, generation, window: narrow, seeks_machines, is_thorough: false };
        self.parts = match in_windows(now, &windows, &mut decomposer) {
            Err(error)
                if error.stop() == Some(Stop::MemoryLimit)
                    && (self.rounds.settings.may_skip_decomposition || self.rounds.is_falling()) =>
            {
                None
            }
            parts => parts?,
        };
        let objects = self.parts.iter().flat_map(|parts| &parts.ash.objects).map(|object| &object.cluster);
        if let Some(parts) = self.parts.as_ref().filter(|parts| parts.unresolved.is_empty()) {
            let periods =
                objects.map(|object| object.orbit.period()).chain(parts.machines.iter().map(|machine| machine.period));
            self.rounds.note_resolved(periods.max().unwrap_or(0) as u64, far_meeting(parts));
            self.steady.extend(parts.steady_spans(self.rounds.settings.region));
        } else {
            let periods = BTreeSet::from_iter(
                objects.filter(|object| !object.track.is_moving()).map(|object| object.orbit.period()),
            );
            let common = periods.into_iter().fold(1u8.into(), |all: BigUint, period| all.lcm(&period.into()));
            self.rounds.note_unresolved(&windows, decomposer.window as u64, common);
        }
        Ok(())
    }

    /// Notes that the population has a period from some generation on.
    fn note_period(&mut self, first: &BigUint, period: &BigUint) {
        let span = first.to_u64().zip(period.to_usize()).map(|(first, period)| Steady { first, last: None, period });
        self.steady.extend(span);
    }

    fn as_cycle(&mut self, now: &Pattern, longest: u64, control: &Control) -> Result<Option<Fate>> {
        let (stride, found) = (CycleFinder::baby_steps(longest), control.cycles().eventual(now, longest)?);
        self.rounds.longest_period = self.rounds.longest_period.max(longest);
        let Some(motion) = found else { return Ok(None) };
        let repeats =
            |_, pattern: &Pattern| Ok(pattern.shift_onto(&control.advance(pattern, motion.period.clone())?)?.is_some());
        let (lifespan, last) =
            control.bisect(BigUint::ZERO, self.start.clone(), self.cursor.generation() + stride, repeats)?;
        if self.rounds.settings.region.is_none() || !motion.moves() {
            self.note_period(&lifespan, &motion.period);
        }
        self.parts = None;
        Ok(Some(match last.is_empty() {
            true => Fate::Dies { lifespan, last },
            false => Fate::Settles(Settled { lifespan, last, motion: Some(motion) }),
        }))
    }
}

/// Tries the narrow window, and then the wide one if that promises more. The decomposer keeps the last that it tried.
fn in_windows(now: &Pattern, windows: &Windows, decomposer: &mut Decomposer<'_>) -> Result<Option<Decomposition>> {
    let parts = if windows.wide > windows.narrow { decomposer.decompose(now)? } else { None };
    if parts.as_ref().is_some_and(|parts| parts.meeting.is_none() || far_meeting(parts).is_some()) {
        return Ok(parts);
    } else if windows.is_wide_due || recurs(now, windows.wide as usize, decomposer.catalog, decomposer.control)? {
        decomposer.window = windows.wide as usize;
    } else if !windows.is_thorough {
        return Ok(parts);
    }
    drop(parts);
    decomposer.is_thorough = windows.is_thorough;
    decomposer.decompose(now)
}

fn far_meeting(parts: &Decomposition) -> Option<u64> {
    parts.meeting.map(|meeting| meeting as u64).filter(|&meeting| is_far(parts.ash.generation as u64, meeting))
}

/// The motion of all the ash together, if its objects keep pace.
fn common_motion(ash: &Ash) -> Option<Cycle> {
    let mut orbits = ash.objects.iter().map(|object| &object.cluster.orbit);
    let first = orbits.next()?;
    let period = orbits.try_fold(BigUint::from(first.period()), |period, orbit| {
        orbit.has_velocity_of(first).then(|| period.lcm(&orbit.period().into()))
    })?;
    let laps = BigInt::from(&period / first.period());
    Some(Cycle { period, shift: (&laps * first.shift.x, &laps * first.shift.y) })
}
