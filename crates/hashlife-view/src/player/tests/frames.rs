use insta::assert_snapshot;
use ratatui::style::Color;

use super::*;

#[test]
fn every_theme_shows_the_glider() {
    let frame = |theme: Theme| {
        let (name, player) = (theme.name().to_owned(), player("Life", GLIDER).theme(theme));
        let screen = Harness::new(&player, 14, 9).screen();
        format!("{name}\n{}\n", Vec::from_iter(screen.lines().take(6)).join("\n"))
    };
    assert_snapshot!(Theme::built_in().into_iter().map(frame).collect::<String>());
}

#[test]
fn a_board_has_its_border_its_shares_and_its_seed() {
    let player = player("B3/S23:P8,5", "3o!").theme(Theme::named("box").unwrap()).seed(42);
    assert_snapshot!(Harness::new(&player, 72, 10).press("enter enter").screen());
}

#[test]
fn the_help_lists_the_keys_as_they_are_bound() {
    let keys = crate::player::Keys::default().bind("step", &["n", "f"]).unwrap();
    let player = player("Life", GLIDER).keys(keys);
    let mut session = Harness::new(&player, 80, 24);
    assert_snapshot!(session.press("?").screen());
    session.press("esc enter").shows("generation 0 ").press("f n").shows("generation 2 ");
    Harness::new(&player, 40, 10).press("?").press(&["down"; 40].join(" ")).shows("next theme");
}

#[test]
fn glyphs_of_unequal_width_keep_their_columns() {
    let theme = Theme::named("box").unwrap().glyphs(Some("🐱"), Some(".")).unwrap();
    let player = player("Life", GLIDER).theme(theme);
    Harness::new(&player, 10, 8).shows("│. 🐱. . │\n│. . 🐱. │\n│🐱🐱🐱. │");
}

#[test]
fn the_border_gives_way_to_a_board_as_wide_as_the_window() {
    let player = player("B3/S23:P10,1", "o8bo!");
    for (columns, row) in [(10, "O........O"), (11, "O........O"), (12, "|O........O|")] {
        Harness::new(&player, columns, 8).shows(&format!("\n{row}\n"));
    }
}

#[test]
fn without_a_theme_the_first_that_shows_every_cell_is_taken() {
    let player = Player::new(Reader::new().rule("B3/S23:P40,12").read_text("x = 2, y = 2\n2o$2o!").unwrap());
    let mut session = Harness::new(&player, 42, 17);
    for (columns, rows, theme) in [(42, 17, "box"), (42, 11, "blocks"), (22, 11, "braille"), (42, 17, "box")] {
        session.terminal.backend_mut().resize(columns, rows);
        assert_eq!(session.shows("generation 0").app.viewport.theme().name(), theme);
    }
}

#[test]
fn no_window_is_too_small() {
    for rule in ["Life", "B3/S23:T7,5"] {
        let player = player(rule, GLIDER);
        for (columns, rows) in [(0, 0), (0, 9), (1, 1), (2, 2), (3, 4), (4, 8), (9, 3)] {
            let mut session = Harness::new(&player, columns, rows);
            for key in "c t f + + + + right x t F enter - - - - - - L t t 0 ? down esc g 1 esc".split(' ') {
                assert!(session.press(key).click(1, 1).screen().lines().count() <= rows.into());
            }
        }
    }
}

#[test]
fn states_have_colours_or_else_letters() {
    let player = player("WireWorld", "BAC!");
    let colors = |player: &Player| {
        let mut session = Harness::new(player, 20, 8);
        let screen = session.screen();
        (screen, [1, 2, 3, 4].map(|x| session.terminal.backend().buffer()[(x, 1)].fg))
    };
    let (_, [tail, head, wire, _]) = colors(&player);
    assert!(tail != head && head != wire && wire != tail);
    let (screen, colors) = colors(&player.color(false));
    assert!(screen.contains("|BAC.") && colors == [Color::Reset; 4], "{screen}");
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let mut player = player("Life", GLIDER);
    player.file.metadata.name = Some("a\x1b[2Jb".into());
    Harness::new(&player, 60, 9).shows("a?[2Jb");
}

#[test]
fn a_short_sparkline_keeps_the_latest_populations() {
    // The R-pentomino's populations are 5, 6, 7, 9, 8, 9, 12, 11, 18 and 11.
    let player = built_in("r-pentomino");
    Harness::new(&player, 36, 9).press(&["enter"; 9].join(" ")).shows("living 11  _^_\n");
}

#[test]
fn a_long_message_wraps() {
    Harness::new(&player("Life", "o!"), 30, 9)
        .press("enter")
        .shows("Stopped at generation 1: the\npattern is extinct.");
}
