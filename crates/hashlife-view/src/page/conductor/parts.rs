//! What all screens are told alike. The parts that are large are worked out only when they change.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use hashlife_core::{BigUint, Rule};
use hashlife_io::{Metadata, Reader};
use num_traits::ToPrimitive;

use super::TICK;
use super::job::{JobInHand, JobKind, NOTICEABLE};
use crate::model::clock::Clock;
use crate::model::document::Summary;
use crate::page::MemoryShares;
use crate::page::message::{About, Classic, Findings, JobProgress, PageMessage, PageStatus, PopulationChart, Update};

const MOST_COMMENT_CHARS: usize = 1 << 16;
const CHART_POINTS: usize = 300;
/// The chart's own units along each axis.
const CHART_SIZE: u32 = 1000;

pub(super) fn hello(shares: MemoryShares) -> PageMessage {
    let builtins = hashlife_io::builtins().iter().filter_map(|builtin| {
        let file = Reader::new().memory_limit(2 << 20).read_text(builtin.text()).ok()?;
        let (name, about) = (file.metadata.name, file.metadata.comments.into_iter().next());
        Some(Classic { key: builtin.name(), name, about, cells: crate::to_text(&file.pattern, 128, 128) })
    });
    PageMessage::Hello { upload: shares.upload, too_large: shares.too_large(), builtins: builtins.collect() }
}

#[derive(Default)]
pub(super) struct SharedParts {
    parts: Update,
    /// The rule that `parts` is about.
    rule: Option<Rule>,
    /// The generations that were shown last, with their populations.
    populations: VecDeque<(BigUint, BigUint)>,
    /// When the chart was last drawn, and whether it has changed since.
    drawn_at: Option<Instant>,
    pub is_behind: bool,
    /// The generation that the findings are of. They hold from then on, until an edit.
    found_at: BigUint,
}

impl SharedParts {
    pub fn new(summary: &Summary) -> Self {
        let mut shared = Self::default();
        shared.set_findings(None, summary);
        shared.show(summary);
        shared
    }

    pub fn show(&mut self, summary: &Summary) {
        let (now, rule) = (&summary.now, summary.now.pattern.universe().rule());
        if self.rule.as_ref() != Some(rule) {
            (self.rule, self.parts.about) = (Some(rule.clone()), Some(about(&summary.metadata, rule).into()));
        }
        if now.generation < self.found_at {
            self.set_findings(None, summary);
        }
        self.populations.truncate(self.populations.partition_point(|point| point.0 < now.generation));
        self.populations.push_back((now.generation.clone(), now.population.clone()));
        self.populations.drain(..self.populations.len().saturating_sub(CHART_POINTS));
        self.is_behind = true;
    }

    pub fn set_findings(&mut self, findings: Option<Findings>, summary: &Summary) {
        (self.parts.findings, self.found_at) = (Some(findings.map(Arc::new)), summary.now.generation.clone());
    }

    /// All parts but the frame. `job` is the one in hand, with the time that it has taken.
    pub fn parts(&mut self, summary: &Summary, clock: &Clock, job: Option<(&JobInHand, Duration)>) -> &Update {
        if self.is_behind && self.drawn_at.is_none_or(|then| then.elapsed() >= TICK) {
            self.parts.chart = chart(self.populations.make_contiguous()).map(Arc::new);
            (self.drawn_at, self.is_behind) = (Some(Instant::now()), false);
        }
        let now = &summary.now;
        self.parts.status = Some(Arc::new(PageStatus {
            generation: now.generation.to_string(),
            population: now.population.to_string(),
            bounds: now.bounds.as_ref().map(Into::into),
            fate: now.periodicity.as_ref().map(ToString::to_string),
            selection: summary.selection.as_ref().map(Into::into),
            at_start: now.generation == summary.start,
            can_undo: summary.can_undo,
            can_redo: summary.can_redo,
            is_edited: summary.is_edited,
            is_playing: clock.is_playing,
            step: clock.step.to_string(),
            rate: clock.rate() as u32,
            job: job.filter(|job| job.1 > NOTICEABLE).map(progress),
        }));
        &self.parts
    }
}

fn about(metadata: &Metadata, rule: &Rule) -> About {
    let mut comments = metadata.comments.join("\n");
    if let Some((end, _)) = comments.char_indices().nth(MOST_COMMENT_CHARS) {
        comments.replace_range(end.., "…");
    }
    About {
        name: metadata.name.clone(),
        author: metadata.author.clone(),
        comments,
        rule: rule.to_string(),
        colors: (0..rule.states()).map(|state| rule.color(state as u8)).collect(),
        states: (0..rule.states()).map(|state| rule.state_name(state as u8).map(Into::into)).collect(),
        grid: [rule.grid().columns(), rule.grid().rows()].map(|side| side.map(|side| [side.start, side.end])),
    }
}

fn chart(samples: &[(BigUint, BigUint)]) -> Option<PopulationChart> {
    let populations = || samples.iter().map(|sample| &sample.1);
    let (first, last) = (&samples.first()?.0, &samples.last()?.0);
    let (low, high) = (populations().min()?, populations().max()?);
    let along = |value: &BigUint, low: &BigUint, high: &BigUint| match high > low {
        true => ((value - low) * CHART_SIZE / (high - low)).to_u32().unwrap_or(CHART_SIZE),
        false => CHART_SIZE / 2,
    };
    let points = samples.iter().map(|sample| [along(&sample.0, first, last), along(&sample.1, low, high)]).collect();
    let [first, last, low, high] = [first, last, low, high].map(ToString::to_string);
    Some(PopulationChart { first, last, low, high, points })
}

fn progress((job, busy): (&JobInHand, Duration)) -> JobProgress {
    let goal = if let JobKind::Run(goal) = &job.kind { Some(goal) } else { None };
    let ends = goal.zip(job.reached.as_ref()).filter(|(goal, at)| **goal > job.from && **at >= job.from);
    JobProgress {
        activity: job.activity,
        seconds: busy.as_secs(),
        goal: goal.map(ToString::to_string),
        reached: ends.map(|(_, reached)| reached.to_string()),
        percent: ends.and_then(|(goal, reached)| ((reached - &job.from) * 100u32 / (goal - &job.from)).to_u32()),
    }
}
