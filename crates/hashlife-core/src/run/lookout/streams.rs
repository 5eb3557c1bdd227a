//! Guesses the period of a self-constructor from where its streams of spaceships turn up again.
//!
//! A *needle* is a few dozen cells of one generation that keep their shape: a stretch of a stream, or some still lifes.
//! If a later generation is that one `lead` generations on and shifted, each needle is in it, moved by the shift and by
//! its own travel in the lead. So two needles of different velocities give both, and others confirm them.

use std::collections::BTreeMap;

use super::{MEMORY_SHARE, Sighting};
use crate::base::{Budget, Engine, Result};
use crate::run::Runner;
use crate::tree::{Pattern, Universe};

/// The period of the spaceships that are followed. None goes further than half of it.
const PERIOD: i64 = 4;
/// The stretches of the pattern that needles are taken from, and the cells in each.
const SAMPLES: usize = 12;
const SAMPLE_CELLS: usize = 150;
const LEAST_NEEDLE_CELLS: usize = 25;
/// A needle that is in more places is no lead.
const MOST_PLACES: usize = 4;
const MOST_CELLS: usize = 1 << 22;

type Cell = [i64; 2];

/// A needle in the later generation: in which phase, and how far from where that phase was.
struct Find {
    /// How far it goes in a period.
    velocity: Cell,
    phase: i64,
    offset: Cell,
}

/// The lead for which most needles speak, unless it is the generations between the two.
pub(super) fn lead(earlier: &Sighting, now: &Sighting) -> Result<Option<i64>> {
    let (universe, elapsed) =
        (now.pattern.universe(), i64::try_from(&now.generation - &earlier.generation).unwrap_or(i64::MAX));
    let count = |then: &Sighting| usize::try_from(then.pattern.population()).unwrap_or(usize::MAX);
    let (sources, targets) = (count(earlier), count(now));
    let most = MOST_CELLS.min(universe.store().limit() / MEMORY_SHARE / size_of::<Cell>());
    if targets > most || universe.rule().states() > 2 || universe.rule().alternates() {
        return Ok(None);
    }
    let _memory = universe.reserve(targets * size_of::<Cell>())?;
    let (mut target, mut source, mut finds) = (Vec::with_capacity(targets), cells_of(&earlier.pattern), Vec::new());
    target.extend(cells_of(&now.pattern));
    Budget::current().check()?;
    target.sort_unstable();
    // The cells come in the order of the tree, so those of a stretch are near each other.
    let stride = SAMPLE_CELLS * sources.div_ceil(SAMPLE_CELLS * SAMPLES).max(1);
    for _ in (0..sources).step_by(stride) {
        let sample = Vec::from_iter(source.by_ref().take(SAMPLE_CELLS));
        source.by_ref().take(stride - SAMPLE_CELLS).for_each(drop);
        for (velocity, mut needle) in needles(&sample, universe)? {
            for phase in 0..if velocity == [0, 0] { 1 } else { PERIOD } {
                Budget::current().check()?;
                needle = if phase > 0 { advanced(&needle, 1, universe)? } else { needle };
                finds.extend(places(&needle, &target).into_iter().map(|offset| Find { velocity, phase, offset }));
            }
        }
    }
    let mut votes = BTreeMap::<_, Vec<Cell>>::new();
    for (mover, other) in finds
        .iter()
        .filter(|find| find.velocity != [0, 0])
        .flat_map(|mover| finds.iter().map(move |other| (mover, other)))
    {
        let [gap, speed] = [minus(mover.offset, other.offset), minus(mover.velocity, other.velocity)];
        let Some(laps) = gap[0].checked_div(speed[0]).or(gap[1].checked_div(speed[1])) else { continue };
        if gap == speed.map(|speed| speed * laps) && (other.phase == mover.phase || other.velocity == [0, 0]) {
            let shift = minus(mover.offset, mover.velocity.map(|speed| speed * laps));
            votes.entry((laps * PERIOD + mover.phase, shift)).or_default().extend([mover.velocity, other.velocity]);
        }
    }
    // A stream that has been reflected gives a shift that the pattern as a whole has not made.
    let (moved, size) = (
        [now.bounds.x() - earlier.bounds.x(), now.bounds.y() - earlier.bounds.y()],
        now.bounds.width() + now.bounds.height(),
    );
    let is_made = |shift: Cell| (0..2).all(|axis| (&moved[axis] - shift[axis]).magnitude() * 16u8 <= size);
    let support = |((lead, shift), mut velocities): ((i64, Cell), Vec<Cell>)| {
        let pairs = velocities.len() / 2;
        velocities.sort_unstable();
        velocities.dedup();
        (is_made(shift) && pairs > 2).then_some((velocities.len(), pairs, lead))
    };
    Ok(votes.into_iter().filter_map(support).max().map(|best| best.2).filter(|lead| lead.abs() < elapsed))
}

fn minus(a: Cell, b: Cell) -> Cell {
    [a[0] - b[0], a[1] - b[1]]
}

fn plus(a: Cell, b: Cell) -> Cell {
    [a[0] + b[0], a[1] + b[1]]
}

fn cells_of(pattern: &Pattern) -> impl Iterator<Item = Cell> {
    pattern.cells().map(|cell| [cell.x, cell.y].map(|at| i64::try_from(at).unwrap_or(0)))
}

/// What some cells become, in ascending order.
fn advanced(cells: &[Cell], generations: i64, universe: &Universe) -> Result<Vec<Cell>> {
    let start = universe.pattern(cells.iter().map(|&[x, y]| (x, y)))?;
    let mut later = Vec::from_iter(cells_of(Runner::new(&start).engine(Engine::Hashlife).step(generations)?));
    later.sort_unstable();
    Ok(later)
}

/// For each velocity, the cells of a sample that come back by themselves after a period, if they are enough.
fn needles(sample: &[Cell], universe: &Universe) -> Result<Vec<(Cell, Vec<Cell>)>> {
    let (first, mut found, most) = (advanced(sample, PERIOD, universe)?, Vec::new(), PERIOD / 2);
    for velocity in (-most..=most).flat_map(|x| (-most..=most).map(move |y| [x, y])) {
        let (mut cells, mut later) = (sample.to_vec(), first.clone());
        loop {
            let before = cells.len();
            cells.retain(|&cell| later.binary_search(&plus(cell, velocity)).is_ok());
            if cells.len() < LEAST_NEEDLE_CELLS {
                break;
            } else if cells.len() == before {
                found.push((velocity, cells));
                break;
            }
            later = advanced(&cells, PERIOD, universe)?;
        }
    }
    Ok(found)
}

/// The offsets at which a needle lies among ascending cells, unless they are too many.
fn places(needle: &[Cell], cells: &[Cell]) -> Vec<Cell> {
    let Some((&first, &last)) = needle.first().zip(needle.last()) else { return Vec::new() };
    let step = minus(last, first);
    // One merge leaves the few cells that have another as far away as the needle's last is from its first.
    let mut others = cells.iter().peekable();
    let has_partner = |cell: &&Cell| {
        let wanted = plus(**cell, step);
        while others.next_if(|&&other| other < wanted).is_some() {}
        others.peek() == Some(&&wanted)
    };
    let fits = |offset: &Cell| {
        needle.iter().step_by(7).chain(needle).all(|&cell| cells.binary_search(&plus(cell, *offset)).is_ok())
    };
    let found = Vec::from_iter(
        cells.iter().filter(has_partner).map(|&cell| minus(cell, first)).filter(fits).take(MOST_PLACES + 1),
    );
    if found.len() > MOST_PLACES { Vec::new() } else { found }
}
