//! What a signal is called and what it carries.

use std::any::{Any, type_name};
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

/// A signal's name together with the type it carries, usually a constant.
pub struct Signal<T> {
    name: &'static str,
    carries: PhantomData<fn(T)>,
}

impl<T> Signal<T> {
    /// The signal that connections know as `name`.
    pub const fn new(name: &'static str) -> Self {
        Self { name, carries: PhantomData }
    }

    /// The name by which connections know it.
    pub const fn name(self) -> &'static str {
        self.name
    }
}

impl<T> Clone for Signal<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Signal<T> {}

impl<T> fmt::Debug for Signal<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Signal<{}>({:?})", type_name::<T>(), self.name)
    }
}

/// An emitted value of any type. Clones share it, so it should have no interior mutability.
#[derive(Clone)]
pub struct Payload {
    value: Arc<dyn Any + Send + Sync>,
    type_name: &'static str,
}

impl Payload {
    /// Wraps `value`.
    pub fn new<T: Any + Send + Sync>(value: T) -> Self {
        Self { value: Arc::new(value), type_name: type_name::<T>() }
    }

    /// The value, if it is a `T`.
    pub fn get<T: Any>(&self) -> Result<&T, PayloadError> {
        let mismatch = PayloadError { expected: type_name::<T>(), found: self.type_name };
        self.value.downcast_ref().ok_or(mismatch)
    }

    /// The value, for code that looks its type up in a table.
    pub fn as_any(&self) -> &(dyn Any + Send + Sync) {
        &*self.value
    }

    /// The name of the value's type, for messages.
    pub fn type_name(&self) -> &'static str {
        self.type_name
    }
}

impl fmt::Debug for Payload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Payload<{}>", self.type_name)
    }
}

/// A handler asked a [`Payload`] for another type than it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the handler takes {expected}, but the signal carries {found}")]
#[non_exhaustive]
pub struct PayloadError {
    /// The type asked for.
    pub expected: &'static str,
    /// The type held.
    pub found: &'static str,
}
