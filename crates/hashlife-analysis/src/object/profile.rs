//! The figures that catalogues give for a periodic object, from all of its phases.

use hashlife_core::{Rule, Symmetry, Tiling};
use serde::Serialize;
use serde_with::{serde_as, skip_serializing_none};

use super::orbit::Orbit;
use super::rules::{RuleRange, SeenBlocks};
use crate::Result;
use crate::cells::{Cells, Point};
use crate::json::Decimal;
use crate::step::Control;

/// The properties of a still life, oscillator or spaceship over one period.
#[serde_as]
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Profile {
    /// The population of the smallest phase.
    #[serde_as(as = "Decimal")]
    pub min_population: usize,
    /// The population of the largest phase.
    #[serde_as(as = "Decimal")]
    pub max_population: usize,
    /// The mean number of cells that change state in a generation.
    pub heat: f64,
    /// Of the cells that are ever occupied, the share that change. A spaceship has none.
    pub volatility: Option<f64>,
    /// Of the cells that are ever occupied, the share that repeat only with the whole period.
    pub strict_volatility: Option<f64>,
    /// The number of cells that change. A spaceship has none.
    #[serde_as(as = "Option<Decimal>")]
    pub rotor: Option<usize>,
    /// The number of occupied cells that never change.
    #[serde_as(as = "Option<Decimal>")]
    pub stator: Option<usize>,
    /// Its mod: the generations after which it first looks the same, turned or mirrored if need be.
    #[serde_as(as = "Option<Decimal>")]
    #[serde(rename = "mod")]
    pub modulus: Option<usize>,
    /// The symmetry of each phase on the square grid, by Catagolue's name, such as `C1` or `D4_+2`.
    pub symmetry: Option<&'static str>,
    /// The least and the greatest outer-totalistic rule in which it runs as it does here. It does in all between.
    pub rules: Option<RuleRange>,
    /// The same among isotropic rules, in Hensel's notation.
    pub isotropic_rules: Option<RuleRange>,
}

impl Profile {
    /// The memory that an orbit takes, with the work on its profile and its code.
    pub(crate) fn bytes(orbit: &Orbit) -> usize {
        (3 * orbit.weight() + 10 * orbit.phases[0].len()) * Cells::BYTES
    }

    /// The orbit starts at an even generation.
    pub(crate) fn of(orbit: &Orbit, rule: &Rule, control: &Control) -> Result<Self> {
        let mut changed = Vec::new();
        for (phase, cells) in orbit.phases.iter().enumerate() {
            control.poll(None)?;
            let next = orbit.at(phase as i64 + 1);
            changed.extend(cells.not_in(&next).chain(next.points().filter(|&at| cells.find(at).is_none())));
        }
        let heat = changed.len() as f64 / orbit.period() as f64;
        changed.sort_unstable();
        changed.dedup();
        let stator = orbit.phases[0].points().filter(|at| changed.binary_search(at).is_err()).count();
        let volatility = changed.len() as f64 / (changed.len() + stator) as f64;

        let is_in_place = orbit.shift == Point::default();
        let periods = if is_in_place { cell_periods(orbit, control)? } else { Vec::new() };
        let period = orbit.visible(rule).0;
        let full = periods.iter().filter(|cell| cell.1 > 1 && cell.1 == period).count();
        let populations = || orbit.phases.iter().map(Cells::len);
        let mut seen = SeenBlocks::new(rule);
        for (phase, cells) in orbit.phases.iter().enumerate() {
            control.poll(None)?;
            seen.iter_mut().for_each(|seen| seen.add(cells, rule.background(phase % 2 == 1)));
        }
        Ok(Self {
            min_population: populations().min().unwrap_or(0),
            max_population: populations().max().unwrap_or(0),
            heat,
            volatility: is_in_place.then_some(volatility),
            strict_volatility: is_in_place.then(|| full as f64 / periods.len() as f64),
            rotor: is_in_place.then_some(changed.len()),
            stator: is_in_place.then_some(stator),
            modulus: (rule.is_isotropic() && !rule.grid().is_bounded()).then(|| modulus(orbit, rule)),
            symmetry: (rule.tiling() == Tiling::Square).then(|| symmetry(&orbit.phases[0])),
            rules: seen.as_ref().and_then(SeenBlocks::rules),
            isotropic_rules: seen.as_ref().and_then(SeenBlocks::isotropic_rules),
        })
    }
}

fn modulus(orbit: &Orbit, rule: &Rule) -> usize {
    let turned = |symmetry: Symmetry, phase: usize| orbit.phases[phase].turned(symmetry.into());
    // A symmetry undoes itself in two or four goes.
    let period = orbit.visible(rule).0;
    let mut phases = [4, 2].into_iter().filter(|&part| period.is_multiple_of(part)).map(|part| period / part);
    // After an odd time the rule is in its other phase, so an image of the first generation says nothing of the next.
    let is_image = |&phase: &usize| {
        let checked = if phase % 2 == 1 && rule.alternates() { period } else { 1 };
        let holds = |symmetry| {
            (0..checked).all(|t| turned(symmetry, t).shift_onto(&orbit.phases[(t + phase) % period]).is_some())
        };
        (checked == 1 || rule.hides_its_phase()) && Symmetry::ALL.into_iter().any(holds)
    };
    phases.find(is_image).unwrap_or(period)
}

fn symmetry(cells: &Cells) -> &'static str {
    let cells = cells.normalized();
    let has = |symmetry: Symmetry| cells.turned(symmetry.into()).normalized() == cells;
    let (mirror_x, mirror_y) = (has(Symmetry::FlipX), has(Symmetry::FlipY));
    let diagonals = [Symmetry::Transpose, Symmetry::AntiTranspose].map(has);
    // The centre is a cell, the middle of an edge or a corner, as 0, 1 or 2 of the sides are even.
    let far = cells.corners().1;
    let (even_x, even_y) = (far.x as usize % 2, far.y as usize % 2);
    let names = match (mirror_x, mirror_y, diagonals) {
        (true, true, [true, _]) => ["D8_1", "", "D8_4"],
        (true, true, _) => ["D4_+1", "D4_+2", "D4_+4"],
        (true, ..) => return ["D2_+1", "D2_+2"][even_x],
        (_, true, _) => return ["D2_+1", "D2_+2"][even_y],
        (.., [true, true]) => ["D4_x1", "", "D4_x4"],
        (.., [true, _] | [_, true]) => return "D2_x",
        _ if has(Symmetry::Rotate90) => ["C4_1", "", "C4_4"],
        _ if has(Symmetry::Rotate180) => ["C2_1", "C2_2", "C2_4"],
        _ => return "C1",
    };
    names[even_x + even_y]
}

/// Each cell that an oscillator ever occupies, in order, with its own least period.
pub(crate) fn cell_periods(orbit: &Orbit, control: &Control) -> Result<Vec<(Point, usize)>> {
    let mut points = Vec::from_iter(orbit.phases.iter().flat_map(Cells::points));
    points.sort_unstable();
    points.dedup();
    let (whole, mut periods) = (orbit.period(), vec![orbit.period(); points.len()]);
    for prime in hashlife_core::prime_factors(whole.into()).iter().filter_map(|factor| usize::try_from(factor).ok()) {
        // A cell's period loses this prime once for each time that the whole period can, and still be one of the cell's.
        let mut lag = whole;
        while lag.is_multiple_of(prime) {
            lag /= prime;
            let mut differs = vec![false; points.len()];
            for (phase, cells) in orbit.phases.iter().enumerate() {
                control.poll(None)?;
                let changed = cells.not_in(&orbit.phases[(phase + lag) % whole]);
                changed.flat_map(|at| points.binary_search(&at)).for_each(|cell| differs[cell] = true);
            }
            periods.iter_mut().zip(differs).filter(|cell| !cell.1).for_each(|cell| *cell.0 /= prime);
        }
    }
    Ok(points.into_iter().zip(periods).collect())
}
