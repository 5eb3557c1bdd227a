//! A clock with the thread that steps, edits and saves by it, so that drawing and keys never wait for the engine.

use std::collections::VecDeque;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use hashlife_core::{Budget, CancelToken};

use super::clock::Clock;
use super::timeline::Seek;
use crate::{Error, Result};

type Work<State, Reply> = Box<dyn FnOnce(&mut State) -> Reply + Send>;

/// Does jobs on its state in order, and replies to each. Dropping it cancels them, and waits for those that go on
/// regardless, such as a save.
pub(crate) struct Playback<State, Reply> {
    pub clock: Clock,
    jobs: Option<Sender<Work<State, Reply>>>,
    thread: Option<JoinHandle<()>>,
    /// The token of each job whose reply has yet to be taken in. The first is the job in hand.
    unanswered: VecDeque<CancelToken>,
    busy_since: Instant,
}

impl<State: 'static, Reply: 'static> Playback<State, Reply> {
    /// The state is made on the thread, since a runner cannot move between threads. A panic is replied as an error.
    pub fn start(
        clock: Clock,
        state: impl FnOnce() -> State + Send + 'static,
        reply: impl Fn(Result<Reply>) + Send + 'static,
    ) -> io::Result<Self> {
        let (jobs, inbox) = mpsc::channel::<Work<State, Reply>>();
        let thread = thread::Builder::new().name("stepper".into()).spawn(move || {
            let mut state = state();
            inbox.iter().for_each(|job| reply(guarded(|| Ok(job(&mut state)))));
        })?;
        let (jobs, thread) = (Some(jobs), Some(thread));
        Ok(Self { clock, jobs, thread, unanswered: VecDeque::new(), busy_since: Instant::now() })
    }

    /// Queues a job, which gets the budget that [`Self::cancel`] ends.
    pub fn send(&mut self, job: impl FnOnce(&mut State, Budget) -> Reply + Send + 'static) {
        if self.unanswered.is_empty() {
            self.busy_since = Instant::now();
        }
        let token = CancelToken::new();
        let budget = Budget::new().cancel_token(token.clone());
        self.unanswered.push_back(token);
        let _ = self.jobs.as_ref().map(|jobs| jobs.send(Box::new(|state| job(state, budget))));
    }

    /// To be called for each reply.
    pub fn answered(&mut self) {
        self.unanswered.pop_front();
        self.busy_since = Instant::now();
    }

    /// Gives up all jobs that have been sent.
    pub fn cancel(&self) {
        self.unanswered.iter().for_each(CancelToken::cancel);
    }

    /// Whether the job in hand has been given up.
    pub fn is_cancelled(&self) -> bool {
        self.unanswered.front().is_some_and(CancelToken::is_cancelled)
    }

    /// How long it has been at the job in hand, if it has one.
    pub fn busy_for(&self) -> Option<Duration> {
        self.unanswered.front().map(|_| self.busy_since.elapsed())
    }

    /// What the clock says is due. Steps never queue up, so a slow one only lowers the rate.
    pub fn due(&mut self) -> Option<Seek> {
        self.unanswered.is_empty().then(|| self.clock.next())?
    }
}

impl<State, Reply> Drop for Playback<State, Reply> {
    fn drop(&mut self) {
        self.unanswered.iter().for_each(CancelToken::cancel);
        self.jobs = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Turns a panic into an error, since its own message goes to a screen that the user may not see.
pub(crate) fn guarded<T>(body: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|cause| {
        let text = cause.downcast_ref::<String>().map(String::as_str).or(cause.downcast_ref::<&str>().copied());
        Err(Error::Crashed(text.unwrap_or("no message").into()))
    })
}
