//! What it costs to step a pattern.

use hashlife_core::Pattern;

/// False for growth that is nearly all new cells, between a pattern and one twice as old. A law needs repetition.
pub(crate) fn is_regular(earlier: &Pattern, later: &Pattern) -> bool {
    let (before, after) = (earlier.distinct_squares(), later.distinct_squares());
    after < 500 || 2 * after < 3 * before || earlier.population() * after * 10u8 < later.population() * before * 7u8
}
