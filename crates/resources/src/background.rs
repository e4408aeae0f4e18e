//! Threads for work that may wait on a disk. They are apart from an app's pool, whose every thread
//! a frame waits for.

use std::collections::VecDeque;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

type Job = Box<dyn FnOnce() + Send>;

/// Threads start when there is work and end when there is none.
#[derive(Clone, Default)]
pub(crate) struct Background(Arc<Mutex<Queue>>);

#[derive(Default)]
struct Queue {
    jobs: VecDeque<Job>,
    threads: usize,
}

impl Background {
    /// Runs `job` at once where threads cannot be started, as on the web.
    pub(crate) fn run(&self, job: impl FnOnce() + Send + 'static) {
        // Two, so that one slow file does not hold up all the others.
        let most = thread::available_parallelism().map_or(0, |count| count.get() - 1).clamp(2, 8);
        let mut queue = lock(&self.0);
        queue.jobs.push_back(Box::new(job));
        if queue.threads < most {
            queue.threads += 1;
            drop(queue);
            let this = self.clone();
            if thread::Builder::new()
                .name("windback-load".into())
                .spawn(move || this.work())
                .is_err()
            {
                self.work();
            }
        }
    }

    fn work(&self) {
        while let Some(job) = self.next_or_retire() {
            // The panic has been printed, and whoever waits for the job is told of it.
            _ = catch_unwind(AssertUnwindSafe(job));
        }
    }

    fn next_or_retire(&self) -> Option<Job> {
        let mut queue = lock(&self.0);
        let job = queue.jobs.pop_front();
        queue.threads -= usize::from(job.is_none());
        job
    }

    pub(crate) fn spawn<T: Send + Sync + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Task<T> {
        let task =
            Arc::new(Work { work: Mutex::new(Some(Box::new(work))), result: OnceLock::new() });
        let wanted = Arc::downgrade(&task);
        self.run(move || wanted.upgrade().into_iter().for_each(|task| task.run()));
        Task(task)
    }
}

/// No job runs under a lock, so poison says nothing about the data.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Work<T> {
    work: Mutex<Option<Box<dyn FnOnce() -> T + Send>>>,
    /// `None` after a panic.
    result: OnceLock<Option<T>>,
}

impl<T> Work<T> {
    fn run(&self) {
        let work = lock(&self.work).take();
        if let Some(work) = work {
            self.result.get_or_init(|| catch_unwind(AssertUnwindSafe(work)).ok());
        }
    }
}

/// Work on a loading thread. If this is dropped before the work begins, it never does.
///
/// Both methods panic if the work did.
pub struct Task<T>(Arc<Work<T>>);

impl<T> Task<T> {
    /// The result, if it is ready.
    pub fn get(&self) -> Option<&T> {
        self.0.result.get().map(|_| self.wait())
    }

    /// The result. Work that has not begun is done on this thread.
    pub fn wait(&self) -> &T {
        self.0.run();
        self.0.result.wait().as_ref().expect("work on a loading thread has panicked")
    }
}

impl<T> fmt::Debug for Task<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Task").field("done", &self.0.result.get().is_some()).finish()
    }
}
