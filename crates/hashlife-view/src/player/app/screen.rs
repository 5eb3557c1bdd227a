//! Draws the whole screen: the cells or the help, and the status lines below them.

use std::time::Duration;

use ratatui::Frame;
use ratatui::style::Style;

use super::{App, Mode};
use crate::numbers::short;
use crate::player::camera::Coordinates;
use crate::player::keys::Action;
use crate::player::viewport::Aim;
use crate::player::{glyphs, help, status, theme};

/// A step that takes longer than this is said to be in progress.
const NOTICEABLE: Duration = Duration::from_millis(400);

impl App<'_> {
    pub fn draw(&mut self, frame: &mut Frame) {
        let area = frame.area();
        let status_row = self.resize(area.as_size());
        let mut lines = Vec::new();
        if let Mode::Help(first) = &mut self.mode {
            let page = help::lines(&self.viewport.player.keys, area.width.into());
            *first = (*first).min(page.len().saturating_sub(status_row.into()));
            lines.extend(page.into_iter().skip(*first));
        } else {
            glyphs::draw(&self.viewport, frame.buffer_mut());
        }
        lines.resize(status_row.into(), String::new());

        let notice = self.notice().map(|notice| status::line(&self.viewport, &[notice]));
        let counts = || status::counts(&self.viewport, &self.playback.clock.step, area.width.into());
        match area.height - status_row {
            3 => {
                // A message too long for one line takes the settings' line too.
                let wrapped = notice.as_deref().filter(|_| matches!(self.mode, Mode::Watching));
                let [middle, last] = match wrapped.and_then(|notice| wrap(notice, area.width.into())) {
                    Some(halves) => halves.map(str::to_owned),
                    None => [self.settings(), notice.unwrap_or_else(|| self.hints())],
                };
                lines.extend([counts(), middle, last]);
            }
            1 => lines.push(notice.unwrap_or_else(counts)),
            _ => {}
        }
        if let (Mode::Asking(_), Some(line)) = (&self.mode, lines.last_mut()) {
            // What is being typed stays in sight.
            while !line.is_empty() && theme::width(line) >= area.width.into() {
                line.remove(0);
            }
            frame.set_cursor_position((theme::width(line) as u16, area.height - 1));
        }
        for (row, line) in (0..).zip(lines).filter(|_| area.width > 0) {
            frame.buffer_mut().set_string(0, row, line, Style::new());
        }
    }

    fn settings(&self) -> String {
        let viewport = &self.viewport;
        let rate = (self.playback.clock.rate() * 1000.0).round() / 1000.0;
        let mut parts = vec![if self.is_automatic() { format!("automatic {rate}/s") } else { "manual".into() }];
        parts.push(format!("scale {}", viewport.camera.scale()));
        let place = |what: &str, [x, y]: &Coordinates| format!("{what} ({}, {})", short(x), short(y));
        match (&viewport.cursor, viewport.aim) {
            (Some(cell), _) => parts.push(place("cursor", cell)),
            (None, Aim::Free) => parts.push(place("at", &viewport.camera.center)),
            (None, Aim::Follow) => parts.push("following".into()),
            (None, Aim::Home) => {}
        }
        parts.extend(status::identity(viewport));
        status::line(viewport, &parts)
    }

    /// What the bottom line has to say, if it is more than the usual hints.
    fn notice(&self) -> Option<String> {
        let working =
            |time: Duration| format!("Working for {} s; {} gives up.", time.as_secs(), self.key(Action::Cancel));
        match &self.mode {
            Mode::Asking(prompt) => Some(prompt.line()),
            Mode::Help(_) => Some("Up and down scroll; any other key goes back.".into()),
            Mode::Watching => {
                self.message.clone().or(self.playback.busy_for().filter(|&time| time > NOTICEABLE).map(working))
            }
        }
    }

    fn hints(&self) -> String {
        let first = match self.viewport.cursor {
            Some(_) => [(Action::Toggle, "toggle"), (Action::Cursor, "hide the cursor")],
            None => [(Action::Pause, if self.is_automatic() { "pause" } else { "run" }), (Action::Step, "step")],
        };
        let hints = first.into_iter().chain([(Action::Fit, "fit"), (Action::Help, "help"), (Action::Quit, "quit")]);
        status::line(
            &self.viewport,
            &Vec::from_iter(hints.map(|(action, what)| format!("{}: {what}", self.key(action)))),
        )
    }
}

/// Splits a text that is wider than `columns` at the last space that fits.
fn wrap(text: &str, columns: usize) -> Option<[&str; 2]> {
    let (space, _) = text.rmatch_indices(' ').find(|&(at, _)| theme::width(&text[..at]) <= columns)?;
    (theme::width(text) > columns).then(|| [&text[..space], &text[space + 1..]])
}
