//! Runs the binary in a directory of its own.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{self, Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const GLIDER: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

/// Seeds explodes from this and never repeats itself, so no engine gets it to a far generation.
pub const ENDLESS: &str = "x = 5, y = 4, rule = B2/S\n2o2bo$bobo$o2b2o$b2obo!\n";

/// A temporary working directory.
/// The second folder is for the state that the command keeps.
pub struct Shell(TempDir, pub TempDir);

/// What a finished command left.
#[derive(Debug)]
pub struct Output {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Shell {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap(), TempDir::new().unwrap())
    }

    pub fn with_file(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in the directory, sorted.
    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `hashlife` with the words of `line` as its arguments, and all three streams piped.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_hashlife"));
        command.args(line.split_whitespace());
        command
    }

    /// Runs a line of `sh`, in which `$HASHLIFE` is the binary.
    #[cfg(unix)]
    pub fn script(&self, line: &str) -> Output {
        finish(self.program("sh").args(["-c", line]).env("HASHLIFE", env!("CARGO_BIN_EXE_hashlife")).spawn().unwrap())
    }

    pub fn spawn(&self, line: &str) -> Child {
        self.command(line).spawn().unwrap()
    }

    pub fn run(&self, line: &str) -> Output {
        finish(self.spawn(line))
    }

    pub fn run_with_input(&self, line: &str, input: &str) -> Output {
        let mut child = self.spawn(line);
        let mut stdin = child.stdin.take().unwrap();
        thread::scope(|scope| {
            // The command may rightly end before it has read everything.
            scope.spawn(move || stdin.write_all(input.as_bytes()));
            finish(child)
        })
    }

    /// The report of a command that has to succeed.
    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --json")).exits(0).json()
    }

    fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.env("XDG_STATE_HOME", self.1.path());
        command
    }
}

impl Output {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{self:#?}");
        self
    }

    /// Asserts that standard error has `text` in it.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "expected {text:?} in {self:#?}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:#?}"))
    }

    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// Closes a child's standard input and waits for it to end.
pub fn finish(child: Child) -> Output {
    let process::Output { status, stdout, stderr } = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Output { status: status.code(), stdout: text(stdout), stderr: text(stderr) }
}

/// Waits until a running child has made `condition` true. The deadline only keeps a broken test from hanging.
#[track_caller]
pub fn wait_until(child: &mut Child, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !condition() {
        if Instant::now() > deadline || child.try_wait().unwrap().is_some() {
            let _ = child.kill();
            panic!("the command ended, or hung, before it got there");
        }
        thread::sleep(Duration::from_millis(2));
    }
}

/// Sends a child a signal such as `INT`.
#[cfg(unix)]
pub fn signal(child: &Child, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success());
}

/// A JSON field that holds an integer, as a string.
#[track_caller]
pub fn integer(field: &Value) -> i128 {
    field.as_str().and_then(|digits| digits.parse().ok()).unwrap_or_else(|| panic!("{field} is not an integer"))
}

/// A report's x, y, width and height.
#[track_caller]
pub fn bounds(report: &Value) -> [i128; 4] {
    ["x", "y", "width", "height"].map(|name| integer(&report["bounds"][name]))
}
