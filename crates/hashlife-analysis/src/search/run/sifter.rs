//! Takes a share of soups through a [`Sieve`]. It counts those that the device settles, and picks out the others, and a
//! sample of all, for the processor.

use std::collections::VecDeque;
use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::backend::Share;
use super::counter::{Counter, SoupOutcome};
use super::names::{Names, Objects};
use super::sieve::{AshShape, Sieve, Sifted};
use crate::Result;
use crate::search::settle::Tools;
use crate::search::source::{Bitmaps, Settings, Stencil};
use crate::search::tally::{SAMPLES, keeps_all};
use crate::step::Control;

/// The batches that are under way, and the most soups and words in one.
const BATCHES: usize = 16;
const MOST_SOUPS: usize = 1 << 14;
const MOST_WORDS: usize = 1 << 18;
/// The first soups of a share are run on the processor too, and after them one in so many.
const FIRST_CHECKS: u64 = 16;
const CHECK_INTERVAL: u64 = 1021;
/// The longest wait between two looks at the limits.
const WAIT: Duration = Duration::from_millis(20);

/// A shape in one batch.
struct Named {
    codes: Arc<[Arc<str>]>,
    population: usize,
    /// The soups that may still become samples of its codes, and the last one that had it.
    wanted: usize,
    last: u64,
    /// The copies in later soups, which only have to be counted.
    copies: u64,
}

/// A batch that is back from the device.
struct Batch {
    soups: Range<u64>,
    sifted: Sifted,
    /// `None` for a shape that does not move as the device says.
    names: Vec<Option<Named>>,
    is_for_cpu: Vec<bool>,
}

impl Batch {
    /// The bound on a soup's lifespan, and its shapes.
    fn ash(sifted: &Sifted, index: usize) -> Option<(u64, impl Iterator<Item = usize> + Clone)> {
        let ash = sifted.soups[index].as_ref()?;
        let clusters = &sifted.clusters[ash.clusters.start as usize..ash.clusters.end as usize];
        Some((ash.bound.into(), clusters.iter().map(|&shape| shape as usize)))
    }
}

pub(super) struct Sifter<'a> {
    sieve: &'a mut dyn Sieve,
    names: &'a mut Names,
    share: Share<'a>,
    settings: Settings,
    /// What draws the soups, if they are random.
    stencil: Option<Stencil>,
    /// The soups that have yet to be sent. There are none once the device is lost.
    unsent: Range<u64>,
    /// When it stops sending.
    deadline: Option<Instant>,
    /// The batches on the device, with the soups in each that could not be sent.
    sent: VecDeque<(Range<u64>, Vec<u64>)>,
    ready: VecDeque<Batch>,
    for_cpu: VecDeque<u64>,
}

impl<'a> Sifter<'a> {
    /// `None` if the soups are too large.
    pub fn new(sieve: &'a mut dyn Sieve, names: &'a mut Names, settings: &Settings, share: Share<'a>) -> Option<Self> {
        let stencil =
            if settings.source.is_supplied() { None } else { Some(Stencil::new(settings.recipe(), share.seed)?) };
        let (sent, ready, for_cpu) = Default::default();
        sieve.clear();
        Some(Self {
            sieve,
            names,
            share,
            settings: settings.clone(),
            stencil,
            unsent: share.soups.clone(),
            deadline: None,
            sent,
            ready,
            for_cpu,
        })
    }

    /// Has it send soups only for so long.
    pub fn within(self, time: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(time), ..self }
    }

    /// The end of the soups that it will see to.
    pub fn end(&self) -> u64 {
        self.unsent.end
    }

    /// The next soup that the processor is to run.
    pub fn next_for_cpu(&mut self) -> Option<u64> {
        self.for_cpu.pop_front()
    }

    /// Keeps the device supplied, and takes what it has finished. It waits for that a little if the caller `is_idle`.
    pub fn exchange(&mut self, is_idle: bool, count: &Counter<'_>, tools: &mut Tools, control: &Control) -> Result<()> {
        if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            self.unsent.end = self.unsent.start;
        }
        while !self.unsent.is_empty() && self.sent.len() + self.ready.len() < BATCHES {
            self.send(count, tools, control)?;
        }
        let wait = if is_idle && self.for_cpu.is_empty() { WAIT } else { Duration::ZERO };
        let Some((oldest, _)) = self.sent.front() else { return Ok(()) };
        match self.sieve.receive(wait) {
            Ok(None) => {}
            Ok(Some(sifted)) => self.sort(sifted, count, tools, control)?,
            Err(_) => {
                self.unsent = oldest.start..oldest.start;
                self.sent.clear();
            }
        }
        Ok(())
    }

    fn send(&mut self, count: &Counter<'_>, tools: &Tools, control: &Control) -> Result<()> {
        let (first, most) = (self.unsent.start, (self.sieve.appetite() / BATCHES).clamp(1, MOST_SOUPS));
        let (mut soups, mut skipped, mut id) = (Bitmaps::default(), Vec::new(), self.share.seed.to_owned());
        while soups.starts().len() < most
            && soups.words().len() < MOST_WORDS
            && let Some(soup) = self.unsent.next()
        {
            if let Some(stencil) = &self.stencil {
                id.truncate(self.share.seed.len());
                write!(id, "{soup}").expect("a string takes any text");
                stencil.draw(&id, &mut soups);
                continue;
            }
            control.poll(None)?;
            let mut is_sent = None;
            // What cannot be drawn fails again in its turn, when the soups before it have been counted.
            let _ = count.draw(soup, &tools.universe, &mut |points| {
                is_sent = Some(soups.push(points));
                Ok(())
            });
            skipped.extend((!is_sent.unwrap_or_else(|| soups.push(&[]))).then_some(soup));
        }
        self.sieve.submit(soups);
        self.sent.push_back((first..self.unsent.start, skipped));
        Ok(())
    }

    /// Names the shapes of the oldest batch, and decides which of its soups go to the processor.
    fn sort(&mut self, mut sifted: Sifted, count: &Counter<'_>, tools: &mut Tools, control: &Control) -> Result<()> {
        let (soups, skipped) = self.sent.pop_front().expect("it was sent");
        skipped.into_iter().for_each(|soup| sifted.soups[(soup - soups.start) as usize] = None);
        let names = sifted.shapes.iter().map(|shape| self.name(shape, tools, control)).collect::<Result<Vec<_>>>()?;
        let mut is_for_cpu = Vec::with_capacity(sifted.soups.len());
        for (index, soup) in soups.clone().enumerate() {
            let is_plain = Batch::ash(&sifted, index).is_some_and(|(bound, shapes)| {
                let population = shapes.map(|shape| Some(names[shape].as_ref()?.population)).sum::<Option<usize>>();
                population.is_some_and(|population| !count.needs_lifespan(population, bound))
            });
            let is_sample = soup - self.share.soups.start < FIRST_CHECKS || soup % CHECK_INTERVAL == 0;
            is_for_cpu.push(is_sample || !is_plain);
            self.for_cpu.extend((is_sample || !is_plain).then_some(soup));
        }
        self.ready.push_back(Batch { soups, sifted, names, is_for_cpu });
        Ok(())
    }

    fn name(&mut self, shape: &AshShape, tools: &mut Tools, control: &Control) -> Result<Option<Named>> {
        let Some(Objects { codes, population }) = self.names.of(shape, tools, control)? else {
            // A fleet is only thought to be one until its ships have been tried alone.
            return if shape.shift == [0, 0] { Err(self.fault("took unsettled cells for ash")) } else { Ok(None) };
        };
        // A later soup that is supplied may cost less.
        let keeps_all = self.stencil.is_none() || codes.iter().any(|code| keeps_all(code, &self.settings));
        let wanted = if keeps_all { usize::MAX } else { SAMPLES };
        Ok(Some(Named { codes, population, wanted, last: u64::MAX, copies: 0 }))
    }

    fn fault(&self, fault: &str) -> crate::Error {
        hashlife_core::Error::wrong_result(self.sieve.name(), fault).into()
    }

    /// Counts soups until the next is the processor's or is not back, and says how many.
    pub fn add_settled(&mut self, count: &mut Counter<'_>) -> u64 {
        let (start, mut wanted) = (count.next(), Vec::new());
        while let Some(Batch { soups, sifted, names, is_for_cpu }) = self.ready.front_mut() {
            let first = count.next();
            for soup in (first..soups.end).take_while(|soup| !is_for_cpu[(soup - soups.start) as usize]) {
                let (bound, shapes) = Batch::ash(sifted, (soup - soups.start) as usize).expect("it has settled");
                wanted.clear();
                for shape in shapes {
                    let name = names[shape].as_mut().expect("it has been named");
                    if name.wanted == 0 {
                        name.copies += 1;
                    } else {
                        name.wanted -= usize::from(std::mem::replace(&mut name.last, soup) != soup);
                        wanted.push(shape);
                    }
                }
                let codes = wanted.iter().flat_map(|&shape| &names[shape]).flat_map(|name| &*name.codes);
                count.enter(codes.map(|code| &**code), Some(bound));
            }
            if count.next() > first {
                for name in names.iter_mut().flatten().filter(|name| name.copies > 0) {
                    let copies = std::mem::take(&mut name.copies);
                    name.codes.iter().for_each(|code| count.add_copies(code, copies));
                }
            }
            if count.next() < soups.end {
                break;
            }
            self.ready.pop_front();
        }
        count.next() - start
    }

    /// Holds what the device made of the next soup, if anything, to what the processor has.
    pub fn check(
        &self,
        outcome: &SoupOutcome,
        count: &Counter<'_>,
        tools: &mut Tools,
        control: &Control,
    ) -> Result<()> {
        let (soup, batch) = (count.next(), self.ready.front().expect("its soups are being counted"));
        let (SoupOutcome::Ash(ash, own_bound), Some((bound, shapes))) =
            (outcome, Batch::ash(&batch.sifted, (soup - batch.soups.start) as usize))
        else {
            return Ok(());
        };
        let Some(names) = shapes.map(|shape| batch.names[shape].as_ref()).collect::<Option<Vec<_>>>() else {
            return Ok(());
        };
        let mut census = crate::object::Census::default();
        names.iter().flat_map(|name| &*name.codes).for_each(|code| census.add(code, 1));
        let is_right = census == ash.census(tools.shapes.catalog()?, control)?
            && (*own_bound <= bound
                || count.ending(soup, *own_bound, tools, control)?.is_none_or(|end| end.0 <= bound));
        if is_right { Ok(()) } else { Err(self.fault(&format!("got the soup {:?} wrong", count.id(soup)))) }
    }
}
