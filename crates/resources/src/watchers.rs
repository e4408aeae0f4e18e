//! The references that have asked for a resource.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use windback_ids::{Ref, WeakRef};

/// Spreads one word: an address, or the hash that a [`Ref`] carries.
#[derive(Default)]
pub(crate) struct WordHasher(u64);

impl Hasher for WordHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
    }

    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

pub(crate) type WordMap<K, V> = HashMap<K, V, BuildHasherDefault<WordHasher>>;

#[derive(Clone, Default)]
pub(crate) struct Watchers {
    by_address: WordMap<usize, WeakRef>,
    /// The size at which the dead are next swept, so that a caller who makes a new reference for
    /// each request does not grow the map without bound.
    sweep_at: usize,
}

impl Watchers {
    pub(crate) fn contains(&self, reference: &Ref<()>) -> bool {
        self.by_address.contains_key(&reference.address())
    }

    pub(crate) fn insert(&mut self, reference: &Ref<()>) {
        if self.by_address.len() >= self.sweep_at {
            self.by_address.retain(|_, watcher| watcher.is_alive());
            self.sweep_at = self.by_address.len() * 2 + 8;
        }
        self.by_address.insert(reference.address(), reference.downgrade());
    }

    pub(crate) fn any_alive(&mut self) -> bool {
        let alive = self.by_address.values().any(WeakRef::is_alive);
        if !alive {
            *self = Self::default();
        }
        alive
    }
}
