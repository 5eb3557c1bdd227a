//! Where the cells of a grid lie in the card's memory, and what is copied across its edges.
//!
//! A grid has a margin of [`DEPTH`] cells all round, and is cut into *strips* of 112 columns. A row of a strip is four
//! words. Word j has the columns that are j modulo 4, in bits 2 to 29, so a generation needs two shifts for 128 cells.

use hashlife_core::Rule;

/// The generations in a long pass.
pub(super) const DEPTH: u32 = 8;
const STRIP: u32 = 128 - 2 * DEPTH;

#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub width: u32,
    pub height: u32,
    pub strips: u32,
}

impl Layout {
    pub fn new(rule: &Rule) -> Option<Self> {
        let side = |span: std::ops::Range<i64>| u32::try_from(span.end - span.start).ok();
        let (width, height) = (side(rule.grid().columns()?)?, side(rule.grid().rows()?)?);
        Some(Self { width, height, strips: (width + 2 * DEPTH).div_ceil(STRIP) })
    }

    /// The words of one grid.
    pub fn words(self) -> u64 {
        4 * u64::from(self.strips) * u64::from(self.height + 2 * DEPTH)
    }

    /// The word and the bit of a cell, which counts from the top-left one.
    fn locate(self, at: [i64; 2]) -> (u32, u32) {
        let [x, y] = at.map(|at| (at + i64::from(DEPTH)) as u32);
        (4 * (y * self.strips + x / STRIP) + x % 4, x % STRIP / 4 + DEPTH / 4)
    }

    /// The table by which `join` in `edges.wgsl` fills the margin to a depth of `reach`, and the number of words that it
    /// fills. For each of them it has (word, first part, end of the parts, 0), and then come the parts: (the word that
    /// they are from, the rotation, the mask, 0).
    pub fn edges(self, rule: &Rule, reach: u32) -> (Vec<[u32; 4]>, u32) {
        let [width, height, reach] = [self.width, self.height, reach].map(i64::from);
        let mut parts = Vec::<([u32; 3], u32)>::new();
        for y in -reach..height + reach {
            let inner = if (0..height).contains(&y) { width } else { 0 };
            // In this order, cells that are copied together mostly come together.
            for x in
                (0..4).flat_map(|j| (-reach..0).skip(j).step_by(4).chain((inner..width + reach).skip(j).step_by(4)))
            {
                let Some(source) = rule.grid().cell_at([x, y]) else { continue };
                let ((to, bit), (from, own_bit)) = (self.locate([x, y]), self.locate(source));
                let key = [to, from, bit.wrapping_sub(own_bit) % 32];
                match parts.last_mut().filter(|last| last.0 == key) {
                    Some(last) => last.1 |= 1 << bit,
                    None => parts.push((key, 1 << bit)),
                }
            }
        }
        parts.sort_unstable();
        let words = || parts.chunk_by(|a, b| a.0[0] == b.0[0]);
        let (count, mut table) = (words().count() as u32, Vec::new());
        let mut next = count;
        for parts in words() {
            table.push([parts[0].0[0], next, next + parts.len() as u32, 0]);
            next += parts.len() as u32;
        }
        table.extend(parts.iter().map(|&([_, from, rotation], mask)| [from, rotation, mask, 0]));
        (table, count)
    }
}
