//! Keeps a session's drafts on disk as the user works, and lists what earlier sessions have left.
//!
//! Each session has a folder of macrocell files in the journal, and holds a lock on it while it lives.

use std::collections::HashSet;
use std::fs::{self, DirBuilder};
use std::hash::BuildHasher;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant, SystemTime};
use std::{env, process};

use etcetera::BaseStrategy;
use hashlife_io::{FileLock, write_atomically};

use crate::model::document::Draft;
use crate::numbers::short;

/// After a write, the journal rests for this long, and for this many times as long as that took.
const REST: (Duration, u32) = (Duration::from_millis(100), 2);
const RETRY: Duration = Duration::from_secs(5);
/// A draft that was downloaded is kept for this long, in case the browser did not save it.
const DOWNLOADS_KEPT: Duration = Duration::from_secs(30 * 24 * 3600);
const DOWNLOADED: &str = " downloaded";
const EXTENSION: &str = "mc";
const LOCK: &str = "session";

/// A folder in which sessions keep the user's edits, so that a crash loses none. Only its owner can read it.
#[derive(Clone, Debug)]
pub struct Journal {
    folder: PathBuf,
}

/// A draft of a session that has ended.
#[derive(Clone, Debug)]
pub(super) struct Leftover {
    /// Its macrocell file.
    pub path: PathBuf,
    /// Whether a page fetched it as a file, so that the user probably has it.
    pub is_downloaded: bool,
    /// When it was written.
    pub written: SystemTime,
}

impl Leftover {
    /// What a page knows it by, which is not its path.
    pub(super) fn key(&self) -> u32 {
        rustc_hash::FxBuildHasher.hash_one(&self.path) as u32
    }

    /// The pattern's name and generation.
    pub(super) fn title(&self) -> String {
        let name = self.path.file_stem().unwrap_or_default().to_string_lossy();
        name.rsplit_once(" (").map_or(&*name, |(title, _)| title).to_owned()
    }

    pub(super) fn discard(&self) -> io::Result<()> {
        fs::remove_file(&self.path).inspect(|()| self.path.parent().into_iter().for_each(remove_if_empty))
    }
}

impl Journal {
    /// One in `folder`, which is made when it is first needed.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into() }
    }

    /// The one in the user's folder for programs' state, such as `~/.local/state/hashlife/journal`.
    pub fn usual() -> Option<Self> {
        let named = env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
        let usual = || etcetera::choose_base_strategy().ok().map(|base| base.state_dir().unwrap_or(base.data_dir()));
        Some(Self::at(named.or_else(usual)?.join("hashlife").join("journal")))
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// What sessions that have ended have left, from the latest. It removes old drafts that were downloaded.
    pub(super) fn leftovers(&self) -> Vec<Leftover> {
        let mut leftovers = Vec::new();
        for folder in entries(&self.folder).filter(|folder| matches!(FileLock::take(folder.join(LOCK)), Ok(Some(_)))) {
            leftovers.extend(drafts_in(&folder).filter_map(|path| {
                let (written, name) = (path.metadata().ok()?.modified().ok()?, path.file_stem()?.to_string_lossy());
                Some(Leftover { is_downloaded: name.ends_with(DOWNLOADED), path, written })
            }));
            remove_if_empty(&folder);
        }
        let is_old =
            |left: &Leftover| left.is_downloaded && left.written.elapsed().is_ok_and(|age| age > DOWNLOADS_KEPT);
        leftovers.retain(|left| !is_old(left) || left.discard().is_err());
        leftovers.sort_by_key(|left| std::cmp::Reverse(left.written));
        leftovers
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn drafts_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    entries(folder).filter(|path| path.extension().is_some_and(|extension| extension == EXTENSION))
}

/// Rule files alone do not count.
fn remove_if_empty(folder: &Path) {
    if entries(folder).all(|path| path.extension().is_some_and(|extension| extension == "rule")) {
        entries(folder).for_each(|path| drop(fs::remove_file(path)));
        let _ = fs::remove_dir(folder);
    }
}

/// The thread that writes one session's drafts. Dropping it waits for the last of them.
pub(super) struct Scribe {
    lists: Option<Sender<Vec<Arc<Draft>>>>,
    thread: Option<JoinHandle<()>>,
}

impl Scribe {
    /// `complain` gets the cause whenever writing begins to fail.
    pub fn start(journal: &Journal, complain: impl Fn(String) + Send + 'static) -> io::Result<Self> {
        let began = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        let folder = SessionFolder { path: journal.folder.join(format!("{began}-{}", process::id())), lock: None };
        let (lists, inbox) = mpsc::channel();
        let thread = thread::Builder::new().name("journal".into()).spawn(move || folder.follow(&inbox, complain))?;
        Ok(Self { lists: Some(lists), thread: Some(thread) })
    }

    /// Has the folder hold just these.
    pub fn keep<'a>(&self, drafts: impl Iterator<Item = &'a Arc<Draft>>) {
        let _ = self.lists.as_ref().map(|lists| lists.send(drafts.cloned().collect()));
    }
}

impl Drop for Scribe {
    fn drop(&mut self) {
        self.lists = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

struct SessionFolder {
    path: PathBuf,
    lock: Option<FileLock>,
}

impl SessionFolder {
    fn follow(mut self, inbox: &Receiver<Vec<Arc<Draft>>>, complain: impl Fn(String)) {
        let (mut waiting, mut due, mut is_failing, mut is_open) = (None, Instant::now(), false, true);
        while is_open {
            let patience = waiting.as_ref().map_or(Duration::MAX, |_| due.saturating_duration_since(Instant::now()));
            match inbox.recv_timeout(patience) {
                Ok(drafts) => waiting = inbox.try_iter().last().or(Some(drafts)),
                Err(cause) => is_open = cause == RecvTimeoutError::Timeout,
            }
            let began = Instant::now();
            let Some(drafts) = waiting.take_if(|_| began >= due || !is_open) else { continue };
            let outcome = self.hold(&drafts);
            due = Instant::now() + REST.0 + began.elapsed() * REST.1;
            if let Err(error) = &outcome {
                (waiting, due) = (Some(drafts), due + RETRY);
                if !is_failing {
                    complain(format!("the edits are not being kept on disk, so save them: {error}"));
                }
            }
            is_failing = outcome.is_err();
        }
        drop(self.lock.take());
        remove_if_empty(&self.path);
    }

    /// The new files are on the disk before the old ones go.
    fn hold(&mut self, drafts: &[Arc<Draft>]) -> hashlife_io::Result<()> {
        let mut wanted = HashSet::new();
        for draft in drafts {
            let path = self.path.join(file_name(draft));
            if !path.exists() {
                self.open()?;
                if let Some(table) = draft.rule.rule_file() {
                    let name = format!("{}.rule", plain(&draft.rule.with_grid(Default::default()).to_string()));
                    write_privately(&self.path.join(name), |file| file.write_all(table.as_bytes()))?;
                }
                write_privately(&path, |file| draft.write(file).map_err(io::Error::other))?;
            }
            wanted.insert(path);
        }
        Ok(drafts_in(&self.path).filter(|path| !wanted.contains(path)).try_for_each(fs::remove_file)?)
    }

    fn open(&mut self) -> hashlife_io::Result<()> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder
            .recursive(true)
            .create(&self.path)
            .map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", self.path.display())))?;
        if self.lock.is_none() {
            self.lock = FileLock::take(self.path.join(LOCK))?;
        }
        Ok(())
    }
}

fn write_privately(path: &Path, write: impl FnOnce(&mut fs::File) -> io::Result<()>) -> hashlife_io::Result<()> {
    write_atomically(path, |file| {
        #[cfg(unix)]
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
        write(file)
    })
}

fn file_name(draft: &Draft) -> String {
    let name = plain(&String::from_iter(draft.metadata.name.as_deref().unwrap_or("Untitled").chars().take(40)));
    let mark = if draft.is_downloaded() { DOWNLOADED } else { "" };
    format!("{name} at generation {} ({}){mark}.{EXTENSION}", short(&draft.generation), draft.number)
}

/// Text that any file system takes as part of a name.
fn plain(text: &str) -> String {
    text.chars().map(|letter| if letter.is_alphanumeric() || " -_+".contains(letter) { letter } else { '-' }).collect()
}
