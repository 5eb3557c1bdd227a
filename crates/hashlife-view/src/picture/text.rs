//! A small pattern as rows of characters.

use hashlife_core::Pattern;

use crate::base::pixels::PixelGrid;

/// The pattern's bounding box as lines of text, or `None` if that takes more than `max_columns` by `max_rows`.
///
/// A dead cell is `.` and a live one `O`. A rule with more states has the letters of RLE: `A` to `X`, and two
/// characters for every cell if the pattern has a state above 24. An empty pattern has no lines.
///
/// ```
/// # use hashlife_core::{Rule, Universe};
/// let glider = Universe::new(Rule::default())?.pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])?;
/// assert_eq!(hashlife_view::to_text(&glider, 80, 24).unwrap(), ".O.\n..O\nOOO\n");
/// assert_eq!(hashlife_view::to_text(&glider, 80, 2), None);
/// # Ok::<(), hashlife_core::Error>(())
/// ```
pub fn to_text(pattern: &Pattern, max_columns: usize, max_rows: usize) -> Option<String> {
    let Some(bounds) = pattern.bounds() else { return Some(String::new()) };
    let columns = usize::try_from(bounds.width()).ok().filter(|&columns| columns <= max_columns)?;
    let rows = usize::try_from(bounds.height()).ok().filter(|&rows| rows <= max_rows)?;
    // Whatever the limits say, a text of gigabytes is not small.
    columns.checked_mul(rows).filter(|&cells| cells <= 1 << 28)?;
    let states = PixelGrid::new(&bounds, &1u32.into()).states(pattern);
    let two_states = pattern.universe().rule().states() == 2;
    let wide = states.iter().any(|&state| state > 24);
    if wide && 2 * columns > max_columns {
        return None;
    }
    let mut text = String::new();
    for row in states.chunks(columns) {
        for &state in row {
            if wide {
                text.push(if state > 24 { char::from(b'p' + (state - 25) / 24) } else { ' ' });
            }
            text.push(if two_states && state == 1 { 'O' } else { letter(state) });
        }
        text.push('\n');
    }
    Some(text)
}

/// The last character of a state's name in RLE.
pub(crate) fn letter(state: u8) -> char {
    if state == 0 { '.' } else { char::from(b'A' + (state - 1) % 24) }
}
