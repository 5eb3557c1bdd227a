//! `hashlife completions`: prints a shell's completion script.

use clap_complete::Shell;

use crate::process::{Result, Status, stdio};

const EXAMPLES: &str = "\
Examples:
  hashlife completions bash > ~/.local/share/bash-completion/completions/hashlife
  hashlife completions fish > ~/.config/fish/completions/hashlife.fish";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn execute(args: Args, mut command: clap::Command) -> Result<Status> {
    // The generator panics if its writer fails, so it gets one that cannot.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "hashlife", &mut script);
    stdio::print(String::from_utf8(script)?)?;
    Ok(Status::Done)
}
