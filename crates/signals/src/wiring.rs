//! The connections, indexed by both ends.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// "When `from` emits `signal`, call `handler` on `to`."
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Connection<K> {
    /// The endpoint that emits.
    pub from: K,
    /// The signal's name.
    pub signal: Arc<str>,
    /// The endpoint that receives.
    pub to: K,
    /// The handler's name, which only the caller interprets.
    pub handler: Arc<str>,
}

/// Rises with each connection made, so sets of them iterate in insertion order.
pub(crate) type Serial = u64;

#[derive(Clone, Debug)]
pub(crate) struct Wiring<K> {
    pub(crate) all: BTreeMap<Serial, Arc<Connection<K>>>,
    /// Holds no empty map or set; neither does `incoming`.
    outgoing: BTreeMap<K, BTreeMap<Arc<str>, BTreeSet<Serial>>>,
    incoming: BTreeMap<K, BTreeSet<Serial>>,
    next: Serial,
}

impl<K> Default for Wiring<K> {
    fn default() -> Self {
        Self { all: BTreeMap::new(), outgoing: BTreeMap::new(), incoming: BTreeMap::new(), next: 0 }
    }
}

impl<K: Ord + Clone> Wiring<K> {
    pub(crate) fn listeners(&self, from: &K, signal: &str) -> Option<&BTreeSet<Serial>> {
        self.outgoing.get(from)?.get(signal)
    }

    pub(crate) fn find(&self, from: &K, signal: &str, to: &K, handler: &str) -> Option<Serial> {
        let (outgoing, incoming) = (self.listeners(from, signal)?, self.incoming.get(to)?);
        outgoing.intersection(incoming).copied().find(|s| *self.all[s].handler == *handler)
    }

    /// The connections at either end of which `key` stands; one to itself comes twice.
    pub(crate) fn touching(&self, key: &K) -> impl Iterator<Item = Serial> {
        let outgoing = self.outgoing.get(key).into_iter().flat_map(BTreeMap::values);
        outgoing.chain(self.incoming.get(key)).flatten().copied()
    }

    pub(crate) fn insert(&mut self, connection: Connection<K>) {
        let serial = self.next;
        self.next += 1;
        let signals = self.outgoing.entry(connection.from.clone()).or_default();
        signals.entry(connection.signal.clone()).or_default().insert(serial);
        self.incoming.entry(connection.to.clone()).or_default().insert(serial);
        self.all.insert(serial, Arc::new(connection));
    }

    pub(crate) fn remove(&mut self, serial: Serial) -> Option<Arc<Connection<K>>> {
        let connection = self.all.remove(&serial)?;
        if let Some(signals) = self.outgoing.get_mut(&connection.from) {
            unlist(signals, &connection.signal, serial);
            if signals.is_empty() {
                self.outgoing.remove(&connection.from);
            }
        }
        unlist(&mut self.incoming, &connection.to, serial);
        Some(connection)
    }
}

fn unlist<K: Ord>(index: &mut BTreeMap<K, BTreeSet<Serial>>, key: &K, serial: Serial) {
    if let Some(serials) = index.get_mut(key) {
        serials.remove(&serial);
        if serials.is_empty() {
            index.remove(key);
        }
    }
}
