//! Advancing gives the naive stepper's cells, at any offset and count, on every instruction set.

use hashlife_core::{BigInt, BigUint, Engine, Error, InstructionSet, Rect, Runner, Universe};
use hashlife_naive::Cells;
use proptest::prelude::*;

use crate::support::*;

const ENGINES: [Engine; 3] = [Engine::Auto, Engine::Hashlife, Engine::Tiles];

/// Its limit is small, because an emulator pays for every page of reserved address space.
fn universe_on(rule: &str, set: InstructionSet) -> Universe {
    Universe::builder(rule.parse().unwrap()).instruction_set(set).memory_limit(16 << 20).build().unwrap()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_engine_on_every_instruction_set_equals_the_naive_stepper(rule in rules(), start in soups(70), count in 0..70u64) {
        let expected = naive(&rule, &start, count);
        for set in InstructionSet::available() {
            let universe = universe_on(&rule, set);
            prop_assert_eq!(universe.stats().instruction_set, set);
            for engine in ENGINES {
                let mut runner = Runner::new(&pattern(&universe, &start)).engine(engine);
                runner.advance(count).unwrap();
                prop_assert!(cells(runner.pattern()) == expected, "{} on {}", engine, set);
            }
        }
    }

    #[test]
    fn position_makes_no_difference(rule in rules(), start in soups(24), count in 0..40u64, dx in offsets(), dy in offsets()) {
        let (universe, expected) = (universe(&rule), naive(&rule, &start, count));
        let moved = pattern_at(&universe, &start, &dx, &dy);
        prop_assert_eq!(&pattern(&universe, &start).translate(dx.clone(), dy.clone()).unwrap(), &moved);
        let (xs, ys) = (expected.keys().map(|cell| cell.0), expected.keys().map(|cell| cell.1));
        let bounds = xs.clone().min().zip(ys.clone().min()).map(|(x, y)| {
            Rect::new(&dx + x, &dy + y, xs.max().unwrap() - x + 1, ys.max().unwrap() - y + 1)
        });
        for engine in ENGINES {
            let mut runner = Runner::new(&moved).engine(engine);
            runner.advance(count).unwrap();
            prop_assert_eq!(runner.pattern(), &pattern_at(&universe, &expected, &dx, &dy));
            prop_assert_eq!(runner.pattern().population(), expected.len().into());
            prop_assert_eq!(&runner.pattern().bounds(), &bounds);
        }
    }

    #[test]
    fn a_then_b_generations_equal_their_sum(start in soups(14), a in any::<u64>(), b in any::<u64>(), shift in 0..60u32) {
        let (a, b) = (u128::from(a >> shift), u128::from(b >> shift));
        let in_two = pattern(&universe("B3/S23"), &start).advance(a).unwrap().advance(b).unwrap();
        let at_once = pattern(&universe("B3/S23"), &start).advance(a + b).unwrap();
        prop_assert_eq!(in_two.digest(), at_once.digest());
    }
}

/// Still, blinking and flying objects, a reaction, and a line whose ends set off at the speed of light.
const OBJECTS: [&[&str]; 6] = [
    &["OO", "OO"],
    &["OOO"],
    &GLIDER,
    &[".O..O", "O", "O...O", "OOOO"],
    &[".OO", "OO", ".O"],
    &["OOOOOOOOOOOOOOOOOOOOOOOO"],
];

fn scattered_objects() -> impl Strategy<Value = Cells> {
    prop::collection::vec((0..OBJECTS.len(), -70..70i64, -70..70i64, 0..8u8), 1..14).prop_map(|objects| {
        let mut cells = Cells::new();
        for (object, left, top, turn) in objects {
            for (x, y) in drawn(OBJECTS[object]).into_keys() {
                let (x, y) = if turn & 1 == 0 { (x, y) } else { (y, x) };
                cells.insert((left + if turn & 2 == 0 { x } else { -x }, top + if turn & 4 == 0 { y } else { -y }), 1);
            }
        }
        cells
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    /// Soups keep every row busy, so they say little about the rows that a kernel skips.
    #[test]
    fn quiet_squares_equal_the_naive_stepper(
        rule in prop::sample::select(&["B3/S23", "B3/S23", "B36/S23", "B2/S", "B3/S012345678"][..]),
        start in scattered_objects(),
        count in 1..50u64,
    ) {
        let expected = naive(rule, &start, count);
        for set in InstructionSet::available() {
            let universe = universe_on(rule, set);
            let streams = (rule == "B3/S23").then_some(Engine::StreamLife);
 for engine in [Engine::Hashlife, Engine::Tiles].into_iter().chain(streams) {
                let mut runner = Runner::new(&pattern(&universe, &start)).engine(engine);
                runner.advance(count).unwrap();
                prop_assert!(cells(runner.pattern()) == expected, "{} on {}", engine, set);
            }
        }
    }
}

#[test]
fn long_steps_equal_the_naive_stepper() {
    let start = soup(40, 7);
    let mut runner = Runner::new(&pattern(&universe("B3/S23"), &start)).engine(Engine::Hashlife);
    runner.advance(2048).unwrap();
    assert!(cells(runner.pattern()) == naive("B3/S23", &start, 2048));
}

/// The gun repeats every 30 generations, with one more glider of five cells.
#[test]
fn the_gun_is_exact_at_any_generation() {
    let gun = pattern(&universe("B3/S23"), &drawn(&GUN));
    for generation in [BigUint::from(1u64 << 40), BigUint::from(10u8).pow(1000), (BigUint::from(1u8) << 300) - 1u8] {
        let phase = u64::try_from(&generation % 30u8).unwrap();
        let expected = &generation / 30u8 * 5u8 + naive("B3/S23", &drawn(&GUN), phase).len();
        assert_eq!(gun.advance(generation).unwrap().population(), expected);
    }
}

#[test]
fn a_glider_crosses_a_tree_of_twenty_thousand_levels_on_a_small_stack() {
    let run = || {
        let (universe, far) = (universe("B3/S23"), BigInt::from(1) << 20_000u32);
        let glider = pattern(&universe, &drawn(&GLIDER));
        let later = glider.advance(&far * 4).unwrap();
        assert_eq!(later.digest(), pattern_at(&universe, &drawn(&GLIDER), &far, &far).digest());
        assert_eq!((later.population(), later.bounds()), (5u8.into(), Some(Rect::new(far.clone(), far.clone(), 3, 3))));
        assert_eq!(later.translate(-&far, -&far).unwrap(), glider);
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap();
}

#[test]
fn impossible_counts_are_errors() {
    let glider = pattern(&universe("B3/S23"), &drawn(&GLIDER));
    assert_eq!(glider.advance(-1), Err(Error::Backwards));
    assert_eq!(glider.advance(BigInt::from(1) << 70_000), Err(Error::TooLarge));
}

#[test]
fn every_neighbourhood_gives_the_naive_result_in_even_and_odd_rows() {
    let cells_of = |block: i64| (0..9).filter(move |bit| (block % 512) >> bit & 1 == 1).map(move |bit| (block, bit));
    let place = |(block, bit): (i64, i64)| ((block % 512 * 5 + bit % 3, block / 512 * 5 + bit / 3), 1);
    let start = (0..1024).flat_map(cells_of).map(place).collect();
    for rule in ["B3/S23", "B1357/S02468", "B2468/S1357"] {
        assert!(cells(&pattern(&universe(rule), &start).advance(1).unwrap()) == naive(rule, &start, 1), "{rule}");
    }
}

/// Long enough for parts of tiles to settle and wake again, and for trails of empty ones to be dropped.
#[test]
fn tiles_that_skip_what_has_settled_equal_hashlife() {
    for (rule, seed) in [("B3/S23", 1), ("B3/S23", 2), ("B36/S23", 3), ("B3678/S34678", 4), ("B36/S125", 5)] {
        let start = pattern(&universe(rule), &soup(200, seed));
        let [mut tiles, mut hashlife] =
            [Engine::Tiles, Engine::Hashlife].map(|engine| Runner::new(&start).engine(engine));
        for count in [1000, 7, 7, 16, 1, 20_000] {
            assert_eq!(tiles.advance(count), hashlife.advance(count));
            assert_eq!(tiles.pattern(), hashlife.pattern(), "{rule} at {}", tiles.generations());
        }
    }
}
