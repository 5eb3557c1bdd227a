//! The census of a periodic pattern on a bounded grid, where its objects run as they would on the plane.

use ahash::{AHashMap, AHashSet};
use hashlife_core::Pattern;
use num_integer::Integer;

use super::ash::Ash;
use crate::Result;
use crate::cells::{Cells, Point};
use crate::object::{Catalog, Census, MOST_ORBIT_CELLS, Placed};
use crate::step::Control;

const WINDOWS: [usize; 2] = [8, 64];

/// The most places that are looked at to see that spaceships keep clear of all else.
const MOST_LOOKS: u64 = 1 << 27;

/// `pattern` is an even generation, and has this `period`. There is no census if an object depends on an edge, goes
/// round the grid, or ever comes within sight of a spaceship.
pub(crate) fn bounded_census(
    pattern: &Pattern,
    period: u64,
    catalog: &mut Catalog,
    control: &Control,
) -> Result<Option<Census>> {
    let grid = pattern.universe().rule().grid();
    let Ok(population @ ..=MOST_ORBIT_CELLS) = usize::try_from(pattern.population()) else { return Ok(None) };
    let _memory = control.reserve(population * 6 * Cells::BYTES)?;
    let Some(cells) = Cells::of(pattern) else { return Ok(None) };
    let spans = [grid.columns(), grid.rows()];
    let [width, height] = spans.clone().map(|span| span.map_or(0, |span| span.end - span.start));
    let is_torus = grid.is_plain_torus();
    // A torus is cut open along its widest empty bands.
    let cuts = [(width, cells.points().map(|at| at.x).collect()), (height, cells.points().map(|at| at.y).collect())]
        .map(|(side, occupied)| (is_torus && side > 0).then(|| (widest_gap(occupied, side), side)));
    let along = |axis: usize, at: i64| cuts[axis].map_or(at, |(cut, side)| cut + (at - cut).rem_euclid(side));
    let wrap = |at: Point| Point::new(along(0, at.x), along(1, at.y));
    let unroll = |cells: &Cells| cells.mapped(wrap);
    let flat = unroll(&cells).to_pattern(catalog.universe())?;
    for window in WINDOWS {
        let Some(ash) = Ash::passing(&flat, 0, window, catalog, control)? else { continue };
        let mut now = pattern.clone();
        for generation in 1..=window as i64 {
            now = control.step(&now)?;
            let expected: Cells = ash.objects.iter().flat_map(|object| object.cells_at(generation)).collect();
            if Cells::of(&now).map(|cells| unroll(&cells)) != Some(unroll(&expected)) {
                return Ok(None);
            }
        }
        let meets_an_edge = |ship: &Placed| {
            let Point { x, y } = ship.cluster.orbit.shift;
            !is_torus && (x != 0 && width > 0 || y != 0 && height > 0)
        };
        if ash.objects.iter().any(meets_an_edge) || !keep_clear(&ash, period, wrap, 2 * catalog.reach(), control)? {
            return Ok(None);
        }
        return ash.census(catalog, control).map(Some);
    }
    Ok(None)
}

/// Whether no spaceship comes within `distance` of another object in a whole period. `wrap` joins the grid's edges.
fn keep_clear(ash: &Ash, period: u64, wrap: impl Fn(Point) -> Point, distance: i64, control: &Control) -> Result<bool> {
    let (ships, resting): (Vec<_>, Vec<_>) = ash.objects.iter().partition(|object| object.cluster.track.is_moving());
    let Some(first) = ships.first() else { return Ok(true) };
    // Objects that keep pace are as they were after a common period.
    let keep_pace = ash.objects.iter().all(|object| object.cluster.orbit.has_velocity_of(&first.cluster.orbit));
    let common = ships.iter().fold(1, |all: u64, ship| all.lcm(&(ship.cluster.orbit.period() as u64)));
    let generations = if keep_pace { common } else { period };
    let weight = ships.iter().map(|ship| ship.cluster.orbit.phases[0].len() as u64).sum::<u64>();
    if generations.saturating_mul(weight * (2 * distance as u64 + 1).pow(2)) > MOST_LOOKS {
        return Ok(false);
    }
    let ground = resting.iter().flat_map(|object| object.cluster.envelope().points().map(|at| wrap(at + object.place)));
    let (ground, mut flying) = (AHashSet::from_iter(ground), AHashMap::new());
    let steps =
        Vec::from_iter((-distance..=distance).flat_map(|y| (-distance..=distance).map(move |x| Point::new(x, y))));
    for generation in 0..generations as i64 {
        control.poll(None)?;
        flying.clear();
        for (number, ship) in ships.iter().enumerate() {
            for (at, _) in ship.cells_at(generation) {
                let is_taken =
                    |at: Point| ground.contains(&at) || flying.get(&at).is_some_and(|&other| other != number);
                if steps.iter().any(|&step| is_taken(wrap(at + step))) {
                    return Ok(false);
                }
                flying.insert(wrap(at), number);
            }
        }
    }
    Ok(true)
}

/// The middle of the widest gap between coordinates on a circle.
fn widest_gap(mut occupied: Vec<i64>, side: i64) -> i64 {
    occupied.sort_unstable();
    occupied.push(occupied.first().map_or(0, |first| first + side));
    occupied.windows(2).max_by_key(|pair| pair[1] - pair[0]).map_or(0, |pair| (pair[0] + pair[1] + 1).div_euclid(2))
}
