//! The core, through its public API, held to the naive stepper.

mod algebra;
mod build;
mod digest;

mod limits;
mod stepping;
mod streams;
mod support;
