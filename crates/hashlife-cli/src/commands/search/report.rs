//! A search's report, as CSV and for people.

use std::fmt::Write as _;

use hashlife_analysis::search::{Motion, Report, Source};
use hashlife_core::Stop;

use crate::output::csv_text;
use hashlife_io::printable;
use hashlife_view::numbers::grouped;
use hashlife_view::report::{Table, named_code};

pub fn csv(report: &Report) -> String {
    let mut text = "apgcode,name,count,frequency,sample\n".to_owned();
    for object in &report.objects {
        let (code, sample) = (csv_text(&object.apgcode), csv_text(object.samples.first().map_or("", String::as_str)));
        let _ = writeln!(text, "{code},{},{},{},{sample}", object.name.unwrap_or(""), object.count, object.frequency);
    }
    text
}

pub fn describe(report: &Report, stop: Stop) -> String {
    let settings = &report.settings;
    let symmetry = settings.symmetry.to_string();
    let soups = match symmetry.trim_start_matches('i').starts_with(|first: char| first.is_ascii_digit()) {
        true => format!("{symmetry} at {}%", settings.percentage),
        false => format!("{0}×{0} at {1}%, {symmetry}", settings.size, settings.percentage),
    };
    let (mut table, count) = (Table::new(), grouped(&report.soups));
    match &settings.source {
        Source::Rules(space) => table.push("rules", format_args!("{space} ({} rules)", grouped(&space.count()))),
        _ => table.push("rule", &settings.rule),
    }
    match &settings.source {
        Source::Soups => table.push("soups", format_args!("{count} ({soups})")),
        Source::Collisions { delay } => table.push("collisions", format_args!("{count} (delay {delay})")),
        _ => table.push("patterns", count),
    }
    table.push("objects", grouped(&report.census.total()));
    let longest = report.longest.iter().map(|entry| format!("{:>7}  {}", grouped(&entry.lifespan), entry.soup));
    table.list("longest-lived", longest);
    table.stop(stop);
    let mut text = table.to_string();
    // The same code in two rules may be two objects, so the census of many rules says little.
    if let (Some(spaceships), Some(oscillators)) = (&report.spaceships, &report.oscillators) {
        return text + &motions("spaceships", spaceships) + &motions("oscillators", oscillators);
    }
    let widest = |width: &dyn Fn(&hashlife_analysis::search::Found) -> usize| {
        report.objects.iter().map(width).max().unwrap_or(0)
    };
    let counts = widest(&|object| grouped(&object.count).len()).max("count".len());
    let samples = widest(&|object| object.samples.first().map_or(0, |id| id.chars().count())).max("sample".len());
    let _ = writeln!(text, "\n{:>counts$}  {:>9}  {:samples$}  object", "count", "share", "sample");
    for object in &report.objects {
        let (count, name) = (grouped(&object.count), named_code(&object.apgcode, &settings.rule));
        let sample = object.samples.first().map_or("", String::as_str);
        let row = format!("{count:>counts$}  {:>8.4}%  {sample:samples$}  {name}", 100.0 * object.frequency);
        let _ = writeln!(text, "{}", printable(&row));
    }
    text
}

fn motions(kind: &str, motions: &[Motion]) -> String {
    let mut text = format!("\n{:>6}  {kind:28}  {:>5}  smallest example, its rule and its soup\n", "period", "cells");
    for Motion { period, dx, dy, speed, population, apgcode, rule, soup, .. } in motions {
        let speed = speed.as_ref().map_or(String::new(), |speed| format!("({dx}, {dy}) {speed}"));
        let row = format!("{period:>6}  {speed:28}  {population:>5}  {apgcode}  {rule}  {soup}");
        let _ = writeln!(text, "{}", printable(&row));
    }
    text
}
