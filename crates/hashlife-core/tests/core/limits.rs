//! Memory limits, threads and early stops change no cell.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::time::Duration;

use hashlife_core::{
    BigUint, Budget, CancelToken, Circuit, Digest, Engine, Error, Pattern, Rule, Runner, Stepper, Stop, Universe, Watch,
};

use crate::support::*;

fn limited(rule: &str, megabytes: u64, threads: usize) -> Universe {
    Universe::builder(rule.parse().unwrap()).memory_limit(megabytes << 20).threads(threads).build().unwrap()
}

fn run(pattern: &Pattern, engine: Engine, generations: impl Into<BigUint>) -> Pattern {
    let mut runner = Runner::new(pattern).engine(engine);
    assert_eq!(runner.advance(generations.into()), Ok(Stop::Done));
    runner.pattern().clone()
}

/// The tile engine has no memos and no collector, and the stepping tests hold it to the naive stepper.
fn by_tiles(rule: &str, start: &hashlife_naive::Cells, generations: impl Into<BigUint>) -> Pattern {
    run(&pattern(&universe(rule), start), Engine::Tiles, generations)
}

/// The digest that an engine other than `engine` gives, without a limit.
fn by_another(engine: Engine, rule: &str, start: &hashlife_naive::Cells, generations: impl Into<BigUint>) -> Digest {
    let other = if engine == Engine::Tiles { Engine::Hashlife } else { Engine::Tiles };
    run(&pattern(&universe(rule), start), other, generations).digest()
}

#[test]
fn collecting_in_the_middle_of_steps_changes_no_cell() {
    let start = soup(600, 1);
    let expected = by_tiles("B3/S23", &start, 3001u32).digest();
    for engine in [Engine::Hashlife, Engine::StreamLife, Engine::Auto] {
        let universe = limited("B3/S23", 2, 1);
        assert_eq!(run(&pattern(&universe, &start), engine, 3001u32).digest(), expected, "{engine}");
        assert!(engine == Engine::Auto || universe.stats().collections > 2, "{engine}");
        assert!(universe.stats().memory <= 2 << 20);
    }
}

#[test]
fn threads_agree_while_collecting() {
    let start = soup(1600, 2);
    let expected = by_tiles("B3/S23", &start, 2100u32).digest();
    for (threads, engine) in [(5, Engine::Hashlife), (3, Engine::StreamLife), (5, Engine::Tiles)] {
        let universe = limited("B3/S23", 20, threads);
        assert_eq!(universe.stats().threads, threads);
        assert_eq!(
            run(&pattern(&universe, &start), engine, 2100u32).digest(),
            expected,
            "{engine} on {threads} threads"
        );
        assert!(engine == Engine::Tiles || universe.stats().collections > 0);
    }
}

/// A glider passes an irregular row of blocks. Each result waits for the one before, so the step stays on one thread.
#[test]
fn narrow_work_keeps_its_cells_while_other_threads_make_room() {
    let (universe, distance, mut seed) = (limited("B3/S23", 8, 2), 1i64 << 18, 1u64);
    let blocks = (0..distance).step_by(32).flat_map(|along| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let (x, y) = (along + 24 + (seed >> 60) as i64, along + (seed >> 56 & 15) as i64);
        [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]
    });
    let (blocks, glider) = (universe.pattern(blocks).unwrap(), pattern(&universe, &drawn(&GLIDER)));
    let later = run(&blocks.union(&glider).unwrap(), Engine::Hashlife, 4 * distance as u64);
    assert_eq!(later, blocks.union(&glider.translate(distance, distance).unwrap()).unwrap());
    assert!(universe.stats().collections > 0);
}

#[test]
fn threads_share_a_universe_that_is_collecting() {
    let universe = limited("B3/S23", 1, 1);
    std::thread::scope(|scope| {
        for seed in 0..4 {
            let universe = &universe;
            scope.spawn(move || {
                let (start, mut later) = (soup(100, seed), pattern(universe, &soup(100, seed)));
                for generation in (100..=1500).step_by(100) {
                    later = later.advance(100).unwrap();
                    assert_eq!(later.population(), by_tiles("B3/S23", &start, generation as u32).population());
                }
            });
        }
    });
    assert!(universe.stats().collections > 0);
}

#[test]
fn a_threaded_universe_can_be_used_from_a_rayon_pool() {
    use rayon::prelude::*;
    let (universe, pool) = (limited("B3/S23", 256, 2), rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap());
    let check = |seed| {
        let start = soup(400, seed);
        let later = run(&pattern(&universe, &start), Engine::Hashlife, 256u32);
        assert_eq!(later.digest(), by_tiles("B3/S23", &start, 256u32).digest());
    };
    pool.install(|| (0..8u64).into_par_iter().for_each(check));
}

#[test]
fn a_pattern_that_outgrows_the_limit_stops_at_a_true_generation() {
    let start = soup(16, 4);
    for (engine, threads, megabytes) in
        [(Engine::Auto, 1, 1), (Engine::Hashlife, 1, 1), (Engine::Tiles, 1, 1), (Engine::Auto, 2, 8)]
    {
        let universe = limited("B2/S", megabytes, threads);
        let mut runner = Runner::new(&pattern(&universe, &start)).engine(engine);
        assert_eq!(runner.advance(1u64 << 40), Ok(Stop::MemoryLimit));
        assert!(*runner.generations() > 200u8.into(), "{engine} stopped at {}", runner.generations());
        assert_eq!(runner.pattern().digest(), by_another(engine, "B2/S", &start, runner.generations().clone()));
        assert!(universe.stats().memory <= megabytes << 20);
        drop(runner);
        assert!(cells(&pattern(&universe, &start).advance(20).unwrap()) == naive("B2/S", &start, 20));
    }
}

/// Every level of the tree has a full batch to work on, and all those are alive at once.
#[test]
fn scattered_gliders_fly_in_little_memory() {
    let (universe, mut seed) = (limited("B3/S23", 2, 1), 1u64);
    let mut coordinate = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        seed >> 32
    };
    let places = universe.pattern((0..400).map(|_| (coordinate(), coordinate()))).unwrap();
    let glider = drawn(&GLIDER);
    let cells = places.cells().flat_map(|place| glider.keys().map(move |(x, y)| (&place.x + x, &place.y + y)));
    let start = universe.pattern(cells).unwrap();
    drop(places);
    assert_eq!(start.advance(1028), start.translate(257, 257));
}

#[test]
fn running_out_of_memory_is_an_error_of_advance() {
    let outcome = pattern(&limited("B2/S", 1, 1), &soup(16, 4)).advance(1u64 << 40);
    assert!(matches!(outcome, Err(Error::OutOfMemory { limit: 0x10_0000, .. })));
}

#[test]
fn a_cancelled_run_keeps_a_true_generation_and_leaves_no_claims() {
    let start = soup(64, 5);
    for (engine, threads) in [(Engine::Hashlife, 1), (Engine::Hashlife, 3), (Engine::Tiles, 1)] {
        let (first, token) = (pattern(&limited("B34/S34", 1024, threads), &start), CancelToken::new());
        let cancel = |progress: &hashlife_core::Progress| {
            if progress.generations > BigUint::ZERO {
                token.cancel();
            }
        };
        let mut runner = Runner::new(&first).engine(engine).cancel_token(token.clone()).on_progress(cancel);
        assert_eq!(runner.advance(1u64 << 60), Ok(Stop::Cancelled));
        let reached = runner.generations().clone();
        assert_eq!(runner.pattern().digest(), by_another(engine, "B34/S34", &start, reached.clone()));
        // These are the very nodes that the cancelled step was working on.
        assert_eq!(
            run(runner.pattern(), engine, 256u32).digest(),
            by_another(engine, "B34/S34", &start, reached + 256u32)
        );
    }
}

#[test]
fn a_hook_that_panics_leaves_the_universe_whole() {
    for threads in [1, 2] {
        let first = pattern(&limited("B34/S34", 1024, threads), &soup(64, 5));
        let panics =
            || Runner::new(&first).engine(Engine::Hashlife).on_progress(|_| panic!("on purpose")).advance(1u64 << 60);
        assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(panics)).is_err());
        assert_eq!(
            run(&first, Engine::Hashlife, 2048u32).digest(),
            by_tiles("B34/S34", &soup(64, 5), 2048u32).digest()
        );
    }
}

#[test]
fn checkpoints_hold_true_generations_and_can_end_the_run() {
    let (start, seen) = (soup(200, 6), RefCell::new(Vec::new()));
    let mut runner =
        Runner::new(&pattern(&universe("B34/S34"), &start)).every(Duration::ZERO, |pattern, generations| {
            seen.borrow_mut().push((generations.clone(), pattern.digest()));
            if seen.borrow().len() < 4 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    assert_eq!(runner.advance(1u64 << 60), Ok(Stop::Cancelled));
    assert_eq!(*runner.generations(), seen.borrow()[3].0);
    for (generations, digest) in seen.take() {
        assert_eq!(digest, by_tiles("B34/S34", &start, generations).digest());
    }
}

#[test]
fn a_run_without_time_stops_where_it_is() {
    let gun = pattern(&Universe::new(Rule::default()).unwrap(), &drawn(&GUN));
    let mut runner = Runner::new(&gun).time_limit(Duration::ZERO);
    assert_eq!(runner.advance(1000), Ok(Stop::TimeLimit));
    assert_eq!((runner.pattern(), runner.generations()), (&gun, &BigUint::ZERO));
}

/// Tiles alone could never get so far, since gliders escape.
#[test]
fn auto_takes_a_soup_far_beyond_its_settling() {
    let (start, far) = (pattern(&universe("B3/S23"), &soup(512, 7)), 1u64 << 60);
    let mut runner = Runner::new(&start);
    assert_eq!((runner.advance(1024), runner.advance(far)), (Ok(Stop::Done), Ok(Stop::Done)));
    let expected = run(&pattern(&universe("B3/S23"), &soup(512, 7)), Engine::Hashlife, far + 1024);
    assert_eq!((runner.pattern().digest(), runner.engine_in_use()), (expected.digest(), Engine::Hashlife));
}

#[test]
fn a_hook_that_makes_a_pattern_in_its_own_universe_gets_an_error() {
    let (first, token) = (pattern(&limited("B34/S34", 1024, 2), &soup(64, 5)), CancelToken::new());
    let hook = |_: &hashlife_core::Progress| {
        if first.translate(1, 1) == Err(Error::Reentered) {
            token.cancel();
        }
    };
    let mut runner = Runner::new(&first).engine(Engine::Hashlife).cancel_token(token.clone()).on_progress(hook);
    assert_eq!(runner.advance(1u64 << 60), Ok(Stop::Cancelled));
}

#[test]
fn one_budget_stops_runs_and_operations_and_lends_the_universes_memory() {
    let (start, token) = (pattern(&limited("B3/S23", 8, 1), &soup(64, 5)), CancelToken::new());
    let budget = Budget::new().cancel_token(token.clone()).within(start.universe());
    assert!(budget.apply(|| start.grow(9)).is_ok() && budget.reserve(4 << 20).is_ok());
    assert_eq!(budget.reserve(9 << 20).unwrap_err().stop(), Some(Stop::MemoryLimit));
    token.cancel();
    assert_eq!(budget.apply(|| [start.grow(9), start.advance(9)]), [Err(Error::Interrupted), Err(Error::Interrupted)]);
    assert_eq!(Runner::new(&start).budget(&budget).advance(9), Ok(Stop::Cancelled));
    assert!(start.grow(9).is_ok());
}

#[test]
fn a_reservation_counts_against_the_limit_until_it_is_dropped() {
    let universe = limited("B3/S23", 8, 1);
    run(&pattern(&universe, &soup(300, 1)), Engine::Hashlife, 4096u32);
    let reservation = universe.reserve(6 << 20).unwrap();
    assert!(universe.reserve(2 << 20).is_err());
    drop(reservation);
    assert!(universe.reserve(2 << 20).is_ok());
}

/// Steps rows of 64 cells with the rule's circuit, as a crate for another device would.
struct Rows(Universe, Circuit, Vec<u64>);

impl Stepper for Rows {
    fn advance(&mut self, _: &BigUint, watch: &mut Watch<'_>) -> Result<BigUint, Error> {
        watch.poll()?;
        let rows = Vec::from_iter(self.2.iter().map(|&cells| self.1.row(cells << 1, cells, cells >> 1)));
        (1..63).for_each(|y| self.2[y] = self.1.next([&rows[y - 1], &rows[y], &rows[y + 1]]));
        Ok(1u8.into())
    }

    fn pattern(&mut self) -> Result<Pattern, Error> {
        self.0.pattern((0..64 * 64).map(|at| (at % 64, at / 64)).filter(|&(x, y)| self.2[y] >> x & 1 == 1))
    }

    fn engine(&self) -> Engine {
        Engine::Other("rows")
    }
}

#[test]
fn a_stepper_from_another_crate_runs_under_a_runners_limits() {
    let life = Universe::new(Default::default()).unwrap();
    let start = life.pattern([(31, 30), (32, 30), (30, 31), (31, 31), (31, 32)]).unwrap();
    let rows = |from: &Pattern| {
        let row = |y: i32| (0..64).fold(0, |row, x| row | u64::from(from.get(x, y)) << x);
        let circuit = Circuit::new(life.rule(), false).unwrap();
        Ok(Box::new(Rows(life.clone(), circuit, (0..64).map(row).collect())) as Box<dyn Stepper>)
    };
    let token = CancelToken::new();
    let mut runner = Runner::new(&start).stepper(rows).cancel_token(token.clone());
    assert_eq!(runner.step(40), Runner::new(&start).engine(Engine::Naive).step(40));
    token.cancel();
    assert_eq!((runner.advance(1), runner.engine_in_use().name()), (Ok(Stop::Cancelled), "rows"));
}

#[test]
fn collecting_garbage_keeps_only_what_patterns_have() {
    let life = Universe::new(Default::default()).unwrap();
    let ash = life.pattern([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)]).unwrap().advance(1u64 << 20).unwrap();
    let before = life.stats().nodes;
    life.collect_garbage().unwrap();
    assert!(life.stats().nodes < before / 4);
    assert_eq!(ash.population(), 116u8.into());
}
