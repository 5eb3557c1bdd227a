//! A plain array.

use std::array::from_fn;

use super::{Bytes, BytesJob};
use crate::base::bits::{pack, unpack};

#[inline(never)]
pub(super) fn run<J: BytesJob>(job: J) -> J::Output {
    job.run::<[u8; 64]>()
}

impl Bytes for [u8; 64] {
    type Rows = u64;

    const REGISTERS: usize = 8;
    const PAGE: usize = 128;
    const PAGE_CYCLES: usize = 128;

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        [byte; 64]
    }

    #[inline(always)]
    fn load(bytes: &[u8; 64]) -> Self {
        *bytes
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8; 64]) {
        *bytes = self;
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        from_fn(|at| self[at] & other[at])
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        from_fn(|at| self[at] + other[at])
    }

    #[inline(always)]
    fn with_plane(mut self, bit: usize, plane: u64) -> Self {
        unpack(plane, bit, &mut self);
        self
    }

    #[inline(always)]
    fn plane(self, bit: usize) -> u64 {
        pack(&self, bit)
    }

    #[inline(always)]
    fn differences(self, other: Self) -> u64 {
        pack(&from_fn::<u8, 64, _>(|at| (self[at] != other[at]).into()), 0)
    }

    #[inline(always)]
    fn look_up(self, page: &[u8]) -> Self {
        self.map(|index| page[usize::from(index)])
    }

    #[inline(always)]
    fn replace_where(self, first: Self, second: Self, new: Self) -> Self {
        from_fn(|at| if first[at] == second[at] { new[at] } else { self[at] })
    }
}
