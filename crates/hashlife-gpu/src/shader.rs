//! Writing WGSL: a rule's gates from the core's [`Circuit`], and statements that are repeated.

use std::cell::RefCell;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use hashlife_core::{Circuit, Rule};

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
    let [west, cells, east] = ["west", "cells", "east"].map(|name| first.add(name.to_owned()));
    let row = circuit.row(west, cells, east);
    let inputs = |name| Vec::from_iter((0..row.len()).map(|index| second.add(format!("{name}.s{index}"))));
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

/// The operations that a circuit has done on [`Wire`]s, as expressions.
#[derive(Default)]
struct Gates(RefCell<Vec<String>>);

#[derive(Clone, Copy)]
struct Wire<'a> {
    gates: &'a Gates,
    index: usize,
}

impl Gates {
    fn add(&self, value: String) -> Wire<'_> {
        let mut gates = self.0.borrow_mut();
        gates.push(value);
        Wire { gates: self, index: gates.len() - 1 }
    }

    /// Gate n becomes the value `gn`. The compiler drops those that are not needed.
    fn statements(&self) -> String {
        self.0.borrow().iter().enumerate().map(|(index, value)| format!("let g{index} = {value};\n")).collect()
    }
}

macro_rules! binary {
    ($($name:ident $method:ident $operator:literal),*) => {$(
        impl $name for Wire<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.gates.add(format!("g{} {} g{}", self.index, $operator, other.index))
            }
        }
    )*};
}

binary!(BitAnd bitand '&', BitOr bitor '|', BitXor bitxor '^');

impl Not for Wire<'_> {
    type Output = Self;

    fn not(self) -> Self {
        self.gates.add(format!("~g{}", self.index))
    }
}
