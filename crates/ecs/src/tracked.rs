use std::fmt;
use std::ops::{Deref, DerefMut};

use crate::ticks::{ChangeTick, Ticks};

/// A component that is marked as changed only when it is written.
///
/// As a query term it suits a system that looks at many entities and changes few.
pub struct Mut<'w, T> {
    value: &'w mut T,
    changed: &'w Ticks,
    row: usize,
    now: ChangeTick,
}

impl<'w, T> Mut<'w, T> {
    #[inline]
    pub(crate) fn new(value: &'w mut T, changed: &'w Ticks, row: usize, now: ChangeTick) -> Self {
        Self { value, changed, row, now }
    }

    /// Writes `value` unless the component equals it already, and says whether it did.
    #[inline]
    pub fn set_if_different(&mut self, value: T) -> bool
    where
        T: PartialEq,
    {
        let different = *self.value != value;
        if different {
            **self = value;
        }
        different
    }

    /// The component, to write without marking it as changed.
    #[inline]
    pub fn untracked(&mut self) -> &mut T {
        self.changed.mark_untracked(self.row, self.now);
        self.value
    }

    /// Marks the component as changed, and gives it up for the query's whole lifetime.
    #[inline]
    pub fn into_mut(self) -> &'w mut T {
        self.changed.mark(self.row, self.now);
        self.value
    }
}

impl<T> Deref for Mut<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.value
    }
}

impl<T> DerefMut for Mut<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.changed.mark(self.row, self.now);
        self.value
    }
}

impl<T: fmt::Debug> fmt::Debug for Mut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
