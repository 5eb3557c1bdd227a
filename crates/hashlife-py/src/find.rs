//! Finding an object in a pattern, and the map of an oscillator's periods.

use hashlife_analysis::Finder;
use hashlife_core::BigUint;
use hashlife_view::Picture;
use pyo3::prelude::*;

use crate::analysis::ControlArgs;
use crate::blocking::blocking;
use crate::error::Result;
use crate::pattern::Pattern;
use crate::values::Int;

/// Its x, y, symmetry and phase.
type Match = (Int, Int, String, usize);

/// The number of matches, and the first `limit` of them.
#[pyfunction]
pub fn find(
    py: Python<'_>,
    needle: &Pattern,
    pattern: &Pattern,
    clear: Int,
    phases: Option<Int>,
    limit: Int,
    limits: ControlArgs,
) -> Result<(BigUint, Vec<Match>)> {
    blocking(py, |signals| {
        let mut finder = Finder::new(&needle.value).clear(clear.small("clear")?).control(limits.control(signals)?);
        if let Some(phases) = phases {
            finder = finder.phases(phases.small("phases")?);
        }
        let matches = finder.find(&pattern.value)?;
        let listed = matches.iter().take(limit.small("limit")?);
        Ok((matches.count(), listed.map(|found| (Int(found.x), Int(found.y), found.symmetry, found.phase)).collect()))
    })
}

/// The cells of each period.
#[pyfunction]
pub fn period_map(py: Python<'_>, pattern: &Pattern, limits: ControlArgs) -> Result<Vec<(u64, Pattern)>> {
    let map = blocking(py, |signals| Ok(hashlife_analysis::period_map(&pattern.value, &limits.control(signals)?)?))?;
    Ok(map.into_iter().map(|(period, cells)| (period, Pattern::in_home(&pattern.home, cells))).collect())
}

/// The SVG or PNG file of a period map.
#[pyfunction]
pub fn draw_periods(py: Python<'_>, map: Vec<(u64, Py<Pattern>)>, size: (u32, u32), is_svg: bool) -> Result<Vec<u8>> {
    let map = Vec::from_iter(map.iter().map(|(period, cells)| (*period, cells.get().value.clone())));
    blocking(py, |signals| {
        let picture = Picture::new().fit(size.0, size.1).budget(signals.budget(None)?);
        Ok(if is_svg { picture.period_map_svg(&map)?.into_bytes() } else { picture.period_map_png(&map)? })
    })
}
