//! Shrinks a network by a random walk among those that compute the same rule.
//!
//! A gate matters only in the blocks where changing it would change the result. A move gives it other inputs that decide it
//! in those blocks. Most moves save nothing, but now and then one leaves a gate without a reader.

use super::chain::CHAINS;
use super::network::{AND, AND_NOT, Arity, FORMS, Gate, INPUTS, Network, OR, XOR};
use super::synthesis::{Blocks, both, differences, is_empty, split};
use crate::kernel::vector::widely;

/// The sets of inputs that a move tries.
const TRIES: usize = 16;
/// The odds, as one in n, that one of them has a new gate among its inputs, and that an input comes from afar.
const NEW_GATE_ODDS: u32 = 3;
const FAR_ODDS: u32 = 5;
/// The odds that a move which costs more is taken, and how close to the best it must stay.
const UPHILL_ODDS: u32 = 16;
const MOST_UPHILL: usize = 2;

/// The cheapest network on a walk of `moves`, which is the same every time.
pub(super) fn shrunk(start: Network, moves: usize) -> Network {
    widely(
        #[inline(always)]
        || walk(start, moves),
    )
}

#[inline(always)]
fn walk(start: Network, moves: usize) -> Network {
    let [mut best, trial, mut next] = [(); 3].map(|()| start.clone());
    let (is_affected, usable, near, mut numbers) = Default::default();
    let mut walk =
        Walk { network: start, trial, random: fastrand::Rng::with_seed(moves as u64), is_affected, usable, near };
    for _ in 0..moves {
        if walk.network.gates.is_empty() || !walk.find_move() {
            continue;
        }
        next.copy_needed(&walk.trial, &mut numbers);
        let (cost, least) = (next.cost(), best.cost());
        if cost <= walk.network.cost() || (cost <= least + MOST_UPHILL && walk.one_in(UPHILL_ODDS)) {
            std::mem::swap(&mut walk.network, &mut next);
            if cost < least {
                assert!(walk.network.signal(walk.network.result) == best.signal(best.result), "the rule has changed");
                best.clone_from(&walk.network);
            }
        }
    }
    best
}

struct Walk {
    network: Network,
    /// The gates after the move, in any order. Its signals are working space.
    trial: Network,
    random: fastrand::Rng,
    /// The signals that depend on the gate at hand, those that it may read, and those that are near it.
    is_affected: Vec<bool>,
    usable: Vec<u16>,
    near: Vec<u16>,
}

impl Walk {
    fn one_in(&mut self, odds: u32) -> bool {
        self.random.u32(..odds) == 0
    }

    /// Looks for another way to make one gate's signal, and says whether `trial` has one.
    #[inline(always)]
    fn find_move(&mut self) -> bool {
        let target = self.random.usize(INPUTS..self.network.signals.len());
        let (care, goal) = (self.care(target), self.network.signals[target]);
        let Self { network, trial, usable, near, is_affected, .. } = self;
        let is_usable = |&at: &usize| !is_affected[at] && (at >= INPUTS || !at.is_multiple_of(FORMS));
        usable.clear();
        usable.extend((0..network.signals.len()).filter(is_usable).map(|at| at as u16));
        trial.gates.clone_from(&network.gates);
        trial.result = network.result;
        let is_same = |signal: &u16| is_empty(&both(&care, &differences(&goal, network.signal(*signal))));
        if let Some(same) = if is_same(&0) { Some(0) } else { usable.iter().copied().find(is_same) } {
            let readers = trial.gates.iter_mut().flat_map(|gate| &mut gate.inputs).chain([&mut trial.result]);
            readers.filter(|input| usize::from(**input) == target).for_each(|input| *input = same);
            return true;
        }
        let old = network.gates[target - INPUTS];
        near.clear();
        for input in old.inputs {
            near.extend([input, input]);
            near.extend(network.gate(input).iter().flat_map(|gate| gate.inputs));
        }
        near.retain(|&signal| signal != 0);
        for _ in 0..TRIES {
            let added = self.one_in(NEW_GATE_ODDS).then(|| self.random_gate());
            let first = if let Some(gate) = added { self.network.push(gate) } else { self.pick() };
            let kept = [first, self.pick_third()];
            let found = self.complete(kept, &goal, &care, old).and_then(|gate| self.allowed(gate, &goal, &care));
            self.network.gates.truncate(self.trial.gates.len());
            self.network.signals.truncate(INPUTS + self.trial.gates.len());
            if let Some(gate) = found {
                self.trial.gates[target - INPUTS] = gate;
                self.trial.gates.extend(added);
                return true;
            }
        }
        false
    }

    /// The gate, or if its table is not allowed, another on the same inputs that does as well.
    #[inline(always)]
    fn allowed(&self, gate: Gate, goal: &Blocks, care: &Blocks) -> Option<Gate> {
        if self.network.arity != Arity::Chained {
            return Some(gate);
        }
        let inputs = gate.inputs.map(|input| self.network.signal(input));
        let mut gates = CHAINS.iter().map(|&(table, _)| Gate { table, ..gate });
        gates.find(|gate| is_empty(&both(care, &differences(goal, &gate.apply(inputs)))))
    }

    fn pick(&mut self) -> u16 {
        let pool = if self.near.is_empty() || self.one_in(FAR_ODDS) { &self.usable } else { &self.near };
        pool[self.random.usize(..pool.len())]
    }

    fn pick_third(&mut self) -> u16 {
        if self.network.arity == Arity::Two { 0 } else { self.pick() }
    }

    fn random_gate(&mut self) -> Gate {
        let table = match self.network.arity {
            Arity::Two => [AND, OR, XOR, AND_NOT][self.random.usize(..4)],
            Arity::Three => self.random.u8(..) & !1,
            Arity::Chained => CHAINS[self.random.usize(..CHAINS.len())].0,
        };
        Gate { inputs: [self.pick(), self.pick(), self.pick_third()], table }
    }

    /// The blocks in which a signal matters, and the empty one, in which it has to stay 0.
    #[inline(always)]
    fn care(&mut self, target: usize) -> Blocks {
        let Self { network, trial: Network { signals: flipped, .. }, is_affected, .. } = self;
        is_affected.clear();
        is_affected.resize(network.signals.len(), false);
        flipped.resize(network.signals.len(), [0; 8]);
        (flipped[target], is_affected[target]) = (network.signals[target].map(|word| !word), true);
        for (at, gate) in (INPUTS..).zip(&network.gates).skip(target - INPUTS + 1) {
            let inputs = gate.inputs.map(usize::from);
            if inputs.iter().any(|&input| is_affected[input]) {
                let value = |input| if is_affected[input] { &flipped[input] } else { &network.signals[input] };
                (flipped[at], is_affected[at]) = (gate.apply(inputs.map(value)), true);
            }
        }
        let mut care = differences(network.signal(network.result), &flipped[usize::from(network.result)]);
        care[0] |= 1;
        care
    }

    /// A gate unlike `old` that reads `kept` and at most one more signal, and gives `goal` in the blocks of `care`.
    #[inline(always)]
    fn complete(&mut self, kept: [u16; 2], goal: &Blocks, care: &Blocks, old: Gate) -> Option<Gate> {
        let network = &self.network;
        let [high, low] = split(care, network.signal(kept[1]));
        let (high, low) = (split(&high, network.signal(kept[0])), split(&low, network.signal(kept[0])));
        let (mut mixed, mut count, mut table) = ([(0, [0; 8]); 4], 0, 0);
        for (at, &part) in [&low[1], &low[0], &high[1], &high[0]].into_iter().enumerate() {
            let [on, off] = split(&part, goal);
            match [is_empty(&on), is_empty(&off)] {
                [false, false] => (mixed[count], count) = ((at, part), count + 1),
                [false, true] => table |= 0x11 << at,
                _ => {}
            }
        }
        let gate = |last: u16, table: u8| match network.arity {
            Arity::Three | Arity::Chained => Gate { inputs: [kept[0], kept[1], last], table },
            Arity::Two => Gate { inputs: [kept[0], last, 0], table: (table & 3 | table >> 2 & 12) * 0x11 },
        };
        if count == 0 {
            return Some(gate(0, table));
        }
        let (before, after) = self.usable.split_at(self.random.usize(..self.usable.len()));
        let is_old = kept.iter().all(|signal| *signal == 0 || old.inputs.contains(signal));
        for signals in [after, before] {
            'signals: for &last in signals {
                // Where the kept inputs leave the goal open, the last must be the goal or its complement.
                let (unlike, mut table) = (differences(goal, network.signal(last)), table);
                for (at, part) in &mixed[..count] {
                    let unlike = both(&unlike, part);
                    let (is_goal, is_complement) = (is_empty(&unlike), is_empty(&differences(&unlike, part)));
                    if !(is_goal | is_complement) {
                        continue 'signals;
                    }
                    table |= if is_goal { 0x10 } else { 1 } << at;
                }
                if !is_old || !old.inputs.contains(&last) {
                    return Some(gate(last, table));
                }
            }
        }
        None
    }
}
