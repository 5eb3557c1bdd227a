//! Remembers what each shape does, because ash is the same few objects over and over.

use std::sync::{Arc, OnceLock};

use ahash::AHashMap;
use hashlife_core::{Budget, Grid, Reservation, Universe};

use super::apgcode::apgcode;
use super::orbit::{Orbit, beat};
use super::separate::separate;
use super::track::Track;
use crate::Result;
use crate::cells::{Cells, Point};
use crate::step::{BlockTable, Control};

/// The catalog starts afresh at this weight, about its size in cells.
const CAPACITY: usize = 1 << 18;
/// The memory for trying the objects of a bounded grid on the plane.
const PLANE_MEMORY: u64 = 64 << 20;

/// Cells that are periodic when left alone: one object or several.
pub(crate) struct Cluster {
    pub orbit: Orbit,
    pub track: Track,
    /// Its objects, each in its canonical form. There are none if it is one such itself.
    parts: OnceLock<Vec<Placed>>,
    apgcodes: OnceLock<Vec<Arc<str>>>,
    envelope: OnceLock<Cells>,
}

impl Cluster {
    /// The places that it occupies in some phase of its first period.
    pub fn envelope(&self) -> &Cells {
        self.envelope.get_or_init(|| {
            let mut places: Vec<_> = self.orbit.phases.iter().flat_map(Cells::points).collect();
            places.sort_unstable();
            places.dedup();
            places.into_iter().map(|at| (at, 1)).collect()
        })
    }
}

/// A cluster that is in its first phase, at `place`, in `generation`.
#[derive(Clone)]
pub(crate) struct Placed {
    pub cluster: Arc<Cluster>,
    pub place: Point,
    pub generation: i64,
}

impl Placed {
    pub fn track(&self) -> Track {
        self.cluster.track.placed(self.place, self.generation)
    }

    pub fn cells_at(&self, generation: i64) -> impl Iterator<Item = (Point, u8)> + '_ {
        let (cells, shift) = self.cluster.orbit.locate(generation - self.generation);
        cells.iter().map(move |(at, state)| (at + shift + self.place, state))
    }

    /// A copy that is further on by `shift`, and later by `delay`.
    pub fn moved(&self, shift: Point, delay: i64) -> Self {
        Self { cluster: self.cluster.clone(), place: self.place + shift, generation: self.generation + delay }
    }
}

enum Entry {
    Periodic(Arc<Cluster>),
    NotWithin(usize),
}

/// The shapes met so far in one rule on the infinite plane. Its answers do not depend on what it has seen.
pub(crate) struct Catalog {
    universe: Universe,
    /// For stepping small shapes without the universe, if the rule allows.
    blocks: Option<BlockTable>,
    entries: AHashMap<Cells, Entry>,
    weight: usize,
    /// The clusters of the entries, and those that have been dropped from them and may still be in use.
    memory: Reservation,
    dropped: Vec<Arc<Cluster>>,
    dropped_weight: usize,
}

impl Catalog {
    pub fn for_universe(universe: &Universe) -> hashlife_core::Result<Self> {
        let memory = Budget::new().within(universe).reserve(0)?;
        let universe = match universe.rule() {
            rule if rule.grid().is_bounded() => {
                Universe::builder(rule.with_grid(Grid::default())).memory_limit(PLANE_MEMORY).build()?
            }
            _ => universe.clone(),
        };
        let blocks = BlockTable::of(universe.rule());
        Ok(Self {
            universe,
            blocks,
            entries: AHashMap::new(),
            weight: 0,
            memory,
            dropped: Vec::new(),
            dropped_weight: 0,
        })
    }

    pub fn universe(&self) -> &Universe {
        &self.universe
    }

    /// How far a cell sees.
    pub fn reach(&self) -> i64 {
        self.universe.rule().reach().into()
    }

    /// What `shape`, a normalized even generation, does alone, if its period is at most `period`.
    pub fn cluster(&mut self, shape: Cells, period: usize, control: &Control) -> Result<Option<Arc<Cluster>>> {
        match self.entries.get(&shape) {
            Some(Entry::Periodic(cluster)) => return Ok((cluster.orbit.period() <= period).then(|| cluster.clone())),
            Some(&Entry::NotWithin(tried)) if tried >= period => return Ok(None),
            _ => {}
        }
        control.poll(None)?;
        let beat = beat(self.universe.rule());
        let orbit = match self.blocks.as_ref().and_then(|blocks| Orbit::trace_small(&shape, period, blocks, beat)) {
            Some(orbit) => orbit,
            None => Orbit::trace(&shape.to_pattern(&self.universe)?, period, control)?,
        };
        self.remember(shape, orbit, period)
    }

    /// What some cells of an even generation do alone, if their period is at most `period`.
    pub fn place(
        &mut self,
        cells: &Cells,
        generation: i64,
        period: usize,
        control: &Control,
    ) -> Result<Option<Placed>> {
        let place = cells.anchor(self.universe.rule());
        Ok(self.cluster(cells.shifted(-place), period, control)?.map(|cluster| Placed { cluster, place, generation }))
    }

    fn remember(&mut self, shape: Cells, orbit: Option<Orbit>, tried: usize) -> Result<Option<Arc<Cluster>>> {
        let added = 16 + shape.len() + orbit.as_ref().map_or(0, Orbit::weight);
        if self.weight > CAPACITY || self.charge(added).is_err() {
            self.forget()?;
            self.charge(added)?;
        }
        self.weight += added;
        let cluster = orbit.map(|orbit| {
            let track = Track::of(&orbit, self.reach());
            Arc::new(Cluster {
                track,
                orbit,
                parts: OnceLock::new(),
                apgcodes: OnceLock::new(),
                envelope: OnceLock::new(),
            })
        });
        self.entries.insert(shape, cluster.clone().map_or(Entry::NotWithin(tried), Entry::Periodic));
        Ok(cluster)
    }

    fn charge(&mut self, added: usize) -> hashlife_core::Result<()> {
        self.memory.cover((self.dropped_weight + self.weight + added) * Cells::BYTES)
    }

    fn forget(&mut self) -> hashlife_core::Result<()> {
        for (_, entry) in std::mem::take(&mut self.entries) {
            if let Entry::Periodic(cluster) = entry {
                self.dropped.push(cluster);
            }
        }
        self.dropped.retain(|cluster| Arc::strong_count(cluster) > 1);
        (self.weight, self.dropped_weight) = (0, self.dropped.iter().map(|cluster| cluster.orbit.weight()).sum());
        self.memory.resize(0)
    }

    /// The single objects in a placed cluster, each in its canonical form.
    pub fn objects(&mut self, placed: &Placed, control: &Control) -> Result<Vec<Placed>> {
        let moved = |part: &Placed| part.moved(placed.place, placed.generation);
        Ok(match self.parts(&placed.cluster, control)? {
            [] => vec![placed.clone()],
            parts => parts.iter().map(moved).collect(),
        })
    }

    fn parts<'a>(&mut self, cluster: &'a Cluster, control: &Control) -> Result<&'a [Placed]> {
        if let Some(parts) = cluster.parts.get() {
            return Ok(parts);
        }
        let rule = self.universe.rule().clone();
        let mut orbits = Vec::new();
        match cluster.orbit.canonical(&rule) {
            (canonical, ..) if canonical.phases == cluster.orbit.phases => {
                drop(canonical);
                orbits.extend(
                    separate(&cluster.orbit, &self.universe, self.blocks.as_ref(), control)?.into_iter().flatten(),
                );
            }
            _ => orbits.push(cluster.orbit.clone()),
        }
        let mut parts = Vec::new();
        for orbit in orbits {
            control.poll(None)?;
            let (canonical, place, generation) = orbit.canonical(&rule);
            drop(orbit);
            let cluster = match self.entries.get(&canonical.phases[0]) {
                Some(Entry::Periodic(known)) => known.clone(),
                _ => self.remember(canonical.phases[0].clone(), Some(canonical), 0)?.expect("an orbit makes a cluster"),
            };
            parts.extend(self.objects(&Placed { cluster, place, generation }, control)?);
        }
        Ok(cluster.parts.get_or_init(|| parts))
    }

    /// The apgcode of each object in a cluster.
    pub fn apgcodes<'a>(&mut self, cluster: &'a Cluster, control: &Control) -> Result<&'a [Arc<str>]> {
        if let Some(codes) = cluster.apgcodes.get() {
            return Ok(codes);
        }
        let mut codes = Vec::new();
        for part in self.parts(cluster, control)? {
            codes.extend_from_slice(self.apgcodes(&part.cluster, control)?);
        }
        if codes.is_empty() {
            codes.push(apgcode(&cluster.orbit, &self.universe)?.into());
        }
        Ok(cluster.apgcodes.get_or_init(|| codes))
    }
}
