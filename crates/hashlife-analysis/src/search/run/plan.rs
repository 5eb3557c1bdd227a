//! From what a user asks for to what is searched. The command, Python and clusters all plan here.

use std::ops::Range;

use hashlife_core::{Pattern, Rule};

use crate::search::source::{Collisions, RuleSpace, Settings, SoupSymmetry, Source, Supplied};
use crate::{Error, Result};

/// A stream of patterns for a search.
pub type Patterns = Box<dyn Iterator<Item = Result<Supplied>> + Send>;

/// What is to be searched, as a user gives it. What is left open is as a database has it, or else the default.
#[derive(Default)]
#[allow(missing_docs, reason = "the fields without any are those of `Settings`")]
pub struct Request {
    /// Only random soups in one rule need one.
    pub seed: Option<String>,
    /// The numbers of the soups. Patterns, collisions and rules are all taken unless this cuts them short.
    pub soups: Option<Range<u64>>,
    /// What takes the place of random soups in one rule.
    pub input: Option<Input>,
    pub rule: Option<Rule>,
    pub symmetry: Option<SoupSymmetry>,
    pub size: Option<u32>,
    pub percentage: Option<f64>,
    pub max_generations: Option<u64>,
    pub max_population: Option<u64>,
}

/// The source that a [`Request`] names.
pub enum Input {
    /// Patterns, and the rule that they name.
    Patterns(Patterns, Option<Rule>),
    /// The ingredients of [`Collisions`], and their delay.
    Collisions(Vec<Pattern>, Option<u32>),
    /// A range of rules.
    Rules(RuleSpace),
}

/// The soups of a [`Plan`].
pub enum Soups {
    /// They follow from their ids. There are none if only a report is wanted.
    Numbered(Range<u64>),
    /// They are numbered from 0 as they come.
    Supplied(Patterns),
}

/// A search with nothing left open.
#[non_exhaustive]
pub struct Plan {
    /// Those that its ledger must have.
    pub settings: Settings,
    /// A soup's id is this followed by its number.
    pub seed: String,
    /// What is searched, except for what the ledger has.
    pub soups: Soups,
}

impl Request {
    /// Whether it asks for any soups, and not only for a report.
    pub fn has_soups(&self) -> bool {
        self.soups.is_some() || self.input.is_some()
    }

    /// Fills in what is open from the settings of a database, if one is `known`. It waits for the first of any patterns.
    pub fn plan(self, known: Option<&Settings>) -> Result<Plan> {
        let refuse = |cause: &str| Error::Invalid(cause.into());
        let (rule, has_soups) = (self.rule.clone().or(known.map(|known| known.rule.clone())), self.has_soups());
        let mut settings = Settings { rule: rule.clone().unwrap_or_default(), ..known.cloned().unwrap_or_default() };
        let supplied = match self.input {
            Some(Input::Patterns(mut patterns, own_rule)) => {
                (settings.rule, settings.source) = (rule.or(own_rule).unwrap_or_default(), Source::Patterns);
                let first = patterns.next().transpose()?;
                let seed = first.as_ref().map(Supplied::seed).unwrap_or_default();
                Some((seed, Box::new(first.map(Ok).into_iter().chain(patterns)) as Patterns))
            }
            Some(Input::Collisions(ingredients, delay)) => {
                let usual = if let Source::Collisions { delay } = settings.source { delay } else { Source::DELAY };
                let delay = delay.unwrap_or(usual);
                let collisions = Collisions::new(&ingredients, delay)?;
                (settings.rule, settings.source) =
                    (ingredients[0].universe().rule().clone(), Source::Collisions { delay });
                Some((collisions.seed().to_owned(), Box::new(collisions) as Patterns))
            }
            Some(Input::Rules(space)) => {
                settings = known.cloned().unwrap_or_else(|| Settings::for_rules(space.clone()));
                (settings.rule, settings.source) = (self.rule.unwrap_or(space.min().clone()), Source::Rules(space));
                None
            }
            None => None,
        };
        let (start, end) = self.soups.map_or((0, None), |soups| (soups.start, Some(soups.end)));
        let (seed, soups) = match (supplied, &mut settings.source, self.seed, end) {
            (Some(_), ..) if start > 0 => return Err(refuse("patterns and collisions are searched from the first")),
            (Some((own, patterns)), _, seed, _) => {
                let most = end.and_then(|end| end.try_into().ok()).unwrap_or(usize::MAX);
                (seed.unwrap_or(own), Soups::Supplied(Box::new(patterns.take(most))))
            }
            (_, Source::Rules(space), seed, _) if has_soups => {
                (seed.unwrap_or("rules_".into()), Soups::Numbered(start..space.soups_in(end)?))
            }
            (_, _, None, None) => (String::new(), Soups::Numbered(0..0)),
            (_, source, Some(seed), Some(end)) => {
                *source = Source::Soups;
                (seed, Soups::Numbered(start..end))
            }
            _ => return Err(Error::NoSeed),
        };
        settings.symmetry = self.symmetry.unwrap_or(settings.symmetry);
        settings.size = self.size.unwrap_or(settings.size);
        settings.percentage = self.percentage.unwrap_or(settings.percentage);
        settings.max_generations = self.max_generations.unwrap_or(settings.max_generations);
        settings.max_population = self.max_population.unwrap_or(settings.max_population);
        settings.validate()?;
        Ok(Plan { settings, seed, soups })
    }
}
