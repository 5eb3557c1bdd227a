//! What is written reads back the same, but for what the writer said would be lost.

use hashlife_core::{BigInt, BigUint, Universe};
use hashlife_io::{Error, Format, PatternFile, Reader, Warning, Writer};
use proptest::prelude::*;

use crate::support::{read, seeded, written};

const RULES: [&str; 7] = ["B3/S23", "B36/S23", "B2-a/S12", "B03/S23", "345/2/4", "LifeHistory", "2/13/256"];

fn offsets() -> impl Strategy<Value = BigInt> {
    (-1..=1i32, prop_oneof![4..12u32, 28..34u32, 58..66u32, 66..140u32], -40..40i32)
        .prop_map(|(sign, bit, near)| (BigInt::from(sign) << bit) + near)
}

/// Runs of cells in a box, near the origin.
fn clumps() -> impl Strategy<Value = Vec<(i64, i64, u8)>> {
    let runs = (1..90i64, 1..90i64).prop_flat_map(|(width, height)| {
        prop::collection::vec((0..width, 0..height, prop_oneof![9 => 1..3i64, 1 => 1..150i64], any::<u8>()), 0..60)
    });
    runs.prop_map(|runs| runs.into_iter().flat_map(|(x, y, n, state)| (x..x + n).map(move |x| (x, y, state))).collect())
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn each_format_keeps_what_it_does_not_warn_of(
        rule in prop::sample::select(&RULES[..]),
        parts in prop::collection::vec((clumps(), offsets(), offsets()), 1..3),
        generation in prop_oneof![Just(0), any::<u128>()],
        gzip: bool,
    ) {
        let universe = Universe::new(rule.parse().unwrap()).unwrap();
        let live_states = (universe.rule().states() - 1) as u8;
        let cells = parts.iter().flat_map(|(cells, dx, dy)| {
            cells.iter().map(move |&(x, y, state)| (dx + x, dy + y, 1 + state % live_states))
        });
        let mut file = PatternFile::new(universe.pattern_with_states(cells).unwrap().at_generation(&generation.into()));
        file.generation = generation.into();
        let is_small = file.pattern.bounds().is_none_or(|b| b.width().max(b.height()) < &BigUint::from(600u32));
        for format in Format::all().filter(|format| ![Format::MCell, Format::Sss, Format::Apgcode].contains(format)) {
            let is_raster = matches!(format, Format::Plaintext | Format::Lexicon | Format::CsvGrid);
            if is_raster && !is_small {
                continue;
            }
            let mut bytes = Vec::new();
            let warnings = match Writer::new(format).gzip(gzip).write(&file, &mut bytes) {
                Err(Error::Unwritable { cause, .. }) if live_states > 1 && cause.contains("states") => continue,
                written => written.unwrap(),
            };
            let lost = |warning: fn(Format) -> Warning| warnings.contains(&warning(format));
            let reader = if lost(Warning::RuleLost) { Reader::new().rule(rule) } else { Reader::new() };
            let back = reader.read(&bytes[..], format.name()).unwrap();
            let expected = if lost(Warning::PositionLost) { file.pattern.normalized().unwrap() } else { file.pattern.clone() };
            prop_assert_eq!(back.pattern.at_generation(&file.generation).digest(), expected.digest(), "{}", format);
            prop_assert_eq!(back.pattern.universe().rule(), universe.rule());
            prop_assert_eq!(back.generation == file.generation, !lost(Warning::GenerationLost));
            prop_assert_eq!((back.format, back.warnings), (format, vec![]));
        }
    }
}

#[test]
fn names_authors_and_comments_survive_whatever_they_say() {
    let mut file = Reader::new().open("glider").unwrap();
    file.metadata.name = Some("Gleiter: „schräg“".into());
    let comments = ["", "x = 1, y = 1, rule = B2/S", "3o!", "***", "#P 5 5", ":a: b", "[M2]", "1,2", "@RULE A", "`a`"];
    file.metadata.comments = comments.map(String::from).into();
    for format in [Format::Rle, Format::Macrocell, Format::Plaintext, Format::Life105, Format::Life106] {
        let back = read(written(&file, format));
        assert_eq!((back.metadata, back.pattern.digest()), (file.metadata.clone(), file.pattern.digest()), "{format}");
    }
    // The Lexicon's prose has no mark, so blank lines and outer quotes do not come back.
    let back = read(written(&file, Format::Lexicon));
    assert_eq!((&back.metadata.name, &back.metadata.author), (&file.metadata.name, &file.metadata.author));
    assert_eq!(
        (&back.metadata.comments[..8], back.pattern.digest()),
        (&file.metadata.comments[1..9], file.pattern.digest())
    );

    file.metadata.comments = vec!["one\n3o!\r2o!".into()];
    assert_eq!(read(written(&file, Format::Rle)).metadata.comments, ["one", "3o!2o!"]);
}

#[test]
fn a_list_longer_than_one_sorted_batch_loses_nothing() {
    let lines: String =
        (0..150_000u64).map(|n| n * 7919 % 150_000).map(|n| format!("{} {}\n", n % 500, n / 500)).collect();
    assert_eq!(read(lines).pattern.digest(), read("500o$".repeat(300) + "!").pattern.digest());
}

#[test]
fn gliders_that_are_far_apart_fit_an_rle() {
    let mut file = Reader::new().open("r-pentomino").unwrap();
    file.pattern = file.pattern.advance(BigUint::from(1u32) << 300u32).unwrap();
    assert_eq!(read(written(&file, Format::Rle)).pattern.digest(), file.pattern.digest());
}

#[test]
fn the_bytes_do_not_depend_on_the_history_of_the_universe() {
    let mut file = Reader::new().open("acorn").unwrap();
    file.pattern = file.pattern.advance(3000).unwrap();
    assert_eq!(written(&read(written(&file, Format::Rle)), Format::Macrocell), written(&file, Format::Macrocell));
}
