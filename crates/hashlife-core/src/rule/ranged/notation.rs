//! The notations for higher ranges: MCell's, HROT, Kellie Evans's five numbers, and Catagolue's two.

use std::ops::RangeInclusive;

use super::shape::hexadecimal;
use super::{Counts, Ranged, Shape};
use crate::rule::Tiling;
use crate::rule::error::quoted;

const FORM: &str = "expected a rule such as R5,C0,M1,S34..58,B34..45,NM or R2,C2,S6-9,B7-8";

/// The rule with Golly's spelling of it, or `None` if the text is in none of these notations.
pub(in crate::rule) fn parse(text: &str) -> Option<Result<(String, Ranged), String>> {
    let text = text.split_whitespace().collect::<String>().to_ascii_uppercase();
    if let Some(rule) = parse_hexadecimal(&text) {
        return Some(rule);
    }
    let numbers: Vec<_> = text.split(|c: char| !c.is_ascii_digit()).collect();
    let mcell = |states, range, birth: [&str; 2], survival: [&str; 2]| {
        parse_fields(&format!("R{range},C{states},M1,S{},B{},NM", survival.join(".."), birth.join("..")))
    };
    Some(match (&*text.replace(|c: char| c.is_ascii_digit(), ""), &numbers[..]) {
        (",,,,", &[range, b0, b1, s0, s1]) => mcell("0", range, [b0, b1], [s0, s1]),
        ("RBTST", &["", range, b0, b1, s0, s1]) if !range.is_empty() => mcell("0", range, [b0, b1], [s0, s1]),
        ("GRBTST", &["", states, range, b0, b1, s0, s1]) if !range.is_empty() => {
            mcell(states, range, [b0, b1], [s0, s1])
        }
        (letters, _) if letters.starts_with("R,") => parse_fields(&text),
        _ => return None,
    })
}

/// Catagolue's `r2b000030s0000f8`, or `g4r2…` with 4 states. Each half has a bit for every count from 1 up, and a last
/// `z` means survival on 0.
fn parse_hexadecimal(text: &str) -> Option<Result<(String, Ranged), String>> {
    let (states, text) = text.split_once('R')?;
    let states = if states.is_empty() { "2" } else { states.strip_prefix('G')? };
    let (range, text) = text.split_once('B')?;
    let (text, zero) = text.strip_suffix('Z').map_or((text, ""), |text| (text, "0"));
    let (birth, survival) = text.split_once('S')?;
    let digits = range.parse::<u16>().ok().map(|range| usize::from(range) * (usize::from(range) + 1))?;
    let [birth, survival] = [birth, survival].map(hexadecimal);
    let (_, birth, survival) = (states.parse::<u16>().ok()?, birth.ok()?, survival.ok()?);
    if birth.len() != digits || survival.len() != digits {
        return Some(Err(format!("at range {range}, birth and survival have {digits} hexadecimal digits each")));
    }
    let list = |half: &[u8]| -> String {
        let bits = half.iter().rev().flat_map(|digit| (0..4).map(move |bit| digit >> bit & 1 == 1));
        (1..).zip(bits).filter(|entry| entry.1).map(|(count, _)| format!(",{count}")).collect()
    };

    Some(parse_fields(&format!("R{range},C{states},S{zero}{},B{}", list(&survival), list(&birth))))
}

fn parse_fields(text: &str) -> Result<(String, Ranged), String> {
    let (text, neighborhood) = text.split_once(",N").unwrap_or((text, "M"));
    let (text, birth) = text.split_once(",B").ok_or(FORM)?;
    let (text, survival) = text.split_once(",S").ok_or(FORM)?;
    let (text, middle) = text.split_once(",M").map_or((text, None), |(text, middle)| (text, Some(middle)));
    let (range, states) = text[1..].split_once(",C").ok_or(FORM)?;

    let range = range.parse().map_err(|_| "the range must be 1 to 500")?;
    let states = states.parse::<usize>().ok().filter(|&n| n <= 256).ok_or("the number of states must be 0 to 256")?;
    let (shape, state_weights) = parse_neighborhood(range, states.max(2), neighborhood)?;
    let (birth, survival) = (parse_list(birth, middle.is_some())?, parse_list(survival, middle.is_some())?);

    let start = format!("R{range},C{}", if states > 2 { states } else { 0 });
    let lists = [&birth, &survival].map(|runs| Counts::new(runs.clone()));
    let name = match (middle, &birth[..], &survival[..]) {
        (None, ..) if neighborhood == "M" => format!("{start},S{},B{}", lists[1], lists[0]),
        (None, ..) => format!("{start},S{},B{},N{neighborhood}", lists[1], lists[0]),
        (Some("1"), ..) if shape.is_weighted() => {
            return Err("M1 has no agreed meaning where the middle cell has a weight; use M0".into());
        }
        (Some(middle @ ("0" | "1")), [birth], [survival]) => {
            let [birth, survival] = [birth, survival].map(|run| format!("{}..{}", run.start(), run.end()));
            format!("{start},M{middle},S{survival},B{birth},N{neighborhood}")
        }
        _ => return Err("with M0 or M1, S and B are each one interval, as in S34..58".into()),
    };

    let counted = if shape.is_weighted() { 0 } else { i64::from(shape.weight(0, 0)) - i64::from(middle == Some("1")) };
    let [births, survivals] = lists;
    let rule = Ranged::new(shape, state_weights, [births, survivals.plus(counted)]);
    // One more, for a middle cell that is counted though the shape leaves it out.
    if let Some(run) = birth.iter().chain(&survival).find(|run| *run.end() > rule.counts.end() + 1) {
        return Err(format!("no cell has a count of {} in this neighbourhood", run.end()));
    }
    Ok((name, rule))
}

fn parse_neighborhood(range: i32, states: usize, text: &str) -> Result<(Shape, Vec<u8>), String> {
    let is_spelled_out = text.starts_with(['W', '@']);
    let (text, tiling) = match (text.strip_suffix('H'), text.strip_suffix('L')) {
        (Some(text), _) if is_spelled_out => (text, Some(Tiling::Hexagonal)),
        (_, Some(text)) if is_spelled_out => (text, Some(Tiling::Triangular)),
        _ => (text, None),
    };
    let Some((text, digits)) = text.split_once(',').filter(|_| text.starts_with('W')) else {
        return Ok((Shape::parse(range, text, tiling)?, (0..states).map(|state| u8::from(state == 1)).collect()));
    };
    match hexadecimal(digits)? {
        weights if weights.len() != states => Err(format!("its {states} states need as many weights")),
        weights if weights[0] != 0 => Err("a weight for state 0 is not supported".into()),
        weights => Ok((Shape::parse(range, text, tiling)?, weights)),
    }
}

fn parse_list(text: &str, is_mcell: bool) -> Result<Vec<RangeInclusive<i64>>, String> {
    let run = |item: &str| {
        let (first, last) = item.split_once(if is_mcell { ".." } else { "-" }).unwrap_or((item, item));
        match (first.parse::<u32>(), last.parse::<u32>()) {
            (Ok(first), Ok(last)) if first <= last => Ok(first.into()..=last.into()),
            (Ok(_), Ok(_)) => Err(format!("the counts {item} run backward")),
            _ if item.contains("..") && !is_mcell => Err(format!("counts such as {} need M0 or M1", quoted(item))),
            _ => Err(format!("{} is not a count or an interval of them", quoted(item))),
        }
    };
    text.split(',').filter(|item| !item.is_empty()).map(run).collect()
}
