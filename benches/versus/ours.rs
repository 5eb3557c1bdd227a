//! Builds and runs our own binary, and checks its answer.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::Result;
use crate::cases::Case;
use crate::options::{Options, Variant};
use crate::process::{self, Measurement};

/// How to run `hashlife`.
#[derive(Clone)]
pub struct Settings {
    pub binary: Option<PathBuf>,
    pub threads: usize,
    pub engine: Option<String>,
    pub kernel: Option<String>,
    pub memory: Option<u64>,
    pub timeout: f64,
}

impl From<&Options> for Settings {
    fn from(options: &Options) -> Self {
        Self {
            binary: None,
            threads: options.threads,
            engine: options.engine.clone(),
            kernel: options.kernel.clone(),
            memory: options.memory,
            timeout: options.timeout,
        }
    }
}

impl Settings {
    pub fn with(mut self, variant: &Variant) -> Self {
        match variant.clone() {
            Variant::Threads(threads) => self.threads = threads,
            Variant::Engine(engine) => self.engine = Some(engine),
            Variant::BestEngine => {}
            Variant::Kernel(kernel) => self.kernel = Some(kernel),
            Variant::Memory(bytes) => self.memory = Some(bytes),
            Variant::Binary(path) => self.binary = Some(path),
        }
        self
    }
}

/// A finished run and its report.
pub struct Run {
    pub measurement: Measurement,
    pub rule: String,
    pub generation: String,
    pub population: String,
    /// The population is the list's known one, so a peer that differs is the one that is wrong.
    pub is_confirmed: bool,
    pub digest: String,
    /// The engine in use at the end.
    pub engine: String,
}

impl Run {
    /// Fails if the list knows another population.
    pub fn confirmed(self, case: &Case) -> Result<Self> {
        match &case.population {
            Some(known) if *known != self.population => {
                Err(format!("WRONG: population {}, expected {known}", self.population).into())
            }
            known => Ok(Self { is_confirmed: known.is_some(), ..self }),
        }
    }
}

/// Our binary.
pub struct Hashlife {
    binary: PathBuf,
    rules: PathBuf,
    repeats: u32,
}

impl Hashlife {
    pub fn new(options: &Options) -> Result<Self> {
        let binary = options.binary.clone().map_or_else(build, Ok)?;
        Ok(Self { binary, rules: options.golly.join("Rules"), repeats: options.repeats })
    }

    /// For each of `lineup`, the quickest of the repeats, with the highest peak of memory. They take turns, so that a
    /// change in the machine's speed favours none.
    pub fn best_of_each(&self, case: &Case, lineup: &[Settings]) -> Result<Vec<Run>> {
        let mut runs = lineup.iter().map(|settings| self.once(case, settings)).collect::<Result<Vec<_>>>()?;
        for _ in 1..self.repeats {
            for (best, settings) in runs.iter_mut().zip(lineup) {
                let again = self.once(case, settings)?;
                if again.digest != best.digest {
                    return Err(format!("WRONG: digest {}, then {}", best.digest, again.digest).into());
                }
                best.measurement.seconds = best.measurement.seconds.min(again.measurement.seconds);
                best.measurement.peak = best.measurement.peak.max(again.measurement.peak);
            }
        }
        Ok(runs)
    }

    pub fn once(&self, case: &Case, settings: &Settings) -> Result<Run> {
        let mut command = self.command(settings.binary.as_deref(), "run", case);
        command.args(["--gens", &case.generations, "--threads", &settings.threads.to_string(), "--json", "--stats"]);
        command.args(settings.engine.iter().flat_map(|engine| ["--engine", engine]));
        command.args(settings.kernel.iter().flat_map(|kernel| ["--kernel", kernel]));
        command.args(settings.memory.map(|bytes| format!("--memory={bytes}B")));
        let finished = process::measure(&mut command, settings.timeout)?.ok_or("hashlife ran out of time")?;
        if !finished.status.success() {
            return Err(format!("hashlife failed ({}): {}", finished.status, finished.complaint()).into());
        }
        let report: Value = serde_json::from_str(&finished.stdout)?;
        let field = |pointer| match report.pointer(pointer).and_then(Value::as_str) {
            Some(text) => Ok(text.to_owned()),
            None => Err(format!("hashlife's report has no {pointer}")),
        };
        Ok(Run {
            measurement: finished.measurement,
            rule: field("/rule")?,
            generation: field("/generation")?,
            population: field("/population")?,
            is_confirmed: false,
            digest: field("/digest")?,
            engine: field("/stats/engine")?,
        })
    }

    /// Writes the case's pattern as a plain macrocell file, which every peer can read.
    pub fn convert(&self, case: &Case, out: &Path) -> Result<()> {
        let output = self.command(None, "convert", case).arg(out).output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).trim().into());
        }
        Ok(())
    }

    fn command(&self, binary: Option<&Path>, subcommand: &str, case: &Case) -> Command {
        let mut command = Command::new(binary.unwrap_or(&self.binary));
        command.arg(subcommand).arg(&case.file);
        if self.rules.is_dir() {
            command.arg("--rule-dir").arg(&self.rules);
        }
        command.args(case.rule.iter().flat_map(|rule| ["--rule", rule]));
        command
    }
}

/// Builds the binary as `cargo install` would, and returns its path.
fn build() -> Result<PathBuf> {
    let output = Command::new(env!("CARGO"))
        .args(["build", "--release", "--package", "hashlife-cli", "--message-format", "json-render-diagnostics"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .stderr(Stdio::inherit())
        .output()?;
    let messages =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>().map_while(|line| line.ok());
    let binary = messages.filter_map(|message| message["executable"].as_str().map(PathBuf::from)).last();
    Ok(binary.filter(|_| output.status.success()).ok_or("hashlife did not build")?)
}
