//! Finds a short program of multiplexers for a rule.
//!
//! A *signal* is an input or a gate, known by its truth table. To get a signal that is right on some blocks, reuse
//! any that already is; failing that, split the blocks on an input and do the same for each half.

use super::features::Group::{self, *};
use super::{CELL, Multiplexer, Program};
use crate::kernel::vector::widely;
use crate::rule::Transitions;

/// A bit for each block of 3×3 cells.
pub(super) type Blocks = [u64; 8];

/// The sets of features worth trying, cheapest first. The last can express any rule.
const CHOICES: [&[Group]; 9] = [
    &[EdgeCount],
    &[HexagonalCount],
    &[Count],
    &[Sides],
    &[Count, Sides],
    &[Count, Contact],
    &[Sides, Contact],
    &[Count, Sides, Contact],
    &[Cells],
];

pub(super) fn cheapest(transitions: &Transitions, limit: usize) -> Option<Program> {
    let cost = |circuit: &Program| circuit.gates.len() + circuit.groups.iter().map(|group| group.cost()).sum::<usize>();
    let mut best: Option<Program> = None;
    for groups in CHOICES {
        let spare = best.as_ref().map_or(limit, cost).saturating_sub(groups.iter().map(|group| group.cost()).sum());
        best = Synthesis::run(transitions, groups, spare).or(best);
    }
    best
}

/// A circuit for each set of features that will do.
pub(super) fn all(transitions: &Transitions) -> impl Iterator<Item = Program> {
    CHOICES.into_iter().filter_map(|groups| Synthesis::run(transitions, groups, usize::MAX))
}

fn blocks(contains: impl Fn(u16) -> bool) -> Blocks {
    std::array::from_fn(|word| (0..64).map(|bit| u64::from(contains(64 * word as u16 + bit)) << bit).sum())
}

/// The blocks in which the cell with this bit is alive.
pub(super) fn blocks_with(bit: usize) -> Blocks {
    std::array::from_fn(|word| match bit.checked_sub(6) {
        Some(bit) => u64::MAX * (word as u64 >> bit & 1),
        None => !(u64::MAX / ((1 << (1 << bit)) + 1)),
    })
}

fn contains(blocks: &Blocks, block: usize) -> bool {
    blocks[block / 64] >> (block % 64) & 1 == 1
}

#[inline(always)]
pub(super) fn both(a: &Blocks, b: &Blocks) -> Blocks {
    std::array::from_fn(|word| a[word] & b[word])
}

/// The blocks of `care` where a signal is 1, and those where it is 0.
#[inline(always)]
pub(super) fn split(care: &Blocks, signal: &Blocks) -> [Blocks; 2] {
    let high = both(care, signal);
    [high, differences(care, &high)]
}

#[inline(always)]
pub(super) fn differences(a: &Blocks, b: &Blocks) -> Blocks {
    std::array::from_fn(|word| a[word] ^ b[word])
}

#[inline(always)]
pub(super) fn is_empty(blocks: &Blocks) -> bool {
    blocks.iter().fold(0, |any, word| any | word) == 0
}

struct Synthesis {
    goal: Blocks,
    signals: Vec<Blocks>,
    /// How many of the signals are constants and inputs.
    inputs: usize,
    /// Whether to split on the inputs in a fixed order, which lets a rule without structure share the most gates.
    in_order: bool,
    gates: Vec<Multiplexer>,
    /// The search is given up at this many gates.
    limit: usize,
}

impl Synthesis {
    fn run(transitions: &Transitions, groups: &[Group], limit: usize) -> Option<Program> {
        let mut signals = vec![[0; 8], [u64::MAX; 8], blocks_with(4)];
        let neighbors = [8, 7, 6, 5, 3, 2, 1, 0].map(blocks_with);
        for group in groups {
            let words: [_; 8] = std::array::from_fn(|word| group.evaluate(neighbors.map(|neighbor| neighbor[word])));
            signals.extend((0..group.len()).map(|feature| std::array::from_fn(|word| words[word][feature])));
        }
        let goal = blocks(|block| transitions.get(block));
        let (inputs, in_order) = (signals.len(), groups == [Cells]);
        let mut synthesis = Self { goal, signals, inputs, in_order, gates: Vec::new(), limit };
        let result = synthesis.signal(&synthesis.representatives().filter(|_| limit > 0)?)?;
        Some(synthesis.allocate(groups, result))
    }

    /// One block for each combination of inputs that occurs, provided that the inputs decide the goal.
    fn representatives(&self) -> Option<Blocks> {
        let inputs = |block| self.signals.iter().fold(0, |key, signal| 2 * key + u32::from(contains(signal, block)));
        let mut keyed: Vec<_> = (0..512).map(|block| (inputs(block), block)).collect();
        keyed.sort_unstable();
        let mut chosen = [0; 8];
        for alike in keyed.chunk_by(|a, b| a.0 == b.0) {
            let first = alike[0].1;
            if alike.iter().any(|&(_, block)| contains(&self.goal, block) != contains(&self.goal, first)) {
                return None;
            }
            chosen[first / 64] |= 1 << (first % 64);
        }
        Some(chosen)
    }

    #[inline(always)]
    fn existing(&self, care: &Blocks) -> Option<usize> {
        self.signals.iter().position(
            #[inline(always)]
            |signal| is_empty(&both(&differences(signal, &self.goal), care)),
        )
    }

    /// A signal that equals the goal on the blocks of `care`.
    fn signal(&mut self, care: &Blocks) -> Option<usize> {
        if let Some(signal) = self.existing(care) {
            return Some(signal);
        }
        let (selector, halves) = widely(
            #[inline(always)]
            || self.easiest_split(care),
        )?;
        let high = self.signal(&halves[0])?;
        // An input that makes no difference here needs no gate.
        if self.existing(care) == Some(high) {
            return Some(high);
        }
        let low = self.signal(&halves[1])?;
        let [s, h, l] = [selector, high, low].map(|signal| self.signals[signal]);
        self.gates.push(Multiplexer { selector, high, low, target: self.signals.len() });
        self.signals.push(std::array::from_fn(|word| (s[word] & h[word]) | (!s[word] & l[word])));
        (self.gates.len() < self.limit).then_some(self.signals.len() - 1)
    }

    /// The input to split the blocks of `care` on, and the halves.
    #[inline(always)]
    fn easiest_split(&self, care: &Blocks) -> Option<(usize, [Blocks; 2])> {
        let (mut best, mut least) = (None, u32::MAX);
        for input in CELL..self.inputs {
            let halves @ [high, low] = split(care, &self.signals[input]);
            if is_empty(&high) || is_empty(&low) {
                continue;
            }
            let difficulty = if self.in_order { 0 } else { self.difficulty(&high) + self.difficulty(&low) };
            if difficulty < least {
                (best, least) = (Some((input, halves)), difficulty);
            }
        }
        best
    }

    /// A guess at the gates that these blocks need, in hundredths: one, and more the more mixed their goals are.
    #[inline(always)]
    fn difficulty(&self, care: &Blocks) -> u32 {
        if self.existing(care).is_some() {
            return 0;
        }
        let [on, off] = split(care, &self.goal).map(|half| half.iter().map(|word| word.count_ones()).sum::<u32>());
        100 + 80 * on * off / (on + off)
    }

    /// Gives each signal a register, which is free again after its last use.
    fn allocate(mut self, groups: &[Group], result: usize) -> Program {
        let mut last_use = vec![usize::MAX; self.signals.len()];
        for (at, gate) in self.gates.iter().enumerate() {
            (last_use[gate.high], last_use[gate.low]) = (at, at);
        }
        last_use[result] = usize::MAX;
        let mut register_of: Vec<usize> = (0..self.inputs).collect();
        let (mut free, mut registers) = (Vec::new(), self.inputs);
        for (at, gate) in self.gates.iter_mut().enumerate() {
            for signal in [gate.high, gate.low] {
                if signal >= self.inputs && last_use[signal] == at {
                    last_use[signal] = usize::MAX;
                    free.push(register_of[signal]);
                }
            }
            let target = free.pop().unwrap_or(registers);
            registers = registers.max(target + 1);
            register_of.push(target);
            *gate = Multiplexer { high: register_of[gate.high], low: register_of[gate.low], target, ..*gate };
        }
        Program { groups: groups.to_vec(), gates: self.gates, registers, result: register_of[result] }
    }
}
