//! The run-length encoded rows.
//!
//! [`Decoder::token`] reads anything, a byte at a time. [`Decoder::short_runs`] takes the common runs off its hands.

use hashlife_core::BigInt;

use super::is_header;
use super::runs::ShortRuns;
use crate::base::{MAX_DIGITS, quoted, whole_number};
use crate::input::{Scanner, as_text, bare, is_blank};
use crate::load::{Canvas, Load, rule_files};
use crate::{Error, Result};

/// A count above this takes no more digits in a machine word.
const SMALL_COUNT: u64 = 1 << 40;

/// Whether a line can be the first of an RLE that has no header.
pub(crate) fn is_cells(text: &str) -> bool {
    let (cells, end) = text.split_once('!').map_or((text, false), |(cells, _)| (cells, true));
    let only = |letters: &dyn Fn(char) -> bool| cells.chars().all(|c| c.is_ascii_digit() || c == '$' || letters(c));
    let has = |letters: &[char]| cells.contains(letters);
    only(&|c| "boBO ".contains(c)) && (has(&['b', 'o', '$']) || end && has(&['O']))
        || only(&|c| matches!(c, '.' | 'A'..='X' | 'p'..='z' | 'b' | 'o'))
            && (has(&['$']) || has(&['A']) && (end && !text.ends_with("!!") && cells.len() < 3 || has(&['.'])))
        || only(&|c| c == 'A') && has(&['A']) && end
}

/// Reads up to the `!`. If there is none, returns the number of rows.
pub(super) fn read(source: &mut Scanner<'_>, load: &mut Load<'_>, canvas: &mut Canvas) -> Result<Option<u64>> {
    let two_state = canvas.target.file_states() == 2 && has_no_states(source.peek(4096)?);
    let mut runs = ShortRuns::new(if two_state { 0 } else { canvas.target.file_states() });
    let mut decoder = Decoder { canvas, two_state, x: 0, y: 0, count: 0, digits: String::new(), prefix: 0, far: None };
    let end = loop {
        if decoder.count == 0 && decoder.prefix == 0 {
            let used = decoder.short_runs(&mut runs, source.peek(1)?)?;
            source.advance(used);
        }
        match decoder.token(source, load) {
            Ok(None) => {}
            Ok(Some(end)) => break end,
            Err(error) => return Err(error.at(source.place())),
        }
    };
    match end {
        Terminator::Bang => Ok(None),
        Terminator::Open if decoder.count > 0 || decoder.prefix > 0 => {
            Err(source.error("the file is cut short: it ends in the middle of a run"))
        }
        Terminator::Open if decoder.far.is_some() => Ok(Some(u64::MAX)),
        Terminator::Open => Ok(Some(decoder.y + u64::from(decoder.x > 0))),
    }
}

/// Whether the capitals in the first cells are `b` and `o` in another case, rather than the letters of states.
fn has_no_states(text: &[u8]) -> bool {
    let lines = text[..text.len().min(4096)].split(|&byte| byte == b'\n');
    let cells = lines.flat_map(|line| line.iter().take_while(|&&byte| byte != b'#'));
    let (mut live, mut capital) = (false, false);
    for &byte in cells.take_while(|&&byte| byte != b'!' && byte != b'[') {
        match byte {
            b'A' => return false,
            b'o' | b'O' => live = true,
            _ => capital |= byte.is_ascii_uppercase(),
        }
    }
    live || !capital
}

enum Terminator {
    Bang,
    Open,
}

struct Decoder<'a> {
    canvas: &'a mut Canvas,
    two_state: bool,
    /// The next cell, from the canvas's origin.
    x: u64,
    y: u64,
    /// The count so far. Once it is too long for that, it goes on in `digits`.
    count: u64,
    digits: String,
    /// What a `p` to `y` adds to the state of the letter after it.
    prefix: u16,
    /// Where the canvas's origin is in the pattern, once a huge count has moved it.
    far: Option<(BigInt, BigInt)>,
}

impl Decoder<'_> {
    /// Reads short runs for as long as they last, and returns how many bytes that was.
    fn short_runs(&mut self, runs: &mut ShortRuns, bytes: &[u8]) -> Result<usize> {
        let mut used = 0;
        while runs.may_start(&bytes[used..]) {
            let stretch = runs.read(&bytes[used..]);
            self.canvas.cells(self.x, self.y, stretch.cells)?;
            (self.x, used) = (self.x.saturating_add(stretch.cells.len() as u64), used + stretch.bytes);
            if !stretch.more {
                break;
            }
        }
        Ok(used)
    }

    /// Reads one byte, or one thing that is not cells. It stays unread if it is at fault.
    #[inline(always)]
    fn token(&mut self, source: &mut Scanner<'_>, load: &mut Load<'_>) -> Result<Option<Terminator>> {
        let Some(&byte) = source.peek(1)?.first() else { return Ok(Some(Terminator::Open)) };
        match byte {
            b' ' | b'\t' | b'\n' => {}
            b'A'..=b'X' if !self.two_state => {
                let state = std::mem::take(&mut self.prefix) + u16::from(byte - b'A' + 1);
                self.cells(state)?;
            }
            _ if self.prefix > 0 && byte.is_ascii() => {
                return Err(Error::invalid("a letter from A to X must follow p to y"));
            }
            b'0'..=b'9' => self.digit(byte)?,
            b'b' | b'.' | b'B' => self.cells(0)?,
            b'o' | b'O' | b'*' => self.cells(1)?,
            b'$' => self.end_row()?,
            b'!' => {
                source.advance(1);
                return Ok(Some(Terminator::Bang));
            }
            b'p'..=b'y' if !self.two_state => self.prefix = 24 * u16::from(byte - b'p' + 1),
            b'A' if self.two_state => self.cells(1)?,
            // Older collections mark some live cells so.
            b'x' | b'y' | b'z' | b'X' | b'Y' | b'Z' if self.two_state && !is_next_header(source)? => self.cells(1)?,
            _ => return interruption(source, load),
        }
        source.advance(1);
        Ok(None)
    }

    #[inline]
    fn digit(&mut self, byte: u8) -> Result<()> {
        if self.count <= SMALL_COUNT {
            self.count = 10 * self.count + u64::from(byte - b'0');
        } else if self.digits.len() < MAX_DIGITS {
            self.digits.push(byte.into());
        } else {
            return Err(Error::invalid("the count has more than 100,000 digits"));
        }
        Ok(())
    }

    /// Takes the count, if it leaves `from` well within the canvas.
    #[inline(always)]
    fn small_count(&mut self, from: u64) -> Option<u64> {
        let fits = self.count <= SMALL_COUNT && from < Canvas::REACH / 2;
        fits.then(|| std::mem::take(&mut self.count).max(1))
    }

    fn any_count(&mut self) -> Result<BigInt> {
        whole_number(&format!("{}{}", std::mem::take(&mut self.count).max(1), std::mem::take(&mut self.digits)))
    }

    #[inline(always)]
    fn cells(&mut self, state: u16) -> Result<()> {
        let Some(length) = self.small_count(self.x) else { return self.distant_cells(state) };
        if state != 0 {
            self.canvas.run(self.x, self.y, length, state.into())?;
        }
        self.x += length;
        Ok(())
    }

    #[cold]
    fn distant_cells(&mut self, state: u16) -> Result<()> {
        let count = self.any_count()?;
        if state != 0 {
            let length = u64::try_from(&count).ok().filter(|&length| length <= Canvas::REACH / 2);
            let length = length.ok_or_else(|| Error::invalid("the run is longer than 2^60 live cells"))?;
            self.canvas.run(self.x, self.y, length, state.into())?;
        }
        self.go_to(count + self.x, self.y.into())
    }

    #[inline]
    fn end_row(&mut self) -> Result<()> {
        if self.far.is_none()
            && let Some(rows) = self.small_count(self.y)
        {
            (self.x, self.y) = (0, self.y + rows);
            return Ok(());
        }
        let (y, left) = (self.any_count()? + self.y, self.far.as_ref().map(|(x, _)| -x));
        self.go_to(left.unwrap_or_default(), y)
    }

    /// Goes to a position from the canvas's origin, or if that is out of reach moves the origin there.
    #[cold]
    fn go_to(&mut self, x: BigInt, y: BigInt) -> Result<()> {
        let near = |at: &BigInt| u64::try_from(at).ok().filter(|&at| at < Canvas::REACH / 2);
        if let Some(position) = near(&x).zip(near(&y)) {
            (self.x, self.y) = position;
            return Ok(());
        }
        let (far_x, far_y) = self.far.take().unwrap_or_default();
        let (x, y) = (far_x + x, far_y + y);
        self.canvas.jump(&x, &y)?;
        (self.x, self.y, self.far) = (0, 0, Some((x, y)));
        Ok(())
    }
}

fn is_next_header(source: &mut Scanner<'_>) -> Result<bool> {
    let text = source.peek(16)?;
    Ok(is_header(&as_text(&text[..text.len().min(16)])))
}

/// Reads what is not cells: a comment, an exotic blank, or whatever ends a pattern that has no `!`.
#[cold]
fn interruption(source: &mut Scanner<'_>, load: &mut Load<'_>) -> Result<Option<Terminator>> {
    let ahead = source.peek(32)?;
    let ahead = ahead[..ahead.len().min(32)].split(|&byte| byte == b'\n').next().unwrap_or_default();
    let valid = &*as_text(ahead).into_owned();
    let first = valid.chars().next().unwrap_or('\n');
    if is_blank(first) {
        source.advance(first.len_utf8());
    } else if first == '#' || valid.starts_with("[[") {
        match source.line()?.as_ref().map(|line| line.text()) {
            Some(text) if first == '#' => load.hash_comment(text),
            text => load.comment(text.unwrap_or_default()),
        }
    } else if !valid.is_empty() && bare(valid).is_empty() || rule_files::heading(valid).is_some() {
        return Ok(Some(Terminator::Open));
    } else if is_header(valid) {
        return Err(Error::invalid("another header comes before the `!` that ends the cells"));
    } else {
        return Err(Error::invalid(format!("{} is not a cell, a count, `$` or `!`", quoted(&first.to_string()))));
    }
    Ok(None)
}
