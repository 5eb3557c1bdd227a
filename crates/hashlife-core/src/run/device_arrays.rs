//! Advances many arrays of cells on a [`Device`].

use crate::algebra::check_state;
use crate::base::{Budget, Error, Result, bits};
use crate::engine::device::{Checked, Device, supports};
use crate::tree::Universe;

/// A device is started for this many cells and generations for each thread, which take the processor over a second.
const LEAST_WORK: f64 = 3e11;
/// The cells that are on the device at a time, unless one array has more. A narrow row counts as a wide one.
const SHARE_CELLS: usize = 1 << 30;
const NARROWEST_ROW: usize = 128;

/// Where the results of all arrays go, one generation after another.
pub(super) enum Results<'a> {
    States(&'a mut [u8]),
    Populations(&'a mut [u64]),
}

impl Universe {
    /// Fills in the results of arrays that have been checked against the grid. Says whether the device could.
    pub(super) fn run_arrays_on(
        &self,
        device: &dyn Device,
        (arrays, [width, height]): (&[u8], [usize; 2]),
        generations: &[u64],
        mut results: Results<'_>,
    ) -> Result<bool> {
        let work = arrays.len() as f64 * generations.last().map_or(0.0, |&last| last as f64);
        if !(supports(self.rule()) && (device.is_forced() || work >= LEAST_WORK * self.threads() as f64)) {
            return Ok(false);
        }
        check_state(self, arrays.iter().copied().fold(0, u8::max))?;
        let (budget, total) = (Budget::current().within(self), arrays.len() / (width * height));
        let Ok(_memory) = budget.reserve(Checked::COPY_BYTES + device.driver_memory()) else { return Ok(false) };
        let (mut first, mut most) = (0, (SHARE_CELLS / (width.max(NARROWEST_ROW) * (height + 16))).max(1));
        while first < total && most > 0 {
            let count = most.min(total - first);
            let Some(boards) = Checked::new(device, self.rule(), count, &budget) else {
                most = count / 4;
                continue;
            };
            let mut share = Share { universe: self, boards, size: [width, height], first, count, total };
            match share.load(arrays).and_then(|()| share.run(generations, &mut results)) {
                Err(Error::DeviceLost(_)) => break,
                outcome => outcome?,
            }
            first += count;
        }
        Ok(first == total)
    }
}

/// The arrays that are on the device: `count` from number `first`, of `total`.
struct Share<'a> {
    universe: &'a Universe,
    boards: Checked,
    size: [usize; 2],
    first: usize,
    count: usize,
    total: usize,
}

impl Share<'_> {
    /// What turns a word of states into differences from the background, and back.
    fn background(&self, generation: u64) -> u64 {
        u64::from(self.universe.rule().background(generation % 2 == 1)).wrapping_neg()
    }

    fn load(&mut self, arrays: &[u8]) -> Result<()> {
        let ([width, height], background) = (self.size, self.background(0));
        let pack = |states: &[u8]| bits::pack(states, 0) ^ background >> (64 - states.len());
        for rows in self.boards.parts(self.count * height) {
            Budget::current().check()?;
            let states = &arrays[(self.first * height + rows.start) * width..][..rows.len() * width];
            let words: Vec<_> = states.chunks_exact(width).flat_map(|row| row.chunks(64).map(pack)).collect();
            self.boards.write(rows.start, &words)?;
        }
        Ok(())
    }

    fn run(&mut self, generations: &[u64], results: &mut Results<'_>) -> Result<()> {
        let ([width, height], whole, mut now, mut next) = (self.size, self.boards.whole(), 0, 0);
        while let Some(&goal) = generations.get(next) {
            Budget::current().check()?;
            match results {
                Results::States(_) if now < goal => now += self.boards.advance(goal - now)?,
                Results::States(states) => {
                    self.unload(goal, &mut states[(next * self.total + self.first) * width * height..])?;
                    next += 1;
                }
                Results::Populations(populations) => {
                    let later = generations[next..].windows(2).map(|pair| pair[1] - pair[0]);
                    let (done, counts) = self.boards.series(std::iter::once(goal - now).chain(later), &whole)?;
                    now += done;
                    for counts in counts.chunks_exact(self.count) {
                        let is_inverted = self.background(generations[next]) != 0;
                        for (to, count) in populations[next * self.total + self.first..].iter_mut().zip(counts) {
                            *to =
                                if is_inverted { (width * height) as u64 - count.population } else { count.population };
                        }
                        next += 1;
                    }
                }
            }
        }
        Ok(())
    }

    fn unload(&mut self, generation: u64, states: &mut [u8]) -> Result<()> {
        let ([width, height], background) = (self.size, self.background(generation));
        for rows in self.boards.parts(self.count * height) {
            let parts = states[rows.start * width..].chunks_exact_mut(width).flat_map(|row| row.chunks_mut(64));
            self.boards
                .read(rows)?
                .iter()
                .zip(parts)
                .for_each(|(word, states)| bits::unpack(word ^ background, 0, states));
        }
        Ok(())
    }
}
