//! One row of leaves while its cells are being painted.
//!
//! Only leaves that a run starts or ends in take memory. The middle of a long run is kept as two events, so a row of
//! 10^15 cells costs as little as one of a thousand.

use ahash::AHashMap;

use super::strips::Span;
use crate::Result;
use crate::base::leaf::{Layout, LeafBuf};
use crate::store::Id;
use crate::tree::Editor;

/// A run that covers at least this many whole leaves is not painted leaf by leaf.
const LONG: u64 = 8;

/// From this column of leaves on, a row is in this state from edge to edge.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Event {
    column: u64,
    state: u8,
    row: u8,
}

pub(super) struct Band {
    layout: Layout,
    /// The column of each leaf, in the order in which they were first painted, and their cells.
    columns: Vec<u64>,
    cells: Vec<u32>,
    slots: AHashMap<u64, usize>,
    last_slot: usize,
    events: Vec<Event>,
}

impl Band {
    pub fn new(layout: Layout) -> Self {
        let (columns, cells, slots, events) = Default::default();
        Self { layout, columns, cells, slots, last_slot: 0, events }
    }

    pub fn is_empty(&self) -> bool {
        self.columns.is_empty() && self.events.is_empty()
    }

    /// What it takes now, and will take while it is interned.
    #[inline]
    pub fn bytes(&self) -> usize {
        4 * self.cells.len() + 160 * (self.columns.len() + self.events.len())
    }

    /// Puts the cells from `x` on in `state`, where `bits` is set.
    #[inline(always)]
    pub fn bits(&mut self, x: u64, row: usize, mut bits: u64, state: u8) {
        let (layout, side) = (self.layout, self.layout.side() as u64);
        let (mut column, mut skipped) = (x >> layout.level(), x & (side - 1));
        while bits != 0 {
            let here = (bits << skipped) as u32 & layout.full_row();
            match here {
                0 => {}
                _ if layout.planes() == 1 => layout.or_row(self.leaf(column), 0, row, here),
                _ => layout.fill(self.leaf(column), row, here, state),
            }
            (bits, column, skipped) = (bits >> (side - skipped), column + 1, 0);
        }
    }

    /// Puts the cells from `x` on in `states`.
    pub fn cells(&mut self, x: u64, row: usize, states: &[u8]) {
        let skipped = (x % 32) as usize;
        let (head, rest) = states.split_at(states.len().min((32 - skipped) % 32));
        let (whole, tail) = rest.as_chunks();
        let padded = |skipped: usize, part: &[u8]| {
            let mut states = [0; 32];
            states[skipped..][..part.len()].copy_from_slice(part);
            states
        };
        self.aligned(x / 32, row, &[padded(skipped, head)]);
        self.aligned(x.div_ceil(32), row, whole);
        self.aligned(x.div_ceil(32) + whole.len() as u64, row, &[padded(0, tail)]);
    }

    /// Paints groups of 32 cells, from group number `first` of the row.
    #[inline]
    fn aligned(&mut self, first: u64, row: usize, groups: &[[u8; 32]]) {
        let layout = self.layout;
        for (group, states) in (first..).zip(groups) {
            let eights: [u64; 4] = std::array::from_fn(|at| u64::from_le_bytes(states.as_chunks().0[at]));
            if eights == [0; 4] {
                continue;
            }
            let bits = |plane| (0..4).fold(0, |bits, at| bits | plane_of(eights[at], plane) << (8 * at));
            if layout == Layout::large(1) {
                self.leaf(group)[row] |= bits(0);
            } else if layout.side() == 32 {
                let leaf = self.leaf(group);
                (0..layout.planes()).for_each(|plane| layout.or_row(leaf, plane, row, bits(plane)));
            } else {
                for (column, eight) in (4 * group..).zip(eights).filter(|(_, eight)| *eight != 0) {
                    let leaf = self.leaf(column);
                    (0..layout.planes()).for_each(|plane| layout.or_row(leaf, plane, row, plane_of(eight, plane)));
                }
            }
        }
    }

    #[inline]
    pub fn run(&mut self, mut x: u64, row: usize, length: u64, state: u8) {
        let (level, end) = (self.layout.level(), x + length);
        if length >= (LONG + 2) << level {
            let (first, last) = ((x >> level) + 1, end >> level);
            self.events.extend([(first, state), (last, 0)].map(|(column, state)| Event {
                column,
                state,
                row: row as u8,
            }));
            self.bits(x, row, u64::MAX >> (64 - ((first << level) - x)), state);
            x = last << level;
        }
        while x < end {
            let piece = (end - x).min(64);
            self.bits(x, row, u64::MAX >> (64 - piece), state);
            x += piece;
        }
    }

    #[inline(always)]
    fn leaf(&mut self, column: u64) -> &mut [u32] {
        let words = self.layout.words();
        // Each row tends to visit the leaves in the order of the row before.
        self.last_slot += usize::from(self.columns.get(self.last_slot) != Some(&column));
        if self.columns.get(self.last_slot) != Some(&column) {
            self.last_slot = self.slot(column);
        }
        &mut self.cells[self.last_slot * words..][..words]
    }

    #[inline(never)]
    fn slot(&mut self, column: u64) -> usize {
        *self.slots.entry(column).or_insert_with(|| {
            self.columns.push(column);
            self.cells.resize(self.cells.len() + self.layout.words(), 0);
            self.columns.len() - 1
        })
    }

    /// The leaves from left to right.
    pub fn intern(&mut self, editor: &mut Editor<'_>) -> Result<Vec<Span>> {
        let mut order: Vec<(u64, usize)> = self.columns.iter().copied().zip(0..).collect();
        order.sort();
        if !self.events.is_empty() {
            return self.intern_with_events(editor, &order);
        }
        let mut ids = vec![Id::EMPTY; order.len()];
        editor.leaves(&self.cells, &mut ids)?;
        Ok(order.into_iter().map(|(start, slot)| Span { start, end: start + 1, id: ids[slot] }).collect())
    }

    fn intern_with_events(&mut self, editor: &mut Editor<'_>, order: &[(u64, usize)]) -> Result<Vec<Span>> {
        let (layout, words) = (self.layout, self.layout.words());
        self.events.sort_unstable();
        let (mut events, mut painted) = (self.events.iter().peekable(), order.iter().peekable());
        let (mut spans, mut states, mut start) = (Vec::new(), [0; 32], 0);
        loop {
            while let Some(event) = events.next_if(|event| event.column == start) {
                states[usize::from(event.row)] = event.state;
            }
            let mut leaf: LeafBuf = [0; _];
            let end = if let Some((_, slot)) = painted.next_if(|(column, _)| *column == start) {
                leaf[..words].copy_from_slice(&self.cells[slot * words..][..words]);
                start + 1
            } else {
                let next = [events.peek().map(|event| event.column), painted.peek().map(|(column, _)| *column)];
                let Some(next) = next.into_iter().flatten().min() else { return Ok(spans) };
                next
            };
            for (row, &state) in states.iter().enumerate().filter(|(_, state)| **state != 0) {
                layout.fill(&mut leaf, row, layout.full_row(), state);
            }
            spans.push(Span { start, end, id: editor.leaf(&leaf)? });
            start = end;
        }
    }

    pub fn clear(&mut self) {
        self.slots.clear();
        // Clearing takes time in proportion to the capacity, which one wide band must not impose on all the rest.
        self.slots.shrink_to(4 * self.columns.len() + 64);
        self.columns.clear();
        self.cells.clear();
        self.events.clear();
    }
}

/// Bit `plane` of each of eight bytes, the lowest first.
#[inline(always)]
fn plane_of(bytes: u64, plane: usize) -> u32 {
    ((bytes >> plane & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32
}
