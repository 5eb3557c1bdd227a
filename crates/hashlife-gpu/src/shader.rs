//! Writing WGSL: a rule's gates from the core's [`Circuit`], and statements that are repeated.

use std::cell::RefCell;
use std::fmt::Write;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use hashlife_core::{Circuit, Rule};

/// The truth tables of three inputs, and of their majority.
const INPUTS: [u8; 3] = [0xf0, 0xcc, 0xaa];
const MAJORITY: u8 = 0xe8;

/// Writes out each line of the form `EACH(n) statement` n times, with `#` for 0 to n − 1. An array stays in a card's
/// registers only if all its indices are constants.
pub(crate) fn unrolled(source: &str) -> String {
    let line = |line: &str| match line.trim_start().strip_prefix("EACH(").and_then(|rest| rest.split_once(')')) {
        Some((count, statement)) => {
            let count = count.parse().expect("a count is a number");
            (0..count).map(|index: u32| statement.replace('#', &index.to_string()) + "\n").collect()
        }
        None => format!("{line}\n"),
    };
    source.lines().map(line).collect()
}

pub(crate) fn constants(values: &[(&str, u32)]) -> String {
    values.iter().map(|(name, value)| format!("const {name} = {value}u;\n")).collect()
}

/// A rule as functions of the type `Word`, which the shader defines.
///
/// `signals_0(west, cells, east)` gives the `Signals_0` of a row in an even generation, and `next_0(above, own, below)`
/// makes the next generation from those of three rows. If the rule alternates, an odd generation has 1 for 0.
pub(crate) struct Logic {
    pub source: String,
    phases: usize,
}

impl Logic {
    pub fn new(rule: &Rule) -> Option<Self> {
        let (mut source, phases) = (String::new(), 1 + usize::from(rule.alternates()));
        for phase in 0..phases {
            source += &functions(&Circuit::new(rule, phase == 1)?, phase);
        }
        Some(Self { source, phases })
    }

    /// The number in the names for a generation.
    pub fn phase(&self, generation: usize) -> usize {
        generation % self.phases
    }
}

fn functions(circuit: &Circuit, phase: usize) -> String {
    let (first, second) = (Gates::default(), Gates::default());
    let [west, cells, east] = ["west", "cells", "east"].map(|name| first.input(name.to_owned()));
    let row = circuit.row(west, cells, east);
    let inputs = |name| Vec::from_iter((0..row.len()).map(|index| second.input(format!("{name}.s{index}"))));
    let [above, own, below] = ["above", "own", "below"].map(inputs);
    let next = circuit.next([&above, &own, &below]);
    let fields: String = (0..row.len()).map(|index| format!("s{index}: Word, ")).collect();
    let values: Vec<_> = row.iter().map(|signal| format!("g{}", signal.index)).collect();
    let (signals, values, next) = (format!("Signals_{phase}"), values.join(", "), next.index);
    format!(
        "struct {signals} {{ {fields}}}\n\
         fn signals_{phase}(west: Word, cells: Word, east: Word) -> {signals} {{\n{} return {signals}({values}); }}\n\
         fn next_{phase}(above: {signals}, own: {signals}, below: {signals}) -> Word {{\n{} return g{next}; }}\n",
        first.statements(),
        second.statements(),
    )
}

enum Gate {
    Input(String),
    Not(usize),
    Binary(char, [usize; 2]),
}

/// The operations that a circuit has done on [`Wire`]s.
#[derive(Default)]
struct Gates(RefCell<Vec<Gate>>);

#[derive(Clone, Copy)]
struct Wire<'a> {
    gates: &'a Gates,
    index: usize,
}

impl Gates {
    fn add(&self, gate: Gate) -> Wire<'_> {
        let mut gates = self.0.borrow_mut();
        gates.push(gate);
        Wire { gates: self, index: gates.len() - 1 }
    }

    fn input(&self, name: String) -> Wire<'_> {
        self.add(Gate::Input(name))
    }

    /// Gate n becomes the value `gn`. The compiler drops those that are not needed.
    fn statements(&self) -> String {
        let (gates, mut text) = (self.0.borrow(), String::new());
        for (index, gate) in gates.iter().enumerate() {
            let value = match (gate, majority(&gates, index)) {
                // NVIDIA's compiler makes one instruction of this spelling, and two of any other.
                (_, Some([a, b, c])) => format!("(g{a} & g{b}) | (g{a} & g{c}) | (g{b} & g{c})"),
                (Gate::Input(name), _) => name.clone(),
                (Gate::Not(a), _) => format!("~g{a}"),
                (Gate::Binary(operator, [a, b]), _) => format!("g{a} {operator} g{b}"),
            };
            writeln!(text, "let g{index} = {value};").expect("a string takes any text");
        }
        text
    }
}

/// The three values of which a gate is the majority, if there are such within a few gates before it.
fn majority(gates: &[Gate], index: usize) -> Option<[usize; 3]> {
    let mut near = vec![index];
    for _ in 0..3 {
        let inputs = |&index: &usize| match &gates[index] {
            Gate::Input(_) => vec![index],
            Gate::Not(a) => vec![index, *a],
            Gate::Binary(_, [a, b]) => vec![index, *a, *b],
        };
        near = near.iter().flat_map(inputs).collect();
        near.sort_unstable();
        near.dedup();
    }
    let near = &near;
    let mut triples =
        (0..near.len()).flat_map(|c| (0..c).flat_map(move |b| (0..b).map(move |a| [near[a], near[b], near[c]])));
    triples.find(|&inputs| table(gates, index, inputs) == Some(MAJORITY))
}

/// The truth table of a gate, if these values decide it.
fn table(gates: &[Gate], index: usize, inputs: [usize; 3]) -> Option<u8> {
    if let Some(place) = inputs.iter().position(|&input| input == index) {
        return Some(INPUTS[place]);
    }
    match gates[index] {
        Gate::Not(a) if index > inputs[0] => Some(!table(gates, a, inputs)?),
        Gate::Binary(operator, [a, b]) if index > inputs[0] => {
            let (a, b) = (table(gates, a, inputs)?, table(gates, b, inputs)?);
            Some(match operator {
                '&' => a & b,
                '|' => a | b,
                _ => a ^ b,
            })
        }
        _ => None,
    }
}

macro_rules! binary {
    ($($name:ident $method:ident $operator:literal),*) => {$(
        impl $name for Wire<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.gates.add(Gate::Binary($operator, [self.index, other.index]))
            }
        }
    )*};
}

binary!(BitAnd bitand '&', BitOr bitor '|', BitXor bitxor '^');

impl Not for Wire<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.gates.add(Gate::Not(self.index))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_majority_gets_one_spelling_however_it_was_made() {
        let gates = Gates::default();
        let [a, b, c] = ["a", "b", "c"].map(|name| gates.input(name.to_owned()));
        let (one, another, neither) = ((a & b) | (c & (a ^ b)), a ^ ((a ^ b) & (a ^ c)), (a & b) | c);
        let is_majority = |wire: Wire<'_>| {
            gates.statements().contains(&format!("let g{} = (g0 & g1) | (g0 & g2) | (g1 & g2);", wire.index))
        };
        assert_eq!([one, another, neither].map(is_majority), [true, true, false]);
    }
}
