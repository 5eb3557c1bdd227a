//! The forms of a pair, and a whole pattern as one.

use super::PAIR;
use super::survey::LaneQuery;
use crate::base::{Level, MAX_LEVEL, deep};
use crate::engine::Watch;
use crate::engine::hashlife::{Counts, Step, World, superstep};
use crate::store::Held;
use crate::store::{Id, Quad, View};
use crate::tree::Cache;
use crate::tree::{Editor, MIN_LEVEL, Tree};
use crate::{Engine, Error, Pattern, Result, Rule, Universe};

/// Marks split pairs.
const SPLIT: Id = Id::label(1);

/// The key of a split pair.
#[inline(always)]
pub(super) fn split_key([first, second]: [Id; 2]) -> Quad {
    [first, second, Id::EMPTY, if first.is_empty() & second.is_empty() { Id::EMPTY } else { SPLIT }]
}

/// The keys of a split pair's children.
#[inline(always)]
pub(super) fn child_keys(view: View<'_>, [first, second]: [Id; 2]) -> [Quad; 4] {
    let (first, second) = (view.quad(first), view.quad(second));
    std::array::from_fn(|at| split_key([first[at], second[at]]))
}

/// Whether a pair's key is that of a split one. The empty pair has both forms, and counts as woven.
#[inline(always)]
pub(super) fn is_split(key: &Quad) -> bool {
    key[3] == SPLIT
}

/// A pattern as a pair, centred as a [`Tree`] is.
pub(crate) struct Weave {
    universe: Universe,
    /// It is woven.
    root: Tree,
    _held: Held,
}

impl Weave {
    pub fn supports(universe: &Universe) -> bool {
        *universe.rule() == Rule::default()
    }

    /// All cells start in the first layer.
    pub fn new(pattern: &Pattern) -> Result<Self> {
        let (universe, Tree { id, level }) = (pattern.universe(), pattern.tree());
        universe.edit(|editor| {
            let id = editor.node(split_key([id, Id::EMPTY]))?;
            Self::finish(universe, editor, Tree { id, level })
        })
    }

    /// Keeps a pair, under the smallest root.
    fn finish(universe: &Universe, editor: &mut Editor<'_>, Tree { id, mut level }: Tree) -> Result<Self> {
        let mut corners = children(editor, id)?;
        while level > MIN_LEVEL {
            let mut quads = [corners; 4];
            for (quad, corner) in quads.iter_mut().zip(corners) {
                *quad = children(editor, corner)?;
            }
            let Some(inner) = Tree::inner_corners(&quads) else { break };
            (corners, level) = (inner, level - 1);
        }
        if level > MAX_LEVEL {
            return Err(Error::TooLarge);
        }
        let (root, held) = (Tree { id: editor.node(corners)?, level }, universe.store().hold());
        held.ids().push(root.id);
        Ok(Self { universe: universe.clone(), root, _held: held })
    }
}

impl World for Weave {
    const ENGINE: Engine = Engine::StreamLife;

    fn universe(&self) -> &Universe {
        &self.universe
    }

    fn is_odd(&self) -> bool {
        false
    }

    fn skip(&mut self, _is_odd: bool) -> bool {
        self.root.id.is_empty()
    }

    fn step(&self, step: Step, watch: &mut Watch<'_>, counts: &mut Counts) -> Result<Self> {
        let finish = |editor: &mut Editor<'_>, result| Self::finish(&self.universe, editor, result);
        let pad = |editor: &mut Editor<'_>, level| Ok(editor.pad(self.root, level)?.id);
        superstep::<LaneQuery, _>(&self.universe, (PAIR, self.root.level), step, watch, counts, pad, finish)
    }

    fn pattern(&self) -> Result<Pattern> {
        let [first, second] = self.universe.edit(|editor| {
            let ids = layers(editor, self.root.id, self.root.level, &mut Cache::new(editor))?;
            let [first, second] = ids.map(|id| editor.finish_anywhere(Tree { id, ..self.root }, false));
            Ok([first?, second?])
        })?;
        first.union(&second)
    }
}

fn children(editor: &mut Editor<'_>, pair: Id) -> Result<Quad> {
    let (view, mut quad) = (editor.view(), editor.view().quad(pair));
    if is_split(&quad) {
        editor.nodes(&child_keys(view, [quad[0], quad[1]]), &mut quad)?;
    }
    Ok(quad)
}

fn layers(editor: &mut Editor<'_>, pair: Id, level: Level, known: &mut Cache<Id, [Id; 2]>) -> Result<[Id; 2]> {
    let key = editor.view().quad(pair);
    if pair.is_empty() || is_split(&key) {
        return Ok([key[0], key[1]]);
    }
    if let Some(layers) = known.get(&pair) {
        return Ok(layers);
    }
    let (mut first, mut second) = (key, key);
    for at in 0..4 {
        [first[at], second[at]] = deep(|| layers(editor, key[at], level - 1, known))?;
    }
    known.keep(pair, level, [editor.node(first)?, editor.node(second)?])
}
