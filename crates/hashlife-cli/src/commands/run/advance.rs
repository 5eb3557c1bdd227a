//! Takes a pattern to its goal for `run`, with the progress bar and the checkpoints on the way.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use hashlife_analysis::{Condition, Outcome, Until};
use hashlife_core::{BigUint, Engine, Pattern, Runner, Stop};
use hashlife_gpu::Gpu;
use hashlife_io::PatternFile;

use super::checkpoint::Checkpoint;
use crate::arguments::Limits;
use crate::output::Bar;
use crate::process::{Failure, Result, Status, interrupt, stdio};
use hashlife_view::numbers::grouped;

/// The `stop` of a run that ended because its checkpoint could not be saved.
const UNSAVED: &str = "checkpoint-failed";

/// A run to be made.
pub struct RunPlan<'a> {
    pub limits: &'a Limits,
    pub gpu: &'a Gpu,
    /// The generation to stop at.
    pub goal: Option<BigUint>,
    /// A hint for skipping ahead.
    pub period: Option<&'a BigUint>,
    /// What to stop at sooner.
    pub until: Option<&'a Condition>,
    /// With the time between saves.
    pub checkpoint: Option<(&'a Checkpoint, Duration)>,
    pub show_progress: bool,
}

/// Where a run got to, and why it went no further.
pub struct RunResult {
    /// The last generation that was completed.
    pub file: PatternFile,
    /// The report's `stop`.
    pub stop: &'static str,
    /// After a wait for a condition, whether its outcome is certain.
    pub proved: Option<bool>,
    pub status: Status,
    pub engine: Engine,
    /// Why a checkpoint could not be saved. A run stops at once for that, so that no more work is at risk.
    pub unsaved: Option<Failure>,
}

impl RunPlan<'_> {
    /// Runs `file`, or goes on from its checkpoint.
    pub fn execute(&self, mut file: PatternFile) -> Result<RunResult> {
        let Some(saved) = self.resume(&file)? else { return self.execute_from(file) };
        // Stability shows only some time after it sets in, so a checkpoint may lie beyond the lifespan.
        let origin = (self.until == Some(&Condition::Stable)).then(|| file.clone());
        (file.pattern, file.generation) = (saved.pattern, saved.generation.clone());
        let ending = self.execute_from(file)?;
        match origin {
            Some(origin) if ending.stop == Condition::Stable.name() && ending.file.generation == saved.generation => {
                stdio::note("the pattern was already stable there; looking for when that began");
                RunPlan { checkpoint: None, goal: self.goal.clone(), ..*self }.execute_from(origin)
            }
            _ => Ok(ending),
        }
    }

    fn resume(&self, origin: &PatternFile) -> Result<Option<PatternFile>> {
        let Some((checkpoint, _)) = self.checkpoint else { return Ok(None) };
        let Some(saved) = checkpoint.resume(&origin.pattern)? else { return Ok(None) };
        let generation = grouped(&saved.generation);
        if let Some(goal) = self.goal.as_ref().filter(|&goal| *goal < saved.generation) {
            return Err(checkpoint.refusal(format_args!("is at generation {generation}, past {}", grouped(goal))));
        }
        stdio::note(format_args!("resuming from {} at generation {generation}", checkpoint.path().display()));
        Ok(Some(saved))
    }

    fn execute_from(&self, file: PatternFile) -> Result<RunResult> {
        let distance = self.goal.as_ref().map(|goal| goal - &file.generation);
        let bar = if self.show_progress { Bar::new(file.generation.clone(), self.goal.clone()) } else { Bar::hidden() };
        match self.until {
            Some(condition) => self.wait(file, condition, distance, &bar),
            None => self.jump(file, distance.unwrap_or_default(), &bar),
        }
    }

    fn jump(&self, mut file: PatternFile, distance: BigUint, bar: &Bar) -> Result<RunResult> {
        let start = file.generation.clone();
        let unsaved = Cell::new(None);
        let mut runner = Runner::new(&file.pattern).engine(self.limits.engine).budget(&bar.watch(self.limits.budget()));
        runner = self.period.into_iter().cloned().fold(runner.device(self.gpu.device()), Runner::period);
        // The first generation would otherwise occupy memory for the whole run.
        file.pattern = file.pattern.universe().empty();
        if let Some((checkpoint, interval)) = self.checkpoint {
            runner = runner.every(interval, |pattern: &Pattern, done: &BigUint| {
                let Err(failure) = checkpoint.save(pattern, &start + done) else { return ControlFlow::Continue(()) };
                unsaved.set(Some(failure));
                ControlFlow::Break(())
            });
        }
        let stop = runner.advance(distance)?;
        (file.pattern, file.generation) = (runner.pattern().clone(), &start + runner.generations());
        let engine = runner.engine_in_use();
        let is_refuted = |period: &&BigUint| {
            runner.generations() > *period
                && runner.cycle().is_none_or(|cycle| *period % &cycle.period != BigUint::ZERO)
        };
        if let Some(period) = self.period.filter(is_refuted) {
            stdio::warning(format_args!(
                "the pattern does not come back after {} generations, so --period was not used",
                grouped(period)
            ));
        }
        // Saving needs the memory that the engine's own state holds.
        drop(runner);
        let unsaved = unsaved.take();
        let name = if unsaved.is_some() { UNSAVED } else { stop.name() };
        let unsaved = unsaved.or_else(|| self.save(&file.pattern, file.generation.clone()).err());
        Ok(RunResult { file, stop: name, proved: None, status: stop.into(), engine, unsaved })
    }

    /// Only generations that the search has cleared go into the checkpoint: it may have looked further ahead.
    fn wait(
        &self,
        mut file: PatternFile,
        condition: &Condition,
        limit: Option<BigUint>,
        bar: &Bar,
    ) -> Result<RunResult> {
        let (mut cleared, mut saved_at, mut unsaved) = (None, Instant::now(), None);
        let mut until = limit.into_iter().fold(Until::new(condition.clone()), Until::limit);
        if let Some((_, interval)) = self.checkpoint {
            let (start, cleared, saved_at, unsaved) = (&file.generation, &mut cleared, &mut saved_at, &mut unsaved);
            until = until.on_cleared(move |pattern, done| {
                *cleared = Some((pattern.clone(), start + done));
                if saved_at.elapsed() >= interval && unsaved.is_none() {
                    *unsaved = self.save(pattern, start + done).inspect_err(|_| interrupt::token().cancel()).err();
                    (*cleared, *saved_at) = (None, Instant::now());
                }
            });
        }
        let control = self.limits.control(bar.watch(self.limits.budget().within(file.pattern.universe())));
        let reached = until.run(&file.pattern, &control)?;
        let was_stopped = unsaved.is_some();
        let unsaved = unsaved.or_else(|| cleared.and_then(|(pattern, at)| self.save(&pattern, at).err()));
        file.pattern = reached.pattern;
        file.generation += reached.generations;
        let (stop, status) = match reached.outcome {
            Outcome::Met => (condition.name(), Status::Done),
            Outcome::Never => ("never", Status::No),
            Outcome::Undecided => ("undecided", Status::Stopped),
            Outcome::Stopped(Stop::Cancelled) if was_stopped => (UNSAVED, Status::BadInput),
            Outcome::Stopped(stop) => (stop.name(), stop.into()),
            _ => (Stop::Done.name(), Status::Done),
        };
        Ok(RunResult { file, stop, proved: Some(reached.proved), status, engine: self.limits.engine, unsaved })
    }

    fn save(&self, pattern: &Pattern, generation: BigUint) -> Result<()> {
        self.checkpoint.map_or(Ok(()), |(checkpoint, _)| checkpoint.save(pattern, generation))
    }
}
