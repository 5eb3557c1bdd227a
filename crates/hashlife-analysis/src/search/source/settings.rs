//! What makes two searches the same search.

use hashlife_core::{Pattern, Rule, Universe};
use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, serde_as, skip_serializing_none};

use super::rules::RuleSpace;
use super::soup::{Recipe, SIDE, SoupSymmetry};
use super::supplied::from_text;
use crate::cells::{Area, Point};
use crate::query::Analyzer;
use crate::{Error, Result};

const LARGEST_SIZE: u32 = 1 << 16;
/// The parts of a soup, of a few hundred cells each, that are listed at a time.
const LISTED_PARTS: usize = 1 << 10;
const LONGEST_DELAY: u32 = 1024;
/// The latest version of a database.
pub(crate) const VERSION: u32 = 3;

/// Where the patterns of a search come from. They are all called its soups.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Source {
    /// Random soups.
    Soups,
    /// The caller's own patterns. See [`Supplied`](crate::search::Supplied).
    Patterns,
    /// The [`Collisions`](crate::search::Collisions) of any ingredients.
    Collisions {
        /// The most generations from the first contact to the arrival of the last ingredient.
        delay: u32,
    },
    /// Patterns or random soups in many rules.
    Rules(RuleSpace),
}

impl Source {
    /// The usual `delay` of collisions.
    pub const DELAY: u32 = 16;

    /// Its word in reports: `soups`, `patterns`, `collisions` or `rules`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Soups => "soups",
            Self::Patterns => "patterns",
            Self::Collisions { .. } => "collisions",
            Self::Rules(_) => "rules",
        }
    }

    /// Whether a soup is given to the search, and does not follow from its id.
    pub fn is_supplied(&self) -> bool {
        matches!(self, Self::Patterns | Self::Collisions { .. })
    }
}

/// The rule, the kind of soup and the budget for each soup. Start from the default, which is Catagolue's B3/S23 C1.
///
/// It serializes with all that another machine needs, a rule file's text included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "StoredSettings", try_from = "StoredSettings")]
#[non_exhaustive]
pub struct Settings {
    /// The rule. In a search of many rules it is the least.
    pub rule: Rule,
    /// The symmetry. Most double the soup's width or height.
    pub symmetry: SoupSymmetry,
    /// The side of the random square, from 1 to 65,536.
    pub size: u32,
    /// The chance that a cell of it is alive, above 0 and at most 100.
    pub percentage: f64,
    /// See [`Analyzer::max_generations`](crate::Analyzer::max_generations).
    pub max_generations: u64,
    /// See [`Analyzer::max_population`](crate::Analyzer::max_population).
    pub max_population: u64,
    /// Where the soups come from.
    pub source: Source,
    /// The version of the database that they come from, if its soups or its codes were other than today's.
    pub(crate) outdated: Option<u32>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            rule: Rule::default(),
            symmetry: SoupSymmetry::C1,
            size: SIDE,
            percentage: 50.0,
            max_generations: Analyzer::MAX_GENERATIONS,
            max_population: Analyzer::MAX_POPULATION,
            source: Source::Soups,
            outdated: None,
        }
    }
}

impl Settings {
    /// The default settings for a search of many rules, in which a soup gets 1,024 generations and 2,000 cells.
    pub fn for_rules(space: RuleSpace) -> Self {
        Self {
            rule: space.min().clone(),
            max_generations: 1024,
            max_population: 2000,
            source: Source::Rules(space),
            ..Self::default()
        }
    }

    /// The version of a database with these settings. A new one gets the earliest that makes and names its soups as we
    /// do, so that it can be merged with all such.
    pub fn version(&self) -> u32 {
        let is_new =
            self.rule.hides_its_phase() || self.symmetry.had_no_axes() && self.recipe_of(VERSION).is_catagolues();
        self.outdated.unwrap_or(if is_new { 3 } else { 2 })
    }

    /// Fails if they are those of a database to which today's soups and codes cannot be added.
    pub(crate) fn check_current(&self) -> Result<()> {
        let reason = match self.outdated {
            None => return Ok(()),
            Some(1) => "its soups are mirror images of Catagolue's, and were counted in another way".to_owned(),
            Some(_) if self.rule.hides_its_phase() => "its objects of odd period are named by twice that".to_owned(),
            Some(_) => format!("its soups lack the mirrors of {}", self.symmetry),
        };
        Err(Error::Invalid(format!(
            "this database is of version {}, and takes no more soups: {reason}; start a new one",
            self.version()
        )))
    }

    /// The random soup with an id, which is a seed followed by a number in decimal, in a universe of any rule.
    ///
    /// On a bounded grid it is centred.
    pub fn soup(&self, id: &str, universe: &Universe) -> Result<Pattern> {
        self.validate()?;
        self.random_soup(id, universe)
    }

    /// The soup with an id from any source, given the `seeds` of its report and the `rle` that this has for it, if any.
    ///
    /// The universe has the settings' rule. In a search of many rules, the soup comes in a new one of its own rule.
    pub fn sample(&self, id: &str, seeds: &[String], rle: Option<&str>, universe: &Universe) -> Result<Pattern> {
        let absent = || Error::Invalid(format!("the search has kept no soup {id:?}"));
        match &self.source {
            Source::Soups => self.soup(id, universe),
            Source::Rules(space) => {
                let numbered =
                    seeds.iter().filter_map(|seed| Some((id.strip_prefix(seed.as_str())?.parse().ok()?, seed)));
                let (soup, seed) = numbered.max_by_key(|entry| entry.1.len()).ok_or_else(absent)?;
                let universe =
                    Universe::builder(space.rule(seed, soup)).memory_limit(universe.memory_limit()).build()?;
                space.pattern(soup).map_or_else(|| self.soup(id, &universe), |cells| Ok(cells.to_pattern(&universe)?))
            }
            _ => from_text(rle.ok_or_else(absent)?, universe),
        }
    }

    pub(crate) fn random_soup(&self, id: &str, universe: &Universe) -> Result<Pattern> {
        let area = Area::of(self.recipe().extremes());
        let centred = Point::new(-(area.size().x / 2), -(area.size().y / 2)) - area.least;
        let shift = if self.rule.grid().is_bounded() { centred } else { Point::default() };
        let (mut parts, mut soup) = (self.recipe().parts(id).peekable(), universe.empty());
        while parts.peek().is_some() {
            let cells = parts.by_ref().take(LISTED_PARTS).flatten().map(|at| (at.x + shift.x, at.y + shift.y));
            soup = soup.union(&universe.pattern(cells)?)?;
        }
        Ok(soup)
    }

    pub(crate) fn recipe(&self) -> Recipe {
        self.recipe_of(self.outdated.unwrap_or(VERSION))
    }

    fn recipe_of(&self, version: u32) -> Recipe {
        Recipe { symmetry: self.symmetry, size: self.size, percentage: self.percentage, version }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let refuse = |cause: String| Err(Error::Invalid(cause));
        let Self { rule, symmetry, .. } = self;
        let largest = LARGEST_SIZE / symmetry.scale();
        if !(1..=largest).contains(&self.size) {
            return refuse(format!("a soup's size is from 1 to {largest}"));
        }
        if !(self.percentage > 0.0 && self.percentage <= 100.0) {
            return refuse("a soup's percentage is above 0 and at most 100".into());
        }
        if symmetry.rows().is_some() && self.size != SIDE {
            return refuse(format!("a soup of the shape {symmetry} takes no size"));
        }
        match &self.source {
            Source::Collisions { delay } if *delay > LONGEST_DELAY => {
                return refuse(format!("the delay of a collision is at most {LONGEST_DELAY}"));
            }
            Source::Rules(space) if space.min() != rule => {
                return refuse(format!("a search of the rules {space} cannot be in {rule}"));
            }
            Source::Soups => {}
            Source::Rules(space) if space.has_soups() => {}
            _ if (*symmetry, self.size, self.percentage) == (SoupSymmetry::C1, SIDE, 50.0) => return Ok(()),
            _ => return refuse("only random soups have a symmetry, a size and a percentage".into()),
        }
        if !symmetry.fits(rule.tiling()) && self.outdated != Some(1) {
            let names = SoupSymmetry::names(Some(rule.tiling()));
            return refuse(format!("the grid of {rule} has no symmetry {symmetry}; choose from {names}"));
        }
        let (grid, size) = (rule.grid(), Area::of(self.recipe().extremes()).size());
        let sides = [(grid.columns(), size.x), (grid.rows(), size.y)];
        if sides.into_iter().any(|(span, side)| span.is_some_and(|span| span.end - span.start < side)) {
            return refuse(format!("a soup of {}×{} cells does not fit on the grid of {rule}", size.x, size.y));
        }
        Ok(())
    }
}

/// The form in databases and on the wire. Version 1 ended with `max_population`.
#[serde_as]
#[skip_serializing_none]
#[derive(Serialize, Deserialize)]
struct StoredSettings {
    rule: String,
    rule_file: Option<String>,
    #[serde_as(as = "DisplayFromStr")]
    symmetry: SoupSymmetry,
    #[serde_as(as = "DisplayFromStr")]
    size: u32,
    #[serde_as(as = "DisplayFromStr")]
    percentage: f64,
    #[serde_as(as = "DisplayFromStr")]
    max_generations: u64,
    #[serde_as(as = "DisplayFromStr")]
    max_population: u64,
    #[serde_as(as = "Option<DisplayFromStr>")]
    version: Option<u32>,
    source: Option<String>,
    #[serde_as(as = "Option<DisplayFromStr>")]
    delay: Option<u32>,
    rules: Option<RuleSpace>,
}

impl From<Settings> for StoredSettings {
    fn from(settings: Settings) -> Self {
        let Settings { symmetry, size, percentage, max_generations, max_population, .. } = settings;
        Self {
            rule: settings.rule.to_string(),
            rule_file: settings.rule.rule_file().map(str::to_owned),
            symmetry,
            size,
            percentage,
            max_generations,
            max_population,
            version: Some(settings.version()),
            source: Some(settings.source.name().into()),
            delay: if let Source::Collisions { delay } = settings.source { Some(delay) } else { None },
            rules: if let Source::Rules(space) = settings.source { Some(space) } else { None },
        }
    }
}

impl TryFrom<StoredSettings> for Settings {
    type Error = Box<dyn std::error::Error>;

    fn try_from(stored: StoredSettings) -> Result<Self, Self::Error> {
        let rule = match &stored.rule_file {
            None => stored.rule.parse()?,
            Some(text) => {
                let suffix = stored.rule.split_once(':').map_or("", |parts| parts.1);
                Rule::from_rule_file(text)?.with_grid(format!("B3/S23:{suffix}").parse::<Rule>()?.grid())
            }
        };
        let source = match (stored.source.as_deref(), stored.delay, stored.rules) {
            (None | Some("soups"), ..) => Source::Soups,
            (Some("patterns"), ..) => Source::Patterns,
            (Some("collisions"), Some(delay), _) => Source::Collisions { delay },
            (Some("rules"), _, Some(space)) => Source::Rules(space),
            (Some(other), ..) => return Err(format!("there is no source {other:?}").into()),
        };
        let StoredSettings { symmetry, size, percentage, max_generations, max_population, .. } = stored;
        let mut settings =
            Self { rule, symmetry, size, percentage, max_generations, max_population, source, outdated: None };
        let version = stored.version.unwrap_or(1);
        settings.outdated = (version < settings.version()).then_some(version);
        settings.validate()?;
        Ok(settings)
    }
}
