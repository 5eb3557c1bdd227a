//! Guesses from a sample whether a pattern has streams that StreamLife could keep apart.

use super::ships::{DIRECTIONS, PERIOD, ships};
use crate::Pattern;
use crate::kernel::Board;
use crate::store::{Id, Quad};

const SAMPLES: usize = 128;
/// Each of two opposite directions must have one in so many of the sampled cells.
const LEAST_SHARE: u32 = 16;

/// Whether a fair part of the pattern is ships that fly both ways along one axis.
pub(crate) fn has_two_way_traffic(pattern: &Pattern) -> bool {
    let (view, mut seed) = (pattern.view(), 0u64);
    let mut boards = vec![Board::default(); SAMPLES];
    for board in &mut boards {
        let mut quad: Quad = view.quad(pattern.tree().id);
        for _ in view.layout().level() + 1..pattern.tree().level {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            quad.rotate_left((seed >> 62) as usize);
            quad = view.quad(quad.into_iter().find(|child| !child.is_empty()).unwrap_or(Id::EMPTY));
        }
        for (y, row) in board.0.iter_mut().enumerate() {
            let half = |side: usize| u64::from(view.leaf(quad[y / 32 * 2 + side])[y % 32]);
            *row = half(0) | half(1) << 32;
        }
    }
    let mut later = boards.clone();
    pattern.universe().kernel().evolve(&mut later, PERIOD, PERIOD, false);

    let middle = |rows: &[u64]| rows.iter().map(|row| ((row >> 16) as u32).count_ones()).sum::<u32>();
    let cells: u32 = later.iter().map(|board| middle(&board.0[16..48])).sum();
    let ships = DIRECTIONS.map(|way| {
        boards.iter().zip(&later).map(|(board, later)| middle(&ships(&board.0, &later.0, way, 16))).sum::<u32>()
    });
    ships.as_chunks().0.iter().any(|&[forward, back]| forward.min(back) * LEAST_SHARE > cells)
}
