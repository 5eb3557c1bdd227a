//! The proof that objects, guns and puffers keep out of each other's way, or the first generation when they may not.
//!
//! A sum of things that each obey the rule obeys it too, wherever no cell sees two of them. Things of one velocity may
//! stay within sight of each other, and are run together for a common period. A machine has been run with its own
//! output. For everything else, the tracks must not cross.

use std::collections::BTreeMap;

use hashlife_core::Universe;
use num_integer::Integer;

use super::index::Index;
use super::machine::Machine;
use super::sweep::Sweep;
use crate::Result;
use crate::cells::{Cells, Groups, Point};
use crate::object::{Interval, Placed, Track};
use crate::step::Control;

/// The longest common period for which neighbours are run together.
const LONGEST_COMPANY: usize = 1 << 15;
/// The longest pass of a spaceship by something at rest that is followed cell by cell.
const LONGEST_PASS: f64 = 16384.0;

/// Times are exact in an `f64` up to this generation, and places in an `i64`. A later meeting is taken to be here.
const HORIZON: i64 = 1 << 53;

/// A generation that is no later than `time`.
fn no_later(time: f64) -> i64 {
    (time.floor() as i64).min(HORIZON)
}

#[derive(Clone, Copy)]
enum Thing<'a> {
    Object(&'a Placed),
    Body(&'a Machine),
}

impl<'a> Thing<'a> {
    fn track(self) -> Track {
        match self {
            Self::Object(object) => object.track(),
            Self::Body(machine) => machine.track,
        }
    }

    /// The places that it ever occupies, and where their origin is, if it is at rest.
    fn ground(self) -> Option<(&'a Cells, Point)> {
        match self {
            Self::Object(object) => {
                (!object.cluster.track.is_moving()).then(|| (object.cluster.envelope(), object.place))
            }
            Self::Body(machine) => machine.envelope.as_ref().map(|envelope| (envelope, Point::default())),
        }
    }

    /// Whether both are at rest, and never within `distance`.
    fn is_clear_of(self, other: Self, distance: i64) -> bool {
        let Some((a, b)) = self.ground().zip(other.ground()) else { return false };
        let (small, large) = if a.0.len() < b.0.len() { (a, b) } else { (b, a) };
        small.0.points().all(|at| large.0.around(at + small.1 - large.1, distance).next().is_none())
    }

    /// Whether this keeps pace with an output of `other`, so that it could end up beside one.
    fn may_join(self, other: Self) -> bool {
        let (Self::Object(ship), Self::Body(machine)) = (self, other) else { return false };
        machine.outputs.iter().any(|output| output.cluster.track.velocity == ship.cluster.track.velocity)
    }

    /// The first generation in a finite `time` in which the two may be within `distance`.
    fn first_touch(self, other: Self, (first, last): Interval, distance: i64) -> Option<i64> {
        if last >= HORIZON as f64 {
            return (first <= last).then(|| no_later(first));
        }
        let mut generations = no_later(first)..=last.ceil() as i64;
        let (ship, (ground, origin)) = match (self, self.ground(), other, other.ground()) {
            _ if last - first > LONGEST_PASS || self.may_join(other) || other.may_join(self) => {
                return generations.next();
            }
            (Self::Object(ship), _, _, Some(ground)) | (_, Some(ground), Self::Object(ship), _) => (ship, ground),
            _ => return generations.next(),
        };
        generations.find(|&t| ship.cells_at(t).any(|(at, _)| ground.around(at - origin, distance).next().is_some()))
    }
}

/// The last generation up to which the sum of these things is sure to be the pattern that it is in `generation`, or
/// `None` if it is for ever.
pub(super) fn meeting(
    objects: &[Placed],
    machines: &[Machine],
    generation: i64,
    universe: &Universe,
    control: &Control,
) -> Result<Option<i64>> {
    let outputs: Vec<Vec<_>> = machines.iter().map(|machine| machine.nearby_outputs().collect()).collect();
    let count = objects.len() + outputs.iter().map(Vec::len).sum::<usize>();
    let _memory = control.reserve(count * (Index::BYTES + 64))?;
    // Each thing, with the number of its machine.
    let mut things: Vec<_> = objects.iter().map(|object| (Thing::Object(object), None)).collect();
    for (owner, (machine, outputs)) in machines.iter().zip(&outputs).enumerate() {
        things
            .extend(outputs.iter().map(Thing::Object).chain([Thing::Body(machine)]).map(|thing| (thing, Some(owner))));
    }
    let are_kin = |a: usize, b: usize| things[a].1.is_some() && things[a].1 == things[b].1;
    let index = Index::new(things.iter().map(|thing| thing.0.track()).collect());
    let (now, distance) = (generation as f64, 2 * i64::from(universe.rule().reach()));

    let mut first = i64::MAX;
    index.passes((now - 1.0, f64::INFINITY), control, |a, b, (from, to), span| {
        if !are_kin(a, b)
            && let Some(touch) = things[a].0.first_touch(things[b].0, (from.max(now), to.min(span.1)), distance)
        {
            first = first.min(touch);
            span.1 = first as f64;
        }
    })?;

    for (owner, machine) in machines.iter().enumerate() {
        for (output, stream) in machine.outputs.iter().zip(machine.streams()) {
            control.poll(None)?;
            index.search(|track, leaf| {
                // What keeps pace with an output and is close to it was close to the machine as that let go of it.
                let time = (track.velocity != stream.track.velocity)
                    .then(|| stream.encounter(&Sweep::single(*track, generation)));
                let Some((from, _)) = time.flatten().filter(|time| time.0 < first as f64) else { return false };
                let Some(thing) = leaf.filter(|&leaf| things[leaf].1 != Some(owner)).map(|leaf| things[leaf].0) else {
                    return true;
                };
                let touch = if machine.track.is_moving() || track.is_moving() {
                    Some(no_later(from))
                } else {
                    // A gun's outputs all take one path, so the next of them stands for the rest.
                    let next = machine.output(output, 1);
                    let time = next.track().encounter(track).map(|(from, to)| (from.max(stream.start as f64), to));
                    time.and_then(|time| Thing::Object(&next).first_touch(thing, time, distance))
                };
                first = touch.map_or(first, |touch| touch.min(first));
                true
            });
            for other in machines[..owner].iter().flat_map(Machine::streams) {
                first = stream.encounter(&other).map_or(first, |time| first.min(no_later(time.0)));
            }
        }
    }

    let mut groups = Groups::new(things.len());
    index.neighbors(control, |a, b| match (things[a].0, things[b].0) {
        _ if groups.find(a) == groups.find(b) || things[a].0.is_clear_of(things[b].0, distance) => {}
        (Thing::Object(_), Thing::Object(_)) => groups.join(a, b),
        _ => first = generation,
    })?;
    drop(index);
    let mut companies = BTreeMap::<_, Vec<&Placed>>::new();
    for name in groups.names() {
        let object = |member: usize| if let Thing::Object(object) = things[member].0 { Some(object) } else { None };
        if groups.members(name).nth(1).is_some() {
            let members: Vec<_> = groups.members(name).filter_map(object).collect();
            let periods = members.iter().map(|member| member.cluster.orbit.period());
            let period = periods.fold(1, |all: usize, period| all.lcm(&period).min(LONGEST_COMPANY + 1));
            companies.entry((members[0].cluster.track.velocity, period)).or_default().extend(members);
        }
    }
    for ((_, period), company) in companies {
        if first > generation
            && (period > LONGEST_COMPANY || !run_together(&company, generation, period, universe, control)?)
        {
            first = generation;
        }
    }
    Ok((first < i64::MAX).then_some(first.max(generation)))
}

/// Whether some objects do in company, for `period` generations, what each does alone.
pub(super) fn run_together(
    objects: &[&Placed],
    from: i64,
    period: usize,
    universe: &Universe,
    control: &Control,
) -> Result<bool> {
    let weight: usize = objects.iter().map(|object| object.cluster.orbit.phases[0].len()).sum();
    let _memory = control.reserve(4 * weight * Cells::BYTES)?;
    let sum = |t: i64| objects.iter().flat_map(|object| object.cells_at(t)).collect::<Cells>();
    let mut cursor = control.memoized().cursor(&sum(from).to_pattern(universe)?, 0u8);
    for generation in from + 1..=from + period as i64 {
        if Cells::of(cursor.advance(1u8)?) != Some(sum(generation)) {
            return Ok(false);
        }
    }
    Ok(true)
}
