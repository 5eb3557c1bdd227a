//! What the player asks of the thread that steps, edits and saves, and what it gets back.

use std::path::{Path, PathBuf};

use hashlife_core::{Budget, Result};
use hashlife_io::Metadata;
use ratatui::crossterm::event::Event;

use super::camera::Coordinates;
use super::timeline::{Seek, Snapshot, Timeline};
use crate::Error;
use crate::numbers::short;

pub(super) enum Request {
    Seek(Seek),
    Reset,
    Toggle(Coordinates),
    Save(PathBuf),
}

pub(super) enum Response {
    Stepped,
    /// The present was replaced by something other than a step.
    Changed,
    /// A save was tried, and this says how it went.
    Saved(String),
}

/// What wakes the drawing thread.
pub(super) enum Message {
    Input(Event),
    /// The answer to a request, and the present after it.
    Reply(Result<Response>, Box<Snapshot>),
    Fatal(Error),
}

impl Request {
    /// Only a seek heeds the budget, so a save that is queued behind one that is given up still happens.
    pub fn serve(self, timeline: &mut Timeline, metadata: &Metadata, budget: &Budget) -> Result<Response> {
        match self {
            Self::Seek(seek) => {
                budget.check()?;
                timeline.seek(&seek, budget, &())?;
                if matches!(seek, Seek::Step(_)) {
                    return Ok(Response::Stepped);
                }
            }
            Self::Reset => timeline.reset(),
            Self::Toggle(cell) => timeline.toggle(cell)?,
            Self::Save(path) => return Ok(Response::Saved(save(timeline.now(), metadata, &path))),
        }
        Ok(Response::Changed)
    }
}

/// Saves the present, and says how that went.
fn save(now: &Snapshot, metadata: &Metadata, path: &Path) -> String {
    match hashlife_io::write_file(path, &now.file(metadata)) {
        Ok(warnings) => {
            let saved = format!("Saved generation {} to {}", short(&now.generation), path.display());
            warnings.iter().fold(saved, |text, warning| format!("{text}; {warning}"))
        }
        Err(error) => format!("Not saved: {error}"),
    }
}
