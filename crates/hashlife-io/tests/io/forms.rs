//! The files of `tests/forms`, against the results in its `expected.tsv`.

use std::fs;

use hashlife_io::{Error, Reader};

use crate::support::{Trickle, fixtures, rule};

fn rows(refused: bool) -> Vec<Vec<String>> {
    let table = fs::read_to_string(fixtures("forms/expected.tsv")).unwrap();
    let rows = table.lines().skip(1).map(|line| line.split('\t').map(str::to_owned).collect::<Vec<_>>());
    rows.filter(|row| (row[1] == "refused") == refused).collect()
}

#[test]
fn every_form_gives_its_cells() {
    assert!(rows(false).len() > 60);
    for row in rows(false) {
        let path = fixtures("forms").join(&row[0]);
        let pattern = Reader::new().read_file(&path).unwrap().pattern;
        let bounds = pattern
            .bounds()
            .map(|b| [b.x().to_string(), b.y().to_string(), b.width().to_string(), b.height().to_string()]);
        let found = [pattern.population().to_string()].into_iter().chain(bounds.unwrap_or_default());
        for (found, expected) in found.chain([pattern.advance(100).unwrap().population().to_string()]).zip(&row[1..]) {
            assert!(found == *expected || expected == "-", "{}: {found}, not {expected}", row[0]);
        }
        let slowly = Reader::new().read(Trickle(&fs::read(&path).unwrap()), &row[0]).unwrap();
        assert_eq!(slowly.pattern.digest(), pattern.digest(), "{}", row[0]);
    }
}

#[test]
fn every_bad_form_is_refused_with_its_name_and_line() {
    assert_eq!(rows(true).len(), fs::read_dir(fixtures("forms/bad")).unwrap().count());
    for row in rows(true) {
        let error = Reader::new().read_file(fixtures("forms").join(&row[0])).expect_err(&row[0]);
        assert!(matches!(error, Error::Invalid { .. }) && error.to_string().contains(&row[0]), "{error}");
        if let Some(note) = row[7].strip_prefix("line ") {
            let line = note.split([' ', ':']).next().unwrap();
            assert!(error.to_string().contains(&format!("line {line}, column ")), "{error}");
        }
    }
}

#[test]
fn refusals_name_their_cause() {
    for (file, cause) in [
        ("truncated-gzip.rle.gz", "cut short"),
        ("gzip-bad-checksum.rle.gz", "checksum"),
        ("macrocell-cut-before-root.mc", "cut short"),
        ("unknown-rule.rle", "NoSuchRule"),
        ("state-rule-lacks.rle", "line 2, column 6: there is no state 3"),
        ("html-error-page.rle", "HTML"),
        ("git-lfs-pointer.mc", "Git LFS"),
        ("empty-file.rle", "the file is empty"),
        ("binary-junk.rle", "not text"),
        ("pattern-larger-than-grid.rle", "does not fit the grid"),
    ] {
        let error = Reader::new().read_file(fixtures("forms/bad").join(file)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn rules_generations_and_names_are_read() {
    let read = |name| Reader::new().read_file(fixtures("forms").join(name)).unwrap();
    assert_eq!(read("cxrle-position.rle").generation, 890u32.into());
    assert_eq!(read("cxrle-beyond-2-64.rle").generation.to_string(), "1208925819614629174706177");
    assert_eq!(read("macrocell-crlf-generation.mc").generation.to_string(), "123456789012345678901234567890");
    assert_eq!(rule(&read("mcell-wrap.mcl")), "B3/S23:T30,20");
    assert!(crate::support::warns(&read("latin1-comment.rle"), "not UTF-8"));
    assert_eq!(read("utf16.rle").metadata.comments, ["A test pattern."]);
    assert_eq!(read("lexicon-entry.lex").metadata.name.unwrap(), "acorn");
    assert_eq!(read("life105-blocks.lif").metadata.name, None);
    assert_eq!(read("viewer-script.rle").metadata.comments.last().unwrap(), "[[ STOP 100 ]]");
}

#[test]
fn a_two_state_rule_keeps_the_live_states_of_a_history_file() {
    let life = Reader::new().rule("B3/S23");
    let gun = life.read_file(fixtures("forms/lifehistory.rle")).unwrap().pattern;
    assert_eq!(gun.digest(), Reader::new().read_file(fixtures("forms/clean.rle")).unwrap().pattern.digest());

    let path = fixtures("forms/macrocell-multistate.mc");
    let odd = Reader::new().read_file(&path).unwrap().pattern.map_states(|state| state % 2).unwrap();
    assert_eq!(life.read_file(&path).unwrap().pattern.digest(), odd.digest());
}
