//! Connections and the queue as plain data.

use std::any::Any;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use crate::cascade::Round;
use crate::wiring::Wiring;
use crate::{CascadeError, CascadeLimit, Connection, Payload, Signal};

/// One signal on its way to one handler.
#[derive(Clone, Debug)]
pub struct Delivery<K, P = Payload> {
    connection: Arc<Connection<K>>,
    payload: P,
    depth: u32,
}

impl<K, P> Delivery<K, P> {
    /// The endpoint that emitted; it may have been removed since.
    pub fn from(&self) -> &K {
        &self.connection.from
    }

    /// The signal's name.
    pub fn signal(&self) -> &str {
        &self.connection.signal
    }

    /// The endpoint that receives.
    pub fn to(&self) -> &K {
        &self.connection.to
    }

    /// The name of the handler to call.
    pub fn handler(&self) -> &str {
        &self.connection.handler
    }

    /// What was emitted.
    pub fn payload(&self) -> &P {
        &self.payload
    }
}

/// Connections between endpoints named by `K`, and the signals queued on them.
///
/// It holds no closure, so a clone is a snapshot; clones share their connections until one of
/// them changes. The caller [`pop`](Self::pop)s each delivery and calls the handler it names.
///
/// Signals arrive in the order they were emitted. Each goes to the connections that existed when
/// it was emitted, in the order they were made.
///
/// `P` is what the queue stores: [`Payload`] holds any type, and a caller that hashes or saves
/// the queue can put a value type of its own there.
#[derive(Clone, Debug)]
pub struct Signals<K, P = Payload> {
    wiring: Arc<Wiring<K>>,
    /// Each delivery with a number that rises along the queue.
    queue: VecDeque<(u64, Delivery<K, P>)>,
    next: u64,
    /// Deliveries to a key that are numbered below its value are void. Striking them out at once
    /// would cost a pass over the queue for each endpoint removed.
    removed: BTreeMap<K, u64>,
    round: Round<K>,
    limit: CascadeLimit,
}

impl<K, P> Default for Signals<K, P> {
    fn default() -> Self {
        Self {
            wiring: Arc::default(),
            queue: VecDeque::new(),
            next: 0,
            removed: BTreeMap::new(),
            round: Round::default(),
            limit: CascadeLimit::default(),
        }
    }
}

impl<K: Ord + Clone> Signals<K> {
    /// No connections and nothing queued. For another payload type, use `default`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Queues `value` for each handler connected to `signal` of `from`, and says how many that is.
    /// With none, nothing is allocated.
    pub fn emit<T: Any + Send + Sync>(&mut self, from: K, signal: Signal<T>, value: T) -> usize {
        self.emit_with(from, signal.name(), || Payload::new(value))
    }
}

impl<K: Ord + Clone, P: Clone> Signals<K, P> {
    /// Sets how far handlers may go on emitting in one round.
    pub fn set_cascade_limit(&mut self, limit: CascadeLimit) {
        self.limit = limit;
    }

    /// Adds a connection after all others. Returns false, and changes nothing, if it exists.
    pub fn connect(&mut self, from: K, signal: &str, to: K, handler: &str) -> bool {
        let new = self.wiring.find(&from, signal, &to, handler).is_none();
        if new {
            let connection =
                Connection { from, signal: signal.into(), to, handler: handler.into() };
            Arc::make_mut(&mut self.wiring).insert(connection);
        }
        new
    }

    /// Removes a connection and what is queued on it. Returns whether it existed.
    pub fn disconnect(&mut self, from: K, signal: &str, to: K, handler: &str) -> bool {
        let Some(serial) = self.wiring.find(&from, signal, &to, handler) else { return false };
        if let Some(connection) = Arc::make_mut(&mut self.wiring).remove(serial) {
            self.queue.retain(|(_, delivery)| !Arc::ptr_eq(&delivery.connection, &connection));
        }
        true
    }

    /// Removes every connection from or to `endpoint`, and what is queued for it.
    ///
    /// What it has already emitted still arrives, so it can announce its own end.
    pub fn remove(&mut self, endpoint: K) {
        let serials: Vec<_> = self.wiring.touching(&endpoint).collect();
        for serial in serials {
            Arc::make_mut(&mut self.wiring).remove(serial);
        }
        if !self.queue.is_empty() {
            self.removed.insert(endpoint, self.next);
        }
    }

    /// Removes every connection and all that is queued. The cascade limit stays.
    pub fn clear(&mut self) {
        *self = Self { limit: self.limit, ..Self::default() };
    }

    /// Queues one delivery that [`pending`](Self::pending) listed, as when a saved game is loaded.
    pub fn requeue(&mut self, from: K, signal: &str, to: K, handler: &str, payload: P) {
        let connection = match self.wiring.find(&from, signal, &to, handler) {
            Some(serial) => self.wiring.all[&serial].clone(),
            None => {
                Arc::new(Connection { from, signal: signal.into(), to, handler: handler.into() })
            }
        };
        self.queue.push_back((self.next, Delivery { connection, payload, depth: 0 }));
        self.next += 1;
    }

    /// Whether anything is connected to `signal` of `from`.
    pub fn is_connected(&self, from: K, signal: &str) -> bool {
        self.wiring.listeners(&from, signal).is_some()
    }

    /// Every connection, in the order they were made.
    pub fn connections(&self) -> impl ExactSizeIterator<Item = &Connection<K>> {
        self.wiring.all.values().map(|connection| &**connection)
    }

    /// Emits by name, calling `payload` only if it will be delivered. Returns the number of
    /// deliveries queued, which is 0 past the cascade limit.
    pub fn emit_with(&mut self, from: K, signal: &str, payload: impl FnOnce() -> P) -> usize {
        self.enqueue(&from, signal, self.round.depth, payload)
    }

    /// Queues a signal for each of `receivers`, an endpoint and its handler, with no connection: to
    /// address one endpoint, or to broadcast. It takes its turn among emitted signals, and counts
    /// against the cascade limit as they do. Returns the number of deliveries queued.
    pub fn send_with(
        &mut self,
        from: K,
        signal: &str,
        receivers: Vec<(K, Arc<str>)>,
        payload: impl FnOnce() -> P,
    ) -> usize {
        let (count, depth) = (receivers.len(), self.round.depth);
        if count == 0 || (depth > 0 && !self.round.admit(self.limit, &from, signal, count)) {
            return 0;
        }
        let (signal, payloads) = (Arc::<str>::from(signal), std::iter::repeat_n(payload(), count));
        for ((to, handler), payload) in receivers.into_iter().zip(payloads) {
            let connection =
                Arc::new(Connection { from: from.clone(), signal: signal.clone(), to, handler });
            self.queue.push_back((self.next, Delivery { connection, payload, depth }));
            self.next += 1;
        }
        count
    }

    /// Emits as code outside any handler does, even in the middle of a round.
    pub(crate) fn emit_uncaused(&mut self, from: K, signal: &str, payload: impl FnOnce() -> P) {
        self.enqueue(&from, signal, 0, payload);
    }

    fn enqueue(&mut self, from: &K, signal: &str, depth: u32, make: impl FnOnce() -> P) -> usize {
        let Some(listeners) = self.wiring.listeners(from, signal) else { return 0 };
        if depth > 0 && !self.round.admit(self.limit, from, signal, listeners.len()) {
            return 0;
        }
        for (serial, payload) in listeners.iter().zip(std::iter::repeat_n(make(), listeners.len()))
        {
            let connection = self.wiring.all[serial].clone();
            self.queue.push_back((self.next, Delivery { connection, payload, depth }));
            self.next += 1;
        }
        listeners.len()
    }

    /// Takes the next delivery. Call it until it gives `None`, which ends the round: until then,
    /// whatever is emitted counts as caused by the delivery taken last.
    ///
    /// An error comes at most once a round, and the rest of the queue is still there after it.
    pub fn pop(&mut self) -> Option<Result<Delivery<K, P>, CascadeError<K>>> {
        if let Some(error) = self.round.unreported.take() {
            return Some(Err(error));
        }
        while let Some((number, delivery)) = self.queue.pop_front() {
            if self.is_due(number, &delivery) {
                self.round.depth = delivery.depth.saturating_add(1);
                return Some(Ok(delivery));
            }
        }
        self.round = Round::default();
        self.removed.clear();
        self.next = 0;
        None
    }

    /// The deliveries that are waiting, first to last.
    pub fn pending(&self) -> impl Iterator<Item = &Delivery<K, P>> {
        let due = self.queue.iter().filter(|(number, delivery)| self.is_due(*number, delivery));
        due.map(|(_, delivery)| delivery)
    }

    fn is_due(&self, number: u64, delivery: &Delivery<K, P>) -> bool {
        self.removed.get(delivery.to()).is_none_or(|&removed_at| number >= removed_at)
    }
}
