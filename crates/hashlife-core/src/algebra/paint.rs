//! Keeps, clears or fills a rectangle.

use num_bigint::BigInt;

use super::check_state;
use super::clip::{Clip, Edges};
use super::tile::{TILE_LEVEL, Tile};
use crate::base::{Level, deep};
use crate::store::Id;
use crate::tree::Cache;
use crate::tree::{Editor, Tree};
use crate::{Pattern, Rect, Result};

impl Pattern {
    /// The cells inside `rect`, where they are.
    ///
    /// ```
    /// use hashlife_core::{Rect, Rule, Universe};
    ///
    /// let universe = Universe::new(Rule::default())?;
    /// let line = universe.empty().fill(&Rect::new(0, 0, 1u128 << 100, 1), 1)?;
    /// assert_eq!(line.crop(&Rect::new(-5, -5, 7, 7))?, universe.pattern([(0, 0), (1, 0)])?);
    /// # Ok::<(), hashlife_core::Error>(())
    /// ```
    pub fn crop(&self, rect: &Rect) -> Result<Self> {
        self.derive(|editor| paint(editor, self.tree(), rect, Brush::Crop))
    }

    /// The cells outside `rect`.
    pub fn erase(&self, rect: &Rect) -> Result<Self> {
        self.derive(|editor| paint(editor, self.tree(), rect, Brush::Fill(0)))
    }

    /// The pattern with every cell of `rect` in `state`.
    pub fn fill(&self, rect: &Rect, state: u8) -> Result<Self> {
        check_state(self.universe(), state)?;
        if state == 0 { self.erase(rect) } else { self.filled(rect, state)?.on_grid() }
    }

    /// The pattern with one cell in `state`. To make many cells, [`Universe::pattern`](crate::Universe::pattern) is
    /// faster.
    pub fn set(&self, x: impl Into<BigInt>, y: impl Into<BigInt>, state: u8) -> Result<Self> {
        self.fill(&Rect::new(x, y, 1, 1), state)
    }

    /// [`Self::fill`] with a loose result.
    pub(super) fn filled(&self, rect: &Rect, state: u8) -> Result<Self> {
        let bits = [rect.x().bits(), rect.y().bits(), rect.width().bits(), rect.height().bits()];
        let level = Level::try_from(bits.into_iter().fold(0, u64::max) + 2).unwrap_or(Level::MAX);
        self.derive(|editor| {
            let tree = editor.pad(self.tree(), level)?;
            paint(editor, tree, rect, Brush::Fill(state))
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Brush {
    /// Clears the outside.
    Crop,
    /// Puts the inside in this state.
    Fill(u8),
}

struct Painter {
    clip: Clip,
    brush: Brush,
    table: Cache<(Id, Level, Edges)>,
}

fn paint(editor: &mut Editor<'_>, tree: Tree, rect: &Rect, brush: Brush) -> Result<Tree> {
    let Some(clip) = Clip::new(tree, rect) else { return Ok(if brush == Brush::Crop { Tree::EMPTY } else { tree }) };
    let id = Painter { clip, brush, table: Cache::new(editor) }.square(editor, tree.id, tree.level, Edges::ALL)?;
    Ok(Tree { id, ..tree })
}

impl Painter {
    fn square(&mut self, editor: &mut Editor<'_>, mut id: Id, level: Level, edges: Edges) -> Result<Id> {
        match self.brush {
            Brush::Crop if edges == Edges::NONE || id.is_empty() => return Ok(id),
            Brush::Fill(0) if edges == Edges::NONE || id.is_empty() => return Ok(Id::EMPTY),
            // All squares that are painted over share one entry in the table.
            Brush::Fill(_) if edges == Edges::NONE => id = Id::EMPTY,
            _ => {}
        }
        if let Some(painted) = self.table.get(&(id, level, edges)) {
            return Ok(painted);
        }
        let painted = if level == TILE_LEVEL {
            self.tile(editor, id, edges)?
        } else {
            let mut quad = editor.view().quad(id);
            for (at, child) in quad.iter_mut().enumerate() {
                match self.clip.quarter(edges, level, at) {
                    Some(edges) => *child = deep(|| self.square(editor, *child, level - 1, edges))?,
                    None if self.brush == Brush::Crop => *child = Id::EMPTY,
                    None => {}
                }
            }
            editor.node(quad)?
        };
        self.table.keep((id, level, edges), level, painted)
    }

    #[inline(never)]
    fn tile(&self, editor: &mut Editor<'_>, id: Id, edges: Edges) -> Result<Id> {
        let (mut tile, inside) = (Tile::read(editor.view(), id), self.clip.mask(edges));
        match self.brush {
            Brush::Crop => tile.keep(&inside),
            Brush::Fill(state) => inside.into_iter().enumerate().for_each(|(y, columns)| tile.paint(y, columns, state)),
        }
        tile.write(editor)
    }
}
