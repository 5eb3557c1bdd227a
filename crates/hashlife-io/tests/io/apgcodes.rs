//! Apgcodes, against Catagolue's names for the classics.

use hashlife_io::{Reader, apgcode};

use crate::support::{read, refusal, rule};

#[test]
fn classics_have_their_published_codes() {
    for (name, code) in [
        ("block", "xs4_33"),
        ("eater", "xs7_178c"),
        ("blinker", "xp2_7"),
        ("toad", "xp2_7e"),
        ("beacon", "xp2_318c"),
        ("pulsar", "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"),
        ("pentadecathlon", "xp15_4r4z4r4"),
        ("twin-bees-shuttle", "xp46_66w33y133w66zzzx3547x7453zzy033"),
        ("achims-p144", "xp144_33y18kk8yb33zy8equzy9757wggzccyb1221y1cc"),
        ("glider", "xq4_153"),
        ("lwss", "xq4_6frc"),
        ("loafer", "xq7_3nw17862z6952"),
        ("copperhead", "xq10_o5995ozes88sezw33"),
    ] {
        for argument in [name, code] {
            assert_eq!(apgcode::encode(&Reader::new().open(argument).unwrap().pattern).unwrap(), code);
        }
    }
}

#[test]
fn a_code_may_carry_its_rule() {
    let bomber = read("xq48_07z8ca7zy1e531/b36s23");
    assert_eq!(rule(&bomber), "B36/S23");
    assert_eq!(apgcode::encode(&bomber.pattern).unwrap(), "xq48_07z8ca7zy1e531");
}

#[test]
fn what_has_no_code_or_no_cells_is_refused() {
    assert!(apgcode::encode(&Reader::new().open("acorn").unwrap().pattern).is_err());
    for (code, cause) in [
        ("xs4_3", "it has 2 cells, not 4"),
        ("xp2_7y", "cut short"),
        ("xp2_7?", "not a digit"),
        ("xp2_", "must start like"),
        ("xq1_3_3", "several layers"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "only names"),
    ] {
        assert!(refusal(code).contains(cause), "{}", refusal(code));
    }
}

/// In lifelib, layer 0 is alive and layer 1 dying, and the others count the dying states that are left.
#[test]
fn generations_codes_have_catagolues_layers() {
    for (cells, code) in [
        ("rule = /2/3\n2A$2B!", "xq1_03_3"),
        ("rule = 345/2/4\n2A$2B$2C!", "xq1_w3_33_03"),
        ("rule = /2/5\n2A$2B$2C$2D!", "xq1_x3_333_03_w3"),
    ] {
        let ship = Reader::new().read_text(&format!("x = 0, y = 0, {cells}")).unwrap().pattern;
        let least = apgcode::encode(&ship).unwrap();
        for code in [code, &least] {
            let read = Reader::new().open(format!("{code}/{}", ship.universe().rule())).unwrap().pattern;
            assert_eq!(apgcode::encode(&read).unwrap(), least, "{code}");
            assert_eq!(read.population_by_state(), ship.population_by_state());
        }
        assert!((least.len(), &*least) <= (code.len(), code), "{least}");
    }
    assert!(refusal("xq1_3_3/g3b2s").contains("no state of the rule"));
}
