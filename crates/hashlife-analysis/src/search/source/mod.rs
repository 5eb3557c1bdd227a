//! Where the soups of a search come from, and the settings that make two searches the same.

mod soup;
mod supplied;

mod bitmaps;
mod collisions;
mod rules;

mod settings;

pub use bitmaps::Bitmaps;
pub use collisions::Collisions;
pub use rules::RuleSpace;
pub use settings::{Settings, Source};
pub use soup::SoupSymmetry;
pub use supplied::Supplied;

pub(crate) use bitmaps::Stencil;
#[cfg(feature = "database")]
pub(crate) use settings::VERSION;
pub(crate) use supplied::to_text;
