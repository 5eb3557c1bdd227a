//! The `History`, `Super` and `Investigator` forms of a two-state rule.

use crate::Block;
use crate::two_state::TwoState;

/// Whether the centre is next alive, among cells that are stored as their differences from a steady background.
fn lives(rule: &TwoState, block: Block, is_alive: impl Fn(u8) -> bool) -> bool {
    let background = rule.lives([false; 9]);
    rule.lives(block.map(|state| is_alive(state) != background)) != background
}

/// History is the first seven states of Super.
pub(crate) fn next_super(rule: &TwoState, block: Block) -> u8 {
    let sees = |state| rule.neighbors().iter().any(|&i| block[i] == state);
    let lives = lives(rule, block, |state| state % 2 == 1);
    let parents = || (1..26).step_by(2).filter(|&state| sees(state));
    match block[4] {
        6 => 6,
        7 | 8 | 13.. if sees(6) => 0,
        state if state % 2 == 1 && lives && !sees(6) => state,
        5 => 4,
        state @ (1 | 3 | 7 | 9 | 11) => state + 1,
        state if state % 2 == 1 => 0,
        state @ (4 | 8) if lives => state - 1,
        _ if lives => match parents().collect::<Vec<_>>()[..] {
            [color @ 9..=25] | [3, color @ 13..=25] | [7, color @ (9 | 11)] => color,
            _ if parents().all(|state| state == 7 || state >= 13) => 13,
            _ => 1,
        },
        14 => 0,
        16 if sees(14) || parents().count() > 0 => 14,
        18 if sees(22) => 22,
        20 if sees(18) => 18,
        22 if sees(20) => 20,
        24 if sees(14) || sees(18) || parents().count() > 0 => 18,
        state => state,
    }
}

pub(crate) fn next_investigator(rule: &TwoState, block: Block) -> u8 {
    let sees = |states: &[u8]| rule.neighbors().iter().any(|&i| states.contains(&block[i]));
    let is_on = |state| [1, 2, 4, 6, 8, 10, 12, 15, 16].contains(&state);
    match block[4] {
        0 if sees(&[8, 9, 12, 13, 14]) => 1,
        0 if sees(&[15, 16]) && !sees(&[1]) => 0,
        0 => lives(rule, block, |state| is_on(state) || state == 17 || state == 19).into(),
        1 if sees(&[2, 3, 6, 7, 14, 16]) => 0,
        1 => lives(rule, block, |state| is_on(state) || state == 18 || state == 20).into(),
        state @ (6 | 10 | 12 | 19) => state + 1,
        state @ (7 | 11 | 13 | 20) => state - 1,
        state => state,
    }
}
