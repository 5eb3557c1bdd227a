//! Which cells are in sight, at which scale. Pairs are indexed by axis: x, then y.
//!
//! The screen is counted in dots, which are the page's pixels, or of which a glyph shows one or a few. Zoomed out, a
//! dot is a square of the pattern's tree, so whether it is lit is known without looking inside.

use std::array;

use hashlife_core::{BigInt, BigUint, Grid, Rect};
use num_traits::ToPrimitive;

use crate::base::pixels::PixelGrid;
use crate::numbers::short;

pub(crate) type Coordinates = [BigInt; 2];

/// Where the tree's squares meet.
const CENTRE: [i32; 2] = [0, 1];
/// Far beyond the deepest tree.
const FARTHEST: i32 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Left,
    Right,
    Up,
    Down,
}

impl Direction {
    pub fn axis(self) -> usize {
        usize::from(matches!(self, Self::Up | Self::Down))
    }

    pub fn sign(self) -> i64 {
        if matches!(self, Self::Left | Self::Up) { -1 } else { 1 }
    }
}

#[derive(Clone, PartialEq)]
pub(crate) struct Camera {
    /// Kept to the cell at every scale, so that zooming out and in again comes back to the same place.
    pub center: Coordinates,
    /// A dot is 2^zoom cells wide.
    zoom: i32,
    closest: i32,
}

/// The first and last cell of a rectangle that is not empty.
pub(crate) fn corners(rect: &Rect) -> [Coordinates; 2] {
    let last = |first: &BigInt, length: &BigUint| first + BigInt::from(length.clone()) - 1;
    [[rect.x().clone(), rect.y().clone()], [last(rect.x(), rect.width()), last(rect.y(), rect.height())]]
}

/// Whether a cell is on the grid.
pub(crate) fn is_on(grid: Grid, cell: &Coordinates) -> bool {
    let sides = [grid.columns(), grid.rows()].into_iter().zip(cell);
    sides.into_iter().all(|(side, at)| side.is_none_or(|side| at.to_i64().is_some_and(|at| side.contains(&at))))
}

impl Camera {
    /// A camera on (0, 0), at a dot a cell, that zooms in no further than `closest`.
    pub fn new(closest: i32) -> Self {
        Self { center: Coordinates::default(), zoom: 0, closest }
    }

    pub fn zoom(&self) -> i32 {
        self.zoom
    }

    pub fn set_zoom(&mut self, zoom: i32) {
        self.zoom = zoom.clamp(self.closest, FARTHEST);
    }

    /// The level of the squares that are sampled.
    pub fn level(&self) -> u32 {
        self.zoom.max(0) as u32
    }

    /// The dots along one side of a sample.
    pub fn magnification(&self) -> usize {
        1 << (-self.zoom).max(0)
    }

    pub fn scale(&self) -> String {
        match self.zoom {
            ..=0 => format!("{}:1", self.magnification()),
            1..=10 => format!("1:{}", short(&(1 << self.zoom))),
            _ => format!("1:2^{}", self.zoom),
        }
    }

    /// The number of the sample that holds a coordinate.
    fn sample(&self, axis: usize, coordinate: &BigInt) -> BigInt {
        (coordinate - CENTRE[axis]) >> self.level()
    }

    /// The coordinate of the middle of a sample.
    fn middle(&self, axis: usize, sample: BigInt) -> BigInt {
        (((sample * 2 + 1) << self.level()) >> 1) + CENTRE[axis]
    }

    /// The samples that fit whole in a length of `dots`.
    fn samples(&self, dots: usize) -> usize {
        dots / self.magnification()
    }

    fn first_sample(&self, axis: usize, dots: [usize; 2]) -> BigInt {
        self.sample(axis, &self.center[axis]) - self.samples(dots[axis]) / 2
    }

    /// The cells that a screen shows whose width and height are `dots`.
    pub fn sight(&self, dots: [usize; 2]) -> Rect {
        let [x, y] = array::from_fn(|axis| (self.first_sample(axis, dots) << self.level()) + CENTRE[axis]);
        let [width, height] = dots.map(|dots| BigUint::from(dots.div_ceil(self.magnification())) << self.level());
        Rect::new(x, y, width, height)
    }

    /// The samples of that screen.
    pub fn window(&self, dots: [usize; 2]) -> PixelGrid {
        PixelGrid::new(&self.sight(dots), &(BigUint::from(1u32) << self.level()))
    }

    /// Whether all of a rectangle is on the screen.
    pub fn sees(&self, rect: &Rect, dots: [usize; 2]) -> bool {
        let sees = |cell: &Coordinates| {
            (0..2).all(|axis| (0..dots[axis] as i64).contains(&self.dot_of(axis, &cell[axis], dots)))
        };
        corners(rect).iter().all(sees)
    }

    /// The cell in the middle of what a dot shows.
    pub fn cell_at(&self, dot: [usize; 2], dots: [usize; 2]) -> Coordinates {
        array::from_fn(|axis| self.middle(axis, self.first_sample(axis, dots) + self.samples(dot[axis])))
    }

    /// The first dot that shows a coordinate. It may be off the screen, and is cut short if that is very far.
    pub fn dot_of(&self, axis: usize, coordinate: &BigInt, dots: [usize; 2]) -> i64 {
        let sample = self.sample(axis, coordinate) - self.first_sample(axis, dots);
        let near = sample.clamp(i32::MIN.into(), i32::MAX.into()).to_i64().unwrap_or_default();
        near * self.magnification() as i64
    }

    /// The dots that the coordinates from `first` to `last` take.
    pub fn span(&self, axis: usize, first: &BigInt, last: &BigInt) -> BigInt {
        (self.sample(axis, last) - self.sample(axis, first) + 1) * self.magnification()
    }

    /// Moves the view by `samples` along an axis.
    pub fn pan(&mut self, axis: usize, samples: i64) {
        self.center[axis] += BigInt::from(samples) << self.level();
    }

    /// Moves the view so that `cell` is at `dot`.
    pub fn place(&mut self, cell: &Coordinates, dot: [usize; 2], dots: [usize; 2]) {
        self.center = cell.clone();
        for axis in 0..2 {
            self.pan(axis, (self.samples(dots[axis]) / 2) as i64 - self.samples(dot[axis]) as i64);
        }
    }

    /// Whether a rectangle would fit the screen at this scale.
    pub fn holds(&self, rect: &Rect, dots: [usize; 2]) -> bool {
        let [first, last] = corners(rect);
        // A rectangle across the centre of the tree takes two dots however far away it is seen from.
        (0..2).all(|axis| self.span(axis, &first[axis], &last[axis]) <= dots[axis].max(2).into())
    }

    /// Takes the closest scale, from `closest` on, at which the rectangle fits the screen.
    pub fn zoom_to_hold(&mut self, rect: &Rect, dots: [usize; 2], closest: i32) {
        let too_close = rect.width().max(rect.height()).bits().min(FARTHEST as u64) as i32 - 24;
        self.set_zoom(closest.max(too_close));
        while !self.holds(rect, dots) && self.zoom < FARTHEST {
            self.zoom += 1;
        }
    }

    /// Leaves equal room on both sides of a rectangle.
    pub fn center_on(&mut self, rect: &Rect, dots: [usize; 2]) {
        let [first, last] = corners(rect);
        self.center = array::from_fn(|axis| {
            let (first, last) = (self.sample(axis, &first[axis]), self.sample(axis, &last[axis]));
            let samples = self.samples(dots[axis]);
            let spare = samples - (last - &first + 1u32);
            self.middle(axis, first - (spare >> 1) + samples / 2)
        });
    }
}
