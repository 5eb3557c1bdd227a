//! The next states of a few cells, one at a time.

use super::strips::{Strip, Vicinity};
use crate::base::bits::ones;
use crate::rule::{Diagram, Function};

/// A diagram's entries in 16 bits, padded so that any of them plus any state is an index that needs no check.
type Entries = [u16; (1 << 16) + 256];

pub(super) enum Walk {
    /// A diagram of ordinary size, which is most of them.
    Compact {
        entries: Box<Entries>,
        root: u16,
        order: Vec<usize>,
    },
    Other(Function),
}

impl Walk {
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

    /// Sets some `cells` of `new` to the states that follow from `old`, and returns those that differ from the old ones.
    #[inline(always)]
    pub fn update<const WIDTH: usize>(&self, old: Vicinity<'_, WIDTH>, cells: u64, new: &mut Strip) -> u64 {
        match self {
            Self::Compact { entries, root, order } => {
                walk_in_order(|at| entries[at].into(), (*root).into(), order, old, cells, new)
            }
            Self::Other(Function::Diagram(Diagram { entries, root, order })) => {
                walk_in_order(|at| entries[at] as usize, *root as usize, order, old, cells, new)
            }
            Self::Other(function) => {
                update(old, cells, new, |at| function.next(&std::array::from_fn(|cell| old.around(cell)[at])))
            }
        }
    }
}

/// The usual orders are spelled out, so that each cell is read at a constant offset.
#[inline(always)]
fn walk_in_order<const WIDTH: usize>(
    entry: impl Fn(usize) -> usize,
    root: usize,
    order: &[usize],
    old: Vicinity<'_, WIDTH>,
    cells: u64,
    new: &mut Strip,
) -> u64 {
    match order {
        [1, 3, 5, 7, 4] => walk(entry, root, &[1, 3, 5, 7, 4], old, cells, new),
        [4, 1, 5, 7, 3] => walk(entry, root, &[4, 1, 5, 7, 3], old, cells, new),
        [0, 2, 6, 8, 1, 3, 5, 7, 4] => walk(entry, root, &[0, 2, 6, 8, 1, 3, 5, 7, 4], old, cells, new),
        [4, 1, 2, 5, 8, 7, 6, 3, 0] => walk(entry, root, &[4, 1, 2, 5, 8, 7, 6, 3, 0], old, cells, new),
        _ => walk(entry, root, order, old, cells, new),
    }
}

#[inline(always)]
fn walk<const WIDTH: usize>(
    entry: impl Fn(usize) -> usize,
    root: usize,
    order: &[usize],
    old: Vicinity<'_, WIDTH>,
    cells: u64,
    new: &mut Strip,
) -> u64 {
    update(
        old,
        cells,
        new,
        #[inline(always)]
        |at| {
            let mut node = root;
            for &cell in order {
                node = entry(node + usize::from(old.around(cell)[at]));
            }
            node as u8
        },
    )
}

#[inline(always)]
fn update<const WIDTH: usize>(
    old: Vicinity<'_, WIDTH>,
    cells: u64,
    new: &mut Strip,
    next: impl Fn(usize) -> u8,
) -> u64 {
    let mut changed = 0;
    for at in ones(cells) {
        new[at] = next(at);
        changed |= u64::from(new[at] != old.around(4)[at]) << at;
    }
    changed
}
