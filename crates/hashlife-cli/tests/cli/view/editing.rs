use super::*;

/// An L of four cells, which has no symmetry.
const L: [[i32; 2]; 4] = [[0, 0], [0, 1], [0, 2], [1, 2]];
const L_CELLS: [(i64, i64); 4] = [(0, 0), (0, 1), (0, 2), (1, 2)];

fn paste(page: &mut Page, text: &str, [x, y]: [i32; 2]) -> Result<Vec<u8>, String> {
    page.ask("task", "paste", json!({ "x": x.to_string(), "y": y.to_string() }), text.as_bytes())
}

#[test]
fn a_selection_turns_about_its_middle_on_any_grid() {
    for rule in ["B3/S23", "B3/S23:P9,6"] {
        let server = Server::start(&Shell::new(), &format!("--rule {rule}"));
        let mut page = server.page();
        page.draw(&L, 1).select([0, 0, 2, 3]);
        assert_eq!(page.task("turn", "rotate90").live(), [(0, 0), (1, 0), (2, 0), (0, 1)]);
        assert_eq!(page.task("turn", "rotate90").task("turn", "rotate90").task("turn", "rotate90").live(), L_CELLS);
        assert_eq!(page.task("turn", "flip-x").live(), [(1, 0), (1, 1), (0, 2), (1, 2)]);
        assert_eq!(page.task("turn", "flip-y").live(), [(0, 0), (1, 0), (1, 1), (1, 2)]);
    }
}

#[test]
fn what_is_moved_or_pasted_spares_the_cells_that_it_passes_over() {
    let server = Server::start(&Shell::new(), "");
    let mut page = server.page();
    page.draw(&[[0, 0], [3, 0]], 1).select([0, 0, 1, 1]);
    let mut shift = |dx: &str| page.task("move", json!({ "dx": dx, "dy": "0", "gesture": 99 })).live();
    assert_eq!(shift("3"), [(3, 0)]);
    assert_eq!(shift("2"), [(3, 0), (5, 0)]);
    paste(&mut page, "3o!", [3, 0]).unwrap();
    assert_eq!(page.live(), [(2, 0), (3, 0), (4, 0), (5, 0)]);
    assert_eq!(page.task("advance", false).live(), [(3, -1), (3, 0), (5, 0), (3, 1)]);
    assert_eq!(page.ask("task", "copy", Value::Null, &[]).unwrap(), b"x = 1, y = 3, rule = B3/S23\no$o$o!\n");
    assert_eq!(page.task("clear", ()).live(), [(3, 0), (5, 0)]);
}

#[test]
fn every_change_is_undone_and_redone() {
    let server = Server::start(&Shell::new(), "glider");
    let mut page = server.page();
    let changes: [fn(&mut Page) -> &mut Page; 8] = [
        |page| page.draw(&[[9, 9], [10, 9], [11, 9]], 1),
        |page| page.go_to("9"),
        |page| page.select([0, 0, 8, 8]).task("randomize", json!({ "percent": 100, "state": 1 })),
        |page| page.task("clearOutside", ()),
        |page| page.task("rule", "LifeHistory"),
        |page| page.draw(&[[-1, -1]], 4),
        |page| page.task("rule", "B36/S23"),
        |page| page.task("builtin", "block"),
    ];
    let mut files = vec![page.saved("rle")];
    for change in changes {
        files.push(change(&mut page).saved("rle"));
    }
    // The mark in state 4 is no live cell.
    assert!(files[7].ends_with("rule = B36/S23\n8o$8o$8o$8o$8o$8o$8o$8o!\n"), "{}", files[7]);
    for file in files.iter().rev().skip(1) {
        assert_eq!(&page.task("undo", ()).saved("rle"), file);
    }
    assert_eq!(page.status("canUndo"), false);
    for file in &files[1..] {
        assert_eq!(&page.task("redo", ()).saved("rle"), file);
    }
}

#[test]
fn a_bad_file_or_rule_gets_its_cause_and_the_pattern_stays() {
    let server = Server::start(&Shell::new(), "gun");
    let mut page = server.page();
    let before = page.saved("rle");
    let cause = page.ask("task", "open", "bad.rle".into(), b"x = 3, y = 1, rule = B3/S23\n3o$\n2?!").unwrap_err();
    assert!(cause.contains("bad.rle") && cause.contains('3'), "{cause}");
    assert!(page.ask("task", "rule", "B9/S".into(), &[]).is_err());
    assert!(page.ask("task", "rule", "B3/S23:T4,4".into(), &[]).unwrap_err().contains("outside"));
    assert!(paste(&mut page, "Dear all,", [0, 0]).is_err());
    assert_eq!((page.saved("rle"), page.status("canUndo")), (before, &json!(false)));
}

#[test]
fn a_paste_keeps_the_rule_unless_the_page_is_blank() {
    let server = Server::start(&Shell::new(), "");
    let mut page = server.page();
    paste(&mut page, "x = 3, y = 1, rule = WireWorld\nABC!", [50, 50]).unwrap();
    paste(&mut page, "x = 1, y = 1, rule = B3/S23\no!", [5, 0]).unwrap();
    paste(&mut page, "x = 1, y = 1, rule = B3/S23:T2,2\no!", [7, 0]).unwrap();
    assert_eq!(page.cells(), [(0, 0, 1), (1, 0, 2), (2, 0, 3), (5, 0, 1), (7, 0, 1)]);
    assert_eq!(page.parts["about"]["rule"], "WireWorld");
}

/// A turned or moved pattern must have the future of the old one, turned or moved.
#[test]
fn hexagons_and_triangles_are_edited_only_in_ways_that_keep_their_future() {
    let soup = [[0, 0], [1, 0], [3, 0], [0, 1], [2, 1], [3, 1], [4, 1], [1, 2], [2, 2], [3, 2]];
    for (rule, turns) in
        [("B2/S34H", &["rotate90", "rotate270", "flip-x", "flip-y"][..]), ("R1,C2,S3-4,B4-6,NL", &["flip-x", "flip-y"])]
    {
        let server = Server::start(&Shell::new(), &format!("--rule {rule}"));
        let mut page = server.page();
        let future = |page: &mut Page| ["1", "2", "3", "4", "0"].map(|at| page.go_to(at).status("population").clone());
        let expected = future(page.draw(&soup, 1).select([0, 0, 5, 3]));
        for turn in turns {
            let before = page.live();
            assert_ne!(page.task("turn", *turn).live(), before);
            assert_eq!(future(&mut page), expected, "{rule} {turn}");
        }
        assert_eq!(future(page.task("move", json!({ "dx": "3", "dy": "0", "gesture": 1 }))), expected);
        for place in [[20, 0], [21, 0]] {
            let text = String::from_utf8(page.ask("task", "cut", place[0].into(), &[]).unwrap()).unwrap();
            paste(&mut page, &text, place).unwrap();
            assert_eq!(future(&mut page), expected, "{rule} {text}");
        }
    }
}

#[test]
fn a_selection_that_is_advanced_in_a_rule_with_b0_shows_what_a_run_shows() {
    for rule in ["B013/S23", "B0123478/S34678", "B3/S23|B36/S125"] {
        let server = Server::start(&Shell::new(), &format!("--rule {rule}"));
        let mut page = server.page();
        let run = ["1", "2", "3"].map(|at| page.go_to("0").draw(&L, 1).go_to(at).live());
        page.go_to("0").select([-9, -9, 20, 20]);
        assert_eq!([(); 3].map(|()| page.task("advance", false).live()), run, "{rule}");
    }
}

#[cfg(unix)]
#[test]
fn stopping_writes_the_unsaved_edits_and_replaces_no_file() {
    let shell = Shell::new().with_file("hashlife-recovered.rle", "older");
    let server = Server::start(&shell, "");
    server.page().draw(&L, 1).go_to("50").task("builtin", "gun");
    assert!(server.stop().contains("hashlife-recovered.2.rle"));
    assert!(shell.read("hashlife-recovered.2.rle").ends_with("o$o$2o!\n"));
    assert_eq!(shell.read("hashlife-recovered.rle"), "older");

    let server = Server::start(&shell, "");
    let mut page = server.page();
    page.draw(&L, 1).saved("rle");
    page.draw(&[[7, 7]], 1).task("undo", ()).go_to("50");
    assert!(!server.stop().contains("recovered"));
    assert_eq!(shell.files().len(), 2);
}
