//! Two AVX2 registers.

use std::arch::x86_64::*;

use super::{Bytes, BytesJob};

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(super) fn run<J: BytesJob>(job: J) -> J::Output {
    job.run::<Avx2>()
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Avx2(__m256i, __m256i);

impl Avx2 {
    /// The bytes whose highest bit is set.
    #[inline(always)]
    fn signs(self) -> u64 {
        // SAFETY: the type is only used inside `run`.
        unsafe { u64::from(_mm256_movemask_epi8(self.0) as u32) | u64::from(_mm256_movemask_epi8(self.1) as u32) << 32 }
    }

    /// All bits of each byte that is the same in `other`.
    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        // SAFETY: the type is only used inside `run`.
        unsafe { Self(_mm256_cmpeq_epi8(self.0, other.0), _mm256_cmpeq_epi8(self.1, other.1)) }
    }
}

impl Bytes for Avx2 {
    type Rows = crate::kernel::vector::avx2::Avx2;

    const REGISTERS: usize = 2;
    const PAGE: usize = 16;
    const PAGE_CYCLES: usize = 2;

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        // SAFETY: the type is only used inside `run`.
        unsafe { Self(_mm256_set1_epi8(byte as i8), _mm256_set1_epi8(byte as i8)) }
    }

    #[inline(always)]
    fn load(bytes: &[u8; 64]) -> Self {
        // SAFETY: the type is only used inside `run`, and the array is as long as the access.
        unsafe { bytes.as_ptr().cast::<Self>().read_unaligned() }
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8; 64]) {
        // SAFETY: the type is only used inside `run`, and the array is as long as the access.
        unsafe { bytes.as_mut_ptr().cast::<Self>().write_unaligned(self) }
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: the type is only used inside `run`.
        unsafe { Self(_mm256_and_si256(self.0, other.0), _mm256_and_si256(self.1, other.1)) }
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: the type is only used inside `run`.
        unsafe { Self(_mm256_add_epi8(self.0, other.0), _mm256_add_epi8(self.1, other.1)) }
    }

    #[inline(always)]
    fn with_plane(self, bit: usize, plane: u64) -> Self {
        // SAFETY: the type is only used inside `run`.
        unsafe {
            const ONES: i64 = 0x0101_0101_0101_0101;
            let (plane, places) =
                (_mm256_set1_epi64x(plane as i64), _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64));
            let first = _mm256_shuffle_epi8(plane, _mm256_setr_epi64x(0, ONES, 2 * ONES, 3 * ONES));
            let second = _mm256_shuffle_epi8(plane, _mm256_setr_epi64x(4 * ONES, 5 * ONES, 6 * ONES, 7 * ONES));
            let places = Self(places, places);
            self.add(Self(first, second).and(places).equals(places).and(Self::splat(1 << bit)))
        }
    }

    #[inline(always)]
    fn plane(self, bit: usize) -> u64 {
        self.and(Self::splat(1 << bit)).equals(Self::splat(1 << bit)).signs()
    }

    #[inline(always)]
    fn differences(self, other: Self) -> u64 {
        !self.equals(other).signs()
    }

    #[inline(always)]
    fn look_up(self, page: &[u8]) -> Self {
        // SAFETY: the type is only used inside `run`, and the slice has been cut to the length of the access.
        unsafe {
            let page = _mm256_broadcastsi128_si256(_mm_loadu_si128(page[..Self::PAGE].as_ptr().cast()));
            Self(_mm256_shuffle_epi8(page, self.0), _mm256_shuffle_epi8(page, self.1))
        }
    }

    #[inline(always)]
    fn replace_where(self, first: Self, second: Self, new: Self) -> Self {
        // SAFETY: the type is only used inside `run`.
        unsafe {
            let equal = first.equals(second);
            Self(_mm256_blendv_epi8(self.0, new.0, equal.0), _mm256_blendv_epi8(self.1, new.1, equal.1))
        }
    }
}
