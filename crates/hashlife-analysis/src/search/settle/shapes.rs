//! Turns what is on a board into the catalog's objects, without listing the cells of any that it has met.

use std::sync::Arc;

use ahash::AHashMap;
use hashlife_core::{Rule, Universe};

use crate::Result;
use crate::cells::{Cells, Point, Run, cells_of};
use crate::object::{Catalog, Cluster, Placed};
use crate::step::{BlockTable, Control, Words};

/// The shapes, or the cells in all their phases, at which the cache starts afresh; and the most runs in one.
const CAPACITY: (usize, usize) = (1 << 12, 1 << 18);
const MOST_RUNS: usize = 64;
/// The first period that a shape is tried for, and the cells that it may gain beyond four times its own.
const FIRST_PERIOD: usize = 16;
const SPARKS: usize = 200;
/// A shape of up to this many cells is first run without a universe.
const SMALL: usize = 128;
const MOST_TRIALS: usize = 1 << 9;

/// The objects of one rule.
pub(crate) struct ShapeCache {
    rule: Rule,
    pub blocks: Option<BlockTable>,
    catalog: Option<Catalog>,
    /// The limit of the universe that is made for the catalog.
    memory: u64,
    /// For the place and cells of each run, from the first cell: the object, and where its corner is from that cell.
    known: AHashMap<Box<[u64]>, (Arc<Cluster>, Point)>,
    /// The cells of those objects. The catalog cannot forget one that is held here.
    weight: usize,
    /// What [`first_trial`] has said of a shape and a period. A replicator asks the same again and again.
    trials: AHashMap<(Cells, usize), Option<usize>>,
    key: Vec<u64>,
}

impl ShapeCache {
    pub fn in_universe(universe: &Universe) -> hashlife_core::Result<Self> {
        Ok(Self { catalog: Some(Catalog::for_universe(universe)?), ..Self::of_rule(universe.rule(), 0) })
    }

    /// One that costs nothing until it is asked.
    pub fn of_rule(rule: &Rule, memory: u64) -> Self {
        Self {
            rule: rule.clone(),
            blocks: BlockTable::of(rule),
            catalog: None,
            memory,
            known: AHashMap::new(),
            weight: 0,
            trials: AHashMap::new(),
            key: Vec::new(),
        }
    }

    pub fn catalog(&mut self) -> hashlife_core::Result<&mut Catalog> {
        let catalog = match self.catalog.take() {
            Some(catalog) => catalog,
            None => Catalog::for_universe(&Universe::builder(self.rule.clone()).memory_limit(self.memory).build()?)?,
        };
        Ok(self.catalog.insert(catalog))
    }

    /// The object that some runs are in `generation`, if it has a period of at most `period` when left alone.
    pub fn object(
        &mut self,
        runs: &[Run],
        generation: i64,
        period: usize,
        control: &Control,
    ) -> Result<Option<Placed>> {
        let start = |run: &Run| Point::new(i64::from(run.first) + i64::from(run.cells.trailing_zeros()), run.y.into());
        let mut filled = runs.iter().filter(|run| run.cells != 0).peekable();
        let Some(first) = filled.peek().map(|run| start(run)) else { return Ok(None) };
        self.key.clear();
        for run in filled {
            let Point { x, y } = start(run) - first;
            self.key.extend([(y << 32 | i64::from(x as u32)) as u64, run.cells >> run.cells.trailing_zeros()]);
        }
        if let Some((cluster, corner)) = self.known.get(&self.key[..]) {
            let placed = || Placed { cluster: Arc::clone(cluster), place: first + *corner, generation };
            return Ok((cluster.orbit.period() <= period).then(placed));
        }
        let cells = cells_of(runs);
        let Some(cluster) = self.cluster(&cells.normalized(), period, control)? else { return Ok(None) };
        let place = cells.corners().0;
        if self.known.len() == CAPACITY.0 || self.weight > CAPACITY.1 {
            self.known.clear();
            self.weight = 0;
        }
        if runs.len() <= MOST_RUNS {
            self.weight += cluster.orbit.weight();
            self.known.insert(self.key[..].into(), (Arc::clone(&cluster), place - first));
        }
        Ok(Some(Placed { cluster, place, generation }))
    }

    /// Asks the catalog for ever longer periods, unless the shape is exploding.
    fn cluster(&mut self, shape: &Cells, period: usize, control: &Control) -> Result<Option<Arc<Cluster>>> {
        if self.trials.len() == MOST_TRIALS {
            self.trials.clear();
        }
        // A catalog would begin with the same steps.
        let is_brief = period <= FIRST_PERIOD && self.catalog.is_some();
        let first = match self.blocks.as_ref().filter(|_| shape.len() <= SMALL && !is_brief) {
            Some(blocks) => {
                *self.trials.entry((shape.clone(), period)).or_insert_with(|| first_trial(shape, period, blocks))
            }
            None => Some(FIRST_PERIOD),
        };
        let Some(mut tried) = first else { return Ok(None) };
        let catalog = self.catalog()?;
        loop {
            let cluster = catalog.cluster(shape.clone(), tried.min(period), control)?;
            if cluster.is_some() || tried >= period {
                return Ok(cluster);
            }
            let later = control.memoized().advance(&shape.to_pattern(catalog.universe())?, tried)?;
            if later.is_empty() || later.population() > most_cells(shape).into() {
                return Ok(None);
            }
            tried *= 4;
        }
    }
}

/// A shape that has more cells than this at the end of a trial is exploding.
fn most_cells(shape: &Cells) -> usize {
    4 * shape.len() + SPARKS
}

/// The first period to ask the catalog for, unless the shape is no object. Most sparks fail the first two trials,
/// which cost less without a universe.
fn first_trial(shape: &Cells, period: usize, blocks: &BlockTable) -> Option<usize> {
    let (mut before, mut now, mut trial) = (None, Words::of(shape.points()), FIRST_PERIOD);
    for generation in 1..=4 * FIRST_PERIOD {
        let next = now.next(blocks, generation % 2 == 0);
        let population = next.population();
        if population == shape.len() && shape.shift_onto(&next.cells()).is_some() {
            break;
        } else if generation == period
            || before.as_ref() == Some(&next)
            || generation == trial && population > most_cells(shape)
        {
            return None;
        }
        (before, now, trial) = (Some(now), next, if generation == trial { 4 * trial } else { trial });
    }
    Some(trial)
}
