//! Many grids of one size as plain arrays of bits, stepped together with no tree and no tile that sleeps.
//!
//! A grid is cut into *bands* of up to 48 columns. A pass cuts each band into tiles with a margin from the bands beside
//! it, and gives the kernel eight tiles at a time, from whichever grids, so that the lanes of a vector are full.

use std::fmt;
use std::ops::Range;

use rayon::prelude::*;

use super::tiles::{GROUP, MARGIN, SIDE};
use crate::algebra::check_state;
use crate::base::{Error, Reservation, Result, bits, scope};
use crate::kernel::{Board, NarrowGrids, STRIP, Vector, VectorJob};
use crate::rule::{Grid, Rule, Tiling};
use crate::tree::Universe;

/// The tiles that are worth another thread in a pass.
const LEAST_SHARE: usize = 512;
/// The rows of narrow grids that are computed between two looks at the clock.
const NARROW_ROWS: usize = 1 << 23;

/// Grids of one size that keep their cells between steps, a bit for each cell and plane of a state.
///
/// Like a [`Pattern`](crate::Pattern), they hold cells as differences from the rule's background.
///
/// ```
/// use hashlife_core::{Boards, Universe};
///
/// let mut boards = Boards::new(&Universe::new("B3/S23:T64,3".parse()?)?, 1000)?;
/// boards.set_bits(7, 0, &[0, 0b111, 0]);
/// boards.advance(1)?;
/// assert_eq!((boards.bits(7, 0), boards.population(8)), (vec![0b010; 3], 0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Boards {
    universe: Universe,
    width: usize,
    height: usize,
    planes: usize,
    /// The columns of each band.
    bands: Vec<Range<usize>>,
    /// The rows in a tile, which is an even number, and the cells round it that a pass may use up.
    tall: usize,
    margin: usize,
    /// Whether the kernel takes each grid whole, as one band.
    is_narrow: bool,
    wraps: bool,
    odd: bool,
    /// A word for each row, in the order of grid, band, plane and row; and room for the same after a pass.
    cells: [Vec<u64>; 2],
    _memory: Reservation,
}

impl Boards {
    /// Whether they can run a rule: on a torus or between dead edges, with a range of up to 8, and not on triangles.
    pub fn supports(rule: &Rule) -> bool {
        let (grid, reach) = (rule.grid(), i64::from(rule.reach()));
        let Some((width, height)) = grid.side(0).zip(grid.side(1)) else { return false };
        let is_plain = grid.is_plain_torus() || Grid::plane(width as u32, height as u32) == Ok(grid);
        is_plain && reach <= width.min(MARGIN as i64) && rule.tiling() != Tiling::Triangular
    }

    /// `count` empty copies of the grid of the universe's rule. They are charged to its memory, and use its threads.
    pub fn new(universe: &Universe, count: usize) -> Result<Self> {
        let (rule, planes) = (universe.rule(), universe.store().layout().planes());
        if !Self::supports(rule) {
            return Err(Error::Unsupported(format!("boards cannot run the rule {rule}")));
        }
        let [width, height] = [0, 1].map(|axis| rule.grid().side(axis).unwrap_or(0) as usize);
        let nothing = NarrowGrids { rows: &mut [], width: 1, height: 1, wraps: true, generations: 0 };
        let is_narrow = width <= 64 && height <= LEAST_SHARE * MARGIN && universe.kernel().evolve_narrow(nothing);
        let bands = if is_narrow { 1 } else { width.div_ceil(SIDE) };
        let words = (bands * planes).saturating_mul(height).saturating_mul(count);
        let _memory = universe.reserve(words.saturating_mul(2 * size_of::<u64>()))?;
        let tall = height.div_ceil(height.div_ceil(SIDE)).next_multiple_of(2).max(STRIP);
        let margin = if width.div_ceil(bands).max(tall) <= 64 - 4 * MARGIN { 2 * MARGIN } else { MARGIN };
        let bands = (0..bands).map(|band| band * width / bands..(band + 1) * width / bands).collect();
        let (wraps, cells) = (rule.grid().is_plain_torus(), [vec![0; words], vec![0; words]]);
        Ok(Self {
            universe: universe.clone(),
            width,
            height,
            planes,
            bands,
            tall,
            margin,
            is_narrow,
            wraps,
            odd: false,
            cells,
            _memory,
        })
    }

    /// The place of a plane of a band among the words.
    fn place(&self, grid: usize, band: usize, plane: usize) -> Range<usize> {
        let first = ((grid * self.bands.len() + band) * self.planes + plane) * self.height;
        first..first + self.height
    }

    /// Each plane of each band of a grid, with its columns and its place.
    fn parts(&self, grid: usize) -> Vec<(usize, Range<usize>, Range<usize>)> {
        let part = |(band, plane): (usize, usize)| (plane, self.bands[band].clone(), self.place(grid, band, plane));
        (0..self.bands.len()).flat_map(|band| (0..self.planes).map(move |plane| (band, plane))).map(part).collect()
    }

    /// Sets all cells of a grid from their states, row after row.
    pub fn set_states(&mut self, grid: usize, states: &[u8]) -> Result<()> {
        assert_eq!(states.len(), self.width * self.height, "there is a state for each cell");
        check_state(&self.universe, states.iter().copied().fold(0, u8::max))?;
        for (plane, columns, place) in self.parts(grid) {
            for (word, row) in self.cells[0][place].iter_mut().zip(states.chunks_exact(self.width)) {
                *word = bits::pack(&row[columns.clone()], plane);
            }
        }
        Ok(())
    }

    /// Copies out the states of a grid's cells, row after row.
    pub fn states(&self, grid: usize, states: &mut [u8]) {
        for (plane, columns, place) in self.parts(grid) {
            for (&word, row) in self.cells[0][place].iter().zip(states.chunks_exact_mut(self.width)) {
                bits::unpack(word, plane, &mut row[columns.clone()]);
            }
        }
    }

    /// Bit `plane` of the states of a grid's cells. Each row starts a new word, and has its first cell in bit 0.
    pub fn bits(&self, grid: usize, plane: usize) -> Vec<u64> {
        let mut rows = vec![0; self.width.div_ceil(64) * self.height];
        for (band, columns) in self.bands.iter().enumerate() {
            for (&word, row) in
                self.cells[0][self.place(grid, band, plane)].iter().zip(rows.chunks_exact_mut(self.width.div_ceil(64)))
            {
                let both = u128::from(word) << (columns.start % 64);
                row[columns.start / 64..]
                    .iter_mut()
                    .zip([both as u64, (both >> 64) as u64])
                    .for_each(|(to, part)| *to |= part);
            }
        }
        rows
    }

    /// Undoes [`Self::bits`]. The planes together must make states that the rule has.
    pub fn set_bits(&mut self, grid: usize, plane: usize, rows: &[u64]) {
        assert_eq!(rows.len(), self.width.div_ceil(64) * self.height, "there is a bit for each cell");
        for (_, columns, place) in self.parts(grid).into_iter().filter(|part| part.0 == plane) {
            for (word, row) in self.cells[0][place].iter_mut().zip(rows.chunks_exact(self.width.div_ceil(64))) {
                let both =
                    row[columns.start / 64..].iter().take(2).rev().fold(0, |both, &part| both << 64 | u128::from(part));
                *word = (both >> (columns.start % 64)) as u64 & u64::MAX >> (64 - columns.len());
            }
        }
    }

    /// The cells of a grid that differ from the background.
    pub fn population(&self, grid: usize) -> u64 {
        self.count(grid, |planes, y| planes.chunks_exact(self.height).fold(0, |any, plane| any | plane[y]))
    }

    /// The cells of a grid that are stored as state 1.
    pub(crate) fn ones(&self, grid: usize) -> u64 {
        self.count(grid, |planes, y| {
            planes.chunks_exact(self.height).skip(1).fold(planes[y], |ones, plane| ones & !plane[y])
        })
    }

    fn count(&self, grid: usize, row: impl Fn(&[u64], usize) -> u64) -> u64 {
        let bands = self.cells[0][self.place(grid, 0, 0).start..]
            .chunks_exact(self.planes * self.height)
            .take(self.bands.len());
        let mut total = 0;
        self.universe.kernel().instruction_set().run(Plain(
            #[inline(always)]
            || {
                for planes in bands {
                    total += match self.planes {
                        1 => planes.iter().map(|word| u64::from(word.count_ones())).sum::<u64>(),
                        _ => (0..self.height).map(|y| u64::from(row(planes, y).count_ones())).sum(),
                    };
                }
            },
        ));
        total
    }

    /// Advances every grid. After a limit of the [current budget](crate::Budget::apply), they are at an earlier generation.
    pub fn advance(&mut self, mut generations: u64) -> Result<()> {
        while self.is_narrow && generations > 0 {
            let length = generations.min((NARROW_ROWS / self.cells[0].len().max(1)).max(1) as u64);
            let Self { width, height, wraps, .. } = *self;
            self.universe.kernel().evolve_narrow(NarrowGrids {
                rows: &mut self.cells[0],
                width: width as u32,
                height,
                wraps,
                generations: length,
            });
            generations -= length;
            if generations > 0 {
                scope::check()?;
            }
        }
        // Dead edges have to be cleared after each generation.
        let most = if self.wraps { self.width.min(self.margin) / self.universe.rule().reach() as usize } else { 1 };
        let band_words = self.planes * self.height;
        let share = LEAST_SHARE.div_ceil(self.height.div_ceil(SIDE));
        let pool = (self.cells[0].len() >= 2 * share * band_words).then(|| self.universe.thread_pool()).flatten();
        for passes in 0u64.. {
            let length = generations.min(most as u64) as usize;
            if length == 0 {
                break;
            } else if passes % 16 == 15 || self.cells[0].len() > LEAST_SHARE * SIDE {
                scope::check()?;
            }
            let mut to = std::mem::take(&mut self.cells[1]);
            let pass = |(number, to): (usize, &mut [u64])| {
                self.universe.kernel().instruction_set().run(Plain(
                    #[inline(always)]
                    || self.pass(number * share, to, length),
                ))
            };
            match &pool {
                Some(pool) => pool.install(|| to.par_chunks_mut(share * band_words).enumerate().for_each(pass)),
                None => pass((0, &mut to)),
            }
            self.cells[1] = std::mem::replace(&mut self.cells[0], to);
            (generations, self.odd) =
                (generations - length as u64, self.universe.rule().alternates() && self.odd != (length % 2 == 1));
        }
        Ok(())
    }

    /// Goes back to an even generation, for new cells.
    pub(crate) fn restart(&mut self) {
        self.odd = false;
    }

    /// Computes the bands that `to` has room for, from number `first` among those of all grids.
    #[inline(always)]
    fn pass(&self, first: usize, to: &mut [u64], generations: usize) {
        let (kernel, height, planes, bands) = (self.universe.kernel(), self.height, self.planes, self.bands.len());
        let (tall, margin) = (self.tall, self.margin);
        let (top, halo) = ((64 - tall) / 2, generations * kernel.reach() as usize);
        // The last tile of a band may overlap the one before it.
        let numbered = (first / bands..).flat_map(|grid| (0..bands).map(move |band| (grid, band))).skip(first % bands);
        let mut tiles = numbered
            .take(to.len() / (planes * height))
            .enumerate()
            .flat_map(|band| (0..height).step_by(tall).map(move |y| (band, y.min(height.saturating_sub(tall)))));
        let (mut boards, mut group) = (vec![Board::default(); GROUP * planes], Vec::with_capacity(GROUP));
        loop {
            group.clear();
            group.extend(tiles.by_ref().take(GROUP));
            if group.is_empty() {
                return;
            }
            for (&((_, (grid, band)), y), boards) in group.iter().zip(boards.chunks_exact_mut(planes)) {
                let sides =
                    [if band == 0 { bands } else { band } - 1, band, if band + 1 == bands { 0 } else { band + 1 }];
                let [west_width, width] = [self.bands[sides[0]].len(), self.bands[band].len()];
                let [west_mask, east_mask] =
                    [band > 0, band + 1 < bands].map(|is_inside| u64::from(is_inside || self.wraps).wrapping_neg());
                for (plane, board) in boards.iter_mut().enumerate() {
                    let [west, own, east] = sides.map(|band| &self.cells[0][self.place(grid, band, plane)]);
                    let (mut rows, mut y) = (&mut board.0[top - halo..top + tall + halo], y as isize - halo as isize);
                    // The rows come in runs, between which they cross an edge.
                    while !rows.is_empty() {
                        let near = y + if y < 0 {
                            height as isize
                        } else if y >= height as isize {
                            -(height as isize)
                        } else {
                            0
                        };
                        let from =
                            if (0..height as isize).contains(&near) { near } else { y.rem_euclid(height as isize) }
                                as usize;
                        let (run, rest) = rows.split_at_mut(rows.len().min(height - from));
                        for (((row, west), own), east) in
                            run.iter_mut().zip(&west[from..]).zip(&own[from..]).zip(&east[from..])
                        {
                            *row = (west << margin >> west_width) & west_mask
                                | own << margin
                                | east << (margin + width) & east_mask;
                        }
                        if !self.wraps && from as isize != y {
                            run.fill(0);
                        }
                        (y, rows) = (y + run.len() as isize, rest);
                    }
                }
            }
            kernel.evolve(&mut boards[..group.len() * planes], top, generations, self.odd, None);
            for (&((number, (_, band)), y), boards) in group.iter().zip(boards.chunks_exact(planes)) {
                let mask = (1 << self.bands[band].len()) - 1;
                for (plane, board) in boards.iter().enumerate() {
                    let rows = &mut to[(number * planes + plane) * height..][y..height.min(y + tall)];
                    rows.iter_mut().zip(&board.0[top..]).for_each(|(row, cells)| *row = cells >> margin & mask);
                }
            }
        }
    }
}

/// It is a vector job only so that its plain loops get the wide instructions.
struct Plain<F>(F);

impl<F: FnOnce()> VectorJob for Plain<F> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        self.0();
    }
}

impl fmt::Debug for Boards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Boards").field("universe", &self.universe).finish_non_exhaustive()
    }
}
