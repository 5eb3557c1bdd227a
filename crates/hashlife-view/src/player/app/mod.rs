//! The interactive player: what each key and each reply from the playback does.

mod screen;

use std::io;
use std::sync::mpsc::Sender;
use std::time::Duration;

use hashlife_core::{BigInt, Stop};
use hashlife_io::Metadata;
use ratatui::crossterm::event::{Event, KeyCode, KeyEventKind};
use ratatui::layout::Size;

use super::camera::Direction;
use super::keys::{Action, Key};
use super::mouse::Mouse;
use super::outermost::outermost;
use super::prompt::{Answer, Prompt};
use super::requests::{Message, Request, Response};
use super::timeline::{OUT_OF_MEMORY, Seek, Snapshot, Timeline};
use super::viewport::{Aim, Viewport};
use super::{Player, RATES};
use crate::model::playback::Playback;

/// One key press moves the view by this fraction of the window.
const PANS_PER_WINDOW: usize = 8;

enum Mode {
    Watching,
    /// The help page, with the index of its first line in sight.
    Help(usize),
    Asking(Prompt),
}

/// Why the player has ended.
pub(super) enum Exit {
    /// The user or its budget said so.
    Quit(Stop),
    /// It was given a number of steps, and has made them or can make no more.
    Finished(Result<Stop, hashlife_core::Error>),
}

pub(super) struct App<'a> {
    pub viewport: Viewport<'a>,
    pub playback: Playback<(Timeline, Metadata), Message>,
    pub end: Option<Exit>,
    /// The last thing to tell the user, which stays until the next key.
    pub message: Option<String>,
    /// How the last save went.
    pub saved: Option<String>,
    mode: Mode,
    mouse: Mouse,
    steps: u64,
}

impl<'a> App<'a> {
    pub fn new(player: &'a Player, size: Size, replies: Sender<Message>) -> io::Result<Self> {
        let viewport = Viewport::new(player);
        let (start, metadata) = (viewport.now.clone(), player.file.metadata.clone());
        // Nobody may be listening any more, but a save further down the queue must still happen.
        let reply = move |reply: crate::Result<Message>| drop(replies.send(reply.unwrap_or_else(Message::Fatal)));
        let mut app = Self {
            playback: Playback::start(player.clock(), move || (Timeline::new(start), metadata), reply)?,
            viewport,
            end: None,
            message: None,
            saved: None,
            mode: Mode::Watching,
            mouse: Mouse::default(),
            steps: 0,
        };
        app.resize(size);
        if !app.viewport.sees(&app.viewport.home) {
            app.message = Some(format!("The board is larger than the window; {} fits it.", app.key(Action::Fit)));
        }
        app.stop_if_due(true);
        Ok(app)
    }

    fn key(&self, action: Action) -> &'a str {
        self.viewport.player.keys.name(action)
    }

    /// Gives the cells all of the screen but the status, and returns the row at which that starts.
    fn resize(&mut self, size: Size) -> u16 {
        let rows = size.height - if size.height >= 8 { 3 } else { size.height.min(1) };
        self.viewport.resize([size.width.into(), rows.into()]);
        rows
    }

    /// Asks for the next automatic step if it is due. Otherwise returns how long that will be, if it is known.
    pub fn tick(&mut self) -> Option<Duration> {
        if !matches!(self.mode, Mode::Watching) {
            return None;
        }
        if let Some(seek) = self.playback.due() {
            self.send(Request::Seek(seek));
        }
        self.playback.clock.wait().filter(|_| self.playback.busy_for().is_none())
    }

    fn send(&mut self, request: Request) {
        self.playback.send(move |(timeline, metadata), budget| {
            Message::Reply(request.serve(timeline, metadata, &budget), Box::new(timeline.now().clone()))
        });
    }

    fn is_automatic(&self) -> bool {
        self.playback.clock.is_playing
    }

    pub fn receive(&mut self, response: hashlife_core::Result<Response>, now: Snapshot) {
        self.playback.answered();
        let periodicity_is_new = now.periodicity != self.viewport.now.periodicity;
        self.viewport.show(now);
        match response {
            Ok(Response::Stepped) => {
                self.steps += 1;
                self.stop_if_due(periodicity_is_new);
            }
            Ok(Response::Changed) => self.stop_if_due(periodicity_is_new && self.is_automatic()),
            Ok(Response::Saved(report)) => (self.message, self.saved) = (Some(report.clone()), Some(report)),
            Err(error) => match error.stop() {
                Some(Stop::Cancelled) => {}
                Some(stop) => self.halt(format!("Stopped: {OUT_OF_MEMORY}."), Ok(stop)),
                None => self.halt(format!("Stopped: {error}."), Err(error)),
            },
        }
    }

    /// A periodicity stops the player only when it is new, so that the user can carry on regardless.
    fn stop_if_due(&mut self, periodicity_is_new: bool) {
        let player = self.viewport.player;
        if let Some(reason) = player.stop_on.reason(&self.viewport.now).filter(|_| periodicity_is_new) {
            self.halt(reason, Ok(Stop::Done));
        } else if player.iterations.is_some_and(|most| self.steps >= most) {
            (self.end, self.message) = (Some(Exit::Finished(Ok(Stop::Done))), None);
        }
    }

    fn halt(&mut self, reason: String, result: Result<Stop, hashlife_core::Error>) {
        self.pause();
        self.message = Some(reason);
        self.end = self.viewport.player.iterations.map(|_| Exit::Finished(result));
    }

    /// Leaves automatic mode, and gives up the step that it has in hand.
    fn pause(&mut self) {
        if std::mem::take(&mut self.playback.clock.is_playing) {
            self.playback.cancel();
        }
    }

    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Key(event) if event.kind != KeyEventKind::Release => self.press(event.into()),
            Event::Mouse(event) if matches!(self.mode, Mode::Watching) => {
                match self.mouse.handle(event, &mut self.viewport) {
                    // A click that was only meant to focus the window must not spoil a long run.
                    Some(_) if self.is_automatic() => {
                        self.message =
                            Some(format!("Press {} first, then click to toggle a cell.", self.key(Action::Pause)));
                    }
                    Some(cell) => self.send(Request::Toggle(cell)),
                    None => {}
                }
            }
            _ => {}
        }
    }

    fn press(&mut self, key: Key) {
        self.message = None;
        let action = self.viewport.player.keys.action(key);
        match (std::mem::replace(&mut self.mode, Mode::Watching), action) {
            _ if key == Key::INTERRUPT => self.act(Action::Quit),
            (Mode::Asking(prompt), _) => match prompt.press(key) {
                Answer::Pending(prompt) => self.mode = Mode::Asking(prompt),
                Answer::Request(request) => self.send(request),
                Answer::Dropped(reason) => self.message = reason,
            },
            (Mode::Help(line), _) if key.0 == KeyCode::Down => self.mode = Mode::Help(line + 1),
            (Mode::Help(line), _) if key.0 == KeyCode::Up => self.mode = Mode::Help(line.saturating_sub(1)),
            (Mode::Watching, Some(action)) | (Mode::Help(_), Some(action @ Action::Quit)) => self.act(action),
            _ => {}
        }
    }

    fn act(&mut self, action: Action) {
        if matches!(action, Action::Step | Action::Back | Action::GoTo | Action::Save | Action::Cancel) {
            self.pause();
        }
        let (viewport, clock) = (&mut self.viewport, &mut self.playback.clock);
        let step = clock.step.clone();
        match action {
            Action::Pause if clock.is_playing => self.pause(),
            Action::Pause => clock.play(),
            Action::Step => self.send(Request::Seek(Seek::Step(step))),
            Action::Back => self.send(Request::Seek(Seek::Back(step))),
            Action::DoubleStep => clock.double_step(),
            Action::HalveStep => {
                clock.halve_step();
                // The step in hand may be the very one that was too large.
                if clock.is_playing {
                    self.playback.cancel();
                }
            }
            Action::Faster => clock.set_rate((clock.rate() * 2.0).min(RATES.1)),
            Action::Slower => clock.set_rate((clock.rate() / 2.0).max(RATES.0)),
            Action::GoTo => self.mode = Mode::Asking(Prompt::generation(&viewport.player.file.generation)),
            Action::Save => self.mode = Mode::Asking(Prompt::file_name(&viewport.now)),
            Action::Reset => {
                clock.stop();
                (viewport.aim, viewport.cursor) = (Aim::Home, None);
                viewport.take_aim();
                self.playback.cancel();
                self.send(Request::Reset);
            }
            Action::Cancel => {
                self.playback.cancel();
                viewport.cursor = None;
            }
            Action::Cursor if viewport.cursor.is_some() => viewport.cursor = None,
            Action::Toggle if viewport.cursor.is_some() => self.toggle(),
            Action::Cursor | Action::Toggle => viewport.set_cursor(viewport.camera.center.clone()),
            Action::Pan(direction) => self.pan(direction),
            Action::Outermost(direction) => {
                if let Some(cell) = outermost(&viewport.now.pattern, direction) {
                    viewport.cursor = viewport.cursor.as_ref().map(|_| cell.clone());
                    (viewport.camera.center, viewport.aim) = (cell, Aim::Free);
                }
            }
            Action::ZoomIn => self.zoom(-1),
            Action::ZoomOut => self.zoom(1),
            Action::ActualSize => self.zoom(-self.viewport.camera.zoom()),
            Action::Fit => {
                viewport.aim = Aim::Free;
                viewport.fit(0);
            }
            Action::Follow if viewport.aim == Aim::Follow => viewport.aim = Aim::Free,
            Action::Follow => {
                viewport.aim = Aim::Follow;
                viewport.fit(0);
            }
            Action::Home => {
                viewport.aim = Aim::Home;
                viewport.take_aim();
            }
            Action::Theme => {
                viewport.next_theme();
                self.message = Some(format!("Theme: {}", viewport.theme().name()));
            }
            Action::Help => self.mode = Mode::Help(0),
            Action::Quit => self.end = Some(Exit::Quit(Stop::Done)),
        }
    }

    fn toggle(&mut self) {
        match self.viewport.cursor.clone().filter(|_| self.viewport.camera.zoom() <= 0) {
            Some(cell) => self.send(Request::Toggle(cell)),
            None => self.message = Some(format!("Zoom in first: {} shows single cells.", self.key(Action::ActualSize))),
        }
    }

    /// Moves the cursor by one, or without a cursor the view.
    fn pan(&mut self, direction: Direction) {
        let (viewport, axis) = (&mut self.viewport, direction.axis());
        if let Some(mut cell) = viewport.cursor.clone() {
            cell[axis] += BigInt::from(direction.sign()) << viewport.camera.zoom().max(0);
            return viewport.set_cursor(cell);
        }
        let samples = (viewport.dots()[axis] / viewport.camera.magnification() / PANS_PER_WINDOW).max(1);
        viewport.camera.pan(axis, direction.sign() * samples as i64);
        viewport.aim = Aim::Free;
    }

    fn zoom(&mut self, change: i32) {
        if let Some(cell) = &self.viewport.cursor {
            self.viewport.camera.center = cell.clone();
        }
        self.viewport.zoom(change, None);
    }
}
