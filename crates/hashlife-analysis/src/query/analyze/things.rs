//! The objects, guns and puffers of a decomposition, as they are reported.

use std::sync::Arc;

use ahash::AHashSet;
use hashlife_core::{BigInt, BigUint, Rect};
use num_integer::Integer;
use serde::Serialize;
use serde_with::{DisplayFromStr, serde_as, skip_serializing_none};

use crate::Result;
use crate::cells::{Cells, Point};
use crate::decompose::{Decomposition, Machine};
use crate::json::{Bounds, Decimal};
use crate::object::{Catalog, Census, Placed, speed};
use crate::step::Control;

/// A still life, an oscillator or a spaceship in a pattern.
#[serde_as]
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Object {
    /// Catagolue's code for it.
    #[serde_as(as = "DisplayFromStr")]
    pub apgcode: Arc<str>,
    /// Where it is.
    #[serde_as(as = "Bounds")]
    #[serde(flatten)]
    pub bounds: Rect,
    /// Its least period.
    #[serde_as(as = "Decimal")]
    pub period: usize,
    /// How far right it moves in a period.
    #[serde_as(as = "Decimal")]
    pub dx: i64,
    /// How far down it moves in a period.
    #[serde_as(as = "Decimal")]
    pub dy: i64,
    /// The line that a spaceship follows: b·x − a·y, where (a, b) is its direction in lowest terms, and (x, y) is the
    /// top-left corner of its reference phase.
    #[serde_as(as = "Option<Decimal>")]
    pub lane: Option<BigInt>,
    /// The first generation, which may be negative, in which that phase has a·x + b·y ≥ 0.
    #[serde_as(as = "Option<Decimal>")]
    pub timing: Option<BigInt>,
}

/// A spaceship that a gun or a rake sends out once in each of its periods.
#[serde_as]
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Output {
    /// Catagolue's code for it.
    #[serde_as(as = "DisplayFromStr")]
    pub apgcode: Arc<str>,
    /// Its compass point, such as `SE` or `NNW`. North is up.
    pub direction: &'static str,
    /// Its own period.
    #[serde_as(as = "Decimal")]
    pub period: usize,
    /// How far right it moves in that period.
    #[serde_as(as = "Decimal")]
    pub dx: i64,
    /// How far down it moves in that period.
    #[serde_as(as = "Decimal")]
    pub dy: i64,
    /// As an object's `lane`. A rake's next one is on another lane.
    #[serde_as(as = "Decimal")]
    pub lane: BigInt,
    /// As an object's `timing`. For a gun it is the remainder by the gun's period.
    #[serde_as(as = "Decimal")]
    pub timing: BigInt,
}

/// A pattern that stays in place and sends out spaceships.
#[serde_as]
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Gun {
    /// The period of its mechanism.
    #[serde_as(as = "Decimal")]
    pub period: usize,
    /// The spaceships that leave it in each period.
    pub emits: Census,
    /// Each of them. If this stands for several guns, each comes once in its own gun's period.
    pub outputs: Vec<Output>,
    /// Where its mechanism is.
    #[serde_as(as = "Bounds")]
    #[serde(flatten)]
    pub bounds: Rect,
}

/// A pattern that moves, and leaves debris or sends out spaceships. One that only does the second is a rake.
#[serde_as]
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Puffer {
    /// The period of its mechanism.
    #[serde_as(as = "Decimal")]
    pub period: usize,
    /// How far right it moves in a period.
    #[serde_as(as = "Decimal")]
    pub dx: i64,
    /// How far down it moves in a period.
    #[serde_as(as = "Decimal")]
    pub dy: i64,
    /// Its speed as people write it.
    pub speed: String,
    /// The still lifes and oscillators that it leaves in each period.
    pub leaves: Census,
    /// The spaceships that leave it in each period.
    pub emits: Census,
    /// Each of those spaceships.
    pub outputs: Vec<Output>,
    /// Where its mechanism and its smoke are.
    #[serde_as(as = "Bounds")]
    #[serde(flatten)]
    pub bounds: Rect,
}

/// Describes things that were found in a pattern which had been moved.
pub(super) struct Lister<'a> {
    pub catalog: &'a mut Catalog,
    pub control: &'a Control,
    /// Where the origin of the moved pattern really is.
    pub origin: &'a (BigInt, BigInt),
}

impl Lister<'_> {
    pub fn rect(&self, (least, greatest): (Point, Point)) -> Rect {
        let size = greatest - least + Point::new(1, 1);
        Rect::new(&self.origin.0 + least.x, &self.origin.1 + least.y, size.x, size.y)
    }

    pub fn object(&mut self, object: &Placed, generation: i64) -> Result<Object> {
        let (orbit, apgcode) =
            (&object.cluster.orbit, self.catalog.apgcodes(&object.cluster, self.control)?[0].clone());
        let (period, Point { x: dx, y: dy }) = orbit.visible(self.catalog.universe().rule());
        let (cells, moved) = orbit.locate(generation - object.generation);
        let bounds = self.rect((cells.corners().0 + moved + object.place, cells.corners().1 + moved + object.place));
        let (mut lane, mut timing) = (None, None);
        if object.cluster.track.is_moving() {
            let (a, b) = (dx / dx.gcd(&dy), dy / dx.gcd(&dy));
            let (x, y) = (&self.origin.0 + object.place.x, &self.origin.1 + object.place.y);
            let laps = (&x * a + &y * b).div_floor(&(a * dx + b * dy).into());
            (lane, timing) = (Some(x * b - y * a), Some(object.generation - laps * period));
        }
        Ok(Object { apgcode, bounds, period, dx, dy, lane, timing })
    }

    /// Some machines as one, if they keep pace.
    pub fn gun_or_puffer(&mut self, machines: &[Machine]) -> Result<(Option<Gun>, Option<Puffer>)> {
        let velocity = machines[0].track.velocity;
        let visible = |machine: &Machine| machine.visible(self.catalog.universe(), self.control);
        let visible = machines.iter().map(visible).collect::<Result<Vec<_>>>()?;
        let common = |all: usize, part: &(usize, _)| Some(all.lcm(&part.0)).filter(|&all| all < 1 << 31);
        let keeps_pace = machines.iter().all(|machine| machine.track.velocity == velocity);
        let Some(period) = visible.iter().try_fold(1, common).filter(|_| keeps_pace) else { return Ok((None, None)) };
        let (mut leaves, mut emits, mut outputs) = (Census::default(), Census::default(), Vec::new());
        for (machine, (interval, sent)) in machines.iter().zip(visible) {
            for output in &sent {
                let Object { apgcode, period: own, dx, dy, lane, timing, .. } =
                    self.object(output, machine.generation)?;
                (if lane.is_some() { &mut emits } else { &mut leaves }).add(&apgcode, (period / interval) as u64);
                let Some((lane, timing)) = lane.zip(timing) else { continue };
                let timing = if machine.track.is_moving() { timing } else { timing.mod_floor(&interval.into()) };
                outputs.push(Output { apgcode, direction: direction(dx, dy), period: own, dx, dy, lane, timing });
            }
        }
        outputs.sort_by_key(|output| (output.direction, output.lane.clone(), output.timing.clone()));
        let corners = machines.iter().flat_map(|machine| <[Point; 2]>::from(machine.body.corners()));
        let bounds = self.rect(corners.map(|at| (at, 1)).collect::<Cells>().corners());
        let Point { x: dx, y: dy } = velocity.shift * (period as i64 / velocity.period);
        if (dx, dy) == (0, 0) {
            return Ok((Some(Gun { period, emits, outputs, bounds }), None));
        }
        let speed = speed(&dx.unsigned_abs().into(), &dy.unsigned_abs().into(), &BigUint::from(period));
        Ok((None, Some(Puffer { period, dx, dy, speed, leaves, emits, outputs, bounds })))
    }
}

/// The objects that are not the older part of a machine's stream.
pub(super) fn strays(parts: &Decomposition) -> impl Iterator<Item = &Placed> {
    let key = |object: &Placed| {
        let (cells, shift) = object.cluster.orbit.locate(parts.ash.generation - object.generation);
        (cells.nth(0).0 + shift + object.place, cells.len(), object.cluster.track.velocity)
    };
    let mut strays: AHashSet<_> = parts.ash.objects.iter().map(key).collect();
    for machine in &parts.machines {
        for output in &machine.outputs {
            let mut age = machine.nearby;
            while strays.remove(&key(&machine.output(output, -age))) {
                age += 1;
            }
        }
    }
    parts.ash.objects.iter().filter(move |object| strays.contains(&key(object)))
}

fn direction(dx: i64, dy: i64) -> &'static str {
    const POINTS: [[&str; 5]; 4] = [
        ["S", "SSE", "SE", "ESE", "E"],
        ["S", "SSW", "SW", "WSW", "W"],
        ["N", "NNE", "NE", "ENE", "E"],
        ["N", "NNW", "NW", "WNW", "W"],
    ];
    let slant = match (dx, dy) {
        (0, _) => 0,
        (_, 0) => 4,
        _ => (2 + (dx.abs() - dy.abs()).signum()) as usize,
    };
    POINTS[2 * usize::from(dy < 0) + usize::from(dx < 0)][slant]
}
