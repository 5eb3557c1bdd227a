//! Where results go, and in which form: files, facts about a pattern, lines of JSON and the progress bar.

pub mod batch;
pub mod destination;
mod facts;
mod progress;

use hashlife_io::printable;

pub use destination::Destination;
pub use facts::Facts;
pub use progress::Bar;

/// Text as one CSV field that a spreadsheet will not take for a formula.
pub fn csv_text(text: &str) -> String {
    let guard = if text.starts_with(['=', '+', '-', '@', '\t']) { "'" } else { "" };
    let text = format!("{guard}{}", printable(text));
    if text.contains([',', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}
