//! Writes RLE as Golly does, in lines of at most 70 characters.

use std::io::{self, Write};

use hashlife_core::{BigInt, BigUint};

use crate::PatternFile;
use crate::base::Number;
use crate::formats::rows::for_each_run;
use crate::formats::write_metadata;

const LINE: usize = 70;

pub(crate) fn write(file: &PatternFile, out: &mut impl Write) -> io::Result<()> {
    let (rule, bounds) = (file.pattern.universe().rule(), file.pattern.bounds());
    let (x, y) = bounds.as_ref().map(|bounds| (bounds.x().clone(), bounds.y().clone())).unwrap_or_default();
    let (width, height) =
        bounds.as_ref().map(|bounds| (bounds.width().clone(), bounds.height().clone())).unwrap_or_default();
    // Without a position, a pattern on a bounded grid would be centred.
    if file.generation != BigUint::ZERO {
        writeln!(out, "#CXRLE Pos={x},{y} Gen={}", file.generation)?;
    } else if x != BigInt::ZERO || y != BigInt::ZERO || rule.grid().is_bounded() {
        writeln!(out, "#CXRLE Pos={x},{y}")?;
    }
    write_metadata(out, &file.metadata, ["#N ", "#O ", "#C "])?;
    writeln!(out, "x = {width}, y = {height}, rule = {rule}")?;

    let two_state = rule.states() == 2;
    let mut lines = Lines { out, line: Vec::new() };
    let (mut x, mut y) = (Number::ZERO, Number::ZERO);
    for_each_run(&file.pattern, |run| {
        if *run.y != y {
            lines.push(&(run.y - &y), b"$")?;
            (x, y) = (Number::ZERO, run.y.clone());
        }
        if *run.x != x {
            lines.push(&(run.x - &x), if two_state { b"b" } else { b"." })?;
        }
        x = run.x + run.length;
        let (length, index) = (Number::Small(run.length), run.state - 1);
        match index / 24 {
            _ if two_state => lines.push(&length, b"o"),
            0 => lines.push(&length, &[b'A' + index]),
            page => lines.push(&length, &[b'p' + page - 1, b'A' + index % 24]),
        }
    })?;
    lines.push(&Number::Small(1), b"!")?;
    lines.break_at(lines.line.len())?;

    file.table_to_carry().map_or(Ok(()), |table| writeln!(out, "\n{}", table.trim()))
}

struct Lines<'a, W> {
    out: &'a mut W,
    line: Vec<u8>,
}

impl<W: Write> Lines<'_, W> {
    #[inline(always)]
    fn push(&mut self, count: &Number, tag: &[u8]) -> io::Result<()> {
        let before = self.line.len();
        match *count {
            Number::Small(digit @ 1..=9) => {
                self.line.push(b'0' + digit as u8);
                self.line.truncate(before + usize::from(digit > 1));
            }
            _ => count.write(&mut self.line)?,
        }
        self.line.extend_from_slice(tag);
        if self.line.len() > LINE && before > 0 { self.break_at(before) } else { Ok(()) }
    }

    fn break_at(&mut self, end: usize) -> io::Result<()> {
        self.out.write_all(self.line.drain(..end).as_slice())?;
        self.out.write_all(b"\n")
    }
}
