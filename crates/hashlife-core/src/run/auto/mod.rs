//! Changes engines during a run, in both directions. It starts a soup on tiles and all else in Hashlife,
//! times the work, and does as `policy` says.

mod policy;
mod series;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::base::{Engine, Error, Result};
use crate::engine::hashlife::{Ramp, World};
use crate::engine::streamlife::{Traffic, Weave, traffic};
use crate::engine::tiles::Tiles;
use crate::engine::{Gauge, Measurement, Stepper, Watch};
use crate::tree::{Pattern, Spread};
use policy::{Extent, Observed, Policy, Trial, rate};
use series::SeriesRecord;

/// The least [`regularity`] of a pattern that is no soup, however dense.
const REGULAR: f64 = 2.0;
/// This many occupied squares are enough to see whether a pattern is dense, and that many to get past its edge.
const FEW_SQUARES: usize = 256;
const MANY_SQUARES: usize = 8192;
/// Hashlife's first step on a dense pattern is two to this power, so that tiles are soon considered.
const DENSE_EXPONENT: u32 = 5;

enum Current {
    Hashlife(Ramp),
    Streams(Ramp<Weave>),
    Tiles(Box<Tiles>),
}

impl Current {
    fn stepper(&mut self) -> &mut dyn Stepper {
        match self {
            Self::Hashlife(ramp) => ramp,
            Self::Streams(ramp) => ramp,
            Self::Tiles(tiles) => &mut **tiles,
        }
    }
}

pub(super) struct Auto {
    current: Current,
    policy: Policy,
    series: SeriesRecord,
    is_linear: bool,
}

/// Whether a pattern fills its space as a soup does.
fn is_dense(spread: &Spread) -> bool {
    spread.squares >= 16 && spread.leaves >= 3 * spread.squares
}

/// How many copies of each of its squares a pattern has, in the mean. A soup has less than one, since larger squares count.
fn regularity(pattern: &Pattern, spread: &Spread) -> f64 {
    let side = pattern.universe().store().layout().side() as f64;
    spread.leaves as f64 * (side / 32.0).powi(2) / pattern.distinct_squares() as f64
}

/// Whether a pattern is dense, and hardly any two of its squares are alike.
fn is_soup(pattern: &Pattern) -> bool {
    let (side, distinct) = (pattern.universe().store().layout().side(), pattern.distinct_squares() as usize);
    let spread = pattern.tree().spread(pattern.view(), distinct * (32 / side).pow(2));
    spread.is_whole && is_dense(&spread) && regularity(pattern, &spread) < 1.0
}

fn float(count: &BigUint) -> f64 {
    count.to_f64().unwrap_or(f64::MAX).min(f64::MAX)
}

impl Auto {
    pub fn new(pattern: Pattern) -> Self {
        let is_linear = pattern.universe().rule().two_state().is_some_and(|rule| rule.is_linear());
        let spread = |most| pattern.tree().spread(pattern.view(), most);
        let first = Tiles::supports(pattern.universe()).then(|| spread(FEW_SQUARES));
        // The first squares of a wide soup may have only its top rows, and so be half full.
        let is_edge = |first: &Spread| !first.is_whole && first.leaves + 4 >= 2 * first.squares;
        let may_be_soup =
            first.as_ref().is_some_and(|first| is_dense(first) || is_edge(first) && is_dense(&spread(MANY_SQUARES)));
        let is_dense = first.as_ref().is_some_and(is_dense);
        let tiles = (may_be_soup && is_soup(&pattern)).then(|| Tiles::new(&pattern).ok()).flatten();
        let current = tiles.map(|tiles| Current::Tiles(Box::new(tiles))).unwrap_or_else(|| {
            let mut ramp = Ramp::new(pattern);
            ramp.exponent = if is_dense { DENSE_EXPONENT } else { ramp.exponent };
            Current::Hashlife(ramp)
        });
        Self { current, policy: Policy::default(), series: SeriesRecord::default(), is_linear }
    }

    fn stepper(&mut self) -> &mut dyn Stepper {
        self.current.stepper()
    }

    fn change_to(&mut self, current: Current, last_step: f64) {
        self.current = current;
        self.policy.changed(last_step);
    }

    /// Holds the trial that is due, if any. Returns the generations gained by a challenger that has taken over.
    fn challenge(&mut self, wanted: &BigUint, watch: &mut Watch<'_>) -> Result<Option<BigUint>> {
        let (tiles, exponent) = match &mut self.current {
            Current::Hashlife(ramp) => {
                let (pattern, exponent) = (ramp.pattern()?, ramp.exponent.saturating_sub(5));
                let traffic = || if Weave::supports(pattern.universe()) { traffic(&pattern) } else { Traffic::Light };
                let is_tight = pattern.universe().store().is_tight();
                let Some(trial) = self.policy.stream_trial(float(&watch.remaining(wanted)), is_tight, traffic) else {
                    return Ok(None);
                };
                return self.hold(trial, (Weave::new(&pattern)?, exponent), Current::Streams, wanted, watch);
            }
            Current::Streams(ramp) => (None, ramp.exponent.saturating_sub(7)),
            Current::Tiles(tiles) => {
                let remaining = float(&watch.remaining(wanted));
                if self.policy.leaves_tiles(remaining, tiles.activity())
                    || self.is_linear && self.policy.awaits_copies(remaining, tiles.len())
                {
                    let ramp = Ramp::new(tiles.pattern()?);
                    self.change_to(Current::Hashlife(ramp), 0.0);
                    return Ok(None);
                }
                (Some((tiles.len(), tiles.activity())), 0)
            }
        };
        let Some(trial) = self.policy.hashlife_trial(float(&watch.remaining(wanted)), tiles) else { return Ok(None) };
        let pattern = self.pattern()?;
        self.hold(trial, (pattern, exponent), Current::Hashlife, wanted, watch)
    }

    /// Runs a challenger, from a first step of about two to the `exponent`.
    fn hold<W: World>(
        &mut self,
        mut trial: Trial,
        (world, exponent): (W, u32),
        wrap: fn(Ramp<W>) -> Current,
        wanted: &BigUint,
        watch: &mut Watch<'_>,
    ) -> Result<Option<BigUint>> {
        let (started, mut ramp, mut done) = (Instant::now(), Ramp::new(world), BigUint::ZERO);
        ramp.exponent = exponent.max(6);
        let has_won = loop {
            let (before, deadline) = (Instant::now(), started + Duration::from_secs_f64(trial.limit));
            let Some(step) = watch.until(Some(deadline), |watch| ramp.advance(&(wanted - &done), watch))? else {
                break false;
            };
            let verdict = trial.verdict(float(&step), before.elapsed().as_secs_f64(), started.elapsed().as_secs_f64());
            done += step;
            if let Some(has_won) = if done == *wanted { Some(true) } else { verdict } {
                break has_won;
            }
        };
        if has_won {
            self.change_to(wrap(ramp), started.elapsed().as_secs_f64());
        } else {
            self.policy.lost(&trial, W::ENGINE == Engine::StreamLife);
        }
        Ok(has_won.then_some(done))
    }

    /// The tiles that take over after a step of Hashlife, if any, with the generations that measuring them has gained.
    fn try_tiles(&mut self, step: &Observed, from: &Pattern, to: &Pattern, left: &BigUint) -> Option<(Tiles, u64)> {
        let (store, spread) =
            (to.universe().store(), to.tree().spread(to.view(), step.most_squares(self.policy.tile_rate)?));
        let earlier = spread.is_whole.then(|| from.tree().spread(from.view(), spread.squares))?;
        let is_dense = is_dense(&spread) && regularity(to, &spread) < REGULAR;
        let extent = Extent { squares: [earlier.squares as f64, spread.squares as f64], is_dense };
        if !self.policy.should_measure(step, extent) {
            return None;
        }
        let (collections, tiles) = (store.collections(), Tiles::new(to));
        if tiles.is_err() || store.collections() != collections {
            self.policy.lost_memos();
        }
        let mut tiles = tiles.ok()?;
        // The first round computes every tile, and finds those that have settled.
        let first = tiles.round().ok()?;
        let (started, second) = (Instant::now(), tiles.round().ok()?);
        let time = started.elapsed().as_secs_f64() / second as f64;
        let wins = self.policy.tiles_win(step, extent, time);
        if wins && *left < (first + second).into() {
            // They have gone past the generation that is wanted now.
            drop(tiles);
            return Some((Tiles::new(to).ok()?, 0));
        }
        wins.then_some((tiles, first + second))
    }

    fn step(&mut self, wanted: &BigUint, watch: &mut Watch<'_>) -> Result<BigUint> {
        match self.challenge(wanted, watch) {
            Ok(Some(done)) => return Ok(done),
            Ok(None) | Err(Error::OutOfMemory { .. }) => {}
            Err(error) => return Err(error),
        }
        let from = if self.engine() == Engine::Hashlife { Some(self.pattern()?) } else { None };
        let started = Instant::now();
        let done = match self.stepper().advance(wanted, watch) {
            // Plain Hashlife needs the least memory.
            Err(Error::OutOfMemory { .. }) if from.is_none() => {
                let pattern = self.pattern()?;
                self.change_to(Current::Hashlife(Ramp::new(pattern)), 0.0);
                return self.stepper().advance(wanted, watch);
            }
            outcome => outcome?,
        };
        let time = started.elapsed().as_secs_f64();
        self.policy.stepped(float(&done), time);
        if self.engine() == Engine::Tiles {
            self.policy.tile_rate = rate(float(&done), time);
        }
        let (Current::Hashlife(ramp), Some(from)) = (&mut self.current, &from) else { return Ok(done) };
        let (counts, to, universe) = (std::mem::take(&mut ramp.counts), ramp.pattern()?, from.universe());
        let step = Observed {
            time,
            generations: float(&done),
            remaining: float(&(watch.remaining(wanted) - &done)),
            kernels: counts.kernels as f64,
            computed: counts.computed as f64,
            is_tight: universe.store().is_tight(),
        };
        if self.policy.may_change()
            && Tiles::supports(universe)
            && let Some((tiles, gained)) = self.try_tiles(&step, from, &to, &(wanted - &done))
        {
            self.change_to(Current::Tiles(Box::new(tiles)), time);
            return Ok(done + gained);
        }
        Ok(done)
    }
}

impl Stepper for Auto {
    fn advance(&mut self, wanted: &BigUint, watch: &mut Watch<'_>) -> Result<BigUint> {
        // What suits a series says nothing of a jump, and Hashlife gets only short trials against tiles.
        if std::mem::take(&mut self.series.is_provisional) && self.engine() == Engine::Tiles {
            *self = Self::new(self.pattern()?);
        }
        let (started, done) = (Instant::now(), self.step(wanted, watch));
        self.policy.spend(started.elapsed().as_secs_f64());
        done
    }

    fn pattern(&mut self) -> Result<Pattern> {
        self.stepper().pattern()
    }

    fn measure(&mut self, gauge: &Gauge) -> Result<Measurement> {
        self.stepper().measure(gauge)
    }

    fn measure_ahead(
        &mut self,
        wanted: u64,
        gauge: &Gauge,
        series: &mut VecDeque<Measurement>,
        watch: &mut Watch<'_>,
    ) -> Result<u64> {
        self.step_series(wanted, gauge, series, watch)
    }

    fn engine(&self) -> Engine {
        match self.current {
            Current::Hashlife(_) => Engine::Hashlife,
            Current::Streams(_) => Engine::StreamLife,
            Current::Tiles(_) => Engine::Tiles,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{RowBuilder, Universe};

    #[test]
    fn a_wide_soup_starts_on_tiles() {
        let (universe, mut random) = (Universe::new(Default::default()).unwrap(), fastrand::Rng::with_seed(1));
        let mut rows = RowBuilder::new(&universe, 0, 0);
        for (x, y) in (0..257).flat_map(|y| (0..300).map(move |word| (64 * word, y))) {
            rows.bits(x, y, random.u64(..)).unwrap();
        }
        assert_eq!(Auto::new(rows.finish().unwrap()).engine(), Engine::Tiles);
    }
}
