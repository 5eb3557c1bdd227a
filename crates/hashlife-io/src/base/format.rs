//! The formats, with their names and extensions.

use std::fmt;
use std::str::FromStr;

use crate::Error;
use crate::base::quoted;

/// A file format. `Display` and `FromStr` use [`Format::name`]; `FromStr` also takes an extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Golly's extended RLE, `.rle`.
    Rle,
    /// Golly's quadtree format, `.mc`. It holds a pattern of any size.
    Macrocell,
    /// Rows of `.` and `O`, `.cells`.
    Plaintext,
    /// An entry of the Life Lexicon, `.lex`.
    Lexicon,
    /// Life 1.05, blocks of rows, `.lif`.
    Life105,
    /// Life 1.06, a line for each cell, `.life`.
    Life106,
    /// A table with a row `x,y` for each cell, `.csv`.
    CsvList,
    /// A table with a field for each cell, `.grid.csv`.
    CsvGrid,
    /// MCell, `.mcl`. It is only read.
    MCell,
    /// Catagolue's name for a still life, oscillator or spaceship, `.apgcode`.
    Apgcode,
    /// The 5S project's list of spaceships, a line each, `.sss`. It is only read.
    Sss,
}

/// A format with its name, its name in a sentence, and its extensions.
type Spellings = (Format, &'static str, &'static str, &'static [&'static str]);

const SPELLINGS: [Spellings; 11] = [
    (Format::Rle, "rle", "RLE", &["rle"]),
    (Format::Macrocell, "macrocell", "macrocell", &["mc"]),
    (Format::Plaintext, "plaintext", "plaintext", &["cells", "txt"]),
    (Format::Lexicon, "lexicon", "the Lexicon's format", &["lex"]),
    (Format::Life105, "life-1.05", "Life 1.05", &["lif"]),
    (Format::Life106, "life-1.06", "Life 1.06", &["life"]),
    (Format::CsvList, "csv-list", "CSV", &["csv"]),
    (Format::CsvGrid, "csv-grid", "a CSV grid", &["grid.csv"]),
    (Format::MCell, "mcell", "MCell", &["mcl"]),
    (Format::Apgcode, "apgcode", "an apgcode", &["apgcode", "apg"]),
    (Format::Sss, "sss", "5S", &["sss"]),
];

impl Format {
    /// Every format.
    pub fn all() -> impl Iterator<Item = Format> {
        SPELLINGS.iter().map(|spellings| spellings.0)
    }

    /// The format's name in flags and reports, such as `rle` or `life-1.06`.
    pub fn name(self) -> &'static str {
        self.spellings().1
    }

    /// Whether it can be written as well as read.
    pub(crate) fn is_writable(self) -> bool {
        !matches!(self, Format::MCell | Format::Sss)
    }

    /// The format's name in a sentence.
    pub(crate) fn title(self) -> &'static str {
        self.spellings().2
    }

    /// The format that a file name asks for. It must be in lower case and without `.gz`.
    pub(crate) fn of_file_name(name: &str) -> Option<Format> {
        name.match_indices('.').find_map(|(dot, _)| Format::of_extension(&name[dot + 1..]))
    }

    fn of_extension(extension: &str) -> Option<Format> {
        Format::all().find(|format| format.spellings().3.contains(&extension))
    }

    fn spellings(self) -> &'static Spellings {
        SPELLINGS.iter().find(|spellings| spellings.0 == self).expect("each format has a row")
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Format, Error> {
        let name = text.trim().trim_start_matches('.').to_ascii_lowercase();
        let named = Format::all().find(|format| format.name() == name);
        named.or_else(|| Format::of_extension(&name)).ok_or_else(|| {
            let names: Vec<_> = Format::all().map(Format::name).collect();
            Error::invalid(format!("no format is named {}; there are {}", quoted(text), names.join(", ")))
        })
    }
}
