//! The soups on the card: their memory, their programs, and one turn of work on them.

use std::fmt::Write;
use std::sync::Arc;

use hashlife_analysis::search::{AshShape, SieveLimits};
use hashlife_core::Result;
use wgpu::{Buffer, ComputePipeline};

use crate::card::{Bindings, Card, Kind, Pending};
use crate::shader::{Logic, constants, unrolled};

/// The tiles along each side of a slot, and the words in one.
const SIDE: u32 = 24;
const TILE_WORDS: u64 = 24;
/// A workgroup steps this many soups, with at most so many tiles in a round.
const GROUP: u32 = 32;
const MOST_TASKS: u32 = 512;
/// The words for the clusters of one soup.
const MOST_FOUND: u32 = 500;
/// The words of a `Soup` in `common.wgsl`.
const SOUP_WORDS: u32 = (23 + 3 * SIDE).next_multiple_of(4) + 4 * SIDE + MOST_FOUND.next_multiple_of(4);
/// The tiles of trails that one cycle has room for, for each slot.
const TRAILS: u64 = 32;
/// An older soup is left to the processor.
const MOST_ROUNDS: u64 = 6000;
/// Under a lower limit on the population, cells are counted. Otherwise each filled tile is taken to be full.
const ROOMY: u64 = 100_000;

/// The words of new soups, and of results, that one turn has room for.
pub(super) const OFFER_WORDS: usize = 1 << 21;
pub(super) const RESULT_WORDS: usize = 1 << 21;
/// The least room in which any soup can be reported.
pub(super) const LEAST_ROOM: usize = 3 + MOST_FOUND as usize;
const HEADER_WORDS: usize = 4;

pub(super) struct Slots {
    pub card: Arc<Card>,
    groups: u32,
    limits: [u32; 2],
    task: Buffer,
    offer: Buffer,
    results: Buffer,
    /// Two turns may be under way.
    mailboxes: [Buffer; 2],
    bindings: Bindings,
    programs: [ComputePipeline; 3],
}

impl Slots {
    /// As many as suit the card and fit in it.
    pub fn new(card: Arc<Card>, logic: &Logic, limits: SieveLimits) -> Option<Self> {
        let most = match card.kind {
            Kind::Discrete => 528,
            Kind::Integrated => 64,
            Kind::Software => 4,
        };
        let (groups, [tiles, soups, staged]) = (0..4).map(|halvings| most >> halvings).find_map(|groups: u32| {
            let slots = u64::from(groups * GROUP);
            let [tiles, soups, staged] = [u64::from(SIDE * SIDE) * TILE_WORDS, SOUP_WORDS.into(), TRAILS * TILE_WORDS];
            (groups > 0).then_some(())?;
            Some((groups, [card.storage(slots * tiles)?, card.storage(slots * soups)?, card.storage(slots * staged)?]))
        })?;
        let words = (HEADER_WORDS + RESULT_WORDS) as u64;
        let (task, offer, results) = (card.parameters(5)?, card.storage(OFFER_WORDS as u64)?, card.storage(words)?);
        let mailboxes = [card.mailbox(words)?, card.mailbox(words)?];
        let bindings = card.bind(&[&task, &tiles, &soups, &offer, &results, &staged]);
        let common = common_source(logic, limits.population < ROOMY);
        let program = |entry, source: &str| card.program(&(common.clone() + &unrolled(source)), entry, &bindings).ok();
        let programs = [
            program("look", include_str!("look.wgsl"))?,
            program(
                "harvest",
                concat!(include_str!("census.wgsl"), include_str!("period.wgsl"), include_str!("harvest.wgsl")),
            )?,
            program("advance", include_str!("advance.wgsl"))?,
        ];
        let limits = [(limits.generations / 4).min(MOST_ROUNDS), limits.population.min(i32::MAX as u64)]
            .map(|limit| limit as u32);
        Some(Self { card, groups, limits, task, offer, results, mailboxes, bindings, programs })
    }

    pub fn len(&self) -> usize {
        (self.groups * GROUP) as usize
    }

    /// Hands in some cycles of at most so many rounds. `offer` has `count` new soups, and the results may fill `room` words.
    pub fn begin_turn(&mut self, offer: &[u32], count: usize, [cycles, rounds]: [u32; 2], room: usize) -> Pending {
        self.card.write(&self.task, 0, &[count as u32, room as u32, rounds, self.limits[0], self.limits[1]]);
        self.card.write(&self.offer, 0, offer);
        let mut encoder = self.card.encoder();
        encoder.clear_buffer(&self.results, 0, Some(4 * HEADER_WORDS as u64));
        let (mut dispatches, [look, harvest, advance]) = (self.bindings.dispatches(&mut encoder), &self.programs);
        for _ in 0..cycles {
            dispatches.run(look, self.groups * GROUP);
            dispatches.run(harvest, self.groups * GROUP);
            dispatches.run(advance, self.groups);
        }
        drop(dispatches);
        self.mailboxes.swap(0, 1);
        self.card.request(encoder, &self.results, HEADER_WORDS + room, &self.mailboxes[0])
    }

    /// Waits for a turn. `read` gets the number of soups that were asked for, and the words of the results.
    pub fn end_turn<T>(&self, turn: Pending, read: impl FnOnce(usize, &[u32]) -> T) -> Result<T> {
        self.card.fetch(turn, |words| {
            let (header, results) = words.split_at(HEADER_WORDS);
            read(header[0] as usize, &results[..results.len().min(header[3] as usize)])
        })
    }
}

fn common_source(logic: &Logic, counts_cells: bool) -> String {
    let constants = constants(&[
        ("SIDE", SIDE),
        ("GROUP", GROUP),
        ("THREADS", 128),
        ("MOST_TASKS", MOST_TASKS),
        ("MOST_FOUND", MOST_FOUND),
        ("LONGEST_PERIOD", AshShape::LONGEST_PERIOD),
        ("COUNTS_CELLS", counts_cells.into()),
        // A cycle has at most about this many passes of tiles in each workgroup.
        ("WORK", 14_000),
        // The empty diagonals of tiles that part a fleet from the rest.
        ("GAP", 3),
    ]);
    constants + &logic.source + &unrolled(include_str!("common.wgsl")) + &step_window(logic)
}

/// The function that reads a tile with four cells all round, and runs it for a round.
fn step_window(logic: &Logic) -> String {
    let mut text = String::from("fn step_window(tile: u32) -> Window {\n");
    let mut line = |line: String| writeln!(text, "{line}").expect("a string takes any text");
    for i in 0..8 {
        let at = match i {
            0 => format!("tile - {}u", 6 * SIDE - 5),
            7 => format!("tile + {}u", 6 * SIDE),
            _ => format!("tile + {}u", i - 1),
        };
        line(format!("let now{i} = tiles[{at}] | (tiles[{at} - 6u] >> vec4(24u)) | (tiles[{at} + 6u] << vec4(24u));"));
        (0..4).for_each(|j| line(format!("let r0_{} = now{i}[{j}];", 4 * i + j)));
    }
    // The cells drift a bit to the left in each generation, since a card does left shifts beside the gates.
    for g in 0..4 {
        let phase = logic.phase(g);
        for y in g..32 - g {
            line(format!("let s{g}_{y} = signals_{phase}(r{g}_{y} << 2u, r{g}_{y} << 1u, r{g}_{y});"));
        }
        for y in g + 1..31 - g {
            line(format!("let r{}_{y} = next_{phase}(s{g}_{}, s{g}_{y}, s{g}_{});", g + 1, y - 1, y + 1));
        }
    }
    let rows =
        |g: usize, y: usize| format!("(vec4(r{g}_{y}, r{g}_{}, r{g}_{}, r{g}_{}) >> vec4({g}u))", y + 1, y + 2, y + 3);
    let tile = |vector: &dyn Fn(usize) -> String| Vec::from_iter((4..28).step_by(4).map(vector)).join(", ");
    let (next, trail) = (tile(&|y| rows(4, y)), tile(&|y| Vec::from_iter((0..=4).map(|g| rows(g, y))).join(" | ")));
    text + &format!(
        "return Window(array(now0, now1, now2, now3, now4, now5, now6, now7), Tile({next}), Tile({trail}));\n}}\n"
    )
}
