//! Measures several consecutive generations in one walk of the tree, without building any of them.
//!
//! The kernel gives the centre of four leaves for up to half a leaf's side of generations. So the plane is cut into
//! regions that lie half a leaf right of and below the tree's squares. Each depends on just the 2×2 block of squares
//! that it starts in, and its quarters are the regions of four blocks of their children.

use rustc_hash::FxHashMap;

use super::hashlife::Step;
use super::{Measurement, Watch};
use crate::base::Level;
use crate::kernel::Sheets;
use crate::store::{Id, Quad};
use crate::{Pattern, Rect, Result};

/// Half the side of the largest leaf.
const MOST_GENERATIONS: usize = 16;
/// This bounds the time of a walk as well as its memory.
const MOST_REGIONS: usize = 1 << 15;
/// An edge that no cell has moved. It survives the shifts of the deepest tree that is measured.
const FAR: i64 = 1 << 62;
const DEEPEST: Level = 59;

/// A region's cells in each of the next generations.
#[derive(Clone)]
struct Profile {
    populations: [u64; MOST_GENERATIONS],
    /// The least x, y, −x and −y of a cell, from the region's corner.
    edges: [[i64; MOST_GENERATIONS]; 4],
}

impl Profile {
    const EMPTY: Self = Self { populations: [0; MOST_GENERATIONS], edges: [[FAR; MOST_GENERATIONS]; 4] };

    fn include(&mut self, part: &Self, x: i64, y: i64) {
        for (sum, &population) in self.populations.iter_mut().zip(&part.populations) {
            *sum = sum.saturating_add(population);
        }
        for ((edges, part), shift) in self.edges.iter_mut().zip(&part.edges).zip([x, y, -x, -y]) {
            edges.iter_mut().zip(part).for_each(|(edge, &part)| *edge = (*edge).min(part + shift));
        }
    }
}

/// Gives the population and bounds of consecutive generations. It remembers what it has measured.
#[derive(Default)]
pub(crate) struct Lookahead {
    /// The number of collections for which the ids in `known` hold.
    collections: u64,
    known: FxHashMap<(Quad, Level, bool), usize>,
    profiles: Vec<Profile>,
    has_given_up: bool,
}

impl Lookahead {
    /// The population and bounds of `pattern` after 1, 2 and a few more generations.
    ///
    /// `None` says to step instead: the grid is bounded, or the pattern is too large.
    pub fn measure(&mut self, pattern: &Pattern, watch: &mut Watch<'_>) -> Result<Option<Vec<Measurement>>> {
        let (tree, store) = (pattern.tree(), pattern.universe().store());
        let (rule, margin) = (pattern.universe().rule(), store.layout().side() / 2);
        if self.has_given_up || tree.level > DEEPEST || rule.grid().is_bounded() || rule.reach() as usize > margin {
            return Ok(None);
        }
        // The list of profiles doubles as it grows.
        let room = MOST_REGIONS.min(store.headroom() / (4 * size_of::<Profile>()));
        if self.collections != store.collections() || self.profiles.len() > room / 2 {
            self.collections = store.collections();
            self.known.clear();
            self.profiles.clear();
        }
        let mut grid = [[Id::EMPTY; 3]; 3];
        grid[1][1] = tree.id;
        let Some(profile) = self.join(pattern, grid, tree.level, room, watch)? else {
            *self = Self { has_given_up: true, ..Self::default() };
            return Ok(None);
        };

        let left = margin as i64 - (3 << (tree.level - 1));
        let measure = |generation: usize| {
            let [x, y, minus_right, minus_bottom] = profile.edges.each_ref().map(|edges| edges[generation]);
            let population = profile.populations[generation];
            let bounds =
                (population > 0).then(|| Rect::new(left + x, left + 1 + y, 1 - minus_right - x, 1 - minus_bottom - y));
            (population < u64::MAX).then(|| Measurement { population: population.into(), bounds, states: Vec::new() })
        };
        Ok((0..generations(pattern)).map(measure).collect())
    }

    /// The union of the regions of the four blocks in 3×3 squares of `level`.
    fn join(
        &mut self,
        pattern: &Pattern,
        grid: [[Id; 3]; 3],
        level: Level,
        room: usize,
        watch: &mut Watch<'_>,
    ) -> Result<Option<Profile>> {
        let mut profile = Profile::EMPTY;
        for (x, y) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
            let block = [grid[y][x], grid[y][x + 1], grid[y + 1][x], grid[y + 1][x + 1]];
            if block != [Id::EMPTY; 4] {
                let Some(part) = self.region(pattern, block, level, room, watch)? else { return Ok(None) };
                profile.include(&self.profiles[part], (x as i64) << level, (y as i64) << level);
            }
        }
        Ok(Some(profile))
    }

    /// The place in `profiles` of a block's region.
    fn region(
        &mut self,
        pattern: &Pattern,
        block: Quad,
        level: Level,
        room: usize,
        watch: &mut Watch<'_>,
    ) -> Result<Option<usize>> {
        let (key, view) = ((block, level, pattern.is_odd()), pattern.view());
        if let Some(&place) = self.known.get(&key) {
            return Ok(Some(place));
        }
        let profile = if level == view.layout().level() {
            if self.profiles.len().is_multiple_of(16) {
                watch.poll()?;
            }
            of_leaves(pattern, block)
        } else {
            let quads = block.map(|id| view.quad(id));
            let grid = [0, 1, 2].map(|y| [0, 1, 2].map(|x| quads[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2]));
            let Some(profile) = self.join(pattern, grid, level - 1, room, watch)? else { return Ok(None) };
            profile
        };
        self.known.insert(key, self.profiles.len());
        self.profiles.push(profile);
        Ok((self.profiles.len() <= room).then(|| self.profiles.len() - 1))
    }
}

fn generations(pattern: &Pattern) -> usize {
    1 << Step::base_exponent(pattern.universe().kernel())
}

fn of_leaves(pattern: &Pattern, block: Quad) -> Profile {
    let (view, mut profile) = (pattern.view(), Profile::EMPTY);
    let (layout, square) = (view.layout(), [block.map(|id| view.leaf(id))]);
    let (mut leaf, mut sheets) = (vec![0; layout.words()], Sheets::default());
    for generation in 0..generations(pattern) {
        pattern.universe().kernel().advance(&square, generation + 1, pattern.is_odd(), &mut sheets, &mut leaf);
        let (mut columns, mut rows) = (0u32, 0u32);
        for y in 0..layout.side() {
            let row = layout.occupied(&leaf, y);
            (columns, rows) = (columns | row, rows | u32::from(row != 0) << y);
        }
        if rows != 0 {
            profile.populations[generation] = layout.population(&leaf).into();
            for (axis, occupied) in [columns, rows].into_iter().enumerate() {
                profile.edges[axis][generation] = occupied.trailing_zeros().into();
                profile.edges[axis + 2][generation] = -i64::from(occupied.ilog2());
            }
        }
    }
    profile
}
