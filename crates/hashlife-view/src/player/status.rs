//! The words under the cells.

use hashlife_core::BigUint;
use num_traits::ToPrimitive;

use super::theme::width;
use super::viewport::Viewport;
use crate::base::labels::masked;
use crate::numbers::short;

/// The generation, the `generations` in a step, the counts, what has been detected, and as much of the sparkline
/// as fits in `columns`.
pub(super) fn counts(viewport: &Viewport, generations: &BigUint, columns: usize) -> String {
    let now = &viewport.now;
    let mut parts = vec![format!("generation {}", short(&now.generation)), format!("step {}", step(generations))];
    let living = format!("living {}", short(&now.population));
    match (viewport.side(0), viewport.side(1), now.population.to_i64()) {
        (Some(columns), Some(rows), Some(population)) => {
            let cells = (columns.end - columns.start) * (rows.end - rows.start);
            parts.push(format!("{living} ({:.1}%)", 100.0 * population as f64 / cells as f64));
            parts.push(format!("dead {}", short(&(cells - population))));
        }
        _ => parts.push(living),
    }
    parts.extend(now.periodicity.as_ref().map(ToString::to_string));
    parts.push(sparkline(viewport, columns.saturating_sub(width(&line(viewport, &parts)) + 2)));
    line(viewport, &parts)
}

/// What is being played: the seed or the name, and the rule.
pub(super) fn identity(viewport: &Viewport) -> Vec<String> {
    let seed = viewport.player.seed.map(|seed| format!("seed {seed}"));
    let rule = viewport.now.pattern.universe().rule().to_string();
    seed.into_iter().chain([rule]).chain(viewport.player.file.metadata.name.clone()).collect()
}

/// Parts as one line that is safe to print, and that keeps to ASCII where the theme does and the parts allow.
pub(super) fn line(viewport: &Viewport, parts: &[String]) -> String {
    let line = masked(&parts.join("  "));
    if viewport.theme().ascii { line.replace('…', "...") } else { line }
}

fn step(step: &BigUint) -> String {
    if step.count_ones() == 1 && step.bits() > 10 { format!("2^{}", step.bits() - 1) } else { short(step) }
}

fn sparkline(viewport: &Viewport, most_bars: usize) -> String {
    let bars: Vec<char> = if viewport.theme().ascii { "_.-~^" } else { "▁▂▃▄▅▆▇█" }.chars().collect();
    let populations = || viewport.populations.iter().skip(viewport.populations.len().saturating_sub(most_bars));
    let (Some(low), Some(high)) = (populations().min(), populations().max()) else { return String::new() };
    let range = (high - low).max(1u32.into());
    populations()
        .map(|population| bars[((population - low) * (bars.len() - 1) / &range).to_usize().unwrap_or(0)])
        .collect()
}
