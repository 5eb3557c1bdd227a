//! Tells from a rule string what kind of rule it is: spelled out, built in, a file's, or one that we do not run.

use std::mem::discriminant;

use super::error::suggestion;
use super::notation::{self, Spelled};
use super::{
    Automaton, Extension, Family, Neighborhood, RuleError, Tiling, Transitions, VonNeumann, aliases, map, ranged,
};

/// Reads a rule string without its grid. `None` is a well-formed name that is not built in.
pub(super) fn parse(text: &str) -> Result<Option<Automaton>, RuleError> {
    if let Some((even, odd)) = text.split_once('|') {
        return alternating(text, [even.trim(), odd.trim()]).map(Some);
    }
    if let Some(automaton) = proper(text) {
        return Ok(Some(automaton));
    }
    if let Some(rule) = ranged::notation::parse(aliases::resolve(text)) {
        return higher_range(text, rule).map(Some);
    }
    let cause = match spelled(text) {
        Ok(rule) => return plain(text, rule).map(Some),
        Err(cause) => cause,
    };
    let extended = split_extension(text)
        .map(|(stem, suffix, kind)| Ok((notation::parse_extended(aliases::resolve(stem))?, suffix, kind)));
    if let Some(Ok((rule, suffix, kind))) = extended {
        return extend(text, rule, suffix, kind).map(Some);
    }
    if let Some(family) = unsupported_family(text) {
        return Err(RuleError::unsupported(text, family));
    }
    if is_name(text) && !is_mistyped(text) {
        return Ok(None);
    }
    if text.starts_with(char::is_alphabetic) && !text.contains(|c: char| c.is_ascii_digit() || c == '/') {
        return Err(RuleError::invalid(text, format!("no rule has this name{}", suggestion(text))));
    }
    Err(RuleError::invalid(text, extended.and_then(Result::err).unwrap_or(cause)))
}

/// A two-state rule under the plainest name that expresses it.
pub(super) fn simplest(transitions: Transitions) -> Automaton {
    let mut counted = Neighborhood::ALL.map(|neighborhood| notation::spell(&transitions, neighborhood, None));
    counted.sort_by_key(String::len);
    let mapped = Neighborhood::ALL.into_iter().rev().map(|neighborhood| map::spell(&transitions, neighborhood, false));
    let mut candidates = counted.into_iter().chain(mapped).filter_map(|name| notation::parse(&name).ok());
    let rule = candidates.find(|rule| rule.transitions == transitions).expect("a MAP expresses any rule");
    Automaton { name: rule.name, neighborhood: rule.neighborhood, family: Family::TwoState(transitions) }
}

/// Whether a rule file may be called this. Such a name is safe in a path and in a pattern's header.
pub(super) fn is_name(text: &str) -> bool {
    (1..=200).contains(&text.len())
        && !text.starts_with('.')
        && text.chars().all(|c| c.is_alphanumeric() || "-_.+'()&!~".contains(c))
}

/// Whether a name looks more like a slip in a rule string, such as `B39` or `W31`.
fn is_mistyped(text: &str) -> bool {
    text.starts_with("MAP") || text.trim_start_matches(['W', 'w']).chars().all(|c| "BbSs_0123456789".contains(c))
}

/// A rule that has only a name.
fn proper(text: &str) -> Option<Automaton> {
    let is_named = |name| aliases::letters(name).eq(aliases::letters(text));
    if text.eq_ignore_ascii_case("WireWorld") {
        return Some(Automaton {
            name: "WireWorld".into(),
            neighborhood: Neighborhood::Moore,
            family: Family::WireWorld,
        });
    }
    // Golly's first names for them.
    let mut variants = VonNeumann::NAMES.into_iter().zip(["JvN-29", "JvN-32", "modJvN-32"]);
    let ((name, variant), _) = variants.find(|&((name, _), first)| is_named(name) || is_named(first))?;
    Some(Automaton { name: name.into(), neighborhood: Neighborhood::VonNeumann, family: Family::VonNeumann(variant) })
}

fn spelled(text: &str) -> Result<Spelled, String> {
    notation::parse(aliases::resolve(text))
}

fn plain(text: &str, rule: Spelled) -> Result<Automaton, RuleError> {
    let Spelled { name, transitions, neighborhood, states } = rule;
    let family = match states {
        None => Family::TwoState(transitions),
        Some(3..) if transitions.strobes() => return Err(RuleError::unsupported(text, "B0 without S8 in Generations")),
        Some(states) => Family::Generations { transitions, states },
    };
    Ok(Automaton { name, neighborhood, family })
}

fn higher_range(text: &str, rule: Result<(String, ranged::Ranged), String>) -> Result<Automaton, RuleError> {
    if split_extension(text).is_some() {
        return Err(RuleError::unsupported(text, "higher-range History, Super and Investigator"));
    }
    let (name, rule) = rule.map_err(|cause| RuleError::invalid(text, cause))?;
    if rule.states() > 2 && rule.background(true) {
        return Err(RuleError::unsupported(text, "multi-state B0 Larger than Life"));
    }
    let neighborhood = match rule.tiling() {
        Tiling::Hexagonal => Neighborhood::Hexagonal,
        _ if rule.is_von_neumann() => Neighborhood::VonNeumann,
        _ => Neighborhood::Moore,
    };
    Ok(Automaton { name, neighborhood, family: Family::Ranged(rule) })
}

fn extend(text: &str, rule: Spelled, suffix: &str, kind: Extension) -> Result<Automaton, RuleError> {
    if rule.states.is_some() {
        return Err(RuleError::invalid(text, format!("only a two-state rule can end in {suffix}")));
    }
    if rule.transitions.strobes() {
        return Err(RuleError::unsupported(text, "B0 without S8 in History, Super and Investigator"));
    }
    let name = format!("{}{suffix}", if rule.name == "B3/S23" { "Life" } else { &rule.name });
    Ok(Automaton { name, neighborhood: rule.neighborhood, family: Family::Extended(rule.transitions, kind) })
}

fn alternating(text: &str, halves: [&str; 2]) -> Result<Automaton, RuleError> {
    let invalid = |cause| RuleError::invalid(text, cause);
    if halves[1].contains('|') {
        return Err(invalid("only two rules can alternate"));
    }
    let half = |half| match parse(half)? {
        Some(rule) if rule.family.background(true) => Err(RuleError::unsupported(text, "alternating B0")),
        Some(rule @ Automaton { family: Family::TwoState(_) | Family::Generations { .. } | Family::Ranged(_), .. }) => {
            Ok(rule)
        }
        _ => Err(invalid("only two-state, Generations and Larger than Life rules can alternate")),
    };
    let (even, odd) = (half(halves[0])?, half(halves[1])?);
    let kind = |rule: &Automaton| {
        let tiling = if let Family::Ranged(ranged) = &rule.family { Some(ranged.tiling()) } else { None };
        (discriminant(&rule.family), rule.family.states(), rule.neighborhood, tiling)
    };
    if kind(&even) != kind(&odd) {
        return Err(invalid("rules that alternate need the same family, neighbourhood and number of states"));
    }
    if even.name == odd.name {
        return Ok(even);
    }
    let (name, neighborhood) = (format!("{}|{}", even.name, odd.name), even.neighborhood);
    Ok(Automaton { name, neighborhood, family: Family::Alternating(Box::new([even.family, odd.family])) })
}

/// What comes before `History`, `Super` or `Investigator`, and which of them it is.
pub(super) fn split_extension(text: &str) -> Option<(&str, &'static str, Extension)> {
    Extension::SUFFIXES.into_iter().find_map(|(suffix, kind)| Some((strip_suffix(text, suffix)?, suffix, kind)))
}

fn strip_suffix<'a>(text: &'a str, suffix: &str) -> Option<&'a str> {
    let (stem, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
    // One mark only parts the two words, as in `Life-History`.
    let parted = stem.strip_suffix(['-', '_']).filter(|stem| stem.ends_with(char::is_alphanumeric));
    end.eq_ignore_ascii_case(suffix).then_some(parted.unwrap_or(stem))
}

/// The name of a family that other programs run and we do not.
fn unsupported_family(text: &str) -> Option<&'static str> {
    let lower = text.to_ascii_lowercase();
    let numbered = |prefix| lower.strip_prefix(prefix).is_some_and(|r| r.starts_with(|c: char| c.is_ascii_digit()));
    let commas = lower.matches(',').count();
    let is_written_in =
        |letters: &str| lower.chars().all(|c| c.is_ascii_digit() || "bs/".contains(c) || letters.contains(c));
    // CAViewer puts a last part where a Generations rule has its states.
    let last_part = lower.rsplit_once('/').filter(|(rest, _)| rest.contains('/') && rest.starts_with(['b', 'g']));
    let last_part = last_part.map_or("", |(_, part)| part.trim_end_matches(|c: char| c.is_ascii_digit()));
    Some(match () {
        _ if last_part == "d" => "deficient",
        _ if ["nc", "nv", "nk", "nfe", "nfc", "nb"].contains(&last_part) => "higher-range non-totalistic",
        _ if lower.contains('/') && lower.contains('l') && is_written_in("xyzleiov") => "triangular B/S",
        _ if lower.starts_with("3d") && (lower.contains('/') || lower == "3d") => "3D",
        _ if (numbered("m") || lower.starts_with("ms,d")) && commas > 0 => "Margolus",
        _ => return None,
    })
}
