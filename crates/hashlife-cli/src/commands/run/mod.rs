//! `hashlife run`: advances a pattern, reports on it and saves it.

mod advance;
mod checkpoint;
mod condition;
mod stats;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{ArgGroup, ValueHint};
use hashlife_analysis::Condition;
use hashlife_core::{BigUint, Rect};
use hashlife_gpu::Gpu;
use hashlife_io::{Format, PatternFile};

use crate::arguments::{DeviceChoice, Input, Limits, TargetGeneration, values};
use crate::output::{Destination, Facts, batch};
use crate::process::{Failure, Files, Result, Role, Status, memory, stdio, units};
use advance::{RunPlan, RunResult};
use checkpoint::{Checkpoint, CheckpointFile};
use hashlife_view::numbers::grouped;

const USAGE: &str = "\
hashlife run <PATTERN> <--gens N|--to N|--until CONDITION> [OPTIONS]
       hashlife run --batch [PATTERN]... <--gens N|--to N|--until CONDITION> [OPTIONS]";

#[derive(clap::Args)]
#[command(group = ArgGroup::new("goal").args(["gens", "to", "until"]).required(true).multiple(true))]
#[command(override_usage = USAGE)]
pub struct Args {
    /// A file, - for standard input, a built-in pattern's name, an apgcode, or a board such as random:256
    #[arg(value_name = "PATTERN", value_hint = ValueHint::FilePath, required_unless_present = "batch")]
    patterns: Vec<OsString>,
    #[command(flatten)]
    target: TargetGeneration,
    /// Stop at the first generation that is stable, extinct, 'population>N' or 'population<N'
    #[arg(long, value_name = "CONDITION", value_parser = condition::parse)]
    until: Option<Condition>,
    /// A hint that the pattern repeats every N generations, in place or moved; it is checked before it is used
    #[arg(long, value_name = "N", value_parser = values::count, conflicts_with = "until")]
    period: Option<BigUint>,
    /// Report on, show and save only the cells that end up in this rectangle
    #[arg(long, value_name = "X,Y,W,H", value_parser = values::rect, allow_hyphen_values = true)]
    crop: Option<Rect>,
    /// Save the result; the extension chooses the format, and - is standard output
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Save in this format, such as rle, mc or cells, whatever the extension
    #[arg(long, requires = "out", hide_short_help = true)]
    format: Option<Format>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Draw the result as text, if it is at most 200 by 200 cells
    #[arg(long)]
    show: bool,
    /// Report the engine's work too: nodes, memo hit rate, collections, kernel
    #[arg(long)]
    stats: bool,
    /// Run many patterns, or a stream of RLEs or apgcodes on standard input, and print a JSON line for each
    #[arg(long, conflicts_with_all = ["out", "checkpoint"])]
    batch: bool,
    /// Save progress in this macrocell file, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The time between checkpoints
    #[arg(long, value_name = "TIME", value_parser = values::duration, default_value = "10m", requires = "checkpoint")]
    checkpoint_every: Duration,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    device: DeviceChoice,
}

impl Args {
    pub fn files(&self) -> Files {
        Files::default()
            .with(Role::Original, "the pattern", &self.patterns)
            .with(Role::Output, "--out", &self.out)
            .with(Role::Checkpoint, "--checkpoint", &self.checkpoint)
    }
}

pub fn execute(args: Args) -> Result<Status> {
    let (began, gpu) = (Instant::now(), args.device.open(&args.input.resources)?);
    if args.batch {
        return batch::run(&args.input, &args.patterns, |file| {
            let (began, gpu) = (Instant::now(), gpu.for_job());
            let ending = args.cropped(args.plan(&file, None, &gpu)?.execute(file)?);
            Ok((args.report(&ending, began, &gpu).json, ending.status))
        });
    }
    let destination = args.out.as_deref().map(|out| Destination::new(out, args.format)).transpose()?;
    let [pattern] = &args.patterns[..] else {
        return Err(Failure::usage("run takes one pattern; for several, add --batch"));
    };
    let locked = args.checkpoint.as_deref().map(CheckpointFile::take).transpose()?;
    let mut file = args.input.load(pattern)?;
    file.metadata.comments.retain(|comment| !checkpoint::is_mark(comment));
    if let Some(destination) = &destination
        && args.target.distance(&file.generation)? != Some(BigUint::ZERO)
    {
        destination.writer.check_rule(file.pattern.universe().rule())?;
    }
    let until = args.until.as_ref().map(condition::spell);
    let checkpoint = locked.map(|locked| Checkpoint::new(locked, &file, until));
    let mut ending = args.cropped(args.plan(&file, checkpoint.as_ref(), &gpu)?.execute(file)?);

    // Each is tried whatever becomes of the other.
    let saved = destination.as_ref().map_or(Ok(()), |destination| destination.write_or_keep(&ending.file));
    let report = args.report(&ending, began, &gpu).render(args.json);
    let printed = match destination.is_some_and(|destination| destination.is_stdout()) {
        true => stdio::unless_closed(io::stderr().write_all(report.as_bytes())),
        false => stdio::print(report),
    };
    args.explain(&ending);
    args.device.explain(&gpu);
    if let Some(failure) = ending.unsaved.take() {
        stdio::error(failure.message);
        ending.status = Status::BadInput;
    }
    saved.and(printed)?;
    Ok(ending.status)
}

impl Args {
    fn plan<'a>(&'a self, file: &PatternFile, checkpoint: Option<&'a Checkpoint>, gpu: &'a Gpu) -> Result<RunPlan<'a>> {
        Ok(RunPlan {
            limits: &self.limits,
            gpu,
            period: self.period.as_ref(),
            goal: self.target.distance(&file.generation)?.map(|distance| distance + &file.generation),
            until: self.until.as_ref(),
            checkpoint: checkpoint.map(|checkpoint| (checkpoint, self.checkpoint_every)),
            show_progress: !self.batch,
        })
    }

    /// If there is no memory for that, the whole result is better than none.
    fn cropped(&self, mut ending: RunResult) -> RunResult {
        match self.crop.as_ref().map(|rect| ending.file.pattern.crop(rect)) {
            Some(Ok(pattern)) => ending.file.pattern = pattern,
            Some(Err(error)) => {
                stdio::error(format_args!("--crop: {error}; the result is the whole pattern"));
                ending.status = ending.status.and(Status::BadInput);
            }
            None => {}
        }
        ending
    }

    fn report(&self, ending: &RunResult, began: Instant, gpu: &Gpu) -> Facts {
        let mut report = Facts::default();
        report.add_pattern(&ending.file.pattern, &ending.file.generation);
        report.json.insert("stop".to_owned(), ending.stop.into());
        if ending.stop != "done" {
            report.table.push("stop", ending.stop);
        }
        if let Some(proved) = ending.proved {
            report.json.insert("proved".to_owned(), proved.into());
            report.table.list("proved", condition::certainty(ending.stop, proved));
        }
        if self.stats {
            let peak_memory = memory::peak().filter(|_| !self.batch);
            let stats = stats::report(
                ending.file.pattern.universe(),
                (ending.engine, gpu.used()),
                began.elapsed(),
                peak_memory,
            );
            report.json.insert("stats".to_owned(), stats.json.into());
            report.table.append(stats.table);
        }
        if self.show {
            report.add_picture(&ending.file.pattern);
        }
        report
    }

    /// Says why a run stopped early, and how to go on.
    fn explain(&self, ending: &RunResult) {
        let (cause, remedy) = match ending.stop {
            "time-limit" => ("the time limit ran out".to_owned(), String::new()),
            "interrupted" => ("interrupted".to_owned(), String::new()),
            "memory-limit" => {
                let limit = units::bytes(self.input.resources.memory());
                (format!("the pattern outgrew its {limit}"), format!("; it needs a larger {}", memory::binding_limit()))
            }
            _ => return,
        };
        let resume = if self.checkpoint.is_some() { "; the next run resumes from the checkpoint" } else { "" };
        stdio::note(format_args!("{cause} at generation {}{remedy}{resume}", grouped(&ending.file.generation)));
    }
}
