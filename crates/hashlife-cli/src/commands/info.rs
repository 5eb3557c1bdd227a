//! `hashlife info`: reports on a pattern without advancing it.

use std::ffi::OsString;

use clap::ValueHint;

use crate::arguments::Input;
use crate::output::Facts;
use crate::process::{Result, Status, stdio};

#[derive(clap::Args)]
pub struct Args {
    /// A file, - for standard input, a built-in pattern's name, an apgcode, or a board such as random:256
    #[arg(value_hint = ValueHint::FilePath)]
    pattern: OsString,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
}

pub fn execute(args: Args) -> Result<Status> {
    let file = args.input.load(&args.pattern)?;
    let mut report = Facts::default();
    for (key, value) in [("name", &file.metadata.name), ("author", &file.metadata.author)] {
        report.json.insert(key.to_owned(), value.clone().into());
        report.table.list(key, value);
    }
    report.add_text("format", file.format.name());
    report.add_pattern(&file.pattern, &file.generation);
    report.table.list("comments", &file.metadata.comments);
    report.json.insert("comments".to_owned(), file.metadata.comments.into());
    stdio::print(report.render(args.json))?;
    Ok(Status::Done)
}
