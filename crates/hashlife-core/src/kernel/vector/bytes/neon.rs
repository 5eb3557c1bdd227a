//! Four NEON registers.

use std::arch::aarch64::*;

use super::{Bytes, BytesJob};

#[target_feature(enable = "neon")]
pub(super) fn run<J: BytesJob>(job: J) -> J::Output {
    job.run::<Neon>()
}

/// Each byte's bit in a set of eight.
const PLACES: u64 = 0x8040_2010_0804_0201;

#[derive(Clone, Copy)]
struct Neon(uint8x16_t, uint8x16_t, uint8x16_t, uint8x16_t);

impl Neon {
    /// The bytes that have all their bits set, where the others have none.
    #[inline(always)]
    fn members(self) -> u64 {
        // SAFETY: the type is only used inside `run`.
        unsafe {
            let places = vreinterpretq_u8_u64(vdupq_n_u64(PLACES));
            let Self(a, b, c, d) = self.and(Self(places, places, places, places));
            let fours = vpaddq_u8(vpaddq_u8(a, b), vpaddq_u8(c, d));
            vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)))
        }
    }

    /// All bits of each byte that is the same in `other`.
    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        // SAFETY: the type is only used inside `run`.
        unsafe {
            Self(
                vceqq_u8(self.0, other.0),
                vceqq_u8(self.1, other.1),
                vceqq_u8(self.2, other.2),
                vceqq_u8(self.3, other.3),
            )
        }
    }
}

impl Bytes for Neon {
    type Rows = crate::kernel::vector::neon::Neon;

    const REGISTERS: usize = 4;
    const PAGE: usize = 64;
    const PAGE_CYCLES: usize = 8;

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        // SAFETY: the type is only used inside `run`.
        unsafe { Self(vdupq_n_u8(byte), vdupq_n_u8(byte), vdupq_n_u8(byte), vdupq_n_u8(byte)) }
    }

    #[inline(always)]
    fn load(bytes: &[u8; 64]) -> Self {
        // SAFETY: the type is only used inside `run`, and the array is as long as the access.
        let uint8x16x4_t(a, b, c, d) = unsafe { vld1q_u8_x4(bytes.as_ptr()) };
        Self(a, b, c, d)
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8; 64]) {
        // SAFETY: the type is only used inside `run`, and the array is as long as the access.
        unsafe { vst1q_u8_x4(bytes.as_mut_ptr(), uint8x16x4_t(self.0, self.1, self.2, self.3)) }
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        // SAFETY: the type is only used inside `run`.
        unsafe {
            Self(
                vandq_u8(self.0, other.0),
                vandq_u8(self.1, other.1),
                vandq_u8(self.2, other.2),
                vandq_u8(self.3, other.3),
            )
        }
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        // SAFETY: the type is only used inside `run`.
        unsafe {
            Self(
                vaddq_u8(self.0, other.0),
                vaddq_u8(self.1, other.1),
                vaddq_u8(self.2, other.2),
                vaddq_u8(self.3, other.3),
            )
        }
    }

    #[inline(always)]
    fn with_plane(self, bit: usize, plane: u64) -> Self {
        // SAFETY: the type is only used inside `run`.
        unsafe {
            let (plane, places) = (vreinterpretq_u8_u64(vdupq_n_u64(plane)), vreinterpretq_u8_u64(vdupq_n_u64(PLACES)));
            let part = |first| vtstq_u8(vqtbl1q_u8(plane, vcombine_u8(vdup_n_u8(first), vdup_n_u8(first + 1))), places);
            self.add(Self(part(0), part(2), part(4), part(6)).and(Self::splat(1 << bit)))
        }
    }

    #[inline(always)]
    fn plane(self, bit: usize) -> u64 {
        self.and(Self::splat(1 << bit)).equals(Self::splat(1 << bit)).members()
    }

    #[inline(always)]
    fn differences(self, other: Self) -> u64 {
        !self.equals(other).members()
    }

    #[inline(always)]
    fn look_up(self, page: &[u8]) -> Self {
        // SAFETY: the type is only used inside `run`, and the slice has been cut to the length of the access.
        unsafe {
            let page = vld1q_u8_x4(page[..Self::PAGE].as_ptr());
            Self(vqtbl4q_u8(page, self.0), vqtbl4q_u8(page, self.1), vqtbl4q_u8(page, self.2), vqtbl4q_u8(page, self.3))
        }
    }

    #[inline(always)]
    fn replace_where(self, first: Self, second: Self, new: Self) -> Self {
        // SAFETY: the type is only used inside `run`.
        unsafe {
            let equal = first.equals(second);
            Self(
                vbslq_u8(equal.0, new.0, self.0),
                vbslq_u8(equal.1, new.1, self.1),
                vbslq_u8(equal.2, new.2, self.2),
                vbslq_u8(equal.3, new.3, self.3),
            )
        }
    }
}
