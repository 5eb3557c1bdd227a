//! Adds up shifted rows, in carry-save adders.

use super::{STRIP, Strip};
use crate::kernel::vector::Vector;

/// The taps that are added in one go. This bounds the room for carries.
const BATCH: usize = 64;

/// A row that is added, by its offset from the strip's own in the source: rows down, and cells east.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tap {
    /// It counts two to this power.
    pub level: usize,
    pub row: usize,
    pub east: u32,
}

pub(super) struct Sum {
    /// Each batch's taps, for each bit of the sum.
    batches: Vec<Vec<Vec<Tap>>>,
    pub bits: usize,
}

impl Sum {
    /// The sum is kept to `most_bits`, and wraps.
    pub fn new(mut taps: Vec<Tap>, most_bits: usize) -> Self {
        taps.sort_unstable();
        let greatest: u64 = taps.iter().map(|tap| 1 << tap.level).sum();
        let bits = most_bits.min((greatest + 1).next_power_of_two().ilog2() as usize);
        let at = |batch: &[Tap], level| batch.iter().copied().filter(|tap| tap.level == level).collect();
        Self { batches: taps.chunks(BATCH).map(|batch| (0..bits).map(|bit| at(batch, bit)).collect()).collect(), bits }
    }

    /// The strips that [`Self::add`] needs for carries.
    pub fn scratch(&self) -> usize {
        self.batches.first().map_or(0, |batch| batch.iter().map(Vec::len).sum::<usize>() + 2)
    }

    pub fn bytes(&self) -> usize {
        self.batches.len() * (BATCH * size_of::<Tap>() + self.bits * size_of::<Vec<Tap>>())
    }

    /// Writes a strip for each bit of the sum to `out`, `stride` rows apart.
    #[inline(always)]
    pub fn add<V: Vector>(&self, source: &[V], out: &mut [V], stride: usize, carries: &mut [Strip<V>]) {
        for (number, batch) in self.batches.iter().enumerate() {
            let mut waiting = 0;
            for (bit, taps) in batch.iter().enumerate() {
                let out: &mut Strip<V> = out[bit * stride..].first_chunk_mut().expect("the strip is in the plane");
                let (mut taps, mut made) = (&taps[..], 0);
                // Full adders take the inputs in pairs. An odd one starts the sum, if nothing is there yet.
                let mut sum = if number > 0 {
                    *out
                } else if waiting % 2 == 1 {
                    waiting -= 1;
                    carries[waiting]
                } else if let Some((tap, rest)) = taps.split_first().filter(|_| taps.len() % 2 == 1) {
                    taps = rest;
                    tap.read(source)
                } else {
                    [V::splat(0); STRIP]
                };
                while 2 * made + 1 < waiting {
                    carries[made] = add_pair(&mut sum, carries[2 * made], carries[2 * made + 1]);
                    made += 1;
                }
                let spare = if waiting % 2 == 1 { carries[waiting - 1] } else { [V::splat(0); STRIP] };
                let (pairs, last) = taps.as_chunks();
                for [first, second] in pairs {
                    carries[made] = add_pair(&mut sum, first.read(source), second.read(source));
                    made += 1;
                }
                if waiting % 2 == 1 || !last.is_empty() {
                    let last = if let [tap] = last { tap.read(source) } else { [V::splat(0); STRIP] };
                    carries[made] = add_pair(&mut sum, spare, last);
                    made += 1;
                }
                (*out, waiting) = (sum, made);
            }
        }
    }
}

impl Tap {
    #[inline(always)]
    fn read<V: Vector>(&self, source: &[V]) -> Strip<V> {
        let mut rows: Strip<V> = *source[self.row..].first_chunk().expect("the source has a margin");
        for row in &mut rows {
            *row = row.east_by(self.east);
        }
        rows
    }
}

/// Returns the carry.
#[inline(always)]
fn add_pair<V: Vector>(sum: &mut Strip<V>, a: Strip<V>, b: Strip<V>) -> Strip<V> {
    let mut carry = a;
    for y in 0..STRIP {
        (sum[y], carry[y]) = (V::xor3(a[y], b[y], sum[y]), V::majority(a[y], b[y], sum[y]));
    }
    carry
}
