use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::workers::Workers;

/// Threads for fork-join work. Clones share the threads, which end with the last clone.
///
/// Every method returns when all its work is done, and passes on a panic of any part.
#[derive(Clone)]
pub struct TaskPool {
    workers: Option<Arc<Workers>>,
}

impl TaskPool {
    /// The most threads that a pool starts.
    pub const MAX_THREADS: usize = 256;

    /// A pool of `threads` threads, the caller's included; zero means one for each processor.
    ///
    /// Where threads cannot be started, as on the web, the pool is [`inline`](Self::inline).
    pub fn new(threads: usize) -> Self {
        let threads = match threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            given => given,
        };
        let others = threads.min(Self::MAX_THREADS) - 1;
        Self { workers: (others > 0).then(|| Workers::start(others)).flatten().map(Arc::new) }
    }

    /// A pool that runs everything on the calling thread.
    pub const fn inline() -> Self {
        Self { workers: None }
    }

    /// How many threads take part in the work, the caller's included.
    pub fn threads(&self) -> usize {
        1 + self.workers.as_ref().map_or(0, |workers| workers.count())
    }

    /// Calls `work` once for each index below [`threads`](Self::threads), index 0 on this thread.
    ///
    /// The others may start late, and on a busy pool only after index 0 has returned. So members
    /// should claim their work from a shared counter, and never wait for another to arrive.
    pub fn team(&self, work: impl Fn(usize) + Sync) {
        self.run(self.threads(), &work);
    }

    /// Calls `work` for each index below `count`. Threads claim one index at a time, so each call
    /// should be worth a microsecond or more.
    pub fn for_each(&self, count: usize, work: impl Fn(usize) + Sync) {
        if count <= 1 || self.workers.is_none() {
            return (0..count).for_each(work);
        }
        let next = AtomicUsize::new(0);
        self.run(count, &|_| {
            let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            claims.take_while(|&index| index < count).for_each(&work);
        });
    }

    /// Calls `work` with each item and its index. Threads claim runs of items, so calls may be tiny.
    pub fn for_each_mut<T: Send>(&self, items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
        // Enough runs for a thread that starts late, or draws slow items, to even out.
        const RUNS_A_THREAD: usize = 16;
        let count = items.len();
        if count <= 1 || self.workers.is_none() {
            return items.iter_mut().enumerate().for_each(|(index, item)| work(index, item));
        }
        let length = count.div_ceil(self.threads() * RUNS_A_THREAD);
        let runs = Mutex::new(items.chunks_mut(length).enumerate());
        self.run(count, &|_| {
            for (run, items) in std::iter::from_fn(|| lock(&runs).next()) {
                items
                    .iter_mut()
                    .enumerate()
                    .for_each(|(index, item)| work(run * length + index, item));
            }
        });
    }

    /// Runs `here` on this thread and `anywhere` on whichever is free first.
    pub fn join<A, B: Send>(
        &self,
        here: impl FnOnce() -> A,
        anywhere: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        let Some(workers) = &self.workers else { return (here(), anywhere()) };
        let (mut here, mut first) = (Some(here), None);
        let (anywhere, second) = (Mutex::new(Some(anywhere)), Mutex::new(None));
        let claim = |_| {
            let work = lock(&anywhere).take();
            if let Some(result) = work.map(|work| work()) {
                *lock(&second) = Some(result);
            }
        };
        workers.run(1, &claim, &mut || {
            first = here.take().map(|work| work());
            claim(0);
        });
        let second = lock(&second).take();
        first.zip(second).expect("both halves have run")
    }

    /// Runs `work` on at most `most` threads.
    fn run(&self, most: usize, work: &(dyn Fn(usize) + Sync)) {
        match &self.workers {
            Some(workers) => workers.run(workers.count().min(most - 1), work, &mut || work(0)),
            None => work(0),
        }
    }
}

/// No lock here is held while the caller's code runs, so poison says nothing about the data.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One thread for each processor.
impl Default for TaskPool {
    fn default() -> Self {
        Self::new(0)
    }
}

impl fmt::Debug for TaskPool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TaskPool").field("threads", &self.threads()).finish()
    }
}
