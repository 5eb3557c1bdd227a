//! Joins rows of squares, from the top down, into one tree. Positions count from the corner of a square of level 64.
//!
//! It works like a binary counter. Each strip on the stack is the upper half of a strip whose lower half is not
//! complete yet, so there is at most one for each level. The halves above and below the centre are joined apart, each only
//! until it is two squares at the centre, so that a small pattern costs few levels.

use crate::Result;
use crate::Universe;
use crate::base::Level;
use crate::store::Held;
use crate::store::Id;
use crate::tree::{Editor, MIN_LEVEL, Tree};

/// The level of the quarters of the square that holds every position that a `u64` can name.
const QUARTER: Level = 63;

/// The same square in each of the columns `start..end` of its level.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub start: u64,
    pub end: u64,
    pub id: Id,
}

/// A row of squares, from left to right. Where no span lies, they are empty.
pub(super) struct Strip {
    pub level: Level,
    pub row: u64,
    pub spans: Vec<Span>,
}

impl Strip {
    /// The first row and the first column after the centre.
    fn middle(&self) -> u64 {
        1 << (QUARTER - self.level)
    }

    /// Whether it is the upper or the lower half of a tree.
    fn is_central(&self) -> bool {
        let near = self.middle() - 1..=self.middle();
        let is_near = |span: &Span| near.contains(&span.start) && near.contains(&(span.end - 1));
        self.level + 1 >= MIN_LEVEL && near.contains(&self.row) && self.spans.iter().all(is_near)
    }
}

pub(super) struct Strips {
    stack: Vec<Strip>,
    /// How many of the first are whole halves.
    halves: usize,
    /// The squares of the stack, in its order.
    held: Held,
    spans: usize,
}

impl Strips {
    pub fn new(universe: &Universe) -> Self {
        Self { stack: Vec::new(), halves: 0, held: universe.store().hold(), spans: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.stack.is_empty()
    }

    /// What it takes now, and will take while its strips are joined.
    pub fn bytes(&self) -> usize {
        self.spans * 3 * size_of::<Span>()
    }

    /// Adds a strip below the others. The next will start at the cells of row `next`; with none, all are joined.
    ///
    /// A failure changes nothing, so the edit can be tried again.
    pub fn push(&mut self, editor: &mut Editor<'_>, mut strip: Strip, next: Option<u64>) -> Result<()> {
        let mut kept = self.stack.len();
        let ends_half = next.is_none_or(|y| y >> QUARTER != strip.row / strip.middle());
        while next.is_none_or(|y| y >> strip.level >> 1 != strip.row >> 1)
            && !(ends_half && kept == self.halves && strip.is_central())
            && strip.level < QUARTER
        {
            let above = self.stack[self.halves..kept].last().filter(|above| above.level == strip.level);
            kept -= usize::from(above.is_some());
            let spans = match above {
                Some(above) => join(editor, &above.spans, &strip.spans)?,
                None if strip.row % 2 == 1 => join(editor, &[], &strip.spans)?,
                None => join(editor, &strip.spans, &[])?,
            };
            strip = Strip { level: strip.level + 1, row: strip.row >> 1, spans };
        }
        self.spans -= self.stack.drain(kept..).map(|strip| strip.spans.len()).sum::<usize>();
        let mut held = self.held.ids();
        held.truncate(self.spans);
        held.extend(strip.spans.iter().map(|span| span.id));
        self.spans = held.len();
        self.stack.push(strip);
        self.halves += usize::from(ends_half);
        Ok(())
    }

    /// The tree of the two halves, once all are joined.
    pub fn tree(&self, editor: &mut Editor<'_>) -> Result<Tree> {
        let level = self.stack.iter().map(|half| half.level + 1).max().unwrap_or(MIN_LEVEL);
        let mut quad = [Id::EMPTY; 4];
        for half in &self.stack {
            let (mut spans, first) = (&half.spans[..], if half.row < half.middle() { 0 } else { 2 });
            for (at, column) in (first..).zip([half.middle() - 1, half.middle()]) {
                quad[at] = seek(&mut spans, column).0;
                for _ in half.level + 1..level {
                    quad[at] =
                        editor.node(std::array::from_fn(|child| if child == 3 - at { quad[at] } else { Id::EMPTY }))?;
                }
            }
        }
        Ok(Tree { id: editor.node(quad)?, level })
    }
}

/// The strip of the next level that two strips make.
fn join(editor: &mut Editor<'_>, mut upper: &[Span], mut lower: &[Span]) -> Result<Vec<Span>> {
    let (mut spans, mut quads, mut start) = (Vec::new(), Vec::new(), 0);
    while !upper.is_empty() || !lower.is_empty() {
        let ((nw, north_end), (sw, south_end)) = (seek(&mut upper, 2 * start), seek(&mut lower, 2 * start));
        let quad = [nw, seek(&mut upper, 2 * start + 1).0, sw, seek(&mut lower, 2 * start + 1).0];
        let end = (north_end.min(south_end) / 2).max(start + 1);
        if quad != [Id::EMPTY; 4] {
            spans.push(Span { start, end, id: Id::EMPTY });
            quads.push(quad);
        }
        start = end;
    }
    let mut ids = vec![Id::EMPTY; quads.len()];
    editor.nodes(&quads, &mut ids)?;
    spans.iter_mut().zip(ids).for_each(|(span, id)| span.id = id);
    Ok(spans)
}

/// Drops the spans before `column`, and gives the square there and the column where it stops being that.
fn seek(spans: &mut &[Span], column: u64) -> (Id, u64) {
    while spans.first().is_some_and(|span| span.end <= column) {
        *spans = &spans[1..];
    }
    match spans.first() {
        Some(span) if span.start <= column => (span.id, span.end),
        next => (Id::EMPTY, next.map_or(u64::MAX, |span| span.start)),
    }
}
