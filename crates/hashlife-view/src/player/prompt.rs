//! Questions on the bottom line: which generation to go to, and where to save.

use std::path::PathBuf;

use hashlife_core::BigUint;
use ratatui::crossterm::event::{KeyCode, KeyModifiers};

use super::keys::Key;
use super::requests::Request;
use super::timeline::{Seek, Snapshot};
use crate::numbers::short;

/// Larger patterns are offered a macrocell file, which does not list their cells.
const MOST_CELLS_FOR_RLE: u32 = 1_000_000;

pub(super) struct Prompt {
    question: Question,
    text: String,
}

enum Question {
    Generation { first: BigUint },
    FileName { suggestion: String },
    Replace(PathBuf),
}

pub(super) enum Answer {
    /// There is more to type.
    Pending(Prompt),
    Request(Request),
    /// Nothing is to be done, for this reason if there is one to give.
    Dropped(Option<String>),
}

impl Prompt {
    /// Asks for a generation from `first` on.
    pub fn generation(first: &BigUint) -> Self {
        Self::new(Question::Generation { first: first.clone() })
    }

    pub fn file_name(now: &Snapshot) -> Self {
        let stem = u64::try_from(&now.generation).map_or("pattern".into(), |n| format!("generation-{n}"));
        let extension = if now.population > MOST_CELLS_FOR_RLE.into() { "mc" } else { "rle" };
        Self::new(Question::FileName { suggestion: format!("{stem}.{extension}") })
    }

    fn new(question: Question) -> Self {
        Self { question, text: String::new() }
    }

    pub fn line(&self) -> String {
        match &self.question {
            Question::Generation { .. } => format!("Go to generation: {}", self.text),
            Question::FileName { suggestion } => format!("Save as [{suggestion}]: {}", self.text),
            Question::Replace(path) => format!("{} exists. Replace it? (y/n) ", path.display()),
        }
    }

    pub fn press(mut self, Key(code, modifiers): Key) -> Answer {
        if let Question::Replace(path) = self.question {
            let yes = matches!(code, KeyCode::Char('y' | 'Y'));
            return if yes { Answer::Request(Request::Save(path)) } else { Answer::Dropped(Some("Not saved.".into())) };
        }
        match (code, modifiers == KeyModifiers::CONTROL) {
            (KeyCode::Enter, _) => return self.submit(),
            (KeyCode::Esc, _) => return Answer::Dropped(None),
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => drop(self.text.pop()),
            (KeyCode::Char('u'), true) => self.text.clear(),
            (KeyCode::Char(c), false) => self.text.push(c),
            _ => {}
        }
        Answer::Pending(self)
    }

    fn submit(self) -> Answer {
        let text = self.text.trim();
        match self.question {
            Question::Generation { .. } if text.is_empty() => Answer::Dropped(None),
            Question::Generation { first } => match hashlife_io::parse_count(text) {
                Ok(generation) if generation >= first => Answer::Request(Request::Seek(Seek::To(generation))),
                Ok(_) => Answer::Dropped(Some(format!("The pattern starts at generation {}.", short(&first)))),
                Err(error) => Answer::Dropped(Some(error.to_string())),
            },
            Question::FileName { suggestion } => {
                let in_home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
                let path = in_home.unwrap_or_else(|| if text.is_empty() { &suggestion } else { text }.into());
                match path.exists() {
                    true => Answer::Pending(Self::new(Question::Replace(path))),
                    false => Answer::Request(Request::Save(path)),
                }
            }
            Question::Replace(_) => Answer::Dropped(None),
        }
    }
}
