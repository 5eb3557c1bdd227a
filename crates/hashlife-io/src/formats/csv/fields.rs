//! The fields of one line of a table, and what kind of thing each is.
//!
//! Fields are slices of their line, so that an error can give the column. No field that we use holds a quote or a
//! line end, so quotes only need to keep a field's separators together.

use crate::base::{Number, quoted};
use crate::formats::plaintext::Alphabet;
use crate::input::{bare, is_blank};
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Separator(char);

impl Separator {
    /// In order of preference. A space stands for any run of blanks.
    pub(super) const ALL: [Separator; 5] =
        [Separator(','), Separator(';'), Separator('\t'), Separator('|'), Separator(' ')];

    /// The fields, without their padding and quotes.
    pub(super) fn split(self, line: &str) -> impl Iterator<Item = &str> {
        // Between tabs a leading blank is a field. Elsewhere it is indentation, or a row of a printed array.
        let text = match bare(line) {
            text if self.0 == '\t' && line.trim_matches(is_blank) == text => line,
            text if text.starts_with(['(', '[', '{']) && text.trim_end_matches(',').ends_with([')', ']', '}']) => {
                text.trim_start_matches(['(', '[', '{', ' ']).trim_end_matches([')', ']', '}', ','])
            }
            text => text,
        };
        let mut rest = Some(text);
        std::iter::from_fn(move || {
            let text = rest?;
            let mut in_quotes = false;
            let end = text.char_indices().find(|&(_, c)| {
                in_quotes ^= c == '"';
                !in_quotes && (c == self.0 || self.0 == ' ' && is_blank(c))
            });
            rest = end.map(|(at, c)| &text[at + c.len_utf8()..]);
            if self.0 == ' ' {
                rest = rest.map(|rest| rest.trim_start_matches(is_blank));
            }
            Some(unquoted(&text[..end.map_or(text.len(), |(at, _)| at)]))
        })
    }

    /// Reads a whole number in the notation that goes with this separator.
    pub(super) fn number(self, field: &str) -> Result<Number> {
        if let Ok(number) = field.parse() {
            return Ok(Number::Small(number));
        }
        let plain = field.replace(|c| c == '\'' || c == '\u{2019}' || is_blank(c), "");
        let marks: Vec<_> = plain.match_indices([',', '.']).collect();
        match marks[..] {
            // Where commas do not part the fields, either mark may be the decimal one or group the thousands.
            [(at, mark)] if self.0 != ',' && is_grouped(&plain, at) && (mark == "," || self.0 == ';') => {
                Err(Error::invalid(format!(
                    "{} is ambiguous; save the numbers without digit groups or decimals",
                    quoted(field)
                )))
            }
            [(at, ",")] if !is_grouped(&plain, at) => Number::parse(&plain.replace(',', ".")),
            _ => Number::parse(&plain),
        }
    }
}

/// Whether the mark at `at` could part thousands from units.
fn is_grouped(number: &str, at: usize) -> bool {
    let (before, after) = (number[..at].trim_start_matches(['-', '+']), &number[at + 1..]);
    before.len() <= 3 && !before.starts_with('0') && after.len() == 3 && after.bytes().all(|byte| byte.is_ascii_digit())
}

fn unquoted(field: &str) -> &str {
    let field = field.trim_matches(is_blank);
    // Spreadsheets guard text as ="1" and as '1.
    let field = if field.starts_with("=\"") { &field[1..] } else { field };
    field.trim_matches(|c| matches!(c, '"' | '\'' | '“' | '”') || is_blank(c))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FieldKind {
    Blank,
    Dead,
    Alive,
    /// Something like a number, whole or not.
    Number,
    Text,
}

impl FieldKind {
    pub(super) fn of(field: &str) -> FieldKind {
        let Some(first) = field.chars().next() else { return FieldKind::Blank };
        let digits = field.trim_start_matches(['-', '+', '\u{2212}']);
        let in_number = |c: char| c.is_ascii_digit() || "eE+-,.'\u{2019}\u{a0}\u{202f}".contains(c);
        let is_date = || digits.contains('-') && !digits.contains(['e', 'E']);
        if digits.starts_with(|c: char| c.is_ascii_digit()) && digits.chars().all(in_number) && !is_date() {
            FieldKind::Number
        } else if field.chars().all(|c| Alphabet::Letters.cell(c) == Some(false)) || field.eq_ignore_ascii_case("false")
        {
            FieldKind::Dead
        } else if field.len() == first.len_utf8() && (first == '#' || Alphabet::Letters.cell(first) == Some(true))
            || field.eq_ignore_ascii_case("true")
        {
            FieldKind::Alive
        } else {
            FieldKind::Text
        }
    }
}

/// Whether the line is two or more fields of values, or the title row of a list.
pub(crate) fn is_row(line: &str) -> bool {
    Separator::ALL.into_iter().any(|separator| {
        is_values(line, separator) && separator.split(line).any(|field| !field.is_empty())
            || titles(line, separator).is_some()
    })
}

pub(super) fn is_values(line: &str, separator: Separator) -> bool {
    separator.split(line).nth(1).is_some() && separator.split(line).all(|field| FieldKind::of(field) != FieldKind::Text)
}

pub(super) fn is_comment(line: &str, separator: Separator) -> bool {
    if !bare(line).starts_with('#') {
        return false;
    }
    let mut fields = separator.split(line);
    let is_failed_row = fields.next().is_some_and(is_spreadsheet_error)
        && fields.any(|field| FieldKind::of(field) == FieldKind::Number);
    !is_failed_row && (separator.0 == ' ' && !line.contains('.') || !is_values(line, separator))
}

/// What a spreadsheet saves in place of a number that it could not compute, or could not fit in its column.
fn is_spreadsheet_error(field: &str) -> bool {
    ["#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#ERROR!"].contains(&field)
        || field.starts_with("###") && field.bytes().all(|byte| byte == b'#')
}

/// Which columns of a list hold what.
pub(super) struct Columns {
    pub(super) x: usize,
    pub(super) y: usize,
    pub(super) state: Option<usize>,
    /// How many columns, from the first, may hold anything else.
    pub(super) free: usize,
    pub(super) x_title: Option<String>,
}

/// Reads a title row that names x and y. NumPy puts a `#` before it.
pub(super) fn titles(whole: &str, separator: Separator) -> Option<Columns> {
    let line = whole.trim_start_matches(' ').strip_prefix('#').unwrap_or(whole);
    let names: Vec<_> = separator.split(line).take(24).map(str::to_lowercase).collect();
    // A spreadsheet's column letters run through X and Y, and a sentence may hold both.
    if names.len() > if separator.0 == ' ' { 3 } else { 23 } {
        return None;
    }
    let find = |words: &[&str]| {
        let mentions = |name: &String| name.split(|c: char| !c.is_alphanumeric()).any(|word| words.contains(&word));
        let short = |name: &String| name.split_whitespace().count() <= 2 && !name.contains('=');
        names
            .iter()
            .position(|name| words.contains(&&**name))
            .or(names.iter().position(|name| short(name) && mentions(name)))
    };
    let named = |x: &[&str], y: &[&str]| find(x).zip(find(y)).filter(|(x, y)| x != y);
    let (x, y) = named(&["x", "xs", "posx", "xpos"], &["y", "ys", "posy", "ypos"])
        .or_else(|| named(&["column", "col"], &["row", "line"]))?;
    let state = find(&["state", "value", "alive", "live"]).filter(|state| ![x, y].contains(state));
    Some(Columns { x, y, state, free: names.len(), x_title: separator.split(whole).nth(x).map(str::to_owned) })
}
