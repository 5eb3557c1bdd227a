// One pass of GENERATIONS generations. Each thread streams down a band of one strip, with all those generations in
// flight in its registers. What it sees beyond a board's margin is arbitrary, and cannot reach the board in time.

@group(0) @binding(1) var<storage, read_write> before: array<Word>;
@group(0) @binding(2) var<storage, read_write> after: array<Word>;

// A row of a strip, with eight cells from each side.
fn merged(west: Word, middle: Word, east: Word) -> Word {
    return (middle & Word(OWN)) | ((west >> Word(28u)) & Word(3u)) | ((east << Word(28u)) & Word(0xc0000000u));
}

// A row of a board with dead cells all round.
fn walled(v: Word, columns: Word, y: u32) -> Word {
    if HAS_WALLS == 0u { return v; }
    return v & select(Word(), columns, y < task.height);
}

@compute @workgroup_size(64)
fn sweep(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let number = 64u * group_number(group) + thread; let bands = (task.height + task.band - 1u) / task.band;
    let strip = number % task.strips; let board = number / task.strips / bands;
    if board >= task.boards { return; }
    let top = number / task.strips % bands * task.band; let rows = min(task.band, task.height - top);
    let columns = columns_from(0u, strip) & ~columns_from(task.width, strip);
    var at = row_at(board, top - GENERATIONS) + strip;
    var west = before[at - 1u]; var middle = before[at]; var east = before[at + 1u];
    STATE
    // A row's signals take the place of those from two rows up, so the loop takes two rows at a time.
    for (var n = 0u; n < rows + 2u * GENERATIONS; n += 2u) {
        {
            var v = merged(west, middle, east); let y = top + n - GENERATIONS;
            at += task.strips; west = before[at - 1u]; middle = before[at]; east = before[at + 1u];
            STAGES_0
            if y - top - GENERATIONS < rows { after[at - (GENERATIONS + 1u) * task.strips] = v; }
        }
        {
            var v = merged(west, middle, east); let y = top + n + 1u - GENERATIONS;
            at += task.strips; west = before[at - 1u]; middle = before[at]; east = before[at + 1u];
            STAGES_1
            if y - top - GENERATIONS < rows { after[at - (GENERATIONS + 1u) * task.strips] = v; }
        }
    }
}
