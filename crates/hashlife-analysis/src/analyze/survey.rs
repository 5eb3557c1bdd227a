//! Follows a pattern through doubling generations until its fate is clear.
//!
//! Each round asks: is it gone, does it come apart into things that never meet, does it seem to grow by a law, does the
//! whole of it repeat? Where it comes apart into things that meet much later, the rounds start afresh from there.

use std::collections::BTreeSet;

use hashlife_core::{BigInt, BigUint, Pattern, Rect, Stop};
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::Result;
use crate::ash::{Ash, Catalog, Decomposer, Decomposition, recurs};
use crate::control::{Control, Cursor};
use crate::growth::{Inquiry, Law, Steady, Verdict, is_regular, squares};
use hashlife_core::{Cycle, CycleFinder};

const FIRST_STRIDE: u64 = 64;
/// The periods that a decomposition looks for: at least and at most.
const SHORTEST_WINDOW: u64 = 32;
const LONGEST_WINDOW: u64 = 1 << 14;
/// A window is this share of a round's stride, and times the pattern's distinct squares it is at most this much work.
/// The second of each is for a pattern that may have a gun or a puffer.
const WINDOW_SHARES: [u64; 2] = [64, 8];
const WINDOW_WORK: [u64; 2] = [1 << 22, 1 << 24];
/// A step costs as much as this many squares, besides the pattern's own.
const STEP_OVERHEAD: u64 = 256;
/// After a window has failed, rounds do only this much work, until so many have passed.
const NARROW_WORK: u64 = 1 << 18;
const RETRY_ROUNDS: u32 = 4;
/// The generations that a glider takes for one cell.
const CROSSING_TIME: u32 = 4;
/// A collection whose periods have no common multiple before the last generation is followed for this share of them.
const COLLECTION_SHARE: u32 = 512;
/// A meeting is far if it is this many generations away, and more than have passed.
const FAR: u64 = 1 << 12;
/// A linear law that is only tested waits for a proof until the stride is this long, and this many times its period.
const PROOF_PATIENCE: u64 = 1 << 16;
const PROOF_PERIODS: u64 = 16;
/// The most baby steps of a search for a period, which are all kept.
const MOST_BABY_STEPS: u64 = 1 << 20;
/// Things are placed in machine integers.
const LAST_DECOMPOSED: u64 = 1 << 48;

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
    pub catalog: &'a mut Catalog,
    /// The generation that no round goes past.
    pub last: Option<BigUint>,
    /// The stride at which a round is the last, unless a tested law is waiting for its proof.
    pub patience: u64,
    /// The population above which a round is the last.
    pub crowd: Option<BigUint>,
    /// The cells whose population the steady spans are about.
    pub region: Option<&'a Rect>,
    /// The longest period of a part, and of the whole, that is looked for.
    pub longest_window: u64,
    pub longest_cycle: u64,
    /// Multiplies the work of a window.
    pub effort: u64,
    /// Whether some rounds find all the objects of a pattern that has an unresolved part.
    pub is_thorough: bool,
    /// Whether to go on without a decomposition that does not fit in memory.
    pub is_optional: bool,

    /// What the latest round took the pattern apart into.
    pub parts: Option<Decomposition>,
    pub steady: Vec<Steady>,
    /// The generation and population of each round so far.
    pub history: Vec<(BigUint, BigUint)>,
    /// The longest period of the whole pattern that has been looked for.
    pub longest_period: u64,
    /// The generations since the start or the last far meeting.
    stride: BigUint,
    /// The longest period of any part that was found.
    longest_part: u64,
    /// The widest window in which no decomposition was found, and the rounds since.
    failed: (u64, u32),
    /// The common period of the oscillators beside an unresolved part.
    least_cycle: BigUint,
    tested: Option<Law>,
}

impl<'a> Survey<'a> {
    pub fn new(start: &'a Pattern, catalog: &'a mut Catalog, control: &Control) -> Self {
        Self {
            start,
            cursor: control.within(start.universe()).cursor(start, 0u8),
            catalog,
            last: None,
            patience: u64::MAX,
            crowd: None,
            region: None,
            longest_window: LONGEST_WINDOW,
            longest_cycle: MOST_BABY_STEPS.pow(2),
            effort: 1,
            is_thorough: false,
            is_optional: false,
            parts: None,
            steady: Vec::new(),
            history: Vec::new(),
            longest_period: 0,
            stride: BigUint::ZERO,
            longest_part: 0,
            failed: (0, 0),
            least_cycle: BigUint::ZERO,
            tested: None,
        }
    }

    pub fn cursor(&self) -> &Cursor {
        &self.cursor
    }

    fn stride(&self) -> u64 {
        self.stride.to_u64().unwrap_or(u64::MAX - 1)
    }

    fn is_crowded(&self) -> bool {
        self.history.last().zip(self.crowd.as_ref()).is_some_and(|((_, population), crowd)| population > crowd)
    }

    /// Whether the latest round has used up the budget.
    pub fn is_over(&self) -> bool {
        let is_late = self.last.as_ref().is_some_and(|last| self.cursor.generation() >= last);
        let is_tired = self.stride() >= self.patience && self.tested.is_none() && self.far_meeting().is_none();
        !self.history.is_empty() && (is_late || is_tired || self.is_crowded())
    }

    /// The generation up to which the latest round's parts are sure to keep apart, unless they do for ever.
    fn meeting(&self) -> Option<u64> {
        Some(self.parts.as_ref()?.meeting? as u64)
    }

    fn far_meeting(&self) -> Option<u64> {
        let now = self.parts.as_ref()?.ash.generation as u64;
        self.meeting().filter(|meeting| meeting - now >= now.max(FAR))
    }

    /// The generation of the next round.
    pub fn target(&self) -> BigUint {
        let now = self.cursor.generation();
        let stride = if self.history.is_empty() { BigUint::ZERO } else { self.stride.clone().max(FIRST_STRIDE.into()) };
        let mut target = self.far_meeting().map_or(now + stride, |meeting| (meeting + FIRST_STRIDE).into());
        target = self.last.iter().fold(target, |target, last| target.min(last.clone())).max(now.clone());
        // Objects are listed in even generations.
        let is_odd = self.start.is_odd();
        if self.start.universe().rule().alternates() && target.is_odd() != is_odd {
            target += 1u8;
        }
        target
    }

    pub fn next_round(&mut self) -> Result<Option<Fate>> {
        let control = self.cursor.control().clone();
        let (target, earlier) = (self.target(), (self.cursor.generation().clone(), self.cursor.pattern().clone()));
        self.stride =
            if self.far_meeting().is_some() { FIRST_STRIDE.into() } else { &self.stride + &target - &earlier.0 };
        self.parts = None;
        let (round, now) = (self.history.len(), self.cursor.seek(&target)?.clone());
        self.history.push((target.clone(), now.population()));
        if now.is_empty() {
            let (lifespan, last) = control.bisect(earlier.0, earlier.1, target, |_, pattern| Ok(pattern.is_empty()))?;
            self.note_period(&lifespan, &1u8.into());
            return Ok(Some(Fate::Dies { lifespan, last }));
        }

        let is_explosive = self.has_risen(1, 5) && !is_regular(&earlier.1, &now);
        drop(earlier);
        if !(is_explosive || self.is_superlinear()) || self.is_over() && !self.is_crowded() {
            self.decompose(&now, &control)?;
        }
        if let Some(parts) = self.parts.as_ref().filter(|parts| parts.meeting.is_none()) {
            if !parts.machines.is_empty() {
                return Ok(Some(Fate::Grows));
            }
            let (lifespan, last) = parts.ash.lifespan(0, self.start, &control)?;
            if let Some(span) = self.steady.last_mut().filter(|span| span.last.is_none() && self.region.is_none()) {
                span.first = lifespan;
            }
            return Ok(Some(Fate::Settles(Settled {
                lifespan: lifespan.into(),
                last,
                motion: common_motion(&parts.ash),
            })));
        }
        if self.far_meeting().is_some() {
            self.tested = None;
            return Ok(None);
        }

        let is_last = self.is_over();
        if self.tested.is_none()
            && round >= 3
            && (round % 2 == 1 || is_last)
            && self.has_risen(2, u64::MAX)
            && !is_explosive
        {
            let inquiry = Inquiry::new(self.start, &control);
            // A methuselah also rises for a while, and a long window of chaos is dear.
            let length = (self.stride() / if is_last { 1 } else { 16 }).clamp(256, 1 << 16) as usize;
            if let Verdict::Holds(law) = inquiry.attempt(&self.cursor, inquiry.affordable(&now, length), &[])? {
                self.tested = (law.degree() > 0).then_some(law);
            }
        }
        let (stride, is_last) = (self.stride(), self.is_over());
        let has_waited = |law: &mut Law| stride >= PROOF_PATIENCE.max(PROOF_PERIODS * law.period() as u64);
        if let Some(law) = self.tested.take_if(|law| is_last || law.degree() > 1 || has_waited(law)) {
            return Ok(Some(Fate::SeemsToGrow(law)));
        }
        if (round.is_multiple_of(2) || is_last) && !self.has_risen(2, 10) && self.tested.is_none() {
            return self.as_cycle(&now, &control);
        }
        Ok(None)
    }

    /// Whether each of the last `rounds` had more cells than the three before it, by more than one part in `parts`.
    fn has_risen(&self, rounds: usize, parts: u64) -> bool {
        let is_record = |round: usize| {
            let record = self.history[round.saturating_sub(3)..round].iter().map(|entry| &entry.1).max();
            record.is_some_and(|record| self.history[round].1 > record + record / parts)
        };
        self.history.len() > rounds && (self.history.len() - rounds..self.history.len()).all(is_record)
    }

    /// What guns and puffers put out no more than doubles from one round to the next.
    fn is_superlinear(&self) -> bool {
        let [.., (_, first), (_, second), (_, third)] = &self.history[..] else { return false };
        let has_sped_up = second > &(first + first / 8u8) && third + first * 3u8 > second * 4u8;
        *third > second * 3u8 || has_sped_up
    }

    fn decompose(&mut self, now: &Pattern, control: &Control) -> Result<()> {
        let generation = self.cursor.generation().to_u64().filter(|&generation| generation < LAST_DECOMPOSED);
        let Some(generation) = generation.filter(|_| !now.universe().rule().grid().is_bounded()) else { return Ok(()) };
        let is_last = self.is_over();
        let seeks_machines = is_last || self.has_risen(1, u64::MAX);
        let [share, work] = [WINDOW_SHARES, WINDOW_WORK].map(|limits| limits[usize::from(seeks_machines)]);
        let (weight, wanted) = (squares(now) + STEP_OVERHEAD, (self.stride() / share).max(self.longest_part));
        let mut window = wanted.min(self.longest_window).min(work * self.effort / weight);
        // A wide window is dear, and once it has failed, it is the pattern that has to change.
        self.failed.1 += 1;
        let is_urgent = is_last && (self.tested.is_some() || !self.is_optional);
        let has_failed = !is_urgent && window <= self.failed.0 && self.failed.1 < RETRY_ROUNDS;
        // Nor is one spent on a large pattern before a signal can have crossed it, unless that seems to grow by a law.
        let diameter = self.start.bounds().map_or(BigUint::ZERO, |rect| rect.width().max(rect.height()).clone());
        let is_early = window * weight > 4 * NARROW_WORK && self.stride < diameter * CROSSING_TIME;
        let is_narrowed = has_failed || (is_early && !is_last && self.tested.is_none());
        if is_narrowed {
            window = window.min(NARROW_WORK / weight);
        }
        let window = window.max(SHORTEST_WINDOW);
        let is_thorough = self.is_thorough && (is_last || self.history.len() % 3 == 1);
        let narrow = self.longest_part.clamp(SHORTEST_WINDOW, window);
        let mut tried = narrow;
        let outcome = (|| {
            let mut attempt = |survey: &mut Self, window: u64, is_thorough: bool| {
                (survey.parts, tried) = (None, window);
                let (generation, window, catalog) = (generation as i64, window as usize, &mut *survey.catalog);
                survey.parts =
                    Decomposer { catalog, control, generation, window, seeks_machines, is_thorough }.decompose(now)?;
                Result::<_>::Ok(
                    survey.parts.is_some() && (survey.meeting().is_none() || survey.far_meeting().is_some()),
                )
            };
            if window > narrow && attempt(self, narrow, false)? {
                return Ok(());
            }
            let is_worth_it = window <= 4 * narrow
                || is_last
                || self.tested.is_some()
                || recurs(now, window as usize, self.catalog, control)?;
            if is_worth_it || is_thorough {
                attempt(self, if is_worth_it { window } else { narrow }, is_thorough)?;
            }
            Result::<_>::Ok(())
        })();
        match outcome {
            Err(error) if error.stop() == Some(Stop::MemoryLimit) && (self.is_optional || self.is_falling()) => {
                self.parts = None
            }
            outcome => outcome?,
        }
        let Some(parts) = self.parts.as_ref().filter(|parts| parts.unresolved.is_empty()) else {
            if !is_narrowed {
                self.failed = (tried.max(self.failed.0), 0);
            }
            let objects = self
                .parts
                .iter()
                .flat_map(|parts| &parts.ash.objects)
                .filter(|object| !object.cluster.track.is_moving());
            let periods: BTreeSet<_> = objects.map(|object| object.cluster.orbit.period()).collect();
            if is_thorough {
                self.least_cycle = periods.into_iter().fold(1u8.into(), |all: BigUint, period| all.lcm(&period.into()));
            }
            // A collection of many periods is dear to run, and the whole of it will not be seen to repeat.
            if let Some(last) = self.last.as_ref().filter(|&last| self.least_cycle > *last && !self.has_risen(1, 10)) {
                self.patience = (last / COLLECTION_SHARE).to_u64().unwrap_or(u64::MAX).max(LONGEST_WINDOW);
            }
            return Ok(());
        };
        let periods = parts.ash.objects.iter().map(|object| object.cluster.orbit.period());
        self.longest_part =
            periods.chain(parts.machines.iter().map(|machine| machine.period)).max().unwrap_or(0) as u64;
        self.failed.0 = 0;
        self.steady.extend(parts.steady_spans(self.region));
        Ok(())
    }

    /// Whether a later round may well have fewer cells to list.
    fn is_falling(&self) -> bool {
        match &self.history[..] {
            [.., (_, before), (_, now)] => now + now / 100u8 < *before,
            _ => true,
        }
    }

    /// Notes that the population has a period from some generation on.
    fn note_period(&mut self, first: &BigUint, period: &BigUint) {
        let span = first.to_u64().zip(period.to_usize()).map(|(first, period)| Steady { first, last: None, period });
        self.steady.extend(span);
    }

    fn as_cycle(&mut self, now: &Pattern, control: &Control) -> Result<Option<Fate>> {
        let span = if self.is_over() && self.last.is_some() { self.cursor.generation() } else { &self.stride };
        let longest = span.to_u64().unwrap_or(u64::MAX).clamp(FIRST_STRIDE, self.longest_cycle);
        if self.least_cycle > longest.into() || (self.longest_period == self.longest_cycle && !self.is_over()) {
            return Ok(None);
        }
        let (stride, found) = (CycleFinder::baby_steps(longest), control.cycles().eventual(now, longest)?);
        self.longest_period = self.longest_period.max(longest);
        let Some(motion) = found else { return Ok(None) };
        let repeats =
            |_, pattern: &Pattern| Ok(pattern.shift_onto(&control.advance(pattern, motion.period.clone())?)?.is_some());
        let (lifespan, last) =
            control.bisect(BigUint::ZERO, self.start.clone(), self.cursor.generation() + stride, repeats)?;
        if self.region.is_none() || !motion.moves() {
            self.note_period(&lifespan, &motion.period);
        }
        self.parts = None;
        Ok(Some(match last.is_empty() {
            true => Fate::Dies { lifespan, last },
            false => Fate::Settles(Settled { lifespan, last, motion: Some(motion) }),
        }))
    }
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
