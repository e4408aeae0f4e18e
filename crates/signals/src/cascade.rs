//! The guard against handlers that set each other off without end.

/// How far handlers may go on emitting within one round of delivery.
///
/// Signals emitted outside a handler count against neither limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CascadeLimit {
    /// The longest chain of signals, each emitted by a handler of the one before. Default 1,000.
    pub depth: u32,
    /// The most deliveries that handlers may add in all, which stops a loop that branches long
    /// before it is deep. Default 1,000,000.
    pub deliveries: usize,
}

impl Default for CascadeLimit {
    fn default() -> Self {
        Self { depth: 1_000, deliveries: 1_000_000 }
    }
}

impl CascadeLimit {
    /// Sets [`depth`](Self::depth).
    #[must_use]
    pub fn with_depth(self, depth: u32) -> Self {
        Self { depth, ..self }
    }

    /// Sets [`deliveries`](Self::deliveries).
    #[must_use]
    pub fn with_deliveries(self, deliveries: usize) -> Self {
        Self { deliveries, ..self }
    }
}

/// A handler's signal was dropped because it went past the [`CascadeLimit`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "signal {signal:?} was dropped at depth {depth} of a cascade of {deliveries} deliveries; \
     look for handlers that emit each other's signals, or raise the cascade limit"
)]
#[non_exhaustive]
pub struct CascadeError<K = ()> {
    /// Who emitted it.
    pub from: K,
    /// The first signal of the round to be dropped.
    pub signal: String,
    /// How many signals led up to it.
    pub depth: u32,
    /// How many deliveries handlers had added in the round.
    pub deliveries: usize,
}

/// How far the present round of delivery has gone.
#[derive(Clone, Debug)]
pub(crate) struct Round<K> {
    /// The depth of a signal emitted now: 0 outside a handler.
    pub(crate) depth: u32,
    added: usize,
    overflowed: bool,
    pub(crate) unreported: Option<CascadeError<K>>,
}

impl<K> Default for Round<K> {
    fn default() -> Self {
        Self { depth: 0, added: 0, overflowed: false, unreported: None }
    }
}

impl<K: Clone> Round<K> {
    /// Counts a handler's signal with `count` receivers, or refuses it.
    pub(crate) fn admit(
        &mut self,
        limit: CascadeLimit,
        from: &K,
        signal: &str,
        count: usize,
    ) -> bool {
        if self.depth <= limit.depth && self.added + count <= limit.deliveries {
            self.added += count;
            return true;
        }
        if !self.overflowed {
            self.overflowed = true;
            self.unreported = Some(CascadeError {
                from: from.clone(),
                signal: signal.to_owned(),
                depth: self.depth,
                deliveries: self.added,
            });
        }
        false
    }
}
