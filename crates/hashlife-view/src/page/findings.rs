//! An analysis as the page shows it: a headline, a few facts, a census, and labels for the picture.

use std::collections::BTreeMap;

use hashlife_analysis::{Analysis, Analyzer, Census, Control, Kind, Result, common_name};
use hashlife_core::{BigUint, Budget, Pattern, Rect, Rule};

use super::message::{Findings, ObjectLabel};
use crate::base::region;
use crate::numbers::short;
use crate::report::objects::{puffer_or_rake, telling_census};
use crate::report::{self, Table};

const MOST_LABELS: usize = 5000;
/// More guns and puffers than this are only counted and labelled.
const MOST_MACHINES: usize = 12;

/// Analyses `cells`, which are at generation `now`.
pub(super) fn of(cells: &Pattern, now: &BigUint, is_of_selection: bool) -> Result<Findings> {
    let analyzer = Analyzer::new().control(Control::new().budget(Budget::current()));
    let analysis = &analyzer.analyze(cells)?;
    let ahead = analysis.generation.as_ref().filter(|ahead| **ahead != BigUint::ZERO);
    let periods = analysis.objects.iter().flatten().map(|object| object.period);
    let periods =
        periods.chain(analysis.guns.iter().map(|gun| gun.period)).chain(analysis.puffers.iter().map(|it| it.period));
    let present = ahead.map(|_| analyzer.parts(cells, periods.max().unwrap_or(0))).transpose()?;
    // A gun is proved only once it has a stream. Until then it is unresolved, but it is where it will be.
    let gun_to_be = |bounds: &Rect| {
        let mut guns = analysis.guns.iter().filter(|gun| region::overlap(&gun.bounds, bounds));
        let gun = guns.next().filter(|_| guns.next().is_none())?;
        Some(format!("p{} gun by generation {}", gun.period, short(&(now + ahead?))))
    };
    let shown =
        things(present.as_ref().unwrap_or(analysis)).map(|(name, bounds)| (name.or_else(|| gun_to_be(bounds)), bounds));
    // What lies outside a selection may get in its way, so its future is not the pattern's.
    let settled = ahead.filter(|_| analysis.kind == Kind::Stabilizes && !is_of_selection);
    let settled = settled.map(|ahead| ((now + ahead).to_string(), labels(things(analysis))));
    let labels = Vec::from_iter([(now.to_string(), labels(shown))].into_iter().chain(settled));

    let mut facts = facts(analysis, now);
    let is_cut = labels.iter().any(|labels| labels.1.len() == MOST_LABELS);
    facts.list("labelled", is_cut.then(|| format!("the first {}", short(&MOST_LABELS))));
    let census = match analysis.kind {
        Kind::Grows | Kind::Unknown => {
            facts.list(
                "listed",
                ahead.map(|ahead| format!("what it is made of in generation {}", short(&(now + ahead)))),
            );
            let mut counts = BTreeMap::<_, u64>::new();
            things(analysis).for_each(|(name, _)| *counts.entry(name.unwrap_or("unresolved".into())).or_default() += 1);
            let mut counts = Vec::from_iter(counts);
            counts.sort_by_key(|entry| std::cmp::Reverse(entry.1));
            counts
        }
        _ => Vec::from_iter(
            telling_census(analysis)
                .into_iter()
                .flat_map(Census::iter)
                .map(|(code, count)| (name(code, &analysis.rule), count)),
        ),
    };
    let subject = if is_of_selection { "The selection alone," } else { "The pattern" };
    Ok(Findings {
        subject: format!("{subject} at generation {}", short(now)),
        headline: report::headline(analysis, now),
        facts: facts.0,
        census: census.into_iter().map(|(name, count)| (name, count.to_string())).collect(),
        labels,
    })
}

/// What has no name is unresolved.
fn things(analysis: &Analysis) -> impl Iterator<Item = (Option<String>, &Rect)> {
    let guns = analysis.guns.iter().map(|gun| (Some(format!("p{} gun", gun.period)), &gun.bounds));
    let puffers =
        analysis.puffers.iter().map(|it| (Some(format!("p{} {}", it.period, puffer_or_rake(it))), &it.bounds));
    let unresolved = analysis.unresolved.iter().flatten().map(|bounds| (None, bounds));
    let objects = analysis.objects.iter().flatten().map(|it| (Some(name(&it.apgcode, &analysis.rule)), &it.bounds));
    guns.chain(puffers).chain(unresolved).chain(objects)
}

fn labels<'a>(things: impl Iterator<Item = (Option<String>, &'a Rect)>) -> Vec<ObjectLabel> {
    things.take(MOST_LABELS).map(|(name, bounds)| ObjectLabel { name, bounds: bounds.into() }).collect()
}

/// An oscillator's comes with its period.
fn name(apgcode: &str, rule: &Rule) -> String {
    let period = apgcode.strip_prefix("xp").and_then(|rest| rest.split_once('_'));
    match (common_name(apgcode, rule), period) {
        (Some(name), Some((period, _))) => format!("{name}, p{period}"),
        (name, _) => name.unwrap_or(apgcode).to_owned(),
    }
}

fn facts(analysis: &Analysis, now: &BigUint) -> Table {
    let mut facts = report::properties(analysis);
    if analysis.guns.len() + analysis.puffers.len() <= MOST_MACHINES {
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
