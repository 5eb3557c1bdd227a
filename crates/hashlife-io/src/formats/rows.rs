//! Walks a tree in reading order for the formats that list cells, holding one strip of squares for each level.

use std::io;

use hashlife_core::{BigInt, BigUint, Pattern, Square};

use crate::base::Number;

/// Cells of one state, not 0, side by side. The position counts from the top-left corner of the pattern's bounds.
pub(crate) struct CellRun<'a> {
    pub(crate) x: &'a Number,
    pub(crate) y: &'a Number,
    pub(crate) length: i64,
    pub(crate) state: u8,
}

/// The squares that are not empty in one row of squares, each with its left edge.
struct SquareRow<'a> {
    y: Number,
    squares: Vec<(Number, Square<'a>)>,
}

/// Calls `visit` with each longest run, row by row from the top.
pub(crate) fn for_each_run(pattern: &Pattern, mut visit: impl FnMut(CellRun<'_>) -> io::Result<()>) -> io::Result<()> {
    let Some(bounds) = pattern.bounds() else { return Ok(()) };
    let two_state = pattern.universe().rule().states() == 2;
    let root = pattern.quadtree();
    let half = BigInt::from(1) << (root.level() - 1);
    let (x, y) = (-&half - bounds.x(), BigInt::from(1) - &half - bounds.y());
    let mut strips = vec![SquareRow { y: y.into(), squares: vec![(x.into(), root)] }];
    while let Some(strip) = strips.pop() {
        match strip.squares.first().map(|(_, square)| square.level()) {
            None => {}
            Some(3) if two_state => two_state_rows(&strip, &mut visit)?,
            Some(3) => multi_state_rows(&strip, &mut visit)?,
            Some(level) => strips.extend(strip.halves(level)),
        }
    }
    Ok(())
}

impl<'a> SquareRow<'a> {
    /// The lower half, then the upper.
    fn halves(self, level: u32) -> [SquareRow<'a>; 2] {
        let half = Number::power_of_two(level - 1);
        let (mut upper, mut lower) = (Vec::new(), Vec::new());
        for (x, square) in &self.squares {
            let [nw, ne, sw, se] = square.children();
            for (squares, west, east) in [(&mut upper, nw, ne), (&mut lower, sw, se)] {
                squares.extend((!west.is_empty()).then(|| (x.clone(), west)));
                squares.extend((!east.is_empty()).then(|| (x + &half, east)));
            }
        }
        [SquareRow { y: &self.y + &half, squares: lower }, SquareRow { y: self.y, squares: upper }]
    }
}

fn two_state_rows(strip: &SquareRow<'_>, visit: &mut impl FnMut(CellRun<'_>) -> io::Result<()>) -> io::Result<()> {
    // Neighbouring squares are joined into rows of up to 64 cells, so that few runs are found in pieces.
    let mut blocks: Vec<(&Number, [u64; 8])> = Vec::new();
    for (x, square) in &strip.squares {
        let offset = blocks.last().and_then(|(left, _)| (x - left).small()).filter(|&offset| offset < 64);
        if offset.is_none() {
            blocks.push((x, [0; 8]));
        }
        if let Some((_, rows)) = blocks.last_mut() {
            for (row, bits) in rows.iter_mut().zip(square.bits().to_le_bytes()) {
                *row |= u64::from(bits) << offset.unwrap_or(0);
            }
        }
    }
    for row in 0..8 {
        let mut joiner = Joiner::new(&strip.y + row as i64, visit);
        for &(x, ref rows) in &blocks {
            let mut bits = rows[row];
            while bits != 0 {
                let start = bits.trailing_zeros();
                joiner.push(x + i64::from(start), (bits >> start).trailing_ones().into(), 1)?;
                bits &= bits.wrapping_add(1 << start);
            }
        }
        joiner.flush()?;
    }
    Ok(())
}

fn multi_state_rows(strip: &SquareRow<'_>, visit: &mut impl FnMut(CellRun<'_>) -> io::Result<()>) -> io::Result<()> {
    let blocks: Vec<_> = strip.squares.iter().map(|(x, square)| (x, states(*square))).collect();
    for row in 0..8 {
        let mut joiner = Joiner::new(&strip.y + row as i64, visit);
        for &(x, ref cells) in &blocks {
            for (column, &state) in (0..).zip(&cells[8 * row..][..8]).filter(|(_, state)| **state != 0) {
                joiner.push(x + column, 1, state)?;
            }
        }
        joiner.flush()?;
    }
    Ok(())
}

/// The states of a square of 8×8 cells, row by row.
fn states(square: Square<'_>) -> [u8; 64] {
    fn paint(square: Square<'_>, corner: usize, cells: &mut [u8; 64]) {
        if square.level() == 0 {
            cells[corner] = square.state();
        } else if !square.is_empty() {
            let half = 1 << (square.level() - 1);
            for (child, offset) in square.children().into_iter().zip([0, half, 8 * half, 9 * half]) {
                paint(child, corner + offset, cells);
            }
        }
    }
    let mut cells = [0; 64];
    paint(square, 0, &mut cells);
    cells
}

/// Joins the pieces of one row's runs.
struct Joiner<'a, F> {
    visit: &'a mut F,
    x: Number,
    y: Number,
    length: i64,
    state: u8,
}

impl<'a, F: FnMut(CellRun<'_>) -> io::Result<()>> Joiner<'a, F> {
    fn new(y: Number, visit: &'a mut F) -> Self {
        Joiner { visit, x: Number::ZERO, y, length: 0, state: 0 }
    }

    #[inline]
    fn push(&mut self, x: Number, length: i64, state: u8) -> io::Result<()> {
        if state == self.state && &self.x + self.length == x {
            self.length += length;
        } else {
            self.flush()?;
            (self.x, self.length, self.state) = (x, length, state);
        }
        Ok(())
    }

    #[inline]
    fn flush(&mut self) -> io::Result<()> {
        let Joiner { length, state, .. } = *self;
        if length > 0 { (self.visit)(CellRun { x: &self.x, y: &self.y, length, state }) } else { Ok(()) }
    }
}

/// The size of a format that has a place for every cell. It is at least 1×1.
#[derive(Clone, Copy)]
pub(crate) struct Raster {
    pub(crate) width: u64,
    pub(crate) height: u64,
}

impl Raster {
    /// The size of the bounds. A side that is too long to count is `u64::MAX`.
    pub(crate) fn of(pattern: &Pattern) -> Raster {
        let side = |length: &BigUint| u64::try_from(length).unwrap_or(u64::MAX);
        let (width, height) = pattern.bounds().map_or((1, 1), |bounds| (side(bounds.width()), side(bounds.height())));
        Raster { width, height }
    }
}

/// Calls `visit` with the states of each row of `raster`, which must hold the pattern. It may overwrite them.
pub(crate) fn for_each_row(
    pattern: &Pattern,
    raster: Raster,
    mut visit: impl FnMut(&mut [u8]) -> io::Result<()>,
) -> io::Result<()> {
    let (mut row, mut done) = (vec![0; raster.width as usize], 0);
    let mut emit_until = |y: u64, row: &mut [u8]| {
        while done < y {
            visit(row)?;
            row.fill(0);
            done += 1;
        }
        io::Result::Ok(())
    };
    for_each_run(pattern, |run| {
        let (x, y) = run.x.small().zip(run.y.small()).expect("the raster holds the pattern");
        emit_until(y as u64, &mut row)?;
        row[x as usize..][..run.length as usize].fill(run.state);
        Ok(())
    })?;
    emit_until(raster.height, &mut row)
}

/// Calls `visit` with the true position and the state of each cell, in reading order.
pub(crate) fn for_each_cell(
    pattern: &Pattern,
    mut visit: impl FnMut(&Number, &Number, u8) -> io::Result<()>,
) -> io::Result<()> {
    let (left, top) = corner(pattern);
    for_each_run(pattern, |run| {
        let (x, y) = (run.x + &left, run.y + &top);
        (0..run.length).try_for_each(|offset| visit(&(&x + offset), &y, run.state))
    })
}

/// The top-left corner of the bounds.
pub(crate) fn corner(pattern: &Pattern) -> (Number, Number) {
    pattern
        .bounds()
        .map_or((Number::ZERO, Number::ZERO), |bounds| (bounds.x().clone().into(), bounds.y().clone().into()))
}
