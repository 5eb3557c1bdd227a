//! Laws and estimates of growth, in words.

use hashlife_analysis::{Estimate, Law};
use hashlife_core::BigUint;

use super::Table;
use crate::numbers::{grouped, short};

/// The most values of a coefficient that are listed.
const MOST_VALUES: usize = 30;
const VALUES_PER_LINE: usize = 10;

/// A law, and how sure it is. `lister` is what the user can turn to for a coefficient with too many values to show.
pub fn law(law: &Law, lister: &str) -> Table {
    let mut table = Table::new().row("law", format_args!("population = {law}"));
    for (power, letter) in [(2, 'a'), (1, 'b'), (0, 'c')] {
        let values = law.cycle(power);
        if values.len() > MOST_VALUES {
            let (least, greatest) =
                (values.iter().min().unwrap_or(&values[0]), values.iter().max().unwrap_or(&values[0]));
            table.push("", format_args!("{letter} is between {least} and {greatest}; {lister} lists it"));
        } else if values.len() > 1 {
            for (line, values) in values.chunks(VALUES_PER_LINE).enumerate() {
                let values: Vec<_> = values.iter().map(ToString::to_string).collect();
                let start = if line == 0 { format!("{letter} =") } else { "   ".to_owned() };
                table.push("", format_args!("{start} {}", values.join("  ")));
            }
        }
    }
    table.push("law period", grouped(&law.period()));
    let Some((window, others)) = law.checked().split_first() else {
        return table.row("holds from", format_args!("generation {}, proved for all time", grouped(law.from())));
    };
    let (first, last) = (short(window.start()), short(window.end()));
    table.push("tested", format_args!("not proved: it held in every generation from {first} to {last}"));
    if !others.is_empty() {
        let count: BigUint = others.iter().map(|run| run.end() - run.start() + 1u8).sum();
        table.push("", format_args!("and in {} others, up to {}", grouped(&count), short(law.checked_to())));
    }
    table
}

/// The class of growth that samples suggest, and the best fit to them.
pub fn estimate(estimate: &Estimate) -> Table {
    let class = match (estimate.model.as_deref(), estimate.factor, &estimate.candidates[..]) {
        (Some("constant"), ..) => "stays bounded".to_owned(),
        (Some("sawtooth"), Some(factor), _) => format!("a sawtooth with expansion factor {factor}"),
        (Some("sawtooth"), None, _) => "a sawtooth, with no steady expansion factor found".to_owned(),
        (Some(model), ..) => format!("grows like {model}"),
        (None, _, [only]) => format!("undecided; the nearest class is {only}"),
        (None, _, several) => format!("undecided between {}", several.join("; ")),
    };
    let mut table = Table::new().row("estimate", class);
    match &estimate.formula {
        Some(formula) => table.push(
            "best fit",
            format_args!("{formula}, to within {:.2}%", (1e4 * estimate.error).ceil().max(1.0) / 100.0),
        ),
        None => table.push("peaks", format_args!("grow like t^{}", estimate.exponent)),
    }
    let (from, to) = (short(&estimate.from), short(&estimate.to));
    let phase = estimate.period.map_or(String::new(), |period| format!(", in one phase of {}", grouped(&period)));
    table.row("fitted to", format_args!("samples from generation {from} to {to}{phase}"))
}
