//! A timeline with a name and a selection, whose every change can be undone.

mod drafts;
mod memory;

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;

use hashlife_core::{BigUint, Budget, Device, Pattern, Rect, Reservation, Result, Rule, Stop};
use hashlife_io::{Metadata, PatternFile};

use super::edit::{Edit, Selection};
use super::record::Record;
use super::timeline::{Bookmark, Seek, Snapshot, Timeline, Watcher};
use crate::numbers::short;
pub(crate) use drafts::{Draft, Drafts};
pub(crate) use memory::universe_share;

const MOST_UNDOS: usize = 1000;

/// Changes that follow one another under the same name are undone together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gesture {
    Run,
    Back,
    Drag(u64),
}

/// All that an undo brings back besides the timeline.
#[derive(Clone)]
struct DocumentState {
    /// Each file that is opened has its own, so this also tells files apart.
    metadata: Arc<Metadata>,
    selection: Option<Selection>,
    drafts: Drafts,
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
    pub record: Record,
    pub drafts: Drafts,
}

pub(crate) struct Document {
    timeline: Timeline,
    state: DocumentState,
    undos: VecDeque<(Bookmark, DocumentState)>,
    redos: Vec<(Bookmark, DocumentState)>,
    /// The redos that the drag in hand has put an end to, in case it is retracted.
    displaced: Vec<(Bookmark, DocumentState)>,
    gesture: Option<Gesture>,
    memory: u64,
    set_aside: Option<Reservation>,
    device: Option<Arc<dyn Device>>,
    /// What the user has yet to be told.
    pub notes: Vec<String>,
}

impl Document {
    pub fn new(now: Snapshot, metadata: Arc<Metadata>, memory: u64) -> Self {
        Self {
            timeline: Timeline::new(now),
            state: DocumentState { metadata, selection: None, drafts: Drafts::default() },
            undos: VecDeque::new(),
            redos: Vec::new(),
            displaced: Vec::new(),
            gesture: None,
            memory,
            set_aside: None,
            device: None,
            notes: Vec::new(),
        }
    }

    pub fn on_device(self, device: Option<Arc<dyn Device>>) -> Self {
        Self { device, ..self }
    }

    pub fn now(&self) -> &Snapshot {
        self.timeline.now()
    }

    pub fn file(&self) -> PatternFile {
        self.now().file(&self.state.metadata)
    }

    pub fn summary(&self) -> Summary {
        Summary {
            now: self.now().clone(),
            start: self.timeline.start.generation.clone(),
            metadata: self.state.metadata.clone(),
            selection: self.selection().cloned(),
            can_undo: !self.undos.is_empty(),
            can_redo: !self.redos.is_empty(),
            record: self.timeline.record.clone(),
            drafts: self.state.drafts.clone(),
        }
    }

    pub fn mark_downloaded(&self) {
        self.state.drafts.mark_downloaded(&self.now().generation, &self.state.metadata);
    }

    pub fn selection(&self) -> Option<&Rect> {
        self.state.selection.as_ref().map(|selection| &selection.rect)
    }

    /// Whatever was floating comes to rest.
    pub fn select(&mut self, rect: Option<Rect>) {
        self.state.selection = rect.map(Selection::new);
    }

    /// The selected cells, or without a selection all of them.
    pub fn selected(&self) -> Result<Pattern> {
        let pattern = &self.now().pattern;
        self.state.selection.as_ref().map_or_else(|| Ok(pattern.clone()), |selection| selection.cells(pattern))
    }

    /// Moves along the timeline.
    pub fn seek(&mut self, seek: &Seek, budget: &Budget, watcher: &impl Watcher) -> Result<()> {
        let before = self.bookmark();
        self.timeline.device.clone_from(&self.device);
        let mut result = self.timeline.seek(seek, budget, watcher);
        while result.as_ref().is_err_and(|error| error.stop() == Some(Stop::MemoryLimit)) && self.forget_a_universe() {
            self.share_memory()?;
            result = self.timeline.seek(seek, budget, watcher);
        }
        let now = self.now().generation.clone();
        if now > before.0.now.generation {
            self.remember(before, Some(Gesture::Run));
        } else if now < before.0.now.generation {
            let dropped = self.state.drafts.drop_later(&now, &self.state.metadata);
            self.remember(before, dropped.is_empty().then_some(Gesture::Back));
            self.notes.extend(dropped.first().map(|first| {
                let more = if dropped.len() > 1 { " and later" } else { "" };
                format!("going back dropped the edits of generation {}{more}; Undo brings them back", short(first))
            }));
        }
        result
    }

    pub fn edit(&mut self, edit: Edit, gesture: Option<Gesture>) -> Result<()> {
        let (pattern, selection) = edit.apply(self.now(), self.state.selection.as_ref(), |rule| self.scratch(rule))?;
        if pattern != self.now().pattern {
            self.remember(self.bookmark(), gesture);
            self.timeline.edit(pattern);
            self.state.drafts.add(self.timeline.now(), &self.state.metadata, false);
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
            self.state.drafts.add(self.timeline.now(), &self.state.metadata, true);
        }
        Ok(())
    }

    /// Takes up another pattern, whose universe has no more than [`Self::make_room`] gave.
    pub fn open(&mut self, file: PatternFile) -> Result<()> {
        let pattern = self.lodge(&file.pattern, file.pattern.universe().rule().clone())?;
        let state =
            DocumentState { metadata: file.metadata.into(), selection: None, drafts: self.state.drafts.clone() };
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
            let displaced = mem::take(&mut self.displaced);
            self.undo()?;
            self.redos = displaced;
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
        self.displaced.clear();
        (mem::replace(&mut self.timeline, bookmark.into()).bookmark(), mem::replace(&mut self.state, state))
    }

    fn remember(&mut self, before: (Bookmark, DocumentState), gesture: Option<Gesture>) {
        if mem::replace(&mut self.gesture, gesture) != gesture || gesture.is_none() {
            self.displaced = mem::take(&mut self.redos);
            self.displaced.retain(|_| matches!(gesture, Some(Gesture::Drag(_))));
            self.undos.push_back(before);
            self.undos.drain(..self.undos.len().saturating_sub(MOST_UNDOS));
        }
    }

    fn restart(&mut self, now: Snapshot, state: DocumentState) -> Result<()> {
        self.remember(self.bookmark(), None);
        state.drafts.pack();
        (self.timeline, self.state) = (Timeline::new(now), state);
        self.share_memory()
    }
}
