//! The pages of the manual that have Rust examples, which run as doctests.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}

#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
mod rust {}

#[cfg(doctest)]
#[doc = include_str!("../docs/gpu.md")]
mod gpu {}
