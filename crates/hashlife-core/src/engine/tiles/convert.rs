//! Copies cells between a tree's leaves and a field's tiles. Both grids start at the tree's centre.

use super::Place;
use super::SIDE;
use super::field::TileMap;
use crate::base::Result;
use crate::base::leaf::{Layout, LeafBuf};
use crate::store::Id;
use crate::tree::{Editor, Tree};

/// Leaves and tiles are both made of whole squares of this side.
fn unit(layout: Layout) -> usize {
    layout.side().min(16)
}

/// Calls `visit` with each unit of a leaf: its offset in the leaf, its tile, and its offset there.
fn units(layout: Layout, (x, y): Place, mut visit: impl FnMut((usize, usize), Place, (usize, usize))) {
    let (leaf, side, offsets) = (layout.side() as i64, SIDE as i64, (0..layout.side()).step_by(unit(layout)));
    for (dx, dy) in offsets.clone().flat_map(|dy| offsets.clone().map(move |dx| (dx, dy))) {
        let (x, y) = (leaf * x + dx as i64, leaf * y + dy as i64);
        let within = (x.rem_euclid(side) as usize, y.rem_euclid(side) as usize);
        visit((dx, dy), (x.div_euclid(side), y.div_euclid(side)), within);
    }
}

impl TileMap {
    pub(super) fn add_leaf(&mut self, layout: Layout, place: Place, leaf: &[u32]) {
        let unit = unit(layout);
        units(layout, place, |(left, top), tile, (x, y)| {
            let part = |plane, at| u64::from(layout.row(leaf, plane, top + at) >> left) & ((1 << unit) - 1);
            if (0..layout.planes()).any(|plane| (0..unit).any(|at| part(plane, at) != 0)) {
                for (plane, to) in self.get_mut(tile).iter_mut().enumerate() {
                    to[y..][..unit].iter_mut().enumerate().for_each(|(at, to)| *to |= part(plane, at) << x);
                }
            }
        });
    }

    pub(super) fn to_tree(&self, editor: &mut Editor<'_>) -> Result<Tree> {
        let (layout, unit, side) = (editor.layout(), unit(editor.layout()), SIDE as i64);
        let span = |tile: i64| (tile * side) >> layout.level()..=(tile * side + side - 1) >> layout.level();
        let around = |(x, y): Place| span(y).flat_map(move |y| span(x).map(move |x| ((x, y), Id::EMPTY)));
        let mut leaves: Vec<(Place, Id)> = self.occupied().flat_map(around).collect();
        leaves.sort_unstable();
        leaves.dedup();
        for (place, id) in &mut leaves {
            let mut leaf: LeafBuf = [0; _];
            units(layout, *place, |(left, top), tile, (x, y)| {
                for (plane, from) in self.get(tile).iter().enumerate() {
                    for (at, from) in from[y..][..unit].iter().enumerate() {
                        layout.or_row(&mut leaf, plane, top + at, ((from >> x) as u32 & ((1 << unit) - 1)) << left);
                    }
                }
            });
            *id = editor.leaf(&leaf)?;
        }
        editor.tree_of_leaves(leaves)
    }
}
