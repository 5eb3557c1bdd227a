//! Patterns as values.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use crate::store::View;
use crate::tree::Tree;
use crate::{Digest, Rect, Result, Square, Universe};

/// Cells on a rule's grid. It never changes: operations return new patterns.
///
/// Cloning, comparing and hashing take constant time. Two patterns are equal when they have the same cells in the
/// same places, the same phase and the same [`Universe`]; across universes, compare their [`digest`]s.
/// A pattern does not know its generation.
///
/// [`digest`]: Pattern::digest
#[derive(Clone)]
pub struct Pattern {
    root: Arc<Root>,
    odd: bool,
}

/// Keeps a tree from being collected.
struct Root {
    universe: Universe,
    tree: Tree,
}

impl Drop for Root {
    fn drop(&mut self) {
        self.universe.store().unpin(self.tree.id);
    }
}

impl Pattern {
    /// The tree must be trimmed, and no collection may have come between its making and this call.
    pub(crate) fn new(universe: &Universe, tree: Tree, odd: bool) -> Self {
        universe.store().pin(tree.id);
        Self { root: Arc::new(Root { universe: universe.clone(), tree }), odd: odd && universe.rule().alternates() }
    }

    pub(crate) fn tree(&self) -> Tree {
        self.root.tree
    }

    pub(crate) fn view(&self) -> View<'_> {
        self.universe().store().view()
    }

    /// Whether the rule [alternates](crate::Rule::alternates) and this pattern is at an odd generation.
    pub fn is_odd(&self) -> bool {
        self.odd
    }

    /// The universe that it lives in.
    pub fn universe(&self) -> &Universe {
        &self.root.universe
    }

    /// The number of cells that differ from the background, in any state.
    pub fn population(&self) -> BigUint {
        self.universe().populations().count(self.universe().store(), self.tree())
    }

    /// Whether no cell differs from the background.
    pub fn is_empty(&self) -> bool {
        self.tree().id.is_empty()
    }

    /// The smallest rectangle that holds all cells, unless there is none.
    pub fn bounds(&self) -> Option<Rect> {
        self.tree().bounds(self.view())
    }

    /// A hash of the cells and their position that is the same in every universe and release, on every machine.
    pub fn digest(&self) -> Digest {
        self.tree().digest(self.universe().store())
    }

    /// The true state of the cells that the pattern shows as 0. It is 0 except in rules with B0, where the pattern
    /// holds the cells that differ from it.
    pub fn background(&self) -> u8 {
        self.universe().rule().background(self.odd)
    }

    /// The same cells, taken to be at `generation`. That matters only where the rule alternates.
    #[must_use]
    pub fn at_generation(&self, generation: &BigUint) -> Self {
        Self { root: self.root.clone(), odd: generation.bit(0) && self.universe().rule().alternates() }
    }

    /// The pattern moved right by `dx` and down by `dy`.
    pub fn translate(&self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Result<Self> {
        let (dx, dy) = (dx.into(), dy.into());
        self.universe().edit(|editor| {
            let tree = editor.translate(self.tree(), &dx, &dy)?;
            editor.finish(tree, self.odd)
        })
    }

    /// The distinct squares of 32×32 cells and more, which is about what a step of Hashlife costs.
    pub fn distinct_squares(&self) -> u64 {
        let mut layer = rustc_hash::FxHashSet::from_iter([self.quadtree()]);
        let mut squares = 1;
        for _ in 5..self.quadtree().level() {
            layer = layer.iter().flat_map(|square| square.children()).filter(|square| !square.is_empty()).collect();
            squares += layer.len() as u64;
        }
        squares
    }

    /// The root of the quadtree: the smallest square of level 6 or more that holds all cells and whose south-east
    /// quarter starts at (0, 1), as in a macrocell file.
    pub fn quadtree(&self) -> Square<'_> {
        Square::new(self.view(), self.tree())
    }

    fn identity(&self) -> (usize, Tree, bool) {
        (self.universe().address(), self.tree(), self.odd)
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Pattern {}

impl Hash for Pattern {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.identity().hash(hasher);
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Pattern");
        fields.field("population", &self.population()).field("bounds", &self.bounds());
        fields.field("digest", &self.digest()).finish_non_exhaustive()
    }
}
