//! Any two-state rule as a circuit that is built at run time: Hensel, hexagonal, von Neumann, `MAP` and Wolfram.
//!
//! Compiled code works out some [features](features) of each cell's neighbourhood, and a short program of
//! multiplexers, found by [`synthesis`], takes those to the next state. The program is interpreted on a strip of
//! rows at a time, which makes the cost of decoding it small. A rule with no short program runs as [`Products`]. The
//! program is also where `rewire` starts its search for a small `network`, which `portable` gives to other crates and
//! `x86` turns into machine code.

mod features;
mod products;
mod synthesis;

mod chain;
mod network;
mod rewire;

mod portable;
#[cfg(target_arch = "x86_64")]
pub(super) mod x86;

use std::ops::Range;

use super::sliced::Plane;
use super::vector::Vector;
use crate::rule::Transitions;
pub use chain::Bits;
use features::{Group, Window};
pub use portable::Circuit;
pub(super) use products::Products;

/// The rows that each gate works on at once.
const STRIP: usize = 8;

/// The registers that always hold all zeros, all ones and the cells themselves. The features follow.
const ZERO: usize = 0;
const ONE: usize = 1;
const CELL: usize = 2;

/// `target = if selector { high } else { low }`, on registers or, during synthesis, on signals.
#[derive(Clone, Copy, Debug)]
struct Multiplexer {
    selector: usize,
    high: usize,
    low: usize,
    target: usize,
}

#[derive(Debug)]
pub(super) struct Program {
    groups: Vec<Group>,
    gates: Vec<Multiplexer>,
    registers: usize,
    result: usize,
}

impl Program {
    /// The best circuit found, if it takes less time than `cost` gates.
    pub fn cheaper_than(cost: usize, transitions: &Transitions) -> Option<Self> {
        synthesis::cheapest(transitions, cost)
    }

    /// A plane for the old cells, and those for the registers.
    pub fn scratch(&self) -> usize {
        1 + (self.registers * STRIP).div_ceil(64)
    }

    #[inline(always)]
    pub fn step<V: Vector>(&self, plane: &mut Plane<V>, scratch: &mut [Plane<V>], rows: Range<usize>) {
        let [old, registers @ ..] = scratch else { unreachable!("it has scratch") };
        let registers = registers.as_flattened_mut().as_chunks_mut::<STRIP>().0;
        registers[ZERO] = [V::splat(0); STRIP];
        registers[ONE] = [V::splat(u64::MAX); STRIP];
        *old = *plane;
        for top in rows.clone().step_by(STRIP) {
            // The last strip overlaps the one before it.
            let top = top.min(rows.end - STRIP);
            let window: &Window<V> = old[top - 1..].first_chunk().expect("the rows have a margin");
            registers[CELL].copy_from_slice(&window[1..=STRIP]);
            let mut next = CELL + 1;
            for group in &self.groups {
                group.compute(window, &mut registers[next..]);
                next += group.len();
            }
            for gate in &self.gates {
                let (selector, high, mut out) = (&registers[gate.selector], &registers[gate.high], registers[gate.low]);
                for y in 0..STRIP {
                    out[y] = out[y] ^ (selector[y] & (out[y] ^ high[y]));
                }
                registers[gate.target] = out;
            }
            plane[top..top + STRIP].copy_from_slice(&registers[self.result]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rule;

    /// If the features failed to tell one of Hensel's classes from another, its rules would need far longer programs.
    #[test]
    fn every_hensel_class_has_a_short_program() {
        let letters = ["ce", "cekain", "cekainyqjr", "cekainyqjrtwz", "cekainyqjr", "cekain", "ce"];
        for (count, letter) in (1..).zip(letters).flat_map(|(count, all)| all.chars().map(move |c| (count, c))) {
            let rule: Rule = format!("B{count}{letter}/S").parse().unwrap();
            let circuit = Program::cheaper_than(100, rule.two_state().unwrap()).unwrap();
            assert!(circuit.gates.len() <= 10 && circuit.groups != [Group::Cells], "{rule}: {circuit:?}");
        }
    }
}
