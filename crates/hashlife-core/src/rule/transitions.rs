//! A two-state rule as a truth table, whatever notation it came in.
//!
//! A *block* is 3×3 cells as nine bits in reading order, from 256 in the north-west to 1 in the south-east.

pub(crate) const NW: u16 = 256;
pub(crate) const N: u16 = 128;
pub(crate) const NE: u16 = 64;
pub(crate) const W: u16 = 32;
pub(crate) const CENTER: u16 = 16;
pub(crate) const E: u16 = 8;
pub(crate) const SW: u16 = 4;
pub(crate) const S: u16 = 2;
pub(crate) const SE: u16 = 1;
const FULL: u16 = 511;

/// The cells around a cell that a rule looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Neighborhood {
    /// All eight.
    Moore,
    /// All but the north-east and south-west, which makes the square grid a sheared hexagonal one.
    Hexagonal,
    /// The four that share an edge.
    VonNeumann,
}

/// The shape of a rule's cells. Patterns always hold them in rows and columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tiling {
    /// Squares.
    Square,
    /// Hexagons, each row half a cell to the left of the row above it.
    Hexagonal,
    /// Triangles that point up and down in turn. A pattern that is moved by an odd x + y evolves differently.
    Triangular,
}

impl Neighborhood {
    pub(crate) const ALL: [Self; 3] = [Self::Moore, Self::Hexagonal, Self::VonNeumann];

    /// The neighbours' bits in a block.
    pub(crate) fn mask(self) -> u16 {
        match self {
            Self::Moore => FULL - CENTER,
            Self::Hexagonal => FULL - CENTER - NE - SW,
            Self::VonNeumann => N + W + E + S,
        }
    }

    pub(super) fn suffix(self) -> &'static str {
        match self {
            Self::Moore => "",
            Self::Hexagonal => "H",
            Self::VonNeumann => "V",
        }
    }
}

/// For each block, whether its centre is next alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Transitions([u64; 8]);

impl Transitions {
    pub(crate) fn from_fn(mut alive: impl FnMut(u16) -> bool) -> Self {
        let mut words = [0; 8];
        for block in 0..=FULL {
            words[usize::from(block / 64)] |= u64::from(alive(block)) << (block % 64);
        }
        Self(words)
    }

    pub(crate) fn get(&self, block: u16) -> bool {
        self.0[usize::from(block / 64)] >> (block % 64) & 1 == 1
    }

    /// Whether empty space comes alive.
    pub(crate) fn has_b0(&self) -> bool {
        self.get(0)
    }

    /// Whether empty space is dead and alive in turn.
    pub(super) fn strobes(&self) -> bool {
        self.has_b0() && !self.get(FULL)
    }

    /// Whether empty space is alive at such a generation.
    pub(crate) fn background(&self, odd_generation: bool) -> bool {
        self.has_b0() && (odd_generation || self.get(FULL))
    }

    /// The rule that takes differences from the background from such a generation to the next. It never has B0.
    pub(crate) fn relative(&self, odd_generation: bool) -> Self {
        let before = if self.background(odd_generation) { FULL } else { 0 };
        let after = self.background(!odd_generation);
        Self::from_fn(|block| self.get(block ^ before) != after)
    }

    /// Whether a cell becomes the parity of some of its block. In the end, such a rule makes copies of any pattern.
    pub(crate) fn is_linear(&self) -> bool {
        let counted: u16 = (0..9).map(|bit| u16::from(self.get(1 << bit)) << bit).sum();
        (0..=FULL).all(|block| self.get(block) == ((block & counted).count_ones() % 2 == 1))
    }

    pub(super) fn is_isotropic(&self) -> bool {
        let moved = |block: u16, to: [u16; 9]| (0..9).map(|bit| (block >> bit & 1) << to[bit]).sum();
        let (mirror, transpose) = ([2, 1, 0, 5, 4, 3, 8, 7, 6], [0, 3, 6, 1, 4, 7, 2, 5, 8]);
        (0..=FULL).all(|block| [mirror, transpose].iter().all(|&to| self.get(moved(block, to)) == self.get(block)))
    }

    /// The birth and survival counts (bit n for n neighbours), if counting in this neighbourhood is all it does.
    pub(crate) fn counts(&self, neighborhood: Neighborhood) -> Option<(u16, u16)> {
        let mut counts = [[0u16; 2]; 2];
        for block in 0..=FULL {
            let count = (block & neighborhood.mask()).count_ones();
            counts[usize::from(block & CENTER != 0)][usize::from(self.get(block))] |= 1 << count;
        }
        let [[barren, birth], [death, survival]] = counts;
        (barren & birth == 0 && death & survival == 0).then_some((birth, survival))
    }
}
