//! Rules: what they are called, and what they do to a cell.
//!
//! A [`Rule`] is a family, which gives a cell's next state, on a [`Grid`], which says who its neighbours are.
//! Nothing here steps a pattern: `kernel::select` turns a rule into the code that does.

mod aliases;
mod colors;
mod error;
mod family;
mod file;
mod grid;
mod hensel;
mod map;
mod names;
mod notation;
mod orientation;
mod ranged;
mod state_names;
#[cfg(test)]
mod tests;
mod transitions;
mod von_neumann;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

pub use error::RuleError;
pub(crate) use family::{Extension, Family};
pub(crate) use file::{Diagram, Function, RuleFile};
pub use grid::Grid;
pub use orientation::{Orientation, Symmetry};
pub(crate) use ranged::{Counts, Ranged};
pub(crate) use transitions::{CENTER, Transitions};
pub use transitions::{Neighborhood, Tiling};
pub(crate) use von_neumann::VonNeumann;

/// A cellular automaton and the grid it runs on. Clones are cheap.
///
/// It parses from any usual spelling and prints in Golly's. The default is Conway's Life.
///
/// ```
/// use hashlife_core::Rule;
///
/// let highlife: Rule = "23/36".parse()?;
/// assert_eq!(highlife.to_string(), "B36/S23");
/// assert_eq!("B2/S345/C4:t100".parse::<Rule>()?.to_string(), "345/2/4:T100,100");
/// # Ok::<(), hashlife_core::RuleError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rule {
    automaton: Arc<Automaton>,
    grid: Grid,
}

/// A rule without its grid.
#[derive(PartialEq, Eq, Hash)]
struct Automaton {
    name: String,
    neighborhood: Neighborhood,
    family: Family,
}

impl Rule {
    fn unbounded(automaton: Automaton) -> Self {
        Self { automaton: Arc::new(automaton), grid: Grid::default() }
    }

    /// Reads the text of a Golly `.rule` file: `@RULE`, the first `@TABLE` or `@TREE`, `@COLORS` and `@NAMES`.
    pub fn from_rule_file(text: &str) -> Result<Self, RuleError> {
        Self::from_rule_file_within(text, crate::default_memory_limit())
    }

    /// [`Self::from_rule_file`] in at most `memory` bytes, where the default is the [usual limit](crate::default_memory_limit).
    pub fn from_rule_file_within(text: &str, memory: u64) -> Result<Self, RuleError> {
        file::parse(text, memory).map(Self::unbounded)
    }

    /// The two-state rule in which a cell is next alive wherever `alive` says so, under its simplest name.
    ///
    /// `alive` is asked about each of the 512 blocks of 3×3 cells, numbered as in [`Rule::transition`].
    ///
    /// ```
    /// let seeds = hashlife_core::Rule::from_transitions(|block| block & 16 == 0 && block.count_ones() == 2);
    /// assert_eq!(seeds.to_string(), "B2/S");
    /// ```
    pub fn from_transitions(alive: impl FnMut(u16) -> bool) -> Self {
        Self::unbounded(names::simplest(Transitions::from_fn(alive)))
    }

    /// Whether the centre of a 3×3 block is next alive, or `None` unless the rule has two states, a
    /// [reach](Rule::reach) of 1, and does the same in every generation.
    ///
    /// The low nine bits of `block` are its cells in reading order: north-west is 256, the centre 16, south-east 1.
    pub fn transition(&self, block: u16) -> Option<bool> {
        self.two_state().map(|transitions| transitions.get(block % 512))
    }

    /// [`Self::transition`] for cells as patterns hold them, which is as differences from the [background](Self::background)
    /// of such a generation. Empty space stays empty in it, even under B0.
    pub fn relative_transitions(&self, odd_generation: bool) -> Option<[bool; 512]> {
        let relative = self.two_state()?.relative(odd_generation);
        Some(std::array::from_fn(|block| relative.get(block as u16)))
    }

    /// The same rule on another grid. Larger than Life enlarges each side to at least twice its range, as Golly does,
    /// and runs only on a plane or a plain torus.
    #[must_use]
    pub fn with_grid(&self, grid: Grid) -> Self {
        let least_side = self.ranged().into_iter().flatten().map(Ranged::least_side).max();
        Self { automaton: Arc::clone(&self.automaton), grid: least_side.map_or(grid, |side| grid.enlarged(side)) }
    }

    /// The grid: the infinite plane, unless the rule has a suffix such as `:T30,20`.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The cells that count as neighbours. Beyond range 1, the one of these shapes that is most like theirs.
    pub fn neighborhood(&self) -> Neighborhood {
        self.automaton.neighborhood
    }

    /// The shape of its cells.
    pub fn tiling(&self) -> Tiling {
        match self.ranged() {
            Some([ranged, _]) => ranged.tiling(),
            None if self.neighborhood() == Neighborhood::Hexagonal => Tiling::Hexagonal,
            None => Tiling::Square,
        }
    }

    /// How far a cell sees along either axis, which is how far anything can travel in a generation.
    pub fn reach(&self) -> u32 {
        self.ranged().map_or(1, |[even, odd]| even.reach().max(odd.reach()))
    }

    /// Whether a pattern's future depends on the parity of its generation.
    pub fn alternates(&self) -> bool {
        self.hides_its_phase() || self.background(false) != self.background(true)
    }

    /// Whether it is `A|B`. It then alternates, but unlike under B0 nothing in the cells shows which phase it is in.
    pub fn hides_its_phase(&self) -> bool {
        matches!(self.family(), Family::Alternating(_))
    }

    /// The number of states, from 2 to 256.
    pub fn states(&self) -> u16 {
        self.family().states()
    }

    /// Whether a state counts as alive: the odd ones in a `History` or `Super` rule, all but 0 in WireWorld, von
    /// Neumann's rules and rule files, and otherwise 1.
    pub fn is_live(&self, state: u8) -> bool {
        match self.family() {
            Family::Extended(_, Extension::History | Extension::Super) => state % 2 == 1,
            Family::WireWorld | Family::VonNeumann(_) | Family::File(_) | Family::TwoState(_) => state != 0,
            _ => state == 1,
        }
    }

    /// Whether the states from 2 up are those of dying cells, as in Generations and Larger than Life.
    pub fn has_dying_states(&self) -> bool {
        self.states() > 2 && matches!(self.family().phase(false), Family::Generations { .. } | Family::Ranged(_))
    }

    /// The two-state rule, on the same grid, that a `History`, `Super` or `Investigator` rule extends.
    ///
    /// A pattern's [live](Rule::is_live) cells follow that rule if all its states are [markers](Rule::is_marker).
    pub fn without_history(&self) -> Option<Self> {
        let Family::Extended(transitions, _) = self.family() else { return None };
        Some(Self::unbounded(names::simplest(*transitions)).with_grid(self.grid))
    }

    /// Whether this is a `History`, `Super` or `Investigator` rule in which the state acts only by being alive or dead.
    pub fn is_marker(&self, state: u8) -> bool {
        match self.family() {
            Family::Extended(_, Extension::Investigator) => state < 2,
            Family::Extended(..) => state != 6,
            _ => false,
        }
    }

    /// The true state of empty space, which is 1 only in a B0 rule: always with S8, at odd generations without.
    ///
    /// Patterns hold their differences from it, as Golly shows them.
    pub fn background(&self, odd_generation: bool) -> u8 {
        self.family().background(odd_generation).into()
    }

    /// A state's red, green and blue, from `@COLORS` or the family's custom.
    ///
    /// `None` leaves the choice to the viewer, as for two-state rules and usually for state 0.
    pub fn color(&self, state: u8) -> Option<[u8; 3]> {
        colors::of(self, state)
    }

    /// A state's name: from a rule file's `@NAMES`, or the usual one in a built-in rule.
    pub fn state_name(&self, state: u8) -> Option<&str> {
        state_names::of(self, state)
    }

    /// The text that [`Rule::from_rule_file`] read, if that is where the rule came from.
    pub fn rule_file(&self) -> Option<&str> {
        match self.family() {
            Family::File(file) => Some(file.text()),
            _ => None,
        }
    }

    /// The memory that its compiled table takes.
    pub(crate) fn bytes(&self) -> usize {
        match self.family() {
            Family::File(file) => file.text().len() + file.function().bytes(),
            _ => 0,
        }
    }

    pub(crate) fn family(&self) -> &Family {
        &self.automaton.family
    }

    /// The transitions of a 3×3 rule with two states, whichever family it was written in.
    pub(crate) fn two_state(&self) -> Option<&Transitions> {
        self.family().transitions().filter(|_| self.states() == 2)
    }

    /// The rule for even generations and that for odd ones, if they are written as Larger than Life.
    pub(crate) fn ranged(&self) -> Option<[&Ranged; 2]> {
        match [false, true].map(|odd| self.family().phase(odd)) {
            [Family::Ranged(even), Family::Ranged(odd)] => Some([even, odd]),
            _ => None,
        }
    }

    /// Refuses a grid that the family does not run on.
    pub(crate) fn check_grid(&self) -> Result<(), RuleError> {
        let family = match self.ranged() {
            Some(_) if !self.grid.is_plain() => "twisted or shifted Larger than Life",
            Some(_) if self.tiling() == Tiling::Triangular && self.grid.joins_an_odd_side() => "odd triangular torus",
            _ => return Ok(()),
        };
        Err(RuleError::unsupported(&self.to_string(), family))
    }

    /// Whether it is known that turning or mirroring a pattern does the same to its future.
    pub fn is_isotropic(&self) -> bool {
        self.family().is_isotropic() && self.tiling() == Tiling::Square
    }

    /// Whether a file of this name in a folder of rules is meant, though a rule of that name is built in.
    ///
    /// ```
    /// use hashlife_core::Rule;
    ///
    /// assert!(Rule::yields_to_files("StarWars") && !Rule::yields_to_files("Life"));
    /// ```
    pub fn yields_to_files(name: &str) -> bool {
        names::is_name(name) && aliases::is_nickname(names::split_extension(name).map_or(name, |(stem, ..)| stem))
    }

    /// Up to three built-in names that `name` may be a slip for, nearest first.
    pub fn similar_names(name: &str) -> Vec<&'static str> {
        aliases::similar(name)
    }

    /// The reference stepper, which reads the rule's text afresh.
    pub(crate) fn naive_stepper(&self) -> hashlife_naive::Stepper {
        match self.rule_file() {
            Some(text) => hashlife_naive::Stepper::with_rule_file(&self.to_string(), text),
            None => hashlife_naive::Stepper::new(&self.to_string()),
        }
        .expect("the naive stepper reads every rule that the engine does")
    }
}

impl Default for Rule {
    fn default() -> Self {
        "B3/S23".parse().expect("Life is a rule")
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let text = text.trim();
        let (name, suffix) = text.split_once(':').unwrap_or((text, ""));
        let name = name.trim_end();
        let automaton = names::parse(name)?;
        let grid = Grid::parse(suffix).map_err(|cause| RuleError::invalid(text, cause))?;
        match automaton {
            Some(automaton) => {
                let rule = Self::unbounded(automaton).with_grid(grid);
                rule.check_grid().map(|()| rule)
            }
            None => Err(RuleError::UnknownName { name: name.to_owned(), grid }),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", self.automaton.name, self.grid.suffix()))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}
