//! All that a database holds, for people and for JSON.

use std::collections::BTreeMap;

use hashlife_core::{Pattern, Universe};
use serde::Serialize;
use serde_with::{serde_as, skip_serializing_none};

use super::tables::{MotionRow, costed_samples, rows};
use super::{Database, Fault};
use crate::Result;
use crate::json::Decimal;
use crate::object::{Census, common_name, speed};
use crate::search::source::{Settings, Source};
use crate::search::tally::Motion;

/// The results in a database. Equal sets of soups give equal reports, however they were searched.
#[serde_as]
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The settings of the search.
    #[serde(flatten)]
    pub settings: Settings,
    /// The seeds that have any soups.
    pub seeds: Vec<String>,
    /// The number of soups.
    #[serde_as(as = "Decimal")]
    pub soups: u64,
    /// What they left.
    pub census: Census,
    /// The same objects, commonest first, with names and samples.
    pub objects: Vec<Found>,
    /// The ten longest-lived soups, longest first.
    pub longest: Vec<LongLived>,
    /// In a search of many rules, the smallest spaceship of each period and displacement, fastest first.
    pub spaceships: Option<Vec<Motion>>,
    /// In a search of many rules, the smallest oscillator of each period, shortest first.
    pub oscillators: Option<Vec<Motion>>,
    /// The RLE of each supplied soup that is named above, by its id.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub patterns: BTreeMap<String, String>,
}

impl Report {
    /// The soup with an id. See [`Settings::sample`].
    pub fn soup(&self, id: &str, universe: &Universe) -> Result<Pattern> {
        self.settings.sample(id, &self.seeds, self.patterns.get(id).map(String::as_str), universe)
    }
}

/// One kind of object that a search found.
#[serde_as]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Found {
    /// Its code.
    pub apgcode: String,
    /// Its common name.
    pub name: Option<&'static str>,
    /// How many were found.
    #[serde_as(as = "Decimal")]
    pub count: u64,
    /// Its share of all objects, from 0 to 1.
    pub frequency: f64,
    /// The ids of the first ten soups that have it, or of all if it is not a periodic object. Collisions come
    /// cheapest first.
    pub samples: Vec<String>,
}

/// A long-lived soup in a [`Report`].
#[serde_as]
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LongLived {
    /// Its id.
    pub soup: String,
    /// Its lifespan, as an analysis has it.
    #[serde_as(as = "Decimal")]
    pub lifespan: u64,
}

impl Database {
    /// Everything that it holds.
    pub fn report(&self) -> Result<Report> {
        self.attempt(&self.control, |_| self.read_report())
    }

    fn read_report(&self) -> Result<Report, Fault> {
        let snapshot = self.connection.unchecked_transaction()?;
        let seeds: Vec<(String, u64)> =
            rows(&snapshot, "SELECT seed, sum(stop - start) FROM ranges GROUP BY seed ORDER BY seed", [])?;
        let mut census = Census::default();
        for (code, count) in rows::<(String, u64)>(&snapshot, "SELECT apgcode, count FROM census", [])? {
            census.add(&code, count);
        }
        let mut samples = BTreeMap::<String, Vec<String>>::new();
        let query =
            format!("SELECT apgcode, seed || soup FROM {} ORDER BY cost, seed, soup", costed_samples(&self.settings));
        for (code, id) in rows(&snapshot, &query, [])? {
            samples.entry(code).or_default().push(id);
        }
        let total = census.total() as f64;
        let object = |(code, count): (&str, u64)| Found {
            apgcode: code.to_owned(),
            name: common_name(code, &self.settings.rule),
            count,
            frequency: count as f64 / total,
            samples: samples.remove(code).unwrap_or_default(),
        };
        let longest =
            rows(&snapshot, "SELECT seed || soup, lifespan FROM longest ORDER BY lifespan DESC, seed, soup", [])?;
        let motions = |condition: &str| {
            let query = format!(
                "SELECT * FROM motions WHERE {condition} ORDER BY 1.0 * dx / period DESC, 1.0 * dy / period, period"
            );
            let has_any = matches!(self.settings.source, Source::Rules(_));
            has_any.then(|| rows(&snapshot, &query, []).map(|rows| rows.into_iter().map(motion).collect())).transpose()
        };
        let kept =
            self.settings.source.is_supplied().then(|| rows(&snapshot, "SELECT seed || soup, rle FROM patterns", []));
        Ok(Report {
            patterns: kept.transpose()?.into_iter().flatten().collect(),
            spaceships: motions("dx > 0")?,
            oscillators: motions("dx = 0")?,
            settings: self.settings.clone(),
            soups: seeds.iter().map(|entry| entry.1).sum(),
            seeds: seeds.into_iter().map(|entry| entry.0).collect(),
            objects: census.iter().map(object).collect(),
            census,
            longest: longest.into_iter().map(|(soup, lifespan)| LongLived { soup, lifespan }).collect(),
        })
    }
}

fn motion((period, dx, dy, population, seed, soup, apgcode, rule): MotionRow) -> Motion {
    let speed = (dx > 0).then(|| speed(&dx.into(), &dy.into(), &period.into()));
    Motion { period, dx, dy, speed, population, apgcode, rule, soup: format!("{seed}{soup}") }
}
