//! Chooses the kernel for a rule.

use super::general::{General, States};
use super::generations::Generations;
use super::history::History;
use super::sliced::Sliced;
use super::sparse::Sparse;
use super::table::Table;
use super::totalistic::Life;
use super::two_state::TwoState;
use super::{InstructionSet, Kernel, wireworld};
use crate::Rule;
use crate::rule::Family;

/// The kernel that steps a rule on the infinite plane, whatever its grid.
pub(crate) fn select(rule: &Rule, set: InstructionSet) -> Box<dyn Kernel> {
    let (life, odd_life, states) = match (rule.two_state(), rule.family()) {
        (Some(transitions), _) | (_, Family::TwoState(transitions)) => {
            let (even, odd) = (transitions.relative(false), transitions.relative(true));
            (TwoState::new(&even), (odd != even).then(|| TwoState::new(&odd)), States::Two)
        }
        (_, &Family::Generations { ref transitions, states }) => {
            (TwoState::new(transitions), None, States::Generations(Generations { states }))
        }
        (_, Family::History(transitions)) => {
            (TwoState::new(transitions), None, States::History(History::new(rule.neighborhood())))
        }
        (_, Family::WireWorld) => (wireworld::excitation(), None, States::WireWorld),
        (_, Family::File(file)) => {
            return Box::new(Table::new(file.function(), rule.states(), rule.neighborhood(), set));
        }
    };
    match (life, odd_life, states) {
        (TwoState::Life, None, States::Two) => Box::new(Sparse::new(Life, set)),
        (TwoState::Totalistic(logic), None, States::Two) => Box::new(Sparse::new(logic, set)),
        (life, odd_life, states) => Box::new(Sliced::new(General { life, odd_life, states }, set)),
    }
}
