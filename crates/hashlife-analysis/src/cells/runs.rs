//! Cells as the stretches of rows that a board gives, which are quicker to group than single cells.

use super::groups::Groups;
use super::list::Cells;
use super::point::{Area, Point, ones};

/// A stretch of a row that belongs to one cluster, and the live cells in it. Runs sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Run {
    pub y: i32,
    pub first: i32,
    pub last: i32,
    /// Bit 0 is the cell at `first`.
    pub cells: u64,
}

impl Run {
    pub fn points(self) -> impl Iterator<Item = Point> {
        ones(self.cells).map(move |bit| Point::new(i64::from(self.first) + bit as i64, self.y.into()))
    }
}

pub(crate) fn cells_of(runs: &[Run]) -> Cells {
    runs.iter().flat_map(|run| run.points()).map(|at| (at, 1)).collect()
}

/// Sorts the runs that have cells into clusters, which no run comes within two cells of joining.
pub(crate) fn clusters_of(runs: &mut [Run]) -> Vec<&[Run]> {
    runs.sort_unstable_by_key(|run| (i64::from(run.y) << 32) + i64::from(run.first));
    let mut groups = Groups::of_stretches(runs, 2, |run| (Point::new(run.first.into(), run.y.into()), run.last.into()));
    let labels: Vec<_> = (0..runs.len()).map(|index| groups.find(index)).collect();
    let mut ends = vec![0; runs.len()];
    runs.iter().zip(&labels).for_each(|(run, &label)| ends[label] += usize::from(run.cells != 0));
    let mut total = 0;
    ends.iter_mut().for_each(|end| (*end, total) = (total, total + *end));
    for (run, &label) in Vec::from(&*runs).into_iter().zip(&labels).filter(|entry| entry.0.cells != 0) {
        runs[ends[label]] = run;
        ends[label] += 1;
    }
    let spans = std::iter::once(&0).chain(&ends).zip(&ends);
    spans.filter(|(start, end)| start < end).map(|(&start, &end)| &runs[start..end]).collect()
}

pub(crate) fn population_of(runs: &[Run]) -> u32 {
    runs.iter().map(|run| run.cells.count_ones()).sum()
}

pub(crate) fn area_of(runs: &[Run]) -> Area {
    Area::of(runs.iter().flat_map(|run| [run.first, run.last].map(|x| Point::new(x.into(), run.y.into()))))
}
