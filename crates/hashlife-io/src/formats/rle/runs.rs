//! The inner loop of reading an RLE: short runs, spread out to a byte for each cell.
//!
//! In a soup nothing about the next byte can be predicted, so no branch depends on one. A block of text is first turned,
//! in vector code, into the length and the state of the run that each byte ends. Each byte then writes a fixed number of
//! cells, of which the next overwrites all that lie beyond its run.

/// The bytes of text that are classified together.
const BLOCK: usize = 64;
/// The cells that each byte writes.
const FILL: usize = 16;
/// A stretch ends with the block in which it reaches this many cells, so that it stays in the cache.
const STRETCH: usize = 1024;
/// A power of two, with room for a block of the longest runs after that.
const ROOM: usize = 4096;
const _: () = assert!(STRETCH + BLOCK.div_ceil(3) * 99 + 99 < ROOM);
/// The fewest bytes that are worth a stretch.
const LEAST: usize = 8;
/// The length of what is not for this loop: a count of 0 or of three digits, or no run at all.
const STOP: u8 = u8::MAX;

static FILLS: [[u8; FILL]; 32] = {
    let (mut fills, mut state) = ([[0; FILL]; 32], 0);
    while state < fills.len() {
        fills[state] = [state as u8; FILL];
        state += 1;
    }
    fills
};

/// Reads the runs of `b`, `.`, `o` and some capitals whose counts are below 100, and the line ends between them.
pub(super) struct ShortRuns {
    /// How many capitals, from `A`, are states.
    capitals: u8,
    /// The last stretch, and zeros from [`FILL`] cells after its end.
    cells: [u8; ROOM + FILL],
    width: usize,
}

/// Whole runs that follow one another in a row.
pub(super) struct Stretch<'a> {
    /// The state of each cell.
    pub(super) cells: &'a mut [u8],
    /// How many bytes the runs take.
    pub(super) bytes: usize,
    /// Whether it ends only because it is long.
    pub(super) more: bool,
}

impl ShortRuns {
    /// For a file whose capitals name the states from 1 up to `states`, exclusive.
    pub(super) fn new(states: u16) -> ShortRuns {
        ShortRuns { capitals: states.saturating_sub(1).min(24) as u8, cells: [0; _], width: 0 }
    }

    /// Whether `text` starts with a few bytes that are for this loop. Fewer are read sooner one by one.
    #[inline]
    pub(super) fn may_start(&self, text: &[u8]) -> bool {
        let is_known = |byte: u8| {
            matches!(byte, b'0'..=b'9' | b'b' | b'.' | b'o' | b'\n') | (byte.wrapping_sub(b'A') < self.capitals)
        };
        text.first_chunk::<LEAST>().is_some_and(|start| {
            let digits = start.iter().fold(0u32, |digits, byte| digits << 1 | u32::from(byte.is_ascii_digit()));
            start.iter().fold(digits & digits >> 1 & digits >> 2 == 0, |all, &byte| all & is_known(byte))
        })
    }

    /// Reads from the start of a run. It stops at the start of another, so no count is ever read in part.
    pub(super) fn read(&mut self, text: &[u8]) -> Stretch<'_> {
        self.cells[..self.width + FILL].fill(0);
        let (mut width, mut end, mut more) = (0, 0_usize, true);
        while more && width < STRETCH {
            let block = match text.get(end.wrapping_sub(2)..).and_then(<[u8]>::first_chunk) {
                Some(window) => Block::new(window, self.capitals),
                None => Block::new(&padded(text, end), self.capitals),
            };
            if block.is_plain {
                for (&length, &state) in block.lengths.iter().zip(&block.states) {
                    self.cells[width % ROOM..][..FILL].copy_from_slice(&FILLS[usize::from(state % 32)]);
                    width += usize::from(length);
                }
                end += BLOCK;
                continue;
            }
            for (&length, &state) in block.lengths.iter().zip(&block.states) {
                if length == STOP {
                    more = false;
                    break;
                }
                self.cells[width..][..FILL].fill(state);
                if (usize::from(length) > FILL) & (state != 0) {
                    self.cells[width..][..length.into()].fill(state);
                }
                (width, end) = (width + usize::from(length), end + 1);
            }
        }
        self.width = width;
        let digits = text[..end].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        Stretch { cells: &mut self.cells[..width], bytes: end - digits, more }
    }
}

/// The block from `start` after the two bytes before it, with zeros where the text has none.
fn padded(text: &[u8], start: usize) -> [u8; BLOCK + 2] {
    let (mut window, before) = ([0; BLOCK + 2], start.min(2));
    let known = &text[start - before..text.len().min(start + BLOCK)];
    window[2 - before..][..known.len()].copy_from_slice(known);
    window
}

/// The run that each byte of a block ends. A digit or a line end has one of no cells.
struct Block {
    lengths: [u8; BLOCK],
    states: [u8; BLOCK],
    /// Whether no length is [`STOP`], and no live run is longer than [`FILL`].
    is_plain: bool,
}

impl Block {
    #[inline]
    fn new(window: &[u8; BLOCK + 2], capitals: u8) -> Block {
        let from = |start: usize| window[start..].first_chunk().expect("the window is long enough");
        Block::classify(from(0), from(1), from(2), capitals)
    }

    /// The loop becomes vector code only if the compiler cannot see that the three overlap.
    #[inline(never)]
    fn classify(tens: &[u8; BLOCK], units: &[u8; BLOCK], bytes: &[u8; BLOCK], capitals: u8) -> Block {
        // All ones or all zeros, as a comparison of vectors gives.
        let mask = |holds: bool| u8::from(holds).wrapping_neg();
        let (mut lengths, mut states, mut painted) = ([0; BLOCK], [0; BLOCK], [0; BLOCK]);
        for at in 0..BLOCK {
            let byte = bytes[at];
            let [tens, units, digit] =
                [tens[at].wrapping_sub(b'0'), units[at].wrapping_sub(b'0'), byte.wrapping_sub(b'0')];
            let has_units = mask(units < 10);
            let has_tens = mask(tens < 10) & has_units;
            let count = (tens & has_tens).wrapping_mul(10).wrapping_add(units & has_units) | 1 & !has_units;
            let capital = byte.wrapping_sub(b'A');
            let state = capital.wrapping_add(1) & mask(capital < capitals) | 1 & mask(byte == b'o');
            let is_run = (mask(state != 0) | mask(byte == b'b') | mask(byte == b'.')) & mask(count != 0);
            let is_known = is_run | mask(digit < 10) & !has_tens | mask(byte == b'\n') & !has_units;
            (lengths[at], states[at]) = (count & is_run | !is_known, state);
            painted[at] = count & mask(state != 0) | !is_known;
        }
        Block { lengths, states, is_plain: painted.into_iter().fold(0, u8::max) <= FILL as u8 }
    }
}
