//! The generations at which to sample.

use hashlife_core::BigUint;
use num_traits::{One, Zero};

use crate::{Error, Result};

/// A logarithmic schedule divides its doublings until it has about this many samples.
const ENOUGH_SAMPLES: u64 = 40;
/// Samples are close if they are fewer generations apart than this.
const CLOSE: u64 = 64;

/// Generations in ascending order.
#[derive(Clone, Debug)]
pub struct Schedule(Generations);

#[derive(Clone, Debug)]
enum Generations {
    Range { next: Option<BigUint>, last: BigUint, spacing: Spacing },
    List(std::vec::IntoIter<BigUint>),
}

#[derive(Clone, Debug)]
enum Spacing {
    Even(BigUint),
    /// Every number with at most this many significant bits. One superstep leads from each to the next.
    SignificantBits(u64),
}

impl Schedule {
    /// `from`, the powers of two after it, and `to`. A short range gets evenly spaced samples within each doubling.
    ///
    /// ```
    /// let schedule = hashlife_analysis::Schedule::logarithmic(0u8, 1u64 << 60)?;
    /// assert_eq!(schedule.count(), 62);
    /// # Ok::<(), hashlife_analysis::Error>(())
    /// ```
    pub fn logarithmic(from: impl Into<BigUint>, to: impl Into<BigUint>) -> Result<Self> {
        let (from, to) = (from.into(), to.into());
        let count = |bits: u64| {
            // The numbers up to `n` that have at most `bits` significant bits.
            let rank = |n: &BigUint| {
                let dropped = n.bits().saturating_sub(bits);
                (BigUint::from(dropped) << (bits - 1)) + (n >> dropped)
            };
            rank(&to.clone().max(from.clone())) - rank(&from)
        };
        let bits = (1..to.bits()).find(|&bits| count(bits) >= ENOUGH_SAMPLES.into()).unwrap_or(to.bits().max(1));
        Self::range(from, to, Spacing::SignificantBits(bits))
    }

    /// `from`, `from + step` and so on, as far as `to`.
    pub fn linear(from: impl Into<BigUint>, to: impl Into<BigUint>, step: impl Into<BigUint>) -> Result<Self> {
        let step = step.into();
        if step.is_zero() {
            return Err(Error::Invalid("the step must be at least 1".into()));
        }
        Self::range(from.into(), to.into(), Spacing::Even(step))
    }

    /// These generations, sorted, each once.
    pub fn at<N: Into<BigUint>>(generations: impl IntoIterator<Item = N>) -> Self {
        let mut list: Vec<_> = generations.into_iter().map(Into::into).collect();
        list.sort_unstable();
        list.dedup();
        Self(Generations::List(list.into_iter()))
    }

    /// The last generation if the samples are so close that no one step would repay a change of engine, or else 0.
    pub(super) fn dense_end(&self) -> &BigUint {
        match &self.0 {
            Generations::Range { last, spacing: Spacing::Even(step), .. } if *step < CLOSE.into() => last,
            _ => &BigUint::ZERO,
        }
    }

    fn range(from: BigUint, to: BigUint, spacing: Spacing) -> Result<Self> {
        if from > to {
            return Err(Error::Invalid(format!("the last generation, {to}, is before the first, {from}")));
        }
        Ok(Self(Generations::Range { next: Some(from), last: to, spacing }))
    }
}

impl Iterator for Schedule {
    type Item = BigUint;

    fn next(&mut self) -> Option<BigUint> {
        match &mut self.0 {
            Generations::List(list) => list.next(),
            Generations::Range { next, last, spacing } => {
                let now = next.take()?;
                *next = match spacing {
                    Spacing::Even(step) => Some(&now + &*step).filter(|later| later <= last),
                    Spacing::SignificantBits(bits) => (now < *last).then(|| {
                        let dropped = now.bits().saturating_sub(*bits);
                        (((&now >> dropped) + BigUint::one()) << dropped).min(last.clone())
                    }),
                };
                Some(now)
            }
        }
    }
}
