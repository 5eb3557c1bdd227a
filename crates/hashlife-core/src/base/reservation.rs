//! Memory outside the store that counts against a universe's limit.

use std::fmt;
use std::sync::Arc;

use super::{Error, Result};

/// A memory limit that parts can be borrowed from.
pub(crate) trait Lender: Send + Sync {
    /// Takes `bytes` if they are free as things stand.
    fn try_lend(&self, bytes: usize) -> bool;
    /// Takes `bytes`, giving up memos if need be.
    fn lend(&self, bytes: usize) -> Result<()>;
    fn repay(&self, bytes: usize);
    fn in_use(&self) -> u64;

    /// The error for what does not fit.
    fn refusal(&self) -> Error;
}

/// A part of a universe's memory limit that is set aside for the caller's own tables, until it is dropped.
#[must_use]
pub struct Reservation {
    lender: Option<Arc<dyn Lender>>,
    bytes: usize,
}

impl Reservation {
    pub(super) fn new(lender: Option<Arc<dyn Lender>>) -> Self {
        Self { lender, bytes: 0 }
    }

    /// Changes how much is set aside. After an error it is as before.
    pub fn resize(&mut self, bytes: usize) -> Result<()> {
        match (&self.lender, bytes.checked_sub(self.bytes)) {
            (None, _) | (_, Some(0)) => {}
            (Some(lender), Some(more)) => lender.lend(more)?,
            (Some(lender), None) => lender.repay(self.bytes - bytes),
        }
        self.bytes = bytes;
        Ok(())
    }

    /// Sets at least `bytes` aside. It grows in strides, so a loop can call it for each entry of a table.
    #[inline]
    pub fn cover(&mut self, bytes: usize) -> Result<()> {
        if bytes <= self.bytes { Ok(()) } else { self.grow(bytes) }
    }

    /// [`Self::cover`] for the holder of the store's writer, who cannot wait for memos to be given up.
    pub(crate) fn cover_at_once(&mut self, bytes: usize) -> Result<()> {
        match &self.lender {
            Some(lender) if bytes > self.bytes && !lender.try_lend(bytes - self.bytes) => return Err(lender.refusal()),
            _ => self.bytes = self.bytes.max(bytes),
        }
        Ok(())
    }

    #[cold]
    fn grow(&mut self, bytes: usize) -> Result<()> {
        let ample = bytes.saturating_add(bytes / 8 + 4096);
        if self.lender.as_ref().is_none_or(|lender| lender.try_lend(ample - self.bytes)) {
            self.bytes = ample;
            return Ok(());
        }
        self.resize(bytes)
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if let Some(lender) = self.lender.as_ref().filter(|_| self.bytes > 0) {
            lender.repay(self.bytes);
        }
    }
}

impl fmt::Debug for Reservation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reservation").field("bytes", &self.bytes).finish_non_exhaustive()
    }
}
