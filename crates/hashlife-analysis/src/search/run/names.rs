//! The objects in the shapes that a device finds.

use std::sync::Arc;

use ahash::AHashMap;
use hashlife_core::Reservation;

use super::sieve::AshShape;
use crate::Result;
use crate::cells::{Point, Run, cells_of};
use crate::search::settle::Tools;
use crate::step::Control;

/// The shapes that are kept, and about the bytes of each.
const CAPACITY: usize = 1 << 16;
const BYTES: usize = 256;
/// The generations in which a shape moves by its shift.
const ROUND: usize = 4;

/// What a shape is.
#[derive(Clone)]
pub(super) struct Objects {
    pub codes: Arc<[Arc<str>]>,
    pub population: usize,
}

/// A device meets rare shapes too fast for the catalog, which keeps all their phases and so soon forgets them.
pub(super) struct Names {
    known: AHashMap<AshShape, Option<Objects>>,
    memory: Reservation,
}

impl Names {
    pub fn new(memory: Reservation) -> Self {
        Self { known: AHashMap::new(), memory }
    }

    /// `None` if the shape alone does not do what is said of it.
    pub fn of(&mut self, shape: &AshShape, tools: &mut Tools, control: &Control) -> Result<Option<Objects>> {
        if let Some(objects) = self.known.get(shape) {
            return Ok(objects.clone());
        }
        let run = |(y, &row): (i32, &u32)| Run { y, first: 0, last: 31, cells: row.into() };
        let cells = cells_of(&Vec::from_iter((0..).zip(&shape.rows).map(run)));
        let (shift, catalog) = (Point::new(shape.shift[0].into(), shape.shift[1].into()), tools.shapes.catalog()?);
        let longest = if shift == Point::default() { AshShape::LONGEST_PERIOD as usize } else { ROUND };
        let cluster = catalog.cluster(cells.normalized(), longest, control)?.filter(|cluster| {
            let period = cluster.orbit.period();
            (longest != ROUND || ROUND.is_multiple_of(period))
                && cluster.orbit.shift * ROUND as i64 == shift * period as i64
        });
        let name = |cluster: Arc<_>| {
            let codes = catalog.apgcodes(&cluster, control)?.into();
            Result::<_>::Ok(Objects { codes, population: cluster.orbit.phases[0].len() })
        };
        let objects = cluster.map(name).transpose()?;
        if self.known.len() >= CAPACITY || self.memory.cover((self.known.len() + 1) * BYTES).is_err() {
            self.known.clear();
        }
        self.known.insert(shape.clone(), objects.clone());
        Ok(objects)
    }
}
