//! Eight lanes in an AVX-512 register. It needs only the foundation instructions, which every such processor has.

use std::arch::x86_64::*;

use super::{Gates, MAX_LANES, Vector, VectorJob};

#[target_feature(enable = "avx512f,bmi1,bmi2,popcnt")]
pub(super) fn run(job: impl VectorJob) {
    job.run::<Avx512>();
}

/// The intrinsic could not be inlined into code that is compiled for the foundation alone.
#[inline]
#[target_feature(enable = "avx512f")]
unsafe fn population(mut lanes: __m512i) -> __m512i {
    // SAFETY: the caller has found the instruction, which touches only this register.
    unsafe {
        std::arch::asm!("vpopcntq {0}, {0}", inout(zmm_reg) lanes, options(pure, nomem, nostack, preserves_flags))
    };
    lanes
}

#[derive(Clone, Copy)]
pub(super) struct Avx512(__m512i);

operators!(Avx512: Add add _mm512_add_epi64, BitAnd bitand _mm512_and_si512, BitOr bitor _mm512_or_si512, BitXor bitxor _mm512_xor_si512);

impl Gates for Avx512 {
    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { _mm512_andnot_si512(other.0, self.0) })
    }

    #[inline(always)]
    fn xor3(a: Self, b: Self, c: Self) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { _mm512_ternarylogic_epi64::<0x96>(a.0, b.0, c.0) })
    }

    #[inline(always)]
    fn majority(a: Self, b: Self, c: Self) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { _mm512_ternarylogic_epi64::<0xE8>(a.0, b.0, c.0) })
    }
}

impl Vector for Avx512 {
    const LANES: usize = 8;
    const HAS_MAJORITY: bool = true;

    #[inline(always)]
    fn splat(row: u64) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { _mm512_set1_epi64(row as i64) })
    }

    #[inline(always)]
    fn load(rows: &[u64]) -> Self {
        // SAFETY: the type is only used inside `run`, and the slice has been cut to the length of the access.
        Self(unsafe { _mm512_loadu_si512(rows[..8].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, rows: &mut [u64]) {
        // SAFETY: the type is only used inside `run`, and the slice has been cut to the length of the access.
        unsafe { _mm512_storeu_si512(rows[..8].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn from_halves(west: &[u32], east: &[u32]) -> Self {
        // SAFETY: the type is only used inside `run`, and the slices have been cut to the length of the access.
        unsafe {
            let west = _mm512_cvtepu32_epi64(_mm256_loadu_si256(west[..8].as_ptr().cast()));
            let east = _mm512_cvtepu32_epi64(_mm256_loadu_si256(east[..8].as_ptr().cast()));
            Self(_mm512_or_si512(west, _mm512_slli_epi64::<32>(east)))
        }
    }

    #[inline(always)]
    fn store_middles(self, rows: &mut [u32]) {
        // SAFETY: the type is only used inside `run`, and the slice has been cut to the length of the access.
        unsafe {
            _mm256_storeu_si256(rows[..8].as_mut_ptr().cast(), _mm512_cvtepi64_epi32(_mm512_srli_epi64::<16>(self.0)));
        }
    }

    #[inline(always)]
    fn transpose(mut block: [Self; MAX_LANES]) -> [Self; MAX_LANES] {
        // SAFETY: the type is only used inside `run`.
        unsafe {
            // Dealing out the even and the odd rows of neighbouring vectors three times is a transposition.
            let (even, odd) =
                (_mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14), _mm512_setr_epi64(1, 3, 5, 7, 9, 11, 13, 15));
            for _ in 0..3 {
                let old = block;
                for at in 0..4 {
                    block[at].0 = _mm512_permutex2var_epi64(old[2 * at].0, even, old[2 * at + 1].0);
                    block[at + 4].0 = _mm512_permutex2var_epi64(old[2 * at].0, odd, old[2 * at + 1].0);
                }
            }
        }
        block
    }

    #[inline(always)]
    fn unite_lanes(mut block: [Self; MAX_LANES]) -> Self {
        // SAFETY: the type is only used inside `run`.
        unsafe {
            let (even, odd) =
                (_mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14), _mm512_setr_epi64(1, 3, 5, 7, 9, 11, 13, 15));
            for vectors in [4, 2, 1] {
                for at in 0..vectors {
                    let (Self(a), Self(b)) = (block[2 * at], block[2 * at + 1]);
                    block[at] =
                        Self(_mm512_permutex2var_epi64(a, even, b)) | Self(_mm512_permutex2var_epi64(a, odd, b));
                }
            }
        }
        block[0]
    }

    #[inline(always)]
    fn west(self) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { _mm512_slli_epi64::<1>(self.0) })
    }

    #[inline(always)]
    fn east(self) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { _mm512_srli_epi64::<1>(self.0) })
    }

    #[inline(always)]
    fn west_by(self, cells: u32) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { _mm512_sllv_epi64(self.0, Self::splat(cells.into()).0) })
    }

    #[inline(always)]
    fn east_by(self, cells: u32) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { _mm512_srlv_epi64(self.0, Self::splat(cells.into()).0) })
    }

    #[inline(always)]
    fn count_quickly(rows: &[Self]) -> Option<Self> {
        if !is_x86_feature_detected!("avx512vpopcntdq") {
            return None;
        }
        let mut sums = [Self::splat(0); 2];
        for (y, row) in rows.iter().enumerate() {
            // SAFETY: the instruction has just been found.
            sums[y % 2] = sums[y % 2] + Self(unsafe { population(row.0) });
        }
        Some(sums[0] + sums[1])
    }

    #[inline(always)]
    fn mark_occupied(self, place: u32, cells: Self) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe {
            _mm512_mask_or_epi64(self.0, _mm512_test_epi64_mask(cells.0, cells.0), self.0, Self::splat(1 << place).0)
        })
    }

    #[inline(always)]
    fn empty_lanes(self) -> u32 {
        // SAFETY: the type is only used inside `run`.
        unsafe { _mm512_testn_epi64_mask(self.0, self.0).into() }
    }
}
