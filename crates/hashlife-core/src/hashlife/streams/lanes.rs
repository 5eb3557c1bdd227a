//! In which directions a square is a pure translation, and which lanes it occupies.
//!
//! A square is pure in a direction if four generations move it that way, everywhere but in the margin of four cells
//! that they cannot decide. By induction it then goes on moving so throughout its light cone, and its cells never
//! leave the lanes that they visit in its first four generations. Cells more than two apart have no neighbour in
//! common, so two pure squares on lanes that far apart evolve as if each were alone.
//!
//! A square's [`Lanes`] are stored as a leaf, which is the result of a memo about the square.

use super::ships::{DIRECTIONS, GROUP, PERIOD, inside};
use crate::hashlife::worker::{Blocked, Op, Stage, Task, Worker};
use crate::kernel::{Board, Vector, VectorJob};
use crate::store::{Quad, grown};

/// A set of lanes, modulo 512. Each bit stands for [`WIDTH`] of them.
type Mask = u128;
/// Cells within two of each other are at most this many lanes apart, and so in the same bit or the next.
const WIDTH: u32 = 4;

/// All zero for the empty square.
#[derive(Clone, Copy, Default)]
pub(super) struct Lanes {
    /// A bit for each direction in which the square is not pure.
    blocked: u8,
    /// For each axis with a pure direction, the lanes: x - y, x + y, y or x.
    masks: [Mask; 4],
}

impl Lanes {
    #[inline(always)]
    pub fn read(leaf: &[u32]) -> Self {
        let words = leaf[4..20].as_chunks::<4>().0;
        let mask = |axis: usize| words[axis].iter().rev().fold(0, |mask, &word| mask << 32 | Mask::from(word));
        Self { blocked: leaf[0] as u8, masks: [mask(0), mask(1), mask(2), mask(3)] }
    }

    fn write(self, leaf: &mut [u32]) {
        leaf.fill(0);
        leaf[0] = self.blocked.into();
        for axis in (0..4).filter(|&axis| self.is_pure_along(axis)) {
            for word in 0..4 {
                leaf[4 + 4 * axis + word] = (self.masks[axis] >> (32 * word)) as u32;
            }
        }
    }

    #[inline(always)]
    fn is_pure_along(&self, axis: usize) -> bool {
        self.blocked >> (2 * axis) & 3 != 3
    }

    /// Whether stored lanes are pure in no direction.
    #[inline(always)]
    pub fn is_impure(leaf: &[u32]) -> bool {
        leaf[0] == u32::from(u8::MAX)
    }

    /// Whether stored lanes are pure in no backward direction.
    #[inline(always)]
    pub fn is_forward(leaf: &[u32]) -> bool {
        leaf[0] & 0xAA == 0xAA
    }

    /// Whether two squares in the same place evolve as if each were alone.
    #[inline]
    pub fn are_apart(&self, other: &Self) -> bool {
        (0..4).filter(|&axis| self.is_pure_along(axis) && other.is_pure_along(axis)).any(|axis| {
            let mask = self.masks[axis];
            (mask | mask.rotate_left(1) | mask.rotate_right(1)) & other.masks[axis] == 0
        })
    }

    /// `visited` has the cells of the first four generations, as far as they are decided.
    fn of_board(blocked: u8, visited: &Board) -> Self {
        let mut lanes = Self { blocked, ..Self::default() };
        for axis in 0..4 {
            if !lanes.is_pure_along(axis) {
                continue;
            }
            let mut fine = visited.0.iter().enumerate().fold(0u128, |fine, (y, &row)| match axis {
                0 => fine | u128::from(row) << (64 - y),
                1 => fine | u128::from(row) << y,
                2 => fine | u128::from(row != 0) << y,
                _ => fine | u128::from(row),
            });
            while fine != 0 {
                lanes.masks[axis] |= 1 << (fine.trailing_zeros() / WIDTH);
                fine &= fine - 1;
            }
        }
        lanes
    }

    /// Adds a part that lies `x` and `y` cells, modulo 512, from the square's corner.
    #[inline(always)]
    fn include(&mut self, part: &Self, x: u32, y: u32) {
        self.blocked |= part.blocked;
        for ((mask, part), offset) in self.masks.iter_mut().zip(part.masks).zip([x.wrapping_sub(y), x + y, y, x]) {
            *mask |= part.rotate_left(offset / WIDTH);
        }
    }
}

/// The columns and rows of a node's nine squares, in the order of a frame's slots.
const NINE: [(u32, u32); 9] = [(0, 0), (2, 0), (0, 2), (2, 2), (1, 0), (0, 1), (1, 1), (2, 1), (1, 2)];

impl Worker {
    /// The nine squares overlap by more than their margins, so a node is pure where all of them are.
    pub(in crate::hashlife) fn lanes_turn<const SHARED: bool>(&mut self, task: &Task<'_>) -> Result<(), Blocked> {
        let frame = &self.frames[self.depth - 1];
        let (level, words) = (frame.level, task.view.layout().words());
        let batch = if frame.stage == Stage::Start { frame.next_batch() } else { frame.batch().len() };
        if frame.stage == Stage::Start && level > task.base {
            self.room(14 * batch, 0)?;
            self.begin(task, batch);
            self.list_five(task);
            self.list_to_slots::<SHARED>(task);
            self.list_memos(Task::LANES);
            self.request::<SHARED>(task, Op::Lanes, Stage::HasNine);
            return Ok(());
        }
        self.room(0, batch)?;
        if level == task.base {
            self.begin(task, batch);
            self.quads.as_flattened().iter().for_each(|&leaf| task.view.prefetch_leaf(leaf));
            let (leaves, boards) =
                (grown(&mut self.cells, batch * words).as_chunks_mut().0, grown(&mut self.boards, 2 * GROUP));
            task.kernel.instruction_set().run(OfBoards { task, quads: &self.quads, boards, leaves });
        } else {
            let (corners, others) = self.frames[self.depth - 1].slots.split_at(4 * batch);
            let quarter = if level < 11 { 1 << (level - 2) } else { 0 };
            let cells = grown(&mut self.cells, batch * words).chunks_exact_mut(words);
            for ((corners, others), leaf) in corners.chunks_exact(4).zip(others.chunks_exact(5)).zip(cells) {
                let (mut lanes, parts) = (Lanes::default(), corners.iter().chain(others));
                lanes.blocked = parts.clone().fold(0, |blocked, &part| blocked | task.view.leaf(part)[0] as u8);
                if lanes.blocked != u8::MAX {
                    for (&part, (x, y)) in parts.zip(NINE).filter(|(part, _)| !part.is_empty()) {
                        lanes.include(&Lanes::read(task.view.leaf(part)), x * quarter, y * quarter);
                    }
                }
                lanes.write(leaf);
            }
        }
        self.interner.leaves::<SHARED>(task.store, &self.cells[..batch * words], self.results.resize(batch));
        self.finish_batch(task);
        Ok(())
    }
}

/// Works out the lanes of squares of four leaves.
struct OfBoards<'a> {
    task: &'a Task<'a>,
    quads: &'a [Quad],
    boards: &'a mut [Board],
    leaves: &'a mut [[u32; 32]],
}

impl VectorJob for OfBoards<'_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let (boards, later) = self.boards.split_at_mut(GROUP);
        for (quads, leaves) in self.quads.chunks(GROUP).zip(self.leaves.chunks_mut(GROUP)) {
            for ((board, later), &quad) in boards.iter_mut().zip(&mut *later).zip(quads) {
                board.fill(self.task.view, &[quad]);
                *later = *board;
            }
            self.task.kernel.evolve(&mut later[..quads.len()], PERIOD, PERIOD, false);
            // Most squares are pure in no direction. The others move to the front, to have their lanes traced.
            let (mut pure, mut count) = ([(0, 0); GROUP], 0);
            for (at, leaf) in leaves.iter_mut().enumerate() {
                let mut blocked = 0;
                for (bit, direction) in DIRECTIONS.into_iter().enumerate() {
                    blocked |= u8::from(!boards[at].has_moved(&later[at], direction)) << bit;
                }
                if blocked == u8::MAX {
                    Lanes { blocked, ..Lanes::default() }.write(leaf);
                } else {
                    (boards[count], later[count], pure[count]) = (boards[at], boards[at], (at, blocked));
                    count += 1;
                }
            }
            for generation in 1..PERIOD {
                self.task.kernel.evolve(&mut later[..count], generation, 1, false);
                for (visited, later) in boards.iter_mut().zip(&later[..count]) {
                    (generation..64 - generation).for_each(|y| visited.0[y] |= later.0[y] & inside(generation));
                }
            }
            for (&(at, blocked), visited) in pure[..count].iter().zip(&*boards) {
                Lanes::of_board(blocked, visited).write(&mut leaves[at]);
            }
        }
    }
}
