//! The exact lifespan of a soup in one rule among many, where a universe for each would cost more than its soups.
//!
//! The soup is run again on a board until a round ends in its ash. That round is then taken a generation at a time, and
//! so is any later time in which two of its objects pass close by each other.

use std::sync::Arc;

use hashlife_core::TileStepper;

use crate::Result;
use crate::cells::{Point, Run, population_of};
use crate::decompose::Ash;
use crate::step::{BlockTable, Board, Control, ROUND, Words};

pub(crate) struct Replay {
    board: Board,
    blocks: BlockTable,
}

impl Replay {
    pub fn new(stepper: Arc<TileStepper>, blocks: BlockTable) -> Self {
        Self { board: Board::new(stepper), blocks }
    }

    /// The first generation from which a soup is exactly `ash`. `draw` gives its cells in any number of parts.
    pub fn lifespan(
        &mut self,
        draw: impl FnOnce(&mut dyn FnMut(&[Point]) -> Result<()>) -> Result<()>,
        ash: &Ash,
        control: &Control,
    ) -> Result<u64> {
        let (board, mut memory) = (&mut self.board, control.reserve(0)?);
        board.clear(0);
        draw(&mut |points| {
            board.draw(0, points.iter().copied(), true);
            Ok(memory.cover(board.bytes())?)
        })?;
        let (mut generation, mut before, mut now) = (0, Vec::new(), Vec::new());
        board.cells(0, &mut now);
        let has_ended = |runs: &[Run], generation| {
            population_of(runs) as usize == population(ash, generation)
                && is_ash(&Words::of_runs(runs), ash, generation)
        };
        while generation < ash.generation && !has_ended(&now, generation) {
            if generation % (32 * ROUND) == 0 {
                control.poll(None)?;
            }
            board.round();
            memory.cover(2 * board.bytes())?;
            std::mem::swap(&mut before, &mut now);
            now.clear();
            board.cells(0, &mut now);
            generation += ROUND;
        }

        let (start, runs) = if generation == 0 { (0, now) } else { (generation - ROUND, before) };
        let (mut cells, mut lifespan, passed) = (Words::of_runs(&runs), start, last_pass(ash));
        for generation in start..ash.generation {
            if !is_ash(&cells, ash, generation) {
                lifespan = generation + 1;
            } else if generation > passed {
                break;
            }
            control.poll(None)?;
            cells = cells.next(&self.blocks, generation % 2 == 1);
        }
        Ok(lifespan as u64)
    }
}

fn is_ash(cells: &Words, ash: &Ash, generation: i64) -> bool {
    let own = ash.objects.iter().flat_map(|object| object.cells_at(generation)).map(|cell| cell.0);
    cells.population() == population(ash, generation) && *cells == Words::of(own)
}

fn population(ash: &Ash, generation: i64) -> usize {
    ash.objects.iter().map(|object| object.cluster.orbit.locate(generation - object.generation).0.len()).sum()
}

/// The last generation in which a spaceship is near enough to another object to make a spark.
fn last_pass(ash: &Ash) -> i64 {
    let objects = || ash.objects.iter().enumerate();
    let passes = objects().filter(|ship| ship.1.cluster.track.is_moving()).flat_map(|(index, ship)| {
        let track = ship.track();
        objects().filter(move |other| other.0 != index).filter_map(move |other| track.encounter(&other.1.track()))
    });
    passes.map(|(_, last)| last.ceil() as i64).max().unwrap_or(-1)
}
