//! Measures a pattern at ascending generations, by whichever way is quickest for their spacing.

use hashlife_core::{BigUint, Lookahead, Pattern, Rect};
use num_traits::ToPrimitive;

use super::control::Cursor;
use crate::Result;

/// Samples this close together are worth measuring all the generations between.
const DENSE: u8 = 4;

/// Generations here count from the start of the pattern, not from its file's own generation.
pub(crate) struct Probe {
    cursor: Cursor,
    region: Option<Rect>,
    lookahead: Option<Lookahead>,
    /// The generations just after the cursor's.
    ahead: Vec<(BigUint, Option<Rect>)>,
    previous: BigUint,
}

impl Probe {
    pub fn new(cursor: Cursor, region: Option<&Rect>) -> Self {
        let allowed = region.is_none() && cursor.control().allows_lookahead();
        let lookahead = allowed.then(|| Lookahead::new(cursor.pattern().universe()));
        Self { previous: cursor.generation().clone(), cursor, region: region.cloned(), lookahead, ahead: Vec::new() }
    }

    pub fn cursor(&self) -> &Cursor {
        &self.cursor
    }

    /// Moves the cursor itself to a generation.
    pub fn seek(&mut self, generation: &BigUint) -> Result<&Pattern> {
        if generation != self.cursor.generation() {
            self.ahead.clear();
        }
        self.cursor.seek(generation)
    }

    /// The cells that count, at a generation.
    pub fn cells(&mut self, generation: &BigUint) -> Result<Pattern> {
        let pattern = self.seek(generation)?.clone();
        Ok(self.region.as_ref().map_or(Ok(pattern.clone()), |region| pattern.crop(region))?)
    }

    pub fn population(&mut self, generation: &BigUint) -> Result<BigUint> {
        if let Some(measures) = self.foreseen(generation)? {
            return Ok(measures.0.clone());
        }
        self.counted(generation)
    }

    /// The population of a generation on its own, with no others to follow.
    pub fn counted(&mut self, generation: &BigUint) -> Result<BigUint> {
        let pattern = self.seek(generation)?.clone();
        Ok(self.region.as_ref().map_or_else(|| pattern.population(), |region| pattern.population_in(region)))
    }

    /// The populations of `count` consecutive generations.
    pub fn populations(&mut self, first: &BigUint, count: usize) -> Result<Vec<BigUint>> {
        (0..count).map(|i| self.population(&(first + i))).collect()
    }

    pub fn population_and_bounds(&mut self, generation: &BigUint) -> Result<(BigUint, Option<Rect>)> {
        if let Some(measures) = self.foreseen(generation)? {
            return Ok(measures.clone());
        }
        self.cells(generation).map(|cells| (cells.population(), cells.bounds()))
    }

    fn foreseen(&mut self, generation: &BigUint) -> Result<Option<&(BigUint, Option<Rect>)>> {
        let is_dense = *generation <= &self.previous + DENSE;
        self.previous.clone_from(generation);
        let distance = (generation - self.cursor.generation()).to_usize();
        let Some(mut distance) = distance.filter(|&distance| distance > 0 && is_dense) else { return Ok(None) };
        while distance > self.ahead.len() {
            let known = std::mem::take(&mut self.ahead).len();
            self.cursor.advance(known)?;
            distance -= known;
            match self.lookahead.as_mut().and_then(|lookahead| lookahead.measure(self.cursor.pattern())) {
                Some(ahead) => self.ahead = ahead,
                None => return Ok(None),
            }
        }
        Ok(self.ahead.get(distance - 1))
    }
}
