//! Two ways to cut a pattern into pieces that do not affect each other for a while.

use hashlife_core::Pattern;
use num_traits::ToPrimitive;

use crate::Result;
use crate::cells::{Cells, Groups};
use crate::step::{Control, LARGEST_ENVELOPE, envelope};

/// A list of cells as it grows, and its groups and labels.
const BYTES_PER_CELL: usize = 2 * Cells::BYTES + 24;

/// The most cells that are listed, divided by the rule's reach.
pub(super) const MOST_LISTED_CELLS: u64 = 1 << 20;

/// The population of a pattern that is small enough to take apart.
pub(super) fn listed_population(pattern: &Pattern) -> Option<usize> {
    let reach = u64::from(pattern.universe().rule().reach());
    pattern.population().to_usize().filter(|&cells| cells as u64 <= MOST_LISTED_CELLS / reach.max(reach * reach / 64))
}

/// Splits the cells of an even generation into clusters that keep off each other's ground for `window` generations.
pub(crate) fn clusters(pattern: &Pattern, window: usize, control: &Control) -> Result<Option<Vec<Cells>>> {
    let Some(envelope) = envelope(pattern, window, control)? else { return Ok(None) };
    let _memory = control.reserve(envelope.len() * BYTES_PER_CELL)?;
    let Some(cells) = Cells::of(pattern) else { return Ok(None) };
    control.poll(None)?;
    Ok(Some(cells.split_by(&envelope, 2 * i64::from(pattern.universe().rule().reach()))))
}

/// Splits `cells`, which are `pattern`, into pieces whose descendants are never within `distance` of each other in
/// `window` generations. It is finer than [`clusters`], where one spaceship may not follow another, and dearer.
pub(super) fn lineages(
    cells: &Cells,
    pattern: &Pattern,
    window: usize,
    distance: i64,
    control: &Control,
) -> Result<Vec<Cells>> {
    let reach = pattern.universe().rule().reach().into();
    let (mut cursor, mut memory) = (control.memoized().cursor(pattern, 0u8), control.reserve(0)?);
    // Each cell of the latest generation has one of its ancestors.
    let (mut now, mut ancestors) = (cells.clone(), Vec::from_iter(0..cells.len()));
    let mut groups = Groups::new(cells.len());
    for generation in 1..=window {
        now.labels_within(distance).into_iter().zip(&ancestors).for_each(|(a, &b)| groups.join(ancestors[a], b));
        if generation == window {
            break;
        }
        let next = cursor.advance(1u8)?;
        let Ok(population @ ..=LARGEST_ENVELOPE) = usize::try_from(next.population()) else { break };
        memory.cover((population + now.len()) * BYTES_PER_CELL)?;
        let Some(next) = Cells::of(next) else { break };
        let mut heirs = vec![usize::MAX; next.len()];
        next.pairs_within(&now, reach, |child, parent| {
            heirs[child] = heirs[child].min(ancestors[parent]);
            groups.join(heirs[child], ancestors[parent]);
        });
        heirs.iter_mut().filter(|heir| **heir == usize::MAX).for_each(|orphan| *orphan = 0);
        (now, ancestors) = (next, heirs);
    }
    Ok(cells.split((0..cells.len()).map(|cell| groups.find(cell))))
}
