//! The form of every report for people.

use std::fmt::{self, Display};

use hashlife_core::Stop;
use hashlife_io::printable;

/// Labelled lines, which print with their values aligned. Values may be anybody's text.
#[derive(Default)]
pub struct Table(pub(crate) Vec<(String, String)>);

impl Table {
    /// A table without rows.
    pub fn new() -> Self {
        Self::default()
    }

    /// The table with one more row.
    pub fn row(mut self, label: impl Display, value: impl Display) -> Self {
        self.push(label, value);
        self
    }

    /// Adds a row.
    pub fn push(&mut self, label: impl Display, value: impl Display) {
        self.0.push((label.to_string(), value.to_string()));
    }

    /// Adds a row for each value, the first of them labelled. An `Option` gives one row or none.
    pub fn list(&mut self, label: &str, values: impl IntoIterator<Item: Display>) {
        values.into_iter().enumerate().for_each(|(row, value)| self.push(if row == 0 { label } else { "" }, value));
    }

    /// Adds the rows of another table.
    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Says why the work ended, unless it was done.
    pub fn stop(&mut self, stop: Stop) {
        self.list("stop", (stop != Stop::Done).then(|| stop.name()));
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let width = self.0.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0);
        for (label, value) in &self.0 {
            writeln!(f, "{}", printable(format!("{label:width$}  {value}").trim_end()))?;
        }
        Ok(())
    }
}
