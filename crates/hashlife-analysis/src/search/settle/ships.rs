//! Spaceships that have got clear, and are moved by arithmetic.
//!
//! No two of one field ever meet. Before each round, one that anything on the board could reach is put back.

use crate::cells::{Area, Point};
use crate::object::Placed;
use crate::step::{Board, ROUND};

/// Nothing further from a spaceship can share a neighbour with it before a round is over. One cell is for rounding.
const BERTH: i64 = ROUND + 2;
/// The bits of a velocity after the point.
const FRACTION: u32 = 32;

struct Ship {
    field: usize,
    object: Placed,
    /// The generations since it was lifted.
    age: i64,
    /// The age up to which nothing can reach it.
    safe: i64,
    velocity: Point,
    /// A box that holds it and its berth, if it is moved by the velocity.
    area: Area,
}

fn travel(velocity: Point, generations: i64) -> Point {
    Point::new((velocity.x * generations) >> FRACTION, (velocity.y * generations) >> FRACTION)
}

#[derive(Default)]
pub(super) struct Ships(Vec<Ship>);

impl Ships {
    /// Takes over a spaceship in its own generation, unless it is going to meet another. Says whether it did.
    pub fn add(&mut self, field: usize, object: Placed) -> bool {
        let (orbit, track, now) = (&object.cluster.orbit, object.track(), object.generation as f64);
        if self.of(field).any(|ship| ship.track().encounter(&track).is_some_and(|(_, last)| last >= now)) {
            return false;
        }
        let speed = |shift: i64| (shift << FRACTION).div_euclid(orbit.period() as i64);
        // Rounding up keeps a whole number of cells whole.
        let velocity = Point::new(speed(orbit.shift.x) + 1, speed(orbit.shift.y) + 1);
        let phases =
            (0..).zip(&orbit.phases).map(|(t, cells)| Area::of(cells.points()).shifted(travel(velocity, t) * -1));
        let area = phases.fold(Area::default(), Area::with).shifted(object.place).grown(BERTH);
        self.0.push(Ship { field, object, age: 0, safe: 0, velocity, area });
        true
    }

    pub fn of(&self, field: usize) -> impl Iterator<Item = &Placed> {
        self.0.iter().filter(move |ship| ship.field == field).map(|ship| &ship.object)
    }

    pub fn population(&self, field: usize, generation: i64) -> u64 {
        self.of(field).map(|ship| ship.cluster.orbit.locate(generation - ship.generation).0.len() as u64).sum()
    }

    pub fn remove(&mut self, field: usize) {
        self.0.retain(|ship| ship.field != field);
    }

    pub fn bytes(&self) -> usize {
        2 * self.0.capacity() * size_of::<Ship>()
    }

    /// Takes on by a round those that are safe for that long. Gives up the others, with their fields and generations.
    pub fn advance(&mut self, board: &Board) -> Vec<(usize, Placed, i64)> {
        let is_threatened = |ship: &mut Ship| {
            ship.age += ROUND;
            if ship.age <= ship.safe {
                return false;
            }
            let at = |age: i64| ship.area.shifted(travel(ship.velocity, age));
            let area = at(ship.age - ROUND).with(at(ship.age));
            // It and the board can each close a gap by a cell in a generation.
            let distance = board.distance(ship.field, area);
            ship.safe = ship.age + distance / 2;
            distance < 0 && !board.is_clear(ship.field, area)
        };
        let landing = |ship: Ship| {
            let generation = ship.object.generation + ship.age - ROUND;
            (ship.field, ship.object, generation)
        };
        self.0.extract_if(.., is_threatened).map(landing).collect()
    }
}
