//! Patterns that a search is given.

use std::sync::Arc;

use hashlife_core::{Pattern, Universe};
use hashlife_io::{BatchEntry, Format, PatternFile, Reader, Writer};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::cells::{Cells, Point};
use crate::{Error, Result};

/// A search lists a pattern's cells, so it takes none with more than these or wider than this.
const MOST_CELLS: u32 = 1 << 20;
const WIDEST: u32 = 1 << 28;
/// A cell is in up to three lists at a time.
const BYTES_PER_CELL: usize = 3 * Cells::BYTES;

/// A pattern for a search whose [`Source`](crate::search::Source) is patterns or collisions. It belongs to no universe.
///
/// It serializes, unless it is an entry that has not been [read](Self::read).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Supplied {
    content: Content,
    /// Tells whether a search that goes on is given what it had before.
    digest: u64,
    /// The ingredients of a collision.
    pub(crate) cost: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Content {
    Cells(Vec<(i32, i32, u8)>),
    #[serde(skip)]
    Entry(BatchEntry, Arc<Reader>),
}

fn short(hash: Sha256) -> u64 {
    u64::from_le_bytes(hash.finalize().as_chunks().0[0])
}

impl Supplied {
    /// The cells of a pattern, which has at most 2^20 of them.
    pub fn new(pattern: &Pattern) -> Result<Self> {
        Ok(Self::of_cells(&supplied_cells(pattern)?, 0))
    }

    /// An entry of a stream, which the thread that runs it will read.
    pub fn from_entry(entry: BatchEntry, reader: &Arc<Reader>) -> Self {
        let lines = entry.text().lines().map(str::trim).filter(|line| !line.starts_with('#'));
        let digest = short(lines.fold(Sha256::new(), Sha256::chain_update));
        Self { content: Content::Entry(entry, Arc::clone(reader)), digest, cost: 0 }
    }

    pub(crate) fn of_cells(cells: &Cells, cost: u32) -> Self {
        let cells: Vec<_> = cells.iter().map(|(at, state)| (at.x as i32, at.y as i32, state)).collect();
        let add = |hash: Sha256, &(x, y, state): &(i32, i32, u8)| {
            hash.chain_update([x, y, state.into()].map(i32::to_le_bytes).as_flattened())
        };
        Self { digest: short(cells.iter().fold(Sha256::new(), add)), content: Content::Cells(cells), cost }
    }

    /// The same pattern with its text read, in a universe of the search's rule.
    pub fn read(&self, universe: &Universe) -> Result<Self> {
        Ok(Self { digest: self.digest, ..Self::of_cells(&self.cells(universe)?, self.cost) })
    }

    /// A seed for a stream that starts with it, so that the same stream is known again under any name.
    pub fn seed(&self) -> String {
        format!("input_{:012x}_", self.digest >> 16)
    }

    pub(crate) fn cells(&self, universe: &Universe) -> Result<Cells> {
        match &self.content {
            Content::Cells(cells) => {
                Ok(cells.iter().map(|&(x, y, state)| (Point::new(x.into(), y.into()), state)).collect())
            }
            Content::Entry(entry, reader) => {
                let file = Reader::clone(reader).universe(universe).read_entry(entry).map_err(unreadable)?;
                supplied_cells(&file.pattern)
            }
        }
    }

    /// Its part in the digest of a range, which is the sum of these, if it has this number.
    pub(crate) fn digest_at(&self, number: u64) -> u64 {
        self.digest.wrapping_mul(2 * number + 1)
    }

    /// About the memory that it takes to list and place its cells, apart from reading them.
    pub(crate) fn working_bytes(&self) -> usize {
        if let Content::Cells(cells) = &self.content { cells.len() * BYTES_PER_CELL } else { 0 }
    }

    /// About the memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        128 + match &self.content {
            Content::Cells(cells) => size_of_val(&cells[..]),
            Content::Entry(entry, _) => 2 * entry.text().len(),
        }
    }
}

/// A file that cannot be read for want of memory or time is not a bad one.
fn unreadable(error: hashlife_io::Error) -> Error {
    let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
    let stop = causes.filter_map(|cause| cause.downcast_ref::<hashlife_core::Error>()).find_map(|cause| cause.stop());
    stop.map_or_else(|| Error::Invalid(error.to_string()), Error::Stopped)
}

pub(crate) fn supplied_cells(pattern: &Pattern) -> Result<Cells> {
    let refusal =
        || Error::Invalid("a search takes patterns of at most 2^20 cells and 2^28 across; analyze takes any".into());
    let population =
        u32::try_from(pattern.population()).ok().filter(|&cells| cells <= MOST_CELLS).ok_or_else(refusal)?;
    let _memory = pattern.universe().reserve(population as usize * BYTES_PER_CELL)?;
    if pattern.quadtree().level() <= WIDEST.ilog2() {
        return Cells::of(pattern).ok_or_else(refusal);
    }
    let is_narrow = pattern.bounds().is_none_or(|rect| *rect.width().max(rect.height()) <= WIDEST.into());
    let is_movable = is_narrow && !pattern.universe().rule().grid().is_bounded();
    Cells::of(&pattern.normalized()?).filter(|_| is_movable).ok_or_else(refusal)
}

/// The RLE in which a database keeps a pattern.
pub(crate) fn to_text(cells: &Cells, universe: &Universe) -> Result<String> {
    let (file, mut text) = (PatternFile::new(cells.to_pattern(universe)?), Vec::new());
    Writer::new(Format::Rle).write(&file, &mut text).map_err(unreadable)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

pub(crate) fn from_text(text: &str, universe: &Universe) -> Result<Pattern> {
    Ok(Reader::new().universe(universe).read_text(text).map_err(unreadable)?.pattern)
}
