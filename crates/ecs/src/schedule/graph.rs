//! Runs jobs on a pool, each after those it depends on.

use std::any::Any;
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use windback_tasks::TaskPool;

/// Jobs that depend only on earlier ones, so that running them by number is always right.
#[derive(Default)]
pub(crate) struct Graph {
    dependents: Vec<Vec<usize>>,
    dependency_counts: Vec<usize>,
    /// Whether any two jobs can overlap.
    forks: bool,
}

impl Graph {
    /// Adds a job that starts only after the earlier ones that `depends_on` picks have ended.
    pub(crate) fn push(&mut self, depends_on: impl Fn(usize) -> bool) {
        let job = self.dependents.len();
        let dependencies: Vec<usize> = (0..job).filter(|&earlier| depends_on(earlier)).collect();
        dependencies.iter().for_each(|&earlier| self.dependents[earlier].push(job));
        self.forks |= dependencies.last().copied() != job.checked_sub(1);
        self.dependents.push(Vec::new());
        self.dependency_counts.push(dependencies.len());
    }

    /// Calls `work` once for each job. After a panic no more jobs start, and it is passed on.
    pub(crate) fn run(&self, pool: &TaskPool, work: &(dyn Fn(usize) + Sync)) {
        let jobs = 0..self.dependents.len();
        if !self.forks || pool.threads() == 1 {
            return jobs.for_each(work);
        }
        let progress = Progress {
            waits: self.dependency_counts.clone(),
            ready: jobs.clone().filter(|&job| self.dependency_counts[job] == 0).collect(),
            unfinished: jobs.len(),
            helpers: 0,
            leader_sleeps: false,
            panic: None,
        };
        let run =
            Run { graph: self, pool, work, progress: Mutex::new(progress), news: Condvar::new() };
        run.lead();
        let panic = run.lock().panic.take();
        if let Some(panic) = panic {
            resume_unwind(panic);
        }
    }
}

struct Progress {
    /// For each job, how many of its dependencies have not ended.
    waits: Vec<usize>,
    ready: BTreeSet<usize>,
    unfinished: usize,
    /// How many of the pool's threads have been called and have not left.
    helpers: usize,
    leader_sleeps: bool,
    panic: Option<Box<dyn Any + Send>>,
}

/// Only the calling thread ever waits. A helper leaves when nothing is ready, because a running
/// job may be using the pool itself, and be waiting for that very thread.
struct Run<'a> {
    graph: &'a Graph,
    pool: &'a TaskPool,
    work: &'a (dyn Fn(usize) + Sync),
    progress: Mutex<Progress>,
    news: Condvar,
}

impl Run<'_> {
    fn lock(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn lead(&self) {
        let others = self.pool.threads() - 1;
        let mut progress = self.lock();
        while progress.unfinished > 0 && progress.panic.is_none() {
            if progress.helpers < others.min(progress.ready.len().saturating_sub(1)) {
                progress.helpers += others;
                drop(progress);
                return self
                    .pool
                    .team(|member| if member == 0 { self.lead() } else { self.help() });
            }
            progress = match progress.ready.pop_first() {
                Some(job) => self.perform(progress, job),
                None => {
                    progress.leader_sleeps = true;
                    self.news.wait(progress).unwrap_or_else(PoisonError::into_inner)
                }
            };
        }
    }

    fn help(&self) {
        let mut progress = self.lock();
        while progress.panic.is_none()
            && let Some(job) = progress.ready.pop_first()
        {
            progress = self.perform(progress, job);
        }
        progress.helpers -= 1;
    }

    fn perform<'a>(
        &'a self,
        progress: MutexGuard<'a, Progress>,
        job: usize,
    ) -> MutexGuard<'a, Progress> {
        drop(progress);
        let result = catch_unwind(AssertUnwindSafe(|| (self.work)(job)));
        let mut progress = self.lock();
        if progress.panic.is_none() {
            progress.panic = result.err();
        }
        progress.unfinished -= 1;
        for &dependent in &self.graph.dependents[job] {
            progress.waits[dependent] -= 1;
            if progress.waits[dependent] == 0 {
                progress.ready.insert(dependent);
            }
        }
        if std::mem::take(&mut progress.leader_sleeps) {
            self.news.notify_one();
        }
        progress
    }
}
