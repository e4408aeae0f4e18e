//! The values that a world has one of.

use std::any::{Any, TypeId};
use std::cell::UnsafeCell;
use std::mem;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Kind;
use crate::Component;
use crate::type_map::TypeMap;

pub(crate) type AnySingleton = dyn Any + Send + Sync;

enum Place {
    Empty,
    /// Taken out for the length of a call.
    Lent,
    Held(UnsafeCell<Box<AnySingleton>>),
}

// SAFETY: the value is `Sync`, and `get_unchecked_mut` requires that nothing else uses it.
unsafe impl Sync for Place {}

impl Place {
    fn into_value(self) -> Option<Box<AnySingleton>> {
        match self {
            Self::Held(cell) => Some(cell.into_inner()),
            _ => None,
        }
    }

    #[inline]
    fn value(&self) -> Option<&AnySingleton> {
        let Self::Held(cell) = self else { return None };
        // SAFETY: the caller of `get_unchecked_mut` rules out this read for as long as it writes.
        Some(unsafe { &**cell.get() })
    }
}

struct Entry {
    kind: &'static Kind,
    place: Place,
    /// How often it has been open to change. Whoever counts has the singleton to itself.
    writes: AtomicU64,
}

impl Entry {
    #[inline]
    fn count_write(&self) {
        self.writes.store(self.writes.load(Relaxed) + 1, Relaxed);
    }

    fn replace(&mut self, place: Place) -> Option<Box<AnySingleton>> {
        self.count_write();
        mem::replace(&mut self.place, place).into_value()
    }
}

/// Places are never removed, and are in order of first use, which is the order they are dropped in.
#[derive(Default)]
pub(crate) struct Singletons {
    entries: Vec<Entry>,
    indices: TypeMap<usize>,
}

impl Singletons {
    #[inline]
    fn entry(&self, id: TypeId) -> Option<&Entry> {
        Some(&self.entries[*self.indices.get(&id)?])
    }

    #[inline]
    fn entry_mut(&mut self, id: TypeId) -> Option<&mut Entry> {
        Some(&mut self.entries[*self.indices.get(&id)?])
    }

    #[inline]
    pub(crate) fn get<T: Component>(&self) -> Option<&T> {
        self.entry(TypeId::of::<T>())?.place.value()?.downcast_ref()
    }

    #[inline]
    pub(crate) fn get_mut<T: Component>(&mut self) -> Option<&mut T> {
        self.any_mut(TypeId::of::<T>())?.downcast_mut()
    }

    #[inline]
    pub(crate) fn any_mut(&mut self, id: TypeId) -> Option<&mut AnySingleton> {
        let Entry { place: Place::Held(cell), writes, .. } = self.entry_mut(id)? else {
            return None;
        };
        *writes.get_mut() += 1;
        Some(&mut **cell.get_mut())
    }

    /// # Safety
    /// Nothing else reads or writes this singleton while the reference lives.
    #[inline]
    #[expect(
        clippy::mut_from_ref,
        reason = "systems that share a world write different singletons"
    )]
    pub(super) unsafe fn get_unchecked_mut<T: Component>(&self) -> Option<&mut T> {
        let entry = self.entry(TypeId::of::<T>())?;
        let Place::Held(cell) = &entry.place else { return None };
        entry.count_write();
        // SAFETY: passed on to the caller.
        unsafe { &mut **cell.get() }.downcast_mut()
    }

    pub(crate) fn insert(
        &mut self,
        kind: &'static Kind,
        value: Box<AnySingleton>,
    ) -> Option<Box<AnySingleton>> {
        let index = *self.indices.entry(kind.id).or_insert_with(|| {
            self.entries.push(Entry { kind, place: Place::Empty, writes: 0.into() });
            self.entries.len() - 1
        });
        self.entries[index].replace(Place::Held(value.into()))
    }

    pub(crate) fn remove(&mut self, id: TypeId) -> Option<Box<AnySingleton>> {
        self.take(id, Place::Empty)
    }

    pub(crate) fn lend(&mut self, id: TypeId) -> Option<Box<AnySingleton>> {
        self.take(id, Place::Lent)
    }

    fn take(&mut self, id: TypeId, rest: Place) -> Option<Box<AnySingleton>> {
        self.entry_mut(id).filter(|entry| matches!(entry.place, Place::Held(_)))?.replace(rest)
    }

    /// Drops the value instead if its place has been filled or cleared since `lend`.
    pub(crate) fn give_back(&mut self, id: TypeId, value: Box<AnySingleton>) {
        if let Some(Entry { place: place @ Place::Lent, .. }) = self.entry_mut(id) {
            *place = Place::Held(value.into());
        }
    }

    /// Every singleton; one that is lent has no value.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&'static Kind, Option<&AnySingleton>)> {
        let used = self.entries.iter().filter(|entry| !matches!(entry.place, Place::Empty));
        used.map(|entry| (entry.kind, entry.place.value()))
    }

    pub(crate) fn contains(&self, id: TypeId) -> bool {
        self.entry(id).is_some_and(|entry| entry.place.value().is_some())
    }

    /// A count that rises whenever the singleton is inserted, removed or borrowed to be written.
    pub(crate) fn writes(&self, id: TypeId) -> u64 {
        self.entry(id).map_or(0, |entry| entry.writes.load(Relaxed))
    }

    /// The sum of `writes` over the chosen types.
    pub(crate) fn all_writes(&self, chosen: impl Fn(&Kind) -> bool) -> u64 {
        let entries = self.entries.iter().filter(|entry| chosen(entry.kind));
        entries.map(|entry| entry.writes.load(Relaxed)).sum()
    }

    /// Clears the places of the chosen types, lent ones too, and returns their values.
    pub(crate) fn clear(&mut self, chosen: impl Fn(&Kind) -> bool) -> Vec<Box<AnySingleton>> {
        let used = self.entries.iter_mut().filter(|entry| !matches!(entry.place, Place::Empty));
        used.filter(|entry| chosen(entry.kind)).filter_map(|it| it.replace(Place::Empty)).collect()
    }
}
