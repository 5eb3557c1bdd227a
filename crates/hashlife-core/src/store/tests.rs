//! The store by itself, against plain maps.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rustc_hash::FxHashMap;

use super::*;
use crate::base::{Budget, Lender};

fn store(megabytes: u64, may_use_avx2: bool) -> Store {
    Store::new(Layout::large(1), megabytes << 20, may_use_avx2).unwrap()
}

/// Makes sure of free places for `nodes` and `leaves`, and keeps `roots` meanwhile.
fn supply(writer: &mut Writer<'_>, nodes: usize, leaves: usize, roots: &[Id]) {
    while let Err(shortage) = writer.interner().supply(nodes, leaves) {
        let mut kept = Roots::default();
        kept.keep(roots.iter().copied());
        writer.make_room(shortage, kept, &Budget::new(), None).unwrap();
    }
}

/// The empty leaf, and then those whose words are all 1, all 2, and so on.
fn leaves(writer: &mut Writer<'_>, count: u32) -> Vec<Id> {
    supply(writer, 0, count as usize, &[]);
    (0..count).map(|word| writer.interner().leaf(&[word; 32])).collect()
}

/// The keys whose children are given by the digits of each number.
fn keys(leaves: &[Id], numbers: impl Iterator<Item = usize>) -> Vec<Quad> {
    numbers.map(|number| [0, 1, 2, 3].map(|digit| leaves[number / leaves.len().pow(digit) % leaves.len()])).collect()
}

fn intern<const SHARED: bool>(interner: &mut Interner<'_, SHARED>, keys: &[Quad]) -> Vec<Id> {
    let mut ids = vec![Id::EMPTY; keys.len()];
    interner.nodes(keys.as_chunks().0, ids.as_chunks_mut().0);
    ids
}

#[test]
fn a_key_keeps_its_one_id_while_the_index_grows() {
    for may_use_avx2 in [false, true] {
        let store = store(8, may_use_avx2);
        let (mut writer, mut known) = (store.writer().unwrap(), FxHashMap::default());
        let leaves = leaves(&mut writer, 12);
        for batch in keys(&leaves, (0..30_000).map(|number| number * 7 % 20_000)).chunks(500) {
            supply(&mut writer, batch.len(), 0, &[]);
            for (&key, id) in batch.iter().zip(intern(&mut writer.interner(), batch)) {
                assert_eq!((store.view().quad(id), *known.entry(key).or_insert(id)), (key, id));
            }
        }
        assert_eq!((known.len(), known[&[Id::EMPTY; 4]], store.collections()), (20_000, Id::EMPTY, 0));
    }
}

#[test]
fn threads_that_add_the_same_keys_get_the_same_ids() {
    let store = store(8, true);
    let mut writer = store.writer().unwrap();
    let keys = keys(&leaves(&mut writer, 8), 0..1000);
    supply(&mut writer, 1, 0, &[]);
    let ids: Vec<_> = std::thread::scope(|scope| {
        let work = |mut interner: Interner<'_, true>| interner.supply(1000, 0).map(|()| intern(&mut interner, &keys));
        let threads: Vec<_> = writer.interners(3).map(|interner| scope.spawn(move || work(interner))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap().unwrap()).collect()
    });
    assert!(ids[0] == ids[1] && ids[0] == ids[2]);
    assert!(ids[0].iter().map(|&id| store.view().quad(id)).eq(keys));
}

#[test]
fn collections_keep_what_is_pinned_held_or_given_and_stay_in_the_limit() {
    let store = store(1, true);
    let (mut writer, held) = (store.writer().unwrap(), store.hold());
    let leaves = leaves(&mut writer, 20);
    let first = keys(&leaves, 1..5);
    supply(&mut writer, 4, 0, &leaves);
    let ids = intern(&mut writer.interner(), &first);
    store.pin(ids[0]);
    held.ids().push(ids[1]);
    let roots = [&leaves, &ids[2..]].concat();
    for batch in keys(&leaves, 5..100_005).chunks(500) {
        supply(&mut writer, batch.len(), 0, &roots);
        intern(&mut writer.interner(), batch);
        assert!(store.memory() <= 1 << 20);
    }
    assert!(store.collections() >= 2);
    supply(&mut writer, 4, 0, &roots);
    assert_eq!(intern(&mut writer.interner(), &first), ids);
    assert_eq!(store.view().leaf(leaves[19]), [19; 32]);

    store.unpin(ids[0]);
    drop(held);
    writer.forget_memos(Roots::default());
    assert_eq!(store.entries(), [0, 0]);
}

#[test]
fn a_node_forgets_a_result_that_is_collected() {
    let store = store(1, true);
    let mut writer = store.writer().unwrap();
    let leaves = leaves(&mut writer, 3);
    supply(&mut writer, 1, 0, &leaves);
    let node = writer.interner().node([leaves[1]; 4]);
    store.view().set_result(node, leaves[2]);
    let mut awaited = Roots::default();
    awaited.keep_with_results([node]);
    writer.forget_memos(awaited);
    assert_eq!(store.view().leaf(store.view().result(node)), [2; 32]);
    store.pin(node);
    writer.forget_memos(Roots::default());
    assert_eq!((store.view().result(node), store.entries()), (Id::UNKNOWN, [1, 1]));
}

#[test]
fn an_id_that_names_no_square_is_never_read() {
    let store = store(1, true);
    for id in [Id::UNKNOWN, Id::CLAIMED, Id::label(0)] {
        assert!(catch_unwind(AssertUnwindSafe(|| store.view().quad(id))).is_err());
        assert!(catch_unwind(AssertUnwindSafe(|| store.view().leaf(id))).is_err());
        assert!(catch_unwind(AssertUnwindSafe(|| store.view().result(id))).is_err());
    }
}

#[test]
fn a_thread_that_has_the_writer_is_refused_a_second() {
    let store = store(1, true);
    let writer = store.writer().unwrap();
    assert!(matches!(store.writer(), Err(Error::Reentered)));
    drop(writer);
    assert!(store.writer().is_ok());
}

#[test]
fn what_is_lent_counts_against_the_limit() {
    let store = store(4, true);
    assert_eq!(store.lend(3 << 20), Ok(()));
    assert_eq!(store.lend(1 << 20), Err(store.out_of_memory()));
    store.repay(3 << 20);
    assert_eq!(store.lend(1 << 20), Ok(()));
}
