//! Somebody else's text in a message: where it is in its file, and how to show it safely.

use std::borrow::Cow;

use memchr::{memchr_iter, memrchr};

/// A line and a column, both from 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Location {
    pub(crate) line: u64,
    pub(crate) column: u64,
}

impl Location {
    /// The place that follows `text`, which starts here.
    pub(crate) fn after(self, text: &[u8]) -> Location {
        let characters = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count() as u64;
        match memrchr(b'\n', text) {
            Some(last) => Location {
                line: self.line + memchr_iter(b'\n', text).count() as u64,
                column: 1 + characters(&text[last + 1..]),
            },
            None => Location { column: self.column + characters(text), ..self },
        }
    }
}

/// Whether a character would steer a terminal, reorder a line or break an XML document.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// One line of text that is safe for a terminal: each unprintable character but a tab is written as its escape.
///
/// ```
/// assert_eq!(hashlife_io::printable("Gosper's \u{1b}[2J\r\u{9b}é"), r"Gosper's \u{1b}[2J\r\u{9b}é");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_escaped = |c: char| is_unprintable(c) && c != '\t';
    if !text.contains(is_escaped) {
        return text.into();
    }
    text.chars().map(|c| if is_escaped(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// A message about a file shows its tabs too, since one may be the fault.
pub(super) fn spelled_out(text: &str) -> String {
    printable(text).replace('\t', r"\t")
}

/// A piece of the user's text, for a message.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None => format!("`{text}`"),
    }
}
