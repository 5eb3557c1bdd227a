//! Arrays that fill a grid evolve as the naive stepper's cells do.

use hashlife_core::{Boards, InstructionSet, Rule, Universe};
use hashlife_naive::{Cells, Stepper};

use crate::support::*;

#[test]
fn arrays_of_any_size_and_rule_equal_the_naive_stepper() {
    let (mut random, sets) = (fastrand::Rng::with_seed(2), InstructionSet::available());
    let rules = [
        "B3/S23",
        "B2n3/S23-q",
        "B2/S/C5",
        "B2/S34H",
        "R2,C2,S6-9,B7-8",
        "R9,C2,S90-170,B90-130",
        "R1,C2,S3-5,B4,NL",
        "WireWorld",
        "JvN29",
    ];
    let sizes = [(64, 64), (1, 1), (3, 50), (49, 2), (97, 17), (20, 99), (24, 24)];
    for (case, (text, (width, height))) in rules.iter().flat_map(|rule| sizes.map(|size| (rule, size))).enumerate() {
        let text = format!("{text}:{}{width},{height}", ["T", "P", "T"][case % 3]);
        let Ok(rule) = text
            .parse::<Rule>()
            .map_err(drop)
            .and_then(|rule| if text.starts_with("R9") && width != 24 { Err(()) } else { Ok(rule) })
        else {
            continue;
        };
        let (naive, states, generations) =
            (Stepper::new(&rule.to_string()).unwrap(), rule.states().min(255) as u8, [0, 1, 11]);
        let places = Vec::from_iter(
            rule.grid().rows().unwrap().flat_map(|y| rule.grid().columns().unwrap().map(move |x| (x, y))),
        );
        let universe =
            Universe::builder(rule).instruction_set(sets[case % sets.len()]).memory_limit(32 << 20).build().unwrap();
        let arrays = Vec::from_iter((0..3 * places.len()).map(|_| if random.bool() { random.u8(..states) } else { 0 }));
        let (mut results, mut populations) = (vec![9; 3 * arrays.len()], [0; 9]);
        universe.evolve(&arrays, &generations, &mut results).unwrap();
        universe.populations_of(&arrays, &generations, &mut populations).unwrap();
        for (at, result) in results.chunks(places.len()).enumerate() {
            let cells = |states: &[u8]| {
                Cells::from_iter(places.iter().copied().zip(states.iter().copied()).filter(|cell| cell.1 > 0))
            };
            let expected = naive.advance(&cells(&arrays[at % 3 * places.len()..]), false, generations[at / 3]);
            assert!(cells(result) == expected && populations[at] == expected.len() as u64, "{text}, result {at}");
        }
    }
}

/// The rule's table is applied to the true states.
#[test]
fn arrays_hold_true_states_in_rules_with_b0() {
    for text in ["B0123/S3", "B03/S238", "B013/S1"] {
        let (rule, mut random) = (format!("{text}:T9,7").parse::<Rule>().unwrap(), fastrand::Rng::with_seed(3));
        let mut expected = Vec::from_iter((0..63).map(|_| random.u8(..2)));
        for next in 63..4 * 63 {
            let (earlier, x, y) = (&expected[(next / 63 - 1) * 63..], next % 9, next % 63 / 9);
            let block = (0..9)
                .fold(0, |block, at| 2 * block + u16::from(earlier[(y + at / 3 + 6) % 7 * 9 + (x + at % 3 + 8) % 9]));
            expected.push(rule.transition(block).unwrap().into());
        }
        let (torus, mut results, mut populations) = (Universe::new(rule).unwrap(), vec![0; 4 * 63], [0; 4]);
        torus.evolve(&expected[..63], &[0, 1, 2, 3], &mut results).unwrap();
        torus.populations_of(&expected[..63], &[0, 1, 2, 3], &mut populations).unwrap();
        assert_eq!(results, expected, "{text}");
        assert!(
            expected.chunks(63).map(|cells| cells.iter().map(|&cell| u64::from(cell)).sum::<u64>()).eq(populations)
        );
    }
    assert!(universe("B0123/S3:P3,3").evolve(&[0; 9], &[1], &mut [0; 9]).is_err());
}

#[test]
fn threads_and_long_runs_give_what_one_thread_on_boards_does() {
    for (grid, count, generations) in [("T32,32", 300, 40), ("T1600,1600", 1, 9), ("T16,16", 3, 70_000)] {
        let rule: Rule = format!("B3/S23:{grid}").parse().unwrap();
        let (area, mut random) = (rule.grid().columns().unwrap().count().pow(2), fastrand::Rng::with_seed(4));
        let arrays = Vec::from_iter((0..count * area).map(|_| random.u8(..2)));
        let (mut results, mut expected) = (vec![0; arrays.len()], vec![0; area]);
        Universe::builder(rule.clone())
            .threads(2)
            .build()
            .unwrap()
            .evolve(&arrays, &[generations], &mut results)
            .unwrap();
        let [mut boards, mut copy] = [(); 2].map(|()| Boards::new(&Universe::new(rule.clone()).unwrap(), 1).unwrap());
        for (array, result) in arrays.chunks(area).zip(results.chunks(area)) {
            boards.set_states(0, array).unwrap();
            copy.set_bits(0, 0, &boards.bits(0, 0));
            copy.advance(generations).unwrap();
            copy.states(0, &mut expected);
            assert!(result == expected, "{grid}");
        }
    }
}

#[test]
fn a_shift_wraps_round_a_torus() {
    let (torus, tube) = (universe("B3/S23:T10,6"), universe("B3/S23:T0,6"));
    assert_eq!(torus.pattern([(4, 2), (0, 0)]).unwrap().shift(21, -5), torus.pattern([(-5, -3), (1, 1)]));
    assert_eq!(tube.pattern([(4, 2)]).unwrap().shift(21, 1), tube.pattern([(25, -3)]));
}
