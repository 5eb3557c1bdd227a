//! Runs on more threads than the machine may have cores, which only this crate's own tests can start.

use super::*;
use crate::Universe;

fn soup(rule: &str, side: i64, megabytes: u64, threads: usize) -> Pattern {
    let universe =
        Universe::builder(rule.parse().unwrap()).memory_limit(megabytes << 20).threads(threads).build().unwrap();
    let is_live =
        |at: &u64| (at * at).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(31).wrapping_mul(at | 1) >> 63 == 1;
    let live = (0..side * side).filter(|&at| is_live(&(at as u64)));
    universe.pattern(live.map(|at| (at % side - side / 2, at / side - side / 2))).unwrap()
}

fn after(pattern: &Pattern, engine: Engine) -> crate::Digest {
    let mut runner = Runner::new(pattern).engine(engine);
    assert_eq!(runner.advance(2100), Ok(Stop::Done));
    runner.pattern().digest()
}

/// Such threads keep losing their cores, so they take over each other's work, and are given up in the middle of steps.
#[test]
fn threads_that_share_cores_agree_with_tiles() {
    let expected = after(&soup("B3/S23", 1200, 256, 1), Engine::Tiles);
    for (engine, megabytes, threads) in
        [(Engine::Hashlife, 16, 4), (Engine::Hashlife, 256, 8), (Engine::StreamLife, 20, 5)]
    {
        assert_eq!(after(&soup("B3/S23", 1200, megabytes, threads), engine), expected, "{engine} on {threads} threads");
    }
}

/// The ash of these rules is full of small ships, which tiles remember. One rule alternates, and one has three states.
#[test]
fn tiles_on_many_threads_agree_with_hashlife() {
    for rule in ["B2-a/S12", "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e", "B01346/S023", "B36/S23:T1000,900", "345/2/3"] {
        let [mut tiles, mut hashlife] = [(Engine::Tiles, 5), (Engine::Hashlife, 1)]
            .map(|(engine, threads)| Runner::new(&soup(rule, 800, 256, threads)).engine(engine));
        for count in [200, 7, 1, 48] {
            assert_eq!(tiles.step(count).unwrap().digest(), hashlife.step(count).unwrap().digest(), "{rule}");
        }
    }
}
