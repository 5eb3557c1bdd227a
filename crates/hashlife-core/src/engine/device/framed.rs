//! One pattern on a device. Where its grid has no edge nearby, it lies in a frame whose border no cell may reach.

use std::collections::VecDeque;
use std::ops::Range;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{CellCount, Checked, Device};
use crate::base::{Budget, Rect, Reservation, Result};
use crate::build::RowBuilder;
use crate::engine::{Gauge, Measurement};
use crate::rule::Grid;
use crate::tree::{Pattern, Square, Tree, Universe};

/// The least empty space on each side of a pattern, unless the run is shorter. A large one gets a quarter of its side.
const LEAST_MARGIN: u64 = 128;
/// A frame is outgrown when its border is this near.
const LEAST_CLEARANCE: u64 = 32;
const LONGEST_SIDE: i64 = 1 << 24;
/// Samples that are closer than this are taken in every generation, and ahead of time.
const CLOSE: u64 = 8;
const MOST_AHEAD: usize = 1024;

/// The part of the plane that is on a device.
#[derive(Clone)]
pub(crate) struct Frame {
    spans: [Range<i64>; 2],
    /// Whether the border is not the grid's own edge, along x and along y.
    is_open: [bool; 2],
    grid: Grid,
}

impl Frame {
    /// One that lasts for a good part of `generations`. `None` if the pattern is empty, or too wide for any device.
    pub fn around(pattern: &Pattern, generations: u64) -> Option<Self> {
        let bounds = pattern.bounds().filter(|_| pattern.quadtree().level() <= Tree::MACHINE_LEVEL)?;
        let (grid, side) = (pattern.universe().rule().grid(), bounds.width().max(bounds.height()).to_u64()?);
        let margin = (side / 4).max(LEAST_MARGIN).min(generations.max(2 * LEAST_CLEARANCE)) as i64 + 1;
        let window = spans(&bounds)?.map(|span| span.start - margin..span.end + margin);
        let edges = [grid.columns(), grid.rows()];
        let is_inside = |axis: usize| {
            edges[axis].as_ref().is_none_or(|edge| edge.start <= window[axis].start && window[axis].end <= edge.end)
        };
        let own = |axis: usize| edges[axis].clone().filter(|_| !(is_inside(0) && is_inside(1)));
        let spans = [0, 1].map(|axis| own(axis).unwrap_or(window[axis].clone()));
        let is_open = [0, 1].map(|axis| own(axis).is_none());
        let [width, height] = [0, 1].map(|axis| spans[axis].end - spans[axis].start);
        let grid = match is_open {
            _ if width.max(height) > LONGEST_SIDE => return None,
            [false, false] => grid,
            [true, false] | [false, true] if !grid.wraps() => Grid::plane(width as u32, height as u32).ok()?,
            // Joined edges cost less than walls.
            _ => Grid::torus(width as u32, height as u32).ok()?,
        };
        Some(Self { spans, is_open, grid })
    }

    pub fn area(&self) -> f64 {
        self.spans.iter().map(|span| (span.end - span.start) as f64).product()
    }

    /// The generations in which cells within some bounds cannot come to an open border.
    fn clearance(&self, count: &CellCount) -> u64 {
        let Some(bounds) = &count.bounds else { return u64::MAX };
        let side = |axis: usize| (self.spans[axis].end - self.spans[axis].start) as u32;
        let gap = |axis: usize| u64::from(bounds[axis].start.min(side(axis) - bounds[axis].end).saturating_sub(1));
        (0..2).filter(|&axis| self.is_open[axis]).map(gap).min().unwrap_or(u64::MAX)
    }

    /// The columns and rows of the frame that a gauge counts.
    fn region(&self, gauge: &Gauge) -> [Range<u32>; 2] {
        [0, 1].map(|axis| {
            let Range { start, end } = self.spans[axis];
            let inside = |at: BigInt| (at.clamp(start.into(), end.into()) - start).to_u32().unwrap_or(0);
            let Some(rect) = &gauge.region else { return 0..(end - start) as u32 };
            let (first, length) = [(rect.x(), rect.width()), (rect.y(), rect.height())][axis];
            inside(first.clone())..inside(first + BigInt::from(length.clone()))
        })
    }

    fn measurement(&self, count: CellCount, gauge: &Gauge) -> Measurement {
        let rect = |[x, y]: [Range<u32>; 2]| {
            let [left, top] = [self.spans[0].start + i64::from(x.start), self.spans[1].start + i64::from(y.start)];
            Rect::new(left, top, x.end - x.start, y.end - y.start)
        };
        let bounds = count.bounds.filter(|_| gauge.has_bounds).map(rect);
        Measurement { population: count.population.into(), bounds, states: Vec::new() }
    }
}

fn spans(rect: &Rect) -> Option<[Range<i64>; 2]> {
    let (x, y) = (rect.x().to_i64()?, rect.y().to_i64()?);
    Some([x..x + rect.width().to_i64()?, y..y + rect.height().to_i64()?])
}

pub(crate) struct Framed {
    boards: Checked,
    universe: Universe,
    pub frame: Frame,
    /// The generations for which the border is known to be out of reach.
    clearance: u64,
    _memory: Reservation,
}

impl Framed {
    /// `None` if it does not fit.
    pub fn new(device: &dyn Device, pattern: &Pattern, frame: Frame, budget: &Budget) -> Result<Option<Self>> {
        let (universe, rule) = (pattern.universe().clone(), pattern.universe().rule().with_grid(frame.grid));
        let Ok(_memory) = budget.reserve(Checked::COPY_BYTES) else { return Ok(None) };
        let Some(mut boards) = Checked::new(device, &rule, 1, budget) else { return Ok(None) };
        let (root, words) = (pattern.quadtree(), boards.words());
        let half = 1 << (root.level() - 1);
        for rows in boards.parts(boards.whole()[1].len()) {
            budget.check()?;
            let mut part = vec![0; rows.len() * words];
            let corner = [-half - frame.spans[0].start, 1 - half - frame.spans[1].start - rows.start as i64];
            paint(root, corner, words, &mut part);
            boards.write(rows.start, &part)?;
        }
        boards.odd = pattern.is_odd();
        let count = boards.count(&boards.whole())?.remove(0);
        boards.expect(pattern.population() == count.population.into(), "counted cells wrongly")?;
        Ok(Some(Self { clearance: frame.clearance(&count), boards, universe, frame, _memory }))
    }

    /// Whether the pattern needs a larger frame to go on towards `wanted`.
    pub fn is_outgrown(&mut self, wanted: u64) -> Result<bool> {
        let needed = wanted.min(LEAST_CLEARANCE);
        if self.clearance < needed {
            self.clearance = self.frame.clearance(&self.boards.count(&self.boards.whole())?[0]);
        }
        Ok(self.clearance < needed)
    }

    /// As [`Stepper::advance`](crate::Stepper::advance), if it is not outgrown.
    pub fn advance(&mut self, wanted: u64) -> Result<u64> {
        let room = if wanted > self.clearance { self.clearance / CLOSE * CLOSE } else { wanted };
        self.boards.advance(room).inspect(|done| self.clearance -= done)
    }

    /// As [`Stepper::measure_ahead`](crate::Stepper::measure_ahead), if it is not outgrown.
    pub fn measure_ahead(&mut self, wanted: u64, gauge: &Gauge, series: &mut VecDeque<Measurement>) -> Result<u64> {
        let Some(room) = self.clearance.checked_sub(wanted) else { return self.advance(wanted) };
        let ahead = if wanted < CLOSE { room.min(MOST_AHEAD as u64) as usize } else { 0 };
        let gaps = std::iter::once(wanted).chain(std::iter::repeat_n(1, ahead));
        let (done, counts) = self.boards.series(gaps, &self.frame.region(gauge))?;
        self.clearance -= done;
        series.extend(counts.into_iter().map(|count| self.frame.measurement(count, gauge)));
        Ok(done)
    }

    pub fn measure(&mut self, gauge: &Gauge) -> Result<Measurement> {
        Ok(self.frame.measurement(self.boards.count(&self.frame.region(gauge))?.remove(0), gauge))
    }

    pub fn pattern(&mut self) -> Result<Pattern> {
        let mut builder = RowBuilder::new(&self.universe, self.frame.spans[0].start, self.frame.spans[1].start);
        let (count, mut population) = (self.boards.count(&self.boards.whole())?.remove(0), 0);
        for rows in self.boards.parts(self.boards.whole()[1].len()) {
            for (y, row) in rows.clone().zip(self.boards.read(rows)?.chunks_exact(self.boards.words())) {
                for (x, &bits) in (0..).step_by(64).zip(row).filter(|word| *word.1 != 0) {
                    builder.bits(x, y as u64, bits)?;
                    population += u64::from(bits.count_ones());
                }
            }
        }
        self.boards.expect(population == count.population, "gave other cells than it counted")?;
        Ok(builder.finish()?.at_generation(&u8::from(self.boards.odd).into()))
    }
}

/// Adds a square with its top-left cell at (`x`, `y`) to rows of `words` words. It has no cell to their left or right.
fn paint(square: Square<'_>, [x, y]: [i64; 2], words: usize, rows: &mut [u64]) {
    let (side, height) = (1 << square.level(), (rows.len() / words) as i64);
    if square.is_empty() || y >= height || y + side <= 0 {
        return;
    } else if square.level() > 5 {
        for (at, child) in (0..).zip(square.children()) {
            paint(child, [x + at % 2 * (side / 2), y + at / 2 * (side / 2)], words, rows);
        }
        return;
    }
    let (word, shift) = (x.div_euclid(64), x.rem_euclid(64));
    for (y, bits) in (y..).zip(square.bit_rows()).filter(|(y, _)| (0..height).contains(y)) {
        let both = u128::from(bits) << shift;
        for (word, bits) in [(word, both as u64), (word + 1, (both >> 64) as u64)] {
            if bits != 0 {
                rows[y as usize * words + word as usize] |= bits;
            }
        }
    }
}
