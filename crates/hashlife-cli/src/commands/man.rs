//! `hashlife man`: prints one manual page for all the subcommands, made from their help.

use clap_mangen::Man;

use crate::process::{Result, Status, stdio};

const EXIT_STATUS: &str = "\
.SH \"EXIT STATUS\"
.TP\n0\nDone. A closed pipe is no failure, and hides no other status.
.TP\n1\nBad input, or a file could not be read or written.
.TP\n2\nWrong usage.
.TP\n3\nStopped early by a time or memory limit.
.TP\n4\nThe answer is no: the patterns differ, or the period does not hold.
.TP\n130\nInterrupted.
";

pub fn execute(command: clap::Command) -> Result<Status> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let mut page = Vec::new();
    let overview = Man::new(command.clone());
    overview.render_title(&mut page)?;
    overview.render_name_section(&mut page)?;
    overview.render_synopsis_section(&mut page)?;
    let mut page = String::from_utf8(page)?;
    for subcommand in command.get_subcommands() {
        // The generator leaves a flag without its text if the short help hides it.
        let man = Man::new(subcommand.clone().mut_args(|flag| flag.hide_short_help(false)));
        let mut section = Vec::new();
        man.render_description_section(&mut section)?;
        man.render_synopsis_section(&mut section)?;
        man.render_options_section(&mut section)?;
        let heading = format!(".SH \"HASHLIFE {}\"", subcommand.get_name().to_uppercase());
        page += &String::from_utf8(section)?.replace(".SH", ".SS").replacen(".SS DESCRIPTION", &heading, 1);
    }
    stdio::print(page + EXIT_STATUS)?;
    Ok(Status::Done)
}
