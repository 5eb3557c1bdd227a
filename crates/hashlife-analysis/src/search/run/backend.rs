//! What does the work of a search: a range of soups goes in, and a tally comes out.

use std::ops::Range;

use crate::Result;
use crate::search::source::Supplied;
use crate::search::tally::Tally;
use crate::step::Control;

/// The soups that a [`Backend`] is given.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Share<'a> {
    /// A soup's id is this followed by its number.
    pub seed: &'a str,
    /// Their numbers.
    pub soups: &'a Range<u64>,
    /// Empty unless they are supplied.
    pub patterns: &'a [Supplied],
    /// Lifespans below this are known to be beaten, and need not be worked out.
    pub floor: u64,
}

/// One thread's means to take a census. [`Searcher`](super::Searcher) is ours, and
/// [`Search::backends`](super::Search::backends) takes another.
pub trait Backend {
    /// The tally of the share, or of its first soups if a limit or an error comes first, and that error.
    fn tally(&mut self, share: Share<'_>, control: &Control) -> (Tally, Result<()>);
}
