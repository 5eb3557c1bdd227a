//! Tells a file's format from its first lines, and names the things that get saved in place of a pattern.

use crate::base::Location;
use crate::formats::{csv, life, plaintext, rle, sss, xlife};
use crate::input::{MAX_LINE, Scanner, as_text, bare, lines, strip_prefix_any_case, tagged};
use crate::load::rule_files;
use crate::{Error, Format, Result, apgcode};

/// How many lines that are neither blank nor comments are looked at.
const EVIDENCE: usize = 400;

pub(crate) struct DetectedFormat {
    /// The two kinds of CSV, and plaintext and the Lexicon's format, are told apart by their readers.
    pub(crate) format: Format,
    pub(crate) has_rle_header: bool,
}

pub(crate) fn format_of(source: &mut Scanner<'_>, chosen: Option<Format>) -> Result<DetectedFormat> {
    let start = source.place();
    let mut length = 16 << 10;
    loop {
        let (sample, whole) = source.sample(length)?;
        refuse_strangers(sample).map_err(|error| error.at(start))?;
        let evidence = Evidence::gather(sample);
        let last = whole || length > MAX_LINE;
        match chosen.or(evidence.verdict()) {
            _ if whole && chosen.is_none() && evidence.lines == 1 && evidence.has_start_of_header => {
                return Err(Error::invalid(rle::CUT_HEADER).at(start.after(sample.trim_ascii_end())));
            }
            Some(format) if last || evidence.certain.is_some() || evidence.lines > 0 => {
                return Ok(DetectedFormat { format, has_rle_header: evidence.has_rle_header });
            }
            _ if !last => length *= 4,
            _ => return Err(evidence.refusal(start, whole)),
        }
    }
}

fn refuse_strangers(sample: &[u8]) -> Result<()> {
    let first = lines(sample).find(|line| !bare(line).is_empty()).unwrap_or_default();
    let first = bare(&first);
    // Some tools pad a file with zeros.
    let head = &sample[..sample.iter().take(4096).rposition(|&byte| byte != 0).map_or(sample.len(), |last| last + 1)];
    let controls = head.iter().filter(|&&byte| byte < 9 || (14..26).contains(&byte)).count();
    let what = match first {
        _ if controls > as_text(head).chars().count() / 32 + 1 => {
            "binary data, not text in UTF-8 or in UTF-16 with a byte-order mark"
        }
        _ if first.starts_with("{\\rtf") => "rich text; save it as plain text",
        _ if first.starts_with("version https://git-lfs") => {
            "a Git LFS pointer, not the file it stands for; run `git lfs pull`"
        }
        _ if first.starts_with('<') => "an HTML or XML page, not a pattern; download the file itself",
        _ if rule_files::heading(first).is_some() => "a rule file, not a pattern",
        _ => return Ok(()),
    };
    Err(Error::invalid(format!("this is {what}")))
}

#[derive(Default)]
struct Evidence {
    certain: Option<Format>,
    has_rle_header: bool,
    /// What a `#Life` line claims. An RLE header overrules it.
    claimed: Option<Format>,
    has_blocks: bool,
    /// Whether there is XLife's `#A` or `#R` before a list, and whether there is its `#B` or `#I`.
    has_xlife_list: bool,
    has_xlife_parts: bool,

    has_comments: bool,
    has_rle_cells: bool,
    /// Whether a line is `x` or `x =`, and no `!` comment says that this is a diagram of one cell.
    has_start_of_header: bool,
    has_plaintext_comments: bool,
    has_apgcode: bool,
    diagram_rows: usize,
    /// Those of the diagram's rows that cannot be a row of a table as well.
    wide_diagram_rows: usize,
    table_rows: usize,
    lines: usize,
    /// The index of the first line that is neither blank nor a comment.
    first_line: Option<usize>,
}

impl Evidence {
    fn gather(sample: &[u8]) -> Evidence {
        let mut evidence = Evidence::default();
        for (index, line) in lines(sample).enumerate() {
            evidence.weigh(&line);
            if evidence.lines > 0 {
                evidence.first_line.get_or_insert(index);
            }
            if evidence.certain.is_some() || evidence.lines == EVIDENCE {
                break;
            }
        }
        evidence
    }

    fn weigh(&mut self, line: &str) {
        let text = bare(line);
        if text.is_empty() || plaintext::is_cursor_move(text) {
        } else if strip_prefix_any_case(text, "[M2]").is_some() {
            self.certain = Some(Format::Macrocell);
        } else if tagged(text, "MCell").is_some() && !self.has_comments {
            self.certain = Some(Format::MCell);
        } else if let Some(format) = life::version(text) {
            self.claimed = Some(format);
        } else if text.starts_with(['#', '!']) && !plaintext::is_hash_row(text) {
            self.has_comments = true;
            self.has_plaintext_comments |= text.starts_with('!');
            self.has_blocks |= life::is_block_start(text);
            self.has_xlife_list |= xlife::list_start(text).is_some();
            self.has_xlife_parts |= xlife::is_include(text) || xlife::block_name(text).is_some();
        } else {
            self.lines += 1;
            self.weigh_content(line, text);
        }
    }

    fn weigh_content(&mut self, line: &str, text: &str) {
        self.has_start_of_header |= text.trim_end_matches([' ', '=']) == "x" && !self.has_plaintext_comments;
        if rle::is_header(text) {
            (self.certain, self.has_rle_header) = (Some(Format::Rle), true);
        } else if sss::fields(text).is_some() {
            self.certain = Some(Format::Sss);
        } else if self.lines == 1 && plaintext::entry(text).is_some() {
            self.certain = Some(Format::Lexicon);
        } else if plaintext::is_any_row(text) || plaintext::is_counted_row(text) {
            self.diagram_rows += 1;
            self.wide_diagram_rows += usize::from(text.chars().count() > 1 && !text.contains(' '));
        } else if apgcode::is_code(text) {
            self.has_apgcode |= self.diagram_rows + self.table_rows == 0;
        } else if csv::is_row(line) {
            self.table_rows += 1;
        } else if rle::is_cells(text) {
            self.has_rle_cells = true;
            self.certain = text.contains('$').then_some(Format::Rle);
        }
    }

    fn verdict(&self) -> Option<Format> {
        Some(match self.certain.or(self.claimed) {
            Some(format) => format,
            None if self.has_apgcode => Format::Apgcode,
            None if self.has_xlife_parts && self.table_rows > 0 => Format::Life106,
            None if self.has_xlife_parts && !self.has_rle_cells => Format::Life105,
            None if self.has_xlife_list && self.table_rows > 0 => Format::Life106,
            None if self.table_rows > self.wide_diagram_rows => Format::CsvList,
            None if self.has_rle_cells && self.wide_diagram_rows == 0 => Format::Rle,
            None if self.diagram_rows > 0 && self.has_blocks => Format::Life105,
            None if self.diagram_rows > 0 => Format::Plaintext,
            None => return None,
        })
    }

    fn refusal(&self, start: Location, whole: bool) -> Error {
        match self.first_line {
            Some(index) => {
                let cause = "this is not a pattern in any format: RLE, macrocell, plaintext, Life 1.05 or 1.06, \
                             CSV, MCell, 5S or an apgcode";
                Error::invalid(cause).at(Location { line: start.line + index as u64, column: 1 })
            }
            None if !whole => Error::invalid("there are no cells in the first 16 MiB"),
            None if self.has_comments => Error::invalid("there are only comments, and no cells"),
            None => Error::invalid("the file is empty"),
        }
    }
}
