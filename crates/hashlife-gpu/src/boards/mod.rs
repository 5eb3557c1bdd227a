//! Grids of one size, in which every cell is computed in every generation.

mod layout;

use std::ops::Range;
use std::sync::Arc;

use hashlife_core::{Budget, CellCount, DeviceBoards, Reservation, Result, Rule};
use wgpu::{Buffer, CommandEncoder, ComputePipeline};

use crate::card::{Bindings, Card, Kind, ROW_OF_GROUPS};
use crate::shader::{Logic, constants};
use layout::{DEPTH, Layout};

const THREADS: u32 = 64;
/// A thread steps this many rows, or as few as the second if the card would otherwise have too few threads.
const BANDS: [u32; 2] = [128, 32];
const LEAST_THREADS: u64 = 1 << 16;
/// The rows of strips that a workgroup counts.
const COUNTED: u32 = 2048;
/// The words that go to or from the card at a time, unless one row or one count of all boards needs more.
const EXCHANGED: u64 = 1 << 20;
const COUNT_WORDS: usize = 6;
/// A card that shares the computer's memory is too slow to take more words through a pass in one short dispatch.
const MOST_SHARED: u64 = 1 << 26;
/// The passes that are handed in together. The card works on them while the next are written down.
const PASSES: u32 = 32;

pub(crate) struct Boards {
    card: Arc<Card>,
    logic: Arc<Logic>,
    layout: Layout,
    count: u32,
    band: u32,
    /// The generations in a long pass, which are fewer on a grid whose margin does not last for more.
    depth: u32,
    has_walls: bool,
    margin_words: u32,
    task: Buffer,
    exchange: Buffer,
    mailbox: Buffer,
    /// The first reads the cells as they are now, and the second as they are after a pass.
    bindings: [Bindings; 2],
    /// Those that have been needed, by their entry point, generations and phase.
    programs: Vec<((&'static str, u32, usize), ComputePipeline)>,
    _memory: Reservation,
}

/// Work that is being written down.
struct Work {
    encoder: CommandEncoder,
    passes: u32,
}

impl Boards {
    /// `None` if they do not fit.
    pub fn new(card: Arc<Card>, logic: Arc<Logic>, rule: &Rule, count: usize, budget: &Budget) -> Option<Self> {
        let (layout, count, grid) = (Layout::new(rule)?, u32::try_from(count).ok()?, rule.grid());
        let words = layout.words().checked_mul(count.into())? + 8;
        let exchanged = EXCHANGED.max(layout.width.div_ceil(16).into()).max(1 + u64::from(count) * COUNT_WORDS as u64);
        let shared = if card.kind == Kind::Discrete { 0 } else { words };
        if shared > MOST_SHARED {
            return None;
        }
        let memory = budget.reserve(usize::try_from((shared + exchanged).checked_mul(8)?).ok()?).ok()?;
        let cells = [card.storage(words)?, card.storage(words)?];
        let depth = if grid.wraps() && grid.reach(rule.is_isotropic()) < DEPTH.into() { 1 } else { DEPTH };
        let (edges, margin_words) = if grid.wraps() { layout.edges(rule, depth) } else { Default::default() };
        let table = card.storage(4 * edges.len() as u64)?;
        card.write(&table, 0, edges.as_flattened());
        let (task, exchange, mailbox) = (card.parameters(10)?, card.storage(exchanged)?, card.mailbox(exchanged)?);
        let bindings = [0, 1].map(|now| card.bind(&[&task, &cells[now], &cells[1 - now], &table, &exchange]));
        let rows = u64::from(layout.strips) * u64::from(layout.height) * u64::from(count);
        let band = 1 << (rows / LEAST_THREADS).clamp(BANDS[1].into(), BANDS[0].into()).ilog2();
        Some(Self {
            card,
            logic,
            layout,
            count,
            band,
            depth,
            has_walls: !grid.wraps(),
            margin_words,
            task,
            exchange,
            mailbox,
            bindings,
            programs: Vec::new(),
            _memory: memory,
        })
    }

    /// Begins work on some columns and rows.
    fn begin(&self, columns: Range<u32>, rows: Range<u32>) -> Work {
        let Layout { width, height, strips } = self.layout;
        let fixed = [width, height, strips, self.count, self.band, self.margin_words];
        self.card.write(
            &self.task,
            0,
            &[&fixed[..], &[rows.start, rows.len() as u32, columns.start, columns.end]].concat(),
        );
        Work { encoder: self.card.encoder(), passes: 0 }
    }

    /// Waits for the work, and reads the first words that are exchanged.
    fn finish<T>(&self, work: Work, words: usize, read: impl FnOnce(&[u32]) -> T) -> Result<T> {
        self.card.fetch(self.card.request(work.encoder, &self.exchange, words, &self.mailbox), read)
    }

    /// An entry point. That of a pass is for some generations from an even or an odd one.
    fn program(&mut self, entry: &'static str, generations: u32, odd: bool) -> Result<ComputePipeline> {
        let key = (entry, generations, self.logic.phase(odd.into()));
        if let Some(known) = self.programs.iter().find(|known| known.0 == key) {
            return Ok(known.1.clone());
        }
        let source = constants(&[("ROW_OF_GROUPS", ROW_OF_GROUPS), ("COUNTED", COUNTED)]) + include_str!("common.wgsl");
        let source = match entry {
            "sweep" => source + &pass_source(&self.logic, generations, odd, self.has_walls),
            "join" => source + include_str!("edges.wgsl"),
            _ => source + include_str!("access.wgsl"),
        };
        let program = self.card.program(&source, entry, &self.bindings[0])?;
        self.programs.push((key, program.clone()));
        Ok(program)
    }

    /// Adds a dispatch of a program that does not depend on the rule.
    fn run(&mut self, work: &mut Work, entry: &'static str, groups: u32) -> Result<()> {
        let program = self.program(entry, 0, false)?;
        self.bindings[0].dispatches(&mut work.encoder).run(&program, groups);
        Ok(())
    }

    /// Adds the passes for some generations.
    fn step(&mut self, work: &mut Work, odd: &mut bool, mut generations: u64) -> Result<()> {
        let threads = self.count * self.layout.strips * self.layout.height.div_ceil(self.band);
        while generations > 0 {
            let length = if generations >= self.depth.into() { self.depth } else { 1 };
            let sweep = self.program("sweep", length, *odd)?;
            let join = (self.margin_words > 0).then(|| self.program("join", 0, false)).transpose()?;
            let mut dispatches = self.bindings[0].dispatches(&mut work.encoder);
            join.iter().for_each(|join| dispatches.run(join, (self.count * self.margin_words).div_ceil(THREADS)));
            dispatches.run(&sweep, threads.div_ceil(THREADS));
            drop(dispatches);
            self.bindings.swap(0, 1);
            (generations, *odd, work.passes) =
                (generations - u64::from(length), *odd != (length % 2 == 1), work.passes + 1);
            if work.passes.is_multiple_of(PASSES) {
                self.card.submit(std::mem::replace(&mut work.encoder, self.card.encoder()));
            }
        }
        Ok(())
    }

    /// The 32-bit words in a plain row, and the rows that can be exchanged at a time.
    fn plain_rows(&self) -> (usize, usize) {
        let words = 2 * self.layout.width.div_ceil(64) as usize;
        (words, self.exchange.size() as usize / 4 / words)
    }
}

impl DeviceBoards for Boards {
    fn name(&self) -> &str {
        &self.card.name
    }

    fn write(&mut self, first: usize, rows: &[u64]) -> Result<()> {
        let (words, most) = self.plain_rows();
        for (first, rows) in (first..).step_by(most).zip(bytemuck::cast_slice(rows).chunks(most * words)) {
            let (first, count) = (first as u32, (rows.len() / words) as u32);
            let mut work = self.begin(0..0, first..first + count);
            self.card.write(&self.exchange, 0, rows);
            self.run(&mut work, "load", (count * self.layout.strips).div_ceil(THREADS))?;
            self.finish(work, 1, |_| ())?;
        }
        Ok(())
    }

    fn read(&mut self, rows: Range<usize>) -> Result<Vec<u64>> {
        let (words, most) = self.plain_rows();
        let mut cells = vec![0; rows.len() * words / 2];
        for (first, part) in rows.step_by(most).zip(bytemuck::cast_slice_mut(&mut cells).chunks_mut(most * words)) {
            let mut work = self.begin(0..0, first as u32..(first + part.len() / words) as u32);
            self.run(&mut work, "unload", (part.len() as u32).div_ceil(THREADS))?;
            self.finish(work, part.len(), |words| part.copy_from_slice(words))?;
        }
        Ok(cells)
    }

    fn advance(&mut self, mut odd: bool, generations: u64) -> Result<()> {
        let mut work = self.begin(0..0, 0..0);
        self.step(&mut work, &mut odd, generations)?;
        self.finish(work, 1, |_| ())
    }

    fn count(&mut self, mut odd: bool, gaps: &[u64], [columns, rows]: &[Range<u32>; 2]) -> Result<Vec<CellCount>> {
        let (each, mut counts) = (self.count as usize * COUNT_WORDS, Vec::new());
        let groups = self.count * (rows.len() as u32 * self.layout.strips).div_ceil(COUNTED);
        for gaps in gaps.chunks((self.exchange.size() as usize / 4 - 1) / each) {
            let (mut work, words) = (self.begin(columns.clone(), rows.clone()), 1 + gaps.len() * each);
            work.encoder.clear_buffer(&self.exchange, 0, Some(4 * words as u64));
            for &gap in gaps {
                self.step(&mut work, &mut odd, gap)?;
                self.run(&mut work, "count", groups)?;
                self.run(&mut work, "finish_count", 1)?;
            }
            self.finish(work, words, |words| counts.extend(words[1..].as_chunks().0.iter().map(cell_count)))?;
        }
        Ok(counts)
    }
}

fn cell_count(&[low, high, west, east, north, south]: &[u32; COUNT_WORDS]) -> CellCount {
    let population = u64::from(high) << 32 | u64::from(low);
    CellCount { population, bounds: (population > 0).then_some([!west..east, !north..south]) }
}

/// `pass.wgsl`, with a stage for each generation. Stage g takes a row as `v`, and leaves there the row above it, a
/// generation later. It keeps the signals of the last two rows that it took.
fn pass_source(logic: &Logic, generations: u32, odd: bool, has_walls: bool) -> String {
    let stages = || (0..generations).map(|g| (g, logic.phase(g as usize + usize::from(odd))));
    let state = stages().map(|(g, phase)| format!("var s{g}_0 = Signals_{phase}(); var s{g}_1 = Signals_{phase}();\n"));
    let mut source = include_str!("pass.wgsl").replace("STATE", &state.collect::<String>());
    for (older, newer) in [(0, 1), (1, 0)] {
        let stage = |(g, phase)| {
            format!(
                "{{ let s = signals_{phase}(Word(v.w << 1u, v.xyz), v, Word(v.yzw, v.x >> 1u));\n\
                 v = walled(next_{phase}(s{g}_{older}, s{g}_{newer}, s), columns, y - {g}u - 1u); s{g}_{older} = s; }}\n"
            )
        };
        source = source.replace(&format!("STAGES_{older}"), &stages().map(stage).collect::<String>());
    }
    constants(&[("GENERATIONS", generations), ("HAS_WALLS", has_walls.into())]) + &logic.source + &source
}
