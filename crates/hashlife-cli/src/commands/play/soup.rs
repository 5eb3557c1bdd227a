//! A random board. A seed, a size and a percentage give the same cells in every release.

use std::hash::{BuildHasher, RandomState};

use hashlife_core::{Grid, RowBuilder};
use hashlife_io::PatternFile;

use super::options::{BoardEdges, Options};
use crate::arguments::Input;
use crate::process::{Failure, Result};
use hashlife_view::numbers::grouped;

const MOST_CELLS: u64 = 1 << 28;

pub struct RandomSoup {
    /// The width and height.
    pub size: [u32; 2],
    pub seed: u64,
    percentage: f64,
    edges: Option<BoardEdges>,
}

impl RandomSoup {
    pub fn new(options: &Options) -> Self {
        Self {
            size: [options.xsize.or(options.size).unwrap_or(80), options.ysize.or(options.size).unwrap_or(15)],
            // Nine digits are few enough to type again.
            seed: options.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000),
            percentage: options.percentage.unwrap_or(35.0),
            edges: options.edges,
        }
    }

    pub fn fill(&self, input: &Input) -> Result<PatternFile> {
        let rule = input.rule()?.unwrap_or_default();
        let [width, height] = self.size;
        let grid = match self.edges {
            None if rule.grid().is_bounded() => Ok(rule.grid()),
            None | Some(BoardEdges::Dead) => Grid::plane(width, height),
            Some(BoardEdges::Wrap) => Grid::torus(width, height),
            Some(BoardEdges::None) => Ok(Grid::default()),
        };
        let grid = grid.map_err(Failure::usage)?;
        let (columns, rows) = (grid.columns().unwrap_or(0..width.into()), grid.rows().unwrap_or(0..height.into()));
        let [width, height] = [&columns, &rows].map(|side| side.end.abs_diff(side.start));
        let cells = width * height;
        if cells > MOST_CELLS {
            let [cells, most] = [cells, MOST_CELLS].map(|count| grouped(&count));
            return Err(Failure::usage(format_args!(
                "a random board has at most {most} cells, and this one has {cells}"
            )));
        }

        // Selection sampling: each cell lives with the chance that the rest have, so the count is exact.
        let (mut left, mut wanted) = (cells, (cells as f64 * self.percentage / 100.0).round() as u64);
        let mut random = SplitMix(self.seed);
        let universe = input.resources.universe(rule.with_grid(grid))?;
        let mut builder = RowBuilder::new(&universe, columns.start, rows.start);
        for y in 0..height {
            for x in (0..width).step_by(64) {
                let mut bits = 0;
                for bit in 0..(width - x).min(64) {
                    let lives = u64::from(random.below(left) < wanted);
                    (bits, left, wanted) = (bits | lives << bit, left - 1, wanted - lives);
                }
                builder.bits(x, y, bits)?;
            }
        }
        let mut file = PatternFile::new(builder.finish()?);
        file.metadata.comments.push(format!("A random board, {}% alive, from seed {}.", self.percentage, self.seed));
        Ok(file)
    }
}

/// Steele, Lea and Flood's SplitMix64, here because a crate's generator may change between its versions.
struct SplitMix(u64);

impl SplitMix {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    fn below(&mut self, limit: u64) -> u64 {
        ((u128::from(self.next()) * u128::from(limit)) >> 64) as u64
    }
}
