//! Patterns to and from files, text and pickles.

use std::path::PathBuf;

use hashlife_core::RuleError::UnknownName;
use hashlife_core::{BigUint, Rule};
use hashlife_io::{Format, PatternFile, Reader, Warning, Writer};
use pyo3::prelude::*;

use crate::blocking::blocking;
use crate::error::{PatternWarning, Result, invalid};
use crate::pattern::Pattern;
use crate::universe::{Home, RuleArg, StoredRule, bad_rule, default_memory, restore_rule, store_rule};
use crate::values::Int;

/// A pattern as it is pickled: its rule, and a macrocell file.
type StoredPattern = (StoredRule, Vec<u8>);

/// Reads into the universe that was asked for, or else into the shared one of whatever rule the file turns out to have.
fn open(
    py: Python<'_>,
    rule: Option<RuleArg>,
    folders: &[PathBuf],
    format: Option<&str>,
    read: impl FnOnce(&Reader) -> hashlife_io::Result<PatternFile> + Send,
) -> Result<(Pattern, PatternFile)> {
    let mut reader = folders.iter().fold(Reader::new(), Reader::rule_dir).memory_limit(default_memory(py)?);
    if let Some(format) = format {
        reader = reader.format(parse_format(format)?);
    }
    let is_unknown =
        matches!(&rule, Some(RuleArg::Name(name)) if matches!(name.parse::<Rule>(), Err(UnknownName { .. })));
    let home = match rule {
        None => None,
        Some(RuleArg::Universe(home)) => Some(home),
        // The reader may yet find a rule of this name beside the file, or inside it.
        Some(RuleArg::Name(name)) if Rule::is_name(name.split(':').next().unwrap_or_default().trim()) => {
            reader = reader.rule(name);
            None
        }
        name => Some(RuleArg::home(py, name)?),
    };
    if let Some(home) = &home {
        reader = reader.universe(&home.engine).rule(home.engine.rule().to_string());
    }
    let file = blocking(py, |_| match read(&reader) {
        // A fault in the file has a line, so this one is in the name.
        Err(error @ hashlife_io::Error::Invalid { line: None, .. }) if is_unknown => Err(bad_rule(error)),
        file => Ok(file?),
    })?;
    let home = home.map_or_else(|| Home::shared_like(py, file.pattern.universe()), Ok)?;
    let value = blocking(py, |_| Ok(file.pattern.to_universe(&home.engine)?))?;
    warn(py, &file.warnings)?;
    let mut pattern = Pattern::in_home(&home, value);
    pattern.name.clone_from(&file.metadata.name);
    Ok((pattern, file))
}

/// [`open`] for what can be read twice. A new universe costs more than reading a small pattern, and most patterns
/// are in Life, so that rule's universe is tried first.
pub fn open_text(
    py: Python<'_>,
    rule: Option<RuleArg>,
    folders: &[PathBuf],
    format: Option<&str>,
    read: impl Fn(&Reader) -> hashlife_io::Result<PatternFile> + Send,
) -> Result<(Pattern, PatternFile)> {
    let life = if rule.is_none() { Home::existing(&Rule::default()) } else { None };
    open(py, rule, folders, format, move |reader| {
        let in_life = life.and_then(|home| read(&reader.clone().universe(&home.engine)).ok());
        in_life.map_or_else(|| read(reader), Ok)
    })
}

fn open_named(
    py: Python<'_>,
    source: PathBuf,
    rule: Option<RuleArg>,
    folders: &[PathBuf],
    format: Option<&str>,
) -> Result<(Pattern, PatternFile)> {
    match source.to_str() {
        Some("-") => open(py, rule, folders, format, |reader| reader.read(std::io::stdin().lock(), "standard input")),
        Some(text) if text.trim_end().contains('\n') => {
            open_text(py, rule, folders, format, |reader| reader.read_text(text))
        }
        _ if source.exists() => open(py, rule, folders, format, |reader| reader.open(&source)),
        _ => open_text(py, rule, folders, format, |reader| reader.open(&source)),
    }
}

fn warn(py: Python<'_>, warnings: &[Warning]) -> PyResult<()> {
    warnings.iter().try_for_each(|warning| {
        py.import("warnings")?.call_method1("warn", (warning.to_string(), py.get_type::<PatternWarning>())).map(drop)
    })
}

fn parse_format(name: &str) -> Result<Format> {
    name.parse().map_err(|error: hashlife_io::Error| invalid(error.to_string()))
}

/// The pattern in a file of any format, or the built-in pattern, apgcode or RLE that `source` is. "-" is standard input.
///
/// `rule`, a name or a Universe, takes the place of the file's own. `rule_dirs` are searched for `.rule` files.
/// `format` settles a file that could be read in two ways. `read` also gives the file's generation and comments.
#[pyfunction]
#[pyo3(signature = (source, rule=None, *, rule_dirs=Vec::new(), format=None))]
pub fn load(
    py: Python<'_>,
    source: PathBuf,
    rule: Option<RuleArg>,
    rule_dirs: Vec<PathBuf>,
    format: Option<&str>,
) -> Result<Pattern> {
    Ok(open_named(py, source, rule, &rule_dirs, format)?.0)
}

/// As `load`, but gives a PatternFile: the pattern with its generation, name, author, comments and format.
#[pyfunction]
#[pyo3(signature = (source, rule=None, *, rule_dirs=Vec::new(), format=None))]
pub fn read<'py>(
    py: Python<'py>,
    source: PathBuf,
    rule: Option<RuleArg>,
    rule_dirs: Vec<PathBuf>,
    format: Option<&str>,
) -> Result<Bound<'py, PyAny>> {
    let (pattern, PatternFile { generation, metadata, format, .. }) = open_named(py, source, rule, &rule_dirs, format)?;
    let fields = (pattern, generation, metadata.name, metadata.author, metadata.comments, format.name());
    Ok(py.import("hashlife._values")?.call_method1("PatternFile", fields)?)
}

/// The names of the built-in patterns, which `load` takes.
#[pyfunction]
pub fn builtin_names() -> Vec<&'static str> {
    hashlife_io::builtins().iter().map(|builtin| builtin.name()).collect()
}

impl Pattern {
    /// A file tells an alternating background by its generation, so by default that is 0 or 1, whichever fits.
    pub fn file(&self, generation: Option<Int>) -> Result<PatternFile> {
        let mut file = PatternFile::new(self.value.clone());
        let fits = |generation: &BigUint| self.value.at_generation(generation) == self.value;
        file.generation = match generation {
            Some(generation) => generation.count("a generation")?,
            None => u8::from(!fits(&BigUint::ZERO)).into(),
        };
        if !fits(&file.generation) {
            return Err(invalid("the pattern's background is that of the other parity of generation"));
        }
        Ok(file)
    }
}

#[pymethods]
impl Pattern {
    /// Writes a file in the format that its extension names, gzipped if it ends in .gz.
    ///
    /// Only .mc holds patterns of any size. What a format cannot keep is told by a PatternWarning.
    #[pyo3(signature = (path, *, generation=None, name=None, author=None, comments=Vec::new()))]
    fn save(
        &self,
        py: Python<'_>,
        path: PathBuf,
        generation: Option<Int>,
        name: Option<String>,
        author: Option<String>,
        comments: Vec<String>,
    ) -> Result<()> {
        let mut file = self.file(generation)?;
        (file.metadata.name, file.metadata.author, file.metadata.comments) = (name, author, comments);
        Ok(warn(py, &blocking(py, |_| Ok(hashlife_io::write_file(&path, &file)?))?)?)
    }

    /// The text of a pattern file, which `Pattern(text)` reads.
    #[pyo3(signature = (format="rle", *, generation=None))]
    fn to_text(&self, py: Python<'_>, format: &str, generation: Option<Int>) -> Result<String> {
        let (writer, file, mut text) = (Writer::new(parse_format(format)?), self.file(generation)?, Vec::new());
        warn(py, &blocking(py, |_| Ok(writer.write(&file, &mut text)?))?)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<(Bound<'py, PyAny>, StoredPattern)> {
        let (file, mut macrocell) = (self.file(None)?, Vec::new());
        blocking(py, |_| Ok(Writer::new(Format::Macrocell).write(&file, &mut macrocell)?))?;
        let parts = (store_rule(self.home.engine.rule()), macrocell);
        Ok((py.import("hashlife._native")?.getattr("unpickle_pattern")?, parts))
    }
}

/// Pickles name this function, so its name and arguments are fixed for ever.
#[pyfunction]
pub fn unpickle_pattern(py: Python<'_>, rule: StoredRule, macrocell: &[u8]) -> Result<Pattern> {
    let home = RuleArg::Universe(Home::shared(py, &restore_rule(&rule)?)?);
    Ok(open(py, Some(home), &[], None, |reader| reader.read(macrocell, "a pickled pattern"))?.0)
}
