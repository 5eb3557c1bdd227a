//! A two-state rule as a small network of gates, for any processor or other device.

use std::cell::RefCell;

use super::chain::{Bits, Chain};
use super::network::{Arity, CELL, EAST, Gate, Network, WEST, Wire};
use super::{Program, rewire, synthesis};
use crate::rule::{Rule, Transitions};

/// The moves of the search for a small [`Circuit`], which take some hundredths of a second.
const MOVES: usize = 8000;

/// A two-state rule of range 1 as a short list of bitwise operations.
///
/// It runs on any [`Bits`]: on integers to step many cells at once, or on symbols to write a shader or a formula.
/// Like a [`Pattern`](crate::Pattern), it holds cells as differences from the background. Its operations are
/// chosen so that a graphics card, which has gates of three inputs, needs few instructions for them.
///
/// ```
/// let life = hashlife_core::Circuit::new(&Default::default(), false).unwrap();
/// let row = |cells: u64| life.row(cells << 1, cells, cells >> 1);
/// assert_eq!(life.next([&row(0b010), &row(0b010), &row(0b010)]), 0b111);
/// ```
#[derive(Clone, Debug)]
pub struct Circuit(Network);

impl Circuit {
    /// The circuit that steps an even generation of a rule, or an `odd` one. They differ if the rule alternates.
    /// `None` unless the rule has two states and a range of 1.
    pub fn new(rule: &Rule, odd: bool) -> Option<Self> {
        let transitions = rule.family().phase(odd).transitions().filter(|_| rule.states() == 2)?;
        Some(Self(smallest(&transitions.relative(odd), Arity::Chained, MOVES)))
    }

    /// The signals of one row, from its cells and their neighbours. They serve the rows above and below it too.
    pub fn row<T: Bits>(&self, west: T, cells: T, east: T) -> Vec<T> {
        let (mut row, needed) = (vec![cells & !cells, cells, west, east], self.0.forms());
        for gate in self.0.arity.forms() {
            row.push(if needed >> row.len() & 1 == 1 { apply(gate, &row) } else { row[0] });
        }
        row
    }

    /// The next generation of the middle one of three [rows](Self::row), which are given from the top.
    pub fn next<T: Bits>(&self, rows: [&[T]; 3]) -> T {
        let mut signals = rows.concat();
        self.0.gates.iter().for_each(|&gate| signals.push(apply(gate, &signals)));
        signals[usize::from(self.0.result)]
    }
}

fn apply<T: Bits>(gate: Gate, signals: &[T]) -> T {
    let chain = Chain::with_table(gate.table).expect("the search makes no other gate");
    chain.apply(gate.inputs.map(|input| signals[usize::from(input)]))
}

/// The smallest network that `moves` of a search find.
pub(super) fn smallest(transitions: &Transitions, arity: Arity, moves: usize) -> Network {
    let start = synthesis::all(transitions).map(|circuit| network_of(&circuit, arity)).min_by_key(Network::cost);
    rewire::shrunk(start.expect("the cells themselves decide any rule"), moves)
}

fn network_of(circuit: &Program, arity: Arity) -> Network {
    let network = RefCell::new(Network::new(arity));
    let row = |row| [WEST, CELL, EAST].map(|form| Wire::input(&network, row, form));
    let [[nw, n, ne], [w, cell, e], [sw, s, se]] = [0, 1, 2].map(row);
    let mut registers = vec![Wire::constant(&network, false), Wire::constant(&network, true), cell];
    registers.extend(circuit.groups.iter().flat_map(|group| group.evaluate([nw, n, ne, w, e, sw, s, se])));
    registers.resize(circuit.registers, cell);
    for gate in &circuit.gates {
        let [selector, high, low] = [gate.selector, gate.high, gate.low].map(|register| registers[register]);
        registers[gate.target] = low ^ (selector & (low ^ high));
    }
    let (result, mut needed) = (registers[circuit.result].signal, Network::new(arity));
    needed.copy_needed(&Network { result, ..network.into_inner() }, &mut Vec::new());
    needed
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each block takes a bit of its own, and the rule's table says what its centre becomes.
    #[test]
    fn a_circuit_follows_the_rule_on_every_block() {
        for rule in ["B/S", "B3/S23", "B2n3/S23-q", "B24/S234H", "B13/S012V", "B34ek5ak/S2-c34iz", "B0123/S3"] {
            let rule: Rule = rule.parse().unwrap();
            let circuits = [false, true].map(|odd| Circuit::new(&rule, odd).unwrap());
            for (odd, block) in [false, true].into_iter().flat_map(|odd| (0..512u16).map(move |block| (odd, block))) {
                let [before, after] = [odd, !odd].map(|odd| rule.background(odd) == 1);
                let expected = rule.transition(if before { 511 - block } else { block }).unwrap() != after;
                let (circuit, bit) = (&circuits[usize::from(odd)], |at: u16| block >> at & 1 == 1);
                let [above, own, below] = [6, 3, 0].map(|east| circuit.row(bit(east + 2), bit(east + 1), bit(east)));
                assert_eq!(circuit.next([&above, &own, &below]), expected, "{rule} on {block}");
            }
        }
        assert!(Circuit::new(&"B2/S/C3".parse().unwrap(), false).is_none());
    }

    /// A circuit made by hand has 10 such gates, besides 2 shifts and a load.
    #[test]
    fn life_takes_no_more_chains_than_by_hand() {
        assert!(Circuit::new(&Rule::default(), false).unwrap().0.cost() <= 13);
    }

    /// Searches by hand and by machine have brought Life down to 9 instructions of three inputs, and 2 shifts and a load.
    #[test]
    fn the_search_comes_near_the_best_known_network_for_life() {
        let life = Rule::default();
        assert!(smallest(life.two_state().unwrap(), Arity::Three, 8000).cost() <= 14);
    }
}
