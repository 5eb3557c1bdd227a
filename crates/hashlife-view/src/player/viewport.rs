//! What is on screen: a generation, seen through a camera in a theme, and the room there is for it.

use std::array;
use std::collections::VecDeque;
use std::ops::Range;

use hashlife_core::{BigInt, BigUint, Grid, Rect};

use super::Player;
use super::camera::{Camera, Coordinates};
use super::theme::Theme;
use super::timeline::Snapshot;
use crate::base::region;

/// The zoom of 8 dots a cell.
const CLOSEST: i32 = -3;
const SPARKLINE: usize = 24;
/// The built-in themes that are tried in turn when none is chosen.
const AUTOMATIC_THEMES: usize = 3;

/// What decides the view when the window or the pattern changes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    /// It is the first view, of the pattern as it was at the start.
    Home,
    /// It holds the pattern as it is.
    Follow,
    /// The user has moved it.
    Free,
}

pub(super) struct Viewport<'a> {
    pub player: &'a Player,
    pub now: Snapshot,
    /// The populations after the latest steps.
    pub populations: VecDeque<BigUint>,
    pub camera: Camera,
    pub aim: Aim,
    pub cursor: Option<Coordinates>,
    pub color: bool,
    /// The grid, or the bounds of the pattern at the start.
    pub home: Rect,
    /// Columns and rows for the cells and their border.
    size: [usize; 2],
    theme: usize,
    theme_is_chosen: bool,
}

impl<'a> Viewport<'a> {
    /// A viewport with no room yet.
    pub fn new(player: &'a Player) -> Self {
        let now = Snapshot::new(player.file.pattern.clone(), player.file.generation.clone());
        Self {
            player,
            populations: [now.population.clone()].into(),
            camera: Camera::new(CLOSEST),
            aim: Aim::Home,
            cursor: None,
            color: player.color,
            home: region::whole(now.pattern.universe().rule().grid(), now.bounds.as_slice()),
            now,
            size: [0; 2],
            theme: player.theme.unwrap_or(0),
            theme_is_chosen: player.theme.is_some(),
        }
    }

    pub fn theme(&self) -> &'a Theme {
        &self.player.themes[self.theme]
    }

    pub fn grid(&self) -> Grid {
        self.now.pattern.universe().rule().grid()
    }

    /// The coordinates of the grid along an axis, if it has ends.
    pub fn side(&self, axis: usize) -> Option<Range<i64>> {
        if axis == 0 { self.grid().columns() } else { self.grid().rows() }
    }

    /// Shows another generation.
    pub fn show(&mut self, now: Snapshot) {
        if now.generation < self.now.generation {
            self.populations.clear();
        } else if now.generation == self.now.generation {
            self.populations.pop_back();
        } else if self.populations.len() == SPARKLINE {
            self.populations.pop_front();
        }
        self.populations.push_back(now.population.clone());
        self.now = now;
        if self.aim == Aim::Follow {
            self.take_aim();
        }
    }

    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    pub fn resize(&mut self, size: [usize; 2]) {
        if size != self.size {
            self.size = size;
            self.take_aim();
        }
    }

    pub fn next_theme(&mut self) {
        (self.theme, self.theme_is_chosen) = ((self.theme + 1) % self.player.themes.len(), true);
        self.take_aim();
    }

    /// The columns or rows that one glyph takes.
    pub fn glyph_size(&self, axis: usize) -> usize {
        if axis == 0 { self.theme().glyph_width() } else { 1 }
    }

    fn dots_within(&self, axis: usize, border: usize) -> usize {
        self.size[axis].saturating_sub(2 * border) / self.glyph_size(axis) * self.theme().dots()[axis]
    }

    /// The thickness of the border at the ends of an axis. It gives way to a grid that only fits without it.
    pub fn border(&self, axis: usize) -> usize {
        let span = self.side(axis).map(|side| self.camera.span(axis, &side.start.into(), &(side.end - 1).into()));
        let fits = |border| span.as_ref().is_some_and(|span| *span <= self.dots_within(axis, border).into());
        usize::from(self.size[axis] > 2 && (fits(1) || !fits(0)))
    }

    /// The dots across and down that show cells.
    pub fn dots(&self) -> [usize; 2] {
        array::from_fn(|axis| self.dots_within(axis, self.border(axis)))
    }

    /// The most dots that the grid or a pattern can have.
    fn room(&self) -> [usize; 2] {
        array::from_fn(|axis| self.dots_within(axis, usize::from(self.side(axis).is_none())))
    }

    pub fn sees(&self, rect: &Rect) -> bool {
        self.camera.sees(rect, self.dots())
    }

    /// Shows all of the grid or the pattern, as large as will fit but from no closer than `closest`.
    pub fn fit(&mut self, closest: i32) {
        if self.now.bounds.is_some() || self.grid().is_bounded() {
            self.frame(&region::whole(self.grid(), self.now.bounds.as_slice()), closest);
        }
    }

    fn frame(&mut self, rect: &Rect, closest: i32) {
        self.camera.zoom_to_hold(rect, self.room(), closest);
        self.camera.center_on(rect, self.dots());
    }

    pub fn take_aim(&mut self) {
        match self.aim {
            Aim::Home => self.go_home(),
            // Moving only when something leaves the view keeps the picture steady.
            Aim::Follow if self.now.bounds.as_ref().is_some_and(|bounds| !self.sees(bounds)) => {
                self.fit(self.camera.zoom().min(0));
            }
            _ => {}
        }
    }

    fn go_home(&mut self) {
        self.camera.set_zoom(0);
        if !self.theme_is_chosen {
            for theme in 0..AUTOMATIC_THEMES {
                self.theme = theme;
                if self.camera.holds(&self.home, self.room()) {
                    break;
                }
            }
        }
        self.camera.place(&[BigInt::ZERO, BigInt::ZERO], [0, 0], self.dots());
        if self.player.seed.is_some() {
            // From further away, a random board is one solid block.
            self.camera.center_on(&self.home, self.dots());
        } else if self.grid().is_bounded() || !self.sees(&self.home) {
            self.frame(&self.home.clone(), 0);
        }
    }

    /// Zooms in (a negative `change`) or out, about a dot or else about the centre.
    pub fn zoom(&mut self, change: i32, about: Option<[usize; 2]>) {
        let dots = self.dots();
        let anchor = about.map(|dot| (self.camera.cell_at(dot, dots), dot));
        let dot = about.unwrap_or(dots.map(|dots| dots / 2));
        let nearest = if change < 0 && self.camera.zoom() > 0 { self.nearest_live_cell(dot) } else { None };
        self.aim = Aim::Free;
        self.camera.set_zoom(self.camera.zoom() + change);
        if let Some((cell, dot)) = anchor {
            self.camera.place(&cell, dot, self.dots());
        }
        // An error of one dot doubles with each level, and would soon leave nothing in sight to steer by.
        if let Some(cell) = nearest.filter(|_| self.nearest_live_cell(dot).is_none()) {
            self.camera.place(&cell, dot, self.dots());
        }
    }

    /// The middle of the lit dot that is nearest to `dot`.
    fn nearest_live_cell(&self, dot: [usize; 2]) -> Option<Coordinates> {
        let (window, size) = (self.camera.window(self.dots()), self.camera.magnification());
        let lit = window.states(&self.now.pattern).into_iter().enumerate().filter(|&(_, state)| state != 0);
        let dots = lit.map(|(index, _)| [index % window.columns() * size, index / window.columns() * size]);
        let nearest = dots.min_by_key(|lit| lit[0].abs_diff(dot[0]).pow(2) + lit[1].abs_diff(dot[1]).pow(2))?;
        Some(self.camera.cell_at(nearest, self.dots()))
    }

    /// Moves the cursor to a cell of the grid, and the view with it if need be.
    pub fn set_cursor(&mut self, mut cell: Coordinates) {
        for (axis, coordinate) in cell.iter_mut().enumerate() {
            if let Some(side) = self.side(axis) {
                *coordinate = coordinate.clone().clamp(side.start.into(), (side.end - 1).into());
            }
            if !(0..self.dots()[axis] as i64).contains(&self.camera.dot_of(axis, coordinate, self.dots())) {
                (self.camera.center[axis], self.aim) = (coordinate.clone(), Aim::Free);
            }
        }
        self.cursor = Some(cell);
    }
}
