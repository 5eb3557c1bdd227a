//! `hashlife search`: the census of many random soups, supplied patterns, collisions or rules.

mod report;
mod rules;
mod source;

use std::cell::Cell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::{ArgGroup, ValueHint};
use hashlife_analysis::search::{Database, Ledger, Plan, Report, Search, Settings, SoupSymmetry, Soups, Source};
use hashlife_analysis::{Control, Error};
use hashlife_core::{BigUint, Budget, Stop};
use hashlife_gpu::{Choice, Gpu};
use hashlife_io::{PatternFile, apgcode};
use hashlife_view::report::named_code;

use crate::arguments::{DeviceChoice, Input, Limits, values};
use crate::output::destination::{check_writable, is_stdout, write_bytes};
use crate::output::{Bar, Destination, one_printer};
use crate::process::units::seconds;
use crate::process::{Failure, Files, Result, Role, Status, stdio};
use hashlife_view::numbers::grouped;
use report::describe;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("job").args(["soups", "db", "export", "patterns", "collide", "rules"]).required(true).multiple(true))]
pub struct Args {
    /// Any text; a soup's id is this followed by its number
    #[arg(long, value_name = "TEXT")]
    seed: Option<String>,
    /// Search soups 0 to N - 1, except those that the database has already
    #[arg(long, value_name = "N", value_parser = small_count)]
    soups: Option<u64>,
    /// Keep the results in this SQLite file, and go on from what it has; alone, report on it
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    db: Option<PathBuf>,
    /// Add the soups of these databases to --db, counting none twice
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, num_args = 1.., requires = "db")]
    merge: Vec<PathBuf>,
    /// Search the RLEs or apgcodes in this file, or - for standard input, and not random soups
    #[arg(long = "input", value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Sources")]
    patterns: Option<OsString>,
    /// Search every collision of these spaceships and targets, such as glider,glider,block
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with_all = ["patterns", "rules", "seed"], help_heading = "Sources")]
    collide: Vec<OsString>,
    /// The most generations from a collision's first contact to its last ingredient's [default: 16]
    #[arg(long, value_name = "N", requires = "collide", help_heading = "Sources")]
    delay: Option<u32>,
    /// Run --input, or random soups, in each rule of a range such as B3/S23..B3678/S235678; --soups takes a sample
    #[arg(long, value_name = "MIN..MAX", conflicts_with = "rule", help_heading = "Sources")]
    rules: Option<String>,
    /// Take the isotropic rules of the range even if both its ends are outer-totalistic
    #[arg(long, requires = "rules", help_heading = "Sources")]
    isotropic: bool,
    /// The random soups to run in a rule before taking the next [default: 1]
    #[arg(long, value_name = "N", value_parser = small_count, requires = "rules", conflicts_with = "patterns", help_heading = "Sources")]
    per_rule: Option<u64>,
    /// Catagolue's name for a symmetry or shape, such as C2_4, D2_+1, D8_1, 8x32, iC1 or C6 [default: C1]
    #[arg(long, help_heading = "Soups")]
    symmetry: Option<SoupSymmetry>,
    /// The side of the random square [default: 16]
    #[arg(long, value_name = "N", value_parser = values::side, help_heading = "Soups")]
    size: Option<u32>,
    /// The chance in 100 that a cell is alive [default: 50]
    #[arg(long, value_name = "P", value_parser = values::percentage, help_heading = "Soups")]
    percentage: Option<f64>,
    /// Leave a soup undecided at generation N [default: 2^24; with --rules, 1,024]
    #[arg(long, value_name = "N", value_parser = small_count, help_heading = "Soups")]
    max_gens: Option<u64>,
    /// Leave a soup undecided once it has more than N cells [default: 200,000; with --rules, 2,000]
    #[arg(long, value_name = "N", value_parser = small_count, help_heading = "Soups")]
    max_population: Option<u64>,
    /// Print one JSON object
    #[arg(long, help_heading = "Output")]
    json: bool,
    /// Write the census as CSV; - is standard output
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Output")]
    csv: Option<PathBuf>,
    /// Write a row for each rule of --rules as CSV: how its soups end, and what they leave; - is standard output
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Output")]
    rules_csv: Option<PathBuf>,
    /// Write a soup and no report: one by its id, or the first or cheapest that leaves an object
    #[arg(long, visible_alias = "cheapest", value_name = "ID", conflicts_with_all = ["merge", "json", "csv", "rules_csv"], help_heading = "Output")]
    export: Option<String>,
    /// The file for --export [default: RLE on standard output]
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath, requires = "export", help_heading = "Output")]
    out: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    device: DeviceChoice,
}

fn small_count(text: &str) -> Result<u64, String> {
    i64::try_from(values::count(text)?).map(i64::unsigned_abs).map_err(|_| "must be below 2^63".to_owned())
}

impl Args {
    pub fn files(&self) -> Files {
        Files::default()
            .with(Role::Input, "--input", &self.patterns)
            .with(Role::Input, "the ingredient", &self.collide)
            .with(Role::Merged, "the database", &self.merge)
            .with(Role::Output, "--csv", &self.csv)
            .with(Role::Output, "--rules-csv", &self.rules_csv)
            .with(Role::Output, "--out", &self.out)
            .with(Role::Database, "the database", &self.db)
    }
}

#[derive(serde::Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    report: &'a Report,
    stop: &'a str,
}

pub fn execute(args: Args) -> Result<Status> {
    let prints = |path: &Option<PathBuf>| path.as_deref().is_some_and(is_stdout);
    let is_printed = one_printer(&[
        ("--csv -", prints(&args.csv)),
        ("--rules-csv -", prints(&args.rules_csv)),
        ("--json", args.json),
    ])?;
    args.csv.iter().chain(&args.rules_csv).chain(&args.out).try_for_each(|path| check_writable(path))?;
    let budget = args.limits.budget();
    let control = args.limits.control(budget.clone());
    let others = args.merge.iter().map(|path| open(path, None, &control)).collect::<Result<Vec<_>>>()?;
    let gpu = args.device.open(&args.input.resources)?;
    let (mut database, plan) = args.plan(others.first(), &budget, &control)?;
    if let Some(wanted) = &args.export {
        // A soup that follows from its id needs no search.
        let is_numbered = matches!(plan.soups, Soups::Numbered(_)) && !plan.seed.is_empty();
        let seed = Some(plan.seed.clone()).filter(|seed| {
            is_numbered && wanted.strip_prefix(seed).is_some_and(|number| number.parse::<u64>().is_ok())
        });
        let stop =
            if seed.is_some() { Stop::Done } else { search(&args, &mut database, &others, plan, (control, &gpu))? };
        return export(&args, &database, wanted, seed).map(|()| stop.into());
    }
    let stop = search(&args, &mut database, &others, plan, (control, &gpu))?;

    let report = database.report().map_err(failure)?;
    if let Some(soups) = report.unsurveyed.filter(|&soups| soups > 0) {
        stdio::warning(format_args!(
            "the figures of each rule leave out {} soups that an earlier release stored; a new database would have all",
            grouped(&soups)
        ));
    }
    args.csv.iter().try_for_each(|path| write_bytes(path, report::csv(&report).as_bytes()))?;
    let by_rule = report.by_rule.as_deref().unwrap_or_default();
    args.rules_csv.iter().try_for_each(|path| write_bytes(path, rules::csv(by_rule).as_bytes()))?;
    if args.json {
        stdio::json(&Json { report: &report, stop: stop.name() })?;
    } else if !is_printed {
        stdio::print(describe(&report, stop))?;
    }
    Ok(stop.into())
}

fn open(path: &Path, settings: Option<&Settings>, control: &Control) -> Result<Database> {
    Database::open_with(path, settings, control).map_err(failure)
}

fn failure(error: Error) -> Failure {
    match error {
        Error::Explosive { .. } => {
            Failure::new(format_args!("{error}; --max-gens and --max-population set the budget"))
        }
        Error::NoSeed => Failure::usage("a search of random soups needs both --seed and --soups"),
        Error::Stopped(stop) => {
            Failure { status: stop.into(), message: format!("{error}, while the database was locked") }
        }
        _ => error.into(),
    }
}

impl Args {
    /// What the flags leave open is as the database has it, or else the first that is merged into it.
    fn plan(&self, merged: Option<&Database>, budget: &Budget, control: &Control) -> Result<(Database, Plan)> {
        let adds_soups = self.soups.is_some()
            || self.patterns.is_some()
            || !self.collide.is_empty()
            || self.rules.is_some()
            || merged.is_some();
        let existing = self.db.as_deref().filter(|path| Database::exists(path) || !adds_soups);
        let existing = existing.map(|path| open(path, None, control)).transpose()?;
        let known = existing.as_ref().or(merged).map(Database::settings);
        let plan = self.request(known, budget)?.plan(known).map_err(failure)?;
        if self.rules_csv.is_some() && !matches!(plan.settings.source, Source::Rules(_)) {
            return Err(Failure::usage("--rules-csv is for a search of many rules, with --rules"));
        }
        let database = match &self.db {
            Some(path) => open(path, Some(&plan.settings), control)?,
            None => Database::in_memory(&plan.settings)?,
        };
        Ok((database, plan))
    }
}

fn search(
    args: &Args,
    database: &mut Database,
    others: &[Database],
    plan: Plan,
    (control, gpu): (Control, &Gpu),
) -> Result<Stop> {
    let (resources, rule) = (&args.input.resources, database.settings().rule.clone());
    let memory = resources.engine_memory()?;
    let search = Search::new().threads(resources.threads()).device(gpu.soup_device()).control(control.clone());
    let search = resources.memory.iter().fold(search, |search, _| search.memory(memory));
    let search = resources.kernel.into_iter().fold(search, Search::instruction_set);
    let goal = match &plan.soups {
        Soups::Numbered(soups) if !soups.is_empty() => Some(
            database
                .gaps(&plan.seed, soups.clone(), &control)
                .map_err(failure)?
                .iter()
                .map(|gap| gap.end - gap.start)
                .sum(),
        ),
        _ => args.soups,
    };
    let (bar, began, done) = (Bar::new(BigUint::ZERO, goal.map(Into::into)), Instant::now(), Cell::new(0));
    let rate = || grouped(&((done.get() as f64 / began.elapsed().as_secs_f64()) as u64));
    let of_goal = goal.map_or(String::new(), |goal: u64| format!(" of {}", grouped(&goal)));
    let is_told = !matches!(database.settings().source, Source::Rules(_));
    let noun = match &database.settings().source {
        Source::Rules(space) if space.has_soups() => "soups",
        Source::Rules(_) => "patterns",
        source => source.name(),
    };
    let mut search = search.on_commit(|tally, commit| {
        done.set(done.get() + tally.soups().end - tally.soups().start);
        bar.counted(done.get(), format_args!("{}{of_goal} {noun}, {} a second", grouped(&done.get()), rate()));
        // Nearly all that is new is another still life.
        for (code, id) in
            commit.discoveries.iter().filter(|find| is_told && bar.is_visible() && !find.0.starts_with("xs"))
        {
            bar.suspend(|| stdio::note(format_args!("found {} in soup {id}", named_code(code, &rule))));
        }
    });
    let mut outcome = Ok(Stop::Done);
    for other in others {
        outcome = outcome.and_then(|stop| if stop == Stop::Done { search.merge(database, other) } else { Ok(stop) });
    }
    if let Ok(Stop::Done) = outcome {
        outcome = search.run_plan(database, plan);
    }
    bar.clear();
    if done.get() > 0 {
        args.device.explain(gpu);
    }
    if done.get() > 1 && !args.json {
        let helper = if gpu.used() == Choice::Cpu.name() { String::new() } else { format!(" with {}", gpu.used()) };
        stdio::note(format_args!(
            "searched {} {noun} in {}{helper}, {} a second",
            grouped(&done.get()),
            seconds(began.elapsed()),
            rate()
        ));
    }
    match outcome {
        Err(error @ Error::SoupTooLarge { .. }) => {
            stdio::warning(format_args!("{error}; raise --memory"));
            Ok(Stop::MemoryLimit)
        }
        _ => outcome.map_err(failure),
    }
}

/// `seed` is that of the flags, if `wanted` is one of its ids.
fn export(args: &Args, database: &Database, wanted: &str, seed: Option<String>) -> Result<()> {
    let (mut report, wanted) = (database.report()?, apgcode::in_brackets(wanted).unwrap_or(wanted));
    report.seeds.extend(seed);
    let object = report.objects.iter().find(|object| object.apgcode == wanted || object.name == Some(wanted));
    let has_searched = args.db.is_some() || !report.seeds.is_empty();
    if object.is_none() && has_searched && !report.seeds.iter().any(|seed| wanted.starts_with(seed)) {
        return Err(Failure::new(format_args!(
            "the search has no object {wanted}, and no seed that this id starts with"
        )));
    }
    let motion = report.spaceships.iter().chain(&report.oscillators).find(|motion| motion.apgcode == wanted);
    let id = motion.map(|motion| &motion.soup).or(object.and_then(|object| object.samples.first()));
    let (id, settings) = (id.map_or(wanted, String::as_str), database.settings());
    let mut file = PatternFile::new(report.soup(id, &args.input.resources.universe(settings.rule.clone())?)?);
    let is_random = settings.source == Source::Soups;
    file.metadata.name = Some(if is_random { format!("{} soup {id}", settings.symmetry) } else { id.to_owned() });
    Destination::new(args.out.as_deref().unwrap_or(Path::new("-")), None)?.write(&file)
}
