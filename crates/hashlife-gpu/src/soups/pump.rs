//! The thread that keeps the card busy with the batches of all searchers, and hands each its results.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use hashlife_analysis::search::{Bitmaps, SieveLimits};
use rustc_hash::FxHashMap;

use super::slots::{LEAST_ROOM, OFFER_WORDS, RESULT_WORDS, Slots};
use crate::card::{Card, Pending};
use crate::shader::Logic;

/// A turn takes about this long, so that a screen on the same card goes on working.
const TURN_TIME: Duration = Duration::from_millis(10);
const MOST_CYCLES: u32 = 64;
/// A cycle has a round for each 16 generations of the mean bound, within these limits. A bound is late by a few cycles,
/// and where soups are short-lived, long cycles would make them all seem to be among the longest-lived.
const ROUNDS: [u64; 2] = [16, 64];

/// What the card has said of a batch. A soup's record is a bound on its lifespan or `u32::MAX`, and its clusters.
pub(super) struct Records {
    pub soups: Vec<(u32, Range<u32>)>,
    pub words: Vec<u32>,
}

struct Batch {
    soups: Bitmaps,
    records: Records,
    /// The soups that have yet to be reported.
    left: usize,
    reply: Sender<Records>,
}

pub(crate) struct Pump {
    pub(super) card: Arc<Card>,
    pub(super) slots: usize,
    batches: Option<Sender<Batch>>,
    is_stopped: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Pump {
    pub fn start(card: Arc<Card>, logic: &Logic, limits: SieveLimits) -> Option<Self> {
        let (slots, (batches, inbox)) = (Slots::new(Arc::clone(&card), logic, limits)?, mpsc::channel());
        let (count, is_stopped) = (slots.len(), Arc::<AtomicBool>::default());
        let (batches_by_number, waiting, turns, offer, next_number) = Default::default();
        let (cycles, room) = (1, 16 * LEAST_ROOM);
        let worker = Worker {
            batches: batches_by_number,
            waiting,
            turns,
            offer,
            next_number,
            cycles,
            most: count,
            room,
            bounds: [0, 0],
            slots,
        };
        let flag = Arc::clone(&is_stopped);
        let thread = std::thread::Builder::new().spawn(move || _ = worker.run(&inbox, &flag)).ok()?;
        Some(Self { card, slots: count, batches: Some(batches), is_stopped, thread: Some(thread) })
    }

    /// Where the records will come. If the card is lost, that is closed instead.
    pub(super) fn submit(&self, soups: Bitmaps) -> Receiver<Records> {
        let ((reply, records), left) = (mpsc::channel(), soups.starts().len());
        let batch =
            Batch { soups, records: Records { soups: vec![(u32::MAX, 0..0); left], words: Vec::new() }, left, reply };
        let _ = self.batches.as_ref().map(|batches| batches.send(batch));
        records
    }
}

impl Drop for Pump {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::Relaxed);
        self.batches = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Some soups of the batch with a number. A soup's id has that number above its own 16 bits.
type Piece = (u16, Range<usize>);

struct Worker {
    slots: Slots,
    batches: FxHashMap<u16, Batch>,
    next_number: u16,
    /// The soups that the card has yet to be offered.
    waiting: VecDeque<Piece>,
    /// The turns under way, with what each was offered.
    turns: VecDeque<(Pending, Vec<Piece>)>,
    offer: Vec<u32>,
    /// For the next turn: its cycles, the soups that it is offered, and the words for its results.
    cycles: u32,
    most: usize,
    room: usize,
    /// The sum of the bounds so far, and their number.
    bounds: [u64; 2],
}

impl Worker {
    /// It ends when it is stopped, or the card is lost.
    fn run(mut self, inbox: &Receiver<Batch>, is_stopped: &AtomicBool) -> Option<()> {
        let mut last = Instant::now();
        while !is_stopped.load(Ordering::Relaxed) {
            if self.batches.is_empty() {
                self.accept(inbox.recv().ok()?);
                last = Instant::now();
            }
            inbox.try_iter().for_each(|batch| self.accept(batch));
            // The card works on one turn while the other's results are read.
            while self.turns.len() < 2 {
                self.begin_turn();
            }
            self.end_turn()?;
            let time = std::mem::replace(&mut last, Instant::now()).elapsed();
            if time > 2 * TURN_TIME {
                self.cycles = self.cycles.div_ceil(2);
            } else if time < TURN_TIME {
                self.cycles = (self.cycles + 1).min(MOST_CYCLES);
            }
        }
        Some(())
    }

    fn accept(&mut self, batch: Batch) {
        while self.batches.contains_key(&self.next_number) {
            self.next_number = self.next_number.wrapping_add(1);
        }
        self.waiting.push_back((self.next_number, 0..batch.left));
        self.batches.insert(self.next_number, batch);
    }

    fn begin_turn(&mut self) {
        let (mut pieces, mut count, mut size) = (Vec::new(), 0, 0);
        while let Some((number, soups)) = self.waiting.pop_front() {
            let bitmaps = &self.batches[&number].soups;
            let mut piece = soups.start..soups.end.min(soups.start + self.most - count);
            while size + 2 * piece.len() + words_of(bitmaps, &piece).len() > OFFER_WORDS {
                piece.end = piece.start + piece.len() / 2;
            }
            (count, size) = (count + piece.len(), size + 2 * piece.len() + words_of(bitmaps, &piece).len());
            pieces.extend((!piece.is_empty()).then(|| (number, piece.clone())));
            if piece.end < soups.end {
                self.waiting.push_front((number, piece.end..soups.end));
                break;
            }
        }
        self.offer.clear();
        self.offer.resize(2 * count, 0);
        let mut entries = (0..).step_by(2);
        for (number, piece) in &pieces {
            let bitmaps = &self.batches[number].soups;
            let (words, place) = (words_of(bitmaps, piece), self.offer.len());
            for (soup, entry) in piece.clone().zip(&mut entries) {
                self.offer[entry] = u32::from(*number) << 16 | soup as u32;
                self.offer[entry + 1] = (place + bitmaps.starts()[soup] as usize - words.start) as u32;
            }
            self.offer.extend_from_slice(&bitmaps.words()[words]);
        }
        let rounds = (self.bounds[0] / self.bounds[1].max(1) / 16).clamp(ROUNDS[0], ROUNDS[1]) as u32;
        self.turns.push_back((self.slots.begin_turn(&self.offer, count, [self.cycles, rounds], self.room), pieces));
    }

    fn end_turn(&mut self) -> Option<()> {
        let (turn, pieces) = self.turns.pop_front()?;
        let read =
            |taken, words: &[u32]| deliver(&mut self.batches, &mut self.bounds, words).map(|()| (taken, words.len()));
        let (taken, used) = self.slots.end_turn(turn, read).ok()??;
        let mut end: usize = pieces.iter().map(|piece| piece.1.len()).sum();
        self.most = (2 * taken.min(end)).max(self.slots.len());
        self.room = (2 * used + 16 * LEAST_ROOM).max(self.room / 8 * 7).min(RESULT_WORDS);
        // What was not taken is offered again.
        for (number, soups) in pieces.into_iter().rev() {
            let left = end.saturating_sub(taken).min(soups.len());
            if left > 0 {
                self.waiting.push_front((number, soups.end - left..soups.end));
            }
            end -= soups.len();
        }
        Some(())
    }
}

/// The words of some soups.
fn words_of(bitmaps: &Bitmaps, soups: &Range<usize>) -> Range<usize> {
    let start = |soup: usize| bitmaps.starts().get(soup).map_or(bitmaps.words().len(), |&start| start as usize);
    start(soups.start)..start(soups.end)
}

/// Gives each record to its batch, and sends back the batches that are complete. `None` if the words make no sense.
fn deliver(batches: &mut FxHashMap<u16, Batch>, bounds: &mut [u64; 2], mut words: &[u32]) -> Option<()> {
    while let Some((&[id, bound, length], rest)) = words.split_first_chunk() {
        let (number, clusters);
        (number, (clusters, words)) = ((id >> 16) as u16, rest.split_at_checked(length as usize)?);
        let Batch { records, left, .. } = batches.get_mut(&number)?;
        let start = records.words.len() as u32;
        *records.soups.get_mut(id as usize & 0xffff)? = (bound, start..start + length);
        records.words.extend_from_slice(clusters);
        *left -= 1;
        if bound != u32::MAX {
            *bounds = [bounds[0] + u64::from(bound), bounds[1] + 1];
        }
        if *left == 0 {
            let batch = batches.remove(&number)?;
            let _ = batch.reply.send(batch.records);
        }
    }
    Some(())
}
