//! Runs on a device that is made of the processor's own boards, and can be told to fail.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use hashlife_core::{
    Boards, Budget, CellCount, Device, DeviceBoards, Engine, Error, Gauge, Rect, Result, Rule, Runner, Universe,
};

use crate::support::{GLIDER, drawn, naive, pattern, soup, universe};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    None,
    /// It is lost at the call with this number.
    Lost(u64),
    /// It takes no grid that is wider.
    Narrow(i64),
    /// It steps in another rule.
    Cells,
    Counts,
}

#[derive(Clone, Debug)]
struct Mock {
    fault: Fault,
    is_forced: bool,
    calls: Arc<AtomicU64>,
}

impl Mock {
    fn new(fault: Fault) -> Self {
        Self { fault, is_forced: true, calls: Arc::default() }
    }

    fn device(&self) -> Option<Arc<dyn Device>> {
        Some(Arc::new(self.clone()))
    }

    fn calls(&self) -> u64 {
        self.calls.load(Ordering::Relaxed)
    }

    fn call(&self) -> Result<()> {
        self.calls.fetch_add(1, Ordering::Relaxed);
        if self.may_work() { Ok(()) } else { Err(Error::DeviceLost("unplugged".into())) }
    }
}

impl Device for Mock {
    fn is_forced(&self) -> bool {
        self.is_forced
    }

    fn may_work(&self) -> bool {
        !matches!(self.fault, Fault::Lost(call) if self.calls() >= call)
    }

    fn boards(&self, rule: &Rule, count: usize, _: &Budget) -> Option<Box<dyn DeviceBoards>> {
        let [width, height] = [rule.grid().columns()?, rule.grid().rows()?].map(|span| span.end - span.start);
        if self.call().is_err() || matches!(self.fault, Fault::Narrow(most) if width > most) {
            return None;
        }
        let other = "B36/S23".parse::<Rule>().unwrap().with_grid(rule.grid());
        let universe = Universe::new(if self.fault == Fault::Cells { other } else { rule.clone() }).unwrap();
        let (words, height) = ((width as usize).div_ceil(64), height as usize);
        let rows = vec![0; count * height * words];
        Some(Box::new(MockBoards {
            mock: self.clone(),
            boards: Boards::new(&universe, count).ok()?,
            rows,
            words,
            height,
        }))
    }
}

struct MockBoards {
    mock: Mock,
    boards: Boards,
    rows: Vec<u64>,
    words: usize,
    height: usize,
}

impl DeviceBoards for MockBoards {
    fn name(&self) -> &str {
        "the mock"
    }

    fn write(&mut self, first: usize, rows: &[u64]) -> Result<()> {
        self.mock.call().map(|()| self.rows[first * self.words..][..rows.len()].copy_from_slice(rows))
    }

    fn read(&mut self, rows: Range<usize>) -> Result<Vec<u64>> {
        self.mock.call().map(|()| self.rows[rows.start * self.words..rows.end * self.words].to_vec())
    }

    fn advance(&mut self, _: bool, generations: u64) -> Result<()> {
        self.mock.call()?;
        let size = self.words * self.height;
        self.rows.chunks(size).enumerate().for_each(|(grid, rows)| self.boards.set_bits(grid, 0, rows));
        self.boards.advance(generations)?;
        self.rows = (0..self.rows.len() / size).flat_map(|grid| self.boards.bits(grid, 0)).collect();
        Ok(())
    }

    fn count(&mut self, odd: bool, gaps: &[u64], region: &[Range<u32>; 2]) -> Result<Vec<CellCount>> {
        let mut counts = Vec::new();
        for &gap in gaps {
            self.advance(odd, gap)?;
            for rows in self.rows.chunks(self.words * self.height) {
                let places = region[1].clone().flat_map(|y| region[0].clone().map(move |x| [x, y]));
                let is_live = |&[x, y]: &[u32; 2]| rows[y as usize * self.words + x as usize / 64] >> (x % 64) & 1 == 1;
                let cells = Vec::from_iter(places.filter(is_live));
                let along = |axis: usize| cells.iter().map(move |at| at[axis]);
                let span = |axis| Some(along(axis).min()?..along(axis).max()? + 1);
                let population = cells.len() as u64 + u64::from(self.mock.fault == Fault::Counts && gap > 0);
                counts.push(CellCount { population, bounds: span(0).zip(span(1)).map(Into::into) });
            }
        }
        Ok(counts)
    }
}

#[test]
fn a_run_loses_nothing_whenever_its_device_is_lost() {
    let (life, start) = (universe("B3/S23"), soup(40, 1));
    let expected = [30, 90, 91].map(|generation| pattern(&life, &naive("B3/S23", &start, generation)));
    let run = |mock: &Mock| {
        let mut runner = Runner::new(&pattern(&life, &start)).device(mock.device());
        assert_eq!(*runner.step(30).unwrap(), expected[0], "{mock:?}");
        (0..59).for_each(|_| _ = runner.measure(1u8).unwrap());
        assert_eq!(runner.measure(1u8).unwrap().population, expected[1].population(), "{mock:?}");
        assert_eq!(*runner.step(1).unwrap(), expected[2], "{mock:?}");
    };
    let whole = Mock::new(Fault::None);
    run(&whole);
    assert!(whole.calls() > 20);
    (0..whole.calls().min(60)).for_each(|call| run(&Mock::new(Fault::Lost(call))));
}

#[test]
fn a_pattern_that_outgrows_the_device_goes_on_without_it() {
    let (seeds, start, mock) = (universe("B2/S"), soup(10, 2), Mock::new(Fault::Narrow(300)));
    let mut runner = Runner::new(&pattern(&seeds, &start)).device(mock.device());
    assert_eq!(*runner.step(160).unwrap(), pattern(&seeds, &naive("B2/S", &start, 160)));
    assert!(mock.calls() > 5 && runner.engine_in_use() != Engine::Other("gpu"));
}

#[test]
fn a_quiet_pattern_goes_back_to_the_processor() {
    let (glider, mock) = (pattern(&universe("B3/S23"), &drawn(&GLIDER)), Mock::new(Fault::None));
    let mut runner = Runner::new(&glider).device(mock.device());
    assert_eq!(*runner.step(1u64 << 42).unwrap(), glider.translate(1u64 << 40, 1u64 << 40).unwrap());
    assert!(mock.calls() > 0);
}

#[test]
fn a_wrong_result_is_an_error_and_none_of_its_cells_come_out() {
    let torus = universe("B3/S23:T64,64");
    let start = pattern(&torus, &soup(64, 3));
    for (fault, cause) in [(Fault::Cells, "the mock computed a wrong cell"), (Fault::Counts, "the mock counted")] {
        let mut runner = Runner::new(&start).device(Mock::new(fault).device());
        let error = runner.advance(100).unwrap_err();
        assert!(matches!(error, Error::WrongResult { .. }) && error.to_string().starts_with(cause), "{error}");
        assert_eq!(*runner.pattern(), start);
    }
    let array = start.to_dense(&torus.rule().grid().rect().unwrap()).unwrap();
    let outcome = torus.populations_on(Mock::new(Fault::Cells).device().as_ref(), &array, &[50], &mut [0]);
    assert!(matches!(outcome, Err(Error::WrongResult { .. })));
}

#[test]
fn a_short_run_leaves_the_device_alone() {
    let mock = Mock { is_forced: false, ..Mock::new(Fault::None) };
    let start = pattern(&universe("B3/S23:T200,200"), &soup(200, 4));
    let mut runner = Runner::new(&start).device(mock.device()).gauge(Gauge::new().region(Rect::new(0, 0, 9u8, 9u8)));
    runner.measure(100u8).unwrap();
    start.universe().populations_on(mock.device().as_ref(), &[1; 40_000], &[100], &mut [0]).unwrap();
    assert_eq!(mock.calls(), 0);
}

#[test]
fn arrays_are_finished_by_the_processor_if_the_device_is_lost() {
    let torus = universe("B3/S23:T20,20");
    let (rect, starts) = (torus.rule().grid().rect().unwrap(), [soup(20, 5), soup(20, 6)]);
    let at = |generation| starts.each_ref().map(|start| pattern(&torus, &naive("B3/S23:T20,20", start, generation)));
    let arrays = |generation| at(generation).map(|pattern| pattern.to_dense(&rect).unwrap()).concat();
    let (first, expected) = (arrays(0), [arrays(3), arrays(40)].concat());
    for call in 0..20 {
        let mut results = vec![9; expected.len()];
        torus.evolve_on(Mock::new(Fault::Lost(call)).device().as_ref(), &first, &[3, 40], &mut results).unwrap();
        assert_eq!(results, expected, "lost at call {call}");
    }
}
