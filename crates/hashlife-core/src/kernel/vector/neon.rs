//! Two lanes in a NEON register.

use std::arch::aarch64::*;

use super::{Gates, MAX_LANES, Vector, VectorJob};

#[target_feature(enable = "neon")]
pub(super) fn run(job: impl VectorJob) {
    job.run::<Neon>();
}

#[derive(Clone, Copy)]
pub(super) struct Neon(uint64x2_t);

operators!(Neon: Add add vaddq_u64, BitAnd bitand vandq_u64, BitOr bitor vorrq_u64, BitXor bitxor veorq_u64);

impl Gates for Neon {
    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { vbicq_u64(self.0, other.0) })
    }

    #[inline(always)]
    fn majority(a: Self, b: Self, c: Self) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { vbslq_u64((a ^ b).0, c.0, a.0) })
    }
}

impl Vector for Neon {
    const LANES: usize = 2;
    const HAS_MAJORITY: bool = true;

    #[inline(always)]
    fn splat(row: u64) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { vdupq_n_u64(row) })
    }

    #[inline(always)]
    fn load(rows: &[u64]) -> Self {
        // SAFETY: the type is only used inside `run`, and the slice has been cut to the length of the access.
        Self(unsafe { vld1q_u64(rows[..2].as_ptr()) })
    }

    #[inline(always)]
    fn store(self, rows: &mut [u64]) {
        // SAFETY: the type is only used inside `run`, and the slice has been cut to the length of the access.
        unsafe { vst1q_u64(rows[..2].as_mut_ptr(), self.0) }
    }

    #[inline(always)]
    fn from_halves(west: &[u32], east: &[u32]) -> Self {
        // SAFETY: the type is only used inside `run`, and the slices have been cut to the length of the access.
        unsafe {
            Self(vorrq_u64(vmovl_u32(vld1_u32(west[..2].as_ptr())), vshll_n_u32::<32>(vld1_u32(east[..2].as_ptr()))))
        }
    }

    #[inline(always)]
    fn store_middles(self, rows: &mut [u32]) {
        // SAFETY: the type is only used inside `run`, and the slice has been cut to the length of the access.
        unsafe {
            vst1_u32(rows[..2].as_mut_ptr(), vshrn_n_u64::<16>(self.0));
        }
    }

    #[inline(always)]
    fn transpose(mut block: [Self; MAX_LANES]) -> [Self; MAX_LANES] {
        // SAFETY: the type is only used inside `run`.
        unsafe {
            let [Self(a), Self(b), ..] = block;
            (block[0].0, block[1].0) = (vzip1q_u64(a, b), vzip2q_u64(a, b));
        }
        block
    }

    #[inline(always)]
    fn west(self) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { vshlq_n_u64::<1>(self.0) })
    }

    #[inline(always)]
    fn east(self) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { vshrq_n_u64::<1>(self.0) })
    }

    #[inline(always)]
    fn west_by(self, cells: u32) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { vshlq_u64(self.0, vdupq_n_s64(cells.into())) })
    }

    #[inline(always)]
    fn east_by(self, cells: u32) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { vshlq_u64(self.0, vdupq_n_s64(-i64::from(cells))) })
    }

    #[inline(always)]
    fn empty_lanes(self) -> u32 {
        // SAFETY: the type is only used inside `run`.
        unsafe { vaddvq_u64(vandq_u64(vceqzq_u64(self.0), vld1q_u64([1, 2].as_ptr()))) as u32 }
    }
}
