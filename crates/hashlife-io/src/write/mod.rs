//! The way out: whether a format can hold a pattern, what it would lose, and the writing itself.

mod lock;
mod save;

use std::io::{self, BufWriter, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use hashlife_core::{BigInt, BigUint, Budget, Pattern, Rect, Rule};

use crate::formats::rows::Raster;
use crate::formats::{csv, life, macrocell, plaintext, rle};
use crate::load::MAX_FAR_BITS;
use crate::{Error, Format, PatternFile, Result, Warning, apgcode};
pub use lock::FileLock;
use save::write_new;
pub use save::{abandon_save, check_writable, create_streamed, write_atomically};

/// The most cells that a format other than macrocell is asked to list.
const MAX_CELLS: u64 = 200_000_000;
/// The most places, and the longest row, of a format that has a place for every cell.
const MAX_AREA: u64 = 1_000_000_000;
const MAX_WIDTH: u64 = 1_000_000;

/// Writes a file in the format that its extension names, and says what that format loses. See [`Writer::write_file`].
pub fn write_file(path: impl AsRef<Path>, file: &PatternFile) -> Result<Vec<Warning>> {
    Writer::for_path(&path)?.write_file(path, file)
}

/// Writes patterns in one format.
///
/// A pattern that the format cannot hold, or that would take it too long to list, is refused before a byte is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Writer {
    format: Format,
    gzip: bool,
}

impl Writer {
    /// A writer of this format, without compression.
    pub fn new(format: Format) -> Writer {
        Writer { format, gzip: false }
    }

    /// The writer that a file name asks for by its extension, which may be followed by `.gz`.
    pub fn for_path(path: impl AsRef<Path>) -> Result<Writer> {
        let path = path.as_ref();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let unpacked = name.strip_suffix(".gz");
        match Format::of_file_name(unpacked.unwrap_or(&name)).filter(|format| format.is_writable()) {
            Some(format) => Ok(Writer { format, gzip: unpacked.is_some() }),
            None => Err(Error::unwritable(format!(
                "{}: the name must end in .rle, .mc, .cells, .lex, .lif, .life, .csv, .grid.csv or .apgcode, \
                 with or without .gz",
                path.display()
            ))),
        }
    }

    /// Sets whether the output is gzipped.
    pub fn gzip(self, gzip: bool) -> Writer {
        Writer { gzip, ..self }
    }

    /// The format that it writes.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Writes to a stream, which needs no buffer of its own, and says what the format loses.
    pub fn write(&self, file: &PatternFile, mut out: impl Write) -> Result<Vec<Warning>> {
        let plan = Plan::new(self.format, file)?;
        self.pack(&plan, &mut out)?;
        Ok(plan.losses())
    }

    /// Writes a file, and says what the format loses.
    ///
    /// It goes to a temporary file that is synced and then renamed, so a failure never damages an existing file.
    pub fn write_file(&self, path: impl AsRef<Path>, file: &PatternFile) -> Result<Vec<Warning>> {
        let plan = Plan::new(self.format, file)?;
        write_atomically(path, |out| self.pack(&plan, out))?;
        Ok(plan.losses())
    }

    /// As [`Writer::write_file`], but fails with [`io::ErrorKind::AlreadyExists`] rather than replace a file.
    pub fn write_new_file(&self, path: impl AsRef<Path>, file: &PatternFile) -> Result<Vec<Warning>> {
        let plan = Plan::new(self.format, file)?;
        write_new(path, |out| self.pack(&plan, out))?;
        Ok(plan.losses())
    }

    /// Fails unless the format has every state of `rule`, which can be known before a pattern is run.
    pub fn check_rule(&self, rule: &Rule) -> Result<()> {
        match self.format {
            format if !format.is_writable() => Err(only_read(format)),
            format if rule.states() > 2 && !holds_states(format) => Err(Error::unwritable(format!(
                "{rule} has too many states for {}; save it as .rle, .mc or .csv",
                format.title()
            ))),
            _ => Ok(()),
        }
    }

    fn pack(&self, plan: &Plan<'_>, out: &mut dyn Write) -> io::Result<()> {
        if self.gzip {
            // Higher levels take several times as long to save a tenth more.
            let mut packer = GzEncoder::new(&mut *out, Compression::new(3));
            plan.write(&mut packer)?;
            packer.finish()?;
        } else {
            plan.write(out)?;
        }
        out.flush()
    }
}

/// A stream that fails once a budget has run out.
struct Limited<W>(W, Budget);

impl<W: Write> Write for Limited<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.check().map_err(io::Error::other)?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// A file that its format is known to hold.
struct Plan<'a> {
    format: Format,
    file: &'a PatternFile,
    /// Finding the apgcode is the only way to know that there is one.
    code: Option<String>,
}

impl<'a> Plan<'a> {
    fn new(format: Format, file: &'a PatternFile) -> Result<Plan<'a>> {
        let mut code = None;
        match format {
            Format::Macrocell => {}
            _ if !format.is_writable() => return Err(only_read(format)),
            Format::Apgcode => code = Some(apgcode::encode(&file.pattern)?),
            _ => check_listable(format, &file.pattern)?,
        }
        Ok(Plan { format, file, code })
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let (file, mut out) = (self.file, BufWriter::with_capacity(64 << 10, Limited(out, Budget::current())));
        match self.format {
            Format::Rle => rle::write(file, &mut out),
            Format::Macrocell => macrocell::write(file, &mut out),
            Format::Plaintext => plaintext::write_cells(file, &mut out),
            Format::Lexicon => plaintext::write_lexicon(file, &mut out),
            Format::Life105 => life::write_blocks(file, &mut out),
            Format::Life106 => life::write_list(file, &mut out),
            Format::CsvList => csv::write_list(&file.pattern, &mut out),
            Format::CsvGrid => csv::write_grid(&file.pattern, &mut out),
            Format::Apgcode | Format::MCell | Format::Sss => {
                self.code.iter().try_for_each(|code| writeln!(out, "{code}"))
            }
        }?;
        out.into_inner().map(drop).map_err(Into::into)
    }

    fn losses(&self) -> Vec<Warning> {
        use Format::{Apgcode, CsvGrid, CsvList, Lexicon, Life105, Life106, Macrocell, Plaintext, Rle};
        let (format, PatternFile { pattern, generation, metadata, .. }) = (self.format, self.file);
        let rule = pattern.universe().rule();
        let bounds = |test: fn(&Rect) -> bool| pattern.bounds().as_ref().is_some_and(test);
        let is_moved = |bounds: &Rect| *bounds.x() != BigInt::ZERO || *bounds.y() != BigInt::ZERO;
        let keeps_rule = matches!(format, Rle | Macrocell | Life105 | Life106);
        let losses = [
            (
                Warning::PositionLost(format),
                matches!(format, Plaintext | Lexicon | CsvGrid | Apgcode) && bounds(is_moved),
            ),
            (Warning::GenerationLost(format), !matches!(format, Rle | Macrocell) && *generation != BigUint::ZERO),
            (Warning::RuleLost(format), !keeps_rule && *rule != Rule::default()),
            (Warning::RuleDefinitionLost(format), keeps_rule && format != Rle && self.file.table_to_carry().is_some()),
            (Warning::MetadataLost(format), matches!(format, CsvList | CsvGrid | Apgcode) && metadata.has_text()),
            (Warning::BeyondGolly(format), matches!(format, Rle | Life105 | Life106) && bounds(is_beyond_32_bits)),
        ];
        losses.into_iter().filter_map(|(warning, applies)| applies.then_some(warning)).collect()
    }
}

fn is_beyond_32_bits(bounds: &Rect) -> bool {
    [(bounds.x(), bounds.width()), (bounds.y(), bounds.height())].into_iter().any(|(first, length)| {
        let length = BigInt::from(length.clone());
        [first, &(first + &length - 1), &length].into_iter().any(|number| i32::try_from(number).is_err())
    })
}

fn only_read(format: Format) -> Error {
    Error::unwritable(format!("{} files are only read; use .rle", format.title()))
}

fn holds_states(format: Format) -> bool {
    matches!(format, Format::Rle | Format::Macrocell | Format::CsvList | Format::CsvGrid)
}

fn check_listable(format: Format, pattern: &Pattern) -> Result<()> {
    let Some(bounds) = pattern.bounds() else { return Ok(()) };
    let refuse = |cause: &str, instead: &str| {
        Err(Error::unwritable(format!("the pattern {cause} for {}; save it as {instead}", format.title())))
    };
    let population = pattern.population();
    if population > MAX_CELLS.into() {
        return refuse("has over 200,000,000 cells, too many", ".mc");
    }
    let is_raster = matches!(format, Format::Plaintext | Format::Lexicon | Format::CsvGrid);
    let Raster { width, height } = Raster::of(pattern);
    if is_raster && (width > MAX_WIDTH || width.saturating_mul(height) > MAX_AREA) {
        return refuse("covers too large an area", ".rle or .mc");
    }
    // Each cell may cost the reader a jump, and the writer a position of this many bits.
    let bits = [bounds.x().bits(), bounds.y().bits(), bounds.width().bits(), bounds.height().bits()];
    let far_bits = &population * (bits.into_iter().max().unwrap_or(0) + 1);
    let is_spread = width.max(height) > 1 << 59;
    if far_bits > (if is_spread { MAX_FAR_BITS } else { 64 * MAX_CELLS }).into() {
        return refuse("has too many cells too far out", ".mc");
    }
    if !holds_states(format) && pattern.universe().rule().states() > 2 && pattern.population_by_state()[1] != population
    {
        return refuse("has too many states", ".rle, .mc or .csv");
    }
    Ok(())
}
