//! Finds the first case of a table that fits a block, and compiles that search into a decision diagram.
//!
//! A case has a *slot* for each cell. The cells are read in order, and each takes a slot that accepts its state: the
//! next one, or under `permute` any that is left. So the 40,320 orders of eight neighbours are never spelled out.

use std::sync::Arc;

use ahash::AHashMap;

use super::{Block, Diagram};

/// The index of a set of states.
pub(super) type SetId = u32;

/// How many words of case sets a compilation may work through. This bounds its time.
const BUDGET: usize = 1 << 24;

/// One transition with nothing left to expand: a set of states for each slot, and the result.
pub(super) struct Case {
    inputs: [SetId; 9],
    /// The slots that may be taken while the one before is not.
    loose: u16,
    result: u8,
}

impl Case {
    pub(super) fn new(center: SetId, ring: &[SetId], result: u8) -> Self {
        let mut inputs = [center; 9];
        inputs[1..=ring.len()].copy_from_slice(ring);
        Self { inputs, loose: 0, result }
    }

    /// The case for these neighbours in any order. Equal sets are taken from the first, which spares trying each.
    pub(super) fn permuted(center: SetId, ring: &[SetId], result: u8) -> Self {
        let mut case = Self::new(center, ring, result);
        case.inputs[1..=ring.len()].sort_unstable();
        case.loose = (2..=ring.len()).map(|slot| u16::from(case.inputs[slot] != case.inputs[slot - 1]) << slot).sum();
        case
    }
}

/// A table as bit sets of its cases. Some case fits every block.
#[derive(Clone)]
pub(crate) struct Matcher {
    cells: &'static [usize],
    states: usize,
    /// The length of a set of cases.
    words: usize,
    /// For each input and state, the cases that accept it.
    accepting: Arc<Vec<u64>>,
    /// For each word, and in it each slot, the cases in which that is loose.
    loose: Arc<[[u64; 9]]>,
    results: Arc<[u8]>,
}

impl Matcher {
    pub(super) fn new(cells: &'static [usize], states: usize, sets: &[Vec<u8>], cases: &[Case]) -> Self {
        let words = cases.len().div_ceil(64);
        let mut accepting = vec![0; cells.len() * states * words];
        for (word, cases) in cases.chunks(64).enumerate() {
            for input in 0..cells.len() {
                // Neighbouring cases mostly share their sets, so each set is spread over its states once a word.
                let mut users = AHashMap::<SetId, u64>::new();
                (0..).zip(cases).for_each(|(bit, case)| *users.entry(case.inputs[input]).or_default() |= 1 << bit);
                for (set, bits) in users {
                    for &state in &sets[set as usize] {
                        accepting[(input * states + usize::from(state)) * words + word] |= bits;
                    }
                }
            }
        }
        let having =
            |cases: &[Case], slot| (0..).zip(cases).map(|(bit, c)| u64::from(c.loose >> slot & 1) << bit).sum();
        let loose = cases.chunks(64).map(|cases| std::array::from_fn(|slot| having(cases, slot))).collect();
        let results = cases.iter().map(|case| case.result).collect();
        Self { cells, states, words, accepting: Arc::new(accepting), loose, results }
    }

    /// The most memory that a list of `cases`, as it grows, and their matcher take together.
    pub(super) fn bytes_to_build(inputs: usize, states: usize, cases: usize) -> u64 {
        (2 * cases * size_of::<Case>() + cases.div_ceil(64) * (inputs * states + 9) * 8 + cases) as u64
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.accepting[..]) + size_of_val(&self.loose[..]) + self.results.len()
    }

    fn accepting(&self, input: usize, state: usize) -> &[u64] {
        &self.accepting[(input * self.states + state) * self.words..][..self.words]
    }

    /// What becomes of a partial fit when the next cell is in this state.
    fn extend(&self, Fit { word, taken, cases }: Fit, state: usize) -> impl Iterator<Item = Fit> {
        let (word_at, next) = (word as usize, taken.trailing_ones() as usize);
        let is_ordered = taken == 0 || self.loose[word_at] == [0; 9];
        let slots =
            (next..if is_ordered { next + 1 } else { self.cells.len() }).filter(move |slot| taken >> slot & 1 == 0);
        let fits = slots.map(move |slot| {
            let may = if slot == next || taken >> (slot - 1) & 1 == 1 { !0 } else { self.loose[word_at][slot] };
            Fit { word, taken: taken | 1 << slot, cases: cases & may & self.accepting(slot, state)[word_at] }
        });
        fits.filter(|fit| fit.cases != 0)
    }

    /// The cases of a partial fit that the remaining cells complete.
    fn complete(&self, fit: Fit, block: &Block) -> u64 {
        let Some(&cell) = self.cells.get(fit.taken.count_ones() as usize) else { return fit.cases };
        self.extend(fit, block[cell].into())
            .fold(0, |found, fit| found | if fit.cases & !found == 0 { 0 } else { self.complete(fit, block) })
    }

    pub(crate) fn next(&self, block: &Block) -> u8 {
        let mut sets = [self.accepting(0, block[4].into()); 9];
        for (input, &cell) in self.cells.iter().enumerate() {
            sets[input] = self.accepting(input, block[cell].into());
        }
        let fitting = |word: usize| match sets[0][word] {
            cases if cases != 0 && self.loose[word] != [0; 9] => {
                self.complete(Fit { word: word as u32, taken: 1, cases }, block)
            }
            _ => sets.iter().fold(!0, |all, set| all & set[word]),
        };
        let mut words = (0..self.words).map(|word| (word, fitting(word)));
        let (word, bits) = words.find(|&(_, bits)| bits != 0).expect("the last cases fit anything");
        self.results[word * 64 + bits.trailing_zeros() as usize]
    }

    /// The same function as a diagram, unless that takes too long, or more than `memory` bytes to make.
    pub(super) fn to_diagram(&self, memory: u64) -> Option<Diagram> {
        let inputs = self.cells.len();
        let accepts_all = |word: usize, slot| match slot < inputs {
            true => (0..self.states).fold(!0, |all, state| all & self.accepting(slot, state)[word]),
            false => !0,
        };
        let open = (0..self.words).map(|word| std::array::from_fn(|slot| accepts_all(word, slot))).collect();
        let mut compiler = Compiler {
            matcher: self,
            open,
            compiled: vec![AHashMap::new(); inputs],
            nodes: AHashMap::new(),
            entries: Vec::new(),
            budget: BUDGET,
            memory,
        };
        let everything: Vec<_> = (0..self.words as u32).map(|word| Fit { word, taken: 0, cases: !0 }).collect();
        let root = compiler.node(0, &everything)?;
        Some(Diagram { order: self.cells.to_vec(), entries: compiler.entries.into(), root })
    }
}

/// Those of one word's cases that fit the cells read so far, in these slots.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Fit {
    word: u32,
    taken: u16,
    cases: u64,
}

/// In order of their words and slots. None is empty.
type Cases = [Fit];

/// The subset construction: a node stands for the cases that fit the inputs read so far.
struct Compiler<'a> {
    matcher: &'a Matcher,
    /// For each word, and in it each slot, the cases that accept anything there.
    open: Vec<[u64; 9]>,
    compiled: Vec<AHashMap<Box<Cases>, u32>>,
    nodes: AHashMap<Vec<u32>, u32>,
    entries: Vec<u32>,
    budget: usize,
    memory: u64,
}

impl Compiler<'_> {
    fn node(&mut self, input: usize, cases: &Cases) -> Option<u32> {
        let matcher = self.matcher;
        if input == matcher.cells.len() {
            return Some(
                matcher.results[cases[0].word as usize * 64 + cases[0].cases.trailing_zeros() as usize].into(),
            );
        }
        if let Some(&node) = self.compiled[input].get(cases) {
            return Some(node);
        }
        self.budget = self.budget.checked_sub((cases.len() + 4) * matcher.states)?;

        let mut children = Vec::with_capacity(matcher.states);
        let mut remaining = Vec::with_capacity(cases.len());
        for state in 0..matcher.states {
            self.narrow(cases, state, &mut remaining);
            children.push(self.node(input + 1, &remaining)?);
        }
        let known = self.entries.len();
        let node = *self.nodes.entry(children).or_insert_with_key(|children| {
            self.entries.extend(children);
            (self.entries.len() - children.len()) as u32
        });
        // A node's entries are in the list, which has an old copy while it grows, and in the key of its table.
        let added = 128 + size_of_val(cases) + 12 * (self.entries.len() - known);
        self.memory = self.memory.checked_sub(added as u64)?;
        self.compiled[input].insert(cases.into(), node);
        Some(node)
    }

    /// Those of `cases` that can still be the first to fit once the next cell is known to be in `state`.
    fn narrow(&self, cases: &Cases, state: usize, remaining: &mut Vec<Fit>) {
        remaining.clear();
        for word in cases.chunk_by(|a, b| a.word == b.word) {
            let first = remaining.len();
            for fit in word.iter().flat_map(|&fit| self.matcher.extend(fit, state)) {
                match remaining[first..].binary_search_by_key(&fit.taken, |fit| fit.taken) {
                    Ok(at) => remaining[first + at].cases |= fit.cases,
                    Err(at) => remaining.insert(first + at, fit),
                }
            }
            // A case whose other slots accept anything hides all later ones.
            let certain = remaining[first..].iter().fold(0, |certain, fit| {
                let left = (0..9).filter(|slot| fit.taken >> slot & 1 == 0);
                certain | left.fold(fit.cases, |cases, slot| cases & self.open[fit.word as usize][slot])
            });
            if certain != 0 {
                remaining[first..].iter_mut().for_each(|fit| fit.cases &= certain ^ (certain - 1));
                remaining.retain(|fit| fit.cases != 0);
                return;
            }
        }
    }
}
