//! The values that a world has one of.

use std::any::{Any, TypeId};
use std::cell::UnsafeCell;
use std::mem;

use super::Kind;
use crate::Component;
use crate::type_map::TypeMap;

pub(crate) type AnySingleton = dyn Any + Send + Sync;

#[derive(Default)]
enum Place {
    #[default]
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

/// Places are never removed, and are in order of first use, which is the order they are dropped in.
#[derive(Default)]
pub(crate) struct Singletons {
    places: Vec<(&'static Kind, Place)>,
    indices: TypeMap<usize>,
}

impl Singletons {
    #[inline]
    fn place<T: Component>(&self) -> Option<&Place> {
        Some(&self.places[*self.indices.get(&TypeId::of::<T>())?].1)
    }

    #[inline]
    fn place_mut(&mut self, id: TypeId) -> Option<&mut Place> {
        Some(&mut self.places[*self.indices.get(&id)?].1)
    }

    #[inline]
    pub(crate) fn get<T: Component>(&self) -> Option<&T> {
        self.place::<T>()?.value()?.downcast_ref()
    }

    #[inline]
    pub(crate) fn get_mut<T: Component>(&mut self) -> Option<&mut T> {
        // SAFETY: all singletons are borrowed exclusively.
        unsafe { self.get_unchecked_mut() }
    }

    /// # Safety
    /// Nothing else reads or writes this singleton while the reference lives.
    #[inline]
    #[expect(
        clippy::mut_from_ref,
        reason = "systems that share a world write different singletons"
    )]
    pub(super) unsafe fn get_unchecked_mut<T: Component>(&self) -> Option<&mut T> {
        let Place::Held(cell) = self.place::<T>()? else { return None };
        // SAFETY: passed on to the caller.
        unsafe { &mut **cell.get() }.downcast_mut()
    }

    pub(crate) fn insert(
        &mut self,
        kind: &'static Kind,
        value: Box<AnySingleton>,
    ) -> Option<Box<AnySingleton>> {
        let index = *self.indices.entry(kind.id).or_insert_with(|| {
            self.places.push((kind, Place::Empty));
            self.places.len() - 1
        });
        mem::replace(&mut self.places[index].1, Place::Held(value.into())).into_value()
    }

    pub(crate) fn remove(&mut self, id: TypeId) -> Option<Box<AnySingleton>> {
        self.take(id, Place::Empty)
    }

    pub(crate) fn lend(&mut self, id: TypeId) -> Option<Box<AnySingleton>> {
        self.take(id, Place::Lent)
    }

    fn take(&mut self, id: TypeId, rest: Place) -> Option<Box<AnySingleton>> {
        let place = self.place_mut(id).filter(|place| matches!(place, Place::Held(_)))?;
        mem::replace(place, rest).into_value()
    }

    /// Drops the value instead if its place has been filled or cleared since `lend`.
    pub(crate) fn give_back(&mut self, id: TypeId, value: Box<AnySingleton>) {
        if let Some(place @ Place::Lent) = self.place_mut(id) {
            *place = Place::Held(value.into());
        }
    }

    /// Every singleton; one that is lent has no value.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (&'static Kind, Option<&AnySingleton>)> {
        let used = self.places.iter().filter(|(_, place)| !matches!(place, Place::Empty));
        used.map(|(kind, place)| (*kind, place.value()))
    }

    /// Clears the places of the chosen types, lent ones too, and returns their values.
    pub(crate) fn clear(&mut self, chosen: impl Fn(&Kind) -> bool) -> Vec<Box<AnySingleton>> {
        let places = self.places.iter_mut().filter(|(kind, _)| chosen(kind));
        places.filter_map(|(_, place)| mem::take(place).into_value()).collect()
    }
}
