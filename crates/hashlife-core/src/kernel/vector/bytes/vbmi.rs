//! One AVX-512 register, on processors that can permute its bytes.

use std::arch::x86_64::*;

use super::{Bytes, BytesJob};

pub(super) fn is_available() -> bool {
    is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vbmi")
}

#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,bmi1,bmi2,popcnt")]
pub(super) fn run<J: BytesJob>(job: J) -> J::Output {
    job.run::<Vbmi>()
}

#[derive(Clone, Copy)]
struct Vbmi(__m512i);

impl Bytes for Vbmi {
    type Rows = crate::kernel::vector::avx512::Avx512;

    const REGISTERS: usize = 1;
    const PAGE: usize = 128;
    const PAGE_CYCLES: usize = 1;

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { _mm512_set1_epi8(byte as i8) })
    }

    #[inline(always)]
    fn load(bytes: &[u8; 64]) -> Self {
        // SAFETY: the type is only used inside `run`, and the array is as long as the access.
        Self(unsafe { _mm512_loadu_si512(bytes.as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8; 64]) {
        // SAFETY: the type is only used inside `run`, and the array is as long as the access.
        unsafe { _mm512_storeu_si512(bytes.as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { _mm512_and_si512(self.0, other.0) })
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { _mm512_add_epi8(self.0, other.0) })
    }

    #[inline(always)]
    fn with_plane(self, bit: usize, plane: u64) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { _mm512_mask_add_epi8(self.0, plane, self.0, Self::splat(1 << bit).0) })
    }

    #[inline(always)]
    fn plane(self, bit: usize) -> u64 {
        // SAFETY: the type is only used inside `run`.
        unsafe { _mm512_test_epi8_mask(self.0, Self::splat(1 << bit).0) }
    }

    #[inline(always)]
    fn differences(self, other: Self) -> u64 {
        // SAFETY: the type is only used inside `run`.
        unsafe { _mm512_cmpneq_epi8_mask(self.0, other.0) }
    }

    #[inline(always)]
    fn look_up(self, page: &[u8]) -> Self {
        // SAFETY: the type is only used inside `run`, and the slice has been cut to the length of the access.
        Self(unsafe {
            let page = page[..Self::PAGE].as_ptr().cast::<__m512i>();
            _mm512_permutex2var_epi8(page.read_unaligned(), self.0, page.add(1).read_unaligned())
        })
    }

    #[inline(always)]
    fn replace_where(self, first: Self, second: Self, new: Self) -> Self {
        // SAFETY: the type is only used inside `run`.
        Self(unsafe { _mm512_mask_mov_epi8(self.0, _mm512_cmpeq_epi8_mask(first.0, second.0), new.0) })
    }
}
