//! Guesses from a sample whether a pattern has streams that StreamLife could keep apart.

use super::ships::{DIRECTIONS, PERIOD, ships};
use crate::Pattern;
use crate::kernel::{Board, inside};
use crate::store::Quad;

const SAMPLES: usize = 128;
/// The cells of the smallest ship.
const GLIDER: u32 = 5;

/// What a pattern's ships promise, least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Traffic {
    Light,
    /// A fair part flies each way along one axis. Or most flies along it, so that a few ships against it count.
    Heavy,
    /// The pattern is little else than two opposite streams.
    Opposed,
}

pub(crate) fn traffic(pattern: &Pattern) -> Traffic {
    let boards = sample(pattern);
    let mut later = boards.clone();
    pattern.universe().kernel().evolve(&mut later, PERIOD, PERIOD, false, None);
    let has_ship = |board: &Board, later: &Board, direction| {
        let cells =
            |first| ships(&board.0, &later.0, direction, first).map(|row| (row & inside(PERIOD + 2)).count_ones());
        [PERIOD + 2, 30 - PERIOD].into_iter().any(|first| cells(first).iter().sum::<u32>() >= GLIDER)
    };
    let squares =
        DIRECTIONS.map(|way| boards.iter().zip(&later).filter(|(board, later)| has_ship(board, later, way)).count());
    let along_axis = |&[forward, back]: &[usize; 2]| match forward.min(back) {
        fewer if 4 * fewer > boards.len() => Traffic::Opposed,
        fewer if 8 * fewer > boards.len() || 2 * (forward + back) > boards.len() => Traffic::Heavy,
        _ => Traffic::Light,
    };
    squares.as_chunks().0.iter().map(along_axis).fold(Traffic::Light, Traffic::max)
}

/// Squares of four leaves, spread about evenly over the occupied ones.
fn sample(pattern: &Pattern) -> Vec<Board> {
    let (view, mut squares, mut seed) = (pattern.view(), vec![pattern.tree().id], 0u64);
    for _ in view.layout().level() + 1..pattern.tree().level {
        squares = squares.iter().flat_map(|&square| view.quad(square)).filter(|child| !child.is_empty()).collect();
        while squares.len() > SAMPLES {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            squares.swap_remove((seed >> 33) as usize % squares.len());
        }
    }
    let board = |quad: Quad| {
        let half = |y: usize, side: usize| u64::from(view.leaf(quad[y / 32 * 2 + side])[y % 32]);
        Board(std::array::from_fn(|y| half(y, 0) | half(y, 1) << 32))
    };
    squares.into_iter().map(|square| board(view.quad(square))).collect()
}
