//! Long RLEs of every kind of run, held to the cells that they were written from.

use hashlife_io::Reader;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::{read, refusal, seeded, states};

/// Rules with one, two, five and six planes, and one with small leaves.
const RULES: [(&str, u8); 5] = [("B3/S23", 2), ("345/2/4", 4), ("2/13/25", 25), ("2/13/40", 40), ("JvN29", 29)];

/// A count, the source of a state, and a number that seldom picks an oddity.
type Run = (u32, u8, u16);

fn runs() -> impl Strategy<Value = Vec<Run>> {
    let counts = |longest: u32| prop_oneof![20 => 1..4u32, 10 => 1..longest];
    select(&[4, 18, 100, 130][..])
        .prop_flat_map(move |longest| prop::collection::vec((counts(longest), any::<u8>(), 0..600u16), 0..1500))
}

/// The text up to the `!`, and its cells.
fn spelled(rule: &str, count_of_states: u8, left: i64, runs: &[Run]) -> (String, Vec<(i64, i64, u8)>) {
    let mut text = format!("#CXRLE Pos={left},0\nx = 0, y = 0, rule = {rule}\n");
    let (mut cells, mut x, mut y) = (Vec::new(), left, 0);
    for &(count, source, oddity) in runs {
        let state = if source < 128 { 0 } else { source % count_of_states };
        text += &match oddity {
            0 => format!("0{count}"),
            1 => format!("{count}\n"),
            2 => format!(" {count}"),
            3..30 => format!("\n{count}"),
            _ if count == 1 => String::new(),
            _ => count.to_string(),
        };
        match (count_of_states, state) {
            (2, _) => text.push(['b', 'o'][usize::from(state)]),
            (_, 0) => text.push('.'),
            (_, ..=24) => text.push((b'A' + state - 1).into()),
            _ => text.extend(['p', (b'A' + state - 25).into()]),
        }
        cells.extend((x..x + i64::from(count)).map(|x| (x, y, state)).filter(|_| state != 0));
        x += i64::from(count);
        if oddity >= 598 {
            text.push('$');
            (x, y) = (left, y + 1);
        }
    }
    (text, cells)
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn runs_are_read_as_they_were_written((rule, count) in select(&RULES[..]), left in -40..40i64, runs in runs()) {
        let (text, cells) = spelled(rule, count, left, &runs);
        prop_assert_eq!(states(&read(text + "!").pattern), cells);
    }

    #[test]
    fn a_state_that_the_rule_lacks_is_refused_at_its_place(runs in runs(), cut in any::<Index>()) {
        let (before, after) = runs.split_at(cut.index(runs.len() + 1));
        let (text, rest) = (spelled("345/2/4", 4, 0, before).0, spelled("345/2/4", 4, 0, after).0);
        let (line, column) = (text.split('\n').count(), text.rsplit('\n').next().unwrap().len() + 1);
        let error = refusal(format!("{text}D{}!", rest.splitn(3, '\n').last().unwrap()));
        prop_assert!(error.contains(&format!("line {line}, column {column}:")) && error.contains("no state 4"), "{error}");
    }

    #[test]
    fn a_history_is_read_into_two_states_as_its_odd_ones(runs in runs()) {
        let (text, cells) = spelled("LifeHistory", 7, 0, &runs);
        let file = Reader::new().rule("B3/S23").read((text + "A!").as_bytes(), "test").unwrap();
        let live: Vec<_> = cells.into_iter().filter(|cell| cell.2 % 2 == 1).map(|(x, y, _)| (x, y, 1)).collect();
        let read = states(&file.pattern);
        prop_assert_eq!(read.split_last().unwrap().1, live);
    }
}
