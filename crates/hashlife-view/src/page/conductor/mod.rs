//! The session's own thread. It hears every page, keeps the playback busy and the screens up to date, and never waits
//! for the engine.
//!
//! Commands take effect in the order in which they were sent, on the generation that is shown. So a run gives way to
//! whatever is waiting, and then goes on from the result.

mod controls;
mod job;
mod parts;

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::Duration;

use hashlife_core::BigUint;
use hashlife_core::Device;
use hashlife_io::{PatternFile, Reader};

use super::MemoryShares;
use super::journal::{Journal, Leftover, Scribe};
use super::message::{self, PageCommand, PageMessage, PageTask, Refusal, RunCommand, SelectCommand, ViewCommand};
use super::screen::{Deliver, Screen, Viewpoint};
use super::task::{TaskOutput, TaskRunner};
use crate::model::document::{Document, Drafts, Summary};
use crate::model::playback::Playback;
use crate::model::timeline::Snapshot;
use job::{Done, JobInHand};
use parts::SharedParts;

/// How often a long job's time is told, and the chart drawn.
const TICK: Duration = Duration::from_millis(100);
const FOR_EVER: Duration = Duration::from_secs(3600);

pub(super) enum SessionEvent {
    Joined(u64, Deliver),
    Said(u64, Vec<u8>),
    Left(u64),
    Asked(Sender<Summary>),
    Closed,
    /// The job in hand has got to this generation.
    Progressed(BigUint),
    /// The job in hand has made this the present.
    Reached(Box<Snapshot>),
    Done(Box<crate::Result<Done>>),
    /// The journal cannot be written, for this cause.
    JournalFailed(String),
}

/// The screen that sent a command, and the number of the reply that it waits for.
#[derive(Clone, Copy)]
struct Asker(u64, Option<u64>);

enum Waiting {
    Run(Asker, RunCommand),
    Select(Asker, SelectCommand),
    Task(Asker, PageTask, Vec<u8>),
    Summary(Sender<Summary>),
}

pub(super) struct Conductor {
    playback: Playback<Document, Done>,
    events: Sender<SessionEvent>,
    tasks: TaskRunner,
    /// As the last job left it, but for the selection, which changes without a job.
    summary: Summary,
    /// Whether the selection has been made anew since the last job began.
    is_reselected: bool,
    scribe: Option<Scribe>,
    queue: VecDeque<Waiting>,
    job: Option<JobInHand>,
    screens: BTreeMap<u64, Screen>,
    /// The last one that was used, for the next screen.
    viewpoint: Viewpoint,
    shared: SharedParts,
}

impl Conductor {
    pub fn new(
        device: Option<Arc<dyn Device>>,
        file: PatternFile,
        reader: Reader,
        shares: MemoryShares,
        journal: Option<&Journal>,
        leftovers: Vec<Leftover>,
        events: Sender<SessionEvent>,
    ) -> io::Result<Self> {
        let now = Snapshot::new(file.pattern, file.generation);
        let metadata = Arc::new(file.metadata);
        let document = move || Document::new(now.clone(), metadata.clone(), shares.patterns).on_device(device.clone());
        let (summary, replies) = (document().summary(), events.clone());
        let reply = move |done| drop(replies.send(SessionEvent::Done(Box::new(done))));
        let complaints = events.clone();
        let complain = move |cause| drop(complaints.send(SessionEvent::JournalFailed(cause)));
        let tasks = TaskRunner { reader, shares, leftovers: leftovers.into() };
        Ok(Self {
            is_reselected: false,
            scribe: journal.map(|journal| Scribe::start(journal, complain)).transpose()?,
            playback: Playback::start(controls::new_clock(), document, reply)?,
            events,
            shared: SharedParts::new(&summary, &tasks.leftovers),
            tasks,
            summary,
            queue: VecDeque::new(),
            job: None,
            screens: BTreeMap::new(),
            viewpoint: Viewpoint::new(),
        })
    }

    /// Runs until it is closed.
    pub fn run(mut self, inbox: &Receiver<SessionEvent>) -> (Drafts, Option<Scribe>) {
        let mut is_open = true;
        // Edits that came just before the end belong in what is recovered.
        while is_open || self.job.is_some() {
            let first = inbox.recv_timeout(self.patience()).ok();
            for event in first.into_iter().chain(inbox.try_iter()) {
                is_open &= !matches!(event, SessionEvent::Closed);
                self.handle(event);
            }
            if !is_open {
                self.wind_down();
            }
            self.dispatch();
            let parts =
                self.shared.parts(&self.summary, &self.playback.clock, self.job.as_ref().zip(self.playback.busy_for()));
            for screen in self.screens.values_mut() {
                screen.update(&self.summary.now, parts, self.tasks.shares.download);
            }
        }
        (self.summary.drafts, self.scribe)
    }

    fn patience(&self) -> Duration {
        let wait = match &self.job {
            Some(_) => self.grace().filter(|_| !self.queue.is_empty()).unwrap_or(TICK),
            None => self.playback.clock.wait().unwrap_or(FOR_EVER),
        };
        if self.shared.is_behind { wait.min(TICK) } else { wait }
    }

    fn wind_down(&mut self) {
        self.playback.clock.stop();
        self.screens.clear();
        self.queue.retain(|waiting| !matches!(waiting, Waiting::Run(..)));
        self.stop_job();
    }

    fn handle(&mut self, event: SessionEvent) {
        match event {
            SessionEvent::Joined(id, deliver) => {
                let mut screen = Screen::new(self.viewpoint.clone(), deliver);
                screen.tell(&parts::hello(self.tasks.shares), &[]);
                self.screens.insert(id, screen);
            }
            SessionEvent::Said(id, message) => match message::unpack(message) {
                Ok((envelope, payload)) => self.hear(Asker(id, envelope.id), envelope.command, payload),
                Err(refusal) => self.reply(Asker(id, None), Err(refusal)),
            },
            SessionEvent::Left(id) => drop(self.screens.remove(&id)),
            SessionEvent::Asked(answer) => self.queue.push_back(Waiting::Summary(answer)),
            SessionEvent::Closed => {}
            SessionEvent::Progressed(generation) => {
                self.job.iter_mut().for_each(|job| job.reached = Some(generation.clone()))
            }
            SessionEvent::Reached(now) => {
                self.summary.record.end_with(now.count());
                self.summary.now = *now;
                self.shared.show(&self.summary);
            }
            SessionEvent::Done(done) => self.finish(*done),
            SessionEvent::JournalFailed(cause) => self.tell_all(|| message::refuse(&cause)),
        }
    }

    fn hear(&mut self, asker: Asker, command: PageCommand, payload: Vec<u8>) {
        match command {
            PageCommand::View(ViewCommand::Ping) => {
                self.screens.get(&asker.0).inspect(|screen| {
                    screen.say(&PageMessage::Reply { id: None, notes: Vec::new(), error: None }, &[])
                });
            }
            PageCommand::View(command) => {
                let Some(screen) = self.screens.get_mut(&asker.0) else { return };
                let result = screen.obey(command, &self.summary.now, self.summary.selection.as_ref());
                self.viewpoint = screen.viewpoint.clone();
                self.reply(asker, result.map(|()| TaskOutput::default()));
            }
            PageCommand::Run(command) => {
                if matches!(command, RunCommand::Stop) {
                    self.stop_job();
                }
                self.queue.push_back(Waiting::Run(asker, command));
            }
            PageCommand::Select(command) => self.queue.push_back(Waiting::Select(asker, command)),
            PageCommand::Task(task) => match (self.queue.back_mut(), task) {
                // A large selection moves more slowly than the pointer.
                (
                    Some(Waiting::Task(Asker(_, None), PageTask::Move { dx, dy, gesture }, _)),
                    PageTask::Move { dx: more_x, dy: more_y, gesture: same },
                ) if *gesture == same && asker.1.is_none() => (dx.0, dy.0) = (&dx.0 + more_x.0, &dy.0 + more_y.0),
                (_, task) => self.queue.push_back(Waiting::Task(asker, task, payload)),
            },
        }
    }

    fn reply(&mut self, Asker(screen, id): Asker, result: Result<TaskOutput, Refusal>) {
        let Some(screen) = self.screens.get_mut(&screen) else { return };
        let (TaskOutput { notes, file, .. }, error) = match result {
            Ok(answer) if id.is_none() && answer.notes.is_empty() => return,
            Ok(answer) => (answer, None),
            Err(Refusal(error)) => (TaskOutput::default(), Some(error)),
        };
        screen.tell(&PageMessage::Reply { id, notes, error }, &file);
    }

    /// Takes up another file, which each screen then fits.
    fn start_afresh(&mut self, summary: &Summary) {
        if !Arc::ptr_eq(&summary.metadata, &self.summary.metadata) {
            (self.playback.clock, self.viewpoint, self.shared) =
                (controls::new_clock(), Viewpoint::new(), SharedParts::new(summary, &self.tasks.leftovers));
            self.screens.values_mut().for_each(|screen| screen.viewpoint = Viewpoint::new());
        }
    }
}
