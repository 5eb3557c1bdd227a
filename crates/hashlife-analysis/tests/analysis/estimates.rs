//! Estimates of growth: from series whose class is known by construction, and from patterns whose class is published.

use std::time::Duration;

use hashlife_analysis::{Control, Estimate, Growth, Sample, Schedule};
use hashlife_core::{BigUint, Pattern, Stop};
use hashlife_io::Reader;

use crate::support::{BLOCK, GUN, life, pattern};

fn samples(growth: &Growth, doublings: u32) -> Vec<Sample> {
    growth.samples(Schedule::logarithmic(0u8, power(doublings)).unwrap()).map(Result::unwrap).collect()
}

fn estimate(pattern: &Pattern, doublings: u32) -> Estimate {
    let growth = Growth::new(pattern);
    growth.estimate(&samples(&growth, doublings)).unwrap().estimate.unwrap()
}

fn power(k: u32) -> BigUint {
    BigUint::from(1u8) << k
}

/// The estimate for the populations that `curve` gives at the generations 2^k.
fn fit(doublings: u32, curve: impl Fn(u32) -> BigUint) -> Estimate {
    let template = samples(&Growth::new(&life(BLOCK)), 0).remove(0);
    let sample = |k| {
        let mut sample = template.clone();
        (sample.generation, sample.population) = (power(k), curve(k));
        sample
    };
    Estimate::fit(&(0..=doublings).map(sample).collect::<Vec<_>>()).unwrap()
}

#[test]
fn a_class_is_named_with_its_own_exponent_whatever_the_constant() {
    for constant in [0u32, 1000, 1_000_000] {
        let named = |doublings, curve: &dyn Fn(u32) -> BigUint| {
            let estimate = fit(doublings, |k| curve(k) + constant);
            (estimate.model.clone().unwrap_or_else(|| panic!("{estimate:?}")), estimate.exponent)
        };
        assert_eq!(named(40, &|k| (5 * k).into()), ("log t".into(), 0.0));
        assert_eq!(named(40, &|k| (k * k + 9 * k).into()), ("(log t)^2".into(), 0.0));
        assert_eq!(named(40, &|k| power(k).sqrt()), ("t^0.5".into(), 0.5));
        assert_eq!(named(70, &|k| power(k) / 6u8), ("t".into(), 1.0));
        assert_eq!(named(40, &|k| power(k) * (k + 300)), ("t log t".into(), 1.0));
        assert_eq!(named(80, &|k| BigUint::from(3u8).pow(k)), ("t^1.585".into(), 1.585));
        assert_eq!(named(3000, &|k| power(2 * k) / 7u8 + power(k)), ("t^2".into(), 2.0));
        assert_eq!(named(200, &|_| 7u8.into()), ("constant".into(), 0.0));
    }
}

/// Gotts dots gains a switch engine in every 24 doublings, so its population over t is a staircase.
#[test]
fn a_staircase_is_never_taken_for_one_of_its_stairs() {
    for doublings in (20..200).step_by(3) {
        let estimate = fit(doublings, |k| power(k) * (13 + (k + 6) / 24));
        assert!(estimate.candidates.contains(&"t log t".into()), "{doublings}: {estimate:?}");
        assert!(estimate.model.as_ref().is_none_or(|model| model == "t log t"), "{doublings}: {estimate:?}");
    }
}

#[test]
fn a_second_gun_that_starts_late_is_no_faster_class() {
    for (start, rate) in (30..64).flat_map(|start| [1u32, 50].map(|rate| (start, rate))) {
        let estimate = fit(64, |k| power(k) + (power(k.max(start)) - power(start)) * rate);
        assert!(estimate.candidates.contains(&"t".into()), "{start}: {estimate:?}");
        assert!(estimate.model.as_ref().is_none_or(|model| model == "t"), "{start}: {estimate:?}");
    }
}

#[test]
fn a_class_that_is_not_listed_gets_no_other_name() {
    let curves: [&dyn Fn(u32) -> BigUint; 3] =
        [&|k| (500 + 5 * (k + 1).ilog2()).into(), &|k| power(k).sqrt() * (k + 1), &|k| power(2 * k) / (k + 1)];
    for (index, curve) in curves.into_iter().enumerate() {
        for doublings in [24, 40, 64] {
            assert_eq!(fit(doublings, curve).model, None, "curve {index} to {doublings}");
        }
    }
}

#[test]
fn samples_alone_only_suspect_a_sawtooth() {
    let estimate = fit(40, |k| power(k * (k % 2)));
    assert!(estimate.model.is_none() && estimate.candidates.contains(&"sawtooth".into()), "{estimate:?}");
}

/// It emits one glider in each doubling, and its period of 30 moves the population by more than twenty of them.
#[test]
fn the_caber_tosser_gains_five_cells_in_a_doubling() {
    let tosser = Reader::new().read_text(include_str!("../data/caber-tosser.rle")).unwrap().pattern;
    let estimate = estimate(&tosser, 40);
    assert_eq!((estimate.model.as_deref(), estimate.exponent), (Some("log t"), 0.0));
    let gain = estimate.population(&power(130)).unwrap() - estimate.population(&power(30)).unwrap();
    assert!((490u32.into()..510u32.into()).contains(&gain), "{estimate:?}");
}

/// HighLife's replicator is down to two copies in each generation 12·2^n.
#[test]
fn a_replicator_is_a_sawtooth_of_factor_two() {
    let estimate = estimate(&pattern("B36/S23", "2b3o$bo2bo$o3bo$o2bo$3o!"), 20);
    assert_eq!((estimate.model.as_deref(), estimate.factor), (Some("sawtooth"), Some(2.0)));
}

/// In B1357/S1357 a cell is 8 cells at every power of two.
#[test]
fn round_generations_do_not_make_a_replicator_constant() {
    assert_eq!(estimate(&pattern("B1357/S1357", "o!"), 40).model.as_deref(), Some("sawtooth"));
}

#[test]
fn after_a_limit_the_samples_still_give_an_estimate() {
    let growth = Growth::new(&life(GUN));
    let samples = samples(&growth, 70);
    let finding = growth
        .control(Control::new().budget(hashlife_core::Budget::new().time_limit(Duration::ZERO)))
        .law(&samples)
        .unwrap();
    assert_eq!((finding.stop, finding.estimate.unwrap().model.as_deref()), (Stop::TimeLimit, Some("t")));
}
