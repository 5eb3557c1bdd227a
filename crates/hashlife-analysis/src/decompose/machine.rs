//! Guns, puffers and rakes: cells that are, one period on, the same cells and some more objects.

use hashlife_core::Universe;

use super::sweep::Sweep;
use crate::Result;
use crate::cells::{Cells, Point};
use crate::object::{Placed, Track};
use crate::step::Control;

/// A gun if it stays in place, and otherwise a puffer or a rake.
pub(crate) struct Machine {
    /// Its cells in `generation`, without its outputs.
    pub body: Cells,
    pub generation: i64,
    pub period: usize,
    pub shift: Point,
    /// The objects that the body has just let go of in `generation`.
    pub outputs: Vec<Placed>,
    /// The body's population in each generation of a period.
    pub populations: Vec<usize>,
    /// It holds the body, and each output as it is let go of.
    pub track: Track,
    /// The places that a gun's body ever occupies.
    pub(super) envelope: Option<Cells>,
    /// How many periods' outputs are still near.
    pub nearby: i64,
}

impl Machine {
    /// The copy of an output that is let go of `periods` later.
    pub fn output(&self, output: &Placed, periods: i64) -> Placed {
        output.moved(self.shift * periods, self.period as i64 * periods)
    }

    fn outputs_of(&self, periods: i64) -> impl Iterator<Item = Placed> + '_ {
        (0..periods).flat_map(move |age| self.outputs.iter().map(move |output| self.output(output, -age)))
    }

    /// The outputs that exist in its generation and count as part of it.
    pub fn nearby_outputs(&self) -> impl Iterator<Item = Placed> + '_ {
        self.outputs_of(self.nearby)
    }

    /// The outputs that are still to come, in the order of [`Self::outputs`].
    pub fn streams(&self) -> impl Iterator<Item = Sweep> + '_ {
        let (source, start) = (self.track.velocity, self.generation + self.period as i64);
        self.outputs.iter().map(move |output| Sweep { track: self.output(output, 1).track(), source, start })
    }

    /// The body and the nearby outputs.
    pub fn cells(&self) -> Cells {
        self.with_outputs(self.nearby)
    }

    pub(super) fn with_outputs(&self, periods: i64) -> Cells {
        let mut cells: Vec<_> = self.body.iter().collect();
        self.outputs_of(periods).for_each(|output| cells.extend(output.cells_at(self.generation)));
        cells.into_iter().collect()
    }

    /// Its least period as an observer sees it, and the outputs of one such. In a rule `A|B` they can be half of its own.
    pub fn visible(&self, universe: &Universe, control: &Control) -> Result<(usize, Vec<Placed>)> {
        let (half, shift) = (self.period / 2, Point::new(self.shift.x / 2, self.shift.y / 2));
        let whole = Ok((self.period, self.outputs.clone()));
        if !universe.rule().hides_its_phase() || half % 2 == 0 || shift * 2 != self.shift {
            return whole;
        }
        let start = self.cells().to_pattern(universe)?;
        let (mut body, mut later) =
            (control.cursor(&self.body.to_pattern(universe)?, 0u8), control.cursor(&start, 0u8));
        later.advance(self.period + half)?;
        for _ in 0..self.period {
            let [body, later] = [body.advance(1u8)?, later.advance(1u8)?].map(|now| Cells::of(now).unwrap_or_default());
            if !body.shifted(self.shift + shift).is_part_of(&later) {
                return whole;
            }
        }
        // Each output has a twin, which runs as it does half a period later, in some lap.
        let follows = |first: &Placed, twin: &Placed| {
            let at = |object: &Placed, t: i64| Cells::from_iter(object.cells_at(self.generation + t));
            let phases = first.cluster.orbit.period() as i64;
            let runs_so = |twin: Placed| (0..phases).all(|t| at(&twin, t + half as i64) == at(first, t).shifted(shift));
            (-self.nearby - 2..=self.nearby + 2).map(|laps| self.output(twin, laps)).any(runs_so)
        };
        let (mut rest, mut firsts) = (self.outputs.clone(), Vec::new());
        while let Some(first) = rest.pop() {
            let Some(twin) = rest.iter().position(|twin| follows(&first, twin)) else { return whole };
            rest.swap_remove(twin);
            firsts.push(first);
        }
        Ok((half, firsts))
    }
}
