//! `run --batch`.

use std::io::{BufRead, BufReader, Write};

use serde_json::Value;

use crate::support::{ENDLESS, GLIDER, Shell, finish};

fn column<'a>(lines: &'a [Value], key: &str) -> Vec<&'a str> {
    lines.iter().map(|line| line[key].as_str().unwrap_or("none")).collect()
}

#[test]
fn each_argument_gets_a_line_and_a_bad_one_does_not_stop_the_rest() {
    let shell = Shell::new().with_file("g.rle", GLIDER);
    let lines = shell.run("run --batch --gens 1103 g.rle absent.rle r-pentomino xs4_33").exits(1).json_lines();
    assert_eq!(column(&lines, "input"), ["g.rle", "absent.rle", "r-pentomino", "xs4_33"]);
    assert_eq!(column(&lines, "population"), ["5", "none", "116", "4"]);
    assert!(lines[1]["error"].as_str().unwrap().contains("absent.rle"));
}

#[test]
fn a_stream_may_mix_rles_apgcodes_and_rules() {
    let input = format!("{GLIDER}xs6_696\nx = 2, y = 1\n2?!\n#N frozen\nx = 1, y = 1, rule = B/S0\no!\n");
    let lines = Shell::new().run_with_input("run --batch --gens 4", &input).exits(1).json_lines();
    assert_eq!(column(&lines, "line"), ["1", "3", "4", "6"]);
    assert_eq!(column(&lines, "population"), ["5", "6", "none", "1"]);
    assert_eq!(lines[3]["name"], "frozen");
}

#[test]
fn a_pattern_does_not_inherit_the_rule_of_the_one_before() {
    let input = format!("{GLIDER}x = 1, y = 1, rule = B/S0\no!\nx = 1, y = 1\no!\nxs4_33\n");
    let lines = Shell::new().run_with_input("run --batch --gens 1 --threads 1", &input).exits(0).json_lines();
    assert_eq!(column(&lines, "rule"), ["B3/S23", "B/S0", "B3/S23", "B3/S23"]);
}

#[test]
fn lines_keep_the_order_of_the_input_on_many_threads() {
    let input: String = (1..=500).map(|length| format!("x = {length}, y = 1\n{length}o!\n")).collect();
    let lines =
        Shell::new().run_with_input("run --batch --gens 0 --threads 4 --memory 2G", &input).exits(0).json_lines();
    assert_eq!(column(&lines, "population"), (1..=500).map(|length| length.to_string()).collect::<Vec<_>>());
}

#[test]
fn the_time_limit_is_for_each_pattern() {
    let shell = Shell::new().with_file("s.rle", ENDLESS);
    let lines = shell.run("run --batch --gens 2^20 --time-limit 1s --threads 1 s.rle xs4_33").exits(3).json_lines();
    assert_eq!(column(&lines, "stop"), ["time-limit", "done"]);
}

#[test]
fn a_line_is_answered_while_the_stream_is_still_open() {
    let shell = Shell::new();
    let mut child = shell.spawn("run --batch --gens 1");
    let (mut stdin, mut stdout) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    for input in ["xp2_7\n", GLIDER] {
        stdin.write_all(input.as_bytes()).unwrap();
        let mut line = String::new();
        stdout.read_line(&mut line).unwrap();
        assert!(line.contains(r#""stop":"done""#), "{line}");
    }
    #[cfg(unix)]
    {
        crate::support::signal(&child, "INT");
        finish(child).exits(130);
    }
    #[cfg(not(unix))]
    {
        drop(stdin);
        finish(child).exits(0);
    }
}

#[test]
fn a_stream_may_have_the_lines_of_the_5s_project_and_a_header_twice() {
    let stream =
        "5, B3/S23, 1, 1, 4, bo$2bo$3o!\n9, B38/S23, 2, 0, 4, bo2bo$o$o3bo$4o!\nx = 9, y = 9\nx = 3, y = 1\n3o!\n";
    let lines = Shell::new().run_with_input("analyze --batch", stream).exits(0).json_lines();
    let found: Vec<_> = lines.iter().map(|line| [&line["rule"], &line["apgcode"]]).collect();
    assert_eq!(found, [["B3/S23", "xq4_153"], ["B38/S23", "xq4_6frc"], ["B3/S23", "xp2_7"]]);
}
