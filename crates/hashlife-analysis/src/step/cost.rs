//! What it costs to step a pattern.

use hashlife_core::Pattern;
use rustc_hash::FxHashSet;

/// The distinct squares of 32×32 cells and more, which is about what a step costs.
pub(crate) fn squares(pattern: &Pattern) -> u64 {
    let mut layer = FxHashSet::from_iter([pattern.quadtree()]);
    let mut squares = 1;
    for _ in 5..pattern.quadtree().level() {
        layer = layer.iter().flat_map(|square| square.children()).filter(|square| !square.is_empty()).collect();
        squares += layer.len() as u64;
    }
    squares
}

/// False for growth that is nearly all new cells, between a pattern and one twice as old. A law needs repetition.
pub(crate) fn is_regular(earlier: &Pattern, later: &Pattern) -> bool {
    let (before, after) = (squares(earlier), squares(later));
    after < 500 || 2 * after < 3 * before || earlier.population() * after * 10u8 < later.population() * before * 7u8
}
