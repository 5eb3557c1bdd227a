//! The choice between tiles and Hashlife while many generations in a row are measured.
//!
//! Tiles are the quicker unless the pattern is very regular. So they take over as soon as that is cheap, and from then on
//! the engine that is not in use gets a short trial whenever the time spent has grown by a factor.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::policy::TRIAL_TIME_PER_TILE;
use super::{Auto, Current, FEW_SQUARES, REGULAR, is_dense, regularity};
use crate::base::{Error, Result};
use crate::engine::hashlife::Ramp;
use crate::engine::tiles::Tiles;
use crate::engine::{Gauge, Measurement, Stepper, Watch};
use crate::tree::Spread;

/// Tiles take over at once from a pattern with [`FEW_SQUARES`], and from a dense one with at most this many.
const DENSE_SQUARES: usize = 1 << 16;
/// The share of the time spent that a trial may take: of tiles, and of Hashlife on a pattern that began sparse or dense.
const TILES_SHARE: f64 = 0.3;
const SPARSE_SHARE: f64 = 0.12;
const DENSE_SHARE: f64 = 0.02;
/// Hashlife's share grows with the [`regularity`], and is the whole at this.
const MOST_REGULAR: f64 = 50.0;
/// Tiles do not take over at once from a pattern that is this regular.
const VERY_REGULAR: f64 = 6.0;
/// About the time that tiles take for a square in a generation.
const TILE_PACE: f64 = 20e-9;
/// The time that Hashlife takes for a generation at best. Tiles that are quicker are not challenged.
const HASHLIFE_PACE: f64 = 2e-6;
/// The time spent before the first such trials.
const FIRST_TRIALS: [f64; 2] = [0.0005, 0.008];
/// Tiles show their speed in this many steps. The first wakes them all.
const TILE_STEPS: usize = 3;
/// The time spent grows by this factor between trials.
const PATIENCE: f64 = 3.0;

/// Times are in seconds.
#[derive(Clone, Copy, Default)]
pub(super) struct SeriesRecord {
    spent: f64,
    next_trial: f64,
    /// The generations and the time of the latest steps, of which older ones count ever less.
    recent: (f64, f64),
    /// Whether tiles have taken a pattern that may well jump faster in Hashlife: any but a large soup.
    pub is_provisional: bool,
    /// Whether tiles took a pattern that is not like a soup.
    is_sparse: bool,
}

impl Auto {
    pub(super) fn step_series(
        &mut self,
        wanted: u64,
        gauge: &Gauge,
        series: &mut VecDeque<Measurement>,
        watch: &mut Watch<'_>,
    ) -> Result<u64> {
        if self.series.spent >= self.series.next_trial {
            let trial = self.series_trial(wanted, gauge, series, watch);
            let first = FIRST_TRIALS[usize::from(matches!(self.current, Current::Tiles(_)))];
            self.series.next_trial = (PATIENCE * self.series.spent).max(first);
            match trial {
                Ok(Some(done)) => return Ok(done),
                Ok(None) | Err(Error::OutOfMemory { .. } | Error::Unsupported(_)) => series.clear(),
                Err(error) => return Err(error),
            }
        }
        let started = Instant::now();
        let done = match self.stepper().measure_ahead(wanted, gauge, series, watch) {
            Err(Error::OutOfMemory { .. }) if !matches!(self.current, Current::Hashlife(_)) => {
                self.current = Current::Hashlife(Ramp::new(self.pattern()?));
                self.stepper().measure_ahead(wanted, gauge, series, watch)?
            }
            done => done?,
        };
        let (record, time) = (&mut self.series, started.elapsed().as_secs_f64());
        (record.spent, record.recent) =
            (record.spent + time, (0.9 * record.recent.0 + done as f64, 0.9 * record.recent.1 + time));
        Ok(done)
    }

    /// Tries the other engine, if that is affordable. Gives the generations that it has measured if it takes over.
    fn series_trial(
        &mut self,
        wanted: u64,
        gauge: &Gauge,
        series: &mut VecDeque<Measurement>,
        watch: &mut Watch<'_>,
    ) -> Result<Option<u64>> {
        let (started, SeriesRecord { spent, recent, .. }) = (Instant::now(), self.series);
        let (mut allowance, mut is_provisional) = (spent * TILES_SHARE, false);
        let affordable = (allowance / TRIAL_TIME_PER_TILE) as usize;
        let mut challenger = if let Current::Tiles(tiles) = &mut self.current {
            // Turning them into a tree is a small part of a trial.
            if tiles.len() > 4 * affordable || recent.1 < HASHLIFE_PACE * recent.0 {
                return Ok(None);
            }
            let pattern = tiles.pattern()?;
            let share = regularity(&pattern, &pattern.tree().spread(pattern.view(), usize::MAX)) / MOST_REGULAR;
            allowance = spent * share.clamp(if self.series.is_sparse { SPARSE_SHARE } else { DENSE_SHARE }, 1.0);
            if started.elapsed().as_secs_f64() > allowance {
                return Ok(None);
            }
            Current::Hashlife(Ramp::new(pattern))
        } else {
            let pattern = self.pattern()?;
            let spread = |most| pattern.tree().spread(pattern.view(), most);
            let is_dense = is_dense(&spread(FEW_SQUARES));
            let spread @ Spread { squares, is_whole, .. } =
                spread(affordable.max(if is_dense { DENSE_SQUARES } else { FEW_SQUARES }));
            let regularity = (is_whole && squares > FEW_SQUARES).then(|| regularity(&pattern, &spread));
            let is_regular = regularity > Some(VERY_REGULAR);
            // Hashlife is slow until it has met a regular pattern's squares, and tiles would win a trial before that.
            if !is_whole || is_regular && (spent < FIRST_TRIALS[1] || recent.1 < TILE_PACE * squares as f64 * recent.0)
            {
                return Ok(None);
            }
            let is_dense = is_dense && !is_regular;
            self.series.is_sparse = !is_dense;
            is_provisional = !is_dense || regularity.is_none_or(|regularity| regularity > REGULAR);
            Current::Tiles(Box::new(Tiles::new(&pattern)?))
        };
        // It starts cold, so it is judged by each step alone. If what it has measured has a gap, Hashlife starts again.
        let start = if let Current::Hashlife(ramp) = &mut challenger { Some(ramp.pattern()?) } else { None };
        let (mut done, deadline) = (0, started + Duration::from_secs_f64(allowance));
        let (steps, limit) =
            if matches!(challenger, Current::Tiles(_)) { (TILE_STEPS, None) } else { (usize::MAX, Some(deadline)) };
        for _ in 0..steps {
            let before = Instant::now();
            let step = |watch: &mut Watch<'_>| challenger.stepper().measure_ahead(wanted, gauge, series, watch);
            let Some(step) = watch.until(limit, step)? else { return Ok(None) };
            done += step;
            let rate = step as f64 / before.elapsed().as_secs_f64();
            if spent == 0.0 || rate > 1.2 * recent.0 / recent.1 {
                let has_gap = done > step && series.len() as u64 != done;
                if has_gap {
                    let Some(start) = start else { return Ok(None) };
                    challenger = Current::Hashlife(Ramp::new(start));
                }
                (self.current, self.series.recent, self.series.is_provisional) =
                    (challenger, (0.0, 0.0), is_provisional);
                self.series.spent += started.elapsed().as_secs_f64();
                return Ok((!has_gap).then_some(done));
            } else if limit.is_some_and(|limit| Instant::now() >= limit) {
                break;
            }
        }
        Ok(None)
    }
}
