//! Steps any number of small tiles side by side, for callers that keep many small patterns of their own.
//!
//! A step takes a window of 64×32 cells four generations on, and keeps the central 56×24. The window is cut from four
//! tiles, so the grid of tiles moves four cells south-east in one step and back in the next.
//!
//! A tile is three *bands* of eight rows, and each comes from two bands of the window. A step can leave some out.

use std::hint::select_unpredictable;

use super::sliced::{Plane, scatter};
use super::two_state::TwoState;
use super::vector::{InstructionSet, MAX_LANES, Vector, VectorJob};
use crate::Rule;

const MARGIN: usize = TileStepper::GENERATIONS;
const BAND: usize = 2 * MARGIN;
const BANDS: usize = Tile::HEIGHT / BAND;
const ROW: u64 = (1 << Tile::WIDTH) - 1;

/// 56×24 cells, top row first. Bit `x` is column `x`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub struct Tile(pub [u64; Tile::HEIGHT]);

impl Tile {
    /// The columns.
    pub const WIDTH: usize = 64 - 2 * MARGIN;
    /// The rows.
    pub const HEIGHT: usize = 32 - 2 * MARGIN;
}

/// Some of a tile's bands of eight rows. Bit 0 is the top one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bands(pub u8);

impl Bands {
    /// The whole tile.
    pub const ALL: Self = Self((1 << BANDS) - 1);

    /// How many there are from the first to the last.
    #[inline]
    pub fn span(self) -> usize {
        static SPANS: [u8; 8] = [0, 1, 1, 2, 1, 3, 2, 3];
        SPANS[usize::from(self.0 % 8)].into()
    }
}

/// Where a step has made a tile differ from what it was.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TileChange(u8);

/// For each direction and change, the bands of each source that it affects. The low half of a change has the bands
/// that differ anywhere, and the high half those that differ within eight cells of the side that the tile moved to.
static AFFECTED: [[[Bands; 4]; 128]; 2] = {
    let (mut table, mut change) = ([[[Bands(0); 4]; 128]; 2], 0);
    while change < 128 {
        let (own, side) = (change as u8 & 7, change as u8 >> 4);
        table[0][change] =
            [Bands((side & 1) << 2), Bands((own & 1) << 2), Bands(side | side >> 1), Bands(own | own >> 1)];
        table[1][change] =
            [Bands((own | own << 1) & 7), Bands((side | side << 1) & 7), Bands(own >> 2), Bands(side >> 2)];
        change += 1;
    }
    table
};

impl TileChange {
    /// Whether the tile is as it was.
    #[inline]
    pub fn is_none(self) -> bool {
        self.0 == 0
    }

    /// The bands of each of the tile's sources that the next pass, which goes the other way, must compute.
    #[inline]
    pub fn affected(self, southeast: bool) -> [Bands; 4] {
        AFFECTED[usize::from(southeast)][usize::from(self.0) % 128]
    }
}

/// Some tiles to be computed from a grid that lies four cells away diagonally.
#[derive(Debug)]
pub struct TilePass<'a> {
    /// The tiles that are read. They hold an even generation, as differences from the background.
    pub from: &'a [Tile],
    /// The tiles that are written.
    pub to: &'a mut [Tile],
    /// For each tile of `to`, the four of `from` that it overlaps: north-west, north-east, south-west, south-east.
    pub sources: &'a [[u32; 4]],
    /// Whether a tile of `to` lies mostly on its north-western source, rather than on its south-eastern one.
    pub southeast: bool,
    /// The tiles of `to` that are wanted, each with the bands that are. Other bands of them may be computed too. A pass
    /// is quickest in the order of the bands' [spans](Bands::span).
    pub targets: &'a [(u32, Bands)],
}

/// Runs a two-state rule on [`Tile`]s, one in each lane of the processor's vectors.
///
/// ```
/// use hashlife_core::{Bands, InstructionSet, Rule, Tile, TileChange, TilePass, TileStepper};
///
/// let stepper = TileStepper::new(&Rule::default(), InstructionSet::Portable).unwrap();
/// let (mut from, mut to) = ([Tile::default(); 2], [Tile::default()]);
/// from[0].0[10] = 0b111 << 20;
/// let (sources, targets) = (&[[0, 1, 1, 1]], &[(0, Bands::ALL)]);
/// let pass = TilePass { from: &from, to: &mut to, sources, southeast: true, targets };
/// stepper.step(pass, &mut [TileChange::default()]);
/// assert_eq!(to[0].0[6], 0b111 << 16);
/// ```
pub struct TileStepper {
    even: TwoState,
    odd: Option<TwoState>,
    set: InstructionSet,
}

impl TileStepper {
    /// The generations in a step.
    pub const GENERATIONS: usize = 4;

    /// `None` unless the rule has two states and looks at 3×3 cells. Its grid is taken to be the plane.
    pub fn new(rule: &Rule, set: InstructionSet) -> Option<Self> {
        let transitions = rule.two_state()?;
        if !transitions.has_b0() {
            return Some(Self { even: TwoState::new(transitions), odd: None, set });
        }
        let (even, odd) = (transitions.relative(false), transitions.relative(true));
        Some(Self { even: TwoState::new(&even), odd: (odd != even).then(|| TwoState::new(&odd)), set })
    }

    /// Overwrites the targets, and says how each has changed.
    pub fn step(&self, pass: TilePass<'_>, changes: &mut [TileChange]) {
        self.set.run(Step { stepper: self, pass, changes });
    }

    /// Adds to the targets every cell that is alive at any time in a step. Says whether all end as they began.
    pub fn trace(&self, pass: TilePass<'_>) -> bool {
        let mut is_still = true;
        self.set.run(Trace { stepper: self, pass, is_still: &mut is_still });
        is_still
    }

    /// Calls `work`. If that is `#[inline(always)]`, it is compiled for this stepper's instructions.
    #[inline(always)]
    pub fn accelerate<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Call<'a, F, T>(F, &'a mut Option<T>);
        impl<F: FnOnce() -> T, T> VectorJob for Call<'_, F, T> {
            #[inline(always)]
            fn run<V: Vector>(self) {
                *self.1 = Some(self.0());
            }
        }
        let mut result = None;
        self.set.run(Call(work, &mut result));
        result.expect("the job has run")
    }

    #[inline(always)]
    fn scratch<V: Vector>(&self) -> Vec<Plane<V>> {
        let planes = self.even.scratch().max(self.odd.as_ref().map_or(0, TwoState::scratch));
        if planes == 0 { Vec::new() } else { vec![[V::splat(0); 64]; planes] }
    }

    /// Computes generation `done` of a step, in windows for so many bands.
    #[inline(always)]
    fn generation<V: Vector>(&self, plane: &mut Plane<V>, scratch: &mut [Plane<V>], done: usize, span: usize) {
        let logic = self.odd.as_ref().filter(|_| done.is_multiple_of(2)).unwrap_or(&self.even);
        logic.step(plane, scratch, done..(span + 1) * BAND - done);
    }
}

impl std::fmt::Debug for TileStepper {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TileStepper").field("set", &self.set).finish_non_exhaustive()
    }
}

/// A target for each lane. Spare lanes repeat the last.
struct Batch([(u32, Bands); MAX_LANES]);

impl Batch {
    #[inline(always)]
    fn new<V: Vector>(targets: &[(u32, Bands)]) -> Self {
        let mut lanes = [targets[0]; MAX_LANES];
        match targets.get(..V::LANES) {
            Some(targets) => lanes[..V::LANES].copy_from_slice(targets),
            None => (0..V::LANES).for_each(|lane| lanes[lane] = targets[lane.min(targets.len() - 1)]),
        }
        Self(lanes)
    }

    /// The widest span of a lane.
    #[inline(always)]
    fn span<V: Vector>(&self) -> usize {
        let mut all = 0;
        for lane in 0..V::LANES {
            all |= self.0[lane].1.0 >> (self.0[lane].1.0 | 4).trailing_zeros();
        }
        (all | 1).ilog2() as usize + 1
    }

    /// A lane's target, and the first of the `SPAN` bands of it that are computed.
    #[inline(always)]
    fn lane<const SPAN: usize>(&self, lane: usize) -> (usize, usize) {
        let (target, Bands(bands)) = self.0[lane];
        (target as usize, (u32::from(bands).trailing_zeros() as usize).min(BANDS - SPAN))
    }

    /// Puts the window of each target in its lane.
    #[inline(always)]
    fn read<V: Vector, const SPAN: usize>(&self, pass: &TilePass<'_>, plane: &mut Plane<V>) {
        // The windows are put together in the half of the plane that is not stepped.
        for lane in 0..V::LANES {
            let ((target, first), rows) = (self.lane::<SPAN>(lane), &mut plane[32 + lane..]);
            let sources = pass.sources[target].as_chunks::<2>().0;
            let band = |is_south: bool, band: usize| {
                let [west, east] = sources[usize::from(is_south)];
                [&pass.from[west as usize].0[band * BAND..], &pass.from[east as usize].0[band * BAND..]]
            };
            // One band of a window lies beyond the target's own, and perhaps in the other two sources.
            if pass.southeast {
                let is_across = first + SPAN == BANDS;
                join::<V, SPAN, 0>(band(false, first), rows);
                join::<V, 1, 0>(
                    band(is_across, select_unpredictable(is_across, 0, first + SPAN)),
                    &mut rows[SPAN * BAND..],
                );
            } else {
                const LEFT: usize = Tile::WIDTH - BAND;
                join::<V, 1, LEFT>(band(first > 0, select_unpredictable(first > 0, first, BANDS) - 1), rows);
                join::<V, SPAN, LEFT>(band(true, first), &mut rows[BAND..]);
            }
        }
        for y in (0..(SPAN + 1) * BAND / V::LANES).map(|block| block * V::LANES) {
            let lanes = scatter(plane, 32 + y);
            plane[y..][..V::LANES].copy_from_slice(&lanes[..V::LANES]);
        }
    }

    /// Replaces the targets' bands by the plane's rows, or adds those. Gives each lane's [`TileChange`].
    #[inline(always)]
    fn write<V: Vector, const SPAN: usize, const ADD: bool>(
        &self,
        pass: &mut TilePass<'_>,
        plane: &mut Plane<V>,
    ) -> [u64; MAX_LANES] {
        for y in (0..SPAN * BAND / V::LANES).map(|block| block * V::LANES) {
            let lanes = scatter(plane, MARGIN + y);
            plane[32 + y..][..V::LANES].copy_from_slice(&lanes[..V::LANES]);
        }
        let mut differences = [[V::splat(0); MAX_LANES]; SPAN];
        for lane in 0..V::LANES {
            let (target, first) = self.lane::<SPAN>(lane);
            let rows = &mut pass.to[target].0[first * BAND..];
            for y in (0..SPAN * BAND / V::LANES).map(|block| block * V::LANES) {
                let (old, new) = (V::load(&rows[y..]), centre(plane[32 + y + lane]));
                (if ADD { old | new } else { new }).store(&mut rows[y..]);
                differences[y / BAND][lane] = differences[y / BAND][lane] | (old ^ new);
            }
        }
        let side = V::splat(if pass.southeast { 0xFF << (Tile::WIDTH - BAND) } else { 0xFF });
        let (mut marks, mut changes) = (V::splat(0), [0; MAX_LANES]);
        for (band, differences) in (0..).zip(differences) {
            let columns = V::unite_lanes(differences);
            marks = marks.mark_occupied(band, columns).mark_occupied(4 + band, columns & side);
        }
        marks.store(&mut changes);
        for (lane, change) in changes.iter_mut().enumerate().take(V::LANES) {
            *change <<= self.lane::<SPAN>(lane).1;
        }
        changes
    }
}

/// Puts side by side `SPAN` bands of two tiles, from column `LEFT` of the first. Each vector of them goes as far
/// into `rows` as its first row is down.
#[inline(always)]
fn join<V: Vector, const SPAN: usize, const LEFT: usize>([west, east]: [&[u64]; 2], rows: &mut [V]) {
    let (west, east) = (&west[..SPAN * BAND], &east[..SPAN * BAND]);
    for y in (0..SPAN * BAND / V::LANES).map(|block| block * V::LANES) {
        rows[y] = V::load(&west[y..]).east_by(LEFT as u32) | V::load(&east[y..]).west_by((Tile::WIDTH - LEFT) as u32);
    }
}

/// A tile's columns of a window's rows.
#[inline(always)]
fn centre<V: Vector>(rows: V) -> V {
    rows.east_by(MARGIN as u32) & V::splat(ROW)
}

struct Step<'a, 'b> {
    stepper: &'a TileStepper,
    pass: TilePass<'b>,
    changes: &'a mut [TileChange],
}

impl VectorJob for Step<'_, '_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { stepper, mut pass, changes } = self;
        let (mut plane, mut scratch) = ([V::splat(0); 64], stepper.scratch());
        for (targets, changes) in pass.targets.chunks(V::LANES).zip(changes.chunks_mut(V::LANES)) {
            let batch = Batch::new::<V>(targets);
            let span = batch.span::<V>();
            match span {
                1 => batch.read::<V, 1>(&pass, &mut plane),
                2 => batch.read::<V, 2>(&pass, &mut plane),
                _ => batch.read::<V, 3>(&pass, &mut plane),
            }
            for done in 1..=MARGIN {
                stepper.generation(&mut plane, &mut scratch, done, span.min(BANDS));
            }
            let lanes = match span {
                1 => batch.write::<V, 1, false>(&mut pass, &mut plane),
                2 => batch.write::<V, 2, false>(&mut pass, &mut plane),
                _ => batch.write::<V, 3, false>(&mut pass, &mut plane),
            };
            changes.iter_mut().zip(lanes).for_each(|(change, lane)| *change = TileChange(lane as u8));
        }
    }
}

struct Trace<'a, 'b> {
    stepper: &'a TileStepper,
    pass: TilePass<'b>,
    is_still: &'a mut bool,
}

impl VectorJob for Trace<'_, '_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { stepper, mut pass, is_still } = self;
        let (mut plane, mut scratch, mut moved) = ([V::splat(0); 64], stepper.scratch(), V::splat(0));
        for targets in pass.targets.chunks(V::LANES) {
            let batch = Batch::new::<V>(targets);
            batch.read::<V, BANDS>(&pass, &mut plane);
            let first: [V; Tile::HEIGHT] = *plane[MARGIN..].first_chunk().expect("a plane is higher than a tile");
            let mut seen = first;
            for done in 1..=MARGIN {
                stepper.generation(&mut plane, &mut scratch, done, BANDS);
                for y in 0..Tile::HEIGHT {
                    seen[y] = seen[y] | plane[MARGIN + y];
                }
            }
            for y in 0..Tile::HEIGHT {
                moved = moved | (first[y] ^ plane[MARGIN + y]);
                plane[MARGIN + y] = seen[y];
            }
            batch.write::<V, BANDS, true>(&mut pass, &mut plane);
        }
        *is_still = centre(moved).empty_lanes() == (1 << V::LANES) - 1;
    }
}
