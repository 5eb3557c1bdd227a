//! Tests of the guesses, and of what the lookout keeps.

use super::guess::glide;
use super::*;
use crate::tree::Universe;

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn sighting(pattern: Pattern, generation: u64) -> Sighting {
    Sighting::new(&pattern, &generation.into()).unwrap()
}

/// The lead that is guessed between two generations of two opposite streams, among so many `blocks`, in 8 MB.
fn lead_among(blocks: i64) -> Result<Option<i64>> {
    let life = Universe::builder(Default::default()).memory_limit(8 << 20).build().unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let places = Vec::from_iter((0..400).map(|n| (n, 40 * n + random.i64(0..20))));
    let streams = places
        .iter()
        .flat_map(|&(n, at)| GLIDER.map(|(x, y)| if n % 2 == 0 { (at + x, at + y) } else { (at + 30 - x, at - y) }));
    let start = life.pattern(streams).unwrap();
    let later = start.advance(1001).unwrap().translate(7, 3).unwrap();
    let field = (0..4 * blocks).map(|at| (8000 + at / 4 % 256 * 4 + at % 2, 1000 + at / 1024 * 4 + at / 2 % 2));
    let later = later.union(&life.pattern(field).unwrap()).unwrap();
    streams::lead(&sighting(start, 0), &sighting(later, 50_000))
}

#[test]
fn two_opposite_streams_give_the_lead_if_there_is_memory_for_a_list_of_the_cells() {
    assert_eq!([0, 10_000, 100_000].map(lead_among), [Ok(Some(1001)), Ok(Some(1001)), Ok(None)]);
}

#[test]
fn the_ends_of_a_convoy_give_its_period() {
    let life = Universe::new(Default::default()).unwrap();
    let start = life.pattern((0..300).flat_map(|n| GLIDER.map(|(x, y)| (x + 20 * n, y + 20 * n)))).unwrap();
    let now = sighting(start.advance(99).unwrap(), 99);
    assert_eq!(edges::period(&now, edges::front(&sighting(start, 0), &now).unwrap()), Ok(Some(4)));
}

/// HighLife's bomber, which goes 8 cells diagonally in 48 generations.
fn bomber() -> Pattern {
    let cells = [(1, 0), (2, 0), (3, 0), (0, 1), (0, 2), (0, 3), (9, 3), (9, 4), (9, 5)];
    Universe::new("B36/S23".parse().unwrap()).unwrap().pattern(cells).unwrap().advance(96).unwrap()
}

#[test]
fn the_ends_give_a_period_that_is_longer_than_their_stride() {
    let now = sighting(bomber().advance(1000).unwrap(), 1000);
    assert_eq!(edges::period(&now, edges::front(&sighting(bomber(), 0), &now).unwrap()), Ok(Some(48)));
}

#[test]
fn a_goal_comes_from_the_lap_that_has_been_seen() {
    let (start, budget) = (bomber(), Budget::new());
    let naive = |generations: u64| Runner::new(&start).engine(Engine::Naive).step(generations).unwrap().clone();
    let sightings = [0, 16, 32, 64].map(|generation| sighting(naive(generation), generation)).into();
    let lookout = Lookout { sightings, stepping: Duration::from_secs(1000), ..Lookout::default() };
    let cycle = Cycle::between(&naive(16), &naive(64), 48u8.into()).unwrap().unwrap();
    let found = Found { cycle, since: 16u8.into() };
    for goal in (112..300).step_by(7) {
        let skipped = lookout.skip(&found, [&64u8.into(), &goal.into()], Engine::Hashlife, &budget);
        assert_eq!(skipped, Some(naive(goal)), "generation {goal}");
    }
}

#[test]
fn a_tight_store_keeps_a_later_generation_only_if_that_is_no_larger() {
    let life = Universe::new(Default::default()).unwrap();
    let kept = |width: i64, generation| {
        let seen = |(width, generation)| sighting(life.pattern([(0, 0), (width, 0)]).unwrap(), generation);
        let mut lookout =
            Lookout { sightings: [(100, 10), (width, generation)].map(seen).into(), ..Lookout::default() };
        lookout.keep_one();
        Vec::from_iter(lookout.sightings.iter().map(|then| u64::try_from(&then.generation).unwrap()))
    };
    assert_eq!([kept(100, 80), kept(100, 40), kept(200, 80)], [[80], [10], [10]]);
}

#[test]
fn twice_a_wrong_guess_is_tested_once_the_run_has_passed_it() {
    let start = bomber();
    let sightings = [0, 32, 64, 80].map(|generation| sighting(start.advance(generation).unwrap(), generation));
    let (stepping, doubled) = (Duration::from_secs(5), Some(48u8.into()));
    let mut lookout =
        Lookout { sightings: sightings.into(), stepping, looking: stepping, doubled, ..Lookout::default() };
    let found = lookout.guess(Engine::Hashlife, &Budget::new()).unwrap().unwrap();
    assert_eq!((found.cycle.period, found.since), (48u8.into(), 32u8.into()));
}

#[test]
fn only_a_pattern_that_keeps_its_size_is_seen_more_often() {
    let life = Universe::new(Default::default()).unwrap();
    let longest = |widths: [i64; 2], generation| {
        let sightings = widths.map(|width| sighting(life.pattern([(0, 0), (width, 0)]).unwrap(), generation)).into();
        Lookout { sightings, ..Lookout::default() }.longest_step()
    };
    assert_eq!(longest([100, 101], 1 << 20), Some(17));
    assert_eq!(longest([100, 101], 1 << 7), Some(6));
    assert_eq!(longest([100, 200], 1 << 20), None);
}

#[test]
fn a_glider_is_its_mirror_image_after_half_its_period() {
    let glider = Universe::new(Default::default()).unwrap().pattern(GLIDER).unwrap();
    let cycle = glide(&glider, &glider.advance(2).unwrap(), 2u8.into());
    assert_eq!(cycle, Ok(Some(Cycle { period: 4u8.into(), shift: (1.into(), 1.into()) })));
}
