//! Soup searches. `common.wgsl` says how the card runs soups, and `census.wgsl` how it lists their ash.

mod slots;

mod pump;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use ahash::AHashMap;
use hashlife_analysis::search::{AshShape, Bitmaps, Sieve, Sifted, SoupAsh};
use hashlife_core::Result;

pub(crate) use pump::Pump;
use pump::Records;

/// The soups that are under way for each slot. A batch is back only when its slowest soup is.
const DEPTH: usize = 32;
/// The bits of a cluster before its rows.
const HEADER_BITS: usize = 14;
/// How far a cluster moves in a round, by its way.
const SHIFTS: [[i8; 2]; 9] = [[1, 1], [-1, 1], [1, -1], [-1, -1], [2, 0], [-2, 0], [0, 2], [0, -2], [0, 0]];

/// One searcher's line to the pump.
pub(crate) struct Line {
    pump: Arc<Pump>,
    batches: VecDeque<Receiver<Records>>,
}

impl Line {
    pub fn new(pump: Arc<Pump>) -> Self {
        Self { pump, batches: VecDeque::new() }
    }
}

impl Sieve for Line {
    fn name(&self) -> &str {
        &self.pump.card.name
    }

    fn appetite(&self) -> usize {
        DEPTH * self.pump.slots / Arc::strong_count(&self.pump)
    }

    fn submit(&mut self, soups: Bitmaps) {
        self.batches.push_back(self.pump.submit(soups));
    }

    fn receive(&mut self, wait: Duration) -> Result<Option<Sifted>> {
        match self.batches.front().map(|batch| batch.recv_timeout(wait)) {
            None | Some(Err(RecvTimeoutError::Timeout)) => Ok(None),
            Some(outcome) => {
                self.batches.pop_front();
                let sifted = outcome.ok().as_ref().and_then(sift);
                sifted.map(Some).ok_or_else(|| self.pump.card.lose("its results made no sense"))
            }
        }
    }

    fn clear(&mut self) {
        self.batches.clear();
    }
}

/// Reads the clusters as `note` in `census.wgsl` writes them. `None` if they make no sense.
fn sift(records: &Records) -> Option<Sifted> {
    let (mut sifted, mut small, mut large) = (Sifted::default(), AHashMap::new(), AHashMap::new());
    for (bound, words) in &records.soups {
        let (mut words, first) =
            (&records.words[words.start as usize..words.end as usize], sifted.clusters.len() as u32);
        while let Some(&header) = words.first() {
            let [width, height] = [0, 5].map(|shift| (header >> shift & 31) as usize + 1);
            let (cluster, new);
            ((cluster, words), new) =
                (words.split_at_checked((HEADER_BITS + width * height).div_ceil(32))?, sifted.shapes.len() as u32);
            // Nearly all are one word, which is quicker to look up by itself.
            let shape = *if cluster.len() == 1 {
                small.entry(header).or_insert(new)
            } else {
                large.entry(cluster).or_insert(new)
            };
            if shape == new {
                let bit = |at: usize| cluster[at / 32] >> (at % 32) & 1;
                let rows =
                    (0..height).map(|y| (0..width).map(|x| bit(HEADER_BITS + y * width + x) << x).sum()).collect();
                sifted.shapes.push(AshShape { rows, shift: *SHIFTS.get((header >> 10 & 15) as usize)? });
            }
            sifted.clusters.push(shape);
        }
        let clusters = first..sifted.clusters.len() as u32;
        sifted.soups.push((*bound != u32::MAX).then_some(SoupAsh { bound: *bound, clusters }));
    }
    Some(sifted)
}
