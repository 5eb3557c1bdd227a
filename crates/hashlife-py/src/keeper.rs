//! Holds a search's database in a process of its own.
//!
//! Python's `sqlite3` is a second copy of SQLite. On Unix, when it closes a file, the process loses all its locks on
//! that file, ours too, and commits can then be lost. So a helper has the file open, and takes calls as lines of JSON.

use std::cell::RefCell;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::ops::Range;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use hashlife_analysis::search::{Commit, Database, Ledger, Settings, Tally};
use hashlife_analysis::{Control, Error, Result};
use hashlife_core::Budget;
use pyo3::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Serialize, Deserialize)]
enum Call {
    /// Without a path it is in memory, and without settings it must exist.
    Open(Option<OsString>, Option<Box<Settings>>),
    Ranges(String, Range<u64>),
    ShortestKept,
    Record(Box<Tally>),
    Report,
    Close,
}

#[derive(Serialize, Deserialize)]
enum Reply {
    Done(Value),
    /// Another process has the lock. The caller knows whether to wait on.
    Busy,
    Refused(String),
    Failed(String),
}

fn answer(database: &mut Option<Box<Database>>, call: &Call) -> Reply {
    let control = &Control::new().budget(Budget::new().time_limit(Duration::ZERO));
    let outcome = match (call, &mut *database) {
        (Call::Open(path, settings), _) => match path {
            Some(path) => Database::open_with(path, settings.as_deref(), control),
            None => Database::in_memory(&settings.clone().unwrap_or_default()),
        }
        .map(|opened| json!(database.insert(Box::new(opened)).settings())),
        (Call::Ranges(seed, soups), Some(open)) => {
            open.ranges(seed, soups.clone(), control).map(|ranges| json!(ranges))
        }
        (Call::ShortestKept, Some(open)) => open.shortest_kept(control).map(Value::from),
        (Call::Record(tally), Some(open)) => open.record(tally, control).map(|commit| json!(commit)),
        (Call::Report, Some(open)) => open.report().map(|report| json!(report)),
        (Call::Close, _) | (_, None) => Ok(json!(database.take().is_some())),
    };
    match outcome {
        Ok(value) => Reply::Done(value),
        Err(Error::Stopped(_)) => Reply::Busy,
        Err(Error::Database { cause, .. }) => Reply::Failed(cause),
        Err(error) => Reply::Refused(error.to_string()),
    }
}

fn send(to: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    to.write_all((serde_json::to_string(message)? + "\n").as_bytes()).and_then(|()| to.flush())
}

/// The helper's whole life. It ends when it is told to, or with its caller.
#[pyfunction]
pub fn serve_database() {
    let mut database = None;
    for call in io::stdin().lines().map_while(|line| serde_json::from_str(&line.ok()?).ok()) {
        if send(&mut io::stdout(), &answer(&mut database, &call)).is_err() || matches!(call, Call::Close) {
            return;
        }
    }
}

enum Host {
    Here(Option<Box<Database>>),
    /// With the id of the process that started it.
    Helper(Child, BufReader<ChildStdout>, u32),
}

/// A database, wherever it is held.
pub struct Keeper {
    path: Option<OsString>,
    name: String,
    settings: Settings,
    host: RefCell<Host>,
}

impl Keeper {
    /// One that has opened nothing yet. `helper` is the command for the process, if one can be started.
    pub fn new(path: Option<&Path>, helper: &[OsString]) -> io::Result<Self> {
        let host = match helper {
            [program, arguments @ ..] if cfg!(unix) && path.is_some() => {
                let mut command = Command::new(program);
                // Ctrl-C is for the caller, which still has tallies to commit.
                #[cfg(unix)]
                std::os::unix::process::CommandExt::process_group(&mut command, 0);
                let mut child = command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
                let replies = BufReader::new(child.stdout.take().expect("it is piped"));
                Host::Helper(child, replies, std::process::id())
            }
            _ => Host::Here(None),
        };
        let name = path.map_or("the database".into(), |path| path.display().to_string());
        Ok(Self { path: path.map(Into::into), name, settings: Settings::default(), host: host.into() })
    }

    /// As [`Database::open_with`].
    pub fn open(&mut self, settings: Option<&Settings>, control: &Control) -> Result<&Settings> {
        self.settings = self.call(&Call::Open(self.path.clone(), settings.cloned().map(Box::new)), control)?;
        Ok(&self.settings)
    }

    pub fn report(&self, control: &Control) -> Result<Value> {
        self.call(&Call::Report, control)
    }

    fn exchange(&self, call: &Call) -> io::Result<Reply> {
        match &mut *self.host.borrow_mut() {
            Host::Here(database) => Ok(answer(database, call)),
            Host::Helper(child, replies, owner) if *owner == std::process::id() => {
                let mut line = String::new();
                send(child.stdin.as_mut().expect("it is piped"), call).and_then(|()| replies.read_line(&mut line))?;
                Ok(serde_json::from_str(&line)?)
            }
            Host::Helper(..) => Err(io::Error::other("it belongs to the process that this was forked from")),
        }
    }

    fn call<T: DeserializeOwned>(&self, call: &Call, control: &Control) -> Result<T> {
        let failure = |cause: String| Error::Database { name: self.name.clone(), cause };
        loop {
            match self.exchange(call).map_err(|error| failure(format!("the process that holds it failed: {error}")))? {
                Reply::Done(value) => return serde_json::from_value(value).map_err(|error| failure(error.to_string())),
                Reply::Busy => control.limits().check()?,
                Reply::Refused(cause) => return Err(Error::Invalid(cause)),
                Reply::Failed(cause) => return Err(failure(cause)),
            }
        }
    }
}

impl Ledger for Keeper {
    fn name(&self) -> &str {
        &self.name
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn ranges(&self, seed: &str, soups: Range<u64>, control: &Control) -> Result<Vec<(Range<u64>, u64)>> {
        self.call(&Call::Ranges(seed.to_owned(), soups), control)
    }

    fn record(&mut self, tally: &Tally, control: &Control) -> Result<Commit> {
        self.call(&Call::Record(Box::new(tally.clone())), control)
    }

    fn shortest_kept(&self, control: &Control) -> Result<u64> {
        self.call(&Call::ShortestKept, control)
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        // A forked child may hold the pipe open, so closing it would not end the helper.
        let _ = self.exchange(&Call::Close);
        if let Host::Helper(child, ..) = self.host.get_mut() {
            let _ = child.wait();
        }
    }
}
