//! The part of the plane to show when nobody has chosen one.

use std::ops::Range;

use hashlife_core::{BigInt, Grid, Rect};

/// The grid along each side that ends, and along any other the span of all the `bounds`, or one cell if there are none.
pub(crate) fn whole(grid: Grid, bounds: &[Rect]) -> Rect {
    let span = |side: Option<Range<i64>>, of: fn(&Rect) -> (BigInt, BigInt)| {
        let hull = || bounds.iter().map(of).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (start, end) =
            side.map(|side| (side.start.into(), side.end.into())).or_else(hull).unwrap_or((0.into(), 1.into()));
        let length = (end - &start).into_parts().1;
        (start, length)
    };
    let (x, width) = span(grid.columns(), |rect| (rect.x().clone(), rect.x() + BigInt::from(rect.width().clone())));
    let (y, height) = span(grid.rows(), |rect| (rect.y().clone(), rect.y() + BigInt::from(rect.height().clone())));
    Rect::new(x, y, width, height)
}

/// The part of a rectangle that is on the grid, unless it has no cells.
#[cfg(feature = "page")]
pub(crate) fn on_grid(grid: Grid, rect: &Rect) -> Option<Rect> {
    let clip = |side: Option<Range<i64>>, start: &BigInt, length: &hashlife_core::BigUint| {
        let (start, end) = (start.clone(), start + BigInt::from(length.clone()));
        let (start, end) = match side {
            Some(side) => (start.max(side.start.into()), end.min(side.end.into())),
            None => (start, end),
        };
        (end > start).then(|| (start.clone(), end - start))
    };
    let (x, width) = clip(grid.columns(), rect.x(), rect.width())?;
    let (y, height) = clip(grid.rows(), rect.y(), rect.height())?;
    Some(Rect::new(x, y, width, height))
}

/// Whether two rectangles have a cell in common.
#[cfg(feature = "page")]
pub(crate) fn overlap(a: &Rect, b: &Rect) -> bool {
    let both = whole(Grid::default(), &[a.clone(), b.clone()]);
    *both.width() < a.width() + b.width() && *both.height() < a.height() + b.height()
}
