//! A neighbourhood as a few taps on running sums, so that a count costs the same at any range.
//!
//! If P is the running sum of the cells in direction d, then Σ w(o) cell(p + o) = Σ (w(o) − w(o + d)) P(p + o), and the
//! differences vanish wherever the weights are constant along d. A square comes down to its four corners, and every
//! shape with straight edges to a few dozen taps. A circle keeps two for each column. Sums may wrap.

use crate::base::{Reservation, Result};
use crate::rule::{Ranged, Tiling};

/// Right and down.
pub(super) type Offset = [i32; 2];

const DIRECTIONS: [Offset; 6] = [[1, 0], [2, 0], [0, 1], [0, 2], [1, 1], [-1, 1]];
/// The sums that may follow the first. The star needs all of them.
const MOST_FURTHER_SUMS: usize = 3;
/// The cost of a running sum, in taps.
const SUM_COST: usize = 8;
/// More taps than this have no regularity that is worth a search.
const MOST_SEARCHED: usize = 1 << 14;

#[derive(Clone, Copy, Default)]
pub(super) struct Tap {
    pub at: Offset,
    pub weight: i32,
}

#[derive(Clone)]
pub(super) struct Stencil {
    pub directions: Vec<Offset>,
    /// In reading order. Triangles with an odd x + y have a second list.
    pub taps: Vec<Vec<Tap>>,
}

impl Stencil {
    pub fn new(rule: &Ranged, memory: &mut Reservation) -> Result<Self> {
        let ([across, down], weight) = (rule.shape.extent(), |x, y| rule.shape.weight(x, y));
        let ways: &[i32] = if rule.tiling() == Tiling::Triangular { &[1, -1] } else { &[1] };
        let first = [0, if rule.shape.is_checkered() { 2 } else { 1 }];
        let mut taps = vec![Vec::new(); ways.len()];
        for (taps, way) in taps.iter_mut().zip(ways) {
            for y in -down - first[1]..=down {
                let tap = |x| Tap { at: [x, y], weight: weight(x, way * y) - weight(x, way * (y + first[1])) };
                taps.extend((-across..=across).map(tap).filter(|tap| tap.weight != 0));
                memory.cover(2 * ways.len() * taps.capacity() * size_of::<Tap>())?;
            }
        }
        let stencil = Self { directions: vec![first], taps };
        Ok(if stencil.cost() > MOST_SEARCHED { stencil } else { stencil.cheapest(&DIRECTIONS) })
    }

    pub fn cost(&self) -> usize {
        SUM_COST * self.directions.len() + self.taps.iter().map(Vec::len).sum::<usize>()
    }

    fn cheapest(self, directions: &[Offset]) -> Self {
        let further = (0..directions.len()).filter(|_| self.directions.len() <= MOST_FURTHER_SUMS);
        let best = further.map(|at| self.summed(directions[at]).cheapest(&directions[at..])).min_by_key(Self::cost);
        best.filter(|best| best.cost() < self.cost()).unwrap_or(self)
    }

    fn summed(&self, [dx, dy]: Offset) -> Self {
        let differences = |taps: &Vec<Tap>| {
            let moved = taps.iter().map(|&Tap { at: [x, y], weight }| Tap { at: [x - dx, y - dy], weight: -weight });
            let mut all: Vec<_> = taps.iter().copied().chain(moved).collect();
            all.sort_by_key(|tap| (tap.at[1], tap.at[0]));
            let total = |taps: &[Tap]| Tap { at: taps[0].at, weight: taps.iter().map(|tap| tap.weight).sum() };
            all.chunk_by(|a, b| a.at == b.at).map(total).filter(|tap| tap.weight != 0).collect()
        };
        let directions = [&self.directions[..], &[[dx, dy]]].concat();
        Self { directions, taps: self.taps.iter().map(differences).collect() }
    }

    /// How far its taps may lie beyond the shape: to either side, and above.
    pub fn margin(&self) -> [usize; 2] {
        [0, 1].map(|axis| self.directions.iter().map(|direction| direction[axis].unsigned_abs() as usize).sum())
    }
}
