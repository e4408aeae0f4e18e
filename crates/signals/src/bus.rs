//! Ends that are owned values, and disconnect when dropped.

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::{self, ThreadId};

use crate::{CascadeError, CascadeLimit, Payload, Signal, Signals};

type Key = u64;
type Handler<C> = Mutex<dyn FnMut(&mut C, &Payload) + Send>;

/// A receiver has one handler, which therefore needs no name.
const HANDLER: &str = "";

/// A handler's panic leaves nothing here half changed, so poisoning is ignored.
fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct State<C> {
    signals: Signals<Key>,
    handlers: BTreeMap<Key, Weak<Handler<C>>>,
    next: Key,
    delivering: Option<ThreadId>,
}

struct Shared<C> {
    state: Mutex<State<C>>,
    /// Apart from `state`, since an end inside a payload is dropped while that is locked.
    dropped: Mutex<Vec<Key>>,
}

impl<C> Shared<C> {
    fn state(&self) -> MutexGuard<'_, State<C>> {
        let mut state = lock(&self.state);
        let dropped = std::mem::take(&mut *lock(&self.dropped));
        for key in dropped {
            state.signals.remove(key);
            state.handlers.remove(&key);
        }
        state
    }
}

struct End<C> {
    shared: Arc<Shared<C>>,
    key: Key,
}

impl<C> Drop for End<C> {
    fn drop(&mut self) {
        lock(&self.shared.dropped).push(self.key);
    }
}

/// Makes [`Emitter`]s and [`Receiver`]s, and delivers what passes between them.
///
/// Handlers are lent a `C`, such as the game's state, so they need not capture it.
pub struct Bus<C = ()> {
    shared: Arc<Shared<C>>,
}

impl<C> Default for Bus<C> {
    fn default() -> Self {
        let state =
            State { signals: Signals::new(), handlers: BTreeMap::new(), next: 0, delivering: None };
        Self { shared: Arc::new(Shared { state: Mutex::new(state), dropped: Mutex::default() }) }
    }
}

impl<C> Bus<C> {
    /// A bus with no ends.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how far handlers may go on emitting in one [`deliver`](Self::deliver).
    pub fn set_cascade_limit(&mut self, limit: CascadeLimit) {
        self.shared.state().signals.set_cascade_limit(limit);
    }

    fn end(&self) -> End<C> {
        let mut state = self.shared.state();
        state.next += 1;
        End { shared: self.shared.clone(), key: state.next }
    }

    /// A new source of `T`s. Errors call it `name`.
    pub fn emitter<T: Any + Send + Sync>(&self, name: &'static str) -> Emitter<T, C> {
        Emitter { end: self.end(), signal: Signal::new(name) }
    }

    /// A new receiver, which calls `handler` for each `T` from the emitters connected to it.
    pub fn receiver<T: Any>(
        &self,
        mut handler: impl FnMut(&mut C, &T) + Send + 'static,
    ) -> Receiver<T, C> {
        let handler: Arc<Handler<C>> =
            Arc::new(Mutex::new(move |context: &mut C, payload: &Payload| {
                // `Emitter::connect` admits only receivers of its own type.
                if let Ok(value) = payload.get() {
                    handler(context, value);
                }
            }));
        let end = self.end();
        self.shared.state().handlers.insert(end.key, Arc::downgrade(&handler));
        Receiver { end, _handler: handler, takes: PhantomData }
    }

    /// Calls handlers until the queue is empty, and says how many calls that took.
    ///
    /// Handlers may emit, connect and drop ends. After an error, too, the queue is empty: all
    /// that was within the limit has been delivered.
    pub fn deliver(&mut self, context: &mut C) -> Result<usize, CascadeError> {
        let _delivering = Delivering::begin(&self.shared);
        let mut outcome = Ok(0);
        loop {
            let mut state = self.shared.state();
            match state.signals.pop() {
                None => return outcome,
                Some(Err(CascadeError { signal, depth, deliveries, .. })) => {
                    outcome = Err(CascadeError { from: (), signal, depth, deliveries });
                }
                Some(Ok(delivery)) => {
                    let handler = state.handlers.get(delivery.to()).and_then(Weak::upgrade);
                    drop(state);
                    if let Some(handler) = handler {
                        lock(&handler)(context, delivery.payload());
                        outcome = outcome.map(|calls| calls + 1);
                    }
                }
            }
        }
    }
}

/// Marks this thread as the one whose signals come from handlers, until dropped.
struct Delivering<'a, C>(&'a Shared<C>);

impl<'a, C> Delivering<'a, C> {
    fn begin(shared: &'a Shared<C>) -> Self {
        shared.state().delivering = Some(thread::current().id());
        Self(shared)
    }
}

impl<C> Drop for Delivering<'_, C> {
    fn drop(&mut self) {
        self.0.state().delivering = None;
    }
}

/// The sending end, usable from any thread. Dropping it disconnects it; what it has emitted still
/// arrives.
pub struct Emitter<T, C = ()> {
    end: End<C>,
    signal: Signal<T>,
}

impl<T: Any + Send + Sync, C> Emitter<T, C> {
    /// Sends what is emitted from now on to `receiver` too. Connecting twice is as connecting once.
    pub fn connect(&self, receiver: &Receiver<T, C>) -> Result<(), OtherBusError> {
        let name = self.signal.name();
        if !Arc::ptr_eq(&self.end.shared, &receiver.end.shared) {
            return Err(OtherBusError { signal: name });
        }
        self.end.shared.state().signals.connect(self.end.key, name, receiver.end.key, HANDLER);
        Ok(())
    }

    /// Removes the connection and what is queued on it. Returns whether it existed.
    pub fn disconnect(&self, receiver: &Receiver<T, C>) -> bool {
        let (from, to) = (self.end.key, receiver.end.key);
        Arc::ptr_eq(&self.end.shared, &receiver.end.shared)
            && self.end.shared.state().signals.disconnect(from, self.signal.name(), to, HANDLER)
    }

    /// Whether any receiver is connected.
    pub fn is_connected(&self) -> bool {
        self.end.shared.state().signals.is_connected(self.end.key, self.signal.name())
    }

    /// Queues `value` for every connected receiver, until [`Bus::deliver`].
    pub fn emit(&self, value: T) {
        let mut state = self.end.shared.state();
        if state.delivering.is_some_and(|id| id == thread::current().id()) {
            state.signals.emit(self.end.key, self.signal, value);
        } else {
            state.signals.emit_uncaused(self.end.key, self.signal.name(), || Payload::new(value));
        }
    }
}

/// The receiving end, which owns its handler. Dropping it disconnects it and cancels what is
/// queued for it.
#[must_use = "a receiver is disconnected when it is dropped"]
pub struct Receiver<T, C = ()> {
    end: End<C>,
    _handler: Arc<Handler<C>>,
    takes: PhantomData<fn(T)>,
}

/// An emitter and a receiver from different buses cannot be connected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("signal {signal:?} cannot reach a receiver on another bus; make both ends with one bus")]
#[non_exhaustive]
pub struct OtherBusError {
    /// The emitter's name.
    pub signal: &'static str,
}

impl<C> fmt::Debug for Bus<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bus").finish_non_exhaustive()
    }
}

impl<T, C> fmt::Debug for Emitter<T, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Emitter").field(&self.signal.name()).finish()
    }
}

impl<T, C> fmt::Debug for Receiver<T, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Receiver").field(&self.end.key).finish()
    }
}
