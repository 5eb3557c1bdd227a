//! Cuts a rectangle of the plane into pixels, and finds the squares of a pattern's tree that fall in each.
//!
//! The walk stops at squares that are empty, out of sight or inside one pixel, so its cost follows the number of
//! pixels and the depth of the tree, and never the population.

use hashlife_core::{BigInt, BigUint, Pattern, Rect, Square};
use num_integer::Integer;
use num_traits::{One, ToPrimitive};
use rustc_hash::FxHashMap;

/// Where pixels do not line up with the tree, a square of at most 2^-PRECISION of a pixel's side is not split.
const PRECISION: u64 = 3;
/// A square in sight whose side is at most 2^NEAR units has coordinates that fit machine integers.
const NEAR: u64 = 48;
/// In a larger square all live states count as 1, because finding one takes a step for each level.
const FARTHEST_COLORS: u32 = 32;
/// The state of a cell that was once alive, in a rule that marks those.
const TRAIL: u8 = 2;

/// A rectangle cut into square pixels, numbered row by row. Its last row and column may be cut short.
pub(crate) struct PixelGrid {
    /// The level of the smallest squares that the walk looks at. Their side is the unit of both axes.
    unit: u64,
    x: PixelAxis,
    y: PixelAxis,
}

struct PixelAxis {
    /// The first unit in sight, counted from the centre of the tree.
    start: BigInt,
    /// The pixel of each unit in sight.
    pixel_of: Vec<u32>,
}

impl PixelAxis {
    fn new(start: &BigInt, cells: &BigInt, cells_per_pixel: &BigInt, unit: u64) -> Self {
        let first = start >> unit;
        let units_before = |cell: &BigInt| ((cell >> unit) - &first).to_usize().expect("a window of bounded size");
        let (mut pixel_of, mut edge, end) = (Vec::new(), start.clone(), start + cells);
        for pixel in (0..).take_while(|_| *cells > BigInt::ZERO) {
            edge += cells_per_pixel;
            if edge >= end {
                pixel_of.resize(units_before(&(end - 1)) + 1, pixel);
                break;
            }
            pixel_of.resize(units_before(&edge), pixel);
        }
        Self { start: first, pixel_of }
    }

    fn pixels(&self) -> usize {
        self.pixel_of.last().map_or(0, |&last| last as usize + 1)
    }

    fn sees(&self, at: i64, size: i64) -> bool {
        at < self.pixel_of.len() as i64 && at + size > 0
    }

    /// The pixel that holds all of the `size` units from `at`.
    fn pixel_around(&self, at: i64, size: i64) -> Option<usize> {
        let pixel = |unit: i64| self.pixel_of.get(usize::try_from(unit).ok()?);
        pixel(at).filter(|&first| pixel(at + size - 1) == Some(first)).map(|&pixel| pixel as usize)
    }
}

impl PixelGrid {
    /// The caller bounds the number of pixels, which [`pixels_along`] tells beforehand.
    pub fn new(region: &Rect, cells_per_pixel: &BigUint) -> Self {
        // The tree's squares meet at (0, 1).
        let (x, y) = (region.x(), &(region.y() - 1));
        let [width, height, scale] = [region.width(), region.height(), cells_per_pixel].map(|n| n.clone().into());
        let aligned = [x, y, &width, &height, &scale].into_iter().filter_map(BigInt::trailing_zeros).min().unwrap_or(0);
        let unit = aligned.max((cells_per_pixel - 1u32).bits().saturating_sub(PRECISION + 1));
        Self { unit, x: PixelAxis::new(x, &width, &scale, unit), y: PixelAxis::new(y, &height, &scale, unit) }
    }

    pub fn columns(&self) -> usize {
        self.x.pixels()
    }

    pub fn rows(&self) -> usize {
        self.y.pixels()
    }

    /// Calls `visit` with a pixel and a square like one in it, for squares that hold each live cell in sight once.
    pub fn walk<'a>(&self, pattern: &'a Pattern, visit: &mut impl FnMut(usize, Square<'a>)) {
        self.walk_with(pattern, self.unit == 0 && pattern.universe().rule().states() == 2, visit);
    }

    /// If `cells_are_alike`, one live cell stands for any other, which is quicker than finding the squares of a leaf.
    fn walk_with<'a>(&self, pattern: &'a Pattern, cells_are_alike: bool, visit: &mut impl FnMut(usize, Square<'a>)) {
        let root = pattern.quadtree();
        let cells_are_alike = cells_are_alike && !root.is_empty();
        let mut walk = TreeWalk { window: self, visit, any_cell: cells_are_alike.then(|| some_cell(root)) };
        let units = |square: Square| u64::from(square.level()).saturating_sub(self.unit);
        let corner = |side: &PixelAxis| -(BigInt::one() << units(root.children()[0])) - &side.start;
        // The top of the tree can be thousands of levels high, but only a few squares of each level are in sight.
        let mut far = vec![(root, corner(&self.x), corner(&self.y))];
        while let Some((parent, left, top)) = far.pop() {
            for (index, square) in parent.children().into_iter().enumerate().filter(|(_, child)| !child.is_empty()) {
                let size = BigInt::one() << units(square);
                let (x, y) = (&left + &size * (index % 2), &top + &size * (index / 2));
                let sees =
                    |side: &PixelAxis, at: &BigInt| *at < side.pixel_of.len().into() && at + &size > BigInt::ZERO;
                if sees(&self.x, &x) && sees(&self.y, &y) {
                    match (x.to_i64(), y.to_i64()) {
                        (Some(x), Some(y)) if units(square) <= NEAR => walk.near(square, x, y, 1 << units(square)),
                        _ => far.push((square, x, y)),
                    }
                }
            }
        }
    }

    /// For each pixel, the state of one of its occupied cells, or 0 if it has none. What is alive wins over a trail.
    pub fn states(&self, pattern: &Pattern) -> Vec<u8> {
        let rule = pattern.universe().rule();
        let (two_states, has_trails) = (rule.states() == 2, rule.is_marker(TRAIL));
        let (mut states, mut known) = (vec![0; self.columns() * self.rows()], FxHashMap::default());
        self.walk_with(pattern, two_states, &mut |pixel, square| match square.level() {
            level if two_states || level > FARTHEST_COLORS => states[pixel] = 1,
            _ if !has_trails => states[pixel] = some_cell(square).state(),
            _ if states[pixel] % 2 == 0 => {
                states[pixel] = odd_cell(square, &mut known).unwrap_or_else(|| some_cell(square)).state()
            }
            _ => {}
        });
        states
    }
}

/// A cell in an odd state, which in a rule with trails is a live one. `known` has the answers for large squares.
fn odd_cell<'a>(square: Square<'a>, known: &mut FxHashMap<Square<'a>, Option<Square<'a>>>) -> Option<Square<'a>> {
    match square.level() {
        level if square.is_empty() || level <= 6 && !square.has_odd_state() => None,
        0 => Some(square),
        1..=6 => square.children().into_iter().find_map(|child| odd_cell(child, known)),
        _ => known.get(&square).copied().unwrap_or_else(|| {
            let cell = square.children().into_iter().find_map(|child| odd_cell(child, known));
            known.insert(square, cell);
            cell
        }),
    }
}

/// The part of a walk in which coordinates are machine integers.
struct TreeWalk<'w, 'a, Visit> {
    window: &'w PixelGrid,
    visit: &'w mut Visit,
    /// A live cell that can stand for all others, which lets small squares be read as bits.
    any_cell: Option<Square<'a>>,
}

impl<'a, Visit: FnMut(usize, Square<'a>)> TreeWalk<'_, 'a, Visit> {
    fn near(&mut self, square: Square<'a>, x: i64, y: i64, size: i64) {
        let window = self.window;
        let pixel =
            |x, y, size| Some(window.y.pixel_around(y, size)? * window.columns() + window.x.pixel_around(x, size)?);
        if let Some(pixel) = pixel(x, y, size) {
            (self.visit)(pixel, square);
        } else if let Some(cell) = self.any_cell.filter(|_| square.level() <= 3) {
            let mut bits = square.bits();
            while bits != 0 {
                let bit = i64::from(bits.trailing_zeros());
                bits &= bits - 1;
                if let Some(pixel) = pixel(x + ((bit % 8) >> window.unit), y + ((bit / 8) >> window.unit), 1) {
                    (self.visit)(pixel, cell);
                }
            }
        } else {
            let half = size / 2;
            for (child, (dx, dy)) in square.children().into_iter().zip([(0, 0), (half, 0), (0, half), (half, half)]) {
                if !child.is_empty() && window.x.sees(x + dx, half) && window.y.sees(y + dy, half) {
                    self.near(child, x + dx, y + dy, half);
                }
            }
        }
    }
}

/// A live cell of a square that has one.
fn some_cell(mut square: Square) -> Square {
    while square.level() > 0 {
        square = square.children().into_iter().find(|child| !child.is_empty()).expect("a live cell");
    }
    square
}

/// The pixels that it takes to show a row of `cells`.
pub(crate) fn pixels_along(cells: &BigUint, cells_per_pixel: &BigUint) -> BigUint {
    Integer::div_ceil(cells, cells_per_pixel)
}
