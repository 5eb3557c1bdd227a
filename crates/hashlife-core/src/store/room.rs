//! What happens while all workers stand still: an index is enlarged, or garbage is collected.
#![allow(unsafe_code)]

use std::sync::atomic::Ordering;

use rayon::prelude::*;

use super::arena::{BLOCK_BYTES, BLOCK_IDS, Id, NODE_BYTES};
use super::collect::Memos;
use super::index::{Home, INDEX_BYTES_PER_ENTRY, hash_leaf, hash_node, prefetch_buckets};
use super::intern::Places;
use super::pool::{BLOCK_OVERHEAD, Block, Pool, list_ids};
use super::probe::{Probe, ProbeJob};
use super::{KINDS, Kind, Roots, Shortage, Store};
use crate::base::{Budget, Result};

/// The least room that an index is given for new entries.
const LEAST_GROWTH: [usize; 2] = [4 * BLOCK_IDS, 2 * BLOCK_IDS];
/// Blocks in one task of a parallel pass, and between two looks at the budget.
const TASK_BLOCKS: usize = 64;

/// Proof that no thread uses an index or holds free places: it borrows the places of them all.
#[derive(Clone, Copy)]
pub(super) struct Pause<'a> {
    _places: &'a [Places],
    /// When it ends, the work is dropped.
    budget: &'a Budget,
    /// The caller is in a thread pool whose other threads will help.
    pub parallel: bool,
}

impl<'a> Pause<'a> {
    /// `places` are all that the store's writer has.
    pub fn new(store: &Store, places: &'a mut [Places], budget: &'a Budget, parallel: bool) -> Self {
        places.iter_mut().for_each(|places| store.take_back(places));
        Self { _places: places, budget, parallel }
    }

    /// The same pause under other limits.
    pub fn with_budget(self, budget: &'a Budget) -> Self {
        Self { budget, ..self }
    }

    pub fn is_abandoned(self) -> bool {
        self.budget.check_quietly().is_err()
    }

    /// Runs `task` on each block of a kind, with its number. Returns false if some were left out.
    pub fn for_blocks(self, blocks: &[Block], kind: Kind, task: impl Fn(usize, &Block) + Sync) -> bool {
        let part = |(part, blocks): (usize, &[Block])| {
            if self.is_abandoned() {
                return false;
            }
            let of_kind = (part * TASK_BLOCKS..).zip(blocks).filter(|(_, block)| block.kind == Some(kind));
            of_kind.for_each(|(at, block)| task(at, block));
            true
        };
        if self.parallel {
            blocks.par_chunks(TASK_BLOCKS).enumerate().all(part)
        } else {
            blocks.chunks(TASK_BLOCKS).enumerate().all(part)
        }
    }
}

impl Store {
    /// Removes a shortage: by a larger index while the limit allows one, and then by collecting.
    pub(super) fn make_room(&self, shortage: Shortage, roots: Roots, pause: Pause<'_>) -> Result<()> {
        let kind = shortage.kind();
        if shortage == Shortage::Index(kind) && self.grow_index(kind, pause) {
            return Ok(());
        }
        let memos = if shortage == Shortage::Lasting(kind) { Memos::None } else { self.memos_to_keep() };
        self.collect(roots.clone(), pause, memos);
        if self.is_full(kind) && memos != Memos::None {
            self.collect(roots, pause, Memos::None);
        }
        if self.is_full(kind) && !pause.is_abandoned() { Err(self.out_of_memory()) } else { Ok(()) }
    }

    /// With hardly any room, a step would do little but collect.
    fn is_full(&self, kind: Kind) -> bool {
        let (pool, k) = (self.pool(), kind as usize);
        let room = pool.capacity[k].min(self.most_blocks(&pool, kind).max(pool.held[k]) * pool.per_block(k));
        pool.taken[k] >= room - room / 32
    }

    /// If one kind keeps running out while much of the store is free, the other holds blocks that it no longer needs.
    /// Only giving up all memos frees those. That is costly and may not help, so it is done ever more rarely.
    fn memos_to_keep(&self) -> Memos {
        let mut pool = self.pool();
        let is_lopsided = self.weight(pool.taken) < self.usable(&pool) / 5 * 3;
        pool.lopsided += usize::from(is_lopsided);
        if is_lopsided && pool.lopsided >= 4 && pool.lopsided.is_power_of_two() { Memos::None } else { Memos::Recent }
    }

    /// Enlarges an index, if the limit allows. No id changes its meaning.
    pub(super) fn grow_index(&self, kind: Kind, pause: Pause<'_>) -> bool {
        let (mut pool, k) = (self.pool(), kind as usize);
        let (taken, index, other) = (pool.taken[k], &self.indexes[k], &self.indexes[1 - k]);
        // Filling an index again costs time in proportion to its entries, so a small one grows faster.
        let factor = 2 + usize::from(taken < 1 << 21) + usize::from(taken < 1 << 20);
        let wanted = (factor * taken.max(pool.capacity[k] / 2)).max(pool.capacity[k] + LEAST_GROWTH[k]);
        let wanted = index.region.cost(wanted.min(self.share(&pool, pool.taken)[k]) * INDEX_BYTES_PER_ENTRY);
        let held = self.arena_cost(pool.blocks.len()) + other.region.cost(other.bytes()) + pool.lent;
        let bytes = wanted.min(index.region.affordable(self.share_of_limit().saturating_sub(held)));
        let needed = taken.max(pool.capacity[k]);
        if bytes.min(index.region.len()) / INDEX_BYTES_PER_ENTRY < needed + needed / 8 + BLOCK_IDS {
            return false;
        }
        self.refill(&mut pool, kind, bytes, pause);
        true
    }

    /// Frees what no root reaches, keeps some `memos`, and resizes the indexes.
    pub(super) fn collect(&self, mut roots: Roots, pause: Pause<'_>, memos: Memos) {
        self.pins.add_to(&mut roots);
        let mut pool = self.pool();
        let before = pool.taken;
        if !self.sweep(&mut pool, &roots, memos, pause) {
            return;
        }
        self.notes.clear();
        self.collections.fetch_add(1, Ordering::AcqRel);
        // SAFETY: the blocks that the sweep has dropped hold nothing alive.
        unsafe { self.arena.region.release_after(pool.blocks.len() * BLOCK_BYTES) };

        let demand = match memos {
            Memos::Recent => [0, 1].map(|k| self.share(&pool, before)[k].max(pool.held[k] * pool.per_block(k))),
            _ => pool.taken.map(|taken| 2 * taken),
        };
        let needed = KINDS.map(|kind| pool.taken[kind as usize] + LEAST_GROWTH[kind as usize]);
        let wanted = [0, 1].map(|k| demand[k].max(needed[k] + needed[k] / 8));
        // The leaves' index is the smaller, so it is the nodes' that gives way.
        let spare = self.share_of_limit().saturating_sub(self.arena_cost(pool.blocks.len()) + pool.lent);
        let [nodes, leaves] = [0, 1].map(|k| &self.indexes[k].region);
        let for_leaves = spare.saturating_sub(nodes.cost(needed[0] * INDEX_BYTES_PER_ENTRY));
        let leaf_bytes = leaves.cost(wanted[1] * INDEX_BYTES_PER_ENTRY).min(leaves.affordable(for_leaves));
        let node_bytes = nodes.cost(wanted[0] * INDEX_BYTES_PER_ENTRY).min(nodes.affordable(spare - leaf_bytes));
        let mut order = [(Kind::Node, node_bytes), (Kind::Leaf, leaf_bytes)];
        order.sort_by_key(|&(kind, bytes)| bytes > self.index(kind).bytes());
        for (kind, bytes) in order {
            self.refill(&mut pool, kind, bytes, pause);
        }
    }

    /// The bytes that entries and their slots can have, after what rounding to pages may waste.
    pub(super) fn usable(&self, pool: &Pool) -> usize {
        self.arena.region.affordable(self.share_of_limit().saturating_sub(pool.lent))
    }

    /// The bytes that `nodes` and `leaves` need, with their slots.
    pub(super) fn weight(&self, [nodes, leaves]: [usize; 2]) -> usize {
        let in_arena = nodes * NODE_BYTES + leaves * self.arena.leaf_bytes();
        in_arena + in_arena / (BLOCK_BYTES / BLOCK_OVERHEAD) + (nodes + leaves) * INDEX_BYTES_PER_ENTRY
    }

    /// The entries of each kind that fill the limit, if they keep the proportions of `mix`.
    fn share(&self, pool: &Pool, mix: [usize; 2]) -> [usize; 2] {
        let least = [0, 1].map(|k| (self.least_blocks(pool) + 1) * pool.per_block(k));
        let fill = |mix: [usize; 2]| {
            let scale = self.usable(pool) as f64 / self.weight(mix).max(1) as f64;
            mix.map(|entries| (entries as f64 * scale) as usize)
        };
        let mix = fill(mix);
        fill([0, 1].map(|k| mix[k].max(least[k])))
    }

    /// Gives an index a new size and enters everything of its kind.
    fn refill(&self, pool: &mut Pool, kind: Kind, bytes: usize, pause: Pause<'_>) {
        let (index, k) = (self.index(kind), kind as usize);
        // SAFETY: in a pause nobody uses the index.
        unsafe { index.reset(bytes, pause.parallel) };
        pool.capacity[k] = 0;
        let capacity = index.bytes() / INDEX_BYTES_PER_ENTRY;
        if capacity < pool.taken[k] {
            return;
        }
        let is_whole = pause.for_blocks(&pool.blocks, kind, |at, block| {
            if pause.parallel {
                self.prober.run(Enter::<true> { store: self, kind, at, block })
            } else {
                self.prober.run(Enter::<false> { store: self, kind, at, block })
            }
        });
        pool.capacity[k] = if is_whole { capacity } else { 0 };
    }
}

/// Enters a block's entries into their index.
struct Enter<'a, const SHARED: bool> {
    store: &'a Store,
    kind: Kind,
    at: usize,
    block: &'a Block,
}

impl<const SHARED: bool> ProbeJob for Enter<'_, SHARED> {
    type Output = ();

    #[inline(always)]
    fn run<P: Probe>(self) {
        /// How many groups of four the hashing runs ahead of inserting, to hide the bucket's cache miss.
        const AHEAD: usize = 16;
        let (view, table) = (self.store.view(), self.store.index(self.kind).table(P::ENCODING));
        let mut ids = [Id::EMPTY; BLOCK_IDS];
        let count = list_ids(self.at, &self.block.taken, &mut ids);
        let (fours, rest) = ids[..count].as_chunks::<4>();
        let hash = |id| if self.kind == Kind::Node { hash_node(&view.quad(id)) } else { hash_leaf(view.leaf(id)) };
        let mut homes = [([0; 4], [0; 4]); AHEAD];
        for next in 0..fours.len() + AHEAD {
            let (buckets, hashes) = &mut homes[next % AHEAD];
            if next >= AHEAD {
                for (lane, &id) in fours[next - AHEAD].iter().enumerate() {
                    table.insert::<SHARED>(Home::new(buckets[lane], hashes[lane]), id);
                }
            }
            let Some(&[a, b, c, d]) = fours.get(next) else { continue };
            if self.kind == Kind::Node {
                (*buckets, *hashes) = P::homes(table, &[view.quad(a), view.quad(b), view.quad(c), view.quad(d)]);
            } else {
                *hashes = [hash(a), hash(b), hash(c), hash(d)];
                *buckets = hashes.map(|hash| table.address(hash));
            }
            prefetch_buckets(buckets);
        }
        for &id in rest {
            table.insert::<SHARED>(table.home(hash(id)), id);
        }
    }
}
