//! What the flags say is to be searched.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use hashlife_analysis::Error;
use hashlife_analysis::search::{Input, Request, RuleSpace, Settings, Supplied};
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

type Entries = Receiver<Result<BatchEntry, Error>>;

impl Args {
    /// The flags with their files read, in the rule of a database if one is `known`.
    pub(super) fn request(&self, known: Option<&Settings>, budget: &Budget) -> Result<Request> {
        let rule = self.input.rule()?;
        let input = match (&self.rules, &self.patterns) {
            (Some(range), _) => Some(Input::Rules(self.rule_space(range, budget)?)),
            (_, Some(input)) => Some(self.read_input(input, budget)?),
            _ if self.collide.is_empty() => None,
            _ => Some(Input::Collisions(self.ingredients(known.map(|known| &known.rule))?, self.delay)),
        };
        let Self { symmetry, size, percentage, max_gens: max_generations, max_population, .. } = *self;
        let (seed, soups) = (self.seed.clone(), self.soups.map(|soups| 0..soups));
        Ok(Request { seed, soups, input, rule, symmetry, size, percentage, max_generations, max_population })
    }

    /// The reader of the patterns that say what is to be searched.
    fn reader(&self) -> Result<Reader> {
        Ok(self.input.reader_among(4)?.threads(1))
    }

    /// The patterns of --collide, in the rule of --rule, or else `rule`, or else that of the first.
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

    /// The patterns of --input, with the rule of the first.
    fn read_input(&self, input: &OsStr, budget: &Budget) -> Result<Input> {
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
        let rest = entries.into_iter().flatten().map(move |entry| Ok(Supplied::from_entry(entry?, &reader)));
        Ok(Input::Patterns(Box::new(first.map(Ok).into_iter().chain(rest)), rule))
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
