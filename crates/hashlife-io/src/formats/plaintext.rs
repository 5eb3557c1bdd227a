//! Diagrams with a character for each cell: LifeWiki's `.cells`, the Life Lexicon's entries, and their kin.
//! In David Bell's dblife a character may have a count before it.

use std::io::{self, Write};

use hashlife_core::Pattern;

use super::spacing::SpacingClues;
use super::write_metadata;
use crate::base::quoted;
use crate::formats::rows::{Raster, for_each_row};
use crate::input::{MAX_LINE, Scanner, TextLine, bare, is_blank, lines};
use crate::load::{Anchor, Canvas, Load};
use crate::{Format, PatternFile, Result};

/// The characters that stand for cells. One file keeps to one alphabet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Alphabet {
    Letters,
    Digits,
    Hashes,
}

impl Alphabet {
    pub(super) fn cell(self, c: char) -> Option<bool> {
        match (self, c) {
            (Alphabet::Letters, 'O' | 'o' | '*' | 'X' | 'x' | '@' | '■' | '█' | '●') => Some(true),
            (Alphabet::Letters | Alphabet::Hashes, '.' | '_' | '-' | '·' | '□') => Some(false),
            (Alphabet::Digits, '0' | '1') => Some(c == '1'),
            (Alphabet::Hashes, '#') => Some(true),
            _ => None,
        }
    }

    /// Whether `text` is all cells, or all live cells and spaces.
    fn is_row(self, text: &str) -> bool {
        let all = |fits: &dyn Fn(char) -> bool| !text.is_empty() && text.chars().all(fits);
        all(&|c| self.cell(c).is_some())
            || self == Alphabet::Letters && all(&|c| c == ' ' || self.cell(c) == Some(true))
    }
}

pub(crate) fn is_any_row(text: &str) -> bool {
    Alphabet::Letters.is_row(text) || Alphabet::Digits.is_row(text) || is_hash_row(text)
}

/// Whether `text` is a row with `#` for its live cells, and cannot be a comment's banner.
pub(crate) fn is_hash_row(text: &str) -> bool {
    text.contains('#') && text.contains('.') && Alphabet::Hashes.is_row(text)
}

/// Whether `text` is a row with dblife's counts, such as `..O9.3O`.
pub(crate) fn is_counted_row(text: &str) -> bool {
    let is_count = |c: char| c.is_ascii_digit();
    text.contains(is_count) && text.ends_with(['O', '.']) && text.chars().all(|c| is_count(c) || c == '.' || c == 'O')
// A number with a point at its end is a field of a table, or the number of a paragraph.
&& text.contains('O')
}

/// Whether `text` is dblife's line that moves its cursor to the corner of the pattern, such as `1k12h@!`.
pub(crate) fn is_cursor_move(text: &str) -> bool {
    let moves = text.trim_end_matches('!').strip_suffix('@');
    moves.is_some_and(|moves| {
        (!moves.is_empty() || text.ends_with('!')) && moves.chars().all(|c| c.is_ascii_digit() || "hjkl".contains(c))
    })
}

/// Draws a row with counts, and gives its width.
fn draw_counted(line: &TextLine<'_>, y: u64, canvas: &mut Canvas) -> Result<u64> {
    let mut x = 0;
    for run in line.text().split_inclusive(['.', 'O']) {
        let digits = &run[..run.len() - 1];
        let count = if digits.is_empty() { Some(1) } else { digits.parse::<u32>().ok().filter(|&count| count > 0) };
        let count = count.ok_or_else(|| line.error(run, format!("{} is not a count of cells", quoted(digits))))?;
        if run.ends_with('O') {
            canvas.run(x, y, count.into(), 1)?;
        }
        x += u64::from(count);
    }
    Ok(x)
}

/// Splits the first line of a Lexicon entry, `:name: text`.
pub(crate) fn entry(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix(':')?.split_once(':').map(|(name, rest)| (name.trim(), rest.trim()))
}

/// Whether a line has words, and so is not a row with a slip in it.
fn is_prose(text: &str) -> bool {
    let cells = text.chars().filter(|&c| Alphabet::Letters.cell(c).is_some() || c == '0' || c == '1').count();
    let letters = text.chars().filter(|&c| c.is_alphabetic() && Alphabet::Letters.cell(c).is_none()).count();
    letters > 1 && 2 * letters > cells
}

/// The habits of one file, judged from its start.
struct Style {
    alphabet: Alphabet,
    is_entry: bool,
    /// Whether the rows are indented by a tab, which in an entry sets them off from the prose.
    tabbed: bool,
    /// Where the rows start, if their dead cells are spaces.
    margin: Option<usize>,
    tally: SpacingClues,
}

impl Style {
    fn of(sample: &[u8]) -> Style {
        let any = |test: &dyn Fn(&str) -> bool| lines(sample).any(|line| test(bare(&line)));
        let alphabet =
            if any(&|text| Alphabet::Letters.is_row(text) && text.contains(['O', 'o', '*']) || is_counted_row(text)) {
                Alphabet::Letters
            } else if any(&is_hash_row) {
                Alphabet::Hashes
            } else if any(&|text| Alphabet::Digits.is_row(text)) {
                Alphabet::Digits
            } else {
                Alphabet::Letters
            };
        let is_entry =
            lines(sample).find(|line| !bare(line).is_empty()).is_some_and(|line| entry(bare(&line)).is_some());
        let tabbed = lines(sample).any(|line| line.starts_with('\t') && alphabet.is_row(bare(&line)));
        let mut style = Style { alphabet, is_entry, tabbed, margin: None, tally: SpacingClues::default() };
        let (mut marks_dead_cells, mut margin) = (false, usize::MAX);
        for line in lines(sample) {
            let text = bare(&line);
            if style.is_row(&line, text) {
                marks_dead_cells |= text.chars().any(|c| alphabet.cell(c) == Some(false));
                margin = margin.min(indentation(&line));
                style.tally.row(text.chars().map(|c| alphabet.cell(c) == Some(true)));
            } else if is_counted_row(text) {
                marks_dead_cells = true;
                style.tally.row([true].into_iter());
            } else if text.is_empty() {
                style.tally.blank_line();
            } else {
                style.tally.comment();
            }
        }
        Style { margin: (!marks_dead_cells).then_some(margin), ..style }
    }

    fn is_row(&self, line: &str, text: &str) -> bool {
        self.alphabet.is_row(text) && (line.starts_with('\t') || !(self.is_entry && self.tabbed))
    }
}

fn indentation(line: &str) -> usize {
    line.chars().take_while(|&c| is_blank(c)).count()
}

pub(crate) fn read(source: &mut Scanner<'_>, load: &mut Load<'_>) -> Result<(Pattern, Format)> {
    let style = Style::of(source.sample(MAX_LINE / 4)?.0);
    let spacing = style.tally.spacing(load);
    let mut canvas = Canvas::new(load.target(None)?, Default::default());
    let (mut width, mut height, mut blank_lines, mut ended) = (0, 0, 0, false);
    while let Some(line) = source.line()? {
        let text = line.text();
        if text.is_empty() {
            blank_lines += 1;
        } else if style.is_row(&line.whole, text) {
            if ended && style.is_entry {
                load.assume("there are several diagrams; only the first is read");
                break;
            } else if ended {
                return Err(line.error(text, "the rows go on after a line of text"));
            }
            height += if height > 0 { spacing.empty_rows(blank_lines, load) } else { 0 };
            let mut x = style.margin.map_or(0, |margin| indentation(&line.whole).saturating_sub(margin)) as u64;
            if x > 0 || text.contains(' ') {
                if style.margin.is_none() {
                    return Err(line.error(text, "this row has spaces, but others mark their dead cells"));
                }
                load.assume("spaces are taken as dead cells");
            }
            for c in text.chars() {
                if style.alphabet.cell(c) == Some(true) {
                    canvas.bits(x, height, 1)?;
                }
                x += 1;
            }
            (width, height, blank_lines) = (width.max(x), height + 1, 0);
        } else if !style.is_entry && !ended && is_counted_row(text) {
            height += if height > 0 { spacing.empty_rows(blank_lines, load) } else { 0 };
            (width, height, blank_lines) = (width.max(draw_counted(&line, height, &mut canvas)?), height + 1, 0);
        } else if height == 0 && is_cursor_move(text) {
            // As in Golly, the diagram starts at the origin all the same.
        } else if style.is_entry && style.tabbed && line.whole.starts_with(' ') {
            load.labelled_comment(text);
            ended = height > 0;
        } else if let Some(comment) = text.strip_prefix('!') {
            load.labelled_comment(comment.strip_prefix(' ').unwrap_or(comment));
        } else if text.starts_with('#') && style.alphabet != Alphabet::Hashes {
            load.hash_comment(text);
        } else if let Some((name, rest)) = entry(text).filter(|_| style.is_entry) {
            if height > 0 {
                load.assume("there are several entries; only the first diagram is read");
                break;
            }
            load.metadata = Default::default();
            load.labelled_comment(&format!("Name: {name}"));
            if !rest.is_empty() {
                load.labelled_comment(rest);
            }
        } else if is_prose(text) || style.is_entry && !(style.tabbed && line.whole.starts_with('\t')) && !is_slip(text)
        {
            load.labelled_comment(text);
            ended = height > 0;
        } else {
            let (at, c) = text.char_indices().find(|&(_, c)| style.alphabet.cell(c).is_none()).unwrap_or((0, ' '));
            return Err(line.error(&text[at..], format!("{} is not a cell", quoted(&c.to_string()))));
        }
    }
    if height == 0 {
        return Err(source.error("there is no diagram"));
    }
    let format = if style.is_entry || style.tabbed { Format::Lexicon } else { Format::Plaintext };
    Ok((canvas.finish(Anchor::Centred(Some((width, height))))?, format))
}

/// Whether a line of an entry is a row with one wrong character.
fn is_slip(text: &str) -> bool {
    text.len() > 2 && text.chars().filter(|&c| Alphabet::Letters.cell(c).is_none()).count() == 1
}

pub(crate) fn write_cells(file: &PatternFile, out: &mut impl Write) -> io::Result<()> {
    write_metadata(out, &file.metadata, ["!Name: ", "!Author: ", "! "])?;
    write_rows(&file.pattern, "", b'O', out)
}

pub(crate) fn write_lexicon(file: &PatternFile, out: &mut impl Write) -> io::Result<()> {
    if file.metadata.has_text() {
        let mut metadata = file.metadata.clone();
        let name = metadata.name.take_if(|name| !name.contains(|c: char| c == ':' || c.is_control()));
        writeln!(out, ":{}:", name.unwrap_or_default())?;
        write_metadata(out, &metadata, ["   Name: ", "   Author: ", "   "])?;
    }
    write_rows(&file.pattern, "\t", b'*', out)
}

fn write_rows(pattern: &Pattern, indent: &str, alive: u8, out: &mut impl Write) -> io::Result<()> {
    for_each_row(pattern, Raster::of(pattern), |row| {
        row.iter_mut().for_each(|cell| *cell = if *cell == 0 { b'.' } else { alive });
        [indent.as_bytes(), row, b"\n"].into_iter().try_for_each(|bytes| out.write_all(bytes))
    })
}
