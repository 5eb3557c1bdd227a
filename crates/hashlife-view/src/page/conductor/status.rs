//! The parts of an update that all screens share. Those that are large are worked out only when they change.

use std::sync::Arc;
use std::time::{Duration, Instant};

use hashlife_core::{BigUint, Rule};
use num_traits::ToPrimitive;
use serde_json::{Value, json};

use super::TICK;
use super::job::{Job, NOTICEABLE};
use crate::model::clock::Clock;
use crate::model::document::Summary;
use crate::page::message::rect;
use crate::page::report::{self, Chart};
use crate::page::screen::Parts;

pub(super) struct Status {
    about: (Rule, Arc<Value>),
    chart: Chart,
    /// The chart as it was last drawn and when, and whether it has changed since.
    drawn: (Arc<Value>, Option<Instant>),
    is_behind: bool,
    /// With the generation that they are of. They hold from then on, until an edit.
    findings: (BigUint, Arc<Value>),
}

fn about(summary: &Summary) -> (Rule, Arc<Value>) {
    let rule = summary.now.pattern.universe().rule();
    (rule.clone(), report::about(&summary.metadata, rule).into())
}

impl Status {
    pub fn new(summary: &Summary) -> Self {
        let (chart, drawn, findings) = Default::default();
        let mut status = Self { about: about(summary), chart, drawn, is_behind: false, findings };
        status.show(summary);
        status
    }

    pub fn show(&mut self, summary: &Summary) {
        if self.about.0 != *summary.now.pattern.universe().rule() {
            self.about = about(summary);
        }
        if summary.now.generation < self.findings.0 {
            self.forget_findings();
        }
        self.chart.add(&summary.now);
        self.is_behind = true;
    }

    pub fn found(&mut self, findings: Arc<Value>, summary: &Summary) {
        self.findings = (summary.now.generation.clone(), findings);
    }

    pub fn forget_findings(&mut self) {
        self.findings = Default::default();
    }

    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    pub fn parts(&mut self, summary: &Summary, clock: &Clock, job: Option<(&Job, Duration)>) -> Parts {
        if self.is_behind && self.drawn.1.is_none_or(|then| then.elapsed() >= TICK) {
            (self.drawn, self.is_behind) = ((self.chart.to_json().into(), Some(Instant::now())), false);
        }
        let now = &summary.now;
        let status = json!({
            "generation": now.generation.to_string(),
            "population": now.population.to_string(),
            "bounds": now.bounds.as_ref().map(rect),
            "fate": now.periodicity.as_ref().map(ToString::to_string),
            "selection": summary.selection.as_ref().map(rect),
            "atStart": now.generation == summary.start,
            "canUndo": summary.can_undo,
            "canRedo": summary.can_redo,
            "isEdited": summary.is_edited,
            "isPlaying": clock.is_playing,
            "step": clock.step.to_string(),
            "rate": clock.rate() as u32,
            "job": job.filter(|job| job.1 > NOTICEABLE).map(progress),
        });
        let (about, chart, findings) = (self.about.1.clone(), self.drawn.0.clone(), self.findings.1.clone());
        [("about", about), ("status", status.into()), ("chart", chart), ("findings", findings)]
    }
}

fn progress((job, busy): (&Job, Duration)) -> Value {
    let ends = job.goal().zip(job.reached.as_ref()).filter(|(goal, at)| **goal > job.from && **at >= job.from);
    json!({
        "activity": job.activity,
        "seconds": busy.as_secs(),
        "goal": job.goal().map(ToString::to_string),
        "reached": ends.map(|(_, reached)| reached.to_string()),
        "percent": ends.and_then(|(goal, reached)| ((reached - &job.from) * 100u32 / (goal - &job.from)).to_u32()),
    })
}
