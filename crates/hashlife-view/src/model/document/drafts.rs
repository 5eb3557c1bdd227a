//! What the user has made and could lose.

use std::io::Write;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use hashlife_core::{BigUint, Rule, Universe};
use hashlife_io::{Format, Metadata, PatternFile, Reader, Result, Writer};

use crate::model::timeline::Snapshot;

/// A pattern as the edits of one generation left it. Any later generation can be had from it, but no earlier one.
pub(crate) struct Draft {
    /// No other draft of its document has it.
    pub number: u64,
    pub generation: BigUint,
    pub metadata: Arc<Metadata>,
    pub rule: Rule,
    population: BigUint,
    cells: Mutex<DraftCells>,
    is_downloaded: AtomicBool,
}

#[derive(Clone)]
enum DraftCells {
    Open(Arc<Snapshot>),
    /// A macrocell file, which lets the universe go.
    Packed(Arc<[u8]>),
}

impl Draft {
    /// Whether a page has fetched it as a file. Only the browser knows whether that reached a disk.
    pub fn is_downloaded(&self) -> bool {
        self.is_downloaded.load(Ordering::Relaxed)
    }

    fn cells(&self) -> DraftCells {
        self.cells.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Writes it as a macrocell file.
    pub fn write(&self, mut out: impl Write) -> Result<()> {
        match self.cells() {
            DraftCells::Open(now) => Writer::new(Format::Macrocell).write(&now.file(&self.metadata), out).map(drop),
            DraftCells::Packed(bytes) => Ok(out.write_all(&bytes)?),
        }
    }

    /// With its rule's table, if it has one.
    pub fn file(&self) -> Result<PatternFile> {
        let file = match self.cells() {
            DraftCells::Open(now) => now.file(&self.metadata),
            DraftCells::Packed(bytes) => {
                Reader::new().universe(&Universe::new(self.rule.clone())?).read(&bytes[..], "the draft")?
            }
        };
        Ok(file.carrying_its_rule())
    }

    /// If that fails, it only stays larger.
    fn pack(&self) {
        let mut bytes = Vec::new();
        if matches!(self.cells(), DraftCells::Open(_)) && self.write(&mut bytes).is_ok() {
            *self.cells.lock().unwrap_or_else(PoisonError::into_inner) = DraftCells::Packed(bytes.into());
        }
    }
}

/// The drafts of all the patterns that have been open, from the oldest. An undo brings back the list as it was.
#[derive(Clone, Default)]
pub(crate) struct Drafts {
    /// Each with whether going back has taken it off its timeline.
    list: Vec<(Arc<Draft>, bool)>,
    numbers: Arc<AtomicU64>,
}

impl Drafts {
    pub fn all(&self) -> impl Iterator<Item = &Arc<Draft>> {
        self.list.iter().map(|entry| &entry.0)
    }

    /// Those on the timeline of the pattern with this metadata.
    pub fn of<'a>(&'a self, metadata: &'a Arc<Metadata>) -> impl DoubleEndedIterator<Item = &'a Arc<Draft>> {
        self.list
            .iter()
            .filter(|(draft, is_dropped)| !is_dropped && Arc::ptr_eq(&draft.metadata, metadata))
            .map(|entry| &entry.0)
    }

    /// The first and the last on the timeline of each pattern, from the latest.
    pub fn chief(&self) -> Vec<&Arc<Draft>> {
        let mut patterns = Vec::from_iter(self.all().map(|draft| &draft.metadata));
        patterns.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let ends =
            patterns.into_iter().rev().flat_map(|metadata| [self.of(metadata).next_back(), self.of(metadata).next()]);
        let mut chief = Vec::from_iter(ends.flatten());
        chief.dedup_by_key(|draft| draft.number);
        chief
    }

    /// Adds the present. It replaces the draft of the same generation, unless a change of rule has taken cells from that.
    pub(super) fn add(&mut self, now: &Snapshot, metadata: &Arc<Metadata>, is_new_rule: bool) {
        let is_outdated = |last: &&Arc<Draft>| {
            last.generation == now.generation && (!is_new_rule || last.population == now.population)
        };
        let outdated = self.of(metadata).next_back().filter(is_outdated).map(|last| last.number);
        self.list.retain(|entry| Some(entry.0.number) != outdated);
        let draft = Draft {
            number: self.numbers.fetch_add(1, Ordering::Relaxed),
            generation: now.generation.clone(),
            metadata: metadata.clone(),
            rule: now.pattern.universe().rule().clone(),
            population: now.population.clone(),
            cells: DraftCells::Open(now.clone().into()).into(),
            is_downloaded: false.into(),
        };
        self.list.extend((!now.pattern.is_empty()).then(|| (draft.into(), false)));
    }

    /// Takes those after the present off its timeline, and gives their generations.
    pub(super) fn drop_later(&mut self, now: &BigUint, metadata: &Arc<Metadata>) -> Vec<BigUint> {
        let later =
            self.list.iter_mut().filter(|(draft, _)| Arc::ptr_eq(&draft.metadata, metadata) && draft.generation > *now);
        later.filter_map(|(draft, was)| (!std::mem::replace(was, true)).then(|| draft.generation.clone())).collect()
    }

    pub(super) fn mark_downloaded(&self, now: &BigUint, metadata: &Arc<Metadata>) {
        let shown = self.of(metadata).next_back().filter(|last| last.generation == *now);
        shown.inspect(|draft| draft.is_downloaded.store(true, Ordering::Relaxed));
    }

    pub(super) fn pack(&self) {
        self.all().for_each(|draft| draft.pack());
    }
}
