//! What XLife adds to the Life formats: lists with an offset, named blocks, and `#I` lines that place a block.

use ahash::AHashMap;
use hashlife_core::{BigInt, Pattern, Symmetry, Universe};

use crate::base::{Location, quoted};
use crate::input::{TextLine, is_blank};
use crate::{Error, Result};

/// Blocks may include each other this deep.
const DEEPEST: usize = 200;
const TURNS: [Symmetry; 4] = [Symmetry::Identity, Symmetry::Rotate90, Symmetry::Rotate180, Symmetry::Rotate270];

/// The words after `#` and a capital letter.
fn words<'a>(text: &'a str, tag: &str) -> Option<Vec<&'a str>> {
    let rest = text.strip_prefix(tag).filter(|rest| rest.is_empty() || rest.starts_with(is_blank))?;
    Some(rest.split(is_blank).filter(|word| !word.is_empty()).collect())
}

fn numbers(words: &[&str]) -> Option<Vec<i64>> {
    words.iter().map(|word| word.parse().ok()).collect()
}

/// The offset of the cells that follow `#A`, `#R` or `#R x y`.
pub(crate) fn list_start(text: &str) -> Option<(i64, i64)> {
    match numbers(&words(text, "#R").or_else(|| words(text, "#A").filter(Vec::is_empty))?)?[..] {
        [] => Some((0, 0)),
        [x, y] => Some((x, y)),
        _ => None,
    }
}

/// The name that a `#B` line gives to the lines up to the next `#E`.
pub(crate) fn block_name(text: &str) -> Option<&str> {
    words(text, "#B").filter(|words| words.len() == 1).map(|words| words[0])
}

pub(super) fn is_block_end(text: &str) -> bool {
    words(text, "#E").is_some()
}

/// The name in a `#I` line, and the numbers after it.
fn include(text: &str) -> Option<(&str, Vec<i64>)> {
    let words = words(text, "#I")?;
    Some((words.first()?, numbers(&words[1..]).filter(|numbers| numbers.len() <= 5)?))
}

pub(crate) fn is_include(text: &str) -> bool {
    include(text).is_some()
}

/// A `#I` line: a block, turned about the origin and then moved.
pub(super) struct Include {
    block: String,
    symmetry: Symmetry,
    offset: (BigInt, BigInt),
    place: Location,
}

impl Include {
    pub fn parse(line: &TextLine<'_>) -> Result<Option<Self>> {
        let Some((name, numbers)) = include(line.text()) else { return Ok(None) };
        let [x, y, turns, flip, delay] = std::array::from_fn(|at| numbers.get(at).copied().unwrap_or(0));
        let refuse = |cause: &str| Err(line.error(name, format!("XLife's #I {cause}")));
        let Some(block) = name.strip_prefix(':') else {
            return refuse(&format!(
                "of another file, {}, is not supported; paste it here as a #B block",
                quoted(name)
            ));
        };
        let turn = TURNS[turns.rem_euclid(4) as usize];
        match (flip, delay) {
            (_, 1..) => refuse("with a delay is not supported"),
            (-1, _) if turns % 2 != 0 => refuse("with both a flip and a quarter turn is not supported"),
            _ => {
                let symmetry = if flip == -1 { turn.then(Symmetry::FlipY) } else { turn };
                Ok(Some(Self { block: block.to_owned(), symmetry, offset: (x.into(), y.into()), place: line.place }))
            }
        }
    }
}

/// The cells of a block, or those outside all blocks, and what they include.
pub(super) struct Part {
    pub cells: Option<Pattern>,
    pub includes: Vec<Include>,
}

impl Part {
    /// All its cells. The blocks that it uses are completed on the way, so each is put together once.
    pub fn assemble(
        self,
        blocks: &mut AHashMap<String, Option<Part>>,
        universe: &Universe,
        depth: usize,
    ) -> Result<Pattern> {
        let mut whole = self.cells.unwrap_or_else(|| universe.empty());
        for Include { block, symmetry, offset: (x, y), place } in self.includes {
            let refuse = |cause: &str| Error::invalid(format!("the block {} {cause}", quoted(&block))).at(place);
            let part = blocks.get_mut(&block).ok_or_else(|| refuse("is not in this file"))?.take();
            let part = part.ok_or_else(|| refuse("includes itself"))?;
            if depth == DEEPEST {
                return Err(refuse("is included too deep"));
            }
            let cells = part.assemble(blocks, universe, depth + 1)?;
            whole = whole.union(&cells.transform(symmetry)?.translate(x, y)?)?;
            blocks.insert(block, Some(Part { cells: Some(cells), includes: Vec::new() }));
        }
        Ok(whole)
    }
}
