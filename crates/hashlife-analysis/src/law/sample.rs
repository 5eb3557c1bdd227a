//! What is measured of one generation.

use hashlife_core::{BigUint, Rect};
use serde::Serialize;
use serde_with::serde_as;

use crate::json::{Bounds, Decimal};

/// A pattern's size in one generation.
#[serde_as]
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Sample {
    /// The generation.
    #[serde_as(as = "Decimal")]
    pub generation: BigUint,
    /// The cells that differ from the background.
    #[serde_as(as = "Decimal")]
    pub population: BigUint,
    /// The smallest rectangle around them, unless there are none.
    #[serde_as(as = "Option<Bounds>")]
    pub bounds: Option<Rect>,
    /// The cells in state 1, state 2 and so on. It is empty in a two-state rule.
    #[serde_as(as = "Vec<Decimal>")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub states: Vec<BigUint>,
}
