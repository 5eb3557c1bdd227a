//! Hands out blocks of free places, lowest first, and keeps the account of memory.

use std::sync::atomic::Ordering;

use super::arena::{Arena, BLOCK_BYTES, BLOCK_IDS, Id};
use super::index::INDEX_BYTES_PER_ENTRY;
use super::intern::Places;
use super::recency::TICKS_PER_FILL;
use super::region::HUGE_PAGE;
use super::{ALL_HUGE_FROM, KINDS, Kind, Store};

pub(super) const BLOCK_WORDS: usize = BLOCK_IDS / 64;

/// A bit for each id of a block.
pub(super) type Bits = [u64; BLOCK_WORDS];

/// What the account adds to a block for its record here, its marks in a collection and its stamps.
pub(super) const BLOCK_OVERHEAD: usize = 2 * size_of::<Block>() + size_of::<Bits>() + BLOCK_IDS;

#[derive(Clone, Copy, Default)]
pub(super) struct Block {
    /// `None` while it is wholly free.
    pub kind: Option<Kind>,
    /// The places that hold an entry or are on some thread's free list.
    pub taken: Bits,
}

/// Why the pool has nothing to give, the mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shortage {
    Index(Kind),
    Memory(Kind),
    /// Collections have not left the room that one turn needs.
    Lasting(Kind),
}

impl Shortage {
    pub fn kind(self) -> Kind {
        let (Self::Index(kind) | Self::Memory(kind) | Self::Lasting(kind)) = self;
        kind
    }
}

pub(super) struct Pool {
    pub blocks: Vec<Block>,
    /// The places that a block of each kind has.
    places: [Bits; 2],
    /// No block before this one has room for the kind.
    pub cursor: [usize; 2],
    /// The blocks of each kind.
    pub held: [usize; 2],
    /// The places taken, of each kind.
    pub taken: [usize; 2],
    /// The entries that each index can hold. It is 0 while the index is not filled in.
    pub capacity: [usize; 2],
    /// Bytes that reservations hold.
    pub lent: usize,
    /// The collections that came while much of the store was free.
    pub lopsided: usize,
    /// Bytes handed out since the clock of uses last ticked.
    since_tick: usize,
}

impl Pool {
    pub fn new(arena: &Arena) -> Self {
        let mut leaves = [0; BLOCK_WORDS];
        arena.leaf_places().for_each(|place| leaves[place / 64] |= 1 << (place % 64));
        Self {
            blocks: vec![Block::default()],
            places: [[u64::MAX; BLOCK_WORDS], leaves],
            cursor: [1; 2],
            held: [0; 2],
            taken: [0; 2],
            capacity: [0; 2],
            lent: 0,
            lopsided: 0,
            since_tick: 0,
        }
    }

    pub fn per_block(&self, kind: usize) -> usize {
        count(&self.places[kind])
    }
}

/// Calls `visit` with each id of block `block` whose bit is set, highest first.
#[inline(always)]
pub(super) fn for_each_id(block: usize, bits: &Bits, mut visit: impl FnMut(Id)) {
    for (at, &word) in bits.iter().enumerate().rev() {
        let first = (block * BLOCK_IDS + 64 * at) as u32;
        if word == u64::MAX {
            (0..64).rev().for_each(|bit| visit(Id(first + bit)));
            continue;
        }
        let mut word = word.reverse_bits();
        while word != 0 {
            visit(Id(first + 63 - word.trailing_zeros()));
            word &= word - 1;
        }
    }
}

/// Writes the ids of [`for_each_id`] to the start of `list`, and returns how many they are.
#[inline(always)]
pub(super) fn list_ids(block: usize, bits: &Bits, list: &mut [Id]) -> usize {
    if *bits == [u64::MAX; BLOCK_WORDS] {
        let last = ((block + 1) * BLOCK_IDS - 1) as u32;
        list[..BLOCK_IDS].iter_mut().zip(0..).for_each(|(id, back)| *id = Id(last - back));
        return BLOCK_IDS;
    }
    let mut count = 0;
    for_each_id(block, bits, |id| {
        list[count] = id;
        count += 1;
    });
    count
}

pub(super) fn count(bits: &Bits) -> usize {
    bits.iter().map(|word| word.count_ones() as usize).sum()
}

impl Store {
    /// Tops up a thread's free places to the nodes and leaves wanted. `is_shared` says that other threads add too.
    pub(super) fn supply(
        &self,
        places: &mut Places,
        [nodes, leaves]: [usize; 2],
        is_shared: bool,
    ) -> Result<(), Shortage> {
        for (kind, wanted) in KINDS.into_iter().zip([nodes, leaves]) {
            let free = &mut places.free[kind as usize];
            while free.len() < wanted {
                let (block, bits) = self.take_block(kind)?;
                if is_shared {
                    self.look_ahead(block);
                }
                // Older places go on top, so that none is left behind and new entries lie in order.
                let (older, fresh) = (free.len(), count(&bits));
                free.resize(older + fresh, Id::EMPTY);
                free.copy_within(..older, fresh);
                list_ids(block, &bits, free);
            }
        }
        Ok(())
    }

    /// Threads take neighbouring blocks, so all would wait for each new page. Instead, the next one is fetched early,
    /// where the headroom can spare it: by an idle thread, or else by the one that passes the middle of this page.
    fn look_ahead(&self, block: usize) {
        let cost = |bytes| self.arena.region.cost(bytes);
        let begins_page = |at| cost(at + BLOCK_BYTES) - cost(at) == HUGE_PAGE && self.limit >= ALL_HUGE_FROM;
        if begins_page(block * BLOCK_BYTES) {
            self.wanted_bytes.store(cost((block + 1) * BLOCK_BYTES) + HUGE_PAGE, Ordering::Relaxed);
        } else if begins_page(block * BLOCK_BYTES + HUGE_PAGE / 2) {
            self.fetch_ahead();
        }
    }

    /// Has the system supply the page that the arena will need next, if that is still to be done.
    #[inline]
    pub fn fetch_ahead(&self) {
        if self.wanted_bytes.load(Ordering::Relaxed) != 0 {
            self.arena.region.prepare(self.wanted_bytes.swap(0, Ordering::Relaxed));
        }
    }

    fn take_block(&self, kind: Kind) -> Result<(usize, Bits), Shortage> {
        let (pool, k) = (&mut *self.pool(), kind as usize);
        let may_spread = self.most_blocks(pool, kind) > pool.held[k];
        loop {
            let at = pool.cursor[k];
            if at == pool.blocks.len() {
                if !may_spread || self.arena_cost(at + 1) + self.index_cost() + pool.lent > self.share_of_limit() {
                    return Err(Shortage::Memory(kind));
                }
                let committed = self.arena.region.commit(at * BLOCK_BYTES..(at + 2) * BLOCK_BYTES);
                committed.and(self.recency.commit(at)).map_err(|_| Shortage::Memory(kind))?;
                pool.blocks.push(Block::default());
            }
            let block = &mut pool.blocks[at];
            if block.kind.map_or(may_spread, |held| held == kind) && block.taken != pool.places[k] {
                let free: Bits = std::array::from_fn(|word| pool.places[k][word] & !block.taken[word]);
                if pool.taken[k] + count(&free) > pool.capacity[k] {
                    return Err(Shortage::Index(kind));
                }
                pool.held[k] += usize::from(block.kind.is_none());
                *block = Block { kind: Some(kind), taken: pool.places[k] };
                pool.taken[k] += count(&free);
                self.count_time(pool, std::array::from_fn(|at| if at == k { count(&free) } else { 0 }));
                return Ok((at, free));
            }
            pool.cursor[k] += 1;
        }
    }

    /// The blocks that each kind is sure of. A few old entries keep a block from changing its kind, so if one kind
    /// could take them all, the other would be starved for good.
    pub(super) fn least_blocks(&self, pool: &Pool) -> usize {
        self.usable(pool) / BLOCK_BYTES / 12
    }

    /// The blocks that a kind could have, as things stand.
    pub(super) fn most_blocks(&self, pool: &Pool, kind: Kind) -> usize {
        let (other, least) = (1 - kind as usize, self.least_blocks(pool));
        let index = &self.indexes[other];
        let other_index = index.region.cost(index.bytes().max(least * pool.per_block(other) * INDEX_BYTES_PER_ENTRY));
        let own_index = self.index(kind).region.cost(self.index(kind).bytes());
        let spare = self.share_of_limit().saturating_sub(pool.lent + own_index + other_index);
        let blocks = self.arena.region.affordable(spare - spare / (BLOCK_BYTES / BLOCK_OVERHEAD + 1)) / BLOCK_BYTES;
        blocks.max(pool.blocks.len()).saturating_sub(1 + pool.held[other].max(least))
    }

    fn count_time(&self, pool: &mut Pool, handed_out: [usize; 2]) {
        pool.since_tick += self.weight(handed_out);
        let room = self.usable(pool);
        if pool.since_tick >= room / TICKS_PER_FILL && (self.recency.is_running() || self.weight(pool.taken) > room / 3)
        {
            pool.since_tick = 0;
            self.recency.tick();
        }
    }

    /// Takes back a thread's free places.
    pub(super) fn take_back(&self, places: &mut Places) {
        let pool = &mut *self.pool();
        for (k, free) in places.free.iter_mut().enumerate() {
            pool.taken[k] -= free.len();
            for Id(id) in free.drain(..) {
                let (block, place) = (id as usize / BLOCK_IDS, id as usize % BLOCK_IDS);
                pool.blocks[block].taken[place / 64] &= !(1 << (place % 64));
                pool.cursor[k] = pool.cursor[k].min(block);
            }
        }
    }

    /// Counts memory that is about to be allocated elsewhere against the limit, if it fits.
    ///
    /// A store that has once been full stays so. It may overdraw a little, lest a small loan cost all memos.
    pub(super) fn lend_if_free(&self, bytes: usize) -> bool {
        let mut pool = self.pool();
        let fits = self.cost(&pool).saturating_add(bytes) <= self.share_of_limit() + self.headroom() / 3;
        pool.lent += if fits { bytes } else { 0 };
        fits
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        self.cost(&self.pool())
    }

    /// The nodes and the leaves in the store, garbage and places in threads' hands included.
    pub fn entries(&self) -> [usize; 2] {
        self.pool().taken
    }

    /// The bytes that the entries need, without free places.
    pub fn occupied(&self) -> usize {
        self.weight(self.entries())
    }

    /// The limit without the headroom.
    pub(super) fn share_of_limit(&self) -> usize {
        self.limit - self.headroom()
    }

    pub(super) fn arena_cost(&self, blocks: usize) -> usize {
        self.arena.region.cost(blocks * BLOCK_BYTES) + blocks * BLOCK_OVERHEAD
    }

    fn index_cost(&self) -> usize {
        self.indexes.iter().map(|index| index.region.cost(index.bytes())).sum()
    }

    fn cost(&self, pool: &Pool) -> usize {
        self.arena_cost(pool.blocks.len()) + self.index_cost() + pool.lent
    }
}
