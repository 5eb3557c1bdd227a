//! The places that a pattern ever occupies within some time.

use std::sync::Arc;

use hashlife_core::{BigUint, Pattern, TileStepper};

use super::board::{Board, ROUND};
use super::control::Control;
use crate::Result;
use crate::cells::{Cells, for_each_cell};

/// The most places that are listed.
pub(crate) const LARGEST_ENVELOPE: usize = 1 << 22;
/// A shorter time is not worth a board.
const LEAST_ON_BOARD: usize = 64;
/// Nor is a pattern so regular that it has more cells than this for each distinct square.
const MOST_CELLS_PER_SQUARE: u64 = 200;

/// The places that a pattern occupies in `window` generations, unless they are too many or too far out to list.
pub(crate) fn envelope(pattern: &Pattern, window: usize, control: &Control) -> Result<Option<Cells>> {
    let (mut envelope, mut cursor) = (pattern.clone(), control.memoized().cursor(pattern, 0u8));
    let rounds = window.saturating_sub(1) / ROUND as usize;
    let mut traced = 0;
    if window >= LEAST_ON_BOARD
        && let Some(trails) = trails(pattern, rounds, control)?
    {
        (envelope, traced) = (trails, rounds * ROUND as usize);
    }
    for generation in traced + 1..window {
        let now = cursor.seek(&generation.into())?;
        if now == pattern {
            break;
        }
        envelope = envelope.union(&now.at_generation(&BigUint::ZERO))?;
    }
    let Ok(places @ ..=LARGEST_ENVELOPE) = usize::try_from(envelope.population()) else { return Ok(None) };
    let _memory = control.reserve(2 * places * Cells::BYTES)?;
    Ok(Cells::of(&envelope))
}

/// The places occupied up to the end of `rounds`, if a board suits the pattern.
fn trails(pattern: &Pattern, rounds: usize, control: &Control) -> Result<Option<Pattern>> {
    let (universe, is_near) = (pattern.universe(), pattern.quadtree().level() < Board::REACH.ilog2());
    let is_regular = || pattern.population() > (MOST_CELLS_PER_SQUARE * pattern.distinct_squares()).into();
    if !is_near || pattern.is_odd() || universe.rule().grid().is_bounded() || is_regular() {
        return Ok(None);
    }
    let Some(stepper) = TileStepper::new(universe.rule(), universe.stats().instruction_set) else { return Ok(None) };
    let (mut board, mut memory, mut fits) = (Board::new(Arc::new(stepper)), control.reserve(0)?, Ok(()));
    board.clear(0);
    for_each_cell(pattern, |at, _| {
        if fits.is_ok() {
            board.draw(0, [at], true);
            fits = memory.cover(2 * board.bytes());
        }
    });
    for _ in 0..rounds {
        control.poll(None)?;
        if fits.is_err() || board.load() == 0 {
            break;
        }
        board.traced_round();
        fits = memory.cover(2 * board.bytes());
    }
    // The tree may do with less memory.
    if fits.is_err() {
        return Ok(None);
    }
    let mut trails = pattern.clone();
    for grid in 0..2 {
        trails = trails.union(&board.trail_pattern(0, grid, universe)?)?;
    }
    Ok(Some(trails))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use hashlife_core::Universe;
    use hashlife_naive::Stepper;

    use super::*;

    #[test]
    fn an_envelope_has_the_places_that_the_naive_stepper_visits() {
        // An R-pentomino, and far from it a blinker that the board lets sleep.
        let start = [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2), (-200, 90), (-201, 90), (-202, 90)];
        for (rule, window) in [("B3/S23", 20), ("B3/S23", 65), ("B3/S23", 300), ("B2n3/S23-q", 100), ("B0123/S3", 70)] {
            let pattern = Universe::new(rule.parse().unwrap()).unwrap().pattern(start).unwrap();
            let (naive, mut places) = (Stepper::new(rule).unwrap(), BTreeSet::new());
            let mut cells: hashlife_naive::Cells = start.into_iter().map(|at| (at, 1)).collect();
            for generation in 0..window {
                places.extend(cells.keys().copied());
                cells = naive.advance(&cells, generation % 2 == 1, 1);
            }
            let found = envelope(&pattern, window, &Control::new()).unwrap().unwrap();
            assert!(found.points().map(|at| (at.x, at.y)).collect::<BTreeSet<_>>() == places, "{rule} for {window}");
        }
    }
}
