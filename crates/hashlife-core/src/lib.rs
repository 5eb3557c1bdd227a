//! An exact, fast Hashlife engine for Life and related cellular automata.
//!
//! A [`Universe`] has one [`Rule`] and holds [`Pattern`]s, which are immutable values. Coordinates, populations and
//! generation counts are big integers, and machine integers convert to them.
//!
//! ```
//! use hashlife_core::{BigInt, Rule, Universe};
//!
//! let universe = Universe::new(Rule::default())?;
//! let glider = universe.pattern([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])?;
//! let later = glider.advance(BigInt::from(1) << 200)?;
//! assert_eq!(later.population(), 5u32.into());
//! assert_eq!(*later.bounds().unwrap().x(), BigInt::from(1) << 198);
//! # Ok::<(), hashlife_core::Error>(())
//! ```
//!
//! [`Runner`] advances under a time limit or a cancel token, with progress and checkpoints. [`Square`] is a view of
//! the quadtree for folds of your own. This crate does no I/O: `hashlife-io` reads and writes pattern files.

// Each folder uses only those before it, and the workspace's `tests/layers.rs` holds them to that.
mod base;

mod rule;

mod store;

mod kernel;

mod tree;

mod algebra;
mod build;

mod engine;

mod run;

pub use num_bigint::{BigInt, BigUint};

pub use algebra::{Cell, Cells, Components, Placement};
pub use base::{
    Budget, CancelToken, Engine, Error, MAX_LEVEL, Progress, Rect, Reservation, Result, Stop, address_space_limit,
    default_memory_limit, interruptible,
};
pub use build::{RowBuilder, SquareBuilder, SquareRecord};
pub use engine::{Boards, CellCount, Device, DeviceBoards, Gauge, Measurement, Stepper, Watch};
pub use kernel::{Bands, Bits, Circuit, InstructionSet, Tile, TileChange, TilePass, TileStepper};
pub use rule::{Grid, Neighborhood, Orientation, Rule, RuleError, Symmetry, Tiling};
pub use run::{Cycle, CycleFinder, CycleWatch, Paused, Runner, prime_factors};
pub use tree::{Digest, Pattern, Square, Stats, Universe, UniverseBuilder};
