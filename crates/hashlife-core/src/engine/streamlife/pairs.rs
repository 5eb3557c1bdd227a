//! The recursion on pairs.
//!
//! A batch first hands those of its pairs that are apart to the plain recursion. The others take the same three steps
//! as plain nodes do, with split pairs opened on the way. In the end, results that are apart are split.

use super::PAIR;
use super::ships::StepMerged;
use super::survey::{IMPURE, LaneQuery};
use super::weave::{child_keys, is_split, split_key};
use crate::engine::hashlife::{Blocked, Context, Extension, Op, Stage, Task, Worker, overlapping};
use crate::kernel::Sheets;
use crate::store::{Id, List, Quad, grown};

/// The most pairs that take a full step together, and a short one. In that, each may need a hundred new entries.
const FULL_BATCH: usize = 128;
const SHORT_BATCH: usize = 16;

const HAS_LANES: Stage = Stage(Stage::FIRST_FREE);
const HAS_APART: Stage = Stage(Stage::FIRST_FREE + 1);
/// What is left of the batch is not apart.
const TANGLED: Stage = Stage(Stage::FIRST_FREE + 2);
const HAS_RESULT_LANES: Stage = Stage(Stage::FIRST_FREE + 3);

impl Worker<LaneQuery> {
    pub(super) fn pair_turn<const SHARED: bool>(&mut self, task: &mut Context<'_, SHARED>) -> Result<(), Blocked> {
        let frame = &self.frames[self.depth - 1];
        let (level, batch) = (frame.level, frame.batch().len());
        match frame.stage {
            Stage::START => {
                let next = self.next_batch(task).min(if task.is_full(level) { FULL_BATCH } else { SHORT_BATCH });
                task.room(4 * next, 0)?;
                self.begin(task, next);
                // At the base, stepping two layers together costs less than finding their lanes.
                if level > task.base && self.survey_layers(task) {
                    self.request_lanes(task, level, HAS_LANES);
                } else {
                    self.step_tangled(task)?;
                }
            }
            HAS_LANES => {
                task.room(2 * batch, 0)?;
                self.request_apart(task);
            }
            HAS_APART => {
                task.room(batch, 0)?;
                self.finish_apart(task);
            }
            TANGLED => {
                self.begin(task, 0);
                self.step_tangled(task)?;
            }
            Stage::HAS_NINE => {
                task.room(8 * batch, 0)?;
                self.request_four(task, PAIR);
            }
            Stage::HAS_FOUR => {
                task.room(5 * batch, 0)?;
                self.join_four(task);
                self.survey_results(task);
            }
            HAS_RESULT_LANES => {
                task.room(batch, 0)?;
                self.split_results(task);
            }
            _ => unreachable!("the root's frame is a plain one"),
        }
        Ok(())
    }

    /// Starts a survey of both layers of those pairs in `quads` that may be apart, and says whether there are any.
    #[inline(always)]
    fn survey_layers<const SHARED: bool>(&mut self, task: &mut Context<'_, SHARED>) -> bool {
        let (view, notes, survey) = (task.view, task.store.notes(), &mut self.frames[self.depth - 1].extension);
        self.quads.iter().flatten().for_each(|&child| view.prefetch_node(child));
        survey.pairs.clear();
        let keys = self.keys.resize(2 * self.quads.len()).as_chunks_mut().0;
        for (at, key) in self.quads.iter().enumerate() {
            let layers = if is_split(key) {
                [view.quad(key[0]), view.quad(key[1])]
            } else {
                let children = key.map(|child| view.quad(child));
                if !(0..4).fold(true, |all, at| all & (is_split(&children[at]) | key[at].is_empty())) {
                    continue;
                }
                layers_of(children)
            };
            keys[survey.pairs.len()] = layers;
            if *key != [Id::EMPTY; 4]
                && !layers.iter().flatten().fold(false, |any, &child| any | (notes.get(child) == IMPURE))
            {
                survey.pairs.push(at as u16);
            }
        }
        let count = survey.pairs.len();
        if count == 0 {
            return false;
        }
        self.keys.resize(2 * count);
        self.keys_to_results(task);
        let survey = &mut self.frames[self.depth - 1].extension;
        survey.start(task, &self.results);
        (0..count).for_each(|pair| survey.want(task, [2 * pair, 2 * pair + 1]));
        true
    }

    /// Moves the pairs that are apart to the front of the batch, and asks for their layers' plain results.
    fn request_apart<const SHARED: bool>(&mut self, task: &mut Context<'_, SHARED>) {
        let frame = &mut self.frames[self.depth - 1];
        frame.extension.receive(task, &frame.slots);
        frame.extension.keep_apart(task);
        for front in 0..frame.extension.pairs.len() {
            let at = frame.extension.pairs[front].into();
            frame.batch_mut().swap(front, at);
        }
        let (level, squares) = (frame.level, &frame.extension.squares);
        self.results.resize(squares.len()).copy_from_slice(squares);
        frame.extension.clear();
        self.quads.clear();
        if self.results.is_empty() {
            return frame.stage = TANGLED;
        } else if task.is_full(level) {
            self.quads.extend_from_slice(self.results.fours());
            self.keys.clear();
        } else {
            Task::memo_keys(&self.results, task.label, &mut self.keys);
        }
        self.request(task, Op::PLAIN, level, HAS_APART);
    }

    fn finish_apart<const SHARED: bool>(&mut self, task: &mut Context<'_, SHARED>) {
        let frame = &mut self.frames[self.depth - 1];
        split_keys(&frame.slots[..2 * frame.extension.pairs.len()], &mut self.keys);
        frame.stage = TANGLED;
        self.keys_to_results(task);
        self.finish_batch(task);
    }

    /// Puts the nodes for `keys` in `results`.
    #[inline(always)]
    fn keys_to_results<const SHARED: bool>(&mut self, task: &mut Context<'_, SHARED>) {
        task.interner.nodes(self.keys.fours(), self.results.resize(self.keys.len()).fours_mut());
    }

    /// Takes the first step for the batch, whose keys are in `quads`.
    #[inline(always)]
    fn step_tangled<const SHARED: bool>(&mut self, task: &mut Context<'_, SHARED>) -> Result<(), Blocked> {
        let frame = &mut self.frames[self.depth - 1];
        let (level, batch) = (frame.level, self.quads.len());
        frame.stage = TANGLED;
        if level == task.base {
            task.room(5 * batch, 2 * batch)?;
            self.open(task);
            self.step_merged(task);
            return Ok(());
        }
        let is_full = task.is_full(level);
        task.room(
            if is_full { 25 * batch } else { 93 * batch },
            if is_full || level > task.base + 1 { 0 } else { 18 * batch },
        )?;
        self.open(task);
        // The pairs' children wait in the slots while their own children are found.
        let slots = self.frames[self.depth - 1].slots.resize(4 * batch);
        slots.copy_from_slice(self.quads.as_flattened());
        self.quads.clear();
        self.quads.extend(slots.iter().map(|&child| task.view.quad(child)));
        self.open(task);
        if is_full {
            let keys = self.keys.resize(5 * batch).as_chunks_mut().0;
            keys.iter_mut().zip(self.quads.as_chunks().0).for_each(|(keys, children)| *keys = overlapping(children));
            self.quads.clear();
            self.quads.extend_from_slice(self.frames[self.depth - 1].slots.fours());
            self.request(task, PAIR, level - 1, Stage::HAS_NINE);
        } else {
            self.make_nine_pair_centres(task);
            self.frames[self.depth - 1].stage = Stage::HAS_NINE;
        }
        Ok(())
    }

    /// Replaces the keys of split pairs in `quads` by the pairs' children.
    #[inline(always)]
    fn open<const SHARED: bool>(&mut self, task: &mut Context<'_, SHARED>) {
        let (view, places, mut count) = (task.view, grown(&mut self.places, self.quads.len()), 0);
        for (at, key) in self.quads.iter().enumerate() {
            places[count] = at as u16;
            count += usize::from(is_split(key));
        }
        if count == 0 {
            return;
        }
        let keys = self.keys.resize(4 * count).fours_mut();
        for (keys, &at) in keys.iter_mut().zip(&*places) {
            let [first, second, ..] = self.quads[usize::from(at)];
            *keys = child_keys(view, [first, second]);
        }
        let children = self.results.resize(4 * count).fours_mut();
        task.interner.nodes(keys, children);
        places.iter().zip(children).for_each(|(&at, children)| self.quads[usize::from(at)] = *children);
    }

    /// Fills the slots as [`Self::make_nine_centres`] does, from each pair's grandchildren in `quads`.
    fn make_nine_pair_centres<const SHARED: bool>(&mut self, task: &mut Context<'_, SHARED>) {
        let (view, batch) = (task.view, self.quads.len() / 4);
        let mut squares = self.quads.clone();
        if self.frames[self.depth - 1].level == task.base + 1 {
            squares.extend(self.quads.as_chunks().0.iter().flat_map(overlapping));
            let (layout, cells) = (view.layout(), grown(&mut self.cells, 64 * squares.len()));
            for (at, centre) in cells.chunks_exact_mut(32).enumerate() {
                layout.window(squares[at / 2].map(|pair| view.leaf(view.quad(pair)[at % 2])), 16, 16, centre);
            }
            self.list_leaf_pairs(task, squares.len());
        } else {
            // Only the sixteen grandchildren are opened. Each of the nine is then listed by their places among those.
            self.quads.clear();
            self.quads.extend(squares.iter().flatten().map(|&pair| view.quad(pair)));
            self.open(task);
            let (corners, others) = self.keys.resize(9 * batch).split_at_mut(4 * batch);
            let lists = corners.as_chunks_mut().0.iter_mut().zip(others.as_chunks_mut().0);
            for ((corners, others), sixteen) in lists.zip(self.quads.as_chunks::<16>().0) {
                let centre = |places: [usize; 4]| -> Quad { std::array::from_fn(|at| sixteen[places[at]][3 - at]) };
                *corners = [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11], [12, 13, 14, 15]].map(centre);
                *others = [[1, 4, 3, 6], [2, 3, 8, 9], [3, 6, 9, 12], [6, 7, 12, 13], [9, 12, 11, 14]].map(centre);
            }
        }
        let slots = self.frames[self.depth - 1].slots.resize(9 * batch);
        task.interner.nodes(self.keys.fours(), slots.fours_mut());
    }

    /// Lists the keys of the `count` split pairs whose leaves lie in `cells`.
    #[inline(always)]
    fn list_leaf_pairs<const SHARED: bool>(&mut self, task: &mut Context<'_, SHARED>, count: usize) {
        task.interner.leaves(&self.cells[..64 * count], self.results.resize(2 * count));
        split_keys(&self.results, &mut self.keys);
    }

    fn step_merged<const SHARED: bool>(&mut self, task: &mut Context<'_, SHARED>) {
        let (view, batch) = (task.view, self.quads.len());
        self.quads.as_flattened().iter().for_each(|&pair| view.prefetch_node(pair));
        let pairs = self.keys.resize(2 * batch).as_chunks_mut().0;
        for (layers, quad) in pairs.iter_mut().zip(&self.quads) {
            *layers = layers_of(quad.map(|pair| view.quad(pair)));
            layers.as_flattened().iter().for_each(|&leaf| view.prefetch_leaf(leaf));
        }
        let (leaves, starts) =
            (grown(&mut self.cells, 64 * batch).as_chunks_mut().0, grown(&mut self.boards, Sheets::COUNT));
        let (generations, sheets) = (task.base_generations, &mut self.sheets);
        task.kernel.instruction_set().run(StepMerged { view, pairs, generations, sheets, starts, leaves });
        self.list_leaf_pairs(task, batch);
        self.keys_to_results(task);
        self.counts.kernels += batch as u64;
        self.finish_batch(task);
    }

    /// Gives the batch its woven `results` in the form that is noted of them, or asks for the lanes that decide it.
    fn survey_results<const SHARED: bool>(&mut self, task: &mut Context<'_, SHARED>) {
        let (frame, notes) = (&mut self.frames[self.depth - 1], task.store.notes());
        self.quads.clear();
        let mut is_noted = true;
        for (result, &key) in self.results.iter_mut().zip(frame.slots.fours()) {
            let noted = notes.get(*result);
            self.quads.push(if noted == Id::UNKNOWN { key } else { [Id::EMPTY; 4] });
            is_noted &= noted != Id::UNKNOWN;
            *result = if noted == Id::UNKNOWN { *result } else { noted };
        }
        if is_noted {
            return self.finish_batch(task);
        }
        let level = frame.level - 1;
        frame.extension.results.extend_from_slice(&self.results);
        if self.survey_layers(task) {
            self.request_lanes(task, level, HAS_RESULT_LANES);
        } else {
            self.results.iter().for_each(|&result| notes.put(result, result));
            self.frames[self.depth - 1].extension.clear();
            self.finish_batch(task);
        }
    }

    fn split_results<const SHARED: bool>(&mut self, task: &mut Context<'_, SHARED>) {
        let frame = &mut self.frames[self.depth - 1];
        frame.extension.receive(task, &frame.slots);
        frame.extension.keep_apart(task);
        split_keys(&frame.extension.squares, &mut self.keys);
        self.keys_to_results(task);
        let (survey, notes) = (&mut self.frames[self.depth - 1].extension, task.store.notes());
        for (&at, &split) in survey.pairs.iter().zip(&*self.results) {
            notes.put(std::mem::replace(&mut survey.results[usize::from(at)], split), split);
        }
        survey.results.iter().for_each(|&result| notes.put(result, result));
        self.results.resize(survey.results.len()).copy_from_slice(&survey.results);
        survey.clear();
        self.finish_batch(task);
    }
}

/// The keys of a pair's two layers, from those of its children, which are split.
#[inline(always)]
fn layers_of(children: [Quad; 4]) -> [Quad; 2] {
    [children.map(|child| child[0]), children.map(|child| child[1])]
}

/// Fills `keys` with a split pair's key for each two layers.
#[inline(always)]
fn split_keys(layers: &[Id], keys: &mut List<Quad>) {
    let pairs = layers.as_chunks().0;
    keys.resize(pairs.len()).iter_mut().zip(pairs).for_each(|(key, &layers)| *key = split_key(layers));
}
