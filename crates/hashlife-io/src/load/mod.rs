//! What a parser gathers on its way to the cells, and the step from the rule's text to a universe.
//! The cells themselves go on a `canvas`.

mod canvas;
mod options;
pub(crate) mod rule_files;

use std::path::Path;

use hashlife_core::{BigUint, Pattern, Rule, RuleError};

use crate::base::Location;
use crate::input::{Scanner, is_blank, strip_prefix_any_case, tagged};
use crate::{Error, Format, Metadata, PatternFile, Result, Warning};
pub(crate) use canvas::{Anchor, Canvas, LoadTarget, MAX_FAR_BITS, Scatter};
pub(crate) use options::ReadOptions;

/// The most memory that a file's comments may take.
const MAX_COMMENTS: usize = 4 << 20;
/// How far ahead a rule's table is looked for.
const MAX_LOOK_AHEAD: u64 = 64 << 20;

/// One file being read.
pub(crate) struct Load<'a> {
    options: &'a ReadOptions,
    folder: Option<&'a Path>,
    pub(crate) generation: BigUint,
    pub(crate) metadata: Metadata,
    warnings: Vec<Warning>,
    rule: Option<(String, Location)>,
    /// A rule whose table could not be looked for after the cells, because they are too long.
    unsought: Option<String>,
    comment_bytes: usize,
}

impl<'a> Load<'a> {
    pub(crate) fn new(options: &'a ReadOptions, folder: Option<&'a Path>) -> Load<'a> {
        let (generation, metadata, warnings) = Default::default();
        Load { options, folder, generation, metadata, warnings, rule: None, unsought: None, comment_bytes: 0 }
    }

    pub(crate) fn into_file(mut self, pattern: Pattern, format: Format) -> PatternFile {
        let Metadata { name, author, comments, .. } = &self.metadata;
        if name.iter().chain(author).chain(comments).any(|text| text.contains(char::REPLACEMENT_CHARACTER)) {
            self.assume("letters of the comments that are not UTF-8 are lost; save the file as UTF-8 to keep them");
        }
        let Load { generation, metadata, warnings, .. } = self;
        PatternFile { pattern: pattern.at_generation(&generation), generation, metadata, format, warnings }
    }

    pub(crate) fn assume(&mut self, text: impl Into<String>) {
        let warning = Warning::Assumed(text.into());
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Notes the rule that the file names. The last one wins.
    pub(crate) fn set_rule(&mut self, text: &str, place: Location) {
        if !text.is_empty() {
            self.rule = Some((text.to_owned(), place));
        }
    }

    pub(crate) fn comment(&mut self, text: &str) {
        if self.comment_bytes <= MAX_COMMENTS {
            self.comment_bytes += text.len() + 2 * size_of::<String>();
            self.metadata.comments.push(without_controls(text));
            if self.comment_bytes > MAX_COMMENTS {
                self.assume("the comments beyond the first 4 MiB are left out");
            }
        }
    }

    /// Takes a comment that may be `Name: ...` or `Author: ...`.
    pub(crate) fn labelled_comment(&mut self, text: &str) {
        let value = |label| strip_prefix_any_case(text.trim_start(), label).map(str::trim);
        self.name_author_or(value("name:"), value("author:"), text);
    }

    /// Takes a line that starts with `#`: a name, an author or a comment.
    pub(crate) fn hash_comment(&mut self, line: &str) {
        let value = |short, long| {
            let spaced = tagged(line, short).filter(|_| line[2..].starts_with(is_blank));
            spaced.or_else(|| tagged(line, long)?.strip_prefix(':').map(str::trim))
        };
        self.name_author_or(value("N", "name"), value("O", "author"), untagged(line));
    }

    fn name_author_or(&mut self, name: Option<&str>, author: Option<&str>, comment: &str) {
        match (name, author) {
            (Some(""), _) | (_, Some("")) => {}
            (Some(name), _) if self.metadata.name.is_none() => self.metadata.name = Some(without_controls(name)),
            (_, Some(author)) if self.metadata.author.is_none() => {
                self.metadata.author = Some(without_controls(author))
            }
            _ => self.comment(comment),
        }
    }

    /// Whether the file or the caller has named a rule.
    pub(crate) fn has_rule(&self) -> bool {
        self.rule.is_some() || self.is_overridden()
    }

    /// Whether the file's own rule is not the one that will run.
    pub(crate) fn is_overridden(&self) -> bool {
        self.options.rule.is_some()
    }

    /// Settles the rule and the universe. `rest` is the remainder of an RLE file, which may hold the rule's table.
    pub(crate) fn target(&mut self, rest: Option<&mut Scanner<'_>>) -> Result<LoadTarget> {
        let (options, named) = (self.options, self.rule.take());
        let rule = match (&options.rule, &named, &options.universe) {
            (Some(text), _, Some(universe)) if *text == universe.rule().to_string() => universe.rule().clone(),
            (Some(text), ..) => self.chosen_rule(text, rest)?,
            (None, Some((text, place)), ..) => self.find_rule(text, rest).map_err(|error| error.at(*place))?,
            (None, None, Some(universe)) => universe.rule().clone(),
            (None, None, None) => Rule::default(),
        };
        let only_live = rule.states() == 2 && self.is_overridden() && named.as_ref().is_some_and(|n| has_history(&n.0));
        let place = named.map(|(_, place)| place).filter(|_| !self.is_overridden());
        let universe = match &options.universe {
            None => options.new_universe(rule)?,
            Some(universe) if *universe.rule() == rule => universe.clone(),
            Some(universe) => {
                let error = Error::invalid(format!("the rule is {rule}, not {}", universe.rule()));
                return Err(place.into_iter().fold(error, Error::at));
            }
        };
        Ok(LoadTarget::new(universe, only_live, place))
    }

    /// A rule that the caller gave. Unlike one that a file names, it may be the path of a rule file.
    pub(crate) fn chosen_rule(&mut self, text: &str, rest: Option<&mut Scanner<'_>>) -> Result<Rule> {
        rule_files::open(Path::new(text), self.options).unwrap_or_else(|| self.find_rule(text, rest))
    }

    /// A table in the file or beside it wins over a built-in name. Nothing wins over a rule string.
    fn find_rule(&mut self, text: &str, rest: Option<&mut Scanner<'_>>) -> Result<Rule> {
        let parsed = text.parse::<Rule>();
        let explain = |error: RuleError| Error::invalid(error.to_string());
        let (name, suffix) = text.split_once(':').map_or((text.trim(), ""), |(name, suffix)| (name.trim(), suffix));
        let grid = match format!("B3/S23:{suffix}").parse::<Rule>() {
            Ok(life) if Rule::is_name(name) => life.grid(),
            _ => return parsed.map_err(explain),
        };
        if let Some(rule) = self.options.universe.as_ref().map(|universe| universe.rule())
            && rule.rule_file().is_some()
            && rule.with_grid(Default::default()).to_string().eq_ignore_ascii_case(name)
        {
            return Ok(rule.with_grid(grid));
        }
        if let Some(rule) = rest.map(|source| self.carried(name, source)).transpose()?.flatten() {
            return Ok(rule.with_grid(grid));
        }
        if let Some(rule) = self.options.known_rules.iter().rfind(|rule| rule.to_string().eq_ignore_ascii_case(name)) {
            return Ok(rule.with_grid(grid));
        }
        let yields = parsed.is_err() || Rule::yields_to_files(name);
        let rule_dirs = self.options.rule_dirs.iter().map(AsRef::as_ref).filter(|_| yields);
        let folders: Vec<_> = self.folder.into_iter().chain(rule_dirs).collect();
        match (rule_files::find(name, &folders, parsed.as_ref().ok(), self.options)?, parsed) {
            (Ok(rule), _) => Ok(rule.with_grid(grid)),
            (Err(missing), Err(RuleError::UnknownName { .. })) => Err(missing.into_error()),
            (Err(_), parsed) => parsed.map_err(explain),
        }
    }

    /// The rule `name`, if its table follows the cells in `source`.
    fn carried(&mut self, name: &str, source: &mut Scanner<'_>) -> Result<Option<Rule>> {
        let length = self.options.memory_limit.map_or(MAX_LOOK_AHEAD, |limit| MAX_LOOK_AHEAD.min(limit / 32));
        let place = source.place();
        let (text, true) = source.sample(length as usize)? else {
            self.unsought = Some(name.to_owned());
            return Ok(None);
        };
        let rule = rule_files::trailing(name, text, place, self.options)?;
        self.metadata.carries_rule = rule.is_some();
        Ok(rule)
    }

    /// Fails if `line` starts the rule's table, and another definition had to be taken before it came into view.
    pub(crate) fn check_table_was_seen(&self, line: &str) -> Result<()> {
        match self.unsought.as_deref().zip(rule_files::heading(line)) {
            Some((name, found)) if name.eq_ignore_ascii_case(found) => Err(Error::invalid(format!(
                "the file is too large to carry its rule's table; move that to {name}.rule beside it"
            ))),
            _ => Ok(()),
        }
    }
}

/// The text of a `#` comment, with its own indentation.
pub(crate) fn untagged(line: &str) -> &str {
    let body = &line[1..];
    let text = match body.as_bytes() {
        [b'C' | b'D' | b'c' | b'd' | b'N' | b'O'] | [b'C' | b'D' | b'c' | b'd' | b'N' | b'O', b' ' | b'\t', ..] => {
            &body[1..]
        }
        _ => body,
    };
    text.strip_prefix(' ').unwrap_or(text)
}

/// Whether the odd states of the rule with this name are alive, and the even ones only marks.
fn has_history(rule: &str) -> bool {
    let name = rule.split(':').next().unwrap_or(rule).trim().to_ascii_lowercase();
    name.ends_with("history") || name.ends_with("super")
}

fn without_controls(text: &str) -> String {
    text.trim_end().replace(|c: char| c.is_control() && c != '\t', "")
}
