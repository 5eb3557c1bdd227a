//! `hashlife convert`: writes a pattern in another format, with simple edits.

mod edits;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::ValueHint;
use hashlife_io::Format;

use crate::arguments;
use crate::arguments::Input;
use crate::output::{Destination, Facts};
use crate::process::{Failure, Files, Result, Role, Status, stdio};
use edits::Edits;

#[derive(clap::Args)]
pub struct Args {
    /// A file, - for standard input, a built-in pattern's name, an apgcode, or a board such as random:256
    #[arg(value_hint = ValueHint::FilePath)]
    pattern: OsString,
    /// The file to write; the extension chooses the format, and - is standard output
    out: PathBuf,
    /// Write this format, such as rle, mc or cells, whatever the extension
    #[arg(long)]
    format: Option<Format>,
    /// Report on what was written, as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    edits: Edits,
    #[command(flatten)]
    input: Input,
}

impl Args {
    pub fn files(&self) -> Files {
        Files::default().with(Role::Original, "the pattern", [&self.pattern]).with(
            Role::Output,
            "the output",
            [&self.out],
        )
    }
}

pub fn execute(args: Args) -> Result<Status> {
    let destination = Destination::new(&args.out, args.format)?;
    if args.json && destination.is_stdout() {
        return Err(Failure::usage("the pattern and --json cannot share standard output"));
    }
    let reader = args.input.reader_among(args.edits.open_patterns())?;
    let mut file = arguments::load(&reader, &args.pattern)?;
    args.edits.apply(&mut file, &reader)?;
    destination.write(&file)?;
    if args.json {
        let mut report = Facts::default();
        report.add_pattern(&file.pattern, &file.generation);
        stdio::print(report.render(true))?;
    }
    Ok(Status::Done)
}
