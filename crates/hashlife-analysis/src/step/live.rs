//! The live cells of a pattern in a History, Super or Investigator rule, without the marks and trails that only record them.

use hashlife_core::{Pattern, Reservation, Universe};

use super::control::Control;
use crate::Result;

/// The state that a cell leaves when it dies, in the rules that record that.
const TRAIL: u8 = 2;

/// A pattern that lives as another does, and the limits for work on it.
pub(crate) struct Live {
    pub pattern: Pattern,
    pub control: Control,
    /// Whether the pattern still has its trails, because a boundary cell makes it more than its live cells.
    pub has_trails: bool,
    /// What its universe has borrowed from the other's.
    _memory: Option<Reservation>,
}

impl Live {
    pub fn of(pattern: &Pattern, control: &Control) -> Result<Self> {
        let (universe, rule) = (pattern.universe(), pattern.universe().rule());
        let control = control.within(universe);
        let is_inert = |_: &_| {
            (1..=255)
                .zip(&pattern.population_by_state()[1..])
                .all(|(state, cells)| rule.is_marker(state) || cells.bits() == 0)
        };
        let Some(plain) = rule.without_history().filter(is_inert) else {
            let has_trails = rule.is_marker(TRAIL);
            return Ok(Self { pattern: pattern.clone(), control, has_trails, _memory: None });
        };
        let (cells, stats) = (pattern.map_states(|state| rule.is_live(state).into())?, universe.stats());
        let share = universe.memory_limit().saturating_sub(stats.memory).max(universe.memory_limit() / 2) / 3 * 2;
        let memory = control.reserve(usize::try_from(share).unwrap_or(usize::MAX))?;
        let universe = Universe::builder(plain).memory_limit(share).threads(stats.threads).build()?;
        let (pattern, control) = (cells.to_universe(&universe)?, control.within(&universe));
        Ok(Self { pattern, control, has_trails: false, _memory: Some(memory) })
    }
}
