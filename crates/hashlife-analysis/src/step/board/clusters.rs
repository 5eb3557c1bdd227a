//! Cuts the cells of a field into clusters, by flooding its trails a row at a time.
//!
//! It gives what [`clusters_of`] would of the same trails, and leaves to that all that may cross the side of a tile.

use hashlife_core::Tile;

use super::read::{add_runs, is_empty};
use super::{Board, HOME, WIDTH, corner_of};
use crate::cells::{Point, Run, clusters_of};

/// How far apart two cells of a trail can be, and yet in one cluster.
const REACH: usize = 2;
/// The columns that are within reach of another tile.
const SIDES: u64 = 0b11 | 0b11 << (WIDTH - 2);
/// A flood that takes more sweeps has met something too winding for it.
const MOST_SWEEPS: usize = 8;

/// The cells that are within reach of some in their row.
#[inline(always)]
fn spread(cells: u64) -> u64 {
    let near = cells | cells << 1 | cells >> 1;
    near | near << 1 | near >> 1
}

/// The clusters of a field, and room to find them in.
#[derive(Default)]
pub(crate) struct Clusters {
    runs: Vec<Run>,
    /// Where each whole cluster's runs end.
    ends: Vec<usize>,
    /// The runs that are yet to be joined.
    loose: Vec<Run>,
    /// The rows of some tiles that lie one below the other, with empty ones at both ends.
    strip: Vec<Row>,
}

#[derive(Clone, Copy, Default)]
struct Row {
    cells: u64,
    /// The trail that no flood has reached, and what the present one has.
    dry: u64,
    wet: u64,
}

impl Board {
    /// The clusters of a field's cells, after [`Self::trace_back`] alone. It erases the trails.
    pub fn take_clusters<'a>(&mut self, field: usize, clusters: &'a mut Clusters) -> Vec<&'a [Run]> {
        clusters.runs.clear();
        clusters.ends.clear();
        clusters.loose.clear();
        let super::Layer { tiles, trails, .. } = &mut self.grids[HOME];
        let mut spots = Vec::with_capacity(self.fields[field].tiles.all().len());
        self.stepper.accelerate(
            #[inline(always)]
            || {
                for &(spot, tile) in self.fields[field].tiles.all() {
                    spots.extend((!is_empty(&trails[tile as usize])).then_some((spot, tile as usize)));
                }
                spots.sort_unstable_by_key(|entry| entry.0);
                for strip in spots.chunk_by(|(above, _), (below, _)| (above.0, above.1 + 1) == *below) {
                    clusters.strip.clear();
                    clusters.strip.extend([Row::default(); REACH]);
                    for &(_, tile) in strip {
                        let Tile(trail) = std::mem::take(&mut trails[tile]);
                        clusters.strip.extend(tiles[tile].0.iter().zip(trail).map(|(&cells, dry)| Row {
                            cells,
                            dry,
                            wet: 0,
                        }));
                    }
                    clusters.strip.extend([Row::default(); 2 * REACH]);
                    clusters.cut_strip(corner_of(strip[0].0, HOME) - Point::new(0, REACH as i64));
                }
            },
        );
        let spans = std::iter::once(&0).chain(&clusters.ends).zip(&clusters.ends);
        let mut all = clusters_of(&mut clusters.loose);
        all.extend(spans.filter(|(start, end)| start < end).map(|(&start, &end)| &clusters.runs[start..end]));
        all
    }
}

impl Clusters {
    #[inline(always)]
    fn cut_strip(&mut self, corner: Point) {
        let mut top = 0;
        while let Some(skipped) = self.strip[top..].iter().position(|row| row.dry != 0) {
            top += skipped;
            let flooded = flood(&mut self.strip[top - REACH..]);
            let rows = flooded.map_or(self.strip.len(), |(height, _)| top + height);
            let rows = (corner.y + top as i64..).zip(&mut self.strip[top..rows]);
            match flooded {
                Some((_, columns)) if columns & SIDES == 0 => {
                    let (left, x) = (columns.trailing_zeros(), corner.x as i32);
                    let (first, last) = (x + left as i32, x + columns.ilog2() as i32);
                    for (y, row) in rows {
                        let cells = (row.cells & std::mem::take(&mut row.wet)) >> left;
                        self.runs.push(Run { y: y as i32, first, last, cells });
                        self.runs.truncate(self.runs.len() - usize::from(cells == 0));
                    }
                    self.ends.push(self.runs.len());
                }
                _ => {
                    for (y, row) in rows {
                        let rest = if flooded.is_none() { std::mem::take(&mut row.dry) } else { 0 };
                        let trail = std::mem::take(&mut row.wet) | rest;
                        add_runs(&mut self.loose, Point::new(corner.x, y), trail, row.cells & trail);
                    }
                }
            }
        }
    }
}

/// Floods from the first dry cell, which is in row [`REACH`]. Gives the height and the columns of all that it reaches,
/// unless it gives up.
#[inline(always)]
fn flood(rows: &mut [Row]) -> Option<(usize, u64)> {
    let seed = rows[REACH].dry & rows[REACH].dry.wrapping_neg();
    (rows[REACH].dry, rows[REACH].wet) = (rows[REACH].dry ^ seed, seed);
    let (mut last, mut columns) = (REACH, seed);
    for _ in 0..MOST_SWEEPS {
        let (mut y, mut gained, mut above) = (REACH, 0, [0; REACH]);
        while y <= last + REACH && y + REACH < rows.len() {
            let near = above[0] | above[1] | rows[y].wet | rows[y + 1].wet | rows[y + 2].wet;
            let row = &mut rows[y];
            let new = row.dry & spread(near | row.dry & spread(near));
            (row.dry, row.wet, gained) = (row.dry ^ new, row.wet | new, gained | new);
            last = last.max(y * usize::from(new != 0));
            (above, y) = ([above[1], row.wet], y + 1);
        }
        columns |= gained;
        if gained == 0 {
            return Some((last + 1 - REACH, columns));
        }
    }
    None
}
