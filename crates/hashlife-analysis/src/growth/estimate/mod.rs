//! The class of growth of a population that has no exact law.
//!
//! `survey` samples the pattern, `sawtooth` follows its dips down, and `classes` compares the curves of `curve`.

mod classes;
mod curve;
mod sawtooth;
mod series;
mod survey;

use std::time::Duration;

use hashlife_core::{BigUint, Stop};
use serde::Serialize;

use super::{Finding, Growth, Sample};
use crate::{Result, json};
use classes::FEWEST_POINTS;
use curve::Curve;
use sawtooth::Troughs;
use series::{Count, ln};
use survey::Survey;

const SAWTOOTH: &str = "sawtooth";
/// A survey goes to two to the first of these powers that is past the samples, and on to the next while in doubt.
const HORIZONS: [u64; 4] = [32, 48, 64, 96];
/// A survey's work is counted between steps. This ends a step in which the pattern explodes.
const LONGEST_SURVEY: Duration = Duration::from_secs(20);

/// How a population grows from generation [`Self::from`] to [`Self::to`]. Unlike a [`Law`](super::Law), it is not exact,
/// and says nothing of later generations.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The power of t in the first candidate: 0 for `log t`, 1 for `t log t`. For a sawtooth, that of its peaks.
    pub exponent: f64,
    /// The class of growth, such as `t log t`, `t^1.58` or `sawtooth`, if the data rule out all others.
    pub model: Option<String>,
    /// The classes that the data allow, best first.
    pub candidates: Vec<String>,
    /// How many times as long each tooth of a sawtooth is as the one before, if that is steady.
    pub factor: Option<f64>,
    /// The first candidate's curve, such as `7.213·ln t + 302.1`. A sawtooth has none.
    pub formula: Option<String>,
    /// The root-mean-square relative error of the best curve.
    pub error: f64,
    /// The first generation that was fitted.
    #[serde(serialize_with = "json::text")]
    pub from: BigUint,
    /// The last.
    #[serde(serialize_with = "json::text")]
    pub to: BigUint,
    /// The period whose multiples were sampled, if the pattern was sampled in phase. The curve is for that phase.
    #[serde(serialize_with = "json::optional_text")]
    pub period: Option<u64>,
    #[serde(skip)]
    curve: Option<Curve>,
}

impl Estimate {
    /// Fits the later half of the samples on a logarithmic scale. `None` if there are too few, or the last is empty.
    ///
    /// It cannot see between the samples, so it may suspect a sawtooth but never names one. [`Growth::estimate`] can.
    pub fn fit(samples: &[Sample]) -> Option<Self> {
        Self::fit_points(samples.iter().map(|sample| (&sample.generation, &sample.population)))
    }

    pub(crate) fn fit_points<'a>(counts: impl Iterator<Item = Count<'a>>) -> Option<Self> {
        Self::judge(&Vec::from_iter(counts), Troughs::Unknown)
    }

    /// The mean of samples of a population that is proved to be periodic.
    pub(super) fn constant(samples: &[Sample]) -> Option<Self> {
        let counts = Vec::from_iter(samples.iter().map(|sample| (&sample.generation, &sample.population)));
        let (estimate, (name, terms)) = (Self::judge(&counts, Troughs::Rising)?, classes::LISTED[0]);
        let later = series::later_half(&counts[counts.partition_point(|count| count.0.bits() < 2)..]);
        let curve = Curve::supported(terms, &later)?;
        Some(Self {
            exponent: 0.0,
            model: Some(name.into()),
            candidates: vec![name.into()],
            formula: Some(curve.to_string()),
            error: curve.relative_error(&later),
            curve: Some(curve),
            ..estimate
        })
    }

    /// The value of [`Self::formula`], to the nearest cell, where it is positive.
    pub fn population(&self, generation: &BigUint) -> Option<BigUint> {
        series::exp(self.curve.as_ref().filter(|_| generation.bits() > 1)?.ln_at(ln(generation))?)
    }

    fn judge(counts: &[Count<'_>], troughs: Troughs) -> Option<Self> {
        let counts = &counts[counts.partition_point(|count| count.0.bits() < 2)..];
        let (last, later) = (counts.last()?, series::later_half(counts));
        if later.len() < FEWEST_POINTS || series::since(counts, 0.9).iter().all(|count| *count.1 == BigUint::ZERO) {
            return None;
        }
        let earlier = series::later_half(&counts[..=counts.len() - series::since(counts, 0.8).len()]);
        let (classes, is_sure) = classes::judge(&later, &earlier);
        let best = classes.first()?;
        let curve = best.curve(&later)?;
        let mut estimate = Self {
            exponent: best.power(),
            model: is_sure.then(|| best.name.clone()),
            candidates: classes.iter().map(|class| class.name.clone()).collect(),
            factor: None,
            formula: Some(curve.to_string()),
            error: curve.relative_error(&later),
            from: series::since(counts, 0.5)[0].0.clone(),
            to: last.0.clone(),
            period: None,
            curve: Some(curve),
        };
        match troughs {
            Troughs::Level { power, factor } => {
                (estimate.model, estimate.candidates) = (Some(SAWTOOTH.into()), vec![SAWTOOTH.into()]);
                (estimate.factor, estimate.formula, estimate.curve) = (factor, None, None);
                estimate.exponent = (power * 100.0).round() / 100.0;
            }
            Troughs::Unknown if series::is_toothed(counts) => {
                estimate.model = None;
                estimate.candidates.insert(1, SAWTOOTH.into());
            }
            _ => {}
        }
        Some(estimate)
    }
}

impl Growth {
    /// Estimates the class of growth, and looks for no law.
    ///
    /// It samples the pattern afresh, in phase with its short period, and past the last of `samples` if that is cheap
    /// and the class is in doubt. `samples`, in ascending order, serve where it cannot afford to go.
    pub fn estimate(&self, samples: &[Sample]) -> Result<Finding> {
        let mut survey = Survey::new(self, self.control.memoized().time_limit(LONGEST_SURVEY * self.effort as u32));
        let (mut estimate, mut troughs) = (None, Troughs::Unknown);
        let reach =
            samples.last().map_or(0, |last| (&last.generation - (&last.generation).min(&self.generation)).bits());
        let first = HORIZONS.partition_point(|&horizon| horizon + 1 < reach).min(HORIZONS.len() - 1);
        for horizon in &HORIZONS[first..] {
            let mut is_last = is_halted(survey.extend(*horizon))?;
            let is_open = matches!(troughs, Troughs::Unknown | Troughs::Level { factor: None, .. });
            if is_open && series::is_toothed(&survey.counts()) {
                is_last |= is_halted(sawtooth::troughs(&mut survey).map(|found| troughs = found))?;
            }
            let mut counts = survey.counts();
            let end = counts.last().map(|count| count.0);
            if !matches!(troughs, Troughs::Level { .. }) {
                let beyond = samples.iter().filter(|sample| end < Some(&sample.generation));
                counts.extend(beyond.map(|sample| (&sample.generation, &sample.population)));
            }
            let period = survey.period.filter(|_| counts.last().map(|count| count.0) == end);
            estimate = Estimate::judge(&counts, troughs).map(|estimate| Estimate { period, ..estimate });
            let lacks_factor = matches!(troughs, Troughs::Level { factor: None, .. });
            if is_last || estimate.as_ref().is_none_or(|estimate| estimate.model.is_some() && !lacks_factor) {
                break;
            }
        }
        // The survey's own limits, and a lack of memory for it, only shorten it.
        let stop = self.control.poll(None).map_or_else(|halt| halt.into_stop(), |()| Ok(Stop::Done))?;
        Ok(Finding { law: None, estimate, stop })
    }
}

impl Finding {
    /// The same finding, of work that had reached `stop` before. The first limit is the one to report.
    pub fn after(self, stop: Stop) -> Self {
        Self { stop: if stop == Stop::Done { self.stop } else { stop }, ..self }
    }

    /// The law's or the estimate's formula for a chart's legend, with its values at the generations of those `samples`
    /// that it describes.
    pub fn curve(&self, samples: &[Sample]) -> Option<(String, Vec<(BigUint, BigUint)>)> {
        let later = |from: &BigUint| &samples[samples.partition_point(|sample| sample.generation < *from)..];
        if let Some(law) = &self.law {
            let at = |t: &BigUint| Some((t.clone(), law.population(t.clone()).to_biguint()?));
            let points = later(law.from()).iter().filter_map(|sample| at(&sample.generation));
            return Some((format!("law: {law}"), points.collect()));
        }
        let estimate = self.estimate.as_ref()?;
        // The fit may have begun past the samples. It is then drawn back over them for as long as it stays near.
        let at = |sample: &Sample| {
            let (t, cells) = (&sample.generation, &sample.population);
            let is_near = |value: &BigUint| value * 2u8 < cells * 3u8 && cells * 2u8 < value * 3u8;
            Some((t.clone(), estimate.population(t).filter(|value| *t >= estimate.from || is_near(value))?))
        };
        let points = later(&samples.last()?.generation.sqrt().min(estimate.from.clone())).iter().rev().map_while(at);
        let kind = if estimate.model.is_some() { "fit" } else { "tentative fit" };
        // Only a slow growth is small beside what the pattern does within a period.
        let phase = if estimate.period.is_some() && estimate.exponent < 0.5 { " to one phase" } else { "" };
        Some((format!("{kind}{phase}: {}", estimate.formula.as_ref()?), points.collect()))
    }
}

fn is_halted(outcome: Result<()>) -> Result<bool> {
    outcome.map_or_else(|halt| halt.into_stop().map(|_| true), |()| Ok(false))
}
