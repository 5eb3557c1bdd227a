//! Notices that a pattern has come round again, by comparing it with its past.

use std::fmt;

use hashlife_core::{BigInt, BigUint, Budget, Cycle, CycleFinder, Engine};

use super::timeline::Snapshot;
use crate::numbers::short;

/// When a player stops by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum StopOn {
    /// When the pattern dies or no longer changes.
    #[default]
    Still,
    /// Also when it repeats, in place or as a spaceship.
    Cycle,
    /// It does not.
    Never,
}

/// What a pattern does for ever after.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Periodicity {
    Extinct,
    Still,
    Oscillator { period: BigUint },
    Spaceship { period: BigUint, dx: BigInt, dy: BigInt },
}

impl fmt::Display for Periodicity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Extinct => write!(f, "extinct"),
            Self::Still => write!(f, "still"),
            Self::Oscillator { period } => write!(f, "period {}", short(period)),
            Self::Spaceship { period, dx, dy } => {
                write!(f, "spaceship ({}, {})/{}", short(dx), short(dy), short(period))
            }
        }
    }
}

impl StopOn {
    /// Why to stop at this generation, if there is a reason.
    pub(crate) fn reason(self, now: &Snapshot) -> Option<String> {
        let why = match (now.periodicity.as_ref()?, self) {
            (_, Self::Never) | (Periodicity::Oscillator { .. } | Periodicity::Spaceship { .. }, Self::Still) => {
                return None;
            }
            (Periodicity::Extinct, _) => "the pattern is extinct".to_owned(),
            (Periodicity::Still, _) => "the pattern is still".to_owned(),
            (Periodicity::Oscillator { period }, _) => format!("the pattern repeats with period {}", short(period)),
            (Periodicity::Spaceship { period, .. }, _) => {
                format!("the pattern is a spaceship of period {}", short(period))
            }
        };
        Some(format!("Stopped at generation {}: {why}.", short(&now.generation)))
    }
}

/// The periodicity of `now`, if it repeats one of the `earlier` generations.
pub(crate) fn detect<'a>(
    now: &Snapshot,
    earlier: impl Iterator<Item = &'a Snapshot>,
    budget: &Budget,
) -> hashlife_core::Result<Option<Periodicity>> {
    let finder = CycleFinder::new().engine(Engine::Auto).budget(budget);
    let size =
        |snapshot: &'_ Snapshot| snapshot.bounds.as_ref().map(|rect| (rect.width().clone(), rect.height().clone()));
    for then in earlier
        .filter(|then| then.population == now.population && then.generation < now.generation && size(then) == size(now))
    {
        let gap = &now.generation - &then.generation;
        // A gap too large to factor comes from a jump, and the steps after it give smaller ones.
        if gap.bits() - gap.trailing_zeros().unwrap_or(0) > 32 {
            continue;
        }
        // Large steps skip generations, so a repeat gives only a multiple of the period.
        let Some(cycle) = Cycle::between(&then.pattern, &now.pattern, gap)? else { continue };
        let cycle = finder.visible(&now.pattern, finder.least(&now.pattern, cycle)?)?;
        return Ok(Some(match (cycle.moves(), cycle) {
            (true, Cycle { period, shift: (dx, dy) }) => Periodicity::Spaceship { period, dx, dy },
            (false, Cycle { period, .. }) if period == 1u8.into() => Periodicity::Still,
            (false, Cycle { period, .. }) => Periodicity::Oscillator { period },
        }));
    }
    Ok(None)
}
