//! Steps boards, whose rows are strips as they stand.

use std::borrow::{Borrow, BorrowMut};

use super::evolve::{Space, Tables, Wanted};
use super::strips::PADDING;
use crate::kernel::vector::{Bytes, BytesJob};
use crate::kernel::{Board, inside};

pub(super) struct Evolve<'a> {
    pub tables: &'a Tables,
    pub planes: usize,
    pub boards: &'a mut [Board],
    pub margin: usize,
    pub generations: usize,
}

impl BytesJob for Evolve<'_> {
    type Output = ();

    #[inline(always)]
    fn run<B: Bytes>(self) {
        let (mut space, side, end) = (Space::<64, 64, { 64 + 2 * PADDING }>::new(), self.generations, self.margin);
        let wanted = |left: usize| Wanted { strips: inside(end - left), cells: [inside(side - left); _] };
        for planes in self.boards.chunks_exact_mut(self.planes) {
            space.evolve::<B>(self.tables, planes, self.generations, wanted);
        }
    }
}

impl Borrow<[u64; 64]> for Board {
    fn borrow(&self) -> &[u64; 64] {
        &self.0
    }
}

impl BorrowMut<[u64; 64]> for Board {
    fn borrow_mut(&mut self) -> &mut [u64; 64] {
        &mut self.0
    }
}
