//! Moves a run between the processor and a [`Device`], as `policy` says.

mod policy;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::base::{Budget, Engine, Error, Reservation, Result};
use crate::engine::device::{Device, Frame, Framed, supports};
use crate::engine::{Gauge, Measurement, Stepper, Watch};
use crate::tree::Pattern;
use policy::Policy;

/// After this many goals have been reached with no end in view, a run is taken to go on.
const OPEN_ENDED: u32 = 8;

enum Place {
    /// It has not been started, and goes to the device if it can.
    Start(Pattern),
    /// With the generations that it has to make up for, since the device was lost.
    Cpu(Box<dyn Stepper>, u64),
    Device(Box<Away>),
    /// The device gave a wrong result, so none of its cells may come out.
    Failed(Error),
}

/// A run on the device.
struct Away {
    framed: Framed,
    /// The last copy of its cells, and the generations since.
    copy: Pattern,
    lead: u64,
}

pub(super) struct Offload {
    device: Arc<dyn Device>,
    /// The processor's.
    engine: Engine,
    place: Place,
    policy: Policy,
    goals: u32,
    /// That of the last step on the device.
    budget: Budget,
    driver_memory: Option<Reservation>,
}

impl Engine {
    /// Starts the engine, which shares its work with a device if that can do it.
    pub(super) fn start_with(self, pattern: &Pattern, device: Option<&Arc<dyn Device>>) -> Result<Box<dyn Stepper>> {
        let is_suited = || matches!(self, Self::Auto | Self::Tiles) && supports(pattern.universe().rule());
        let Some(device) = device.filter(|_| is_suited()).cloned() else { return self.start(pattern) };
        let place =
            if device.is_forced() { Place::Start(pattern.clone()) } else { Place::Cpu(self.start(pattern)?, 0) };
        let (policy, goals, budget) = Default::default();
        Ok(Box::new(Offload { device, engine: self, place, policy, goals, budget, driver_memory: None }))
    }
}

fn float(count: &BigUint) -> f64 {
    count.to_f64().unwrap_or(f64::INFINITY)
}

impl Offload {
    /// Puts a pattern on the device, and says whether it is there.
    fn send(&mut self, pattern: &Pattern, frame: Option<Frame>, watch: &Watch<'_>) -> Result<bool> {
        if frame.is_some() && self.driver_memory.is_none() {
            self.driver_memory = watch.budget.reserve(self.device.driver_memory()).ok();
        }
        let frame = frame.filter(|_| self.driver_memory.is_some());
        let framed = frame.map(|frame| Framed::new(&*self.device, pattern, frame, &watch.budget));
        self.driver_memory.take_if(|_| !self.device.may_work());
        match framed {
            Some(Ok(Some(framed))) => {
                self.place = Place::Device(Box::new(Away { framed, copy: pattern.clone(), lead: 0 }));
                Ok(true)
            }
            None | Some(Ok(None) | Err(Error::DeviceLost(_))) => Ok(false),
            Some(Err(error)) => Err(error),
        }
    }

    fn return_to_cpu(&mut self, pattern: &Pattern, behind: u64) -> Result<()> {
        // The device's share of the memory is needed first.
        if behind == 0 {
            self.place = Place::Start(pattern.clone());
        }
        self.place = Place::Cpu(self.engine.start(pattern)?, behind);
        self.policy.moved_to_cpu();
        Ok(())
    }

    /// Takes the run to the place where its next step is to be.
    fn choose(&mut self, wanted: &BigUint, watch: &Watch<'_>) -> Result<()> {
        let remaining = || {
            let is_known = self.goals < OPEN_ENDED || watch.horizon > watch.progress.generations;
            Some(float(&watch.remaining(wanted))).filter(|&remaining| is_known || remaining > 1e6)
        };
        match &mut self.place {
            Place::Cpu(cpu, _) if self.policy.may_move() && cpu.engine() == Engine::Tiles => {
                let remaining = remaining();
                if self.policy.is_long(remaining) {
                    let pattern = self.device.may_work().then(|| cpu.pattern().ok()).flatten();
                    let frame = pattern.as_ref().and_then(|pattern| frame_for(pattern, remaining));
                    match (pattern, frame.filter(|frame| self.policy.device_wins(frame.area()))) {
                        (Some(pattern), frame) if self.send(&pattern, frame.clone(), watch)? => {
                            self.policy.moved_to_device();
                        }
                        _ => self.policy.stayed(),
                    }
                }
            }
            Place::Start(pattern) => {
                let (pattern, remaining) = (pattern.clone(), remaining());
                match self.send(&pattern, frame_for(&pattern, remaining), watch)? {
                    true => self.policy.moved_to_device(),
                    false => self.return_to_cpu(&pattern, 0)?,
                }
            }
            Place::Device(away) => {
                let (area, remaining) = (away.framed.frame.area(), remaining());
                let is_outgrown = away.framed.is_outgrown(wanted.to_u64().unwrap_or(u64::MAX))?;
                let is_cpus_turn = self.policy.is_cpus_turn(remaining.unwrap_or(f64::INFINITY), area);
                if !(is_outgrown || is_cpus_turn || self.policy.is_copy_due()) {
                    return Ok(());
                }
                let pattern = self.copy()?;
                if is_outgrown && !is_cpus_turn {
                    self.place = Place::Start(pattern.clone());
                }
                if is_cpus_turn || is_outgrown && !self.send(&pattern, frame_for(&pattern, remaining), watch)? {
                    self.return_to_cpu(&pattern, 0)?;
                }
            }
            Place::Cpu(..) | Place::Failed(_) => {}
        }
        Ok(())
    }

    /// The cells as they are now.
    fn copy(&mut self) -> Result<Pattern> {
        match &mut self.place {
            Place::Start(pattern) => Ok(pattern.clone()),
            Place::Cpu(cpu, _) => cpu.pattern(),
            Place::Device(away) => {
                if away.lead > 0 {
                    let started = Instant::now();
                    (away.copy, away.lead) = (away.framed.pattern()?, 0);
                    self.policy.copied(started.elapsed().as_secs_f64());
                }
                Ok(away.copy.clone())
            }
            Place::Failed(error) => Err(error.clone()),
        }
    }

    /// Does some work. If the device is lost, the processor goes on from the last copy, and then does it.
    fn surely<T>(
        &mut self,
        mut watch: Option<&mut Watch<'_>>,
        mut work: impl FnMut(&mut Self, Option<&mut Watch<'_>>) -> Result<T>,
    ) -> Result<T> {
        loop {
            while let Place::Cpu(cpu, behind @ 1..) = &mut self.place {
                let mut step =
                    |watch: &mut Watch<'_>| watch.poll().and_then(|()| cpu.advance(&(*behind).into(), watch));
                let done = match &mut watch {
                    Some(watch) => step(watch)?,
                    None => step(&mut Watch::new(self.budget.clone()))?,
                };
                *behind -= done.to_u64().expect("it is no more than was wanted");
            }
            match (work(self, watch.as_deref_mut()), &self.place) {
                (Err(Error::DeviceLost(_)), Place::Device(away)) => {
                    self.return_to_cpu(&away.copy.clone(), away.lead)?
                }
                (Err(error @ Error::WrongResult { .. }), _) => {
                    self.place = Place::Failed(error.clone());
                    return Err(error);
                }
                (outcome, _) => return outcome,
            }
        }
    }

    /// Takes a step in either place, and times it.
    fn step(
        &mut self,
        wanted: &BigUint,
        watch: &mut Watch<'_>,
        mut series: Option<(&Gauge, &mut VecDeque<Measurement>)>,
    ) -> Result<BigUint> {
        let few = wanted.to_u64().unwrap_or(u64::MAX);
        let done = self.surely(Some(watch), |this, watch| {
            let (watch, before) = (watch.expect("it has been given"), this.engine());
            this.choose(wanted, watch)?;
            if this.engine() != before {
                watch.progress.engine = this.engine();
            }
            let started = Instant::now();
            match &mut this.place {
                Place::Cpu(cpu, _) => {
                    let done = match &mut series {
                        Some((gauge, series)) => cpu.measure_ahead(few, gauge, series, watch)?.into(),
                        None => cpu.advance(wanted, watch)?,
                    };
                    this.policy.stepped_on_cpu(float(&done), started.elapsed().as_secs_f64());
                    Ok(done)
                }
                Place::Device(away) => {
                    this.budget = watch.budget.without_progress();
                    let done = match &mut series {
                        Some((gauge, series)) => away.framed.measure_ahead(few, gauge, series)?,
                        None => away.framed.advance(few)?,
                    };
                    away.lead += done;
                    this.policy
                        .stepped_on_device(done as f64 * away.framed.frame.area(), started.elapsed().as_secs_f64());
                    Ok(done.into())
                }
                Place::Failed(error) => Err(error.clone()),
                Place::Start(_) => unreachable!("a place has been chosen"),
            }
        })?;
        self.goals = self.goals.saturating_add(u32::from(done >= *wanted));
        Ok(done)
    }
}

fn frame_for(pattern: &Pattern, remaining: Option<f64>) -> Option<Frame> {
    Frame::around(pattern, remaining.map_or(u64::MAX, |remaining| remaining as u64))
}

impl Stepper for Offload {
    fn advance(&mut self, wanted: &BigUint, watch: &mut Watch<'_>) -> Result<BigUint> {
        self.step(wanted, watch, None)
    }

    fn pattern(&mut self) -> Result<Pattern> {
        self.surely(None, |this, _| this.copy())
    }

    fn engine(&self) -> Engine {
        match &self.place {
            Place::Cpu(cpu, _) => cpu.engine(),
            _ => Engine::DEVICE,
        }
    }

    fn measure(&mut self, gauge: &Gauge) -> Result<Measurement> {
        self.surely(None, |this, _| match &mut this.place {
            Place::Cpu(cpu, _) => cpu.measure(gauge),
            Place::Device(away) => away.framed.measure(gauge),
            _ => gauge.read(&this.copy()?),
        })
    }

    fn measure_ahead(
        &mut self,
        wanted: u64,
        gauge: &Gauge,
        series: &mut VecDeque<Measurement>,
        watch: &mut Watch<'_>,
    ) -> Result<u64> {
        Ok(self.step(&wanted.into(), watch, Some((gauge, series)))?.to_u64().expect("a series is short"))
    }
}
