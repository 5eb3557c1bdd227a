//! Names what grows in a soup that will not settle.

use std::sync::Arc;

use ahash::AHashMap;
use hashlife_core::{BigUint, Rule, Stop, TileStepper};

use super::heads::Heads;
use super::tools::Tools;
use super::{Event, INTERVAL, Remains, Sign, steady_gain};
use crate::cells::{Cells, Point};
use crate::object::{Placed, exponent_code};
use crate::query::{Analysis, Analyzer, Kind};
use crate::step::Control;
use crate::{Error, Result};

/// Steady growth is checked this many of its periods ahead.
const CHECKED_PERIODS: u64 = 1 << 20;
const MOST_ENGINES: usize = 16;
const ENGINE_GENERATIONS: u64 = 1 << 16;
/// `(cells, generations)`: a cluster grows if, on its own, it is active `cells` away within `generations`.
const ESCAPE: (i64, i64) = (1024, 1 << 15);
/// A soup that is active far and wide explodes if this share of the population that it may have is active.
const EXPLODING_SHARE: u64 = 10;
const CAPACITY: usize = 1 << 16;

/// What the clusters that have been run alone did.
pub(crate) struct GrowthNamer {
    max_population: u64,
    codes: AHashMap<Cells, Option<&'static str>>,
    heads: Heads,
    /// The codes of each head that stands for a cycle, if it grows.
    puffers: AHashMap<Arc<Cells>, Option<Vec<String>>>,
    /// The cells in both tables.
    cells: usize,
}

/// What a soup that does not settle counts as.
pub(crate) struct GrowthCodes {
    pub codes: Vec<String>,
    /// Whether they are a measured class, and nothing has been tried that could find a law in its place.
    pub may_have_law: bool,
}

impl GrowthNamer {
    pub fn new(rule: &Rule, stepper: Arc<TileStepper>, max_population: u64) -> Self {
        Self {
            max_population,
            codes: AHashMap::new(),
            heads: Heads::new(rule, stepper),
            puffers: AHashMap::new(),
            cells: 0,
        }
    }

    fn make_room(&mut self, cells: &Cells) {
        self.cells += cells.len();
        if self.cells > CAPACITY {
            (self.codes, self.puffers, self.cells) = Default::default();
        }
    }

    /// The code of each thing that grows, or `None` if the soup must go on.
    pub fn codes(&mut self, remains: &Remains, tools: &mut Tools, control: &Control) -> Result<Option<GrowthCodes>> {
        let active: u64 = remains.active.iter().map(|cells| cells.len() as u64).sum();
        let explodes = active > (self.max_population / EXPLODING_SHARE).max(2 * remains.first_population);
        let code = match (remains.sign, remains.active.first()) {
            (Sign::Steady { period, gain }, _) => {
                return Ok(self
                    .engines(remains, period, gain, tools, control)?
                    .map(|codes| GrowthCodes { codes, may_have_law: false }));
            }
            (Sign::Far, Some(leader)) if !explodes => self.alone(leader.normalized(), tools, control)?,
            (Sign::Far, None) => None,
            _ => {
                let code = explosion(remains);
                return Ok(Some(GrowthCodes { codes: vec![code.to_owned()], may_have_law: code == "zz_LINEAR" }));
            }
        };
        Ok(code.map(|code| GrowthCodes { codes: vec![code.to_owned()], may_have_law: false }))
    }

    /// The class of a cluster that runs off on its own, growing by no simple law.
    fn alone(&mut self, cluster: Cells, tools: &mut Tools, control: &Control) -> Result<Option<&'static str>> {
        if let Some(&code) = self.codes.get(&cluster) {
            return Ok(code);
        }
        let Tools { universe, shapes, spare: Some(spare), .. } = tools else { unreachable!("it has a board") };
        let (mut populations, mut code) = (Vec::new(), None);
        spare.start(&cluster)?;
        for _ in 0..ESCAPE.1 / INTERVAL {
            if let Some((_, event)) = spare.advance(shapes, control)?.pop() {
                code = matches!(event, Event::Dropped).then_some("zz_EXPLOSIVE");
                break;
            }
            let (population, reach) = spare.size();
            populations.push(population);
            // What explodes is soon seen to in the soup itself.
            if population > self.max_population / EXPLODING_SHARE {
                break;
            }
            if reach >= ESCAPE.0 {
                // Sums over time smooth out a replicator's ups and downs.
                let sum = |looks: usize| populations[..looks].iter().sum::<u64>() as f64;
                let quarter = populations.len() / 4;
                let exponent = (sum(4 * quarter) / sum(quarter)).log2() / 2.0 - 1.0;
                // A puffer with a long period, or with smoke that is slow to clear, has not shown its law yet.
                let analyzer = Analyzer::new()
                    .max_generations(ENGINE_GENERATIONS)
                    .max_population(self.max_population)
                    .control(control.clone());
                let mut is_linear = || {
                    if self.heads.recognise(&cluster, shapes, control)?.is_some() {
                        return Ok(true);
                    }
                    let analysis = finished(analyzer.analyze_with(&cluster.to_pattern(universe)?, shapes.catalog()?)?)?;
                    Result::<_>::Ok(
                        analysis.kind != Kind::Unknown
                            && !census_codes(&analysis).iter().any(|code| code == "zz_QUADRATIC"),
                    )
                };
                code = (steady_gain(&populations).is_none() && (replicates(&populations) || !is_linear()?))
                    .then(|| class(exponent));
                break;
            }
        }
        self.make_room(&cluster);
        self.codes.insert(cluster, code);
        Ok(code)
    }

    /// The codes of the engines of a soup that gains cells steadily, if it still does so a million periods later.
    fn engines(
        &mut self,
        remains: &Remains,
        period: u64,
        gain: u64,
        tools: &mut Tools,
        control: &Control,
    ) -> Result<Option<Vec<String>>> {
        if let Some(active) = lone_leader(remains)
            && let Some(Some(codes)) = self.puffer(&active, tools, control)?
        {
            return Ok(Some(codes));
        }
        let debris = remains.debris.iter().flat_map(|object| object.cells_at(remains.generation));
        let whole: Cells = remains.active.iter().flat_map(Cells::iter).chain(debris).collect();
        let later = control.memoized().advance(&whole.to_pattern(&tools.universe)?, period * CHECKED_PERIODS)?;
        if later.population() != BigUint::from(gain) * CHECKED_PERIODS + whole.len() {
            return Ok(None);
        }
        let mut all = Vec::new();
        for engine in &remains.active {
            // An engine that was cut from something it needs becomes something else.
            match if remains.active.len() <= MOST_ENGINES { self.engine(engine, tools, control)? } else { None } {
                Some(codes) => all.extend(codes),
                None => return growth_codes(&whole, tools, control),
            }
        }
        Ok(Some(all))
    }

    /// The codes of one engine, if it grows alone.
    fn engine(&mut self, cells: &Cells, tools: &mut Tools, control: &Control) -> Result<Option<Vec<String>>> {
        self.puffer(cells, tools, control)?.map_or_else(|| growth_codes(cells, tools, control), Ok)
    }

    /// The same, if the cells are a head in a cycle.
    fn puffer(&mut self, cells: &Cells, tools: &mut Tools, control: &Control) -> Result<Option<Option<Vec<String>>>> {
        let Some(head) = self.heads.recognise(cells, &mut tools.shapes, control)?.filter(|head| head.is_member) else {
            return Ok(None);
        };
        if !self.puffers.contains_key(&head.least) {
            let codes = growth_codes(&head.least, tools, control)?;
            self.make_room(&head.least);
            self.puffers.insert(Arc::clone(&head.least), codes);
        }
        Ok(self.puffers.get(&head.least).cloned())
    }
}

/// All that is active in a soup, if nothing else moves or is further out. If that is one puffer, it has nothing left to
/// run into, and nothing can catch up with it.
fn lone_leader(remains: &Remains) -> Option<Cells> {
    let active: Cells = remains.active.iter().flat_map(Cells::iter).collect();
    let distance = |at: Point| at.x.abs().max(at.y.abs());
    let front = active.points().map(distance).max()?;
    let is_behind = |object: &Placed| {
        !object.cluster.track.is_moving() && object.cells_at(remains.generation).all(|cell| distance(cell.0) < front)
    };
    let (least, greatest) = active.corners();
    (distance(greatest - least) < front / 2 && remains.debris.iter().all(is_behind)).then_some(active)
}

/// The census of some cells, if their analysis finds that they grow.
fn growth_codes(cells: &Cells, tools: &mut Tools, control: &Control) -> Result<Option<Vec<String>>> {
    let analyzer = Analyzer::new().max_generations(ENGINE_GENERATIONS).control(control.clone());
    let analysis = finished(analyzer.analyze_with(&cells.to_pattern(&tools.universe)?, tools.shapes.catalog()?)?)?;
    Ok((analysis.kind == Kind::Grows).then(|| census_codes(&analysis)))
}

/// Whether a population reaches ever higher peaks, and yet falls to half of one late on. No puffer's does, and the
/// analysis would take long to give up on it.
fn replicates(populations: &[u64]) -> bool {
    let (early, late) = populations.split_at(populations.len() / 4);
    let peaks = late.iter().scan(0, |peak, &population| {
        *peak = population.max(*peak);
        Some(*peak)
    });
    let has_fallen = peaks.zip(late).skip(late.len() / 3).any(|(peak, population)| 2 * population < peak);
    has_fallen && late.iter().max().map(|peak| 2 * peak) > early.iter().max().map(|peak| 3 * peak)
}

fn class(exponent: f64) -> &'static str {
    exponent_code(exponent.max(0.1))
}

/// The class of a soup that has outgrown its budget, by its population now and at least a third earlier.
fn explosion(remains: &Remains) -> &'static str {
    let (now, looks) = (remains.generation / INTERVAL, remains.populations.len() as i64);
    let then = (now + 1 - looks).max(now / 2).max(1);
    if 3 * then > 2 * now || now < 4 {
        return "zz_EXPLOSIVE";
    }
    let population = |look: i64| remains.populations[(looks - 1 - (now - look)) as usize] as f64;
    class((population(now) / population(then)).log(now as f64 / then as f64))
}

pub(crate) fn finished(analysis: Analysis) -> Result<Analysis> {
    if analysis.stop == Stop::Done { Ok(analysis) } else { Err(Error::Stopped(analysis.stop)) }
}

/// The code of each object in an analysis's census.
pub(crate) fn census_codes(analysis: &Analysis) -> Vec<String> {
    let counts = analysis.census.iter().flat_map(|census| census.iter());
    counts.flat_map(|(code, count)| std::iter::repeat_n(code.to_owned(), count as usize)).collect()
}
