// Harvesting: a workgroup for each soup, and a thread for each row of its tiles. It takes the census of fleets and of
// settled soups and clears them away, reports the soups that have ended, and fills vacant slots.

// A soup may stay within the same tiles for a while before it settles.
const MOST_FAILURES = 3u;

var<workgroup> first_load: atomic<i32>;

fn erase(slot: u32, y: u32, columns: u32) {
    for (var bits = columns; bits != 0u; bits &= bits - 1u) {
        let at = tile_at(slot, firstTrailingBit(bits), y);
        EACH(6) tiles[at + #u] = vec4(0u);
    }
}

// Takes a soup out, unless the results have no room for it yet. Says whether it did.
fn report(slot: u32, thread: u32) -> bool {
    var room = vec2(NONE, 0u);
    if thread == 0u {
        let is_settled = soups[slot].fate == SETTLED;
        let words = select(0u, soups[slot].found_words, is_settled);
        let at = atomicAdd(&results.asked, 3u + words);
        if at + 3u + words <= task.room {
            atomicMax(&results.end, at + 3u + words);
            results.words[at] = soups[slot].id;
            results.words[at + 1u] = select(NONE, 4u * u32(soups[slot].lifespan), is_settled);
            results.words[at + 2u] = words;
            soups[slot].fate = VACANT;
            room = vec2(at + 3u, words);
        }
    }
    let given = say(thread, room);
    for (var i = thread; i < given.y; i += SIDE) { results.words[given.x + i] = soups[slot].found[i]; }
    return given.x != NONE;
}

// The 24 cells of a bitmap from (x, y) on, as a row of a tile.
fn bitmap_row(bitmap: u32, size: vec2<i32>, x: i32, y: i32) -> u32 {
    if y < 0 || y >= size.y { return 0u; }
    let words = (size.x + 31) / 32; let word = x >> 5u; let at = i32(bitmap) + 1 + y * words + word;
    var low = 0u; var high = 0u;
    if word >= 0 && word < words { low = offer[at]; }
    if word + 1 >= 0 && word + 1 < words { high = offer[at + 1]; }
    return (((low >> u32(x & 31)) | ((high << 1u) << u32(31 - (x & 31)))) << 4u) & OWN;
}

// Puts the next soup that is offered, if there is one, round the middle of the slot's central tile.
fn sow(slot: u32, y: u32) {
    var next = vec2(NONE, 0u);
    if y == 0u && atomicLoad(&results.taken) < task.offered {
        let number = atomicAdd(&results.taken, 1u);
        if number < task.offered { next = vec2(offer[2u * number + 1u], offer[2u * number]); }
        atomicStore(&first_load, 0);
    }
    let given = say(y, next);
    if given.x == NONE { return; }
    let size = vec2(i32(offer[given.x] & 0xffffu), i32(offer[given.x] >> 16u));
    let corner = i32(SIDE / 2u * 24u + 12u) - size / 2;
    let least = vec2<u32>(corner / 24); let greatest = vec2<u32>((corner + size) / 24);
    var live = 0u;
    for (var x = least.x; x <= greatest.x && y >= least.y && y <= greatest.y; x++) {
        var tile: Tile;
        for (var r = 0; r < 24; r++) { tile[r / 4][r % 4] = bitmap_row(given.x, size, 24 * i32(x) - corner.x, 24 * i32(y) + r - corner.y); }
        EACH(6) tiles[tile_at(slot, x, y) + #u] = tile[#];
        live |= u32(is_filled(tile)) << x;
        atomicAdd(&first_load, weight(tile));
    }
    let west_north = vec2<u32>((corner - 4) / 24); let east_south = vec2<u32>((corner + size + 3) / 24);
    soups[slot].filled[y] = live;
    soups[slot].awake[y] = select(0u, (2u << east_south.x) - (1u << west_north.x), y >= west_north.y && y <= east_south.y);
    workgroupBarrier();
    if y == 0u {
        soups[slot].id = given.y; soups[slot].fate = RUNNING; soups[slot].fences = array(vec4(FAR), vec4(FAR));
        soups[slot].round = 0; soups[slot].turns = 0; soups[slot].lifespan = 0; soups[slot].since = 0;
        soups[slot].load = atomicLoad(&first_load); soups[slot].job = NO_JOB; soups[slot].failures = 0u; soups[slot].found_words = 0u;
    }
}

@compute @workgroup_size(SIDE)
fn harvest(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) y: u32) {
    let slot = group.x;
    var state = vec2(0u);
    if y == 0u { state = vec2(soups[slot].fate, soups[slot].job); soups[slot].job = NO_JOB; }
    let first = say(y, state);
    if first.x == RUNNING && first.y == NO_JOB { return; }
    if first.x != VACANT {
        var fate = first.x; var traced = 0u;
        forget_trails(y);
        if fate == RUNNING && first.y == FIND_PERIOD {
            let outcome = find_period(slot, y);
            if outcome == RESTLESS { return; }
            fate = SETTLED; traced = wanted[y];
            if outcome == ENDLESS {
                if y == 0u { soups[slot].failures++; state.x = soups[slot].failures; }
                if say(y, state).x < MOST_FAILURES { return; }
                fate = UNDECIDED;
            }
        }
        wanted[y] = fold(soups[slot].fleets[y]) | select(0u, soups[slot].filled[y], fate == SETTLED);
        if y == 0u { atomicStore(&found_words, soups[slot].found_words); }
        if fate != UNDECIDED { take_census(slot, y, traced); }
        if y == 0u {
            soups[slot].fate = select(fate, UNDECIDED, atomicLoad(&found_words) > MOST_FOUND);
            soups[slot].found_words = min(atomicLoad(&found_words), MOST_FOUND);
            state.x = soups[slot].fate;
        }
        fate = say(y, state).x;
        erase(slot, y, wanted[y] | select(soups[slot].filled[y], 0u, fate == RUNNING));
        soups[slot].fleets[y] = vec4(0u);
        if fate == RUNNING { return; }
        soups[slot].filled[y] = 0u; soups[slot].awake[y] = 0u;
        if !report(slot, y) { return; }
    }
    sow(slot, y);
}
