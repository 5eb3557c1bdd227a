//! What patterns are.

use std::time::Duration;

use hashlife_analysis::{Analysis, Analyzer, Control, Kind};
use hashlife_core::{BigUint, CancelToken, Pattern, Stop, Symmetry, Universe};
use serde_json::{Value, json};

use crate::support::{BLOCK, GLIDER, GUN, R_PENTOMINO, cells, life, naive_run, pattern, scene};

const PENTADECATHLON: &str = "2bo4bo$2ob4ob2o$2bo4bo!";
const LWSS: &str = "bo2bo$o$o3bo$4o!";

fn analyze(pattern: &Pattern) -> Analysis {
    Analyzer::new().analyze(pattern).unwrap()
}

fn facts(pattern: &Pattern) -> Value {
    json!(analyze(pattern))
}

/// The figures are LifeWiki's.
#[test]
fn periodic_objects_have_their_published_figures() {
    let glider = facts(&life(GLIDER));
    assert_eq!((&glider["speed"], &glider["heat"]), (&json!("c/4 diagonal"), &json!(4.0)));
    assert_eq!(glider["rules"], json!({"min": "B3/S23", "max": "B3678/S0235678"}));
    let blinker = facts(&life("3o!"));
    assert_eq!(
        [&blinker["heat"], &blinker["volatility"], &blinker["symmetry"]],
        [&json!(4.0), &json!(0.8), &json!("D4_+1")]
    );
    assert_eq!(blinker["rules"], json!({"min": "B3/S2", "max": "B345678/S02345678"}));
    assert_eq!(blinker["isotropic_rules"]["min"], "B3i/S2i");
    let pentadecathlon = facts(&life(PENTADECATHLON));
    assert_eq!([&pentadecathlon["min_population"], &pentadecathlon["max_population"]], ["12", "40"]);
    assert_eq!([&pentadecathlon["heat"], &pentadecathlon["volatility"]], [22.4, 1.0]);
    assert_eq!(facts(&life(LWSS))["speed"], "c/2 orthogonal");
    let robin = hashlife_io::Reader::new().open("sir-robin").unwrap().pattern;
    assert_eq!(facts(&robin)["speed"], "(2,1)c/6");
}

#[test]
fn symmetries_have_catagolues_names() {
    let still_lifes = [
        (BLOCK, "D8_4"),
        ("bo$obo$bo!", "D8_1"),
        ("b2o$o2bo$b2o!", "D4_+2"),
        ("2o$obo$b2o!", "D4_x1"),
        ("2o$obo$bo!", "D2_x"),
        ("2obo$ob2o!", "C2_4"),
        ("2o$o2bo$2b2o!", "C2_2"),
        ("2bo$bobo$bobo$2ob2o!", "D2_+1"),
        ("2o$o$b3o$3bo!", "C1"),
    ];
    for (rle, symmetry) in still_lifes {
        assert_eq!(facts(&life(rle))["symmetry"], symmetry, "{rle}");
    }
}

#[test]
fn an_object_runs_the_same_at_both_ends_of_its_rule_ranges() {
    let objects = [
        ("B3/S23", LWSS),
        ("B3/S23", PENTADECATHLON),
        ("B2-a/S12", "b2o$o!"),
        ("B013568/S01", "bo4bo$b2ob3o$2o3bo$2bobo!"),
    ];
    for (rule, rle) in objects {
        let profile = analyze(&pattern(rule, rle)).profile.unwrap();
        let expected: Vec<_> = naive_run(&pattern(rule, rle)).take(170).collect();
        for range in profile.rules.iter().chain([&profile.isotropic_rules.unwrap()]) {
            for end in [&range.min, &range.max] {
                assert!(
                    naive_run(&pattern(&end.to_string(), rle)).take(170).eq(expected.iter().cloned()),
                    "{rle} in {end}"
                );
            }
        }
    }
}

#[test]
fn pseudo_objects_are_separated_and_strict_ones_are_not() {
    let cases = [
        ("2ob2o$2ob2o!", json!({"xs4_33": "2"})),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", json!({"xp2_7": "4"})),
        // Neither table is stable without the other.
        ("o2bo$4o2$4o$o2bo!", json!({"xs12_raar": "1"})),
        // The block holds up the table, and nothing else.
        ("2o$2o2$4o$o2bo!", json!({"xs10_32qr": "1"})),
        // The smallest "lock": either block alone would hold it, so the other is a separate object.
        ("b2ob2o$b2ob2o2$ob3obo$2obob2o!", json!({"xs14_3123qp3": "1", "xs4_33": "1"})),
    ];
    for (rle, census) in cases {
        assert_eq!(facts(&life(rle))["census"], census, "{rle}");
    }
}

#[test]
fn a_collection_gets_a_census_and_the_period_of_the_whole() {
    let twin_bees = hashlife_io::Reader::new().open("twin-bees-shuttle").unwrap().pattern.normalized().unwrap();
    let collection = scene(&[(PENTADECATHLON, 0, -20), (BLOCK, 30, -20)]).union(&twin_bees).unwrap();
    let analysis = analyze(&collection);
    assert_eq!((analysis.kind, analysis.period), (Kind::Oscillator, Some((15u32 * 46).into())));
    assert_eq!(analysis.census.unwrap().total(), 3);

    let leaving = facts(&scene(&[(BLOCK, 0, 0), (GLIDER, 10, 10), (LWSS, -20, 0)]));
    assert_eq!([&leaving["kind"], &leaving["lifespan"]], ["stabilizes", "0"]);
    assert_eq!(leaving["census"], json!({"xs4_33": "1", "xq4_153": "1", "xq4_6frc": "1"}));
}

#[test]
fn objects_on_course_to_meet_are_not_ash() {
    let near = scene(&[(GLIDER, 0, 0), (BLOCK, 10, 9)]);
    let run: Vec<_> = naive_run(&near).take(400).collect();
    let lifespan = (0..398).rfind(|&t| run[t] != run[t + 2]).unwrap() + 1;
    assert!(lifespan < 300, "this collision leaves no glider");
    let distance = 1i64 << 14;
    let far = analyze(&scene(&[(GLIDER, -distance, -distance), (BLOCK, 10, 9)]));
    assert_eq!(far.lifespan, Some((4 * distance as usize + lifespan).into()));

    let beyond = Analyzer::new()
        .max_generations(5000u32)
        .analyze(&scene(&[(GLIDER, -distance, -distance), (BLOCK, 10, 9)]))
        .unwrap();
    assert_eq!((beyond.kind, beyond.looked.unwrap().generations), (Kind::Unknown, 5000u32.into()));
}

/// Each collision is run by the naive stepper until all its clusters are far apart or still, and then compared with the
/// sum of those clusters run backwards, which for period 4 is a shift.
#[test]
fn lifespans_of_collisions_agree_with_the_naive_stepper() {
    let mut compared = 0;
    for offset in -6..=6 {
        for target in [BLOCK, "3o!", "b2o$o2bo$b2o!"] {
            let start = scene(&[(GLIDER, 0, 0), (target, 9 + offset, 9)]);
            let lifespan: usize = analyze(&start).lifespan.unwrap().try_into().unwrap();
            if lifespan > 200 {
                continue;
            }
            let run: Vec<_> = naive_run(&start).take(608).collect();
            let predicted = |t: usize| {
                let (late, laps) = (600 + t % 4, (150 - t / 4) as i64);
                let moved_back = |&(x, y): &(i64, i64)| match run[late + 4].contains_key(&(x, y)) && x.abs() < 70 {
                    true => (x, y),
                    false => (x - x.signum() * laps, y - y.signum() * laps),
                };
                run[late].keys().map(|at| (moved_back(at), 1)).collect::<hashlife_naive::Cells>()
            };
            assert_eq!(
                (0..600).rfind(|&t| run[t] != predicted(t)).map_or(0, |t| t + 1),
                lifespan,
                "{target} at {offset}"
            );
            compared += 1;
        }
    }
    assert!(compared > 25);
}

/// A glider on a torus comes back after four times the least common multiple of the sides.
#[test]
fn a_period_in_the_millions_is_found() {
    let analysis = analyze(&pattern("B3/S23:T1024,257", GLIDER));
    assert_eq!((analysis.kind, analysis.period), (Kind::Oscillator, Some((4u32 * 1024 * 257).into())));
    assert_eq!(analysis.census.unwrap().get("xq4_153"), 1);
}

#[test]
fn a_claimed_period_is_checked_and_reduced() {
    let check = |rle, period: BigUint| Analyzer::new().check_period(&life(rle), period).unwrap();
    let multiple = check(PENTADECATHLON, BigUint::from(15u32 * 49) << 70);
    assert_eq!((multiple.period_holds, multiple.period), (Some(true), Some(15u8.into())));
    let moved = check(GLIDER, 4000u32.into());
    assert_eq!((moved.period, moved.dx), (Some(4u8.into()), Some(1.into())));
    assert_eq!(check(GLIDER, 2u8.into()).period_holds, Some(false));
    assert_eq!(check(GUN, 30u8.into()).period_holds, Some(false));
    assert!(Analyzer::new().check_period(&life(BLOCK), 0u8).is_err());
}

#[test]
fn a_gun_has_a_period_and_an_output_and_a_puffer_is_no_gun() {
    let gun = |pattern: &Pattern| analyze(pattern).gun.map(|gun| json!([gun.period, gun.emits]));
    assert_eq!(gun(&life(GUN)), Some(json!([30, {"xq4_153": "1"}])));
    let mirrored = life(GUN).transform(Symmetry::FlipX).unwrap().translate(-10, 0).unwrap();
    let busy =
        scene(&[(GUN, 0, 0), (LWSS, -80, -30), (PENTADECATHLON, 0, -50), ("3o!", 30, -50)]).union(&mirrored).unwrap();
    assert_eq!(gun(&busy), Some(json!([30, {"xq4_153": "2"}])));

    // The code is Catagolue's.
    let engine = facts(&life("6bo$4bob2o$4bobo$4bo$2bo$obo!"));
    assert_eq!(
        (&engine["gun"], &engine["apgcode"]),
        (&Value::Null, &json!("yl144_1_16_afb5f3db909e60548f086e22ee3353ac"))
    );
}

#[test]
fn bounded_grids_settle_as_the_naive_stepper_does() {
    for grid in ["P12,10", "T12,10", "K12*,10", "T15+2,9", "S10", "C11,9"] {
        let start = pattern(&format!("B3/S23:{grid}"), R_PENTOMINO);
        let mut seen = std::collections::BTreeMap::new();
        let (last, first) =
            naive_run(&start).zip(0u32..).find_map(|(cells, t)| Some((t, seen.insert(cells, t)?))).unwrap();
        let analysis = analyze(&start);
        assert_eq!(analysis.lifespan, Some(first.into()), "{grid}");
        assert_eq!(analysis.period.unwrap_or(1u8.into()), (last - first).into(), "{grid}");
    }
    let across_the_seam =
        Universe::new("B3/S23:T10,10".parse().unwrap()).unwrap().pattern([(-5, 0), (4, 0), (-5, 1), (4, 1)]);
    assert_eq!(facts(&across_the_seam.unwrap())["census"], json!({"xs4_33": "1"}));
}

#[test]
fn other_families_of_rule_are_analysed() {
    let brain = facts(&pattern("/2/3", "2A$2B!"));
    assert_eq!([&brain["kind"], &brain["speed"], &brain["dy"]], ["spaceship", "c orthogonal", "-1"]);
    // One electron on a loop of six cells.
    assert_eq!(facts(&pattern("WireWorld", ".BA$C2.C$.2C!"))["period"], "6");

    // A domino is the same object along each of the three axes of the hexagonal grid.
    let codes = ["2o!", "o$o!", "o$bo!"].map(|rle| analyze(&pattern("B/S1H", rle)).apgcode.unwrap());
    assert_eq!(codes, ["xs2_3"; 3]);

    let ship = pattern("B013568/S01", "bo4bo$b2ob3o$2o3bo$2bobo!");
    let (even, odd) = (analyze(&ship), analyze(&ship.advance(1).unwrap()));
    assert_eq!((&even.apgcode, &even.period), (&odd.apgcode, &odd.period));
}

#[test]
fn an_apgcode_works_in_a_rule_that_is_not_isotropic() {
    // Only cells with a neighbour to the west or the east survive, so the shorter, upright code would not do.
    let rule = hashlife_core::Rule::from_transitions(|block| block & 16 != 0 && block & (32 | 8) != 0);
    let domino = Universe::new(rule).unwrap().pattern([(0, 0), (1, 0)]).unwrap();
    assert_eq!(analyze(&domino).apgcode.unwrap(), "xs2_11");
}

#[test]
fn what_is_undecided_is_unknown_with_how_far_it_was_followed() {
    let seeds = pattern("B2/S", "2o2bo$bobo$o2b2o$b2obo!");
    let analysis = Analyzer::new().max_population(2000u32).analyze(&seeds).unwrap();
    let looked = analysis.looked.unwrap();
    assert_eq!((analysis.kind, analysis.stop), (Kind::Unknown, Stop::Done));
    assert_eq!(cells(&seeds.advance(looked.generations).unwrap()).len(), usize::try_from(looked.population).unwrap());
    assert_eq!(Analyzer::new().max_generations(1000u32).analyze(&life(R_PENTOMINO)).unwrap().kind, Kind::Unknown);
}

#[test]
fn limits_stop_an_analysis() {
    let token = CancelToken::new();
    token.cancel();
    for (control, stop) in [
        (Control::new().budget(hashlife_core::Budget::new().cancel_token(token)), Stop::Cancelled),
        (Control::new().budget(hashlife_core::Budget::new().time_limit(Duration::ZERO)), Stop::TimeLimit),
    ] {
        let analysis = Analyzer::new().control(control).analyze(&life(R_PENTOMINO)).unwrap();
        assert_eq!((analysis.kind, analysis.stop), (Kind::Unknown, stop));
    }
}

#[test]
fn nothing_dies_at_once_and_a_far_object_is_still_itself() {
    let nothing = facts(&life("!"));
    assert_eq!([&nothing["kind"], &nothing["lifespan"]], ["dies", "0"]);
    let far = facts(&life(GLIDER).translate(hashlife_core::BigInt::from(1) << 100, 0).unwrap());
    assert_eq!([&far["kind"], &far["apgcode"]], ["spaceship", "xq4_153"]);
}
