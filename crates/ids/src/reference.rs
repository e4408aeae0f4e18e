use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::{Arc, Weak};

struct Name {
    text: Box<str>,
    /// Computed once, so that looking a reference up does not read its text.
    hash: u64,
}

/// The name of a shared resource of type `T`.
///
/// Clones share one allocation. Two references are equal when their names are. The default has an
/// empty name, which names nothing.
pub struct Ref<T> {
    name: Arc<Name>,
    target: PhantomData<fn() -> T>,
}

impl<T> Ref<T> {
    /// A reference to the resource called `name`, which need not exist yet.
    pub fn new(name: impl Into<Box<str>>) -> Self {
        let text = name.into();
        let hash = fnv1a(text.as_bytes());
        Self { name: Arc::new(Name { text, hash }), target: PhantomData }
    }

    /// The resource's name.
    #[inline]
    pub fn name(&self) -> &str {
        &self.name.text
    }

    /// The same name as a reference to another type; it keeps the same watchers alive.
    pub fn cast<U>(&self) -> Ref<U> {
        Ref { name: self.name.clone(), target: PhantomData }
    }

    /// Watches this reference and its clones without keeping them alive.
    pub fn downgrade(&self) -> WeakRef {
        WeakRef(Arc::downgrade(&self.name))
    }

    /// The [`WeakRef::address`] that [`downgrade`](Self::downgrade) would give.
    #[inline]
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.name).addr()
    }
}

fn fnv1a(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

impl<T> Clone for Ref<T> {
    #[inline]
    fn clone(&self) -> Self {
        self.cast()
    }
}

impl<T> Default for Ref<T> {
    fn default() -> Self {
        Self::new("")
    }
}

impl<T> From<&str> for Ref<T> {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl<T> From<String> for Ref<T> {
    fn from(name: String) -> Self {
        Self::new(name)
    }
}

impl<T> PartialEq for Ref<T> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.name, &other.name)
            || (self.name.hash == other.name.hash && self.name() == other.name())
    }
}

impl<T> Eq for Ref<T> {}

impl<T> Hash for Ref<T> {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.name.hash);
    }
}

impl<T> Ord for Ref<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.name().cmp(other.name())
    }
}

impl<T> PartialOrd for Ref<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> fmt::Display for Ref<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl<T> fmt::Debug for Ref<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Ref({:?})", self.name())
    }
}

/// Tells whether a [`Ref`] or any clone of it still exists.
#[derive(Clone, Debug)]
pub struct WeakRef(Weak<Name>);

impl WeakRef {
    /// Whether the watched reference or a clone of it exists.
    pub fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }

    /// A number that clones of one reference share, and that no other has while this watcher exists.
    pub fn address(&self) -> usize {
        self.0.as_ptr().addr()
    }
}
