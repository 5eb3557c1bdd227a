//! What a tile at the edge of a bounded grid needs beyond the ordinary: the cells that it sees across the edge, and
//! which of its own are on the grid.
//!
//! Coordinates count from the grid's top-left cell, which is also that of the resting tile (0, 0).

use std::ops::Range;

use super::Place;
use super::{MARGIN, SIDE};
use crate::kernel::Board;
use crate::rule::Grid;

pub(super) struct Edge {
    /// The columns and rows of its board that are both the tile's and on the grid.
    columns: u64,
    rows: Range<usize>,
    pub pieces: Vec<Piece>,
}

/// A rectangle that goes from a tile across the edge to the board.
pub(super) struct Piece {
    /// A tile of the other phase. Being near is mutual, so it is also one that takes a piece from this tile.
    pub source: Place,
    size: [u8; 2],
    to: [u8; 2],
    from: [u8; 2],
    /// How the source moves for a step to the right, and for a step down.
    steps: [[i8; 2]; 2],
}

const UPRIGHT: [[i8; 2]; 2] = [[1, 0], [0, 1]];

impl Edge {
    /// That of a tile in `phase`, unless all within `reach` of it is on the grid. The reach is at most [`MARGIN`].
    pub fn new(grid: Grid, (x, y): Place, phase: usize, reach: usize) -> Option<Self> {
        let (side, reach, shift) = (SIDE as i64, reach as i64, |phase: usize| (phase * MARGIN) as i64);
        let first = [x, y].map(|at| at * side + shift(phase));
        let is_inland =
            |axis: usize| [-reach, side + reach - 1].iter().all(|at| grid.beyond(axis, first[axis] + at) == 0);
        if is_inland(0) && is_inland(1) {
            return None;
        }
        let own = [0, 1].map(|axis| match grid.side(axis) {
            Some(cells) => first[axis].max(0)..(first[axis] + side).min(cells),
            None => first[axis]..first[axis] + side,
        });
        if own.iter().any(Range::is_empty) {
            return Some(Self { columns: 0, rows: 0..0, pieces: Vec::new() });
        }
        let on_board = |axis: usize, at: i64| (at - first[axis]) as isize + MARGIN as isize;
        let [columns, rows] =
            [0, 1].map(|axis| on_board(axis, own[axis].start) as usize..on_board(axis, own[axis].end) as usize);
        let mut edge = Self { columns: (1 << columns.end) - (1 << columns.start), rows, pieces: Vec::new() };

        // On one side of each edge, columns and rows are mapped independently.
        let source = |at: [i64; 2]| grid.cell_at(at).map(|cell| cell.map(|at| at - shift(1 - phase)));
        let [columns, rows] = [0, 1].map(|axis| {
            let (all, cells) = (own[axis].start - reach..own[axis].end + reach, grid.side(axis));
            let [start, end] = cells.map_or([all.start, all.end], |cells| [all.start.max(0), all.end.min(cells)]);
            [start..end, all.start..start, end..all.end]
        });
        let zones = columns.iter().flat_map(|columns| rows.iter().map(move |rows| (columns, rows)));
        for (columns, rows) in zones.skip(1).filter(|(columns, rows)| !columns.is_empty() && !rows.is_empty()) {
            for (xs, across) in runs(columns.clone(), side, |x| source([x, rows.start])) {
                for (ys, down) in runs(rows.clone(), side, |y| source([columns.start, y])) {
                    let from = source([xs.start, ys.start]).expect("a run has a source");
                    edge.pieces.push(Piece {
                        source: from.map(|at| at.div_euclid(side)).into(),
                        size: [&xs, &ys].map(|run| (run.end - run.start) as u8),
                        to: [on_board(0, xs.start) as u8, on_board(1, ys.start) as u8],
                        from: from.map(|at| at.rem_euclid(side) as u8),
                        steps: [across.unwrap_or(UPRIGHT[0]), down.unwrap_or(UPRIGHT[1])],
                    });
                }
            }
        }
        Some(edge)
    }

    pub fn is_off_grid(&self) -> bool {
        self.columns == 0
    }

    /// Clears the cells of a board that are not on the grid.
    pub fn clip(&self, board: &mut Board) {
        board.0.iter_mut().for_each(|row| *row &= self.columns);
        board.0[..self.rows.start].fill(0);
        board.0[self.rows.end..].fill(0);
    }
}

/// Cuts a line into runs whose sources are a line within one tile, each with that line's step if it has one.
fn runs(line: Range<i64>, side: i64, source: impl Fn(i64) -> Option<[i64; 2]>) -> Vec<(Range<i64>, Option<[i8; 2]>)> {
    let mut runs: Vec<(Range<i64>, Option<[i8; 2]>)> = Vec::new();
    let mut previous: Option<[i64; 2]> = None;
    for (at, cell) in line.filter_map(|at| Some((at, source(at)?))) {
        let step = previous
            .replace(cell)
            .filter(|before| before.map(|at| at.div_euclid(side)) == cell.map(|at| at.div_euclid(side)))
            .map(|before| [0, 1].map(|axis| (cell[axis] - before[axis]) as i8))
            .filter(|[dx, dy]| dx.abs() + dy.abs() == 1);
        match runs.last_mut() {
            Some((run, so_far)) if step.is_some() && (so_far.is_none() || *so_far == step) => {
                (run.end, *so_far) = (at + 1, step);
            }
            _ => runs.push((at..at + 1, None)),
        }
    }
    runs
}

impl Piece {
    /// Adds the piece's cells from one plane of its source to that of the board.
    pub fn copy(&self, source: &[u64; SIDE], board: &mut Board) {
        let ([width, height], [across, down]) =
            (self.size.map(isize::from), self.steps.map(|step| step.map(isize::from)));
        for (row, target) in (0..height).zip(&mut board.0[self.to[1].into()..]) {
            let [x, y] = [0, 1].map(|axis| isize::from(self.from[axis]) + row * down[axis]);
            let cells = match across {
                [1, 0] => source[y as usize] >> x,
                [-1, 0] => source[y as usize].reverse_bits() >> (63 - x),
                [_, dy] => (0..width).map(|column| (source[(y + column * dy) as usize] >> x & 1) << column).sum(),
            };
            *target |= (cells & u64::MAX >> (64 - width)) << self.to[0];
        }
    }
}
