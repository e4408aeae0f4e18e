use std::collections::VecDeque;

/// An item for each of a run of moments.
#[derive(Clone)]
pub(super) struct Log<T> {
    first: u64,
    items: VecDeque<T>,
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self { first: 0, items: VecDeque::new() }
    }
}

impl<T> Log<T> {
    pub(super) fn get(&self, moment: u64) -> Option<&T> {
        self.items.get(moment.checked_sub(self.first)? as usize)
    }

    /// Makes this the last item. `moment` has one, or is the next after the last.
    pub(super) fn end_with(&mut self, moment: u64, item: T) {
        self.items.truncate(moment.saturating_sub(self.first) as usize);
        self.first = moment - self.items.len() as u64;
        self.items.push_back(item);
    }

    pub(super) fn forget_before(&mut self, moment: u64) {
        while self.first < moment && self.items.pop_front().is_some() {
            self.first += 1;
        }
    }
}
