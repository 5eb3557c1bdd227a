//! Where the dots of a picture lie among its pixels, on a grid of squares, hexagons or triangles.
//!
//! Patterns are stored on squares. Hexagons are those with each row moved half a cell to the left of the one above.
//! Triangles point down and up in turn, and each reaches half-way across its neighbours in the row.

use hashlife_core::Tiling;

/// Smaller hexagons and triangles keep their true height, which is no whole number of pixels.
const SMALLEST_WHOLE: usize = 4;

/// `columns` by `rows` dots, which are cells or, when zoomed out, squares of them.
#[derive(Clone, Copy)]
pub(super) struct Mesh {
    pub tiling: Tiling,
    pub columns: usize,
    pub rows: usize,
    /// The pixels from one dot to the next in a row.
    pub pitch: usize,
    /// Whether the first triangle points up.
    pub is_odd: bool,
}

impl Mesh {
    /// The pixels from one row to the next.
    fn row_pitch(self) -> f64 {
        let height = match self.tiling {
            Tiling::Hexagonal => 0.75f64.sqrt() * self.pitch as f64,
            Tiling::Triangular => 3f64.sqrt() * self.pitch as f64,
            _ => self.pitch as f64,
        };
        if self.pitch < SMALLEST_WHOLE { height } else { height.round() }
    }

    /// The width and height in the units of [`Self::corners`], and how many of those make a pitch across and down.
    pub fn extent(self) -> ((usize, usize), (usize, usize)) {
        match self.tiling {
            Tiling::Hexagonal => ((2 * self.columns + self.rows - 1, 3 * self.rows + 1), (2, 3)),
            Tiling::Triangular => ((self.columns + 1, self.rows), (1, 1)),
            _ => ((self.columns, self.rows), (1, 1)),
        }
    }

    /// The width and height in pixels.
    pub fn size(self) -> (usize, usize) {
        let ((width, height), (across, down)) = self.extent();
        ((width * self.pitch).div_ceil(across), (height as f64 * self.row_pitch() / down as f64).ceil() as usize)
    }

    fn points_down(self, column: isize, row: isize) -> bool {
        ((column + row) % 2 != 0) == self.is_odd
    }

    /// The corners of a hexagon or a triangle.
    pub fn corners(self, column: usize, row: usize) -> Vec<(usize, usize)> {
        let (origin, corners): (_, &[_]) = match self.tiling {
            Tiling::Hexagonal => {
                ((2 * column + self.rows - 1 - row, 3 * row), &[(1, 0), (2, 1), (2, 3), (1, 4), (0, 3), (0, 1)])
            }
            _ if self.points_down(column as isize, row as isize) => ((column, row), &[(0, 0), (2, 0), (1, 1)]),
            _ => ((column, row), &[(1, 0), (2, 1), (0, 1)]),
        };
        corners.iter().map(|(x, y)| (origin.0 + x, origin.1 + y)).collect()
    }

    /// The number of the hexagon or triangle at the middle of each pixel of a line, `y` pixels from the top.
    pub fn dots_along(self, y: f64) -> impl Iterator<Item = Option<usize>> {
        let down = y / self.row_pitch();
        let (row, depth) = (down.floor() as isize, down - down.floor());
        (0..self.size().0).map(move |x| {
            // A little more than half keeps the middles of pixels off the edges of the smallest dots.
            let across = (x as f64 + 0.501) / self.pitch as f64;
            let (column, row) = if self.tiling == Tiling::Hexagonal {
                let along = |row: isize| across - (self.rows as isize - 1 - row) as f64 / 2.0;
                let is_above = 3.0 * depth < (2.0 * along(row).rem_euclid(1.0) - 1.0).abs();
                let row = row - isize::from(is_above);
                (along(row).floor() as isize, row)
            } else {
                let edge = if self.points_down(across as isize, row) { depth } else { 1.0 - depth };
                (across as isize - isize::from(across.fract() < edge), row)
            };
            let (column, row) = (usize::try_from(column).ok()?, usize::try_from(row).ok()?);
            (column < self.columns && row < self.rows).then(|| row * self.columns + column)
        })
    }
}
