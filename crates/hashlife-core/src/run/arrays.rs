//! Advances many arrays of cells, each of which fills the grid, on all of a universe's threads.

use std::sync::{Arc, Mutex};

use super::Runner;
use super::device_arrays::Results;
use crate::base::{Budget, Error, Rect, Result, lock};
use crate::engine::{Boards, Device};
use crate::tree::Universe;

/// The cells that one thread takes through all their generations at a time. They stay in its cache.
const SHARE_CELLS: usize = 1 << 17;
/// In a longer run, the tiles that sleep and the cycles that are skipped gain more than full lanes do.
const LONGEST_ON_BOARDS: u64 = 1 << 16;
/// In such a run, one array among several has a device to itself only if it has this many cells.
const LEAST_ALONE: usize = 1 << 22;

/// One array in one generation, as it is stored.
enum Stored<'a> {
    Board(&'a Boards, usize),
    Cells(Vec<u8>),
}

impl Universe {
    /// Advances arrays that each have a state for every cell of the rule's grid, row after row.
    ///
    /// `results` gets all the arrays at the first of the ascending `generations`, then all at the second, and so on. Unlike
    /// a pattern's, these states are the true ones in a rule with B0. It obeys the [current budget](Budget::apply).
    ///
    /// ```
    /// let torus = hashlife_core::Universe::new("B3/S23:T4,3".parse()?)?;
    /// let mut results = [0; 12];
    /// torus.evolve(&[0, 0, 0, 0, 1, 1, 1, 0, 0, 0, 0, 0], &[1], &mut results)?;
    /// assert_eq!(results, [0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn evolve(&self, arrays: &[u8], generations: &[u64], results: &mut [u8]) -> Result<()> {
        self.evolve_on(None, arrays, generations, results)
    }

    /// The same, with the help of a device if the work is enough for it. See [`Runner::device`].
    pub fn evolve_on(
        &self,
        device: Option<&Arc<dyn Device>>,
        arrays: &[u8],
        generations: &[u64],
        results: &mut [u8],
    ) -> Result<()> {
        let area = self.grid_cells()?.1;
        if self.hand_over(device, arrays, generations, (results.len(), area), Results::States(results))? {
            return Ok(());
        }
        self.run_arrays(device, arrays, generations, results, area, |stored, is_inverted, result| {
            match stored {
                Stored::Board(boards, grid) => boards.states(grid, result),
                Stored::Cells(cells) => result.copy_from_slice(&cells),
            }
            result.iter_mut().take(if is_inverted { usize::MAX } else { 0 }).for_each(invert);
        })
    }

    /// [`Self::evolve`], but for each array and generation it gives only the number of cells that are not in state 0.
    pub fn populations_of(&self, arrays: &[u8], generations: &[u64], results: &mut [u64]) -> Result<()> {
        self.populations_on(None, arrays, generations, results)
    }

    /// The same, with the help of a device if the work is enough for it.
    pub fn populations_on(
        &self,
        device: Option<&Arc<dyn Device>>,
        arrays: &[u8],
        generations: &[u64],
        results: &mut [u64],
    ) -> Result<()> {
        let area = self.grid_cells()?.1 as u64;
        if self.hand_over(device, arrays, generations, (results.len(), 1), Results::Populations(results))? {
            return Ok(());
        }
        self.run_arrays(device, arrays, generations, results, 1, |stored, is_inverted, result| {
            result[0] = match stored {
                Stored::Board(boards, grid) if is_inverted => area - boards.ones(grid),
                Stored::Board(boards, grid) => boards.population(grid),
                Stored::Cells(cells) => cells.iter().filter(|&&state| state != u8::from(is_inverted)).count() as u64,
            };
        })
    }

    fn grid_cells(&self) -> Result<(Rect, usize)> {
        let rule = self.rule();
        let rect = rule
            .grid()
            .rect()
            .ok_or_else(|| Error::Argument(format!("arrays need a bounded grid, which {rule} has not")))?;
        if rule.background(false) + rule.background(true) > 0 && !rule.grid().is_plain_torus() {
            return Err(Error::Unsupported(format!(
                "in {rule} the space beyond an edge comes alive, so its arrays need a torus"
            )));
        }
        let area = usize::try_from(rect.width() * rect.height()).map_err(|_| Error::TooLarge)?;
        Ok((rect, area))
    }

    /// Checks that there are `size` of the `total` results for each array and generation, and lets the device fill them in.
    /// Says whether that leaves nothing to do.
    fn hand_over(
        &self,
        device: Option<&Arc<dyn Device>>,
        arrays: &[u8],
        generations: &[u64],
        (total, size): (usize, usize),
        results: Results<'_>,
    ) -> Result<bool> {
        let (area, grid) = (self.grid_cells()?.1, self.rule().grid());
        if !arrays.len().is_multiple_of(area)
            || total != generations.len() * (arrays.len() / area) * size
            || !generations.is_sorted()
        {
            return Err(Error::Argument(
                "the arrays and the results must fill the grid, and the generations must ascend".into(),
            ));
        }
        match device.filter(|_| total > 0 && generations[generations.len() - 1] <= LONGEST_ON_BOARDS) {
            Some(device) => {
                let size = [0, 1].map(|axis| grid.side(axis).unwrap_or(0) as usize);
                self.run_arrays_on(&**device, (arrays, size), generations, results)
            }
            None => Ok(total == 0),
        }
    }

    /// `report` fills the `size` results of one array in one generation, and is told whether the background is alive.
    fn run_arrays<T: Send>(
        &self,
        device: Option<&Arc<dyn Device>>,
        arrays: &[u8],
        generations: &[u64],
        results: &mut [T],
        size: usize,
        report: impl Fn(Stored<'_>, bool, &mut [T]) + Sync,
    ) -> Result<()> {
        let ((rect, area), rule) = (self.grid_cells()?, self.rule());
        let count = arrays.len() / area;
        let is_on_boards = Boards::supports(rule) && generations[generations.len() - 1] <= LONGEST_ON_BOARDS;
        let each = if is_on_boards { (SHARE_CELLS / area).clamp(1, count) } else { 1 };
        let mut outputs =
            Vec::from_iter(results.chunks_mut(count * size).map(|results| results.chunks_mut(each * size)));
        let shares = arrays
            .chunks(each * area)
            .map(|arrays| (arrays, Vec::from_iter(outputs.iter_mut().flat_map(Iterator::next))));
        let pool = (count > each).then(|| self.thread_pool()).flatten();
        let (shares, outcome, threads) =
            (Mutex::new(shares), Mutex::new(Ok(())), pool.as_ref().map_or(1, |pool| pool.current_num_threads()));
        let work = || {
            // Threads take turns in one universe, so each that steps patterns has its own.
            let own = Universe::builder(rule.clone()).memory_limit(self.memory_limit() / threads as u64);
            let universe = if is_on_boards || threads == 1 { self.clone() } else { own.build()? };
            let mut boards = is_on_boards.then(|| Boards::new(self, each)).transpose()?;
            let next = || lock(&outcome).is_ok().then(|| lock(&shares).next()).flatten();
            while let Some((arrays, mut results)) = next() {
                Budget::current().check()?;
                let mut arrays = std::borrow::Cow::Borrowed(arrays);
                if rule.background(false) == 1 {
                    arrays.to_mut().iter_mut().for_each(invert);
                }
                let gaps = generations.iter().scan(0, |done, &next| {
                    Some((next - std::mem::replace(done, next), rule.background(next % 2 == 1) == 1))
                });
                if let Some(boards) = &mut boards {
                    boards.restart();
                    arrays.chunks(area).enumerate().try_for_each(|(grid, states)| boards.set_states(grid, states))?;
                    for ((gap, is_inverted), results) in gaps.zip(&mut results) {
                        boards.advance(gap)?;
                        results
                            .chunks_mut(size)
                            .enumerate()
                            .for_each(|(grid, result)| report(Stored::Board(boards, grid), is_inverted, result));
                    }
                    continue;
                }
                let mut runner = Runner::new(&universe.pattern_from_dense(&rect, &arrays)?)
                    .device(device.filter(|_| count == 1 || area >= LEAST_ALONE).cloned())
                    .budget(&Budget::current())
                    .expect(generations[generations.len() - 1]);
                for ((gap, is_inverted), result) in gaps.zip(results) {
                    report(Stored::Cells(runner.step(gap)?.to_dense(&rect)?), is_inverted, result);
                }
            }
            Ok(())
        };
        let (work, quiet) = (
            || drop(work().inspect_err(|error: &Error| *lock(&outcome) = Err(error.clone()))),
            Budget::current().without_progress(),
        );
        match pool {
            Some(pool) => pool.in_place_scope(|scope| {
                (1..threads).for_each(|_| scope.spawn(|_| quiet.apply(work)));
                work();
            }),
            None => work(),
        }
        lock(&outcome).clone()
    }
}

/// Where the background is alive, states 0 and 1 are stored as each other.
fn invert(state: &mut u8) {
    *state ^= u8::from(*state < 2);
}
