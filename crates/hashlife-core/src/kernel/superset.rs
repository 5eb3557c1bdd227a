//! `Super` rules: History's seven states, and nineteen more that colour the live cells and label the plane.
//!
//! | states | are | when born | when they die |
//! |---|---|---|---|
//! | 7, 8 | a mark that stops trails | 8 becomes 7 | 8 |
//! | 9 to 12 | two further colours, each with its trail | as its parents say | 10, 12 |
//! | 13, 15 … 25 | colours without a trail | | 0 |
//! | 14, 16 … 24 | labels, which fade or cycle | as its parents say | |
//!
//! A birth takes its parents' colour if they have only one. State 3 goes with a colour without a trail, and 7 with one
//! that has a trail. Any other birth is 13 if all its parents are 7 or from 13 up, and otherwise 1.

use std::ops::Range;

use super::around::{Around, Row, is_empty};
use super::history;
use super::sliced::Plane;
use super::vector::Vector;

/// A plane for each of the kinds of parent, then one for boundaries, and four for labels.
pub(super) const SCRATCH: usize = PARENTS + 5;
/// Those in states 1 or 5, in 3, and in 7; then for each of four bits of a colour, those with it and those without.
const PARENTS: usize = 11;

/// Moves each cell on, given who the two-state rule says should live.
#[inline(always)]
pub(super) fn update<V: Vector>(
    around: Around,
    planes: &mut [Plane<V>],
    lives: &Plane<V>,
    scratch: &mut [Plane<V>],
    rows: Range<usize>,
) {
    let planes: &mut [Plane<V>; 5] = planes.try_into().expect("it has five planes");
    let scratch: &mut [Plane<V>; SCRATCH] = scratch.first_chunk_mut().expect("it has scratch");
    let rows = rows.start.max(1)..rows.end.min(63);
    let (mut colors, mut labels) = (V::splat(0), V::splat(0));
    for y in rows.start - 1..rows.end + 1 {
        let [one, two, four, eight, sixteen] = Row::read(planes, y).0;
        colors = colors | eight | sixteen | (one & two & four);
        labels = labels | (sixteen | (two & four & eight)).and_not(one);
    }
    if is_empty(colors) {
        return history::update(around, &mut planes[..3], lives, rows);
    }
    let has_labels = !is_empty(labels);

    let [parents @ .., walls, fading, wheat, silver, pink] = scratch;
    for y in rows.start - 1..rows.end + 1 {
        let row = Row::read(planes, y);
        let colored = row.0[0] & (row.0[3] | row.0[4]);
        let plain = row.0[0].and_not(colored);
        parents[0][y] = plain.and_not(row.0[1]);
        parents[1][y] = (plain & row.0[1]).and_not(row.0[2]);
        parents[2][y] = plain & row.0[1] & row.0[2];
        for bit in 1..5 {
            (parents[2 * bit + 1][y], parents[2 * bit + 2][y]) = (colored & row.0[bit], colored.and_not(row.0[bit]));
        }
        // The plane of parents that lack the highest bit is better spent on those that leave a trail.
        parents[10][y] = colored.and_not(row.0[4] | row.0[2]);
        walls[y] = row.among([6]);
        if has_labels {
            (fading[y], wheat[y], silver[y], pink[y]) =
                (row.among([14]), row.among([18]), row.among([20]), row.among([22]));
        }
    }
    for y in rows {
        let old = Row::read(planes, y);
        let [alive, two, four, eight, sixteen] = old.0;
        let touched = around.of(walls, y);
        let trailless = sixteen | (eight & four & (alive | two));
        let (seven, mark) = (parents[2][y], old.among([8]));
        let dies = alive.and_not(lives[y].and_not(touched));
        let cleared = (touched & (trailless | seven | mark)) | (dies & trailless);
        let born = lives[y].and_not(alive | walls[y] | cleared);

        // Death adds one, except that 5 becomes 4.
        let carry = dies.and_not(old.among([5]));
        let mut new = Row([alive ^ dies, two ^ carry, four ^ (carry & two), eight ^ (carry & seven), sixteen]);
        if has_labels {
            let near = around.of(&parents[0], y) | around.of(&parents[1], y) | around.of(&parents[2], y);
            let stirred = near | around.of(&parents[3], y) | around.of(&parents[4], y) | around.of(fading, y);
            new.change(fading[y], 14, 0);
            new.change(old.among([16]) & stirred, 16, 14);
            new.change(wheat[y] & around.of(pink, y), 18, 22);
            new.change(silver[y] & around.of(wheat, y), 20, 18);
            new.change(pink[y] & around.of(silver, y), 22, 20);
            new.change(old.among([24]) & (stirred | around.of(wheat, y)), 24, 18);
        }
        for bits in &mut new.0 {
            *bits = bits.and_not(cleared | born);
        }
        if !is_empty(born) {
            let marked = born & (old.among([4]) | mark);
            new.change(born, 0, 1);
            new.change(marked, 1, 3);
            new.change(marked & mark, 3, 7);
            inherit(around, parents, y, born.and_not(marked), &mut new);
        }
        new.write(planes, y);
    }
}

/// Gives their colours to these births, which are in state 1.
#[inline(always)]
fn inherit<V: Vector>(around: Around, parents: &[Plane<V>; PARENTS], y: usize, born: V, row: &mut Row<V>) {
    let mut has = [born; PARENTS];
    for (has, plane) in has.iter_mut().zip(parents) {
        *has = around.of(plane, y);
    }
    let [plain, three, seven, two, no_two, four, no_four, eight, no_eight, sixteen, trail] = has;
    // Colours that agree in the other bits differ in the highest only as 9 and 25.
    let is_mixed = (two & no_two) | (four & no_four) | (eight & no_eight) | (sixteen & trail);
    let is_spoiled = plain | (three & trail) | seven.and_not(trail);
    let inherits = (born & (two | no_two)).and_not(is_mixed | is_spoiled);
    row.change(born.and_not(inherits | plain | three | trail), 1, 13);
    for (bits, color) in row.0[1..].iter_mut().zip([two, four, eight, sixteen]) {
        *bits = *bits | (inherits & color);
    }
}
