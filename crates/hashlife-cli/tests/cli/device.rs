//! `--device`.

use crate::support::{ENDLESS, Shell, finish, integer, signal, wait_until};

#[test]
fn a_short_run_stays_on_the_cpu() {
    for flag in ["", "--device auto", "--device cpu"] {
        assert_eq!(Shell::new().json(&format!("run random:64 --gens 100 --stats {flag}"))["stats"]["device"], "cpu");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_driver_a_gpu_is_refused_before_anything_is_written() {
    let shell = Shell::new();
    for line in ["run glider -g 4 -o a.rle", "growth glider -g 4", "search --seed a --soups 1 --db a.db", "view"] {
        let mut command = shell.command(&format!("{line} --device gpu"));
        command.envs(["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, shell.path("none.json"))));
        finish(command.spawn().unwrap()).exits(1).says("--device gpu: there is no GPU");
    }
    assert!(shell.files().is_empty());
}

#[test]
fn no_driver_is_loaded_that_would_break_the_memory_limit() {
    let output = Shell::new().run("run random:64 --gens 9 --device gpu --memory 40M --stats --json");
    let stats = &output.exits(0).says("the CPU did all the work").json()["stats"];
    assert_eq!(stats["device"], "cpu");
    assert!(stats.get("peak_memory").is_none_or(|peak| integer(peak) <= 40 << 20));
}

mod on_a_device {
    use super::*;

    #[test]
    #[ignore = "needs a device"]
    fn reports_are_those_of_the_cpu() {
        let shell = Shell::new();
        for line in [
            "run random:300 --gens 500 --json",
            "run gun --gens 2^40 --json",
            "run --batch glider random:50 acorn --gens 77",
            "growth random:100 --rule B36/S23:T130,110 --gens 200 --step 1 --csv -",
            "search --seed g_ --soups 1500 --json",
            "search --collide glider,glider --json",
        ] {
            let [cpu, gpu] = ["cpu", "gpu"].map(|device| shell.run(&format!("{line} --device {device}")).exits(0));
            assert_eq!((gpu.stdout, gpu.stderr), (cpu.stdout, cpu.stderr), "{line}");
        }
        assert_ne!(shell.json("run random:64 --gens 9 --stats --device gpu")["stats"]["device"], "cpu");
    }

    #[test]
    #[ignore = "needs a device"]
    fn it_says_when_the_cpu_has_done_the_work() {
        for line in ["run random:64 --rule 345/2/4 --gens 9", "search --seed a --soups 9 --memory 300M"] {
            Shell::new().run(&format!("{line} --device gpu")).exits(0).says("the CPU did all the work");
        }
    }

    #[test]
    #[ignore = "needs a device"]
    fn a_stopped_run_has_the_cells_of_the_generation_that_it_names() {
        let shell = Shell::new().with_file("endless.rle", ENDLESS);
        let line = "run endless.rle --rule B2/S:T500,500 --json";
        let timed = shell.run(&format!("{line} --gens 2^40 --device gpu --time-limit 1s"));
        let mut child =
            shell.spawn(&format!("{line} --gens 2^40 --device gpu --checkpoint c.mc --checkpoint-every 0.1s"));
        wait_until(&mut child, || shell.path("c.mc").exists());
        signal(&child, "INT");
        for (report, stop) in [(timed.json(), "time-limit"), (finish(child).json(), "interrupted")] {
            let cpu = shell.run(&format!("{line} --gens {} --device cpu", integer(&report["generation"]))).json();
            assert_eq!((&report["stop"], &report["digest"]), (&stop.into(), &cpu["digest"]));
        }
    }

    #[test]
    #[ignore = "needs a device"]
    fn a_search_that_is_killed_on_the_card_is_finished_by_the_cpu() {
        let shell = Shell::new();
        let mut child = shell.spawn("search --seed kill_ --soups 1e9 --db a.db --device gpu");
        let soups = || integer(&shell.json("search --db a.db")["soups"]);
        wait_until(&mut child, || shell.run("search --db a.db").stdout.contains("block") && soups() > 300);
        child.kill().unwrap();
        finish(child);
        let resumed = shell.json(&format!("search --seed kill_ --soups {} --db a.db --device cpu", soups() + 20_000));
        assert_eq!(
            resumed,
            shell.json(&format!("search --seed kill_ --soups {} --device cpu", integer(&resumed["soups"])))
        );
    }
}
