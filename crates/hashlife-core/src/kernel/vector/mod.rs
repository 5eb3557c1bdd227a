//! The few vector operations that kernels need, and the choice among instruction sets at run time.
//!
//! The vector types are private to this module, and [`InstructionSet::run`] hands one out only after it has found
//! the instructions on this processor. That is what makes their operations safe.
#![allow(unsafe_code)]

/// Implements a binary operator for a vector type by an intrinsic.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! operators {
    ($vector:ident: $($operator:ident $method:ident $intrinsic:ident),*) => {$(
        impl std::ops::$operator for $vector {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: the type is only used where its instructions are available.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod bytes;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

use std::fmt;
use std::ops::{Add, BitAnd, BitOr, BitXor};

pub(crate) use bytes::{Bytes, BytesJob};

/// The lanes of the widest vector.
pub(crate) const MAX_LANES: usize = 8;

/// Logic on many bits at once.
pub(crate) trait Gates: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> {
    /// `self & !other`.
    fn and_not(self, other: Self) -> Self;

    #[inline(always)]
    fn xor3(a: Self, b: Self, c: Self) -> Self {
        a ^ b ^ c
    }

    /// Shares its `a ^ b` with [`Self::xor3`] of the same arguments.
    #[inline(always)]
    fn majority(a: Self, b: Self, c: Self) -> Self {
        (a & b) | ((a ^ b) & c)
    }
}

/// A row of 64 cells in each lane. Bit `x` is column `x`. Adding takes each lane as a number.
pub(crate) trait Vector: Gates + Add<Output = Self> {
    const LANES: usize;
    /// Whether [`Gates::majority`] is a single instruction.
    const HAS_MAJORITY: bool = false;

    fn splat(row: u64) -> Self;
    /// Takes a row for each lane from the start of `rows`.
    fn load(rows: &[u64]) -> Self;
    fn store(self, rows: &mut [u64]);
    /// [`Self::load`] from the rows' western and eastern 32 cells.
    fn from_halves(west: &[u32], east: &[u32]) -> Self;
    /// [`Self::store`] for the rows' middle 32 cells.
    fn store_middles(self, rows: &mut [u32]);
    /// Swaps the roles of lanes and vectors among the first [`Self::LANES`] vectors.
    fn transpose(block: [Self; MAX_LANES]) -> [Self; MAX_LANES];
    /// In lane `n`, the cells that are in any lane of vector `n`.
    #[inline(always)]
    fn unite_lanes(block: [Self; MAX_LANES]) -> Self {
        let block = Self::transpose(block);
        let mut all = block[0];
        for &other in &block[1..Self::LANES] {
            all = all | other;
        }
        all
    }
    /// Each cell's neighbour to the west.
    fn west(self) -> Self;
    /// Each cell's neighbour to the east.
    fn east(self) -> Self;
    /// The cell that is `cells` to the west of each. `cells` is less than 64.
    fn west_by(self, cells: u32) -> Self;
    /// The same to the east.
    fn east_by(self, cells: u32) -> Self;
    /// The cells in each lane of all `rows` together, if the processor counts them in one instruction.
    #[inline(always)]
    fn count_quickly(_rows: &[Self]) -> Option<Self> {
        None
    }

    /// With bit `place` set too in each lane where `cells`, which are below bit 63, has any.
    #[inline(always)]
    fn mark_occupied(self, place: u32, cells: Self) -> Self {
        self | ((cells + Self::splat(u64::MAX >> 1)) & Self::splat(1 << 63)).east_by(63 - place)
    }

    /// A bit for each lane that has no cell set.
    fn empty_lanes(self) -> u32;
}

/// Work that is generic over the vector type. `run` must be `#[inline(always)]`.
pub(crate) trait VectorJob {
    fn run<V: Vector>(self);
}

/// The processor instructions that step cells. All give the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InstructionSet {
    /// Plain 64-bit code, for any processor.
    Portable,
    /// 256-bit vectors on x86-64.
    Avx2,
    /// 512-bit vectors on x86-64.
    Avx512,
    /// 128-bit vectors on 64-bit Arm.
    Neon,
}

impl InstructionSet {
    /// The sets that this processor has, slowest first.
    pub fn available() -> Vec<Self> {
        [Self::Portable, Self::Neon, Self::Avx2, Self::Avx512].into_iter().filter(|set| set.is_available()).collect()
    }

    pub(crate) fn best() -> Self {
        [Self::Avx512, Self::Avx2, Self::Neon].into_iter().find(|set| set.is_available()).unwrap_or(Self::Portable)
    }

    pub(crate) fn is_available(self) -> bool {
        match self {
            Self::Portable => true,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => {
                is_x86_feature_detected!("avx2")
                    && is_x86_feature_detected!("bmi1")
                    && is_x86_feature_detected!("bmi2")
                    && is_x86_feature_detected!("popcnt")
            }
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => Self::Avx2.is_available() && is_x86_feature_detected!("avx512f"),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => std::arch::is_aarch64_feature_detected!("neon"),
            _ => false,
        }
    }

    #[inline]
    pub(crate) fn run(self, job: impl VectorJob) {
        match self {
            // SAFETY: the guard has found the instructions.
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 if self.is_available() => unsafe { avx2::run(job) },
            // SAFETY: the guard has found the instructions.
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 if self.is_available() => unsafe { avx512::run(job) },
            #[cfg(target_arch = "aarch64")]
            // SAFETY: the guard has found the instructions.
            Self::Neon if self.is_available() => unsafe { neon::run(job) },
            _ => portable::run(job),
        }
    }
}

/// Runs plain loops with the widest instructions that there are. The closure must be `#[inline(always)]`.
#[inline(always)]
pub(crate) fn widely<T>(work: impl FnOnce() -> T) -> T {
    struct Job<F>(F);
    impl<F: FnOnce()> VectorJob for Job<F> {
        #[inline(always)]
        fn run<V: Vector>(self) {
            self.0();
        }
    }
    let mut result = None;
    InstructionSet::best().run(Job(
        #[inline(always)]
        || result = Some(work()),
    ));
    result.expect("the job has run")
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
        })
    }
}
