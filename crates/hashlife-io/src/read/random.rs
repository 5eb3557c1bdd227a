//! Random boards. A seed, a size and a percentage give the same cells in every release.

use hashlife_core::{Budget, Grid, RowBuilder, Universe};

use crate::base::{Error, PatternFile, Result, parse_count};

/// A rectangle in which a share of the cells, chosen at random, is in state 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RandomBoard {
    /// The width and the height.
    pub size: [u64; 2],
    /// The share, from 0 to 100. It is rounded to a whole number of cells.
    pub percentage: f64,
    /// It decides which cells they are.
    pub seed: u64,
}

impl RandomBoard {
    pub(super) const PREFIX: &str = "random:";

    /// From what follows `random:`, such as `512x256,percentage=35,seed=7`. Without a size, it fills the `grid`.
    pub(super) fn parse(text: &str, grid: Grid) -> Result<Self> {
        let number = |text: &str| parse_count(text.trim()).ok().and_then(|count| u64::try_from(count).ok());
        let side = |text: &str| number(text).filter(|side| (1..1 << 31).contains(side));
        let mut size = grid.columns().zip(grid.rows()).map(|(x, y)| [x, y].map(|span| span.end.abs_diff(span.start)));
        let (mut percentage, mut seed) = (50.0, 0);
        for part in text.split(',').map(str::trim).filter(|part| !part.is_empty()) {
            let refuse = |cause: &str| Error::invalid(format!("`{part}` is not {cause}"));
            match part.split_once('=') {
                Some(("seed", value)) => seed = number(value).ok_or_else(|| refuse("a seed from 0 to 2^64 - 1"))?,
                Some(("percentage", value)) => {
                    percentage = value
                        .parse()
                        .ok()
                        .filter(|share| (0.0..=100.0).contains(share))
                        .ok_or_else(|| refuse("a percentage from 0 to 100"))?;
                }
                _ => {
                    let (width, height) = part.split_once(['x', 'X', '×']).unwrap_or((part, part));
                    size = Some(
                        side(width)
                            .zip(side(height))
                            .ok_or_else(|| refuse("a size such as 512x256, or seed=N, or percentage=P"))?
                            .into(),
                    );
                }
            }
        }
        let size =
            size.ok_or_else(|| Error::invalid("a random board needs a size, as in random:512x256, or a bounded grid"))?;
        Ok(Self { size, percentage, seed })
    }

    /// Its cells, from (0, 0) or in the middle of a bounded grid.
    pub fn fill(&self, universe: &Universe) -> Result<PatternFile> {
        let ([width, height], grid) = (self.size, universe.rule().grid());
        let [x, y] = [(grid.columns(), width), (grid.rows(), height)]
            .map(|(span, side)| span.map_or(0, |_| -((side / 2) as i64)));
        // Selection sampling: each cell lives with the chance that the rest have, so the count is exact.
        let (mut left, mut random, budget) = (width * height, SplitMix(self.seed), Budget::current());
        let (mut wanted, mut builder) =
            (((left as f64 * self.percentage / 100.0).round() as u64).min(left), RowBuilder::new(universe, x, y));
        for (x, y) in (0..height).flat_map(|y| (0..width).step_by(64).map(move |x| (x, y))) {
            if x % (1 << 20) == 0 {
                budget.check()?;
            }
            let mut bits = 0;
            for bit in 0..(width - x).min(64) {
                let lives = u64::from(random.below(left) < wanted);
                (bits, left, wanted) = (bits | lives << bit, left - 1, wanted - lives);
            }
            builder.bits(x, y, bits)?;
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
