//! Every collision of some spaceships and targets, once each.
//!
//! Objects *touch* in the first generation whose successor is not the union of theirs. Two ingredients touch in
//! generation 0, and each further one first touches what the others have become, no earlier than the one before it.
//! Up to generation 0 all have moved freely for ever, so the cells then, in their least orientation, name the collision.

use std::sync::Arc;

use ahash::{AHashSet, RandomState};
use hashlife_core::{Orientation, Pattern, Reservation, Rule, Tiling};
use num_traits::ToPrimitive;

use super::supplied::{Supplied, supplied_cells};
use crate::cells::{Area, Cells, Point, blocks_of, turned_block};
use crate::object::{Catalog, Cluster, Placed};
use crate::query::{Analyzer, Kind};
use crate::step::Control;
use crate::{Error, Result};

/// A collision is given this many generations before its first contact.
const RUN_UP: i64 = 24;
const MOST_INGREDIENTS: usize = 8;
const LONGEST_PERIOD: u64 = 1024;
const WIDEST: i64 = 256;

/// The cells that have any neighbour or are alive, each with its 3×3 block as [`Rule::transition`] numbers it.
type Blocks = Vec<(Point, u16)>;

/// One ingredient in one orientation, with the blocks of each phase.
struct Form {
    cluster: Arc<Cluster>,
    phases: Vec<(Area, Blocks)>,
    /// The phases that no other form of the ingredient has.
    own_phases: Vec<i64>,
}

/// A collision that may lack some ingredients.
struct Partial {
    objects: Vec<Placed>,
    /// When the last of them arrived.
    latest: i64,
    /// The kinds of those to come, in order.
    missing: Vec<usize>,
}

/// The collisions of some ingredients, in a fixed order, as patterns for a search.
///
/// ```
/// use hashlife_analysis::search::{Collisions, Source};
///
/// let glider = hashlife_io::Reader::new().open("glider")?.pattern;
/// assert_eq!(Collisions::new(&[glider.clone(), glider], Source::DELAY)?.count(), 71);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Collisions {
    seed: String,
    delay: i64,
    table: Vec<bool>,
    orientations: Vec<Orientation>,
    /// The forms of each kind of ingredient.
    kinds: Vec<Vec<Form>>,
    pending: Vec<Partial>,
    /// A hash of each collision in which two ingredients arrive together. Only those can be reached in two ways.
    ties: AHashSet<[u64; 2]>,
    memory: Reservation,
}

impl Collisions {
    /// The ingredients are still lifes, oscillators or spaceships of one two-state rule, and any may be a whole
    /// constellation. The last arrives at most `delay` generations after the first two meet.
    pub fn new(ingredients: &[Pattern], delay: u32) -> Result<Self> {
        let refuse = |cause: String| Err(Error::Invalid(cause));
        if !(2..=MOST_INGREDIENTS).contains(&ingredients.len()) {
            return refuse(format!("a collision has from 2 to {MOST_INGREDIENTS} ingredients"));
        }
        let (universe, control) = (ingredients[0].universe(), Control::new());
        let rule = universe.rule();
        if rule.transition(0) != Some(false) || rule.grid().is_bounded() {
            return refuse(format!("collisions need a two-state rule of range 1 on the plane, without B0, not {rule}"));
        }
        let (mut catalog, mut named, mut moves) = (Catalog::for_universe(universe)?, Vec::new(), false);
        for (place, ingredient) in (1..).zip(ingredients) {
            if ingredient.universe().rule() != rule {
                return refuse(format!("ingredient {place} is in {}, not {rule}", ingredient.universe().rule()));
            }
            let cells = supplied_cells(ingredient)?.normalized();
            let far = cells.corners().1;
            if far.x.max(far.y) >= WIDEST {
                return refuse(format!("ingredient {place} is more than {WIDEST} cells across"));
            }
            let analysis = Analyzer::new().max_generations(LONGEST_PERIOD).analyze(ingredient)?;
            let period = analysis.period.and_then(|period| period.to_usize());
            let (Kind::StillLife | Kind::Oscillator | Kind::Spaceship, Some(period)) = (analysis.kind, period) else {
                return refuse(format!("ingredient {place} is not a still life, oscillator or spaceship in {rule}"));
            };
            moves |= analysis.kind == Kind::Spaceship;
            let name = analysis.common_name.map(|name| name.replace(' ', "-")).or(analysis.apgcode);
            named.push((name.unwrap_or_default(), cells, period));
        }
        if !moves {
            return refuse("a collision needs a spaceship".into());
        }
        named.sort();
        let seed = named.iter().map(|entry| entry.0.as_str()).collect::<Vec<_>>().join("+") + "_";
        let orientations = symmetries(rule);
        let (mut kinds, mut missing) = (Vec::<Vec<Form>>::new(), Vec::new());
        for (_, cells, period) in named {
            let has = |form: &Form| form.cluster.orbit.phases.iter().any(|phase| phase.normalized() == cells);
            missing.push(kinds.iter().position(|forms| forms.iter().any(has)).unwrap_or(kinds.len()));
            if missing.last() == Some(&kinds.len()) {
                kinds.push(forms(&cells, period, &orientations, &mut catalog, &control)?);
            }
        }
        missing.sort_unstable();
        let mut pending = Vec::new();
        for (kind, missing) in choices(&missing) {
            let Form { cluster, own_phases, .. } = &kinds[kind][0];
            for &phase in own_phases {
                let first = Placed { cluster: Arc::clone(cluster), place: Point::default(), generation: -phase };
                pending.push(Partial { objects: vec![first], latest: 0, missing: missing.clone() });
            }
        }
        let table = (0..512).map(|block| rule.transition(block) == Some(true)).collect();
        let (ties, memory) = (AHashSet::new(), universe.reserve(0)?);
        Ok(Self { seed, delay: delay.into(), table, orientations, kinds, pending, ties, memory })
    }

    /// The seed under which a search keeps them, such as `block+glider_`.
    pub fn seed(&self) -> &str {
        &self.seed
    }

    /// Replaces a partial collision by each that has one more ingredient.
    fn extend(&mut self, partial: &Partial) -> Result<()> {
        let last = if partial.objects.len() == 1 { 0 } else { self.delay };
        let mut history = History { objects: &partial.objects, past: Vec::new(), future: Vec::new() };
        let mut cells = cells_at(&partial.objects, 0);
        for _ in 0..=last {
            let blocks = blocks(&cells);
            cells = blocks.iter().filter(|block| self.table[usize::from(block.1)]).map(|block| (block.0, 1)).collect();
            history.future.push(BlockGrid::new(&blocks));
            self.memory.cover(history.future.iter().map(|field| 2 * field.blocks.len()).sum())?;
        }
        let (mut seen, first_new) = (AHashSet::new(), self.pending.len());
        for time in partial.latest..=last {
            for (kind, missing) in choices(&partial.missing) {
                for object in self.kinds[kind].iter().flat_map(|form| history.arrivals(form, time, &self.table)) {
                    let objects = [&partial.objects[..], &[object]].concat();
                    let cells = cells_at(&objects, 0);
                    let images = self.orientations.iter().map(|&turn| cells.turned(turn).normalized());
                    let name = (images.min(), &missing);
                    let hash = [1, 2].map(|seed| RandomState::with_seeds(seed, 3, 5, 7).hash_one(&name));
                    if if time == partial.latest { &mut self.ties } else { &mut seen }.insert(hash) {
                        self.pending.push(Partial { objects, latest: time, missing: missing.clone() });
                        self.memory.cover(64 * self.ties.len() + 512 * self.pending.len())?;
                    }
                }
            }
        }
        self.pending[first_new..].reverse();
        Ok(())
    }
}

impl Iterator for Collisions {
    type Item = Result<Supplied>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let partial = self.pending.pop()?;
            if partial.missing.is_empty() {
                let cells = cells_at(&partial.objects, -RUN_UP).normalized();
                return Some(Ok(Supplied::of_cells(&cells, partial.objects.len() as u32)));
            }
            if let Err(error) = self.extend(&partial) {
                self.pending.clear();
                return Some(Err(error));
            }
        }
    }
}

impl std::fmt::Debug for Collisions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Collisions").field("seed", &self.seed).field("delay", &self.delay).finish_non_exhaustive()
    }
}

/// Each distinct kind in a sorted list, with the list that is left without it.
fn choices(kinds: &[usize]) -> impl Iterator<Item = (usize, Vec<usize>)> {
    let firsts = (0..kinds.len()).filter(|&at| at == 0 || kinds[at - 1] != kinds[at]);
    firsts.map(|at| (kinds[at], [&kinds[..at], &kinds[at + 1..]].concat()))
}

fn cells_at(objects: &[Placed], generation: i64) -> Cells {
    objects.iter().flat_map(|object| object.cells_at(generation)).collect()
}

/// The turns and reflections, of a square or a hexagonal grid, that leave a rule as it is.
fn symmetries(rule: &Rule) -> Vec<Orientation> {
    let matters = |bit: &u16| (0..512).any(|block| rule.transition(block) != rule.transition(block ^ bit));
    let seen: u16 = (0..9).map(|bit| 1 << bit).filter(matters).sum();
    let keeps_rule = |&turn: &Orientation| {
        (0..512).all(|block| {
            turned_block(block & seen, turn).is_some_and(|image| rule.transition(image) == rule.transition(block))
        })
    };
    let mut found = [Tiling::Square, Tiling::Hexagonal].map(Tiling::orientations).concat();
    found.retain(keeps_rule);
    // The order numbers the collisions, which databases rely on. The identity is first.
    let images = |turn: &Orientation| [(1, 0), (0, 1)].map(|step| turn.apply(step)).map(|(x, y)| (-y, -x));
    found.sort_by_key(|turn| (images(turn) != [(0, -1), (-1, 0)], images(turn)));
    found.dedup_by_key(|turn| images(turn));
    found
}

fn forms(
    cells: &Cells,
    period: usize,
    turns: &[Orientation],
    catalog: &mut Catalog,
    control: &Control,
) -> Result<Vec<Form>> {
    let (mut forms, mut seen) = (Vec::new(), AHashSet::new());
    for &turn in turns {
        let cluster = catalog.cluster(cells.turned(turn).normalized(), period, control)?;
        let cluster = cluster.ok_or_else(|| Error::Invalid("an ingredient is too large".into()))?;
        let all = &cluster.orbit.phases;
        let own_phases = (0..all.len() as i64).filter(|&phase| seen.insert(all[phase as usize].normalized())).collect();
        let phases = all.iter().map(|cells| (Area::of(cells.points()).grown(1), blocks(cells))).collect();
        forms.push(Form { cluster, phases, own_phases });
    }
    Ok(forms)
}

fn blocks(cells: &Cells) -> Blocks {
    blocks_of(cells).into_iter().collect()
}

/// The blocks of one generation, in rows.
struct BlockGrid {
    area: Area,
    blocks: Vec<u16>,
}

impl BlockGrid {
    fn new(blocks: &Blocks) -> Self {
        let area = Area::of(blocks.iter().map(|block| block.0));
        let cells = if area.is_empty() { 0 } else { area.size().x * area.size().y };
        let mut field = Self { area, blocks: vec![0; cells as usize] };
        for &(at, block) in blocks {
            let index = field.index(at);
            field.blocks[index] = block;
        }
        field
    }

    fn index(&self, at: Point) -> usize {
        let at = at - self.area.least;
        (at.y * self.area.size().x + at.x) as usize
    }

    /// Whether it touches a form that has aged `age` generations since it was at `place`.
    fn touches(&self, form: &Form, place: Point, age: i64, table: &[bool]) -> bool {
        let shift = place + form.cluster.orbit.locate(age).1;
        let (area, blocks) = &form.phases[age.rem_euclid(form.phases.len() as i64) as usize];
        let differs = |&(at, own): &(Point, u16)| {
            let other = if self.area.contains(at + shift) { self.blocks[self.index(at + shift)] } else { 0 };
            let [own_next, other_next, next] = [own, other, own | other].map(|block| table[usize::from(block)]);
            own & other != 0 || u8::from(own_next) + u8::from(other_next) != u8::from(next)
        };
        !area.shifted(shift).within(self.area).is_empty() && blocks.iter().any(differs)
    }
}

/// A partial collision in generations -1, -2 and so on, as far as they are needed, and from generation 0.
struct History<'a> {
    objects: &'a [Placed],
    past: Vec<BlockGrid>,
    future: Vec<BlockGrid>,
}

impl History<'_> {
    fn at(&mut self, generation: i64) -> &BlockGrid {
        while generation < -(self.past.len() as i64) {
            self.past.push(BlockGrid::new(&blocks(&cells_at(self.objects, -1 - self.past.len() as i64))));
        }
        if generation < 0 { &self.past[(-1 - generation) as usize] } else { &self.future[generation as usize] }
    }

    /// Each way for a form to touch it at `time`, and never before.
    fn arrivals(&mut self, form: &Form, time: i64, table: &[bool]) -> Vec<Placed> {
        let (mut found, here) = (Vec::new(), self.at(time).area);
        for &phase in form.own_phases.iter().filter(|_| !here.is_empty()) {
            let (own, generation) = (form.phases[phase as usize].0, time - phase);
            let (least, greatest) = (here.least - own.greatest, here.greatest - own.least);
            for place in (least.y..=greatest.y).flat_map(|y| (least.x..=greatest.x).map(move |x| Point::new(x, y))) {
                let objects = self.objects;
                let mut touches = |time: i64| self.at(time).touches(form, place, time - generation, table);
                if !touches(time) || (0..time).rev().any(&mut touches) {
                    continue;
                }
                let object = Placed { cluster: Arc::clone(&form.cluster), place, generation };
                // Objects that keep pace are as they were after the product of their periods.
                let earliest = |other: &Placed| {
                    let first = other.track().encounter(&object.track())?.0;
                    let periods = other.cluster.orbit.period() * form.phases.len();
                    Some(if first.is_finite() { first.floor() as i64 } else { -(periods as i64) })
                };
                if !(objects.iter().filter_map(earliest).min().unwrap_or(0)..0).rev().any(touches) {
                    found.push(object);
                }
            }
        }
        found
    }
}
