//! `hashlife growth`: population and size over time, and the law that they follow.

mod plot;
mod sink;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{ArgGroup, ValueHint};
use hashlife_analysis::{Finding, Growth, Sample, Schedule};
use hashlife_core::{BigUint, Budget, Rect, Stop};
use hashlife_io::PatternFile;

use sink::{Heading, SampleFormat, Sink};

use crate::arguments;
use crate::arguments::{Input, Limits, TargetGeneration, values};
use crate::output::{Bar, destination};
use crate::process::{Failure, Files, Result, Role, Status, stdio};
use hashlife_view::report;
use hashlife_view::report::Table;

/// The chart and the law get between half of this many samples and all.
const MOST_KEPT: usize = 8192;
const MOST_EFFORT: u32 = 1024;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("end").args(["to", "gens", "at"]).required(true))]
pub struct Args {
    /// Files, - for standard input, built-in patterns' names or apgcodes; several share one chart
    #[arg(value_name = "PATTERN", value_hint = ValueHint::FilePath, required = true)]
    patterns: Vec<OsString>,
    #[command(flatten)]
    target: TargetGeneration,
    /// Start sampling at generation N [default: the file's own]
    #[arg(long, value_name = "N", value_parser = values::count)]
    from: Option<BigUint>,
    /// Sample every N generations, and not on a logarithmic schedule
    #[arg(long, value_name = "N", value_parser = values::count)]
    step: Option<BigUint>,
    /// Sample these generations, such as 100,2^20,1e9
    #[arg(long, value_name = "LIST", value_parser = list, conflicts_with_all = ["from", "step"])]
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
struct GenerationList(Vec<BigUint>);

/// Commas part the counts, unless a leading zero shows that they group the digits of one, as in `1,000,000`.
fn list(text: &str) -> Result<GenerationList, String> {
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
    if counts.is_empty() { Err("expected a list of generations".to_owned()) } else { Ok(GenerationList(counts)) }
}

/// One pattern and what is asked of it.
struct GrowthQuery {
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
    let queries = args.patterns.iter().map(|pattern| args.query(pattern, arguments::load(&reader, pattern)?));
    let queries = queries.collect::<Result<Vec<_>>>()?;

    let budget = Budget::new().within(queries[0].file.pattern.universe());
    let mut plot = args.chart.start(&args.patterns, args.step.is_some(), budget)?;
    let mut sinks = Vec::new();
    match &args.csv {
        Some(_) if csv_to_stdout => sinks.push(Sink::stdout(SampleFormat::Csv)),
        Some(path) => sinks.push(Sink::csv(path)?),
        None => sinks.extend((!args.json).then(|| Sink::stdout(SampleFormat::Table))),
    }
    sinks.extend(args.json.then(|| Sink::stdout(SampleFormat::Json)));

    let (mut summary, mut stop) = (String::new(), Stop::Done);
    let states = queries.iter().map(|query| usize::from(query.file.pattern.universe().rule().states()) - 1).max();
    let (budget, is_several) = (args.limits.budget(), queries.len() > 1);
    for (index, query) in queries.into_iter().enumerate() {
        let (label, rule) = (is_several.then_some(&query.label[..]), query.file.pattern.universe().rule());
        let heading =
            Heading { label, rule, states: states.filter(|&states| states > 1).unwrap_or(0), last: &query.last };
        sinks.iter().try_for_each(|sink| sink.begin(&heading, index == 0))?;
        let (samples, finding);
        (samples, finding, stop) = args.measure(&query, &heading, &sinks, budget.clone(), !csv_to_stdout)?;
        sinks.iter().try_for_each(|sink| sink.end(finding.as_ref(), stop))?;
        plot.add(&samples, finding.as_ref());
        summary += &describe(label, finding.as_ref(), (!args.no_law).then_some(args.effort), stop);
        if stop != Stop::Done {
            break;
        }
    }

    plot.save()?;
    if !args.json && !csv_to_stdout {
        plot.print()?;
        stdio::print(summary)?;
    } else if stop != Stop::Done && csv_to_stdout {
        stdio::note(format_args!("stopped early: {}", stop.name()));
    }
    Ok(stop.into())
}

impl Args {
    fn query(&self, argument: &OsString, file: PatternFile) -> Result<GrowthQuery> {
        let listed = || self.at.iter().flat_map(|list| list.0.iter().cloned());
        let first = self.from.clone().or(listed().min()).unwrap_or(file.generation.clone());
        let last =
            self.target.distance(&file.generation)?.map(|distance| &file.generation + distance).or(listed().max());
        let last = last.expect("one of the flags is required");
        arguments::generations_between(&file.generation, &first)?;
        let schedule = match &self.step {
            _ if !self.at.is_empty() => Ok(Schedule::at(listed())),
            Some(step) => Schedule::linear(first, last.clone(), step.clone()),
            None => Schedule::logarithmic(first, last.clone()),
        };
        Ok(GrowthQuery {
            label: argument.to_string_lossy().into_owned(),
            file,
            schedule: schedule.map_err(Failure::usage)?,
            last,
        })
    }

    /// Streams the samples. Gives an even selection of them, what they follow if that is wanted, and why it all ended.
    fn measure(
        &self,
        query: &GrowthQuery,
        heading: &Heading<'_>,
        sinks: &[Sink],
        budget: Budget,
        wants_finding: bool,
    ) -> Result<(Vec<Sample>, Option<Finding>, Stop)> {
        let growth = Growth::new(&query.file.pattern).generation(query.file.generation.clone()).effort(self.effort);
        let growth = self.region.iter().cloned().fold(growth, Growth::region);
        let bar = Bar::new(query.file.generation.clone(), Some(query.last.clone()));
        let (shown, waiting) = (bar.clone(), sinks.to_vec());
        let growth = growth.control(self.limits.control(budget.clone().on_progress(move |progress| {
            // What cannot be written now fails again at the next write, which reports it.
            waiting.iter().filter(|sink| sink.has_waiting()).for_each(|sink| drop(shown.suspend(|| sink.flush())));
            shown.update(progress);
        })));
        let is_file = |path: &PathBuf| !destination::is_stdout(path) && !hashlife_io::is_stream(path);
        let has_files = self.chart.plot.is_some() || self.csv.as_ref().is_some_and(|csv| self.json || is_file(csv));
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

/// `effort` is that of the search for a law, if there was one.
fn describe(label: Option<&str>, finding: Option<&Finding>, effort: Option<u32>, stop: Stop) -> String {
    let mut table = Table::new();
    match finding {
        Some(Finding { law: Some(law), .. }) => table.append(report::law(law, "--json")),
        Some(Finding { estimate, cut_short, .. }) => {
            let proof = if *cut_short { "give a proof more time, and " } else { "" };
            let effort = effort.filter(|_| stop == Stop::Done);
            let more = effort.map(|effort| 4 * effort).filter(|&more| more <= MOST_EFFORT);
            let advice = more.map(|more| format!("--effort {more} would {proof}try periods 4 times as long"));
            table.list("law", effort.map(|_| "no exact law found".to_owned()).into_iter().chain(advice));
            match estimate {
                Some(estimate) => table.append(report::estimate(estimate)),
                None => table.push("estimate", "none: too few samples have any cells"),
            }
        }
        None => {}
    }
    table.stop(stop);
    format!("\n{}{table}", label.map_or(String::new(), |label| format!("{}\n", hashlife_io::printable(label))))
}
