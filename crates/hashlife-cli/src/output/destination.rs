//! Where a result is to be written: a file, or standard output. A reader that has gone, as in `| head`, is no failure.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hashlife_io::{Format, PatternFile, Writer};

use crate::process::stdio::unless_closed;
use crate::process::{Failure, Result, Status, stdio};

/// A place for a pattern, which looked writable before the work began.
pub struct Destination {
    /// `None` is standard output.
    path: Option<PathBuf>,
    pub writer: Writer,
}

impl Destination {
    /// Without a `format`, the extension decides, and `-` (standard output) or another stream gets RLE.
    pub fn new(path: &Path, format: Option<Format>) -> Result<Self> {
        if is_stdout(path) {
            return Ok(Self { path: None, writer: Writer::new(format.unwrap_or(Format::Rle)) });
        }
        let writer = match (format, Writer::for_path(path)) {
            (Some(format), _) => {
                Writer::new(format).gzip(path.extension().is_some_and(|end| end.eq_ignore_ascii_case("gz")))
            }
            (None, Err(_)) if hashlife_io::is_stream(path) => Writer::new(Format::Rle),
            (None, by_name) => by_name?,
        };
        check_writable(path)?;
        Ok(Self { path: Some(path.to_owned()), writer })
    }

    pub fn is_stdout(&self) -> bool {
        self.path.is_none()
    }

    /// Writes the pattern, and tells the user what the format has lost.
    pub fn write(&self, file: &PatternFile) -> Result<()> {
        let written = match &self.path {
            Some(path) => self.writer.write_file(path, file),
            None => self.writer.write(file, io::stdout().lock()),
        };
        unless_closed(written.map(|warnings| warnings.iter().for_each(stdio::warning)))
    }

    /// Writes the result of a run. If that fails, the work is kept in a new macrocell file, which holds any pattern.
    pub fn write_or_keep(&self, file: &PatternFile) -> Result<()> {
        let Err(failure) = self.write(file) else { return Ok(()) };
        let path = self.path.as_deref().filter(|path| !hashlife_io::is_stream(path)).unwrap_or(Path::new("result"));
        let path = if path.extension().is_some_and(|end| end == "gz") { &path.with_extension("") } else { path };
        // The folder may be what failed.
        let kept = keep(path, "mc", file).or_else(|error| keep(path.file_name().ok_or(error)?.as_ref(), "mc", file));
        let outcome = match kept {
            Ok(path) => format!("the result is kept in {}", path.display()),
            Err(error) => format!("nor could the result be kept as a macrocell file: {}", error.message),
        };
        Err(Failure { status: Status::BadInput, message: format!("{}\n{outcome}", failure.message) })
    }
}

/// Writes the first of `NAME.EXTENSION`, `NAME.2.EXTENSION` and so on that does not exist.
pub fn keep(beside: &Path, extension: &str, file: &PatternFile) -> Result<PathBuf> {
    let mut number = 1;
    loop {
        let path =
            beside.with_extension(if number == 1 { extension.to_owned() } else { format!("{number}.{extension}") });
        match Writer::for_path(&path)?.write_new_file(&path, file) {
            Err(hashlife_io::Error::Io { source, .. }) if source.kind() == io::ErrorKind::AlreadyExists => number += 1,
            written => {
                written?.iter().for_each(stdio::warning);
                return Ok(path);
            }
        }
    }
}

/// Whether a path is `-`.
pub fn is_stdout(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Finds now, and not after a long run, that `path` cannot be created or replaced.
pub fn check_writable(path: &Path) -> Result<()> {
    if is_stdout(path) { Ok(()) } else { Ok(hashlife_io::check_writable(path)?) }
}

/// Replaces a file with `bytes`, or prints them for `-`.
pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<()> {
    match is_stdout(path) {
        true => stdio::print_bytes(bytes),
        false => unless_closed(hashlife_io::write_atomically(path, |file| file.write_all(bytes))),
    }
}

/// A file for rows that are written as they come.
pub fn stream(path: &Path) -> Result<Box<dyn Write + Send>> {
    if hashlife_io::is_stream(path) {
        return Ok(Box::new(stdio::Pipe(hashlife_io::create_streamed(path)?)));
    }
    check_writable(path)?;
    Ok(Box::new(WholeRows { file: hashlife_io::create_streamed(path)?, written: 0, whole: 0, failure: None }))
}

/// A file that is cut back to its last whole line when a write fails, and takes nothing after that.
struct WholeRows {
    file: File,
    /// The bytes so far, and those up to the end of the last line.
    written: u64,
    whole: u64,
    failure: Option<io::ErrorKind>,
}

impl Write for WholeRows {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.failure.map_or(Ok(()), Err)?;
        let count = self.file.write(bytes).inspect_err(|error| {
            if error.kind() != io::ErrorKind::Interrupted {
                self.failure = Some(error.kind());
                let _ = self.file.set_len(self.whole);
            }
        })?;
        if let Some(end) = bytes[..count].iter().rposition(|&byte| byte == b'\n') {
            self.whole = self.written + end as u64 + 1;
        }
        self.written += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
