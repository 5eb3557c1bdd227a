//! The files of `tests/faults`, which are easy to misread, against the results and sources in its `faults.tsv`.

use std::fs;
use std::path::Path;

use crate::support::{Shell, finish};

#[test]
fn every_file_gives_its_known_result() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/faults");
    let table = fs::read_to_string(folder.join("faults.tsv")).unwrap();
    assert!(table.lines().count() > 10);
    let mut wrong = Vec::new();
    for row in table.lines().skip(1) {
        let [command, facts, _source] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let output = finish(Shell::new().command(&format!("{command} --json")).current_dir(&folder).spawn().unwrap());
        let report = serde_json::from_str::<serde_json::Value>(&output.stdout).unwrap_or_default();
        for (key, expected) in facts.split("; ").map(|fact| fact.split_once('=').unwrap()) {
            let found = match key {
                "status" => output.status.unwrap().to_string(),
                "warns" => output.stderr.contains("warning:").to_string(),
                _ => key
                    .split('.')
                    .fold(&report, |value, key| key.parse::<usize>().map_or(&value[key], |index| &value[index]))
                    .as_str()
                    .unwrap_or("null")
                    .to_owned(),
            };
            if !expected.split('|').any(|allowed| allowed == found) {
                wrong.push(format!("{command}: {key} is {found}, not {expected} {}", output.stderr));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
