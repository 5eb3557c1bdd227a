//! One pattern on the board: when to watch it, and what it turns out to be.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHasher};

use super::shapes::ShapeCache;
use super::ships::Ships;
use super::{Event, INTERVAL, Remains, Sign, SoupLimits, Unsettled, steady_gain};
use crate::Result;
use crate::cells::{Area, Point, Run, area_of, cells_of, clusters_of, population_of};
use crate::decompose::Ash;
use crate::object::Placed;
use crate::search::tally::Spread;
use crate::step::{Activity, Board, Clusters, Control, ROUND, STEP, TILE_CELLS};

/// Hashlife does better with whatever is undecided for this long.
const MOST_GENERATIONS: u64 = 1 << 17;
/// The longest period that is looked for.
const LONGEST_WINDOW: i64 = 1024;
/// An engine is cut out with all that it touches in this many generations.
pub(super) const ENGINE_WINDOW: i64 = 384;
/// The population is noted from this generation, or once there is activity at half of [`FAR`].
const OLD: i64 = 8192;
/// Few patterns that settle are ever active so far from their start.
const FAR: i64 = 512;
/// Nor do they change on this many tiles at once, beyond those that they began on.
const BUSY_TILES: u64 = 256;
/// Spaceships up to the first size are looked for each time, and up to the second every fourth time.
const SHIP_SIDES: [i64; 2] = [8, 24];
/// The empty space that a spaceship needs round it to be worth lifting, and how far it may be from its changes.
const CLEARING: i64 = 13;
const SLACK: i64 = 3;
/// Larger clusters of an unsettled pattern are not tried as objects.
const MOST_DEBRIS_CELLS: u32 = 1000;
/// In picking objects from round the edge: the clusters that may fail to be one, and the most cells in a cluster.
const MOST_PICKS: usize = 8;
const MOST_PICKED_CELLS: u32 = 128;

/// All that a look needs.
pub(super) struct LookContext<'a> {
    pub field: usize,
    pub board: &'a mut Board,
    pub ships: &'a Ships,
    pub limits: SoupLimits,
    pub shapes: &'a mut ShapeCache,
    pub clusters: &'a mut Clusters,
    pub control: &'a Control,
}

/// A time in which a pattern's trails are recorded.
struct Recording {
    /// Its cells at the start, or without a window those of its last step with their trails.
    runs: Vec<Run>,
    /// The spaceships that were off the board then, if it has a sign.
    ships: Vec<Placed>,
    start: i64,
    window: i64,
    /// `None` if it is only thought to be ash.
    sign: Option<Sign>,
    /// Whether a spaceship has been put back since the start.
    is_disturbed: bool,
}

#[derive(Default)]
pub(super) struct RunningSoup {
    pub number: u64,
    pub generation: i64,
    first_area: Area,
    first_population: u64,
    /// The box round what changed last, and a hash of its parts for each look so far.
    activity: Area,
    prints: Vec<u64>,
    busy_tiles: u64,
    /// The hash of each small shape that was alone but did not repeat within a step, and when and where that was.
    sightings: FxHashMap<u64, (i64, Point)>,
    populations: Vec<u64>,
    watch: Option<Recording>,
    /// The watches that were for ash and found none, and when the next may start.
    failures: u32,
    next_harvest: i64,
    /// When steady growth may next be examined, and how often it has been examined for being far.
    next_examination: i64,
    far_examinations: u32,
}

impl RunningSoup {
    pub fn new(number: u64, first_area: Area, first_population: u64) -> Self {
        Self { number, first_area, first_population, prints: Vec::with_capacity(32), ..Self::default() }
    }

    pub fn is_watched(&self) -> bool {
        self.watch.is_some()
    }

    pub fn disturb(&mut self) {
        self.watch.iter_mut().for_each(|watch| watch.is_disturbed = true);
    }

    pub fn reach(&self) -> i64 {
        self.activity.beyond(self.first_area)
    }

    pub fn age(&mut self) {
        (self.generation, self.activity) = (self.generation + INTERVAL, Area::default());
        self.busy_tiles = 0;
        self.prints.push(0);
    }

    pub fn note_activity(&mut self, area: Area) {
        (self.activity, self.busy_tiles) = (self.activity.with(area), self.busy_tiles + 1);
        if let Some(print) = self.prints.last_mut().filter(|_| !area.is_empty()) {
            *print = print.wrapping_add(FxBuildHasher.hash_one((area.least, area.greatest)));
        }
    }

    /// Lifts what has made the changes in an area, if that is a spaceship on its own. Says whether it is gone.
    pub fn lift(
        &mut self,
        activity: Activity,
        board: &mut Board,
        ships: &mut Ships,
        shapes: &mut ShapeCache,
        control: &Control,
    ) -> Result<bool> {
        let Activity { field, changed } = activity;
        let (size, side) = (changed.size(), SHIP_SIDES[usize::from(self.generation % (4 * INTERVAL) == 0)]);
        if changed.is_empty() || size.x > side || size.y > side || self.is_watched() {
            return Ok(false);
        }
        let clearing = changed.grown(SLACK + CLEARING);
        if !board.is_confined(field, clearing, changed.grown(SLACK)) {
            return Ok(false);
        }
        let now = board.patch(field, changed.grown(SLACK), false);
        if now.area.is_empty() {
            return Ok(true);
        }
        let (before, mut period) = (board.patch(field, changed.grown(SLACK + STEP), true), STEP);
        if before.area == now.area || !before.shape().eq(now.shape()) {
            let mut hasher = FxHasher::default();
            now.shape().for_each(|row| row.hash(&mut hasher));
            let seen = self.sightings.insert(hasher.finish(), (self.generation, now.area.least));
            let Some((then, _)) = seen.filter(|seen| seen.1 != now.area.least) else { return Ok(false) };
            period = (self.generation - then).min(LONGEST_WINDOW);
        }
        let runs: Vec<_> = now.runs().collect();
        let object = shapes.object(&runs, self.generation, period as usize, control)?;
        let is_lifted = object.is_some_and(|object| is_moving(&object) && ships.add(field, object));
        if is_lifted {
            board.draw(field, runs.iter().flat_map(|run| run.points()), false);
        }
        Ok(is_lifted)
    }

    pub fn look(&mut self, mut context: LookContext<'_>) -> Result<Option<Event>> {
        let (field, limits, idle) = (context.field, context.limits, context.board.idle_rounds(context.field) as i64);
        let crowd = limits.population.max(2 * self.first_population);
        let could_crowd = context.board.tile_count(field) as u64 * TILE_CELLS > crowd;
        if could_crowd || self.generation >= OLD || self.reach() >= FAR / 2 || !self.populations.is_empty() {
            self.populations.push(context.board.population(field) + context.ships.population(field, self.generation));
        }
        if let Some(watch) = self.watch.take_if(|watch| watch.start + watch.window == self.generation) {
            return self.conclude(watch, &mut context);
        } else if self.is_watched() {
            return Ok(None);
        }

        let may_harvest = self.generation >= self.next_harvest;
        if idle > 0 && may_harvest {
            let (is_still, mut room) = (context.board.trace_back(field), std::mem::take(context.clusters));
            let clusters = context.board.take_clusters(field, &mut room);
            if is_still {
                let (lifespan, start) = ((self.generation - idle * ROUND).max(0), self.generation - STEP);
                let ash = self.ash(&clusters, start, STEP, &mut context)?;
                *context.clusters = room;
                match ash {
                    Some(ash) => return Ok(Some(settled(ash, lifespan, limits))),
                    None => self.next_harvest = self.generation + self.generation / 4,
                }
                return Ok(None);
            }
        }
        let (print, earlier) = self.prints.split_last().expect("it has aged");
        let repeats = may_harvest && (idle > 0 || earlier.iter().rev().take(32).any(|earlier| earlier == print));
        let sign = self.sign(crowd, limits);
        let window = match sign {
            Some(Sign::Crowded | Sign::Late) if limits.unsettled == Unsettled::Ignore => {
                return Ok(Some(Event::Dropped));
            }
            Some(Sign::Late) if limits.unsettled == Unsettled::Examine => return Ok(Some(Event::Dropped)),
            Some(Sign::Crowded | Sign::Late) if limits.unsettled == Unsettled::PickObjects => {
                // One step's trails are enough to show that most such patterns are no ash.
                let mut runs = Vec::new();
                context.board.trace_back(field);
                context.board.take_trailed_cells(field, &mut runs);
                let glance = Recording {
                    runs,
                    ships: context.ships.of(field).cloned().collect(),
                    start: self.generation,
                    window: 0,
                    sign,
                    is_disturbed: false,
                };
                match self.conclude(glance, &mut context)? {
                    None => INTERVAL,
                    event => return Ok(event),
                }
            }
            Some(Sign::Steady { gain: 1.., .. }) => ENGINE_WINDOW,
            Some(Sign::Far | Sign::Crowded | Sign::Late) => INTERVAL,
            None if !repeats => return Ok(None),
            _ => (INTERVAL << (2 * self.failures.min(4))).min(LONGEST_WINDOW),
        };
        let sign = sign.filter(|sign| !matches!(sign, Sign::Steady { gain: 0, .. }));
        let mut runs = Vec::new();
        context.board.cells(field, &mut runs);
        let ships = context.ships.of(field).filter(|_| sign.is_some()).cloned().collect();
        self.watch = Some(Recording { runs, ships, start: self.generation, window, sign, is_disturbed: false });
        Ok(None)
    }

    fn sign(&mut self, crowd: u64, limits: SoupLimits) -> Option<Sign> {
        if self.populations.last().is_some_and(|&population| population > crowd) {
            return Some(Sign::Crowded);
        } else if self.generation as u64 >= limits.generations.min(MOST_GENERATIONS) {
            return Some(Sign::Late);
        }
        let is_examined = limits.unsettled == Unsettled::Examine;
        if self.generation >= self.next_examination
            && let Some((lag, gain)) = steady_gain(&self.populations).filter(|steady| is_examined || steady.1 == 0)
        {
            self.next_examination = self.generation + self.generation / 2;
            return Some(Sign::Steady { period: lag as u64 * INTERVAL as u64, gain });
        }
        let is_busy = self.busy_tiles >= (BUSY_TILES + self.first_population / 32) << self.far_examinations;
        (is_examined && (is_busy || self.reach() >= FAR << self.far_examinations)).then(|| {
            self.far_examinations += 1;
            Sign::Far
        })
    }

    fn conclude(&mut self, watch: Recording, context: &mut LookContext<'_>) -> Result<Option<Event>> {
        let Recording { mut runs, ships: mut debris, start, window, sign, is_disturbed } = watch;
        context.board.take_trails(context.field, &mut runs);
        // What is far out or at a limit may be disturbed in every watch. Each of its objects is one whatever has come near.
        if is_disturbed && matches!(sign, None | Some(Sign::Steady { .. })) {
            return Ok(None);
        }
        let _memory = context.control.reserve(4 * size_of_val(&runs[..]))?;
        let mut clusters = clusters_of(&mut runs);
        clusters.sort_by_cached_key(|runs| std::cmp::Reverse(population_of(runs)));
        let Some(sign) = sign else {
            let ash = self.ash(&clusters, start, window, context)?;
            self.failures += 1;
            self.next_harvest = self.generation + self.generation / 4;
            return Ok(ash.map(|ash| settled(ash, start, context.limits)));
        };

        let (mut active, mut failures) = (Vec::new(), 0);
        let is_picking = context.limits.unsettled == Unsettled::PickObjects;
        let (mut chaos, mut spread) = (Area::default(), Spread::default());
        for runs in clusters {
            let (is_tried, period) = match is_picking {
                true => (
                    population_of(runs) <= MOST_PICKED_CELLS
                        && failures < MOST_PICKS
                        && area_of(runs).beyond(chaos) > 0,
                    context.limits.generations.clamp(window as u64, LONGEST_WINDOW as u64) as usize,
                ),
                false => (population_of(runs) <= MOST_DEBRIS_CELLS, window as usize),
            };
            context.control.poll(None)?;
            let object = if is_tried { context.shapes.object(runs, start, period, context.control)? } else { None };
            if is_picking && !object.as_ref().is_some_and(is_moving) {
                spread.add(runs);
            }
            match object {
                Some(object) => debris.push(object),
                None => {
                    active.push(runs);
                    failures += usize::from(is_tried);
                    chaos = if is_tried { chaos } else { chaos.with(area_of(runs)) };
                }
            }
        }
        if active.is_empty() && window == 0 {
            return Ok(None);
        }
        let ash = Ash { generation: start, objects: debris };
        if active.is_empty() && !is_disturbed && ash.stays_apart(window as usize) {
            return Ok(Some(settled(ash, start, context.limits)));
        }
        active.retain(|_| !is_picking);
        active.sort_by_cached_key(|runs| -area_of(runs).beyond(self.first_area));
        Ok(Some(Event::Unsettled(Box::new(Remains {
            sign,
            generation: start,
            debris: ash.objects,
            active: active.into_iter().map(cells_of).collect(),
            spread,
            first_population: self.first_population,
            populations: self.populations[..self.populations.len().saturating_sub((window / INTERVAL) as usize)].into(),
        }))))
    }

    /// The ash that these clusters and the lifted spaceships are, given that all kept apart for a window from `start`.
    fn ash(&self, clusters: &[&[Run]], start: i64, window: i64, context: &mut LookContext<'_>) -> Result<Option<Ash>> {
        let mut objects = Vec::with_capacity(clusters.len() + 8);
        for runs in clusters {
            let Some(object) = context.shapes.object(runs, start, window as usize, context.control)? else {
                return Ok(None);
            };
            objects.push(object);
        }
        objects.extend(context.ships.of(context.field).cloned());
        Ok(Some(Ash { generation: start, objects }).filter(|ash| ash.stays_apart(window as usize)))
    }
}

fn settled(ash: Ash, lifespan: i64, limits: SoupLimits) -> Event {
    let is_late = lifespan as u64 > limits.generations && limits.unsettled != Unsettled::PickObjects;
    if is_late { Event::Dropped } else { Event::Settled(ash, lifespan as u64) }
}

fn is_moving(object: &Placed) -> bool {
    object.cluster.orbit.shift != Point::default()
}
