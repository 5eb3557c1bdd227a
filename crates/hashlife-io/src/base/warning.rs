//! What a user should be told about a file that was read or written all the same.

use std::fmt;

use super::text::spelled_out;
use crate::Format;

/// Something that a format lost, or that a reader had to decide. Its `Display` is a whole message, safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// The format does not keep where the pattern is.
    PositionLost(Format),
    /// The format does not keep the generation.
    GenerationLost(Format),
    /// The format does not keep the rule.
    RuleLost(Format),
    /// The rule was defined inside the file that was read, or has a built-in rule's name, and
    /// this format keeps only its name.
    RuleDefinitionLost(Format),
    /// The format does not keep the name, the author or the comments.
    MetadataLost(Format),
    /// The file is exact, but its coordinates do not fit the 32 bits in which Golly reads this format.
    BeyondGolly(Format),
    /// No file has this name, so the built-in pattern was read.
    Builtin(String),
    /// The input could be read in more than one way, or part of it was left out. The text says what was done.
    Assumed(String),
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lost = |what, format: &Format| write!(f, "{} does not keep {what}; .rle and .mc do", format.title());
        match self {
            Warning::PositionLost(format) => lost("the position", format),
            Warning::GenerationLost(format) => lost("the generation", format),
            Warning::RuleLost(format) => lost("the rule", format),
            Warning::MetadataLost(format) => lost("the name, author and comments", format),
            Warning::RuleDefinitionLost(format) => {
                write!(
                    f,
                    "{} does not keep the rule's definition; use .rle, or save it as a .rule file",
                    format.title()
                )
            }
            Warning::BeyondGolly(format) => {
                write!(
                    f,
                    "Golly reads {} with 32-bit coordinates, and these are larger; use .mc for it",
                    format.title()
                )
            }
            Warning::Builtin(name) => write!(f, "there is no file {}; using the built-in pattern", spelled_out(name)),
            Warning::Assumed(text) => f.write_str(&spelled_out(text)),
        }
    }
}
