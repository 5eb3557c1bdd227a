//! A timeline with a name and a selection, whose every change can be undone.

mod memory;

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hashlife_core::{BigUint, Budget, Pattern, Rect, Reservation, Result, Rule, Stop};
use hashlife_io::{Metadata, PatternFile};

use super::edit::{Edit, Selection};
use super::timeline::{Bookmark, Seek, Snapshot, Timeline, Watcher};
pub(crate) use memory::universe_share;

const MOST_UNDOS: usize = 1000;

/// Changes that follow one another under the same name are undone together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gesture {
    Run,
    Drag(u64),
}

/// The pattern as its last edit left it. Any later generation can be had from it, which is not so the other way round.
pub(crate) struct Draft {
    pub now: Snapshot,
    pub metadata: Arc<Metadata>,
    is_saved: AtomicBool,
}

/// All that an undo brings back besides the timeline.
#[derive(Clone)]
struct DocumentState {
    /// Each file that is opened has its own, so this also tells files apart.
    metadata: Arc<Metadata>,
    selection: Option<Selection>,
    draft: Option<Arc<Draft>>,
}

/// How a document stands.
#[derive(Clone)]
pub(crate) struct Summary {
    pub now: Snapshot,
    pub start: BigUint,
    pub metadata: Arc<Metadata>,
    pub selection: Option<Rect>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub is_edited: bool,
    /// The edits that are in no file: of this pattern, and of those that were open before it.
    pub unsaved: Vec<Arc<Draft>>,
}

pub(crate) struct Document {
    timeline: Timeline,
    state: DocumentState,
    undos: VecDeque<(Bookmark, DocumentState)>,
    redos: Vec<(Bookmark, DocumentState)>,
    gesture: Option<Gesture>,
    memory: u64,
    set_aside: Option<Reservation>,
    /// Whether some of the history has been given up for memory since this was last taken.
    pub has_forgotten: bool,
}

impl Document {
    pub fn new(now: Snapshot, metadata: Arc<Metadata>, memory: u64) -> Self {
        Self {
            timeline: Timeline::new(now),
            state: DocumentState { metadata, selection: None, draft: None },
            undos: VecDeque::new(),
            redos: Vec::new(),
            gesture: None,
            memory,
            set_aside: None,
            has_forgotten: false,
        }
    }

    pub fn now(&self) -> &Snapshot {
        self.timeline.now()
    }

    pub fn file(&self) -> PatternFile {
        self.now().file(&self.state.metadata)
    }

    pub fn summary(&self) -> Summary {
        let mut states = Vec::from_iter([&self.state].into_iter().chain(self.undos.iter().rev().map(|undo| &undo.1)));
        states.dedup_by(|earlier, later| Arc::ptr_eq(&earlier.metadata, &later.metadata));
        let unsaved = |state: &DocumentState| {
            let draft = state.draft.as_ref().filter(|draft| !draft.is_saved.load(Ordering::Relaxed))?;
            (!draft.now.pattern.is_empty()).then(|| draft.clone())
        };
        Summary {
            now: self.now().clone(),
            start: self.timeline.start.generation.clone(),
            metadata: self.state.metadata.clone(),
            selection: self.selection().cloned(),
            can_undo: !self.undos.is_empty(),
            can_redo: !self.redos.is_empty(),
            is_edited: unsaved(&self.state).is_some(),
            unsaved: states.into_iter().filter_map(unsaved).collect(),
        }
    }

    pub fn mark_saved(&self) {
        self.state.draft.iter().for_each(|draft| draft.is_saved.store(true, Ordering::Relaxed));
    }

    pub fn selection(&self) -> Option<&Rect> {
        self.state.selection.as_ref().map(|selection| &selection.rect)
    }

    pub fn select(&mut self, rect: Option<Rect>) {
        if rect.as_ref() != self.selection() {
            self.state.selection = rect.map(Selection::new);
        }
    }

    /// The selected cells, or without a selection all of them.
    pub fn selected(&self) -> Result<Pattern> {
        let pattern = &self.now().pattern;
        self.state.selection.as_ref().map_or_else(|| Ok(pattern.clone()), |selection| selection.cells(pattern))
    }

    /// Moves along the timeline.
    pub fn seek(&mut self, seek: &Seek, budget: &Budget, watcher: &impl Watcher) -> Result<()> {
        let before = self.bookmark();
        let mut result = self.timeline.seek(seek, budget, watcher);
        while result.as_ref().is_err_and(|error| error.stop() == Some(Stop::MemoryLimit)) && self.forget_a_universe() {
            self.share_memory()?;
            result = self.timeline.seek(seek, budget, watcher);
        }
        if before.0.now.generation != self.now().generation {
            self.remember(before, Some(Gesture::Run));
        }
        result
    }

    pub fn edit(&mut self, edit: Edit, gesture: Option<Gesture>) -> Result<()> {
        let (pattern, selection) = edit.apply(self.now(), self.state.selection.as_ref(), |rule| self.scratch(rule))?;
        if pattern != self.now().pattern {
            self.remember(self.bookmark(), gesture);
            self.timeline.edit(pattern);
            self.draft();
        }
        self.state.selection = selection;
        Ok(())
    }

    /// Gives the cells another rule, from this generation on.
    pub fn set_rule(&mut self, rule: Rule) -> Result<()> {
        if rule != *self.now().pattern.universe().rule() {
            self.make_room();
            let (pattern, generation) = (self.now().pattern.clone(), self.now().generation.clone());
            let now = Snapshot::new(self.lodge(&pattern, rule)?.at_generation(&generation), generation);
            let selection = self.selection().filter(|_| !now.pattern.universe().rule().grid().is_bounded());
            self.restart(
                now,
                DocumentState { selection: selection.cloned().map(Selection::new), ..self.state.clone() },
            )?;
            self.draft();
        }
        Ok(())
    }

    /// Takes up another pattern, whose universe has no more than [`Self::make_room`] gave.
    pub fn open(&mut self, file: PatternFile) -> Result<()> {
        let pattern = self.lodge(&file.pattern, file.pattern.universe().rule().clone())?;
        let state = DocumentState { metadata: file.metadata.into(), selection: None, draft: None };
        self.restart(Snapshot::new(pattern.at_generation(&file.generation), file.generation), state)
    }

    pub fn undo(&mut self) -> Result<()> {
        let Some(earlier) = self.undos.pop_back() else { return Ok(()) };
        let later = self.swap(earlier);
        self.redos.push(later);
        self.share_memory()
    }

    /// Undoes a gesture for good, if it made the last change.
    pub fn retract(&mut self, gesture: Gesture) -> Result<()> {
        if self.gesture == Some(gesture) {
            self.undo()?;
            self.redos.clear();
        }
        Ok(())
    }

    pub fn redo(&mut self) -> Result<()> {
        let Some(later) = self.redos.pop() else { return Ok(()) };
        let earlier = self.swap(later);
        self.undos.push_back(earlier);
        self.share_memory()
    }

    fn bookmark(&self) -> (Bookmark, DocumentState) {
        (self.timeline.bookmark(), self.state.clone())
    }

    fn swap(&mut self, (bookmark, state): (Bookmark, DocumentState)) -> (Bookmark, DocumentState) {
        self.gesture = None;
        (mem::replace(&mut self.timeline, bookmark.into()).bookmark(), mem::replace(&mut self.state, state))
    }

    fn remember(&mut self, before: (Bookmark, DocumentState), gesture: Option<Gesture>) {
        self.redos.clear();
        if mem::replace(&mut self.gesture, gesture) != gesture || gesture.is_none() {
            self.undos.push_back(before);
            self.undos.drain(..self.undos.len().saturating_sub(MOST_UNDOS));
        }
    }

    fn restart(&mut self, now: Snapshot, state: DocumentState) -> Result<()> {
        self.remember(self.bookmark(), None);
        (self.timeline, self.state) = (Timeline::new(now), state);
        self.share_memory()
    }

    fn draft(&mut self) {
        let (now, metadata) = (self.now().clone(), self.state.metadata.clone());
        self.state.draft = Some(Arc::new(Draft { now, metadata, is_saved: false.into() }));
    }
}
