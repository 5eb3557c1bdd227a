//! Gives each signal of a network a numbered slot. The first slots are registers, so the busiest signals choose first.

use crate::kernel::circuit::network::{FORMS, Gate, INPUTS, Network};

pub(super) struct Slots {
    /// For each signal, its slot in each of three turns of the loop. A form that is kept stays in its slot, while its row
    /// goes from being the one below to being the one above.
    slots: Vec<Option<[usize; 3]>>,
    pub count: usize,
}

/// The forms of the row below, each with its gate if it has one, and then the network's own gates.
pub(super) fn instructions(network: &Network) -> impl Iterator<Item = (u16, Option<Gate>)> {
    let (forms, gates, below) = (network.forms(), network.arity.forms(), 2 * FORMS);
    let form = move |form: usize| {
        let gate = gates.get((form + gates.len()).wrapping_sub(FORMS));
        let input = |form| if form == 0 { 0 } else { below as u16 + form };
        ((below + form) as u16, gate.map(|&gate| Gate { inputs: gate.inputs.map(input), ..gate }))
    };
    let own = (INPUTS as u16..).zip(network.gates.iter().copied().map(Some));
    (0..FORMS).filter(move |form| forms >> form & 1 == 1).map(form).chain(own)
}

impl Slots {
    pub fn new(network: &Network, registers: usize) -> Self {
        let (len, below) = (network.signals.len(), 2 * FORMS);
        // A signal is made at the time of its own number. The cell is read until its neighbours have been made.
        let (mut last, mut reads) = ((1..=len).collect::<Vec<_>>(), vec![1; len]);
        last[below + 1] = below + 3;
        let readers = instructions(network).filter_map(|(signal, gate)| Some((usize::from(signal), gate?.inputs)));
        for (reader, inputs) in readers.chain([(len, [network.result; 3])]) {
            for input in inputs.map(usize::from) {
                (last[input], reads[input]) = (reader, reads[input] + 1);
            }
        }
        let is_kept = |signal: usize| signal < INPUTS && reads[signal - FORMS] + reads[signal - below] > 2;
        let span = |signal| if is_kept(signal) { 0..len } else { signal..last[signal] };
        let worth = |signal: usize| match is_kept(signal) {
            true => {
                (reads[signal] + reads[signal - FORMS] + reads[signal - below] - 2) as f32
                    / (3 * len - 3 * below) as f32
            }
            false => (reads[signal] + 1) as f32 / span(signal).len() as f32,
        };
        let mut order: Vec<usize> = instructions(network).map(|(signal, _)| signal.into()).collect();
        order.sort_by(|&a, &b| worth(b).total_cmp(&worth(a)));

        let (mut slots, mut taken) = (vec![None::<[usize; 3]>; len], Vec::<Vec<bool>>::new());
        for signal in order {
            // An instruction with three inputs overwrites one of them, so sharing a slot saves a copy.
            let inputs = network.gate(signal as u16).into_iter().flat_map(|gate| gate.inputs).map(usize::from);
            let related: Vec<_> = inputs
                .chain((last[signal] < len).then_some(last[signal]))
                .filter_map(|other| Some(slots[other]?[0]))
                .collect();
            let mut take = || {
                let is_free = |&slot: &usize| taken.get(slot).is_some_and(|taken| !taken[span(signal)].contains(&true));
                let slot = related
                    .iter()
                    .copied()
                    .filter(|&slot| slot < registers)
                    .chain(0..taken.len())
                    .find(is_free)
                    .unwrap_or(taken.len());
                taken.resize(taken.len().max(slot + 1), vec![false; len]);
                taken[slot][span(signal)].fill(true);
                slot
            };
            if is_kept(signal) {
                let ring = [take(), take(), take()];
                for row in 0..3 {
                    slots[signal - below + row * FORMS] = Some([0, 1, 2].map(|turn| ring[(row + turn) % 3]));
                }
            } else {
                slots[signal] = Some([take(); 3]);
            }
        }
        Self { slots, count: taken.len() }
    }

    pub fn of(&self, signal: u16, turn: usize) -> usize {
        self.slots[usize::from(signal)].expect("a signal that is read has been made")[turn]
    }
}
