//! Guesses the period and the shift of an active part of a pattern, from when and where its shapes turn up again.
//!
//! Baby steps note some shapes of the part that are not periodic themselves. Giant steps look for them in the whole
//! pattern. Nothing here needs to be right: a [`Machine`](super::Machine) is proved afterwards.

use std::hash::BuildHasher;

use ahash::{AHashMap, RandomState};
use hashlife_core::{Pattern, Tiling};

use super::split::listed_population;
use crate::Result;
use crate::cells::{Cells, Point};
use crate::object::{Catalog, beat};
use crate::step::{Control, Cursor};

/// The shapes that are noted of one generation, and the most that are tried to find them.
const NEEDLES: usize = 12;
const MOST_TRIED: usize = 96;
/// A shape that repeats this soon is a common object, which says nothing of the period.
const SHORT_PERIOD: usize = 4;
/// A shape that turns up in more places is no use as a lead.
const MOST_PLACES: usize = 64;

/// A shape's hash, and its place.
type Needle = (u64, Point);

pub(super) struct Recurrence {
    /// The needles of each baby step.
    babies: Vec<(usize, Vec<Needle>)>,
    giant: Cursor,
    stride: usize,
    /// How far the giant steps have got, and how far they go.
    generation: usize,
    window: usize,
    /// Whether two needles in place are enough for a guess, as well as nearly all anywhere.
    is_lenient: bool,
}

/// Whether anything active in a pattern seems to come back within `window`. It is a quick way to rule out chaos.
pub(crate) fn recurs(pattern: &Pattern, window: usize, catalog: &mut Catalog, control: &Control) -> Result<bool> {
    if listed_population(pattern).is_none() {
        return Ok(false);
    }
    let mut recurrence =
        Recurrence { is_lenient: true, ..Recurrence::new(pattern, pattern, 2 * window, &[], catalog, control)? };
    let mut seen = Vec::new();
    while let Some(guesses) = recurrence.next(control)? {
        // A common reaction turns up again by chance, but a machine does so period after period.
        for (period, shift) in guesses {
            let is_multiple = |&(earlier, moved): &(usize, Point)| {
                period % earlier == 0 && moved * (period / earlier) as i64 == shift
            };
            if shift == Point::default() || seen.iter().any(is_multiple) {
                return Ok(true);
            }
            seen.extend((seen.len() < MOST_PLACES * NEEDLES).then_some((period, shift)));
        }
    }
    Ok(false)
}

impl Recurrence {
    /// Looks for periods of `part` of `whole` up to `window`. Clumps that come back with one of the `idle` periods and
    /// shifts are no leads.
    pub fn new(
        part: &Pattern,
        whole: &Pattern,
        window: usize,
        idle: &[(usize, Point)],
        catalog: &mut Catalog,
        control: &Control,
    ) -> Result<Self> {
        let stride = window.isqrt().next_power_of_two().max(2);
        let (mut babies, mut cursor) = (Vec::new(), control.cursor(part, 0u8));
        for generation in (0..stride).step_by(beat(part.universe().rule())) {
            let (now, mut needles) = (cursor.seek(&generation.into())?, Vec::new());
            let later = |&(period, shift): &(usize, Point)| Ok((control.advance(now, period)?, shift));
            let later: Vec<_> = idle.iter().map(later).collect::<Result<_>>()?;
            let is_idle = |cells: &Cells| {
                later
                    .iter()
                    .any(|(later, by)| cells.iter().all(|(at, state)| later.get(at.x + by.x, at.y + by.y) == state))
            };
            for (needle, cells) in Clumps::of(now, control)?.sample() {
                if needles.len() < NEEDLES
                    && !is_idle(&cells)
                    && catalog.place(&cells, 0, SHORT_PERIOD, control)?.is_none()
                {
                    needles.push(needle);
                }
            }
            babies.push((generation, needles));
        }
        Ok(Self { babies, giant: control.cursor(whole, 0u8), stride, generation: 0, window, is_lenient: false })
    }

    /// The guesses of the next giant step, with those that stay in place first, unless the window is used up.
    pub fn next(&mut self, control: &Control) -> Result<Option<Vec<(usize, Point)>>> {
        if self.generation >= self.window {
            return Ok(None);
        }
        self.generation += self.stride;
        let now = self.giant.advance(self.stride)?;
        let (mut places, reach) = (AHashMap::<u64, Vec<Point>>::new(), i64::from(now.universe().rule().reach()));
        Clumps::of(now, control)?
            .needles
            .into_iter()
            .for_each(|((hash, at), _)| places.entry(hash).or_default().push(at));
        let places_of = |hash: u64| places.get(&hash).map_or(&[][..], Vec::as_slice);
        let mut guesses = Vec::new();
        for (generation, needles) in &self.babies {
            let period = self.generation - generation;
            let leads = needles.iter().filter(|needle| places_of(needle.0).len() <= MOST_PLACES).take(4);
            let shifts = leads.flat_map(|&(hash, from)| places_of(hash).iter().map(move |&to| to - from));
            for shift in shifts.chain([Point::default()]) {
                let found = needles.iter().filter(|&&(hash, at)| places_of(hash).binary_search(&(at + shift)).is_ok());
                let found = found.count();
                let is_likely =
                    5 * found > 4 * needles.len() || (self.is_lenient && found > 1 && shift == Point::default());
                if is_likely && shift.x.abs().max(shift.y.abs()) <= reach * period as i64 {
                    guesses.push((period, shift));
                }
            }
        }
        guesses.sort_unstable_by_key(|&(period, shift)| (shift != Point::default(), period, shift));
        guesses.dedup();
        Ok(Some(guesses))
    }
}

/// The groups of cells that are within sight of each other.
struct Clumps {
    cells: Cells,
    /// For each cell, the place of the first in its shape.
    labels: Vec<usize>,
    /// Each shape's needle and label.
    needles: Vec<(Needle, usize)>,
}

impl Clumps {
    fn of(pattern: &Pattern, control: &Control) -> Result<Self> {
        let population = usize::try_from(pattern.population()).unwrap_or(usize::MAX);
        let _memory = control.reserve(population.saturating_mul(5 * Cells::BYTES))?;
        let (cells, rule) = (Cells::of(pattern).unwrap_or_default(), pattern.universe().rule());
        let (labels, mut hashes) = (cells.labels_within(2 * i64::from(rule.reach())), vec![0u64; cells.len()]);
        // The seeds are fixed so that every run makes the same guesses.
        let (hasher, has_parity) = (RandomState::with_seeds(1, 2, 3, 4), rule.tiling() == Tiling::Triangular);
        for ((at, state), &label) in cells.iter().zip(&labels) {
            let cell = (at - cells.nth(label).0, state, has_parity && (at.x + at.y) % 2 == 0);
            hashes[label] = hashes[label].wrapping_add(BuildHasher::hash_one(&hasher, cell));
        }
        let firsts = (0..cells.len()).filter(|&cell| labels[cell] == cell);
        let needles = firsts.map(|label| ((hashes[label], cells.nth(label).0), label)).collect();
        Ok(Self { cells, labels, needles })
    }

    /// One of each of the shapes with the least hashes, and its cells.
    fn sample(mut self) -> impl Iterator<Item = (Needle, Cells)> {
        self.needles.sort_by_key(|shape| shape.0.0);
        self.needles.dedup_by_key(|shape| shape.0.0);
        self.needles.truncate(MOST_TRIED);
        let mut ranks = vec![usize::MAX; self.cells.len()];
        self.needles.iter().enumerate().for_each(|(rank, shape)| ranks[shape.1] = rank);
        let mut lists = vec![Vec::new(); self.needles.len()];
        for (cell, label) in self.cells.iter().zip(self.labels) {
            lists.get_mut(ranks[label]).into_iter().for_each(|list| list.push(cell));
        }
        self.needles.into_iter().zip(lists).map(|(shape, cells)| (shape.0, cells.into_iter().collect()))
    }
}
