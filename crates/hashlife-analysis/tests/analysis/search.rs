//! Soups and their censuses.

use std::collections::BTreeMap;

use hashlife_analysis::search::{Backend, MemoryLedger, Search, Searcher, Settings, Share, SoupSymmetry, Tally};
use hashlife_analysis::{Analyzer, Census, Control, Error};
use hashlife_core::{InstructionSet, Universe};
use serde_json::json;

use crate::support::{cells, naive_run};

pub fn settings(rule: &str, symmetry: &str) -> Settings {
    let mut settings = Settings::default();
    (settings.rule, settings.symmetry) = (rule.parse().unwrap(), symmetry.parse().unwrap());
    settings
}

pub fn tally(settings: &Settings, seed: &str, soups: std::ops::Range<u64>) -> Tally {
    Searcher::new(settings).unwrap().search(seed, soups, &Control::new()).unwrap()
}

#[test]
fn soups_are_those_of_lifelib() {
    for line in include_str!("../data/hashsoup.tsv").lines().skip(2) {
        let [rule, symmetry, id, population, sum] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let settings = settings(rule, symmetry);
        let soup = settings.soup(id, &Universe::new(settings.rule.clone()).unwrap()).unwrap().normalized().unwrap();
        let found: i64 = cells(&soup).keys().map(|(x, y)| (x + 1000 * y).pow(2)).sum();
        assert_eq!([soup.population().to_string(), found.to_string()], [population, sum], "{line}");
    }
    // So does apgsearch.
    assert_eq!(tally(&settings("B2/S34H", "C1"), "k_abc", 0..1).census().get("xp2_3"), 7);
}

#[test]
fn a_symmetry_that_the_grid_lacks_is_refused() {
    for (rule, symmetry) in [("B3/S23", "C6"), ("B2/S34H", "D4_+1"), ("B2/S34H", "C4_1"), ("B2/S34H", "iC1")] {
        assert!(Searcher::new(&settings(rule, symmetry)).unwrap_err().to_string().contains("has no symmetry"));
    }
}

#[test]
fn a_soup_has_the_symmetry_that_was_asked_for() {
    for symmetry in SoupSymmetry::all() {
        // Nothing changes in this rule, so the analysis names the soup's own symmetry.
        let settings = settings("B/S012345678", &symmetry.to_string());
        let soup = settings.soup("seed1", &Universe::new(settings.rule.clone()).unwrap()).unwrap();
        assert_eq!(Analyzer::new().analyze(&soup).unwrap().profile.unwrap().symmetry.unwrap(), symmetry.to_string());
    }
}

#[test]
fn size_and_percentage_shape_a_soup() {
    let (mut settings, universe) = (Settings::default(), Universe::new(Default::default()).unwrap());
    (settings.size, settings.percentage) = (100, 20.0);
    let soup = settings.soup("seed1", &universe).unwrap();
    assert_eq!(soup.bounds().unwrap(), hashlife_core::Rect::new(0, 0, 100, 100));
    assert!((1850..2150).contains(&cells(&soup).len()));
    for (size, percentage) in [(0, 50.0), (70_000, 50.0), (16, 0.0), (16, 101.0), (16, f64::NAN)] {
        (settings.size, settings.percentage) = (size, percentage);
        assert!(Searcher::new(&settings).is_err());
    }
}

#[test]
fn each_soup_has_the_census_and_lifespan_that_analyze_gives() {
    let cases = [
        ("B3/S23", "C1", 120),
        ("B3/S23", "D8_1", 25),
        ("B3/S23", "D2_x", 15),
        ("B38/S23", "C1", 8),
        ("B368/S245", "C2_4", 20),
        ("B2-a/S12", "C1", 20),
        ("B2/S34H", "C1", 20),
        ("B0123478/S01234678", "C1", 10),
        ("B01245/S0125", "C1", 20),
        ("B3/S23:T24,20", "C1", 5),
        ("23/3/3", "C1", 5),
    ];
    for (rule, symmetry, soups) in cases {
        let settings = settings(rule, symmetry);
        let (mut searcher, universe) =
            (Searcher::new(&settings).unwrap(), Universe::new(settings.rule.clone()).unwrap());
        let mut sum = BTreeMap::new();
        for number in 0..soups {
            let tally = searcher.search("same_", number..number + 1, &Control::new()).unwrap();
            let analysis =
                Analyzer::new().analyze(&settings.soup(&format!("same_{number}"), &universe).unwrap()).unwrap();
            let lifespan = tally.longest().next().map(|entry| entry.1.into());
            let objects = |census: Census| {
                let objects = census.iter().filter(|entry| !entry.0.starts_with("megasized_"));
                objects.map(|(code, count)| (code.to_owned(), count)).collect::<Vec<_>>()
            };
            assert_eq!(
                (Some(objects(tally.census())), lifespan),
                (analysis.census.map(objects), analysis.lifespan),
                "{rule} {symmetry} {number}"
            );
            tally.census().iter().for_each(|(code, count)| *sum.entry(code.to_owned()).or_insert(0) += count);
        }
        let together = searcher.search("same_", 0..soups, &Control::new()).unwrap().census();
        assert_eq!(together.iter().map(|(code, count)| (code.to_owned(), count)).collect::<BTreeMap<_, _>>(), sum);
    }
}

#[test]
fn a_census_accounts_for_every_cell_that_the_naive_stepper_leaves() {
    let (settings, universe) = (Settings::default(), Universe::new(Default::default()).unwrap());
    let mut compared = 0;
    for number in 0..16 {
        let tally = tally(&settings, "naive_", number..number + 1);
        let cells_in = |code: &str| match code {
            "xp2_7" => Some(3),
            "xq4_153" => Some(5),
            _ => code.strip_prefix("xs")?.split('_').next()?.parse::<u64>().ok(),
        };
        let total = tally.census().iter().map(|(code, count)| Some(cells_in(code)? * count)).sum::<Option<u64>>();
        let lifespan = tally.longest().next().unwrap().1 as usize;
        if let Some(total) = total.filter(|_| lifespan < 800) {
            let soup = settings.soup(&format!("naive_{number}"), &universe).unwrap();
            assert_eq!(naive_run(&soup).nth(lifespan + 50).unwrap().len() as u64, total);
            compared += 1;
        }
    }
    assert!(compared >= 8);
}

/// Catagolue's B3/S23 C1 census has about 31% blocks, 28 to 29% blinkers, 16% beehives and 9% gliders.
#[test]
fn frequencies_are_the_published_ones() {
    let census = tally(&Settings::default(), "frequencies_", 0..2000).census();
    for (code, share) in [("xs4_33", 0.31), ("xp2_7", 0.286), ("xs6_696", 0.164), ("xq4_153", 0.088)] {
        assert!((census.get(code) as f64 / census.total() as f64 - share).abs() < 0.012, "{code} in {census:?}");
    }
}

#[test]
fn a_tally_is_the_same_on_every_instruction_set_and_after_serde() {
    for rule in ["B3/S23", "B2-a/S12"] {
        let settings = settings(rule, "C1");
        let expected = tally(&settings, "s", 5..40);
        for set in InstructionSet::available() {
            let universe = Universe::builder(settings.rule.clone()).instruction_set(set).build().unwrap();
            let found =
                Searcher::in_universe(&settings, universe).unwrap().search("s", 5..40, &Control::new()).unwrap();
            assert_eq!(serde_json::from_value::<Tally>(json!(found)).unwrap(), expected, "{set}");
        }
    }
}

#[test]
fn a_rule_in_which_every_soup_explodes_is_an_error() {
    let mut settings = settings("B2/S", "C1");
    settings.max_population = 2000;
    assert_eq!(tally(&settings, "s", 0..1).census().get("zz_EXPLOSIVE"), 1);
    let outcome = Searcher::new(&settings).unwrap().search("s", 0..1_000_000, &Control::new());
    assert!(matches!(outcome, Err(Error::Explosive { .. })), "{outcome:?}");
}

#[test]
fn a_hexagonal_soup_has_as_many_symmetries_as_its_name_says() {
    for (symmetry, order) in [("C3_1", 3), ("C6", 6), ("D6_1", 6), ("D6_1o", 6), ("D12", 12)] {
        let settings = settings("B2/S34H", symmetry);
        let soup = cells(&settings.soup("k_abc0", &Universe::new(settings.rule.clone()).unwrap()).unwrap());
        // A sixth of a turn, or a transposition, about the origin.
        let turns = |first: (i64, i64)| std::iter::successors(Some(first), |&(x, y)| Some((x - y, x))).take(6);
        let images = |&(x, y): &(i64, i64)| Vec::from_iter(turns((x, y)).chain(turns((y, x))));
        let kept = (0..12).filter(|&index| soup.keys().all(|at| soup.contains_key(&images(at)[index])));
        assert_eq!(kept.count(), order, "{symmetry}");
    }
}

#[test]
fn a_random_soup_that_leaves_a_puffer_counts_it_as_the_analysis_does() {
    let settings = settings("B368/S245", "C1");
    let census = tally(&settings, "a_", 0..3000).census();
    assert!(census.get("yl170_1_8_4a9d539b04cbe36bc88b71b4c04b0035") > 0, "{census:?}");
    assert!(census.iter().all(|(code, _)| !code.starts_with("zz_")), "{census:?}");
}

#[test]
fn soups_below_a_side_of_64_get_codes_for_their_size() {
    for (size, is_coded) in [(63, true), (64, false)] {
        let mut settings = settings("B3/S23", "iD8_1");
        settings.size = size;
        let census = tally(&settings, "a_", 0..40).census();
        assert_eq!(census.iter().any(|(code, _)| code.starts_with("megasized_")), is_coded, "{size}");
    }
}

/// Asks the analyzer about each soup, as a back end from another crate might ask a device.
struct Analyzing(Settings);

impl Backend for Analyzing {
    fn tally(&mut self, share: Share<'_>, _: &Control) -> (Tally, hashlife_analysis::Result<()>) {
        let (mut tally, life) =
            (Tally::new(&self.0, share.seed, share.soups.start), Universe::new(self.0.rule.clone()).unwrap());
        for soup in share.soups.clone() {
            let soup = self.0.soup(&format!("{}{soup}", share.seed), &life).unwrap();
            let census = Analyzer::new().analyze(&soup).unwrap().census.unwrap();
            tally.push(census.iter().flat_map(|(code, count)| std::iter::repeat_n(code, count as usize)), None);
        }
        (tally, Ok(()))
    }
}

#[test]
fn a_threaded_search_takes_another_back_end_and_needs_no_database() {
    let [mut ours, mut theirs] = [(); 2].map(|()| MemoryLedger::new(&Settings::default(), "s"));
    Search::new().threads(2).run(&mut ours, "s", 0..30).unwrap();
    let mut search = Search::new().threads(2).backends(|settings, _| Ok(Box::new(Analyzing(settings.clone()))));
    [10..20, 0..30].into_iter().for_each(|soups| _ = search.run(&mut theirs, "s", soups).unwrap());
    assert!(ours.census() == theirs.census() && ours.census().total() > 100);
}

/// These soups make Morley's puffer, in several phases and directions. It is analysed for the first of them only.
#[test]
fn a_puffer_that_has_been_met_before_gets_the_code_that_analyze_gives() {
    let settings = settings("B368/S245", "C1");
    let (mut searcher, universe) = (Searcher::new(&settings).unwrap(), Universe::new(settings.rule.clone()).unwrap());
    for soup in [366, 431, 502, 520, 587] {
        let found = searcher.search("bench_", soup..soup + 1, &Control::new()).unwrap();
        assert_eq!(found, tally(&settings, "bench_", soup..soup + 1));
        let analysis = Analyzer::new().analyze(&settings.soup(&format!("bench_{soup}"), &universe).unwrap()).unwrap();
        let growth = |census: &Census| {
            Vec::from_iter(
                census.iter().filter(|entry| !entry.0.starts_with('x')).map(|(code, count)| (code.to_owned(), count)),
            )
        };
        assert_eq!(growth(&found.census()), growth(&analysis.census.unwrap()));
        assert_eq!(growth(&found.census()).len(), 1);
    }
}
