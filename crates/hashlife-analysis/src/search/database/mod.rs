//! Search results in SQLite.
//!
//! Every change is one transaction that adds a range of soups together with all that it left, and refuses a range
//! that overlaps another. So whatever is killed, retried or merged, each soup is counted at most once.
//!
//! While it is open, changes go through a write-ahead log, so that a reader holds up nobody. Each is copied to the main
//! file at once, and the last writer to leave ends the log: a file in that mode needs a folder that can be written.

mod merge;
mod queue;
mod report;
mod search;
mod tables;

use std::cell::Cell;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, TransactionBehavior};

pub use report::{LongLived, Object, Report};
pub use search::Search;

use super::settings::VERSION;
use super::tally::LONGEST;
use super::{Settings, Supplied, Tally};
use crate::{Control, Error, Result};
use queue::Stored;

/// "hlif", in the file's header.
const APPLICATION_ID: i64 = 0x686C_6966;
/// How long SQLite waits for a lock before the limits are looked at.
const BUSY_TIMEOUT: Duration = Duration::from_millis(50);
/// Even after a stop, a lock is waited for so long. That outlasts another search's commit.
const LEAST_WAIT: Duration = Duration::from_millis(400);

/// What goes wrong inside, before the database's name is put to it.
type Fault = Box<dyn std::error::Error>;

/// The census of all the soups searched so far with one [`Settings`], under any number of seeds.
///
/// ```
/// use hashlife_analysis::Control;
/// use hashlife_analysis::search::{Database, Searcher, Settings};
///
/// let mut database = Database::in_memory(&Settings::default())?;
/// let tally = Searcher::new(database.settings())?.search("example", 0..50, &Control::new())?;
/// assert!(database.commit(&tally)?.is_new);
/// assert!(!database.commit(&tally)?.is_new);
/// assert_eq!(database.missing("example", 0..80)?, [50..80]);
/// # Ok::<(), hashlife_analysis::Error>(())
/// ```
#[derive(Debug)]
pub struct Database {
    connection: Connection,
    name: String,
    settings: Settings,
    control: Control,
    /// Whether it has written, or has found the log of a writer that may have been killed.
    has_log: Cell<bool>,
}

/// What committing a tally did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Commit {
    /// False if any of its soups were there already. Nothing has changed then.
    pub is_new: bool,
    /// Each apgcode that the database did not have, with the id of a soup that leaves it.
    pub discoveries: Vec<(String, String)>,
}

impl Database {
    /// Opens the database at `path`, or makes it. One that exists must have these settings, but keeps its own
    /// [version](Settings::version).
    pub fn open(path: impl AsRef<Path>, settings: &Settings) -> Result<Self> {
        Self::open_with(path, Some(settings), &Control::new())
    }

    /// Opens a database that exists, with the settings that it has.
    pub fn open_existing(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path, None, &Control::new())
    }

    /// [`Self::open`] with settings, or else [`Self::open_existing`], under the limits of [`Self::set_control`].
    pub fn open_with(path: impl AsRef<Path>, settings: Option<&Settings>, control: &Control) -> Result<Self> {
        let path = path.as_ref();
        settings.map(Settings::validate).transpose()?;
        let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        flags.set(OpenFlags::SQLITE_OPEN_CREATE, settings.is_some());
        let has_log = Self::side_files(path).iter().any(|file| file.exists());
        // SQLite gives a meaning to some names, such as ":memory:" and "file:x", unless they start with a folder.
        let connection = match std::fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => Err("it is a folder".into()),
            Err(error) if settings.is_none() => Err(error.into()),
            _ => connect(&Path::new(".").join(path), flags, has_log),
        };
        let database = Self::start(connection, path.display().to_string(), settings, control)?;
        database.has_log.set(database.has_log.get() || has_log);
        settings
            .map(|settings| database.check(&Settings { outdated: database.settings.outdated, ..settings.clone() }))
            .transpose()?;
        Ok(database)
    }

    /// The files that SQLite may keep beside the one at `path`.
    pub fn side_files(path: impl AsRef<Path>) -> [PathBuf; 3] {
        let path = path.as_ref().canonicalize().unwrap_or_else(|_| path.as_ref().to_owned());
        ["-wal", "-shm", "-journal"].map(|ending| [path.as_os_str(), ending.as_ref()].join("".as_ref()).into())
    }

    /// One that is gone when it is dropped.
    pub fn in_memory(settings: &Settings) -> Result<Self> {
        settings.validate()?;
        let connection = Connection::open_in_memory().map_err(Into::into);
        Self::start(connection, "the database".into(), Some(settings), &Control::new())
    }

    /// Sets the limits on waiting while another process has the file locked. A call that they end fails with
    /// [`Error::Stopped`].
    pub fn set_control(&mut self, control: &Control) {
        self.control = control.clone();
    }

    fn start(
        connection: Result<Connection, Fault>,
        name: String,
        settings: Option<&Settings>,
        control: &Control,
    ) -> Result<Self> {
        let connection =
            connection.map_err(|fault| Error::Database { name: name.clone(), cause: fault.to_string() })?;
        let mut database = Self {
            connection,
            name,
            settings: Settings::default(),
            control: control.clone(),
            has_log: Cell::new(false),
        };
        let is_blank = |connection: &Connection| Ok(number(connection, "SELECT count(*) FROM sqlite_schema")? == 0);
        if let Some(settings) = settings
            && database.attempt(is_blank)?
        {
            // Another process may get there first.
            database.change(|connection| if is_blank(connection)? { create(connection, settings) } else { Ok(()) })?;
        }
        database.settings = database.attempt(read_settings)?;
        Ok(database)
    }

    fn error(&self, fault: impl Into<Fault>) -> Error {
        Error::Database { name: self.name.clone(), cause: fault.into().to_string() }
    }

    /// Does something as soon as no other process's lock is in the way.
    fn attempt<T>(&self, mut action: impl FnMut(&Connection) -> Result<T, Fault>) -> Result<T> {
        let started = Instant::now();
        loop {
            let fault = match action(&self.connection) {
                Ok(value) => return Ok(value),
                Err(fault) => fault,
            };
            if fault.downcast_ref().and_then(rusqlite::Error::sqlite_error_code) != Some(ErrorCode::DatabaseBusy) {
                return Err(self.error(fault));
            }
            if started.elapsed() > LEAST_WAIT {
                self.control.poll(None).map_err(|error| error.stop().map_or(error, Error::Stopped))?;
            }
            std::thread::sleep(BUSY_TIMEOUT / 10);
        }
    }

    /// Makes a change wholly or not at all.
    fn change<T>(&self, mut change: impl FnMut(&Connection) -> Result<T, Fault>) -> Result<T> {
        self.attempt(|connection| {
            self.has_log.set(true);
            connection.pragma_update(None, "journal_mode", "WAL")?;
            let transaction = rusqlite::Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?;
            let value = change(&transaction)?;
            transaction.commit()?;
            // If this fails, the log still has the change.
            let _ = number(connection, "PRAGMA wal_checkpoint(PASSIVE)");
            Ok(value)
        })
    }

    fn check(&self, settings: &Settings) -> Result<()> {
        if *settings == self.settings {
            return Ok(());
        }
        let json = |settings| serde_json::to_value(settings).unwrap_or_default();
        let (here, there) = (json(&self.settings), json(settings));
        let fields =
            ["source", "rule", "symmetry", "size", "percentage", "max_generations", "max_population", "delay", "rules"];
        let cause = match fields.into_iter().find(|field| here[field] != there[field]) {
            Some(field) => format!("it holds a search with {field} {}, not {}", here[field], there[field]),
            None if self.settings.version() != settings.version() => format!(
                "it is of version {}, and cannot take the counts of version {}, whose soups or codes differ",
                self.settings.version(),
                settings.version()
            ),
            None if here != there => "it holds a search with another rule file of the same name".into(),
            None => return Ok(()),
        };
        Err(self.error(cause))
    }

    /// The settings of every soup in it.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The parts of a range of soups that it does not have, in ascending order.
    pub fn missing(&self, seed: &str, soups: Range<u64>) -> Result<Vec<Range<u64>>> {
        self.attempt(|connection| {
            tables::check_seed(connection, seed)?;
            tables::missing(connection, seed, soups.clone())
        })
    }

    /// The same for supplied patterns, numbered from 0. It is an error if it has other patterns under their numbers.
    pub fn missing_supplied(&self, seed: &str, patterns: &[Supplied]) -> Result<Vec<Range<u64>>> {
        let mut stored = self.stored(seed)?;
        (0..).zip(patterns).try_for_each(|(soup, pattern)| stored.has(soup, pattern).map(drop))?;
        stored.end(patterns.len() as u64)?;
        self.missing(seed, 0..patterns.len() as u64)
    }

    fn stored(&self, seed: &str) -> Result<Stored> {
        if !self.settings.source.is_supplied() {
            return Err(self.error(format!("it holds a search of {}, not of patterns", self.settings.source.name())));
        }
        let query =
            "SELECT start, stop, digest FROM ranges JOIN digests USING (seed, start) WHERE seed = ? ORDER BY start";
        self.missing(seed, 0..0)?;
        Ok(Stored::new(&self.name, seed, self.attempt(|connection| Ok(tables::rows(connection, query, [seed])?))?))
    }

    /// Adds a tally, unless any of its soups is there already.
    pub fn commit(&mut self, tally: &Tally) -> Result<Commit> {
        self.check(&tally.settings)?;
        let Some(codes) = self.change(|connection| tables::add_tally(connection, tally))? else {
            return Ok(Commit::default());
        };
        let discovery = |code: String| Some((tally.id(tally.objects[&code].samples.first()?.1), code));
        let discoveries = codes.into_iter().filter_map(discovery).map(|(id, code)| (code, id)).collect();
        Ok(Commit { is_new: true, discoveries })
    }

    /// The least lifespan that could still be among the longest.
    fn shortest_kept(&self) -> Result<u64> {
        let query = "SELECT lifespan FROM longest ORDER BY lifespan DESC LIMIT 1 OFFSET ?";
        self.attempt(|connection| {
            Ok(connection.query_row(query, [LONGEST - 1], |row| row.get(0)).optional()?.unwrap_or(0))
        })
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        // It fails while another process has the file open. The log is then that one's to end.
        if self.has_log.get() {
            let _ = self.connection.pragma_update(None, "journal_mode", "DELETE");
        }
    }
}

fn connect(path: &Path, flags: OpenFlags, has_log: bool) -> Result<Connection, Fault> {
    let mut connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    // A file that was left in the log's mode is whole without a log, but SQLite would start one to read it.
    let code = number(&connection, "PRAGMA user_version").err().and_then(|error| error.sqlite_error_code());
    if !has_log && matches!(code, Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly)) {
        let escaped: String = path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02x}")).collect();
        connection = Connection::open_with_flags(
            format!("file:{escaped}?immutable=1"),
            OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI,
        )?;
    }
    Ok(connection)
}

fn number(connection: &Connection, query: &str) -> rusqlite::Result<i64> {
    connection.query_row(query, [], |row| row.get(0))
}

fn create(connection: &Connection, settings: &Settings) -> Result<(), Fault> {
    connection.execute_batch(include_str!("schema.sql"))?;
    connection.pragma_update(None, "application_id", APPLICATION_ID)?;
    connection.pragma_update(None, "user_version", settings.version())?;
    connection.execute("INSERT INTO settings VALUES (?)", [serde_json::to_string(settings)?])?;
    Ok(())
}

fn read_settings(connection: &Connection) -> Result<Settings, Fault> {
    if number(connection, "PRAGMA application_id")? != APPLICATION_ID {
        return Err("it is not the database of a soup search".into());
    }
    let version = number(connection, "PRAGMA user_version")?;
    if !(1..=VERSION.into()).contains(&version) {
        return Err(format!("its schema is version {version}, which needs a later hashlife").into());
    }
    let json: String = connection.query_row("SELECT json FROM settings", [], |row| row.get(0))?;
    Ok(serde_json::from_str(&json)?)
}
