//! Splits a stream of many patterns into its RLEs and apgcodes, so that a bad one spoils only itself.

use std::fmt;
use std::io::Read;

use crate::formats::rle::{is_cells, is_header, is_prose};
use crate::formats::{plaintext, sss};
use crate::input::{Scanner, bare};
use crate::{Result, apgcode};

const MAX_ENTRY: usize = 16 << 20;

/// The patterns of a stream, as they arrive. [`Reader::read_entry`](crate::Reader::read_entry) reads each.
///
/// An apgcode takes a line, and so does a spaceship of the 5S project. An RLE, with or without a header, ends at its `!`. Comments go with the pattern after them.
/// Prose before the first pattern is passed over. Any other line is an entry of its own, so that it is reported. An
/// `Err` means that the stream itself failed, and is the last item.
///
/// ```
/// use hashlife_io::{Batch, Reader};
///
/// let mut populations = Vec::new();
/// for entry in Batch::new("xs4_33\nx = 3, y = 1\n3o!\n".as_bytes(), "example")? {
///     populations.push(Reader::new().read_entry(&entry?)?.pattern.population());
/// }
/// assert_eq!(populations, [4u32.into(), 3u32.into()]);
/// # Ok::<(), hashlife_io::Error>(())
/// ```
pub struct Batch<'a> {
    source: Option<Scanner<'a>>,
    name: String,
    /// A line, with its number, that turned out to belong to the next entry.
    ahead: Option<(u64, String)>,
    has_begun: bool,
}

/// The text of one pattern of a [`Batch`].
#[derive(Clone, Debug)]
pub struct BatchEntry {
    pub(crate) name: String,
    line: u64,
    text: String,
}

impl BatchEntry {
    /// The line of the stream on which it starts, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Its lines, comments included.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl<'a> Batch<'a> {
    /// Starts on a stream, which may be gzipped. Messages call it `name`.
    pub fn new(stream: impl Read + 'a, name: &str) -> Result<Batch<'a>> {
        let source = Scanner::new(stream).map_err(|error| error.in_file(name))?;
        Ok(Batch { source: Some(source), name: name.to_owned(), ahead: None, has_begun: false })
    }

    fn next_line(&mut self) -> Result<Option<(u64, String)>> {
        match (self.ahead.take(), &mut self.source) {
            (None, Some(source)) => Ok(source.line()?.map(|line| (line.place.line, line.whole.into_owned()))),
            (ahead, _) => Ok(ahead),
        }
    }

    fn next_entry(&mut self) -> Result<Option<BatchEntry>> {
        let mut entry = BatchEntry { name: self.name.clone(), line: 0, text: String::new() };
        let (mut in_rle, mut has_cells, mut preamble) = (false, false, None);
        while let Some((number, mut line)) = self.next_line()? {
            let text = bare(&line);
            if text.is_empty() && entry.text.is_empty() {
                continue;
            }
            // A header that follows a header was pasted twice.
            if in_rle && (is_header(text) && has_cells || apgcode::is_code(text) || sss::fields(text).is_some()) {
                self.ahead = Some((number, line));
                break;
            }
            let is_content = !text.is_empty() && !text.starts_with('#');
            in_rle |= is_content && (is_header(text) || is_cells(text));
            has_cells |= is_content && in_rle && !is_header(text);
            if is_content && !in_rle && !self.has_begun && is_words(text) {
                preamble.get_or_insert_with(|| BatchEntry { name: self.name.clone(), line: number, text: line });
                // Comments before it keep their distance from the pattern, for the lines in messages.
                entry.text += if entry.text.is_empty() { "" } else { "\n" };
                continue;
            }
            self.has_begun |= is_content;
            let bang = line.find('!').filter(|_| is_content && in_rle);
            let ends = bang.is_some() || is_content && !in_rle;
            if let Some(bang) = bang {
                let rest = bare(&line[bang + 1..]);
                if is_header(rest) || is_cells(rest) && rest.contains('!') {
                    self.ahead = Some((number, line.split_off(bang + 1)));
                }
            }
            if entry.text.is_empty() {
                entry.line = number;
            }
            entry.text.extend([&line, "\n"]);
            if ends {
                return Ok(Some(entry));
            }
            if let Some(source) = self.source.as_mut().filter(|_| entry.text.len() > MAX_ENTRY) {
                return Err(source.error("a pattern in a batch is longer than 16 MiB"));
            }
        }
        Ok(if in_rle { Some(entry) } else { preamble })
    }
}

/// Whether a line is prose or a column's title, rather than a pattern with a slip in it or in another format.
fn is_words(text: &str) -> bool {
    let is_like_apgcode = text.contains('_') && !text.contains(' ');
    is_prose(text) && sss::fields(text).is_none() && !is_like_apgcode && !plaintext::is_any_row(text)
}

impl Iterator for Batch<'_> {
    type Item = Result<BatchEntry>;

    fn next(&mut self) -> Option<Result<BatchEntry>> {
        let entry = self.next_entry().map_err(|error| error.in_file(&self.name));
        entry.inspect_err(|_| self.source = None).transpose()
    }
}

impl fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("name", &self.name).finish_non_exhaustive()
    }
}
