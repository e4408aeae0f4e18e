//! The threads beside the caller's.

pub(crate) struct Workers(rayon_core::ThreadPool);

impl Workers {
    pub(crate) fn start(count: usize) -> Option<Self> {
        rayon_core::ThreadPoolBuilder::new()
            .num_threads(count)
            .thread_name(|index| format!("windback-{}", index + 1))
            .build()
            .inspect_err(|error| {
                tracing::warn!("cannot start {count} threads, so all work runs on one: {error}")
            })
            .ok()
            .map(Self)
    }

    pub(crate) fn count(&self) -> usize {
        self.0.current_num_threads()
    }

    /// Runs `mine` on this thread, and `theirs` with each of `1..=jobs` on the workers.
    pub(crate) fn run(&self, jobs: usize, theirs: &(dyn Fn(usize) + Sync), mine: &mut dyn FnMut()) {
        self.0.in_place_scope(|scope| {
            for job in 1..=jobs {
                scope.spawn(move |_| theirs(job));
            }
            mine();
        });
    }
}
