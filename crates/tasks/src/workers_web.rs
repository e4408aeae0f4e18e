//! The web has no threads beside the caller's.

pub(crate) enum Workers {}

impl Workers {
    pub(crate) fn start(_count: usize) -> Option<Self> {
        None
    }

    pub(crate) fn count(&self) -> usize {
        match *self {}
    }

    pub(crate) fn run(
        &self,
        _jobs: usize,
        _theirs: &(dyn Fn(usize) + Sync),
        _mine: &mut dyn FnMut(),
    ) {
        match *self {}
    }
}
