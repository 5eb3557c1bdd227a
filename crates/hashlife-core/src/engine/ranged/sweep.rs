//! Computes one area's next generation, row by row, from a ring of the running sums that are within reach.

use std::ops::Range;
use std::sync::Arc;

use super::patch::{Area, Patch, length};
use super::stencil::{Stencil, Tap};
use crate::base::Result;
use crate::kernel::{Vector, VectorJob};
use crate::rule::Ranged;

/// Taps that are added in one pass over a row.
const GROUP: usize = 4;

/// The rule for the generations of one parity.
pub(super) struct Law {
    pub stencil: Arc<Stencil>,
    /// How far the shape extends to each side, and up and down.
    extent: [usize; 2],
    state_weights: Vec<u8>,
    /// Whether only state 1 weighs anything, and that 1.
    is_plain: bool,
    /// The counts at which a cell lives: the first, how many, and 1 for birth or 2 for survival.
    runs: Vec<(i32, u32, u8)>,
}

impl Law {
    pub fn new(rule: &Ranged, odd: bool, stencil: Arc<Stencil>) -> Self {
        let mut runs = Vec::new();
        for (counts, flag) in rule.relative(odd).into_iter().zip([1, 2]) {
            let least = counts.is_inverted.then_some(*rule.counts.start());
            let edges: Vec<_> = least.into_iter().chain(counts.edges).chain([rule.counts.end() + 1]).collect();
            runs.extend(edges.as_chunks().0.iter().map(|&[first, end]| (first as i32, (end - first) as u32, flag)));
        }
        let is_plain = (0..).zip(&rule.state_weights).all(|(state, &weight)| weight == u8::from(state == 1));
        let extent = rule.shape.extent().map(|cells| cells as usize);
        Self { stencil, extent, state_weights: rule.state_weights.clone(), is_plain, runs }
    }

    pub fn extent(&self, axis: usize) -> i64 {
        self.extent[axis] as i64
    }

    /// The width and the height of the ring for an area.
    fn ring(&self, area: &Area) -> [usize; 2] {
        let margin = self.stencil.margin();
        [length(&area[0]) + 2 * (self.extent[0] + margin[0]), 2 * self.extent[1] + margin[1] + 1]
    }

    /// The numbers that a sweep works in: the ring, each sum's last rows, and two rows of counts.
    pub fn scratch(&self, area: &Area) -> usize {
        let [width, height] = self.ring(area);
        width * (height + self.stencil.margin()[1] + 2)
    }
}

/// A patch that the area sees, with how far it is moved across a torus.
#[derive(Clone, Copy)]
pub(super) struct Source<'a>(pub &'a Patch, pub [i64; 2]);

impl Source<'_> {
    #[inline(always)]
    fn row(&self, columns: &Range<i64>, y: i64) -> Option<(usize, &[u8])> {
        let Self(patch, [dx, dy]) = *self;
        patch.row(&(columns.start - dx..columns.end - dx), y - dy)
    }
}

/// It is a vector job only so that its plain loops get the wide instructions.
pub(super) struct Sweep<'a> {
    pub law: &'a Law,
    pub area: &'a Area,
    pub sources: &'a [Source<'a>],
    pub scratch: &'a mut [i32],
    pub poll: &'a mut dyn FnMut() -> Result<()>,
    pub outcome: &'a mut Result<Option<Patch>>,
}

impl VectorJob for Sweep<'_> {
    #[inline(always)]
    fn run<V: Vector>(mut self) {
        *self.outcome = self.sweep();
    }
}

impl Sweep<'_> {
    #[inline(always)]
    fn sweep(&mut self) -> Result<Option<Patch>> {
        let Self { law, area: area @ [columns, rows], sources, .. } = *self;
        let ([width, height], own) = (law.ring(area), length(columns));
        let (ring, rest) = self.scratch.split_at_mut(width * height);
        let (earlier, counts) = rest.split_at_mut(width * law.stencil.margin()[1]);
        let (counts, flipped) = counts[..2 * own].split_at_mut(own);
        earlier.fill(0);
        let (side, above) = ((width - own) / 2, height - 1 - law.extent[1]);
        let seen = columns.start - side as i64..columns.end + side as i64;
        let (mut cells, mut flags) = (vec![0; own * length(rows)], vec![0; own]);
        let rows_between_polls = ((1 << 22) / (width * law.stencil.cost())).max(1);

        for entered in 0..length(rows) + height - 1 {
            if entered % rows_between_polls == rows_between_polls - 1 {
                (self.poll)()?;
            }
            let row = &mut ring[entered % height * width..][..width];
            let touched = weigh(law, sources, &seen, rows.start + entered as i64 - above as i64, row);
            integrate(&law.stencil, row, touched, earlier, entered);
            let Some(done) = (entered + 1).checked_sub(height) else { continue };

            let (y, first) = (rows.start + done as i64, done % height);
            for (taps, counts) in law.stencil.taps.iter().zip([&mut *counts, &mut *flipped]) {
                add_taps(taps, counts, |[dx, dy]| {
                    let row = (first + above).wrapping_add_signed(dy as isize);
                    &ring[(if row < height { row } else { row - height } * width + side)
                        .wrapping_add_signed(dx as isize)..]
                });
            }
            if law.stencil.taps.len() == 2 {
                ((1 - (columns.start + y).rem_euclid(2)) as usize..own).step_by(2).for_each(|x| counts[x] = flipped[x]);
            }
            let states = &mut cells[done * own..][..own];
            for (at, old) in sources.iter().filter_map(|source| source.row(columns, y)) {
                states[at..][..old.len()].copy_from_slice(old);
            }
            apply(law, counts, &mut flags, states);
        }
        Ok(Patch::trimmed(area, cells))
    }
}

/// Fills a row with the weights of its cells, and says where they may be other than 0.
#[inline(always)]
fn weigh(law: &Law, sources: &[Source<'_>], columns: &Range<i64>, y: i64, row: &mut [i32]) -> Range<usize> {
    row.fill(0);
    let (mut first, mut end) = (row.len(), 0);
    for source in sources {
        let Some((at, states)) = source.row(columns, y) else { continue };
        let cells = row[at..].iter_mut().zip(states);
        if law.is_plain {
            cells.for_each(|(weight, &state)| *weight = (state == 1).into());
        } else {
            cells.for_each(|(weight, &state)| *weight = law.state_weights[usize::from(state)].into());
        }
        (first, end) = (first.min(at), end.max(at + states.len()));
    }
    first..end
}

/// Turns a row of weights into running sums. `earlier` has the last rows of each sum that goes down.
#[inline(always)]
fn integrate(stencil: &Stencil, row: &mut [i32], mut touched: Range<usize>, mut earlier: &mut [i32], number: usize) {
    let width = row.len();
    for &[dx, _] in stencil.directions.iter().filter(|direction| direction[1] == 0) {
        if touched.is_empty() {
            break;
        }
        if dx == 1 {
            let mut sum = 0i32;
            for value in &mut row[touched.clone()] {
                sum = sum.wrapping_add(*value);
                *value = sum;
            }
            row[touched.end..].fill(sum);
        } else {
            (touched.start + 2..width).for_each(|x| row[x] = row[x].wrapping_add(row[x - 2]));
        }
        touched.end = width;
    }
    for &[dx, dy] in stencil.directions.iter().filter(|direction| direction[1] > 0) {
        let own;
        (own, earlier) = earlier.split_at_mut(dy as usize * width);
        let before = &mut own[(number & (dy as usize - 1)) * width..][..width];
        let pairs = row[usize::from(dx > 0)..].iter_mut().zip(&before[usize::from(dx < 0)..]);
        pairs.for_each(|(sum, &before)| *sum = sum.wrapping_add(before));
        before.copy_from_slice(row);
    }
}

#[inline(always)]
fn add_taps<'a>(taps: &[Tap], counts: &mut [i32], sums_at: impl Fn([i32; 2]) -> &'a [i32]) {
    counts.fill(0);
    let width = counts.len();
    for group in taps.chunks(GROUP) {
        let (mut rows, mut weights) = ([&sums_at([0, 0])[..width]; GROUP], [0; GROUP]);
        for (at, tap) in group.iter().enumerate() {
            (rows[at], weights[at]) = (sums_at(tap.at), tap.weight);
        }
        let [a, b, c, d] = rows;
        for (count, (((&a, &b), &c), &d)) in counts.iter_mut().zip(a.iter().zip(b).zip(c).zip(d)) {
            let first = a.wrapping_mul(weights[0]).wrapping_add(b.wrapping_mul(weights[1]));
            let second = c.wrapping_mul(weights[2]).wrapping_add(d.wrapping_mul(weights[3]));
            *count = count.wrapping_add(first).wrapping_add(second);
        }
    }
}

/// Replaces each state by the one that follows from its count.
#[inline(always)]
fn apply(law: &Law, counts: &[i32], flags: &mut [u8], states: &mut [u8]) {
    flags.fill(0);
    for &(first, length, flag) in &law.runs {
        for (flags, &count) in flags.iter_mut().zip(counts) {
            *flags |= if (count.wrapping_sub(first) as u32) < length { flag } else { 0 };
        }
    }
    let last = (law.state_weights.len() - 1) as u8;
    for (state, &flags) in states.iter_mut().zip(&*flags) {
        let lives = (*state == 0) & (flags & 1 != 0) | (*state == 1) & (flags & 2 != 0);
        let aged = if (*state == 0) | (*state == last) { 0 } else { state.wrapping_add(1) };
        *state = if lives { 1 } else { aged };
    }
}
