//! Where the soups of a search come from, and the settings that make two searches the same.

mod soup;
mod supplied;

mod collisions;
mod rules;

mod settings;

pub use collisions::Collisions;
pub use rules::RuleSpace;
pub use settings::{Settings, Source};
pub use soup::SoupSymmetry;
pub use supplied::Supplied;

#[cfg(feature = "database")]
pub(crate) use settings::VERSION;
pub(crate) use supplied::to_text;
