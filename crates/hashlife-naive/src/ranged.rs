//! Larger than Life and HROT: each cell that weighs anything adds itself to the count of every cell that sees it.

use std::ops::RangeInclusive;

use ahash::AHashMap;

use crate::Plane;
use crate::grid::Grid;

#[derive(Clone, Debug)]
pub(crate) struct Ranged {
    /// Each place that a cell sees, with its weight.
    neighbors: Vec<(i64, i64, i64)>,
    is_triangular: bool,
    state_weights: Vec<i64>,
    birth: Vec<RangeInclusive<i64>>,
    survival: Vec<RangeInclusive<i64>>,
}

impl Ranged {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (text, shape) = text.strip_prefix('R')?.split_once(",N").unwrap_or((&text[1..], "M"));
        let (range, text) = text.split_once(",C")?;
        let (states, text) = text.split_once(",S")?;
        let (survival, birth) = text.split_once(",B")?;
        let (states, middle) = states.split_once(",M").unwrap_or((states, "0"));
        let (range, states): (i64, usize) = (range.parse().ok()?, states.parse().ok()?);

        let (letter, rest) = shape.split_at_checked(1)?;
        let (digits, state_digits) =
            rest.trim_end_matches(['H', 'L']).split_once(',').unwrap_or((rest.trim_end_matches(['H', 'L']), "01"));
        let numbers = |text: &str| text.chars().map(|c| c.to_digit(16).map(i64::from)).collect::<Option<Vec<_>>>();
        let (digits, mut state_weights) = (numbers(digits)?, numbers(state_digits)?);
        state_weights.resize(states.max(2), 0);

        let mut neighbors = Vec::new();
        let wide = if letter == "L" { 2 * range } else { range };
        for (index, (x, y)) in (-range..=range).flat_map(|y| (-wide..=wide).map(move |x| (x, y))).enumerate() {
            let cells = (2 * range as usize + 1).pow(2);
            let weight = match letter {
                "G" => (range + 1 - x.abs()) * (range + 1 - y.abs()),
                "W" if digits.len() == cells => signed(digits[index], 8),
                "W" => signed(16 * digits.get(2 * index)? + digits.get(2 * index + 1)?, 128),
                _ if (x, y) == (0, 0) => middle.parse().ok()?,
                "@" => {
                    let bit = if index < cells / 2 { index } else { index - 1 };
                    digits.get(bit / 4)? >> (3 - bit % 4) & 1
                }
                _ => is_neighbor(letter, range, x, y)?.into(),
            };
            if weight != 0 {
                neighbors.push((x, y, weight));
            }
        }
        let is_triangular = shape.ends_with('L');
        Some(Self { neighbors, is_triangular, state_weights, birth: list(birth)?, survival: list(survival)? })
    }

    pub(crate) fn step(&self, cells: &Plane, grid: &Grid, odd_generation: bool) -> Plane {
        let mut counts: AHashMap<_, i64> = cells.keys().map(|&at| (at, 0)).collect();
        for (&(x, y), &state) in cells.iter().filter(|&(_, &state)| self.state_weights[usize::from(state)] != 0) {
            for &(dx, dy, weight) in &self.neighbors {
                // A triangle with an odd x + y sees its neighbourhood upside down.
                let is_flipped = self.is_triangular && (x + y + dx + dy) % 2 != 0;
                if let Some(seer) = grid.cell_at(x - dx, if is_flipped { y + dy } else { y - dy }) {
                    *counts.entry(seer).or_default() += weight * self.state_weights[usize::from(state)];
                }
            }
        }
        let all: i64 = self.neighbors.iter().map(|&(_, _, weight)| weight * self.state_weights[1]).sum();
        let background = |odd| self.next(0, 0) == 1 && (odd || self.next(1, all) == 1);
        let (before, after) = (background(odd_generation), u8::from(background(!odd_generation)));
        let next = |(at, count)| {
            let state = cells.get(&at).copied().unwrap_or(0);
            (at, after ^ if before { self.next(1 - state, all - count) } else { self.next(state, count) })
        };
        counts.into_iter().map(next).filter(|&(_, state)| state != 0).collect()
    }

    fn next(&self, state: u8, count: i64) -> u8 {
        let is_in = |counts: &[RangeInclusive<i64>]| counts.iter().any(|run| run.contains(&count));
        match state {
            0 => is_in(&self.birth).into(),
            1 if is_in(&self.survival) => 1,
            _ => ((usize::from(state) + 1) % self.state_weights.len()) as u8,
        }
    }
}

fn signed(number: i64, sign: i64) -> i64 {
    if number >= sign { sign - number } else { number }
}

fn is_neighbor(letter: &str, range: i64, x: i64, y: i64) -> Option<bool> {
    let (on_axis, on_diagonal) = (x * y == 0, x * x == y * y);
    Some(match letter {
        "M" => true,
        "N" => x.abs() + y.abs() <= range,
        "C" => 4 * (x * x + y * y) < (2 * range + 1).pow(2),
        "2" => x * x + y * y <= range * range,
        "B" => (x + y) % 2 != 0,
        "D" => (x + y) % 2 == 0,
        "+" => on_axis,
        "X" => on_diagonal,
        "*" => on_axis || on_diagonal,
        "#" => x * x == 1 || y * y == 1,
        "H" => x * y >= 0 || x.abs() + y.abs() <= range,
        "A" => on_axis || x == y,
        "3" => (on_axis && x + y < 0) || (x == y && x > 0),
        "L" => x.abs() <= 2 * range - if y < 0 { -y - 1 } else { y },
        _ => return None,
    })
}

fn list(text: &str) -> Option<Vec<RangeInclusive<i64>>> {
    let run = |item: &str| {
        let mut numbers = item.split(['-', '.']).map(str::parse);
        let first = numbers.next()?.ok()?;
        Some(first..=numbers.next_back().unwrap_or(Ok(first)).ok()?)
    };
    text.split(',').filter(|item| !item.is_empty()).map(run).collect()
}
