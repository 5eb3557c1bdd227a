//! A universe's threads, which start on first use, and again in a process that has been forked.

use std::sync::{Arc, Mutex};
use std::{mem, process};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::base::lock;

#[derive(Default)]
pub(super) struct Pool(Mutex<Option<Started>>);

struct Started {
    process: u32,
    threads: Option<Arc<ThreadPool>>,
}

impl Pool {
    /// At most `threads`, and no more than the cores that we may use. `None` if that is one, or the system refuses.
    pub fn get(&self, threads: usize) -> Option<Arc<ThreadPool>> {
        let mut started = lock(&self.0);
        started.take_if(|started| started.process != process::id());
        let start = || {
            let count = Some(threads.min(cores())).filter(|&count| count > 1);
            let threads = count.and_then(|count| ThreadPoolBuilder::new().num_threads(count).build().ok());
            Started { process: process::id(), threads: threads.map(Arc::new) }
        };
        started.get_or_insert_with(start).threads.clone()
    }
}

impl Drop for Started {
    fn drop(&mut self) {
        // A forked child has none of the threads, and waking them could wait for a lock that one held.
        if self.process != process::id() {
            mem::forget(self.threads.take());
        }
    }
}

pub(super) fn cores() -> usize {
    // The crate's own tests need more threads than a small machine has cores.
    if cfg!(test) { 8 } else { std::thread::available_parallelism().map_or(1, usize::from) }
}
