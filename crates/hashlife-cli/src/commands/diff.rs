//! `hashlife diff`: says whether two patterns are the same, the same but for position or orientation, or where
//! they differ. The answer is about cells; a different rule or generation only gets a note.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ValueEnum, ValueHint};
use hashlife_core::{Grid, Pattern, Placement, Symmetry, Universe};
use hashlife_io::PatternFile;
use serde_json::{Value, json};

use crate::arguments;
use crate::arguments::Input;
use crate::output::{Destination, Facts};
use crate::process::{Failure, Files, Result, Role, Status, stdio};
use hashlife_view::numbers::grouped;

/// How many of the cells that differ are listed.
const LISTED_CELLS: usize = 10;
/// One for each file, and one whose grid holds both.
const UNIVERSES: usize = 3;

#[derive(clap::Args)]
pub struct Args {
    /// A file, - for standard input, a built-in pattern's name, an apgcode, or a board such as random:256
    #[arg(value_hint = ValueHint::FilePath)]
    a: OsString,
    /// The pattern to compare it with
    #[arg(value_hint = ValueHint::FilePath)]
    b: OsString,
    /// End with status 0, and not 4, if this is all that differs
    #[arg(long)]
    ignore: Option<Ignore>,
    /// Save the cells that differ as a pattern
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Ignore {
    /// Where the pattern is
    Position,
    /// Where the pattern is, and how it is turned or mirrored
    Orientation,
}

impl Args {
    pub fn files(&self) -> Files {
        Files::default().with(Role::Input, "the pattern", [&self.a, &self.b]).with(Role::Output, "--out", &self.out)
    }
}

pub fn execute(args: Args) -> Result<Status> {
    if args.a == "-" && args.b == "-" {
        return Err(Failure::usage("only one of the patterns can come from standard input"));
    }
    let destination = args.out.as_deref().map(|out| Destination::new(out, None)).transpose()?;
    if destination.as_ref().is_some_and(Destination::is_stdout) {
        return Err(Failure::usage("the pattern and the report cannot share standard output"));
    }
    let (a, b) = load_both(&args)?;
    if let Some(destination) = destination {
        destination.write(&PatternFile::new(a.mismatches(&b)?))?;
    }
    let mut report = Facts::default();
    let same = if a == b {
        report.add("result", "same", "the same");
        true
    } else if let Some(placement) = a.placement_onto(&b)? {
        add_placement(&mut report, &placement);
        args.ignore.is_some_and(|ignore| ignore == Ignore::Orientation || placement.symmetry == Symmetry::Identity)
    } else {
        add_differences(&mut report, &a, &b)?;
        false
    };
    stdio::print(report.render(args.json))?;
    Ok(if same { Status::Done } else { Status::No })
}

/// Both patterns in one universe, with the same background.
fn load_both(args: &Args) -> Result<(Pattern, Pattern)> {
    let reader = args.input.reader_among(UNIVERSES)?;
    let (a, b) = (arguments::load(&reader, &args.a)?, arguments::load(&reader, &args.b)?);
    let (rule_a, rule_b) = (a.pattern.universe().rule(), b.pattern.universe().rule());
    if rule_a != rule_b {
        stdio::note(format_args!("the rules differ: {rule_a} and {rule_b}"));
    }
    if a.generation != b.generation {
        stdio::note(format_args!("the generations differ: {} and {}", grouped(&a.generation), grouped(&b.generation)));
    }
    let mut common =
        if rule_a.states() >= rule_b.states() { a.pattern.universe() } else { b.pattern.universe() }.clone();
    if rule_a.grid() != rule_b.grid() {
        let memory = args.input.resources.engine_memory()? / UNIVERSES as u64;
        common = Universe::builder(common.rule().with_grid(Grid::default())).memory_limit(memory).build()?;
    }
    let moved = |pattern: &Pattern| Ok::<_, Failure>(pattern.to_universe(&common)?.at_generation(&a.generation));
    Ok((moved(&a.pattern)?, moved(&b.pattern)?))
}

fn add_placement(report: &mut Facts, Placement { symmetry, dx, dy, .. }: &Placement) {
    match symmetry {
        Symmetry::Identity => report.add("result", "moved", "the same but for position"),
        _ => report.add("result", "reoriented", "the same but for orientation"),
    }
    report.json.insert("symmetry".to_owned(), symmetry.to_string().into());
    report.json.insert("dx".to_owned(), dx.to_string().into());
    report.json.insert("dy".to_owned(), dy.to_string().into());
    let turn = match symmetry {
        Symmetry::Identity => "",
        Symmetry::Rotate90 => "--rotate 90 ",
        Symmetry::Rotate180 => "--rotate 180 ",
        Symmetry::Rotate270 => "--rotate 270 ",
        Symmetry::FlipX => "--flip x ",
        Symmetry::FlipY => "--flip y ",
        Symmetry::Transpose => "--rotate 90 --flip x ",
        Symmetry::AntiTranspose => "--rotate 90 --flip y ",
    };
    report.table.push("from a to b", format_args!("{turn}--shift {dx},{dy}"));
}

fn add_differences(report: &mut Facts, a: &Pattern, b: &Pattern) -> Result<()> {
    let mismatches = a.mismatches(b)?;
    let (only_a, only_b) = (a.difference(b)?.population(), b.difference(a)?.population());
    let other_state = mismatches.population() - &only_a - &only_b;
    report.add("result", "different", "different");
    report.add_count("only_in_a", &only_a);
    report.add_count("only_in_b", &only_b);
    if a.universe().rule().states() > 2 {
        report.add_count("in_other_states", &other_state);
    }
    report.add_bounds(mismatches.bounds().as_ref());
    let mut cells = Vec::new();
    let mut listed: Vec<_> = mismatches.cells().take(LISTED_CELLS).collect();
    listed.sort_by(|one, other| (&one.y, &one.x).cmp(&(&other.y, &other.x)));
    for cell in listed {
        let (x, y) = (&cell.x, &cell.y);
        let [in_a, in_b] = [a, b].map(|pattern| pattern.get(x.clone(), y.clone()));
        let label = if cells.is_empty() { "cells" } else { "" };
        report.table.push(label, format_args!("({}, {}) is {in_a} in a and {in_b} in b", grouped(x), grouped(y)));
        cells.push(json!({ "x": x.to_string(), "y": y.to_string(), "a": in_a.to_string(), "b": in_b.to_string() }));
    }
    if mismatches.population() > cells.len().into() {
        report.table.push("", "…");
    }
    report.json.insert("cells".to_owned(), Value::from(cells));
    Ok(())
}
