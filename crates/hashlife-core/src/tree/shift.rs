//! Moves a tree by any offset.

use num_bigint::{BigInt, BigUint};

use super::{Cache, Editor, Level, MAX_LEVEL, Tree, deep};
use crate::base::leaf::LeafBuf;
use crate::store::{Id, Quad};
use crate::{Error, Result};

/// Cuts squares out of pairs of pairs of squares. The offset at each level is the low bits of one offset.
struct Window {
    x: BigUint,
    y: BigUint,
    /// At this level and below, both offsets are 0.
    aligned: u64,
    memo: Cache<Quad>,
}

impl Editor<'_> {
    pub fn translate(&mut self, tree: Tree, dx: &BigInt, dy: &BigInt) -> Result<Tree> {
        let reach = dx.bits().max(dy.bits());
        if tree.id.is_empty() || reach == 0 {
            return Ok(tree);
        }
        if reach > u64::from(MAX_LEVEL) {
            return Err(Error::TooLarge);
        }
        let level = tree.level.max(reach as Level + 1) + 1;
        self.descend_from(level)?;
        let around = self.pad(tree, level + 1)?;
        let half = BigInt::from(1) << (level - 1);
        let (x, y) = ((&half - dx).into_parts().1, (&half - dy).into_parts().1);
        let aligned = (&x | &y).trailing_zeros().unwrap_or(u64::MAX);
        let mut window = Window { x, y, aligned, memo: Cache::new(self) };
        Ok(Tree { id: self.cut(&mut window, self.view().quad(around.id), level)?, level })
    }

    /// The square of `level` at the window's offset within four squares of that level.
    fn cut(&mut self, window: &mut Window, quad: Quad, level: Level) -> Result<Id> {
        if u64::from(level) <= window.aligned || quad == [Id::EMPTY; 4] {
            return Ok(quad[0]);
        }
        if level == self.layout().level() {
            return self.cut_leaf(window, quad);
        }
        if let Some(id) = window.memo.get(&quad) {
            return Ok(id);
        }
        let children = quad.map(|id| self.view().quad(id));
        let at = |x: usize, y: usize| children[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2];
        let [left, top] = [&window.x, &window.y].map(|offset| usize::from(offset.bit(u64::from(level - 1))));
        let mut parts = [Id::EMPTY; 4];
        for (index, part) in parts.iter_mut().enumerate() {
            let (x, y) = (left + index % 2, top + index / 2);
            *part = deep(|| self.cut(window, [at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)], level - 1))?;
        }
        window.memo.keep(quad, level, self.node(parts)?)
    }

    #[inline(never)]
    fn cut_leaf(&mut self, window: &Window, quad: Quad) -> Result<Id> {
        let (layout, view) = (self.layout(), self.view());
        let within = |offset: &BigUint| offset.iter_u32_digits().next().unwrap_or(0) as usize % layout.side();
        let mut leaf: LeafBuf = [0; _];
        layout.window(quad.map(|id| view.leaf(id)), within(&window.x), within(&window.y), &mut leaf);
        self.leaf(&leaf)
    }
}
