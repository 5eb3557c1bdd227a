//! The groups of flags that several subcommands take, and what they set up.

mod device;
pub mod values;

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};
use hashlife_analysis::Control;
use hashlife_core::{BigUint, Budget, Engine, InstructionSet, Rule, Universe, UniverseBuilder};
use hashlife_io::{Format, PatternFile, Reader};
use hashlife_view::numbers::grouped;

pub use device::DeviceChoice;

use crate::process::{Failure, Result, files, interrupt, memory, stdio};

/// The name of standard input in messages.
pub const STDIN: &str = "standard input";

const KERNELS: [(&str, InstructionSet); 4] = [
    ("portable", InstructionSet::Portable),
    ("avx2", InstructionSet::Avx2),
    ("avx512", InstructionSet::Avx512),
    ("neon", InstructionSet::Neon),
];

/// An instruction set as `--kernel` spells it.
pub fn kernel_name(kernel: InstructionSet) -> &'static str {
    KERNELS.iter().find(|entry| entry.1 == kernel).map_or("other", |entry| entry.0)
}

/// A parser for the names in `table`, which help and completions can list.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    table: &[(&'static str, T)],
) -> impl TypedValueParser<Value = T> + use<T> {
    let table = table.to_vec();
    PossibleValuesParser::new(table.iter().map(|entry| entry.0))
        .try_map(move |name| table.iter().find(|entry| entry.0 == name).map(|entry| entry.1).ok_or("unknown name"))
}

/// How to read patterns.
#[derive(Args, Clone)]
#[command(about = None, long_about = None)]
pub struct Input {
    /// Use this rule and not the file's, such as B36/S23, 345/2/4 or B3/S23:T100,100
    #[arg(long, help_heading = "Input")]
    pub rule: Option<String>,
    /// Look for .rule files here, as well as beside the pattern
    #[arg(long, value_name = "DIR", help_heading = "Input")]
    pub rule_dir: Vec<PathBuf>,
    /// Read this format, such as csv-list or csv-grid, and not the one that the content suggests
    #[arg(long, value_name = "FORMAT", help_heading = "Input", hide_short_help = true)]
    pub input_format: Option<Format>,
    #[command(flatten)]
    pub resources: Resources,
}

impl Input {
    /// Reads a PATTERN argument, and passes the reader's warnings on to the user.
    pub fn load(&self, pattern: &OsStr) -> Result<PatternFile> {
        load(&self.reader()?, pattern)
    }

    /// A reader with all the flags applied.
    pub fn reader(&self) -> Result<Reader> {
        self.reader_among(1)
    }

    /// A reader for one of `count` patterns that are open at once, each with a share of the memory.
    pub fn reader_among(&self, count: usize) -> Result<Reader> {
        let mut reader = self.rule_finder()?;
        reader = reader.memory_limit(self.resources.engine_memory()? / count as u64).threads(self.resources.threads());
        reader = self.resources.kernel.into_iter().fold(reader, Reader::instruction_set);
        reader = self.rule.iter().fold(reader, Reader::rule);
        Ok(self.input_format.into_iter().fold(reader, Reader::format))
    }

    /// The rule that `--rule` names.
    pub fn rule(&self) -> Result<Option<Rule>> {
        self.rule.as_ref().map(|rule| Ok(self.rule_finder()?.find_rule(rule)?)).transpose()
    }

    fn rule_finder(&self) -> Result<Reader> {
        match self.rule_dir.iter().find(|dir| !dir.is_dir()) {
            Some(dir) => Err(Failure::new(format_args!("--rule-dir {}: no such directory", dir.display()))),
            None => {
                let reader = files::outputs().iter().fold(Reader::new(), Reader::output);
                Ok(self.rule_dir.iter().fold(reader.memory_limit(self.resources.engine_memory()?), Reader::rule_dir))
            }
        }
    }
}

/// Reads a PATTERN argument with `reader`, and passes its warnings on to the user.
pub fn load(reader: &Reader, pattern: &OsStr) -> Result<PatternFile> {
    let file = if pattern == "-" { reader.read(stdin().lock(), STDIN)? } else { reader.open(pattern)? };
    file.warnings.iter().for_each(stdio::warning);
    Ok(file)
}

/// What to call each pattern: its `--label`, or its name without folders and extensions, or else as it was given if
/// that would make two alike.
pub fn labels(patterns: &[OsString], given: &[String]) -> Result<Vec<String>> {
    if given.len() > patterns.len() {
        return Err(Failure::usage("there is a --label for more patterns than were given"));
    }
    let short: Vec<_> = patterns.iter().map(|pattern| hashlife_view::short_name(Path::new(pattern))).collect();
    let name = |(pattern, name): (&OsString, &String)| match short.iter().filter(|other| *other == name).count() {
        1 => name.clone(),
        _ => pattern.to_string_lossy().into_owned(),
    };
    Ok(given.iter().cloned().chain(patterns.iter().zip(&short).map(name).skip(given.len())).collect())
}

/// Standard input, with a word to a user who might not know why nothing happens.
pub fn stdin() -> io::Stdin {
    if io::stdin().is_terminal() {
        stdio::note("reading from the keyboard; paste the text and press Ctrl-D");
    }
    io::stdin()
}

/// What the engine may use.
#[derive(Args, Clone)]
#[command(about = None, long_about = None)]
pub struct Resources {
    /// Threads to use [default: the cores we may use]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024), help_heading = "Engine")]
    pub threads: Option<u16>,
    /// Limit on the whole process, such as 500M or 4G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = values::size, help_heading = "Engine")]
    pub memory: Option<u64>,
    /// Force an instruction set [default: the best that the CPU has]
    #[arg(long, value_parser = one_of(&KERNELS), help_heading = "Engine", hide_short_help = true)]
    pub kernel: Option<InstructionSet>,
}

impl Resources {
    /// The number of threads, with the default applied.
    pub fn threads(&self) -> usize {
        self.threads.map_or_else(|| thread::available_parallelism().map_or(1, usize::from), usize::from)
    }

    /// The limit on the whole process, with the default applied.
    pub fn memory(&self) -> u64 {
        self.memory.unwrap_or_else(memory::default_limit)
    }

    /// The bytes that all universes together may use.
    pub fn engine_memory(&self) -> Result<u64> {
        memory::fit_allocator(self.memory());
        memory::engine_share(self.memory()).map_err(Failure::usage)
    }

    /// A universe with all of the threads and the memory.
    pub fn universe(&self, rule: Rule) -> Result<Universe> {
        let builder = Universe::builder(rule).memory_limit(self.engine_memory()?).threads(self.threads());
        Ok(self.kernel.into_iter().fold(builder, UniverseBuilder::instruction_set).build()?)
    }
}

/// How to step, and for how long.
#[derive(Args, Clone)]
#[command(about = None, long_about = None)]
pub struct Limits {
    /// The algorithm; auto measures the pattern and switches as it goes
    #[arg(long, default_value = "auto", value_parser = one_of(&Engine::ALL.map(|engine| (engine.name(), engine))), help_heading = "Engine")]
    pub engine: Engine,
    /// Stop after this long, such as 90s or 2h, and report how far it got
    #[arg(long, value_name = "TIME", value_parser = values::duration, help_heading = "Engine")]
    time_limit: Option<Duration>,
}

impl Limits {
    /// The time limit and Ctrl-C. The time counts from now.
    pub fn budget(&self) -> Budget {
        self.time_limit.into_iter().fold(interrupt::budget(), Budget::time_limit)
    }

    /// What an analysis needs to use the engine, within `budget`.
    pub fn control(&self, budget: Budget) -> Control {
        Control::new().engine(self.engine).budget(budget)
    }
}

/// How far to advance.
#[derive(Args, Clone)]
#[command(about = None, long_about = None)]
pub struct TargetGeneration {
    /// Advance by N generations, such as 1000, 2^40, 1e12 or 30*2^40+7
    #[arg(short, long, value_name = "N", value_parser = values::count, allow_negative_numbers = true)]
    pub gens: Option<BigUint>,
    /// Advance to generation N; a file may say which generation it is at
    #[arg(long, value_name = "N", value_parser = values::count, allow_negative_numbers = true, conflicts_with = "gens")]
    pub to: Option<BigUint>,
}

impl TargetGeneration {
    /// The generations to go for a pattern at generation `from`, if either flag was given.
    pub fn distance(&self, from: &BigUint) -> Result<Option<BigUint>> {
        Ok(self.to.as_ref().map(|to| generations_between(from, to)).transpose()?.or_else(|| self.gens.clone()))
    }
}

/// The way from a pattern's generation to one that the user has named.
pub fn generations_between(from: &BigUint, to: &BigUint) -> Result<BigUint> {
    if to < from {
        let (to, from) = (grouped(to), grouped(from));
        return Err(Failure::new(format_args!("generation {to} is already past: the pattern is at generation {from}")));
    }
    Ok(to - from)
}
