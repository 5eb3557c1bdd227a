//! The Hashlife engine: one memoized superstep of a whole tree.
//!
//! `recursion` is the algorithm, and `worker` and `frame` the state that it works on. `evaluation` takes a step to its
//! end: it starts on the calling thread, and moves to all threads, in `parallel`, once the step has proved large and wide.
//! `ramp` cuts a run into steps.

/// What a mailbox is built from. The model-checking tests put their own in its place.
mod sync {
    pub(super) use std::hint::spin_loop;
    pub(super) use std::sync::Mutex;
    pub(super) use std::sync::atomic::{AtomicU32, Ordering};
}
mod task;

mod frame;
mod mailbox;
mod sharing;
mod worker;

mod parallel;
mod recursion;

mod evaluation;
mod ramp;
pub(crate) mod torus;

use num_bigint::BigUint;

pub(super) use evaluation::superstep;
pub(super) use frame::{Op, Stage};
pub(crate) use ramp::Ramp;
pub(super) use recursion::overlapping;
pub(crate) use task::{Context, Counts, Task};

pub(super) use worker::{Blocked, Extension, Worker};

use super::Watch;
use crate::base::{Engine, Result};
use crate::kernel::Kernel;
use crate::store::Id;
use crate::tree::{Editor, Pattern, Universe};

/// The generations that one superstep takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// Fewer than the kernel's most. `odd` says that an alternating background starts in its odd phase.
    Few { generations: u8, odd: bool },
    /// Two to this power, which is at least the kernel's most. An alternating background starts in its even phase.
    Power(u32),
}

impl Step {
    /// The most generations that a kernel takes at once are two to this power.
    pub fn base_exponent(kernel: &dyn Kernel) -> u32 {
        kernel.layout().level() - 1 - kernel.reach().next_power_of_two().ilog2()
    }

    pub fn generations(self) -> BigUint {
        match self {
            Self::Few { generations, .. } => generations.into(),
            Self::Power(exponent) => BigUint::from(1u8) << exponent,
        }
    }

    /// What marks its memos. Labels 0 and 1 are never a step's.
    fn label(self) -> Id {
        Id::label(match self {
            Self::Few { generations, odd } => 2 * u32::from(generations) + u32::from(odd),
            Self::Power(exponent) => 64 + exponent,
        })
    }

    /// Whether it ends at an odd generation, for a rule that alternates.
    fn ends_odd(self) -> bool {
        matches!(self, Self::Few { generations, odd } if odd != (generations % 2 == 1))
    }

    /// The step is at most two to this power.
    pub fn exponent(self) -> u32 {
        match self {
            Self::Few { generations, .. } => generations.next_power_of_two().ilog2(),
            Self::Power(exponent) => exponent,
        }
    }
}

/// Cells in a form that takes supersteps.
pub(crate) trait World: Sized + Send {
    const ENGINE: Engine;

    fn universe(&self) -> &Universe;

    /// Whether an alternating background is in its odd phase.
    fn is_odd(&self) -> bool;

    /// If there are no cells, goes on by an odd or an even number of generations. Says whether it did.
    fn skip(&mut self, is_odd: bool) -> bool;

    /// The cells one step later. Any grid but a [`torus`] is taken for the plane. The work is added to `counts`.
    fn step(&self, step: Step, watch: &mut Watch<'_>, counts: &mut Counts) -> Result<Self>;

    fn pattern(&self) -> Result<Pattern>;
}

impl World for Pattern {
    const ENGINE: Engine = Engine::Hashlife;

    fn universe(&self) -> &Universe {
        self.universe()
    }

    fn is_odd(&self) -> bool {
        self.is_odd()
    }

    fn skip(&mut self, is_odd: bool) -> bool {
        if self.is_empty() {
            *self = self.at_generation(&u8::from(self.is_odd() != is_odd).into());
        }
        self.is_empty()
    }

    fn step(&self, step: Step, watch: &mut Watch<'_>, counts: &mut Counts) -> Result<Self> {
        if let Some(sides) = torus::sides(self.universe().rule()) {
            return torus::step(self, sides, step, watch, counts);
        }
        let pad = |editor: &mut Editor<'_>, level| Ok(editor.pad(self.tree(), level)?.id);
        let finish = |editor: &mut Editor<'_>, result| editor.finish_anywhere(result, step.ends_odd());
        superstep::<(), _>(self.universe(), (Op::PLAIN, self.tree().level), step, watch, counts, pad, finish)
    }

    fn pattern(&self) -> Result<Pattern> {
        Ok(self.clone())
    }
}
