// Lists the clusters on some tiles of one soup. As on the processor, cells are in one cluster if their trails through a
// period come within two cells of each other. Here x and y count cells from the slot's top-left one.

// A cluster is followed in a window of 32 columns and this many rows, of which two are above it and two below.
const FLOOD_ROWS = 36u;

// For each row of tiles: those whose clusters are wanted.
var<workgroup> wanted: array<u32, SIDE>;
// The tiles that their trails can reach, and for each tile the place in `staged` of its trail, plus 1.
var<workgroup> near_tiles: array<u32, SIDE * SIDE>;
var<workgroup> near_count: atomic<u32>;
var<workgroup> trail_places: array<u32, SIDE * SIDE + 1u>;
// The words of the soup's clusters. If they are more than it has room for, it is undecided.
var<workgroup> found_words: atomic<u32>;

var<workgroup> said: vec2<u32>;
const NONE = ~0u;

// All threads call it, and get the words of thread 0.
fn say(thread: u32, words: vec2<u32>) -> vec2<u32> {
    if thread == 0u { said = words; }
    return workgroupUniformLoad(&said);
}

fn give_up() { atomicAdd(&found_words, MOST_FOUND + 1u); }

// The 32 cells from column x on, of a row in three tiles of which the first has that column.
fn joined(x: u32, rows: vec3<u32>) -> u32 {
    let own = (rows & vec3(OWN)) >> vec3(4u); let shift = x % 24u;
    return (own.x >> shift) | (own.y << (24u - shift)) | select(0u, own.z << (48u - shift), shift > 16u);
}

fn trail_row(tile: u32, y: u32) -> u32 {
    let place = trail_places[tile];
    if place == 0u { return 0u; }
    return staged[6u * (place - 1u) + y % 24u / 4u][y % 4u];
}

fn trail_from(x: u32, y: u32) -> u32 {
    let tile = y / 24u * SIDE + x / 24u;
    return joined(x, vec3(trail_row(tile, y), trail_row(tile + 1u, y), trail_row(tile + 2u, y)));
}

fn cells_from(slot: u32, x: u32, y: u32) -> u32 {
    let at = tile_at(slot, x / 24u, y / 24u) + y % 24u / 4u;
    return joined(x, vec3(tiles[at][y % 4u], tiles[at + 6u][y % 4u], tiles[at + 12u][y % 4u]));
}

fn spread(bits: u32) -> u32 { let three = bits | (bits << 1u) | (bits >> 1u); return three | (three << 1u) | (three >> 1u); }

// Writes down the cells under a cluster's trail, which is `own` in a window from (left, top). It is a string of bits:
// five for its width less 1, five for its height less 1, four for its way, and then its rows.
fn note(slot: u32, left: u32, top: u32, own: ptr<function, array<u32, FLOOD_ROWS>>, bottom: u32) {
    var columns = 0u; var first = 0u; var last = 0u;
    for (var r = bottom; r >= 2u; r--) {
        (*own)[r] &= cells_from(slot, left, top + r);
        if (*own)[r] != 0u { columns |= (*own)[r]; first = r; last = max(last, r); }
    }
    // A trail may reach in from a tile that is not wanted.
    if columns == 0u { return; }
    let west = firstTrailingBit(columns); let width = firstLeadingBit(columns) + 1u - west;
    let fleets = soups[slot].fleets[(top + first) / 24u] >> vec4((left + firstTrailingBit((*own)[first])) / 24u);
    let fleet = dot(fleets & vec4(1u), vec4(1u, 2u, 4u, 8u));
    let way = select(soups[slot].headings[firstTrailingBit(fleet) % 4u], AT_REST, fleet == 0u);
    let words = (14u + width * (last + 1u - first) + 31u) / 32u;
    var at = atomicAdd(&found_words, words);
    if at + words > MOST_FOUND { return; }
    var word = (width - 1u) | ((last - first) << 5u) | (way << 10u); var used = 14u;
    for (var r = first; r <= last; r++) {
        let row = (*own)[r] >> west;
        word |= row << used; used += width;
        if used >= 32u { soups[slot].found[at] = word; at++; used -= 32u; word = row >> (width - used); }
    }
    if used > 0u { soups[slot].found[at] = word; }
}

// Notes the cluster of a cell of a trail, if that is its first in reading order.
fn flood(slot: u32, x: u32, y: u32) {
    // The cell's column in the window. If the cluster comes to one side, the window is moved and it starts again.
    var column = 15u;
    for (var tries = 0u; tries < 3u; tries++) {
        var trail = array<u32, FLOOD_ROWS>(); var own = trail;
        own[2] = 1u << column;
        var columns = own[2]; var loaded = 0u; var bottom = 2u;
        for (var grew = true; grew;) {
            grew = false;
            for (var r = 0u; r <= bottom + 2u; r++) {
                if r == loaded { trail[r] = trail_from(x - column, y + r - 2u); loaded++; }
                let above = own[max(r, 2u) - 2u] | own[max(r, 1u) - 1u];
                let below = own[min(r + 1u, FLOOD_ROWS - 1u)] | own[min(r + 2u, FLOOD_ROWS - 1u)];
                let reached = spread(above | own[r] | below) & trail[r];
                if reached == own[r] { continue; }
                if r < 2u || (r == 2u && firstTrailingBit(reached) < column) { return; }
                if r >= FLOOD_ROWS - 2u { give_up(); return; }
                own[r] = reached; columns |= reached; bottom = max(bottom, r); grew = true;
            }
        }
        let spare = vec2(firstTrailingBit(columns), 31u - firstLeadingBit(columns));
        if all(spare >= vec2(2u)) { note(slot, x - column, y - 2u, &own, bottom); return; }
        if spare.x + spare.y < 4u { break; }
        column = select(column + spare.y - 2u, column + 2u - spare.x, spare.y < 2u);
        if column > x || x - column >= 24u * (SIDE - 1u) { break; }
    }
    give_up();
}

fn forget_trails(thread: u32) {
    for (var x = 0u; x < SIDE; x++) { trail_places[thread * SIDE + x] = 0u; }
    if thread == 0u { trail_places[SIDE * SIDE] = 0u; }
}

// Makes `near_tiles` of some tiles of each thread's row.
fn list_tiles(thread: u32, columns: u32) {
    workgroupBarrier();
    if thread == 0u { atomicStore(&near_count, 0u); }
    workgroupBarrier();
    var bits = select(0u, columns & INNER, thread - 1u < SIDE - 2u);
    for (var next = atomicAdd(&near_count, countOneBits(bits)); bits != 0u; bits &= bits - 1u) {
        near_tiles[next] = thread * SIDE + firstTrailingBit(bits); next++;
    }
    workgroupBarrier();
}

// All threads call it. The clusters are those on the tiles in `wanted`, which no other filled tile touches. A tile that
// has no trail yet gets that of one round. `traced` is the part of the thread's row that has one.
fn take_census(slot: u32, thread: u32, traced: u32) {
    workgroupBarrier();
    let rows = wanted[max(thread, 1u) - 1u] | wanted[thread] | wanted[min(thread + 1u, SIDE - 1u)];
    list_tiles(thread, rows | (rows << 1u) | (rows >> 1u) | traced);
    for (var i = thread; i < atomicLoad(&near_count); i += SIDE) {
        if trail_places[near_tiles[i]] != 0u { continue; }
        let trail = step_window(tile_at(slot, near_tiles[i] % SIDE, near_tiles[i] / SIDE)).trail;
        if !is_filled(trail) { continue; }
        let place = atomicAdd(&results.trails, 1u);
        if 6u * place >= arrayLength(&staged) { give_up(); continue; }
        EACH(6) staged[6u * place + #u] = trail[#];
        trail_places[near_tiles[i]] = place + 1u;
    }
    storageBarrier();
    workgroupBarrier();
    for (var i = thread; i < atomicLoad(&near_count); i += SIDE) {
        let tile = near_tiles[i]; let left = tile % SIDE * 24u - 4u; let top = tile / SIDE * 24u;
        if trail_places[tile] == 0u { continue; }
        for (var y = top; y < top + 24u; y++) {
            if (trail_row(tile, y) & OWN) == 0u { continue; }
            // A cluster's first cell has no earlier one near it.
            let row = trail_from(left, y);
            let earlier = spread(trail_from(left, y - 1u) | trail_from(left, y - 2u)) | (row << 1u) | (row << 2u);
            for (var bits = row & ~earlier & OWN; bits != 0u; bits &= bits - 1u) { flood(slot, left + firstTrailingBit(bits), y); }
        }
    }
    storageBarrier();
    workgroupBarrier();
}
