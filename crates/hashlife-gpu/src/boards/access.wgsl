// Copies cells in and out, and counts them.

@group(0) @binding(1) var<storage, read_write> cells: array<Word>;
// Plain rows; or the number of counts that are finished, and then six words for each count and board.
@group(0) @binding(4) var<storage, read_write> exchange: array<atomic<u32>>;

fn row_words() -> u32 { return 2u * ((task.width + 63u) / 64u); }
fn copied_row(row: u32) -> u32 { return row_at((task.top + row) / task.height, (task.top + row) % task.height); }

// A thread fills a row of a strip, which is 14 bytes of a plain row. The first of all is the margin.
@compute @workgroup_size(64)
fn load(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let number = 64u * group_number(group) + thread;
    let row = number / task.strips; let strip = number % task.strips;
    if row >= task.rows { return; }
    var v = Word();
    for (var i = 0u; i < 14u; i++) {
        let at = 14u * strip + i - 1u;
        if at / 4u < row_words() {
            let bits = Word(atomicLoad(&exchange[row * row_words() + at / 4u]) >> (at % 4u * 8u)) >> vec4(0u, 1u, 2u, 3u);
            v |= ((bits & Word(1u)) | ((bits >> Word(3u)) & Word(2u))) << Word(2u + 2u * i);
        }
    }
    cells[copied_row(row) + strip] = v;
}

// A thread fills a word of a plain row.
@compute @workgroup_size(64)
fn unload(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let number = 64u * group_number(group) + thread;
    let row = number / row_words(); let x = number % row_words() * 32u;
    if row >= task.rows { return; }
    var word = 0u;
    for (var i = 0u; i < 4u && x + 8u * i < task.width; i++) {
        let at = x / 8u + i + 1u;
        let pairs = cells[copied_row(row) + at / 14u] >> Word(2u + at % 14u * 2u);
        let bits = ((pairs & Word(1u)) | ((pairs & Word(2u)) << Word(3u))) << vec4(0u, 1u, 2u, 3u);
        word |= (bits.x | bits.y | bits.z | bits.w) << (8u * i);
    }
    atomicStore(&exchange[number], extractBits(word, 0u, task.width - min(x, task.width)));
}

// The population, and then greatest values: of ~x, x + 1, ~y and y + 1.
var<workgroup> sums: array<atomic<u32>, 5>;

fn greatest(v: Word) -> u32 { return max(max(v.x, v.y), max(v.z, v.w)); }

// A workgroup counts COUNTED rows of strips, all of one board.
@compute @workgroup_size(64)
fn count(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let total = task.rows * task.strips; let groups = (total + COUNTED - 1u) / COUNTED;
    let board = group_number(group) / groups; let first = group_number(group) % groups * COUNTED;
    if board >= task.boards { return; }
    if thread < 5u { atomicStore(&sums[thread], 0u); }
    workgroupBarrier();
    var population = Word(); var west = Word(); var east = Word(); var north = 0u; var south = 0u;
    for (var i = first + thread; i < min(total, first + COUNTED); i += 64u) {
        let strip = i % task.strips; let y = task.top + i / task.strips;
        let v = cells[row_at(board, task.top) + i] & Word(OWN) & columns_from(task.left, strip) & ~columns_from(task.right, strip);
        if any(v != Word()) {
            let x = 112u * strip + vec4(0u, 1u, 2u, 3u) - 16u;
            population += countOneBits(v);
            west = max(west, select(~(x + 4u * firstTrailingBit(v)), Word(), v == Word()));
            east = max(east, select(x + 4u * firstLeadingBit(v) + 1u, Word(), v == Word()));
            north = max(north, ~y); south = y + 1u;
        }
    }
    if south != 0u {
        atomicAdd(&sums[0], population.x + population.y + population.z + population.w);
        atomicMax(&sums[1], greatest(west)); atomicMax(&sums[2], greatest(east));
        atomicMax(&sums[3], north); atomicMax(&sums[4], south);
    }
    workgroupBarrier();
    if thread < 5u {
        let at = 1u + 6u * (atomicLoad(&exchange[0]) * task.boards + board); let sum = atomicLoad(&sums[thread]);
        if thread > 0u { atomicMax(&exchange[at + 1u + thread], sum); }
        else if atomicAdd(&exchange[at], sum) > ~sum { atomicAdd(&exchange[at + 1u], 1u); }
    }
}

@compute @workgroup_size(1)
fn finish_count() { atomicAdd(&exchange[0], 1u); }
