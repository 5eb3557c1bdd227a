// Fills each board's margin with the cells that are seen across its edges. A word may be read by one thread while
// another fills it, but they want different bits.

@group(0) @binding(1) var<storage, read_write> words: array<atomic<u32>>;
@group(0) @binding(3) var<storage, read_write> table: array<vec4<u32>>;

@compute @workgroup_size(64)
fn join(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let number = 64u * group_number(group) + thread;
    let board = number / task.margin_words;
    if board >= task.boards { return; }
    let first = 4u * (row_at(board, 0u) - 8u * task.strips);
    let entry = table[number % task.margin_words];
    var word = atomicLoad(&words[first + entry.x]);
    for (var i = entry.y; i < entry.z; i++) {
        let part = table[i];
        let bits = atomicLoad(&words[first + part.x]);
        word = (word & ~part.z) | (((bits << part.y) | (bits >> ((32u - part.y) & 31u))) & part.z);
    }
    atomicStore(&words[first + entry.x], word);
}
