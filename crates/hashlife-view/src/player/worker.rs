//! What the player asks of the thread that steps, edits and saves, and what it gets back.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};
use std::{io, mem};

use hashlife_core::{BigUint, Budget, CancelToken, Stop};
use hashlife_io::PatternFile;
use ratatui::crossterm::event::Event;

use super::Player;
use super::camera::Coordinates;
use super::timeline::{Snapshot, Timeline, Trouble};
use crate::Error;
use crate::model::worker;
pub(super) use crate::model::worker::crash;
use crate::numbers::short;

pub(super) enum Request {
    Step(BigUint),
    Back(BigUint),
    GoTo(BigUint),
    Reset,
    Toggle(Coordinates),
    Save(PathBuf),
}

pub(super) enum Outcome {
    Stepped,
    /// The present was replaced by something other than a step.
    Changed,
    Cancelled,
    /// A save was tried, and this says how it went.
    Saved(String),
    Failed(Trouble),
}

/// What wakes the drawing thread.
pub(super) enum Message {
    Input(Event),
    /// The answer to a request, and the present after it.
    Reply(Outcome, Box<Snapshot>),
    Fatal(Error),
}

/// Carries out requests in order, and answers each. Dropping it cancels them, but waits for any save.
pub(super) struct Worker {
    thread: worker::Worker<(Timeline, PatternFile), (Outcome, Snapshot)>,
    cancel: CancelToken,
    unanswered: usize,
    busy_since: Instant,
}

impl Worker {
    pub fn start(player: &Player, start: Snapshot, replies: Sender<Message>) -> io::Result<Self> {
        let file = player.file.clone();
        // Nobody may be listening any more, but a save further down the queue must still happen.
        let reply = move |reply: crate::Result<_>| {
            drop(
                replies
                    .send(reply.map_or_else(Message::Fatal, |(outcome, now)| Message::Reply(outcome, Box::new(now)))),
            )
        };
        let thread = worker::Worker::start(move || (Timeline::new(start), file), reply)?;
        Ok(Self { thread, cancel: CancelToken::new(), unanswered: 0, busy_since: Instant::now() })
    }

    pub fn send(&mut self, request: Request) {
        if self.unanswered == 0 {
            self.busy_since = Instant::now();
        }
        self.unanswered += 1;
        let budget = Budget::new().cancel_token(self.cancel.clone());
        self.thread.send(move |(timeline, file)| (serve(request, timeline, file, &budget), timeline.now().clone()));
    }

    /// Gives up all stepping that has been asked for so far.
    pub fn cancel(&mut self) {
        mem::replace(&mut self.cancel, CancelToken::new()).cancel();
    }

    /// To be called for each reply.
    pub fn answered(&mut self) {
        self.unanswered -= 1;
        self.busy_since = Instant::now();
    }

    /// How long it has been at the request in hand, if it has one.
    pub fn busy_for(&self) -> Option<Duration> {
        (self.unanswered > 0).then(|| self.busy_since.elapsed())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.cancel();
    }
}

fn serve(request: Request, timeline: &mut Timeline, file: &PatternFile, budget: &Budget) -> Outcome {
    let result = match request {
        Request::Step(_) | Request::Back(_) | Request::GoTo(_) if budget.check().is_err() => Ok(Outcome::Cancelled),
        Request::Step(generations) => timeline.step(&generations, budget).map(|()| Outcome::Stepped),
        Request::Back(generations) => {
            let now = &timeline.now().generation;
            timeline.go_to(&(now - now.min(&generations)), budget, &()).map(|()| Outcome::Changed)
        }
        Request::GoTo(generation) => timeline.go_to(&generation, budget, &()).map(|()| Outcome::Changed),
        Request::Reset => {
            timeline.reset();
            Ok(Outcome::Changed)
        }
        Request::Toggle(cell) => timeline.toggle(cell).map(|()| Outcome::Changed),
        Request::Save(path) => Ok(Outcome::Saved(save(file, timeline.now(), &path))),
    };
    result.unwrap_or_else(|trouble| match trouble {
        Trouble::Stopped(Stop::Cancelled) => Outcome::Cancelled,
        trouble => Outcome::Failed(trouble),
    })
}

/// Saves the present with the name and comments of the `original`, and says how that went.
fn save(original: &PatternFile, now: &Snapshot, path: &Path) -> String {
    let mut file = original.clone();
    (file.pattern, file.generation) = (now.pattern.clone(), now.generation.clone());
    match hashlife_io::write_file(path, &file) {
        Ok(warnings) => {
            let saved = format!("Saved generation {} to {}", short(&now.generation), path.display());
            warnings.iter().fold(saved, |text, warning| format!("{text}; {warning}"))
        }
        Err(error) => format!("Not saved: {error}"),
    }
}
