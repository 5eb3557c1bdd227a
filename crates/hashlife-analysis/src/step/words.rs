//! Steps a small pattern a generation at a time, with next to nothing to set up for its rule.

use hashlife_core::Rule;

use crate::cells::{Cells, Point, Run, ones};

/// The cells in a word.
const WORD: i64 = 32;
/// A word starts this far west of the origin, so that a small pattern there has one word in each row.
const MARGIN: i64 = 8;

/// For even and for odd generations, whether the centre of a block of 3×3 cells is next alive. Cells are differences
/// from the background, and each row of a block has its western cell lowest, as a word has.
#[derive(Clone)]
pub(crate) struct BlockTable([[bool; 512]; 2]);

impl BlockTable {
    /// `None` unless the rule has [transitions](Rule::transition), as any has that runs on a board.
    pub fn of(rule: &Rule) -> Option<Self> {
        let mirrored = |block: usize| block & 0o222 | block >> 2 & 0o111 | block << 2 & 0o444;
        let tables = [rule.relative_transitions(false)?, rule.relative_transitions(true)?];
        Some(Self(tables.map(|table| std::array::from_fn(|block| table[mirrored(block)]))))
    }

    /// The next state of a word, from the three rows round it, each with a cell more at both ends.
    fn next(&self, [above, row, below]: [u64; 3], is_odd: bool) -> u64 {
        let block = |x: usize| ((above >> x & 7) << 6 | (row >> x & 7) << 3 | below >> x & 7) as usize;
        let (table, any) = (&self.0[usize::from(is_odd)], above | row | below);
        let near = ones((any | any >> 1 | any >> 2) & u64::from(u32::MAX));
        near.fold(0, |word, x| word | u64::from(table[block(x)]) << x)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Word {
    column: i64,
    y: i64,
    cells: u64,
}

impl Word {
    /// The word that a cell is in, and its place there.
    fn holding(at: Point) -> (Self, i64) {
        (Self { column: (at.x + MARGIN).div_euclid(WORD), y: at.y, cells: 0 }, (at.x + MARGIN).rem_euclid(WORD))
    }

    fn points(self) -> impl Iterator<Item = Point> {
        ones(self.cells).map(move |bit| Point::new(self.column * WORD - MARGIN + bit as i64, self.y))
    }
}

/// Sorts words, and makes one of all that are in the same place.
fn merge(words: &mut Vec<Word>) {
    words.sort_unstable_by_key(|word| (word.column, word.y));
    words.dedup_by(|word, kept| {
        let is_same = (word.column, word.y) == (kept.column, kept.y);
        kept.cells |= if is_same { word.cells } else { 0 };
        is_same
    });
}

/// Cells as the bits of words, by column and then by row. No word is 0.
#[derive(PartialEq)]
pub(crate) struct Words(Vec<Word>);

impl Words {
    pub fn of(points: impl Iterator<Item = Point>) -> Self {
        let word = |(word, bit): (Word, i64)| Word { cells: 1 << bit, ..word };
        let mut words = points.map(Word::holding).map(word).collect();
        merge(&mut words);
        Self(words)
    }

    pub fn of_runs(runs: &[Run]) -> Self {
        let mut words = Vec::with_capacity(2 * runs.len());
        for run in runs {
            let (mut word, bit) = Word::holding(Point::new(run.first.into(), run.y.into()));
            let mut cells = u128::from(run.cells) << bit;
            while cells != 0 {
                words.extend((cells as u32 != 0).then_some(Word { cells: (cells as u32).into(), ..word }));
                (cells, word.column) = (cells >> WORD, word.column + 1);
            }
        }
        merge(&mut words);
        Self(words)
    }

    pub fn population(&self) -> usize {
        self.0.iter().map(|word| word.cells.count_ones() as usize).sum()
    }

    pub fn cells(&self) -> Cells {
        let mut cells = Vec::with_capacity(self.population());
        self.0.iter().for_each(|word| cells.extend(word.points().map(|at| (at, 1))));
        cells.into_iter().collect()
    }

    pub fn next(&self, blocks: &BlockTable, is_odd: bool) -> Self {
        // Each word with the nearest cell of the words beside it.
        let mut wide: Vec<_> = self.0.iter().map(|&word| Word { cells: word.cells << 1, ..word }).collect();
        for &Word { column, y, cells } in &self.0 {
            let parts = [(column - 1, (cells & 1) << (WORD + 1)), (column + 1, cells >> (WORD - 1))];
            wide.extend(parts.into_iter().filter(|part| part.1 != 0).map(|(column, cells)| Word { column, y, cells }));
        }
        if wide.len() > self.0.len() {
            merge(&mut wide);
        }
        let mut next = Vec::with_capacity(wide.len() + 2);
        for words in wide.chunk_by(|a, b| a.column == b.column) {
            // A row is computed when the highest word that it sees comes.
            let mut done = i64::MIN;
            for (index, highest) in words.iter().enumerate() {
                for y in (highest.y - 1).max(done + 1)..=highest.y + 1 {
                    let mut rows = [0; 3];
                    for word in words[index..].iter().take_while(|word| word.y <= y + 1) {
                        rows[(word.y + 1 - y) as usize] = word.cells;
                    }
                    let cells = blocks.next(rows, is_odd);
                    next.extend((cells != 0).then_some(Word { y, cells, ..*highest }));
                }
                done = highest.y + 1;
            }
        }
        Self(next)
    }
}

#[cfg(test)]
mod tests {
    use hashlife_naive::Stepper;

    use super::*;

    #[test]
    fn words_follow_the_naive_stepper() {
        let mut random = fastrand::Rng::with_seed(3);
        for rule in ["B3/S23", "B2n3/S23-q", "B1/S", "B0123/S3", "B0123478/S01234678", "B2/S34H", "B13/S012V"] {
            let (naive, blocks) = (Stepper::new(rule).unwrap(), BlockTable::of(&rule.parse().unwrap()).unwrap());
            let mut cells: hashlife_naive::Cells =
                (0..300).map(|_| ((random.i64(-50..40), random.i64(-6..6) * 3 / 2), 1)).collect();
            let mut words = Words::of(cells.keys().map(|&(x, y)| Point::new(x, y)));
            for is_odd in [false, true].repeat(6) {
                (cells, words) = (naive.advance(&cells, is_odd, 1), words.next(&blocks, is_odd));
                let expected: Cells = cells.keys().map(|&(x, y)| (Point::new(x, y), 1)).collect();
                assert!(words.cells() == expected && words == Words::of(expected.points()), "{rule}");
            }
        }
    }
}
