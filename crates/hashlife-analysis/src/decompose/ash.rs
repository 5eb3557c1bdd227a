//! Periodic objects in their places.

use hashlife_core::Pattern;
use num_integer::Integer;

use super::index::Index;
use super::split::clusters;
use crate::Result;
use crate::object::{Catalog, Census, Placed, Track, Velocity};
use crate::step::Control;

/// The periodic objects of a pattern, from `generation` on.
pub(crate) struct Ash {
    pub generation: i64,
    pub objects: Vec<Placed>,
}

impl Ash {
    /// The clusters that `pattern`, an even generation, is for `window` generations, if none has a longer period.
    pub fn passing(
        pattern: &Pattern,
        generation: i64,
        window: usize,
        catalog: &mut Catalog,
        control: &Control,
    ) -> Result<Option<Self>> {
        let Some(mut clusters) = clusters(pattern, window, control)? else { return Ok(None) };
        clusters.sort_by_key(|cells| std::cmp::Reverse(cells.len()));
        let mut objects = Vec::with_capacity(clusters.len());
        for cells in clusters {
            let Some(object) = catalog.place(&cells, generation, window, control)? else { return Ok(None) };
            objects.push(object);
        }
        Ok(Some(Self { generation, objects }))
    }

    /// Whether no two objects ever meet, given that they keep off each other's ground for `window` generations.
    pub fn stays_apart(&self, window: usize) -> bool {
        let moving: Vec<_> = self.objects.iter().filter(|object| object.cluster.track.is_moving()).collect();
        let (index, mut is_apart) = (Index::new(moving.iter().map(|ship| ship.track()).collect()), true);
        let watched = (self.generation + window as i64 - 2) as f64;
        // As a rule, all spaceships have left the rest behind.
        let mut rest = Track::new(Velocity::REST);
        self.objects
            .iter()
            .filter(|object| !object.cluster.track.is_moving())
            .for_each(|object| rest.include(&object.track(), 0));
        let is_among = moving.iter().any(|ship| rest.encounter(&ship.track()).is_some_and(|(_, last)| last > watched));
        for object in self.objects.iter().filter(|object| is_among || object.cluster.track.is_moving()) {
            let (own, period) = (object.track(), object.cluster.orbit.period());
            index.search(|track, leaf| {
                let is_near = own.encounter(track).is_some_and(|(_, last)| last > watched);
                if let Some(ship) = leaf.map(|leaf| moving[leaf]).filter(|&ship| is_near && !std::ptr::eq(ship, object))
                {
                    is_apart &= track.velocity == own.velocity && period.lcm(&ship.cluster.orbit.period()) <= window;
                }
                is_near && is_apart
            });
        }
        is_apart
    }

    pub(super) fn index(&self) -> Index {
        Index::new(self.objects.iter().map(Placed::track).collect())
    }

    pub fn census(&self, catalog: &mut Catalog, control: &Control) -> Result<Census> {
        let mut census = Census::default();
        for object in &self.objects {
            control.poll(None)?;
            catalog.apgcodes(&object.cluster, control)?.iter().for_each(|code| census.add(code, 1));
        }
        Ok(census)
    }
}
