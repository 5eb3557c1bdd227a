// What all programs on boards share. layout.rs says where a cell lies.

struct Task {
    width: u32, height: u32, strips: u32, boards: u32,
    // The rows that one thread steps, and the words of a margin.
    band: u32, margin_words: u32,
    // The rows that are copied, which count through all boards; or the rows and columns that are counted in each.
    top: u32, rows: u32, left: u32, right: u32,
}
@group(0) @binding(0) var<uniform> task: Task;

alias Word = vec4<u32>;
const OWN = 0x3ffffffcu;

fn group_number(group: vec3<u32>) -> u32 { return group.y * ROW_OF_GROUPS + group.x; }

// The first strip of a row. The buffer has one spare at each end.
fn row_at(board: u32, y: u32) -> u32 { return 1u + (board * (task.height + 16u) + 8u + y) * task.strips; }

// The cells of a strip, and the eight on each side of it, from column x on.
fn columns_from(x: u32, strip: u32) -> Word {
    let first = clamp((i32(x) - 112 * i32(strip) + vec4(19, 18, 17, 16)) >> Word(2u), vec4(0), vec4(32));
    return select(Word(~0u) << Word(first), Word(), first == vec4(32));
}
