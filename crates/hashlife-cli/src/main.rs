//! The `hashlife` command: arguments in, reports out.

// Each folder uses only those before it.
mod process;

mod arguments;

mod output;

mod commands;

use std::process::ExitCode;

use clap::Parser;

use commands::Cli;
use process::{Status, stdio};

fn main() -> ExitCode {
    process::drivers::quieten();
    let status = Cli::parse().command.execute().unwrap_or_else(|failure| {
        if failure.status != Status::Done {
            stdio::error(failure.message);
        }
        failure.status
    });
    ExitCode::from(status as u8)
}
