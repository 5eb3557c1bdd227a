//! Where a pattern lands, and in which universe. The positions on bounded grids are those of `bgolly` 3.3.

use hashlife_core::Universe;
use hashlife_io::{Format, Reader};

use crate::support::{cells, read, rule, states, warns, written};

#[test]
fn an_rle_is_centred_by_its_stated_size() {
    let at = |header: &str| cells(&read(format!("{header}\no$3bo!")).pattern);
    assert_eq!(at("x = 4, y = 2, rule = B3/S23:T20,10"), [(-2, -1), (1, 0)]);
    assert_eq!(at("x = 10, y = 10, rule = B3/S23:T20,10"), [(-5, -5), (-2, -4)]);
    assert_eq!(at("x = 40, y = 2, rule = B3/S23:T0,10"), [(-20, -1), (-17, 0)]);
}

#[test]
fn an_rle_whose_size_is_wrong_lands_where_the_clean_file_does() {
    for size in ["x = 0, y = 0", "x = 1, y = 1", "x = 400, y = 200"] {
        let file = read(format!("{size}, rule = B3/S23:P20,10\no$3bo!"));
        assert_eq!(cells(&file.pattern), [(-2, -1), (1, 0)]);
        assert!(warns(&file, "Golly starts it at"), "{size}");
    }
    assert_eq!(read("x = 4, y = 2, rule = B3/S23:P20,10\no$3bo!").warnings, []);
}

#[test]
fn adjacent_cxrle_lines_add_up() {
    let file = read("#CXRLE Pos=5,6\n#CXRLE Gen=7\nx = 1, y = 1\no!");
    assert_eq!((cells(&file.pattern), file.generation, file.warnings), (vec![(5, 6)], 7u32.into(), vec![]));
}

#[test]
fn the_marks_of_historical_life_get_the_states_that_golly_gives_them() {
    let table = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2,\n#RULE 0,4";
    let file = read(format!("#MCell 4.20\n#GAME Rules table\n#RULE {table}\n#L ABCDEFH\n"));
    assert_eq!(states(&file.pattern).iter().map(|cell| cell.2).collect::<Vec<_>>(), [1, 2, 5, 4, 3, 6, 4]);
}

#[test]
fn mcell_centres_on_its_board() {
    let mcell = |lines: &str| read(format!("#MCell 4.20\n#GAME Life\n#RULE 23/3\n{lines}\n"));
    assert_eq!(cells(&mcell("#BOARD 20x10\n#WRAP 1\n#L A$3.A").pattern), [(-2, -1), (1, 0)]);
    assert_eq!(cells(&mcell("#BOARD 21x11\n#WRAP 0\n#L A$3.A").pattern), [(-1, 0), (2, 1)]);
    assert_eq!(cells(&mcell("#BOARD 21x11\n#L $$..A$6.A4.$$").pattern), [(0, 2), (4, 3)]);
    assert_eq!(cells(&mcell("#L $$..A$6.A").pattern), [(2, 2), (6, 3)]);
    assert_eq!(rule(&mcell("#GOLLY WireWorld\n#BOARD 20x10\n#L C")), "WireWorld:P20,10");
}

#[test]
fn a_diagram_as_large_as_the_grid_fills_it() {
    for text in ["O...\n....\n..O.\n", "1,0,0,0\n0,0,0,0\n0,0,1,0\n"] {
        assert_eq!(cells(&Reader::new().rule("B3/S23:T4,3").read_text(text).unwrap().pattern), [(-2, -1), (0, 1)]);
    }
}

#[test]
fn the_generation_sets_the_phase_of_a_b0_rule() {
    let mut file = read("x = 3, y = 3, rule = B03/S23\nb2o$2o$bo!");
    let expected = file.pattern.advance(10).unwrap().digest();
    (file.pattern, file.generation) = (file.pattern.advance(3).unwrap(), 3u32.into());
    for format in [Format::Rle, Format::Macrocell] {
        let odd = read(written(&file, format)).pattern;
        assert_eq!((odd.background(), odd.advance(7).unwrap().digest()), (1, expected));
    }
}

#[test]
fn an_existing_universe_takes_only_its_own_rule() {
    let universe = Universe::new("B36/S23".parse().unwrap()).unwrap();
    let (reader, dot) = (Reader::new().universe(&universe), universe.pattern([(0, 0)]).unwrap());
    assert_eq!(reader.read_text("o!").unwrap().pattern, dot);
    assert_eq!(reader.read_text("x = 1, y = 1, rule = HighLife\no!").unwrap().pattern, dot);
    let life = "x = 1, y = 1, rule = Life\no!";
    assert_eq!(reader.read_text(life).unwrap_err().to_string(), "line 1, column 22: the rule is B3/S23, not B36/S23");
    assert_eq!(reader.rule("23/36").read_text(life).unwrap().pattern, dot);
}

#[test]
fn an_override_beats_the_rule_of_the_file() {
    let text = "x = 1, y = 1, rule = R5,C0,M1,S34..58,B34..45,NM\no!";
    assert_eq!(rule(&Reader::new().rule("B2/S").read_text(text).unwrap()), "B2/S");
}
