//! Life 1.05, which has blocks of rows at `#P x y`, and Life 1.06, which has a line `x y` for each cell.
//!
//! One reader takes both, as Golly's does, because files often have the other's first line.

use std::collections::BTreeMap;
use std::io::{self, Write};

use ahash::AHashMap;
use hashlife_core::{BigInt, Pattern, Rule};

use super::plaintext::Alphabet;
use super::write_metadata;
use super::xlife::{self, Include, Part};
use crate::base::{Number, quoted};
use crate::formats::rows::{corner, for_each_cell, for_each_run};
use crate::input::{Scanner, TextLine, is_blank, strip_prefix_any_case, tagged};
use crate::load::{Load, LoadTarget, Scatter, untagged};
use crate::{Format, PatternFile, Result};

/// The side of a block that we write. The format allows lines of 80 characters.
const BLOCK: i64 = 64;

/// The format that a `#Life` line names.
pub(crate) fn version(text: &str) -> Option<Format> {
    match strip_prefix_any_case(text.strip_prefix('#')?.trim_start(), "Life")?.trim_start().get(..4)? {
        "1.05" => Some(Format::Life105),
        "1.06" => Some(Format::Life106),
        _ => None,
    }
}

pub(crate) fn is_block_start(text: &str) -> bool {
    tagged(text, "P").is_some_and(|rest| rest.chars().all(|c| c.is_ascii_digit() || "+-,".contains(c) || is_blank(c)))
}

/// The lines of a block, or those outside all blocks, as far as they have been read.
#[derive(Default)]
struct Section {
    scatter: Option<Scatter>,
    includes: Vec<Include>,
}

impl Section {
    fn finish(self) -> Result<Part> {
        Ok(Part { cells: self.scatter.map(Scatter::finish).transpose()?, includes: self.includes })
    }
}

pub(crate) fn read(source: &mut Scanner<'_>, load: &mut Load<'_>) -> Result<Pattern> {
    let (mut target, mut outside, mut blocks) = (None, Section::default(), AHashMap::new());
    let mut block: Option<(String, Section)> = None;
    // Where the next row of a picture starts, and the offset of a list.
    let (mut left, mut y, mut offset) = (Number::ZERO, Number::ZERO, (0, 0));
    while let Some(line) = source.line()? {
        let text = line.text();
        if text.is_empty() || version(text).is_some() {
        } else if is_block_start(text) {
            let rest = text[2..].trim_matches(is_blank);
            (left, y) = if rest.is_empty() { (Number::ZERO, Number::ZERO) } else { pair(&line, rest)? };
            offset = (0, 0);
        } else if let Some(start) = xlife::list_start(text) {
            (left, y, offset) = (&Number::ZERO + start.0, &Number::ZERO + start.1, start);
        } else if let Some(include) = Include::parse(&line)? {
            block.as_mut().map_or(&mut outside, |block| &mut block.1).includes.push(include);
        } else if let Some(name) = xlife::block_name(text) {
            if block.replace((name.to_owned(), Section::default())).is_some() {
                return Err(line.error(text, "a #B block starts before the last has ended with #E"));
            }
            (left, y, offset) = (Number::ZERO, Number::ZERO, (0, 0));
        } else if let Some((name, section)) = block.take_if(|_| xlife::is_block_end(text)) {
            blocks.insert(name, Some(section.finish()?));
            (left, y, offset) = (Number::ZERO, Number::ZERO, (0, 0));
        } else if let Some(rule) = tagged(text, "R") {
            if target.is_some() {
                return Err(line.error(text, "the rule must come before the cells"));
            }
            load.set_rule(rule, line.place_of(rule));
        } else if tagged(text, "N") == Some("") {
            load.set_rule("B3/S23", line.place);
        } else if tagged(text, "D").is_some() {
            load.labelled_comment(untagged(text));
        } else if text.starts_with('#') {
            load.hash_comment(text);
        } else {
            let target: &LoadTarget = match &mut target {
                Some(target) => target,
                none => none.insert(load.target(None)?),
            };
            let section = block.as_mut().map_or(&mut outside, |block| &mut block.1);
            let scatter = section.scatter.get_or_insert_with(|| Scatter::new(target.clone()));
            if text.contains(|c: char| c.is_ascii_digit()) && !text.starts_with(['.', '*']) {
                let (x, y) = pair(&line, text)?;
                scatter.add(&(&x + offset.0), &(&y + offset.1), 1).map_err(|error| error.at(line.place))?;
            } else {
                row(&line, &left, &y, scatter)?;
                y = &y + 1;
            }
        }
    }
    if block.is_some() {
        return Err(source.error("a #B block does not end with #E"));
    }
    let target = target.map_or_else(|| load.target(None), Ok)?;
    if outside.scatter.is_none() && outside.includes.is_empty() && !blocks.is_empty() {
        return Err(source.error("all cells are in #B blocks; add a line `#I :NAME` for the one that is wanted"));
    }
    outside.finish()?.assemble(&mut blocks, &target.universe, 0)
}

fn row(line: &TextLine<'_>, left: &Number, y: &Number, scatter: &mut Scatter) -> Result<()> {
    let text = line.text();
    for (x, (at, c)) in (0..).zip(text.char_indices()) {
        match Alphabet::Letters.cell(c) {
            Some(true) => scatter.add(&(left + x), y, 1).map_err(|error| error.at(line.place))?,
            Some(false) => {}
            None => return Err(line.error(&text[at..], format!("{} is not a cell", quoted(&c.to_string())))),
        }
    }
    Ok(())
}

fn pair(line: &TextLine<'_>, text: &str) -> Result<(Number, Number)> {
    let number = |word| Number::parse(word).map_err(|error| error.at(line.place_of(word)));
    let mut words = text.split(|c| c == ',' || is_blank(c)).filter(|word| !word.is_empty());
    match (words.next(), words.next(), words.next()) {
        (Some(x), Some(y), None) => Ok((number(x)?, number(y)?)),
        (_, _, Some(extra)) => Err(line.error(extra, "there is more here than an x and a y")),
        _ => Err(line.error(&text[text.len()..], "the y coordinate is missing")),
    }
}

pub(crate) fn write_list(file: &PatternFile, out: &mut impl Write) -> io::Result<()> {
    write_header(file, "1.06", out)?;
    for_each_cell(&file.pattern, |x, y, _| {
        x.write(out)?;
        out.write_all(b" ")?;
        y.write(out)?;
        out.write_all(b"\n")
    })
}

pub(crate) fn write_blocks(file: &PatternFile, out: &mut impl Write) -> io::Result<()> {
    write_header(file, "1.05", out)?;
    if *file.pattern.universe().rule() == Rule::default() {
        writeln!(out, "#N")?;
    }
    let (left, top) = corner(&file.pattern);
    // The blocks that lie side by side from row `first` down, by their left edges. A row is a word.
    let (mut blocks, mut first) = (BTreeMap::<BigInt, Vec<u64>>::new(), Number::ZERO);
    let mut flush = |blocks: &mut BTreeMap<_, _>, first: &Number| {
        std::mem::take(blocks)
            .into_iter()
            .try_for_each(|(x, rows)| write_block(&(x + left.big()), &(first + &top), rows, out))
    };
    for_each_run(&file.pattern, |run| {
        let row = (run.y - &first).small().filter(|&row| row < BLOCK);
        if row.is_none() {
            flush(&mut blocks, &first)?;
            first = run.y.clone();
        }
        let (row, mut x, mut length) = (row.unwrap_or(0) as usize, run.x.big(), run.length);
        while length > 0 {
            let column = i64::try_from(&x % BLOCK).unwrap_or(0);
            let piece = length.min(BLOCK - column);
            let rows = blocks.entry(&x - column).or_default();
            rows.resize(row + 1, 0);
            rows[row] |= u64::MAX >> (64 - piece) << column;
            (x, length) = (x + piece, length - piece);
        }
        Ok(())
    })?;
    flush(&mut blocks, &first)
}

fn write_block(x: &BigInt, y: &Number, rows: Vec<u64>, out: &mut impl Write) -> io::Result<()> {
    let margin = rows.iter().take_while(|&&row| row == 0).count();
    writeln!(out, "#P {x} {}", y + margin as i64)?;
    rows[margin..].iter().try_for_each(|row| {
        let cells = (0..=row.checked_ilog2().unwrap_or(0)).map(|x| if row >> x & 1 == 1 { '*' } else { '.' });
        writeln!(out, "{}", cells.collect::<String>())
    })
}

fn write_header(file: &PatternFile, version: &str, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "#Life {version}")?;
    write_metadata(out, &file.metadata, ["#D Name: ", "#D Author: ", "#D "])?;
    let rule = file.pattern.universe().rule();
    if *rule == Rule::default() {
        return Ok(());
    }
    // The format's own notation has the survival counts first, and no letters.
    let name = rule.to_string();
    let counts = name.strip_prefix('B').and_then(|rest| rest.split_once("/S"));
    match counts.filter(|(birth, survival)| birth.chars().chain(survival.chars()).all(|c| c.is_ascii_digit())) {
        Some((birth, survival)) => writeln!(out, "#R {survival}/{birth}"),
        None => writeln!(out, "#R {name}"),
    }
}
