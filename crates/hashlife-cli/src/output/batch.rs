//! The loop behind `--batch`: many patterns in, and one line of JSON out for each, in the order of the input.
//!
//! One thread feeds patterns to several workers, each with a share of the threads and the memory. Only a bounded
//! number are in flight, so a stream may be endless, and a line is printed as soon as those before it are.

use std::ffi::{OsStr, OsString};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{iter, thread};

use hashlife_core::{CancelToken, Rule, Universe};
use hashlife_io::{Batch, BatchEntry, PatternFile, Reader};
use serde_json::{Map, Value};

use crate::arguments;
use crate::arguments::{Input, STDIN};
use crate::process::{Failure, Result, Status, interrupt, stdio};

/// A worker with less memory than this would fail on patterns that fewer workers could do.
const LEAST_WORKER_MEMORY: u64 = 256 << 20;
const IN_FLIGHT_PER_WORKER: usize = 64;
/// How long a thread that waits for input goes without looking for Ctrl-C.
const POLL: Duration = Duration::from_millis(50);

/// One pattern's fields and its status.
type JsonLine = (Map<String, Value>, Status);

enum BatchInput {
    Argument(OsString),
    Stream(Result<BatchEntry>),
}

struct QueuedPattern {
    source: BatchInput,
    answer: Sender<JsonLine>,
}

/// Reads a stream's patterns into one universe for as long as it can, because a new one costs more than a small run.
struct WarmReader<'a> {
    reader: &'a Reader,
    overrides_rule: bool,
    universe: Option<Universe>,
}

impl WarmReader<'_> {
    /// A file may have its own rule files beside it, and may be a pipe that cannot be read twice.
    fn open(&mut self, pattern: &OsStr) -> Result<PatternFile> {
        self.universe = None;
        Ok(self.reader.open(pattern)?)
    }

    fn read_entry(&mut self, entry: &BatchEntry) -> Result<PatternFile> {
        let read_into = |universe| self.reader.clone().universe(&universe).read_entry(entry).ok();
        let file = self.universe.take().and_then(read_into).map_or_else(|| self.reader.read_entry(entry), Ok)?;
        // A pattern that names no rule would take the universe's, and one table may share its name with another.
        let rule = file.pattern.universe().rule();
        let is_implied = *rule == Rule::default() || (self.overrides_rule && rule.rule_file().is_none());
        self.universe = is_implied.then(|| file.pattern.universe().clone());
        Ok(file)
    }
}

/// Applies `work` to each of `patterns`, where `-`, or no pattern at all, is a stream on standard input. A pattern
/// that fails has an `error` in its line. The status is the gravest of all.
pub fn run(
    input: &Input,
    patterns: &[OsString],
    work: impl Fn(PatternFile) -> Result<JsonLine> + Sync,
) -> Result<Status> {
    let patterns = if patterns.is_empty() { vec!["-".into()] } else { patterns.to_vec() };
    let most_jobs = if patterns.iter().any(|pattern| pattern == "-") { usize::MAX } else { patterns.len() };
    let (threads, memory) = (input.resources.threads(), input.resources.engine_memory()?);
    let workers = threads.min(most_jobs).min((memory / LEAST_WORKER_MEMORY).max(1) as usize);
    let reader = input.reader_among(workers)?.threads(threads / workers);

    let stop = interrupt::token();
    let (job_sender, jobs) = mpsc::channel();
    let (order_sender, order) = mpsc::sync_channel(workers * IN_FLIGHT_PER_WORKER);
    // The feeder is never joined, because it may be waiting for a standard input that does not end.
    thread::Builder::new().spawn(move || feed(patterns, &job_sender, &order_sender))?;
    thread::scope(|scope| {
        // Only workers hold the queue, so when the last one stops, the jobs that were never begun go with it.
        for jobs in iter::repeat_n(Arc::new(Mutex::new(jobs)), workers) {
            let (stop, reader, work) = (&stop, &reader, &work);
            scope.spawn(move || {
                let take = || next(&*jobs.lock().ok()?, stop).filter(|_| !stop.is_cancelled());
                let mut reader = WarmReader { reader, overrides_rule: input.rule.is_some(), universe: None };
                while let Some(QueuedPattern { source, answer }) = take() {
                    // Nobody listens once printing has failed.
                    let _ = answer.send(line(source, &mut reader, work));
                }
            });
        }
        print_in_order(&order, &stop).inspect_err(|_| stop.cancel())
    })
}

fn feed(patterns: Vec<OsString>, jobs: &Sender<QueuedPattern>, order: &SyncSender<Receiver<JsonLine>>) -> Option<()> {
    let submit = |source| {
        let (answer, awaited) = mpsc::channel();
        order.send(awaited).ok()?;
        jobs.send(QueuedPattern { source, answer }).ok()
    };
    patterns.into_iter().try_for_each(|pattern| {
        if pattern != "-" {
            return submit(BatchInput::Argument(pattern));
        }
        match Batch::new(arguments::stdin(), STDIN) {
            Ok(mut entries) => entries.try_for_each(|entry| submit(BatchInput::Stream(entry.map_err(Failure::from)))),
            Err(error) => submit(BatchInput::Stream(Err(error.into()))),
        }
    })
}

fn line(source: BatchInput, reader: &mut WarmReader, work: impl Fn(PatternFile) -> Result<JsonLine>) -> JsonLine {
    let mut fields = Map::new();
    let mut add = |key: &str, value: Value| fields.insert(key.to_owned(), value);
    let file = match source {
        BatchInput::Argument(pattern) => {
            add("input", pattern.to_string_lossy().into());
            reader.open(&pattern)
        }
        BatchInput::Stream(entry) => {
            add("input", "-".into());
            entry.and_then(|entry| {
                add("line", entry.line().to_string().into());
                reader.read_entry(&entry)
            })
        }
    };
    let result = file.and_then(|file| {
        if let Some(name) = &file.metadata.name {
            add("name", name.as_str().into());
        }
        if !file.warnings.is_empty() {
            add("warnings", file.warnings.iter().map(ToString::to_string).collect());
        }
        work(file)
    });
    let (own, status) = result
        .unwrap_or_else(|Failure { status, message }| (Map::from_iter([("error".to_owned(), message.into())]), status));
    fields.extend(own);
    (fields, status)
}

fn print_in_order(order: &Receiver<Receiver<JsonLine>>, stop: &CancelToken) -> Result<Status> {
    let mut gravest = Status::Done;
    while let Some((fields, status)) = next(order, stop).and_then(|answer| answer.recv().ok()) {
        stdio::json(&fields)?;
        gravest = gravest.and(status);
        if stdio::stop_if_closed().is_err() {
            stop.cancel();
            return Ok(gravest);
        }
    }
    Ok(if stop.is_cancelled() { Status::Interrupted } else { gravest })
}

/// The next message, unless there will be none, or we are to stop and none is waiting.
fn next<T>(receiver: &Receiver<T>, stop: &CancelToken) -> Option<T> {
    loop {
        match receiver.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) if !stop.is_cancelled() => {}
            received => return received.ok(),
        }
    }
}
