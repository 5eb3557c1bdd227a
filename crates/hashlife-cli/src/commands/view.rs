//! `hashlife view`: serves a page on which to look at, run and edit a pattern.

use std::env;
use std::ffi::OsString;
use std::path::Path;

use clap::ValueHint;
use hashlife_io::PatternFile;
use hashlife_view::numbers::grouped;
use hashlife_view::page::{MemoryShares, Server, Session};

use crate::arguments;
use crate::arguments::Input;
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
    /// Print the URL, but open no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    input: Input,
}

pub fn execute(Args { pattern, port, no_open, mut input }: Args) -> Result<Status> {
    input.resources.memory.get_or_insert_with(|| memory::default_limit() / 2);
    let shares = MemoryShares::new(input.resources.engine_memory()?);
    let server = Server::bind(port.unwrap_or(0))
        .map_err(|error| Failure::new(format_args!("cannot listen on port {}: {error}", port.unwrap_or(0))))?;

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
    let session = Session::start(file, input.reader()?, shares)?;

    let budget = interrupt::budget();
    stdio::line(server.url())?;
    if env::var_os("SSH_CONNECTION").is_some() && env::var_os("DISPLAY").is_none() {
        stdio::note(format_args!("to reach it from your own machine: ssh -L {0}:127.0.0.1:{0} HOST", server.port()));
    } else if !no_open && let Err(error) = open::that_detached(server.ticket()?) {
        stdio::warning(format_args!("cannot start a browser ({error}); open the URL in one"));
    }
    stdio::note("press Ctrl-C to stop");

    let served = server.serve(&session, &budget);
    let recovered = Vec::from_iter(session.close().iter().map(recover));
    served?;
    recovered.into_iter().collect::<Result<()>>()?;
    Ok(Status::Done)
}

/// Writes unsaved edits to a new file in the working directory, or failing that in the home or temporary one.
fn recover(file: &PatternFile) -> Result<()> {
    let is_small = file.pattern.population() <= MOST_CELLS_FOR_RLE.into()
        && file.pattern.bounds().is_none_or(|bounds| bounds.width().max(bounds.height()).bits() < 32);
    let write = |folder: &Path| destination::keep(&folder.join(RECOVERED), if is_small { "rle" } else { "mc" }, file);
    let folders = [env::current_dir().ok(), env::home_dir()];
    let path = folders.iter().flatten().find_map(|folder| write(folder).ok());
    let path = path.map_or_else(|| write(&env::temp_dir()), Ok).map_err(|failure| failure.context("edits are lost"))?;
    let generation = grouped(&file.generation);
    stdio::note(format_args!("the unsaved edits, at generation {generation}, are in {}", path.display()));
    Ok(())
}
