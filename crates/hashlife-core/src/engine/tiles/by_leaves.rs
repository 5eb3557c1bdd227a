//! Steps boards with any kernel, even one that takes only squares of leaves.

use crate::kernel::{Board, Kernel, Leaves, Sheets};

/// [`Kernel::evolve`], after which all but `margins` columns at each side and rows at each end are right.
#[inline(always)]
pub(crate) fn evolve(kernel: &dyn Kernel, boards: &mut [Board], margins: [usize; 2], generations: usize, odd: bool) {
    if kernel.has_boards() {
        return kernel.evolve(boards, margins[1], generations, odd, None);
    }
    if kernel.evolve_bytes(boards, margins, generations) {
        return;
    }
    boards.chunks_mut(kernel.layout().planes()).for_each(|board| by_leaves(kernel, board, margins, generations, odd));
}

fn by_leaves(kernel: &dyn Kernel, board: &mut [Board], margins: [usize; 2], mut generations: usize, mut odd: bool) {
    let (layout, reach, mut sheets) = (kernel.layout(), kernel.reach() as usize, Sheets::default());
    let (side, words) = (layout.side(), layout.words());
    while generations > 0 {
        let taken = generations.min(side / 2 / reach);
        generations -= taken;
        // The results cover what later generations need. They come from leaves that lie half a leaf further out.
        let [left, top] = margins.map(|margin| margin - generations * reach);
        let [columns, rows] = [left, top].map(|first| (64 - 2 * first).div_ceil(side));
        let mut sources = vec![0; (columns + 1) * (rows + 1) * words];
        for (plane, board) in board.iter().enumerate() {
            for (at, leaves) in sources.chunks_exact_mut((columns + 1) * words).enumerate() {
                for y in 0..side {
                    let row = board.0.get((top + at * side + y).wrapping_sub(side / 2)).copied().unwrap_or(0);
                    let mut row = u128::from(row) << (side / 2) >> left;
                    for leaf in leaves.chunks_exact_mut(words).take(if row == 0 { 0 } else { columns + 1 }) {
                        layout.or_row(leaf, plane, y, row as u32 & layout.full_row());
                        row >>= side;
                    }
                }
            }
        }
        let source = |x: usize, y: usize| &sources[(y * (columns + 1) + x) * words..][..words];
        let (mut places, mut squares) = (Vec::new(), Vec::<Leaves<'_>>::new());
        for (x, y) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
            let square = [source(x, y), source(x + 1, y), source(x, y + 1), source(x + 1, y + 1)];
            if square.iter().any(|leaf| leaf.iter().any(|&word| word != 0)) {
                // A background of blocks or wires is the same square over and over.
                squares.extend((squares.last() != Some(&square)).then_some(square));
                places.push((x, y, squares.len() - 1));
            }
        }
        let mut results = vec![0; squares.len() * words];
        for (squares, out) in squares.chunks(Sheets::COUNT).zip(results.chunks_mut(Sheets::COUNT * words)) {
            kernel.advance(squares, taken, odd, &mut sheets, out);
        }
        board.fill(Board::default());
        for (x, y, square) in places {
            let leaf = &results[square * words..][..words];
            for (plane, board) in board.iter_mut().enumerate() {
                for (at, row) in board.0[top + y * side..].iter_mut().take(side).enumerate() {
                    *row |= u64::from(layout.row(leaf, plane, at)) << (left + x * side);
                }
            }
        }
        odd ^= taken % 2 == 1;
    }
}
