//! `hashlife view`: serves a page on which to look at, run and edit a pattern.

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;

use clap::ValueHint;
use hashlife_io::PatternFile;
use hashlife_view::numbers::grouped;
use hashlife_view::page::{Journal, MemoryShares, Server, Session};
use tempfile::NamedTempFile;

use crate::arguments;
use crate::arguments::{DeviceChoice, Input};
use crate::output::destination;
use crate::process::{Failure, Result, Status, interrupt, memory, stdio};

const RECOVERED: &str = "hashlife-recovered";
/// Larger patterns are recovered as macrocell files, which do not list their cells.
const MOST_CELLS_FOR_RLE: u32 = 1_000_000;

#[derive(clap::Args)]
#[command(
    after_help = "It runs until Ctrl-C. Here the default of --memory is half the usual one, since a browser needs some."
)]
pub struct Args {
    /// A file, - for standard input, a built-in pattern's name or an apgcode [default: an empty pattern]
    #[arg(value_hint = ValueHint::FilePath)]
    pattern: Option<OsString>,
    /// Listen on this port of 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Also answer to this host name, such as a proxy's; it may be repeated
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// Print the URL, but open no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    device: DeviceChoice,
}

pub fn execute(Args { pattern, port, allow_host, no_open, mut input, device }: Args) -> Result<Status> {
    let gpu = device.open(&input.resources)?;
    input.resources.memory.get_or_insert_with(|| memory::default_limit() / 2);
    let shares = MemoryShares::new(input.resources.engine_memory()?);
    let server = Server::bind(port.unwrap_or(0))
        .map_err(|error| Failure::new(format_args!("cannot listen on port {}: {error}", port.unwrap_or(0))))?;
    let server = allow_host.into_iter().fold(server, Server::allow_host);

    let reader = input.reader()?.memory_limit(shares.universe());
    let path = pattern.as_deref().map(Path::new).filter(|path| path.is_file());
    let mut file = match &pattern {
        Some(pattern) => arguments::load(&reader, pattern)?,
        None => reader.read_text("x = 0, y = 0\n!")?,
    };
    file.metadata.name = file.metadata.name.or(path.and_then(|path| Some(path.file_name()?.to_string_lossy().into())));
    // These two are about PATTERN, and would misread the files that the page opens.
    (input.rule, input.input_format) = (None, None);
    input.rule_dir.extend(path.and_then(|path| Some(std::path::absolute(path).ok()?.parent()?.to_owned())));
    let journal = Journal::usual();
    let session = Session::start_on(gpu.device(), file, input.reader()?, shares, journal.as_ref())?;

    let budget = interrupt::budget();
    stdio::line(server.url())?;
    let mut _door = None;
    if env::var_os("SSH_CONNECTION").is_some() && env::var_os("DISPLAY").is_none() {
        stdio::note(format_args!("to reach it from your own machine: ssh -L {0}:127.0.0.1:{0} HOST", server.port()));
    } else if !no_open {
        match door(&server.url()).and_then(|door| open::that_detached(door.path()).map(|()| door)) {
            Ok(door) => _door = Some(door),
            Err(error) => stdio::warning(format_args!("cannot start a browser ({error}); open the URL in one")),
        }
    }
    match &journal {
        Some(journal) if session.offers_edits() => stdio::note(format_args!(
            "the page offers unsaved edits from before; they are in {}",
            journal.folder().display()
        )),
        Some(_) => {}
        None => stdio::warning("there is no home folder for a journal of edits; set XDG_STATE_HOME to keep one"),
    }
    stdio::note("press Ctrl-C to stop");

    let served = server.serve(&session, &budget);
    let mut recovered = Ok(());
    let has_more = session.close(|file| {
        let outcome = file.map_err(Failure::from).and_then(|file| recover(&file));
        outcome.map_err(|failure| recovered = Err(failure)).is_ok()
    });
    if let Some(journal) = journal.filter(|_| has_more) {
        stdio::note(format_args!("other edits are in {}, and the next `view` offers them", journal.folder().display()));
    }
    served?;
    recovered.map(|()| Status::Done)
}

/// A private file that leads a browser to `url`. Other users can read a command line, so the URL must not be on one.
fn door(url: &str) -> io::Result<NamedTempFile> {
    let mut file = tempfile::Builder::new().prefix("hashlife-view-").suffix(".html").tempfile()?;
    writeln!(file, r#"<!doctype html><meta http-equiv="refresh" content="0;url={url}"><a href="{url}">hashlife</a>"#)?;
    Ok(file)
}

/// Writes unsaved edits to a new file in the working directory, or failing that in the home or temporary one.
fn recover(file: &PatternFile) -> Result<()> {
    let is_small = file.pattern.population() <= MOST_CELLS_FOR_RLE.into()
        && file.pattern.bounds().is_none_or(|bounds| bounds.width().max(bounds.height()).bits() < 32);
    let write = |folder: &Path| destination::keep(&folder.join(RECOVERED), if is_small { "rle" } else { "mc" }, file);
    let folders = [env::current_dir().ok(), env::home_dir()];
    let path = folders.iter().flatten().find_map(|folder| write(folder).ok());
    let path = path
        .map_or_else(|| write(&env::temp_dir()), Ok)
        .map_err(|failure| failure.context("the edits could not be written"))?;
    let generation = grouped(&file.generation);
    stdio::note(format_args!("the unsaved edits, at generation {generation}, are in {}", path.display()));
    Ok(())
}
