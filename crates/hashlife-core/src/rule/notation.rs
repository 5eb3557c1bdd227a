//! Rule strings that spell out their transitions: B/S, Generations, `MAP` and Wolfram's numbers.

use super::error::quoted;
use super::transitions::{CENTER, Neighborhood, Transitions};
use super::{hensel, map};

/// What such a string says, and Golly's way to say it.
pub(super) struct Spelled {
    pub name: String,
    pub transitions: Transitions,
    pub neighborhood: Neighborhood,
    /// The number of states, if it is written as a Generations rule.
    pub states: Option<u16>,
}

pub(super) fn parse(text: &str) -> Result<Spelled, String> {
    parse_any(text, false)
}

/// Reads what comes before `History`, `Super` or `Investigator`.
pub(super) fn parse_extended(text: &str) -> Result<Spelled, String> {
    parse_any(text, true)
}

fn parse_any(text: &str, is_extended: bool) -> Result<Spelled, String> {
    if text.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("map")) {
        return parse_map(&text[3..], is_extended);
    }
    let text: String = text.chars().filter(|c| !c.is_whitespace()).map(|c| c.to_ascii_lowercase()).collect();
    match text.strip_prefix('w') {
        Some(number) => parse_wolfram(number),
        None => parse_birth_survival(&text),
    }
}

fn parse_map(text: &str, is_extended: bool) -> Result<Spelled, String> {
    // A slash is a digit of base 64 too, so only the length tells whether a number of states follows.
    let (table, states) = match text.rsplit_once('/') {
        Some((table, states)) if map::parse(text, false).is_err() && map::parse(table, true).is_ok() => {
            (table, Some(parse_states(states.trim_start_matches(['C', 'c', 'G', 'g']))?))
        }
        _ => (text, None),
    };
    let is_upright = is_extended || states.is_some();
    let (transitions, neighborhood) = map::parse(table, is_upright)?;
    let name =
        map::spell(&transitions, neighborhood, is_upright) + &states.map_or_else(String::new, |n| format!("/{n}"));
    Ok(Spelled { name, transitions, neighborhood, states })
}

/// As in Golly, each row is the generation after the row above it, and no cell ever dies.
fn parse_wolfram(number: &str) -> Result<Spelled, String> {
    let number = number.parse::<u8>().ok().filter(|n| n % 2 == 0);
    let number = number.ok_or("a Wolfram rule is an even number from 0 to 254")?;
    let transitions = Transitions::from_fn(|block| block & CENTER != 0 || number >> (block >> 6) & 1 == 1);
    Ok(Spelled { name: format!("W{number}"), transitions, neighborhood: Neighborhood::Moore, states: None })
}

fn parse_states(text: &str) -> Result<u16, String> {
    if text.contains(|c: char| !c.is_ascii_digit()) {
        return Err(format!("its last part, {}, is not a number of states", quoted(text)));
    }
    text.parse().ok().filter(|n| (2..=256).contains(n)).ok_or_else(|| "the number of states must be 2 to 256".into())
}

fn parse_birth_survival(text: &str) -> Result<Spelled, String> {
    let (text, neighborhood) = match (text.strip_suffix('h'), text.strip_suffix('v')) {
        (Some(text), _) => (text, Neighborhood::Hexagonal),
        (_, Some(text)) => (text, Neighborhood::VonNeumann),
        _ => (text, Neighborhood::Moore),
    };
    let [birth, survival, states] = fields(text)?;
    let states = states.map(parse_states).transpose()?;
    let transitions = from_halves(birth.unwrap_or(""), survival.unwrap_or(""), neighborhood)?;
    Ok(Spelled { name: spell(&transitions, neighborhood, states), transitions, neighborhood, states })
}

/// Splits a rule into birth, survival and states. Fields without a letter come in the order survival, birth, states.
fn fields(text: &str) -> Result<[Option<&str>; 3], String> {
    let mut labelled = [None; 3];
    let mut bare = Vec::new();
    for (position, mut part) in text.split(['/', '_']).enumerate() {
        loop {
            let end = part.char_indices().skip(1).find(|(_, c)| "bsg".contains(*c)).map_or(part.len(), |(at, _)| at);
            let (field, rest) = part.split_at(end);
            match field.chars().next().and_then(|label| ["b", "s", "cg"].iter().position(|l| l.contains(label))) {
                Some(slot) if labelled[slot].replace(&field[1..]).is_some() => {
                    return Err(format!("{} is given twice", ["birth", "survival", "the number of states"][slot]));
                }
                Some(_) => {}
                None => bare.push((position, field)),
            }
            part = rest;
            if part.is_empty() {
                break;
            }
        }
    }
    if labelled[..2] == [None; 2] && bare.len() < 2 {
        return Err("expected birth and survival counts, as in B3/S23".into());
    }
    for (position, field) in bare {
        let slots: &[usize] = if position < 2 { &[1, 0, 2] } else { &[2] };
        let slot = slots.iter().find(|&&slot| labelled[slot].is_none()).ok_or("it has too many parts")?;
        labelled[*slot] = Some(field);
    }
    Ok(labelled)
}

fn from_halves(birth: &str, survival: &str, neighborhood: Neighborhood) -> Result<Transitions, String> {
    let halves = [hensel::parse(birth, neighborhood)?, hensel::parse(survival, neighborhood)?];
    Ok(Transitions::from_fn(|block| halves[usize::from(block & CENTER != 0)][usize::from(block)]))
}

/// The B/S or Generations spelling, which is right only if the notation can express the transitions.
pub(super) fn spell(transitions: &Transitions, neighborhood: Neighborhood, states: Option<u16>) -> String {
    let [birth, survival] = [0, CENTER].map(|center| hensel::spell(|b| transitions.get(b | center), neighborhood));
    match states {
        Some(states) => format!("{survival}/{birth}/{states}{}", neighborhood.suffix()),
        None => format!("B{birth}/S{survival}{}", neighborhood.suffix()),
    }
}
