//! Four lanes in an AVX2 register.

use std::arch::x86_64::*;

use super::{Gates, MAX_LANES, Vector, VectorJob};

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(super) fn run(job: impl VectorJob) {
    job.run::<Avx2>();
}

#[derive(Clone, Copy)]
pub(super) struct Avx2(__m256i);

operators!(Avx2: Add add _mm256_add_epi64, BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256);

impl Gates for Avx2 {
    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }
}

impl Vector for Avx2 {
    const LANES: usize = 4;

    #[inline(always)]
    fn splat(row: u64) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { _mm256_set1_epi64x(row as i64) })
    }

    #[inline(always)]
    fn load(rows: &[u64]) -> Self {
        // SAFETY: the type is only used inside `run`, and the slice has been cut to the length of the access.
        Self(unsafe { _mm256_loadu_si256(rows[..4].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, rows: &mut [u64]) {
        // SAFETY: the type is only used inside `run`, and the slice has been cut to the length of the access.
        unsafe { _mm256_storeu_si256(rows[..4].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn from_halves(west: &[u32], east: &[u32]) -> Self {
        // SAFETY: the type is only used inside `run`, and the slices have been cut to the length of the access.
        unsafe {
            let west = _mm256_cvtepu32_epi64(_mm_loadu_si128(west[..4].as_ptr().cast()));
            let east = _mm256_cvtepu32_epi64(_mm_loadu_si128(east[..4].as_ptr().cast()));
            Self(_mm256_or_si256(west, _mm256_slli_epi64::<32>(east)))
        }
    }

    #[inline(always)]
    fn store_middles(self, rows: &mut [u32]) {
        // SAFETY: the type is only used inside `run`, and the slice has been cut to the length of the access.
        unsafe {
            let low = _mm256_srli_epi64::<16>(self.0);
            let (first, second) =
                (_mm_castsi128_ps(_mm256_castsi256_si128(low)), _mm_castsi128_ps(_mm256_extracti128_si256::<1>(low)));
            _mm_storeu_ps(rows[..4].as_mut_ptr().cast(), _mm_shuffle_ps::<0x88>(first, second));
        }
    }

    #[inline(always)]
    fn transpose(mut block: [Self; MAX_LANES]) -> [Self; MAX_LANES] {
        // SAFETY: the type is only used inside `run`.
        unsafe {
            let [Self(a), Self(b), Self(c), Self(d), ..] = block;
            let (ab0, ab1) = (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
            let (cd0, cd1) = (_mm256_unpacklo_epi64(c, d), _mm256_unpackhi_epi64(c, d));
            block[0].0 = _mm256_permute2x128_si256::<0x20>(ab0, cd0);
            block[1].0 = _mm256_permute2x128_si256::<0x20>(ab1, cd1);
            block[2].0 = _mm256_permute2x128_si256::<0x31>(ab0, cd0);
            block[3].0 = _mm256_permute2x128_si256::<0x31>(ab1, cd1);
        }
        block
    }

    #[inline(always)]
    fn west(self) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { _mm256_slli_epi64::<1>(self.0) })
    }

    #[inline(always)]
    fn east(self) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { _mm256_srli_epi64::<1>(self.0) })
    }

    #[inline(always)]
    fn west_by(self, cells: u32) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { _mm256_sllv_epi64(self.0, Self::splat(cells.into()).0) })
    }

    #[inline(always)]
    fn east_by(self, cells: u32) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { _mm256_srlv_epi64(self.0, Self::splat(cells.into()).0) })
    }

    #[inline(always)]
    fn empty_lanes(self) -> u32 {
        // SAFETY: the type is only used inside `run`.
        unsafe { _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(self.0, _mm256_setzero_si256()))) as u32 }
    }
}
