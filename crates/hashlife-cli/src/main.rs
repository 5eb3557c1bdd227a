//! The `hashlife` command: arguments in, reports out. Each subcommand is a module of `commands`, and the other
//! modules are what they share.

mod advance;
mod batch;
mod checkpoint;
mod commands;
mod condition;
mod destination;
mod edits;
mod files;
mod findings;
mod interrupt;
mod memory;
mod numbers;
mod options;
mod output;
mod progress;
mod report;
mod stats;
mod status;
mod things;
mod values;

use std::process::ExitCode;

use clap::Parser;

use commands::Cli;
use status::Status;

fn main() -> ExitCode {
    let status = Cli::parse().command.execute().unwrap_or_else(|failure| {
        if failure.status != Status::Done {
            output::error(failure.message);
        }
        failure.status
    });
    ExitCode::from(status as u8)
}
