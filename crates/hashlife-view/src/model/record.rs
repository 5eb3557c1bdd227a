//! The population along a timeline, in little memory however long that is.
//!
//! Time is cut into stretches that grow with it. Of each stretch, the least and the greatest population are kept, so
//! that a chart loses no peak.

use std::sync::Arc;
use std::time::{Duration, Instant};

use hashlife_core::BigUint;

/// Each doubling of time has two to this power stretches.
const STRETCH_BITS: u64 = 7;
/// A jump counts every generation for this long, and up to twice that. While the pattern has few cells, it counts its
/// first generations however long that takes.
const EVERY_GENERATION: Duration = Duration::from_millis(40);
const FEW_CELLS: u32 = 1 << 12;
const FIRST_GENERATIONS: u32 = 1 << 13;
/// After that it has about two to this power samples at equal distances. Before the first, it has one in each doubling,
/// unless those are too many.
const JUMP_BITS: u64 = 5;
const MOST_DOUBLINGS: u64 = 24;

/// A generation and its population.
pub(crate) type Count = (BigUint, BigUint);

/// Copies share all but the latest doubling.
#[derive(Clone)]
pub(crate) struct Record {
    start: BigUint,
    doublings: Vec<Arc<Vec<Count>>>,
}

impl Record {
    pub fn new(first: Count) -> Self {
        Self { start: first.0.clone(), doublings: vec![Arc::new(vec![first])] }
    }

    pub fn counts(&self) -> impl Iterator<Item = &Count> + Clone {
        self.doublings.iter().flat_map(|counts| counts.iter())
    }

    /// Makes `count` the last, in place of any that are not earlier.
    pub fn end_with(&mut self, count: Count) {
        while self.doublings.pop_if(|counts| counts[0].0 >= count.0).is_some() {}
        let elapsed = &count.0 - &self.start;
        let Some(last) = self.doublings.last_mut() else { return self.doublings.push(Arc::new(vec![count])) };
        if last.last().is_some_and(|last| last.0 >= count.0) {
            Arc::make_mut(last).retain(|earlier| earlier.0 < count.0);
        }
        if (&last[0].0 - &self.start).bits() < elapsed.bits() {
            return self.doublings.push(Arc::new(vec![count]));
        }
        let (counts, shift) = (Arc::make_mut(last), elapsed.bits().saturating_sub(STRETCH_BITS + 1));
        let stretch = &self.start + (elapsed >> shift << shift);
        counts.push(count);
        if let Some(three) = counts.last_chunk::<3>().filter(|three| three[0].0 >= stretch) {
            let mut order = [0, 1, 2];
            order.sort_by_key(|&at| &three[at].1);
            counts.remove(counts.len() - 3 + order[1]);
        }
    }
}

/// The distances between the samples of a jump. They are powers of two but for the last, so they cost Hashlife little.
/// `population` is that of the latest sample.
pub(super) fn strides(length: BigUint, population: impl Fn() -> BigUint) -> impl Iterator<Item = BigUint> {
    let (began, widest) = (Instant::now(), length.bits().saturating_sub(JUMP_BITS + 1));
    let (mut done, mut is_dense) = (BigUint::ZERO, true);
    std::iter::from_fn(move || {
        let is_small = || done < FIRST_GENERATIONS.into() && population() < FEW_CELLS.into();
        is_dense &= done.count_ones() != 1 || began.elapsed() < EVERY_GENERATION || is_small();
        let stride = match done.trailing_zeros() {
            _ if done == length => return None,
            Some(zeros) if !is_dense && zeros + MOST_DOUBLINGS < widest => (BigUint::from(1u8) << widest) - &done,
            Some(zeros) if !is_dense => BigUint::from(1u8) << zeros.min(widest),
            _ => 1u8.into(),
        };
        let stride = stride.min(&length - &done);
        done += &stride;
        Some(stride)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_strides_of_a_jump_add_up_to_it() {
        for length in [
            0u8.into(),
            1u8.into(),
            5001u32.into(),
            (BigUint::from(1u8) << 30u8) - 11u8,
            BigUint::from(10u8).pow(300) + 4u8,
        ] {
            let slowly = strides(length.clone(), || FEW_CELLS.into())
                .enumerate()
                .inspect(|(at, _)| std::thread::sleep(EVERY_GENERATION * u32::from(*at == 5)));
            let strides = Vec::from_iter(slowly.map(|(_, stride)| stride));
            assert!(strides.len() < 200 && strides.into_iter().sum::<BigUint>() == length, "{length}");
        }
    }

    #[test]
    fn a_long_record_is_small_and_keeps_its_peak_until_that_is_undone() {
        let count =
            |generation: u32| (generation.into(), (if generation == 77_777 { 900 } else { generation % 7 }).into());
        let mut record = Record::new(count(3));
        (4..100_000).for_each(|generation| record.end_with(count(generation)));
        assert!(record.counts().count() < 3000 && record.counts().is_sorted());
        assert_eq!(record.counts().max_by_key(|count| &count.1), Some(&count(77_777)));
        record.end_with(count(77_777 - 1));
        assert!(record.counts().all(|count| count.1 < 7u8.into()));
    }
}
