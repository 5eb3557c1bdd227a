//! The terminal player. It holds no Life logic: all stepping is the engine's.
//!
//! - The crate's `model` owns the pattern and its past, and `requests` is what the player asks of it.
//! - `viewport` is what is on screen, which `glyphs`, `status` and `help` draw.
//! - `app` turns keys and the mouse into requests and moves of the viewport's `camera`.
//! - `terminal` and `plain` are the loops, with and without a terminal.

mod app;
mod glyphs;
mod help;
mod keys;
mod mouse;
mod outermost;
mod plain;
mod prompt;
mod requests;
mod status;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod viewport;

use std::io::{BufRead, Write};

use hashlife_core::{BigUint, Budget, Stop};
use hashlife_io::PatternFile;

use crate::model::clock::Clock;
pub use crate::model::periodicity::StopOn;
use crate::model::{camera, timeline};
use crate::{Error, Result};
pub use keys::Keys;
pub use theme::Theme;

/// The slowest and fastest rates, in steps a second.
const RATES: (f64, f64) = (0.001, 1_000_000.0);

/// Shows a pattern as it evolves.
///
/// ```
/// use hashlife_view::player::{Player, Theme};
///
/// let file = hashlife_io::Reader::new().read_text("x = 3, y = 1\n3o!")?;
/// let mut frames = Vec::new();
/// Player::new(file).theme(Theme::named("ascii")?).iterations(2).print(&mut frames, std::io::empty())?;
/// assert!(String::from_utf8(frames)?.contains("period 2"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Player {
    file: PatternFile,
    seed: Option<u64>,
    themes: Vec<Theme>,
    /// An index into `themes`, or `None` to suit the window.
    theme: Option<usize>,
    color: bool,
    keys: Keys,
    fps: f64,
    step: BigUint,
    iterations: Option<u64>,
    manual: bool,
    stop_on: StopOn,
    budget: Budget,
    plain_size: (u16, u16),
}

impl Player {
    /// A player that runs `file` at 25 generations a second until it dies or is still.
    pub fn new(file: PatternFile) -> Self {
        Self {
            file,
            seed: None,
            themes: Theme::built_in(),
            theme: None,
            color: true,
            keys: Keys::default(),
            fps: 25.0,
            step: 1u32.into(),
            iterations: None,
            manual: false,
            stop_on: StopOn::default(),
            budget: Budget::new(),
            plain_size: (80, 15),
        }
    }

    /// Says that the pattern is a random board made from this seed, which is then shown.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Starts in this theme. Otherwise it is the first of `box`, `blocks` and `braille` that shows every cell.
    pub fn theme(mut self, theme: Theme) -> Self {
        self.theme = Some(self.keep(theme));
        self
    }

    /// Adds a theme to those that the user can switch between, in place of any of the same name.
    pub fn add_theme(mut self, theme: Theme) -> Self {
        self.keep(theme);
        self
    }

    fn keep(&mut self, theme: Theme) -> usize {
        let index = self.themes.iter().position(|known| known.name() == theme.name()).unwrap_or(self.themes.len());
        self.themes.splice(index..self.themes.len().min(index + 1), [theme]);
        index
    }

    /// Whether to use colour in a terminal, as it does by default.
    pub fn color(self, color: bool) -> Self {
        Self { color, ..self }
    }

    /// Sets the key bindings.
    pub fn keys(self, keys: Keys) -> Self {
        Self { keys, ..self }
    }

    /// Makes `fps` steps a second, if the engine keeps up. The rate is held between a thousandth and a million.
    pub fn fps(self, fps: f64) -> Self {
        Self { fps: if fps.is_nan() { self.fps } else { fps.clamp(RATES.0, RATES.1) }, ..self }
    }

    /// Advances by `generations` in a step, and at least one.
    pub fn step(self, generations: impl Into<BigUint>) -> Self {
        Self { step: generations.into().max(1u32.into()), ..self }
    }

    /// Ends after `steps` steps, or sooner if it stops by itself.
    pub fn iterations(self, steps: u64) -> Self {
        Self { iterations: Some(steps), ..self }
    }

    /// Whether to wait for the user before each step.
    pub fn manual(self, manual: bool) -> Self {
        Self { manual, ..self }
    }

    /// Sets when to stop by itself.
    pub fn stop_on(self, stop_on: StopOn) -> Self {
        Self { stop_on, ..self }
    }

    /// Ends as soon as `budget` is cancelled, as on a signal, or out of time.
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Makes printed frames of an unbounded grid at least `width` by `height` cells, in place of 80 by 15.
    pub fn frame_size(self, width: u16, height: u16) -> Self {
        Self { plain_size: (width.max(1), height.max(1)), ..self }
    }

    /// Takes over the terminal on standard output until the user quits, and restores it however that ends.
    ///
    /// The last status is left on the screen. A panic in the player comes back as an error.
    pub fn play(&self) -> Result<Stop> {
        terminal::play(self)
    }

    /// Writes one frame after another as plain text. In manual mode each line of `input` makes a step.
    pub fn print(&self, output: impl Write, input: impl BufRead + Send + 'static) -> Result<Stop> {
        plain::print(self, output, input)
    }

    fn clock(&self) -> Clock {
        Clock::new(!self.manual, self.fps, self.step.clone())
    }

    /// Why its budget ends it, if that does.
    fn stop(&self) -> Option<Stop> {
        self.budget.check().err()?.stop()
    }
}

fn invalid<T>(cause: String) -> Result<T> {
    Err(Error::Invalid(crate::base::labels::masked(&cause)))
}
