//! Runs that stop early: at a time limit, at a memory limit, or on a signal.

use serde_json::Value;

use crate::support::{ENDLESS, Shell, integer};

/// The report, and the file `out.mc`, must hold what an undisturbed run has at that generation.
#[track_caller]
fn assert_last_completed_generation(shell: &Shell, mut report: Value, stop: &str) {
    assert_eq!(report["stop"], stop);
    let generation = integer(&report["generation"]);
    assert!(generation > 0, "the run got nowhere");
    report["stop"] = "done".into();
    report.as_object_mut().unwrap().remove("stats");
    assert_eq!(report, shell.json("run out.mc --gens 0"));
    assert_eq!(report, shell.json(&format!("run s.rle --to {generation}")));
}

#[test]
fn a_time_limit_reports_and_saves_the_last_completed_generation() {
    for engine in ["auto", "hashlife"] {
        let shell = Shell::new().with_file("s.rle", ENDLESS);
        let line = format!("run s.rle --gens 2^60 --time-limit 0.4s --out out.mc --json --engine {engine}");
        let output = shell.run(&line).exits(3).says("time limit");
        assert_last_completed_generation(&shell, output.json(), "time-limit");
    }
}

/// A long strip of random cells in Seeds, which within a hundred generations is megabytes that never repeat.
fn strip() -> String {
    let mut state = 1u64;
    let mut cell = |_| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        if state >> 62 == 0 { 'o' } else { 'b' }
    };
    let rows = [(); 3].map(|()| String::from_iter((0..200_000).map(&mut cell)));
    format!("x = 200000, y = 3, rule = B2/S\n{}!\n", rows.join("$\n"))
}

#[test]
fn a_memory_limit_bounds_the_process_and_keeps_the_last_completed_generation() {
    let shell = Shell::new().with_file("s.rle", strip());
    let output = shell.run("run s.rle --gens 2^60 --memory 21M --out out.mc --json --stats");
    let report = output.exits(3).says("--memory").json();
    if cfg!(target_os = "linux") {
        // A build with assertions has more code resident than the program's share allows for.
        let megabytes = if cfg!(debug_assertions) { 25 } else { 21 };
        assert!(integer(&report["stats"]["peak_memory"]) <= megabytes << 20, "{report}");
    }
    assert_last_completed_generation(&shell, report, "memory-limit");
}

#[test]
fn a_file_that_does_not_fit_is_a_memory_limit_too() {
    let shell = Shell::new().with_file("s.rle", strip());
    shell.run("run s.rle --gens 48 --out big.mc").exits(0);
    shell.run("info big.mc --memory 16M").exits(3).says("--memory");
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_the_address_space_stops_a_run_and_is_named() {
    let shell = Shell::new().with_file("s.rle", "x = 3, y = 2, rule = B2/S\n2o$obo!");
    for memory in ["", "--memory 4G"] {
        let run = format!("run s.rle --gens 2^40 --engine tiles --out out.mc {memory}");
        let output = shell.script(&format!("ulimit -v 120000; exec \"$HASHLIFE\" {run}")).exits(3).says("ulimit");
        assert!(!output.stderr.contains("--memory"), "{output:?}");
        std::fs::remove_file(shell.path("out.mc")).unwrap();
    }
}

#[cfg(unix)]
#[test]
fn a_signal_reports_and_saves_the_last_completed_generation() {
    use crate::support::{finish, signal, wait_until};

    for name in ["INT", "TERM"] {
        let shell = Shell::new().with_file("s.rle", ENDLESS);
        let mut child =
            shell.spawn("run s.rle --gens 2^60 --out out.mc --json --checkpoint ck.mc --checkpoint-every 20ms");
        wait_until(&mut child, || shell.path("ck.mc").exists());
        signal(&child, name);
        let report = finish(child).exits(130).json();
        assert_eq!(shell.json("info ck.mc")["digest"], report["digest"]);
        assert_last_completed_generation(&shell, report, "interrupted");
    }
}

#[test]
fn a_deep_tree_is_moved_and_turned_in_little_memory() {
    let shell = Shell::new();
    let population = shell.json("run gun --gens 2^600 --out far.mc")["population"].clone();
    assert_eq!(shell.json("convert far.mc moved.mc --shift 1,1 --rotate 90 --memory 40M")["population"], population);
}

#[test]
fn a_chart_or_a_supplied_pattern_that_cannot_fit_is_refused() {
    let rows = format!("{0}${0}3$", "2o2b".repeat(400)).repeat(400) + "!";
    let shell = Shell::new().with_file("blocks.rle", rows);
    shell.run("growth gun --to 9 --plot big.png --size 8192x8192 --memory 30M").exits(3).says("--memory");
    shell.run("search --input blocks.rle --memory 30M").exits(3).says("--memory");
}
