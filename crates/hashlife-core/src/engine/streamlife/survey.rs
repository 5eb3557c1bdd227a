//! The recursion that finds the [`Lanes`] of squares.
//!
//! A square's lanes are the result of a memo about it, and the store's notes keep the latest at hand. Most squares are
//! pure in no direction because of one part, and then nothing else of them is looked at.

use super::LANES;
use super::lanes::{Lanes, OfSheets};
use crate::base::Level;
use crate::engine::hashlife::{Blocked, Context, Extension, Stage, Task, Worker};
use crate::kernel::Sheets;
use crate::store::{Id, Notes, Roots, View, grown};

/// Stands for the lanes of a square that is pure in no direction.
pub(super) const IMPURE: Id = Id::label(0);

/// Marks the memos of lanes.
const LANES_LABEL: Id = Id::label(0);

/// The columns and rows of a node's nine squares, in the order of a frame's slots.
const NINE: [(u32, u32); 9] = [(0, 0), (2, 0), (0, 2), (2, 2), (1, 0), (0, 1), (1, 1), (2, 1), (1, 2)];

/// Squares whose lanes a frame wants.
#[derive(Default)]
pub(super) struct LaneQuery {
    pub(super) squares: Vec<Id>,
    /// For each square a leaf, [`IMPURE`] or [`Id::UNKNOWN`].
    lanes: Vec<Id>,
    /// The squares whose lanes the frame's slots will bring.
    asked: Vec<u16>,
    /// Where the squares are the layers of pairs, each pair's place in the batch.
    pub(super) pairs: Vec<u16>,
    /// The batch's results, while their form is being decided.
    pub(super) results: Vec<Id>,
}

/// What the notes say of a square, or of its children.
#[inline(always)]
fn noted(view: View<'_>, notes: Notes<'_>, square: Id) -> Id {
    let lanes = notes.get(square);
    if lanes == Id::UNKNOWN && view.quad(square).iter().fold(false, |any, &child| any | (notes.get(child) == IMPURE)) {
        notes.put(square, IMPURE);
        return IMPURE;
    }
    lanes
}

impl LaneQuery {
    /// Starts on some squares with what is noted of them.
    #[inline(always)]
    pub(super) fn start(&mut self, task: &Task<'_>, squares: &[Id]) {
        let notes = task.store.notes();
        self.asked.clear();
        self.squares.clear();
        self.squares.extend_from_slice(squares);
        self.lanes.clear();
        self.lanes.extend(squares.iter().map(|&square| notes.get(square)));
    }

    /// Sees to it that the lanes of all squares at `places` will be known, unless one is impure.
    #[inline(always)]
    pub(super) fn want<const N: usize>(&mut self, task: &Task<'_>, places: [usize; N]) {
        let has = |lanes: Id| places.iter().fold(false, |any, &at| any | (self.lanes[at] == lanes));
        if has(IMPURE) | !has(Id::UNKNOWN) {
            return;
        }
        let (notes, asked) = (task.store.notes(), self.asked.len());
        for at in places {
            if self.lanes[at] == Id::UNKNOWN {
                self.lanes[at] = noted(task.view, notes, self.squares[at]);
                match self.lanes[at] {
                    IMPURE => return self.asked.truncate(asked),
                    Id::UNKNOWN => self.asked.push(at as u16),
                    _ => {}
                }
            }
        }
    }

    /// Takes the lanes that were asked for.
    #[inline(always)]
    pub(super) fn receive(&mut self, task: &Task<'_>, slots: &[Id]) {
        let notes = task.store.notes();
        for (&at, &leaf) in self.asked.iter().zip(slots) {
            let lanes = if Lanes::is_impure(task.view.leaf(leaf)) { IMPURE } else { leaf };
            self.lanes[usize::from(at)] = lanes;
            notes.put(self.squares[usize::from(at)], lanes);
        }
    }

    /// Drops the pairs whose layers are not apart. Ships that are alone go to the layer for their direction.
    pub(super) fn keep_apart(&mut self, task: &Task<'_>) {
        let mut kept = 0;
        for (at, &[a, b]) in self.lanes.as_chunks().0.iter().enumerate() {
            if a == IMPURE || b == IMPURE {
                continue;
            }
            let (a_lanes, b_lanes) = (task.view.leaf(a), task.view.leaf(b));
            if a.is_empty() || b.is_empty() || Lanes::read(a_lanes).are_apart(&Lanes::read(b_lanes)) {
                let swaps =
                    (b.is_empty() && Lanes::is_forward(a_lanes)) || (a.is_empty() && !Lanes::is_forward(b_lanes));
                let layers = self.squares.as_chunks_mut().0;
                layers[kept] = [layers[at][usize::from(swaps)], layers[at][usize::from(!swaps)]];
                (self.pairs[kept], kept) = (self.pairs[at], kept + 1);
            }
        }
        self.pairs.truncate(kept);
        self.squares.truncate(2 * kept);
    }
}

impl Extension for LaneQuery {
    #[inline(always)]
    fn turn<const SHARED: bool>(worker: &mut Worker<Self>, task: &mut Context<'_, SHARED>) -> Result<(), Blocked> {
        if worker.frames[worker.depth - 1].op == LANES { worker.lanes_turn(task) } else { worker.pair_turn(task) }
    }

    fn add_roots(&self, roots: &mut Roots) {
        roots.keep(self.squares.iter().chain(&self.lanes).chain(&self.results).copied());
    }

    fn clear(&mut self) {
        self.results.clear();
        self.squares.clear();
        self.lanes.clear();
    }
}

impl Worker<LaneQuery> {
    /// Asks for the lanes that the top frame's survey wants of squares of `level`, before it goes on at `stage`.
    #[inline(always)]
    pub(super) fn request_lanes<const SHARED: bool>(
        &mut self,
        task: &mut Context<'_, SHARED>,
        level: Level,
        stage: Stage,
    ) {
        let frame = &mut self.frames[self.depth - 1];
        let LaneQuery { squares, asked, .. } = &frame.extension;
        frame.stage = stage;
        if !asked.is_empty() {
            for (key, &at) in self.keys.resize(asked.len()).iter_mut().zip(asked) {
                *key = Task::memo_key(squares[usize::from(at)], LANES_LABEL);
            }
            self.quads.clear();
            self.request(task, LANES, level, stage);
        }
    }

    /// The nine squares overlap by more than their margins, so a node is pure where all of them are.
    pub(super) fn lanes_turn<const SHARED: bool>(&mut self, task: &mut Context<'_, SHARED>) -> Result<(), Blocked> {
        let frame = &self.frames[self.depth - 1];
        let batch = if frame.stage == Stage::START { self.next_batch(task) } else { frame.batch().len() };
        if frame.stage == Stage::START && frame.level > task.base {
            task.room(14 * batch, 0)?;
            self.begin_on(task, batch, true);
            self.survey_nine(task);
            return Ok(());
        }
        task.room(0, batch)?;
        if frame.level == task.base {
            self.begin_on(task, batch, true);
            self.quads.as_flattened().iter().for_each(|&leaf| task.view.prefetch_leaf(leaf));
            let (leaves, boards) =
                (grown(&mut self.cells, 32 * batch).as_chunks_mut().0, grown(&mut self.boards, 2 * Sheets::COUNT));
            let (view, quads, sheets) = (task.view, &self.quads, &mut self.sheets);
            task.kernel.instruction_set().run(OfSheets { view, quads, sheets, boards, leaves });
        } else {
            self.join_nine(task, batch);
        }
        task.interner.leaves(&self.cells[..32 * batch], self.results.resize(batch));
        self.finish_batch(task);
        Ok(())
    }

    fn survey_nine<const SHARED: bool>(&mut self, task: &mut Context<'_, SHARED>) {
        let (notes, batch) = (task.store.notes(), self.quads.len());
        // A node with an impure child needs no further squares. Its place in `results` remembers that.
        for (quad, first) in self.quads.iter_mut().zip(&mut **self.results.resize(batch)) {
            let is_impure = quad.iter().any(|&child| noted(task.view, notes, child) == IMPURE);
            (*quad, *first) = if is_impure { ([Id::EMPTY; 4], IMPURE) } else { (*quad, Id::EMPTY) };
        }
        self.list_five(task);
        self.list_to_slots(task);
        let frame = &mut self.frames[self.depth - 1];
        frame.extension.start(task, &frame.slots);
        for (node, &first) in self.results.iter().enumerate() {
            if first == IMPURE {
                frame.extension.lanes[4 * node] = IMPURE;
            } else {
                frame.extension.want(task, places_of_nine(node, batch));
            }
        }
        let level = frame.level - 1;
        self.request_lanes(task, level, Stage::HAS_NINE);
    }

    /// Puts in `cells` the lanes that each node's nine squares add up to.
    fn join_nine(&mut self, task: &Task<'_>, batch: usize) {
        let frame = &mut self.frames[self.depth - 1];
        frame.extension.receive(task, &frame.slots);
        let quarter = if frame.level < 11 { 1 << (frame.level - 2) } else { 0 };
        for (node, leaf) in grown(&mut self.cells, 32 * batch).as_chunks_mut().0.iter_mut().enumerate() {
            let (parts, mut lanes) =
                (places_of_nine(node, batch).map(|at| frame.extension.lanes[at]), Lanes::default());
            if parts.contains(&IMPURE) {
                lanes = Lanes::NONE;
            } else {
                for (part, (x, y)) in parts.into_iter().zip(NINE).filter(|(part, _)| !part.is_empty()) {
                    lanes.include(&Lanes::read(task.view.leaf(part)), x * quarter, y * quarter);
                }
            }
            lanes.write(leaf);
        }
        frame.extension.clear();
    }
}

/// The slots hold four squares of each node, and then five of each.
#[inline(always)]
fn places_of_nine(node: usize, batch: usize) -> [usize; 9] {
    std::array::from_fn(|at| if at < 4 { 4 * node + at } else { 4 * batch + 5 * node + at - 4 })
}
