//! Recognises the head of a puffer in any phase and orientation, so that each kind is analysed only once.
//!
//! A *head* is all that is active, with the debris that it touches within [`ENGINE_WINDOW`]. Left alone for that long, it
//! has a new head. A puffer's heads come round in a cycle, and the least of them stands for all. No answer depends on
//! which heads have been met before.

use std::sync::Arc;

use ahash::AHashMap;
use hashlife_core::{Orientation, Rule, TileStepper, Tiling};

use super::shapes::ShapeCache;
use super::trial::ENGINE_WINDOW;
use crate::Result;
use crate::cells::{Cells, cells_of, clusters_of, population_of, turned_block};
use crate::step::{Board, Control, ROUND};

/// The most heads in a cycle, and the most that may come before it.
const LONGEST_CYCLE: usize = 128;
const LONGEST_LEAD: usize = 4;
/// Anything that has more cells, or keeps more tiles busy, is taken for no head.
const MOST_CELLS: u32 = 400;
const MOST_TILES: usize = 128;
/// It starts afresh when the heads have so many cells.
const CAPACITY: usize = 1 << 16;

/// What a cluster comes to.
pub(super) struct Recognised {
    /// The head that stands for its cycle.
    pub least: Arc<Cells>,
    /// Whether the cluster is in that cycle itself.
    pub is_member: bool,
}

pub(super) struct Heads {
    stepper: Arc<TileStepper>,
    /// Those under which the rule stays the same.
    orientations: Vec<Orientation>,
    /// The least head of each one's cycle. All are in their least orientation.
    known: AHashMap<Cells, Arc<Cells>>,
    cells: usize,
}

impl Heads {
    pub fn new(rule: &Rule, stepper: Arc<TileStepper>) -> Self {
        let keeps = |turn, block| {
            turned_block(block, turn).and_then(|turned| rule.transition(turned)) == rule.transition(block)
        };
        let orientations = Tiling::Square
            .orientations()
            .into_iter()
            .filter(|&turn| (0..512).all(|block| keeps(turn, block)))
            .collect();
        Self { stepper, orientations, known: AHashMap::new(), cells: 0 }
    }

    /// The cycle that a cluster of an even generation falls into soon, if it does.
    pub fn recognise(
        &mut self,
        cluster: &Cells,
        shapes: &mut ShapeCache,
        control: &Control,
    ) -> Result<Option<Recognised>> {
        if cluster.len() > MOST_CELLS as usize {
            return Ok(None);
        }
        let (mut heads, mut head) = (Vec::new(), self.upright(cluster));
        let mut board = Board::new(Arc::clone(&self.stepper));
        let lead = loop {
            if let Some(least) = self.known.get(&head) {
                let found = Recognised { least: Arc::clone(least), is_member: heads.is_empty() };
                return Ok((heads.len() <= LONGEST_LEAD).then_some(found));
            } else if let Some(lead) = heads.iter().position(|earlier| *earlier == head) {
                break lead;
            } else if heads.len() == LONGEST_LEAD + LONGEST_CYCLE {
                return Ok(None);
            }
            let Some(next) = next_head(&mut board, &head, shapes, control)? else { return Ok(None) };
            heads.push(std::mem::replace(&mut head, self.upright(&next)));
        };
        let cycle = heads.split_off(lead);
        if cycle.len() > LONGEST_CYCLE {
            return Ok(None);
        } else if self.cells > CAPACITY {
            (self.known, self.cells) = Default::default();
        }
        let least = Arc::new(cycle.iter().min().expect("a cycle has a head").clone());
        self.cells += cycle.iter().map(Cells::len).sum::<usize>();
        self.known.extend(cycle.into_iter().map(|head| (head, Arc::clone(&least))));
        Ok((lead <= LONGEST_LEAD).then_some(Recognised { least, is_member: lead == 0 }))
    }

    fn upright(&self, cells: &Cells) -> Cells {
        self.orientations.iter().map(|&turn| cells.turned(turn).normalized()).min().expect("one changes nothing")
    }
}

/// The head that follows one, unless it has died or grown too large.
fn next_head(board: &mut Board, head: &Cells, shapes: &mut ShapeCache, control: &Control) -> Result<Option<Cells>> {
    const ROUNDS: i64 = ENGINE_WINDOW / ROUND;
    let mut runs = Vec::new();
    control.poll(None)?;
    board.clear(0);
    board.draw(0, head.points(), true);
    for round in 0..2 * ROUNDS {
        if round < ROUNDS {
            board.round();
        } else if round == ROUNDS {
            // The tiles that sleep have trails too.
            board.cells(0, &mut runs);
            board.trace_ahead(0);
            board.round();
            board.trace_back(0);
        } else {
            board.traced_round();
        }
        if board.load() > MOST_TILES {
            return Ok(None);
        }
    }
    board.take_trails(0, &mut runs);
    let mut clusters = clusters_of(&mut runs);
    clusters.sort_by_cached_key(|runs| std::cmp::Reverse(population_of(runs)));
    let mut active = Vec::new();
    for runs in clusters {
        if population_of(&active) + population_of(runs) > MOST_CELLS {
            return Ok(None);
        }
        // It would take long to see that the largest is no object.
        if active.is_empty() || shapes.object(runs, 0, ENGINE_WINDOW as usize, control)?.is_none() {
            active.extend_from_slice(runs);
        }
    }
    Ok((!active.is_empty()).then(|| cells_of(&active)))
}
