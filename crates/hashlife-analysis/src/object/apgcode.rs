//! Catagolue's name for a periodic object, within Catagolue's limits.

use hashlife_core::{Budget, Universe};
use hashlife_io::apgcode::{kind, of_phases};

use super::orbit::{Orbit, beat};
use crate::Result;
use crate::cells::Cells;

/// Beyond these, Catagolue calls an object oversized. The area counts a margin of one cell.
const LARGEST_AREA: i64 = 40_000;
const LONGEST_CODE: usize = 1280;

pub(crate) fn apgcode(orbit: &Orbit, universe: &Universe) -> Result<String> {
    let (period, shift) = (orbit.period(), (orbit.shift.x, orbit.shift.y));
    let phases = orbit.phases.iter().step_by(beat(universe.rule())).filter(|cells| fits(cells));
    let budget = Budget::current();
    let phases = phases
        .take_while(|_| budget.check().is_ok())
        .map(|cells| cells.iter().map(|(at, state)| (at.x, at.y, state)).collect());
    let cells = of_phases(phases, (period, shift), universe)?.filter(|cells| cells.len() <= LONGEST_CODE);
    budget.check()?;
    let (period, shift) = orbit.visible(universe.rule());
    let kind = kind(period, (shift.x, shift.y), orbit.phases[0].len());
    Ok(cells.map_or_else(|| format!("ov_{kind}"), |cells| format!("x{kind}_{cells}")))
}

fn fits(cells: &Cells) -> bool {
    let (least, greatest) = cells.corners();
    (greatest.x - least.x + 3).saturating_mul(greatest.y - least.y + 3) <= LARGEST_AREA
}
