//! Where the parsers put their cells: checked against the rule, placed on its grid, and handed to the core's builders.

use std::ops::Range;

use hashlife_core::{BigInt, BigUint, Error as EngineError, Pattern, Rect, RowBuilder, Universe};

use crate::base::{Location, Number};
use crate::{Error, Result};

/// A pattern whose parts lie more than 2^60 apart is built part by part, at a cost of a node for each bit of each
/// part's position. This bounds the sum.
pub(crate) const MAX_FAR_BITS: u64 = 1 << 20;
/// How many cells that come in no order are sorted at a time.
const UNSORTED: usize = 1 << 16;

/// The universe that a file is read into, and how the file's states become its states.
#[derive(Clone)]
pub(crate) struct LoadTarget {
    pub(crate) universe: Universe,
    states: u16,
    /// Whether the file has a `History` rule's states and the universe only two.
    only_live: bool,
    rule_place: Option<Location>,
}

impl LoadTarget {
    pub(crate) fn new(universe: Universe, only_live: bool, rule_place: Option<Location>) -> LoadTarget {
        LoadTarget { states: universe.rule().states(), universe, only_live, rule_place }
    }

    /// How many states the file may use.
    pub(crate) fn file_states(&self) -> u16 {
        if self.only_live { 256 } else { self.states }
    }

    #[inline]
    pub(crate) fn state(&self, state: i64) -> Result<u8> {
        match u8::try_from(state) {
            Ok(state) if self.only_live => Ok(state % 2),
            Ok(state) if u16::from(state) < self.states => Ok(state),
            _ => Err(self.missing_state(state)),
        }
    }

    #[cold]
    fn missing_state(&self, state: i64) -> Error {
        Error::invalid(format!(
            "there is no state {state} in {}, which has {} states",
            self.universe.rule(),
            self.states
        ))
    }

    /// Tells a builder's refusal as the fault in the file that it is.
    #[cold]
    pub(crate) fn explain(&self, error: EngineError) -> Error {
        match error {
            EngineError::OutsideGrid => {
                let error = Error::invalid(format!("the pattern does not fit the grid of {}", self.universe.rule()));
                self.rule_place.into_iter().fold(error, Error::at)
            }
            EngineError::Argument(_) | EngineError::TooLarge => Error::invalid(error.to_string()),
            _ => error.into(),
        }
    }
}

/// Where a pattern goes on a bounded grid. On the infinite plane it stays as it was drawn.
#[derive(Clone, Copy)]
pub(crate) enum Anchor {
    /// The file gives the position.
    Fixed,
    /// The middle of this size, margins included, goes on the origin, as Golly places an RLE.
    Centred(Option<(u64, u64)>),
    /// As Golly places an MCell file.
    Board,
}

impl Anchor {
    /// How far to move cells that cover `first..first + length` of one axis.
    fn offset(self, axis: usize, grid: Option<Range<i64>>, first: &BigInt, length: &BigUint) -> BigInt {
        let length = BigInt::from(length.clone());
        let end = first + &length;
        let fits = |offset: &BigInt| {
            grid.as_ref().is_none_or(|grid| first + offset >= grid.start.into() && &end + offset <= grid.end.into())
        };
        let tight = -(first + &length / 2u32);
        let choices = match (self, &grid) {
            (Anchor::Centred(size), _) => {
                let stated =
                    size.map(|(width, height)| BigInt::from([width, height][axis])).filter(|size| *size >= end);
                [stated.map(|size| -(size / 2u32)), Some(-(&end / 2u32))]
            }
            (Anchor::Board, Some(grid)) => [Some((grid.end - grid.start + 1 - &length) / 2u32 + grid.start), None],
            _ => return BigInt::ZERO,
        };
        choices.into_iter().flatten().find(fits).unwrap_or(tight)
    }
}

/// Takes runs in reading order.
pub(crate) struct Canvas {
    pub(crate) target: LoadTarget,
    origin: (BigInt, BigInt),
    rows: RowBuilder,
    /// What was drawn before the last jump.
    earlier: Option<Pattern>,
    /// The bits in the position of the part being drawn, which count once it has a cell, and those of earlier parts.
    part_bits: u64,
    has_cells: bool,
    far_bits: u64,
}

impl Canvas {
    pub(crate) const REACH: u64 = RowBuilder::REACH / 2;

    pub(crate) fn new(target: LoadTarget, origin: (BigInt, BigInt)) -> Canvas {
        let rows = RowBuilder::new(&target.universe, origin.0.clone(), origin.1.clone());
        Canvas { target, origin, rows, earlier: None, part_bits: 0, has_cells: false, far_bits: 0 }
    }

    #[inline]
    pub(crate) fn run(&mut self, x: u64, y: u64, length: u64, state: i64) -> Result<()> {
        let state = self.target.state(state)?;
        self.has_cells = true;
        self.rows.run(x, y, length, state).map_err(|error| self.target.explain(error))
    }

    #[inline]
    pub(crate) fn bits(&mut self, x: u64, y: u64, bits: u64) -> Result<()> {
        self.has_cells = true;
        self.rows.bits(x, y, bits).map_err(|error| self.target.explain(error))
    }

    /// Takes the state of each cell from (`x`, `y`) rightwards. The file must have all of them.
    pub(crate) fn cells(&mut self, x: u64, y: u64, states: &mut [u8]) -> Result<()> {
        if self.target.only_live {
            states.iter_mut().for_each(|state| *state %= 2);
        }
        self.has_cells = self.has_cells || states.iter().any(|&state| state != 0);
        self.rows.cells(x, y, states).map_err(|error| self.target.explain(error))
    }

    /// From here on, positions count from (`x`, `y`) of the first origin, and may start at the top again.
    pub(crate) fn jump(&mut self, x: &BigInt, y: &BigInt) -> Result<()> {
        let (x, y) = (x + &self.origin.0, y + &self.origin.1);
        // A long list that stays near the origin is drawn in many parts too, but those are cheap.
        let bits = Some(x.bits().max(y.bits())).filter(|&bits| bits >= 60).unwrap_or(0);
        let bits = std::mem::replace(&mut self.part_bits, bits);
        let rows = std::mem::replace(&mut self.rows, RowBuilder::new(&self.target.universe, x, y));
        if !std::mem::take(&mut self.has_cells) {
            return Ok(());
        }
        self.far_bits += bits;
        if self.far_bits > MAX_FAR_BITS {
            return Err(Error::invalid("too many cells lie over 2^60 apart; a macrocell file can hold such a pattern"));
        }
        self.earlier = Some(overlay(self.earlier.take(), rows).map_err(|error| self.target.explain(error))?);
        Ok(())
    }

    pub(crate) fn finish(self, anchor: Anchor) -> Result<Pattern> {
        Ok(self.place(anchor)?.0)
    }

    /// The pattern and, if it has cells on a bounded grid, how far they were moved.
    pub(crate) fn place(self, anchor: Anchor) -> Result<(Pattern, Option<(BigInt, BigInt)>)> {
        let (grid, mut moved) = (self.target.universe.rule().grid(), None);
        let offset = |rect: &Rect| {
            let dx = anchor.offset(0, grid.columns(), rect.x(), rect.width());
            moved.insert((dx, anchor.offset(1, grid.rows(), rect.y(), rect.height()))).clone()
        };
        let pattern = match self.earlier {
            None if grid.is_bounded() => self.rows.finish_moved(offset),
            earlier => overlay(earlier, self.rows),
        };
        Ok((pattern.map_err(|error| self.target.explain(error))?, moved))
    }
}

fn overlay(earlier: Option<Pattern>, rows: RowBuilder) -> Result<Pattern, EngineError> {
    let part = rows.finish()?;
    earlier.map_or(Ok(part.clone()), |earlier| earlier.union(&part))
}

/// Takes cells in any order. Of two at one position the later wins.
pub(crate) struct Scatter {
    canvas: Canvas,
    /// `cells` holds (y, x, state) from here. It moves only when a cell is very far away.
    base: (Number, Number),
    cells: Vec<(i64, i64, u8)>,
}

impl Scatter {
    pub(crate) fn new(target: LoadTarget) -> Scatter {
        Scatter {
            canvas: Canvas::new(target, Default::default()),
            base: (Number::ZERO, Number::ZERO),
            cells: Vec::new(),
        }
    }

    pub(crate) fn add(&mut self, x: &Number, y: &Number, state: i64) -> Result<()> {
        let state = self.canvas.target.state(state)?;
        let near = |offset: Number| offset.small().filter(|offset| offset.unsigned_abs() < Canvas::REACH / 2);
        let offset = near(y - &self.base.1).zip(near(x - &self.base.0));
        if offset.is_none() || self.cells.len() == UNSORTED {
            self.draw()?;
        }
        if offset.is_none() {
            self.base = (x.clone(), y.clone());
        }
        let (y, x) = offset.unwrap_or_default();
        self.cells.push((y, x, state));
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<Pattern> {
        self.draw()?;
        self.canvas.finish(Anchor::Fixed)
    }

    fn draw(&mut self) -> Result<()> {
        let Some(left) = self.cells.iter().map(|&(_, x, _)| x).min() else { return Ok(()) };
        self.cells.sort_by_key(|&(y, x, _)| (y, x));
        let top = self.cells[0].0;
        self.canvas.jump(&(&self.base.0 + left).big(), &(&self.base.1 + top).big())?;
        for same in self.cells.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (y, x, state) = same[same.len() - 1];
            self.canvas.run(x.abs_diff(left), y.abs_diff(top), 1, state.into())?;
        }
        self.cells.clear();
        Ok(())
    }
}
