//! Finding the table of a rule that is not built in.

use std::fs;

use hashlife_io::{Format, Reader, Warning, Writer};

use crate::support::{read, refusal, rule, states, written};

const PATTERN: &str = "x = 1, y = 1, rule = Ageing\nA!\n";

/// A lone cell in state 1 goes to `next`, which tells which table was found.
fn table(next: u8) -> String {
    format!("n_states:9\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,{next}\n")
}

fn rule_file(next: u8) -> String {
    format!("@RULE Ageing\n@TABLE\n{}", table(next))
}

fn next_state(file: hashlife_io::PatternFile) -> u8 {
    states(&file.pattern.advance(1).unwrap())[0].2
}

#[test]
fn the_file_itself_comes_first_then_its_folder_then_the_rule_folders() {
    let [own, first, second] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let (path, reader) = (own.path().join("a.rle"), Reader::new().rule_dir(first.path()).rule_dir(second.path()));
    fs::write(&path, PATTERN).unwrap();
    assert!(reader.read_file(&path).unwrap_err().to_string().contains("there is no Ageing.rule in"));
    for (place, text, next) in [
        (second.path().join("Ageing.table"), table(2), 2),
        (first.path().join("AGEING.RULE"), rule_file(3).replace('\n', "\r\n"), 3),
        (own.path().join("Ageing.rule"), rule_file(4), 4),
        (path.clone(), format!("{PATTERN}\n@RULE Other\n{}", rule_file(5)), 5),
    ] {
        fs::write(place, text).unwrap();
        assert_eq!(next_state(reader.read_file(&path).unwrap()), next);
    }
    let by_path = Reader::new().rule(own.path().join("Ageing.rule").to_str().unwrap());
    assert_eq!(next_state(by_path.read_text("o!").unwrap()), 4);
    assert_eq!(reader.find_rule("Ageing:T8,8").unwrap().to_string(), "Ageing:T8,8");
}

#[test]
fn a_table_that_came_with_the_pattern_goes_with_it() {
    let file = read(format!("[code]{}{}[/code]\nSee!", PATTERN.replace("Ageing", "Ageing:T8,8"), rule_file(7)));
    assert_eq!((rule(&file), file.metadata.comments.len()), ("Ageing:T8,8".into(), 0));
    assert_eq!(next_state(read(written(&file, Format::Rle))), 7);
    let warnings = Writer::new(Format::Macrocell).write(&file, std::io::sink()).unwrap();
    assert_eq!(warnings, [Warning::RuleDefinitionLost(Format::Macrocell)]);
    let resumed = Reader::new().universe(file.pattern.universe()).read_text(&written(&file, Format::Macrocell));
    assert_eq!(resumed.unwrap().pattern, file.pattern);
}

#[test]
fn a_fault_in_a_table_names_its_own_file_and_line() {
    assert!(refusal(format!("{PATTERN}{}", rule_file(99))).starts_with("test: line 8: "));
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.rle"), PATTERN).unwrap();
    fs::write(folder.path().join("Ageing.rule"), rule_file(99)).unwrap();
    assert!(
        Reader::new().read_file(folder.path().join("a.rle")).unwrap_err().to_string().contains("Ageing.rule: line 6: ")
    );
}

#[test]
fn a_table_beside_the_pattern_wins_over_a_name_but_not_over_a_rule_string() {
    let [own, other] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (path, reader) = (own.path().join("a.rle"), Reader::new().rule_dir(other.path()));
    let is_table = |file: &hashlife_io::PatternFile| file.pattern.universe().rule().rule_file().is_some();
    for (name, wins) in [("WireWorld", true), ("LifeHistory", true), ("B3_S23", false), ("W30", false)] {
        fs::write(&path, PATTERN.replace("Ageing", name)).unwrap();
        fs::write(other.path().join(format!("{name}.table")), table(2)).unwrap();
        fs::write(own.path().join(format!("{name}.rule")), format!("@RULE {name}\n@COLORS\n1 0 0 0\n")).unwrap();
        assert!(!is_table(&reader.read_file(&path).unwrap()), "{name}");
        fs::write(own.path().join(format!("{name}.table")), table(3)).unwrap();
        let file = reader.read_file(&path).unwrap();
        assert_eq!(is_table(&file), wins, "{name}");
        assert_eq!(is_table(&read(written(&file, Format::Rle))), wins, "{name}, saved elsewhere");
    }
}

#[test]
fn a_table_too_far_on_to_be_seen_is_not_ignored() {
    let text = format!("x = 1, y = 1, rule = Seeds\nA{}!\n@RULE Seeds\n@TABLE\n{}", " \n".repeat(200_000), table(2));
    let error = Reader::new().memory_limit(4 << 20).read_text(&text).unwrap_err();
    assert!(error.to_string().contains("too large to carry"), "{error}");
}

#[test]
fn words_may_follow_a_transition_but_a_further_state_may_not() {
    let with = |line: &str| format!("{PATTERN}{}", rule_file(2).replace("1,0,0,0,0,2", line));
    for line in ["1,0,0,0,0,2;", "1,0,0,0,0,2 note: it ages", "1,0,0,0,0,2 1 dies", "1 0 0 0 0 2 ages", "100002 ages"] {
        let file = read(with(line));
        let mut naive = hashlife_core::Runner::new(&file.pattern).engine(hashlife_core::Engine::Naive);
        naive.advance(1u32).unwrap();
        assert_eq!((states(naive.pattern())[0].2, next_state(file.clone())), (2, 2), "{line}");
    }
    for line in ["1,0,0,0,0,2,3", "1 0 0 0 0 2 3 ages"] {
        assert!(refusal(with(line)).contains("a transition has 6 states"), "{line}");
    }
}

#[test]
fn a_rule_folder_wins_over_a_nickname_and_a_slip_gets_a_hint() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("StarWars.table"), table(2)).unwrap();
    let reader = Reader::new().rule_dir(folder.path());
    assert_eq!(reader.find_rule("StarWars").unwrap().states(), 9);
    assert!(reader.find_rule("HigLife").unwrap_err().to_string().contains("did you mean HighLife"));
}
