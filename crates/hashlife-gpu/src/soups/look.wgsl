// Looking: a workgroup for each soup, and a thread for each row of its tiles. It marks the fleets that have got clear,
// and decides the soup's fate.

// A soup whose stirred tiles stay the same for so many rounds may have another period than 4.
const STEADY = 32;

var<workgroup> diagonals: array<atomic<u32>, 8>;
// The columns and the rows of tiles in which any is filled, and those in which any is awake.
var<workgroup> lines: array<atomic<u32>, 4>;
// For each way: the headings that its outermost tiles do not have, and how far back their cells lie, taken from FAR.
var<workgroup> strays: array<atomic<u32>, 8>;
var<workgroup> fleet_lead: array<atomic<i32>, 8>;
var<workgroup> print: atomic<u32>;
var<workgroup> first_fate: u32;

// The headings that get away by a side: the two diagonal ones, and its own.
fn headings_for(way: u32) -> u32 {
    return (1u << way) | select(0u, (0xc3a5u >> (4u * (way & 3u))) & 15u, way >= 4u);
}

// How far a ship that flies one way moves in a round.
fn shift_of(way: u32) -> vec2<i32> {
    if way < 4u { return vec2(select(1, -1, is_west(way)), select(1, -1, is_north(way))); }
    let length = select(2, -2, (way & 1u) != 0u);
    return select(vec2(length, 0), vec2(0, length), way >= 6u);
}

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

// The tiles of row y that lie beyond the outermost empty line on one side, if something is awake at that edge.
fn beyond_side(way: u32, y: u32) -> u32 {
    let axis = (way >> 1u) & 1u; let filled = towards(way, atomicLoad(&lines[axis]));
    if (towards(way, atomicLoad(&lines[2u + axis])) >> (SIDE - 2u)) == 0u || filled == 0u { return 0u; }
    let gap = firstLeadingBit(~filled & ((1u << firstLeadingBit(filled)) - 1u));
    let outer = towards(way, (1u << SIDE) - (2u << gap));
    return select(outer, select(0u, ~0u, ((outer >> y) & 1u) != 0u), axis == 1u);
}

fn drifted(shift: vec2<i32>, above: vec4<u32>, level: vec4<u32>, below: vec4<u32>) -> vec4<u32> {
    let south = select(vec4(above.w, level.xyz), vec4(above.zw, level.xy), shift.y == 2);
    let north = select(vec4(level.yzw, below.x), vec4(level.zw, below.xy), shift.y == -2);
    let rows = select(select(level, south, shift.y > 0), north, shift.y < 0);
    return (rows << vec4(u32(max(shift.x, 0)))) >> vec4(u32(max(-shift.x, 0)));
}

// How far along a direction the hindmost cell of each of four rows lies.
fn along(direction: vec2<i32>, rows: vec4<u32>, x: i32, y: i32) -> vec4<i32> {
    let column = x + vec4<i32>(select(firstTrailingBit(rows), firstLeadingBit(rows), direction.x < 0));
    return select(column * direction.x + (vec4(0, 1, 2, 3) + y) * direction.y, vec4(FAR), rows == vec4(0u));
}

// Notes the headings with which a tile does not simply drift, and how far back along a way its cells lie.
fn inspect(slot: u32, way: u32, x: u32, y: u32) {
    let tile = step_window(tile_at(slot, x, y));
    for (var headings = headings_for(way); headings != 0u; headings &= headings - 1u) {
        let heading = firstTrailingBit(headings); let shift = shift_of(heading);
        var differs = vec4(0u);
        EACH(6) differs |= tile.next[#] ^ drifted(shift, tile.now[#], tile.now[# + 1], tile.now[# + 2]);
        if (fold(differs) & OWN) != 0u { atomicOr(&strays[way], 1u << heading); }
    }
    let direction = sign(shift_of(way));
    var hindmost = vec4(FAR);
    EACH(6) hindmost = min(hindmost, along(direction, tile.now[# + 1] & vec4(OWN), 24 * i32(x) - 4, 24 * i32(y) + 4 * #));
    atomicMax(&fleet_lead[way], FAR - min(min(hindmost.x, hindmost.y), min(hindmost.z, hindmost.w)));
}

// The tiles of row y that may be a fleet that is leaving one way, and on a diagonal the empty ones next to it.
fn outermost(way: u32, y: u32) -> u32 {
    if way < 4u { return beyond_gap(way, y, 2u); }
    return beyond_side(way, y);
}

@compute @workgroup_size(SIDE)
fn look(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) y: u32) {
    let slot = group.x;
    if y < 8u { atomicStore(&diagonals[y], 0u); atomicStore(&strays[y], 0u); atomicStore(&fleet_lead[y], 0); }
    if y < 4u { atomicStore(&lines[y], 0u); }
    if y == 0u { atomicStore(&print, 0u); first_fate = soups[slot].fate; }
    if workgroupUniformLoad(&first_fate) != RUNNING { return; }
    var live = soups[slot].filled[y]; var waking = soups[slot].awake[y];
    if live != 0u {
        for (var way = 0u; way < 4u; way++) {
            atomicOr(&diagonals[2u * way], towards(way, live) << rank(way, y));
            atomicOr(&diagonals[2u * way + 1u], (towards(way, live) >> 1u) >> (31u - rank(way, y)));
        }
        atomicOr(&lines[0], live); atomicOr(&lines[1], 1u << y);
    }
    if waking != 0u { atomicOr(&lines[2], waking); atomicOr(&lines[3], 1u << y); }
    workgroupBarrier();
    let inner = select(0u, INNER, y - 1u < SIDE - 2u);
    var ways = 0u;
    for (var way = 0u; way < 8u; way++) {
        let tiles = outermost(way, y);
        if (tiles & ((live & ~waking) | (waking & ~inner))) != 0u { atomicOr(&strays[way], ~0u); }
        ways |= u32((tiles & waking) != 0u) << way;
    }
    // A ship that flies straight at a side is faster than that side's fence.
    if y < 4u && soups[slot].fences[1][y] != FAR { atomicOr(&strays[4u + y], 16u << y); }
    workgroupBarrier();
    for (; ways != 0u; ways &= ways - 1u) {
        let way = firstTrailingBit(ways);
        for (var bits = outermost(way, y) & waking; bits != 0u; bits &= bits - 1u) {
            if (headings_for(way) & ~atomicLoad(&strays[way])) != 0u { inspect(slot, way, firstTrailingBit(bits), y); }
        }
    }
    storageBarrier();
    workgroupBarrier();
    var fleets = vec4(0u); var job = NO_JOB;
    // A side takes a fleet only if no other way does.
    for (var way = 0u; way < 4u || (way < 8u && job == NO_JOB); way++) {
        let headings = headings_for(way) & ~atomicLoad(&strays[way]);
        if headings == 0u || atomicLoad(&fleet_lead[way]) == 0 { continue; }
        fleets[way % 4u] = outermost(way, y) & live; job = REMOVE_FLEETS;
        live &= ~fleets[way % 4u];
        if way < 4u { waking &= ~beyond_gap(way, y, 1u); } else { waking &= ~beyond_side(way, y); }
        if y == 0u {
            let fence = FAR - atomicLoad(&fleet_lead[way]) - select(1, 2, way < 4u) * soups[slot].round;
            soups[slot].fences[way / 4u][way % 4u] = min(soups[slot].fences[way / 4u][way % 4u], fence);
            soups[slot].headings[way % 4u] = firstTrailingBit(headings);
        }
    }
    soups[slot].filled[y] = live; soups[slot].awake[y] = waking; soups[slot].fleets[y] = fleets;
    if waking != 0u { atomicOr(&print, 1u); }
    let stirred = soups[slot].stirred[y];
    if stirred != 0u { atomicXor(&print, (((stirred * 0x9e3779b1u + y) * 0x85ebca6bu) >> 8u) << 1u); }
    workgroupBarrier();
    if y == 0u {
        let round = soups[slot].round;
        if atomicLoad(&print) != soups[slot].print || job != NO_JOB { soups[slot].since = round; }
        if soups[slot].lifespan > task.oldest || soups[slot].turns > 16 * task.oldest {
            soups[slot].fate = UNDECIDED;
        } else if (atomicLoad(&print) & 1u) == 0u {
            soups[slot].fate = SETTLED;
        } else if round - soups[slot].since >= STEADY {
            job = FIND_PERIOD; soups[slot].since = round;
        }
        soups[slot].print = atomicLoad(&print); soups[slot].job = job;
    }
}
