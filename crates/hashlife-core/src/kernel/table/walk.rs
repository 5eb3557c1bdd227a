//! The table kernel's inner loop: the next state of each cell in a set.

use super::square::{Mask, StateGrid};
use crate::rule::Function;

/// A diagram's entries in 16 bits, padded so that any of them plus any state is an index that needs no check.
type Entries = [u16; (1 << 16) + 256];

pub(super) enum Lookup {
    /// A diagram of ordinary size, which is most of them.
    Compact {
        entries: Box<Entries>,
        root: u16,
        order: Vec<usize>,
    },
    Other(Function),
}

impl Lookup {
    pub fn new(function: &Function) -> Self {
        match function {
            Function::Diagram(diagram) if diagram.entries.len() <= 1 << 16 => {
                let mut entries: Box<Entries> = vec![0; (1 << 16) + 256].try_into().expect("the lengths are equal");
                entries.iter_mut().zip(&*diagram.entries).for_each(|(short, &entry)| *short = entry as u16);
                Self::Compact { entries, root: diagram.root as u16, order: diagram.order.clone() }
            }
            _ => Self::Other(function.clone()),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Compact { .. } => size_of::<Entries>(),
            Self::Other(_) => 0,
        }
    }

    /// Sets the cells of `doubtful` in `new` to the states that follow from `old`, and returns those that changed.
    #[inline(never)]
    pub fn update(&self, old: &StateGrid, doubtful: Mask, new: &mut StateGrid) -> Mask {
        match self {
            // The usual orders are spelled out, so that each cell is read at a constant offset.
            Self::Compact { entries, root, order } => match order[..] {
                [1, 3, 5, 7, 4] => walk(entries, *root, &[1, 3, 5, 7, 4], old, doubtful, new),
                [4, 1, 5, 7, 3] => walk(entries, *root, &[4, 1, 5, 7, 3], old, doubtful, new),
                [0, 2, 6, 8, 1, 3, 5, 7, 4] => walk(entries, *root, &[0, 2, 6, 8, 1, 3, 5, 7, 4], old, doubtful, new),
                [4, 1, 2, 5, 8, 7, 6, 3, 0] => walk(entries, *root, &[4, 1, 2, 5, 8, 7, 6, 3, 0], old, doubtful, new),
                _ => walk(entries, *root, order, old, doubtful, new),
            },
            Self::Other(function) => {
                doubtful.filter(|at| new.replace(at, function.next(&std::array::from_fn(|cell| old.around(at, cell)))))
            }
        }
    }
}

#[inline(always)]
fn walk(entries: &Entries, root: u16, order: &[usize], old: &StateGrid, doubtful: Mask, new: &mut StateGrid) -> Mask {
    doubtful.filter(
        #[inline(always)]
        |at| {
            let mut node = root;
            for &cell in order {
                node = entries[usize::from(node) + usize::from(old.around(at, cell))];
            }
            new.replace(at, node as u8)
        },
    )
}
