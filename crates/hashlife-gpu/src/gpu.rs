//! The handle that users hold, which opens a card when there is work for it.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use hashlife_analysis::search::{Sieve, SieveLimits, SoupDevice};
use hashlife_core::{Budget, Device, DeviceBoards, Error, Grid, Result, Rule};

use crate::boards::Boards;
use crate::card::{self, Card, Kind};
use crate::shader::Logic;
use crate::soups::{Line, Pump};

/// The memory that is set aside for the soups that are on their way, or on a card that shares the computer's memory.
const SEARCH_MEMORY: u64 = 256 << 20;

/// Where work is done. The results are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Choice {
    /// On a real card if there is one and the work repays its start, and otherwise on the processor.
    #[default]
    Auto,
    /// On the processor.
    Cpu,
    /// On the best device that there is, even one in software, as far as it can do the work.
    Gpu,
}

impl Choice {
    /// Every choice.
    pub const ALL: [Self; 3] = [Self::Auto, Self::Cpu, Self::Gpu];

    /// Its word in options.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Cpu => "cpu",
            Self::Gpu => "gpu",
        }
    }
}

/// The machine's graphics card, if it has one. Clones share it, and so may any number of runs and threads.
#[derive(Clone)]
pub struct Gpu(Arc<Handle>);

struct Handle {
    shared: Arc<Shared>,
    is_used: AtomicBool,
}

struct Shared {
    choice: Choice,
    card: OnceLock<Option<Arc<Card>>>,
    /// That of the last rule, since it takes a while to make.
    logic: Mutex<Option<(Rule, Arc<Logic>)>>,
    /// The searches that are running.
    pumps: Mutex<Vec<(Rule, SieveLimits, Weak<Pump>)>>,
}

impl Gpu {
    /// The bytes that are set aside for a driver and its compiler.
    pub const DRIVER_MEMORY: u64 = 256 << 20;

    /// With [`Choice::Gpu`] it loads the driver, and fails if there is no device. The others cost nothing until then.
    pub fn new(choice: Choice) -> Result<Self> {
        let (card, logic, pumps) = Default::default();
        let shared = Shared { choice, card, logic, pumps };
        if choice == Choice::Gpu && shared.card().is_none() {
            return Err(Error::Unsupported(
                "there is no GPU: no device has a driver for Vulkan, Metal or DirectX 12".into(),
            ));
        }
        Ok(Self(Arc::new(Handle { shared: Arc::new(shared), is_used: false.into() })))
    }

    /// The same card, for a job that is to have its own answer to [`Self::used`].
    #[must_use]
    pub fn for_job(&self) -> Self {
        Self(Arc::new(Handle { shared: Arc::clone(&self.0.shared), is_used: false.into() }))
    }

    /// What a [`Runner`](hashlife_core::Runner::device) takes.
    pub fn device(&self) -> Option<Arc<dyn Device>> {
        self.soup_device().map(|device| device as _)
    }

    /// What a [`Search`](hashlife_analysis::search::Search::device) takes.
    pub fn soup_device(&self) -> Option<Arc<dyn SoupDevice>> {
        (self.0.shared.choice != Choice::Cpu).then(|| Arc::clone(&self.0) as _)
    }

    /// The name of the card if it has been given any work, and otherwise `cpu`.
    pub fn used(&self) -> &str {
        self.0.shared.opened().filter(|_| self.0.is_used.load(Ordering::Relaxed)).map_or("cpu", |card| &card.name)
    }

    /// Whether a driver has been loaded.
    pub fn is_open(&self) -> bool {
        self.0.shared.opened().is_some()
    }

    /// What went wrong with the card, if it has been lost. Its work has gone to the processor.
    pub fn loss(&self) -> Option<Error> {
        self.0.shared.opened()?.check().err()
    }

    /// Gives the card up at once, as if it were lost. Whatever is using it goes on with the processor.
    pub fn release(&self) {
        self.0.shared.card.get_or_init(|| None).iter().for_each(|card| card.destroy());
    }
}

impl Shared {
    fn opened(&self) -> Option<&Arc<Card>> {
        self.card.get()?.as_ref()
    }

    fn may_work(&self) -> bool {
        match self.card.get() {
            Some(card) => card.as_ref().is_some_and(|card| card.check().is_ok()),
            None => self.choice == Choice::Gpu || card::may_exist(),
        }
    }

    fn card(&self) -> Option<&Arc<Card>> {
        let least = if self.choice == Choice::Gpu { Kind::Software } else { Kind::Integrated };
        self.may_work().then(|| self.card.get_or_init(|| Card::open(least).map(Arc::new)).as_ref())?
    }

    fn logic(&self, rule: &Rule) -> Option<Arc<Logic>> {
        let (mut last, rule) =
            (self.logic.lock().unwrap_or_else(PoisonError::into_inner), rule.with_grid(Grid::default()));
        if last.as_ref().is_none_or(|last| last.0 != rule) {
            *last = Logic::new(&rule).map(|logic| (rule, Arc::new(logic)));
        }
        last.as_ref().map(|last| Arc::clone(&last.1))
    }
}

impl Device for Handle {
    fn is_forced(&self) -> bool {
        self.shared.choice == Choice::Gpu
    }

    fn may_work(&self) -> bool {
        self.shared.may_work()
    }

    fn driver_memory(&self) -> usize {
        Gpu::DRIVER_MEMORY as usize
    }

    fn boards(&self, rule: &Rule, count: usize, budget: &Budget) -> Option<Box<dyn DeviceBoards>> {
        let boards = Boards::new(Arc::clone(self.shared.card()?), self.shared.logic(rule)?, rule, count, budget)?;
        self.is_used.store(true, Ordering::Relaxed);
        Some(Box::new(boards))
    }
}

impl SoupDevice for Handle {
    fn host_memory(&self) -> u64 {
        Gpu::DRIVER_MEMORY + SEARCH_MEMORY
    }

    fn sieve(&self, rule: &Rule, limits: SieveLimits) -> Option<Box<dyn Sieve>> {
        let mut pumps = self.shared.pumps.lock().unwrap_or_else(PoisonError::into_inner);
        pumps.retain(|pump| pump.2.strong_count() > 0);
        let running = pumps.iter().filter(|pump| (&pump.0, pump.1) == (rule, limits)).find_map(|pump| pump.2.upgrade());
        let pump = running.or_else(|| {
            let pump = Arc::new(Pump::start(Arc::clone(self.shared.card()?), &*self.shared.logic(rule)?, limits)?);
            pumps.push((rule.clone(), limits, Arc::downgrade(&pump)));
            Some(pump)
        })?;
        self.is_used.store(true, Ordering::Relaxed);
        Some(Box::new(Line::new(pump)))
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let card = self.shared.opened().map(|card| &card.name);
        f.debug_struct("Gpu").field("choice", &self.shared.choice).field("card", &card).finish_non_exhaustive()
    }
}

impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
