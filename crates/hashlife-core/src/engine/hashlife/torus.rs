//! Supersteps on a torus whose sides are powers of two.
//!
//! Such a torus evolves as the plane does when it is paved with copies. The paving has one node on each level above the
//! torus's own, so it costs nothing to make it as large as a step needs.

use num_bigint::BigInt;

use super::{Counts, Op, Step, superstep};
use crate::algebra;
use crate::base::{Level, Rect, Result};
use crate::engine::Watch;
use crate::rule::{Rule, Tiling};
use crate::store::Id;
use crate::tree::{Editor, MIN_LEVEL, Pattern, Tree};

/// The width and height of the rule's grid, if it is such a torus.
pub(crate) fn sides(rule: &Rule) -> Option<[u32; 2]> {
    let [width, height] = [0, 1].map(|axis| rule.grid().side(axis).map_or(0, |side| side as u32));
    let is_fit = width.is_power_of_two() && height.is_power_of_two() && rule.tiling() != Tiling::Triangular;
    (is_fit && rule.grid().is_plain_torus()).then_some([width, height])
}

pub(super) fn step(
    pattern: &Pattern,
    sides: [u32; 2],
    step: Step,
    watch: &mut Watch<'_>,
    counts: &mut Counts,
) -> Result<Pattern> {
    let (level, odd) = (sides[0].max(sides[1]).ilog2().max(MIN_LEVEL), step.ends_odd());
    // The copies are laid in the root's south-east child, which starts at (0, 1).
    let [dx, dy] = [sides[0] / 2, sides[1] / 2 + 1].map(BigInt::from);
    let mut copies = pattern.moved(&dx, &dy)?;
    for (axis, side) in sides.into_iter().enumerate() {
        for exponent in side.ilog2()..level {
            let [dx, dy] = [0, 1].map(|along| BigInt::from(u32::from(along == axis) << exponent));
            copies = copies.merged(algebra::Op::Union, &copies.moved(&dx, &dy)?)?;
        }
    }
    let pave = |editor: &mut Editor<'_>, top: Level| {
        let root = editor.pad(copies.tree(), level + 1)?;
        (level..top).try_fold(editor.view().quad(root.id)[3], |id, _| editor.node([id; 4]))
    };
    let first_copy = |editor: &mut Editor<'_>, result: Tree| {
        let id = (level..result.level).fold(result.id, |id, _| editor.view().quad(id)[0]);
        let id = editor.node([Id::EMPTY, Id::EMPTY, Id::EMPTY, id])?;
        editor.finish_anywhere(Tree { id, level: level + 1 }, odd)
    };
    let later = superstep::<(), _>(pattern.universe(), (Op::PLAIN, level), step, watch, counts, pave, first_copy)?;
    later.crop(&Rect::new(0, 1, sides[0], sides[1]))?.moved(&-dx, &-dy)
}
