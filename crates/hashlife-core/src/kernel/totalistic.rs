//! Two-state rules that depend on the number of live cells among the eight neighbours.

use std::ops::Range;

use super::sliced::{Logic, Plane};
use super::vector::Vector;

/// A number from 0 to 3 for each cell.
#[derive(Clone, Copy)]
pub(crate) struct Sum<V> {
    ones: V,
    twos: V,
}

/// A row, and the sum of each cell with its neighbours to the west and the east.
#[derive(Clone, Copy)]
pub(crate) struct Row<V> {
    cells: V,
    three: Sum<V>,
}

impl<V: Vector> Row<V> {
    #[inline(always)]
    pub(super) fn between(west: V, cells: V, east: V) -> Self {
        Self { cells, three: Sum { ones: V::xor3(west, east, cells), twos: V::majority(west, east, cells) } }
    }

    #[inline(always)]
    fn new(cells: V) -> Self {
        let (west, east) = (cells.west(), cells.east());
        if V::HAS_MAJORITY {
            return Self::between(west, cells, east);
        }
        // One comparison serves both sides. Three cells that are not all alike sum to 1 or 2.
        let unlike_west = cells ^ west;
        let unlike_east = unlike_west.east();
        let ones = west ^ unlike_east;
        Self { cells, three: Sum { ones, twos: ones ^ (unlike_west | unlike_east) } }
    }
}

/// A rule that depends only on a cell and the sum of its neighbours.
pub(crate) trait Counting: Send + Sync {
    /// The next state of two adjacent rows, between the sums of the rows above and below.
    /// Mark it `#[inline(always)]`.
    fn next<V: Vector>(&self, above: Sum<V>, first: Row<V>, second: Row<V>, below: Sum<V>) -> [V; 2];
}

impl<L: Counting> Logic for L {
    #[inline(always)]
    fn step<V: Vector>(&self, planes: &mut [Plane<V>], rows: Range<usize>, _odd: bool) {
        step_pairs(
            self,
            &mut planes[0][rows.start - 1..=rows.end],
            #[inline(always)]
            |cells| Row::new(cells),
        );
    }
}

/// The next state of rows that share nothing with others. Summing columns first then takes fewer operations.
#[inline(always)]
pub(super) fn next_rows<V: Vector>(logic: &impl Counting, above: V, cells: V, below: V) -> V {
    let three = Sum { ones: V::xor3(above, below, cells), twos: V::majority(above, below, cells) };
    let west = Sum { ones: three.ones.west(), twos: three.twos.west() };
    let east = Sum { ones: three.ones.east(), twos: three.twos.east() };
    logic.next(east, Row { cells, three }, Row { cells, three: west }, east)[0]
}

/// Replaces all rows but the first and the last, two at a time.
#[inline(always)]
pub(super) fn step_pairs<V: Vector>(logic: &impl Counting, plane: &mut [V], row: impl Fn(V) -> Row<V>) {
    let (mut above, mut first) = (row(plane[0]).three, row(plane[1]));
    let mut y = 1;
    while y + 2 < plane.len() {
        let (second, below) = (row(plane[y + 1]), row(plane[y + 2]));
        [plane[y], plane[y + 1]] = logic.next(above, first, second, below.three);
        (above, first, y) = (second.three, below, y + 2);
    }
}

/// Conway's Life, which needs far fewer gates than a full count.
#[derive(Clone, Copy)]
pub(crate) struct Life;

impl Life {
    /// Birth and survival, with bit `n` for `n` neighbours.
    pub const MASKS: (u16, u16) = (1 << 3, 1 << 2 | 1 << 3);
}

impl Counting for Life {
    /// The two rows share the work on their own sums. The circuit came from a search for the fewest gates, so its parts
    /// have no meaning of their own. A test runs it on every neighbourhood.
    #[inline(always)]
    fn next<V: Vector>(&self, above: Sum<V>, first: Row<V>, second: Row<V>, below: Sum<V>) -> [V; 2] {
        let (x, y) = (first.three, second.three);
        let (ones, twos, fours) = (x.ones ^ y.ones, x.twos ^ y.twos, x.twos & y.twos);
        let mixed = y.ones ^ twos;
        let mut next = [first.cells, second.cells];
        for (cells, outer) in next.iter_mut().zip([above, below]) {
            let uneven = ones | (outer.ones ^ y.ones);
            let in_range = (fours ^ (uneven | mixed)).and_not(V::xor3(outer.twos, twos, uneven));
            *cells = in_range & ((ones ^ outer.ones) | *cells);
        }
        next
    }
}

/// Any birth and survival counts, chosen at run time.
///
/// With the count of all nine cells in bits of weight 1, 2, 4 and 8, the next state is
/// `g0 ^ twos & g1 ^ fours & (g2 ^ twos & g3) ^ eights & g4`, where each `g` is one of the sixteen functions of the
/// cell and the lowest bit. Eight of those are computed for each row, and the rule picks among them and their
/// complements by index, which is much cheaper than evaluating its whole table.
#[derive(Clone, Copy)]
pub(crate) struct Totalistic {
    terms: [Term; 5],
}

#[derive(Clone, Copy)]
struct Term {
    /// Bit 0: the value for an odd count in a dead cell. Bit 1: even and alive. Bit 2: odd and alive.
    function: usize,
    complement: u64,
}

impl Totalistic {
    /// The masks have bit `n` for `n` neighbours.
    pub fn new(birth: u16, survival: u16) -> Self {
        let table = |count: u32| usize::from(birth >> count & 3 | (survival << 1 >> count & 3) << 2);
        let [t0, t2, t4, t6, t8] = [0, 2, 4, 6, 8].map(table);
        let terms = [t0, t0 ^ t2, t0 ^ t4, t0 ^ t2 ^ t4 ^ t6, t0 ^ t8].map(|table| match table & 1 {
            0 => Term { function: table >> 1, complement: 0 },
            _ => Term { function: !table >> 1 & 7, complement: u64::MAX },
        });
        Self { terms }
    }
}

impl Counting for Totalistic {
    #[inline(always)]
    fn next<V: Vector>(&self, above: Sum<V>, first: Row<V>, second: Row<V>, below: Sum<V>) -> [V; 2] {
        let (x, y) = (first.three, second.three);
        let carry = x.ones & y.ones;
        let both = [x.ones ^ y.ones, V::xor3(x.twos, y.twos, carry), V::majority(x.twos, y.twos, carry)];
        let mut next = [first.cells, second.cells];
        for (cells, outer) in next.iter_mut().zip([above, below]) {
            let (ones, carry) = (both[0] ^ outer.ones, both[0] & outer.ones);
            let (twos, carry) = (V::xor3(both[1], outer.twos, carry), V::majority(both[1], outer.twos, carry));
            let (fours, eights) = (both[2] ^ carry, both[2] & carry);
            let cell = *cells;
            let functions = [
                V::splat(0),
                ones.and_not(cell),
                cell.and_not(ones),
                cell ^ ones,
                cell & ones,
                ones,
                cell,
                cell | ones,
            ];
            let mut g = [cell; 5];
            for at in 0..5 {
                g[at] = V::splat(self.terms[at].complement) ^ functions[self.terms[at].function & 7];
            }
            *cells = g[0] ^ (twos & g[1]) ^ (fours & (g[2] ^ (twos & g[3]))) ^ (eights & g[4]);
        }
        next
    }
}
