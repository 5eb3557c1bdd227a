//! The proof of a gun, a puffer or a rake.
//!
//! The *body* is as small as will work alone. The newest outputs are run together with it for a whole period, back to
//! those that are clear of it and of the other streams for good. By induction that covers every later period.

use std::collections::BTreeMap;

use ahash::AHashSet;
use hashlife_core::{Pattern, Universe};

use super::machine::Machine;
use super::meeting::meeting;
use super::sweep::Sweep;
use crate::Result;
use crate::cells::{Cells, Point, for_each_cell};
use crate::object::{Placed, Track, Velocity};
use crate::step::{Control, envelope};

impl Machine {
    /// Proves a machine from `cells` that seem to gain `outputs` in a period. It must be part of `whole`.
    pub(super) fn prove(
        (cells, generation): (&Cells, i64),
        (period, shift): (usize, Point),
        outputs: Vec<Placed>,
        whole: &Cells,
        universe: &Universe,
        control: &Control,
    ) -> Result<Option<Self>> {
        let track = Track::new(Velocity::new(shift, period));
        if outputs.is_empty() || outputs.iter().any(|output| output.cluster.track.velocity == track.velocity) {
            return Ok(None);
        }
        let (body, populations) = (cells.clone(), Vec::new());
        let mut machine =
            Self { body, generation, period, shift, outputs, populations, track, envelope: None, nearby: 0 };
        machine.trim();
        // What looks like a finished output may still have a part to play. It then goes back into the body.
        for doubling in 0.. {
            match machine.holds(whole, universe, control)? {
                Some(true) => return Ok(Some(machine)),
                Some(false) => (0..1 << (doubling / 2)).for_each(|_| machine.take_back()),
                None => break,
            }
        }
        Ok(None)
    }

    /// Takes ever younger copies of each output from the body.
    fn trim(&mut self) {
        let mut body: AHashSet<_> = self.body.iter().collect();
        for stream in 0..self.outputs.len() {
            loop {
                let younger = self.output(&self.outputs[stream], 1);
                if !younger.cells_at(self.generation).all(|cell| body.contains(&cell)) {
                    break;
                }
                younger.cells_at(self.generation).for_each(|cell| _ = body.remove(&cell));
                self.outputs[stream] = younger;
            }
        }
        self.body = body.into_iter().collect();
    }

    fn take_back(&mut self) {
        self.body = self.with_outputs(1);
        self.outputs = self.outputs.iter().map(|output| self.output(output, -1)).collect();
    }

    /// Whether the proof goes through with this body, or `None` if it will with no larger one either.
    fn holds(&mut self, whole: &Cells, universe: &Universe, control: &Control) -> Result<Option<bool>> {
        let gains_one = |machine: &Self, periods: i64| -> Result<Option<bool>> {
            let cells = machine.with_outputs(periods);
            if cells.len() > whole.len() || !cells.is_part_of(whole) {
                return Ok(None);
            }
            let later = Cells::of(&control.advance(&cells.to_pattern(universe)?, machine.period)?);
            Ok(Some(later == Some(machine.with_outputs(periods + 1).shifted(machine.shift))))
        };
        for periods in [0, 1] {
            if let verdict @ (None | Some(false)) = gains_one(self, periods)? {
                return Ok(verdict);
            }
        }
        let body = self.body.to_pattern(universe)?;
        self.measure(&body, control)?;
        let Some(nearby) = self.periods_to_clear(control)?.filter(|&nearby| nearby <= whole.len() as i64) else {
            return Ok(None);
        };
        self.nearby = nearby;
        if let verdict @ (None | Some(false)) = gains_one(self, nearby)? {
            return Ok(verdict);
        }

        let mut convoys = BTreeMap::<_, Vec<_>>::new();
        self.nearby_outputs().for_each(|output| convoys.entry(output.cluster.track.velocity).or_default().push(output));
        // The body, and the outputs of each velocity, which are first shown to run alone as their sum.
        let mut parts = vec![control.cursor(&body, 0u8)];
        for convoy in convoys.values() {
            if meeting(convoy, &[], self.generation, universe, control)?.is_some() {
                return Ok(None);
            }
            let cells: Cells = convoy.iter().flat_map(|output| output.cells_at(self.generation)).collect();
            parts.push(control.cursor(&cells.to_pattern(universe)?, 0u8));
        }
        let mut together = control.cursor(&self.cells().to_pattern(universe)?, 0u8);
        for _ in 0..self.period {
            let now = together.advance(1u8)?;
            let (mut sum, mut population) = (parts[0].advance(1u8)?.clone(), parts[0].pattern().population());
            for part in &mut parts[1..] {
                sum = sum.union(part.advance(1u8)?)?;
                population += part.pattern().population();
            }
            if sum != *now || population != now.population() {
                return Ok(Some(false));
            }
        }
        if !self.track.is_moving() {
            self.envelope = envelope(&body, self.period, control)?;
        }
        Ok(Some(true))
    }

    /// Finds the body's track and populations.
    fn measure(&mut self, body: &Pattern, control: &Control) -> Result<()> {
        let (mut track, reach) = (Track::new(self.track.velocity), body.universe().rule().reach().into());
        let mut cursor = control.cursor(body, 0u8);
        self.populations.clear();
        for phase in 0..self.period {
            let mut population = 0;
            for_each_cell(cursor.seek(&phase.into())?, |at, _| {
                track.hold(at, self.generation + phase as i64, reach);
                population += 1;
            });
            self.populations.push(population);
        }
        self.outputs.iter().for_each(|output| track.include(&output.track(), self.generation));
        self.track = track;
        Ok(())
    }

    /// The periods that an output takes to get clear of the body, and of the streams of other velocities, for good.
    fn periods_to_clear(&self, control: &Control) -> Result<Option<i64>> {
        let (source, start) = (self.track.velocity, self.generation);
        let mut last = start as f64;
        for output in self.outputs.iter().map(Placed::track) {
            control.poll(None)?;
            let others = self.outputs.iter().filter(|other| other.cluster.track.velocity != output.velocity);
            let crossings = others.filter_map(|other| {
                Sweep { track: other.track(), source, start }.encounter(&Sweep::single(output, start))
            });
            last = crossings.chain(output.encounter(&self.track)).fold(last, |last, time| last.max(time.1));
        }
        Ok((last < 1e18).then(|| (last - start as f64) as i64 / self.period as i64 + 1))
    }
}
