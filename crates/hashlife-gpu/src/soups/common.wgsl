// Runs soups until they are periodic, apart from ships of period 4 that have left for good, and lists their clusters.
//
// A soup has a slot of SIDE × SIDE tiles of 24×24 cells. A tile is six vectors of four rows, and a row is bits 4 to 27
// of a word. A round is four generations, and a tile sleeps unless a cell within four of it has changed. The outermost
// tiles stay empty. The host repeats `look`, `harvest` and `advance`.
//
// A fleet that has got clear is removed, and leaves a fence that moves one way as fast as a glider does. The fleet stays
// beyond it. A soup is undecided if anything on its tiles comes near a fence, and no fleet is removed that could overtake
// one. So nothing ever meets a removed ship.

struct Soup {
    // Where the fences of the diagonal ways, and of the sides, would have been in round 0.
    fences: array<vec4<i32>, 2>,
    // The way that each of `fleets` flies.
    headings: vec4<u32>,
    id: u32, fate: u32,
    // The rounds that it has taken, those that it has been offered, and the last in which it was not yet ash.
    round: i32, turns: i32, lifespan: i32,
    // A hash of which tiles are stirred, and the round since which it has been the same.
    print: u32, since: i32,
    // At least its population.
    load: i32,
    // What `look` asks of `harvest`, how often no period has been found, and the words of its clusters.
    job: u32, failures: u32, found_words: u32,
    // For each row of tiles, a bit for each column. A tile is stirred if it was awake at any time in the last cycle.
    awake: array<u32, SIDE>,
    stirred: array<u32, SIDE>,
    filled: array<u32, SIDE>,
    // The filled tiles that are to be removed, in up to four fleets.
    fleets: array<vec4<u32>, SIDE>,
    // Its clusters so far, as `note` writes them.
    found: array<u32, MOST_FOUND>,
}
const VACANT = 0u; const RUNNING = 1u; const SETTLED = 2u; const UNDECIDED = 3u;
const NO_JOB = 0u; const REMOVE_FLEETS = 1u; const FIND_PERIOD = 2u;
const FAR = 1 << 20;
const OWN = 0xffffff0u;
const INNER = (1u << (SIDE - 1u)) - 2u;

// The new soups, the words for results, the most rounds in a cycle, and the limits on a soup's rounds and load.
struct Task { offered: u32, room: u32, rounds: u32, oldest: i32, crowd: i32 }

struct Results {
    // The soups that have been asked for, and the tiles of trails that are staged.
    taken: atomic<u32>, trails: atomic<u32>,
    // The words that have been asked for, and the end of those that there was room for.
    asked: atomic<u32>, end: atomic<u32>,
    // For each soup: its id, a bound on its lifespan or ~0, and the number of words of clusters that follow.
    words: array<u32>,
}

@group(0) @binding(0) var<uniform> task: Task;
@group(0) @binding(1) var<storage, read_write> tiles: array<vec4<u32>>;
@group(0) @binding(2) var<storage, read_write> soups: array<Soup>;
// For each new soup its id and where its bitmap starts, and then the bitmaps.
@group(0) @binding(3) var<storage, read_write> offer: array<u32>;
@group(0) @binding(4) var<storage, read_write> results: Results;
// In `advance`, changed tiles wait here until all of a round's have been read. In `harvest`, it holds trails.
@group(0) @binding(5) var<storage, read_write> staged: array<vec4<u32>>;

alias Word = u32;
alias Tile = array<vec4<u32>, 6>;

// A tile's rows with four cells all round, its own rows a round later, and the cells that live at any time in between.
struct Window { now: array<vec4<u32>, 8>, next: Tile, trail: Tile }

fn tile_at(slot: u32, x: u32, y: u32) -> u32 { return ((slot * SIDE + y) * SIDE + x) * 6u; }
fn fold(v: vec4<u32>) -> u32 { return v.x | v.y | v.z | v.w; }
fn is_filled(tile: Tile) -> bool { return (fold(tile[0] | tile[1] | tile[2] | tile[3] | tile[4] | tile[5]) & OWN) != 0u; }

// What a tile adds to a soup's load. Its cells are counted only where the limit is low.
fn weight(tile: Tile) -> i32 {
    if COUNTS_CELLS == 0u { return select(0, 576, is_filled(tile)); }
    var cells = vec4(0u);
    EACH(6) cells += countOneBits(tile[#] & vec4(OWN));
    return i32(cells.x + cells.y + cells.z + cells.w);
}

// Ways 0 to 3 are south-east, south-west, north-east and north-west, and 4 to 7 are east, west, south and north.
const AT_REST = 8u;
fn is_west(way: u32) -> bool { return (way & 1u) != 0u; }
fn is_north(way: u32) -> bool { return (way & 2u) != 0u; }

// Whether a tile is too near to a fence. Cells that are more than 8 apart cannot reach the same cell in a round.
fn is_near_fence(x: u32, y: u32, diagonals: vec4<i32>, sides: vec4<i32>, round: i32) -> bool {
    let east = 24 * i32(x); let south = 24 * i32(y);
    return any(vec4(east + south + 46, south - east + 23, east - south + 23, -east - south) + 18 > diagonals + 2 * round)
        || any(vec4(east + 23, -east, south + 23, -south) + 9 > sides + round);
}

// What has changed in a tile: in its top four rows, anywhere, and in its bottom four. Each is the union of those rows.
fn changes(tile: Window) -> vec3<u32> {
    let top = fold(tile.next[0] ^ tile.now[1]); let bottom = fold(tile.next[5] ^ tile.now[6]);
    var middle = vec4(0u);
    EACH(4) middle |= tile.next[# + 1] ^ tile.now[# + 2];
    return vec3(top, top | bottom | fold(middle), bottom) & vec3(OWN);
}

// The tiles of a row that can see such a change of the tile in column x.
fn woken(x: u32, changed: u32) -> u32 {
    return (select(2u, 3u, (changed & 0xf0u) != 0u) | select(0u, 4u, changed >= 0x1000000u)) << (x - 1u);
}
