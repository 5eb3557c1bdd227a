//! `hashlife analyze`: says what a pattern is.

use std::ffi::OsString;

use clap::ValueHint;
use hashlife_analysis::{Analysis, Analyzer, Control, RulesFor};
use hashlife_core::{BigUint, Pattern, Stop};
use serde::Serialize;
use serde_json::Value;

use crate::arguments::{Input, Limits, values};
use crate::output::{Bar, batch};
use crate::process::{Failure, Result, Status, stdio};
use hashlife_view::report;
use hashlife_view::report::Table;

#[derive(clap::Args)]
pub struct Args {
    /// A file, - for standard input, a built-in pattern's name, an apgcode, or a board such as random:256
    #[arg(value_name = "PATTERN", value_hint = ValueHint::FilePath, required_unless_present = "batch")]
    patterns: Vec<OsString>,
    /// Only check that it comes back after N generations, in place or moved; exit with 4 if not
    #[arg(long, value_name = "N", value_parser = values::count, conflicts_with_all = ["max_gens", "max_population"])]
    period: Option<BigUint>,
    /// Only give the range of rules in which it runs the same for N generations
    #[arg(long, value_name = "N", value_parser = values::count, conflicts_with_all = ["period", "max_gens", "max_population"])]
    rules_for: Option<BigUint>,
    /// Give up at generation N, which is also the longest period that is found [default: 2^24]
    #[arg(long, value_name = "N", value_parser = values::count)]
    max_gens: Option<BigUint>,
    /// Give up on a pattern that has doubled and has more than N cells [default: 200,000]
    #[arg(long, value_name = "N", value_parser = values::count)]
    max_population: Option<BigUint>,
    /// List every object with its place, however many there are
    #[arg(long, conflicts_with_all = ["json", "batch"])]
    objects: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Take several patterns, or a stream of RLEs or apgcodes on standard input, and print a line of JSON for each
    #[arg(long)]
    batch: bool,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    limits: Limits,
}

pub fn execute(args: Args) -> Result<Status> {
    if args.period == Some(BigUint::ZERO) {
        return Err(Failure::usage("--period must be at least 1"));
    }
    match &args.rules_for {
        Some(generations) => args.answer(Some(generations), report::rules_for, |pattern, control| {
            let found = RulesFor::new(pattern, generations.clone(), &control)?;
            Ok((found.stop.into(), found))
        }),
        None => args.answer(args.period.as_ref(), |it| args.describe(it), |it, control| args.analyze(it, control)),
    }
}

impl Args {
    /// Prints what `find` says of the pattern, or of each in a batch. It runs to generation `goal`, if that is known.
    fn answer<T: Serialize>(
        &self,
        goal: Option<&BigUint>,
        describe: impl Fn(&T) -> Table,
        find: impl Fn(&Pattern, Control) -> Result<(Status, T)> + Sync,
    ) -> Result<Status> {
        if self.batch {
            return batch::run(&self.input, &self.patterns, |file| {
                let (status, found) = find(&file.pattern, self.limits.control(self.limits.budget()))?;
                let Value::Object(fields) = serde_json::to_value(found)? else { unreachable!("a struct is an object") };
                Ok((fields, status))
            });
        }
        let [pattern] = &self.patterns[..] else { return Err(Failure::usage("several patterns need --batch")) };
        let (file, bar) = (self.input.load(pattern)?, Bar::new(BigUint::ZERO, goal.cloned()));
        let found = find(&file.pattern, self.limits.control(bar.watch(self.limits.budget())));
        bar.clear();
        let (status, found) = found?;
        if self.json { stdio::json(&found) } else { stdio::print(describe(&found)) }?;
        Ok(status)
    }

    fn analyze(&self, pattern: &Pattern, control: Control) -> Result<(Status, Analysis)> {
        let analyzer = Analyzer::new()
            .max_generations(self.max_gens.clone().unwrap_or(Analyzer::MAX_GENERATIONS.into()))
            .max_population(self.max_population.clone().unwrap_or(Analyzer::MAX_POPULATION.into()))
            .control(control);
        let analysis = match &self.period {
            Some(period) => analyzer.check_period(pattern, period.clone())?,
            None => analyzer.analyze(pattern)?,
        };
        let answer = if analysis.period_holds == Some(false) { Status::No } else { Status::Done };
        Ok((answer.and(analysis.stop.into()), analysis))
    }

    fn describe(&self, analysis: &Analysis) -> Table {
        let mut table = report::verdict(analysis, self.period.as_ref());
        table.append(report::properties(analysis));
        table.append(report::machines(analysis));
        table.list("census", report::census(analysis));
        table.append(report::objects(analysis, self.objects, "--objects"));
        analysis.law.iter().for_each(|law| table.append(report::law(law, "--json")));
        if let Some(looked) = &analysis.looked {
            table.append(report::looked(looked, &BigUint::ZERO));
            table.list("", (analysis.stop == Stop::Done).then_some("--max-gens and --max-population look further"));
        }
        analysis.estimate.iter().for_each(|estimate| table.append(report::estimate(estimate)));
        table.stop(analysis.stop);
        table
    }
}
