use hashlife_core::BigInt;

use super::*;

#[test]
fn a_pattern_starts_with_the_origin_at_the_top_left_or_else_fitted() {
    assert_eq!(Harness::new(&player("Life", "2$4bo!"), 20, 10).live(), [(5, 3)]);
    let wide = player("Life", "o999bo!");
    assert_eq!(Harness::new(&wide, 40, 10).shows("scale 1:32").live().len(), 2);
}

#[test]
fn the_farthest_glider_of_the_gun_is_a_few_keys_away() {
    let player = built_in("gun");
    let mut session = Harness::new(&player, 100, 30);
    session.answer("g", "2^40").shows("living 183,251,938,004").press("f").shows("scale 1:2^34");
    // The stream is a diagonal, 2^38 cells long.
    assert!((16..40).contains(&session.live().len()));

    // Gliders are 7.5 cells apart, so the last one has another behind it and none ahead.
    let live = session.press("J").press(&["+"; 34].join(" ")).shows("scale 1:1 ").live();
    assert_eq!(live.iter().filter(|&&(x, y)| x >= 47 && y >= 11).count(), 5);
    assert_eq!(live.last().unwrap().1, 13);
    let distance = &session.app.viewport.camera.center[1] - (BigInt::from(1) << 38u32);
    assert!(*distance.magnitude() < 30u32.into());
}

#[test]
fn the_view_spans_a_thousand_digits() {
    let player = player("Life", GLIDER);
    let mut session = Harness::new(&player, 80, 12);
    assert_eq!(session.answer("g", "4*10^1000").live(), []);
    assert_eq!(session.press("f").shows("at (1.000e1000").live().len(), 5);
    assert_eq!(session.press(&["-"; 4000].join(" ")).live().len(), 1);
    assert_eq!(session.press("1").live().len(), 5);
}

#[test]
fn the_outermost_cells_are_found_on_all_four_sides() {
    let player = player("Life", "500bo700$o300$900bo400$200bo!");
    let mut session = Harness::new(&player, 80, 12);
    for (key, place) in [("K", "(500, 0)"), ("H", "(0, 700)"), ("shift-right", "(900, 1,000)"), ("J", "(200, 1,400)")] {
        session.press(key).shows(place);
    }
}

#[test]
fn the_wheel_zooms_about_the_pointer_and_never_loses_the_pattern() {
    let player = player("Life", "o1000000000000bo!");
    let mut session = Harness::new(&player, 80, 20);
    let (x, y) = session.live()[1];
    for _ in 0..34 {
        assert!(!session.mouse(MouseEventKind::ScrollUp, x, y).live().is_empty());
    }
    let (x, y) = session.shows("scale 1:1 ").live()[0];
    assert_eq!(&session.app.viewport.camera.center[0] + x - 40, 1_000_000_000_001u64.into());
    assert_eq!(session.mouse(MouseEventKind::ScrollDown, x, y).live(), [(x, y)]);
}

#[test]
fn dragging_and_arrows_move_the_view_and_edit_nothing() {
    let player = player("Life", "o!");
    let mut session = Harness::new(&player, 42, 21);
    session.mouse(MouseEventKind::Down(MouseButton::Left), 10, 5).mouse(MouseEventKind::Drag(MouseButton::Left), 17, 8);
    assert_eq!(session.mouse(MouseEventKind::Up(MouseButton::Left), 17, 8).live(), [(8, 4)]);
    assert_eq!(session.press("right up").live(), [(3, 6)]);
    assert_eq!(session.press("0").live(), [(1, 1)]);
}

#[test]
fn following_keeps_a_spaceship_in_sight() {
    let player = player("Life", GLIDER).step(8u32);
    let mut session = Harness::new(&player, 30, 14);
    session.press("F");
    assert!((0..30).all(|_| session.press("enter").live().len() == 5));
}
