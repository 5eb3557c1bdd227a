//! Runs large Life patterns, batches of boards and soup searches on a graphics card, through Vulkan, Metal or DirectX.
//!
//! A [`Gpu`] is a [`Device`](hashlife_core::Device) for a [`Runner`](hashlife_core::Runner), and a
//! [`SoupDevice`](hashlife_analysis::search::SoupDevice) for a [`Search`](hashlife_analysis::search::Search). Those
//! decide what it gets, check its results, and do without it if they must. So this works on any machine:
//!
//! ```
//! use hashlife_core::{Rule, Runner, Universe};
//! use hashlife_gpu::{Choice, Gpu};
//!
//! let r_pentomino = Universe::new(Rule::default())?.pattern([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)])?;
//! let gpu = Gpu::new(Choice::Auto)?;
//! let mut runner = Runner::new(&r_pentomino).device(gpu.device());
//! assert_eq!(runner.step(1103)?.population(), 116u32.into());
//! assert_eq!(gpu.used(), "cpu");
//! # Ok::<(), hashlife_core::Error>(())
//! ```

mod shader;

mod card;

mod boards;
mod soups;

mod gpu;

pub use gpu::{Choice, Gpu};
