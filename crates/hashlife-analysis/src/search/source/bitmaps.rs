//! Small soups as rectangles of bits, which is how a device takes them.

use super::soup::{CELLS, Recipe};
use crate::cells::{Area, Point, ones};

/// A batch of soups, one after another.
#[derive(Clone, Debug, Default)]
pub struct Bitmaps {
    words: Vec<u32>,
    starts: Vec<u32>,
}

impl Bitmaps {
    /// No soup is wider or higher.
    pub const LONGEST_SIDE: u32 = 256;

    /// The soups. Each is a word of its width plus 65,536 times its height, and then its rows from the top. A row starts
    /// a new word, and has its first cell in bit 0.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// Where each soup starts among the words.
    pub fn starts(&self) -> &[u32] {
        &self.starts
    }

    /// Adds a soup without cells, and gives its rows.
    fn push_empty(&mut self, Point { x: width, y: height }: Point) -> &mut [u32] {
        let start = self.words.len();
        self.starts.push(start as u32);
        self.words.push((width | height << 16) as u32);
        self.words.resize(start + 1 + (width as usize).div_ceil(32) * height as usize, 0);
        &mut self.words[start + 1..]
    }

    /// Adds a soup and says so. If it is too large, an empty one takes its place.
    pub(crate) fn push(&mut self, points: &[Point]) -> bool {
        let Some((corner, size)) = frame(points) else {
            self.push_empty(Point::default());
            return false;
        };
        let rows = self.push_empty(size);
        points.iter().map(|&at| locate(at - corner, size)).for_each(|(word, bit)| rows[word as usize] |= bit);
        true
    }
}

/// The top-left cell and the size of the box round some cells, if there are any and it is small enough.
fn frame(points: &[Point]) -> Option<(Point, Point)> {
    let area = Some(Area::of(points.iter().copied())).filter(|area| !area.is_empty())?;
    let size = area.greatest - area.least + Point::new(1, 1);
    (size.x.max(size.y) <= Bitmaps::LONGEST_SIDE.into()).then_some((area.least, size))
}

/// The word and the bit of a cell.
fn locate(at: Point, size: Point) -> (u32, u32) {
    (at.y as u32 * (size.x as u32).div_ceil(32) + at.x as u32 / 32, 1 << (at.x % 32))
}

/// Where each cell of the random block goes in the soups of one seed. It draws them without listing their cells.
pub(crate) struct Stencil {
    recipe: Recipe,
    size: Point,
    cells: usize,
    /// The word and the bit of each copy of each cell of the block. All have as many, of which some may have no bit.
    bits: Vec<(u32, u32)>,
}

impl Stencil {
    /// `None` if the soups are too large.
    pub fn new(recipe: Recipe, seed: &str) -> Option<Self> {
        frame(&recipe.extremes())?;
        let Point { x: width, y: height } = recipe.block();
        let copies_of = |cell| recipe.complete(seed, vec![Point::new(cell % width, cell / width)]);
        let cells = Vec::from_iter((0..width * height).map(copies_of));
        let ((corner, size), most) = (frame(&cells.concat())?, cells.iter().map(Vec::len).max()?);
        let bit = |copies: &[Point], copy| copies.get(copy).map_or((0, 0), |&at| locate(at - corner, size));
        let bits = cells.iter().flat_map(|copies| (0..most).map(move |copy| bit(copies, copy))).collect();
        Some(Self { recipe, size, cells: cells.len(), bits })
    }

    pub fn draw(&self, id: &str, soups: &mut Bitmaps) {
        let (rows, copies) = (soups.push_empty(self.size), self.bits.len() / self.cells);
        for first in (0..self.cells).step_by(CELLS) {
            for (start, word) in (first..).step_by(64).zip(self.recipe.alive(id, first)) {
                for copy in 0..copies {
                    let bits = ones(word).map(|cell| self.bits[(start + cell) * copies + copy]);
                    bits.for_each(|(word, bit)| rows[word as usize] |= bit);
                }
            }
        }
    }
}
