//! On the infinite plane, each family's kernel against the naive stepper.

use fastrand::Rng;
use hashlife_core::{Engine, InstructionSet, Rule, Runner, Universe};
use hashlife_naive::Cells;

use super::random::{self, Family};
use super::{cells, describe, naive, pattern};

/// Two runs in a row, so that the second starts from either parity, on every instruction set and engine.
pub fn assert_agrees(rng: &mut Rng, rule: &Rule, most_generations: u64) {
    let side = rng.i64(8..40);
    let start = random::soup(rng, rule, side);
    let (first, second) = (rng.u64(1..8), rng.u64(1..most_generations));
    let expected = naive(rule).advance(&start, false, first + second);
    for set in InstructionSet::available() {
        let universe = Universe::builder(rule.clone()).instruction_set(set).build().unwrap();
        for engine in [Engine::Hashlife, Engine::Tiles] {
            let mut runner = Runner::new(&pattern(&universe, &start).advance(first).unwrap()).engine(engine);
            runner.advance(second).unwrap();
            assert!(cells(runner.pattern()) == expected, "{set}, {engine}, {first} + {second}, {}", describe(rule));
        }
    }
}

fn assert_family_agrees(family: Family, rules: u64) {
    for seed in 0..rules {
        let rng = &mut Rng::with_seed(seed);
        let rule = random::rule(rng, family);
        assert_agrees(rng, &rule, if family == Family::Table || rule.reach() > 1 { 14 } else { 40 });
    }
}

#[test]
fn hexagonal_and_von_neumann_rules_agree_with_the_naive_stepper() {
    assert_family_agrees(Family::Hexagonal, 15);
    assert_family_agrees(Family::VonNeumann, 15);
}

#[test]
fn hensel_rules_agree_with_the_naive_stepper() {
    assert_family_agrees(Family::Hensel, 40);
}

#[test]
fn map_and_wolfram_rules_agree_with_the_naive_stepper() {
    assert_family_agrees(Family::Map, 20);
    assert_family_agrees(Family::Wolfram, 15);
}

#[test]
fn b0_rules_agree_with_the_naive_stepper() {
    assert_family_agrees(Family::B0, 40);
}

#[test]
fn generations_rules_agree_with_the_naive_stepper() {
    assert_family_agrees(Family::Generations, 40);
}

#[test]
fn history_rules_and_wireworld_agree_with_the_naive_stepper() {
    assert_family_agrees(Family::History, 30);
    assert_family_agrees(Family::WireWorld, 8);
}

#[test]
fn super_and_investigator_rules_agree_with_the_naive_stepper() {
    assert_family_agrees(Family::Super, 30);
    assert_family_agrees(Family::Investigator, 20);
}

#[test]
fn von_neumanns_rules_agree_with_the_naive_stepper() {
    for name in ["JvN29", "Nobili32", "Hutton32"] {
        let (rng, rule) = (&mut Rng::with_seed(1), name.parse::<Rule>().unwrap());
        let start = (0..90_000).map(|at| ((at % 300, at / 300), rng.u16(..rule.states()) as u8));
        let start: Cells = start.filter(|&(_, state)| state != 0).collect();
        let later = pattern(&Universe::new(rule.clone()).unwrap(), &start).advance(2).unwrap();
        assert!(cells(&later) == naive(&rule).advance(&start, false, 2), "{name}");
        assert_agrees(rng, &rule, 40);
    }
}

#[test]
fn alternating_rules_agree_with_the_naive_stepper() {
    assert_family_agrees(Family::Alternating, 24);
}

#[test]
fn rule_tables_agree_with_the_naive_stepper() {
    assert_family_agrees(Family::Table, 40);
}

#[test]
fn rule_trees_agree_with_the_naive_stepper() {
    assert_family_agrees(Family::Tree, 20);
}

/// Its 600 nodes of 256 entries are more than 16 bits can number.
#[test]
fn a_large_rule_tree_agrees_with_the_naive_stepper() {
    let rng = &mut Rng::with_seed(1);
    let rule = Rule::from_rule_file(&random::tree(rng, 256, 4, 150)).unwrap();
    assert_agrees(rng, &rule, 12);
}

/// Each transition looks at two cells of its own, so a diagram would have to remember all that it had read.
#[test]
fn a_table_too_tangled_for_a_diagram_still_runs() {
    let rng = &mut Rng::with_seed(1);
    let mut text = "@RULE Tangle\n@TABLE\nn_states:16\nneighborhood:Moore\nsymmetries:none\n".to_owned();
    for input in 0..9 {
        text += &format!("var a{input}={{0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15}}\n");
    }
    for _ in 0..300 {
        let mut terms: Vec<_> = (0..10).map(|input| format!("a{input}")).collect();
        for input in [rng.usize(..7), rng.usize(7..9), 9] {
            terms[input] = rng.u8(1..16).to_string();
        }
        text += &(terms.join(",") + "\n");
    }
    assert_agrees(rng, &Rule::from_rule_file(&text).unwrap(), 8);
}

/// Spelled out, these lines would be two million transitions. The second table has no diagram of a tolerable size.
#[test]
fn permuted_transitions_take_little_memory() {
    for (states, lines) in [(10, 50), (40, 400)] {
        let rng = &mut Rng::with_seed(1);
        let mut text = format!("@RULE Wide\n@TABLE\nn_states:{states}\nneighborhood:Moore\nsymmetries:permute\n");
        for slot in 0..8 {
            let set: Vec<_> = (0..states).filter(|_| rng.bool()).map(|state| state.to_string()).collect();
            text += &format!("var v{slot}={{1,{}}}\n", set.join(","));
        }
        for _ in 0..lines {
            let term = |slot| if rng.u8(..10) < 40 / states * 2 { rng.u8(..4).to_string() } else { format!("v{slot}") };
            let ring: Vec<_> = (0..8).map(term).collect();
            text += &format!("{},{},{}\n", rng.u8(1..4), ring.join(","), rng.u8(..states));
        }
        let rule = Rule::from_rule_file(&text).unwrap();
        Universe::builder(rule.clone()).memory_limit(6 << 20).build().unwrap();
        assert_agrees(rng, &rule, 3);
    }
}

/// In B0123478/S01234678 the holes in a live background follow Life.
#[test]
fn a_b0_rule_takes_supersteps() {
    let holes = Universe::new("B0123478/S01234678".parse().unwrap()).unwrap();
    let glider = holes.pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]).unwrap();
    assert_eq!(glider.advance(1u128 << 100).unwrap(), glider.translate(1u128 << 98, 1u128 << 98).unwrap());

    // Here every cell changes state in every generation, so the differences from the background never do.
    let strobe = Universe::new("B012345678/S".parse().unwrap()).unwrap().pattern([(0, 0), (1, 5)]).unwrap();
    let later = strobe.advance((1u128 << 100) + 1).unwrap();
    assert_eq!((cells(&later), later.background()), (cells(&strobe), 1));
}

/// Soups hide what a state does in quiet surroundings, so here each stands beside each other, alone.
#[test]
fn every_pair_of_states_agrees_with_the_naive_stepper() {
    for text in ["LifeHistory", "LifeSuper", "LifeInvestigator", "B1/S1Super", "B2/S34HSuper", "B1/S0Investigator"] {
        let rule: Rule = text.parse().unwrap();
        let (mut start, states) = (Cells::new(), i64::from(rule.states()));
        for (x, y) in (1..states).flat_map(|x| (1..states).map(move |y| (x, y))) {
            start.extend([((9 * x, 9 * y), x as u8), ((9 * x + 1, 9 * y + x % 2), y as u8)]);
        }
        let later = pattern(&Universe::new(rule.clone()).unwrap(), &start).advance(2).unwrap();
        assert!(cells(&later) == naive(&rule).advance(&start, false, 2), "{text}");
    }
}

/// Golly 5 and LifeViewer turn `RX!` into `2R!`.
#[test]
fn a_hidden_label_shows_beside_a_label() {
    let (rule, start) = ("LifeSuper".parse().unwrap(), Cells::from([((0, 0), 18), ((1, 0), 24)]));
    assert_eq!(naive(&rule).advance(&start, false, 1), Cells::from([((0, 0), 18), ((1, 0), 18)]));
}

#[test]
fn rules_that_alternate_take_supersteps_at_any_reach_up_to_16() {
    for text in ["R9,C2,S1-200,B0-2,70-300", "R12,C2,S20-300,B60-220|R12,C2,S30-280,B70-240"] {
        let (rule, rng) = (text.parse().unwrap(), &mut Rng::with_seed(1));
        let start = random::soup(rng, &rule, 30);
        let mut runner = Runner::new(&pattern(&Universe::new(rule.clone()).unwrap(), &start)).engine(Engine::Hashlife);
        let expected = naive(&rule).advance(&start, false, 9);
        assert!(!expected.is_empty(), "{text}");
        assert!(cells(runner.step(9).unwrap()) == expected, "{text}");
    }
}
