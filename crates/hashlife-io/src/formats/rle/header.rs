//! Everything before an RLE's cells: comments, `#CXRLE`, and the line `x = 3, y = 3, rule = B3/S23`.

use hashlife_core::BigInt;

use super::{glued, is_cells};
use crate::base::whole_number;
use crate::formats::xlife;
use crate::input::{Scanner, TextLine, is_blank, tagged};
use crate::load::Load;
use crate::{Error, Result, parse_count};

/// Enough of a line to hold a header whose two sizes have the most digits. Cells may follow it without end.
const HEAD: usize = 256 << 10;

#[derive(Default)]
pub(super) struct Header {
    pub(super) position: Option<(BigInt, BigInt)>,
    /// The width and height that the header states, rightly or not.
    pub(super) size: Option<(u64, u64)>,
    has_rule: bool,
    /// The last line of the first `#CXRLE` lines. As in Golly, any that do not follow it directly are ignored.
    extension_line: Option<u64>,
}

pub(crate) fn is_header(text: &str) -> bool {
    key(text).is_some_and(|(key, value)| {
        key.eq_ignore_ascii_case("x") && value.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == ',')
    })
}

impl Header {
    /// Reads up to the first cell. Until an expected header comes, any text is a comment.
    pub(super) fn read(source: &mut Scanner<'_>, load: &mut Load<'_>, mut expected: bool) -> Result<Header> {
        let mut header = Header::default();
        let mut seen = false;
        loop {
            let place = source.place();
            let Some(head) = first_line(source)? else { return Ok(header) };
            let line = TextLine::new(place, head);
            let text = line.text();
            if text.starts_with('#') {
                if let Some(line) = source.line()? {
                    header.hash_line(&line, load)?;
                }
                continue;
            }
            if seen && is_header(text) {
                load.assume(format!("line {} is a second header, which takes the place of the first", place.line));
            }
            let cells = if is_header(text) || seen && key(text).is_some() {
                (seen, expected) = (true, false);
                header.fields(&line, load)?
            } else if !text.is_empty() && (expected || !seen && is_prose(text)) {
                load.comment(text);
                ""
            } else {
                text
            };
            if !cells.is_empty() {
                let offset = line.offset_of(cells);
                source.advance(offset);
                return Ok(header);
            }
            source.line()?;
        }
    }

    fn hash_line(&mut self, line: &TextLine<'_>, load: &mut Load<'_>) -> Result<()> {
        let text = line.text();
        // XLife's `#P` and `#R` give a position, which Golly ignores.
        let is_position = |rest: &str| rest.split_whitespace().filter(|word| word.parse::<i64>().is_ok()).count() == 2;
        if let Some(fields) = tagged(text, "CXRLE") {
            if self.extension_line.is_none_or(|last| last + 1 == line.place.line) {
                self.extension(line, fields, load)?;
                self.extension_line = Some(line.place.line);
            } else {
                load.assume(format!(
                    "the #CXRLE on line {} is ignored: as in Golly, the first counts",
                    line.place.line
                ));
            }
        } else if tagged(text, "P").or(tagged(text, "R")).is_some_and(is_position) {
        } else if xlife::is_include(text) {
            return Err(line.error(text, "XLife's #I cannot be used in an RLE"));
        } else if let Some(rule) = tagged(text, "r").filter(|rule| !rule.contains(is_blank)) {
            match self.has_rule {
                true => load.assume(format!("the #r on line {} is ignored: the header has a rule", line.place.line)),
                false => load.set_rule(rule, line.place_of(rule)),
            }
        } else {
            load.hash_comment(text);
        }
        Ok(())
    }

    /// Reads `Pos=x,y Gen=n`.
    fn extension(&mut self, line: &TextLine<'_>, mut rest: &str, load: &mut Load<'_>) -> Result<()> {
        while !rest.is_empty() {
            let (name, after) = key(rest).ok_or_else(|| line.error(rest, "#CXRLE needs Pos=x,y or Gen=n here"))?;
            let value;
            (value, rest) = up_to_next_key(after);
            if name.eq_ignore_ascii_case("pos") {
                let (x, y) = value.split_once(',').ok_or_else(|| line.error(value, "Pos needs an x and a y"))?;
                let number = |text: &str| whole_number(text.trim()).map_err(|error| error.at(line.place_of(text)));
                let position = (number(x)?, number(y)?);
                if self.position.replace(position.clone()).is_some_and(|earlier| earlier != position) {
                    load.assume("adjacent #CXRLE lines give two positions; as in Golly, the last counts");
                }
            } else if name.eq_ignore_ascii_case("gen") {
                load.generation = parse_count(value).map_err(|error: Error| error.at(line.place_of(value)))?;
            }
        }
        Ok(())
    }

    /// Reads the header's fields, and returns any cells that follow on the same line.
    fn fields<'a>(&mut self, line: &'a TextLine<'_>, load: &mut Load<'_>) -> Result<&'a str> {
        let mut rest = line.text();
        let (mut width, mut height) = (self.size.map(|size| size.0), None);
        while let Some((name, after)) = key(rest) {
            let is_rule = name.eq_ignore_ascii_case("rule");
            let mut value;
            (value, rest) = if is_rule {
                rule_field(after)
            } else {
                after.split_at(after.find(is_separator).unwrap_or(after.len()))
            };
            if after.starts_with(value)
                && let Some(length) =
                    glued::value_length(value, is_rule, width).map_err(|cause| line.error(value, cause))?
            {
                (value, rest) = after.split_at(length);
                load.assume(format!("the header runs into the cells, and is taken to end with {name} = {value}"));
            }
            match name {
                "x" | "X" => width = value.parse().ok(),
                "y" | "Y" => height = value.parse().ok(),
                _ if is_rule && !value.is_empty() => {
                    self.has_rule = true;
                    load.set_rule(value, line.place_of(value));
                }
                _ => {}
            }
            rest = rest.trim_start_matches(is_separator);
        }
        self.size = width.zip(height).or(self.size);
        Ok(rest)
    }
}

/// The next line, or its first `HEAD` bytes, still unread.
fn first_line<'a>(source: &'a mut Scanner<'_>) -> Result<Option<&'a [u8]>> {
    let mut wanted = 256;
    let length = loop {
        let text = source.peek(wanted)?;
        match memchr::memchr(b'\n', text) {
            Some(length) => break length,
            None if text.is_empty() => return Ok(None),
            None if text.len() < wanted || wanted >= HEAD => break text.len(),
            None => wanted *= 4,
        }
    };
    Ok(Some(&source.peek(length)?[..length]))
}

/// Whether a line before cells that have no header is text, rather than their first line with a slip in it.
pub(crate) fn is_prose(text: &str) -> bool {
    let like_cells = text.bytes().filter(|byte| byte.is_ascii_digit() || b"bo.".contains(byte)).count();
    !is_cells(text) && !text.contains('$') && 2 * like_cells <= text.len()
}

fn is_separator(c: char) -> bool {
    c == ',' || c == ';' || is_blank(c)
}

/// Splits `name = rest`.
fn key(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).filter(|&length| length > 0)?);
    Some((name, rest.trim_start_matches(is_blank).strip_prefix('=')?.trim_start_matches(is_blank)))
}

/// Splits off a value that may hold commas and spaces.
fn up_to_next_key(text: &str) -> (&str, &str) {
    let before_sign = text.find('=').map(|sign| text[..sign].trim_end_matches(is_blank));
    let before_key = before_sign.map(|before| before.trim_end_matches(|c: char| c.is_ascii_alphabetic()));
    // The padding of a MAP rule is an equals sign that follows no separator.
    let end = before_key.filter(|before| before.ends_with(is_separator)).map_or(text.len(), str::len);
    (text[..end].trim_end_matches(is_separator), &text[end..])
}

/// Splits off the rule from other fields, a comment, or the cells of a pattern that was pasted as one line.
fn rule_field(text: &str) -> (&str, &str) {
    // `,N#` is a neighbourhood of Larger than Life.
    let comment = text
        .match_indices('#')
        .map(|(at, _)| at)
        .find(|&at| !text[..at].ends_with(['N', 'n']) || !text[..at - 1].trim_end().ends_with(','));
    let (rule, rest) = match (comment, text.find(is_blank)) {
        (Some(comment), _) if !text[..comment].contains(['$', '!']) => text.split_at(comment),
        (_, Some(space)) if text[space..].contains(['$', '!']) && !text[space..].contains('=') => text.split_at(space),
        _ => up_to_next_key(text),
    };
    (rule.trim_end_matches(is_separator).trim_matches('"'), rest)
}
