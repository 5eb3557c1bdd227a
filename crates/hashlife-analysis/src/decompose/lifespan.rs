//! The generation from which a pattern is exactly its ash, with each object run backwards on its own.

use std::collections::BTreeSet;

use hashlife_core::Pattern;

use super::ash::Ash;
use crate::Result;
use crate::cells::Cells;
use crate::step::Control;

impl Ash {
    /// The lifespan of what led to this ash and was `start` in generation `from`, if that is not past, and the
    /// pattern then.
    pub fn lifespan(&self, mut from: u64, start: &Pattern, control: &Control) -> Result<(u64, Pattern)> {
        let (mut pattern, control) = (start.clone(), &control.memoized());
        loop {
            let end = self.generation as u64;
            (from, pattern) =
                control.bisect(from, pattern, end, |generation, now| Ok(self.matches(generation, now)))?;
            // Objects can brush past each other, make a spark and go on unharmed, which bisection steps over.
            match self.last_disturbance(from, &pattern, control)? {
                Some(later) => (from, pattern) = later,
                None => return Ok((from, pattern)),
            }
        }
    }

    fn matches(&self, generation: u64, pattern: &Pattern) -> bool {
        let cells = || self.objects.iter().flat_map(|object| object.cells_at(generation as i64));
        pattern.population() == cells().count().into() && Cells::of(pattern) == Some(cells().collect())
    }

    /// The last generation after `from` that differs from the ash. Only close passes can cause one.
    fn last_disturbance(&self, from: u64, pattern: &Pattern, control: &Control) -> Result<Option<(u64, Pattern)>> {
        if from == self.generation as u64 {
            return Ok(None);
        }
        let mut times = BTreeSet::new();
        self.index().passes((from as f64 - 2.0, self.generation as f64), control, |_, _, (first, last), _| {
            times.insert((first as u64, (last as u64).saturating_add(2)));
        })?;
        let (mut generation, mut now) = (from, pattern.clone());
        let mut found = None;
        for (first, last) in times {
            for next in first.max(generation + 1)..=last.min(self.generation as u64) {
                (now, generation) = (control.advance(&now, next - generation)?, next);
                if !self.matches(generation, &now) {
                    found = Some((generation, now.clone()));
                }
            }
        }
        Ok(found)
    }
}
