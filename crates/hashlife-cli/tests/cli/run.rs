//! `run`: its report, its counts and what it saves.

use serde_json::json;

use crate::support::{GLIDER, Shell, bounds, finish};

#[test]
fn the_gun_at_2_to_the_40_has_bgollys_population() {
    let output = Shell::new().run("run gun.rle --gens 2^40").exits(0).says("built-in");
    assert!(output.stdout.contains("generation  1,099,511,627,776\npopulation  183,251,938,004\n"), "{output:?}");
}

#[test]
fn json_holds_every_number_as_a_string() {
    // A glider moves one cell down and right in four generations.
    let mut report = Shell::new().with_file("g.rle", GLIDER).json("run g.rle --gens 2^102");
    assert!(report["digest"].take().as_str().is_some_and(|digest| digest.chars().all(|c| c.is_ascii_hexdigit())));
    let far = (1u128 << 100).to_string();
    let expected = json!({
        "rule": "B3/S23", "generation": (1u128 << 102).to_string(), "population": "5",
        "bounds": {"x": far, "y": far, "width": "3", "height": "3"}, "digest": null, "stop": "done",
    });
    assert_eq!(report, expected);
}

#[test]
fn text_abridges_a_huge_number() {
    let output = Shell::new().run("run glider --gens 10^1000").exits(0);
    assert!(output.stdout.contains("generation  10,000,000,…,000,000,000 (1.000e1000)\n"), "{output:?}");
}

#[test]
fn an_empty_pattern_has_no_bounds() {
    let report = Shell::new().json("run diehard --gens 130");
    assert_eq!((&report["population"], &report["bounds"]), (&json!("0"), &json!(null)));
}

#[test]
fn gens_counts_from_the_files_generation_and_to_from_zero() {
    let shell = Shell::new().with_file("g.rle", format!("#CXRLE Pos=10,20 Gen=100\n{GLIDER}"));
    let (by, to) = (shell.json("run g.rle --gens 8"), shell.json("run g.rle --to 108"));
    assert_eq!((&by["generation"], bounds(&by)), (&json!("108"), [12, 22, 3, 3]));
    assert_eq!(by, to);
    shell.run("run g.rle --to 99").exits(1).says("generation 99 is already past");
}

#[test]
fn a_saved_result_runs_on_like_the_original() {
    let shell = Shell::new();
    let whole = shell.json("run acorn --gens 1000");
    for file in ["half.rle", "half.mc", "half.mc.gz"] {
        shell.run(&format!("run acorn --gens 401 --out {file}")).exits(0);
        assert_eq!(shell.json(&format!("run {file} --to 1000")), whole, "{file}");
        assert_eq!(shell.json(&format!("info {file}"))["author"], shell.json("info acorn")["author"], "{file}");
    }
}

#[test]
fn runs_can_be_piped_into_each_other() {
    let shell = Shell::new();
    let first = shell.run("run acorn --gens 7 --out -").exits(0).says("population");
    let second = shell.run_with_input("run - --gens 8 --json", &first.stdout).exits(0);
    assert_eq!(second.json(), shell.json("run acorn --gens 15"));
}

#[test]
fn the_rule_flag_overrides_the_files() {
    // With no birth and survival on anything, nothing changes.
    let report = Shell::new().with_file("g.rle", GLIDER).json("run g.rle --gens 100 --rule b/s012345678");
    assert_eq!((&report["rule"], bounds(&report)), (&json!("B/S012345678"), [0, 0, 3, 3]));
}

#[test]
fn every_engine_kernel_and_thread_count_gives_the_naive_steppers_report() {
    let shell = Shell::new();
    let expected = shell.json("run r-pentomino --gens 1103 --engine naive");
    assert_eq!(expected["population"], "116", "the published final population");
    let engines = ["auto", "hashlife", "streamlife", "tiles"].map(|engine| format!("--engine {engine}"));
    for flags in engines.iter().map(String::as_str).chain(["--threads 1", "--threads 5", "--kernel portable"]) {
        assert_eq!(shell.json(&format!("run r-pentomino --gens 1103 {flags}")), expected, "{flags}");
    }
}

#[test]
fn a_kernel_that_the_cpu_lacks_is_refused() {
    let foreign = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    Shell::new().run(&format!("run glider --gens 1 --kernel {foreign}")).exits(1);
}

#[test]
fn show_draws_a_small_result_only() {
    let shell = Shell::new().with_file("b.rle", "x = 3, y = 1\n3o!\n");
    assert!(shell.run("run b.rle --gens 1 --show").exits(0).stdout.ends_with("\n\nO\nO\nO\n"));
    assert_eq!(shell.json("run b.rle --gens 2 --show")["picture"], "OOO\n");
    assert!(shell.run("run gun --gens 2^40 --show").exits(0).stdout.contains("Too large"));
}

#[test]
fn stats_say_how_the_run_was_made() {
    let stats =
        &Shell::new().json("run gun --gens 2^20 --stats --engine hashlife --kernel portable --threads 1")["stats"];
    assert_eq!([&stats["engine"], &stats["kernel"], &stats["threads"]], ["hashlife", "portable", "1"]);
    assert!(crate::support::integer(&stats["nodes"]) > 0);
    assert!(stats["memo_hit_rate"].as_f64().is_some_and(|rate| 0.0 < rate && rate < 1.0), "{stats}");
    assert_eq!([&stats["shared_seconds"], &stats["idle_seconds"]], [0.0, 0.0]);
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_run() {
    let shell = Shell::new().with_file("s.rle", crate::support::ENDLESS);
    shell.run("run s.rle --gens 2^60 --out missing/x.mc").exits(1).says("missing/x.mc");
    shell.run("run s.rle --gens 2^60 --out x.docx").exits(1).says("x.docx");
}

#[test]
fn a_result_too_large_for_rle_is_reported_and_spares_the_old_file() {
    let shell = Shell::new().with_file("old.rle", GLIDER);
    let output = shell.run("run gun --gens 2^40 --out old.rle --json").exits(1).says(".mc");
    assert_eq!(output.json()["population"], "183251938004");
    assert_eq!((shell.read("old.rle").as_str(), shell.files().len()), (GLIDER, 2));
}

#[test]
fn wrong_usage_is_status_2_and_bad_input_is_status_1() {
    let shell = Shell::new().with_file("bad.rle", "x = 3, y = 3\nbo$2b?$3o!\n");
    for line in [
        "run gun",
        "run gun --gens -1",
        "run gun --gens 1.5",
        "run gun --gens 1 --to 2",
        "run gun glider --gens 1",
        "run gun --gens 1 --threads 0",
        "run gun --gens 1 --memory 4000",
        "run gun --gens 1 --memory 1M",
        "run gun --gens 1 --checkpoint-every 1m",
    ] {
        assert_eq!(shell.run(line).exits(2).stdout, "");
    }
    shell.run("run bad.rle --gens 1").exits(1).says("bad.rle: line 2");
    shell.run("run absent.rle --gens 1").exits(1).says("absent.rle");
    shell.run("run gun --gens 1 --rule B9").exits(1).says("B9");
    shell.run("run gun --gens 1 --rule-dir absent").exits(1).says("absent");
}

#[test]
fn a_closed_pipe_is_a_quiet_success() {
    for line in ["run - --gens 4", "run - --gens 4 --batch", "convert - -"] {
        let mut child = Shell::new().command(line).current_dir(".").spawn().unwrap();
        drop(child.stdout.take());
        std::io::Write::write_all(child.stdin.as_mut().unwrap(), GLIDER.as_bytes()).unwrap();
        assert_eq!(finish(child).exits(0).stderr, "", "{line}");
    }
}

#[test]
fn a_rule_of_a_family_that_is_left_out_is_refused_by_its_name() {
    Shell::new().run("info glider --rule B3/S23/D").exits(1).says("deficient");
    Shell::new().run("info glider --rule B2/S/NC2").exits(1).says("higher-range non-totalistic");
}

/// The gun has 36 cells in a box of 36 × 9, and is the same again every 30 generations.
#[test]
fn a_crop_leaves_the_gun_without_its_gliders() {
    let shell = Shell::new();
    assert_eq!(shell.json("run gun --gens 30*2^40 --crop 0,0,36,9 -o cut.rle")["population"], "36");
    shell.run("diff gun cut.rle").exits(0);
    assert_eq!(
        shell.run("run --batch gun glider --gens 300 --crop 0,0,36,9").exits(0).json_lines()[1]["population"],
        "0"
    );
    // A checkpoint is of the whole pattern, so that a later run can go on from it.
    shell.run("run gun --gens 30 --crop 0,0,1,1 --checkpoint c.mc").exits(0);
    assert_eq!(shell.json("run gun --gens 60 --checkpoint c.mc")["population"], "46");
}
