//! How much lives in each pixel of a zoomed-out picture, and in which state.

use hashlife_core::{Budget, Pattern, Reservation, Result, Square};
use rustc_hash::FxHashMap;

use crate::base::pixels::PixelGrid;

/// The live cells of some area.
#[derive(Clone, Copy)]
pub(super) struct Ink {
    /// A logarithm, because one pixel can hold more cells than floating point can count.
    pub log2_cells: f32,
    /// The state that prevails in the fullest part, or 0 if nothing lives.
    pub state: u8,
}

impl Ink {
    const NONE: Self = Self { log2_cells: f32::NEG_INFINITY, state: 0 };

    fn and(self, other: Self) -> Self {
        let (more, less) = if self.log2_cells >= other.log2_cells { (self, other) } else { (other, self) };
        if less.state == 0 {
            return more;
        }
        Self { log2_cells: more.log2_cells + (1.0 + less.share_of(more)).log2(), ..more }
    }

    /// The ratio of the two populations.
    fn share_of(self, other: Self) -> f32 {
        (self.log2_cells - other.log2_cells).exp2()
    }
}

/// Weighs the squares of a pattern, each distinct large one only once.
pub(super) struct Scales<'a> {
    pattern: &'a Pattern,
    two_states: bool,
    known: FxHashMap<Square<'a>, Ink>,
    budget: &'a Budget,
    memory: Reservation,
    /// After an error, all squares weigh nothing, so that the walk ends soon.
    outcome: Result<()>,
}

impl<'a> Scales<'a> {
    pub fn new(pattern: &'a Pattern, budget: &'a Budget) -> Result<Self> {
        let (two_states, memory) = (pattern.universe().rule().states() == 2, budget.reserve(0)?);
        Ok(Self { pattern, two_states, known: FxHashMap::default(), budget, memory, outcome: Ok(()) })
    }

    /// The ink of each pixel.
    pub fn measure(&mut self, window: &PixelGrid) -> Result<Vec<Ink>> {
        let mut pixels = vec![Ink::NONE; window.columns() * window.rows()];
        window.walk(self.pattern, &mut |pixel, square| pixels[pixel] = pixels[pixel].and(self.weigh(square)));
        self.outcome.clone().map(|()| pixels)
    }

    fn remember(&mut self, square: Square<'a>, ink: Ink) -> Result<()> {
        if self.known.len().is_multiple_of(256) {
            self.budget.check()?;
        }
        if self.known.len() == self.known.capacity() {
            // While the table doubles there are two, each with an eighth to spare.
            self.memory.resize(self.known.len() * size_of::<(Square<'_>, Ink)>() * 4)?;
        }
        self.known.insert(square, ink);
        Ok(())
    }

    fn weigh(&mut self, square: Square<'a>) -> Ink {
        match square.level() {
            _ if square.is_empty() || self.outcome.is_err() => Ink::NONE,
            0 => Ink { log2_cells: 0.0, state: square.state() },
            1..=3 if self.two_states => Ink { log2_cells: (square.bits().count_ones() as f32).log2(), state: 1 },
            1..=4 => self.weigh_children(square),
            _ => self.known.get(&square).copied().unwrap_or_else(|| {
                let ink = stacker::maybe_grow(64 << 10, 1 << 20, || self.weigh_children(square));
                self.outcome = self.outcome.clone().and_then(|()| self.remember(square, ink));
                ink
            }),
        }
    }

    fn weigh_children(&mut self, square: Square<'a>) -> Ink {
        let [nw, ne, sw, se] = square.children().map(|child| self.weigh(child));
        nw.and(ne).and(sw.and(se))
    }
}
