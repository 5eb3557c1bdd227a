//! Reads a macrocell file.

use hashlife_core::{Pattern, SquareBuilder, SquareRecord};

use super::{EMPTY, ROOT_LEVEL};
use crate::base::{Location, quoted};
use crate::input::{Scanner, TextLine, is_blank, strip_prefix_any_case, tagged};
use crate::load::{Load, LoadTarget};
use crate::{Error, Result, parse_count};

pub(crate) fn read(source: &mut Scanner<'_>, load: &mut Load<'_>) -> Result<Pattern> {
    let mut directives = Directives::default();
    let first = loop {
        let Some(line) = source.line()? else { break None };
        if !directives.take(&line, load)? {
            break Some((line.place, parse_line(&line)?));
        }
    };
    directives.started = true;
    if first.is_none() && !directives.has_second_line {
        return Err(source.error("the file is cut short: it ends with its first line"));
    } else if first.is_none() && !directives.says_empty {
        load.assume("the file has no nodes, so the pattern is empty or the file is cut short");
    }
    let target = load.target(None)?;
    let mut tree =
        TreeBuilder { squares: SquareBuilder::new(&target.universe), target, last: None, top: (0, 0), count: 0 };
    if let Some((place, node)) = first {
        tree.push(node).map_err(|error| error.at(place))?;
    }
    let mut ends_its_line = true;
    loop {
        let text = source.peek(256)?;
        if let Ok((node, length)) = parse_node(text)
            && text.get(length) == Some(&b'\n')
        {
            tree.push(node).map_err(|error| error.at(source.place()))?;
            source.advance(length + 1);
            continue;
        }
        let is_last = text.len() < 256 && !text.contains(&b'\n');
        let Some(line) = source.line()? else { break };
        if !directives.take(&line, load)? {
            tree.push(parse_line(&line)?).map_err(|error| error.at(line.place))?;
            ends_its_line = !is_last;
        }
    }
    let root = match directives.first_frame {
        Some(root) => root,
        None => tree.root(directives.root_level, ends_its_line).map_err(|cause| source.error(cause))?,
    };
    tree.squares.finish(root).map_err(|error| tree.target.explain(error))
}

/// What the lines that are not nodes say.
#[derive(Default)]
struct Directives {
    has_signature: bool,
    has_second_line: bool,
    says_empty: bool,
    started: bool,
    root_level: Option<u32>,
    first_frame: Option<u32>,
}

impl Directives {
    /// Takes a line unless it is a node.
    fn take(&mut self, line: &TextLine<'_>, load: &mut Load<'_>) -> Result<bool> {
        let text = line.text();
        let count = |text| parse_count(text).map_err(|error| error.at(line.place_of(text)));
        self.has_second_line |= self.has_signature && !text.is_empty();
        if let Some(program) = strip_prefix_any_case(text, "[M2]") {
            if self.started {
                return Err(line.error(text, "another macrocell file starts here"));
            }
            self.says_empty = program.trim() == EMPTY;
            let level = program.trim().strip_prefix(ROOT_LEVEL).and_then(|rest| rest.strip_suffix(')'));
            (self.has_signature, self.root_level) = (true, level.and_then(|level| level.parse().ok()));
        } else if let Some(rule) = rule(text) {
            if self.started {
                return Err(line.error(text, "the rule must come before the nodes"));
            }
            load.set_rule(rule, line.place_of(rule));
        } else if let Some(generation) = tagged(text, "G") {
            load.generation = count(generation)?;
        } else if let Some(timeline) = tagged(text, "FRAMES").filter(|_| text.starts_with("#FRAMES")) {
            load.generation = count(timeline.split_whitespace().nth(1).unwrap_or(timeline))?;
            load.assume("the file holds a timeline; only its first frame is read");
        } else if let Some(frame) = text.strip_prefix("#FRAME ") {
            self.first_frame = self.first_frame.or(frame.split_whitespace().nth(1).and_then(|root| root.parse().ok()));
        } else if text.starts_with('#') {
            load.hash_comment(text);
        } else if !text.is_empty() {
            if self.has_signature || self.started || parse_line(line).is_ok() {
                return Ok(false);
            }
            load.comment(text);
        }
        Ok(true)
    }
}

/// Golly needs no space after `#R`.
fn rule(text: &str) -> Option<&str> {
    let spelled_out = tagged(text, "rule").map(|rest| rest.trim_start_matches([':', '=', ' ']));
    spelled_out.or(tagged(text, "R")).or(text.strip_prefix("#R").filter(|rest| !rest.contains(is_blank)))
}

#[derive(Clone, Copy)]
enum NodeLine {
    Leaf(u64),
    Numbers(u32, [u32; 4]),
}

struct TreeBuilder {
    target: LoadTarget,
    squares: SquareBuilder,
    count: u32,
    last: Option<NodeLine>,
    /// The highest level, and the first node that has it.
    top: (u32, u32),
}

impl TreeBuilder {
    #[inline]
    fn push(&mut self, node: NodeLine) -> Result<()> {
        let (level, record) = match node {
            NodeLine::Leaf(bits) => (3, SquareRecord::Bits(bits)),
            NodeLine::Numbers(1, numbers) => {
                let [nw, ne, sw, se] = numbers.map(|state| self.target.state(state.into()));
                (1, SquareRecord::States([nw?, ne?, sw?, se?]))
            }
            NodeLine::Numbers(level, quarters) => (level, SquareRecord::Quarters(level, quarters)),
        };
        self.count = self.squares.push(record).map_err(|error| self.target.explain(error))?;
        self.last = Some(node);
        if level > self.top.0 {
            self.top = (level, self.count);
        }
        Ok(())
    }

    /// The last node, if it can be the root of a whole file.
    fn root(&self, stated_level: Option<u32>, ends_its_line: bool) -> Result<u32, String> {
        let (level, first) = self.top;
        // A root is written right after the last new square in it.
        let skips_previous =
            matches!(self.last, Some(NodeLine::Numbers(2.., quarters)) if !quarters.contains(&(self.count - 1)));
        let cause = match stated_level {
            Some(stated) if level < stated => format!("it ends before its root of level {stated}"),
            _ if first != self.count => format!("the last node is not the only one of level {level}, the highest"),
            _ if !ends_its_line && skips_previous => "it ends in the middle of a node".to_owned(),
            _ => return Ok(self.count),
        };
        Err(format!("the file is cut short: {cause}"))
    }
}

/// Reads a node from a line that may have blanks or tags around it.
fn parse_line(line: &TextLine<'_>) -> Result<NodeLine> {
    let text = line.text();
    let (at, cause) = match parse_node(text.as_bytes()) {
        Ok((node, length)) if length == text.len() => return Ok(node),
        Ok((_, length)) => (length, format!("{} does not belong in a node", quoted(text[length..].trim_start()))),
        Err((at, cause)) => (at, cause.to_owned()),
    };
    Err(Error::invalid(cause).at(Location { column: line.place_of(text).column + at as u64, ..line.place }))
}

/// Reads a node from the start of `text`. Gives its length, or the offset and cause of a fault.
#[inline(always)]
fn parse_node(text: &[u8]) -> Result<(NodeLine, usize), (usize, &'static str)> {
    if matches!(text.first(), Some(b'.' | b'*' | b'$')) {
        return parse_leaf(text);
    }
    let (mut numbers, mut at) = ([0; 5], 0);
    for number in &mut numbers {
        while at > 0 && matches!(text.get(at), Some(b' ' | b'\t')) {
            at += 1;
        }
        let (value, length) = parse_number(&text[at..]);
        *number = match length {
            0 if at == 0 => return Err((at, "a line must be a leaf of `.`, `*` and `$`, or five numbers")),
            0 => return Err((at, "a node needs a level and four children; the file may be cut short")),
            _ => u32::try_from(value).map_err(|_| (at, "the number is too large"))?,
        };
        at += length;
    }
    let [level, quarters @ ..] = numbers;
    Ok((NodeLine::Numbers(level, quarters), at))
}

/// The value and the number of the digits at the start of `text`.
#[inline(always)]
fn parse_number(text: &[u8]) -> (u64, usize) {
    // Up to seven digits are found and added up within a word, because their number cannot be predicted.
    if let Some(word) = text.first_chunk() {
        let digits = u64::from_le_bytes(*word) ^ 0x3030_3030_3030_3030;
        let others = (digits | digits.wrapping_add(0x0606_0606_0606_0606)) & 0xf0f0_f0f0_f0f0_f0f0;
        let length = others.trailing_zeros() as usize / 8;
        if (1..8).contains(&length) {
            let pairs = (digits << (64 - 8 * length)).wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
            let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
            return (fours.wrapping_mul(10_000 << 32 | 1) >> 32, length);
        }
    }
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit());
    digits.fold((0, 0), |(value, length), digit| {
        (value.saturating_mul(10).saturating_add((digit - b'0').into()), length + 1)
    })
}

#[inline(always)]
fn parse_leaf(text: &[u8]) -> Result<(NodeLine, usize), (usize, &'static str)> {
    let (mut bits, mut x, mut y) = (0, 0u32, 0u32);
    for (at, &byte) in text.iter().enumerate() {
        // One test of a set of bytes, and arithmetic in place of the other branches.
        const CELLS: u64 = 1 << b'.' | 1 << b'*' | 1 << b'$';
        if byte >= 64 || CELLS >> byte & 1 == 0 {
            return Ok((NodeLine::Leaf(bits), at));
        }
        let is_cell = u32::from(byte != b'$');
        if (x | y) * is_cell >= 8 {
            return Err((
                at,
                if x == 8 { "a leaf's row has more than 8 cells" } else { "a leaf has more than 8 rows" },
            ));
        }
        bits |= u64::from(byte == b'*').wrapping_shl(y.wrapping_mul(8).wrapping_add(x));
        (x, y) = ((x + 1) * is_cell, y + 1 - is_cell);
    }
    Ok((NodeLine::Leaf(bits), text.len()))
}
