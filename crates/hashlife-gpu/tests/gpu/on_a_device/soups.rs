use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use hashlife_analysis::search::{
    Bitmaps, Collisions, Searcher, Settings, Sieve, SieveLimits, Sifted, SoupDevice, Source, Supplied, Tally,
};
use hashlife_analysis::{Control, Error};
use hashlife_core::{Budget, Device, DeviceBoards, Rule, Universe};
use hashlife_gpu::{Choice, Gpu};

use super::gpu;

/// The card, with a look at each batch that comes back. It counts the soups that are settled.
#[derive(Clone, Debug)]
struct Spy {
    gpu: Gpu,
    settled: Arc<AtomicU64>,
    meddle: fn(&Spy, &mut Sifted),
}

struct SpyingSieve(Box<dyn Sieve>, Spy);

impl Device for Spy {
    fn is_forced(&self) -> bool {
        true
    }

    fn may_work(&self) -> bool {
        self.gpu.device().unwrap().may_work()
    }

    fn boards(&self, _: &Rule, _: usize, _: &Budget) -> Option<Box<dyn DeviceBoards>> {
        None
    }
}

impl SoupDevice for Spy {
    fn host_memory(&self) -> u64 {
        0
    }

    fn sieve(&self, rule: &Rule, limits: SieveLimits) -> Option<Box<dyn Sieve>> {
        Some(Box::new(SpyingSieve(self.gpu.soup_device()?.sieve(rule, limits)?, self.clone())))
    }
}

impl Sieve for SpyingSieve {
    fn name(&self) -> &str {
        "the spy"
    }

    fn appetite(&self) -> usize {
        self.0.appetite()
    }

    fn submit(&mut self, soups: Bitmaps) {
        self.0.submit(soups);
    }

    fn receive(&mut self, wait: Duration) -> hashlife_core::Result<Option<Sifted>> {
        let Some(mut sifted) = self.0.receive(wait)? else { return Ok(None) };
        self.1.settled.fetch_add(sifted.soups.iter().flatten().count() as u64, Ordering::Relaxed);
        (self.1.meddle)(&self.1, &mut sifted);
        Ok(Some(sifted))
    }

    fn clear(&mut self) {
        self.0.clear();
    }
}

impl Spy {
    fn new() -> Self {
        Self { gpu: gpu(), settled: Arc::default(), meddle: |_, _| {} }
    }

    fn searcher(&self, settings: &Settings) -> Searcher {
        Searcher::new(settings).unwrap().device(Some(Arc::new(self.clone())))
    }

    /// Holds a search to the processor's, in every count, sample and lifespan. The card must settle `least` soups.
    #[track_caller]
    fn check(&self, settings: &Settings, least: u64, search: impl Fn(&mut Searcher) -> Tally) {
        let (found, expected) = (search(&mut self.searcher(settings)), search(&mut Searcher::new(settings).unwrap()));
        assert_eq!(found.census(), expected.census(), "{settings:?}");
        assert_eq!(found, expected, "{settings:?}");
        let settled = self.settled.load(Ordering::Relaxed);
        assert!(settled >= least, "only {settled} were settled, with {settings:?} and {:?}", self.gpu.loss());
    }
}

fn settings(rule: &str, symmetry: &str, change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    (settings.rule, settings.symmetry) = (rule.parse().unwrap(), symmetry.parse().unwrap());
    change(&mut settings);
    settings
}

fn soups(count: u64) -> impl Fn(&mut Searcher) -> Tally {
    move |searcher| searcher.search("card", 5..5 + count, &Control::new()).unwrap()
}

#[test]
#[ignore = "needs a device"]
fn the_card_settles_most_soups() {
    for (rule, least) in [("B3/S23", 4975), ("B36/S23", 4950), ("B2n3/S23-q", 4975), ("B3/S2-i34q", 3500)] {
        let spy = Spy::new();
        spy.check(&settings(rule, "C1", |_| {}), least, soups(5000));
        println!("{rule}: {} of 5000 are left to the CPU", 5000 - spy.settled.load(Ordering::Relaxed));
    }
}

#[test]
#[ignore = "needs a device"]
fn soups_have_every_symmetry_and_shape() {
    let others = ["8x32", "1x256", "D2_+1_gO1s1", "D2_xo", "iC1", "iiC2_4"].map(str::to_owned);
    for symmetry in hashlife_analysis::search::SoupSymmetry::all().map(|symmetry| symmetry.to_string()).chain(others) {
        Spy::new().check(&settings("B3/S23", &symmetry, |_| {}), 20, soups(60));
    }
    for (size, percentage) in [(1, 50.0), (5, 70.0), (45, 20.0)] {
        let change = |settings: &mut Settings| (settings.size, settings.percentage) = (size, percentage);
        Spy::new().check(&settings("B3/S23", "C1", change), 40, soups(60));
    }
}

#[test]
#[ignore = "needs a device"]
fn soups_run_in_other_rules() {
    for (rule, symmetry) in [("B2n3/S23-q", "C2_4"), ("B2/S34H", "C6"), ("B0124/S0124", "C1")] {
        let change = |settings: &mut Settings| settings.max_generations = 20_000;
        Spy::new().check(&settings(rule, symmetry, change), 100, soups(300));
    }
}

#[test]
#[ignore = "needs a device"]
fn soups_that_pass_a_limit_are_reported_as_on_the_processor() {
    Spy::new().check(&settings("B3/S23", "C1", |settings| settings.max_population = 300), 100, soups(300));
    Spy::new().check(&settings("B3/S23", "C1", |settings| settings.max_generations = 3000), 50, soups(300));
}

#[test]
#[ignore = "needs a device"]
fn supplied_patterns_and_collisions_keep_their_cheapest_samples() {
    let life = Universe::new(Rule::default()).unwrap();
    let glider = life.pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]).unwrap();
    let collisions = Collisions::new(&[glider.clone(), glider.clone(), glider.clone()], 2).unwrap();
    let mut patterns: Vec<_> = collisions.take(400).map(Result::unwrap).collect();
    let wide = life.pattern([0, 1, 2, 1000, 1001, 1002].map(|x| (x, 0))).unwrap();
    patterns.splice(50..50, [life.empty(), wide, glider].map(|pattern| Supplied::new(&pattern).unwrap()));
    let search = |searcher: &mut Searcher| searcher.search_supplied("given", 7, &patterns, &Control::new()).unwrap();
    for source in [Source::Patterns, Source::Collisions { delay: 2 }] {
        Spy::new().check(&settings("B3/S23", "C1", |settings| settings.source = source), 300, search);
    }
}

/// Patterns of some of these parts, each turned at random, in any phase and anywhere in a square.
fn scattered(parts: &[&str], most: usize, side: i32, count: usize) -> Vec<Supplied> {
    let (life, random) = (Universe::new(Rule::default()).unwrap(), &mut fastrand::Rng::with_seed(7));
    let reader = hashlife_io::Reader::new().universe(&life);
    let parts = Vec::from_iter(parts.iter().map(|part| reader.open(part).unwrap().pattern));
    let mut pattern = || {
        let mut cells = Vec::new();
        for _ in 0..random.usize(1..=most) {
            let part = random.choice(&parts).unwrap().advance(random.u8(..4)).unwrap();
            let ([dx, dy], [flip_x, flip_y, swaps]) =
                ([(); 2].map(|()| random.i32(0..side)), [(); 3].map(|()| random.bool()));
            for cell in part.cells() {
                let [x, y] = [(cell.x, flip_x), (cell.y, flip_y)].map(|(at, flips)| if flips { -at } else { at });
                cells.push(if swaps { (y + dx, x + dy) } else { (x + dx, y + dy) });
            }
        }
        Supplied::new(&life.pattern(cells).unwrap()).unwrap()
    };
    (0..count).map(|_| pattern()).collect()
}

fn check_patterns(patterns: &[Supplied], least: u64) {
    let search = |searcher: &mut Searcher| searcher.search_supplied("given", 0, patterns, &Control::new()).unwrap();
    Spy::new().check(&settings("B3/S23", "C1", |settings| settings.source = Source::Patterns), least, search);
}

/// Some of them meet only beyond the card's tiles, and none of those may be taken for ash.
#[test]
#[ignore = "needs a device"]
fn ships_are_removed_only_if_they_meet_nothing() {
    check_patterns(&scattered(&["glider", "xq4_6frc", "xq4_27dee6", "r-pentomino"], 6, 230, 3000), 2000);
}

#[test]
#[ignore = "needs a device"]
fn oscillators_of_other_periods_are_settled() {
    let oscillators = ["pulsar", "pentadecathlon", "xp8_gk2gb3z11", "xp5_idiidiz01w1", "block"];
    check_patterns(&scattered(&oscillators, 3, 70, 200), 170);
}

/// A barge slopes either way from its first cell, so the window for its cluster has to move.
#[test]
#[ignore = "needs a device"]
fn wide_objects_are_counted_whole() {
    let life = Universe::new(Rule::default()).unwrap();
    let barge = |length: i32, slope: i32| {
        let cells = (0..length).flat_map(|at| [(slope * (at + 1), at), (slope * at, at + 1)]);
        Supplied::new(&life.pattern(cells).unwrap()).unwrap()
    };
    check_patterns(
        &Vec::from_iter([1, -1, 1].into_iter().flat_map(|slope| (2..40).map(move |length| barge(length, slope)))),
        75,
    );
}

#[test]
#[ignore = "needs a device"]
fn a_search_whose_device_is_lost_goes_on() {
    let spy = Spy { gpu: Gpu::new(Choice::Gpu).unwrap(), meddle: |spy, _| spy.gpu.release(), ..Spy::new() };
    spy.check(&Settings::default(), 1, soups(6000));
    assert!(spy.gpu.loss().is_some() && spy.settled.load(Ordering::Relaxed) < 5000);
}

#[test]
#[ignore = "needs a device"]
fn a_wrong_result_stops_the_search() {
    let faults: [fn(&Spy, &mut Sifted); 3] = [
        |_, sifted| sifted.soups.iter_mut().flatten().for_each(|ash| ash.clusters.end = ash.clusters.start),
        |_, sifted| sifted.soups.iter_mut().flatten().for_each(|ash| ash.bound /= 2),
        |_, sifted| sifted.shapes.iter_mut().for_each(|shape| shape.rows = vec![1]),
    ];
    for meddle in faults {
        let outcome = Spy { meddle, ..Spy::new() }.searcher(&Settings::default()).search("bad", 0..50, &Control::new());
        let error = outcome.unwrap_err();
        assert!(matches!(error, Error::Engine(hashlife_core::Error::WrongResult { .. })), "{error}");
        assert!(error.to_string().starts_with("the spy "));
    }
}
