//! Finds or creates the one node for a key, and the one leaf for some cells.
//!
//! A look-up is two dependent cache misses: the bucket, then the entry. A batch makes one pass for each, four keys at a
//! time, so that the misses of different keys overlap, and the passes have no branch that depends on the data. Only
//! keys that were not at their first candidate go through the general search.
#![allow(unsafe_code)]

use super::arena::{Id, Quad, View};
use super::atomics::Encoding;
use super::index::{Buckets, Home, difference, hash_leaf, hash_node, prefetch_buckets};
use super::probe::{Probe, ProbeJob};
use super::{Kind, List, Shortage, Stamp, Store, grown};

/// How many groups of four keys each pass runs ahead of the next, which must cover a cache miss.
const LEAD: usize = 16;
/// With no more groups than this, a new node is worked on at once, and there is no other time to fetch its children.
const SMALL_BATCH: usize = 16;

/// The members of each set of four places.
const MEMBERS: [[u32; 4]; 16] = {
    let (mut members, mut at) = ([[0; 4]; 16], 0);
    while at < 64 {
        let (set, place) = (at / 4, at % 4);
        members[set][(set & ((1 << place) - 1)).count_ones() as usize] = place as u32;
        at += 1;
    }
    members
};

/// One thread's means of adding to a store. It needs a free place for every key that it is given.
/// `SHARED` says that other threads have one too.
pub(crate) struct Interner<'a, const SHARED: bool> {
    store: &'a Store,
    places: &'a mut Places,
}

/// What an interner keeps between operations.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Places {
    /// Free places of each kind, which only this thread holds.
    pub free: [Vec<Id>; 2],
    homes: Homes,
    leaf_homes: Vec<(Home, u32)>,
    misses: Vec<u32>,
}

/// The bucket and the hash of each key of a batch.
#[derive(Default)]
struct Homes {
    buckets: Vec<[usize; 4]>,
    hashes: Vec<[u64; 4]>,
}

impl<'a, const SHARED: bool> Interner<'a, SHARED> {
    pub(super) fn new(store: &'a Store, places: &'a mut Places) -> Self {
        Self { store, places }
    }

    /// Tops up the free places to `nodes` and `leaves`.
    pub fn supply(&mut self, nodes: usize, leaves: usize) -> Result<(), Shortage> {
        self.store.supply(self.places, [nodes, leaves], SHARED)
    }

    #[inline(always)]
    pub fn has_room(&self, nodes: usize, leaves: usize) -> bool {
        self.places.free[Kind::Node as usize].len() >= nodes && self.places.free[Kind::Leaf as usize].len() >= leaves
    }

    pub fn node(&mut self, key: Quad) -> Id {
        if key == [Id::EMPTY; 4] {
            return Id::EMPTY;
        }
        let (table, free) =
            (self.store.index(Kind::Node).table(Encoding::Baseline), &mut self.places.free[Kind::Node as usize]);
        let fresh = *free.last().expect("room was reserved");
        let id = insert_node::<SHARED>(self.store.view(), table, fresh, table.home(hash_node(&key)), &key);
        free.truncate(free.len() - usize::from(id == fresh));
        id
    }

    pub fn leaf(&mut self, cells: &[u32]) -> Id {
        let mut id = [Id::EMPTY];
        self.leaves(&cells[..self.store.layout().words()], &mut id);
        id[0]
    }

    /// Sets each of `ids` to the node for the same place in `keys`.
    pub fn nodes(&mut self, keys: &[[Quad; 4]], ids: &mut [[Id; 4]]) {
        let (free, homes, missed) =
            (&mut self.places.free[Kind::Node as usize], &mut self.places.homes, &mut self.places.misses);
        self.store.prober.run(LookUp::<SHARED, false> {
            store: self.store,
            free,
            homes,
            nodes: &[],
            keys,
            ids,
            missed,
            stamp: None,
        });
    }

    /// Fills `ids` with the results of `nodes` and then of the nodes for `keys`. Where a result may not be known, it
    /// puts the node itself, and lists the place at the start of `missed`. Returns how many those are.
    #[inline(always)]
    pub fn results(
        &mut self,
        (nodes, keys): (&[[Id; 4]], &List<Quad>),
        ids: &mut List<Id>,
        missed: &mut Vec<u32>,
        stamp: Option<Stamp<'_>>,
    ) -> usize {
        let (free, homes) = (&mut self.places.free[Kind::Node as usize], &mut self.places.homes);
        let (ids, keys) = (ids.resize(4 * nodes.len() + keys.len()).fours_mut(), keys.fours());
        self.store.prober.run(LookUp::<SHARED, true> {
            store: self.store,
            free,
            homes,
            nodes,
            keys,
            ids,
            missed,
            stamp,
        })
    }

    /// Sets `ids[i]` to the leaf for the `i`th of the leaves that lie one after another in `cells`.
    pub fn leaves(&mut self, cells: &[u32], ids: &mut [Id]) {
        assert!(cells.len() == ids.len() * self.store.layout().words() && self.has_room(0, ids.len()));
        let (free, homes) = (&mut self.places.free[Kind::Leaf as usize], grown(&mut self.places.leaf_homes, ids.len()));
        self.store.prober.run(LeafLookUp::<SHARED> { store: self.store, free, homes, cells, ids });
    }
}

/// A batch of leaves. It is a probe's job only so that its plain loops get the wide instructions.
struct LeafLookUp<'a, const SHARED: bool> {
    store: &'a Store,
    free: &'a mut Vec<Id>,
    homes: &'a mut [(Home, u32)],
    cells: &'a [u32],
    ids: &'a mut [Id],
}

impl<const SHARED: bool> ProbeJob for LeafLookUp<'_, SHARED> {
    type Output = ();

    #[inline(always)]
    fn run<P: Probe>(self) {
        // With the length known, the usual leaf is hashed, copied and compared without loops.
        match self.store.layout().words() {
            8 => self.run_with(P::ENCODING, 8),
            16 => self.run_with(P::ENCODING, 16),
            32 => self.run_with(P::ENCODING, 32),
            words => self.run_with(P::ENCODING, words),
        }
    }
}

impl<const SHARED: bool> LeafLookUp<'_, SHARED> {
    #[inline(always)]
    fn run_with(self, encoding: Encoding, words: usize) {
        let Self { store, free, homes, cells, ids } = self;
        let (view, table) = (store.view(), store.index(Kind::Leaf).table(encoding));
        let mut sought = 0;
        for at in 0..ids.len() {
            let leaf = &cells[at * words..][..words];
            homes[sought] = (table.home(hash_leaf(leaf)), at as u32);
            sought += usize::from(!is_blank(leaf));
        }
        ids.fill(Id::EMPTY);
        for &(home, _) in &homes[..sought] {
            view.prefetch_leaf(table.candidate(home));
        }
        for &(home, at) in &homes[..sought] {
            let (leaf, fresh) = (&cells[at as usize * words..][..words], free[free.len() - 1]);
            // SAFETY: a place on the free list is this thread's alone.
            unsafe { view.write_leaf(fresh, leaf) };
            ids[at as usize] = table.find_or_insert::<SHARED>(
                home,
                fresh,
                #[inline(always)]
                |id| view.leaf(id)[..words].iter().zip(leaf).fold(0, |bits, (a, b)| bits | (a ^ b)) == 0,
            );
            free.truncate(free.len() - usize::from(ids[at as usize] == fresh));
        }
    }
}

/// A batch of keys. With `RESULTS`, it is their results that are wanted, after those of some `nodes`.
struct LookUp<'a, const SHARED: bool, const RESULTS: bool> {
    store: &'a Store,
    free: &'a mut Vec<Id>,
    homes: &'a mut Homes,
    nodes: &'a [[Id; 4]],
    keys: &'a [[Quad; 4]],
    ids: &'a mut [[Id; 4]],
    missed: &'a mut Vec<u32>,
    stamp: Option<Stamp<'a>>,
}

impl<const SHARED: bool, const RESULTS: bool> ProbeJob for LookUp<'_, SHARED, RESULTS> {
    type Output = usize;

    #[inline(always)]
    fn run<P: Probe>(self) -> usize {
        let Self { store, free, homes, nodes, keys, ids, missed, stamp } = self;
        let (view, table, len) = (store.view(), store.index(Kind::Node).table(P::ENCODING), keys.len());
        assert!(ids.len() == nodes.len() + len);
        let (buckets, hashes) = (grown(&mut homes.buckets, len), grown(&mut homes.hashes, len));
        let missed = grown(missed, 4 * ids.len());
        let (first, ids) = ids.split_at_mut(nodes.len());
        let mut misses = Misses { list: missed, len: 0, next: [0; 4] };
        let mut batch = Batch { view, table, keys, ids, buckets, hashes };
        let overlapped = len.saturating_sub(2 * LEAD);
        let of_nodes;
        // SAFETY: each pass takes the groups in order, once, and the lists have room for them all.
        unsafe {
            for at in 0..len - overlapped {
                batch.hash::<P>(at);
            }
            for (ids, nodes) in first.iter_mut().zip(nodes) {
                let unknown;
                view.check(nodes[0].max(nodes[1]).max(nodes[2].max(nodes[3])));
                (*ids, unknown) = P::results(view, nodes);
                misses.add(unknown);
            }
            of_nodes = misses.len;
            for at in 0..LEAD.min(len) {
                batch.pick(at);
            }
            for at in 0..overlapped {
                batch.hash::<P>(at + 2 * LEAD);
                batch.pick(at + LEAD);
                misses.add(batch.compare::<P, RESULTS>(at, stamp));
            }
            for at in overlapped + LEAD..len {
                batch.pick(at);
            }
            for at in overlapped..len {
                misses.add(batch.compare::<P, RESULTS>(at, stamp));
            }
        }
        if let Some(stamp) = stamp {
            nodes.as_flattened().iter().for_each(|&node| stamp.put(node));
        }
        // An empty key is never missed, so neither is the padding.
        assert!(misses.len - of_nodes <= free.len());
        let mut room = free.len();
        for &at in &misses.list[of_nodes..misses.len] {
            let at = at as usize - 4 * nodes.len();
            // SAFETY: `at` is the place of a key, and each key takes at most one of at least as many free places.
            unsafe {
                let (key, id) =
                    (keys.as_flattened().get_unchecked(at), batch.ids.as_flattened_mut().get_unchecked_mut(at));
                let home = Home::new(
                    *batch.buckets.as_flattened().get_unchecked(at),
                    *batch.hashes.as_flattened().get_unchecked(at),
                );
                let fresh = *free.get_unchecked(room - 1);
                if RESULTS && len <= SMALL_BATCH {
                    key.iter().for_each(|&child| view.prefetch_node(child));
                }
                let found = insert_node::<SHARED>(view, table, fresh, home, key);
                (*id, room) = (found, room - usize::from(found == fresh));
            }
        }
        free.truncate(room);
        misses.len
    }
}

/// The places that need a second look.
struct Misses<'a> {
    list: &'a mut [u32],
    len: usize,
    /// The first place of the next group, in every lane.
    next: [u32; 4],
}

impl Misses<'_> {
    /// Adds a set of the next four places. The list must have room for all places up to these.
    #[inline(always)]
    unsafe fn add(&mut self, set: u32) {
        let (members, next) = (MEMBERS[set as usize % 16], self.next);
        // SAFETY: there are no more misses than places before these.
        let list = unsafe { self.list.get_unchecked_mut(self.len..self.len + 4) };
        for at in 0..4 {
            (list[at], self.next[at]) = (members[at] + next[at], next[at] + 4);
        }
        self.len += set.count_ones() as usize;
    }
}

/// The three passes over some keys. For each, `at` must be an index into all its lists.
struct Batch<'a> {
    view: View<'a>,
    table: Buckets<'a>,
    keys: &'a [[Quad; 4]],
    ids: &'a mut [[Id; 4]],
    buckets: &'a mut [[usize; 4]],
    hashes: &'a mut [[u64; 4]],
}

impl Batch<'_> {
    #[inline(always)]
    unsafe fn hash<P: Probe>(&mut self, at: usize) {
        // SAFETY: the caller vouches for `at`.
        let (buckets, hashes, keys) = unsafe {
            (self.buckets.get_unchecked_mut(at), self.hashes.get_unchecked_mut(at), self.keys.get_unchecked(at))
        };
        (*buckets, *hashes) = P::homes(self.table, keys);
        prefetch_buckets(buckets);
    }

    #[inline(always)]
    unsafe fn pick(&mut self, at: usize) {
        // SAFETY: the caller vouches for `at`.
        let (ids, buckets, hashes) =
            unsafe { (self.ids.get_unchecked_mut(at), self.buckets.get_unchecked(at), self.hashes.get_unchecked(at)) };
        for (lane, id) in ids.iter_mut().enumerate() {
            *id = self.table.candidate(Home::new(buckets[lane], hashes[lane]));
            self.view.prefetch_node(*id);
        }
    }

    /// Returns the set of the group's keys that need a second look.
    #[inline(always)]
    unsafe fn compare<P: Probe, const RESULTS: bool>(&mut self, at: usize, stamp: Option<Stamp<'_>>) -> u32 {
        // SAFETY: the caller vouches for `at`.
        let (ids, keys) = unsafe { (self.ids.get_unchecked_mut(at), self.keys.get_unchecked(at)) };
        // SAFETY: the ids are candidates from the index.
        let (mismatches, mut unknown) = (unsafe { P::mismatches(self.view, ids, keys) }, 0);
        if RESULTS {
            if let Some(stamp) = stamp {
                ids.iter().for_each(|&id| stamp.put(id));
            }
            // SAFETY: as above.
            (*ids, unknown) = unsafe { P::results(self.view, ids) };
        }
        mismatches | unknown
    }
}

#[inline(always)]
fn is_blank(leaf: &[u32]) -> bool {
    leaf.iter().fold(0, |bits, word| bits | word) == 0
}

/// `fresh` must come from the calling thread's free list, and the key must not be the empty one.
#[inline(always)]
fn insert_node<const SHARED: bool>(view: View<'_>, table: Buckets<'_>, fresh: Id, home: Home, key: &Quad) -> Id {
    // SAFETY: a place on the free list is this thread's alone.
    unsafe { view.write_node(fresh, *key) };
    // SAFETY: the id is `fresh`, or comes from the index.
    table.find_or_insert::<SHARED>(home, fresh, move |id| difference(&unsafe { view.quad_unchecked(id) }, key) == 0)
}
