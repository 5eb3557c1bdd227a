//! `hashlife growth`: population and size over time, and the law that they follow.

mod plot;
mod sink;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{ArgGroup, ValueHint};
use hashlife_analysis::{Control, Finding, Growth, Sample, Schedule};
use hashlife_core::{BigUint, Budget, Rect, Stop};
use hashlife_io::PatternFile;

pub use sink::csv_text;
use sink::{Form, Heading, Sink};

use crate::files::{Files, Role};
use crate::numbers::grouped;
use crate::options::{self, Input, Limits, Target};
use crate::progress::Bar;
use crate::report::Table;
use crate::status::{Failure, Result, Status};
use crate::{destination, findings, output, values};

/// The chart and the law get between half of this many samples and all.
const MOST_KEPT: usize = 8192;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("end").args(["to", "gens", "at"]).required(true))]
pub struct Args {
    /// Files, - for standard input, built-in patterns' names or apgcodes; several share one chart
    #[arg(value_name = "PATTERN", value_hint = ValueHint::FilePath, required = true)]
    patterns: Vec<OsString>,
    #[command(flatten)]
    target: Target,
    /// Start sampling at generation N [default: the file's own]
    #[arg(long, value_name = "N", value_parser = values::count)]
    from: Option<BigUint>,
    /// Sample every N generations, and not on a logarithmic schedule
    #[arg(long, value_name = "N", value_parser = values::count)]
    step: Option<BigUint>,
    /// Sample these generations, such as 100,2^20,1e9
    #[arg(long, value_name = "LIST", value_parser = list, conflicts_with_all = ["from", "step"])]
    at: Vec<List>,
    /// Count only the cells in this rectangle
    #[arg(long, value_name = "X,Y,W,H", value_parser = values::rect, allow_hyphen_values = true)]
    region: Option<Rect>,
    /// Do not look for a law; only estimate the growth
    #[arg(long)]
    no_law: bool,
    /// Look N times as hard for a law, and for periods N times as long
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u32).range(1..=1024), conflicts_with = "no_law")]
    effort: u32,
    /// Write the samples as CSV; - is standard output, and then there is no law
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Output")]
    csv: Option<PathBuf>,
    /// Print one JSON object for each pattern
    #[arg(long, help_heading = "Output")]
    json: bool,
    #[command(flatten)]
    chart: plot::Args,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Clone)]
struct List(Vec<BigUint>);

/// Commas part the counts, unless a leading zero shows that they group the digits of one, as in `1,000,000`.
fn list(text: &str) -> Result<List, String> {
    let mut counts = Vec::new();
    for word in text.split_whitespace() {
        let parts = word.split(',').filter(|part| !part.is_empty());
        if parts.clone().skip(1).any(|part| part.len() == 3 && part.starts_with('0') && !part.contains('.')) {
            let ambiguous = |_| "commas cannot both part counts and group digits; write 1_000 or 1e3".to_owned();
            counts.push(values::count(word.trim_end_matches(',')).map_err(ambiguous)?);
        } else {
            counts.extend(parts.map(values::count).collect::<Result<Vec<_>, _>>()?);
        }
    }
    if counts.is_empty() { Err("expected a list of generations".to_owned()) } else { Ok(List(counts)) }
}

/// One pattern and what is asked of it.
struct Subject {
    label: String,
    file: PatternFile,
    schedule: Schedule,
    last: BigUint,
}

impl Args {
    pub fn files(&self) -> Files {
        Files::default().with(Role::Input, "the pattern", &self.patterns).with(Role::Output, "--csv", &self.csv).with(
            Role::Output,
            "--plot",
            &self.chart.plot,
        )
    }
}

pub fn execute(args: Args) -> Result<Status> {
    let csv_to_stdout = args.csv.as_deref() == Some(Path::new("-"));
    if csv_to_stdout && args.json {
        return Err(Failure::usage("--csv - and --json cannot share standard output"));
    }
    let reader = args.input.reader_among(args.patterns.len())?;
    let subjects = args.patterns.iter().map(|pattern| args.subject(pattern, options::load(&reader, pattern)?));
    let subjects = subjects.collect::<Result<Vec<_>>>()?;

    let budget = Budget::new().within(subjects[0].file.pattern.universe());
    let mut plot = args.chart.start(&args.patterns, args.step.is_some(), budget)?;
    let mut sinks = Vec::new();
    match &args.csv {
        Some(_) if csv_to_stdout => sinks.push(Sink::stdout(Form::Csv)),

        Some(path) => sinks.push(Sink::csv(path)?),
        None => sinks.extend((!args.json).then(|| Sink::stdout(Form::Table))),
    }
    sinks.extend(args.json.then(|| Sink::stdout(Form::Json)));

    let (mut summary, mut stop) = (String::new(), Stop::Done);
    let states = subjects.iter().map(|subject| usize::from(subject.file.pattern.universe().rule().states()) - 1).max();
    let (control, is_several) = (args.limits.control(), subjects.len() > 1);
    for (index, subject) in subjects.into_iter().enumerate() {
        let (label, rule) = (is_several.then_some(&subject.label[..]), subject.file.pattern.universe().rule());
        let heading =
            Heading { label, rule, states: states.filter(|&states| states > 1).unwrap_or(0), last: &subject.last };
        sinks.iter().try_for_each(|sink| sink.begin(&heading, index == 0))?;
        let (samples, finding);
        (samples, finding, stop) = args.measure(&subject, &heading, &sinks, control.clone(), !csv_to_stdout)?;
        sinks.iter().try_for_each(|sink| sink.end(finding.as_ref(), stop))?;
        plot.add(&samples, finding.as_ref());
        summary += &describe(label, finding.as_ref(), args.no_law, stop);
        if stop != Stop::Done {
            break;
        }
    }

    plot.save()?;
    if !args.json && !csv_to_stdout {
        plot.print()?;
        output::print(summary)?;
    } else if stop != Stop::Done && csv_to_stdout {
        output::note(format_args!("stopped early: {}", stop.name()));
    }
    Ok(stop.into())
}

impl Args {
    fn subject(&self, argument: &OsString, file: PatternFile) -> Result<Subject> {
        let listed = || self.at.iter().flat_map(|list| list.0.iter().cloned());
        let first = self.from.clone().or(listed().min()).unwrap_or(file.generation.clone());
        let last =
            self.target.distance(&file.generation)?.map(|distance| &file.generation + distance).or(listed().max());
        let last = last.expect("one of the flags is required");
        if first < file.generation {
            let (first, now) = (grouped(&first), grouped(&file.generation));
            return Err(Failure::new(format_args!(
                "generation {first} is already past: the pattern is at generation {now}"
            )));
        }
        let schedule = match &self.step {
            _ if !self.at.is_empty() => Ok(Schedule::at(listed())),
            Some(step) => Schedule::linear(first, last.clone(), step.clone()),
            None => Schedule::logarithmic(first, last.clone()),
        };
        Ok(Subject {
            label: argument.to_string_lossy().into_owned(),
            file,
            schedule: schedule.map_err(Failure::usage)?,
            last,
        })
    }

    /// Streams the samples. Gives an even selection of them, what they follow if that is wanted, and why it all ended.
    fn measure(
        &self,
        subject: &Subject,
        heading: &Heading<'_>,
        sinks: &[Sink],
        control: Control,
        wants_finding: bool,
    ) -> Result<(Vec<Sample>, Option<Finding>, Stop)> {
        let mut growth =
            Growth::new(&subject.file.pattern).generation(subject.file.generation.clone()).effort(self.effort);
        if let Some(region) = &self.region {
            growth = growth.region(region.clone());
        }
        let bar = Bar::new(subject.file.generation.clone(), Some(subject.last.clone()));
        let (shown, waiting) = (bar.clone(), sinks.to_vec());
        growth = growth.control(control.clone().on_progress(move |done| {
            // What cannot be written now fails again at the next write, which reports it.
            waiting.iter().filter(|sink| sink.has_waiting()).for_each(|sink| drop(shown.suspend(|| sink.flush())));
            shown.advanced(done, None);
        }));
        let is_file = |path: &PathBuf| !destination::is_stdout(path) && !hashlife_io::is_stream(path);
        let has_files = self.chart.plot.is_some() || self.csv.as_ref().is_some_and(|csv| self.json || is_file(csv));
        let (mut kept, mut latest, mut every) = (Vec::new(), None, 1);
        let mut samples = growth.samples(subject.schedule.clone());
        for (index, sample) in samples.by_ref().enumerate() {
            let sample = sample?;
            sinks.iter().try_for_each(|sink| sink.sample(heading, &sample, index == 0))?;
            if !has_files {
                output::stop_if_closed()?;
            }
            if kept.len() == MOST_KEPT {
                (kept, every) = (kept.into_iter().step_by(2).collect(), 2 * every);
            }
            latest = Some(sample);
            kept.extend(latest.take_if(|_| index % every == 0));
        }
        kept.extend(latest);
        bar.clear();
        sinks.iter().try_for_each(Sink::flush)?;
        if !wants_finding {
            return Ok((kept, None, samples.stop()));
        }
        let (bar, wants_law) = (Bar::new(BigUint::ZERO, None), !self.no_law && samples.stop() == Stop::Done);
        let (shown, message) = (bar.clone(), if wants_law { "looking for a law" } else { "estimating" });
        let growth = growth.control(control.on_progress(move |_| shown.message(message)));
        let finding = if wants_law { growth.law(&kept) } else { growth.estimate(&kept) };
        bar.clear();
        let finding = finding?.after(samples.stop());
        let stop = finding.stop;
        Ok((kept, Some(finding), stop))
    }
}

fn describe(label: Option<&str>, finding: Option<&Finding>, no_law: bool, stop: Stop) -> String {
    let mut table = Table::new();
    match finding {
        Some(Finding { law: Some(law), .. }) => table.append(findings::law(law)),
        Some(Finding { estimate, .. }) => {
            if !no_law && stop == Stop::Done {
                table.push("law", "no exact law found");
            }
            match estimate {
                Some(estimate) => table.append(findings::estimate(estimate)),
                None => table.push("estimate", "none: too few samples have any cells"),
            }
        }
        None => {}
    }
    if stop != Stop::Done {
        table.push("stop", stop.name());
    }
    format!("\n{}{table}", label.map_or(String::new(), |label| format!("{}\n", output::printable(label))))
}
