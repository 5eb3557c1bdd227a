//! Rebuilds a tree tile by tile: with other states, or in another universe.

use super::check_state;
use super::tile::{SIDE, TILE_LEVEL, Tile};
use crate::base::{Level, deep};
use crate::store::{Id, View};
use crate::tree::Cache;
use crate::tree::{Editor, Tree};
use crate::{Pattern, Result, Universe};

impl Pattern {
    /// The same cells in another universe, whose rule may differ but must have their states and room for them.
    ///
    /// A pattern at an odd generation of an alternating background is at one in the new rule too.
    ///
    /// ```
    /// use hashlife_core::{Rule, Universe};
    ///
    /// let domino = Universe::new(Rule::default())?.pattern([(0, 0), (1, 0)])?;
    /// let in_seeds = domino.to_universe(&Universe::new("B2/S".parse()?)?)?;
    /// assert_eq!(in_seeds.advance(1)?.population(), 4u32.into());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_universe(&self, universe: &Universe) -> Result<Self> {
        Self::new(universe, Tree::EMPTY, self.is_odd()).adopt(self)?.on_grid()
    }

    /// The pattern with each cell put in the state that `new_state` gives for its present one, or cleared by 0.
    /// State 0 stays as it is. To take the live cells of LifeHistory, say, use `|state| state % 2`.
    pub fn map_states(&self, new_state: impl FnMut(u8) -> u8) -> Result<Self> {
        self.adopt_as(self, new_state)
    }

    /// A loose copy of `other`'s cells, in this pattern's universe and on its background.
    pub(super) fn adopt(&self, other: &Self) -> Result<Self> {
        self.adopt_as(other, |state| state)
    }

    /// [`Self::adopt`] and [`Self::map_states`] at once.
    pub(super) fn adopt_as(&self, other: &Self, new_state: impl FnMut(u8) -> u8) -> Result<Self> {
        let (universe, highest) = (self.universe(), (other.universe().rule().states() - 1) as u8);
        // The caller's function may make patterns, so it is asked before the universe is locked.
        let states: Vec<u8> = std::iter::once(0).chain((1..=highest).map(new_state)).collect();
        if states.iter().copied().eq(0..=highest) && check_state(universe, highest).is_ok() {
            return if universe == other.universe() {
                Ok(Self::new(universe, other.tree(), self.is_odd()))
            } else {
                self.derive(|editor| rewrite(editor, other, [0, 1, 2, 3], Ok))
            };
        }
        let recolour = |old: Tile| {
            let mut tile = Tile::empty(self.view());
            for y in 0..SIDE {
                for (state, columns) in old.states_in_row(y) {
                    check_state(universe, states[usize::from(state)])?;
                    tile.paint(y, columns, states[usize::from(state)]);
                }
            }
            Ok(tile)
        };
        self.derive(|editor| rewrite(editor, other, [0, 1, 2, 3], recolour))
    }
}

/// `source`'s tree with every occupied tile changed, and with the quarter at `i` of every square taken from `order[i]`.
pub(super) fn rewrite(
    editor: &mut Editor<'_>,
    source: &Pattern,
    order: [usize; 4],
    change: impl Fn(Tile) -> Result<Tile>,
) -> Result<Tree> {
    let Tree { id, level } = source.tree();
    let mut rewriter = Rewriter { source: source.view(), order, change, table: Cache::new(editor) };
    Ok(Tree { id: rewriter.square(editor, id, level)?, level })
}

struct Rewriter<'a, F> {
    source: View<'a>,
    order: [usize; 4],
    change: F,
    table: Cache<Id>,
}

impl<F: Fn(Tile) -> Result<Tile>> Rewriter<'_, F> {
    fn square(&mut self, editor: &mut Editor<'_>, id: Id, level: Level) -> Result<Id> {
        if id.is_empty() {
            return Ok(id);
        }
        if let Some(rewritten) = self.table.get(&id) {
            return Ok(rewritten);
        }
        let rewritten = if level == TILE_LEVEL {
            self.tile(editor, id)?
        } else {
            let children = self.source.quad(id);
            let mut quad = self.order.map(|from| children[from]);
            for child in &mut quad {
                *child = deep(|| self.square(editor, *child, level - 1))?;
            }
            editor.node(quad)?
        };
        self.table.keep(id, level, rewritten)
    }

    #[inline(never)]
    fn tile(&self, editor: &mut Editor<'_>, id: Id) -> Result<Id> {
        (self.change)(Tile::read(self.source, id))?.write(editor)
    }
}
