//! Random soups, each determined by its id as Catagolue's are.
//!
//! A soup starts as a random block in reading order, which the moves of its symmetry copy. Catagolue's soups are the
//! mirror image of that.

use std::fmt;
use std::str::FromStr;

use hashlife_core::Tiling;
use sha2::{Digest, Sha256};

use crate::cells::{Point, ones};
use crate::{Error, Result};

/// The side of Catagolue's random square, and the cells in each of its blocks.
pub(crate) const SIDE: u32 = 16;
pub(super) const CELLS: usize = 256;
const MOST_INFLATIONS: u32 = 4;

/// The symmetry or shape of a soup, by Catagolue's name: `C1`, `C2_4`, `D4_+1`, `8x32`, `iC1`, `D6_1o` and so on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct SoupSymmetry {
    name: &'static str,
    moves: &'static [Move],
    /// Whether the axis that flips x, and the one that flips y, runs between cells (1) or through them (0).
    even: [i64; 2],
    /// How many times each cell becomes 2×2.
    inflations: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Move {
    FlipX,
    FlipY,
    HalfTurn,
    QuarterTurn,
    Transpose,
    /// A flip of y that leaves an empty row between the halves, and skews them by this many cells.
    Gutter(i64),
    /// The block has this many rows, and is not square.
    Rows(i64),
    /// These three come after the mirror. The first turns the soup upside down.
    Invert,
    /// The hexagonal turns by a third, about a point that is so far outside the block's corner.
    ThirdTurns(i64),
    LastHalfTurn,
}

/// What a soup is made from, besides its id.
#[derive(Clone, Copy)]
pub(crate) struct Recipe {
    pub symmetry: SoupSymmetry,
    pub size: u32,
    pub percentage: f64,
    /// The version of the database that it is for. In 1 no soup was mirrored, and in 2 `D6_1` and `D12` lacked their axes.
    pub version: u32,
}

impl SoupSymmetry {
    /// No symmetry.
    pub const C1: Self = Self::new("C1", &[], [0, 0]);

    const SQUARE: [Self; 16] = {
        use Move::{FlipX, FlipY, HalfTurn, QuarterTurn, Transpose};
        [
            Self::C1,
            Self::new("C2_1", &[HalfTurn], [0, 0]),
            Self::new("C2_2", &[HalfTurn], [0, 1]),
            Self::new("C2_4", &[HalfTurn], [1, 1]),
            Self::new("C4_1", &[HalfTurn, QuarterTurn], [0, 0]),
            Self::new("C4_4", &[HalfTurn, QuarterTurn], [1, 1]),
            Self::new("D2_+1", &[FlipY], [0, 0]),
            Self::new("D2_+2", &[FlipY], [0, 1]),
            Self::new("D2_x", &[Transpose], [0, 0]),
            Self::new("D4_+1", &[FlipX, FlipY], [0, 0]),
            Self::new("D4_+2", &[FlipX, FlipY], [1, 0]),
            Self::new("D4_+4", &[FlipX, FlipY], [1, 1]),
            Self::new("D4_x1", &[Transpose, HalfTurn], [0, 0]),
            Self::new("D4_x4", &[Transpose, HalfTurn], [1, 1]),
            Self::new("D8_1", &[Transpose, FlipX, FlipY], [0, 0]),
            Self::new("D8_4", &[Transpose, FlipX, FlipY], [1, 1]),
        ]
    };

    const OTHERS: [Self; 13] = {
        use Move::{Gutter, HalfTurn, Invert, LastHalfTurn, Rows, ThirdTurns, Transpose};
        [
            Self::new("8x32", &[Rows(8)], [0, 0]),
            Self::new("4x64", &[Rows(4)], [0, 0]),
            Self::new("2x128", &[Rows(2)], [0, 0]),
            Self::new("1x256", &[Rows(1)], [0, 0]),
            Self::new("D2_+1_gO1s0", &[Gutter(0)], [0, 0]),
            Self::new("D2_+1_gO1s1", &[Gutter(1)], [0, 0]),
            Self::new("D2_+1_gO1s2", &[Gutter(2)], [0, 0]),
            Self::new("D2_xo", &[Transpose, Invert], [0, 0]),
            Self::new("C3_1", &[ThirdTurns(8)], [0, 0]),
            Self::new("C6", &[HalfTurn, ThirdTurns(0)], [0, 0]),
            Self::new("D6_1", &[Transpose, ThirdTurns(8)], [0, 0]),
            Self::new("D6_1o", &[Transpose, Invert, ThirdTurns(0)], [0, 0]),
            Self::new("D12", &[Transpose, ThirdTurns(8), LastHalfTurn], [0, 0]),
        ]
    };

    const fn new(name: &'static str, moves: &'static [Move], even: [i64; 2]) -> Self {
        Self { name, moves, even, inflations: 0 }
    }

    /// The sixteen symmetries of the square grid. The other shapes are known by their names.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::SQUARE.into_iter()
    }

    fn named() -> impl Iterator<Item = Self> {
        Self::all().chain(Self::OTHERS)
    }

    /// The names of those that a grid has, or of all.
    pub(crate) fn names(tiling: Option<Tiling>) -> String {
        let fitting = Self::named().filter(|symmetry| tiling.is_none_or(|tiling| symmetry.fits(tiling)));
        fitting.map(|symmetry| symmetry.name).collect::<Vec<_>>().join(", ")
    }

    pub(crate) fn fits(self, tiling: Tiling) -> bool {
        let allows = |motion: &Move| match motion {
            Move::Rows(_) => true,
            Move::HalfTurn | Move::Transpose | Move::Invert => tiling != Tiling::Triangular,
            Move::ThirdTurns(_) | Move::LastHalfTurn => tiling == Tiling::Hexagonal,
            Move::FlipX | Move::FlipY | Move::QuarterTurn | Move::Gutter(_) => tiling == Tiling::Square,
        };
        self.moves.iter().all(allows) && (self.inflations == 0 || tiling == Tiling::Square)
    }

    /// Whether its soups lacked their mirrors in a database of version 2, as lifelib's do.
    pub(crate) fn had_no_axes(self) -> bool {
        self.moves.starts_with(&[Move::Transpose, Move::ThirdTurns(8)])
    }

    pub(crate) fn rows(self) -> Option<i64> {
        self.moves.iter().find_map(|motion| if let Move::Rows(rows) = motion { Some(*rows) } else { None })
    }

    /// How many cells along each side one cell of the block becomes.
    pub(crate) fn scale(self) -> u32 {
        1 << self.inflations
    }
}

impl FromStr for SoupSymmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().trim_start_matches('i');
        let inflations = (text.trim().len() - name.len()) as u32;
        let known = Self::named().find(|known| known.name.eq_ignore_ascii_case(name) && inflations <= MOST_INFLATIONS);
        known.map(|symmetry| Self { inflations, ..symmetry }).ok_or_else(|| {
            let (names, inflated) = (Self::names(None), format!("each with up to {MOST_INFLATIONS} `i`s before it"));
            Error::Invalid(format!("there is no symmetry {text:?}; choose from {names}, {inflated}"))
        })
    }
}

impl fmt::Display for SoupSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&("i".repeat(self.inflations as usize) + self.name))
    }
}

impl fmt::Debug for SoupSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Recipe {
    pub fn is_catagolues(self) -> bool {
        self.size == SIDE && self.percentage == 50.0
    }

    /// The width and height of the random block.
    pub(super) fn block(self) -> Point {
        let side = i64::from(self.size);
        self.symmetry.rows().map_or(Point::new(side, side), |rows| Point::new(CELLS as i64 / rows, rows))
    }

    /// Cells whose bounding box holds every soup.
    pub fn extremes(self) -> Vec<Point> {
        let far = self.block() - Point::new(1, 1);
        self.complete("", vec![Point::default(), Point::new(far.x, 0), Point::new(0, far.y), far])
    }

    /// Which of the block's next [`CELLS`] cells live, from number `first` in reading order.
    ///
    /// In Catagolue's block they are the bits of the id's hash. In any other each cell takes two bytes from the hashes
    /// of `id:0`, `id:1` and so on, and lives if they are, high byte first, below that share of 65,536.
    pub(super) fn alive(self, id: &str, first: usize) -> [u64; CELLS / 64] {
        if self.is_catagolues() {
            let hash = Sha256::digest(id);
            return std::array::from_fn(|word| u64::from_be_bytes(hash.as_chunks().0[word]).reverse_bits());
        }
        let (mut alive, cells) = ([0; CELLS / 64], (self.block().x * self.block().y) as usize);
        for block in (0..(cells - first).min(CELLS)).step_by(16) {
            let hash = Sha256::digest(format!("{id}:{}", (first + block) / 16));
            for (cell, &draw) in (block..cells - first).zip(hash.as_chunks().0) {
                let lives = f64::from(u16::from_be_bytes(draw)) < self.percentage * 65536.0 / 100.0;
                alive[cell / 64] |= u64::from(lives) << (cell % 64);
            }
        }
        alive
    }

    /// The live cells of a soup, a few hundred at a time. A cell may come more than once.
    pub fn parts(self, id: &str) -> impl Iterator<Item = Vec<Point>> {
        let Point { x: width, y: height } = self.block();
        (0..(width * height) as usize).step_by(CELLS).map(move |first| {
            let mut points = Vec::with_capacity(2 * CELLS);
            let (mut row, mut row_start) = (first as i64 / width, first as i64 / width * width);
            for (start, word) in (first..).step_by(64).zip(self.alive(id, first)) {
                for cell in ones(word).map(|bit| (start + bit) as i64) {
                    while cell >= row_start + width {
                        (row, row_start) = (row + 1, row_start + width);
                    }
                    points.push(Point::new(cell - row_start, row));
                }
            }
            self.complete(id, points)
        })
    }

    /// The cells of a soup that come from these cells of its block.
    pub(super) fn complete(self, id: &str, mut points: Vec<Point>) -> Vec<Point> {
        let SoupSymmetry { name, moves, mut even, .. } = self.symmetry;
        let is_ours = self.version == 1 || !self.is_catagolues();
        let is_mirrored = !(is_ours && SoupSymmetry::SQUARE.contains(&self.symmetry));
        let map =
            |points: &mut Vec<Point>, map: &dyn Fn(Point) -> Point| points.iter_mut().for_each(|at| *at = map(*at));
        if name == "C2_2" && is_mirrored {
            even = [1, 0];
            // Catagolue's oldest soups of this kind were on their side, and only seeds that start so are upright.
            if !id.starts_with("l_") {
                map(&mut points, &|at| Point::new(at.y, at.x));
            }
        }
        let image = |motion: Move, Point { x, y }: Point| match motion {
            Move::FlipX => Point::new(-x - even[0], y),
            Move::FlipY => Point::new(x, -y - even[1]),
            Move::HalfTurn | Move::LastHalfTurn => Point::new(-x - even[0], -y - even[1]),
            Move::QuarterTurn => Point::new(y, -x - even[0]),
            Move::Transpose => Point::new(y, x),
            Move::Gutter(skew) => Point::new(x - skew, -y - 2),
            Move::Invert => Point::new(x, -y),
            Move::ThirdTurns(_) => Point::new(-y, x - y),
            Move::Rows(_) => Point::new(x, y),
        };
        let copy = |points: &mut Vec<Point>, motion: Move, from: usize| {
            (from..points.len()).for_each(|index| points.push(image(motion, points[index])));
        };
        if moves.contains(&Move::Transpose) {
            // One triangle is mirrored. With two diagonals and no other axis, the second fills the next quadrant.
            let spare = points.iter().filter(|at| at.x <= at.y && moves.contains(&Move::HalfTurn));
            let turned: Vec<_> = spare.map(|&at| image(Move::QuarterTurn, at)).collect();
            points.retain(|at| at.x >= at.y);
            points.extend(turned);
        }
        let is_late = |motion: &Move| matches!(motion, Move::Invert | Move::ThirdTurns(_) | Move::LastHalfTurn);
        let (early, late) = moves.split_at(moves.iter().position(is_late).unwrap_or(moves.len()));
        early.iter().filter(|motion| !matches!(motion, Move::Rows(_))).for_each(|&motion| copy(&mut points, motion, 0));
        if is_mirrored {
            let right = if late.is_empty() { self.block().x - 1 } else { 0 };
            points.iter_mut().for_each(|at| at.x = right - at.x);
        }
        for &motion in late {
            let count = points.len();
            match motion {
                Move::Invert => map(&mut points, &|at| image(motion, at)),
                Move::ThirdTurns(outside) => {
                    // A point that is outside along the diagonal would be off the axis of the mirror.
                    let outside = if self.symmetry.had_no_axes() && self.version > 2 { 0 } else { outside };
                    map(&mut points, &|at| at + Point::new(outside, outside) * i64::from(!is_ours));
                    [0, count].into_iter().for_each(|from| copy(&mut points, motion, from));
                }
                _ => copy(&mut points, motion, 0),
            }
        }
        let scale = i64::from(self.symmetry.scale());
        let square =
            |at: Point| (0..scale * scale).map(move |cell| at * scale + Point::new(cell % scale, cell / scale));
        if scale > 1 { points.into_iter().flat_map(square).collect() } else { points }
    }
}
