//! Mutated input never panics a parser, and whatever loads can be saved and loaded again.
//!
//! `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make the run longer or different.

use std::fs;
use std::sync::LazyLock;

use hashlife_io::{Batch, Format, Reader, parse_count};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::support::{fixtures, seeded, written};

const TOKENS: [&str; 36] = [
    "\n",
    "\r",
    " ",
    "\t",
    ",",
    ";",
    "\"",
    "#",
    "!",
    "$",
    ".",
    "*",
    "-",
    "=",
    ":",
    "_",
    "0",
    "1",
    "o",
    "y",
    "A",
    "é",
    "\u{a0}",
    "^",
    "e",
    "(",
    "[code]",
    "4294967296",
    "1152921504606846975",
    "18446744073709551615",
    "99999999999999999999999",
    "\n#P ",
    "\n@RULE ",
    ":T7,0",
    "x,y",
    "rule = ",
];

static FILES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let folders = ["forms", "forms/bad", "samples"].map(|folder| fs::read_dir(fixtures(folder)).unwrap());
    let mut paths: Vec<_> = folders.into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().filter_map(|path| fs::read(path).ok()).filter(|bytes| bytes.len() < 2000).collect()
});

type Edit = (u8, Index, Index, u8);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    prop::collection::vec((0..7u8, any::<Index>(), any::<Index>(), any::<u8>()), 1..5)
}

fn mutated(original: &[u8], edits: &[Edit]) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for &(kind, at, other, byte) in edits {
        let at = at.index(bytes.len() + 1);
        let end = bytes.len().min(at + usize::from(byte % 16));
        let (removed, inserted) = match kind {
            0 => (at..bytes.len(), Vec::new()),
            1 => (at..end, Vec::new()),
            2 => (at..end.min(at + 1), vec![byte]),
            3 => (
                at..at,
                other
                    .get(&FILES)
                    .split_inclusive(|&b| b == b'\n')
                    .nth(usize::from(byte % 4))
                    .unwrap_or_default()
                    .into(),
            ),
            4 => (at..end, other.get(&TOKENS).as_bytes().into()),
            _ => (at..at, other.get(&TOKENS).as_bytes().into()),
        };
        bytes.splice(removed, inserted);
    }
    bytes
}

fn config() -> ProptestConfig {
    if std::env::var_os("PROPTEST_CASES").is_some() { ProptestConfig::default() } else { seeded(6000) }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn files(original: Index, edits in edits(), format in prop::option::weighted(0.1, prop::sample::select(Vec::from_iter(Format::all())))) {
        let bytes = mutated(original.get::<Vec<u8>>(&FILES), &edits);
        let reader = format.into_iter().fold(Reader::new().memory_limit(16 << 20), Reader::format);
        match reader.read(&bytes[..], "fuzz") {
            Ok(file) => {
                let again = Reader::new().universe(file.pattern.universe()).read_text(&written(&file, Format::Macrocell));
                prop_assert_eq!(again.unwrap().pattern, file.pattern);
            }
            Err(error) => prop_assert!(error.to_string().starts_with("fuzz: ") && !error.to_string().contains(char::is_control)),
        }
        let entries = Batch::new(&bytes[..], "fuzz").into_iter().flatten().flatten();
        prop_assert!(entries.map(|entry| entry.line()).is_sorted());
    }

    #[test]
    fn counts(original in prop::sample::select(&["30*2^40+7", "1,000_000", "(1.5e3-2)**2"][..]), edits in edits()) {
        if let Ok(count) = parse_count(&String::from_utf8_lossy(&mutated(original.as_bytes(), &edits))) {
            prop_assert!(count.bits() > 10_000 || parse_count(&count.to_string()).unwrap() == count);
        }
    }

    #[test]
    fn apgcodes(edits in edits()) {
        let code = mutated(b"xp46_66w33y133w66zzzx3547x7453", &edits);
        if let Ok(file) = Reader::new().format(Format::Apgcode).read(&code[..], "test") {
            // A character holds five cells at most.
            prop_assert!(file.pattern.population() <= (5 * code.len()).into());
        }
    }
}
