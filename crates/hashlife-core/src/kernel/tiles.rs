//! Steps any number of small tiles side by side, for callers that keep many small patterns of their own.
//!
//! A step takes a window of 64×32 cells four generations on, and keeps the central 56×24. The window is cut from four
//! tiles, so the grid of tiles moves four cells south-east in one step and back in the next.

use super::sliced::{Plane, scatter};
use super::two_state::TwoState;
use super::vector::{InstructionSet, Vector, VectorJob};
use crate::Rule;

const MARGIN: usize = TileStepper::GENERATIONS;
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
    /// The tiles of `to` that are wanted.
    pub targets: &'a [u32],
}

/// Runs a two-state rule on [`Tile`]s, one in each lane of the processor's vectors.
///
/// ```
/// use hashlife_core::{InstructionSet, Rule, Tile, TilePass, TileStepper};
///
/// let stepper = TileStepper::new(&Rule::default(), InstructionSet::Portable).unwrap();
/// let (mut from, mut to) = ([Tile::default(); 2], [Tile::default()]);
/// from[0].0[10] = 0b111 << 20;
/// let pass = TilePass { from: &from, to: &mut to, sources: &[[0, 1, 1, 1]], southeast: true, targets: &[0] };
/// stepper.step(pass, &mut [0]);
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

    /// Overwrites the targets. Each gets a byte of `changes`, in which bit `n` says that it is no longer as it was
    /// within four cells of source `n`, which a pass in the other direction must then compute.
    pub fn step(&self, pass: TilePass<'_>, changes: &mut [u8]) {
        self.set.run(VectorPass { stepper: self, pass, flags: changes, is_trace: false });
    }

    /// Adds to the targets every cell that is alive at any time in a step. Each gets a byte of `moved`, which is 0 if
    /// its cells end as they began.
    pub fn trace(&self, pass: TilePass<'_>, moved: &mut [u8]) {
        self.set.run(VectorPass { stepper: self, pass, flags: moved, is_trace: true });
    }
}

impl std::fmt::Debug for TileStepper {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TileStepper").field("set", &self.set).finish_non_exhaustive()
    }
}

struct VectorPass<'a, 'b> {
    stepper: &'a TileStepper,
    pass: TilePass<'b>,
    flags: &'a mut [u8],
    is_trace: bool,
}

impl VectorJob for VectorPass<'_, '_> {
    #[inline(always)]
    fn run<V: Vector>(self) {
        let Self { stepper: TileStepper { even, odd, .. }, mut pass, flags, is_trace } = self;
        let mut plane = [V::splat(0); 64];
        let mut scratch = vec![plane; even.scratch().max(odd.as_ref().map_or(0, TwoState::scratch))];
        let (mut first, mut seen) = ([V::splat(0); Tile::HEIGHT], [V::splat(0); Tile::HEIGHT]);
        let mut rows = [V::splat(0); Tile::HEIGHT];
        for (targets, flags) in pass.targets.chunks(V::LANES).zip(flags.chunks_mut(V::LANES)) {
            match pass.southeast {
                true => read::<V, true>(&pass, targets, &mut plane),
                false => read::<V, false>(&pass, targets, &mut plane),
            }
            if is_trace {
                first.copy_from_slice(&plane[MARGIN..][..Tile::HEIGHT]);
                seen = first;
            }
            for done in 1..=MARGIN {
                odd.as_ref().filter(|_| done % 2 == 0).unwrap_or(even).step(&mut plane, &mut scratch, done..32 - done);
                if is_trace {
                    for y in 0..Tile::HEIGHT {
                        seen[y] = seen[y] | plane[MARGIN + y];
                    }
                }
            }
            if is_trace {
                let mut moved = V::splat(0);
                for y in 0..Tile::HEIGHT {
                    moved = moved | (first[y] ^ plane[MARGIN + y]);
                    plane[MARGIN + y] = seen[y];
                }
                write::<V, true, true>(&mut pass, targets, &plane, &mut rows, flags);
                let still = centre(moved).empty_lanes();
                (0..).zip(flags).for_each(|(lane, flag)| *flag = u8::from(still >> lane & 1 == 0));
            } else if pass.southeast {
                write::<V, true, false>(&mut pass, targets, &plane, &mut rows, flags);
            } else {
                write::<V, false, false>(&mut pass, targets, &plane, &mut rows, flags);
            }
        }
    }
}

/// Puts the window of each target in a lane. Spare lanes keep anything.
#[inline(always)]
fn read<V: Vector, const SOUTHEAST: bool>(pass: &TilePass<'_>, targets: &[u32], plane: &mut Plane<V>) {
    let (left, top) = if SOUTHEAST { (0, 0) } else { (Tile::WIDTH - 2 * MARGIN, Tile::HEIGHT - 2 * MARGIN) };
    // The windows are put together in the half of the plane that is not stepped.
    for (lane, &target) in targets.iter().enumerate().take(V::LANES) {
        let ([nw, ne, sw, se], from) = (pass.sources[target as usize], pass.from);
        let halves = [(&from[nw as usize], &from[ne as usize]), (&from[sw as usize], &from[se as usize])];
        for y in (0..32 / V::LANES).map(|block| block * V::LANES) {
            let ((west, east), row) = (halves[(top + y) / Tile::HEIGHT], (top + y) % Tile::HEIGHT);
            let (west, east) = (V::load(&west.0[row..]), V::load(&east.0[row..]));
            plane[32 + y + lane] = west.east_by(left as u32) | east.west_by((Tile::WIDTH - left) as u32);
        }
    }
    for y in (0..32 / V::LANES).map(|block| block * V::LANES) {
        let lanes = scatter(plane, 32 + y);
        plane[y..][..V::LANES].copy_from_slice(&lanes[..V::LANES]);
    }
}

/// A tile's columns of a window's rows.
#[inline(always)]
fn centre<V: Vector>(rows: V) -> V {
    rows.east_by(MARGIN as u32) & V::splat(ROW)
}

#[inline(always)]
fn write<V: Vector, const SOUTHEAST: bool, const ADD: bool>(
    pass: &mut TilePass<'_>,
    targets: &[u32],
    plane: &Plane<V>,
    rows: &mut [V; Tile::HEIGHT],
    changes: &mut [u8],
) {
    const BAND: usize = 2 * MARGIN;
    for y in (0..Tile::HEIGHT / V::LANES).map(|block| block * V::LANES) {
        rows[y..][..V::LANES].copy_from_slice(&scatter(plane, MARGIN + y)[..V::LANES]);
    }
    let side = V::splat(if SOUTHEAST { 0xFF << (Tile::WIDTH - BAND) } else { 0xFF });
    for (lane, (&target, change)) in targets.iter().zip(changes).enumerate().take(V::LANES) {
        let tile = &mut pass.to[target as usize].0;
        let (mut all, mut end) = (V::splat(0), V::splat(0));
        for y in (0..Tile::HEIGHT / V::LANES).map(|block| block * V::LANES) {
            let (old, new) = (V::load(&tile[y..]), centre(rows[y + lane]));
            (if ADD { old | new } else { new }).store(&mut tile[y..]);
            all = all | (old ^ new);
            if y / BAND == if SOUTHEAST { 2 } else { 0 } {
                end = end | (old ^ new);
            }
        }
        let [own, beside, beyond, across] = [any(all), any(all & side), any(end), any(end & side)];
        *change = match SOUTHEAST {
            true => own | beside << 1 | beyond << 2 | across << 3,
            false => across | beyond << 1 | beside << 2 | own << 3,
        };
    }
}

#[inline(always)]
fn any<V: Vector>(cells: V) -> u8 {
    u8::from(cells.empty_lanes() != (1 << V::LANES) - 1)
}
