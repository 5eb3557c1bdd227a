//! A plain cell-by-cell stepper, the reference that the hashlife engine is held to.
//!
//! It shares no code with the engine, and reads the rule's text for itself. It is written to be checked by eye:
//! every cell near a live one gathers its neighbours and asks the rule, in every generation.
//!
//! ```
//! use hashlife_naive::{Cells, Stepper};
//!
//! let blinker = Cells::from([((-1, 0), 1), ((0, 0), 1), ((1, 0), 1)]);
//! let turned = Stepper::new("B3/S23")?.advance(&blinker, false, 1);
//! assert_eq!(turned, Cells::from([((0, -1), 1), ((0, 0), 1), ((0, 1), 1)]));
//! # Ok::<(), hashlife_naive::Error>(())
//! ```

mod grid;
mod two_state;

mod extended;
mod ranged;
mod rule_file;
mod von_neumann;

mod rule;

use std::collections::BTreeMap;
use std::fmt;

use ahash::AHashMap;

use grid::Grid;
use ranged::Ranged;
use rule::Rule;

/// The state of each cell (x, y) that is not 0, with y downward.
///
/// In a B0 rule these are the cells that differ from the background, as Golly shows them.
pub type Cells = BTreeMap<(i64, i64), u8>;

type Plane = AHashMap<(i64, i64), u8>;

/// A cell and its eight neighbours, in reading order.
type Block = [u8; 9];

const OFFSETS: [(i64, i64); 9] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// A rule that the stepper cannot read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the naive stepper cannot read the rule {:?}", self.0)
    }
}

impl std::error::Error for Error {}

/// Steps cells in one rule.
#[derive(Clone, Debug)]
pub struct Stepper {
    /// They take turns, from generation 0.
    phases: Vec<Phase>,
    grid: Grid,
}

#[derive(Clone, Debug)]
enum Phase {
    Near(Rule),
    Far(Ranged),
}

impl Stepper {
    /// A stepper for a rule in Golly's canonical spelling, such as `B2-a/S12`, `345/2/4` or `LifeHistory:T30,20`.
    pub fn new(rule: &str) -> Result<Self, Error> {
        Self::build(rule, |text| Rule::parse(text).map(Phase::Near).or_else(|| Ranged::parse(text).map(Phase::Far)))
    }

    /// A stepper for the text of a Golly `.rule` file. `rule` is its name, with a grid suffix if it has one.
    pub fn with_rule_file(rule: &str, text: &str) -> Result<Self, Error> {
        Self::build(rule, |_| rule_file::RuleFile::parse(text).map(Rule::File).map(Phase::Near))
    }

    fn build(text: &str, parse: impl Fn(&str) -> Option<Phase>) -> Result<Self, Error> {
        let (name, grid) = text.split_once(':').unwrap_or((text, "P0,0"));
        let phases: Option<_> = name.splitn(2, '|').map(parse).collect();
        let (phases, grid) = phases.zip(Grid::parse(grid)).ok_or_else(|| Error(text.to_owned()))?;
        Ok(Self { phases, grid })
    }

    /// The cells after some generations. The parity of the first matters only in a B0 rule without S8, and where
    /// two rules alternate.
    ///
    /// The cells must lie on the rule's grid, and stay clear of the limits of `i64`.
    pub fn advance(&self, cells: &Cells, first_generation_is_odd: bool, generations: u64) -> Cells {
        let mut cells: AHashMap<_, _> = cells.iter().map(|(&at, &state)| (at, state)).collect();
        // Searching a rule table is slow, and patterns repeat their blocks.
        let mut answers = AHashMap::new();
        let mut odd = first_generation_is_odd;
        for _ in 0..generations {
            cells = match &self.phases[usize::from(odd) % self.phases.len()] {
                Phase::Far(rule) => rule.step(&cells, &self.grid, odd),
                Phase::Near(rule) => {
                    let next = |block: Block| match rule {
                        Rule::File(_) => *answers.entry(block).or_insert_with(|| rule.next(block, odd)),
                        _ => rule.next(block, odd),
                    };
                    let blocks = self.blocks(&cells);
                    let states = blocks.values().copied().map(next);
                    blocks.keys().copied().zip(states).filter(|&(_, state)| state != 0).collect()
                }
            };
            odd = !odd;
        }
        cells.into_iter().filter(|&(_, state)| state != 0).collect()
    }

    /// The block around each cell that has anything in it.
    fn blocks(&self, cells: &Plane) -> AHashMap<(i64, i64), Block> {
        let mut blocks = AHashMap::<_, Block>::with_capacity(4 * cells.len());
        for (&(x, y), &state) in cells {
            for (i, (dx, dy)) in OFFSETS.into_iter().enumerate() {
                if let Some(neighbor) = self.grid.cell_at(x - dx, y - dy) {
                    blocks.entry(neighbor).or_default()[i] = state;
                }
            }
        }
        // A twisted join changes the direction in which a neighbour lies, so cells on an edge look for themselves.
        for (&(x, y), block) in blocks.iter_mut().filter(|((x, y), _)| self.grid.is_on_edge(*x, *y)) {
            let state_at = |(dx, dy)| cells.get(&self.grid.cell_at(x + dx, y + dy)?).copied();
            *block = OFFSETS.map(|offset| state_at(offset).unwrap_or(0));
        }
        blocks
    }
}
