//! Short, safe text for axes, legends and status lines.

use hashlife_io::is_unprintable;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// A user's text with a question mark for each unprintable character, which unlike an escape takes one column.
pub(crate) fn masked(text: &str) -> String {
    text.chars().map(|c| if is_unprintable(c) { '?' } else { c }).collect()
}

/// The text, cut short with an ellipsis if it is wider than `columns`.
pub(crate) fn clipped(text: &str, columns: usize) -> String {
    if text.width() <= columns {
        return text.to_owned();
    }
    let mut width = 0;
    let fits = |c: &char| {
        width += c.width().unwrap_or(0);
        width < columns
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clipping_counts_columns() {
        assert_eq!(clipped("滑翔机枪", 8), "滑翔机枪");
        assert_eq!(clipped("滑翔机枪", 6), "滑翔…");
    }
}
