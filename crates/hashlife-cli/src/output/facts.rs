//! What `run` and `info` say about a pattern, as JSON for programs and as a table for people.

use std::fmt::Display;

use hashlife_core::{BigUint, Pattern, Rect};
use serde_json::{Map, Value, json};

use hashlife_view::numbers::grouped;
use hashlife_view::report::Table;

/// The most columns and rows that `--show` draws.
const LARGEST_PICTURE: usize = 200;

/// Facts, each in both forms, so that the two cannot drift apart.
#[derive(Default)]
pub struct Facts {
    pub json: Map<String, Value>,
    pub table: Table,
    /// Text that follows the table.
    footer: String,
}

impl Facts {
    /// Adds a fact. In the table, the key's underscores become spaces.
    pub fn add(&mut self, key: &str, value: impl Into<Value>, text: impl Display) {
        self.json.insert(key.to_owned(), value.into());
        self.table.push(key.replace('_', " "), text);
    }

    /// Adds a fact that reads the same in both forms.
    pub fn add_text(&mut self, key: &str, text: impl Display) {
        self.add(key, text.to_string(), text);
    }

    /// Adds an integer, which in JSON is a string because readers round big numbers.
    pub fn add_count(&mut self, key: &str, count: &impl Display) {
        let digits = count.to_string();
        self.add(key, digits.as_str(), grouped(&digits));
    }

    pub fn add_bounds(&mut self, bounds: Option<&Rect>) {
        let Some(rect) = bounds else { return self.add("bounds", Value::Null, "none") };
        let parts: [&dyn Display; 4] = [rect.x(), rect.y(), rect.width(), rect.height()];
        let [x, y, width, height] = parts.map(ToString::to_string);
        let text = format!("{} × {} at ({}, {})", grouped(&width), grouped(&height), grouped(&x), grouped(&y));
        self.add("bounds", json!({ "x": x, "y": y, "width": width, "height": height }), text);
    }

    /// Adds the facts that every report on a pattern has.
    pub fn add_pattern(&mut self, pattern: &Pattern, generation: &BigUint) {
        self.add_text("rule", pattern.universe().rule());
        self.add_count("generation", generation);
        self.add_count("population", &pattern.population());
        if pattern.background() != 0 {
            let state = pattern.background();
            self.add("background", state.to_string(), format_args!("state {state}; the population is the other cells"));
        }
        self.add_bounds(pattern.bounds().as_ref());
        self.add_text("digest", pattern.digest());
    }

    /// Adds the cells as rows of text, or `null` if there are too many to look at.
    pub fn add_picture(&mut self, pattern: &Pattern) {
        let picture = hashlife_view::to_text(pattern, LARGEST_PICTURE, LARGEST_PICTURE);
        self.footer = match picture.as_deref() {
            Some("") => String::new(),
            Some(rows) => format!("\n{rows}"),
            None => "\nToo large to show as text; `hashlife render` draws any size.\n".to_owned(),
        };
        self.json.insert("picture".to_owned(), picture.into());
    }

    /// The report in the form that `--json` chooses, with its last line ended.
    pub fn render(self, json: bool) -> String {
        if json { format!("{}\n", Value::from(self.json)) } else { self.table.to_string() + &self.footer }
    }
}
