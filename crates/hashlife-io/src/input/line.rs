//! One line of text: what a forum or a web page wraps around it, and where in the file it is.

use std::borrow::Cow;

use crate::Error;
use crate::base::Location;

pub(crate) struct TextLine<'a> {
    pub(crate) place: Location,
    pub(crate) whole: Cow<'a, str>,
}

impl<'a> TextLine<'a> {
    pub(crate) fn new(place: Location, bytes: &'a [u8]) -> TextLine<'a> {
        TextLine { place, whole: as_text(bytes) }
    }

    /// What the line says: see [`bare`].
    pub(crate) fn text(&self) -> &str {
        bare(&self.whole)
    }

    /// The place of `part`, which is a slice of this line.
    pub(crate) fn place_of(&self, part: &str) -> Location {
        self.place.after(self.before(part).as_bytes())
    }

    /// How many bytes of the file lie between the start of this line and `part`.
    pub(crate) fn offset_of(&self, part: &str) -> usize {
        self.before(part).len()
    }

    fn before(&self, part: &str) -> &str {
        self.whole.get(..part.as_ptr().addr().wrapping_sub(self.whole.as_ptr().addr())).unwrap_or_default()
    }

    pub(crate) fn error(&self, part: &str, cause: impl Into<String>) -> Error {
        Error::invalid(cause).at(self.place_of(part))
    }
}

/// A piece of the input, which is UTF-8 but may be cut inside its last character.
pub(crate) fn as_text(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}

/// The lines of a sample.
pub(crate) fn lines(sample: &[u8]) -> impl Iterator<Item = Cow<'_, str>> {
    sample.split(|&byte| byte == b'\n').map(as_text)
}

/// White space, and the invisible marks that browsers, `cat` and DOS leave in text.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{ad}' | '\u{1a}')
}

/// A line without its indentation, its trailing blanks, and the code tags of a forum or of Markdown.
pub(crate) fn bare(line: &str) -> &str {
    let mut text = line.trim_matches(is_blank);
    if text.starts_with(['[', '<', '`']) {
        if text.strip_prefix("```").is_some_and(|language| language.chars().all(|c| c.is_ascii_alphabetic())) {
            return &text[..0];
        }
        while let Some(rest) = ["[code]", "<code>", "<pre>", "`"].iter().find_map(|t| strip_prefix_any_case(text, t)) {
            text = rest;
        }
    }
    // A comment may well end in a back quote of its own.
    let closers = &["[/code]", "</code>", "</pre>", "`"][..if text.starts_with(['#', '!']) { 3 } else { 4 }];
    while text.ends_with([']', '>', '`'])
        && let Some(rest) = closers.iter().find_map(|tag| strip_suffix_any_case(text, tag))
    {
        text = rest;
    }
    text.trim_matches(is_blank)
}

pub(crate) fn strip_prefix_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(head, _)| head.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

fn strip_suffix_any_case<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    let (rest, tail) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
    tail.eq_ignore_ascii_case(suffix).then_some(rest)
}

/// What follows `#` and `tag`, in either case, unless the tag is only the start of a longer word.
pub(crate) fn tagged<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let rest = strip_prefix_any_case(text.strip_prefix('#')?, tag)?;
    (!rest.starts_with(char::is_alphabetic)).then(|| rest.trim_matches(is_blank))
}
