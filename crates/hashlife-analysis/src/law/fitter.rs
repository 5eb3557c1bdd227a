//! Fits a law where none is proved, tries hard to refute it, and dates it.
//!
//! A candidate is fitted to a window of consecutive generations. It must then predict a generation in every doubling
//! out to a far horizon, each at another residue. Sawtooths and late changes fail there.

use hashlife_core::{BigUint, Pattern, Rect};
use num_traits::ToPrimitive;

use super::formula::Law;
use super::sample::Sample;
use crate::Result;
use crate::step::{Control, Cursor, Probe, is_regular};

/// The windows that a search tries: the generation at which each starts, as a power of two, and its length.
const WINDOWS: [(u32, usize); 5] = [(8, 1 << 8), (13, 1 << 11), (16, 1 << 13), (20, 1 << 15), (32, 1 << 17)];
/// A window's length times the distinct squares in the pattern stays below this.
const WORK: u64 = 1 << 23;
/// How many laws may be refuted before a pattern is taken to have none.
const MOST_REFUTED: usize = 5;
/// Tests go at least as far as two to this power, and this many doublings past the window and the pattern's size.
const LEAST_HORIZON: u64 = 64;
const LEAST_DOUBLINGS: u64 = 24;
/// On a strip or a tube, which is stepped a few generations at a time and need never repeat, they go only this many.
const STRIP_DOUBLINGS: u64 = 6;
/// A signal can be on its way round a pattern for about this many times its diameter, with nothing to show.
const DIAMETERS_WATCHED: u8 = 16;

/// What became of one window.
pub(crate) enum Verdict {
    Holds(Law),
    /// A law fitted, but failed at this cursor's generation.
    Refuted(Box<Cursor>),
    NoFit,
}

/// Cursors here count generations from `start`. Laws count them from `first` before that.
pub(crate) struct LawFitter<'a> {
    pub start: &'a Pattern,
    pub control: &'a Control,
    pub first: BigUint,
    pub effort: u64,
    pub region: Option<&'a Rect>,
}

impl<'a> LawFitter<'a> {
    pub fn new(start: &'a Pattern, control: &'a Control) -> Self {
        Self { start, control, first: BigUint::ZERO, effort: 1, region: None }
    }

    pub fn starting_at(mut self, first: &BigUint) -> Self {
        self.first.clone_from(first);
        self
    }

    pub fn region(mut self, region: Option<&'a Rect>) -> Self {
        self.region = region;
        self
    }

    pub fn effort(mut self, effort: u64) -> Self {
        self.effort = effort;
        self
    }

    /// Tries ever later and longer windows, none of which starts after the last sample unless that is very early.
    /// It leaves out those that would show no more than a `lawless` one has, which is given by its start and length.
    pub fn search(&self, samples: &[Sample], lawless: Option<&(BigUint, usize)>) -> Result<Option<Law>> {
        let reach = samples.last().map_or(BigUint::ZERO, |sample| &sample.generation - &self.first);
        let reach = BigUint::from(1u8) << (reach.bits().max(14) - 1);
        let mut cursor = self.control.cursor(self.start, 0u8);
        let mut refuted = 0;
        let last = (reach.bits() as u32 - 1, WINDOWS[WINDOWS.len() - 1].1 * self.effort as usize);
        let mut tried = (BigUint::ZERO, 0);
        for (exponent, length) in WINDOWS.into_iter().chain([last]) {
            let start = (BigUint::from(1u8) << exponent).min(reach.clone()).max(cursor.generation().clone());
            if tried == (start.clone(), 0) {
                continue;
            }
            let earlier = cursor.seek(&(&start / 2u8).max(cursor.generation().clone()))?.clone();
            if !is_regular(&earlier, cursor.seek(&start)?) {
                tried = (start, 0);
                continue;
            }
            let window = (start, self.affordable(cursor.pattern(), length));
            let is_covered = lawless.is_some_and(|lawless| window.0 <= lawless.0 && window.1 <= lawless.1);
            if window == std::mem::replace(&mut tried, window.clone()) || is_covered {
                continue;
            }
            loop {
                let length = self.affordable(cursor.pattern(), length);
                match self.attempt(&cursor, length, samples)? {
                    Verdict::Holds(law) => return self.dated(law, samples).map(Some),
                    Verdict::NoFit => break,
                    Verdict::Refuted(_) if refuted == MOST_REFUTED => return Ok(None),
                    // The pattern was regular as far as the failure, so whatever it does next is within reach.
                    Verdict::Refuted(failure) => (cursor, refuted) = (*failure, refuted + 1),
                }
            }
        }
        Ok(None)
    }

    /// Whether a law seems to hold from `generation` on, by one short window.
    pub fn is_lawful_at(&self, generation: u64) -> Result<bool> {
        let pattern = self.control.memoized().advance(self.start, generation)?;
        let length = self.affordable(&pattern, 8 * WINDOWS[1].1) / 8;
        Ok(matches!(self.attempt(&self.control.cursor(&pattern, generation), length, &[])?, Verdict::Holds(_)))
    }

    /// The longest window, up to `length`, that the budget allows for this pattern.
    pub fn affordable(&self, pattern: &Pattern, length: usize) -> usize {
        // The squares of a deep tree cost more, because its populations are big integers.
        let weight = if pattern.quadtree().level() < 60 { 1 } else { 16 };
        length.min((WORK * self.effort / (weight * pattern.distinct_squares())) as usize)
    }

    /// Fits a window that starts at `cursor`, and tests the result. The law's `from` is the window's start.
    pub fn attempt(&self, cursor: &Cursor, length: usize, samples: &[Sample]) -> Result<Verdict> {
        if length < 32 {
            return Ok(Verdict::NoFit);
        }
        let diameter = self.start.bounds().map_or(BigUint::ZERO, |rect| rect.width().max(rect.height()).clone());
        let watched = (&diameter * DIAMETERS_WATCHED).to_usize().unwrap_or(usize::MAX).min(WINDOWS[3].1);
        let (start, mut probe) = (cursor.generation(), Probe::new(cursor, self.region));
        let mut populations = probe.populations(start, length)?;
        let mut law = Law::fit(&(&self.first + start), &populations);
        if law.is_some() && watched > length {
            let more = self.affordable(cursor.pattern(), watched).saturating_sub(length);
            populations.extend(probe.populations(&(start + length), more)?);
            law = Law::fit(&(&self.first + start), &populations);
        }
        let Some(mut law) = law else { return Ok(Verdict::NoFit) };

        let end = start + populations.len();
        let grid = self.start.universe().rule().grid();
        let horizon = match grid.columns().is_some() == grid.rows().is_some() {
            true => LEAST_HORIZON.max(end.bits().max(diameter.bits()) + LEAST_DOUBLINGS),
            false => end.bits() + STRIP_DOUBLINGS,
        };
        let (mut scramble, mut far) = (0u64, self.control.memoized().cursor(cursor.pattern(), start.clone()));
        for exponent in end.bits()..=horizon {
            // The long steps keep to round generations, whose memos serve each other. A short one changes the residue.
            scramble = scramble.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(0x1405_7B7E_F767_814F);
            far.seek(&(BigUint::from(1u8) << exponent))?;
            let generation = far.generation() + (scramble >> 60);
            let tested = &self.first + &generation;
            if !law.holds(&tested, &Probe::new(&far, self.region).population(&generation)?) {
                far.advance(16u8)?;
                return Ok(Verdict::Refuted(Box::new(far)));
            }
            law.held([tested.clone()..=tested]);
        }
        let later = &samples[samples.partition_point(|sample| sample.generation < law.from)..];
        if let Some(failure) = later.iter().rfind(|sample| !law.holds(&sample.generation, &sample.population)) {
            let mut cursor = cursor.fork();
            cursor.seek(&(&failure.generation - &self.first))?;
            return Ok(Verdict::Refuted(Box::new(cursor)));
        }
        Ok(Verdict::Holds(law))
    }

    /// Moves a law's `from` back from its window to the generation after the last failure that is found.
    pub fn dated(&self, mut law: Law, samples: &[Sample]) -> Result<Law> {
        let window = &(law.from() - &self.first);
        let failures = samples.iter().filter(|sample| !law.holds(&sample.generation, &sample.population));
        let mut from = failures.map(|sample| &sample.generation - &self.first + 1u8).next_back().unwrap_or_default();
        let mut pattern = self.control.advance(self.start, from.clone())?;
        let mut every = self.affordable(&self.control.advance(self.start, window.clone())?, WINDOWS[3].1);
        if *window > &from + WINDOWS[0].1 {
            // A pattern may obey the law for a while before it does so for good, so the search comes from above.
            let stretch = law.period().clamp(32, 64);
            let holds = |generation: BigUint, pattern: &Pattern| {
                let mut probe = Probe::new(&self.control.cursor(pattern, generation.clone()), self.region);
                Ok(self.last_failure(&law, &mut probe, &generation, &(&generation + stretch))?.is_none())
            };
            let mut cursor = self.control.cursor(&pattern, from.clone());
            let mut rungs = vec![(from.clone(), pattern.clone())];
            for exponent in from.bits().max(8)..window.bits() - 1 {
                let generation = BigUint::from(1u8) << exponent;
                rungs.push((generation.clone(), cursor.seek(&generation)?.clone()));
            }
            let mut high = window.clone();
            for (low, below) in rungs.into_iter().rev() {
                if !holds(low.clone(), &below)? {
                    (from, pattern) = self.control.bisect(low, below, high, holds)?;
                    break;
                }
                high = low;
            }
        }
        if *window > &from + every {
            every = every.min((2 * law.period()).max(WINDOWS[1].1));
        }
        let mut probe = Probe::new(&self.control.cursor(&pattern, from.clone()), self.region);
        let mut next = from.clone();
        while next < *window && next < &from + every {
            let end = (&from + every).min(window.clone());
            if let Some(failure) = self.last_failure(&law, &mut probe, &next, &end)? {
                from = failure + 1u8;
            }
            next = end;
        }
        let (from, next) = (&self.first + from, &self.first + next);
        let later = samples.iter().map(|sample| &sample.generation).filter(|&generation| *generation >= from);
        let run = (from < next).then(|| from.clone()..=next - 1u8);
        law.held(later.map(|generation| generation.clone()..=generation.clone()).chain(run));
        Ok(law)
    }

    pub fn last_failure(
        &self,
        law: &Law,
        probe: &mut Probe,
        first: &BigUint,
        end: &BigUint,
    ) -> Result<Option<BigUint>> {
        let (mut generation, mut failure) = (first.clone(), None);
        while generation < *end {
            if !law.holds(&(&self.first + &generation), &probe.population(&generation)?) {
                failure = Some(generation.clone());
            }
            generation += 1u8;
        }
        Ok(failure)
    }
}
