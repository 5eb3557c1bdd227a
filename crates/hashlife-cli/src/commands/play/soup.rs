//! The random board that the flags ask for.

use std::hash::{BuildHasher, RandomState};

use hashlife_core::Grid;
use hashlife_io::{PatternFile, RandomBoard};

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
        let [width, height] = [(grid.columns(), width), (grid.rows(), height)]
            .map(|(span, side)| span.map_or(side.into(), |span| span.end.abs_diff(span.start)));
        let cells = width * height;
        if cells > MOST_CELLS {
            let [cells, most] = [cells, MOST_CELLS].map(|count| grouped(&count));
            return Err(Failure::usage(format_args!(
                "a random board has at most {most} cells, and this one has {cells}"
            )));
        }

        let board = RandomBoard { size: [width, height], percentage: self.percentage, seed: self.seed };
        Ok(board.fill(&input.resources.universe(rule.with_grid(grid))?)?)
    }
}
