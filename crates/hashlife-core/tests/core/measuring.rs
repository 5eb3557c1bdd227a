//! Measuring while stepping gives the naive stepper's figures, and skipping cycles its cells.

use hashlife_core::{BigInt, BigUint, Engine, Gauge, InstructionSet, Measurement, Rect, Runner, Universe};
use hashlife_naive::{Cells, Stepper};

use crate::support::*;

fn measured(cells: &Cells, states: u16, region: Option<[i64; 4]>, offset: &BigInt) -> Measurement {
    let is_inside = |&(x, y): &(i64, i64)| {
        region.is_none_or(|[left, top, width, height]| {
            (left..left + width).contains(&x) && (top..top + height).contains(&y)
        })
    };
    let cells = Vec::from_iter(cells.iter().filter(|cell| is_inside(cell.0)));
    let (xs, ys) = (cells.iter().map(|cell| cell.0.0), cells.iter().map(|cell| cell.0.1));
    let bounds = xs
        .clone()
        .min()
        .zip(ys.clone().min())
        .map(|(x, y)| Rect::new(offset + x, offset + y, xs.max().unwrap() - x + 1, ys.max().unwrap() - y + 1));
    let count = |state: u16| cells.iter().filter(|cell| u16::from(*cell.1) == state).count().into();
    Measurement {
        population: cells.len().into(),
        bounds,
        states: (1..states).filter(|_| states > 2).map(count).collect(),
    }
}

#[test]
fn every_engine_measures_what_the_naive_stepper_has() {
    let table = "@RULE Seeds\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:permute\n0,1,0,0,0,1\n1,1,0,0,0,2\n2,0,0,0,0,0\n";
    let rules = [
        "B3/S23",
        "B3/S23:T100,70",
        "B3/S23:P60,50",
        "B3/S23:K64*,60",
        "B3/S23:T0,44",
        "B36/S23:T64,64",
        "B0123/S3",
        "B2/S/C3:T50,50",
        "B3/S23History",
        "B2/S34H",
        "R2,C2,S6-9,B7-8",
        "R1,C2,S3-5,B4,NL",
        table,
    ];
    let (mut random, sets) = (fastrand::Rng::with_seed(1), InstructionSet::available());
    for (case, text) in rules.iter().chain(&rules).enumerate() {
        let (rule, naive) = match text.starts_with('@') {
            true => {
                (hashlife_core::Rule::from_rule_file(text).unwrap(), Stepper::with_rule_file("Seeds", text).unwrap())
            }
            false => (
                text.parse().unwrap(),
                Stepper::new(&text.parse::<hashlife_core::Rule>().unwrap().to_string()).unwrap(),
            ),
        };
        let (states, region) = (
            rule.states(),
            (case >= rules.len())
                .then(|| [random.i64(-30..0), random.i64(-30..0), random.i64(5..70), random.i64(5..70)]),
        );
        let offset = BigInt::from(u8::from(!rule.grid().is_bounded() && case % 2 == 0)) << 80u8;
        let universe =
            Universe::builder(rule).instruction_set(sets[case % sets.len()]).memory_limit(32 << 20).build().unwrap();
        let mut history = vec![soup(if text.starts_with('@') { 8 } else { 36 }, case as u64)];
        (0..if text.starts_with(['@', 'R']) { 60 } else { 150 })
            .for_each(|t| history.push(naive.advance(&history[t], t % 2 == 1, 1)));
        let gauge = Gauge::new()
            .with_bounds()
            .with_states()
            .region(region.map(|[x, y, width, height]| Rect::new(&offset + x, &offset + y, width, height)));
        for engine in [Engine::Auto, Engine::Hashlife, Engine::Tiles]
            .into_iter()
            .filter(|&engine| engine != Engine::Tiles || !text.contains('L'))
        {
            let (mut runner, mut now) = (
                Runner::new(&pattern_at(&universe, &history[0], &offset, &offset)).engine(engine).gauge(gauge.clone()),
                0,
            );
            while let Some(gap) = Some([1, 1, 1, 1, 1, 0, 2, 3, 1, 1, 1, 19, 32][random.usize(..13)])
                .filter(|gap| now + gap < history.len())
            {
                now += gap;
                if random.u8(..16) == 0 {
                    let expected = pattern_at(&universe, &history[now], &offset, &offset).at_generation(&now.into());
                    assert_eq!(runner.step(gap).unwrap(), &expected, "{text} on {engine} at {now}");
                } else {
                    assert_eq!(
                        *runner.measure(gap).unwrap(),
                        measured(&history[now], states, region, &offset),
                        "{text} on {engine} at {now}"
                    );
                }
                runner = runner.pause().resume();
            }
        }
    }
}

/// It is long enough for tiles to sleep and be pruned, for threads to share a pass, and for engines to be tried.
#[test]
fn a_long_series_agrees_with_counting_each_tree() {
    let life = Universe::builder(Default::default()).threads(2).build().unwrap();
    for (start, generations) in [(drawn(&GUN), 20_000), (soup(30, 5), 6000), (soup(900, 1), 100)] {
        let (start, gauge) = (pattern(&life, &start), Gauge::new().with_bounds());
        let (mut series, mut trees) =
            (Runner::new(&start).gauge(gauge.clone()), Runner::new(&start).engine(Engine::Hashlife));
        for generation in 1..generations {
            let measurement = series.measure(1u8).unwrap();
            if generation % 7 == 0 {
                assert_eq!(*measurement, gauge.read(trees.step(7).unwrap()).unwrap(), "at {generation}");
            }
        }
    }
}

/// A glider moves a cell in four generations. No engine but Hashlife would get there without skipping.
#[test]
fn a_run_skips_the_periods_of_what_comes_back() {
    let (glider, far) = (pattern(&universe("B3/S23"), &drawn(&GLIDER)), BigUint::from(10u8).pow(30));
    let expected =
        pattern(glider.universe(), &naive("B3/S23", &drawn(&GLIDER), 3)).translate(&far / 4u8, &far / 4u8).unwrap();
    for mut runner in [
        Runner::new(&glider).engine(Engine::Tiles),
        Runner::new(&glider).engine(Engine::Naive).period(12u8),
        Runner::new(&glider).period(7u8),
    ] {
        assert_eq!(runner.step(&far + 3u8).unwrap(), &expected);
        assert!(runner.cycle().is_none_or(|cycle| &cycle.period % 4u8 == BigUint::ZERO));
    }
}

/// Samples on a logarithmic schedule begin as a series. Tiles would then take a thousand times as long for a breeder.
#[test]
fn a_jump_after_a_series_starts_in_hashlife() {
    let life = Universe::new(Default::default()).unwrap();
    let still = (0..160).flat_map(|x| (0..160).map(move |y| (x / 2 * 4 + x % 2, y / 2 * 4 + y % 2)));
    let mut runner = Runner::new(&life.pattern(still).unwrap());
    (0..8).for_each(|_| assert_eq!(runner.measure(1u8).unwrap().population, (160u32 * 160).into()));
    assert_eq!(runner.engine_in_use(), Engine::Tiles);
    assert_eq!(runner.measure(1u32 << 20).unwrap().population, (160u32 * 160).into());
    assert_eq!(runner.engine_in_use(), Engine::Hashlife);
}
