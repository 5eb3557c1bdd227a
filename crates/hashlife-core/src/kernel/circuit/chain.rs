//! The gates of three inputs that a graphics card's compiler turns into one instruction: one operation on the result of
//! another, and the majority. It makes several instructions of any other.

use std::ops::{BitAnd, BitOr, BitXor, Not};
use std::sync::LazyLock;

/// What a [`Circuit`](crate::Circuit) computes with.
pub trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
}

impl<T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T> + Not<Output = T>> Bits for T {}

/// The number of [`operation`]s.
const OPERATIONS: u8 = 6;

#[derive(Clone, Copy)]
pub(super) enum Chain {
    /// The outer operation takes the input with this number, and the inner one's result on the other two.
    Nested {
        input: usize,
        outer: u8,
        inner: u8,
    },
    Majority,
}

/// Each with its truth table. Of those with the same table, the simplest is kept.
pub(super) static CHAINS: LazyLock<Vec<(u8, Chain)>> = LazyLock::new(|| {
    let operations = (0..OPERATIONS).flat_map(|inner| (0..OPERATIONS).map(move |outer| (inner, outer)));
    let nested = operations.flat_map(|(inner, outer)| (0..3).map(move |input| Chain::Nested { input, outer, inner }));
    let mut chains =
        Vec::from_iter(nested.chain([Chain::Majority]).map(|chain| (chain.apply([0xAA, 0xCC, 0xF0]), chain)));
    chains.sort_by_key(|entry| entry.0);
    chains.dedup_by_key(|entry| entry.0);
    chains
});

fn operation<T: Bits>(number: u8, a: T, b: T) -> T {
    match number {
        0 => a,
        1 => a & b,
        2 => a | b,
        3 => a ^ b,
        4 => a & !b,
        _ => b & !a,
    }
}

impl Chain {
    pub fn with_table(table: u8) -> Option<Self> {
        CHAINS.iter().find(|entry| entry.0 == table).map(|entry| entry.1)
    }

    pub fn apply<T: Bits>(self, inputs @ [a, b, c]: [T; 3]) -> T {
        match self {
            Self::Nested { input, outer, inner } => {
                operation(outer, inputs[input], operation(inner, inputs[(input + 1) % 3], inputs[(input + 2) % 3]))
            }
            // NVIDIA's compiler makes two instructions of any other spelling.
            Self::Majority => (a & b) | (a & c) | (b & c),
        }
    }
}
