//! The name of each state, where a rule has a custom or its file says.

use super::{Extension, Family, Rule};

/// From state 1. Super's first six are History's.
#[rustfmt::skip]
const SUPER: [&str; 25] = [
    "alive", "once alive", "marked, alive", "marked, dead", "alive from the start", "boundary",
    "no-trail mark, alive", "no-trail mark, dead", "colour 9", "trail of colour 9", "colour 11", "trail of colour 11",
    "colour 13", "vanishing label", "colour 15", "fragile label", "colour 17", "label 18", "colour 19", "label 20",
    "colour 21", "label 22", "colour 23", "hidden label", "colour 25",
];
#[rustfmt::skip]
const INVESTIGATOR: [&str; 20] = [
    "alive", "deadly, counts as alive", "deadly", "counts as alive", "counts as dead",
    "deadly, blinking on", "deadly, blinking off", "forces births, counts as alive", "forces births",
    "blinking on", "blinking off", "forces births, blinking on", "forces births, blinking off", "flips its neighbours",
    "counts as alive, not alone", "deadly, counts as alive, not alone", "counts for births", "counts for survival",
    "counts for births, blinking", "counts for survival, blinking",
];
const WIREWORLD: [&str; 3] = ["electron head", "electron tail", "wire"];
#[rustfmt::skip]
const VON_NEUMANN: [&str; 31] = [
    "sensitized", "sensitized 0", "sensitized 1", "sensitized 00", "sensitized 01", "sensitized 10", "sensitized 11",
    "sensitized 000",
    "wire east", "wire north", "wire west", "wire south",
    "excited wire east", "excited wire north", "excited wire west", "excited wire south",
    "special wire east", "special wire north", "special wire west", "special wire south",
    "excited special wire east", "excited special wire north", "excited special wire west", "excited special wire south",
    "confluent", "confluent, about to fire", "confluent, firing", "confluent, firing twice",
    "crossing, fires along its row", "crossing, fires along its column", "crossing, fires both ways",
];

pub(super) fn of(rule: &Rule, state: u8) -> Option<&str> {
    let names: &[&str] = match rule.family().phase(false) {
        Family::File(file) => return file.state_name(state),
        _ if u16::from(state) >= rule.states() => &[],
        Family::Extended(_, Extension::History | Extension::Super) => &SUPER,
        Family::Extended(_, Extension::Investigator) => &INVESTIGATOR,
        Family::WireWorld => &WIREWORLD,
        Family::VonNeumann(_) => &VON_NEUMANN,
        _ if state > 1 && rule.has_dying_states() => return Some("dying"),
        _ => &["alive"],
    };
    names.get(usize::from(state.checked_sub(1)?)).copied()
}
