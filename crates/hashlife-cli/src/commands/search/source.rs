//! What the flags say is to be searched.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use hashlife_analysis::Error;
use hashlife_analysis::search::{Collisions, RuleSpace, Settings, Source, Supplied};
use hashlife_core::{Budget, Pattern, Rule, Stop};
use hashlife_io::{Batch, BatchEntry, Format, Reader, Writer};

use super::Args;
use crate::arguments;
use crate::arguments::STDIN;
use crate::process::{Failure, Result};

const READ_AHEAD: usize = 256;
const POLL: Duration = Duration::from_millis(50);
/// A search of rules refuses more.
const MOST_PATTERNS: usize = 1 << 12;

pub enum Job {
    Numbers { seed: String, soups: u64 },
    Supplied { seed: String, patterns: Patterns },
}

type Patterns = Box<dyn Iterator<Item = Result<Supplied, Error>> + Send>;
type Entries = Receiver<Result<BatchEntry, Error>>;

impl Args {
    pub(super) fn has_job(&self) -> bool {
        self.soups.is_some() || self.patterns.is_some() || !self.collide.is_empty() || self.rules.is_some()
    }

    /// The rule and the source, which are as a database has them unless a flag says otherwise, and the soups to run.
    pub(super) fn source(&self, known: Option<&Settings>, budget: &Budget) -> Result<(Settings, Option<Job>)> {
        let mut settings = known.cloned().unwrap_or_default();
        let rule = self.input.rule()?.or(known.map(|known| known.rule.clone()));
        settings.rule = rule.clone().unwrap_or_default();
        let supplied = |seed: String, patterns: Patterns| {
            let most = self.soups.map_or(usize::MAX, |soups| soups.try_into().unwrap_or(usize::MAX));
            Some(Job::Supplied { seed: self.seed.clone().unwrap_or(seed), patterns: Box::new(patterns.take(most)) })
        };
        if let Some(range) = &self.rules {
            let space = self.rule_space(range, budget)?;
            settings = known.cloned().unwrap_or_else(|| Settings::for_rules(space.clone()));
            (settings.rule, settings.source) = (space.min().clone(), Source::Rules(space));
        } else if let Some(input) = &self.patterns {
            let (own_rule, first, rest) = self.read_input(input, budget)?;
            (settings.rule, settings.source) = (rule.or(own_rule).unwrap_or_default(), Source::Patterns);
            let seed = first.as_ref().map(Supplied::seed).unwrap_or_default();
            return Ok((settings, supplied(seed, Box::new(first.map(Ok).into_iter().chain(rest)))));
        } else if !self.collide.is_empty() {
            let delay = if let Source::Collisions { delay } = settings.source { delay } else { Source::DELAY };
            let (delay, ingredients) = (self.delay.unwrap_or(delay), self.ingredients(rule.as_ref())?);
            (settings.rule, settings.source) = (ingredients[0].universe().rule().clone(), Source::Collisions { delay });
            let collisions = Collisions::new(&ingredients, delay)?;
            return Ok((settings, supplied(collisions.seed().to_owned(), Box::new(collisions))));
        }
        let job = match (&mut settings.source, self.seed.clone(), self.soups) {
            (Source::Rules(space), seed, soups) if self.has_job() => {
                Some(Job::Numbers { seed: seed.unwrap_or("rules_".into()), soups: space.soups_in(soups)? })
            }
            (_, None, None) => None,
            (source, Some(seed), Some(soups)) => {
                *source = Source::Soups;
                Some(Job::Numbers { seed, soups })
            }
            _ => return Err(Failure::usage("a search of random soups needs both --seed and --soups")),
        };
        Ok((settings, job))
    }

    /// The reader of the patterns that say what is to be searched.
    fn reader(&self) -> Result<Reader> {
        Ok(self.input.reader_among(4)?.threads(1))
    }

    /// The patterns of --collide, in `rule` or else in that of the first.
    fn ingredients(&self, rule: Option<&Rule>) -> Result<Vec<Pattern>> {
        let (mut reader, mut ingredients) = (self.reader()?, Vec::new());
        if let Some(rule) = rule.filter(|_| self.input.rule.is_none()) {
            reader = reader.rule(rule.to_string());
        }
        for name in &self.collide {
            let pattern = arguments::load(&reader, name.to_str().map_or(name, |name| name.trim().as_ref()))?.pattern;
            reader = reader.universe(pattern.universe());
            ingredients.push(pattern);
        }
        Ok(ingredients)
    }

    fn rule_space(&self, range: &str, budget: &Budget) -> Result<RuleSpace> {
        let space = RuleSpace::new(range, self.isotropic).map_err(Failure::usage)?;
        let Some(input) = &self.patterns else { return Ok(space.soups(self.per_rule.unwrap_or(1))) };
        let (mut reader, mut patterns) = (self.reader()?.rule(space.min().to_string()), Vec::new());
        let Some(entries) = self.entries(input)? else {
            return Ok(space.patterns(&[arguments::load(&reader, input)?.pattern])?);
        };
        while let Some(entry) = next(&entries, budget)?.filter(|_| patterns.len() <= MOST_PATTERNS) {
            let pattern = reader.read_entry(&entry)?.pattern;
            reader = reader.universe(pattern.universe());
            patterns.push(pattern);
        }
        Ok(space.patterns(&patterns)?)
    }

    /// The rule of the first pattern of --input, that pattern, and the others.
    fn read_input(&self, input: &OsStr, budget: &Budget) -> Result<(Option<Rule>, Option<Supplied>, Patterns)> {
        let folder = Path::new(input).parent().filter(|folder| folder.is_dir());
        let reader = Arc::new(folder.into_iter().fold(self.reader()?, Reader::rule_dir));
        let entries = self.entries(input)?;
        let (rule, first) = match entries.as_ref().map(|entries| next(entries, budget)).transpose()? {
            None => {
                let pattern = arguments::load(&reader, input)?.pattern;
                (Some(pattern.universe().rule().clone()), Some(Supplied::new(&pattern)?))
            }
            Some(None) => (None, None),
            Some(Some(entry)) => {
                let rule = reader.read_entry(&entry)?.pattern.universe().rule().clone();
                (Some(rule), Some(Supplied::from_entry(entry, &reader)))
            }
        };
        Ok((
            rule,
            first,
            Box::new(entries.into_iter().flatten().map(move |entry| Ok(Supplied::from_entry(entry?, &reader)))),
        ))
    }

    /// The entries of a stream of patterns, from a thread that may wait for them for ever. `None` for one pattern of
    /// another format, or that is not in a file.
    fn entries(&self, input: &OsStr) -> Result<Option<Entries>> {
        let path = Path::new(input).to_owned();
        let format = self.input.input_format.or(Writer::for_path(&path).ok().map(|writer| writer.format()));
        let is_stream = format.is_none_or(|format| matches!(format, Format::Rle | Format::Apgcode))
            || self.input.input_format.is_none() && path.extension().is_some_and(|extension| extension == "txt");
        let is_stdin = input == "-";
        if !is_stream || !is_stdin && (!path.exists() || path.is_dir()) {
            return Ok(None);
        }
        let (sender, entries) = mpsc::sync_channel(READ_AHEAD);
        let read = move || {
            let name = if is_stdin { STDIN.into() } else { path.display().to_string() };
            let invalid = |error: hashlife_io::Error| Error::Invalid(error.to_string());
            let stream: std::io::Result<Box<dyn Read>> = if is_stdin {
                Ok(Box::new(arguments::stdin()))
            } else {
                File::open(&path).map(|file| Box::new(file) as _)
            };
            let stream = stream.map_err(|error| Error::Invalid(format!("{name}: {error}")));
            match stream.and_then(|stream| Batch::new(stream, &name).map_err(invalid)) {
                Ok(mut batch) => batch.try_for_each(|entry| sender.send(entry.map_err(invalid))),
                Err(error) => sender.send(Err(error)),
            }
        };
        std::thread::Builder::new().spawn(move || read().is_ok())?;
        Ok(Some(entries))
    }
}

fn next(entries: &Entries, budget: &Budget) -> Result<Option<BatchEntry>> {
    loop {
        match entries.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) => budget.check().map_err(|error| Failure {
                status: error.stop().unwrap_or(Stop::Cancelled).into(),
                message: format!("{error} while waiting for a pattern"),
            })?,
            received => return Ok(received.ok().transpose()?),
        }
    }
}
