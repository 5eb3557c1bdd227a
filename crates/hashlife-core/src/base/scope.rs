//! Hands a budget to the operations on patterns, which as methods of values have no argument for one.

use std::cell::Cell;

use super::{Budget, Error, Result};

/// What the operations inside one call of [`Budget::apply`] or [`interruptible`] obey.
struct Scope {
    budget: Budget,
    should_stop: Option<Box<dyn FnMut() -> bool>>,
}

thread_local! {
    /// Empty outside those calls.
    static SCOPE: Cell<Option<Box<Scope>>> = const { Cell::new(None) };
}

/// Puts a scope back, after a panic too.
struct Restore(Option<Box<Scope>>);

impl Drop for Restore {
    fn drop(&mut self) {
        SCOPE.set(self.0.take());
    }
}

impl Budget {
    /// Runs `work`, during which this thread's operations on patterns obey this budget in place of any other.
    /// A [`Runner`](crate::Runner) has a budget of its own.
    pub fn apply<T>(&self, work: impl FnOnce() -> T) -> T {
        let _outer = Restore(SCOPE.replace(Some(Box::new(Scope { budget: self.clone(), should_stop: None }))));
        work()
    }

    /// The budget of the innermost [`Self::apply`] on this thread. Outside one, it has no limit.
    pub fn current() -> Self {
        let scope = Restore(SCOPE.take());
        scope.0.as_ref().map_or_else(Self::new, |scope| scope.budget.clone())
    }
}

/// [`Budget::apply`] with a test of your own: operations on patterns ask `should_stop` every so often, and fail with
/// [`Error::Interrupted`] if it says so. It is called while the universe is locked, and must be quick.
///
/// ```
/// use hashlife_core::{Error, Rule, Universe, interruptible};
///
/// let cell = Universe::new(Rule::default())?.pattern([(0, 0)])?;
/// assert_eq!(interruptible(|| true, || cell.grow(1000)), Err(Error::Interrupted));
/// assert_eq!(interruptible(|| true, || cell.advance(1000)), Err(Error::Interrupted));
/// # Ok::<(), Error>(())
/// ```
pub fn interruptible<T>(should_stop: impl FnMut() -> bool + 'static, work: impl FnOnce() -> T) -> T {
    let scope = Scope { budget: Budget::current(), should_stop: Some(Box::new(should_stop)) };
    let _outer = Restore(SCOPE.replace(Some(Box::new(scope))));
    work()
}

/// Runs `work`, which must finish whatever the caller's budget says.
pub(crate) fn unlimited<T>(work: impl FnOnce() -> T) -> T {
    let _outer = Restore(SCOPE.take());
    work()
}

/// Runs `work`, which takes over the caller's budget and test.
pub(crate) fn hand_over<T>(work: impl FnOnce(&Budget, Option<&mut dyn FnMut() -> bool>) -> T) -> T {
    match &mut Restore(SCOPE.take()).0 {
        Some(scope) => work(&scope.budget, scope.should_stop.as_mut().map(|test| &mut **test as _)),
        None => work(&Budget::new(), None),
    }
}

/// Says whether the operation under way may go on.
pub(crate) fn check() -> Result<()> {
    let mut scope = Restore(SCOPE.take());
    let Some(scope) = &mut scope.0 else { return Ok(()) };
    if scope.should_stop.as_mut().is_some_and(|should_stop| should_stop()) {
        return Err(Error::Interrupted);
    }
    scope.budget.check()
}
