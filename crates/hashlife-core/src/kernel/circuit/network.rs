//! A rule as gates of up to three inputs, each signal known by its truth table.
//!
//! Every signal is 0 in an empty block, so no gate needs an inverter. The inputs are the [`FORMS`] of a block's three rows.
//! A form is worked out once and serves three rows of cells, so it costs no more for being used thrice.

use std::cell::RefCell;
use std::ops::{BitAnd, BitOr, BitXor};

use super::synthesis::{Blocks, blocks_with};
use crate::kernel::vector::Gates;

/// Bit `n` of the table is the value for the inputs that read `n`, lowest first. A spare input is signal 0, which is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Gate {
    pub inputs: [u16; 3],
    pub table: u8,
}

pub(super) const AND: u8 = 0x88;
/// The second input without the first.
pub(super) const AND_NOT: u8 = 0x44;
pub(super) const OR: u8 = 0xEE;
pub(super) const XOR: u8 = 0x66;

/// What is known of each cell of a row by itself. After the empty form: the cell, its neighbours to the west and the east,
/// and the gates of [`Arity::forms`].
pub(super) const FORMS: usize = 10;
pub(super) const CELL: usize = 1;
pub(super) const WEST: usize = 2;
pub(super) const EAST: usize = 3;
/// The signals before the gates: the forms of the row above, of the cell's own and of the row below.
pub(super) const INPUTS: usize = 3 * FORMS;

/// The inputs that one instruction can combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Arity {
    Two,
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    Three,
    /// Three, but only in a [`Chain`](super::chain::Chain).
    Chained,
}

impl Arity {
    /// The last two are the sum of the three cells.
    pub fn forms(self) -> [Gate; FORMS - EAST - 1] {
        let gate = |inputs, table| Gate { inputs, table };
        let [ones, twos] = match self {
            Self::Two => [gate([4, 1, 0], XOR), gate([5, 7, 0], OR)],
            Self::Three | Self::Chained => [gate([1, 2, 3], 0x96), gate([1, 2, 3], 0xE8)],
        };
        [gate([2, 3, 0], XOR), gate([2, 3, 0], AND), gate([2, 3, 0], OR), gate([4, 1, 0], AND), ones, twos]
    }
}

impl Gate {
    #[inline(always)]
    pub fn apply(self, [a, b, c]: [&Blocks; 3]) -> Blocks {
        // The table as a sum of products.
        let terms = [(1, 0x55), (2, 0x33), (4, 0x0F)].iter().fold(self.table, |t, (by, low)| t ^ (t & low) << by);
        let m: [u64; 8] = std::array::from_fn(|term| u64::from(terms >> term & 1).wrapping_neg());
        let mut values = [0; 8];
        for (word, value) in values.iter_mut().enumerate() {
            let (a, b, c) = (a[word], b[word], c[word]);
            *value = (a & (m[1] ^ (b & m[3]))) ^ (b & m[2]) ^ (c & (m[4] ^ (a & (m[5] ^ (b & m[7]))) ^ (b & m[6])));
        }
        values
    }

    /// Its table with the inputs in another order, which names all that are not spare.
    #[cfg(target_arch = "x86_64")]
    pub fn table_for(self, order: [u16; 3]) -> u8 {
        let column = |input| order.iter().position(|&other| other == input && input != 0);
        let [a, b, c] = self.inputs.map(|input| [column(input).map_or(0, |at| [0xAA, 0xCC, 0xF0][at]); 8]);
        self.apply([&a, &b, &c])[0] as u8
    }
}

#[derive(Clone, Debug)]
pub(super) struct Network {
    pub arity: Arity,
    /// Those of the inputs, then one for each gate.
    pub signals: Vec<Blocks>,
    pub gates: Vec<Gate>,
    pub result: u16,
}

impl Network {
    pub fn new(arity: Arity) -> Self {
        let mut signals = Vec::new();
        for east in [6, 3, 0] {
            let first = signals.len();
            signals.extend([[0; 8], blocks_with(east + 1), blocks_with(east + 2), blocks_with(east)]);
            for gate in arity.forms() {
                signals.push(gate.apply(gate.inputs.map(|form| &signals[first + usize::from(form)])));
            }
        }
        Self { arity, signals, gates: Vec::new(), result: 0 }
    }

    /// The gate that makes a signal, unless it is an input.
    #[inline]
    pub fn gate(&self, signal: u16) -> Option<Gate> {
        self.gates.get(usize::from(signal).wrapping_sub(INPUTS)).copied()
    }

    #[inline]
    pub fn signal(&self, signal: u16) -> &Blocks {
        &self.signals[usize::from(signal)]
    }

    #[inline(always)]
    pub fn push(&mut self, gate: Gate) -> u16 {
        self.signals.push(gate.apply(gate.inputs.map(|input| self.signal(input))));
        self.gates.push(gate);
        self.signals.len() as u16 - 1
    }

    /// Becomes those gates of `other` that its result needs, each after its inputs. `other`'s may be in any order.
    #[inline(always)]
    pub fn copy_needed(&mut self, other: &Self, numbers: &mut Vec<u16>) {
        fn copy(to: &mut Network, from: &Network, signal: u16, numbers: &mut [u16]) -> u16 {
            let Some(gate) = from.gate(signal) else { return signal };
            if numbers[usize::from(signal)] == 0 {
                let inputs = gate.inputs.map(|input| copy(to, from, input, numbers));
                numbers[usize::from(signal)] = (INPUTS + to.gates.len()) as u16;
                to.gates.push(Gate { inputs, ..gate });
            }
            numbers[usize::from(signal)]
        }
        numbers.clear();
        numbers.resize(INPUTS + other.gates.len(), 0);
        self.signals.truncate(INPUTS);
        self.gates.clear();
        self.result = copy(self, other, other.result, numbers);
        for gate @ Gate { inputs: [a, b, c], .. } in &self.gates {
            self.signals.push(gate.apply([self.signal(*a), self.signal(*b), self.signal(*c)]));
        }
    }

    /// A bit for each form that a row must have, be it only to make others.
    pub fn forms(&self) -> u32 {
        let read = self.gates.iter().flat_map(|gate| gate.inputs).chain([self.result]).map(usize::from);
        let mut forms = read.fold(1 << CELL, |forms, signal| forms | u32::from(signal < INPUTS) << (signal % FORMS));
        for (form, gate) in (EAST + 1..FORMS).zip(self.arity.forms()).rev() {
            forms |= gate.inputs.iter().fold(0, |inputs, input| inputs | (forms >> form & 1) << input);
        }
        forms & !1
    }

    /// The instructions for a row.
    pub fn cost(&self) -> usize {
        self.gates.len() + self.forms().count_ones() as usize
    }
}

/// A signal or its complement. Operations on wires add gates to their network.
#[derive(Clone, Copy)]
pub(super) struct Wire<'a> {
    network: &'a RefCell<Network>,
    pub signal: u16,
    is_inverted: bool,
}

impl<'a> Wire<'a> {
    pub fn constant(network: &'a RefCell<Network>, value: bool) -> Self {
        Self { network, signal: 0, is_inverted: value }
    }

    /// A form of row 0, 1 or 2.
    pub fn input(network: &'a RefCell<Network>, row: usize, form: usize) -> Self {
        Self { network, signal: (row * FORMS + form) as u16, is_inverted: false }
    }

    fn combine(self, other: Self, operation: fn(u8, u8) -> u8) -> Self {
        let [a, b] = [(0xAA, self), (0xCC, other)].map(|(bits, wire)| if wire.is_inverted { !bits } else { bits });
        let (table, mut network) = (operation(a, b), self.network.borrow_mut());
        let is_inverted = table & 1 == 1;
        let gate = Gate { inputs: [self.signal, other.signal, 0], table: if is_inverted { !table } else { table } };
        let value = gate.apply(gate.inputs.map(|input| network.signal(input)));
        let known = network.signals.iter().position(|signal| *signal == value);
        Self { signal: known.map_or_else(|| network.push(gate), |signal| signal as u16), is_inverted, ..self }
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Wire<'_> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                self.combine(other, u8::$method)
            }
        }
    )*};
}

operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Gates for Wire<'_> {
    fn and_not(self, other: Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }
}
