//! Measures a run as it goes, without turning the engine's state into a pattern.

use num_bigint::BigUint;

use super::Runner;
use crate::base::{Engine, Error, MAX_LEVEL, Result, scope};
use crate::engine::{Gauge, Measurement};

/// Samples up to this far apart are a series, in which the engine may measure every generation.
const LONGEST_GAP: u64 = 16;
/// The same once the run is on tiles. Until then, such gaps are jumps, which choose their engine with more patience.
const LONGEST_GAP_ON_TILES: u64 = 128;
/// An engine that steps from sample to sample in whole rounds of this many generations loses nothing by stopping.
const ROUND: u64 = 16;
/// The engine runs ahead only from this sample on. It has to go back if a pattern is wanted in between.
const FIRST_OF_SERIES: u64 = 3;

impl Runner<'_> {
    /// Sets what [`Self::measure`] gives, before the run starts. The default is the population.
    pub fn gauge(mut self, gauge: Gauge) -> Self {
        self.gauge = gauge;
        self.restart();
        self
    }

    /// Goes on by `generations`, and measures the pattern there. A limit is an error.
    ///
    /// The engine keeps its state and counts as it steps, so this is far quicker than [`Self::step`] and a count.
    ///
    /// ```
    /// use hashlife_core::{Rule, Runner, Universe};
    ///
    /// let r_pentomino = Universe::new(Rule::default())?.pattern([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)])?;
    /// let (mut runner, mut peak) = (Runner::new(&r_pentomino), 0u8.into());
    /// for _ in 0..1103 {
    ///     peak = runner.measure(1u8)?.population.clone().max(peak);
    /// }
    /// assert_eq!((peak, runner.step(0)?.population()), (319u32.into(), 116u32.into()));
    /// # Ok::<(), hashlife_core::Error>(())
    /// ```
    #[inline]
    pub fn measure(&mut self, generations: impl Into<BigUint>) -> Result<&Measurement> {
        let gap = generations.into();
        self.measured += 1;
        match usize::try_from(&gap) {
            Ok(gap) if gap < self.series.len() => (0..gap).for_each(|_| drop(self.series.pop_front())),
            _ => scope::unlimited(|| self.measure_beyond(gap))?,
        }
        Ok(&self.series[0])
    }

    /// How many generations after the first pattern the run is. After a limit, it is the last that was completed.
    pub fn position(&self) -> BigUint {
        &self.watch.progress.generations - self.lead()
    }

    /// How many generations the engine is ahead of the last measurement. To get a pattern while this is not 0, the run
    /// goes back to the last pattern that it had, and steps from there.
    pub fn lead(&self) -> usize {
        self.series.len().saturating_sub(1)
    }

    /// Takes the stepper to a generation that it has not measured.
    fn measure_beyond(&mut self, gap: BigUint) -> Result<()> {
        if gap.bits() > u64::from(MAX_LEVEL) {
            return Err(Error::TooLarge);
        }
        let longest = if self.engine_in_use() == Engine::Tiles { LONGEST_GAP_ON_TILES } else { LONGEST_GAP };
        let is_close = |&gap: &u64| gap <= longest && (gap < 2 * ROUND || gap % ROUND != 0);
        let is_series = self.measured >= FIRST_OF_SERIES && u64::try_from(&gap).ok().filter(is_close).is_some();
        let (wanted, mut series) = (gap - self.lead(), std::mem::take(&mut self.series));
        series.clear();
        let gauge = self.gauge.clone();
        match u64::try_from(&wanted).ok().filter(|_| is_series) {
            None => self.step_by(wanted)?,
            Some(mut left) => {
                while left > 0 {
                    self.watch.poll()?;
                    series.clear();
                    let (stepper, watch) = self.started()?;
                    let done = stepper.measure_ahead(left, &gauge, &mut series, watch)?;
                    watch.progress.generations += done;
                    watch.progress.engine = stepper.engine();
                    series.drain(..series.len().saturating_sub(1 + done.saturating_sub(left) as usize));
                    left = left.saturating_sub(done);
                }
            }
        }
        if series.is_empty() {
            series.push_back(match &mut self.stepper {
                Some(stepper) if self.watch.progress.generations != self.generations => stepper.measure(&gauge)?,
                _ => gauge.read(&self.pattern)?,
            });
        }
        self.series = series;
        Ok(())
    }
}
