//! Measures every generation of a pass, strip by strip.
//!
//! A strip that is not computed has been through the same generations in the round before, so its readings stand. The
//! totals change only by those of the strips that are computed.

use std::collections::VecDeque;
use std::ops::Range;

use num_bigint::{BigInt, BigUint};

use super::dials::{Clip, Outline};
use super::{MARGIN, Place, ROW, SIDE, STRIP, STRIPS};
use crate::base::Rect;
use crate::engine::{Gauge, Measurement};

use crate::rule::Grid;

/// With more states, their counts would take far more memory than the cells.
const MOST_STATES: u16 = 32;

/// What is read of some tiles.
#[derive(Default)]
pub(super) struct Readings {
    pub outlines: Vec<[Outline; STRIPS]>,
    /// For each strip, and each state or else all together: the cells in each generation.
    pub counts: Vec<[u16; MARGIN]>,
}

impl Readings {
    pub fn resize(&mut self, tiles: usize, kinds: usize) {
        self.outlines.resize(tiles, Default::default());
        self.counts.resize(tiles * STRIPS * kinds, Default::default());
    }
}

/// The readings of every tile in one of the two passes, and their sums.
#[derive(Default)]
struct Sums {
    /// Where each tile's readings are. Those that have never had a cell share the first, which stays empty.
    slots: Vec<u32>,
    tiles: Readings,
    totals: Vec<[u64; MARGIN]>,
    /// A bit for each tile that has a cell in any generation.
    occupied: Vec<u64>,
}

pub(super) struct Meter {
    /// The counts that a strip has.
    pub kinds: usize,
    has_bounds: bool,
    /// The columns and rows that count, and what takes those to the pattern's.
    window: [Range<i64>; 2],
    offset: [BigInt; 2],
    passes: [Sums; 2],
}

impl Meter {
    /// For tiles whose cell (0, 0) is the pattern's `offset`. `None` if the gauge asks for too many states.
    pub fn new(gauge: &Gauge, states: u16, grid: Grid, offset: [BigInt; 2]) -> Option<Self> {
        let kinds = if gauge.has_states { states - 1 } else { 1 };
        let window = [0, 1].map(|axis| {
            let whole = grid.side(axis).map_or(-1 << 62..1 << 62, |side| 0..side);
            let Some(region) = &gauge.region else { return whole };
            let (first, length) = [(region.x(), region.width()), (region.y(), region.height())][axis];
            let near = |at: BigInt| {
                i64::try_from((at - &offset[axis]).clamp(whole.start.into(), whole.end.into())).expect("it is clamped")
            };
            near(first.clone())..near(first + BigInt::from(length.clone()))
        });
        let meter =
            || Self { kinds: kinds.into(), has_bounds: gauge.has_bounds, window, offset, passes: Default::default() };
        (kinds < MOST_STATES).then(meter)
    }

    /// The memory for a tile: in each pass, and as it is read.
    pub fn tile_bytes(&self) -> usize {
        3 * STRIPS * (size_of::<Outline>() + self.kinds * size_of::<[u16; MARGIN]>()) + size_of::<Clip>()
    }

    /// That of a tile that lies `shift` cells south-east of where it rests.
    #[inline]
    pub fn clip(&self, (x, y): Place, shift: usize) -> Clip {
        [(x, &self.window[0]), (y, &self.window[1])].map(|(at, window)| {
            let before = |end: i64| ROW >> (at * SIDE as i64 + (shift + SIDE) as i64 - end).clamp(0, SIDE as i64);
            before(window.end) & !before(window.start)
        })
    }

    /// Takes the `strips` of each tile's new readings in place of its old ones. There are `count` tiles in all.
    #[inline(always)]
    pub fn update(&mut self, pass: usize, count: usize, tiles: impl Iterator<Item = (u32, u8)>, new: &Readings) {
        let (Sums { slots, tiles: old, totals, occupied }, kinds) = (&mut self.passes[pass], self.kinds);
        slots.resize(count, 0);
        old.resize(old.outlines.len().max(1), kinds);
        totals.resize(kinds, [0; MARGIN]);
        occupied.resize(count.div_ceil(64), 0);
        for (job, (tile, strips)) in tiles.enumerate() {
            let (tile, mut rows) = (tile as usize, 0);
            if slots[tile] == 0 {
                if (0..STRIPS).all(|strip| strips >> strip & 1 == 0 || new.outlines[job][strip] == [0; MARGIN]) {
                    continue;
                }
                slots[tile] = old.outlines.len() as u32;
                old.resize(old.outlines.len() + 1, kinds);
            }
            let slot = slots[tile] as usize;
            for strip in 0..STRIPS {
                if strips >> strip & 1 == 1 {
                    old.outlines[slot][strip] = new.outlines[job][strip];
                    for (kind, total) in totals.iter_mut().enumerate() {
                        let now = new.counts[(job * STRIPS + strip) * kinds + kind];
                        let before = std::mem::replace(&mut old.counts[(slot * STRIPS + strip) * kinds + kind], now);
                        (0..MARGIN).for_each(|t| total[t] = total[t] + u64::from(now[t]) - u64::from(before[t]));
                    }
                }
                rows = old.outlines[slot][strip].iter().fold(rows, |all, rows| all | rows);
            }
            occupied[tile / 64] = occupied[tile / 64] & !(1 << (tile % 64)) | u64::from(rows != 0) << (tile % 64);
        }
    }

    /// Adds the measurements of the first `generations` of a pass, whose tiles lie `shift` cells from their places.
    #[inline(always)]
    pub fn report(
        &self,
        (pass, shift): (usize, usize),
        generations: usize,
        place: impl Fn(usize) -> Place,
        series: &mut VecDeque<Measurement>,
    ) {
        let Sums { slots, tiles, totals, occupied } = &self.passes[pass];
        // The least x, y, −x and −y of a cell in each generation, and the most that each is in any.
        let (mut edges, mut inner) = ([[i64::MAX; 4]; MARGIN], [i64::MAX; 4]);
        // The newest tiles tend to be the outermost.
        for (at, &word) in occupied.iter().enumerate().rev().filter(|_| self.has_bounds) {
            let mut word = word;
            while let Some(bit) = word.checked_ilog2() {
                word ^= 1 << bit;
                let tile = 64 * at + bit as usize;
                let [x, y] = <[i64; 2]>::from(place(tile)).map(|at| at * SIDE as i64 + shift as i64);
                let outer = [x, y, 1 - x - SIDE as i64, 1 - y - SIDE as i64];
                if (0..4).fold(true, |is_inside, side| is_inside & (outer[side] >= inner[side])) {
                    continue;
                }
                let [top, middle, bottom] = &tiles.outlines[slots[tile] as usize];
                inner = [i64::MIN; 4];
                for (t, edges) in edges[..generations].iter_mut().enumerate() {
                    let columns = (top[t] | middle[t] | bottom[t]) & ROW;
                    let rows = top[t] >> SIDE | middle[t] >> SIDE << STRIP | bottom[t] >> SIDE << (2 * STRIP);
                    if let Some((right, low)) = columns.checked_ilog2().zip(rows.checked_ilog2()) {
                        let own = [
                            x + i64::from(columns.trailing_zeros()),
                            y + i64::from(rows.trailing_zeros()),
                            -x - i64::from(right),
                            -y - i64::from(low),
                        ];
                        (0..4).for_each(|side| edges[side] = edges[side].min(own[side]));
                    }
                    (0..4).for_each(|side| inner[side] = inner[side].max(edges[side]));
                }
            }
        }
        let offset = self.offset.each_ref().map(|offset| i32::try_from(offset).ok());
        series.extend(edges[..generations].iter().enumerate().map(|(t, &[x, y, minus_right, minus_bottom])| {
            let corner = |axis: usize, at: i64| {
                offset[axis].map_or_else(|| &self.offset[axis] + at, |small| (at + i64::from(small)).into())
            };
            let bounds = (x < i64::MAX).then(|| {
                Rect::new(corner(0, x), corner(1, y), (1 - minus_right - x) as u64, (1 - minus_bottom - y) as u64)
            });
            let states = if totals.len() > 1 {
                totals.iter().map(|total| BigUint::from(total[t])).collect()
            } else {
                Vec::new()
            };
            Measurement { population: totals.iter().map(|total| total[t]).sum::<u64>().into(), bounds, states }
        }));
    }
}
