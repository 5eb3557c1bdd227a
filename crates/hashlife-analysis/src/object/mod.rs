//! Periodic objects: their phases, paths, codes and properties, and the catalog that remembers them.

mod census;
mod growth_codes;
mod orbit;
mod rules;
mod speed;

mod apgcode;
mod profile;
mod separate;
mod track;

mod catalog;

pub use census::{Census, common_name};
pub use profile::Profile;
pub use rules::RuleRange;

pub(crate) use apgcode::apgcode;
pub(crate) use catalog::{Catalog, Cluster, Placed};
pub(crate) use growth_codes::{estimate_code, exponent_code, law_code};
pub(crate) use orbit::{MOST_ORBIT_CELLS, Orbit, beat};
pub(crate) use profile::cell_periods;
pub(crate) use rules::{Classes, SeenBlocks};
pub(crate) use speed::speed;
pub(crate) use track::{Interval, Track, Velocity, axes};
