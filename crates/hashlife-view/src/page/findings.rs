//! An analysis as the page shows it: a headline, a few facts, a census, and labels for the picture.

use hashlife_analysis::{Analysis, Census, common_name};
use hashlife_core::{BigUint, Rule};

use super::message::{Findings, ObjectLabel};
use crate::numbers::short;
use crate::report::objects::{puffer_or_rake, telling_census};
use crate::report::{self, Table};

const MOST_KINDS: usize = 100;
const MOST_LABELS: usize = 5000;

/// `now` is the generation that was analysed.
pub(super) fn of(analysis: &Analysis, now: &BigUint, is_of_selection: bool) -> Findings {
    let census = telling_census(analysis).into_iter().flat_map(Census::iter).take(MOST_KINDS);
    let census = census.map(|(code, count)| (name(code, &analysis.rule), count.to_string()));
    // What lies outside a selection may get in its way, so its future is not the pattern's.
    let ahead = analysis.generation.as_ref().filter(|ahead| !is_of_selection || **ahead == BigUint::ZERO);
    let labels = Vec::from_iter(ahead.iter().flat_map(|_| labels(analysis)).take(MOST_LABELS));
    let mut facts = facts(analysis, now);
    facts.list("labelled", (labels.len() == MOST_LABELS).then(|| format!("the first {}", short(&MOST_LABELS))));
    let subject = if is_of_selection { "The selection alone," } else { "The pattern" };
    Findings {
        subject: format!("{subject} at generation {}", short(now)),
        headline: report::headline(analysis, now),
        facts: facts.0,
        census: census.collect(),
        labelled_at: ahead.filter(|_| !labels.is_empty()).map(|ahead| (now + ahead).to_string()),
        labels,
    }
}

fn labels(analysis: &Analysis) -> impl Iterator<Item = ObjectLabel> {
    let guns = analysis.guns.iter().map(|gun| (Some(format!("p{} gun", gun.period)), &gun.bounds));
    let puffers =
        analysis.puffers.iter().map(|it| (Some(format!("p{} {}", it.period, puffer_or_rake(it))), &it.bounds));
    let unresolved = analysis.unresolved.iter().flatten().map(|bounds| (None, bounds));
    let objects = analysis.objects.iter().flatten().map(|it| (Some(name(&it.apgcode, &analysis.rule)), &it.bounds));
    let all = guns.chain(puffers).chain(unresolved).chain(objects);
    all.map(|(name, bounds)| ObjectLabel { name, bounds: bounds.into() })
}

fn name(apgcode: &str, rule: &Rule) -> String {
    common_name(apgcode, rule).unwrap_or(apgcode).to_owned()
}

/// A pattern with many guns and puffers has only labels for them.
fn facts(analysis: &Analysis, now: &BigUint) -> Table {
    let mut facts = report::properties(analysis);
    if report::machine(analysis).is_some() {
        facts.append(report::machines(analysis));
    }
    // The law itself counts from the generation that was analysed, which would mislead here.
    if let Some(law) = &analysis.law {
        let shape = ["bounded", "linear", "quadratic"].get(law.degree()).unwrap_or(&"polynomial");
        facts
            .push("growth", format_args!("{shape}, {}", if law.proved() { "proved" } else { "tested but not proved" }));
    }
    analysis.looked.iter().for_each(|looked| facts.append(report::looked(looked, now)));
    facts.stop(analysis.stop);
    facts
}
