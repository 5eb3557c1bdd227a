//! `hashlife find`: where an object occurs in a pattern, in any orientation and phase.

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};

use clap::ValueHint;
use hashlife_analysis::{Finder, Match, Matches};
use hashlife_core::BigUint;

use crate::arguments;
use crate::arguments::{Input, Limits};
use crate::process::{Failure, Result, Status, stdio};
use hashlife_view::numbers::grouped;
use hashlife_view::report::Table;

/// How many matches are listed unless the user says, as a table and as JSON.
const LISTED: (usize, usize) = (100, 1_000_000);

#[derive(clap::Args)]
pub struct Args {
    /// What to look for: a file, - for standard input, a built-in pattern's name or an apgcode
    #[arg(value_hint = ValueHint::FilePath)]
    needle: OsString,
    /// The pattern to look in, whose rule the needle runs in
    #[arg(value_hint = ValueHint::FilePath)]
    pattern: OsString,
    /// Count a match only if no other cell is within N of its cells; 0 allows any
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u64).range(..=1000))]
    clear: u64,
    /// Look for the needle's first N generations [default: its period, or 1 if it has none]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    phases: Option<u32>,
    /// List at most N matches; all are counted [default: 100, or a million with --json]
    #[arg(long, value_name = "N")]
    list: Option<usize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    limits: Limits,
}

pub fn execute(args: Args) -> Result<Status> {
    if args.needle == "-" && args.pattern == "-" {
        return Err(Failure::usage("only one of the patterns can come from standard input"));
    }
    let (reader, control) = (args.input.reader_among(2)?, args.limits.control(args.limits.budget()));
    let (needle, pattern) = (arguments::load(&reader, &args.needle)?, arguments::load(&reader, &args.pattern)?);
    let finder = Finder::new(&needle.pattern).clear(args.clear).control(control);
    let finder = args.phases.into_iter().fold(finder, |finder, phases| finder.phases(phases as usize));
    let matches = finder.find(&pattern.pattern)?;
    if args.phases.is_none() && matches.period().is_none() {
        stdio::note("the needle does not repeat, so only its first generation was looked for; --phases N takes more");
    }
    let most = args.list.unwrap_or(if args.json { LISTED.1 } else { LISTED.0 });
    if args.json { print_json(&matches, most) } else { print_table(&matches, most) }?;
    if args.list.is_none() && matches.count() > most.into() {
        stdio::note(format_args!("only {} matches are listed; --list N gives more", grouped(&most)));
    }
    Ok(if matches.count() == BigUint::ZERO { Status::No } else { Status::Done })
}

fn print_json(matches: &Matches, most: usize) -> Result<()> {
    let mut out = BufWriter::new(stdio::Pipe(io::stdout()));
    write!(out, r#"{{"count":"{}","phases":"{}","matches":["#, matches.count(), matches.phases())?;
    for (index, found) in matches.iter().take(most).enumerate() {
        out.write_all(if index == 0 { b"" } else { b"," })?;
        serde_json::to_writer(&mut out, &found)?;
    }
    writeln!(out, "]}}")?;
    Ok(out.flush()?)
}

fn print_table(matches: &Matches, most: usize) -> Result<()> {
    let mut listed = Vec::from_iter(matches.iter().take(most));
    listed.sort_by(|a, b| (&a.y, &a.x).cmp(&(&b.y, &b.x)));
    let mut table = Table::new().row("matches", grouped(&matches.count()));
    for Match { x, y, symmetry, phase, .. } in listed {
        table.push(format_args!("at ({x}, {y})"), format_args!("{symmetry}, phase {phase}"));
    }
    stdio::print(table)
}
