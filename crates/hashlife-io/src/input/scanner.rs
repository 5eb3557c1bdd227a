//! A window that slides over the input, in which every line ends in `\n`.
//!
//! Lines are counted only when the window slides or someone asks, so the parsers' inner loops need not count them.

use std::io::{self, Read};

use memchr::{memchr, memrchr};

use super::{Damage, Stream, TextLine, unwrapped};
use crate::base::Location;
use crate::{Error, Result};

/// The longest line, other than one of RLE's cells, which is streamed.
pub(crate) const MAX_LINE: usize = 4 << 20;
/// The window starts small for short texts, and grows to this to make each read worth its call.
const CHUNK: usize = 64 << 10;

pub(crate) struct Scanner<'a> {
    stream: Stream<'a>,
    /// `buffer[start..end]` is the unread text. `buffer[end..filled]` holds carriage returns that await what follows.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    filled: usize,
    exhausted: bool,
    /// `place` is that of `buffer[counted]`.
    counted: usize,
    place: Location,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(stream: impl Read + 'a) -> Result<Scanner<'a>> {
        Ok(Scanner {
            stream: unwrapped(Box::new(stream)).map_err(failure)?,
            buffer: vec![0; 1 << 10],
            start: 0,
            end: 0,
            filled: 0,
            exhausted: false,
            counted: 0,
            place: Location { line: 1, column: 1 },
        })
    }

    /// Numbers the lines as they are in a larger text that this one was cut from.
    pub(crate) fn starting_at(mut self, place: Location) -> Scanner<'a> {
        self.place = place;
        self
    }

    /// At least `length` bytes of the unread text, or all that is left.
    #[inline]
    pub(crate) fn peek(&mut self, length: usize) -> Result<&[u8]> {
        while self.end - self.start < length && self.read_more()? {}
        Ok(&self.buffer[self.start..self.end])
    }

    /// The next `length` bytes or so, to judge the file by, and whether they are all that is left.
    ///
    /// A last line that is cut off is left out, unless enough of it is there to judge.
    pub(crate) fn sample(&mut self, length: usize) -> Result<(&[u8], bool)> {
        let text = self.peek(length)?;
        let Some(head) = text.get(..length) else { return Ok((text, true)) };
        let end = memrchr(b'\n', head).filter(|end| length - end < 4096).unwrap_or(length);
        Ok((&head[..end], false))
    }

    #[inline]
    pub(crate) fn advance(&mut self, length: usize) {
        debug_assert!(self.start + length <= self.end);
        self.start += length;
    }

    /// The rest of the current line.
    #[inline]
    pub(crate) fn line(&mut self) -> Result<Option<TextLine<'_>>> {
        let length = self.line_length()?;
        if self.start == self.end {
            return Ok(None);
        }
        let (place, start) = (self.place(), self.start);
        self.start = self.end.min(start + length + 1);
        self.counted = self.start;
        self.place = Location { line: place.line + 1, column: 1 };
        Ok(Some(TextLine::new(place, &self.buffer[start..start + length])))
    }

    /// Reads to the end, because only there does a gzip show whether it was whole.
    pub(crate) fn finish(&mut self) -> Result<()> {
        self.start = self.end;
        while self.read_more()? {
            self.start = self.end;
        }
        Ok(())
    }

    /// Where the unread text starts.
    #[inline]
    pub(crate) fn place(&mut self) -> Location {
        if self.counted < self.start {
            self.place = self.place.after(&self.buffer[self.counted..self.start]);
            self.counted = self.start;
        }
        self.place
    }

    pub(crate) fn error(&mut self, cause: impl Into<String>) -> Error {
        Error::invalid(cause).at(self.place())
    }

    #[inline]
    fn line_length(&mut self) -> Result<usize> {
        let mut searched = 0;
        loop {
            if let Some(found) = memchr(b'\n', &self.buffer[self.start + searched..self.end]) {
                return Ok(searched + found);
            }
            searched = self.end - self.start;
            if searched >= MAX_LINE {
                return Err(self.error("the line is longer than 4 MiB"));
            }
            if !self.read_more()? {
                return Ok(searched);
            }
        }
    }

    /// Reads once more, unless the stream has ended before.
    #[cold]
    fn read_more(&mut self) -> Result<bool> {
        hashlife_core::Budget::current().check()?;
        if self.exhausted {
            return Ok(false);
        }
        self.make_room();
        let length = loop {
            match self.stream.read(&mut self.buffer[self.filled..]) {
                Ok(length) => break length,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(failure(error).at(self.place().after(&self.buffer[self.start..self.end]))),
            }
        };
        self.filled += length;
        self.exhausted = length == 0;
        self.unify_line_ends();
        Ok(true)
    }

    fn make_room(&mut self) {
        if self.filled < self.buffer.len() {
            return;
        }
        self.place();
        self.buffer.copy_within(self.start..self.filled, 0);
        (self.end, self.filled) = (self.end - self.start, self.filled - self.start);
        (self.start, self.counted) = (0, 0);
        if self.buffer.len() < CHUNK || self.filled > self.buffer.len() / 2 {
            self.buffer.resize(2 * self.buffer.len(), 0);
        }
    }

    /// Turns CR, CR LF and the CR CR LF of a file that was converted twice into LF.
    fn unify_line_ends(&mut self) {
        let mut next = self.end;
        loop {
            let plain = memchr(b'\r', &self.buffer[next..self.filled]).unwrap_or(self.filled - next);
            if next > self.end {
                self.buffer.copy_within(next..next + plain, self.end);
            }
            (next, self.end) = (next + plain, self.end + plain);
            next += match self.buffer[next..self.filled] {
                [] => break,
                [b'\r'] | [b'\r', b'\r'] if !self.exhausted => break,
                [b'\r', b'\r', b'\n', ..] => 3,
                [b'\r', b'\n', ..] => 2,
                _ => 1,
            };
            self.buffer[self.end] = b'\n';
            self.end += 1;
        }
        self.buffer.copy_within(next..self.filled, self.end);
        self.filled -= next - self.end;
    }
}

fn failure(error: io::Error) -> Error {
    match error.downcast::<Damage>() {
        Ok(Damage(cause)) => Error::invalid(cause),
        Err(error) => error.into(),
    }
}
