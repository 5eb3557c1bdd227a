//! States among which nothing happens, such as those of wires at rest. All others are *restless*.

use std::borrow::Borrow;

use crate::base::leaf::MAX_PLANES;
use crate::kernel::vector::Vector;
use crate::rule::Function;

/// Looking for more quiet states than this would cost more than it saves.
const MOST: usize = 16;

/// A cell does not change while it and all its neighbours are in these states. Each is given as a row of every plane.
pub(super) struct Quiet(Vec<[u64; MAX_PLANES]>);

impl Quiet {
    pub fn new(function: &Function, states: u16) -> Self {
        let mut quiet = vec![0];
        if let Function::Diagram(diagram) = function {
            for state in (1..states).map(|state| state as u8) {
                quiet.push(state);
                if quiet.len() > MOST || !diagram.is_still_among(&quiet) {
                    quiet.pop();
                }
            }
        }
        let rows = |state: u8| std::array::from_fn(|bit| u64::from(state >> bit & 1).wrapping_neg());
        Self(quiet.into_iter().map(rows).collect())
    }

    /// Puts the restless cells of each strip in `cells`.
    #[inline(always)]
    pub fn find_restless<V: Vector, const STRIPS: usize>(
        &self,
        planes: &[impl Borrow<[u64; STRIPS]>],
        cells: &mut [u64],
    ) {
        // With their number known, the planes stay in registers.
        match planes.len() {
            ..=3 => self.find_in::<V, STRIPS, 3>(planes, cells),
            4..=5 => self.find_in::<V, STRIPS, 5>(planes, cells),
            _ => self.find_in::<V, STRIPS, MAX_PLANES>(planes, cells),
        }
    }

    #[inline(always)]
    fn find_in<V: Vector, const STRIPS: usize, const PLANES: usize>(
        &self,
        planes: &[impl Borrow<[u64; STRIPS]>],
        cells: &mut [u64],
    ) {
        for first in (0..STRIPS).step_by(V::LANES) {
            let mut bits = [V::splat(0); PLANES];
            for (bit, bits) in bits.iter_mut().enumerate() {
                if let Some(plane) = planes.get(bit) {
                    *bits = V::load(&plane.borrow()[first..]);
                }
            }
            let mut restless = V::splat(u64::MAX);
            for state in &self.0 {
                let mut differs = V::splat(0);
                for bit in 0..PLANES {
                    differs = differs | (bits[bit] ^ V::splat(state[bit]));
                }
                restless = restless & differs;
            }
            restless.store(&mut cells[first..]);
        }
    }
}
