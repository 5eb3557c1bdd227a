// Runs the stirred tiles of one soup by themselves, to see whether they come back.

// The outcomes: it is ash; it is too soon to say; it stays put but does not come back.
const PERIODIC = 0u; const RESTLESS = 1u; const ENDLESS = 2u;
const MOST_TRACED = 96u;
// In a round: whether a tile differs from its start, and whether a change can reach a tile that is not run.
const DIFFERS = 1u; const SPILLS = 2u;
var<workgroup> signs: atomic<u32>;

// All threads call it, and the tiles end as they began. If they are periodic, it leaves their trails for `take_census`.
fn find_period(slot: u32, thread: u32) -> u32 {
    wanted[thread] = select(0u, soups[slot].stirred[thread] | soups[slot].awake[thread], thread - 1u < SIDE - 2u) & INNER;
    if thread == 0u { atomicStore(&signs, 0u); }
    list_tiles(thread, wanted[thread]);
    if (soups[slot].awake[thread] & ~wanted[thread]) != 0u { atomicOr(&signs, SPILLS); }
    // Each tile has three places in `staged`: for its trail, its start and its next round.
    let count = atomicLoad(&near_count);
    var room = vec2(NONE, 0u);
    if thread == 0u && count <= MOST_TRACED && soups[slot].load + 576 * i32(count) <= task.crowd {
        let first = atomicAdd(&results.trails, 3u * count);
        if 6u * (first + 3u * count) <= arrayLength(&staged) { room.x = first; }
    }
    let first = say(thread, room).x;
    if first == NONE { return ENDLESS; }
    for (var i = thread; i < count; i += SIDE) {
        let at = tile_at(slot, near_tiles[i] % SIDE, near_tiles[i] / SIDE); let own = 6u * (first + 3u * i);
        EACH(6) staged[own + #u] = vec4(0u); staged[own + 6u + #u] = tiles[at + #u];
    }
    var outcome = ENDLESS;
    for (var round = 0u; round < LONGEST_PERIOD / 4u && outcome == ENDLESS; round++) {
        for (var i = thread; i < count; i += SIDE) {
            let x = near_tiles[i] % SIDE; let y = near_tiles[i] / SIDE; let own = 6u * (first + 3u * i);
            let tile = step_window(tile_at(slot, x, y)); let changed = changes(tile);
            var differs = vec4(0u);
            EACH(6) staged[own + #u] |= tile.trail[#]; staged[own + 12u + #u] = tile.next[#] & vec4(OWN); differs |= tile.next[#] ^ staged[own + 6u + #u];
            var spills = is_filled(tile.next) && is_near_fence(x, y, soups[slot].fences[0], soups[slot].fences[1], soups[slot].round);
            EACH(3) spills |= changed[#] != 0u && (woken(x, changed[#]) & ~wanted[y + #u - 1u]) != 0u;
            atomicOr(&signs, select(0u, DIFFERS, (fold(differs) & OWN) != 0u) | select(0u, SPILLS, spills));
        }
        storageBarrier();
        workgroupBarrier();
        var seen = vec2(0u);
        if thread == 0u { seen.x = atomicExchange(&signs, 0u); }
        let sign = say(thread, seen).x;
        outcome = select(select(ENDLESS, RESTLESS, sign >= SPILLS), PERIODIC, sign == 0u);
        let source = select(6u, 12u, outcome == ENDLESS && round + 1u < LONGEST_PERIOD / 4u);
        for (var i = thread; i < count; i += SIDE) {
            let at = tile_at(slot, near_tiles[i] % SIDE, near_tiles[i] / SIDE);
            EACH(6) tiles[at + #u] = staged[6u * (first + 3u * i) + source + #u];
            if outcome == PERIODIC { trail_places[near_tiles[i]] = first + 3u * i + 1u; }
        }
        storageBarrier();
    }
    return outcome;
}
