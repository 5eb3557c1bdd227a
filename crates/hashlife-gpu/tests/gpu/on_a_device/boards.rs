use hashlife_core::{BigUint, Budget, Engine, Gauge, Pattern, Rect, Rule, Runner, Universe};
use hashlife_gpu::{Choice, Gpu};
use hashlife_naive::{Cells, Stepper};

use super::{assert_used, gpu};

/// Stands for Life with a birth from the two cells to the north and north-west.
const LOPSIDED: &str = "lopsided";
/// Life, an isotropic rule, one that is not, the other neighbourhoods, backgrounds that flash or come alive, and two in turn.
const RULES: [&str; 8] =
    ["B3/S23", "B2ce3ai/S23-q4k", LOPSIDED, "B24/S34H", "B13/S012V", "B013/S2", "B01468/S0148", "B3/S23|B36/S125"];

fn rule(name: &str, grid: &str) -> String {
    if name != LOPSIDED {
        return format!("{name}{grid}");
    }
    let life = Rule::default();
    format!("{}{grid}", Rule::from_transitions(|block| life.transition(block).unwrap() != (block == 0b110_000_000)))
}

fn soup(rect: [i64; 4], random: &mut fastrand::Rng) -> Cells {
    let [left, top, width, height] = rect;
    let places = (top..top + height).flat_map(|y| (left..left + width).map(move |x| (x, y)));
    places.filter(|_| random.u8(..8) < 3).map(|at| (at, 1)).collect()
}

fn pattern(universe: &Universe, cells: &Cells, generation: u64) -> Pattern {
    universe.pattern(cells.keys().copied()).unwrap().at_generation(&generation.into())
}

/// Takes some steps on the device, each from the last, and holds each to the naive stepper.
fn check(rule: &str, mut cells: Cells, steps: &[u64]) {
    let universe = Universe::new(rule.parse().unwrap()).unwrap();
    let (naive, mut generation) = (Stepper::new(&universe.rule().to_string()).unwrap(), 0);
    for &step in steps {
        if cells.is_empty() {
            break;
        }
        let gpu = gpu();
        let mut runner = Runner::new(&pattern(&universe, &cells, generation)).device(gpu.device());
        cells = naive.advance(&cells, generation % 2 == 1, step);
        generation += step;
        assert_eq!(*runner.step(step).unwrap(), pattern(&universe, &cells, generation), "{rule} at {generation}");
        assert_used(&gpu);
    }
}

#[test]
#[ignore = "needs a device"]
fn every_kind_of_rule_runs_on_the_plane() {
    let random = &mut fastrand::Rng::with_seed(1);
    for name in RULES {
        check(&rule(name, ""), soup([random.i64(-99..99), random.i64(-99..99), 70, 30], random), &[1, 16, 19]);
    }
}

#[test]
#[ignore = "needs a device"]
fn grids_have_any_size_and_any_edges() {
    let random = &mut fastrand::Rng::with_seed(2);
    let sides = [1, 2, 7, 8, 9, 31, 33, 64, 95, 96, 97, 112, 129, 209];
    for name in [RULES[0], RULES[2], RULES[5]] {
        for form in ["Tw,h", "Pw,h", "Tw+3,h", "Tw,h-2", "Kw*,h", "Kw,h*+1", "Cw,h", "Sw", "Tw,0", "P0,h"] {
            for _ in 0..3 {
                let width = random.choice(sides).unwrap();
                let height = if form == "Sw" { width } else { random.choice(&sides[..8]).copied().unwrap() };
                let grid = format!(":{form}").replace('w', &width.to_string()).replace('h', &height.to_string());
                check(&rule(name, &grid), soup([-(width / 2), -(height / 2), width, height], random), &[3, 17]);
            }
        }
    }
}

#[test]
#[ignore = "needs a device"]
fn a_pattern_outgrows_its_frame_and_comes_to_a_far_edge() {
    let wick = Cells::from([((0, 0), 1), ((1, 0), 1), ((0, 3), 1), ((2, 4), 1)]);
    check("B2/S", wick.clone(), &[150]);
    check("B2/S:T290,280", wick.clone(), &[160]);
    check("B2/S:P290,280", wick, &[160]);
}

#[test]
#[ignore = "needs a device"]
fn each_generation_is_measured_on_the_device() {
    let random = &mut fastrand::Rng::with_seed(3);
    let regions = [None, Some(Rect::new(-13, 4, 121u8, 17u8)), Some(Rect::new(1u64 << 40, 0, 5u8, 5u8))];
    for (rule, region) in
        ["B3/S23", "B013/S2:T240,40"].into_iter().flat_map(|rule| regions.clone().map(|region| (rule, region)))
    {
        let (universe, naive) = (Universe::new(rule.parse().unwrap()).unwrap(), Stepper::new(rule).unwrap());
        let (gpu, gauge, mut cells) =
            (gpu(), Gauge::new().region(region).with_bounds(), soup([-120, -20, 240, 40], random));
        let (mut runner, mut generation) =
            (Runner::new(&pattern(&universe, &cells, 0)).device(gpu.device()).gauge(gauge.clone()), 0);
        for gap in [1u64, 1, 1, 1, 1, 3, 1, 0, 12, 1, 1, 20] {
            cells = naive.advance(&cells, generation % 2 == 1, gap);
            generation += gap;
            let expected = gauge.read(&pattern(&universe, &cells, generation)).unwrap();
            assert_eq!(*runner.measure(gap).unwrap(), expected, "{rule} at {generation}");
        }
        assert_eq!(*runner.step(0).unwrap(), pattern(&universe, &cells, generation));
        assert_used(&gpu);
    }
}

#[test]
#[ignore = "needs a device"]
fn batches_of_arrays_are_stepped_and_counted() {
    let (random, generations) = (&mut fastrand::Rng::with_seed(4), [0, 1, 2, 2, 11, 40]);
    for (rule, count) in [("B3/S23:T30,17", 70), ("B3/S23:P130,5", 9), ("B013/S2:T65,9", 3), ("B01468/S0148:T9,40", 3)]
    {
        let (universe, gpu) = (Universe::new(rule.parse().unwrap()).unwrap(), gpu());
        let rect = universe.rule().grid().rect().unwrap();
        let area = usize::try_from(rect.width() * rect.height()).unwrap();
        let arrays = Vec::from_iter((0..count * area).map(|_| u8::from(random.bool())));
        let (mut states, mut populations) = (vec![9; 6 * arrays.len()], vec![9; 6 * count]);
        universe.evolve_on(gpu.device().as_ref(), &arrays, &generations, &mut states).unwrap();
        universe.populations_on(gpu.device().as_ref(), &arrays, &generations, &mut populations).unwrap();
        let flipped = |array: &[u8], generation: u64| {
            Vec::from_iter(array.iter().map(|state| state ^ universe.rule().background(generation % 2 == 1)))
        };
        for (index, found) in states.chunks(area).enumerate() {
            let (array, generation) = (&arrays[index % count * area..][..area], generations[index / count]);
            let mut naive =
                Runner::new(&universe.pattern_from_dense(&rect, &flipped(array, 0)).unwrap()).engine(Engine::Naive);
            let expected = flipped(&naive.step(generation).unwrap().to_dense(&rect).unwrap(), generation);
            assert_eq!(
                (found, populations[index]),
                (&expected[..], expected.iter().map(|&state| u64::from(state)).sum()),
                "{rule}"
            );
        }
        assert_used(&gpu);
    }
}

/// It takes several copies each way, and several rows of workgroups. The other side is the processor's tiles.
#[test]
#[ignore = "needs a device"]
fn a_large_board_comes_back_whole() {
    let (universe, gpu) = (Universe::new("B3/S23:T9001,4100".parse().unwrap()).unwrap(), gpu());
    let mut array = vec![0; 9001 * 4100];
    fastrand::Rng::with_seed(5).fill(&mut array);
    array.iter_mut().for_each(|state| *state &= 1);
    let start = universe.pattern_from_dense(&universe.rule().grid().rect().unwrap(), &array).unwrap();
    assert_eq!(*Runner::new(&start).device(gpu.device()).step(17).unwrap(), start.advance(17).unwrap());
    assert_used(&gpu);
}

#[test]
#[ignore = "needs a device"]
fn what_does_not_fit_is_left_to_the_processor() {
    let (rule, gpu) = ("B3/S23:T2000000,2000000".parse().unwrap(), gpu());
    assert!(gpu.device().unwrap().boards(&rule, 1, &Budget::new()).is_none());
    let small = Universe::builder(Rule::default()).memory_limit(32 << 20).build().unwrap();
    let r_pentomino = small.pattern([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)]).unwrap();
    assert_eq!(Runner::new(&r_pentomino).device(gpu.device()).step(1103).unwrap().population(), BigUint::from(116u8));
    assert_eq!((gpu.used(), gpu.loss()), ("cpu", None));
}

#[test]
#[ignore = "needs a device"]
fn a_lost_device_loses_nothing() {
    let (universe, gpu) = (Universe::new(Rule::default()).unwrap(), Gpu::new(Choice::Gpu).unwrap());
    let cells = soup([0, 0, 50, 50], &mut fastrand::Rng::with_seed(6));
    let mut runner = Runner::new(&pattern(&universe, &cells, 0)).device(gpu.device());
    runner.measure(40u8).unwrap();
    assert_used(&gpu);
    gpu.release();
    let expected = Stepper::new("B3/S23").unwrap().advance(&cells, false, 100);
    assert_eq!(*runner.step(60).unwrap(), pattern(&universe, &expected, 100));
    assert!(gpu.loss().is_some());
}
