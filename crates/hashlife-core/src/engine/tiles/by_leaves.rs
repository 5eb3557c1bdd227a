//! Steps boards with any kernel.

use crate::kernel::{Board, Kernel};

/// [`Kernel::evolve`], after which all but `margins` columns at each side and rows at each end are right.
#[inline(always)]
pub(crate) fn evolve(kernel: &dyn Kernel, boards: &mut [Board], margins: [usize; 2], generations: usize, odd: bool) {
    kernel.evolve(boards, margins[1], generations, odd, None);
}
