//! When a searcher uses its device.

use std::sync::Arc;
use std::time::Duration;

use super::sieve::{Sieve, SieveLimits, SoupDevice};
use crate::search::source::Settings;

/// A device is started once a searcher has worked for this long, and is given this long to prove faster.
const START: Duration = Duration::from_secs(2);
const TRIAL: Duration = Duration::from_secs(4);
/// The processor may take a while to see that a soup has settled. So that its limit on generations stops no soup that the
/// device counts, the device gets half of that limit, less this.
const SLACK: u64 = 1024;

/// A number of soups, and the time that they took.
#[derive(Clone, Copy, Default)]
struct Pace(u64, Duration);

impl Pace {
    fn rate(self) -> f64 {
        self.0 as f64 / self.1.as_secs_f64()
    }
}

pub(super) struct Assistant {
    /// It is gone once it has been tried and found wanting.
    device: Option<Arc<dyn SoupDevice>>,
    sieve: Option<Box<dyn Sieve>>,
    alone: Pace,
    helped: Option<Pace>,
    last_length: u64,
}

impl Assistant {
    pub fn new(device: Option<Arc<dyn SoupDevice>>) -> Self {
        Self { device, sieve: None, alone: Pace::default(), helped: None, last_length: 0 }
    }

    /// The sieve for a share of this length, if it is to have one. It goes back through [`Self::finished`].
    pub fn take(&mut self, settings: &Settings, length: u64) -> Option<Box<dyn Sieve>> {
        // Shares get shorter as a search comes to its end.
        let is_long = self.alone.1 >= START && 4 * length >= 3 * self.last_length;
        let device = self.device.as_ref().filter(|device| self.sieve.is_some() || device.is_forced() || is_long)?;
        let generations = (settings.max_generations / 2).saturating_sub(SLACK);
        let limits = SieveLimits { generations, population: settings.max_population };
        let sieve =
            device.may_work().then(|| self.sieve.take().or_else(|| device.sieve(&settings.rule, limits))).flatten();
        self.device.take_if(|_| sieve.is_none());
        sieve
    }

    /// How long the device may work on a share. If it proves much the slower, the processor does the rest.
    pub fn patience(&self, length: u64) -> Duration {
        let alone = Duration::try_from_secs_f64(length as f64 / self.alone.rate()).ok();
        let is_forced = self.device.as_ref().is_some_and(|device| device.is_forced());
        alone.filter(|_| !is_forced).map_or(Duration::MAX, |alone| alone.saturating_mul(2))
    }

    /// Notes the time of a share.
    pub fn finished(&mut self, sieve: Option<Box<dyn Sieve>>, length: u64, time: Duration) {
        self.last_length = length;
        let pace = match (&sieve, &mut self.helped) {
            (None, _) => &mut self.alone,
            (_, Some(pace)) => pace,
            // The first share pays for the start.
            (_, none) => {
                (*none, self.sieve) = (Some(Pace::default()), sieve);
                return;
            }
        };
        *pace = Pace(pace.0 + length, pace.1 + time);
        let is_slower = self.helped.is_some_and(|helped| helped.1 >= TRIAL && helped.rate() < self.alone.rate());
        self.device.take_if(|device| is_slower && !device.is_forced());
        self.sieve = sieve.filter(|_| self.device.is_some());
    }
}

#[cfg(test)]
mod tests {
    use hashlife_core::{Budget, Device, DeviceBoards, Rule};

    use super::super::sieve::Sifted;
    use super::*;
    use crate::search::source::Bitmaps;

    #[derive(Debug)]
    struct Idle;

    impl Device for Idle {
        fn is_forced(&self) -> bool {
            false
        }

        fn may_work(&self) -> bool {
            true
        }

        fn boards(&self, _: &Rule, _: usize, _: &Budget) -> Option<Box<dyn DeviceBoards>> {
            None
        }
    }

    impl SoupDevice for Idle {
        fn host_memory(&self) -> u64 {
            0
        }

        fn sieve(&self, _: &Rule, _: SieveLimits) -> Option<Box<dyn Sieve>> {
            Some(Box::new(Self))
        }
    }

    impl Sieve for Idle {
        fn name(&self) -> &str {
            "idle"
        }

        fn appetite(&self) -> usize {
            0
        }

        fn submit(&mut self, _: Bitmaps) {}

        fn receive(&mut self, _: Duration) -> hashlife_core::Result<Option<Sifted>> {
            Ok(None)
        }

        fn clear(&mut self) {}
    }

    /// Whether each of these shares gets the device, if each takes a second.
    fn uses(lengths: &[u64]) -> String {
        let mut assistant = Assistant::new(Some(Arc::new(Idle)));
        let share = |&length| {
            let sieve = assistant.take(&Settings::default(), length);
            let mark = if sieve.is_some() { 'D' } else { '.' };
            assistant.finished(sieve, length, Duration::from_secs(1));
            mark
        };
        lengths.iter().map(share).collect()
    }

    #[test]
    fn a_device_is_used_in_a_long_search_for_as_long_as_it_is_faster() {
        assert_eq!(uses(&[100, 100, 60, 30, 10]), ".....");
        assert_eq!(uses(&[100, 100, 100, 900, 900, 900, 900, 900, 50]), "..DDDDDDD");
        assert_eq!(uses(&[100, 100, 100, 50, 50, 50, 50, 100, 100]), "..DDDDD..");
    }
}
