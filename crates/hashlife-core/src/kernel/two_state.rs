//! Any two-state rule on one bit plane.
//!
//! A rule starts on logic that takes no time to set up. As the work mounts, more time goes into finding faster logic:
//! machine code where that can be made, and else a [`Program`].

use std::ops::Range;
use std::slice;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};

#[cfg(target_arch = "x86_64")]
use super::circuit::x86::Code;
use super::circuit::{Products, Program};
use super::sliced::{Logic, Plane};
use super::totalistic::{Life, Totalistic};
use super::vector::Vector;
use crate::rule::{Neighborhood, Transitions};

/// `(steps, moves)`: once the kernel has run `steps` times, spend `moves` on looking for a smaller circuit. A move takes
/// as long as about twenty steps of machine code, or one of the logic that comes before it.
const TIERS: [(u32, usize); 5] = [(1 << 9, 300), (1 << 14, 500), (1 << 16, 1000), (1 << 18, 2000), (1 << 20, 5000)];

/// A rule without B0. The families with more states use it to decide who lives.
pub(super) struct TwoState {
    transitions: Transitions,
    first: Method,
    later: [OnceLock<Method>; TIERS.len()],
    /// The last of those that has been found, counted from 1.
    latest: AtomicUsize,
    /// The steps taken, for as long as there is a faster method to come.
    steps: AtomicU32,
}

enum Method {
    Life,
    Totalistic(Totalistic),
    Products(Products),
    Program(Program),
    #[cfg(target_arch = "x86_64")]
    Code(Code),
}

impl TwoState {
    pub fn new(transitions: &Transitions) -> Self {
        let first = match transitions.counts(Neighborhood::Moore) {
            Some(Life::MASKS) => Method::Life,
            Some((birth, survival)) => Method::Totalistic(Totalistic::new(birth, survival)),
            None => Method::Products(Products::new(transitions)),
        };
        let steps = AtomicU32::new(match first {
            Method::Life => u32::MAX,
            // It is quick enough to wait for the second tier.
            Method::Totalistic(_) => TIERS[0].0 + 1,
            _ => 0,
        });
        Self { transitions: *transitions, first, later: Default::default(), latest: AtomicUsize::new(0), steps }
    }

    #[inline(always)]
    fn method(&self) -> &Method {
        let latest = self.later.get(self.latest.load(Ordering::Acquire).wrapping_sub(1));
        latest.and_then(OnceLock::get).unwrap_or(&self.first)
    }

    /// The planes that [`Self::step`] works in. They never become more.
    pub fn scratch(&self) -> usize {
        match self.method() {
            Method::Program(circuit) => circuit.scratch(),
            Method::Products(_) => Products::SCRATCH,
            _ => 0,
        }
    }

    /// As [`Logic::step`].
    #[inline(always)]
    pub fn step<V: Vector>(&self, plane: &mut Plane<V>, scratch: &mut [Plane<V>], rows: Range<usize>) {
        let steps = self.steps.load(Ordering::Relaxed);
        if steps <= TIERS[TIERS.len() - 1].0 {
            // Threads may count a step twice, but skip none.
            self.steps.store(steps + 1, Ordering::Relaxed);
            if steps.is_power_of_two() {
                self.improve(steps, size_of::<V>());
            }
        }
        match self.method() {
            Method::Life => Life.step(slice::from_mut(plane), rows, false),
            // Only a copy is known not to change with the plane, so that its terms are read once.
            &Method::Totalistic(logic) => logic.step(slice::from_mut(plane), rows, false),
            Method::Program(circuit) => circuit.step(plane, scratch, rows),
            Method::Products(products) => products.step(plane, scratch, rows),
            #[cfg(target_arch = "x86_64")]
            Method::Code(code) => code.step(plane, rows),
        }
    }

    #[inline(never)]
    fn improve(&self, steps: u32, vector_bytes: usize) {
        let tier = TIERS.iter().position(|tier| tier.0 == steps);
        let Some(tier) = tier.filter(|&tier| self.later[tier].get().is_none()) else { return };
        let method = self.code(vector_bytes, TIERS[tier].1).unwrap_or_else(|| {
            self.steps.store(u32::MAX / 2, Ordering::Relaxed);
            self.circuit()
        });
        if let Some(method) = method {
            self.later[tier].get_or_init(|| method);
            self.latest.fetch_max(tier + 1, Ordering::Release);
        }
    }

    /// One that is faster than the products in use, and fits in their scratch.
    fn circuit(&self) -> Option<Method> {
        let Method::Products(products) = self.method() else { return None };
        let circuit = Program::cheaper_than(products.cost(), &self.transitions)?;
        (circuit.scratch() <= Products::SCRATCH).then_some(Method::Program(circuit))
    }

    /// `None` if the rule cannot be compiled, and else any code that is shorter than that in use.
    #[cfg(target_arch = "x86_64")]
    fn code(&self, vector_bytes: usize, moves: usize) -> Option<Option<Method>> {
        let code = match self.method() {
            Method::Code(code) => code.shortened(moves),
            _ => Some(Code::new(&self.transitions, vector_bytes, moves)?),
        };
        Some(code.map(Method::Code))
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn code(&self, _: usize, _: usize) -> Option<Option<Method>> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rule;
    use crate::kernel::{InstructionSet, VectorJob};

    /// Steps random rows at the start of each tier, and compares each cell with the rule's table.
    struct Check<'a>(&'a Transitions, &'a [u32]);

    impl VectorJob for Check<'_> {
        #[inline(always)]
        fn run<V: Vector>(self) {
            let (Self(transitions, tiers), mut random) = (self, fastrand::Rng::with_seed(7));
            let logic = TwoState::new(transitions);
            for &steps in tiers {
                logic.steps.fetch_max(steps, Ordering::Relaxed);
                for _ in 0..8 / V::LANES {
                    let old: [[u64; 8]; 64] = std::array::from_fn(|_| [(); 8].map(|()| random.u64(..)));
                    let mut plane = [V::splat(0); 64];
                    for y in 0..64 {
                        plane[y] = V::load(&old[y]);
                    }
                    let (mut scratch, margin) = (vec![plane; logic.scratch()], random.usize(1..8));
                    logic.step(&mut plane, &mut scratch, margin..64 - margin);
                    for y in margin..64 - margin {
                        let mut new = [0; 8];
                        plane[y].store(&mut new);
                        for (lane, x) in (0..V::LANES).flat_map(|lane| (1..63).map(move |x| (lane, x))) {
                            let cell = |at: usize| (old[y - 1 + at / 3][lane] >> (x - 1 + at % 3) & 1) as u16;
                            let block = (0..9).fold(0, |block, at| 2 * block + cell(at));
                            assert_eq!(
                                new[lane] >> x & 1 == 1,
                                transitions.get(block),
                                "{transitions:?} after {steps}"
                            );
                        }
                    }
                }
            }
            if cfg!(target_arch = "x86_64") && V::LANES > 1 && !matches!(logic.first, Method::Life) {
                assert!(logic.latest.load(Ordering::Relaxed) > 0 && logic.scratch() == 0, "it was not compiled");
            }
        }
    }

    fn check(transitions: &Transitions, tiers: usize) {
        let starts: Vec<_> = [0].into_iter().chain(TIERS[..tiers].iter().map(|tier| tier.0)).collect();
        InstructionSet::available().into_iter().for_each(|set| set.run(Check(transitions, &starts)));
    }

    #[test]
    fn every_tier_follows_the_table() {
        for rule in
            ["B/S", "B/S012345678", "B36/S23", "B2n3/S23-q", "B34ek5ak/S2-c34iz", "B24/S234H", "B13/S012V", "W30"]
        {
            check(rule.parse::<Rule>().unwrap().two_state().unwrap(), 4);
        }
        for bit in 0..9 {
            check(&Transitions::from_fn(|block| block >> bit & 1 == 1), 2);
        }
    }

    #[test]
    fn random_rules_of_every_kind_follow_their_tables() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..120 {
            let (table, mask, odds) = (random.u32(..), random.u16(..512) | random.u16(..512), random.u8(..));
            let values: Vec<_> = (0..512).map(|block| block > 0 && random.u8(..) < odds).collect();
            let counted = |block: u16| table >> (2 * (block & !16).count_ones() + u32::from(block >> 4 & 1)) & 1 == 1;
            let next = |block: u16| match round % 3 {
                0 => block > 0 && counted(block),
                1 => values[usize::from(block & mask)],
                _ => values[usize::from(block)],
            };
            check(&Transitions::from_fn(next), 2);
        }
    }
}
