//! Why some text is not a rule that we run.

use super::Grid;

/// A rule string or rule file that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// A name that is not built in. It may be that of a `.rule` file: see [`Rule::from_rule_file`](super::Rule).
    #[error("no rule is named {}{}", quoted(name), suggestion(name))]
    #[non_exhaustive]
    UnknownName {
        /// The name without its grid suffix: letters, digits and punctuation, but never a path.
        name: String,
        /// The grid that the suffix asked for.
        grid: Grid,
    },
    /// A rule of a known family that this engine does not run.
    #[error("rule {}: {family} rules are not supported", quoted(rule))]
    #[non_exhaustive]
    Unsupported {
        /// The rule as it was written.
        rule: String,
        /// The family's name.
        family: &'static str,
    },
    /// A malformed rule string.
    #[error("invalid rule {}: {cause}", quoted(rule))]
    #[non_exhaustive]
    Invalid {
        /// The rule as it was written.
        rule: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A fault in a rule file.
    #[error("line {line}: {cause}")]
    #[non_exhaustive]
    File {
        /// The line of the fault, counted from 1.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// A rule file that may be sound, but needs more memory than it was given.
    #[error(transparent)]
    Limit(crate::Error),
}

impl RuleError {
    pub(super) fn invalid(rule: &str, cause: impl Into<String>) -> Self {
        Self::Invalid { rule: rule.to_owned(), cause: cause.into() }
    }

    pub(super) fn unsupported(rule: &str, family: &'static str) -> Self {
        Self::Unsupported { rule: rule.to_owned(), family }
    }

    pub(super) fn at(line: usize, cause: impl Into<String>) -> Self {
        Self::File { line, cause: cause.into() }
    }
}

/// The end of a message about an unknown name.
pub(super) fn suggestion(name: &str) -> String {
    match super::aliases::similar(name).join(" or ") {
        names if names.is_empty() => names,
        names => format!("; did you mean {names}?"),
    }
}

/// A user's text as a message shows it: escaped, and cut short if it is long.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(120) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
