//! The files of `tests/samples`, one for each form that we write. Every later release must open them.
//!
//! When a writer's output changes, add a sample and keep the old one.

use std::fs;

use hashlife_io::{Format, Reader, Writer};

use crate::support::{GLIDER, cells, fixtures, read, rule, states, written};

const GLIDER_RLE: &str =
    "#CXRLE Pos=-7,40 Gen=12\n#N Glider\n#O Richard K. Guy\n#C A sample.\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!";

#[test]
fn two_state_samples_open_and_are_what_we_write() {
    for (extension, has_position, has_generation, has_rule, has_name) in [
        ("rle", true, true, true, true),
        ("mc", true, true, true, true),
        ("lif", true, false, true, true),
        ("life", true, false, true, true),
        ("csv", true, false, false, false),
        ("cells", false, false, false, true),
        ("lex", false, false, false, true),
        ("grid.csv", false, false, false, false),
    ] {
        let path = fixtures(&format!("samples/glider-v1.{extension}"));
        let file = Reader::new().read_file(&path).unwrap();
        let (dx, dy) = if has_position { (-7, 40) } else { (0, 0) };
        assert_eq!(cells(&file.pattern), GLIDER.map(|(x, y)| (x + dx, y + dy)), "{extension}");
        assert_eq!(file.generation == 12u32.into(), has_generation, "{extension}");
        assert_eq!(rule(&file) == "B36/S23", has_rule, "{extension}");
        assert_eq!(file.metadata == read(GLIDER_RLE).metadata, has_name, "{extension}");
        let format = Writer::for_path(&path).unwrap().format();
        assert_eq!(written(&read(GLIDER_RLE), format), fs::read_to_string(&path).unwrap());
    }
    let path = fixtures("samples/glider-v1.apgcode");
    assert_eq!(Reader::new().read_file(&path).unwrap().pattern.population(), 5u32.into());
    assert_eq!(written(&read(GLIDER_RLE), Format::Apgcode), fs::read_to_string(&path).unwrap());
}

#[test]
fn multi_state_samples_open_and_are_what_we_write() {
    for name in ["wire-v1.rle", "wire-v1.mc", "wire-v1.csv"] {
        let path = fixtures("samples").join(name);
        let file = Reader::new().rule("WireWorld").read_file(&path).unwrap();
        assert_eq!(states(&file.pattern), [(0, 1, 2), (1, 1, 1), (2, 1, 3), (3, 1, 3)], "{name}");
        assert_eq!(written(&file, file.format), fs::read_to_string(&path).unwrap());
    }
}

#[test]
fn the_sample_that_carries_its_rule_runs() {
    let path = fixtures("samples/table-v1.rle");
    let file = Reader::new().read_file(&path).unwrap();
    assert_eq!(states(&file.pattern.advance(1).unwrap()), [(0, 0, 2)]);
    assert_eq!(written(&file, Format::Rle), fs::read_to_string(&path).unwrap());
}
