//! Guns, puffers and rakes: cells that are, one period on, the same cells and some more objects.
//!
//! The *body* is as small as will work alone. The newest outputs are run together with it for a whole period, back to
//! those that are clear of it and of the other streams for good. By induction that covers every later period.

use std::collections::BTreeMap;

use ahash::AHashSet;
use hashlife_core::{Pattern, Universe};

use super::Placed;
use super::envelope::envelope;
use super::meeting::meeting;
use super::sweep::Sweep;
use super::track::{Track, Velocity};
use crate::Result;
use crate::cells::{Cells, Point, for_each_cell};
use crate::control::Control;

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

    /// The copy of an output that is let go of so many periods later.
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

    fn with_outputs(&self, periods: i64) -> Cells {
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
