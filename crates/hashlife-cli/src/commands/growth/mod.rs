//! `hashlife growth`: population and size over time, and the law that they follow.

mod plot;
mod request;
mod sink;
mod summary;

use std::path::PathBuf;

use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::{ArgGroup, ValueHint};
use hashlife_analysis::{Finding, Growth, Sample, Summary};
use hashlife_core::{BigUint, Budget, Rect, Stop};
use hashlife_gpu::Gpu;

use request::{GenerationList, GrowthQuery, PatternUntil};
use sink::{Heading, SampleFormat, Sink};

use crate::arguments;
use crate::arguments::{DeviceChoice, Input, Limits, TargetGeneration, values};
use crate::output::{Bar, destination, one_printer};
use crate::process::{Files, Result, Role, Status, stdio};

/// The chart and the law get between half of this many samples and all.
const MOST_KEPT: usize = 8192;
const MOST_EFFORT: u32 = 1024;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("end").args(["to", "gens", "at"]))]
pub struct Args {
    /// Files, - for standard input, built-in patterns' names or apgcodes; several share one chart and one table. NAME@N ends at generation N
    #[arg(value_name = "PATTERN[@N]", value_hint = ValueHint::FilePath, required = true)]
    #[arg(value_parser = OsStringValueParser::new().try_map(PatternUntil::parse))]
    patterns: Vec<PatternUntil>,
    #[command(flatten)]
    target: TargetGeneration,
    /// Start sampling at generation N [default: the file's own]
    #[arg(long, value_name = "N", value_parser = values::count)]
    from: Option<BigUint>,
    /// Sample every N generations, and not on a logarithmic schedule
    #[arg(long, value_name = "N", value_parser = values::count)]
    step: Option<BigUint>,
    /// Sample these generations, such as 100,2^20,1e9
    #[arg(long, value_name = "LIST", value_parser = GenerationList::parse, conflicts_with_all = ["from", "step"])]
    at: Vec<GenerationList>,
    /// Count only the cells in this rectangle
    #[arg(long, value_name = "X,Y,W,H", value_parser = values::rect, allow_hyphen_values = true)]
    region: Option<Rect>,
    /// Do not look for a law; only estimate the growth
    #[arg(long)]
    no_law: bool,
    /// Spend up to N times as long on a law, and look for periods N times as long
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_EFFORT)), conflicts_with = "no_law")]
    effort: u32,
    /// Write the samples as CSV; - is standard output, and then there is no law
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Output")]
    csv: Option<PathBuf>,
    /// Write a row for each pattern as CSV: its growth, whether that is proved, and from when; - is standard output
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Output")]
    table: Option<PathBuf>,
    /// Print one JSON object for each pattern
    #[arg(long, help_heading = "Output")]
    json: bool,
    #[command(flatten)]
    chart: plot::Args,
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
            .with(Role::Input, "the pattern", self.patterns.iter().map(|given| &given.pattern))
            .with(Role::Output, "--csv", &self.csv)
            .with(Role::Output, "--table", &self.table)
            .with(Role::Output, "--plot", &self.chart.plot)
    }
}

pub fn execute(args: Args) -> Result<Status> {
    let [csv_to_stdout, table_to_stdout] =
        [&args.csv, &args.table].map(|path| path.as_deref().is_some_and(destination::is_stdout));
    let is_printed = one_printer(&[("--csv -", csv_to_stdout), ("--table -", table_to_stdout), ("--json", args.json)])?;
    args.check_ends()?;
    args.at.iter().flat_map(|list| &list.notes).for_each(stdio::note);
    args.table.iter().try_for_each(|path| destination::check_writable(path))?;
    let (gpu, reader) = (args.device.open(&args.input.resources)?, args.input.reader_among(args.patterns.len())?);
    let query = |PatternUntil { pattern, last }: &PatternUntil| {
        args.query(pattern, last.as_ref(), arguments::load(&reader, pattern)?)
    };
    let queries = args.patterns.iter().map(query).collect::<Result<Vec<_>>>()?;

    let budget = Budget::new().within(queries[0].file.pattern.universe());
    let names = Vec::from_iter(args.patterns.iter().map(|given| given.pattern.clone()));
    let names = arguments::labels(&names, &args.chart.label)?;
    let mut plot = args.chart.start(&names, args.step.is_some(), budget)?;
    let mut sinks = Vec::new();
    match &args.csv {
        Some(_) if csv_to_stdout => sinks.push(Sink::stdout(SampleFormat::Csv)),
        Some(path) => sinks.push(Sink::csv(path)?),
        None => sinks.extend((!is_printed).then(|| Sink::stdout(SampleFormat::Table))),
    }
    sinks.extend(args.json.then(|| Sink::stdout(SampleFormat::Json)));

    // The patterns that a limit leaves out still have their rows.
    let (mut rows, mut findings) = (Vec::from_iter(names.iter().map(|name| Summary::unknown(name))), Vec::new());
    let states = queries.iter().map(|query| usize::from(query.file.pattern.universe().rule().states()) - 1).max();
    let (budget, is_several, mut stop) = (args.limits.budget(), queries.len() > 1, Stop::Done);
    for (index, query) in queries.into_iter().enumerate() {
        let (label, rule) = (is_several.then_some(&query.label[..]), query.file.pattern.universe().rule());
        let heading =
            Heading { label, rule, states: states.filter(|&states| states > 1).unwrap_or(0), last: &query.last };
        sinks.iter().try_for_each(|sink| sink.begin(&heading, index == 0))?;
        let (samples, finding);
        (samples, finding, stop) =
            args.measure(&query, &heading, &sinks, (budget.clone(), &gpu), !csv_to_stdout || args.table.is_some())?;
        finding.iter().for_each(|finding| rows[index] = finding.summary(&names[index]));
        sinks.iter().try_for_each(|sink| sink.end(finding.as_ref(), &rows[index], stop))?;
        plot.add(&samples, finding.as_ref());
        findings.extend(finding);
        if stop != Stop::Done {
            break;
        }
    }

    args.device.explain(&gpu);
    plot.save()?;
    args.table.iter().try_for_each(|path| destination::write_bytes(path, summary::csv(&rows).as_bytes()))?;
    if !is_printed {
        plot.print()?;
        let effort = (!args.no_law).then_some(args.effort);
        stdio::print(match &findings[..] {
            [finding] if !is_several => summary::describe(finding, effort, stop),
            _ => summary::compare(&rows, &findings, effort, stop),
        })?;
    } else if stop != Stop::Done && !args.json {
        stdio::note(format_args!("stopped early: {}", stop.name()));
    }
    Ok(stop.into())
}

impl Args {
    /// Streams the samples. Gives an even selection of them, what they follow if that is wanted, and why it all ended.
    fn measure(
        &self,
        query: &GrowthQuery,
        heading: &Heading<'_>,
        sinks: &[Sink],
        (budget, gpu): (Budget, &Gpu),
        wants_finding: bool,
    ) -> Result<(Vec<Sample>, Option<Finding>, Stop)> {
        let growth = Growth::new(&query.file.pattern).generation(query.file.generation.clone()).effort(self.effort);
        let growth = self.region.iter().cloned().fold(growth.device(gpu.device()), Growth::region);
        let bar = Bar::new(query.file.generation.clone(), Some(query.last.clone()));
        let (shown, waiting) = (bar.clone(), sinks.to_vec());
        let growth = growth.control(self.limits.control(budget.clone().on_progress(move |progress| {
            // What cannot be written now fails again at the next write, which reports it.
            waiting.iter().filter(|sink| sink.has_waiting()).for_each(|sink| drop(shown.suspend(|| sink.flush())));
            shown.update(progress);
        })));
        let is_file = |path: &PathBuf| !destination::is_stdout(path) && !hashlife_io::is_stream(path);
        let has_files = self.chart.plot.is_some()
            || self.table.is_some()
            || self.csv.as_ref().is_some_and(|csv| self.json || is_file(csv));
        let (mut kept, mut latest, mut every) = (Vec::new(), None, 1);
        let mut samples = growth.samples(query.schedule.clone());
        for (index, sample) in samples.by_ref().enumerate() {
            let sample = sample?;
            sinks.iter().try_for_each(|sink| sink.sample(heading, &sample, index == 0))?;
            if !has_files {
                stdio::stop_if_closed()?;
            }
            if kept.len() == MOST_KEPT {
                (kept, every) = (kept.into_iter().step_by(2).collect(), 2 * every);
            }
            latest = Some(sample).filter(|_| wants_finding || self.chart.plot.is_some());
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
        let growth = growth.control(self.limits.control(budget.on_progress(move |_| shown.message(message))));
        let finding = if wants_law { growth.law(&kept) } else { growth.estimate(&kept) };
        bar.clear();
        let finding = finding?.after(samples.stop());
        let stop = finding.stop;
        Ok((kept, Some(finding), stop))
    }
}
