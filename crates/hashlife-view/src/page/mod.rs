//! A page on which to look at, run and edit a pattern. The engine stays here and sends only what a screen shows.
//!
//! A [`Session`] holds the pattern, and any number of pages [`connect`](Session::connect) to it. The page's code is in
//! [`ASSETS`]. Whatever can carry its messages can host it: `Server` does so for a browser, and Python for a notebook.

// `message` is what is said either way, and `conductor` decides what happens when. It hands each `task` to the playback
// thread, and has each `screen` brought up to date.
mod assets;
mod conductor;
mod findings;
mod journal;
mod message;
mod screen;
#[cfg(feature = "server")]
mod server;
mod solving;
mod task;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use hashlife_core::{Device, Rect};
use hashlife_io::{PatternFile, Reader};

use crate::model::document::{Drafts, Summary, universe_share};
use crate::{Error, Result};
pub use assets::ASSETS;
use conductor::{Conductor, SessionEvent};
pub use journal::Journal;
use journal::{Leftover, Scribe};
#[cfg(feature = "server")]
pub use server::Server;

/// How a session divides its memory.
#[derive(Clone, Copy, Debug)]
pub struct MemoryShares {
    /// For all universes together.
    patterns: u64,
    /// The most bytes in a picture or in a file that is saved.
    download: usize,
    upload: usize,
}

impl MemoryShares {
    /// The shares that keep a session's patterns, history, pictures and transfers within `memory` bytes.
    pub fn new(memory: u64) -> Self {
        // A picture or a file exists a few times over on its way.
        let transfers = (memory / 8).min(4 << 30);
        let download = (transfers / 4) as usize;
        Self { patterns: memory - transfers, download, upload: download.min(64 << 20) }
    }

    /// Lowers the size of the largest file that a page may send, which is otherwise 64 MiB if memory allows.
    #[must_use]
    pub fn upload(self, bytes: usize) -> Self {
        Self { upload: self.upload.min(bytes), ..self }
    }

    /// The memory limit to give the universe of the first pattern.
    pub fn universe(&self) -> u64 {
        universe_share(self.patterns)
    }

    fn too_large(&self) -> String {
        format!("the page takes files of up to {}; gzip a larger one, or open it as you start", size(self.upload))
    }
}

fn size(bytes: usize) -> String {
    if bytes < 4 << 20 { format!("{} KiB", bytes >> 10) } else { format!("{} MiB", bytes >> 20) }
}

/// A pattern with its history, which runs on threads of its own until it is dropped.
///
/// ```
/// use hashlife_io::Reader;
/// use hashlife_view::page::{MemoryShares, Session};
///
/// let shares = MemoryShares::new(1 << 30);
/// let file = Reader::new().memory_limit(shares.universe()).open("glider")?;
/// let session = Session::start(file, Reader::new(), shares, None)?;
/// assert_eq!(session.file()?.pattern.population(), 5u32.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Session {
    events: Sender<SessionEvent>,
    thread: Option<JoinHandle<(Drafts, Option<Scribe>)>>,
    links: AtomicU64,
    offers_edits: bool,
    #[cfg_attr(not(feature = "server"), allow(dead_code))]
    shares: MemoryShares,
}

impl Session {
    /// Starts with `file`, whose universe it should have to itself. `reader` reads the files and rules that pages send.
    ///
    /// Edits are kept in the `journal` as they are made, and pages are offered what earlier sessions have left in it.
    pub fn start(file: PatternFile, reader: Reader, shares: MemoryShares, journal: Option<&Journal>) -> Result<Self> {
        Self::start_on(None, file, reader, shares, journal)
    }

    /// The same, with a [device](hashlife_core::Runner::device) for large busy patterns.
    pub fn start_on(
        device: Option<Arc<dyn Device>>,
        file: PatternFile,
        reader: Reader,
        shares: MemoryShares,
        journal: Option<&Journal>,
    ) -> Result<Self> {
        let (events, inbox) = mpsc::channel();
        let leftovers = journal.map(Journal::leftovers).unwrap_or_default();
        let offers_edits = leftovers.iter().any(|left| !left.is_downloaded);
        let conductor = Conductor::new(device, file, reader, shares, journal, leftovers, events.clone())?;
        let thread = thread::Builder::new().name("conductor".into()).spawn(move || conductor.run(&inbox))?;
        Ok(Self { events, thread: Some(thread), links: AtomicU64::new(0), offers_edits, shares })
    }

    /// Whether it found edits in the journal, from earlier sessions, that were never downloaded.
    pub fn offers_edits(&self) -> bool {
        self.offers_edits
    }

    /// Adds a page. `deliver` gets each message for it, and must not wait.
    pub fn connect(&self, deliver: impl Fn(Vec<u8>) + Send + 'static) -> Link {
        let link = Link { events: self.events.clone(), id: self.links.fetch_add(1, Ordering::Relaxed) };
        let _ = self.events.send(SessionEvent::Joined(link.id, Box::new(deliver)));
        link
    }

    /// The generation that the pages show, with every edit that they have sent.
    pub fn file(&self) -> Result<PatternFile> {
        self.summary().map(|summary| summary.now.file(&summary.metadata))
    }

    /// The selection, if there is one.
    pub fn selection(&self) -> Result<Option<Rect>> {
        Ok(self.summary()?.selection)
    }

    fn summary(&self) -> Result<Summary> {
        let (answer, answered) = mpsc::channel();
        let _ = self.events.send(SessionEvent::Asked(answer));
        answered.recv().map_err(|_| Error::Crashed("the session has ended".into()))
    }

    /// Ends the session, and says whether the journal is left with edits that were never downloaded.
    ///
    /// `take` is offered the first and the last edited generation of each pattern, unless a page has downloaded it. What
    /// it takes leaves the journal. Dropping a session leaves everything there.
    pub fn close(mut self, mut take: impl FnMut(hashlife_io::Result<PatternFile>) -> bool) -> bool {
        let (drafts, scribe) = self.end();
        let taken = drafts.chief().into_iter().filter(|draft| !draft.is_downloaded() && take(draft.file()));
        let taken = Vec::from_iter(taken.map(|draft| draft.number));
        let left = || drafts.all().filter(|draft| !taken.contains(&draft.number));
        scribe.inspect(|scribe| scribe.keep(left())).is_some() && left().any(|draft| !draft.is_downloaded())
    }

    fn end(&mut self) -> (Drafts, Option<Scribe>) {
        let _ = self.events.send(SessionEvent::Closed);
        self.thread.take().and_then(|thread| thread.join().ok()).unwrap_or_default()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.end();
    }
}

/// The way from one page to its session. Dropping it takes the page away and leaves the pattern.
pub struct Link {
    events: Sender<SessionEvent>,
    id: u64,
}

impl Link {
    /// Passes on a message from the page.
    pub fn send(&self, message: Vec<u8>) {
        let _ = self.events.send(SessionEvent::Said(self.id, message));
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        let _ = self.events.send(SessionEvent::Left(self.id));
    }
}
