//! The loop that draws the player in a terminal, and the care that leaves the terminal as it was.

use std::io::{self, BufWriter, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use hashlife_core::{CancelToken, Stop};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, DisableMouseCapture, EnableMouseCapture, Event, MouseEventKind};
use ratatui::crossterm::terminal::{
    self, BeginSynchronizedUpdate, DisableLineWrap, EnableLineWrap, EndSynchronizedUpdate, EnterAlternateScreen,
    LeaveAlternateScreen,
};
use ratatui::crossterm::{cursor, execute, queue, style};
use ratatui::layout::Size;

use super::app::{App, Exit};
use super::requests::{Message, Response};
use super::{Player, plain, status};
use crate::Result;
use crate::model::PATIENCE;
use crate::model::playback::guarded;

/// Frames come no closer together than this, however fast the steps are.
const FRAME: Duration = Duration::from_millis(15);

pub(super) fn play(player: &Player) -> Result<Stop> {
    let (sender, messages) = mpsc::channel();
    let (columns, rows) = terminal::size()?;
    let mut app = App::new(player, Size::new(columns, rows), sender.clone())?;
    in_raw_mode(|| {
        let _keyboard = Keyboard::listen(sender)?;
        run(&mut app, &messages)
    })?;

    let App { viewport, playback, end, message, mut saved, .. } = app;
    let counts = status::counts(&viewport, &playback.clock.step, viewport.size()[0]);
    // A save that was asked for just before the end is finished now, and the user must hear how it went.
    drop(playback);
    for message in messages.try_iter() {
        if let Message::Reply(Ok(Response::Saved(report)), _) = message {
            saved = Some(report);
        }
    }
    let (stop, mut lines, reason) = match end {
        Some(Exit::Finished(result)) => (result?, plain::rows(&viewport), message),
        Some(Exit::Quit(stop)) => (stop, Vec::new(), None),
        _ => (Stop::Done, Vec::new(), None),
    };
    lines.extend([counts, status::line(&viewport, &status::identity(&viewport))]);
    lines.extend(reason.into_iter().chain(saved).map(|text| status::line(&viewport, &[text])));
    writeln!(io::stdout(), "{}", lines.join("\n"))?;
    Ok(stop)
}

/// Runs until the app has an end.
fn run(app: &mut App, messages: &Receiver<Message>) -> Result<()> {
    // One write for each frame, of only what has changed, is what keeps it from flickering.
    let blank = || Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 20, io::stdout())));
    let mut terminal = blank()?;
    let (mut stale, mut next_frame) = (true, Instant::now());
    loop {
        if let Some(stop) = app.viewport.player.stop() {
            app.end = Some(Exit::Quit(stop));
        }
        if app.end.is_some() {
            return Ok(());
        }
        let mut wait = app.tick().unwrap_or(PATIENCE).min(PATIENCE);
        if stale && Instant::now() >= next_frame {
            queue!(terminal.backend_mut(), BeginSynchronizedUpdate)?;
            terminal.draw(|frame| app.draw(frame))?;
            execute!(terminal.backend_mut(), EndSynchronizedUpdate)?;
            (stale, next_frame) = (false, Instant::now() + FRAME);
        }
        if stale {
            wait = wait.min(next_frame.saturating_duration_since(Instant::now()));
        }
        match messages.recv_timeout(wait) {
            #[cfg(unix)]
            Ok(Message::Input(Event::Key(key))) if suspends(app, key.into()) => {
                leave()?;
                // The whole job stops, as the terminal would have it, and this returns when it goes on.
                rustix::process::kill_current_process_group(rustix::process::Signal::TSTP).map_err(io::Error::from)?;
                enter()?;
                terminal = blank()?;
            }
            Ok(Message::Input(event)) => app.handle(event),
            Ok(Message::Reply(response, now)) => app.receive(response, *now),
            Ok(Message::Fatal(error)) => return Err(error),
            // During a long step there is a clock to keep going.
            Err(_) if app.playback.busy_for().is_some() => {}
            Err(_) => continue,
        }
        stale = true;
    }
}

/// Whether a key is Ctrl-Z, which a raw terminal passes on like any other, and is not bound to an action.
#[cfg(unix)]
fn suspends(app: &App, key: super::keys::Key) -> bool {
    (key.0, key.1) == (event::KeyCode::Char('z'), event::KeyModifiers::CONTROL)
        && app.viewport.player.keys.action(key).is_none()
}

/// Runs `body` on the alternate screen, and restores the terminal whether it returns, fails or panics.
fn in_raw_mode<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    let result = guarded(|| enter().map_err(Into::into).and_then(|()| body()));
    let restored = leave();
    result.and_then(|value| Ok(restored.map(|()| value)?))
}

fn enter() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, DisableLineWrap, EnableMouseCapture)
}

fn leave() -> io::Result<()> {
    let left = execute!(
        io::stdout(),
        EndSynchronizedUpdate,
        DisableMouseCapture,
        EnableLineWrap,
        style::SetAttribute(style::Attribute::Reset),
        LeaveAlternateScreen,
        cursor::Show
    );
    terminal::disable_raw_mode().and(left)
}

/// A thread that passes on what the terminal sends, until this is dropped.
struct Keyboard {
    stop: CancelToken,
    thread: JoinHandle<()>,
}

impl Keyboard {
    fn listen(messages: Sender<Message>) -> io::Result<Self> {
        // The first poll starts the watch for resizes, which must come before the first frame measures the window.
        event::poll(Duration::ZERO)?;
        let stop = CancelToken::new();
        let stopped = stop.clone();
        let thread = thread::Builder::new().name("keyboard".into()).spawn(move || {
            while !stopped.is_cancelled() {
                let message = match event::poll(PATIENCE).and_then(|ready| ready.then(event::read).transpose()) {
                    Ok(Some(Event::Mouse(mouse))) if mouse.kind == MouseEventKind::Moved => continue,
                    Ok(Some(event)) => Message::Input(event),
                    Ok(None) => continue,
                    Err(error) => Message::Fatal(error.into()),
                };
                if matches!(message, Message::Fatal(_)) | messages.send(message).is_err() {
                    break;
                }
            }
        })?;
        Ok(Self { stop, thread })
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        self.stop.cancel();
        // Not a join, because reading a terminal that has hung up may never return.
        let deadline = Instant::now() + 4 * PATIENCE;
        while !self.thread.is_finished() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
    }
}
