//! The limits that hold across all the runs of one analysis, and stepping under them.

use hashlife_core::{BigUint, Budget, Cycle, CycleFinder, Engine, Pattern, Reservation, Runner, Stop, Universe};

use num_traits::ToPrimitive;

use crate::cells::Point;

use crate::{Error, Result};

/// The engine and the [`Budget`] of an analysis. Memory and threads are the universe's.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Control {
    engine: Engine,
    budget: Budget,
}

impl Control {
    /// [`Engine::Auto`], and no limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the engine for long runs.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.engine = engine;
        self
    }

    /// Sets the time limit, the cancel token and the progress hook, which is told the most generations that the pattern
    /// has been advanced.
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// The same limits, with tables charged to a universe's memory.
    pub(crate) fn within(&self, universe: &Universe) -> Self {
        Self { budget: self.budget.clone().within(universe), ..*self }
    }

    /// The same limits, and a time limit that counts from now.
    pub(crate) fn at_most(&self, time: std::time::Duration) -> Self {
        Self { budget: self.budget.clone().time_limit(time), ..*self }
    }

    /// The budget.
    pub fn limits(&self) -> &Budget {
        &self.budget
    }

    pub(crate) fn reserve(&self, bytes: usize) -> Result<Reservation> {
        Ok(self.budget.reserve(bytes)?)
    }

    /// The same limits, for a pattern that is thought to be regular, or for runs that repeat each other.
    pub(crate) fn memoized(&self) -> Self {
        Self { engine: if self.engine == Engine::Auto { Engine::Hashlife } else { self.engine }, ..self.clone() }
    }

    /// Reports progress when it is due, and says whether to go on.
    pub(crate) fn poll(&self, generations: Option<&BigUint>) -> Result<()> {
        generations.into_iter().for_each(|generations| self.budget.reached(generations));
        Ok(self.budget.check()?)
    }

    /// A cursor at `pattern`, which is `generation` generations after the start.
    pub(crate) fn cursor(&self, pattern: &Pattern, generation: impl Into<BigUint>) -> Cursor {
        let first = generation.into();
        Cursor { runner: self.runner(pattern, &first), generation: first.clone(), first, control: self.clone() }
    }

    pub(crate) fn runner(&self, pattern: &Pattern, generation: &BigUint) -> Runner<'static> {
        Runner::new(pattern).engine(self.engine).budget(&self.budget.starting_at(generation.clone()))
    }

    pub(crate) fn cycles(&self) -> CycleFinder {
        CycleFinder::new().engine(self.engine).budget(&self.budget)
    }

    /// The period of a pattern and how far it moves in it, if that is at most `generations`.
    pub(crate) fn first_return(&self, pattern: &Pattern, generations: usize) -> Result<Option<(usize, Point)>> {
        let cycle = self.memoized().cycles().first_return(pattern, generations as u64)?;
        let in_words =
            |Cycle { period, shift: (dx, dy) }| Some((period.to_usize()?, Point::new(dx.to_i64()?, dy.to_i64()?)));
        Ok(cycle.and_then(in_words))
    }

    pub(crate) fn advance(&self, pattern: &Pattern, generations: impl Into<BigUint>) -> Result<Pattern> {
        self.cursor(pattern, 0u8).advance(generations).cloned()
    }

    pub(crate) fn step(&self, pattern: &Pattern) -> Result<Pattern> {
        self.advance(pattern, 1u8)
    }

    /// The first generation from `low` on of which `holds` is true, given that it stays true, and is so at `high`.
    pub(crate) fn bisect<N>(
        &self,
        mut low: N,
        mut pattern: Pattern,
        high: N,
        mut holds: impl FnMut(N, &Pattern) -> Result<bool>,
    ) -> Result<(N, Pattern)>
    where
        N: Clone + Ord + From<u8> + Into<BigUint> + std::ops::Add<Output = N> + std::ops::Sub<Output = N>,
    {
        if holds(low.clone(), &pattern)? {
            return Ok((low, pattern));
        }
        // Each stride is a power of two, so that it is one superstep.
        let mut strides = vec![N::from(1)];
        while let Some(last) = strides.last().filter(|&last| *last < high.clone() - low.clone()) {
            strides.push(last.clone() + last.clone());
        }
        for stride in strides.into_iter().rev() {
            let middle = low.clone() + stride.clone();
            if middle < high {
                let later = self.advance(&pattern, stride)?;
                if !holds(middle.clone(), &later)? {
                    (low, pattern) = (middle, later);
                }
            }
        }
        Ok((low + N::from(1), self.step(&pattern)?))
    }
}

/// A pattern on its way forward. The engine keeps what it has learnt about good step sizes between moves.
pub(crate) struct Cursor {
    runner: Runner<'static>,
    first: BigUint,
    generation: BigUint,
    control: Control,
}

impl Cursor {
    pub fn pattern(&self) -> &Pattern {
        self.runner.pattern()
    }

    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    pub fn control(&self) -> &Control {
        &self.control
    }

    /// Another cursor at the same place.
    pub fn fork(&self) -> Self {
        self.control.cursor(self.pattern(), self.generation.clone())
    }

    /// After an error, the cursor is at the last generation that was completed.
    pub fn advance(&mut self, generations: impl Into<BigUint>) -> Result<&Pattern> {
        self.control.poll(Some(&self.generation))?;
        let stop = self.runner.advance(generations.into());
        self.generation = &self.first + self.runner.generations();
        match stop? {
            Stop::Done => Ok(self.pattern()),
            stop => Err(Error::Stopped(stop)),
        }
    }

    /// Goes to a generation that is not yet past.
    pub fn seek(&mut self, generation: &BigUint) -> Result<&Pattern> {
        self.advance(generation - &self.generation)
    }
}
