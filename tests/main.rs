//! Tests that cross crates, through their public APIs. One module for each subject.

mod classics;
mod layers;
mod python_types;
mod rules;
