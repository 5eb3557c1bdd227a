//! The `hashlife` binary, used as from a shell. One module for each subject.

mod analyze;
mod batch;
mod checkpoint;
mod convert;
mod device;
mod diff;
mod faults;
mod files;
mod find;
mod growth;
mod help;
mod info;
mod limits;
mod pasting;
mod play;
mod play_terminal;
mod render;
mod run;
mod saving;
mod search;
mod solve;
mod support;
mod until;
mod view;
