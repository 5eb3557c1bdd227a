//! Each way of saving a file, applied to every format.

use hashlife_io::{Format, Reader};

use crate::support::{GLIDER, Trickle, cells, gzip, read, rule, states, warns, written};

type Habit = fn(&str) -> Vec<u8>;

fn each_line(text: &str, change: impl Fn(&str) -> String) -> Vec<u8> {
    text.lines().map(change).collect::<String>().into()
}

const HABITS: [(&str, Habit); 20] = [
    ("CR LF", |text| text.replace('\n', "\r\n").into()),
    ("CR", |text| text.replace('\n', "\r").into()),
    ("CR CR LF", |text| text.replace('\n', "\r\r\n").into()),
    ("no last line end", |text| text.trim_end().into()),
    ("byte-order mark", |text| format!("\u{feff}{text}").into()),
    ("UTF-16 LE", |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
    ("UTF-16 BE", |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect()),
    ("indented", |text| each_line(text, |line| format!("    {line}\n"))),
    ("no-break spaces", |text| each_line(text, |line| format!("\u{a0}\u{a0}{line}\u{a0}\n"))),
    ("trailing blanks", |text| each_line(text, |line| format!("{line} \t\n"))),
    ("double spaced", |text| each_line(text, |line| format!("{line}\n\n"))),
    ("blank lines around", |text| format!("\n\n{text}\n\n").into()),
    ("lower case", |text| text.to_lowercase().into()),
    ("upper case", |text| text.to_uppercase().into()),
    ("forum tags", |text| format!("[code]{}[/code]\n", text.trim_end()).into()),
    ("Markdown fence", |text| format!("```text\n{text}```\n").into()),
    ("DOS end of file", |text| format!("{text}\u{1a}").into()),
    ("gzip", |text| gzip(text.as_bytes())),
    ("gzip twice", |text| gzip(&gzip(text.as_bytes()))),
    ("gzip with padding", |text| [gzip(text.as_bytes()), vec![0; 100]].concat()),
];

#[test]
fn every_habit_gives_the_cells_of_the_clean_file_in_every_format() {
    // The pulsar has empty rows, which is what makes blank lines hard.
    for name in ["pulsar", "loafer"] {
        let original = Reader::new().open(name).unwrap();
        for format in Format::all() {
            let text = match format {
                Format::Sss => "5, B3/S23, 1, 1, 4, bo$2bo2$3o!\n".to_owned(),
                Format::MCell => "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$2.A2$3\n#L A\n".to_owned(),
                _ => written(&original, format),
            };
            let clean = read(&text);
            assert_eq!((clean.format, &clean.warnings[..]), (format, &[][..]));
            // Case is what tells MCell's states apart.
            for (habit, change) in HABITS.iter().filter(|(habit, _)| (format, *habit) != (Format::MCell, "lower case"))
            {
                let bytes = change(&text);
                assert_eq!(cells(&read(&bytes).pattern), cells(&clean.pattern), "{format}, {habit}");
                let slowly = Reader::new().read(Trickle(&bytes), "").unwrap();
                assert_eq!(cells(&slowly.pattern), cells(&clean.pattern), "{format}, {habit}");
            }
        }
    }
}

#[test]
fn gliders_as_people_paste_them() {
    for text in [
        "bo$2bo$3o!",
        "bo$2bo$3o",
        "bob$\n2bo$\n3o!",
        "BO$2BO$3O!",
        ".A$2.A$3A!",
        "bo$ 2bo$ 3o !",
        "x=3,y=3\nbo$2bo$3o$",
        "x = 3 y = 3 rule = B3/S23\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "x = 3, y = 3 bo$2bo$3o!",
        "x = 3, y = 3bo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23bo$2bo$3o!",
        "x=3,y=3,rule=Life.A$2.A$\n3A!",
        "x = 3, y = 3, rule = B3/S23\n#r 23/36\nbo$2bo$3o!",
        "x = 3, y = 3,\nrule = B3/S23\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B3 / S23 # Life\nbo$2bo$3o!",
        "x = 3, y = 3, rule = \nbo$2bo$3o!",
        "x = 3, y = 3, h = 0, rule = B3/S23, v = 0\nbo$2bo$3o!",
        "Look what I found!\n-----\nCode: Select all\nx = 3, y = 3\nbo$2bo$3o!\nThanks",
        "Here it is:\nbo$2bo$3o!",
        "[CODE]x = 3, y = 3\nbo$2bo$3o[/CODE]",
        "`bo$2bo$3o!`",
        "#Life 1.05\nx = 3, y = 3\nbo$2bo$3o!",
        "#R -22 -57\nx = 3, y = 3\nbo$2bo$3o!",
        "x = 3, y = 3\nbo$2b\u{200b}o$3o!\0\0",
        ".O\n..O\nOOO",
        ".X.\n..X\nXXX",
        ".#.\n..#\n###",
        "010\n001\n111",
        " O\n  O\nOOO",
        "□■□\n□□■\n■■■",
        "Glider\n.O.\n..O\nOOO\nFound in 1970.",
        "#P 0 0\n.*\n..*\n***",
        "1 0\n2 1\n0 2\n1 2\n2 2",
    ] {
        let file = read(text);
        assert_eq!((cells(&file.pattern), rule(&file)), (GLIDER.into(), "B3/S23".into()), "{text:?}");
    }
}

#[test]
fn a_line_may_break_anywhere_in_the_cells() {
    for (rule, body) in [("B3/S23", "12b13o11$100bo!"), ("2/13/200", "12.13pA11$100.vX2B!")] {
        let whole = read(format!("x = 0, y = 0, rule = {rule}\n{body}")).pattern;
        for at in 1..body.len() {
            let broken = read(format!("x = 0, y = 0, rule = {rule}\n{} \r\n  {}", &body[..at], &body[at..]));
            assert_eq!(states(&broken.pattern), states(&whole), "{body} at {at}");
        }
    }
}

#[test]
fn the_letters_of_states_are_golly_s() {
    // Golly's help: 1 to 24 are A to X, 25 to 48 are pA to pX, and 241 to 255 are yA to yO.
    let file = read("x = 6, y = 1, rule = 2/13/256\nAXpApXyAyO!");
    assert_eq!(states(&file.pattern).iter().map(|cell| cell.2).collect::<Vec<_>>(), [1, 24, 25, 48, 241, 255]);
}

#[test]
fn what_is_left_out_or_guessed_is_said() {
    assert!(warns(&read("x = 1, y = 1\no!\nx = 2, y = 1\n2o!"), "only those before it"));
    assert!(warns(&read("x = 3, y = 1\n2o"), "may be cut short"));
    assert!(warns(&read(":a: one\n\t**\n   and then\n\t*.*\n"), "only the first"));
    assert!(warns(&read("xs4_33\nxp2_7\n"), "only the first"));
    assert!(warns(&read("O.O\n\n.O\n\nO\n"), "empty row"));
    let many = read(format!("x = 1, y = 1\n{}o!", "#C\n".repeat(100_000)));
    assert!(warns(&many, "comments") && many.metadata.comments.len() < 100_000);
}

#[test]
fn one_line_may_hold_all_the_cells() {
    let cells = "bo".repeat(2_200_000);
    for header in ["", "x = 0, y = 0, rule = B3/S23 ", "x = 0, y = 0\n"] {
        assert_eq!(read(format!("{header}o${cells}!")).pattern.population(), 2_200_001u32.into());
    }
}
