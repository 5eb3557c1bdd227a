//! The core, through its public API, held to the naive stepper.

mod algebra;
mod arrays;
mod build;
mod devices;
mod digest;

mod limits;
mod measuring;
mod stepping;
mod streams;
mod support;
