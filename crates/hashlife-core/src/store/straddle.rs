//! The key of the square that straddles two neighbours. Compilers move such keys id by id, so x86-64 gets shuffles.
#![allow(unsafe_code)]

use super::arena::Quad;

#[cfg(target_arch = "x86_64")]
use std::{arch::x86_64::*, mem::transmute};

/// The square between a western and an eastern one.
#[inline(always)]
pub(crate) fn across(west: &Quad, east: &Quad) -> Quad {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE2 is part of x86-64, and both types are 16 bytes of plain data.
    unsafe {
        let both = _mm_shuffle_ps::<0x8D>(transmute::<Quad, __m128>(*west), transmute::<Quad, __m128>(*east));
        transmute::<__m128i, Quad>(_mm_shuffle_epi32::<0xD8>(_mm_castps_si128(both)))
    }
    #[cfg(not(target_arch = "x86_64"))]
    [west[1], east[0], west[3], east[2]]
}

/// The square between a northern and a southern one.
#[inline(always)]
pub(crate) fn down(north: &Quad, south: &Quad) -> Quad {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE2 is part of x86-64, and both types are 16 bytes of plain data.
    unsafe {
        transmute::<__m128, Quad>(_mm_shuffle_ps::<0x4E>(
            transmute::<Quad, __m128>(*north),
            transmute::<Quad, __m128>(*south),
        ))
    }
    #[cfg(not(target_arch = "x86_64"))]
    [north[2], north[3], south[0], south[1]]
}
