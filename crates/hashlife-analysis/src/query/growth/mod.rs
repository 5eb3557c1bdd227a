//! Population and size over time, and the law that they follow.

mod finding;
mod sampler;
mod schedule;

mod sawtooth;

mod estimate;

use std::fmt;

use hashlife_core::{BigUint, Gauge, Measurement, Pattern, Rect, Stop};
use num_traits::ToPrimitive;

pub use finding::Finding;
pub use schedule::Schedule;

use super::analyze::Analyzer;
use crate::fate::{Fate, Survey, SurveySettings};
use crate::law::{Estimate, Law, LawFitter, Sample};
use crate::object::Catalog;
use crate::step::{Control, Probe};
use crate::{Error, Result};

/// The generations that a pattern is followed for, however few are sampled.
const LEAST_SURVEY: u64 = 1 << 14;
/// The longest period of a gun, a puffer or an oscillator among others that is looked for.
const LONGEST_PART: u64 = 1 << 12;

/// What is known of a population.
enum Known {
    Law(Law),
    /// It is periodic from this generation on, with too long a period for a law.
    Bounded(BigUint),
    Nothing,
}

/// Measures how a pattern grows.
///
/// ```
/// use hashlife_analysis::{Growth, Schedule};
///
/// let gun = hashlife_io::Reader::new().open("gun")?.pattern;
/// let growth = Growth::new(&gun);
/// let samples: Vec<_> = growth.samples(Schedule::logarithmic(0u8, 1u64 << 40)?).collect::<Result<_, _>>()?;
/// assert_eq!(samples.last().unwrap().population, 183_251_938_004u64.into());
/// assert_eq!(growth.law(&samples)?.law.unwrap().to_string(), "t/6 + c[t mod 30]");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Growth {
    pattern: Pattern,
    generation: BigUint,
    region: Option<Rect>,
    effort: u64,
    control: Control,
}

impl Growth {
    /// Measures all of `pattern`, taken to be at generation 0.
    pub fn new(pattern: &Pattern) -> Self {
        Self { pattern: pattern.clone(), generation: BigUint::ZERO, region: None, effort: 1, control: Control::new() }
    }

    /// Says which generation the pattern is at. Schedules, samples and laws count from the same zero.
    pub fn generation(mut self, generation: impl Into<BigUint>) -> Self {
        self.generation = generation.into();
        self
    }

    /// Counts only the cells inside a rectangle.
    pub fn region(mut self, region: Rect) -> Self {
        self.region = Some(region);
        self
    }

    /// Multiplies the longest period that [`Self::law`] looks for, and the work that it may do. The default is 1.
    pub fn effort(mut self, effort: u32) -> Self {
        self.effort = effort.max(1).into();
        self
    }

    /// Sets the engine and the limits.
    pub fn control(mut self, control: Control) -> Self {
        self.control = control;
        self
    }

    /// The samples, each computed when it is asked for.
    pub fn samples(&self, schedule: Schedule) -> Samples {
        let gauge = Gauge::new().region(self.region.clone()).with_bounds().with_states();
        let end = schedule.end().max(&self.generation) - &self.generation;
        let probe = Probe::with(&self.control.cursor(&self.pattern, 0u8), gauge, end);
        Samples { probe, first: self.generation.clone(), schedule: Some(schedule), stop: Stop::Done }
    }

    /// Proves a law from the cells, or fits one that starts no later than the last of `samples`, or else estimates.
    ///
    /// The samples, in ascending order, are further tests of a fitted law. There need not be any.
    pub fn law(&self, samples: &[Sample]) -> Result<Finding> {
        let samples = &samples[samples.partition_point(|sample| sample.generation < self.generation)..];

        let (found, stop) = match self.control.limits().apply(|| self.find_law(samples)) {
            Ok(found) => (found, Stop::Done),
            Err(halt) => (Known::Nothing, halt.into_stop()?),
        };
        let estimate = match found {
            Known::Law(law) => return Ok(Finding { law: Some(law), estimate: None, stop }),
            Known::Bounded(from) => Estimate::constant(&samples[samples.partition_point(|at| at.generation < from)..]),
            Known::Nothing => None,
        };
        match estimate {
            Some(_) => Ok(Finding { law: None, estimate, stop }),
            None => self.estimate(samples).map(|found| found.after(stop)),
        }
    }

    /// A proved law, or failing that a tested one.
    fn find_law(&self, samples: &[Sample]) -> Result<Known> {
        let Self { pattern, generation: first, control, .. } = self;
        let (region, effort) = (self.region.as_ref(), self.effort);
        let sampled = samples.last().map_or(0, |last| (&last.generation - first).to_u64().unwrap_or(u64::MAX));
        let settings = SurveySettings {
            patience: sampled.clamp(LEAST_SURVEY, Analyzer::MAX_GENERATIONS) * effort,
            most_cells: Some((pattern.population() * 2u8).max((Analyzer::MAX_POPULATION * effort).into())),
            longest_window: LONGEST_PART * effort,
            longest_cycle: Law::LONGEST_PERIOD as u64,
            may_skip_decomposition: true,
            region,
            effort,
            ..SurveySettings::default()
        };
        let (mut survey, mut catalog) =
            (Survey::new(pattern, settings, control), Catalog::for_universe(pattern.universe())?);
        let fate = survey.follow(&mut catalog, |_, _| Ok(true))?;
        let fitter = LawFitter::new(pattern, control).starting_at(first).effort(effort).region(region);
        if let Some(law) = fitter.proved(&survey)? {
            return Ok(Known::Law(law));
        }
        drop(survey);
        // The survey's laws are of the whole pattern, and count from its start.
        let is_plain = region.is_none() && *first == BigUint::ZERO;
        let fits =
            |law: &Law| samples.iter().all(|at| at.generation < law.from || law.holds(&at.generation, &at.population));
        match fate {
            Some(Fate::SeemsToGrow(law)) if is_plain && fits(&law) => fitter.dated(law, samples).map(Known::Law),
            Some(Fate::Settles(settled)) if region.is_none() => Ok(Known::Bounded(first + settled.lifespan)),
            _ => Ok(fitter.search(samples)?.map_or(Known::Nothing, Known::Law)),
        }
    }
}

/// The samples of a [`Schedule`]. They end early at an error or a limit.
pub struct Samples {
    probe: Probe,
    first: BigUint,
    schedule: Option<Schedule>,
    stop: Stop,
}

impl Samples {
    /// The limit that ended the samples, or else [`Stop::Done`].
    pub fn stop(&self) -> Stop {
        self.stop
    }

    fn sample(&mut self, generation: BigUint) -> Result<Sample> {
        if generation < self.first {
            let cause = format!("generation {generation} is past: the pattern is at generation {}", self.first);
            return Err(Error::Invalid(cause));
        }
        let Measurement { population, bounds, states } = self.probe.measure(&(&generation - &self.first))?.clone();
        Ok(Sample { generation, population, bounds, states })
    }
}

impl Iterator for Samples {
    type Item = Result<Sample>;

    fn next(&mut self) -> Option<Self::Item> {
        let generation = self.schedule.as_mut()?.next()?;
        let halt = match self.sample(generation) {
            Ok(sample) => return Some(Ok(sample)),
            Err(halt) => halt,
        };
        self.schedule = None;
        halt.into_stop().map(|stop| self.stop = stop).err().map(Err)
    }
}

impl fmt::Debug for Samples {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Samples").field("schedule", &self.schedule).field("stop", &self.stop).finish_non_exhaustive()
    }
}
