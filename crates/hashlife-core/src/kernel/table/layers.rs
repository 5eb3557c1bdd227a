//! The next states of whole strips, by permuting bytes.
//!
//! A diagram has a layer of nodes for each cell that it reads. With a byte for a node, a layer is a table that fills
//! some pages of a byte permutation. Every page is looked up for all 64 cells, and each cell keeps the entry from the
//! page of its node. States that a layer cannot tell apart are one *class*, which makes the tables far smaller.

use ahash::AHashMap;

use super::strips::Vicinity;
use crate::kernel::vector::{Bytes, BytesJob};
use crate::rule::Diagram;

/// About the cycles that one cell takes to go through one layer alone.
const WALK_CYCLES: usize = 2;

pub(super) struct Layers {
    /// The cell that is read first, and the node that each of its states leads to.
    first: (usize, Table),
    others: Vec<Layer>,
    /// A strip with more cells than this to compute is quicker here than one cell at a time.
    pub break_even: u32,
}

struct Layer {
    cell: usize,
    /// For each state, the place of its class in a page of `children`.
    classes: Table,
    /// For each node and class, a node of the next layer or the answer.
    children: Table,
}

/// The high bits of a key choose a page. The low ones are combined with an offset into an index there.
struct Table {
    low_bits: u8,
    pages: Vec<u8>,
}

impl Table {
    fn of_states(mut entries: Vec<u8>, page: usize) -> Self {
        entries.resize(entries.len().next_multiple_of(page), 0);
        Self { low_bits: (page - 1) as u8, pages: entries }
    }

    #[inline(always)]
    fn look_up<B: Bytes, const N: usize>(&self, keys: [B; N], offsets: [B; N]) -> [B; N] {
        let (first, others) = self.pages.split_at(B::PAGE);
        let (mut found, mut indices, mut pages) = (keys, keys, keys);
        if others.is_empty() {
            for at in 0..N {
                found[at] = keys[at].add(offsets[at]).look_up(first);
            }
            return found;
        }
        for at in 0..N {
            indices[at] = keys[at].and(B::splat(self.low_bits)).add(offsets[at]);
            pages[at] = keys[at].and(B::splat(!self.low_bits));
            found[at] = indices[at].look_up(first);
        }
        let (step, mut number) = (B::splat(self.low_bits + 1), B::splat(0));
        for page in others.chunks_exact(B::PAGE) {
            number = number.add(step);
            for at in 0..N {
                found[at] = found[at].replace_where(pages[at], number, indices[at].look_up(page));
            }
        }
        found
    }
}

/// A layer of a diagram, with each class once.
struct Columns {
    /// The nodes, by their offsets in the diagram, in ascending order.
    nodes: Vec<u32>,
    classes: Vec<u8>,
    /// For each class, the child of each node.
    children: Vec<Vec<u32>>,
}

impl Columns {
    fn new(diagram: &Diagram, states: usize, nodes: Vec<u32>) -> Self {
        let (mut known, mut children) = (AHashMap::new(), Vec::new());
        let class = |state| {
            let column = Vec::from_iter(nodes.iter().map(|&node| diagram.entries[node as usize + state]));
            *known.entry(column).or_insert_with_key(|column| {
                children.push(column.clone());
                (children.len() - 1) as u8
            })
        };
        Self { classes: (0..states).map(class).collect(), nodes, children }
    }

    /// The most nodes in a page for which every key is a byte, if there are any.
    fn nodes_per_page(&self, page: usize) -> Option<usize> {
        let fits = |&count: &usize| self.nodes.len().div_ceil(count) * count.next_power_of_two() <= 256;
        (1..=page / self.children.len()).rev().find(fits)
    }
}

/// The key of a layer's node, by its number there.
fn key(number: usize, per_page: usize) -> u8 {
    (number / per_page * per_page.next_power_of_two() + number % per_page) as u8
}

/// Makes the layers of a diagram for the pages of an instruction set, unless one has too many nodes or classes.
pub(super) struct Paging<'a> {
    pub diagram: &'a Diagram,
    pub states: usize,
}

impl BytesJob for Paging<'_> {
    type Output = Option<Layers>;

    #[inline(always)]
    fn run<B: Bytes>(self) -> Option<Layers> {
        Layers::new(self.diagram, self.states, B::PAGE, B::PAGE_CYCLES)
    }
}

impl Layers {
    fn new(diagram: &Diagram, states: usize, page: usize, page_cycles: usize) -> Option<Self> {
        let first = &diagram.entries[diagram.root as usize..][..states];
        let (mut layers, mut nodes) = (Vec::new(), first.to_vec());
        for _ in 1..diagram.order.len() {
            nodes.sort_unstable();
            nodes.dedup();
            let columns = (nodes.len() <= 256).then(|| Columns::new(diagram, states, nodes))?;
            nodes = columns.children.concat();
            layers.push((columns.nodes_per_page(page)?, columns));
        }
        // What stands for a node of this layer, or for an answer after the last.
        let entry = |layer: usize, node: u32| match layers.get(layer) {
            Some((per_page, columns)) => key(columns.nodes.partition_point(|&other| other < node), *per_page),
            None => node as u8,
        };
        let mut others = Vec::new();
        for (layer, (&(per_page, ref columns), &cell)) in layers.iter().zip(&diagram.order[1..]).enumerate() {
            let mut pages = vec![0; columns.nodes.len().div_ceil(per_page) * page];
            for (class, children) in columns.children.iter().enumerate() {
                for (number, &child) in children.iter().enumerate() {
                    pages[number / per_page * page + class * per_page + number % per_page] = entry(layer + 1, child);
                }
            }
            let places = columns.classes.iter().map(|&class| class * per_page as u8).collect();
            let children = Table { low_bits: (per_page.next_power_of_two() - 1) as u8, pages };
            others.push(Layer { cell, classes: Table::of_states(places, page), children });
        }
        let first = (diagram.order[0], Table::of_states(first.iter().map(|&node| entry(0, node)).collect(), page));
        let mut layers = Self { first, others, break_even: 0 };
        layers.break_even = (layers.bytes() / page * page_cycles / (diagram.order.len() * WALK_CYCLES)) as u32;
        Some(layers)
    }

    pub fn bytes(&self) -> usize {
        let others = self.others.iter().map(|layer| layer.classes.pages.len() + layer.children.pages.len());
        self.first.1.pages.len() + others.sum::<usize>()
    }

    /// The next states of some strips. `B` must be the type that the layers were made for.
    #[inline(always)]
    pub fn next<B: Bytes, const WIDTH: usize, const N: usize>(&self, old: [Vicinity<'_, WIDTH>; N]) -> [B; N] {
        let none = [B::splat(0); N];
        let mut nodes = self.first.1.look_up(around(old, self.first.0), none);
        for Layer { cell, classes, children } in &self.others {
            nodes = children.look_up(nodes, classes.look_up(around(old, *cell), none));
        }
        nodes
    }
}

#[inline(always)]
fn around<B: Bytes, const WIDTH: usize, const N: usize>(strips: [Vicinity<'_, WIDTH>; N], cell: usize) -> [B; N] {
    let (mut states, offset) = ([B::splat(0); N], Vicinity::<WIDTH>::offset(cell));
    for at in 0..N {
        states[at] = B::load(strips[at].at(offset));
    }
    states
}
