//! What a pattern file holds, whatever its format.

use hashlife_core::{BigUint, Pattern, Rule};

use crate::{Format, Warning};

/// A pattern with all that a file says about it. The rule is that of the pattern's universe.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PatternFile {
    /// The cells.
    pub pattern: Pattern,
    /// The generation that the cells are at.
    pub generation: BigUint,
    /// The name, author and comments.
    pub metadata: Metadata,
    /// The format that was read. Writers ignore it.
    pub format: Format,
    /// What the reader had to assume. Writers ignore it.
    pub warnings: Vec<Warning>,
}

impl PatternFile {
    /// A pattern at generation 0, with no name.
    pub fn new(pattern: Pattern) -> PatternFile {
        let (generation, metadata, warnings) = Default::default();
        PatternFile { pattern, generation, metadata, format: Format::Rle, warnings }
    }

    /// The same, but written with its rule's table if it has one, so that it opens without the rule's file.
    #[must_use]
    pub fn carrying_its_rule(mut self) -> PatternFile {
        self.metadata.carries_rule = true;
        self
    }

    /// The rule's table, if a file has to hold it: it came with the pattern, or its name alone means a built-in rule.
    pub(crate) fn table_to_carry(&self) -> Option<&str> {
        let rule = self.pattern.universe().rule();
        rule.rule_file().filter(|_| self.metadata.carries_rule || rule.to_string().parse::<Rule>().is_ok())
    }
}

/// The text of a pattern file that is meant for people. Readers leave out control characters other than tabs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Metadata {
    /// The pattern's name.
    pub name: Option<String>,
    /// Who found or built it.
    pub author: Option<String>,
    /// The comments, a line each.
    pub comments: Vec<String>,
    /// Whether the file held its rule's table, which a converted file must then hold too if it is to run.
    pub(crate) carries_rule: bool,
}

impl Metadata {
    pub(crate) fn has_text(&self) -> bool {
        self.name.is_some() || self.author.is_some() || !self.comments.is_empty()
    }
}
