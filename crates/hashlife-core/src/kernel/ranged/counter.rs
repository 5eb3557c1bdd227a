//! Counts each cell's neighbourhood as a running sum down the rows, and compares the counts with the rule's.
//!
//! From one row to the next, a count gains the cells that enter the shape and loses those that leave it. So a convex
//! shape costs in proportion to its range. All rows are shifted east, and a cell's count lies `reach` bits below it.

use std::ops::Range;

use super::sum::{Sum, Tap};
use super::{Frame, STRIP, Strip};
use crate::kernel::sliced::Plane;
use crate::kernel::vector::Vector;
use crate::rule::{Counts, Ranged};

pub(super) struct Counter {
    entering: Sum,
    leaving: Leaving,
    /// The bits of a count, which starts from minus the least so that it is never negative.
    bits: usize,
    start: u64,
    /// For birth and for survival, on counts from that start.
    lives: [Counts; 2],
    /// The cells that it decides, in even rows and in odd ones.
    cells: [u64; 2],
}

enum Leaving {
    Own(Sum),
    /// What entered this many rows before, as in a rectangle.
    Echo(usize),
}

impl Counter {
    /// `down` is −1 for the shape upside down.
    pub fn new(rule: &Ranged, odd: bool, frame: Frame, down: i32, cells: [u64; 2]) -> Self {
        let (reach, mut taps) = (frame.reach as i32, [Vec::new(), Vec::new()]);
        for (x, y) in (-reach - 1..=reach).flat_map(|y| (-reach..=reach).map(move |x| (x, y))) {
            let gain = rule.shape.weight(x, down * y) - rule.shape.weight(x, down * (y + 1));
            for bit in (0..16).filter(|bit| gain.abs() >> bit & 1 == 1) {
                taps[usize::from(gain < 0)].extend((0..frame.layers).map(|layer| Tap {
                    level: bit + layer,
                    row: layer * frame.stride() + (y + reach + 1) as usize,
                    east: (x + reach) as u32,
                }));
            }
        }
        let [entering, leaving] = taps;
        let (least, most) = rule.counts.clone().into_inner();
        let bits = ((most - least + 1) as u64).next_power_of_two().ilog2() as usize;
        let is_echo =
            |rows: &usize| leaving.iter().map(|tap| Tap { row: tap.row + rows, ..*tap }).eq(entering.iter().copied());
        let leaving =
            (1..=frame.lead()).find(is_echo).map_or_else(|| Leaving::Own(Sum::new(leaving, bits)), Leaving::Echo);
        let lives = rule.relative(odd).map(|counts| counts.plus(-least));
        Self { entering: Sum::new(entering, bits), leaving, bits, start: -least as u64, lives, cells }
    }

    fn sums(&self) -> impl Iterator<Item = &Sum> {
        [Some(&self.entering), if let Leaving::Own(sum) = &self.leaving { Some(sum) } else { None }]
            .into_iter()
            .flatten()
    }

    /// The rows that [`Self::decide`] works in.
    pub fn scratch(&self, frame: Frame) -> usize {
        self.entering.bits * frame.stride() + (2 * self.bits + self.sums().map(Sum::scratch).max().unwrap_or(0)) * STRIP
    }

    pub fn bytes(&self) -> usize {
        self.sums().map(Sum::bytes).sum()
    }

    /// Sets its cells in `rows` of `lives` to whether they are next alive.
    #[inline(always)]
    pub fn decide<V: Vector>(
        &self,
        frame: Frame,
        (source, alive): (&[V], &Plane<V>),
        lives: &mut Plane<V>,
        scratch: &mut [V],
        rows: Range<usize>,
    ) {
        let (stride, lead) = (frame.stride(), frame.lead());
        let (entered, rest) = scratch.split_at_mut(self.entering.bits * stride);
        let (counts, rest) = rest.as_chunks_mut::<STRIP>().0.split_at_mut(self.bits);
        let (left, carries) = rest.split_at_mut(self.bits);
        for plane in entered.chunks_exact_mut(stride) {
            plane[..lead].fill(V::splat(0));
        }
        for (bit, count) in counts.iter_mut().enumerate() {
            count[STRIP - 1] = V::splat((self.start >> bit & 1).wrapping_neg());
        }
        // The rows from `top` on enter, which completes the counts of those `reach` rows above.
        let (warm_up, zeros) = (2 * frame.reach, [V::splat(0); STRIP]);
        for top in (0..rows.len() + warm_up).step_by(STRIP) {
            let mut job = (&self.entering, entered.get_mut(lead + top..).unwrap_or_default(), stride);
            let mut other =
                if let Leaving::Own(sum) = &self.leaving { Some((sum, left.as_flattened_mut())) } else { None };
            loop {
                job.0.add(&source[top..], job.1, job.2, carries);
                let Some((sum, out)) = other.take() else { break };
                job = (sum, out, STRIP);
            }
            let (mut carry, mut borrow) = (zeros, zeros);
            for (bit, count) in counts.iter_mut().enumerate() {
                let entered_at = |back: usize| entered.get(bit * stride + lead + top - back..)?.first_chunk();
                let is_summed = bit < self.entering.bits;
                let gain = if is_summed { entered_at(0) } else { None };
                let loss = match &self.leaving {
                    Leaving::Own(sum) => left.get(bit).filter(|_| bit < sum.bits),
                    Leaving::Echo(back) if is_summed => entered_at(*back),
                    Leaving::Echo(_) => None,
                };
                let (gain, loss): (&Strip<V>, &Strip<V>) = (gain.unwrap_or(&zeros), loss.unwrap_or(&zeros));
                let mut running = count[STRIP - 1];
                for y in 0..STRIP {
                    let sum = V::xor3(gain[y], carry[y], running);
                    carry[y] = V::majority(gain[y], carry[y], running);
                    running = V::xor3(loss[y], borrow[y], sum);
                    borrow[y] = V::majority(loss[y], borrow[y], running);
                    count[y] = running;
                }
            }
            if top + STRIP <= warm_up {
                continue;
            }
            let (born, survives) = (is_among(counts, &self.lives[0]), is_among(counts, &self.lives[1]));
            for row in 0..STRIP {
                let y = (rows.start + top + row).wrapping_sub(warm_up);
                if rows.contains(&y) && y < 64 {
                    let (born, survives) =
                        (born[row].west_by(frame.reach as u32), survives[row].west_by(frame.reach as u32));
                    let cells = V::splat(self.cells[y % 2]);
                    lives[y] = lives[y].and_not(cells) | (cells & (born.and_not(alive[y]) | (survives & alive[y])));
                }
            }
        }
    }
}

#[inline(always)]
fn is_among<V: Vector>(counts: &[Strip<V>], set: &Counts) -> Strip<V> {
    let mut found = [V::splat(u64::from(set.is_inverted).wrapping_neg()); STRIP];
    for &edge in &set.edges {
        let lowest = edge.trailing_zeros() as usize;
        let (mut reaches, mut edge) = (counts[lowest], edge >> lowest);
        for count in &counts[lowest + 1..] {
            edge >>= 1;
            let is_clear = V::splat((edge as u64 & 1).wrapping_sub(1));
            for y in 0..STRIP {
                reaches[y] = V::majority(count[y], is_clear, reaches[y]);
            }
        }
        for y in 0..STRIP {
            found[y] = found[y] ^ reaches[y];
        }
    }
    found
}
