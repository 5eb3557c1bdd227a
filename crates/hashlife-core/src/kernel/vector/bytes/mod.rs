//! Vectors with a byte for each cell, for rules that are tables and not circuits.
//!
//! As with the vectors of bits, the types are private, and are handed out only where their instructions have been found.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(target_arch = "x86_64")]
mod vbmi;

use super::{InstructionSet, Vector};

/// 64 bytes, in as many registers as that takes. In a set of them, bit `i` stands for byte `i`.
pub(crate) trait Bytes: Copy {
    /// The vector of bits that the same instructions give.
    type Rows: Vector;

    const REGISTERS: usize;
    /// The length of the tables that [`Self::look_up`] takes: a power of two, of at most 128.
    const PAGE: usize;
    /// About the processor cycles that a look-up and a [`Self::replace_where`] take together.
    const PAGE_CYCLES: usize;

    fn splat(byte: u8) -> Self;
    fn load(bytes: &[u8; 64]) -> Self;
    fn store(self, bytes: &mut [u8; 64]);
    fn and(self, other: Self) -> Self;
    /// No sum may exceed 255.
    fn add(self, other: Self) -> Self;
    /// With `bit` set in these bytes. It and all higher bits must be clear in every byte.
    fn with_plane(self, bit: usize, plane: u64) -> Self;
    /// The bytes in which `bit` is set.
    fn plane(self, bit: usize) -> u64;
    /// The bytes that are not the same in `other`.
    fn differences(self, other: Self) -> u64;
    /// The entry of `page` for each byte, which must be less than [`Self::PAGE`].
    fn look_up(self, page: &[u8]) -> Self;
    /// With the bytes of `new` where `first` and `second` are equal.
    fn replace_where(self, first: Self, second: Self, new: Self) -> Self;
}

/// Work that is generic over the type of bytes. `run` must be `#[inline(always)]`.
pub(crate) trait BytesJob {
    type Output;

    fn run<B: Bytes>(self) -> Self::Output;
}

impl InstructionSet {
    /// The first processors with AVX-512 cannot permute bytes, and use AVX2 here.
    #[inline]
    pub(crate) fn run_on_bytes<J: BytesJob>(self, job: J) -> J::Output {
        match self {
            // SAFETY: the guard has found the instructions.
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 if self.is_available() && vbmi::is_available() => unsafe { vbmi::run(job) },
            // SAFETY: the guard has found the instructions.
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 | Self::Avx512 if Self::Avx2.is_available() => unsafe { avx2::run(job) },
            #[cfg(target_arch = "aarch64")]
            // SAFETY: the guard has found the instructions.
            Self::Neon if self.is_available() => unsafe { neon::run(job) },
            _ => portable::run(job),
        }
    }
}
