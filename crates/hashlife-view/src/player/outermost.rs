//! Finds a live cell on one side of a pattern's bounding box, which is where its farthest glider is.

use hashlife_core::{BigInt, Pattern};
use rustc_hash::FxHashSet;

use super::camera::{Coordinates, Direction};

/// A live cell beyond which there is none in `direction`.
pub(super) fn outermost(pattern: &Pattern, direction: Direction) -> Option<Coordinates> {
    let root = Some(pattern.quadtree()).filter(|root| !root.is_empty())?;
    let half = BigInt::from(1) << (root.level() - 1);
    // The distinct squares in the outermost occupied row or column of each level, with their top-left cells.
    let mut edge = vec![(root, [-&half, 1 - &half])];
    let is_outer = |quadrant: usize| (quadrant >> direction.axis() & 1 == 1) == (direction.sign() > 0);
    for level in (0..root.level()).rev() {
        let size = BigInt::from(1) << level;
        let children = |outer: bool| {
            let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
            for (square, [x, y]) in &edge {
                for (quadrant, child) in square.children().into_iter().enumerate() {
                    if is_outer(quadrant) == outer && !child.is_empty() && seen.insert(child) {
                        found.push((child, [x + &size * (quadrant % 2), y + &size * (quadrant / 2)]));
                    }
                }
            }
            found
        };
        edge = Some(children(true)).filter(|outer| !outer.is_empty()).unwrap_or_else(|| children(false));
    }
    edge.pop().map(|(_, cell)| cell)
}
