//! What it means for a pattern to come back, and a watch for that among the generations that a run passes through.

use num_bigint::{BigInt, BigUint};

use crate::{Pattern, Result};

/// After every `period` generations a pattern is the same, but for a move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cycle {
    /// The generations in one lap.
    pub period: BigUint,
    /// How far right and down it moves in a lap.
    pub shift: (BigInt, BigInt),
}

impl Cycle {
    /// The cycle that `earlier` is in if it has become `later` in `period` generations, and those are the same but for
    /// a [shift](Pattern::shift_onto). Its period may be a multiple of the least.
    pub fn between(earlier: &Pattern, later: &Pattern, period: BigUint) -> Result<Option<Self>> {
        Ok(earlier.shift_onto(later)?.map(|shift| Self { period, shift }))
    }

    /// Whether the pattern ends a lap somewhere else.
    pub fn moves(&self) -> bool {
        self.shift != Default::default()
    }
}

/// Notices a cycle among any generations that it is shown, by Brent's method: each is compared with one mark, which
/// moves on at doubling intervals.
#[derive(Clone, Debug, Default)]
pub struct CycleWatch {
    mark: Option<(Pattern, BigUint)>,
    visits: u64,
}

impl CycleWatch {
    /// Shows it a later generation than before.
    pub fn visit(&mut self, pattern: &Pattern, generation: &BigUint) -> Result<Option<Cycle>> {
        if let Some((mark, then)) = self.mark.as_ref().filter(|mark| mark.1 < *generation)
            && let Some(cycle) = Cycle::between(mark, pattern, generation - then)?
        {
            return Ok(Some(cycle));
        }
        self.visits += 1;
        if self.visits.is_power_of_two() {
            self.mark = Some((pattern.clone(), generation.clone()));
        }
        Ok(None)
    }

    pub(super) fn is_marked_at(&self, generation: &BigUint) -> bool {
        self.mark.as_ref().is_some_and(|mark| mark.1 == *generation)
    }
}
