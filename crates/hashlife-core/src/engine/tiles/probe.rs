//! Watches a few of the changing tiles, to see how much of the work memos would save.

use super::Place;
use super::cells::TilePlane;
use super::field::TileMap;

/// The least tiles that say anything, and about the most that are watched.
const WATCHED: (usize, usize) = (6, 48);
/// The fewest rounds for which they are watched. Later it is a third of all rounds so far, so any period is seen in the end.
const LEAST_ROUNDS: u64 = 6;

/// Shares of the changing tiles.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Activity {
    /// Those that have been seen to come back, with a period that is too long for sleep.
    pub repeating: f64,
    /// Others in which only a few rows are occupied, as by a ship.
    pub lone: f64,
}

struct Watched {
    place: Place,
    first: Vec<TilePlane>,
    is_lone: bool,
    has_left: bool,
}

#[derive(Default)]
pub(super) struct Probe {
    /// Those that have not come back to their first cells yet.
    away: Vec<Watched>,
    watched: usize,
    rounds: u64,
    /// The round after which other tiles are chosen.
    end: u64,
    /// What was seen of the tiles before these.
    earlier: Activity,
}

impl Probe {
    pub fn after_round(&mut self, field: &TileMap) {
        self.away.retain_mut(|Watched { place, first, has_left, .. }| {
            let is_away = field.get(*place) != first;
            is_away | !std::mem::replace(has_left, is_away)
        });
        self.rounds += 1;
        if self.rounds >= self.end.max(LEAST_ROUNDS) {
            self.earlier = self.present();
            self.end = self.rounds + LEAST_ROUNDS.max(self.rounds / 3);
            let watch =
                |(place, is_lone)| Watched { place, first: field.get(place).to_vec(), is_lone, has_left: false };
            self.away = field.sample_of_changed(WATCHED.1).map(watch).collect();
            self.away.truncate(if self.away.len() < WATCHED.0 { 0 } else { usize::MAX });
            self.watched = self.away.len();
        }
    }

    pub fn rounds(&self) -> u64 {
        self.rounds
    }

    /// Tiles take a while to come back, so the earlier ones count until the present ones have shown as much.
    pub fn activity(&self) -> Activity {
        Some(self.present()).filter(|present| present.repeating >= self.earlier.repeating).unwrap_or(self.earlier)
    }

    fn present(&self) -> Activity {
        let share = |count: usize| count as f64 / self.watched.max(1) as f64;
        let lone = self.away.iter().filter(|tile| tile.is_lone).count();
        Activity { repeating: share(self.watched - self.away.len()), lone: share(lone) }
    }
}
