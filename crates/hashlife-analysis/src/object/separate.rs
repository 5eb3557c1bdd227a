//! Takes a pseudo-object apart, by Catagolue's definition.
//!
//! An *island* is a set of cells that touch in space or from one generation to the next. A periodic pattern is a
//! pseudo-object if its islands fall into two or more sets that each run alone exactly as they do in company.

use ahash::AHashSet;
use hashlife_core::Universe;

use super::orbit::Orbit;
use crate::Result;
use crate::cells::{Cells, Groups, Point};
use crate::step::{BlockTable, Control, Words};

/// With more interdependent islands than this, their subsets are too many to try.
const MOST_ISLANDS: usize = 12;
/// The groups, the parts and a copy of them.
const BYTES_PER_CELL: usize = 16 + 3 * Cells::BYTES;

/// Two or more independent parts of an orbit, which may be pseudo-objects themselves. `None` for a single object.
pub(crate) fn separate(
    orbit: &Orbit,
    universe: &Universe,
    blocks: Option<&BlockTable>,
    control: &Control,
) -> Result<Option<Vec<Orbit>>> {
    let _memory = control.reserve(orbit.weight() * BYTES_PER_CELL)?;
    let reach = i64::from(universe.rule().reach());
    let mut islands = Islands::new(orbit, 2 * reach, universe, blocks, control)?;
    if islands.groups.names().len() == 1 {
        islands = Islands::new(orbit, reach, universe, blocks, control)?;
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
    blocks: Option<&'a BlockTable>,
    control: &'a Control,
    /// The cells of all phases are numbered in one series. This is where each phase starts.
    firsts: Vec<usize>,
    groups: Groups,
    /// The shapes that have been seen to run alone.
    independent: AHashSet<Vec<Cells>>,
}

impl<'a> Islands<'a> {
    /// Cells of one phase belong together if they are within `distance`.
    fn new(
        orbit: &'a Orbit,
        distance: i64,
        universe: &'a Universe,
        blocks: Option<&'a BlockTable>,
        control: &'a Control,
    ) -> Result<Self> {
        let mut firsts = vec![0];
        orbit.phases.iter().for_each(|cells| firsts.push(firsts[firsts.len() - 1] + cells.len()));
        let (mut groups, reach) = (Groups::new(firsts[orbit.period()]), universe.rule().reach().into());
        for (phase, cells) in orbit.phases.iter().enumerate() {
            control.poll(None)?;
            let (first, next) = (firsts[phase], firsts[(phase + 1) % orbit.period()]);
            (first..).zip(cells.labels_within(distance)).for_each(|(cell, label)| groups.join(cell, first + label));
            // A still life has no neighbours in the next generation that it lacks in this.
            if orbit.period() > 1 || orbit.shift != Point::default() {
                cells.pairs_within(&orbit.at(phase as i64 + 1), reach, |a, b| groups.join(first + a, next + b));
            }
        }
        Ok(Self { orbit, universe, blocks, control, firsts, groups, independent: AHashSet::new() })
    }

    fn part(&self, names: &[usize]) -> Orbit {
        let mut phases = vec![Vec::new(); self.orbit.period()];
        for member in names.iter().flat_map(|&name| self.groups.members(name)) {
            let phase = self.firsts.partition_point(|&first| first <= member) - 1;
            phases[phase].push(self.orbit.phases[phase].nth(member - self.firsts[phase]));
        }
        Orbit { phases: phases.into_iter().map(Cells::from_iter).collect(), shift: self.orbit.shift }
    }

    /// The generation after some cells.
    fn next(&self, cells: &Cells, is_odd: bool) -> Result<Cells> {
        self.control.poll(None)?;
        if let Some(blocks) = self.blocks {
            return Ok(Words::of(cells.points()).next(blocks, is_odd).cells());
        }
        let pattern = cells.to_pattern(self.universe)?.at_generation(&u8::from(is_odd).into());
        Ok(Cells::of(&self.control.memoized().step(&pattern)?).unwrap_or_default())
    }

    /// Runs some islands alone. Gives the first phase after which they go wrong, with the cells that do.
    fn faults(&mut self, names: &[usize]) -> Result<Option<(usize, Vec<Point>)>> {
        let part = self.part(names);
        let anchor = part.phases[0].anchor(self.universe.rule());
        let shape: Vec<_> = part.phases.iter().map(|cells| cells.shifted(-anchor)).collect();
        if self.independent.contains(&shape) {
            return Ok(None);
        }
        for (phase, cells) in part.phases.iter().enumerate() {
            let (alone, expected) = (self.next(cells, phase % 2 == 1)?, part.at(phase as i64 + 1));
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
