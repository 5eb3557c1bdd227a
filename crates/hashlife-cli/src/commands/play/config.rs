//! The player's config file.
//!
//! An option in it is parsed as the flag of the same name, so the two cannot differ in what they accept.

use std::ffi::OsString;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{env, error};

use clap::{Args, Command, FromArgMatches};
use etcetera::BaseStrategy;
use hashlife_view::player::{Keys, Theme};
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::options::Options;
use crate::process::{Failure, Result};

const LARGEST_FILE: u64 = 1 << 20;
const THEME_KEYS: [&str; 5] = ["base", "alive", "dead", "alive-color", "dead-color"];

type TomlKey<'a> = Spanned<DeString<'a>>;

pub struct Config {
    pub pattern: Option<OsString>,
    pub options: Options,
    pub themes: Vec<Theme>,
    pub keys: Keys,
}

impl Config {
    /// Reads the file that was named, or else the user's own if there is one.
    pub fn load(named: Option<&Path>) -> Result<Self> {
        let path = named.map(Path::to_owned).or_else(|| usual_path().filter(|path| path.exists()));
        let text = match &path {
            Some(path) => read(path).map_err(|error| Failure::new(error).context(path.display()))?,
            None => String::new(),
        };
        ConfigFile { path: &path.unwrap_or_default(), text: &text }.parse()
    }
}

fn usual_path() -> Option<PathBuf> {
    // Windows has no XDG folders of its own, but the variable counts there too.
    let named = env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let folder = named.or_else(|| Some(etcetera::choose_base_strategy().ok()?.config_dir()))?;
    Some(folder.join("hashlife").join("config.toml"))
}

fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64 > LARGEST_FILE {
        return Err(io::Error::other("too large for a config file"));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(io::Error::other("not UTF-8 text")),
    }
}

/// The file's name and text, for errors that say where.
struct ConfigFile<'a> {
    path: &'a Path,
    text: &'a str,
}

impl ConfigFile<'_> {
    fn parse(&self) -> Result<Config> {
        let table =
            DeTable::parse(self.text).map_err(|error| self.error(error.span().unwrap_or(0..0), error.message()))?;
        let mut flags = Options::augment_args(Command::new("play").no_binary_name(true).disable_help_flag(true));
        let (mut pattern, mut themes, mut keys, mut words) = (None, Vec::new(), Keys::default(), Vec::new());
        // The theme is checked last, because it may be one of the file's own.
        let mut theme = None;
        for (key, value) in table.get_ref() {
            let value = value.get_ref();
            match key.get_ref().replace('_', "-").as_str() {
                "pattern" => pattern = Some(self.pattern(&self.scalar(key, value)?)),
                "themes" => {
                    for (name, fields) in self.table(key, value)? {
                        themes.push(self.theme(name, self.table(name, fields.get_ref())?)?);
                    }
                }
                "keys" => {
                    for (action, names) in self.table(key, value)? {
                        let bound =
                            keys.bind(&action.get_ref().replace('_', "-"), &self.list(action, names.get_ref())?);
                        keys = bound.map_err(|error| self.error(action.span(), error))?;
                    }
                }
                name => {
                    words.extend(self.flag(&mut flags, key, name, value)?);
                    if name == "theme" {
                        theme = Some((key.span(), self.scalar(key, value)?));
                    }
                }
            }
        }
        if let Some((span, name)) = theme {
            Theme::find(&name, &themes).map_err(|error| self.error(span, error))?;
        }
        let options = flags.try_get_matches_from(words).and_then(|matches| Options::from_arg_matches(&matches));
        let mut options = options.map_err(|error| Failure::new(cause(&error)).context(self.path.display()))?;
        options.input.rule_dir = options.input.rule_dir.iter().map(|folder| self.beside(folder)).collect();
        Ok(Config { pattern, options, themes, keys })
    }

    /// An option as words of a command line, which `flags` accepts.
    fn flag(&self, flags: &mut Command, key: &TomlKey, name: &str, value: &DeValue) -> Result<Vec<String>> {
        if !flags.get_arguments().any(|flag| flag.get_long() == Some(name)) {
            let known = flags.get_arguments().filter_map(|flag| flag.get_long());
            return Err(self.unknown(key, ["pattern"].into_iter().chain(known).chain(["themes", "keys"])));
        }
        let values = if name == "rule-dir" { self.list(key, value)? } else { vec![self.scalar(key, value)?] };
        let words: Vec<_> = values.iter().map(|value| format!("--{name}={value}")).collect();
        let wrong =
            |cause: String| self.error(key.span(), format_args!("`{name}` cannot be {:?}: {cause}", values.join(", ")));
        flags.try_get_matches_from_mut(&words).map_err(|error| wrong(cause(&error)))?;
        if matches!(name, "alive" | "dead") {
            Theme::named("box")?.glyphs(Some(&values[0]), None).map_err(|error| self.error(key.span(), error))?;
        }
        Ok(words)
    }

    fn theme(&self, name: &TomlKey, fields: &DeTable) -> Result<Theme> {
        let mut values: [Option<String>; THEME_KEYS.len()] = Default::default();
        for (key, value) in fields {
            let spelling = key.get_ref().replace('_', "-").replace("colour", "color");
            let index = THEME_KEYS.iter().position(|known| *known == spelling);
            values[index.ok_or_else(|| self.unknown(key, THEME_KEYS))?] = Some(self.scalar(key, value.get_ref())?);
        }
        let [base, alive, dead, alive_color, dead_color] = values.each_ref().map(Option::as_deref);
        // A table named after a built-in theme adjusts it.
        let base = base.map_or_else(|| Theme::named(name.get_ref()).or_else(|_| Theme::named("box")), Theme::named);
        let theme = base.and_then(|base| base.glyphs(alive, dead)?.colors(alive_color, dead_color));
        Ok(theme.map_err(|error| self.error(name.span(), error))?.renamed(name.get_ref()))
    }

    /// A file beside the config file, unless there is none and the text could be a built-in name or an apgcode.
    fn pattern(&self, text: &str) -> OsString {
        let path = self.beside(Path::new(text));
        let is_a_name = !text.contains(['/', '\\', '.']) || hashlife_io::builtin(text).is_some();
        if is_a_name && !path.is_file() { text.into() } else { path.into() }
    }

    fn beside(&self, path: &Path) -> PathBuf {
        let in_home = path.strip_prefix("~").ok().and_then(|rest| Some(env::home_dir()?.join(rest)));
        in_home.unwrap_or_else(|| self.path.with_file_name("").join(path))
    }

    fn scalar(&self, key: &TomlKey, value: &DeValue) -> Result<String> {
        match value {
            DeValue::String(text) => Ok(text.to_string()),
            DeValue::Integer(n) => {
                Ok(i128::from_str_radix(n.as_str(), n.radix()).map_or_else(|_| n.to_string(), |n| n.to_string()))
            }
            DeValue::Float(number) => Ok(number.as_str().to_owned()),
            DeValue::Boolean(truth) => Ok(truth.to_string()),
            _ => Err(self.error(key.span(), format_args!("`{}` takes one text, number or boolean", key.get_ref()))),
        }
    }

    fn list(&self, key: &TomlKey, value: &DeValue) -> Result<Vec<String>> {
        match value {
            DeValue::Array(items) => items.iter().map(|item| self.scalar(key, item.get_ref())).collect(),
            _ => Ok(vec![self.scalar(key, value)?]),
        }
    }

    fn table<'v, 't>(&self, key: &TomlKey, value: &'v DeValue<'t>) -> Result<&'v DeTable<'t>> {
        value.as_table().ok_or_else(|| self.error(key.span(), format_args!("`{}` must be a table", key.get_ref())))
    }

    fn unknown<'k>(&self, key: &TomlKey, known: impl IntoIterator<Item = &'k str>) -> Failure {
        let known = Vec::from_iter(known).join(", ");
        self.error(key.span(), format_args!("unknown key `{}`; the keys are {known}", key.get_ref()))
    }

    fn error(&self, span: Range<usize>, cause: impl Display) -> Failure {
        let line = self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1;
        Failure::new(format_args!("{}: line {line}: {cause}", self.path.display()))
    }
}

/// What clap found wrong, without its advice about the command line.
fn cause(error: &clap::Error) -> String {
    match (error::Error::source(error), error.get(clap::error::ContextKind::ValidValue)) {
        (Some(source), _) => source.to_string(),
        (None, Some(choices)) => format!("expected one of {choices}"),
        (None, None) => error.kind().to_string(),
    }
}
