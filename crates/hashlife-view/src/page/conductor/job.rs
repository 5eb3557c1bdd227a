//! The one job that the playback has in hand: choosing it, giving it up, and taking in its result.

use std::sync::mpsc::Sender;
use std::time::Duration;

use hashlife_core::{BigUint, Budget, CancelToken, Rect, Stop};

use super::{Asker, Conductor, SessionEvent, Waiting, controls};
use crate::base::region;
use crate::model::document::{Document, Summary};
use crate::model::timeline::{NOTICEABLE, OUT_OF_MEMORY, Snapshot, Watcher};
use crate::page::message::{PageTask, Refusal, RunCommand, SelectCommand, refuse};
use crate::page::task::TaskOutput;

/// The time that a run has to end by itself before it gives way, so that keys that step and edit keep their order.
const GRACE: Duration = Duration::from_millis(20);

pub(super) struct JobInHand {
    pub activity: &'static str,
    /// The generation that it began at, and the furthest that it has completed.
    pub from: BigUint,
    pub reached: Option<BigUint>,
    pub kind: JobKind,
    /// Cancelled if it gave way to a command that is meant for the generation on the screen.
    gave_way: CancelToken,
}

pub(super) enum JobKind {
    /// To this generation.
    Run(BigUint),
    Analysis(Asker),
    Task(Asker),
}

pub(in crate::page) struct Done {
    result: Result<TaskOutput, Refusal>,
    summary: Summary,
    notes: Vec<String>,
}

struct Waypoints(Sender<SessionEvent>, CancelToken);

impl Watcher for Waypoints {
    fn see(&self, waypoint: &Snapshot) {
        let _ = self.0.send(SessionEvent::Reached(Box::new(waypoint.clone())));
    }

    fn takes_the_rest(&self) -> bool {
        !self.1.is_cancelled()
    }
}

impl Conductor {
    /// Whether the job in hand is one that gives way to other commands: a run or an analysis.
    fn gives_way(&self) -> bool {
        self.job.as_ref().is_some_and(|job| !matches!(job.kind, JobKind::Task(_)))
    }

    /// Gives up the job in hand, unless it is an edit that is over before anyone could have meant it.
    pub(super) fn stop_job(&self) {
        if self.gives_way() || self.playback.busy_for() > Some(NOTICEABLE) {
            self.playback.cancel();
        }
    }

    /// How long the job in hand may still keep a command waiting, if it is one that gives way and has yet to.
    pub(super) fn grace(&self) -> Option<Duration> {
        let busy = self.playback.busy_for().filter(|_| self.gives_way() && !self.playback.is_cancelled())?;
        Some(GRACE.saturating_sub(busy))
    }

    /// Carries out what is waiting, as far as the job in hand allows, or else starts a run if one is due.
    pub(super) fn dispatch(&mut self) {
        while self.queue.front().is_some_and(|next| self.may_start(next)) {
            match self.queue.pop_front() {
                Some(Waiting::Run(asker, command)) => {
                    let result = controls::obey(&mut self.playback.clock, command, &self.summary);
                    self.reply(asker, result.map(|()| TaskOutput::default()));
                    self.start_run();
                }
                Some(Waiting::Select(asker, command)) => {
                    self.select(command);
                    self.reply(asker, Ok(TaskOutput::default()));
                }
                Some(Waiting::Task(asker, task, payload)) => self.start_task(asker, task, payload),
                Some(Waiting::Summary(answer)) => drop(answer.send(self.summary.clone())),
                None => {}
            }
        }
        match (&self.job, self.queue.front()) {
            (Some(job), Some(next)) if self.grace() == Some(Duration::ZERO) => {
                if !matches!(next, Waiting::Run(..)) {
                    job.gave_way.cancel();
                }
                if !matches!(next, Waiting::Select(..) | Waiting::Summary(_)) {
                    self.stop_job();
                }
            }
            _ => self.start_run(),
        }
    }

    fn may_start(&self, next: &Waiting) -> bool {
        let Some(job) = &self.job else { return true };
        match (next, &job.kind) {
            (_, JobKind::Task(_)) | (Waiting::Task(..), _) => false,
            (Waiting::Select(..) | Waiting::Summary(_), _) => self.playback.busy_for() >= Some(GRACE),
            // The step in hand may be the very one that was too large, but a journey does not depend on the speed.
            (Waiting::Run(_, RunCommand::Faster | RunCommand::Slower | RunCommand::StepSize(_)), _) => {
                !self.playback.clock.is_playing
            }
            (Waiting::Run(..), _) => false,
        }
    }

    fn select(&mut self, command: SelectCommand) {
        self.is_reselected = true;
        let now = &self.summary.now;
        let grid = now.pattern.universe().rule().grid();
        self.summary.selection = match command {
            SelectCommand::Rect([x, y, width, height]) => {
                region::on_grid(grid, &Rect::new(x.0, y.0, width.0, height.0))
            }
            SelectCommand::All => now.bounds.clone(),
            SelectCommand::Nothing => None,
        };
    }

    fn start_run(&mut self) {
        let Some(seek) = self.playback.due() else { return };
        let goal = seek.goal(&self.summary.now.generation);
        self.start("Running", JobKind::Run(goal), move |document, budget, waypoints| {
            match document.seek(&seek, budget, waypoints).map_err(|error| (error.stop(), error)) {
                Ok(()) | Err((Some(Stop::Cancelled), _)) => Ok(TaskOutput::default()),
                Err((Some(_), _)) => refuse(format!("stopped: {OUT_OF_MEMORY}")),
                Err((None, error)) => Err(error.into()),
            }
        });
    }

    fn start_task(&mut self, asker: Asker, task: PageTask, payload: Vec<u8>) {
        if task.stops_the_clock() {
            self.playback.clock.stop();
        } else if matches!(task, PageTask::Draw { .. } | PageTask::Move { .. } | PageTask::Cut(_)) {
            self.playback.clock.hold(controls::STROKE_HOLD);
        }
        let kind = if matches!(task, PageTask::Identify) { JobKind::Analysis(asker) } else { JobKind::Task(asker) };
        let (tasks, step) = (self.tasks.clone(), self.playback.clock.step.clone());
        self.start(task.activity(), kind, move |document, budget, _| {
            budget.apply(|| tasks.perform(document, (task, payload), step))
        });
    }

    fn start(
        &mut self,
        activity: &'static str,
        kind: JobKind,
        work: impl FnOnce(&mut Document, &Budget, &Waypoints) -> Result<TaskOutput, Refusal> + Send + 'static,
    ) {
        let (gave_way, events) = (CancelToken::new(), self.events.clone());
        let waypoints = Waypoints(events.clone(), gave_way.clone());
        let selection = std::mem::take(&mut self.is_reselected).then(|| self.summary.selection.clone());
        self.playback.send(move |document, budget| {
            let budget =
                budget.on_progress(move |done| drop(events.send(SessionEvent::Progressed(done.generations.clone()))));
            selection.into_iter().for_each(|rect| document.select(rect));
            let result = work(document, &budget, &waypoints);
            Done { result, summary: document.summary(), notes: std::mem::take(&mut document.notes) }
        });
        let from = self.summary.now.generation.clone();
        self.job = Some(JobInHand { activity, from, reached: None, kind, gave_way });
    }

    pub(super) fn finish(&mut self, done: crate::Result<Done>) {
        let Some(job) = self.job.take() else { return };
        let was_cancelled = self.playback.is_cancelled();
        self.playback.answered();
        let Done { mut result, mut summary, notes } = done.unwrap_or_else(|crash| Done {
            result: Err(crash.into()),
            summary: self.summary.clone(),
            notes: Vec::new(),
        });
        if !matches!(job.kind, JobKind::Task(_)) {
            summary.selection = self.summary.selection.take();
        }
        self.start_afresh(&summary);
        if matches!(job.kind, JobKind::Task(_)) && summary.now.pattern != self.summary.now.pattern {
            self.shared.set_findings(None, &summary);
        }
        if let (Some(scribe), JobKind::Task(_)) = (&self.scribe, &job.kind) {
            scribe.keep(summary.drafts.all());
        }
        self.summary = summary;
        self.shared.show(&self.summary);
        if let Some(tasks) = result.as_mut().ok().and_then(|answer| answer.runner.take()) {
            self.shared.offer(&tasks.leftovers);
            self.tasks = tasks;
        }
        if let Some(findings) = result.as_mut().ok().and_then(|answer| answer.findings.take()) {
            self.shared.set_findings(Some(findings), &self.summary);
        }
        if result.is_err() && was_cancelled {
            result = refuse("cancelled");
        }
        if !notes.is_empty() {
            self.tell_all(|| Ok(TaskOutput { notes: notes.clone(), ..TaskOutput::default() }));
        }
        match (job.kind, result) {
            (JobKind::Task(asker) | JobKind::Analysis(asker), result) => self.reply(asker, result),
            (_, Err(Refusal(cause))) => {
                self.playback.clock.stop();
                self.tell_all(|| refuse(&cause));
            }
            (_, Ok(_)) => drop(self.playback.clock.goal.take_if(|goal| *goal == self.summary.now.generation)),
        }
    }

    pub(super) fn tell_all(&mut self, result: impl Fn() -> Result<TaskOutput, Refusal>) {
        for screen in Vec::from_iter(self.screens.keys().copied()) {
            self.reply(Asker(screen, None), result());
        }
    }
}
