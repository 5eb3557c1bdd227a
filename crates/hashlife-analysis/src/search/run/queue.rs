//! Shares out the soups that a ledger lacks among the threads of a search.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use hashlife_core::Stop;

use super::ledger::DigestCheck;
use super::plan::Patterns;
use crate::search::source::Supplied;
use crate::step::Control;
use crate::{Error, Result};

pub(crate) const FIRST_RANGE: u64 = 16;
pub(crate) const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// A share of supplied patterns is closed at this size, or after this time, so that a slow stream is saved too.
const SHARE_BYTES: usize = 3 << 20;
const SHARE_TIME: Duration = Duration::from_millis(500);
/// The patterns that are taken from a stream before any thread wants them.
const READ_AHEAD: usize = 256;

pub(crate) enum Queue {
    Numbers { ranges: VecDeque<Range<u64>>, threads: u64 },
    Supplied(Feed),
}

impl Queue {
    /// At most `most` soups, with their patterns if they are supplied.
    pub fn take(&mut self, most: u64, control: &Control) -> Result<Option<(Range<u64>, Vec<Supplied>)>> {
        let (ranges, threads) = match self {
            Self::Numbers { ranges, threads } => (ranges, *threads),
            Self::Supplied(feed) => return feed.take(most, control),
        };
        control.poll(None)?;
        // Ranges shrink towards the end, so that the threads finish together.
        let share = ranges.iter().map(|range| range.end - range.start).sum::<u64>() / (2 * threads - 1);
        let Some(range) = ranges.pop_front() else { return Ok(None) };
        let end = range.end.min(range.start.saturating_add(most.min(share.max(most / 64).max(1))));
        if end < range.end {
            ranges.push_front(end..range.end);
        }
        Ok(Some((range.start..end, Vec::new())))
    }
}

/// The numbered patterns of a stream that a ledger lacks.
pub(crate) struct Feed {
    patterns: Receiver<Result<(u64, Supplied)>>,
    /// What came next but could not join the last share.
    ahead: Option<Result<(u64, Supplied)>>,
}

impl Feed {
    pub fn start(patterns: Patterns, mut check: DigestCheck) -> Result<Self> {
        let (sender, receiver) = mpsc::sync_channel(READ_AHEAD);
        let feed = move || {
            let (mut soup, hung_up) = (0, |_| Error::Stopped(Stop::Cancelled));
            let outcome = patterns.into_iter().try_for_each(|pattern| {
                let pattern = pattern?;
                soup += 1;
                if check.has(soup - 1, &pattern)? {
                    Ok(())
                } else {
                    sender.send(Ok((soup - 1, pattern))).map_err(hung_up)
                }
            });
            if let Err(error) = outcome.and_then(|()| check.end(soup)) {
                let _ = sender.send(Err(error));
            }
        };
        std::thread::Builder::new().spawn(feed).map_err(|_| Error::Stopped(Stop::MemoryLimit))?;
        Ok(Self { patterns: receiver, ahead: None })
    }

    fn take(&mut self, most: u64, control: &Control) -> Result<Option<(Range<u64>, Vec<Supplied>)>> {
        let (mut soups, mut patterns, mut bytes, started) = (0..0, Vec::new(), 0, Instant::now());
        while soups.end - soups.start < most
            && bytes < SHARE_BYTES
            && (patterns.is_empty() || started.elapsed() < SHARE_TIME)
        {
            match self.ahead.take().map_or_else(|| self.patterns.recv_timeout(POLL_INTERVAL), Ok) {
                Ok(Ok((soup, pattern))) if patterns.is_empty() || soup == soups.end => {
                    soups = if patterns.is_empty() { soup } else { soups.start }..soup + 1;
                    bytes += pattern.bytes();
                    patterns.push(pattern);
                }
                Ok(Err(error)) if patterns.is_empty() => return Err(error),
                Ok(next) => {
                    self.ahead = Some(next);
                    break;
                }
                Err(RecvTimeoutError::Timeout) => control.poll(None)?,
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        if patterns.is_empty() { Ok(None) } else { control.poll(None).map(|()| Some((soups, patterns))) }
    }
}
