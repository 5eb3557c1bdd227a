// Looking: a workgroup for each soup, and a thread for each row of its tiles. It marks the fleets that have got clear,
// and decides the soup's fate.

// A soup whose waking tiles stay the same for so many rounds has another period than 4.
const STEADY = 128;

var<workgroup> diagonals: array<atomic<u32>, 8>;
// The ways in which the outermost tiles are no fleet.
var<workgroup> strays: atomic<u32>;
var<workgroup> fleet_lead: array<atomic<i32>, 4>;
var<workgroup> print: atomic<u32>;
var<workgroup> first_fate: u32;

fn towards(way: u32, bits: u32) -> u32 { return select(bits, reverseBits(bits) >> (32u - SIDE), is_west(way)); }
fn rank(way: u32, y: u32) -> u32 { return select(y, SIDE - 1u - y, is_north(way)); }

// The tiles of row y that lie beyond the outermost gap of GAP empty diagonals, or in its outer `margin` of them.
fn beyond_gap(way: u32, y: u32, margin: u32) -> u32 {
    let low = atomicLoad(&diagonals[2u * way]); let high = atomicLoad(&diagonals[2u * way + 1u]);
    let outer = (low >> (SIDE - GAP)) | (high << (32u - SIDE + GAP));
    var below = 0u;
    for (var i = 1u; i <= GAP; i++) { below |= outer << i; }
    let starts = (outer & ~below) >> GAP;
    if starts == 0u { return 0u; }
    let cut = SIDE + firstLeadingBit(starts) - margin;
    if cut >= SIDE + rank(way, y) { return 0u; }
    return towards(way, ((1u << SIDE) - 1u) & (~0u << (max(cut, rank(way, y)) - rank(way, y))));
}

fn drifted(way: u32, above: u32, level: vec4<u32>, below: u32) -> vec4<u32> {
    let rows = select(vec4(above, level.xyz), vec4(level.yzw, below), is_north(way));
    return select(rows << vec4(1u), rows >> vec4(1u), is_west(way));
}

// How far along a way the hindmost cell of each of four rows lies.
fn along(way: u32, rows: vec4<u32>, x: i32, y: i32) -> vec4<i32> {
    let east = select(vec4<i32>(firstTrailingBit(rows)) + x, -x - vec4<i32>(firstLeadingBit(rows)), is_west(way));
    return select(east + (vec4(0, 1, 2, 3) + y) * select(1, -1, is_north(way)), vec4(FAR), rows == vec4(0u));
}

// Notes whether a tile only drifts one way, and how far back its cells lie.
fn inspect(slot: u32, way: u32, x: u32, y: u32) {
    let tile = step_window(tile_at(slot, x, y));
    var differs = vec4(0u); var hindmost = vec4(FAR);
    EACH(6) differs |= tile.next[#] ^ drifted(way, tile.now[#].w, tile.now[# + 1], tile.now[# + 2].x);
    EACH(6) hindmost = min(hindmost, along(way, tile.now[# + 1] & vec4(OWN), 24 * i32(x) - 4, 24 * i32(y) + 4 * #));
    if (fold(differs) & OWN) != 0u { atomicOr(&strays, 1u << way); }
    atomicMax(&fleet_lead[way], FAR - min(min(hindmost.x, hindmost.y), min(hindmost.z, hindmost.w)));
}

@compute @workgroup_size(SIDE)
fn look(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) y: u32) {
    let slot = group.x;
    if y < 8u { atomicStore(&diagonals[y], 0u); }
    if y < 4u { atomicStore(&fleet_lead[y], 0); }
    if y == 0u { atomicStore(&strays, 0u); atomicStore(&print, 0u); first_fate = soups[slot].fate; }
    if workgroupUniformLoad(&first_fate) != RUNNING { return; }
    var live = soups[slot].filled[y]; var waking = soups[slot].awake[y];
    if live != 0u {
        for (var way = 0u; way < 4u; way++) {
            atomicOr(&diagonals[2u * way], towards(way, live) << rank(way, y));
            atomicOr(&diagonals[2u * way + 1u], (towards(way, live) >> 1u) >> (31u - rank(way, y)));
        }
    }
    workgroupBarrier();
    let beyond = vec4(beyond_gap(0u, y, 2u), beyond_gap(1u, y, 2u), beyond_gap(2u, y, 2u), beyond_gap(3u, y, 2u));
    let inner = select(0u, INNER, y - 1u < SIDE - 2u);
    for (var way = 0u; way < 4u; way++) {
        if (beyond[way] & ((live & ~waking) | (waking & ~inner))) != 0u { atomicOr(&strays, 1u << way); }
    }
    workgroupBarrier();
    let hopeless = atomicLoad(&strays);
    for (var way = 0u; way < 4u; way++) {
        if (hopeless >> way & 1u) == 0u {
            for (var bits = beyond[way] & waking; bits != 0u; bits &= bits - 1u) { inspect(slot, way, firstTrailingBit(bits), y); }
        }
    }
    workgroupBarrier();
    var fleets = vec4(0u); var has_fleet = false;
    for (var way = 0u; way < 4u; way++) {
        if (atomicLoad(&strays) >> way & 1u) == 0u && atomicLoad(&fleet_lead[way]) != 0 {
            fleets[way] = beyond[way] & live; has_fleet = true;
            live &= ~beyond[way]; waking &= ~beyond_gap(way, y, 1u);
            if y == 0u { soups[slot].fence[way] = min(soups[slot].fence[way], FAR - atomicLoad(&fleet_lead[way]) - 2 * soups[slot].round); }
        }
    }
    soups[slot].filled[y] = live; soups[slot].awake[y] = waking; soups[slot].fleets[y] = fleets;
    if waking != 0u { atomicAdd(&print, ((waking * 0x9e3779b1u + y) * 0x85ebca6bu >> 8u) | 1u); }
    workgroupBarrier();
    if y == 0u {
        let round = soups[slot].round;
        if atomicLoad(&print) != soups[slot].print { soups[slot].since = round; }
        soups[slot].print = atomicLoad(&print); soups[slot].has_fleet = u32(has_fleet);
        if soups[slot].lifespan > task.oldest || soups[slot].turns > 16 * task.oldest || round - soups[slot].since >= STEADY {
            soups[slot].fate = UNDECIDED;
        } else if atomicLoad(&print) == 0u {
            soups[slot].fate = SETTLED;
        }
    }
}
