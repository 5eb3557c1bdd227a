//! Finds the table of a rule that has a name: after an RLE's cells, or in a file of the rule's name.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use hashlife_core::{Rule, RuleError, default_memory_limit};

use super::ReadOptions;
use crate::base::{Location, NO_RULE, quoted};
use crate::input::{Scanner, as_text, bare, strip_prefix_any_case};
use crate::{Error, Result, is_same_file};

const MAX_RULE_FILE: usize = 64 << 20;

/// Extensions in order of preference. Golly's older `.table` and `.tree` files are one bare section of a `.rule` file.
const KINDS: [(&str, Option<&str>); 3] = [("rule", None), ("table", Some("@TABLE")), ("tree", Some("@TREE"))];

/// The name that a `@RULE` line gives.
pub(crate) fn heading(line: &str) -> Option<&str> {
    strip_prefix_any_case(line, "@RULE").map(|rest| rest.split_whitespace().next().unwrap_or(""))
}

/// The rule `name`, if `text`, which starts at `place`, holds its table.
pub(crate) fn trailing(name: &str, text: &[u8], place: Location, options: &ReadOptions) -> Result<Option<Rule>> {
    let mut headings = memchr::memchr_iter(b'@', text).filter_map(|at| {
        let line = text[at..].split(|&byte| byte == b'\n').next().filter(|_| text[at + 1..].starts_with(b"RULE"))?;
        let before = text[..at].iter().rfind(|byte| !b" \t".contains(byte));
        matches!(before, None | Some(b'\n' | b'!' | b']' | 0xa0)).then(|| (at, as_text(line)))
    });
    let named = |line: &str| heading(bare(line)).is_some_and(|found| found.eq_ignore_ascii_case(name));
    let Some((start, _)) = headings.find(|(_, line)| named(line)) else { return Ok(None) };
    let end = headings.next().map_or(text.len(), |(at, _)| at);
    let definition = as_text(&text[start..end]);
    let end = ["[/code]", "[/CODE]", "\n```"].iter().filter_map(|closer| definition.find(closer)).min();
    let definition = Some(&definition[..end.unwrap_or(definition.len())]).filter(|text| has_transitions(text));
    definition.map(|definition| parse(definition, place.after(&text[..start]).line as i64 - 1, options)).transpose()
}

/// Whether a `.rule` file defines its rule. Many hold only colours and icons for one that is defined elsewhere.
fn has_transitions(text: &str) -> bool {
    text.lines().any(|line| ["@TABLE", "@TREE"].iter().any(|section| bare(line).starts_with(section)))
}

/// Where a rule was looked for in vain.
pub(crate) struct Missing {
    name: String,
    folders: Vec<PathBuf>,
    /// A file of the rule's name that does not define it.
    passed_over: Option<PathBuf>,
}

impl Missing {
    pub(crate) fn into_error(self) -> Error {
        let describe = |folder: &PathBuf| {
            format!("{}{}", folder.display(), if folder.is_dir() { "" } else { " (no such folder)" })
        };
        let searched = match (self.passed_over, self.folders.iter().map(describe).collect::<Vec<_>>().join(" or ")) {
            (Some(path), places) => {
                format!("{} has no @TABLE or @TREE section, and no other file in {places} defines it", path.display())
            }
            (None, places) if places.is_empty() => "no folder was given to look for its .rule file".to_owned(),
            (None, places) => format!("there is no {}.rule in {places}", self.name),
        };
        let similar = Rule::similar_names(&self.name).join(" or ");
        let hint = if similar.is_empty() { similar } else { format!("; did you mean {similar}?") };
        Error::invalid(format!("{NO_RULE} {} is built in, and {searched}{hint}", quoted(&self.name)))
    }
}

/// The rule `name` from the first file in `folders` that defines it. `built_in` is what it means without one.
pub(crate) fn find(
    name: &str,
    folders: &[&Path],
    built_in: Option<&Rule>,
    options: &ReadOptions,
) -> Result<Result<Rule, Missing>> {
    let folders = folders.iter().map(|&path| if path == Path::new("") { Path::new(".") } else { path }.to_owned());
    let mut missing = Missing { name: name.to_owned(), folders: folders.collect(), passed_over: None };
    let usual_name = built_in.map(|rule| rule.with_grid(Default::default()).to_string());
    for folder in &missing.folders {
        for (extension, section) in KINDS {
            let exact = |name: &str| Some(folder.join(format!("{name}.{extension}"))).filter(|path| path.is_file());
            // To list a collection's folder for each of its patterns would take far longer than to read them.
            let found = exact(name).or_else(|| match usual_name.as_deref() {
                Some(usual) => exact(usual).filter(|_| usual.eq_ignore_ascii_case(name)),
                None => in_any_case(folder, &format!("{name}.{extension}")),
            });
            let Some(path) = found else { continue };
            match read(&path, name, section, options).map_err(|error| error.in_file(&path.to_string_lossy()))? {
                Some(rule) => return Ok(Ok(rule)),
                None => missing.passed_over = Some(path),
            }
        }
    }
    Ok(Err(missing))
}

/// Patterns made on Windows and macOS name their rule in whatever case.
fn in_any_case(folder: &Path, file_name: &str) -> Option<PathBuf> {
    let entries =
        fs::read_dir(folder).ok()?.flatten().filter(|entry| entry.file_name().eq_ignore_ascii_case(file_name));
    entries.map(|entry| entry.path()).filter(|path| path.is_file()).min()
}

/// The rule in a file, whatever its name, if `path` has the extension of a rule file.
pub(crate) fn open(path: &Path, options: &ReadOptions) -> Option<Result<Rule>> {
    let section = section_of(path)?;
    let rule = text_of(path, options)
        .and_then(|text| parse_file(&text, &path.file_stem().unwrap_or_default().to_string_lossy(), section, options));
    Some(rule.map_err(|error| error.in_file(&path.to_string_lossy())))
}

/// The rule in a stream that has the contents of the file `name`.
pub(crate) fn from_stream(stream: impl Read, name: &Path, options: &ReadOptions) -> Result<Rule> {
    parse_file(
        &whole_text(stream)?,
        &name.file_stem().unwrap_or_default().to_string_lossy(),
        section_of(name).flatten(),
        options,
    )
}

/// The bare section that a rule file with this name is, if any. `None` if it is no rule file.
fn section_of(path: &Path) -> Option<Option<&'static str>> {
    KINDS.iter().find(|(kind, _)| path.extension().is_some_and(|end| end.eq_ignore_ascii_case(kind))).map(|kind| kind.1)
}

fn read(path: &Path, name: &str, section: Option<&str>, options: &ReadOptions) -> Result<Option<Rule>> {
    let text = text_of(path, options)?;
    if section.is_none() && !has_transitions(&text) {
        return Ok(None);
    }
    let rule = parse_file(&text, name, section, options)?;
    if !rule.to_string().eq_ignore_ascii_case(name) {
        return Err(Error::invalid(format!("its @RULE line names {rule}, not {name}")));
    }
    Ok(Some(rule))
}

/// A whole `.rule` file, or the bare `section` of the rule `name`.
fn parse_file(text: &str, name: &str, section: Option<&str>, options: &ReadOptions) -> Result<Rule> {
    match section {
        None => parse(text, 0, options),
        Some(section) => parse(&format!("@RULE {name}\n{section}\n{text}"), -2, options),
    }
}

fn text_of(path: &Path, options: &ReadOptions) -> Result<String> {
    if let Some(output) = options.outputs.iter().find(|output| is_same_file(path, output)) {
        return Err(Error::invalid(format!("writing {} would overwrite this rule file", output.display())));
    }
    whole_text(File::open(path)?)
}

fn whole_text(stream: impl Read) -> Result<String> {
    match Scanner::new(stream)?.sample(MAX_RULE_FILE)? {
        (bytes, true) => Ok(as_text(bytes).into_owned()),
        _ => Err(Error::invalid("the rule file is larger than 64 MiB")),
    }
}

fn parse(text: &str, lines_before: i64, options: &ReadOptions) -> Result<Rule> {
    Rule::from_rule_file_within(text, options.memory_limit.unwrap_or_else(default_memory_limit)).map_err(|error| {
        match error {
            RuleError::Limit(error) => error.into(),
            RuleError::File { line, cause, .. } => {
                let line = Some((line as i64 + lines_before).max(1) as u64);
                Error::Invalid { name: String::new(), line, column: None, cause }
            }
            other => Error::invalid(other.to_string()),
        }
    })
}
