//! Samples and laws.

use hashlife_analysis::{Finding, Growth, Law, Sample, Schedule};
use hashlife_core::{BigInt, BigUint, Pattern, Rect};

use crate::support::{BLOCK, GLIDER, GUN, R_PENTOMINO, life, naive_run, pattern, scene};

fn samples(growth: &Growth, schedule: Schedule) -> Vec<Sample> {
    growth.samples(schedule).map(Result::unwrap).collect()
}

fn finding(pattern: &Pattern, exponent: u32) -> Finding {
    let growth = Growth::new(pattern);
    growth.law(&samples(&growth, Schedule::logarithmic(0u8, BigUint::from(1u8) << exponent).unwrap())).unwrap()
}

/// The law holds from its `from` on, and not just before.
#[track_caller]
fn assert_dated(law: &Law, pattern: &Pattern, generations: usize) {
    let fails = |(cells, t): (hashlife_naive::Cells, usize)| (law.population(t) != cells.len().into()).then_some(t + 1);
    assert_eq!(*law.from(), naive_run(pattern).zip(0..generations).filter_map(fails).last().unwrap_or(0).into());
}

#[test]
fn samples_are_those_of_the_naive_stepper() {
    let patterns = [
        ("B3/S23", GUN),
        ("B3/S23", "6bo$2o$bo3b3o!"),
        ("B2/S", "2o2bo$bobo!"),
        ("B013568/S01", "bo4bo$b2ob3o$2o3bo$2bobo!"),
        ("B3/S23:T20,14", R_PENTOMINO),
        ("345/2/4", "2A$A.A$2A!"),
    ];
    for ((rule, rle), step) in patterns.into_iter().flat_map(|pattern| [1, 3, 17].map(|step| (pattern, step))) {
        let start = pattern(rule, rle);
        let last = if rule == "B2/S" { 40 } else { 140u8 };
        let found = samples(&Growth::new(&start), Schedule::linear(2u8, last, step).unwrap());
        assert_eq!(found.len(), usize::from(last - 2) / step + 1);
        for (sample, cells) in found.iter().zip(naive_run(&start).skip(2).step_by(step)) {
            let span = |axis: fn(&(i64, i64)) -> i64| cells.keys().map(axis).min().zip(cells.keys().map(axis).max());
            let bounds =
                span(|at| at.0).zip(span(|at| at.1)).map(|(x, y)| Rect::new(x.0, y.0, x.1 - x.0 + 1, y.1 - y.0 + 1));
            assert_eq!(
                (&sample.population, &sample.bounds),
                (&cells.len().into(), &bounds),
                "{rule} at {}",
                sample.generation
            );
            for (count, state) in sample.states.iter().zip(1..) {
                assert_eq!(*count, cells.values().filter(|&&found| found == state).count().into());
            }
            assert_eq!(sample.states.len(), if rule == "345/2/4" { 3 } else { 0 });
        }
    }
}

#[test]
fn schedules_hold_their_ends_and_nothing_twice() {
    let list = |schedule: Schedule| schedule.map(|t| u64::try_from(t).unwrap()).collect::<Vec<_>>();
    assert_eq!(list(Schedule::logarithmic(0u8, 3u8).unwrap()), [0, 1, 2, 3]);
    assert_eq!(list(Schedule::logarithmic(7u8, 7u8).unwrap()), [7]);
    assert_eq!(list(Schedule::at([5u8, 1, 5])), [1, 5]);
    for (from, to) in [(0u64, 1000u64), (999, 1_000_000), (3, (1 << 50) + 1), (1 << 40, 1 << 41)] {
        let generations = list(Schedule::logarithmic(from, to).unwrap());
        assert!(generations.is_sorted_by(|a, b| a < b) && (40..=90).contains(&generations.len()), "{generations:?}");
        assert_eq!((generations[0], generations[generations.len() - 1]), (from, to));
    }
    assert!(Schedule::linear(0u8, 5u8, 0u8).is_err() && Schedule::logarithmic(5u8, 4u8).is_err());
}

#[test]
fn the_guns_law_gives_its_published_population() {
    let law = finding(&life(GUN), 10).law.unwrap();
    assert_eq!((law.degree(), law.period(), law.leading().unwrap().to_string()), (1, 30, "1/6".to_owned()));
    assert_eq!(law.population(1u64 << 40), 183_251_938_004u64.into());
    assert!(law.proved());
    assert_dated(&law, &life(GUN), 200);
}

#[test]
fn a_law_is_dated_to_the_generation() {
    // The thunderbird's population is constant from 242, one generation before its cells settle.
    let law = finding(&life("3o2$bo$bo$bo!"), 20).law.unwrap();
    assert_eq!((law.to_string(), law.from()), ("46".to_owned(), &242u8.into()));
    let engine = life("6bo$4bob2o$4bobo$4bo$2bo$obo!");
    assert_dated(&finding(&engine, 30).law.unwrap(), &engine, 1500);
}

/// The coefficients were fitted to bgolly's populations.
#[test]
fn coefficients_can_differ_by_residue() {
    let law = finding(&life("10bobo$9bo$10bo2bo$12b3o6$bo$obo2$o2bo$2b2o$3bo!"), 30).law.unwrap();
    assert_eq!(law.leading(), None);
    assert_eq!([0, 1].map(|residue| law.coefficients(residue)[1].to_string()), ["5/12", "93/224"]);
}

/// In B12345678/S012345678 a cell becomes a full square of side 2t + 1.
#[test]
fn quadratic_growth_is_exact() {
    let law = finding(&pattern("B12345678/S012345678", "o!"), 30).law.unwrap();
    assert_eq!(law.to_string(), "4·t² + 4·t + 1");
}

#[test]
fn a_late_change_gets_the_law_that_follows_it() {
    for exponent in [14u32, 25, 45, 80] {
        let distance = BigInt::from(1) << exponent;
        let near = scene(&[(GLIDER, 0, 0), (BLOCK, 10, 9)]);
        let glider = life(GLIDER).translate(-&distance, -&distance).unwrap();
        let far = glider.union(&life(BLOCK).translate(10, 9).unwrap()).unwrap();
        let (expected, law) = (finding(&near, 10).law.unwrap(), finding(&far, 12).law.unwrap());
        assert_dated(&expected, &near, 400);
        assert_eq!(law.to_string(), expected.to_string());
        assert_eq!(*law.from(), 4u8 * distance.magnitude() + expected.from());
    }
}

/// A replicator's population goes with the number of ones in the generation's binary digits.
#[test]
fn a_sawtooth_has_no_law() {
    assert_eq!(finding(&pattern("B36/S23", "2b3o$bo2bo$o3bo$o2bo$3o!"), 20).law, None);
}

#[test]
fn a_law_counts_from_the_files_generation_and_inside_the_region() {
    let later = life(GUN).advance(1007).unwrap();
    let (shifted, plain) =
        (Growth::new(&later).generation(1007u32).law(&[]).unwrap().law.unwrap(), finding(&life(GUN), 5).law.unwrap());
    assert_eq!((shifted.coefficients(4), shifted.from()), (plain.coefficients(4), &1007u32.into()));
    assert!(Growth::new(&later).generation(1007u32).samples(Schedule::at([5u8])).next().unwrap().is_err());

    let growth = Growth::new(&life(GUN)).region(Rect::new(0, 0, 30, 20));
    let inside = naive_run(&life(GUN)).nth(100).unwrap().keys().filter(|at| at.0 < 30 && at.1 < 20).count();
    assert_eq!(samples(&growth, Schedule::at([100u8]))[0].population, inside.into());
    let law = growth.law(&[]).unwrap().law.unwrap();
    assert_eq!((law.degree(), law.population(100u8)), (0, inside.into()));
}

/// A glider goes round a torus for some twenty thousand generations before it meets a block.
#[test]
fn a_law_that_sets_in_long_after_the_last_sample_is_proved() {
    let start = pattern("B3/S23:T96,97", "bo$2bo$3o30$2o$2o!");
    let law = finding(&start, 10).law.unwrap();
    assert!(law.proved() && *law.from() > 20_000u32.into(), "{law:?}");
    assert_dated(&law, &start, 25_000);
}

/// By LifeWiki, Lidka settles in generation 29,055 with 1,623 cells. Only the estimate samples that far.
#[test]
fn a_law_is_looked_for_where_the_estimate_has_seen_the_pattern_settle() {
    let law = finding(&life("bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!"), 7).law.unwrap();
    assert!(law.proved());
    assert_eq!(
        (law.from(), law.population(29_055u32).min(law.population(29_056u32))),
        (&29_055u32.into(), 1623.into())
    );
}
