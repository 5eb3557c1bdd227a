//! Boards on a device, stepped in short calls, with a sample of the work done again on the processor.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::sample::{DEPTH, Sample};
use super::{CellCount, Device, DeviceBoards};
use crate::base::{Budget, Error, Result};
use crate::rule::Rule;

/// A call takes about this long, so that a screen on the same card goes on working and a stop is never far off.
const CALL_TIME: Duration = Duration::from_millis(25);
const LONGEST_CALL: u64 = 1 << 13;
/// The most counts that one call brings back, unless there are more boards.
const MOST_COUNTS: usize = 1 << 16;
/// A check is due after this many times as long as the last one took.
const CHECK_RATIO: u32 = 32;
/// The words that are copied to or from the device at a time.
const COPIED_WORDS: usize = 1 << 19;

pub(crate) struct Checked {
    boards: Box<dyn DeviceBoards>,
    rule: Rule,
    size: [i64; 2],
    count: usize,
    pub odd: bool,
    /// The generations that fit in a call: without counting, and with it.
    strides: [u64; 2],
    next_check: Instant,
    random: fastrand::Rng,
}

impl Checked {
    /// The bytes that a caller should set aside for the rows on their way.
    pub const COPY_BYTES: usize = 2 * COPIED_WORDS * size_of::<u64>();

    pub fn new(device: &dyn Device, rule: &Rule, count: usize, budget: &Budget) -> Option<Self> {
        let size = [rule.grid().side(0)?, rule.grid().side(1)?];
        Some(Self {
            boards: device.boards(rule, count, budget)?,
            rule: rule.clone(),
            size,
            count,
            odd: false,
            strides: [DEPTH; 2],
            next_check: Instant::now(),
            random: fastrand::Rng::with_seed(0),
        })
    }

    /// The words in a row.
    pub fn words(&self) -> usize {
        (self.size[0] as usize).div_ceil(64)
    }

    /// The first `rows` rows, in the parts in which they are to be copied.
    pub fn parts(&self, rows: usize) -> impl Iterator<Item = Range<usize>> + use<> {
        let each = (COPIED_WORDS / self.words()).max(1);
        (0..rows).step_by(each).map(move |first| first..rows.min(first + each))
    }

    pub fn whole(&self) -> [Range<u32>; 2] {
        self.size.map(|side| 0..side as u32)
    }

    /// Sets some rows, and checks one of them.
    pub fn write(&mut self, first: usize, rows: &[u64]) -> Result<()> {
        self.boards.write(first, rows)?;
        let (words, row) = (self.words(), self.random.usize(..rows.len() / self.words()));
        let is_kept = self.boards.read(first + row..first + row + 1)? == rows[row * words..][..words];
        self.expect(is_kept, "did not keep the cells that it was given")
    }

    pub fn read(&mut self, rows: Range<usize>) -> Result<Vec<u64>> {
        self.boards.read(rows)
    }

    /// The error for a wrong result, unless all `is_well`.
    pub fn expect(&self, is_well: bool, fault: &str) -> Result<()> {
        if is_well { Ok(()) } else { Err(Error::wrong_result(self.boards.name(), fault)) }
    }

    /// Advances by at least one generation and at most `wanted`, and says by how many.
    pub fn advance(&mut self, wanted: u64) -> Result<u64> {
        if Instant::now() >= self.next_check {
            return self.check(wanted);
        }
        let (started, generations) = (Instant::now(), wanted.min(self.strides[0]));
        self.boards.advance(self.odd, generations)?;
        self.passed(generations);
        self.pace(false, generations, started);
        Ok(generations)
    }

    /// Counts the cells in a region of each board.
    pub fn count(&mut self, region: &[Range<u32>; 2]) -> Result<Vec<CellCount>> {
        self.boards.count(self.odd, &[0], region)
    }

    /// Goes on through as many gaps as fit in a call. It gives the generations, and the counts of all boards after each
    /// whole gap. It takes either whole gaps or a part of the first.
    pub fn series(
        &mut self,
        gaps: impl IntoIterator<Item = u64>,
        region: &[Range<u32>; 2],
    ) -> Result<(u64, Vec<CellCount>)> {
        let mut gaps = gaps.into_iter().peekable();
        let first = *gaps.peek().expect("there is a gap");
        if first > self.strides[1] || first > 0 && Instant::now() >= self.next_check {
            let done = self.advance(first)?;
            return Ok((done, if done == first { self.count(region)? } else { Vec::new() }));
        }
        let (started, mut room) = (Instant::now(), self.strides[1]);
        let fits = |&gap: &u64| room.checked_sub(gap).map(|left| room = left).is_some();
        let gaps: Vec<_> = gaps.take((MOST_COUNTS / self.count).max(1)).take_while(fits).collect();
        let (counts, generations) = (self.boards.count(self.odd, &gaps, region)?, gaps.iter().sum());
        self.passed(generations);
        self.pace(true, generations, started);
        Ok((generations, counts))
    }

    fn passed(&mut self, generations: u64) {
        self.odd ^= self.rule.alternates() && generations % 2 == 1;
    }

    /// Fits the next call to the time that this one took.
    fn pace(&mut self, is_counted: bool, generations: u64, started: Instant) {
        let (stride, ratio) =
            (&mut self.strides[usize::from(is_counted)], CALL_TIME.div_duration_f64(started.elapsed()));
        if ratio < 1.0 || 2 * generations > *stride {
            *stride = ((generations as f64 * ratio.min(4.0)) as u64 / DEPTH * DEPTH).clamp(DEPTH, LONGEST_CALL);
        }
    }

    /// Takes a few generations, and holds a sample of their cells, and the device's count of it, to the rule's table.
    fn check(&mut self, wanted: u64) -> Result<u64> {
        let (started, grid) = (Instant::now(), self.rule.grid());
        let reach = if grid.wraps() { grid.reach(self.rule.is_isotropic()) as u64 } else { DEPTH };
        let (generations, place) =
            (wanted.min(DEPTH).min(reach), Sample::pick(self.size, self.count, &mut self.random));
        let mut expected = place.read(&mut *self.boards, &self.rule, generations as i64)?;
        let (stepping, odd) = (Instant::now(), self.odd);
        let counts = self.boards.count(odd, &[generations], &place.region())?;
        let stepping = stepping.elapsed();
        for _ in 0..generations {
            expected.step(&self.rule, self.odd);
            self.passed(1);
        }
        let found = place.read(&mut *self.boards, &self.rule, 0)?;
        self.expect(found.live_cells() == expected.live_cells(), "computed a wrong cell")?;
        self.expect(counts[place.board()] == expected.count(), "counted cells wrongly")?;
        let cost = started.elapsed().saturating_sub(stepping);
        self.next_check = Instant::now() + (cost * CHECK_RATIO).clamp(CALL_TIME, 10 * CALL_TIME);
        Ok(generations)
    }
}
