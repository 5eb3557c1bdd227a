//! The atomic operations that a bucket is built from. The model-checking tests put their own in this module's place.
#![allow(unsafe_code)]

pub(super) use std::sync::atomic::{AtomicU8, AtomicU32, Ordering};

use super::bucket::SLOTS;

/// How the calling code's vector instructions are encoded. On x86-64, one of the other kind costs a hundred cycles.
#[derive(Clone, Copy)]
pub(super) enum Encoding {
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx,
}

/// A bucket's tags, each read with acquire ordering.
///
/// The language has no atomic vector load, but the processors do read each byte of one atomically, so it is written
/// in assembly. It also covers the four bytes that follow the tags in a bucket, whose bits callers ignore.
#[derive(Clone, Copy)]
pub(super) struct Tags(Bytes);

#[cfg(target_arch = "x86_64")]
type Bytes = std::arch::x86_64::__m128i;
#[cfg(target_arch = "aarch64")]
type Bytes = std::arch::aarch64::uint8x16_t;
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
type Bytes = [u8; SLOTS];

#[cfg(target_arch = "x86_64")]
impl Tags {
    #[inline(always)]
    pub fn load(tags: &[AtomicU8; SLOTS], encoding: Encoding) -> Self {
        use std::arch::asm;
        let bytes;
        // SAFETY: the tags start a 64-byte bucket, so 16 aligned bytes can be read. Only code that has found AVX asks
        // for it.
        unsafe {
            match encoding {
                Encoding::Baseline => {
                    asm!("movdqa {}, [{}]", out(xmm_reg) bytes, in(reg) tags, options(nostack, readonly, preserves_flags))
                }
                Encoding::Avx => {
                    asm!("vmovdqa {}, [{}]", out(xmm_reg) bytes, in(reg) tags, options(nostack, readonly, preserves_flags))
                }
            }
        }
        Self(bytes)
    }

    /// Bit `slot` is set where the tag equals `tag`. Bits from `SLOTS` up are arbitrary.
    #[inline(always)]
    pub fn matching(self, tag: u8) -> u32 {
        use std::arch::x86_64::{_mm_cmpeq_epi8, _mm_movemask_epi8, _mm_set1_epi8};
        // SAFETY: SSE2 is part of x86-64.
        unsafe { _mm_movemask_epi8(_mm_cmpeq_epi8(self.0, _mm_set1_epi8(tag as i8))) as u32 }
    }
}

#[cfg(target_arch = "aarch64")]
impl Tags {
    #[inline(always)]
    pub fn load(tags: &[AtomicU8; SLOTS], _: Encoding) -> Self {
        let bytes;
        // SAFETY: the tags start a 64-byte bucket, so 16 bytes can be read.
        unsafe {
            std::arch::asm!("ldr {:q}, [{}]", out(vreg) bytes, in(reg) tags, options(nostack, readonly, preserves_flags));
        }
        std::sync::atomic::fence(Ordering::Acquire);
        Self(bytes)
    }

    /// Bit `slot` is set where the tag equals `tag`.
    #[inline(always)]
    pub fn matching(self, tag: u8) -> u32 {
        use std::arch::aarch64::{vaddv_u8, vandq_u8, vceqq_u8, vdupq_n_u8, vget_high_u8, vget_low_u8, vld1q_u8};
        const WEIGHTS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 0, 0, 0, 0];
        // SAFETY: NEON is part of the 64-bit Arm targets, and the array holds 16 bytes.
        unsafe {
            let bits = vandq_u8(vceqq_u8(self.0, vdupq_n_u8(tag)), vld1q_u8(WEIGHTS.as_ptr()));
            u32::from(vaddv_u8(vget_low_u8(bits))) | u32::from(vaddv_u8(vget_high_u8(bits))) << 8
        }
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
impl Tags {
    pub fn load(tags: &[AtomicU8; SLOTS], _: Encoding) -> Self {
        Self(std::array::from_fn(|slot| tags[slot].load(Ordering::Acquire)))
    }

    /// Bit `slot` is set where the tag equals `tag`.
    pub fn matching(self, tag: u8) -> u32 {
        (0..SLOTS).fold(0, |bits, slot| bits | u32::from(self.0[slot] == tag) << slot)
    }
}
