//! What all screens are told alike. The parts that are large are worked out only when they change.

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use hashlife_core::{BigInt, BigUint, Rule, Tiling};
use hashlife_io::{Metadata, Reader};
use num_traits::ToPrimitive;

use super::TICK;
use super::job::{JobInHand, JobKind};
use crate::chart::axis::{Axis, AxisScale};
use crate::model::clock::Clock;
use crate::model::document::Summary;
use crate::model::timeline::NOTICEABLE;
use crate::page::message::{
    About, Classic, Findings, JobProgress, Keeping, Offer, PageMessage, PageStatus, PopulationChart, Update,
};
use crate::page::{Leftover, MemoryShares};

const MOST_COMMENT_CHARS: usize = 1 << 16;
/// The most steps between the ticks of the chart, across and up.
const CHART_INTERVALS: [usize; 2] = [3, 4];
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
    /// When the chart was last drawn, and whether it has changed since.
    drawn_at: Option<Instant>,
    pub is_behind: bool,
    /// The generation that the findings are of. They hold from then on, until an edit.
    found_at: BigUint,
}

impl SharedParts {
    pub fn new(summary: &Summary, leftovers: &[Leftover]) -> Self {
        let mut shared = Self::default();
        shared.offer(leftovers);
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

        self.is_behind = true;
    }

    pub fn offer(&mut self, leftovers: &[Leftover]) {
        let offer = |left: &Leftover| Offer {
            key: left.key(),
            title: left.title(),
            written: left.written.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs(),
            is_downloaded: left.is_downloaded,
        };
        self.parts.offers = Some(Arc::new(leftovers.iter().map(offer).collect()));
    }

    pub fn set_findings(&mut self, findings: Option<Findings>, summary: &Summary) {
        (self.parts.findings, self.found_at) = (Some(findings.map(Arc::new)), summary.now.generation.clone());
    }

    /// All parts but the frame. `job` is the one in hand, with the time that it has taken.
    pub fn parts(&mut self, summary: &Summary, clock: &Clock, job: Option<(&JobInHand, Duration)>) -> &Update {
        if self.is_behind && self.drawn_at.is_none_or(|then| then.elapsed() >= TICK) {
            self.parts.chart = Some(chart(summary).into());
            (self.drawn_at, self.is_behind) = (Some(Instant::now()), false);
        }
        let now = &summary.now;
        let downloads = summary.drafts.of(&summary.metadata).map(|draft| draft.is_downloaded());
        let keeping =
            downloads.min().map(|is_downloaded| if is_downloaded { Keeping::Downloaded } else { Keeping::Edited });
        self.parts.status = Some(Arc::new(PageStatus {
            generation: now.generation.to_string(),
            population: now.population.to_string(),
            bounds: now.bounds.as_ref().map(Into::into),
            fate: now.periodicity.as_ref().map(ToString::to_string),
            selection: summary.selection.as_ref().map(Into::into),
            at_start: now.generation == summary.start,
            can_undo: summary.can_undo,
            can_redo: summary.can_redo,
            keeping,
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
        tiling: match rule.tiling() {
            Tiling::Hexagonal => "hexagons",
            Tiling::Triangular => "triangles",
            _ => "squares",
        },
        grid: [rule.grid().columns(), rule.grid().rows()].map(|side| side.map(|side| [side.start, side.end])),
    }
}

fn chart(summary: &Summary) -> PopulationChart {
    let counts = Vec::from_iter(
        summary.record.counts().map(|(generation, cells)| [generation, cells].map(|n| BigInt::from(n.clone()))),
    );
    let axes = [0, 1].map(|axis| {
        let scale = AxisScale { logarithmic: false, decimals: 0 };
        Axis::new(
            ["generation", "population"][axis],
            counts.iter().map(|count| &count[axis]),
            scale,
            CHART_INTERVALS[axis],
        )
    });
    let place = |count: &[BigInt; 2]| {
        [0, 1].map(|axis| (axes[axis].position(&count[axis]) * f64::from(CHART_SIZE)).round() as u32)
    };
    let places = Vec::from_iter(counts.iter().map(place));
    // Of the points in one column, the line needs the two ends and the two extremes.
    let points = places.chunk_by(|a, b| a[0] == b[0]).flat_map(|column| {
        [column.first(), column.iter().min(), column.iter().max(), column.last()]
            .map(|point| *point.expect("a chunk is not empty"))
    });
    let mut points = Vec::from_iter(points);
    points.dedup();
    let peak = counts.iter().rev().max_by_key(|count| &count[1]).expect("a record ends with the present");
    PopulationChart {
        peak: peak.each_ref().map(ToString::to_string),
        axes: axes.map(|axis| (axis.title, axis.ticks)),
        points,
    }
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
