//! The conditions of `run --until`, as users write them.

use hashlife_analysis::Condition;
use hashlife_core::BigUint;

use crate::arguments::values;

/// `stable`, `extinct`, or a comparison such as `population>1e6`.
pub fn parse(text: &str) -> Result<Condition, String> {
    let text = text.trim().to_ascii_lowercase();
    let (subject, comparison) = text.split_at(text.find(['<', '>']).unwrap_or(text.len()));
    let (operator, number) = comparison.split_at(comparison.find(|c| !"<>=".contains(c)).unwrap_or(comparison.len()));
    let number = || values::count(number.trim());
    Ok(match (subject.trim_end(), operator) {
        ("stable", "") => Condition::Stable,
        ("extinct", "") => Condition::Extinct,
        ("population" | "pop", ">") => Condition::PopulationAbove(number()?),
        ("population" | "pop", "<") => Condition::PopulationBelow(number()?),
        ("population" | "pop", "<=") => Condition::PopulationBelow(number()? + 1u8),
        ("population" | "pop", ">=") if number()? == BigUint::ZERO => return Err("that always holds".to_owned()),
        ("population" | "pop", ">=") => Condition::PopulationAbove(number()? - 1u8),
        _ => return Err("expected stable, extinct, 'population>N' or 'population<N', quoted for the shell".to_owned()),
    })
}

/// The one spelling of a condition that goes into a checkpoint.
pub fn spell(condition: &Condition) -> String {
    match condition {
        Condition::PopulationAbove(threshold) => format!("population>{threshold}"),
        Condition::PopulationBelow(threshold) => format!("population<{threshold}"),
        _ => condition.name().to_owned(),
    }
}

/// How sure the `stop` of a wait is, if it claims anything.
pub fn certainty(stop: &str, proved: bool) -> Option<&'static str> {
    match stop {
        "never" => Some("yes: it holds in no generation"),
        _ if proved => Some("yes: this is the first such generation"),
        "population" => Some("no: a tested law led here, and not every generation before was counted"),
        "undecided" => Some("no: it seems to grow for ever, but that is not proved"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comparisons_become_strict() {
        let spelt =
            ["Stable", "pop > 1e3", "population>=2^4", "population <= 9"].map(|text| spell(&parse(text).unwrap()));
        assert_eq!(spelt, ["stable", "population>1000", "population>15", "population<10"]);
        assert!(["", "population", "population>", "population<>1", "stable>1"].iter().all(|text| parse(text).is_err()));
    }
}
