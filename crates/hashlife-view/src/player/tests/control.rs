use super::*;
use crate::Error;
use crate::model::playback::guarded;
use crate::player::app::Exit;
use crate::player::{Keys, StopOn};

fn automatic(player: Player) -> Player {
    player.manual(false).fps(1e6)
}

/// The periods and speeds are the published ones.
#[test]
fn the_least_period_is_found_at_any_step() {
    let pentadecathlon = "2bo4bo$2ob4ob2o$2bo4bo!";
    let cases =
        [("2o$2o!", "still"), (BLINKER, "period 2 "), (pentadecathlon, "period 15 "), (GLIDER, "spaceship (1, 1)/4 ")];
    for (cells, periodicity) in cases {
        for step in [1u64, 2, 7, 30, 1 << 40] {
            let player = player("Life", cells).step(step);
            Harness::new(&player, 120, 9).press(&["enter"; 15].join(" ")).shows(periodicity);
        }
    }
}

#[test]
fn a_glider_on_a_board_is_no_spaceship() {
    // It crosses a torus of side 8 in 4 × 8 generations, and becomes a block in the corner of a plane.
    for (rule, end) in
        [("B3/S23:T8,8", "generation 32: the pattern repeats with period 32"), ("B3/S23:P8,8", "is still")]
    {
        let player = automatic(player(rule, GLIDER)).stop_on(StopOn::Cycle);
        Harness::new(&player, 80, 14).run_to(100).shows(end);
    }
}

#[test]
fn a_period_longer_than_the_memory_of_recent_generations_is_found() {
    let player = automatic(player("B3/S23:T17,19", GLIDER)).stop_on(StopOn::Cycle);
    Harness::new(&player, 80, 9).run_to(10_000).shows("period 1,292");
}

#[test]
fn it_stops_by_itself_says_why_and_can_go_on() {
    let diehard = automatic(player("Life", "6bo$2o$bo3b3o!"));
    let mut session = Harness::new(&diehard, 80, 12);
    session.run_to(200).shows("Stopped at generation 130: the pattern is extinct.").shows("manual");
    session.press("space").run_to(140).shows("generation 140 ");

    Harness::new(&diehard.clone().stop_on(StopOn::Never), 80, 12).run_to(200).shows("generation 200 ");
    Harness::new(&automatic(player("Life", BLINKER)), 80, 12).run_to(50).shows("generation 50 ");
}

#[test]
fn iterations_end_it() {
    for (cells, steps, last) in [(GLIDER, 0, 0u32), (GLIDER, 7, 7), ("o!", 7, 1)] {
        let player = automatic(player("Life", cells)).iterations(steps);
        let mut session = Harness::new(&player, 80, 12);
        assert!(matches!(session.run_to(99).app.end, Some(Exit::Finished(_))));
        assert_eq!(session.generation(), last.into());
    }
}

#[test]
fn steps_double_and_halve_and_go_back() {
    let player = built_in("r-pentomino").step(3u32);
    let mut session = Harness::new(&player, 80, 12);
    session.press("] enter ] enter [ [ [ [ enter").shows("generation 13  step 1 ");
    // The R-pentomino settles at generation 1103, with 116 cells.
    session.answer("g", "1e3+105").press("b b").shows("generation 1,103  step 1  living 116 ");
    session.press(&["]"; 11].join(" ")).press("b").shows("generation 0  step 2^11  living 5 ");
    session.answer("g", "soon").shows("soon").shows("generation 0 ");
}

#[test]
fn going_back_keeps_earlier_edits_and_forgets_later_ones() {
    let player = player("Life", "2o$2o!");
    let mut session = Harness::new(&player, 60, 14);
    session.answer("g", "10").shows("still").click(6, 5).click(7, 5).click(8, 5).shows("living 7 ");
    assert!(!session.screen().contains("still"));
    session.answer("g", "2^40").answer("g", "11");
    assert_eq!(session.live()[4..], [(7, 4), (7, 5), (7, 6)]);
    session.answer("g", "9").answer("g", "11").shows("living 4 ");
    session.click(1, 1).shows("living 3 ").press("r").shows("generation 0  step 1  living 4 ");
}

#[test]
fn the_cursor_toggles_through_the_states_and_stays_on_the_board() {
    let player = player("B2/S/C3:P3,3", "!").color(false);
    let mut session = Harness::new(&player, 60, 8);
    session.press("x left left left up up x").shows("cursor (-1, -1)").shows("|A..|");
    session.press("x").shows("|B..|").press("x").shows("living 0 ");
    session.press("- x").shows("Zoom in first");
}

#[test]
fn keys_answer_during_a_step_that_would_never_end() {
    // Seeds explodes from this, and never repeats itself.
    let player = player("B2/S", "2o2bo$bobo$o2b2o$b2obo!").step(1u64 << 60);
    let mut session = Harness::new(&player, 80, 12);
    session.hurry("enter enter - -").shows("scale 1:4");
    assert!(session.app.playback.busy_for().is_some());
    session.press("esc").shows("generation 0 ").hurry("enter");
}

#[test]
fn saving_asks_before_it_replaces_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.rle");
    let saved = || {
        Reader::new()
            .read_file(&path)
            .map(|file| (file.generation, file.pattern.bounds().unwrap().x().clone()))
            .unwrap()
    };
    let (player, name) = (player("Life", GLIDER).step(4u32), path.to_str().unwrap());
    let mut session = Harness::new(&player, 200, 12);
    session.press("enter").answer("s", name).shows("Saved generation 4");
    session.press("enter").answer("s", name).shows("Replace it?").press("n");
    assert_eq!(saved(), (4u32.into(), 1.into()));
    session.answer("s", name).press("y");
    assert_eq!(saved(), (8u32.into(), 2.into()));
    session.answer("s", &format!("{name}/within.rle")).shows("Not saved: ");
}

#[test]
fn bad_bindings_are_refused_by_name() {
    let refusal =
        |action, key| Keys::default().bind("fit", &["z"]).unwrap().bind(action, &[key]).unwrap_err().to_string();
    assert!(refusal("fly", "a").contains("unknown action `fly`"));
    assert!(refusal("step", "hyper-a").contains("unknown key `hyper-a`"));
    assert!(refusal("step", "z").contains("`z` is bound twice"));
    assert!(refusal("step", "Ctrl+C").contains("always quits"));
}

#[test]
fn a_panic_becomes_an_error_so_that_the_terminal_is_restored() {
    let result = guarded::<()>(|| panic!("row {} is missing", 3));
    assert!(matches!(result, Err(Error::Crashed(message)) if message == "row 3 is missing"));
}
