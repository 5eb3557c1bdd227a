//! The page's session, for the widget in `python/hashlife/_viewer.py` to carry messages to and from.

use std::collections::{HashMap, VecDeque};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};

use hashlife_io::Reader;
use hashlife_view::page::{self, ASSETS, Journal, Link, MemoryShares};
use pyo3::prelude::*;

use crate::blocking::blocking;
use crate::device::gpu;
use crate::error::{Result, invalid};
use crate::pattern::Pattern;
use crate::universe::{Home, default_memory};
use crate::values::{Int, Region};

/// Jupyter's server drops the connection at a message of 10 MiB.
const LARGEST_UPLOAD: usize = 8 << 20;
/// A browser that is closed says no goodbye, so the oldest pages make way.
const MOST_PAGES: usize = 16;

/// A message, and the page that it is for.
type Letter = (String, Vec<u8>);

struct Open {
    session: page::Session,
    pages: VecDeque<(String, Link)>,
    outbox: Sender<Letter>,
}

/// A pattern that pages show and edit. It has a universe of its own, so that its steps keep no Python code waiting.
#[pyclass(frozen, module = "hashlife._native")]
pub struct Session {
    open: Mutex<Option<Open>>,
    outgoing: Mutex<Receiver<Letter>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Session {
    fn with<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&mut Open) -> T + Send) -> Option<T> {
        py.detach(|| lock(&self.open).as_mut().map(work))
    }
}

#[pymethods]
impl Session {
    #[new]
    fn new(py: Python<'_>, pattern: &Pattern, generation: Option<Int>, name: Option<String>) -> Result<Self> {
        let (mut file, theirs) = (pattern.file(generation)?, pattern.value.universe());
        file.metadata.name = name.or(pattern.name.clone());
        let limits = MemoryShares::new(theirs.memory_limit().min(default_memory(py)? / 2)).upload(LARGEST_UPLOAD);
        let device = gpu(py, "auto")?.device();
        let session = blocking(py, |_| {
            let ours = hashlife_core::Universe::builder(theirs.rule().clone()).threads(theirs.stats().threads);
            file.pattern = file.pattern.to_universe(&ours.memory_limit(limits.universe()).build()?)?;
            Ok(page::Session::start_on(device, file, Reader::new(), limits, Journal::usual().as_ref())?)
        })?;
        let (outbox, outgoing) = mpsc::channel();
        Ok(Self { open: Some(Open { session, pages: VecDeque::new(), outbox }).into(), outgoing: outgoing.into() })
    }

    /// The page's files, by name.
    #[staticmethod]
    fn assets() -> HashMap<&'static str, &'static str> {
        ASSETS.iter().copied().collect()
    }

    fn join(&self, py: Python<'_>, page: String) {
        self.with(py, |open| {
            let (outbox, name) = (open.outbox.clone(), page.clone());
            open.pages
                .push_front((page, open.session.connect(move |message| drop(outbox.send((name.clone(), message))))));
            open.pages.truncate(MOST_PAGES);
        });
    }

    fn say(&self, py: Python<'_>, page: &str, message: &[u8]) {
        self.with(py, |open| {
            open.pages.iter().filter(|known| known.0 == page).for_each(|known| known.1.send(message.into()))
        });
    }

    fn leave(&self, py: Python<'_>, page: &str) {
        self.with(py, |open| open.pages.retain(|known| known.0 != page));
    }

    /// Waits for the next message and its page. It is None once the session is closed.
    fn receive(&self, py: Python<'_>) -> Option<Letter> {
        py.detach(|| lock(&self.outgoing).recv().ok())
    }

    /// The pattern that is shown, its generation and the selection.
    fn state(&self, py: Python<'_>) -> Result<(Pattern, Int, Option<Region>)> {
        let state = self.with(py, |open| (open.session.file(), open.session.selection()));
        let (file, selection) = state.ok_or_else(|| invalid("the viewer is closed"))?;
        let file = file?;
        let home = Home::shared(py, file.pattern.universe().rule())?;
        let value = blocking(py, |_| Ok(file.pattern.to_universe(&home.engine)?))?;
        Ok((Pattern::in_home(&home, value), file.generation.into(), selection?.map(Region)))
    }

    fn close(&self, py: Python<'_>) {
        // Python has the pattern.
        py.detach(|| lock(&self.open).take().map(|open| open.session.close(|_| true)));
    }
}

#[pymethods]
impl Pattern {
    /// A Jupyter widget in which to look at, run and edit the pattern. Its `pattern` is the result so far.
    ///
    /// It needs `pip install hashlife[notebook]`. `height` is in pixels, and `generation` is the one to count from.
    /// `name` is its title. A pattern that was just loaded has its file's.
    #[pyo3(signature = (*, height=560, generation=None, name=None))]
    fn viewer<'py>(
        this: &Bound<'py, Self>,
        height: u32,
        generation: Option<Int>,
        name: Option<String>,
    ) -> PyResult<Bound<'py, PyAny>> {
        this.py().import("hashlife._viewer")?.call_method1("Viewer", (this, height, generation, name))
    }
}
