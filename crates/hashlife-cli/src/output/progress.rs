//! The progress bar. It draws only on a terminal, and only once a run has lasted long enough to wonder about.
//!
//! It is one line that stops short of the terminal's edge, so that the echo of Ctrl-C cannot wrap and strand it.

use std::fmt::Display;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use console::Term;
use hashlife_core::{BigUint, Budget, Progress};
use hashlife_view::numbers::short;

use crate::process::units;

const DELAY: Duration = Duration::from_millis(300);
const INTERVAL: Duration = Duration::from_millis(50);
const BAR_COLUMNS: usize = 12;
const SPARE_COLUMNS: usize = 5;

/// A handle on a bar, which disappears with its last handle.
#[derive(Clone)]
pub struct Bar(Arc<BarState>);

struct BarState {
    start: BigUint,
    goal: Option<BigUint>,
    began: Instant,
    line: Mutex<TerminalLine>,
}

struct TerminalLine {
    /// `None` if nothing is to be drawn, or nothing more.
    terminal: Option<Term>,
    next_drawing: Instant,
    is_drawn: bool,
}

impl Bar {
    /// A bar for a run from generation `start` to generation `goal`. Without a goal it is only text.
    pub fn new(start: BigUint, goal: Option<BigUint>) -> Self {
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        Self::on(Some(Term::buffered_stderr()).filter(|terminal| terminal.is_term() && !is_dumb), start, goal)
    }

    /// A bar that never draws.
    pub fn hidden() -> Self {
        Self::on(None, BigUint::ZERO, None)
    }

    fn on(terminal: Option<Term>, start: BigUint, goal: Option<BigUint>) -> Self {
        let began = Instant::now();
        let line = Mutex::new(TerminalLine { terminal, next_drawing: began + DELAY, is_drawn: false });
        Self(Arc::new(BarState { goal: goal.filter(|goal| *goal > start), start, began, line }))
    }

    /// The same limits, with the progress of the work that obeys them shown here.
    pub fn watch(&self, budget: Budget) -> Budget {
        let bar = self.clone();
        if self.is_visible() { budget.on_progress(move |progress| bar.update(progress)) } else { budget }
    }

    /// Shows how many generations are done, and the engine's memory if that is known.
    pub fn update(&self, Progress { generations, memory, .. }: &Progress) {
        let BarState { start, goal, began, .. } = &*self.0;
        self.line().draw(|| {
            let mut text = format!("generation {}", short(&(start + generations)));
            if let Some(goal) = goal {
                text += &format!(" of {}", short(goal));
            }
            if *memory > 0 {
                text += &format!(", {}", units::bytes(*memory));
            }
            format!("{}{text}, {}", self.gauge(generations), units::seconds(began.elapsed()))
        });
    }

    /// Shows how many of some other thing are done, with a line about it.
    pub fn counted(&self, done: u64, text: impl Display) {
        self.message(format_args!("{}{text}", self.gauge(&done.into())));
    }

    /// Whether somebody is watching.
    pub fn is_visible(&self) -> bool {
        self.line().terminal.is_some()
    }

    /// Shows any other line.
    pub fn message(&self, text: impl Display) {
        self.line().draw(|| hashlife_io::printable(&text.to_string()).into_owned());
    }

    /// Takes the bar away while `print` writes to the terminal.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        let mut line = self.line();
        line.erase();
        print()
    }

    /// Takes the bar away for good.
    pub fn clear(&self) {
        let mut line = self.line();
        line.erase();
        line.terminal = None;
    }

    fn gauge(&self, done: &BigUint) -> String {
        let Some(goal) = &self.0.goal else { return String::new() };
        let filled = usize::try_from(done * BAR_COLUMNS / (goal - &self.0.start)).unwrap_or(usize::MAX);
        format!("[{:BAR_COLUMNS$}] ", "=".repeat(filled.min(BAR_COLUMNS)))
    }

    fn line(&self) -> MutexGuard<'_, TerminalLine> {
        self.0.line.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

// A terminal that has gone away is no reason to end a run, so its errors are ignored.
impl TerminalLine {
    fn draw(&mut self, text: impl FnOnce() -> String) {
        let Some(terminal) = self.terminal.as_ref().filter(|_| Instant::now() >= self.next_drawing) else { return };
        let (text, columns) = (text(), usize::from(terminal.size().1).saturating_sub(SPARE_COLUMNS));
        let text = console::truncate_str(&text, columns, "");
        let _ = terminal.clear_line().and_then(|()| terminal.write_str(&text)).and_then(|()| terminal.flush());
        (self.next_drawing, self.is_drawn) = (Instant::now() + INTERVAL, true);
    }

    fn erase(&mut self) {
        if let Some(terminal) = self.terminal.as_ref().filter(|_| self.is_drawn) {
            let _ = terminal.clear_line().and_then(|()| terminal.flush());
            self.is_drawn = false;
        }
    }
}

impl Drop for TerminalLine {
    fn drop(&mut self) {
        self.erase();
    }
}
