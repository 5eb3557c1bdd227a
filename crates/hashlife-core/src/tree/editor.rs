//! Makes squares one at a time, for everything but stepping.

use super::{Level, MAX_LEVEL, MIN_LEVEL, Tree};
use crate::Universe;
use crate::base::leaf::Layout;
use crate::base::{Budget, Reservation, scope};
use crate::store::{Id, Quad, Roots, Store, View, Writer};
use crate::{Error, Pattern, Result};

/// Sole access to a universe's store. Nothing is collected while it makes squares, so the ids that it returns need no root.
pub(crate) struct Editor<'a> {
    universe: &'a Universe,
    store: &'a Store,
    writer: Writer<'a>,
    /// For the stack of a walk down a very deep tree.
    stack: Option<Reservation>,
}

impl<'a> Editor<'a> {
    /// Waits for this thread's turn.
    pub fn new(universe: &'a Universe) -> Result<Self> {
        Ok(Self { universe, store: universe.store(), writer: universe.store().writer()?, stack: None })
    }

    /// Runs an operation. If memory runs out, it drops all memos and all garbage but `keep`, and runs it once more.
    pub fn retrying<T>(&mut self, keep: Id, mut operation: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        match operation(self) {
            Err(Error::OutOfMemory { .. }) => {
                let mut roots = Roots::default();
                roots.keep([keep]);
                self.writer.forget_memos(roots);
                operation(self)
            }
            done => done,
        }
    }

    /// For an engine, which has roots of its own for collections.
    pub fn writer(&mut self) -> &mut Writer<'a> {
        &mut self.writer
    }

    pub fn view(&self) -> View<'a> {
        self.store.view()
    }

    pub fn layout(&self) -> Layout {
        self.store.layout()
    }

    /// The bytes that an operation's own tables may take.
    pub fn headroom(&self) -> usize {
        self.store.headroom()
    }

    pub fn limit(&self) -> usize {
        self.store.limit()
    }

    /// The node with these children, which must all be of one level.
    pub fn node(&mut self, quad: Quad) -> Result<Id> {
        self.reserve(1, 0)?;
        Ok(self.writer.interner().node(quad))
    }

    /// The leaf with the first [`Layout::words`] words of `cells`.
    pub fn leaf(&mut self, cells: &[u32]) -> Result<Id> {
        self.reserve(0, 1)?;
        Ok(self.writer.interner().leaf(cells))
    }

    /// [`Self::node`] for many at once, which is several times faster in a large store.
    pub fn nodes(&mut self, quads: &[Quad], ids: &mut [Id]) -> Result<()> {
        let ((fours, last_quads), (id_fours, last_ids)) = (quads.as_chunks(), ids.as_chunks_mut());
        for (quads, ids) in fours.chunks(128).zip(id_fours.chunks_mut(128)) {
            self.reserve(4 * quads.len(), 0)?;
            self.writer.interner().nodes(quads, ids);
        }
        for (&quad, id) in last_quads.iter().zip(last_ids) {
            *id = self.node(quad)?;
        }
        Ok(())
    }

    /// [`Self::leaf`] for many at once, which lie one after another in `cells`.
    pub fn leaves(&mut self, cells: &[u32], ids: &mut [Id]) -> Result<()> {
        for (cells, ids) in cells.chunks(64 * self.layout().words()).zip(ids.chunks_mut(64)) {
            self.reserve(0, ids.len())?;
            self.writer.interner().leaves(cells, ids);
        }
        Ok(())
    }

    #[inline]
    fn reserve(&mut self, nodes: usize, leaves: usize) -> Result<()> {
        while !self.writer.interner().has_room(nodes, leaves) {
            scope::check()?;
            let Err(shortage) = self.writer.interner().supply(nodes, leaves) else { break };
            if !self.writer.grow_index(shortage) {
                return Err(self.store.out_of_memory());
            }
        }
        Ok(())
    }

    /// Counts the stack that a recursion from `level` takes against the memory limit.
    pub fn descend_from(&mut self, level: Level) -> Result<()> {
        /// The levels that fit in the stack that the thread has anyway.
        const SHALLOW: Level = 2048;
        const BYTES_PER_LEVEL: usize = 1 << 10;
        if level <= SHALLOW {
            return Ok(());
        }
        let unused = self.reservation();
        self.stack.get_or_insert(unused).cover_at_once((level - SHALLOW) as usize * BYTES_PER_LEVEL)
    }

    /// For tables that outgrow the [headroom](Self::headroom).
    pub fn reservation(&self) -> Reservation {
        Budget::new().within(self.universe).reservation()
    }

    /// The same cells under a root of at least `level`.
    pub fn pad(&mut self, mut tree: Tree, level: Level) -> Result<Tree> {
        // Stepping needs a few levels of margin around the largest pattern.
        if level > MAX_LEVEL + 4 {
            return Err(Error::TooLarge);
        }
        if tree.level >= level {
            return Ok(tree);
        }
        let mut corners = self.view().quad(tree.id);
        while tree.level < level {
            for (at, corner) in corners.iter_mut().enumerate() {
                let mut quad = [Id::EMPTY; 4];
                quad[3 - at] = *corner;
                *corner = self.node(quad)?;
            }
            tree.level += 1;
        }
        Ok(Tree { id: self.node(corners)?, level })
    }

    /// The same cells under the smallest root. Equal patterns have equal trimmed trees.
    pub fn trim(&mut self, tree: Tree) -> Result<Tree> {
        let view = self.view();
        let (mut corners, mut level) = (view.quad(tree.id), tree.level);
        while level > MIN_LEVEL {
            let Some(inner) = Tree::inner_corners(&corners.map(|corner| view.quad(corner))) else { break };
            (corners, level) = (inner, level - 1);
        }
        if level == tree.level { Ok(tree) } else { Ok(Tree { id: self.node(corners)?, level }) }
    }

    /// Turns a tree into a value that collections keep. It must lie on the rule's grid.
    /// `odd` says that it is at an odd generation.
    pub fn finish(&mut self, tree: Tree, odd: bool) -> Result<Pattern> {
        let pattern = self.finish_anywhere(tree, odd)?;
        let grid = self.universe.rule().grid();
        if grid.is_bounded()
            && let Some(bounds) = pattern.bounds()
        {
            let sides = [(grid.columns(), bounds.x(), bounds.width()), (grid.rows(), bounds.y(), bounds.height())];
            for (range, first, size) in sides {
                let end = first + num_bigint::BigInt::from(size.clone());
                if range.is_some_and(|range| *first < range.start.into() || end > range.end.into()) {
                    return Err(Error::OutsideGrid);
                }
            }
        }
        Ok(pattern)
    }

    /// [`Self::finish`] without the look at a bounded grid, for values that no user gets.
    pub fn finish_anywhere(&mut self, tree: Tree, odd: bool) -> Result<Pattern> {
        let tree = self.trim(tree)?;
        if tree.level > MAX_LEVEL {
            return Err(Error::TooLarge);
        }
        Ok(Pattern::new(self.universe, tree, odd))
    }
}
