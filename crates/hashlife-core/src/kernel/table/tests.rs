//! Holds the kernel to the plain walk of the rule's function, a cell at a time, on every instruction set.

use fastrand::Rng;

use super::TableKernel;
use crate::Rule;
use crate::kernel::{Board, InstructionSet, Kernel, Leaves, Sheets};
use crate::rule::{Diagram, Family, Function, Neighborhood};

/// Rows of states.
type Cells = Vec<Vec<u8>>;

struct Subject {
    function: Function,
    states: u16,
    neighborhood: Neighborhood,
    /// The states of which a still background is made.
    still: Vec<u8>,
}

impl Subject {
    fn of_rule(rule: &Rule, still: &[u8]) -> Self {
        let function = match rule.family() {
            Family::VonNeumann(variant) => variant.function(),
            Family::File(file) => file.function().clone(),
            _ => unreachable!("{rule} is no table"),
        };
        Self { function, states: rule.states(), neighborhood: rule.neighborhood(), still: still.to_vec() }
    }

    /// A diagram with `width` nodes in each layer, whose states fall into at most `classes` there.
    fn random(rng: &mut Rng, order: &[usize], states: usize, width: usize, classes: usize) -> Self {
        let mut entries = Vec::new();
        for layer in 0..order.len() {
            let class_of = Vec::from_iter((0..states).map(|state| state.min(1) * rng.usize(..classes)));
            for node in 0..width {
                let mut children =
                    Vec::from_iter((0..classes).map(|_| rng.usize(..if layer == 0 { states } else { width })));
                // Empty space stays empty.
                children[0] *= node.min(1);
                let entry = |child| if layer == 0 { child } else { ((layer - 1) * width + child) * states };
                entries.extend(class_of.iter().map(|&class| entry(children[class]) as u32));
            }
        }
        let root = ((order.len() - 1) * width * states) as u32;
        let function = Function::Diagram(Diagram { order: order.to_vec(), entries: entries.into(), root });
        let neighborhood = if order.len() > 5 { Neighborhood::Moore } else { Neighborhood::VonNeumann };
        Self { function, states: states as u16, neighborhood, still: vec![0] }
    }

    /// For each instruction set: the usual kernel, one that takes all strips through the layers, and one that takes none.
    fn kernels(&self) -> Vec<TableKernel> {
        let kernel = |(set, break_even)| {
            let mut kernel = TableKernel::new(&self.function, self.states, self.neighborhood, set);
            if let (Some(layers), Some(break_even)) = (&mut kernel.tables.layers, break_even) {
                layers.break_even = break_even;
            }
            kernel
        };
        InstructionSet::available()
            .into_iter()
            .flat_map(|set| [None, Some(0), Some(64)].map(|at| (set, at)))
            .map(kernel)
            .collect()
    }

    /// A still background, with from hardly any to all of its cells in any state.
    fn soup(&self, rng: &mut Rng, side: usize) -> Cells {
        let rarity = [1, 8, side * side / 8, side * side / 2][rng.usize(..4)];
        let mut cell = || match rng.usize(..rarity) {
            0 => rng.u16(..self.states) as u8,
            _ => self.still[rng.usize(..self.still.len())],
        };
        (0..side).map(|_| (0..side).map(|_| cell()).collect()).collect()
    }

    /// The outermost cells stay as they are.
    fn after(&self, mut cells: Cells, generations: usize) -> Cells {
        for _ in 0..generations {
            let (old, inner) = (cells.clone(), 1..cells.len() - 1);
            for (x, y) in inner.clone().flat_map(|y| inner.clone().map(move |x| (x, y))) {
                cells[y][x] = self.function.next(&std::array::from_fn(|at| old[y + at / 3 - 1][x + at % 3 - 1]));
            }
        }
        cells
    }

    fn check(&self, rng: &mut Rng) {
        let kernels = self.kernels();
        for generations in 1..=4 {
            self.check_squares(rng, &kernels, generations);
        }
        self.check_boards(rng, &kernels, 8);
        let generations = rng.usize(..8);
        self.check_boards(rng, &kernels, generations);
    }

    fn check_squares(&self, rng: &mut Rng, kernels: &[TableKernel], generations: usize) {
        let layout = kernels[0].layout();
        let leaf = |cells: &Cells, (left, top): (usize, usize)| {
            let mut leaf = vec![0; layout.words()];
            (0..64).for_each(|at| layout.fill(&mut leaf, at / 8, 1 << (at % 8), cells[top + at / 8][left + at % 8]));
            leaf
        };
        let soups = Vec::from_iter((0..rng.usize(1..=Sheets::COUNT)).map(|_| self.soup(rng, 16)));
        let leaves = Vec::from_iter(soups.iter().map(|soup| [(0, 0), (8, 0), (0, 8), (8, 8)].map(|at| leaf(soup, at))));
        let squares: Vec<Leaves<'_>> = leaves.iter().map(|four| four.each_ref().map(|leaf| &leaf[..])).collect();
        let expected = Vec::from_iter(soups.into_iter().flat_map(|soup| leaf(&self.after(soup, generations), (4, 4))));
        for (number, kernel) in kernels.iter().enumerate() {
            let mut out = vec![u32::MAX; expected.len()];
            kernel.advance(&squares, generations, false, &mut Sheets::default(), &mut out);
            assert!(out == expected, "kernel {number}, {} states, {generations} generations", self.states);
        }
    }

    fn check_boards(&self, rng: &mut Rng, kernels: &[TableKernel], generations: usize) {
        let (planes, side, end) = (kernels[0].layout().planes(), generations, rng.usize(generations..20));
        let boards = |cells: Cells| {
            let row = move |plane, y: usize| (0..64).map(|x| u64::from(cells[y][x] >> plane & 1_u8) << x).sum();
            (0..planes).map(move |plane| Board(std::array::from_fn(|y| row(plane, y))))
        };
        let middles = |boards: &[Board]| {
            Vec::from_iter(boards.iter().flat_map(|board| &board.0[end..64 - end]).map(|row| row >> side << (2 * side)))
        };
        let soups = [(); 3].map(|()| self.soup(rng, 64));
        let start = Vec::from_iter(soups.iter().cloned().flat_map(boards));
        let expected = Vec::from_iter(soups.into_iter().flat_map(|soup| boards(self.after(soup, generations))));
        for (number, kernel) in kernels.iter().enumerate() {
            let mut boards = start.clone();
            kernel.evolve(&mut boards, end, generations, false, None);
            assert!(middles(&boards) == middles(&expected), "kernel {number}, {} states", self.states);
        }
    }
}

const ORDERS: [&[usize]; 6] = [
    &[1, 3, 5, 7, 4],
    &[4, 1, 5, 7, 3],
    &[0, 2, 6, 8, 1, 3, 5, 7, 4],
    &[4, 1, 2, 5, 8, 7, 6, 3, 0],
    &[4, 1, 5, 8, 7, 3, 0],
    &[4, 3, 5],
];

#[test]
fn diagrams_of_every_size_and_neighborhood_step_as_a_plain_walk_does() {
    let rng = &mut Rng::with_seed(1);
    // Layers that fill part of a page, that just fit in pages and bytes, and that do not. The last two need long entries.
    let sizes = [
        (3, 2, 3),
        (5, 33, 5),
        (9, 190, 9),
        (16, 256, 16),
        (17, 9, 17),
        (40, 300, 3),
        (64, 100, 64),
        (129, 3, 128),
        (256, 40, 2),
        (256, 256, 256),
        (200, 400, 9),
    ];
    for (number, (states, width, classes)) in sizes.into_iter().enumerate() {
        for order in [0, 2, 4].map(|first| ORDERS[first + number % 2]) {
            Subject::random(rng, order, states, width, classes).check(rng);
        }
    }
}

#[test]
fn signals_in_wires_at_rest_are_not_missed() {
    let rng = &mut Rng::with_seed(2);
    for name in ["JvN29", "Nobili32", "Hutton32"] {
        let subject = Subject::of_rule(&name.parse().unwrap(), &[0, 9, 10, 11, 12, 17, 18, 19, 20, 25]);
        (0..3).for_each(|_| subject.check(rng));
    }
}

#[test]
fn tables_step_alike_with_a_diagram_and_without() {
    let rng = &mut Rng::with_seed(3);
    for (neighborhood, neighbors) in [("Moore", 8), ("vonNeumann", 4), ("hexagonal", 6), ("oneDimensional", 2)] {
        // State 2 runs along state 1 from any side, and leaves state 3 behind.
        let mut text = format!("@RULE Wires\n@TABLE\nn_states:4\nneighborhood:{neighborhood}\nsymmetries:permute\n");
        text.extend((0..neighbors).map(|at| format!("var a{at}={{0,1,2,3}}\n")));
        let others = String::from_iter((1..neighbors).map(|at| format!("a{at},")));
        text += &format!("1,2,{others}2\n2,a0,{others}3\n3,a0,{others}1\n");
        let with = |memory| Subject::of_rule(&Rule::from_rule_file_within(&text, memory).unwrap(), &[0, 1]);
        let is_plain = |subject: &Subject| matches!(subject.function, Function::Matcher(_));
        let subjects = [with(u64::MAX), with(2000)];
        assert_eq!(subjects.each_ref().map(is_plain), [false, true]);
        subjects.iter().for_each(|subject| subject.check(rng));
    }
}
