//! Operations on patterns as sets of cells: cutting, combining, turning, matching.
//!
//! Each one is a memoized walk over the tree that ends at [`tile::Tile`]s, so its cost follows the number of distinct
//! squares and not the number of cells. Those of several stages pass on *loose* patterns, which may reach beyond a
//! bounded grid, and only the last stage looks at the grid. Garbage can be collected between stages.

mod cells;
mod clip;
mod combine;
mod components;
mod count;
mod dense;
mod find;
mod paint;
mod placement;
mod rewrite;
mod scan;
mod stamp;
mod symmetry;
mod tile;

pub use cells::{Cell, Cells};
pub(crate) use combine::Op;
pub use components::Components;
pub use placement::Placement;

use num_bigint::BigInt;

use crate::base::scope;
use crate::tree::{Editor, Tree};
use crate::{Error, Pattern, Result, Universe};

impl Pattern {
    /// A loose pattern in this one's universe, on its background.
    fn derive(&self, mut make: impl FnMut(&mut Editor<'_>) -> Result<Tree>) -> Result<Self> {
        scope::check()?;
        self.universe().edit(|editor| {
            editor.descend_from(self.tree().level)?;
            let tree = make(editor)?;
            editor.finish_anywhere(tree, self.is_odd())
        })
    }

    /// Ends an operation: refuses a loose pattern that leaves a bounded grid.
    fn on_grid(self) -> Result<Self> {
        if !self.universe().rule().grid().is_bounded() {
            return Ok(self);
        }
        self.universe().edit(|editor| editor.finish(self.tree(), self.is_odd()))
    }

    /// No cells, in this pattern's universe and on its background.
    fn cleared(&self) -> Self {
        Self::new(self.universe(), Tree::EMPTY, self.is_odd())
    }

    /// [`Self::translate`] with a loose result.
    pub(crate) fn moved(&self, dx: &BigInt, dy: &BigInt) -> Result<Self> {
        self.derive(|editor| editor.translate(self.tree(), dx, dy))
    }
}

pub(crate) fn check_state(universe: &Universe, state: u8) -> Result<()> {
    let states = universe.rule().states();
    if u16::from(state) < states { Ok(()) } else { Err(Error::State { state, states }) }
}
