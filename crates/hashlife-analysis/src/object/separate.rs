//! Takes a pseudo-object apart, by Catagolue's definition.
//!
//! An *island* is a set of cells that touch in space or from one generation to the next. A periodic pattern is a
//! pseudo-object if its islands fall into two or more sets that each run alone exactly as they do in company.

use ahash::AHashSet;
use hashlife_core::Universe;

use super::orbit::Orbit;
use crate::Result;
use crate::cells::{Cells, Groups, Point};
use crate::step::Control;

/// With more interdependent islands than this, their subsets are too many to try.
const MOST_ISLANDS: usize = 12;
/// The groups, the parts and a copy of them.
const BYTES_PER_CELL: usize = 16 + 3 * Cells::BYTES;

/// Two or more independent parts of an orbit, which may be pseudo-objects themselves. `None` for a single object.
pub(crate) fn separate(orbit: &Orbit, universe: &Universe, control: &Control) -> Result<Option<Vec<Orbit>>> {
    let _memory = control.reserve(orbit.weight() * BYTES_PER_CELL)?;
    let reach = i64::from(universe.rule().reach());
    let mut islands = Islands::new(orbit, 2 * reach, universe, control)?;
    if islands.groups.names().len() == 1 {
        islands = Islands::new(orbit, reach, universe, control)?;
        if !islands.join_dependants(1)? {
            if islands.groups.names().len() <= MOST_ISLANDS {
                return islands.try_subsets();
            }
            islands.join_dependants(usize::MAX)?;
        }
    }
    let names = islands.groups.names();
    Ok((names.len() > 1).then(|| names.iter().map(|&name| islands.part(&[name])).collect()))
}

struct Islands<'a> {
    orbit: &'a Orbit,
    universe: &'a Universe,
    control: &'a Control,
    /// The cells of all phases are numbered in one series. This is where each phase starts.
    firsts: Vec<usize>,
    groups: Groups,
    /// The shapes that have been seen to run alone.
    independent: AHashSet<Vec<Cells>>,
}

impl<'a> Islands<'a> {
    /// Cells of one phase belong together if they are within `distance`.
    fn new(orbit: &'a Orbit, distance: i64, universe: &'a Universe, control: &'a Control) -> Result<Self> {
        let mut firsts = vec![0];
        orbit.phases.iter().for_each(|cells| firsts.push(firsts[firsts.len() - 1] + cells.len()));
        let (mut groups, reach) = (Groups::new(firsts[orbit.period()]), universe.rule().reach().into());
        for (phase, cells) in orbit.phases.iter().enumerate() {
            control.poll(None)?;
            let (first, next) = (firsts[phase], firsts[(phase + 1) % orbit.period()]);
            cells.pairs_within(cells, distance, |a, b| groups.join(first + a, first + b));
            cells.pairs_within(&orbit.at(phase as i64 + 1), reach, |a, b| groups.join(first + a, next + b));
        }
        Ok(Self { orbit, universe, control, firsts, groups, independent: AHashSet::new() })
    }

    fn part(&self, names: &[usize]) -> Orbit {
        let mut phases = vec![Vec::new(); self.orbit.period()];
        for member in names.iter().flat_map(|&name| self.groups.members(name)) {
            let phase = self.firsts.partition_point(|&first| first <= member) - 1;
            phases[phase].push(self.orbit.phases[phase].nth(member - self.firsts[phase]));
        }
        Orbit { phases: phases.into_iter().map(Cells::from_iter).collect(), shift: self.orbit.shift }
    }

    /// Runs some islands alone. Gives the first phase after which they go wrong, with the cells that do.
    fn faults(&mut self, names: &[usize]) -> Result<Option<(usize, Vec<Point>)>> {
        self.control.poll(None)?;
        let part = self.part(names);
        let anchor = part.phases[0].anchor(self.universe.rule());
        let shape: Vec<_> = part.phases.iter().map(|cells| cells.shifted(-anchor)).collect();
        if self.independent.contains(&shape) {
            return Ok(None);
        }
        let mut cursor = self.control.memoized().cursor(&part.phases[0].to_pattern(self.universe)?, 0u8);
        for phase in 0..part.period() {
            let (alone, expected) = (Cells::of(cursor.advance(1u8)?).unwrap_or_default(), part.at(phase as i64 + 1));
            if alone != expected {
                return Ok(Some((phase, alone.not_in(&expected).chain(expected.not_in(&alone)).collect())));
            }
        }
        self.independent.insert(shape);
        Ok(None)
    }

    /// Joins each island that cannot run alone to the others around a cell that goes wrong, where there are at most
    /// `helpers` of them. With one there is no choice, so no separation is lost. Says whether all now run alone.
    fn join_dependants(&mut self, helpers: usize) -> Result<bool> {
        loop {
            let before = self.groups.names();
            let mut independent = true;
            for &name in &before {
                if before.len() == 1 || self.groups.find(name) != name {
                    continue;
                }
                let Some((phase, cells)) = self.faults(&[name])? else { continue };
                independent = false;
                let around = cells.into_iter().map(|at| self.others_around(at, phase, name));
                let choice = around.filter(|others| !others.is_empty()).min_by_key(Vec::len);
                for other in choice.filter(|others| others.len() <= helpers).unwrap_or_default() {
                    self.groups.join(name, other);
                }
            }
            if self.groups.names().len() == before.len() {
                return Ok(independent);
            }
        }
    }

    fn others_around(&mut self, at: Point, phase: usize, name: usize) -> Vec<usize> {
        let mut others = Vec::new();
        for index in self.orbit.phases[phase].around(at, self.universe.rule().reach().into()) {
            others.push(self.groups.find(self.firsts[phase] + index));
        }
        others.retain(|&other| other != name);
        others.sort_unstable();
        others.dedup();
        others
    }

    /// Looks for a partition into the fewest sets, two or more, that each run alone.
    fn try_subsets(&mut self) -> Result<Option<Vec<Orbit>>> {
        let names = self.groups.names();
        let members = |set: usize| (0..names.len()).filter(|i| set >> i & 1 == 1).map(|i| names[i]).collect::<Vec<_>>();
        let all = (1 << names.len()) - 1;
        let mut stable = Vec::new();
        let mut partitions: Vec<Option<Vec<usize>>> = vec![Some(Vec::new())];
        for set in 1..=all {
            if set != all && self.faults(&members(set))?.is_none() {
                stable.push(set);
            }
            let inside = stable.iter().filter(|&&part| part & !set == 0);
            let best =
                inside.filter_map(|&part| Some((part, partitions[set ^ part].as_ref()?))).min_by_key(|p| p.1.len());
            partitions.push(best.map(|(part, rest)| [&rest[..], &[part]].concat()));
        }
        Ok(partitions[all].as_ref().map(|parts| parts.iter().map(|&set| self.part(&members(set))).collect()))
    }
}
