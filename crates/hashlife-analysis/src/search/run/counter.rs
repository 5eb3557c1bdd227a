//! Adds soups to a tally in order, each wholly or not at all.

use std::collections::BTreeSet;
use std::time::Duration;

use hashlife_core::{Pattern, Rule, Stop, Universe};
use num_traits::ToPrimitive;

use super::backend::Share;
use super::survey::{ending_in_ash, new_motions};
use crate::Result;
use crate::cells::{Cells, Point};
use crate::decompose::Ash;
use crate::object::{Placed, estimate_code};
use crate::query::{Analysis, Analyzer, Kind};
use crate::search::settle::{Event, INTERVAL, Tools, census_codes, finished};
use crate::search::source::{Settings, Source, Supplied, to_text};
use crate::search::tally::{Ending, RuleTally, Spread, Tally};
use crate::step::Control;

/// Lifespans are worked out after this many soups at most, for those that may be among the longest.
const MOST_CANDIDATES: usize = 1 << 16;
/// That of a soup that leaves more cells is worked out at once, because after a stop there would be no time.
const MOST_DEFERRED_CELLS: usize = 3000;
/// How long before its bound a soup's lifespan is looked for, in turn.
const DELAYS: [u64; 3] = [32, 512, 4096];
/// The time after a stop for the lifespans that a tally needs before its soups are given up.
const GRACE: Duration = Duration::from_millis(500);
/// Catagolue's thresholds in Life: for the lifespan of any soup and of one that vanishes, and for the final population.
const METHUSELAH: u64 = 25_000;
const MESSLESS: u64 = 500;
const MEGASIZED: u64 = 3000;
/// Soups of this side and more are all long-lived and large, so they get no code for that.
const LARGE_SIDE: u32 = 64;

/// What the board made of a soup.
pub(crate) enum SoupOutcome {
    /// With a bound on its lifespan.
    Ash(Ash, u64),
    Unsettled {
        codes: Vec<String>,
        may_have_law: bool,
        debris: Vec<Placed>,
        /// What the figures of its rule get, in a search of many.
        figures: (Ending, Spread),
    },
    /// Nothing: it is left to the analysis.
    Unknown,
}

pub(crate) struct Counter<'a> {
    share: Share<'a>,
    tally: Tally,
    /// Whether soups get a code for vanishing late, and whether for their lifespan and size too.
    has_messless: bool,
    has_records: bool,
    /// A bound on the lifespan, and the number, of each soup that may be among the longest-lived.
    candidates: Vec<(u64, u64)>,
}

impl<'a> Counter<'a> {
    pub fn new(settings: &Settings, share: Share<'a>) -> Self {
        let has_messless = settings.rule == Rule::default() && !matches!(settings.source, Source::Rules(_));
        let has_records = has_messless && settings.size < LARGE_SIDE;
        Self {
            share,
            tally: Tally::new(settings, share.seed, share.soups.start),
            has_messless,
            has_records,
            candidates: Vec::new(),
        }
    }

    /// The number of the soup that is to be added next.
    pub fn next(&self) -> u64 {
        self.tally.soups.end
    }

    /// Says that the next soups are in this rule, in a search of many.
    pub fn begin_rule(&mut self, rule: &Rule) {
        self.tally.rules.push(RuleTally { rule: rule.to_string(), soup: self.next(), ..RuleTally::default() });
    }

    fn is_ranked(&self) -> bool {
        !matches!(self.tally.settings.source, Source::Rules(_))
    }

    fn supplied(&self, soup: u64) -> Option<&'a Supplied> {
        self.share.patterns.get((soup - self.share.soups.start) as usize)
    }

    /// The cells of a soup that is not random.
    fn given(&self, soup: u64, universe: &Universe) -> Result<Option<Cells>> {
        match &self.tally.settings.source {
            Source::Rules(space) => Ok(space.pattern(soup).cloned()),
            _ => self.supplied(soup).map(|pattern| pattern.cells(universe)).transpose(),
        }
    }

    /// Gives `draw` the live cells of a soup, in parts.
    pub fn draw(&self, soup: u64, universe: &Universe, draw: &mut dyn FnMut(&[Point]) -> Result<()>) -> Result<()> {
        let _memory = universe.reserve(self.supplied(soup).map_or(0, Supplied::working_bytes))?;
        match self.given(soup, universe)? {
            Some(cells) => draw(&cells.normalized().points().collect::<Vec<_>>()),
            None => self.tally.settings.recipe().parts(&self.tally.id(soup)).try_for_each(|part| draw(&part)),
        }
    }

    /// A soup, placed as it is on the board.
    fn pattern(&self, soup: u64, universe: &Universe) -> Result<Pattern> {
        let is_movable = universe.rule().transition(0).is_some() && !universe.rule().grid().is_bounded();
        match self.given(soup, universe)? {
            Some(cells) => Ok(if is_movable { cells.normalized() } else { cells }.to_pattern(universe)?),
            None => self.tally.settings.random_soup(&self.tally.id(soup), universe),
        }
    }

    /// Adds the next soup, and says whether its fate is known.
    pub fn add(&mut self, outcome: SoupOutcome, tools: &mut Tools, control: &Control) -> Result<bool> {
        let (soup, mut ending, mut bound) = (self.next(), None, None);
        // A class of growth is only measured, and gives way to whatever the analysis finds.
        let analysis = match &outcome {
            SoupOutcome::Unknown => Some(self.analyze(soup, tools, control)?),
            SoupOutcome::Unsettled { may_have_law: true, .. } => {
                Some(self.analyze(soup, tools, control)?).filter(|analysis| analysis.kind != Kind::Unknown)
            }
            _ => None,
        };
        let figures = match (&outcome, &mut tools.replay) {
            (SoupOutcome::Ash(ash, _), Some(replay)) => {
                Some(ending_in_ash(replay, |draw| self.draw(soup, &tools.universe, draw), ash, control)?)
            }
            (SoupOutcome::Unsettled { figures, .. }, Some(_)) => Some(*figures),
            _ => None,
        };
        let (mut others, objects) = match (outcome, analysis) {
            (SoupOutcome::Ash(ash, most), _) => {
                // An object's population varies with its phase, but not by half.
                let population: usize = ash.objects.iter().map(|object| object.cluster.orbit.phases[0].len()).sum();
                match self.needs_lifespan(population, most) {
                    true => ending = self.ending(soup, most, tools, control)?,
                    false => bound = Some(most),
                }
                (Vec::new(), ash.objects)
            }

            (SoupOutcome::Unsettled { codes, debris, .. }, None) => (codes, debris),
            (SoupOutcome::Unknown, None) => unreachable!("it has been analysed"),
            (_, Some(analysis)) => {
                ending = ending_of(&analysis);

                let debris = analysis.objects.iter().flatten().filter(|_| ending.is_none());
                (
                    self.codes(&analysis).into_iter().chain(debris.map(|object| object.apgcode.to_string())).collect(),
                    Vec::new(),
                )
            }
        };
        let is_known = !others.iter().any(|code| code.starts_with("zz_") || code == "PATHOLOGICAL");
        let catalog = if objects.is_empty() { None } else { Some(tools.shapes.catalog()?) };
        let (mut named, mut motions) = (Vec::with_capacity(objects.len()), Vec::new());
        if let Some(catalog) = catalog {
            for object in &objects {
                named.push(catalog.apgcodes(&object.cluster, control)?);
            }
            if let Some(known) = self.tally.rules.last() {
                motions = new_motions(&objects, known, || self.tally.id(soup), catalog, control)?;
            }
        }

        if let Some((lifespan, population)) = ending {
            self.tally.add_lifespan(lifespan, soup);
            others.extend(
                records(lifespan, population)
                    .filter(|_| if population == 0 { self.has_messless } else { self.has_records }),
            );
        }
        let all =
            || named.iter().flat_map(|codes| codes.iter().map(|code| &**code)).chain(others.iter().map(|code| &**code));
        if let Some(figures) = figures {
            self.tally.add_to_rule(soup, figures, all(), motions);
        }
        self.enter(all(), bound);
        self.rank_if_due(tools, control)?;
        Ok(is_known)
    }

    /// Whether a soup's lifespan has to be worked out at once, given the cells in its ash and a bound.
    pub fn needs_lifespan(&self, population: usize, bound: u64) -> bool {
        let is_record = match population {
            0 => self.has_messless && bound >= MESSLESS,
            _ => self.has_records && (bound >= METHUSELAH || 3 * population as u64 >= 2 * MEGASIZED),
        };
        is_record
            || population > MOST_DEFERRED_CELLS
                && self.is_ranked()
                && bound >= self.share.floor.max(self.tally.shortest_kept())
    }

    /// Adds the next soup by its codes, with a bound on its lifespan if that is still to be worked out.
    pub fn enter<'c>(&mut self, codes: impl Iterator<Item = &'c str> + Clone, bound: Option<u64>) {
        let soup = self.next();
        // Cost: the number of ingredients, with ties broken by the objects left over.
        let ingredients = self.supplied(soup).map_or(0, |pattern| u64::from(pattern.cost));
        let cost = if ingredients > 0 { ingredients << 32 | codes.clone().count() as u64 } else { 0 };
        codes.for_each(|code| self.tally.count(code, (cost, soup)));
        let digest = self.supplied(soup).map_or(0, |pattern| pattern.digest_at(soup));
        (self.tally.digest, self.tally.soups.end) = (self.tally.digest.wrapping_add(digest), soup + 1);
        let least = self.is_ranked().then(|| self.share.floor.max(self.tally.shortest_kept()));
        self.candidates
            .extend(bound.filter(|&bound| least.is_some_and(|least| bound >= least)).map(|bound| (bound, soup)));
    }

    /// Adds objects that were left out of [`Self::enter`], because their code has all its samples.
    pub fn add_copies(&mut self, code: &str, copies: u64) {
        self.tally.objects.get_mut(code).expect("it has samples").count += copies;
    }

    pub fn rank_if_due(&mut self, tools: &mut Tools, control: &Control) -> Result<()> {
        if self.candidates.len() >= MOST_CANDIDATES { self.rank(tools, control) } else { Ok(()) }
    }

    pub fn id(&self, soup: u64) -> String {
        self.tally.id(soup)
    }

    fn analyze(&self, soup: u64, tools: &mut Tools, control: &Control) -> Result<Analysis> {
        let Settings { max_generations, max_population, .. } = self.tally.settings;
        let analyzer = Analyzer::new().max_generations(max_generations).max_population(max_population);
        let pattern = self.pattern(soup, &tools.universe)?;
        let analyzer = analyzer.control(control.clone());
        finished(match tools.universe.rule().without_history() {
            // Its objects are those of the live cells, which are in another universe.
            Some(_) => analyzer.analyze(&pattern)?,
            None => analyzer.analyze_with(&pattern, tools.shapes.catalog()?)?,
        })
    }

    fn codes(&self, analysis: &Analysis) -> Vec<String> {
        let most = self.tally.settings.max_population.into();
        let is_crowded = analysis.looked.as_ref().is_some_and(|looked| looked.population > most);
        match (&analysis.census, &analysis.period) {
            (Some(_), _) => census_codes(analysis),
            (None, Some(period)) => vec![format!("ov_{}{period}", if analysis.speed.is_some() { 'q' } else { 'p' })],
            (None, None) => vec![estimate_code(analysis.estimate.as_ref(), is_crowded).to_owned()],
        }
    }

    /// The lifespan and final population of a soup that has settled on the board by generation `bound`.
    pub fn ending(&self, soup: u64, bound: u64, tools: &mut Tools, control: &Control) -> Result<Option<(u64, u64)>> {
        let Tools { universe, shapes, spare: Some(spare), .. } = tools else { unreachable!("it has a board") };
        spare.clear();
        spare.add(0, |draw| self.draw(soup, universe, draw))?;
        let wanted = DELAYS.map(|delay| bound.saturating_sub(delay) / INTERVAL as u64 * INTERVAL as u64);
        let (mut generation, mut kept) = (0, Vec::new());
        let ash = loop {
            match spare.advance(shapes, control)?.pop() {
                Some((_, Event::Settled(ash, _))) => break ash,
                Some(_) => return Ok(ending_of(&self.analyze(soup, tools, control)?)),
                None => generation += INTERVAL as u64,
            }
            kept.extend(wanted.contains(&generation).then(|| (generation, spare.cells())));
        };
        spare.clear();
        kept.retain(|entry| entry.0 < ash.generation as u64);
        loop {
            let (from, start) = match kept.pop() {
                Some((from, cells)) => (from, cells.to_pattern(universe)?),
                None => (0, self.pattern(soup, universe)?),
            };
            let (lifespan, last) = ash.lifespan(from, &start, control)?;
            if lifespan > from || from == 0 {
                return Ok(last.population().to_u64().map(|population| (lifespan, population)));
            }
        }
    }

    /// Works out lifespans, from the greatest bound down, until no other can be among the longest.
    fn rank(&mut self, tools: &mut Tools, control: &Control) -> Result<()> {
        self.candidates.sort_unstable();
        while let Some(&(bound, soup)) = self.candidates.last().filter(|last| last.0 >= self.tally.shortest_kept()) {
            let ending = self.ending(soup, bound, tools, control)?;
            ending.into_iter().for_each(|(lifespan, _)| self.tally.add_lifespan(lifespan, soup));
            self.candidates.pop();
            tools.tidy();
        }
        self.candidates.clear();
        Ok(())
    }

    /// The whole tally, or after an error an empty one.
    pub fn finish(mut self, tools: &mut Tools, control: &Control) -> (Tally, Result<()>) {
        self.tally.rules.retain(|rule| rule.soup < self.tally.soups.end);
        let outcome = self.rank(tools, control).or_else(|error| match error.stop() {
            Some(Stop::TimeLimit | Stop::Cancelled) => self.rank(tools, &Control::new().at_most(GRACE)),
            _ => Err(error),
        });
        match outcome.and_then(|()| self.keep_patterns(&tools.universe)) {
            Ok(()) => (self.tally, Ok(())),
            Err(error) => (Tally::new(&self.tally.settings, self.share.seed, self.share.soups.start), Err(error)),
        }
    }

    fn keep_patterns(&mut self, universe: &Universe) -> Result<()> {
        let samples = self.tally.objects.values().flat_map(|finds| &finds.samples);
        let named: BTreeSet<_> = samples.chain(&self.tally.longest).map(|entry| entry.1).collect();
        for soup in named {
            if let Some(pattern) = self.supplied(soup) {
                self.tally.patterns.insert(soup, to_text(&pattern.cells(universe)?, universe)?);
            }
        }
        Ok(())
    }
}

fn ending_of(analysis: &Analysis) -> Option<(u64, u64)> {
    let number = |number: &Option<hashlife_core::BigUint>| number.as_ref().and_then(ToPrimitive::to_u64).unwrap_or(0);
    (!matches!(analysis.kind, Kind::Unknown | Kind::Grows))
        .then(|| (number(&analysis.lifespan), number(&analysis.final_population)))
}

/// Catagolue's codes for a soup that is remarkable as a whole.
fn records(lifespan: u64, population: u64) -> impl Iterator<Item = String> {
    let codes = [
        (lifespan >= METHUSELAH).then(|| format!("methuselah_{}k", lifespan / 1000)),
        (lifespan >= MESSLESS && population == 0).then(|| format!("messless_{}h", lifespan / 100)),
        (population >= MEGASIZED).then(|| format!("megasized_{}h", population / 100)),
    ];
    codes.into_iter().flatten()
}
