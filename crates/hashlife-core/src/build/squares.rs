//! Builds a pattern from a list of squares, each made of earlier ones, as a macrocell file has them.
//!
//! Squares smaller than a leaf have no place in the store. They wait in a table, to be painted into each leaf that
//! uses them.

use std::fmt;

use num_bigint::BigInt;

use crate::base::leaf::Layout;
use crate::base::{Level, MAX_LEVEL};
use crate::store::Held;
use crate::store::Id;
use crate::tree::{MIN_LEVEL, Tree};
use crate::{Budget, Error, Pattern, Reservation, Result, Universe};

/// How many squares are interned in one edit.
const BATCH: usize = 1024;
/// How many of them are looked up together.
const GROUP: usize = 64;

/// One square in a list of squares. They are numbered from 1, and 0 is the empty square of any level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SquareRecord {
    /// A square of level 3, with bit `8 * y + x` set where the cell at (x, y) is in state 1.
    Bits(u64),
    /// A square of level 1: the states of its north-west, north-east, south-west and south-east cells.
    States([u8; 4]),
    /// A square of this level, from 2 up, with the numbers of its quarters in the same order.
    Quarters(u32, [u32; 4]),
}

impl SquareRecord {
    fn level(self) -> Level {
        match self {
            Self::Bits(_) => 3,
            Self::States(_) => 1,
            Self::Quarters(level, _) => level,
        }
    }
}

/// What is kept of a record, in 12 bytes.
#[derive(Clone, Copy)]
enum Entry {
    Bits([u8; 8]),
    States([u8; 4]),
    /// Smaller than a leaf, with its quarters at this index.
    Small {
        level: u8,
        quarters: u32,
    },
    /// In the store, or on its way there, with its id at this index.
    Stored {
        level: Level,
        id: u32,
    },
}

/// Builds a pattern from the bottom of its quadtree up. [`Pattern::for_each_square`] gives such a list.
///
/// ```
/// use hashlife_core::{Rule, SquareBuilder, SquareRecord, Universe};
///
/// let universe = Universe::new(Rule::default())?;
/// let mut squares = SquareBuilder::new(&universe);
/// let pair = squares.push(SquareRecord::Bits(0b11))?;
/// let root = squares.push(SquareRecord::Quarters(4, [0, 0, 0, pair]))?;
/// assert_eq!(squares.finish(root)?, universe.pattern([(0, 1), (1, 1)])?);
/// # Ok::<(), hashlife_core::Error>(())
/// ```
pub struct SquareBuilder {
    universe: Universe,
    layout: Layout,
    states: u16,
    /// By number. The first stands for the empty square.
    entries: Vec<Entry>,
    quarters: Vec<[u32; 4]>,
    ids: Held,
    /// How many of `ids` there are. Those of `waiting` will follow them.
    interned: usize,
    waiting: Vec<SquareRecord>,
    memory: Reservation,
}

impl SquareBuilder {
    /// Starts an empty list.
    pub fn new(universe: &Universe) -> Self {
        let ids = universe.store().hold();
        ids.ids().push(Id::EMPTY);
        Self {
            universe: universe.clone(),
            layout: universe.store().layout(),
            states: universe.rule().states(),
            entries: vec![Entry::Bits([0; 8])],
            quarters: Vec::new(),
            ids,
            interned: 1,
            waiting: Vec::new(),
            memory: Budget::new().within(universe).reservation(),
        }
    }

    /// Adds a square and gives its number. Its quarters must be earlier squares of the level below.
    #[inline]
    pub fn push(&mut self, record: SquareRecord) -> Result<u32> {
        self.check(record)?;
        let number = u32::try_from(self.entries.len()).map_err(|_| self.universe.store().out_of_memory())?;
        let tables = size_of_val(&self.entries[..]) + size_of_val(&self.quarters[..]);
        self.memory.cover(tables + self.interned * size_of::<Id>())?;
        if self.waiting.len() == BATCH {
            self.intern_waiting()?;
        }
        self.entries.push(match record {
            _ if record.level() >= self.layout.level() => {
                self.waiting.push(record);
                Entry::Stored { level: record.level(), id: (self.interned + self.waiting.len() - 1) as u32 }
            }
            SquareRecord::Bits(bits) => Entry::Bits(bits.to_le_bytes()),
            SquareRecord::States(states) => Entry::States(states),
            SquareRecord::Quarters(level, quarters) => {
                self.quarters.push(quarters);
                Entry::Small { level: level as u8, quarters: self.quarters.len() as u32 - 1 }
            }
        });
        Ok(number)
    }

    /// The pattern that square number `root` holds, with its south-east quarter starting at (0, 1).
    pub fn finish(mut self, mut root: u32) -> Result<Pattern> {
        if root == 0 {
            return Ok(self.universe.empty());
        }
        let level = self.level_of(root)?;
        // A square too small to be a root starts at the centre of one that is, and is moved back from there.
        let shift = BigInt::from(if level < MIN_LEVEL { -(1 << (level - 1)) } else { 0 });
        for larger in level + 1..=MIN_LEVEL {
            let quarters = if larger < MIN_LEVEL { [root, 0, 0, 0] } else { [0, 0, 0, root] };
            root = self.push(SquareRecord::Quarters(larger, quarters))?;
        }
        self.intern_waiting()?;
        self.universe.edit(|editor| {
            let tree = Tree { id: self.id_of(root, &self.ids.ids()), level: level.max(MIN_LEVEL) };
            let tree = editor.translate(tree, &shift, &shift)?;
            editor.finish(tree, false)
        })
    }

    #[inline]
    fn level_of(&self, number: u32) -> Result<Level> {
        match self.entries.get(number as usize) {
            Some(Entry::Bits(_)) => Ok(3),
            Some(Entry::States(_)) => Ok(1),
            Some(&Entry::Small { level, .. }) => Ok(level.into()),
            Some(&Entry::Stored { level, .. }) => Ok(level),
            None => Err(Error::Argument(format!("node {number} is used before it is defined"))),
        }
    }

    #[inline]
    fn check(&self, record: SquareRecord) -> Result<()> {
        match record {
            SquareRecord::Bits(_) => Ok(()),
            SquareRecord::States(states) => match states.into_iter().find(|&state| u16::from(state) >= self.states) {
                Some(state) => Err(Error::State { state, states: self.states }),
                None => Ok(()),
            },
            SquareRecord::Quarters(level @ 0..2, _) => Err(Error::Argument(format!("no node has level {level}"))),
            SquareRecord::Quarters(level, _) if level > MAX_LEVEL => Err(Error::TooLarge),
            SquareRecord::Quarters(level, quarters) => {
                for number in quarters {
                    let found = self.level_of(number)?;
                    if (found != level - 1) & (number != 0) {
                        let cause =
                            format!("a node of level {level} cannot hold node {number}, which has level {found}");
                        return Err(Error::Argument(cause));
                    }
                }
                Ok(())
            }
        }
    }

    /// Interns the squares of each level together, so that their cache misses overlap.
    fn intern_waiting(&mut self) -> Result<()> {
        let mut order: Vec<(Level, usize)> = self.waiting.iter().map(|record| record.level()).zip(0..).collect();
        order.sort_by_key(|&(level, _)| level);
        let (mut cells, mut quads, mut found) = (Vec::new(), Vec::new(), [Id::EMPTY; GROUP]);
        self.universe.edit(|editor| {
            let mut ids = self.ids.ids();
            ids.resize(self.interned + self.waiting.len(), Id::EMPTY);
            for group in order.chunk_by(|a, b| a.0 == b.0).flat_map(|level| level.chunks(GROUP)) {
                let (records, found) = (group.iter().map(|&(_, at)| self.waiting[at]), &mut found[..group.len()]);
                if group[0].0 == self.layout.level() {
                    cells.clear();
                    cells.resize(group.len() * self.layout.words(), 0);
                    let leaves = cells.chunks_exact_mut(self.layout.words());
                    records.zip(leaves).for_each(|(record, leaf)| self.paint(record, 0, 0, leaf));
                    editor.leaves(&cells, found)?;
                } else {
                    quads.clear();
                    quads.extend(records.map(|record| match record {
                        SquareRecord::Quarters(_, quarters) => quarters.map(|number| self.id_of(number, &ids)),
                        _ => unreachable!("what is larger than a leaf has quarters"),
                    }));
                    editor.nodes(&quads, found)?;
                }
                group.iter().zip(found).for_each(|(&(_, at), id)| ids[self.interned + at] = *id);
            }
            Ok(())
        })?;
        self.interned += self.waiting.len();
        self.waiting.clear();
        Ok(())
    }

    /// Only the empty square is a quarter of a node without being stored.
    #[inline]
    fn id_of(&self, number: u32, ids: &[Id]) -> Id {
        match self.entries[number as usize] {
            Entry::Stored { id, .. } => ids[id as usize],
            _ => Id::EMPTY,
        }
    }

    fn paint(&self, record: SquareRecord, x: usize, y: usize, leaf: &mut [u32]) {
        match record {
            SquareRecord::Bits(bits) => self.paint_bits(bits.to_le_bytes(), x, y, leaf),
            SquareRecord::States(states) => {
                for (at, state) in states.into_iter().enumerate().filter(|(_, state)| *state != 0) {
                    self.layout.fill(leaf, y + at / 2, 1 << (x + at % 2), state);
                }
            }
            SquareRecord::Quarters(level, quarters) => {
                for (at, number) in quarters.into_iter().enumerate() {
                    let (x, y) = (x + ((at % 2) << (level - 1)), y + ((at / 2) << (level - 1)));
                    let quarter = match self.entries[number as usize] {
                        // The empty square is painted too where that is quicker than to tell it apart.
                        Entry::Bits(rows) => {
                            if level == 4 {
                                self.paint_bits(rows, x, y, leaf);
                            }
                            continue;
                        }
                        Entry::States(states) => SquareRecord::States(states),
                        Entry::Small { level, quarters } => {
                            SquareRecord::Quarters(level.into(), self.quarters[quarters as usize])
                        }
                        Entry::Stored { .. } => unreachable!("a leaf's quarters are smaller than a leaf"),
                    };
                    self.paint(quarter, x, y, leaf);
                }
            }
        }
    }

    #[inline(always)]
    fn paint_bits(&self, rows: [u8; 8], x: usize, y: usize, leaf: &mut [u32]) {
        if self.layout.side() == 32 {
            leaf[y..y + 8].iter_mut().zip(rows).for_each(|(row, bits)| *row |= u32::from(bits) << x);
        } else {
            (y..).zip(rows).for_each(|(row, bits)| self.layout.or_row(leaf, 0, row, u32::from(bits) << x));
        }
    }
}

impl fmt::Debug for SquareBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let squares = self.entries.len() - 1;
        f.debug_struct("SquareBuilder").field("universe", &self.universe).field("squares", &squares).finish()
    }
}
