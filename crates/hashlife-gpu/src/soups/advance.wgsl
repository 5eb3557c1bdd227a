// Stepping: a workgroup owns GROUP soups, and each of its threads takes one waking tile at a time.

const SHARE = 6u;
const_assert SHARE * THREADS == GROUP * SIDE && SIDE % SHARE == 0u && GROUP <= 32u;
// A soup that is awake next to the outermost tiles takes only so many rounds, so that `look` sees a ship there in time.
const CAREFUL_ROUNDS = 8u;

var<workgroup> awake: array<atomic<u32>, GROUP * SIDE>;
var<workgroup> filled: array<atomic<u32>, GROUP * SIDE>;
// Where each soup's fences are in round 0 of this dispatch, and its load.
var<workgroup> diagonals: array<vec4<i32>, GROUP>;
var<workgroup> sides: array<vec4<i32>, GROUP>;
var<workgroup> loads: array<atomic<i32>, GROUP>;
var<workgroup> tasks: array<u32, MOST_TASKS>;
// Where each staged tile belongs.
var<workgroup> homes: array<u32, MOST_TASKS>;
// Each of even rounds and of odd ones: the tasks; the changed tiles; the soups that have tasks; and the soups that wait
// for a round, because their tasks do not fit or they are near the edge.
var<workgroup> counts: array<atomic<u32>, 8>;
const TASKS = 0u; const CHANGED = 2u; const BUSY = 4u; const WAITING = 6u;
var<workgroup> is_over: bool;

fn wake(row: u32, x: u32, changed: u32) {
    if changed != 0u { atomicOr(&awake[row], woken(x, changed)); }
}

fn list(row: u32, columns: u32, start: u32) -> u32 {
    var next = start;
    var bits = columns;
    for (; bits != 0u && next < MOST_TASKS; bits &= bits - 1u) {
        tasks[next] = (row << 5u) | firstTrailingBit(bits);
        next++;
    }
    if bits != 0u { atomicOr(&awake[row], bits); }
    return next;
}

@compute @workgroup_size(THREADS)
fn advance(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let first = group.x * GROUP;
    for (var row = thread; row < GROUP * SIDE; row += THREADS) {
        atomicStore(&awake[row], soups[first + row / SIDE].awake[row % SIDE]);
        atomicStore(&filled[row], soups[first + row / SIDE].filled[row % SIDE]);
    }
    if thread < 8u { atomicStore(&counts[thread], 0u); }
    if thread < GROUP {
        diagonals[thread] = soups[first + thread].fences[0] + 2 * soups[first + thread].round;
        sides[thread] = soups[first + thread].fences[1] + soups[first + thread].round;
        atomicStore(&loads[thread], soups[first + thread].load);
    }
    if first + thread == 0u { atomicStore(&results.trails, 0u); }
    workgroupBarrier();
    var passes = 0u; var round = 0u;
    // The first threads keep these for a soup each: the rounds that it has taken, and the last that it was busy in.
    var taken = 0; var last = 0;
    let stage = group.x * 6u * MOST_TASKS;
    let first_row = thread * SHARE % SIDE;
    EACH(6) var stirred# = 0u;
    loop {
        let parity = round & 1u;
        EACH(6) let row# = atomicExchange(&awake[thread * SHARE + #u], 0u);
        var mine = 0u;
        EACH(6) mine += countOneBits(row#);
        if mine > 0u {
            var next = atomicAdd(&counts[TASKS + parity], mine);
            let outer = ((row0 | row1 | row2 | row3 | row4 | row5) & (2u | (1u << (SIDE - 2u))))
                | select(0u, row1, first_row == 0u) | select(0u, row4, first_row == SIDE - SHARE);
            let waits = next + mine > MOST_TASKS || (outer != 0u && round >= CAREFUL_ROUNDS);
            atomicOr(&counts[select(BUSY, WAITING, waits) + parity], 1u << (thread * SHARE / SIDE));
            EACH(6) stirred# |= row#;
            EACH(6) next = list(thread * SHARE + #u, row#, next);
        }
        storageBarrier();
        workgroupBarrier();
        let count = min(atomicLoad(&counts[TASKS + parity]), MOST_TASKS);
        let waiting = atomicLoad(&counts[WAITING + parity]);
        if thread < 4u { atomicStore(&counts[2u * thread + 1u - parity], 0u); }
        passes += count;
        for (var number = thread; number < count; number += THREADS) {
            let row = tasks[number] >> 5u; let x = tasks[number] & 31u;
            let soup = row / SIDE; let y = row % SIDE;
            if ((waiting >> soup) & 1u) != 0u { atomicOr(&awake[row], 1u << x); continue; }
            if x - 1u >= SIDE - 2u || y - 1u >= SIDE - 2u { soups[first + soup].fate = UNDECIDED; continue; }
            let tile = step_window(tile_at(first + soup, x, y));
            let changed = changes(tile);
            if changed.y != 0u {
                let place = atomicAdd(&counts[CHANGED + parity], 1u);
                homes[place] = tile_at(first + soup, x, y);
                EACH(6) staged[stage + 6u * place + #u] = tile.next[#];
                wake(row - 1u, x, changed.x); wake(row, x, changed.y); wake(row + 1u, x, changed.z);
                let gain = weight(tile.next) - weight(Tile(tile.now[1], tile.now[2], tile.now[3], tile.now[4], tile.now[5], tile.now[6]));
                if gain != 0 { atomicAdd(&loads[soup], gain); }
                if is_filled(tile.next) {
                    atomicOr(&filled[row], 1u << x);
                    if is_near_fence(x, y, diagonals[soup], sides[soup], i32(round)) { soups[first + soup].fate = UNDECIDED; }
                } else {
                    atomicAnd(&filled[row], ~(1u << x));
                }
            }
        }
        round++;
        // Workgroups do equal work and not equal rounds, so that none waits for another.
        if thread == 0u { is_over = round == task.rounds || passes + round * THREADS >= WORK || count == 0u; }
        storageBarrier();
        let ends = workgroupUniformLoad(&is_over);
        for (var i = thread; i < 6u * atomicLoad(&counts[CHANGED + parity]); i += THREADS) {
            tiles[homes[i / 6u] + i % 6u] = staged[stage + i] & vec4(OWN);
        }
        if thread < GROUP {
            if ((waiting >> thread) & 1u) != 0u { diagonals[thread] -= 2; sides[thread] -= 1; } else { taken++; }
            if ((atomicLoad(&counts[BUSY + parity]) >> thread) & 1u) != 0u { last = taken; }
            if atomicLoad(&loads[thread]) > task.crowd && soups[first + thread].fate == RUNNING { soups[first + thread].fate = UNDECIDED; }
        }
        if ends { break; }
    }
    for (var row = thread; row < GROUP * SIDE; row += THREADS) {
        soups[first + row / SIDE].awake[row % SIDE] = atomicLoad(&awake[row]);
        soups[first + row / SIDE].filled[row % SIDE] = atomicLoad(&filled[row]);
    }
    EACH(6) soups[first + thread * SHARE / SIDE].stirred[first_row + #u] = stirred#;
    if thread < GROUP {
        let slot = first + thread;
        if last > 0 { soups[slot].lifespan = soups[slot].round + last; }
        soups[slot].round += taken; soups[slot].turns += i32(round); soups[slot].load = atomicLoad(&loads[thread]);
    }
}
