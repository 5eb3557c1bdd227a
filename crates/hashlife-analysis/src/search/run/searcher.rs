//! Takes the census of a range of soups on one thread.

use std::collections::VecDeque;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use hashlife_core::{InstructionSet, Reservation, Rule, Stop, TileStepper, Universe};

use super::assistant::Assistant;
use super::backend::{Backend, Share};
use super::counter::{Counter, SoupOutcome};
use super::names::Names;
use super::sieve::SoupDevice;
use super::sifter::Sifter;
use crate::search::settle::{
    Event, GrowthCodes, GrowthNamer, Replay, Settler, ShapeCache, Sign, SoupLimits, Tools, Unsettled,
};
use crate::search::source::{Settings, Source, Supplied};
use crate::search::tally::{Ending, Tally};
use crate::step::Control;
use crate::{Error, Result};

/// The memory of a searcher, unless it is given another limit. More would only let garbage gather.
pub(crate) const DEFAULT_MEMORY: u64 = 256 << 20;

/// The objects of one rule among many get half of the memory, and this much beside it.
const RULE_MEMORY: u64 = 4 << 20;

/// The soups that must explode, before any other comes, for the rule to be called explosive: on the board, and by the slower analysis.
const ALL_EXPLODE: [u64; 2] = [100, 16];
/// Soups are counted in order, so some wait for a slower one. This bounds the cells that they started with.
const MOST_WAITING_CELLS: u64 = 1 << 19;

/// Runs soups to their ash. It gets faster as it learns the rule's objects, so keep one for a whole search.
///
/// ```
/// use hashlife_analysis::Control;
/// use hashlife_analysis::search::{Searcher, Settings};
///
/// let tally = Searcher::new(&Settings::default())?.search("example", 0..100, &Control::new())?;
/// assert!(tally.census().get("xs4_33") > 400);
/// # Ok::<(), hashlife_analysis::Error>(())
/// ```
pub struct Searcher {
    settings: Settings,
    instruction_set: InstructionSet,
    tools: Tools,
    /// The board for the soups, if the rule can have one.
    settler: Option<Settler>,
    /// What names growth, if the soups are on a board and in one rule.
    namer: Option<GrowthNamer>,
    /// The bytes that are set aside for the objects of one rule among many.
    rule_memory: (u64, Reservation),
    assistant: Assistant,
    /// What it knows of the shapes from its device, between shares.
    names: Option<Names>,
    soups: u64,
    undecided: u64,
}

impl Searcher {
    /// One that may use 256 MiB for soups that are slow to settle.
    pub fn new(settings: &Settings) -> Result<Self> {
        Self::in_universe(settings, Universe::builder(settings.rule.clone()).memory_limit(DEFAULT_MEMORY).build()?)
    }

    /// One with the memory limit and instruction set of a universe, which must have the settings' rule.
    pub fn in_universe(settings: &Settings, universe: Universe) -> Result<Self> {
        settings.validate()?;
        let (rule, instruction_set) = (universe.rule(), universe.stats().instruction_set);
        if *rule != settings.rule {
            return Err(Error::Invalid(format!("the search is in {}, the universe in {rule}", settings.rule)));
        }
        settings.check_current()?;
        let stepper = TileStepper::new(rule, instruction_set).filter(|_| !rule.grid().is_bounded()).map(Arc::new);
        let board = |generations, unsettled| {
            let limits = SoupLimits { generations, population: settings.max_population, unsettled };
            stepper
                .clone()
                .map(|stepper| Result::<_>::Ok(Settler::new(stepper, limits, universe.reserve(0)?)))
                .transpose()
        };
        let (settler, spare) =
            (board(settings.max_generations, Unsettled::Examine)?, board(u64::MAX, Unsettled::Ignore)?);
        let share = if matches!(settings.source, Source::Rules(_)) { universe.memory_limit() / 2 } else { 0 };
        let rule_memory = (share, universe.reserve(share as usize)?);
        let stepper = stepper.filter(|_| !matches!(settings.source, Source::Rules(_)));
        let namer = stepper.map(|stepper| GrowthNamer::new(rule, stepper, settings.max_population));
        let (settings, tools) = (settings.clone(), Tools::new(universe, spare)?);
        let assistant = Assistant::new(None);
        Ok(Self {
            settings,
            instruction_set,
            tools,
            settler,
            namer,
            rule_memory,
            assistant,
            names: None,
            soups: 0,
            undecided: 0,
        })
    }

    /// Lets a device settle the easy soups, once the searcher has been busy for long enough to repay its start. The
    /// tallies are the same. A search of many rules, or on a bounded grid, does without it.
    #[must_use]
    pub fn device(mut self, device: Option<Arc<dyn SoupDevice>>) -> Self {
        self.assistant = Assistant::new(device.filter(|_| self.namer.is_some()));
        self
    }

    /// The tally of the soups whose ids are `seed` followed by these numbers. It is the same from every searcher.
    ///
    /// If `control` stops it, the tally covers the first part of the range. It is [`Error::Explosive`] if none of
    /// this searcher's first hundred random soups settles.
    pub fn search(&mut self, seed: &str, soups: Range<u64>, control: &Control) -> Result<Tally> {
        let (tally, outcome) = self.tally(Share { seed, soups: &soups, patterns: &[], floor: 0 }, control);
        outcome.map(|()| tally)
    }

    /// The same for a source that is supplied. The patterns are numbered from `first`.
    pub fn search_supplied(
        &mut self,
        seed: &str,
        first: u64,
        patterns: &[Supplied],
        control: &Control,
    ) -> Result<Tally> {
        let soups = &(first..first + patterns.len() as u64);
        let (tally, outcome) = self.tally(Share { seed, soups, patterns, floor: 0 }, control);
        outcome.map(|()| tally)
    }

    fn change_rule(&mut self, rule: &Rule) -> Result<()> {
        let stepper = Arc::new(TileStepper::new(rule, self.instruction_set).expect("a range has two-state rules"));
        let Settings { max_generations: generations, max_population: population, .. } = self.settings;
        let limits = SoupLimits { generations, population, unsettled: Unsettled::PickObjects };
        self.tools.shapes = ShapeCache::of_rule(rule, RULE_MEMORY + self.rule_memory.0);
        self.tools.replay = self.tools.shapes.blocks.clone().map(|blocks| Replay::new(Arc::clone(&stepper), blocks));
        self.settler = Some(Settler::new(stepper, limits, self.tools.universe.reserve(0)?));
        Ok(())
    }

    /// Counts the soups of a share in one rule, with the device for as long as that works.
    fn count_share(&mut self, share: Share<'_>, count: &mut Counter<'_>, control: &Control) -> Result<()> {
        let length = share.soups.end.saturating_sub(share.soups.start);
        let (mut sieve, patience) = (self.assistant.take(&self.settings, length), self.assistant.patience(length));
        let started = Instant::now();
        let mut names = self.names.take().map_or_else(|| self.tools.universe.reserve(0).map(Names::new), Ok)?;
        let sifter = sieve.as_deref_mut().and_then(|sieve| Sifter::new(sieve, &mut names, &self.settings, share));
        let outcome =
            sifter.map_or(Ok(()), |sifter| self.count(share.soups.end, count, Some(sifter.within(patience)), control));
        let outcome = outcome.and_then(|()| self.count(share.soups.end, count, None, control));
        self.names = Some(names);
        self.assistant.finished(sieve, count.next() - share.soups.start, started.elapsed());
        outcome
    }

    /// Counts the soups up to `end`, or up to where a sifter ends. With one, it runs only those that it is given.
    fn count(
        &mut self,
        mut end: u64,
        count: &mut Counter<'_>,
        mut sifter: Option<Sifter<'_>>,
        control: &Control,
    ) -> Result<()> {
        let (mut waiting, mut all, mut failure) = (VecDeque::new(), count.next()..end, Ok(()));
        let most_waiting = (MOST_WAITING_CELLS / u64::from(self.settings.size).pow(2).max(256)).max(1) as usize;
        while count.next() < end {
            control.poll(None)?;
            if let Some(sifter) = &mut sifter {
                sifter.exchange(waiting.is_empty(), count, &mut self.tools, control)?;
                end = end.min(sifter.end());
            }
            match &mut self.settler {
                None => waiting.push_back((count.next(), Some(SoupOutcome::Unknown))),
                Some(settler) => {
                    while failure.is_ok()
                        && waiting.len() < most_waiting
                        && settler.has_room()
                        && let Some(soup) = sifter.as_mut().map_or_else(|| all.next(), Sifter::next_for_cpu)
                    {
                        match settler.add(soup, |draw| count.draw(soup, &self.tools.universe, draw)) {
                            Ok(()) => waiting.push_back((soup, None)),
                            // The soups before it are still worth finishing.
                            Err(error) => {
                                settler.remove(|number| number == soup);
                                (end, failure) = (soup, Err(error));
                            }
                        }
                    }
                    for (soup, event) in settler.advance(&mut self.tools.shapes, control)? {
                        let place = waiting.partition_point(|entry| entry.0 < soup);
                        waiting[place].1 = self.outcome(soup, event, control)?;
                    }
                }
            }
            self.tools.tidy();
            self.settler.iter_mut().filter(|settler| settler.is_empty()).for_each(Settler::clear);
            loop {
                if let Some(sifter) = &mut sifter {
                    self.soups += sifter.add_settled(count);
                    count.rank_if_due(&mut self.tools, control)?;
                }
                let Some(outcome) = waiting.front_mut().and_then(|entry| entry.1.take()) else { break };
                waiting.pop_front();
                sifter.iter().try_for_each(|sifter| sifter.check(&outcome, count, &mut self.tools, control))?;
                self.undecided += u64::from(!count.add(outcome, &mut self.tools, control)?);
                self.soups += 1;
                let (undecided, soups) = (self.undecided, self.soups);
                let is_enough = soups >= ALL_EXPLODE[usize::from(self.settler.is_none())];
                if undecided == soups && is_enough && self.settings.source == Source::Soups {
                    return Err(Error::Explosive { rule: self.settings.rule.to_string(), undecided, soups });
                }
            }
        }
        failure
    }

    /// What an event makes of a soup, unless it goes on.
    fn outcome(&mut self, soup: u64, event: Event, control: &Control) -> Result<Option<SoupOutcome>> {
        let remains = match event {
            Event::Settled(ash, bound) => return Ok(Some(SoupOutcome::Ash(ash, bound))),
            Event::Dropped => return Ok(Some(SoupOutcome::Unknown)),
            Event::Unsettled(remains) => remains,
        };

        let codes = match &mut self.namer {
            None => {
                let code = if remains.sign == Sign::Crowded { "zz_EXPLOSIVE" } else { "PATHOLOGICAL" };
                Some(GrowthCodes { codes: vec![code.to_owned()], may_have_law: false })
            }
            Some(namer) => namer.codes(&remains, &mut self.tools, control)?,
        };
        let Some(GrowthCodes { codes, may_have_law }) = codes else { return Ok(None) };
        self.settler.iter_mut().for_each(|settler| settler.remove(|number| number == soup));
        // To analyse what explodes is dear, so a random soup is spared that. A supplied one gets what `analyze` says of it.
        let may_have_law =
            may_have_law || self.settings.source.is_supplied() && codes.iter().any(|code| code.starts_with("zz_"));
        let ending = if remains.sign == Sign::Crowded { Ending::Explodes } else { Ending::StaysChaotic };
        let figures = (ending, remains.spread);
        Ok(Some(SoupOutcome::Unsettled { codes, may_have_law, debris: remains.debris, figures }))
    }
}

impl Backend for Searcher {
    fn tally(&mut self, share: Share<'_>, control: &Control) -> (Tally, Result<()>) {
        let control = &control.within(&self.tools.universe);
        let mut count = Counter::new(&self.settings, share);
        let is_supplied = self.settings.source.is_supplied();
        let outcome = match self.settings.source.clone() {
            source if is_supplied == share.patterns.is_empty() && !share.soups.is_empty() => {
                let needs = if is_supplied { "must be given them" } else { "cannot be given patterns" };
                Err(Error::Invalid(format!("a search of {} {needs}", source.name())))
            }
            Source::Rules(space) => (|| {
                while let Some(first) = Some(count.next()).filter(|&first| first < share.soups.end) {
                    let rule = space.rule(share.seed, first);
                    self.change_rule(&rule)?;
                    count.begin_rule(&rule);
                    let end = (first / space.soups_per_rule() + 1).saturating_mul(space.soups_per_rule());
                    self.count(end.min(share.soups.end), &mut count, None, control)?;
                }
                Ok(())
            })(),
            _ => self.count_share(share, &mut count, control),
        };
        self.settler.iter_mut().for_each(Settler::clear);
        if matches!(outcome, Err(Error::Engine(hashlife_core::Error::WrongResult { .. }))) {
            return (Tally::new(&self.settings, share.seed, share.soups.start), outcome);
        }
        let id = count.id(count.next());
        let (tally, finish) = count.finish(&mut self.tools, control);
        let outcome = outcome.and(finish).or_else(|error| match error.stop() {
            Some(Stop::MemoryLimit) => Err(Error::SoupTooLarge { id }),
            Some(_) => Ok(()),
            None => Err(error),
        });
        (tally, outcome)
    }
}

impl fmt::Debug for Searcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Searcher").field("settings", &self.settings).field("soups", &self.soups).finish_non_exhaustive()
    }
}
