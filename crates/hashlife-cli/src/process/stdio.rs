//! Writes results to standard output and everything else to standard error.
//!
//! A reader that has gone, as in `hashlife ... | head`, has all that it wanted. What is written after that is dropped
//! and is no failure, so a command still finishes its files and ends with the status of its answer.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use hashlife_io::printable;
use serde::Serialize;

use super::{Failure, Result, Status};

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// A stream whose reader may go.
pub struct Pipe<W>(pub W);

impl<W: Write> Write for Pipe<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).or_else(|error| note_closing(error).map(|()| bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().or_else(note_closing)
    }
}

fn note_closing(error: io::Error) -> io::Result<()> {
    if error.kind() != io::ErrorKind::BrokenPipe {
        return Err(error);
    }
    IS_CLOSED.store(true, Ordering::Relaxed);
    Ok(())
}

/// Ends a command quietly once its reader has gone. It is for the loop of one that has no file to finish.
pub fn stop_if_closed() -> Result<()> {
    if IS_CLOSED.load(Ordering::Relaxed) { Err(io::Error::from(io::ErrorKind::BrokenPipe).into()) } else { Ok(()) }
}

/// The outcome of a write that stops at a closed pipe, with that taken for success.
pub fn unless_closed(written: Result<(), impl Into<Failure>>) -> Result<()> {
    written.map_err(Into::into).or_else(|failure| if failure.status == Status::Done { Ok(()) } else { Err(failure) })
}

/// Prints a result as it is.
pub fn print(text: impl Display) -> Result<()> {
    print_bytes(text.to_string().as_bytes())
}

/// Prints a result that need not be text.
pub fn print_bytes(bytes: &[u8]) -> Result<()> {
    let mut out = Pipe(io::stdout());
    out.write_all(bytes).and_then(|()| out.flush()).map_err(failure)
}

/// Prints a result and ends its line.
pub fn line(text: impl Display) -> Result<()> {
    print(format_args!("{text}\n"))
}

/// Prints JSON on one line. It can be long, so it is not made into one string first.
pub fn json(value: &impl Serialize) -> Result<()> {
    let mut out = BufWriter::new(Pipe(io::stdout()));
    let written = serde_json::to_writer(&mut out, value).map_err(io::Error::from);
    written.and_then(|()| writeln!(out)).and_then(|()| out.flush()).map_err(failure)
}

fn failure(error: io::Error) -> Failure {
    Failure::from(error).context("standard output")
}

/// Whether the user has left colours on.
pub fn allows_color() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Tells the user something that is not part of the result.
pub fn note(text: impl Display) {
    aside("note", text);
}

/// Tells the user that something was lost or guessed.
pub fn warning(text: impl Display) {
    aside("warning", text);
}

/// Tells the user what went wrong.
pub fn error(text: impl Display) {
    aside("error", text);
}

fn aside(label: &str, text: impl Display) {
    let lines: Vec<_> = text.to_string().lines().map(|line| printable(line).into_owned()).collect();
    // There is nowhere left to report a failure of standard error.
    let _ = io::stderr().write_all(format!("{label}: {}\n", lines.join("\n")).as_bytes());
}
