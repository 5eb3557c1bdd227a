//! Where a search keeps what it has done, so that each soup is counted once.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::object::Census;
use crate::search::source::{Settings, Supplied};
use crate::search::tally::Tally;
use crate::step::Control;
use crate::{Error, Result};

/// What committing a tally did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Commit {
    /// False if any of its soups were there already. Nothing has changed then.
    pub is_new: bool,
    /// Each apgcode that the ledger did not have, with the id of a soup that leaves it.
    pub discoveries: Vec<(String, String)>,
}

impl Commit {
    /// That of a tally which has been added, and had these new codes.
    pub fn new(tally: &Tally, new_codes: impl IntoIterator<Item = String>) -> Self {
        let discovery =
            |code: String| tally.objects.get(&code)?.samples.first().map(|sample| (code.clone(), tally.id(sample.1)));
        Self { is_new: true, discoveries: new_codes.into_iter().filter_map(discovery).collect() }
    }
}

/// What a [`Search`](super::Search) adds its tallies to: a [`MemoryLedger`], a `Database`, or one of your own.
///
/// `control` limits a wait for another writer.
pub trait Ledger {
    /// What errors call it.
    fn name(&self) -> &str;

    /// The settings of every soup in it.
    fn settings(&self) -> &Settings;

    /// Its ranges that overlap `soups`, in ascending order, each with its tally's [digest](Tally::digest).
    fn ranges(&self, seed: &str, soups: Range<u64>, control: &Control) -> Result<Vec<(Range<u64>, u64)>>;

    /// Adds a tally, unless any of its soups is there already.
    fn record(&mut self, tally: &Tally, control: &Control) -> Result<Commit>;

    /// The least lifespan that could still be among its longest.
    fn shortest_kept(&self, _control: &Control) -> Result<u64> {
        Ok(0)
    }

    /// The parts of a range of soups that it does not have, in ascending order.
    fn gaps(&self, seed: &str, soups: Range<u64>, control: &Control) -> Result<Vec<Range<u64>>> {
        Ok(gaps_between(self.ranges(seed, soups.clone(), control)?, soups))
    }

    /// The same for supplied patterns, numbered from 0. It is an error if it has other patterns under their numbers.
    fn gaps_among(&self, seed: &str, patterns: &[Supplied], control: &Control) -> Result<Vec<Range<u64>>> {
        let mut check = DigestCheck::new(self, seed, control)?;
        (0..).zip(patterns).try_for_each(|(soup, pattern)| check.has(soup, pattern).map(drop))?;
        check.end(patterns.len() as u64)?;
        self.gaps(seed, 0..patterns.len() as u64, control)
    }
}

/// The parts of `soups` that are in none of the ascending `ranges` that overlap it.
pub(crate) fn gaps_between(ranges: Vec<(Range<u64>, u64)>, soups: Range<u64>) -> Vec<Range<u64>> {
    let (mut gaps, mut next) = (Vec::new(), soups.start);
    for (range, _) in ranges.into_iter().chain([(soups.end..soups.end, 0)]) {
        gaps.extend((next < range.start).then_some(next..range.start));
        next = next.max(range.end);
    }
    gaps
}

/// A ledger for one seed that keeps only the census. [`Search::on_commit`](super::Search::on_commit) sees the rest.
#[derive(Clone, Debug)]
pub struct MemoryLedger {
    settings: Settings,
    seed: String,
    /// The end and digest of each range, by its start.
    ranges: BTreeMap<u64, (u64, u64)>,
    census: Census,
}

impl MemoryLedger {
    /// An empty one.
    pub fn new(settings: &Settings, seed: &str) -> Self {
        Self { settings: settings.clone(), seed: seed.to_owned(), ranges: BTreeMap::new(), census: Census::default() }
    }

    /// The objects that its soups left.
    pub fn census(&self) -> &Census {
        &self.census
    }
}

impl Ledger for MemoryLedger {
    fn name(&self) -> &str {
        "the ledger"
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn ranges(&self, seed: &str, soups: Range<u64>, _: &Control) -> Result<Vec<(Range<u64>, u64)>> {
        if seed != self.seed {
            return Err(Error::Invalid(format!("the ledger is for the seed {:?}, not {seed:?}", self.seed)));
        }
        let first = self.ranges.range(..=soups.start).next_back().map_or(0, |range| *range.0);
        Ok(self
            .ranges
            .range(first..soups.end.max(first))
            .map(|(&start, &(end, digest))| (start..end, digest))
            .collect())
    }

    fn record(&mut self, tally: &Tally, control: &Control) -> Result<Commit> {
        if tally.settings != self.settings {
            return Err(Error::Invalid("the tally has other settings than the ledger".into()));
        } else if self.gaps(&tally.seed, tally.soups(), control)? != [tally.soups()] {
            return Ok(Commit::default());
        }
        let census = tally.census();
        let commit = Commit::new(
            tally,
            census.iter().filter(|entry| self.census.get(entry.0) == 0).map(|entry| entry.0.to_owned()),
        );
        census.iter().for_each(|(code, count)| self.census.add(code, count));
        self.ranges.insert(tally.soups.start, (tally.soups.end, tally.digest));
        Ok(commit)
    }
}

/// The ranges of supplied patterns that a ledger has under one seed, to be held against a stream.
pub(crate) struct DigestCheck {
    name: String,
    seed: String,
    /// Those that the stream has not passed, with their digests.
    ranges: VecDeque<(Range<u64>, u64)>,
    /// The digest so far of the range that it is in.
    digest: u64,
}

impl DigestCheck {
    pub fn new(ledger: &(impl Ledger + ?Sized), seed: &str, control: &Control) -> Result<Self> {
        let (name, source) = (ledger.name().to_owned(), &ledger.settings().source);
        if !source.is_supplied() {
            return Err(Error::Database {
                name,
                cause: format!("it holds a search of {}, not of patterns", source.name()),
            });
        }
        Ok(Self {
            name,
            seed: seed.to_owned(),
            ranges: ledger.ranges(seed, 0..i64::MAX as u64, control)?.into(),
            digest: 0,
        })
    }

    /// Whether the ledger has the next pattern. It fails at the end of a range that was made of other patterns.
    pub fn has(&mut self, soup: u64, pattern: &Supplied) -> Result<bool> {
        let Some(&(Range { start, end }, digest)) = self.ranges.front().filter(|range| range.0.start <= soup) else {
            return Ok(false);
        };
        self.digest = self.digest.wrapping_add(pattern.digest_at(soup));
        if soup + 1 == end {
            self.ranges.pop_front();
            if std::mem::take(&mut self.digest) != digest {
                return Err(self.refusal(format!("other patterns from {start} to {soup}")));
            }
        }
        Ok(true)
    }

    /// Fails if the stream has ended inside a range, which therefore cannot be checked.
    pub fn end(&self, count: u64) -> Result<()> {
        match self.ranges.front() {
            Some((range, _)) if range.start < count => Err(self.refusal(format!("more than these {count} patterns"))),
            _ => Ok(()),
        }
    }

    fn refusal(&self, what: String) -> Error {
        let cause = format!("it has {what} under the seed {:?}; give new patterns a seed of their own", self.seed);
        Error::Database { name: self.name.clone(), cause }
    }
}
