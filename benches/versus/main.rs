//! The side-by-side benchmark: runs a list of cases with `hashlife` and with its rivals, checks every answer, and
//! prints time and peak memory as ratios. A rival is another program, or `hashlife` with other settings.

mod cache;
mod cases;
mod options;
mod ours;
mod peers;
mod process;
mod table;

use std::process::ExitCode;

use clap::Parser;

use cache::Cache;
use cases::Case;
use options::{Options, Variant};
use ours::{Hashlife, Run, Settings};
use peers::Peers;
use process::Measurement;
use table::{Entry, Table};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The least `--memory` that the quarter-memory comparison asks for.
const LEAST_QUARTER: u64 = 32 << 20;

fn main() -> ExitCode {
    match compare(&Options::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Runs every chosen case, and returns whether all our answers were right.
fn compare(options: &Options) -> Result<bool> {
    let mut cases = cases::read(options.list.as_deref(), &options.golly)?;
    cases.retain(|case| options.only.is_empty() || options.only.iter().any(|part| case.name.contains(part)));
    if cases.is_empty() {
        return Err("no case to run".into());
    }
    let scratch = tempfile::tempdir()?;
    let hashlife = Hashlife::new(options)?;
    let peers = Peers { options, hashlife: &hashlife, scratch: scratch.path() };
    let mut cache = Cache::open(options.peer_cache.as_deref())?;
    let mut table = Table::new(&cases, options);
    let mut all_right = true;
    for case in &mut cases {
        match contest(case, options, &hashlife, &peers, &mut cache) {
            Ok((ours, rivals)) => table.row(&case.name, ours, rivals),
            Err(error) => {
                all_right = false;
                table.failure(&case.name, &error.to_string());
            }
        }
    }
    table.summary();
    Ok(all_right)
}

/// Measures one case: ours first, then each rival in the order of the table's columns.
fn contest(
    case: &mut Case,
    options: &Options,
    hashlife: &Hashlife,
    peers: &Peers,
    cache: &mut Cache,
) -> Result<(Measurement, Vec<Entry>)> {
    let settings = Settings::from(options);
    let variant = |variant: &Variant| settings.clone().with(variant);
    if let Some(seconds) = options.at_least {
        // The variant is the baseline of the comparison, so it is the one that has to take long enough.
        let baseline = options.against.first().map_or_else(|| settings.clone(), variant);
        while hashlife.once(case, &baseline)?.measurement.seconds < seconds && case.double() {}
    }
    let (mut lineup, mut quarter) = (vec![settings.clone()], None);
    if options.quarter_memory {
        let limit = quarter.insert((hashlife.once(case, &settings)?.measurement.peak / 4).max(LEAST_QUARTER));
        lineup.insert(0, variant(&Variant::Memory(*limit)));
    }
    lineup.extend(options.against.iter().filter(|against| !matches!(against, Variant::BestEngine)).map(variant));
    let mut runs = hashlife.best_of_each(case, &lineup)?.into_iter();
    let mut next_run = || runs.next().expect("each of the line-up has a run");
    let (ours, mut rivals, memory) = (next_run().confirmed(case)?, Vec::new(), quarter.or(options.memory));
    if let Some(limit) = quarter {
        if ours.measurement.peak > limit {
            return Err(format!("used {} bytes under a limit of {limit}", ours.measurement.peak).into());
        }
        rivals.push(agreeing(&ours, next_run(), "")?);
    }
    for against in &options.against {
        rivals.push(match against {
            Variant::BestEngine => best_fixed_engine(case, hashlife, &settings, &ours)?,
            _ => agreeing(&ours, next_run(), "")?,
        });
    }
    for peer in options.peers() {
        let key = peers.describe(peer, case, memory);
        rivals.push(cache.get_or_measure(key, || peers.measure(peer, case, &ours, memory))?);
    }
    Ok((ours.measurement, rivals))
}

/// The entry for another run of ours, which has to have reached the same cells.
fn agreeing(ours: &Run, other: Run, remark: &str) -> Result<Entry> {
    if other.digest != ours.digest {
        return Err(format!("WRONG: digests {} and {} differ {remark}", ours.digest, other.digest).into());
    }
    Ok(Entry::Finished(other.measurement, remark.to_owned()))
}

/// The quickest fixed engine. One that is far behind `auto` cannot be the best, so it is cut short.
fn best_fixed_engine(case: &Case, hashlife: &Hashlife, settings: &Settings, ours: &Run) -> Result<Entry> {
    let patience = 2.0 * ours.measurement.seconds + 0.1;
    let mut entries = Vec::new();
    for engine in ["hashlife", "tiles", "streamlife"] {
        let fixed = Settings { timeout: patience, ..settings.clone().with(&Variant::Engine(engine.to_owned())) };
        // An engine may refuse the rule or run out of time; neither is a fault.
        for run in hashlife.best_of_each(case, &[fixed]).unwrap_or_default() {
            entries.push(agreeing(ours, run, engine)?);
        }
    }
    Ok(entries.into_iter().reduce(Entry::better).unwrap_or(Entry::TimedOut(patience)))
}
