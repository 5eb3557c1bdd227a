//! Checkpoints: macrocell files with one comment, the mark, that says which run they belong to.
//!
//! ```text
//! #C hashlife-checkpoint version=1 rule=B3/S23 origin=DIGEST@GENERATION cells=DIGEST
//! ```
//!
//! `origin` is the pattern that the run began with, and `cells` the one in the file, which shows any damage. A rule
//! from a `.rule` file adds `table=HASH`, and a run with `--until` adds `until=CONDITION`.
//! The file on disk is always whole, and one run at a time may have it.

use std::io;
use std::path::{Path, PathBuf};

use hashlife_core::{BigUint, Pattern, Rule};
use hashlife_io::{FileLock, Format, Metadata, PatternFile, Reader, Writer};
use twox_hash::XxHash3_128;

use crate::output::destination::{check_writable, is_stdout};
use crate::process::{Failure, Result, stdio};

const MARK: &str = "hashlife-checkpoint ";

/// A checkpoint's file, which no other run can have while this lives.
pub struct CheckpointFile {
    path: PathBuf,
    writer: Writer,
    _lock: FileLock,
}

impl CheckpointFile {
    pub fn take(path: &Path) -> Result<Self> {
        let name = path.display();
        let gzip = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("gz"));
        if is_stdout(path) || Writer::for_path(path).is_ok_and(|writer| writer.format() != Format::Macrocell) {
            return Err(Failure::usage(format_args!("{name}: a checkpoint is a macrocell file; name it like run.mc")));
        }
        if hashlife_io::is_stream(path) {
            return Err(refusal(path, "is not a regular file"));
        }
        let lock = FileLock::take(path)?.ok_or_else(|| refusal(path, "is in use by another run"))?;
        if !lock.is_enforced() {
            stdio::warning(format_args!("{name} is on a file system without locks; start no second run on it"));
        }
        check_writable(path)?;
        Ok(Self { path: path.to_owned(), writer: Writer::new(Format::Macrocell).gzip(gzip), _lock: lock })
    }
}

fn refusal(path: &Path, reason: impl std::fmt::Display) -> Failure {
    Failure::new(format_args!("{} {reason}, and was left alone; name another --checkpoint", path.display()))
}

/// The checkpoint of one run.
pub struct Checkpoint {
    locked: CheckpointFile,
    /// The mark's fields that are the same throughout the run, each with what it means if a file's differs.
    identity: [(&'static str, Option<String>, &'static str); 5],
    metadata: Metadata,
}

/// Whether a comment is a checkpoint's mark, which is true of no other file.
pub fn is_mark(comment: &str) -> bool {
    comment.starts_with(MARK)
}

impl Checkpoint {
    /// The checkpoint of a run that begins with `origin` and, if there is one, looks for a condition.
    pub fn new(locked: CheckpointFile, origin: &PatternFile, until: Option<String>) -> Self {
        let rule = origin.pattern.universe().rule();
        let identity = [
            ("version", Some("1".to_owned()), "was written by a later release"),
            ("rule", Some(rule.to_string().replace(char::is_whitespace, "_")), "is a checkpoint in another rule"),
            ("table", table_hash(rule), "was made with a different rule file of the same name"),
            (
                "origin",
                Some(format!("{}@{}", origin.pattern.digest(), origin.generation)),
                "is a checkpoint of another pattern",
            ),
            ("until", until, "is a checkpoint of a run with another --until"),
        ];
        Self { locked, identity, metadata: origin.metadata.clone() }
    }

    pub fn path(&self) -> &Path {
        &self.locked.path
    }

    /// Reads what an earlier run saved, if anything, into the universe of `origin`.
    pub fn resume(&self, origin: &Pattern) -> Result<Option<PatternFile>> {
        match self.path().metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Failure::from(error).context(self.path().display())),
            // Scripts make their files with `mktemp`.
            Ok(found) if found.len() == 0 => Ok(None),
            Ok(_) => self.read(origin).map(Some),
        }
    }

    fn read(&self, origin: &Pattern) -> Result<PatternFile> {
        let universe = origin.universe();
        // The rule is forced, so that a checkpoint in another one is told by its mark.
        let reader = Reader::new().universe(universe).rule(universe.rule().to_string());
        let file = reader.read_file(self.path()).map_err(|error| Failure::from(error).context("cannot resume"))?;
        let mark = file.metadata.comments.iter().find_map(|comment| comment.strip_prefix(MARK));
        let mark = mark.ok_or_else(|| self.refusal("is not a checkpoint"))?;
        let field = |name: &str| mark.split(' ').find_map(|field| field.strip_prefix(name)?.strip_prefix('='));
        if let Some((.., meaning)) = self.identity.iter().find(|(name, ours, _)| field(name) != ours.as_deref()) {
            return Err(self.refusal(meaning));
        }
        if field("cells") != Some(&file.pattern.digest().to_string()) {
            return Err(self.refusal("is damaged: its cells are not the ones that were saved"));
        }
        Ok(file)
    }

    /// An error that says why the file cannot serve.
    pub fn refusal(&self, reason: impl std::fmt::Display) -> Failure {
        refusal(self.path(), reason)
    }

    /// Replaces the checkpoint, or fails and leaves the last one as it was.
    pub fn save(&self, pattern: &Pattern, generation: BigUint) -> Result<()> {
        let mut file = PatternFile::new(pattern.clone());
        file.generation = generation;
        file.metadata = self.metadata.clone();
        let fields = self.identity.iter().filter_map(|(name, value, _)| Some(format!("{name}={} ", value.as_ref()?)));
        file.metadata.comments.insert(0, format!("{MARK}{}cells={}", String::from_iter(fields), pattern.digest()));
        let saved = self.locked.writer.write_file(self.path(), &file);
        saved.map(drop).map_err(|error| Failure::new(format_args!("cannot save the checkpoint {error}")))
    }
}

/// Tells apart rules that only their files define. Line ends, indentation and blank lines do not count.
fn table_hash(rule: &Rule) -> Option<String> {
    let built_in = rule.to_string().parse::<Rule>().is_ok_and(|named| named == *rule);
    let lines = rule.rule_file().filter(|_| !built_in)?.lines().map(str::trim);
    let text: Vec<&str> = lines.filter(|line| !line.is_empty()).collect();
    Some(format!("{:032x}", XxHash3_128::oneshot(text.join("\n").as_bytes())))
}
